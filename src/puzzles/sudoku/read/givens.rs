//! Clues whose size is known from their rules, so that it may be any, and they may be very few.

use super::record::Record;
use super::symbols::Token;
use super::{forms, split};
use crate::error::PuzzleError;
use crate::sudoku::alphabet::Alphabet;

/// The most rows that are held, until it is known that they divide into whole grids.
const MOST_ROWS: usize = 1 << 15;

#[derive(Debug)]
pub(super) struct Givens {
    side: usize,
    alphabet: Option<Alphabet>,
    /// The line of each row so far.
    lines: Vec<usize>,
    cells: Vec<Token>,
}

impl Givens {
    pub fn new(side: usize, alphabet: Option<Alphabet>) -> Givens {
        Givens {
            side,
            alphabet,
            lines: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Takes a row, or gives the record of a puzzle on one line.
    pub fn take(&mut self, line: usize, text: &str) -> Result<Option<Record>, PuzzleError> {
        let side = self.side;
        let text = text.split(['#', '%', '/']).next().unwrap_or_default();
        let plain = String::from_iter(text.chars().map(split::simplify));
        let is_whole = |cells: &Vec<Token>| [side, side * side].contains(&cells.len());
        // A spreadsheet pads a packed row with empty fields.
        let unpadded = plain.trim_matches([' ', '\t', ',', ';']);
        let packed = || split::groups(unpadded).flat_map(split::packed).collect();
        let cells = split::cells(&plain, "").filter(is_whole);
        let cells = cells.or_else(|| Some(packed()).filter(is_whole));
        // A line of dashes is a row of empty cells only if it has just as many.
        let is_rule = forms::is_rule(&plain) && (cells.is_none() || plain.contains(['+', '=']));
        match cells {
            None if unpadded.is_empty() => {}
            _ if is_rule => {}
            Some(cells) if cells.len() > side && self.lines.is_empty() => {
                return Record::of_side(side, &cells, &[line], self.alphabet).map(Some);
            }
            Some(cells) if cells.len() == side && self.lines.len() < MOST_ROWS => {
                self.lines.push(line);
                self.cells.extend(cells);
            }
            Some(_) => {
                let why = format!("givens in rows end after {MOST_ROWS}, and have no other form");
                return Err(PuzzleError::at(line, why));
            }
            None => {
                let whole = side * side;
                let why = format!(
                    "expected {side} cells for a row of givens, or {whole} for all, \
                     as the rules are for size {side}"
                );
                return Err(PuzzleError::at(line, why));
            }
        }
        Ok(None)
    }

    /// Whether a line is far too long for a row, so that a fault in it concerns no other line.
    pub fn stands_alone(&self, text: &str) -> bool {
        self.lines.is_empty()
            && text.split_whitespace().map(str::len).sum::<usize>() > 3 * self.side
    }

    /// The grids that the rows make.
    pub fn finish(&self) -> Vec<Result<Record, PuzzleError>> {
        let side = self.side;
        if !self.lines.len().is_multiple_of(side) {
            let why = format!(
                "the givens have {} rows; a grid has {side}",
                self.lines.len()
            );
            return vec![Err(PuzzleError::at(self.lines[0], why))];
        }
        let grids = self.cells.chunks(side * side).zip(self.lines.chunks(side));
        let record = |(cells, lines)| Record::of_side(side, cells, lines, self.alphabet);
        grids.map(record).collect()
    }
}
