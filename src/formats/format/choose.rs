//! Chooses the reader for a file.
//!
//! Almost any line is a line of DLX items, and almost any table has a header, so a reader's consent
//! is not enough. Unless the format is given, a file with two readings is refused, and so is one
//! that leaves nothing to choose and has the marks of something else.

use quadrille_text as text;

use super::error::ReadError;
use super::hints::{Format, Hints};
use super::json::{self, lists};
use super::matrix::{delimited, market, npy, sniff};
use super::sheet::{Row, Sheet};
use super::{dlx, flatzinc, foreign, nonogram, orlib, sudoku};
use crate::older;

pub(super) fn read(bytes: &[u8], hints: &Hints) -> Result<Sheet, ReadError> {
    if bytes.starts_with(npy::MAGIC) && matches!(hints.format, None | Some(Format::Matrix)) {
        return npy::read(bytes, hints).map_err(ReadError::new);
    }
    let text = &*text::decode(bytes).map_err(|fault| match foreign::binary(bytes) {
        Some(what) => ReadError::new(format!(
            "the file seems to be {what}; save the model as text, or a matrix as CSV or .npy"
        )),
        None => ReadError::at(fault.line, fault.to_string()),
    })?;
    let is_open = hints.format.is_none() && !hints.describe_columns();
    read_text(text, hints).or_else(|error| match foreign::text(text) {
        _ if hints.format == Some(Format::Sudoku) || error.stop_reason().is_some() => Err(error),
        _ if !hints.is_stated && !hints.describe_columns() && sudoku::has_rules(text) => {
            sudoku::read(text)
        }
        Some(foreign::NONOGRAM) if is_open => nonogram::read(text),
        Some(_) if matches!(hints.format, Some(Format::Nonogram | Format::FlatZinc)) => Err(error),
        Some(what) if !hints.is_stated => Err(error.with_cause(what)),
        _ => Err(error),
    })
}

fn read_text(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    let only_for_a_matrix = || {
        let message = "secondary columns, a header and row labels can be given only for a matrix";
        Err(ReadError::new(message))
    };
    let format = hints
        .format
        .or(json::is_likely(text).then_some(Format::Json))
        .or_else(|| flatzinc::is_likely(text).then_some(Format::FlatZinc));
    match format {
        Some(Format::Json) if text.trim_start().starts_with('[') => {
            vet(text, hints, lists::read(text, hints)?)
        }
        Some(Format::Sets) if hints.describe_margins() => only_for_a_matrix(),
        Some(Format::Sets) => lists::read_sets(text, hints),
        Some(Format::Matrix) | None if market::is_likely(text) => market::read(text, hints),
        Some(Format::Matrix) if lists::is_likely(text) => lists::read_matrix(text, hints),
        Some(Format::Matrix) => delimited::read(text, hints),
        None if lists::is_likely(text) => vet(text, hints, lists::read(text, hints)?),
        None if hints.describe_columns() => delimited::read(text, hints),
        None => dlx_or_matrix(text, hints),
        Some(_) if hints.describe_columns() => only_for_a_matrix(),
        Some(Format::Dlx) => vet(text, hints, dlx::read(text)?),
        Some(Format::Json) => {
            let sheet =
                json::read(text, &hints.budget).or_else(|error| older::json::read(text, error))?;
            vet(text, hints, sheet)
        }
        Some(Format::Spp) => orlib::read_by_column(text, orlib::PARTITION),
        Some(Format::Rail) => orlib::read_by_column(text, orlib::COVER),
        Some(Format::Nonogram) => nonogram::read(text),
        Some(Format::FlatZinc) => Ok(flatzinc::read(text, &hints.budget)?.into_sheet()),
        Some(Format::Sudoku) => sudoku::read(text),
        Some(Format::Scp) => orlib::read_by_row(text),
    }
}

/// Refuses a valid model that is likely a mistake, unless its format was given or we wrote it.
fn vet(text: &str, hints: &Hints, sheet: Sheet) -> Result<Sheet, ReadError> {
    if hints.is_stated || dlx::is_ours(text) {
        return Ok(sheet);
    } else if let Some(doubt) = sheet.doubts.first() {
        let error = ReadError::at(doubt.line, &doubt.message);
        return Err(error.with_remark("if that is meant, give --format"));
    }
    // The rows of a solved Sudoku, or the bars of its frame, pass for options with every item.
    let is_full = |row: &Row| sheet.cells(row).len() == sheet.columns.len();
    let is_idle = match hints.format {
        Some(Format::Dlx) if sheet.columns.len() > 1 => sheet.rows.is_empty(),
        _ if sheet.columns.iter().any(|column| column.is_weighted) => false,
        _ => !json::is_likely(text) && sheet.rows.iter().all(is_full),
    };
    if is_idle && foreign::text(text).is_some() {
        return Err(ReadError::new("if it is a model, give --format"));
    }
    Ok(sheet)
}

fn dlx_or_matrix(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    let sheet = match dlx::read(text) {
        Ok(sheet) => sheet,
        Err(error) => return instead_of_dlx(text, hints, error),
    };
    if sniff::is_all_cells(text) {
        if text.contains(['.', ',', ';']) {
            return delimited::read(text, hints);
        }
        let mut as_rows = hints.clone();
        as_rows.header = Some(false);
        if delimited::read(text, &as_rows).is_ok() {
            let message = "these numbers may name items or be a row of a matrix; \
                           give --format dlx or --format matrix";
            return Err(ReadError::at(1, message));
        }
    }
    if sheet.rows.is_empty() && !dlx::is_ours(text) {
        let message = "there is no option; if this line names a model's items, give --format dlx";
        return Err(ReadError::at(1, message));
    }
    vet(text, hints, sheet)
}

/// Reads a matrix, or else blames the file as whichever of the two it is more like.
fn instead_of_dlx(text: &str, hints: &Hints, error: ReadError) -> Result<Sheet, ReadError> {
    match delimited::read(text, hints) {
        // Over lone cells, a line of several words is more likely items than one heading.
        Ok(sheet) if matches!(&sheet.columns[..], [one] if sheet.name(one).contains(' ')) => {
            Err(error.with_remark("if this is a matrix, give --format matrix"))
        }
        Err(fault) => {
            let got_further = error.line() > fault.line().map(|line| line + 1);
            let is_matrix = sniff::ends_with_rows(text) && (!got_further || text.contains(','));
            Err(if is_matrix { fault } else { error })
        }
        matrix => matrix,
    }
}
