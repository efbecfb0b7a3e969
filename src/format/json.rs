//! The JSON form, version 1.
//!
//! Items and options are first cut out as raw text, so that a fault in their meaning can be given a
//! line too.

use std::fmt::Write;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;

use super::ReadError;
use super::sheet::{Caption, Cell, Column, Row, Sheet};
use super::text::{line_at, offset_in};

const VERSION: u64 = 1;

/// The deepest nesting of lists and objects that is read. A model needs five levels, and its labels
/// may add more.
const MOST_DEPTH: usize = 64;

#[derive(Deserialize)]
#[serde(expecting = "an object with \"version\", \"primary\" and \"options\"")]
struct Versioned {
    version: Option<u64>,
    variables: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(borrow)]
    primary: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    secondary: Vec<&'a RawValue>,
    #[serde(borrow)]
    options: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BoundedItem {
    name: Name,
    lower: Option<usize>,
    upper: Option<usize>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a list of items, or an object with \"items\""
)]
struct FullOption<'a> {
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
    #[serde(default)]
    cost: i64,
    label: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColoredEntry {
    item: Name,
    color: Option<Name>,
}

/// A string, or a whole number standing for its digits.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Name(pub String);

impl TryFrom<Value> for Name {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Name, Self::Error> {
        match value {
            Value::String(name) => Ok(Name(name)),
            Value::Number(number) if !number.is_f64() => Ok(Name(number.to_string())),
            _ => Err("a name, a color or a value is a string or a whole number"),
        }
    }
}

