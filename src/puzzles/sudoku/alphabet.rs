//! How digits are written, and so how a grid prints and parses.

use std::fmt;
use std::str::FromStr;

use super::grid::{Grid, SIDES, misfit, require_side};
use crate::error::PuzzleError;

const MOST_SYMBOLS: usize = *SIDES.end();

/// Each of these is an empty cell, unless the alphabet uses it for a digit.
const EMPTY_MARKS: &[u8] = b".0_-*xX";

/// The way that a grid's digits are written. The default is `1` to `9` and then `A` to `P`.
///
/// It parses from its symbols in order, such as `0123456789ABCDEF`, or from `1..` or `0..` for
/// decimal numbers that start there and are set apart by spaces. Letters are read in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Alphabet(pub(super) Spelling);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Spelling {
    /// A character for each digit, and zeros past the last.
    Symbols([u8; MOST_SYMBOLS]),
    Numbers {
        first: u8,
    },
}

impl Default for Alphabet {
    fn default() -> Alphabet {
        Alphabet(Spelling::Symbols(*b"123456789ABCDEFGHIJKLMNOP"))
    }
}

#[inline]
fn symbol_of(symbols: &[u8; MOST_SYMBOLS], digit: u8) -> u8 {
    match symbols.get(usize::from(digit).wrapping_sub(1)) {
        None => b'.',
        Some(0) => b'?',
        Some(&symbol) => symbol,
    }
}

impl Alphabet {
    /// A grid on one line, with `.` for an empty cell and `?` for a digit that the alphabet is too
    /// short for.
    pub fn spell(&self, grid: &Grid) -> String {
        let Spelling::Symbols(symbols) = &self.0 else {
            return self.symbols(grid).join(" ");
        };
        let mut text = Vec::with_capacity(grid.cells.len() + 24);
        text.extend(grid.cells.iter().map(|&digit| symbol_of(symbols, digit)));
        String::from_utf8(text).expect("symbols are ASCII")
    }

    /// Each cell of a grid, as it is written.
    pub(super) fn symbols(&self, grid: &Grid) -> Vec<String> {
        let symbol = |&digit: &u8| {
            let mut symbol = String::new();
            self.write(digit, &mut symbol);
            symbol
        };
        grid.cells.iter().map(symbol).collect()
    }

    /// The [candidates](Grid::candidates) of each cell, row after row. Numbers have commas between them.
    pub fn spell_candidates(&self, grid: &Grid) -> Vec<String> {
        let side = grid.side();
        let comma = if matches!(self.0, Spelling::Numbers { .. }) {
            ","
        } else {
            ""
        };
        let list = |cell: usize| {
            grid.candidates((cell / side, cell % side))
                .map(|digit| self.symbol(digit))
        };
        (0..side * side)
            .map(|cell| Vec::from_iter(list(cell)).join(comma))
            .collect()
    }

    pub(super) fn symbol(&self, digit: u8) -> String {
        let mut text = String::new();
        self.write(digit, &mut text);
        text
    }

    #[inline]
    fn write(&self, digit: u8, text: &mut String) {
        match (&self.0, digit.checked_sub(1)) {
            (_, None) => text.push('.'),
            (Spelling::Symbols(symbols), _) => text.push(symbol_of(symbols, digit).into()),
            (Spelling::Numbers { first }, Some(index)) => {
                text.push_str(&(first + index).to_string())
            }
        }
    }

    /// Whether it has a symbol for each digit of a grid of this side.
    #[cfg(feature = "files")]
    pub(super) fn spells(&self, side: usize) -> bool {
        !matches!(self.0, Spelling::Symbols(symbols) if symbols[side - 1] == 0)
    }

    /// The digit that one character stands for in a grid of this side, or 0 for an empty cell.
    pub(super) fn digit(&self, symbol: u8, side: usize) -> Option<u8> {
        let index = match &self.0 {
            Spelling::Symbols(symbols) => symbols[..side]
                .iter()
                .position(|own| *own != 0 && own.eq_ignore_ascii_case(&symbol)),
            Spelling::Numbers { first } => char::from(symbol)
                .to_digit(10)
                .and_then(|number| (number as usize).checked_sub(usize::from(*first))),
        };
        index
            .filter(|&index| index < side)
            .map(|index| index as u8 + 1)
            .or(EMPTY_MARKS.contains(&symbol).then_some(0))
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Spelling::Symbols(symbols) => {
                f.write_str(String::from_utf8_lossy(&symbols).trim_end_matches('\0'))
            }
            Spelling::Numbers { first } => write!(f, "{first}.."),
        }
    }
}

impl FromStr for Alphabet {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Alphabet, PuzzleError> {
        if let "0.." | "1.." = text {
            return Ok(Alphabet(Spelling::Numbers {
                first: u8::from(text == "1.."),
            }));
        }
        let given = text.as_bytes();
        let is_new = |(index, symbol): (usize, &u8)| {
            !given[..index]
                .iter()
                .any(|old| old.eq_ignore_ascii_case(symbol))
        };
        if !(SIDES.contains(&given.len())
            && given.iter().all(u8::is_ascii_alphanumeric)
            && given.iter().enumerate().all(is_new))
        {
            return Err(PuzzleError::new(
                "an alphabet is 4 to 25 different ASCII letters or digits, or 0.. or 1..",
            ));
        }
        let mut symbols = [0; MOST_SYMBOLS];
        symbols[..given.len()].copy_from_slice(given);
        Ok(Alphabet(Spelling::Symbols(symbols)))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Alphabet::default().spell(self))
    }
}

impl FromStr for Grid {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Grid, PuzzleError> {
        let symbols = Vec::from_iter(text.chars().filter(|symbol| !symbol.is_whitespace()));
        let side = require_side(symbols.len())?;
        let alphabet = Alphabet::default();
        let mut cells = Vec::with_capacity(symbols.len());
        for (cell, &symbol) in symbols.iter().enumerate() {
            let byte = u8::try_from(symbol).ok();
            let digit = byte.and_then(|byte| alphabet.digit(byte, side));
            cells.push(digit.ok_or_else(|| PuzzleError::new(misfit(symbol, cell, side)))?);
        }
        Ok(Grid::new(side, cells))
    }
}
