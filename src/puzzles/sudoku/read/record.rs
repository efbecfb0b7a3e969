//! A puzzle as a file gave it.

use std::sync::Arc;

use super::marks;
use super::symbols::{Token, decode, guess_alphabet};
use crate::error::PuzzleError;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::grid::{Grid, side_of};
use crate::sudoku::rules::{SudokuBuilder, is_side};

/// One puzzle of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    line: usize,
    puzzle: Grid,
    label: String,
    alphabet: Alphabet,
    is_assumed: bool,
    may_be_cut_short: bool,
    rules: Option<Arc<SudokuBuilder>>,
}

impl Record {
    /// `lines` has the line of each row, or one for all.
    pub(super) fn new(
        cells: &[Token],
        lines: &[usize],
        label: String,
        given: Option<Alphabet>,
    ) -> Result<Record, PuzzleError> {
        let line = lines[0];
        let line_of = |row: usize| lines.get(row).copied().unwrap_or(line);
        if cells.len() == 729 {
            let cells = marks::places(cells).map_err(|cell| {
                let place = format!("row {}, column {}", cell / 9 + 1, cell % 9 + 1);
                let why = format!("the pencil marks of {place} are not in their nine places");
                PuzzleError::at(line_of(cell / 9), why)
            })?;
            return Record::new(&cells, lines, label, given);
        }
        let Some(side) = side_of(cells.len()).filter(|&side| is_side(side)) else {
            let count = cells.len();
            let why = format!("the puzzle has {count} cells; a 9×9 has 81, a 16×16 has 256");
            return Err(PuzzleError::at(line, why));
        };
        let record = Record::decode(side, cells, lines, label, given)?;
        if given.is_none() && seems_several(&record.puzzle) {
            let why = format!(
                "the clues are those of smaller grids, so these seem to be several that overlap, \
                 as in a Samurai, which is not read; if it is one {side}×{side}, give --alphabet"
            );
            return Err(PuzzleError::at(line, why));
        }
        Ok(record)
    }

    /// The same puzzle, which had a line to itself. A lone 4×4 or 6×6 is too common to doubt.
    pub(super) fn on_one_line(mut self, follows_9x9: bool) -> Record {
        let cells = self.puzzle.cells();
        let houses = |cell: usize| [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3];
        let clash = |one: usize, other: usize| {
            let mut pairs = houses(one).into_iter().zip(houses(other));
            cells[one] > 0 && cells[one] == cells[other] && pairs.any(|(a, b)| a == b)
        };
        self.may_be_cut_short = cells.len() < 81
            && (follows_9x9 || cells.len() == 64 && cells.iter().any(|&digit| digit > 0))
            && !(0..cells.len()).any(|one| (0..one).any(|other| clash(one, other)));
        self
    }

    /// A variant's puzzle. It may have few clues, so the usual alphabet is taken wherever it fits,
    /// unless 0 seems to be a digit.
    pub(super) fn of_side(
        side: usize,
        cells: &[Token],
        lines: &[usize],
        given: Option<Alphabet>,
    ) -> Result<Record, PuzzleError> {
        let decode = |alphabet| Record::decode(side, cells, lines, String::new(), alphabet);
        let record = decode(given)?;
        if given.is_some() || record.alphabet.to_string().starts_with('0') {
            return Ok(record);
        }
        Ok(decode(Some(Alphabet::default())).unwrap_or(record))
    }

    /// A puzzle whose digits were given as numbers.
    pub(super) fn of_grid(
        line: usize,
        puzzle: Grid,
        label: String,
        given: Option<Alphabet>,
    ) -> Result<Record, PuzzleError> {
        let blanks = vec![Token::Blank; puzzle.cells().len()];
        let empty = Record::decode(
            puzzle.side(),
            &blanks,
            &[line],
            label,
            given.or(Some(Alphabet::default())),
        )?;
        Ok(Record { puzzle, ..empty })
    }

    fn decode(
        side: usize,
        cells: &[Token],
        lines: &[usize],
        label: String,
        given: Option<Alphabet>,
    ) -> Result<Record, PuzzleError> {
        let line = lines[0];
        let line_of = |row: usize| lines.get(row).copied().unwrap_or(line);
        let (alphabet, is_assumed) = match given {
            Some(given) if !given.spells(side) => {
                let why = format!("the alphabet is too short for a {side}×{side} Sudoku");
                return Err(PuzzleError::at(line, why));
            }
            Some(given) => (given, false),
            None => guess_alphabet(cells, side),
        };
        let puzzle = decode(cells, side, &alphabet)
            .map_err(|(cell, why)| PuzzleError::at(line_of(cell / side), why))?;
        Ok(Record {
            line,
            puzzle,
            label,
            alphabet,
            is_assumed,
            may_be_cut_short: false,
            rules: None,
        })
    }

    /// The same puzzle, with rules.
    pub(super) fn under(mut self, rules: &Arc<SudokuBuilder>) -> Result<Record, PuzzleError> {
        let own = self.puzzle.side();
        let side = rules.side;
        if own != side {
            let why = format!("the puzzle is {own}×{own}, but the rules are for {side}×{side}");
            return Err(PuzzleError::at(self.line, why));
        }
        self.rules = Some(Arc::clone(rules));
        Ok(self)
    }

    /// The rules of its variant, or those given to the [reader](super::Reader::rules). `None` means
    /// that the file states none.
    pub fn rules(&self) -> Option<&SudokuBuilder> {
        self.rules.as_deref()
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The clues, with the [candidates](Grid::candidates) that pencil marks leave.
    pub fn puzzle(&self) -> &Grid {
        &self.puzzle
    }

    /// The rest of the puzzle's line, or the title above its grid.
    pub fn label(&self) -> Option<&str> {
        Some(self.label.as_str()).filter(|label| !label.is_empty())
    }

    /// How the file wrote its digits.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Whether the puzzle shows too few digits to tell its alphabet, so that the usual one was
    /// assumed.
    pub fn is_alphabet_assumed(&self) -> bool {
        self.is_assumed
    }

    /// Whether it is a line that could also be the start of a 9×9, as no clues would clash there:
    /// one of 64 cells, or of 16 or 36 after a 9×9. If it has no unique solution, it probably is.
    pub fn may_be_cut_short(&self) -> bool {
        self.may_be_cut_short && self.rules.is_none()
    }
}

/// Whether a grid has many clues, all of which a much smaller grid could have. Up to 9×9, where
/// such a grid may be an exercise, a row must repeat a digit too.
fn seems_several(grid: &Grid) -> bool {
    let side = grid.side();
    let top = usize::from(grid.cells().iter().copied().max().unwrap_or(0));
    let clues = grid.cells().iter().filter(|&&digit| digit > 0);
    let repeats = |row: &[u8]| (1..side).any(|at| row[at] > 0 && row[..at].contains(&row[at]));
    (4..=9.min(side - 2)).contains(&top)
        && clues.count() > side
        && (side > 9 || grid.cells().chunks(side).any(repeats))
}
