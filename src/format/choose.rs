//! Chooses the reader for a file.
//!
//! Almost any text is Knuth's DLX text, if only as a line of odd names, so that reading comes first
//! and the others are tried where it fails. It gives way only to what is plainly a matrix, or where
//! it finds no options and another form does. A file with two readings gets a warning.

use super::dlx::{self, knuth, miniexact};
use super::error::ReadError;
use super::hints::{Format, Hints};
use super::json::{self, lists};
use super::matrix::sniff::{self, Likeness};
use super::matrix::{delimited, market, npy};
use super::orlib;
use super::sheet::Sheet;
use crate::text;

/// The first bytes of zip and gzip files.
const ARCHIVE_MARKS: [&[u8]; 2] = [b"PK\x03\x04", b"\x1f\x8b"];

pub(super) fn read(bytes: &[u8], hints: &Hints) -> Result<Sheet, ReadError> {
    if bytes.starts_with(npy::MAGIC) && matches!(hints.format, None | Some(Format::Matrix)) {
        return npy::read(bytes, hints);
    }
    let text = &*text::decode(bytes).map_err(|fault| not_text(bytes, fault))?;
    let format = hints
        .format
        .or(json::is_likely(text).then_some(Format::Json));
    match format {
        Some(Format::Json) if text.trim_start().starts_with('[') => lists::read(text, hints),
        Some(Format::Sets) if hints.describe_margins() => only_for_a_matrix(),
        Some(Format::Sets) => lists::read_sets(text, hints),
        Some(Format::Dlx | Format::Json | Format::Spp | Format::Scp)
            if hints.describe_columns() =>
        {
            only_for_a_matrix()
        }
        Some(Format::Dlx) => dlx::read(text),
        Some(Format::Json) => json::read(text),
        Some(Format::Matrix) => read_matrix(text, hints),
        Some(Format::Spp) => orlib::read_partitioning(text),
        Some(Format::Scp) => orlib::read_covering(text),
        None if !hints.describe_columns() => {
            read_unknown(text, hints).map_err(|error| suggest_orlib(text, error))
        }
        None if lists::is_likely(text) => lists::read(text, hints),
        None => read_matrix(text, hints),
    }
}

/// Numbers alone have too many readings for OR-Library's forms to be taken without being asked for.
fn suggest_orlib(text: &str, error: ReadError) -> ReadError {
    let flag = if orlib::read_partitioning(text).is_ok() {
        "spp"
    } else if orlib::read_covering(text).is_ok() {
        "scp"
    } else {
        return error;
    };
    error.with_remark(&format!(
        "if this is in OR-Library's form, give --format {flag}"
    ))
}

fn only_for_a_matrix() -> Result<Sheet, ReadError> {
    Err(ReadError::new(
        "secondary columns, a header and row labels can be given only for a matrix",
    ))
}

fn not_text(bytes: &[u8], fault: text::NotText) -> ReadError {
    if ARCHIVE_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
        return ReadError::new(
            "this is a compressed file, such as .npz, .xlsx or .gz; \
             save the matrix as .npy, CSV or plain Matrix Market",
        );
    }
    ReadError::at(fault.line, fault.to_string())
}

fn read_matrix(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    if market::is_likely(text) {
        market::read(text, hints)
    } else if lists::is_likely(text) {
        lists::read_matrix(text, hints)
    } else {
        delimited::read(text, hints)
    }
}

fn read_unknown(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    match knuth::read(text) {
        Err(error) => instead_of_knuth(text, hints, error),
        Ok(_) if sniff::starts_with_a_row(text) => delimited::read(text, hints),
        Ok(sheet) if sheet.rows.is_empty() => instead_of_bare_items(text, hints, sheet),
        Ok(sheet) => knuth_or_matrix(text, hints, sheet),
    }
}

/// Reads a file in which Knuth's reading finds items but no options.
fn instead_of_bare_items(text: &str, hints: &Hints, items: Sheet) -> Result<Sheet, ReadError> {
    let (mut sheet, form) = if market::is_likely(text) {
        return market::read(text, hints);
    } else if lists::is_likely(text) {
        (lists::read(text, hints)?, "JSON")
    } else if miniexact::is_likely(text) && text.trim_end().ends_with(';') {
        (miniexact::read(text)?, "miniexact's form")
    } else {
        return knuth_or_matrix(text, hints, items);
    };
    sheet.warn_first(&format!(
        "read as {form}; as DLX text (--format dlx) it has items but no options"
    ));
    Ok(sheet)
}

/// Settles a file that is valid DLX text, and may be a matrix too.
fn knuth_or_matrix(text: &str, hints: &Hints, mut knuth: Sheet) -> Result<Sheet, ReadError> {
    match sniff::likeness(text) {
        Likeness::Plain => {
            let mut matrix = delimited::read(text, hints)?;
            matrix.warn_first("read as a matrix; if these numbers name items, give --format dlx");
            return Ok(matrix);
        }
        Likeness::Possible if delimited::read(text, hints).is_ok() => knuth.warn_first(
            "read as DLX text, whose first line names the items; \
             if this is a 0/1 matrix, give --format matrix",
        ),
        Likeness::Possible | Likeness::None => {}
    }
    Ok(knuth)
}

/// Reads a file in which Knuth's reading finds an `error`.
fn instead_of_knuth(text: &str, hints: &Hints, error: ReadError) -> Result<Sheet, ReadError> {
    if market::is_likely(text) {
        return market::read(text, hints);
    }
    if lists::is_likely(text) {
        return lists::read(text, hints);
    }
    if miniexact::is_likely(text) {
        // Its options pass for rows with a label and an empty cell, but no such row has a 1.
        let has_ones = |matrix: &Sheet| matrix.rows.iter().any(|row| row.has_primary);
        let as_matrix = || delimited::read(text, hints).ok().filter(has_ones);
        return miniexact::read(text).or_else(|error| as_matrix().ok_or(error));
    }
    if sniff::ends_with_rows(text) {
        return delimited::read(text, hints)
            .or_else(|matrix_error| dlx::read_dialect(text, error).map_err(|_| matrix_error));
    }
    let error = match dlx::read_dialect(text, error) {
        Err(error) if sniff::ends_with_words_and_bits(text) => error,
        outcome => return outcome,
    };
    // Blame the file as DLX text only if that reading got past the line that stops the other.
    delimited::read(text, hints).map_err(|matrix_error| {
        let next_line = matrix_error.line().map(|line| line + 1);
        if error.line() > next_line {
            error
        } else {
            matrix_error
        }
    })
}
