//! From the cells as a file wrote them to digits. The alphabet is told from the cells unless it was
//! given.

use super::alphabet::{EMPTY_MARKS, Spelling};
use super::grid::misfit;
use super::{Alphabet, Grid};

/// One cell as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Symbol(char),
    /// Two decimal digits.
    Number(u8),
    /// Nothing at all, or `-1`.
    Blank,
}

impl Token {
    pub fn parse(text: &str) -> Option<Token> {
        let mut symbols = text.chars();
        if let (Some(symbol), None) = (symbols.next(), symbols.next()) {
            return Some(Token::Symbol(symbol));
        }
        // Spreadsheets and NumPy write whole numbers as `5.0` or `5.000e+00`.
        let is_float = text
            .trim_start_matches('-')
            .get(1..)
            .is_some_and(|rest| rest.contains(".0") || rest.contains("+0"));
        match text
            .parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0 && (text.len() == 2 || is_float))
        {
            None if text.is_empty() => Some(Token::Blank),
            Some(-1.0) => Some(Token::Blank),
            Some(number @ 0.0..10.0) if is_float => {
                Some(Token::Symbol((b'0' + number as u8).into()))
            }
            Some(number @ 0.0..100.0)
                if text.as_bytes()[0].is_ascii_digit() && !text.ends_with('.') =>
            {
                Some(Token::Number(number as u8))
            }
            _ => None,
        }
    }

    /// Whether it is an empty cell in every alphabet.
    pub fn is_surely_empty(self) -> bool {
        matches!(self, Token::Blank | Token::Symbol('.' | '_' | '-' | '*'))
    }

    /// Whether some usual alphabet of a grid of this side has it.
    pub fn is_plausible(self, side: usize) -> bool {
        match self {
            Token::Symbol(symbol) if EMPTY_MARKS.iter().any(|&mark| symbol == mark.into()) => true,
            Token::Symbol(symbol) => symbol
                .to_digit(36)
                .is_some_and(|value| value as usize <= if side > 9 { side + 9 } else { side }),
            Token::Number(number) => usize::from(number) <= side,
            Token::Blank => true,
        }
    }

    fn digit(self, alphabet: &Alphabet, side: usize) -> Option<u8> {
        match (self, alphabet.0) {
            (Token::Blank, _) => Some(0),
            (Token::Symbol(symbol), _) => alphabet.digit(symbol.try_into().ok()?, side),
            (Token::Number(number), Spelling::Numbers { first }) => {
                Some(number + 1 - first).filter(|&digit| usize::from(digit) <= side)
            }
            (Token::Number(_), Spelling::Symbols(_)) => None,
        }
    }
}

/// The alphabet that the cells seem to use, and whether another would read them as well.
pub(super) fn guess_alphabet(tokens: &[Token], side: usize) -> (Alphabet, bool) {
    if side <= 9 {
        return (Alphabet::default(), false);
    }
    let symbols = || {
        tokens.iter().filter_map(|token| {
            if let Token::Symbol(symbol) = token {
                Some(*symbol)
            } else {
                None
            }
        })
    };
    // An X is a digit only in the alphabet of letters, and there only from 24×24 up.
    let letters = || {
        symbols()
            .filter(|symbol| symbol.is_ascii_alphabetic() && !symbol.eq_ignore_ascii_case(&'x'))
    };
    let zeros = tokens
        .iter()
        .filter(|token| matches!(token, Token::Symbol('0') | Token::Number(0)))
        .count();
    let has_top = tokens.iter().any(|&token| match token {
        Token::Symbol(symbol) => symbol.to_digit(36) == Some(side as u32),
        other => other == Token::Number(side as u8),
    });
    let zero_is_a_digit = !has_top
        && (1..=side).contains(&zeros)
        && (zeros == side || tokens.iter().any(|token| token.is_surely_empty()));
    let is_assumed = !has_top && !zero_is_a_digit;
    if tokens.iter().any(|token| matches!(token, Token::Number(_))) {
        return (
            Alphabet(Spelling::Numbers {
                first: u8::from(!zero_is_a_digit),
            }),
            is_assumed && zeros == 0,
        );
    }
    let only_letters =
        letters().next().is_some() && !symbols().any(|symbol| matches!(symbol, '1'..='9'));
    let all = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXY";
    let mut chosen = all[if only_letters {
        10
    } else {
        usize::from(!zero_is_a_digit)
    }..][..side]
        .to_vec();
    if letters().next().is_some() && letters().all(|letter| letter.is_ascii_lowercase()) {
        chosen.make_ascii_lowercase();
    }
    let symbols = std::array::from_fn(|index| chosen.get(index).copied().unwrap_or(0));
    (
        Alphabet(Spelling::Symbols(symbols)),
        is_assumed && !only_letters,
    )
}

/// The grid, or the first cell that the alphabet cannot read and why.
pub(super) fn decode(
    tokens: &[Token],
    side: usize,
    alphabet: &Alphabet,
) -> Result<Grid, (usize, String)> {
    let is_usual = *alphabet == Alphabet::default();
    let mut cells = Vec::with_capacity(tokens.len());
    for (cell, &token) in tokens.iter().enumerate() {
        cells.push(match token {
            Token::Symbol('.') => 0,
            Token::Symbol(symbol @ '0'..='9') if is_usual && side >= 9 => symbol as u8 - b'0',
            Token::Symbol(symbol) => token
                .digit(alphabet, side)
                .ok_or_else(|| (cell, misfit(symbol, cell, side)))?,
            Token::Number(number) => token
                .digit(alphabet, side)
                .ok_or_else(|| (cell, misfit(number, cell, side)))?,
            Token::Blank => 0,
        });
    }
    Ok(Grid { side, cells })
}
