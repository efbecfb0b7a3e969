//! The JSON form of items and options.

use std::collections::BTreeMap;

use quadrille_base::OptionId;
use quadrille_base::Penalty;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::parse::{RULES_VERSION, parse, present};
use super::rules;
use super::scalars::{Name, Whole, describe, is_number, whole_number};
use crate::format::error::ReadError;
use crate::format::sheet::{Caption, Sheet};
use crate::format::source::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document<'a> {
    version: Whole<u64>,
    #[serde(borrow)]
    primary: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    secondary: Vec<&'a RawValue>,
    #[serde(borrow)]
    options: Vec<&'a RawValue>,
    #[serde(borrow)]
    rules: Option<&'a RawValue>,
    #[serde(borrow, default)]
    penalties: Vec<&'a RawValue>,
    #[serde(borrow)]
    chosen: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BoundedItem {
    name: Name,
    lower: Option<Whole<usize>>,
    upper: Option<Whole<usize>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PenaltyForm {
    item: Name,
    under: Option<Whole<usize>>,
    over: Option<Whole<usize>>,
    price: Whole<i64>,
    #[serde(default)]
    objective: Whole<usize>,
}

#[derive(Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a list of items, or an object with \"items\""
)]
struct FullOption<'a> {
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "present")]
    cost: Option<&'a RawValue>,
    #[serde(borrow)]
    label: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FullEntry<'a> {
    item: Name,
    color: Option<Name>,
    #[serde(borrow, default, deserialize_with = "present")]
    weight: Option<&'a RawValue>,
}

/// A label that is not a string, as it is shown: compact, with sorted keys, and with its numbers as
/// they were written.
#[derive(Serialize)]
#[serde(untagged)]
enum Label<'a> {
    Text(String),
    List(Vec<Label<'a>>),
    Object(BTreeMap<String, Label<'a>>),
    Verbatim(&'a RawValue),
}

pub(super) fn read<'a>(source: &Source<'a>, document: Document<'a>) -> Result<Sheet, ReadError> {
    let mut sheet = Sheet::default();
    for raw in &document.primary {
        let item = match raw.get() {
            json if json.starts_with('{') => parse(source, json)?,
            json => BoundedItem {
                name: parse(source, json)?,
                lower: None,
                upper: None,
            },
        };
        let declared = if item.lower.is_none() && item.upper.is_none() {
            sheet.declare_primary(&item.name.0)
        } else {
            let lower = item.lower.map_or(0, |lower| lower.0);
            let upper = item.upper.map_or(usize::MAX, |upper| upper.0);
            sheet.declare(&item.name.0, Some((lower, upper)))
        };
        declared.map_err(|message| source.fault(raw.get(), message))?;
    }
    for raw in &document.secondary {
        let Name(name) = parse(source, raw.get())?;
        let declared = sheet.declare(&name, None);
        declared.map_err(|message| source.fault(raw.get(), message))?;
    }
    for raw in &document.options {
        read_option(source, raw.get(), &mut sheet)?;
    }
    for raw in &document.penalties {
        read_penalty(source, raw.get(), &mut sheet)?;
    }
    let Whole(version) = document.version;
    if version < RULES_VERSION && !sheet.has_plain_costs() {
        let listing = sheet
            .rows
            .iter()
            .position(|row| !sheet.later_costs(row).is_empty());
        let raw = listing.map_or_else(|| document.penalties[0], |at| document.options[at]);
        let message = format!(
            "penalties and lists of costs need version {RULES_VERSION}, \
             but the file is of version {version}"
        );
        return Err(source.fault(raw.get(), message));
    }
    if let Some(list) = document.chosen.map(RawValue::get) {
        let option = |Whole(position): Whole<usize>| {
            (position < sheet.rows.len()).then(|| OptionId::from_index(position))
        };
        let positions: Vec<_> = parse(source, list)?;
        sheet.chosen = positions.into_iter().map(option).collect();
        let are_all_kept = sheet.rows.iter().all(|row| row.has_primary);
        if sheet.chosen.is_none() || !are_all_kept || document.version.0 < RULES_VERSION {
            let message = format!(
                "\"chosen\" lists positions of options, in a file of version {RULES_VERSION} \
                 whose options all have a primary item"
            );
            return Err(source.fault(list, message));
        }
    }
    // Models are stored in this form, and must open whatever their colors are.
    sheet.warnings.append(&mut sheet.doubts);
    let Some(list) = document.rules.map(RawValue::get) else {
        return Ok(sheet);
    };
    if version < RULES_VERSION {
        let message = format!(
            "\"rules\" needs version {RULES_VERSION}, but the file is of version {version}"
        );
        return Err(source.fault(list, message));
    }
    for (number, raw) in parse::<Vec<&RawValue>>(source, list)?.iter().enumerate() {
        rules::read(source, number, raw.get(), &mut sheet)?;
    }
    // Leaving it out would change the numbers of the options after it.
    let bare = sheet.rows.iter().position(|row| !row.has_primary);
    if let Some(position) = bare.filter(|_| !sheet.constraints.is_empty()) {
        let message = format!(
            "option {position} has no primary item, which a model with rules does not allow; \
             an item with \"lower\": 0 and no upper bound leaves its options free"
        );
        return Err(source.fault(document.options[position].get(), message));
    }
    Ok(sheet)
}

fn read_option<'a>(source: &Source<'a>, json: &'a str, sheet: &mut Sheet) -> Result<(), ReadError> {
    let option = if json.starts_with('[') {
        let items = parse(source, json)?;
        FullOption {
            items,
            ..FullOption::default()
        }
    } else {
        parse(source, json)?
    };
    for raw in option.items {
        read_entry(source, raw.get(), sheet)?;
    }
    let shown;
    let caption = match option.label {
        None => Caption::None,
        Some(raw) if is_number(raw.get()) => Caption::Number(raw.get()),
        Some(raw) => {
            shown = match read_label(source, raw)? {
                Label::Text(text) => text,
                other => serde_json::to_string(&other).expect("a label is JSON"),
            };
            Caption::Label(&shown)
        }
    };
    let costs: Vec<Whole<i64>> = match option.cost.map(RawValue::get) {
        Some(list) if list.starts_with('[') => parse(source, list)?,
        Some(one) => vec![parse(source, one)?],
        None => Vec::new(),
    };
    let mut costs = costs.into_iter().map(|cost| cost.0);
    sheet.end_row(source.line_of(json), costs.next().unwrap_or(0), caption);
    sheet.set_later_costs(costs.collect());
    Ok(())
}

