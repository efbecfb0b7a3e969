//! Pencil marks of a 9×9: a list of candidates for each cell, or nine places for each.

use super::split;
use super::symbols::Token;

/// The bit of [`Token::Marks`] for a digit from `1` to `9`.
fn bit(digit: u8) -> u16 {
    1 << (digit - b'0')
}

/// A line of `count` lists such as `1 27 345`, of which some are more than a plain cell.
pub(super) fn lists(plain: &str, count: usize) -> Option<Vec<Token>> {
    let groups = || split::groups(plain);
    if groups().count() != count || groups().all(|group| group.len() == 1 || group == "-1") {
        return None;
    }
    groups().map(list).collect()
}

/// Digits in order. SudoCue writes `u` before a placed one, and HoDoKu points at the cells and
/// candidates of a step with signs and capitals.
fn list(group: &str) -> Option<Token> {
    let is_pointer = |symbol: char| "u*#@".contains(symbol) || symbol.is_ascii_uppercase();
    let list = group.strip_prefix(is_pointer).unwrap_or(group);
    let digits = Vec::from_iter(list.bytes().filter(|&symbol| symbol != b'-'));
    let is_list = !digits.is_empty()
        && digits.iter().all(|digit| matches!(digit, b'1'..=b'9'))
        && digits.is_sorted_by(|one, next| one < next);
    is_list.then(|| Token::Marks(digits.into_iter().map(bit).sum()))
}

/// Cells of nine places each, where a place holds its own digit or is empty. The error is the
/// first cell that is otherwise.
pub(super) fn places(places: &[Token]) -> Result<Vec<Token>, usize> {
    let cell = |(cell, places): (usize, &[Token])| {
        let bits = (b'1'..).zip(places).map(|(digit, &place)| match place {
            _ if place == Token::Symbol(digit.into()) => Ok(bit(digit)),
            _ if place.may_be_empty() => Ok(0),
            _ => Err(cell),
        });
        bits.sum::<Result<u16, usize>>().map(Token::Marks)
    };
    places.chunks(9).enumerate().map(cell).collect()
}

/// Whether 81 cells can be the places of one row: each digit is in its own place, and there are
/// enough to go round.
pub(super) fn is_row_of_places(cells: &[Token]) -> bool {
    let mut places = cells.iter().zip((b'1'..=b'9').cycle());
    cells.len() == 81
        && places.all(|(&it, digit)| it.may_be_empty() || it == Token::Symbol(digit.into()))
        && cells.iter().filter(|cell| !cell.may_be_empty()).count() >= 9
}

/// Whether cells are lists of candidates and placed digits. An empty cell would have candidates.
pub(super) fn are_lists(cells: &[Token]) -> bool {
    cells.iter().any(|cell| matches!(cell, Token::Marks(_)))
        && !cells.iter().any(|cell| cell.may_be_empty())
}
