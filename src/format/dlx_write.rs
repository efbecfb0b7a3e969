//! Writes DLX text, either in the superset that `dlx_read` takes or within the limits of Knuth's
//! programs.

use std::collections::HashMap;
use std::fmt::Write;

use super::ExportError;
use super::dlx_read::is_space;
use super::error::quote;
use super::sheet::{Column, Sheet, unique_names};

/// The limits of Knuth's programs. Those that take multiplicities have the smaller ones.
const STRICT_NAME_BYTES: usize = 8;
const STRICT_BOUND: usize = 9_999_999;
const STRICT_ITEMS_AND_LINE: (usize, usize) = (100_000, 900_000);
const STRICT_ITEMS_AND_LINE_WITH_BOUNDS: (usize, usize) = (10_000, 90_000);

fn refuse<T>(what: impl std::fmt::Display) -> Result<T, ExportError> {
    Err(ExportError(format!("Knuth's programs cannot read {what}")))
}

pub(super) fn write(sheet: &Sheet, strict: bool) -> Result<String, ExportError> {
    if sheet.columns.iter().all(|column| column.bounds.is_none()) {
        return Err(ExportError(
            "DLX text cannot express a model with no primary item".into(),
        ));
    }
    let is_token = |text: &str| {
        !text.is_empty() && !text.contains(|character| is_space(character) || character == '\0')
    };
    let is_short = |name: &str| {
        name.len() <= STRICT_NAME_BYTES && name.bytes().all(|byte| byte.is_ascii_graphic())
    };
    let is_name =
        |name: &&str| is_token(name) && !name.contains([':', '|']) && (!strict || is_short(name));
    let names = unique_names(
        sheet
            .columns
            .iter()
            .map(|column| Some(column.name.as_str()).filter(is_name)),
        "i",
    );
    let colors = unique_names(
        sheet
            .colors
            .iter()
            .map(|color| Some(color.as_str()).filter(|color| is_token(color))),
        "c",
    );

    // A comment comes first so that no name can make the file look like another format.
    let mut text =
        String::from("| An exact-cover problem: its items, then a line for each option.\n");
    for (column, name) in sheet
        .columns
        .iter()
        .zip(&names)
        .filter(|(column, name)| column.name != **name)
    {
        let _ = writeln!(text, "| item {name} is {:?}", column.name);
    }
    for (original, color) in sheet
        .colors
        .iter()
        .zip(&colors)
        .filter(|(original, color)| !strict && original != color)
    {
        let _ = writeln!(text, "| color {color} is {original:?}");
    }
    write_items(&mut text, sheet, &names);

    let mut palette = Palette::default();
    for (position, row) in sheet
        .rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.has_primary || !strict)
    {
        if row.is_labeled {
            let _ = writeln!(text, "| label {:?}", row.text);
        }
        let mut tokens = Vec::new();
        for &(item, color) in sheet.cells(row) {
            let name = &names[item as usize];
            tokens.push(match color {
                None => name.clone(),
                Some(color) if !strict => format!("{name}:{}", colors[color as usize]),
                Some(color) => format!(
                    "{name}:{}",
                    palette.byte_for(sheet, (item, color), name, &mut text)?
                ),
            });
        }
        if tokens.is_empty() {
            return Err(ExportError(format!(
                "DLX text cannot express option {position}, which is empty; strict DLX omits it"
            )));
        }
        tokens.extend((row.cost != 0).then(|| format!("|{}", row.cost)));
        let _ = writeln!(text, "{}", tokens.join(" "));
    }
    if strict {
        check_limits(sheet, &text)?;
    }
    Ok(text)
}

/// An item's bounds, with an upper bound that cannot bind cut down to its number of options.
fn written_bounds(column: &Column) -> Option<(usize, usize)> {
    column.bounds.map(|(lower, upper)| {
        (
            lower,
            if upper > STRICT_BOUND {
                upper.min(column.degree.max(lower).max(1))
            } else {
                upper
            },
        )
    })
}

fn write_items(text: &mut String, sheet: &Sheet, names: &[String]) {
    let (mut tokens, mut secondaries) = (Vec::new(), vec!["|".to_owned()]);
    for (column, name) in sheet.columns.iter().zip(names) {
        match written_bounds(column) {
            Some((1, 1)) => tokens.push(name.clone()),
            Some((lower, upper)) if lower == upper => tokens.push(format!("{upper}|{name}")),
            Some((lower, upper)) => tokens.push(format!("{lower}:{upper}|{name}")),
            None => secondaries.push(name.clone()),
        }
    }
    if secondaries.len() > 1 {
        tokens.append(&mut secondaries);
    }
    let _ = writeln!(text, "{}", tokens.join(" "));
}

/// Colors of one printable byte. Each item has its own 94.
#[derive(Default)]
struct Palette {
    bytes: HashMap<(u32, u32), char>,
    /// Per item: the bytes in use, as a set.
    used: HashMap<u32, u128>,
}

impl Palette {
    /// The byte for an item's color: the color itself if it can be. Any other is explained in a
    /// comment in `text`.
    fn byte_for(
        &mut self,
        sheet: &Sheet,
        (item, color): (u32, u32),
        name: &str,
        text: &mut String,
    ) -> Result<char, ExportError> {
        if let Some(&byte) = self.bytes.get(&(item, color)) {
            return Ok(byte);
        }
        let (used, original) = (
            self.used.entry(item).or_default(),
            &sheet.colors[color as usize],
        );
        let mut candidates = original
            .bytes()
            .take(1)
            .filter(u8::is_ascii_graphic)
            .chain(b'0'..=b'~')
            .chain(b'!'..b'0');
        let Some(byte) = candidates.find(|byte| *used >> byte & 1 == 0) else {
            return refuse(format_args!(
                "item {}, which has more than 94 colors",
                quote(&sheet.columns[item as usize].name)
            ));
        };
        *used |= 1 << byte;
        if original.as_bytes() != [byte] {
            let _ = writeln!(text, "| color {name}:{} is {original:?}", byte as char);
        }
        Ok(*self.bytes.entry((item, color)).or_insert(byte as char))
    }
}

fn check_limits(sheet: &Sheet, text: &str) -> Result<(), ExportError> {
    let mut has_bounds = false;
    for column in &sheet.columns {
        if let Some(bounds @ (_, upper)) = written_bounds(column) {
            if !(1..=STRICT_BOUND).contains(&upper) {
                return refuse(format_args!(
                    "the upper bound of {upper} on item {}",
                    quote(&column.name)
                ));
            }
            has_bounds |= bounds != (1, 1);
        }
    }
    let mut costs = sheet
        .rows
        .iter()
        .filter(|row| row.has_primary)
        .map(|row| row.cost);
    let (most_items, longest_line) = if has_bounds {
        STRICT_ITEMS_AND_LINE_WITH_BOUNDS
    } else {
        STRICT_ITEMS_AND_LINE
    };
    if costs.clone().any(|cost| cost < 0) {
        refuse("negative costs")
    } else if has_bounds && costs.any(|cost| cost != 0) {
        refuse("multiplicities and costs together")
    } else if sheet.columns.len() > most_items {
        refuse(format_args!("more than {most_items} items"))
    } else if text.lines().any(|line| line.len() > longest_line) {
        refuse(format_args!("a line of more than {longest_line} bytes"))
    } else {
        Ok(())
    }
}
