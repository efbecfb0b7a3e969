//! From the cells as a file wrote them to digits. The alphabet is told from the cells unless it was
//! given.

use std::mem::discriminant;

use crate::sudoku::alphabet::{Alphabet, Spelling};
use crate::sudoku::grid::{Grid, misfit};

/// One cell as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Symbol(char),
    /// Two decimal digits.
    Number(u8),
    /// Pencil marks, with bit `d` set for each candidate `d`.
    Marks(u16),
    /// Nothing at all, or `-1`.
    Blank,
    /// A field that is no cell.
    Unknown,
}

impl Token {
    pub fn parse(field: &str) -> Token {
        let mut symbols = field.chars();
        if let (Some(symbol), None) = (symbols.next(), symbols.next()) {
            return Token::Symbol(symbol);
        }
        // Spreadsheets and NumPy write whole numbers as `5.0` or `5.000e+00`.
        let is_float = field
            .find(".0")
            .or(field.find("+0"))
            .is_some_and(|at| at > 0);
        let number = field.parse::<f64>().ok().filter(|it| it.fract() == 0.0);
        match (field.as_bytes(), number) {
            ([] | b"-1", _) => Token::Blank,
            (&[b'+', digit @ b'1'..=b'9'], _) => Token::Symbol(digit.into()),
            ([b'0'..=b'9', b'0'..=b'9'], Some(number)) => Token::Number(number as u8),
            (_, Some(-1.0)) if is_float => Token::Blank,
            (_, Some(digit @ 0.0..10.0)) if is_float => Token::Symbol((b'0' + digit as u8).into()),
            (_, Some(number @ 0.0..100.0)) if is_float => Token::Number(number as u8),
            _ => Token::Unknown,
        }
    }

    /// Its value as a digit in base 36, or as a number.
    pub fn value(self) -> Option<u32> {
        match self {
            Token::Symbol(symbol) => symbol.to_digit(36),
            Token::Number(number) => Some(number.into()),
            _ => None,
        }
    }

    /// Whether it is an empty cell in every alphabet.
    fn is_empty(self) -> bool {
        matches!(
            self,
            Token::Blank | Token::Symbol('.' | '_' | '-' | '*' | '?')
        )
    }

    pub fn may_be_empty(self) -> bool {
        self.is_empty() || self == Token::Symbol('0')
    }

    /// Whether it is one of `symbols`, or some usual alphabet of a grid of this side has it.
    pub fn fits(self, side: usize, symbols: &str) -> bool {
        let has_letters = side > 9 && matches!(self, Token::Symbol(_));
        let top = if has_letters { side + 9 } else { side };
        let is_given = |it: char| {
            it.is_alphabetic() && symbols.chars().any(|own| own.eq_ignore_ascii_case(&it))
        };
        self.is_empty()
            || self.value().is_some_and(|value| value as usize <= top)
            || matches!(self, Token::Symbol(it) if it == 'x' || it == 'X' || is_given(it))
    }

    fn digit(self, alphabet: &Alphabet, side: usize) -> Option<u8> {
        match (self, alphabet.0) {
            (Token::Blank, _) => Some(0),
            (Token::Symbol(symbol), _) => alphabet.digit(symbol.try_into().ok()?, side),
            (Token::Number(number), Spelling::Numbers { first }) => {
                Some(number + 1 - first).filter(|&digit| usize::from(digit) <= side)
            }
            _ => None,
        }
    }
}

/// The alphabet that the cells seem to use, and whether another would read them as well.
pub(super) fn guess_alphabet(cells: &[Token], side: usize) -> (Alphabet, bool) {
    if side <= 9 {
        return (Alphabet::default(), false);
    }
    let zeros = cells.iter().filter(|it| it.value() == Some(0)).count();
    let has_top = cells.iter().any(|it| it.value() == Some(side as u32));
    let zero_is_a_digit = !has_top
        && (1..=side).contains(&zeros)
        && (zeros == side || cells.iter().any(|cell| cell.is_empty()));
    let is_assumed = !has_top && !zero_is_a_digit;
    let first = u8::from(!zero_is_a_digit);
    if cells.iter().any(|cell| matches!(cell, Token::Number(_))) {
        return (
            Alphabet(Spelling::Numbers { first }),
            is_assumed && zeros == 0,
        );
    }
    // An X is a digit only in the alphabet of letters, and there only from 24×24 up.
    let has = |is_kind: fn(&char) -> bool| {
        let is_symbol = |it: &char| is_kind(it) && !it.eq_ignore_ascii_case(&'x');
        cells
            .iter()
            .any(|cell| matches!(cell, Token::Symbol(it) if is_symbol(it)))
    };
    let only_letters = has(char::is_ascii_alphabetic) && !has(|it| matches!(it, '1'..='9'));
    let start = if only_letters { 10 } else { usize::from(first) };
    let mut symbols = [0; 25];
    symbols[..side].copy_from_slice(&b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"[start..][..side]);
    if has(char::is_ascii_lowercase) && !has(char::is_ascii_uppercase) {
        symbols.make_ascii_lowercase();
    }
    (
        Alphabet(Spelling::Symbols(symbols)),
        is_assumed && !only_letters,
    )
}

/// The grid, or the first cell that cannot be read and why.
pub(super) fn decode(
    cells: &[Token],
    side: usize,
    alphabet: &Alphabet,
) -> Result<Grid, (usize, String)> {
    let is_usual = *alphabet == Alphabet::default() && side >= 9;
    // Which cells are filled is anyone's guess, so this does not branch on it.
    let usual = |cell: &Token| match *cell {
        Token::Symbol(it) => (
            ('.'..='9').contains(&it) & (it != '/'),
            (it as u8).saturating_sub(b'0'),
        ),
        _ => (false, 0),
    };
    if is_usual && cells.iter().fold(true, |all, cell| all & usual(cell).0) {
        return Ok(Grid::new(
            side,
            cells.iter().map(|cell| usual(cell).1).collect(),
        ));
    }
    let mut digits = Vec::with_capacity(cells.len());
    // Cells that are in order only if no other cell is empty.
    let mut open = Vec::new();
    for (at, &cell) in cells.iter().enumerate() {
        digits.push(match cell {
            Token::Symbol('.') => 0,
            Token::Symbol('?') | Token::Marks(_) => {
                open.push(at);
                0
            }
            _ => cell
                .digit(alphabet, side)
                .ok_or_else(|| refusal(cell, at, side))?,
        });
    }
    if let Some(&first) = open.first() {
        let is_other = |&at: &usize| discriminant(&cells[at]) != discriminant(&cells[first]);
        let empty = digits.iter().filter(|&&digit| digit == 0).count();
        if empty > open.len() || open.iter().any(is_other) {
            return Err(refusal(cells[first], first, side));
        }
    }
    let mut grid = Grid::new(side, digits);
    for at in open {
        if let Token::Marks(bits) = cells[at] {
            grid.keep(at, bits.into());
        }
    }
    Ok(grid)
}

fn refusal(cell: Token, at: usize, side: usize) -> (usize, String) {
    let why = match cell {
        Token::Symbol(symbol) => misfit(symbol, at, side),
        Token::Number(number) => misfit(number, at, side),
        Token::Marks(_) => "the row has pencil marks, but the grid has empty cells too".into(),
        _ => misfit(format_args!("the cell"), at, side),
    };
    (at, why)
}
