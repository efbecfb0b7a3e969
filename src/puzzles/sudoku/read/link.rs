//! Puzzles that links hold. Nothing is fetched.

use super::line::Line;
use super::split;
use super::symbols::Token;
use crate::sudoku::file::names_a_variant;

/// A way that a value in a link spells cells.
type Spelling = fn(&str) -> Option<Vec<Token>>;

const SPELLINGS: [Spelling; 4] = [plain, wiki_base_36, wiki_base_32, runs];

/// The puzzle of the first link in a line that has one. The line's other words are its label.
pub(super) fn puzzle(text: &str) -> Option<Line> {
    let is_end = |symbol: char| symbol.is_whitespace() || ",;\"'<>()[]".contains(symbol);
    let is_link = |word: &&str| {
        let host = word.split_once('/').map_or("", |(host, _)| host);
        host.contains(['.', ':']) && host.contains(char::is_alphabetic)
    };
    text.split(is_end).filter(is_link).find_map(|link| {
        let values = link.split(['/', '?', '&', '#']);
        let mut grids = values.filter_map(|value| SPELLINGS.iter().find_map(|read| read(value)));
        // A link may hold the solution too.
        let has_gap = |cells: &Vec<Token>| cells.iter().any(|cell| cell.may_be_empty());
        let cells = grids.clone().find(has_gap).or_else(|| grids.next())?;
        if names_a_variant(link) {
            return Some(Line::Refused("the link is to a variant with other rules"));
        }
        let label = text.replacen(link, "", 1).trim_matches(is_end).to_owned();
        Some(Line::Puzzle { cells, label })
    })
}

/// A character for each cell. Too few or too many are kept, to be reported.
fn plain(value: &str) -> Option<Vec<Token>> {
    let cells = split::packed(value.rsplit('=').next()?);
    let side = if cells.len() == 256 { 16 } else { 9 };
    let is_grid = cells.len() > 64 && cells.iter().all(|cell| cell.fits(side, ""));
    is_grid.then_some(cells)
}

/// The 81 numbers of two digits that SudokuWiki writes for a position. `marks` gives the candidates
/// of each, as bits from 0.
fn pairs(text: &str, radix: u32, marks: fn(u16) -> Option<u16>) -> Option<Vec<Token>> {
    let cell = |cell: usize| {
        let number = u16::from_str_radix(text.get(2 * cell..2 * cell + 2)?, radix).ok()?;
        Some(Token::Marks(match marks(number)? {
            0 => 0b11_1111_1110,
            bits => bits << 1,
        }))
    };
    (text.len() == 162).then(|| (0..81).map(cell).collect())?
}

/// Clues are 1 to 9, placed digits 10 to 18, and sets of candidates come after.
fn wiki_base_36(value: &str) -> Option<Vec<Token>> {
    pairs(value.strip_prefix("bd=S9B")?, 36, |number| match number {
        0 => Some(0),
        1..=18 => Some(1 << ((number - 1) % 9)),
        19..=529 => Some(number - 18),
        _ => None,
    })
}

/// A bit for each candidate, above a bit that marks a clue.
fn wiki_base_32(value: &str) -> Option<Vec<Token>> {
    pairs(value.strip_prefix("bd=")?, 32, |number| Some(number >> 1))
}

/// Sudoku Exchange's short form: in base 62, a digit plus ten for each empty cell after it.
fn runs(value: &str) -> Option<Vec<Token>> {
    let mut cells = Vec::new();
    for symbol in value.strip_prefix("s=")?.chars() {
        let number = symbol.to_digit(36)? + 26 * u32::from(symbol.is_ascii_lowercase());
        cells.push(Token::Symbol(char::from_digit(number % 10, 10)?));
        cells.extend((0..number / 10).map(|_| Token::Blank));
    }
    (cells.len() == 81).then_some(cells)
}
