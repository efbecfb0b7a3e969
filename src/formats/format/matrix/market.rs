//! Reads Matrix Market files: a banner, `%` comments, the size, and then a value or an entry to a
//! line.

use super::cells::{bit, is_written_zero, not_a_bit};
use super::columns;
use crate::format::error::{ReadError, quote};
use crate::format::hints::Hints;
use crate::format::sheet::{Caption, Sheet};

const BANNER: &str = "%%MatrixMarket";

struct Banner {
    /// Whether each line gives its own row and column. Otherwise the values go down the columns.
    is_sparse: bool,
    /// The numbers in a value: none in a pattern, two if it is complex.
    value_words: usize,
    /// Whether only one triangle is written.
    is_mirrored: bool,
}

/// A cell that holds 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct One {
    row: usize,
    column: usize,
    line: usize,
}

pub(in crate::format) fn is_likely(text: &str) -> bool {
    let start = text.trim_start().get(..BANNER.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(BANNER))
}

pub(in crate::format) fn read(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    let mut lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty());
    let (banner_line, banner) = lines.next().unwrap_or((1, ""));
    let banner = Banner::new(banner).map_err(|message| ReadError::at(banner_line, message))?;
    let mut lines = lines.filter(|(_, line)| !line.starts_with('%'));
    let (size_line, size) = lines.next().unwrap_or((banner_line, ""));
    let at_size = |message| ReadError::at(size_line, message);
    let [rows, columns, entries] = banner.size(size).map_err(at_size)?;
    let mut sheet = columns::of_stated_size(rows, columns, text.len(), hints).map_err(at_size)?;

    let mut places = (0..columns)
        .flat_map(|column| (banner.first_row(column)..rows).map(move |row| [row, column]));
    let mut ones = Vec::new();
    let mut count = 0;
    for (line, entry) in lines {
        let fault = |message| ReadError::at(line, message);
        if count == entries {
            return Err(fault(format!(
                "there are more than the {entries} entries that the size gives"
            )));
        }
        count += 1;
        let words = Vec::from_iter(entry.split_whitespace());
        let (place, value) = banner.split(&words).map_err(fault)?;
        let [row, column] = match place {
            [row, column] => [
                index(row, rows).map_err(fault)?,
                index(column, columns).map_err(fault)?,
            ],
            _ => places
                .next()
                .expect("an array has a place for each of its entries"),
        };
        if banner.is_one(value).map_err(fault)? {
            ones.push(One { row, column, line });
            if banner.is_mirrored && row != column {
                ones.push(One {
                    row: column,
                    column: row,
                    line,
                });
            }
        }
    }
    if count < entries {
        return Err(at_size(format!(
            "the size gives {entries} entries, but the file has {count}"
        )));
    }

    ones.sort_unstable();
    let mut ones = ones.into_iter().peekable();
    for row in 0..rows {
        let mut row_line = size_line;
        while let Some(one) = ones.next_if(|one| one.row == row) {
            row_line = one.line;
            sheet.add(one.column as u32, None).map_err(|_| {
                let place = format!("row {}, column {}", row + 1, one.column + 1);
                ReadError::at(
                    one.line,
                    format!("{place} is given twice, which adds up to 2"),
                )
            })?;
        }
        sheet.end_row(row_line, 0, Caption::None);
    }
    Ok(sheet)
}

/// A row or a column from 0, given its number from 1.
fn index(word: &str, count: usize) -> Result<usize, String> {
    match word.parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
        _ => Err(format!(
            "{} is not a row or a column from 1 to {count}",
            quote(word)
        )),
    }
}

impl Banner {
    fn new(line: &str) -> Result<Banner, String> {
        let line = line.to_ascii_lowercase();
        let [_, "matrix", storage, field, symmetry] = Vec::from_iter(line.split_whitespace())[..]
        else {
            return Err(format!(
                "expected a line such as \"{BANNER} matrix coordinate integer general\""
            ));
        };
        let unknown = |word| {
            format!(
                "{} is not a kind of Matrix Market file that is read",
                quote(word)
            )
        };
        let is_sparse = match storage {
            "coordinate" => true,
            "array" => false,
            _ => return Err(unknown(storage)),
        };
        let value_words = match field {
            "pattern" if is_sparse => 0,
            "integer" | "unsigned-integer" | "real" | "double" => 1,
            "complex" => 2,
            _ => return Err(unknown(field)),
        };
        let is_mirrored = match symmetry {
            "general" => false,
            "symmetric" | "hermitian" => true,
            _ => return Err(unknown(symmetry)),
        };
        Ok(Banner {
            is_sparse,
            value_words,
            is_mirrored,
        })
    }

    /// The numbers of rows, of columns, and of the entries that are written.
    fn size(&self, line: &str) -> Result<[usize; 3], String> {
        let numbers: Result<Vec<usize>, _> = line.split_whitespace().map(str::parse).collect();
        match (numbers.as_deref(), self.is_sparse) {
            (Ok(&[rows, columns, ..]), _) if rows != columns && self.is_mirrored => {
                Err("a symmetric matrix must be square".to_owned())
            }
            (Ok(&[rows, columns, entries]), true) => Ok([rows, columns, entries]),
            (Ok(&[rows, columns]), false) => {
                let cells = rows.saturating_mul(columns);
                let entries = match self.is_mirrored {
                    true => cells.saturating_add(rows) / 2,
                    false => cells,
                };
                Ok([rows, columns, entries])
            }
            (_, true) => {
                Err("expected the size: the numbers of rows, columns and entries".to_owned())
            }
            (_, false) => Err("expected the size: the numbers of rows and columns".to_owned()),
        }
    }

    /// The first row that an array writes in a column.
    fn first_row(&self, column: usize) -> usize {
        if self.is_mirrored { column } else { 0 }
    }

    /// Cuts an entry into its place, which in an array is empty, and its value.
    fn split<'a>(&self, words: &'a [&'a str]) -> Result<(&'a [&'a str], &'a [&'a str]), String> {
        let place_words = if self.is_sparse { 2 } else { 0 };
        let expected = place_words + self.value_words;
        if words.len() != expected {
            return Err(format!(
                "this line has {} numbers, but an entry has {expected}",
                words.len()
            ));
        }
        Ok(words.split_at(place_words))
    }

    fn is_one(&self, value: &[&str]) -> Result<bool, String> {
        match *value {
            [] => Ok(true),
            [_, imaginary] if !is_written_zero(imaginary) => Err(not_a_bit(&value.join(" "))),
            [real, ..] => bit(real).ok_or_else(|| not_a_bit(real)),
        }
    }
}
