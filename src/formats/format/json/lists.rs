//! A bare JSON list of lists: the rows of a 0/1 matrix, or sets of items.
//!
//! Both can be lists of small numbers. Rows of one length that hold only zeros and ones, apart from
//! strings as a header or as labels, are a matrix. Anything else is sets.

use std::collections::HashSet;

use serde_json::value::RawValue;

use super::parse::{parse, scan};
use super::scalars::{Name, describe, whole_number};
use crate::format::error::ReadError;
use crate::format::hints::Hints;
use crate::format::lookalikes::Lookalikes;
use crate::format::matrix::columns;
use crate::format::sheet::{Caption, Sheet};
use crate::format::source::Source;

/// An inner list and its elements, as raw JSON.
struct List<'a> {
    json: &'a str,
    elements: Vec<&'a str>,
}

/// The lists of a file. There is at least one.
struct ListOfLists<'a> {
    source: Source<'a>,
    lists: Vec<List<'a>>,
    hints: &'a Hints,
}

/// Whether the text opens as a JSON list of lists does.
pub(in crate::format) fn is_likely(text: &str) -> bool {
    fn inside(text: &str) -> Option<&str> {
        text.trim_start().strip_prefix('[').map(str::trim_start)
    }
    let Some(first) = inside(text).and_then(inside) else {
        return false;
    };
    first.starts_with(|start: char| start.is_ascii_digit() || "\"-]".contains(start))
        || ["true", "false", "null", "NaN"]
            .iter()
            .any(|word| first.starts_with(word))
}

pub(in crate::format) fn read_matrix(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    ListOfLists::new(text, hints)?.matrix()
}

pub(in crate::format) fn read_sets(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    ListOfLists::new(text, hints)?.sets()
}

/// Reads a matrix or sets, whichever the lists are.
pub(in crate::format) fn read(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    let lists = ListOfLists::new(text, hints)?;
    let as_matrix = lists.matrix();
    if hints.describe_margins() {
        return as_matrix;
    }
    let in_doubt = || {
        let message = "these lists may be sets or the rows of a 0/1 matrix; \
                       give --format sets or --format matrix";
        Err(lists.source.fault(lists.lists[0].json, message))
    };
    let top = &lists.lists[0].elements;
    let is_even = lists.lists.iter().all(|it| it.elements.len() == top.len());
    let is_labeled = top.iter().any(|it| is_string(it)) && !top.iter().all(|it| is_string(it));
    match (as_matrix, lists.sets()) {
        (Ok(matrix), sets) if matrix.rows.is_empty() || matrix.columns.is_empty() => sets,
        (Ok(_), Ok(sets)) if is_labeled || top.len() == 1 && sets.find("0").is_ok() => in_doubt(),
        (Err(_), Ok(_)) if is_even && lists.are_bits_over(3, 4) => in_doubt(),
        (Ok(matrix), _) => Ok(matrix),
        (Err(error), Err(_)) if lists.are_bits_over(1, 2) => Err(error),
        (_, sets) => sets,
    }
}

fn bit(json: &str) -> Option<bool> {
    match (json, whole_number(json)) {
        ("false", _) | (_, Some(0)) => Some(false),
        ("true", _) | (_, Some(1)) => Some(true),
        _ => None,
    }
}

fn is_string(json: &str) -> bool {
    json.starts_with('"')
}

impl<'a> ListOfLists<'a> {
    fn new(text: &'a str, hints: &'a Hints) -> Result<ListOfLists<'a>, ReadError> {
        let source = Source::new(text);
        scan(&source)?;
        let mut lists = Vec::new();
        for raw in parse::<Vec<&RawValue>>(&source, text)? {
            let json = raw.get();
            if !json.starts_with('[') {
                let expected = "expected a list: a row of a matrix, or a set of items";
                return Err(source.fault(json, expected));
            }
            let elements: Vec<&RawValue> = parse(&source, json)?;
            let elements = elements.into_iter().map(RawValue::get).collect();
            lists.push(List { json, elements });
        }
        if lists.is_empty() {
            return Err(source.fault(text.trim_start(), "the list has no rows"));
        }
        Ok(ListOfLists {
            source,
            lists,
            hints,
        })
    }

    /// Whether more than this share of the elements are zeros and ones.
    fn are_bits_over(&self, part: usize, whole: usize) -> bool {
        let elements = self.lists.iter().flat_map(|list| &list.elements);
        let bits = elements.clone().filter(|json| bit(json).is_some()).count();
        whole * bits > part * elements.count()
    }

    fn name(&self, json: &'a str) -> Result<String, ReadError> {
        parse(&self.source, json).map(|Name(name)| name)
    }

    fn matrix(&self) -> Result<Sheet, ReadError> {
        let top = &self.lists[0];
        let width = top.elements.len();
        let is_named = width > 0 && top.elements.iter().all(|json| is_string(json));
        let has_header = self.hints.header.unwrap_or(is_named);
        let rows = &self.lists[usize::from(has_header)..];
        let is_labeled = |row: &List<'_>| row.elements.first().is_some_and(|json| is_string(json));
        let seem_labeled = width > 1 && !rows.is_empty() && rows.iter().all(is_labeled);
        let has_labels = self.hints.row_labels.unwrap_or(seem_labeled) && width > 0;
        let skipped = usize::from(has_labels);

        let mut sheet = Sheet::default();
        let names = if has_header {
            let headings = top.elements[skipped..].iter().map(|json| self.name(json));
            headings.collect::<Result<_, _>>()?
        } else {
            columns::numbered(width - skipped)
        };
        let declared = columns::declare(&mut sheet, &names, self.hints);
        declared.map_err(|message| self.source.fault(top.json, message))?;
        for row in rows {
            if row.elements.len() != width {
                let message = columns::uneven(row.elements.len(), width);
                return Err(self.source.fault(row.json, message));
            }
            for (item, json) in (0..).zip(&row.elements[skipped..]) {
                let added = match bit(json) {
                    Some(true) => sheet.add(item, None),
                    Some(false) => Ok(()),
                    None => Err(format!("{} is not 0 or 1", describe(json))),
                };
                added.map_err(|message| self.source.fault(json, message))?;
            }
            let label = has_labels.then(|| self.name(row.elements[0])).transpose()?;
            let caption = label.as_deref().map_or(Caption::None, Caption::Label);
            sheet.end_row(self.source.line_of(row.json), 0, caption);
        }
        Ok(sheet)
    }

    /// The items are the sets' elements, in the order in which they first appear.
    fn sets(&self) -> Result<Sheet, ReadError> {
        let mut names = Vec::new();
        let mut seen = HashSet::new();
        let mut lookalikes = Lookalikes::default();
        let mut sheet = Sheet::default();
        for json in self.lists.iter().flat_map(|set| &set.elements) {
            let name = self.name(json)?;
            if seen.insert(name.clone()) {
                if let Some(message) = lookalikes.check(&name, "items") {
                    sheet.doubt(self.source.line_of(json), message);
                }
                names.push(name);
            }
        }
        let declared = columns::declare(&mut sheet, &names, self.hints);
        declared.map_err(ReadError::new)?;
        for set in &self.lists {
            for json in &set.elements {
                let added = sheet.add_named(&self.name(json)?, None);
                added.map_err(|message| self.source.fault(json, message))?;
            }
            sheet.end_row(self.source.line_of(set.json), 0, Caption::None);
        }
        Ok(sheet)
    }
}
