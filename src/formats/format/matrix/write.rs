//! Writes a 0/1 matrix as CSV, always with a header and row labels so that it cannot be misread.

use std::collections::HashSet;
use std::fmt::Display;

use super::cells::LABEL_HEADING;
use crate::format::error::{ExportError, quote};
use crate::format::sheet::Sheet;
use crate::format::source::MAX_FILE_BYTES;

/// A spreadsheet runs a cell that starts with one of these. Some take the full-width forms too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A spreadsheet that expects another delimiter than the comma does not see our quotes, and starts
/// a new cell after any of these.
const OTHER_DELIMITERS: [char; 4] = [';', '\t', '\n', '\r'];

/// Text as a cell that a spreadsheet will not run as a formula, and that keeps its outer spaces
/// when read.
fn cell(text: &str) -> String {
    let is_skipped = |character: char| character == '"' || character.is_whitespace();
    let mut guarded = String::new();
    for (index, field) in text.split_inclusive(OTHER_DELIMITERS).enumerate() {
        if index > 0
            && field
                .trim_start_matches(is_skipped)
                .starts_with(FORMULA_STARTS)
        {
            guarded.push('\'');
        }
        guarded.push_str(field);
    }
    if text.starts_with(FORMULA_STARTS) || text.trim() != text || text.is_empty() {
        format!("'{guarded}'")
    } else {
        guarded
    }
}

fn check(sheet: &Sheet) -> Result<(), ExportError> {
    let refuse = |what: &str| Err(ExportError(format!("a 0/1 matrix cannot express {what}")));
    if let Some(weight) = sheet.first_weight() {
        return refuse(&weight);
    }
    let mut names = HashSet::new();
    for column in &sheet.columns {
        let what = match column.bounds {
            None => "the secondary item",
            Some(bounds) if bounds != (1, 1) => "the multiplicity of item",
            _ if sheet.name(column).contains(['\r', '\0'])
                || !names.insert(cell(sheet.name(column))) =>
            {
                "the name"
            }
            _ => continue,
        };
        return refuse(&format!("{what} {}", quote(sheet.name(column))));
    }
    if let Some(position) = sheet.rows.iter().position(|row| row.cost != 0) {
        return refuse(&format!("the cost of option {position}"));
    }
    if sheet.columns.is_empty() {
        return refuse("a model with no items");
    }
    if sheet.columns.len().saturating_mul(sheet.rows.len()) > MAX_FILE_BYTES / 2 {
        let mebibytes = MAX_FILE_BYTES >> 20;
        return refuse(&format!(
            "this many cells within the limit of {mebibytes} MiB"
        ));
    }
    Ok(())
}

fn failed(error: impl Display) -> ExportError {
    ExportError(error.to_string())
}

pub(in crate::format) fn write(sheet: &Sheet) -> Result<String, ExportError> {
    check(sheet)?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = sheet.names.iter().map(cell);
    let header = [LABEL_HEADING.to_owned()].into_iter().chain(names);
    writer.write_record(header).map_err(failed)?;
    for (position, row) in sheet.rows.iter().enumerate() {
        let label = if row.is_labeled {
            cell(sheet.text(row)).replace('\0', "\\0")
        } else {
            position.to_string()
        };
        let mut cells = vec!["0"; sheet.columns.len() + 1];
        cells[0] = &label;
        for cell in sheet.cells(row) {
            cells[cell.item as usize + 1] = "1";
        }
        writer.write_record(cells).map_err(failed)?;
    }
    let bytes = writer.into_inner().map_err(failed)?;
    String::from_utf8(bytes).map_err(failed)
}
