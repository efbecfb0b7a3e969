//! Reads a 0/1 matrix, as NumPy, pandas, R and spreadsheets save one: a column for each item, a row
//! for each option.

use csv::StringRecord;

use super::error::quote;
use super::matrix_layout::{self, Layout, bit};
use super::sheet::{Caption, Sheet};
use super::text::offset_in;
use super::{ReadError, Reader};

/// A line of the file that is not blank, cut into one or more trimmed cells.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: usize,
    pub cells: StringRecord,
}

/// The lines that say most about a file's delimiter: its last, which no title or remark precedes.
fn last_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines()
        .rev()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .take(20)
}

/// The delimiter that cuts the last lines into the most zeros and ones. A space stands for any run
/// of white space.
fn delimiter(text: &str) -> u8 {
    if let Some(&[named]) = text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("sep="))
        .map(str::as_bytes)
    {
        return named;
    }
    if text.starts_with(&format!("{},", matrix_layout::LABEL_HEADING)) {
        return b',';
    }
    let score = |&delimiter: &u8| {
        let cut = last_lines(text)
            .filter(|line| line.contains(delimiter as char))
            .flat_map(|line| line.split(delimiter as char));
        let counts = |cell: &str| delimiter != b' ' || !cell.is_empty();
        cut.filter(|cell| counts(cell))
            .map(|cell| {
                if bit(cell.trim().trim_matches('"')).is_some() {
                    2
                } else {
                    -1
                }
            })
            .sum::<i64>()
    };
    // Of equals, the last wins.
    [b' ', b'\t', b';', b',']
        .into_iter()
        .max_by_key(score)
        .unwrap_or(b',')
}

/// Whether a line is two or more cells that are zeros and ones, apart from the first `skipped`.
fn is_row(line: &str, delimiter: u8, skipped: usize) -> bool {
    let mut cells = line
        .split(delimiter as char)
        .map(|cell| cell.trim().trim_matches('"'));
    line.contains(delimiter as char) && cells.by_ref().skip(skipped).all(|cell| bit(cell).is_some())
}

/// Whether a file that is not valid DLX text was probably meant as a matrix.
pub(super) fn is_likely(text: &str) -> bool {
    let delimiter = delimiter(text);
    let is_numbers = |line: &str| {
        delimiter != b' '
            && line
                .split(delimiter as char)
                .skip(1)
                .all(|cell| cell.trim().parse::<f64>().is_ok())
    };
    let rows = last_lines(text)
        .filter(|line| line.contains(delimiter as char))
        .filter(|line| {
            is_numbers(line)
                || is_row(
                    line.trim_matches(' '),
                    delimiter,
                    usize::from(delimiter != b' '),
                )
        });
    !text.contains('|') && rows.count() * 2 >= last_lines(text).count().max(1)
}

/// Whether the first line is a row of a matrix, even though it could be DLX items with odd names.
pub(super) fn starts_with_a_row(text: &str) -> bool {
    let first = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default()
        .trim();
    [b',', b';']
        .into_iter()
        .any(|delimiter| is_row(first, delimiter, 0))
}

fn lines(text: &str) -> Result<Vec<Line>, ReadError> {
    let delimiter = delimiter(text);
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(delimiter);
    let mut lines = Vec::new();
    let (mut number, mut counted_to) = (1, 0);
    for record in reader.from_reader(text.as_bytes()).into_records() {
        let mut cells = record.map_err(|error| ReadError::at(number, error.to_string()))?;
        // The reader's own line numbers are of where it began to look, which may be blank lines
        // earlier.
        let start = cells
            .position()
            .and_then(|position| text.get(position.byte() as usize..))
            .unwrap_or(&text[counted_to..]);
        let start = start.trim_start_matches('\n');
        number += text[counted_to..offset_in(text, start)]
            .matches('\n')
            .count();
        counted_to = offset_in(text, start);
        if delimiter == b' ' {
            cells = cells
                .iter()
                .flat_map(|cell| cell.split('\t'))
                .filter(|cell| !cell.is_empty())
                .collect();
        }
        let is_blank =
            cells.is_empty() || cells.len() == 1 && cells[0].is_empty() && !start.starts_with('"');
        if !(is_blank || number == 1 && start.starts_with("sep=")) {
            lines.push(Line { number, cells });
        }
    }
    Ok(lines)
}

pub(super) fn read(text: &str, reader: &Reader) -> Result<Sheet, ReadError> {
    let mut sheet = Sheet::default();
    let Layout {
        first_line,
        names,
        has_labels,
        width,
        rows,
    } = matrix_layout::of(lines(text)?, reader, &mut sheet)?;
    let first = usize::from(has_labels);
    let secondary = std::collections::HashSet::<&String>::from_iter(&reader.secondary);
    for (column, name) in (first + 1..).zip(&names) {
        let declared = sheet.declare(name, (!secondary.contains(name)).then_some((1, 1)));
        declared.map_err(|message| ReadError::at(first_line, message).in_column(column))?;
    }
    if let Some(unknown) = reader
        .secondary
        .iter()
        .find(|name| sheet.find(name).is_err())
    {
        let known = names.first().map_or_else(String::new, |name| {
            format!("; the first is {}", quote(name))
        });
        return Err(ReadError::at(
            first_line,
            format!(
                "there is no column {} to make secondary{known}",
                quote(unknown)
            ),
        ));
    }
    for Line { number, cells } in &rows {
        if cells.len() != width {
            return Err(ReadError::at(
                *number,
                format!(
                    "this row has {} cells, but the first has {width}",
                    cells.len()
                ),
            ));
        }
        for (item, cell) in cells.iter().skip(first).take(names.len()).enumerate() {
            let fault = |message| ReadError::at(*number, message).in_column(first + item + 1);
            match bit(cell) {
                Some(true) => sheet.add(item as u32, None).map_err(fault)?,
                Some(false) => {}
                None if *number == first_line => {
                    return Err(fault(format!(
                        "{} is not 0 or 1; if this row is a header, say so",
                        quote(cell)
                    )));
                }
                None if first + item == 0 => {
                    return Err(fault(format!(
                        "{} is not 0 or 1; if this column holds row labels, say so",
                        quote(cell)
                    )));
                }
                None => return Err(fault(format!("{} is not 0 or 1", quote(cell)))),
            }
        }
        sheet.end_row(
            *number,
            0,
            if has_labels && !cells[0].is_empty() {
                Caption::Label(&cells[0])
            } else {
                Caption::None
            },
        );
    }
    Ok(sheet)
}