fn read_penalty<'a>(
    source: &Source<'a>,
    json: &'a str,
    sheet: &mut Sheet,
) -> Result<(), ReadError> {
    let form: PenaltyForm = parse(source, json)?;
    let penalty = match (form.under, form.over, form.price.0) {
        (.., ..0) => return Err(source.fault(json, "a penalty's price must not be negative")),
        (Some(target), None, price) => Penalty::under(target.0, price),
        (None, Some(target), price) => Penalty::over(target.0, price),
        _ => return Err(source.fault(json, "a penalty has either \"under\" or \"over\"")),
    };
    let added = sheet.penalize(&form.item.0, penalty.in_objective(form.objective.0));
    added.map_err(|message| source.fault(json, message))
}

fn read_entry<'a>(source: &Source<'a>, json: &'a str, sheet: &mut Sheet) -> Result<(), ReadError> {
    let entry = if json.starts_with('{') {
        parse(source, json)?
    } else {
        FullEntry {
            item: parse(source, json)?,
            color: None,
            weight: None,
        }
    };
    let color = entry.color.as_ref().map(|color| color.0.as_str());
    let added = sheet.add_named(&entry.item.0, color);
    added.map_err(|message| source.fault(json, message))?;
    let Some(raw) = entry.weight else {
        return Ok(());
    };
    let weighed = read_weight(raw.get()).and_then(|weight| sheet.weigh(weight));
    weighed.map_err(|message| source.fault(raw.get(), message))
}

fn read_weight(json: &str) -> Result<usize, String> {
    let weight = whole_number(json).and_then(|number| usize::try_from(number).ok());
    weight.ok_or_else(|| {
        format!(
            "a weight is a positive whole number of at most {} bits, not {}",
            usize::BITS,
            describe(json)
        )
    })
}

fn read_label<'a>(source: &Source<'a>, raw: &'a RawValue) -> Result<Label<'a>, ReadError> {
    let json = raw.get();
    Ok(match json.as_bytes()[0] {
        b'"' => Label::Text(parse(source, json)?),
        b'[' => {
            let parts: Vec<&RawValue> = parse(source, json)?;
            let labels = parts.into_iter().map(|part| read_label(source, part));
            Label::List(labels.collect::<Result<_, _>>()?)
        }
        b'{' => {
            let mut fields = BTreeMap::new();
            for (key, part) in parse::<BTreeMap<String, &RawValue>>(source, json)? {
                fields.insert(key, read_label(source, part)?);
            }
            Label::Object(fields)
        }
        _ => Label::Verbatim(raw),
    })
}
