//! Writes DLX text, either in the superset that is read here or within the limits of Knuth's
//! programs.

use std::fmt::Write;

use super::limits::{self, Palette, written_bounds};
use super::tokens::is_space;
use crate::format::error::ExportError;
use crate::format::sheet::{Row, Sheet, unique_names};

/// A comment comes first so that no name can make the file look like another format.
pub(super) const OPENING: &str =
    "| An exact-cover problem: its items, then a line for each option.\n";

pub(in crate::format) fn superset(sheet: &Sheet) -> Result<String, ExportError> {
    let mut text = OPENING.to_owned();
    let names = name_items(sheet, |_| true, &mut text)?;
    let spellable = sheet
        .colors
        .iter()
        .map(|color| is_token(color).then_some(color));
    let colors = unique_names(spellable, "c");
    for (original, color) in sheet.colors.iter().zip(&colors) {
        if original != color {
            let _ = writeln!(text, "| color {color} is {original:?}");
        }
    }
    write_items(sheet, &names, &mut text);
    for (position, row) in sheet.rows.iter().enumerate() {
        if sheet.cells(row).next().is_none() {
            return Err(ExportError(format!(
                "DLX text cannot express option {position}, which is empty; strict DLX omits it"
            )));
        }
        write_option(sheet, row, &names, &mut text, |_, color, _| {
            Ok(colors[color as usize].clone())
        })?;
    }
    Ok(text)
}

pub(in crate::format) fn strict(sheet: &Sheet) -> Result<String, ExportError> {
    limits::check_weights(sheet)?;
    let mut text = OPENING.to_owned();
    let names = name_items(sheet, limits::allow_name, &mut text)?;
    write_items(sheet, &names, &mut text);
    let mut palette = Palette::default();
    for row in sheet.rows.iter().filter(|row| row.has_primary) {
        write_option(sheet, row, &names, &mut text, |item, color, text| {
            let byte = palette.byte_for(sheet, (item, color), &names[item as usize], text)?;
            Ok(byte.to_string())
        })?;
    }
    limits::check(sheet, &text)?;
    Ok(text)
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && !text.contains(|character| is_space(character) || character == '\0')
}

/// The name to write for each item. One that had to be replaced is recorded in a comment in `text`.
fn name_items(
    sheet: &Sheet,
    is_allowed: fn(&str) -> bool,
    text: &mut String,
) -> Result<Vec<String>, ExportError> {
    if sheet.columns.iter().all(|column| column.bounds.is_none()) {
        return Err(ExportError(
            "DLX text cannot express a model with no primary item".into(),
        ));
    }
    let is_name = |name: &&str| is_token(name) && !name.contains([':', '|']) && is_allowed(name);
    let originals = sheet.names.iter();
    let names = unique_names(
        originals.clone().map(|name| Some(name).filter(is_name)),
        "i",
    );
    for (original, name) in originals.zip(&names) {
        if original != name {
            let _ = writeln!(text, "| item {name} is {original:?}");
        }
    }
    Ok(names)
}

fn write_items(sheet: &Sheet, names: &[String], text: &mut String) {
    let mut tokens = Vec::new();
    let mut secondaries = Vec::new();
    for (column, name) in sheet.columns.iter().zip(names) {
        match written_bounds(sheet, column) {
            Some((1, 1)) if !column.is_weighted => tokens.push(name.clone()),
            Some((lower, upper)) if lower == upper => tokens.push(format!("{upper}|{name}")),
            Some((lower, upper)) => tokens.push(format!("{lower}:{upper}|{name}")),
            None => secondaries.push(name.clone()),
        }
    }
    if !secondaries.is_empty() {
        tokens.push("|".to_owned());
        tokens.append(&mut secondaries);
    }
    let _ = writeln!(text, "{}", tokens.join(" "));
}

/// `spell_color` is given an item, its color, and the text, to which it may add a comment.
fn write_option(
    sheet: &Sheet,
    row: &Row,
    names: &[String],
    text: &mut String,
    mut spell_color: impl FnMut(u32, u32, &mut String) -> Result<String, ExportError>,
) -> Result<(), ExportError> {
    if row.is_labeled {
        let _ = writeln!(text, "| label {:?}", sheet.text(row));
    }
    let mut tokens = Vec::new();
    for cell in sheet.cells(row) {
        let name = &names[cell.item as usize];
        tokens.push(match (cell.color, cell.weight) {
            (Some(color), _) => format!("{name}:{}", spell_color(cell.item, color, text)?),
            (None, 1) => name.clone(),
            (None, weight) => format!("{weight}|{name}"),
        });
    }
    if row.cost != 0 {
        tokens.push(format!("|{}", row.cost));
    }
    let _ = writeln!(text, "{}", tokens.join(" "));
    Ok(())
}
