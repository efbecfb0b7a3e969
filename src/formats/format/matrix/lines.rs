//! Cuts the text of a matrix into lines of cells.

use csv::StringRecord;

use super::cells::{is_bit, is_nan, is_packed};
use super::sniff;
use crate::format::error::ReadError;
use crate::format::source::Source;

/// A line of the file that is not blank, cut into one or more trimmed cells.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: usize,
    pub cells: StringRecord,
}

impl Line {
    /// Whether it starts with `#`, and is not a row with such a label.
    pub fn is_remark(&self) -> bool {
        let is_text = |cell: &str| cell.is_empty() || !is_bit(cell);
        self.cells[0].starts_with('#')
            && !is_nan(&self.cells[0])
            && self.cells.iter().skip(1).all(is_text)
    }

    pub fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub(super) fn cut(text: &str) -> Result<Vec<Line>, ReadError> {
    let source = Source::new(text);
    let delimiter = sniff::delimiter(text);
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut lines = Vec::new();
    // The text from the start of the latest record.
    let mut rest = text;
    for record in reader.into_records() {
        let mut cells = record.map_err(|error| source.fault(rest, error.to_string()))?;
        // The reader's own positions are of where it began to look, which may be blank lines
        // earlier.
        let offset = cells.position().map(|position| position.byte() as usize);
        rest = offset.and_then(|offset| text.get(offset..)).unwrap_or(rest);
        rest = rest.trim_start_matches('\n');
        let number = source.line_of(rest);
        if delimiter == b' ' {
            let words = cells.iter().flat_map(|cell| cell.split('\t'));
            cells = words.filter(|word| !word.is_empty()).collect();
        }
        let is_one_empty_cell = cells.len() == 1 && cells[0].is_empty();
        let is_blank = cells.is_empty() || is_one_empty_cell && !rest.starts_with('"');
        let names_delimiter = number == 1 && rest.starts_with("sep=");
        if !is_blank && !names_delimiter {
            lines.push(Line { number, cells });
        }
    }
    Ok(lines)
}

/// Whether most of the lines are rows with no delimiters, such as `0110`.
pub(super) fn are_packed(lines: &[Line]) -> bool {
    let rows = lines.iter().filter(|line| !line.is_remark());
    let packed = rows
        .clone()
        .filter(|row| row.cells.len() == 1 && is_packed(&row.cells[0]));
    2 * packed.count() > rows.count()
}

/// Gives each character of packed rows a cell, and drops the remarks.
pub(super) fn unpack(lines: &mut Vec<Line>) {
    lines.retain(|line| !line.is_remark());
    for line in lines {
        if line.cells.len() == 1 && !line.cells[0].is_empty() {
            line.cells = line.cells[0].split_inclusive(|_| true).collect();
        }
    }
}
