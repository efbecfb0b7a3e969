//! Tells a matrix's title, header and row labels from its zeros and ones.
//!
//! The danger is to take a row or a column with a wrong value in it for names. So names must look
//! unlike data as a whole, and numbers that were taken for names get a warning. Anything in between
//! is left as data, to be refused.

use std::collections::HashSet;

use super::matrix_read::Line;
use super::sheet::Sheet;
use super::{ReadError, Reader};

/// A header whose first cell is this, or is empty, stands over a column of row labels.
pub(super) const LABEL_HEADING: &str = "option";

pub(super) struct Layout {
    /// The line of the header, or else of the first row.
    pub first_line: usize,
    /// The items. Cells to the right of theirs are all empty.
    pub names: Vec<String>,
    pub has_labels: bool,
    /// The cells in each row.
    pub width: usize,
    pub rows: Vec<Line>,
}

/// What a cell of the matrix means. An empty one is a zero.
pub(super) fn bit(cell: &str) -> Option<bool> {
    match cell {
        "" | "0" => Some(false),
        "1" => Some(true),
        _ if cell.eq_ignore_ascii_case("false") => Some(false),
        _ if cell.eq_ignore_ascii_case("true") => Some(true),
        // Digits alone are a name such as 01, or a row such as 0001 that has lost its delimiters.
        _ if cell.bytes().all(|byte| byte.is_ascii_digit()) => None,
        _ => number(cell)
            .filter(|&value| value == 0.0 || value == 1.0)
            .map(|value| value == 1.0),
    }
}

fn number(cell: &str) -> Option<f64> {
    cell.replacen(',', ".", 1).parse().ok()
}

/// Whether the cells count up from 0 or from 1, as an index does, and get past 1.
fn is_index(cells: &[&str]) -> bool {
    let counts_from = |first: usize| {
        (first..)
            .zip(cells)
            .all(|(expected, cell)| cell.parse() == Ok(expected))
    };
    cells.len() >= 3 && counts_from(0) || cells.len() >= 2 && counts_from(1)
}

/// Whether the cells are names: an index, or mostly words, or distinct and mostly unlike zeros and
/// ones.
fn are_names(cells: &[&str]) -> bool {
    let odd = || cells.iter().filter(|cell| bit(cell).is_none());
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let distinct = cells.len() >= 2 && HashSet::<&&str>::from_iter(cells).len() == cells.len();
    is_index(cells)
        || 2 * odd().filter(|cell| number(cell).is_none()).count() > filled
        || distinct && 2 * odd().count() > filled
}

fn are_numbers(cells: &[&str]) -> bool {
    cells.iter().all(|cell| number(cell).is_some())
}

/// Drops remarks and titles from above the matrix. NumPy writes a header as a remark, so one of the
/// right width stays.
fn drop_preamble(lines: &mut Vec<Line>, sheet: &mut Sheet) {
    let is_remark = |line: &Line| {
        line.cells[0].starts_with('#')
            && line
                .cells
                .iter()
                .skip(1)
                .all(|cell| bit(cell).is_none() || cell.is_empty())
    };
    while lines.len() > 1
        && lines
            .last()
            .is_some_and(|line| is_remark(line) && line.cells.len() == 1)
    {
        lines.pop();
    }
    let width = lines.last().map_or(0, |line| line.cells.len());
    let is_filled = |cell: &&str| !cell.is_empty();
    let mut start = 0;
    while let Some([line, next]) = lines.get(start..start + 2) {
        let next_is_data =
            !is_remark(next) && next.cells.iter().skip(1).all(|cell| bit(cell).is_some());
        if is_remark(line) {
            let first = line.cells[0].strip_prefix("# ").unwrap_or(&line.cells[0]);
            let skipped = usize::from(first == "#" && line.cells.len() > width);
            if next_is_data && line.cells.len() - skipped == width {
                lines[start].cells = [first]
                    .into_iter()
                    .chain(line.cells.iter().skip(1))
                    .skip(skipped)
                    .collect();
                break;
            }
        } else if line.cells.iter().any(|cell| !cell.is_empty()) {
            let lone_word =
                bit(&line.cells[0]).is_none() && line.cells.iter().filter(is_filled).count() == 1;
            if !lone_word
                || width < 2
                || next_is_data
                    && line.cells.len() + 1 >= width
                    && next.cells.iter().any(|cell| !cell.is_empty())
            {
                break;
            }
            sheet.warn(
                line.number,
                "this line is taken for a title, and skipped".into(),
            );
        } else if start == 0 && next_is_data {
            break;
        }
        start += 1;
    }
    lines.drain(..start);
}

