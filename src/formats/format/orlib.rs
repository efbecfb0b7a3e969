//! Reads OR-Library's files of set partitioning and set covering. All are whole numbers separated
//! by any white space, and start with the numbers of rows and of columns.
//!
//! Their rows are our items and their columns our options, and they number both from 1.

use std::fmt;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};
use std::str::SplitWhitespace;

use super::error::{ReadError, quote};
use super::matrix::columns::check_stated_size;
use super::sheet::{Caption, Sheet};
use super::source::Source;

/// The bounds of a row in each kind of problem.
pub(super) const PARTITION: (usize, usize) = (1, 1);
pub(super) const COVER: (usize, usize) = (1, usize::MAX);

/// Each column gives its cost, its number of rows, and those rows.
pub(super) fn read_by_column(text: &str, bounds: (usize, usize)) -> Result<Sheet, ReadError> {
    let mut numbers = Numbers::new(text);
    let (rows, columns) = numbers.size()?;
    let mut sheet = sheet_of(rows, bounds);
    for column in 1..=columns {
        let cost = numbers.next(format_args!("the cost of column {column}"))?;
        let line = numbers.line();
        let count = numbers.within(
            format_args!("the number of rows of column {column}"),
            0,
            rows,
        )?;
        for _ in 0..count {
            let row = numbers.within(format_args!("a row of column {column}"), 1, rows)?;
            if sheet.add(row as u32 - 1, None).is_err() {
                return Err(numbers.fault(format!("column {column} has row {row} twice")));
            }
        }
        end_column(&mut sheet, line, column, cost);
    }
    numbers.end(format_args!("{columns} columns"))?;
    Ok(sheet)
}

/// All the costs come first. Then each row gives its number of columns, and those columns.
pub(super) fn read_by_row(text: &str) -> Result<Sheet, ReadError> {
    let mut numbers = Numbers::new(text);
    let (rows, columns) = numbers.size()?;
    let mut costs = Vec::new();
    for column in 1..=columns {
        let cost = numbers.next(format_args!("the cost of column {column}"))?;
        costs.push((cost, numbers.line()));
    }
    let mut items_of = vec![Vec::new(); columns];
    for (item, row) in (0..).zip(1..=rows) {
        let count = numbers.within(
            format_args!("the number of columns of row {row}"),
            0,
            columns,
        )?;
        for _ in 0..count {
            let column = numbers.within(format_args!("a column of row {row}"), 1, columns)?;
            let items = &mut items_of[column - 1];
            if items.last() == Some(&item) {
                return Err(numbers.fault(format!("row {row} has column {column} twice")));
            }
            items.push(item);
        }
    }
    numbers.end(format_args!("{rows} rows"))?;
    let mut sheet = sheet_of(rows, COVER);
    for ((column, items), (cost, line)) in (1..).zip(items_of).zip(costs) {
        for item in items {
            sheet.add(item, None).expect("no row is there twice");
        }
        end_column(&mut sheet, line, column, cost);
    }
    Ok(sheet)
}

fn sheet_of(rows: usize, bounds: (usize, usize)) -> Sheet {
    let mut sheet = Sheet::default();
    for row in 1..=rows {
        let declared = sheet.declare(&row.to_string(), Some(bounds));
        declared.expect("the names differ");
    }
    sheet
}

fn end_column(sheet: &mut Sheet, line: usize, column: usize, cost: i64) {
    sheet.end_row(line, cost, Caption::Label(&format!("column {column}")));
}

struct Numbers<'a> {
    source: Source<'a>,
    tokens: SplitWhitespace<'a>,
    /// The token that was taken last.
    last: &'a str,
}

impl<'a> Numbers<'a> {
    fn new(text: &'a str) -> Numbers<'a> {
        Numbers {
            source: Source::new(text),
            tokens: text.split_whitespace(),
            last: &text[..0],
        }
    }

    /// The numbers of rows and of columns.
    fn size(&mut self) -> Result<(usize, usize), ReadError> {
        let rows = self.within(format_args!("the number of rows"), 0, u32::MAX as usize)?;
        let columns = self.within(format_args!("the number of columns"), 0, u32::MAX as usize)?;
        let checked = check_stated_size(rows, columns, self.source.text.len());
        checked.map_err(|message| self.fault(message))?;
        Ok((rows, columns))
    }

    fn next(&mut self, what: fmt::Arguments<'_>) -> Result<i64, ReadError> {
        let Some(token) = self.tokens.next() else {
            let message = format!("the file ends before {what}");
            return Err(ReadError::at(self.line(), message));
        };
        self.last = token;
        token.parse::<i64>().map_err(|error| {
            let fault = match error.kind() {
                PosOverflow | NegOverflow => "overflows a signed 64-bit integer",
                _ => "is not a whole number",
            };
            self.fault(format!("{}, {what}, {fault}", quote(token)))
        })
    }

    /// The next number, which is from `least` to `most`.
    fn within(
        &mut self,
        what: fmt::Arguments<'_>,
        least: usize,
        most: usize,
    ) -> Result<usize, ReadError> {
        let number = self.next(what)?;
        match usize::try_from(number) {
            Ok(number) if (least..=most).contains(&number) => Ok(number),
            _ => Err(self.fault(format!("{what} is {number}, not from {least} to {most}"))),
        }
    }

    fn end(&mut self, what: fmt::Arguments<'_>) -> Result<(), ReadError> {
        let Some(token) = self.tokens.next() else {
            return Ok(());
        };
        let message = format!("the file goes on after the {what} that it starts by stating");
        Err(self.source.fault(token, message))
    }

    fn line(&self) -> usize {
        self.source.line_of(self.last)
    }

    fn fault(&self, message: String) -> ReadError {
        self.source.fault(self.last, message)
    }
}
