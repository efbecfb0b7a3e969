//! Writes a 0/1 matrix as CSV, always with a header and row labels so that it cannot be misread.

use std::borrow::Cow;
use std::collections::HashSet;

use super::error::quote;
use super::matrix_layout::LABEL_HEADING;
use super::sheet::Sheet;
use super::{ExportError, MAX_FILE_BYTES};

/// Text as a cell that a spreadsheet will not run as a formula, and that keeps its outer spaces
/// when read.
fn cell(text: &str) -> Cow<'_, str> {
    let needs_guard =
        text.starts_with(['=', '+', '-', '@']) || text.trim() != text || text.is_empty();
    if needs_guard {
        format!("'{text}'").into()
    } else {
        text.into()
    }
}

pub(super) fn write(sheet: &Sheet) -> Result<String, ExportError> {
    let refuse = |what: String| Err(ExportError(format!("a 0/1 matrix cannot express {what}")));
    if let Some(column) = sheet
        .columns
        .iter()
        .find(|column| column.bounds != Some((1, 1)))
    {
        let kind = if column.bounds.is_some() {
            "the multiplicity of item"
        } else {
            "the secondary item"
        };
        return refuse(format!("{kind} {}", quote(&column.name)));
    }
    if let Some(position) = sheet.rows.iter().position(|row| row.cost != 0) {
        return refuse(format!("the cost of option {position}"));
    }
    if sheet.columns.is_empty() {
        return refuse("a model with no items".into());
    }
    if sheet.columns.len().saturating_mul(sheet.rows.len()) > MAX_FILE_BYTES / 2 {
        return refuse(format!(
            "this many cells within the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        ));
    }
    let mut names = HashSet::new();
    let is_lost = |name: &str| name.contains(['\r', '\0']);
    if let Some(column) = sheet
        .columns
        .iter()
        .find(|column| !names.insert(cell(&column.name)) || is_lost(&column.name))
    {
        return refuse(format!("the name {}", quote(&column.name)));
    }

    let mut writer = csv::Writer::from_writer(Vec::new());
    let failed = |error: &dyn std::fmt::Display| ExportError(error.to_string());
    let header = std::iter::once(LABEL_HEADING.into())
        .chain(sheet.columns.iter().map(|column| cell(&column.name)));
    writer
        .write_record(header.map(Cow::into_owned))
        .map_err(|error| failed(&error))?;
    for (position, row) in sheet.rows.iter().enumerate() {
        let label = if row.is_labeled {
            cell(&row.text).replace('\0', "\\0")
        } else {
            position.to_string()
        };
        let mut cells = vec!["0"; sheet.columns.len() + 1];
        cells[0] = &label;
        sheet
            .cells(row)
            .iter()
            .for_each(|&(item, _)| cells[item as usize + 1] = "1");
        writer.write_record(cells).map_err(|error| failed(&error))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| failed(&error))?)
        .map_err(|error| failed(&error))
}
