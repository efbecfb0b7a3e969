//! Writes the JSON form of items and options, with an option to a line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

use super::parse::{FIRST_VERSION, WEIGHTS_VERSION};
use crate::format::sheet::{Cell, Column, Row, Sheet};

#[derive(Serialize)]
struct Document<'a> {
    version: u64,
    primary: Vec<Primary<'a>>,
    secondary: Vec<&'a str>,
    options: Options<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Primary<'a> {
    Once(&'a str),
    Bounded {
        name: &'a str,
        lower: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        upper: Option<usize>,
    },
}

/// A sheet's options, which are converted one at a time.
struct Options<'a>(&'a Sheet);

#[derive(Serialize)]
#[serde(untagged)]
enum WrittenOption<'a> {
    Bare(Vec<WrittenEntry<'a>>),
    Full {
        items: Vec<WrittenEntry<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cost: Option<i64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<WrittenLabel<'a>>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum WrittenEntry<'a> {
    Plain(&'a str),
    Colored { item: &'a str, color: &'a str },
    Weighted { item: &'a str, weight: usize },
}

#[derive(Serialize)]
#[serde(untagged)]
enum WrittenLabel<'a> {
    Text(&'a str),
    Number(&'a RawValue),
}

pub(in crate::format) fn write(sheet: &Sheet) -> String {
    write_with(sheet, true)
}

/// Unless it `states_bounds`, an item whose weights must add up to 1 is only named.
pub(super) fn write_with(sheet: &Sheet, states_bounds: bool) -> String {
    let secondary = sheet
        .columns
        .iter()
        .filter(|column| column.bounds.is_none());
    let version = if sheet.has_weights() {
        WEIGHTS_VERSION
    } else {
        FIRST_VERSION
    };
    let document = Document {
        version,
        primary: sheet
            .columns
            .iter()
            .filter_map(|column| primary(column, states_bounds))
            .collect(),
        secondary: secondary.map(|column| column.name.as_str()).collect(),
        options: Options(sheet),
    };
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, OptionPerLine::default());
    document
        .serialize(&mut serializer)
        .expect("memory can be written to");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

fn primary(column: &Column, states_bounds: bool) -> Option<Primary<'_>> {
    let name = &column.name;
    Some(match column.bounds? {
        (1, 1) if !(column.is_weighted && states_bounds) => Primary::Once(name),
        (lower, upper) => Primary::Bounded {
            name,
            lower,
            upper: (upper != usize::MAX).then_some(upper),
        },
    })
}

fn option<'a>(sheet: &'a Sheet, row: &'a Row) -> WrittenOption<'a> {
    let entry = |cell: Cell| {
        let item = &sheet.columns[cell.item as usize].name;
        let color = cell.color.map(|color| &sheet.colors[color as usize]);
        match (color, cell.weight) {
            (Some(color), _) => WrittenEntry::Colored { item, color },
            (None, 1) => WrittenEntry::Plain(item),
            (None, weight) => WrittenEntry::Weighted { item, weight },
        }
    };
    let items = sheet.cells(row).map(entry).collect();
    let cost = (row.cost != 0).then_some(row.cost);
    let label = if row.is_numbered {
        serde_json::from_str(&row.text)
            .ok()
            .map(WrittenLabel::Number)
    } else {
        row.is_labeled.then_some(WrittenLabel::Text(&row.text))
    };
    if cost.is_none() && label.is_none() {
        WrittenOption::Bare(items)
    } else {
        WrittenOption::Full { items, cost, label }
    }
}

impl Serialize for Options<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.rows.iter().map(|row| option(self.0, row)))
    }
}

/// Gives a line to each field of the document and to each option. Serde's own layouts are one line
/// in all, or one for each name.
#[derive(Default)]
struct OptionPerLine {
    /// The lists and objects that are open.
    depth: usize,
    /// The document's fields so far.
    fields: usize,
}

impl OptionPerLine {
    /// The place of `options` among the fields of a [`Document`], from 1.
    const OPTIONS_FIELD: usize = 4;

    fn is_listing_options(&self) -> bool {
        self.depth == 2 && self.fields == Self::OPTIONS_FIELD
    }

    /// Writes what comes before an element or a field.
    fn separate<W: ?Sized + Write>(&self, out: &mut W, is_first: bool) -> io::Result<()> {
        let comma = if is_first { "" } else { "," };
        let space = match self.depth {
            1 => "\n  ",
            _ if self.is_listing_options() => "\n    ",
            _ if is_first => "",
            _ => " ",
        };
        write!(out, "{comma}{space}")
    }
}

impl Formatter for OptionPerLine {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.separate(out, first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        let end = if self.is_listing_options() {
            "\n  ]"
        } else {
            "]"
        };
        self.depth -= 1;
        out.write_all(end.as_bytes())
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.fields += usize::from(self.depth == 1);
        self.separate(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        let end = if self.depth == 0 { "\n}\n" } else { "}" };
        out.write_all(end.as_bytes())
    }
}