pub(super) fn is_likely(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

/// The file, which every raw value is a slice of.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    pub fn fault(self, part: &str, message: impl Into<String>) -> ReadError {
        let before = &self.0[..offset_in(self.0, part)];
        let column = before
            .chars()
            .rev()
            .take_while(|&character| character != '\n')
            .count()
            + 1;
        ReadError::at(line_at(self.0, before.len()), message).in_column(column)
    }

    pub fn parse<T: Deserialize<'a>>(self, part: &'a str) -> Result<T, ReadError> {
        serde_json::from_str(part).map_err(|error| {
            let line_start: usize = part
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let offset = (line_start + error.column().saturating_sub(1)).min(part.len());
            let offset = (0..=offset)
                .rev()
                .find(|&offset| part.is_char_boundary(offset))
                .unwrap_or(0);
            let message = error.to_string();
            let place = format!(" at line {} column {}", error.line(), error.column());
            self.fault(
                &part[offset..],
                message.strip_suffix(&place).unwrap_or(&message),
            )
        })
    }

    /// Parses a value that is either an object or a bare name.
    fn object_or_name<T: DeserializeOwned>(
        self,
        raw: &'a RawValue,
        from_name: fn(Name) -> T,
    ) -> Result<T, ReadError> {
        if raw.get().starts_with('{') {
            self.parse(raw.get())
        } else {
            self.parse(raw.get()).map(from_name)
        }
    }

    fn check_depth(self) -> Result<(), ReadError> {
        let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
        for (offset, byte) in self.0.bytes().enumerate() {
            match byte {
                _ if std::mem::take(&mut escaped) => {}
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MOST_DEPTH {
                return Err(self.fault(
                    &self.0[offset..],
                    format!("nested deeper than the limit of {MOST_DEPTH}"),
                ));
            }
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    let source = Source(text);
    source.check_depth()?;
    if !text.trim_start().starts_with('{') {
        return Err(source.fault(
            text.trim_start(),
            "expected an object with \"version\", \"primary\" and \"options\"",
        ));
    }
    let Versioned { version, variables } = source.parse(text)?;
    if let Some(version) = version.filter(|&version| version != VERSION) {
        return Err(source.fault(
            text.trim_start(),
            format!("the file is of version {version}; this release reads version {VERSION}"),
        ));
    }
    if variables.is_some() {
        return super::json_variables::read(source);
    }
    let document: Document<'_> = source.parse(text)?;
    let mut sheet = Sheet::default();
    for raw in document.primary {
        let item = source.object_or_name(raw, |name| BoundedItem {
            name,
            lower: None,
            upper: None,
        })?;
        let bounds = match (item.lower, item.upper) {
            (None, None) => (1, 1),
            (lower, upper) => (lower.unwrap_or(0), upper.unwrap_or(usize::MAX)),
        };
        sheet
            .declare(&item.name.0, Some(bounds))
            .map_err(|message| source.fault(raw.get(), message))?;
    }
    for raw in document.secondary {
        sheet
            .declare(&source.parse::<Name>(raw.get())?.0, None)
            .map_err(|message| source.fault(raw.get(), message))?;
    }
    let (mut line, mut counted_to) = (1, 0);
    for raw in document.options {
        let option = match raw.get() {
            list if list.starts_with('[') => FullOption {
                items: source.parse(list)?,
                cost: 0,
                label: None,
            },
            object => source.parse(object)?,
        };
        for raw in option.items {
            let ColoredEntry { item, color } =
                source.object_or_name(raw, |item| ColoredEntry { item, color: None })?;
            let added = sheet
                .find(&item.0)
                .and_then(|item| sheet.add(item, color.as_ref().map(|color| color.0.as_str())));
            added.map_err(|message| source.fault(raw.get(), message))?;
        }
        let label = option.label.map(|label| {
            label
                .as_str()
                .map_or_else(|| label.to_string(), str::to_owned)
        });
        let offset = offset_in(text, raw.get());
        line += line_at(&text[counted_to..], offset - counted_to) - 1;
        counted_to = offset;
        sheet.end_row(
            line,
            option.cost,
            label.as_deref().map_or(Caption::None, Caption::Label),
        );
    }
    Ok(sheet)
}

fn string(text: &str) -> String {
    Value::from(text).to_string()
}

fn list(values: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(values).join(", "))
}

fn primary(column: &Column) -> Option<String> {
    let name = string(&column.name);
    Some(match column.bounds? {
        (1, 1) => name,
        (lower, usize::MAX) => format!(r#"{{"name": {name}, "lower": {lower}}}"#),
        (lower, upper) => format!(r#"{{"name": {name}, "lower": {lower}, "upper": {upper}}}"#),
    })
}

fn option(sheet: &Sheet, row: &Row) -> String {
    let entry = |&(item, color): &Cell| {
        let name = string(&sheet.columns[item as usize].name);
        match color {
            Some(color) => format!(
                r#"{{"item": {name}, "color": {}}}"#,
                string(&sheet.colors[color as usize])
            ),
            None => name,
        }
    };
    let items = list(sheet.cells(row).iter().map(entry));
    let cost = if row.cost == 0 {
        String::new()
    } else {
        format!(r#", "cost": {}"#, row.cost)
    };
    let label = if row.is_labeled {
        format!(r#", "label": {}"#, string(&row.text))
    } else {
        String::new()
    };
    if cost.is_empty() && label.is_empty() {
        items
    } else {
        format!(r#"{{"items": {items}{cost}{label}}}"#)
    }
}

/// Laid out by hand, an option to a line, since serde's layouts are one line in all or one for each
/// name.
pub(super) fn write(sheet: &Sheet) -> String {
    let secondaries = sheet
        .columns
        .iter()
        .filter(|column| column.bounds.is_none())
        .map(|column| string(&column.name));
    let mut text = format!(
        "{{\n  \"version\": {VERSION},\n  \"primary\": {},\n",
        list(sheet.columns.iter().filter_map(primary))
    );
    let _ = write!(
        text,
        "  \"secondary\": {},\n  \"options\": [",
        list(secondaries)
    );
    for (position, row) in sheet.rows.iter().enumerate() {
        let _ = write!(
            text,
            "{}\n    {}",
            if position == 0 { "" } else { "," },
            option(sheet, row)
        );
    }
    text + "\n  ]\n}\n"
}
