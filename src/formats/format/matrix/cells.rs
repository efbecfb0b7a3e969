//! What the text of a cell means, alone and among its neighbors.

use std::collections::HashSet;

use crate::format::error::quote;

/// A header whose first cell is this, or is empty, stands over a column of row labels.
pub(super) const LABEL_HEADING: &str = "option";

/// What a cell of the matrix means. An empty one is a zero.
pub(super) fn bit(cell: &str) -> Option<bool> {
    match cell {
        "" | "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        // Digits alone are a name such as 01, or a packed row such as 0001.
        _ if is_digits(cell) => None,
        _ => match number(cell)? {
            0.0 => Some(false),
            1.0 => Some(true),
            _ => None,
        },
    }
}

pub(super) fn is_bit(cell: &str) -> bool {
    bit(cell).is_some()
}

pub(super) fn is_written_zero(cell: &str) -> bool {
    !cell.is_empty() && bit(cell) == Some(false)
}

pub(super) fn is_digits(cell: &str) -> bool {
    cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a cell is a whole row with no delimiters, such as `0110`.
pub(super) fn is_packed(cell: &str) -> bool {
    cell.len() > 1 && cell.bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

fn number(cell: &str) -> Option<f64> {
    cell.replacen(',', ".", 1).parse().ok()
}

pub(super) fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

/// Whether a cell is NaN, or a missing value as R, pandas or a spreadsheet writes one.
pub(super) fn is_nan(cell: &str) -> bool {
    ["NA", "<NA>", "N/A", "#N/A", "None", "null", "NULL", "?"].contains(&cell)
        || number(cell).is_some_and(f64::is_nan)
}

/// The message for a cell that is no [`bit`].
pub(super) fn not_a_bit(cell: &str) -> String {
    if is_nan(cell) {
        format!("{} is NaN or a missing value, not 0 or 1", quote(cell))
    } else {
        format!("{} is not 0 or 1", quote(cell))
    }
}

/// Whether the cells are the numbers from `first` up.
pub(super) fn count_from(first: usize, cells: &[&str]) -> bool {
    (first..)
        .zip(cells)
        .all(|(expected, cell)| cell.parse() == Ok(expected))
}

/// Whether the cells count up from 0 or from 1, as an index does, and get past 1.
fn is_index(cells: &[&str]) -> bool {
    cells.len() >= 3 && count_from(0, cells) || cells.len() >= 2 && count_from(1, cells)
}

pub(super) fn are_distinct(cells: &[&str]) -> bool {
    HashSet::<&&str>::from_iter(cells).len() == cells.len()
}

/// Whether the cells are names: an index, or mostly words, or distinct and mostly unlike zeros and
/// ones.
pub(super) fn are_names(cells: &[&str]) -> bool {
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let odd = cells.iter().filter(|cell| !is_bit(cell));
    let words = odd
        .clone()
        .filter(|cell| !is_number(cell) && !is_nan(cell))
        .count();
    let are_mostly_odd = 2 * odd.count() > filled;
    is_index(cells)
        || 2 * words > filled
        || are_mostly_odd && cells.len() >= 2 && are_distinct(cells)
}

pub(super) fn are_numbers(cells: &[&str]) -> bool {
    cells.iter().all(|cell| is_number(cell))
}