pub(super) fn of(
    mut rows: Vec<Line>,
    reader: &Reader,
    sheet: &mut Sheet,
) -> Result<Layout, ReadError> {
    drop_preamble(&mut rows, sheet);
    let Some(Line {
        number: first_line,
        cells: top,
    }) = rows.first().cloned()
    else {
        return Err(ReadError::at(1, "the file has no rows"));
    };
    let mut top = Vec::from_iter(&top);
    // R leaves out the cell over the row labels.
    let lacks_corner = rows.len() > 1
        && rows[1..].iter().all(|row| row.cells.len() == top.len() + 1)
        && are_names(&top);
    if lacks_corner && reader.header != Some(false) && reader.row_labels != Some(false) {
        top.insert(0, "");
    }
    let width = top.len();
    // A spreadsheet may add empty columns on the right. They can be told from zeros only if zeros
    // are written out.
    let says_zero = rows
        .iter()
        .flat_map(|row| &row.cells)
        .any(|cell| !cell.is_empty() && bit(cell) == Some(false));
    let used = |cells: &mut dyn Iterator<Item = &str>| {
        cells
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .last()
            .map_or(0, |(last, _)| last + 1)
    };
    let used_width = rows
        .iter()
        .map(|row| used(&mut row.cells.iter()))
        .fold(used(&mut top.iter().copied()), usize::max)
        .clamp(1, width);
    let first_column =
        |rows: &[Line]| Vec::from_iter(rows.iter().map(|row| row.cells[0].to_owned()));
    let below = first_column(&rows[1..]);
    let below = Vec::from_iter(below.iter().map(String::as_str));

    let named = &top[..used_width];
    let is_pandas_index = named[0].is_empty()
        && named.len() > 1
        && (0..)
            .zip(&named[1..])
            .all(|(index, cell)| cell.parse() == Ok(index));
    let has_header = reader.header.unwrap_or_else(|| {
        named[0] == LABEL_HEADING
            || is_pandas_index && says_zero
            || are_names(&named[1..])
            || are_names(named) && !are_names(&below)
    });
    let labels = if has_header {
        below
    } else {
        [&top[..1], &below].concat()
    };
    let has_labels = reader.row_labels.unwrap_or_else(|| {
        has_header && ["", LABEL_HEADING].contains(&top[0]) || width > 1 && are_names(&labels)
    });

    if reader.header.is_none() && has_header && are_numbers(named) {
        sheet.warn(
            first_line,
            "these numbers are taken for the names of the columns".into(),
        );
    } else if reader.header.is_none() && !has_header && named == ["0", "1"] {
        sheet.warn(
            first_line,
            "this is taken for a row, though it could be the header that pandas writes".into(),
        );
    }
    if reader.row_labels.is_none() && has_labels && !has_header && are_numbers(&labels) {
        sheet.warn(
            first_line,
            "the numbers in the first column are taken for the labels of the rows".into(),
        );
    }
    let columns = usize::from(has_labels)..if has_header || says_zero {
        used_width
    } else {
        width
    };
    let names = if has_header {
        if let Some(column) = columns.clone().find(|&column| top[column].is_empty()) {
            return Err(ReadError::at(first_line, "this column has no name").in_column(column + 1));
        }
        rows.remove(0);
        columns.map(|column| top[column].to_owned()).collect()
    } else {
        (0..columns.len())
            .map(|column| column.to_string())
            .collect()
    };
    Ok(Layout {
        first_line,
        names,
        has_labels,
        width,
        rows,
    })
}
