//! Regions and cages as they are drawn, with a name for each cell.

use crate::error::PuzzleError;
use crate::sudoku::cells::named;
use crate::sudoku::grid::SIDES;
use crate::text::quoted;

#[derive(Debug)]
pub(super) struct Drawing {
    /// Of its keyword.
    line: usize,
    /// The line and the words of each row.
    rows: Vec<(usize, Vec<String>)>,
}

/// A region or a cage, as a file gave it.
#[derive(Debug)]
pub(super) struct Shape {
    pub line: usize,
    pub name: String,
    pub cells: Vec<usize>,
}

/// The names in a row: its words, or else their characters, if either make a row of this side.
fn names(words: &[String], side: usize) -> Option<Vec<String>> {
    if words.len() == side {
        return Some(words.to_vec());
    }
    let symbols = Vec::from_iter(words.concat().chars().map(String::from));
    (symbols.len() == side).then_some(symbols)
}

impl Drawing {
    pub fn new(line: usize) -> Drawing {
        Drawing {
            line,
            rows: Vec::new(),
        }
    }

    /// Takes a row, unless there are more already than any grid has.
    pub fn add(&mut self, line: usize, words: &[&str]) {
        if self.rows.len() <= *SIDES.end() {
            let words = words.iter().map(|word| word.to_string());
            self.rows.push((line, words.collect()));
        }
    }

    /// The side that its first row suggests.
    pub fn side(&self) -> Option<usize> {
        let (_, words) = self.rows.first()?;
        let symbols = words.concat().chars().count();
        let sides = [self.rows.len(), symbols, words.len()].into_iter();
        let mut sides = sides.filter(|&side| SIDES.contains(&side) && names(words, side).is_some());
        // A first row that is at odds with the second is no guide.
        sides.find(|&side| {
            self.rows
                .get(1)
                .is_some_and(|row| names(&row.1, side).is_some())
        })
    }

    /// The cells of each name, in the order of their first cells. `what` is the drawing's keyword.
    pub fn shapes(&self, side: usize, what: &str) -> Result<Vec<Shape>, PuzzleError> {
        if let Some((line, words)) = self.rows.get(side) {
            let why = format!(
                "{} is no keyword, and the {what} have their {side} rows already",
                quoted(&words[0])
            );
            return Err(PuzzleError::at(*line, why));
        }
        let mut cells = Vec::new();
        for (row, (line, words)) in (1..).zip(&self.rows) {
            let why = || format!("row {row} of the {what} does not have {side} cells");
            cells.extend(names(words, side).ok_or_else(|| PuzzleError::at(*line, why()))?);
        }
        if self.rows.len() < side {
            let why = format!("the {what} have {} rows, not {side}", self.rows.len());
            return Err(PuzzleError::at(self.line, why));
        }
        let firsts = (0..cells.len()).filter(|&cell| !cells[..cell].contains(&cells[cell]));
        let shape = |first: usize| Shape {
            line: self.rows[first / side].0,
            name: cells[first].clone(),
            cells: named(&cells, &cells[first]),
        };
        Ok(firsts.map(shape).collect())
    }
}
