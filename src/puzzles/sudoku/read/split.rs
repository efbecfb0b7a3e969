//! The ways to cut a line into cells.

use super::symbols::Token;

/// Between these, an empty field is an empty cell.
pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Maps the walls of frames to `|`, their other parts to `+`, and dots and spaces of all kinds to
/// plain ones.
pub(super) fn simplify(symbol: char) -> char {
    match symbol {
        '!' | '│' | '┃' | '║' | '┊' | '╎' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '·' | '•' => '.',
        '\u{a0}' => ' ',
        other => other,
    }
}

pub(super) fn groups(plain: &str) -> impl Iterator<Item = &str> {
    plain.split([' ', '\t', '|']).filter(|it| !it.is_empty())
}

/// The cells of a row: by position in a frame, or one to a field, or packed in groups.
pub(super) fn cells(plain: &str, symbols: &str) -> Option<Vec<Token>> {
    // The pairs in `12|34` are packed cells.
    let is_number = |cell: &Token| matches!(cell, Token::Number(_));
    let are_cells = |cells: &Vec<Token>| cells.len() > 9 || !cells.iter().all(is_number);
    framed(plain)
        .or_else(|| fields(plain).filter(are_cells))
        .or_else(|| grouped(plain, symbols))
}

/// A cell for each character, but for the `+` that HoDoKu writes before a placed digit.
pub(super) fn packed(text: &str) -> Vec<Token> {
    let mut cells = Vec::with_capacity(text.len());
    for (at, symbol) in text.char_indices() {
        match symbol {
            '+' if matches!(text.as_bytes().get(at + 1), Some(b'1'..=b'9')) => {}
            ' ' => cells.push(Token::Blank),
            _ => cells.push(Token::Symbol(symbol)),
        }
    }
    cells
}

/// Packed cells with gaps or bars among them. A group of letters is a word if its length is odd
/// among the others.
fn grouped(plain: &str, symbols: &str) -> Option<Vec<Token>> {
    let length = groups(plain).next().map_or(0, str::len);
    let is_letter = |it: char| it.is_alphabetic() && !Token::Symbol(it).fits(9, symbols);
    let has_word = groups(plain).any(|group| group.len() != length && group.contains(is_letter));
    (!has_word && !plain.contains([',', ';'])).then(|| groups(plain).flat_map(packed).collect())
}

/// Cells set apart by a delimiter, or else by spaces.
pub(super) fn fields(plain: &str) -> Option<Vec<Token>> {
    let plain = plain.trim_matches([' ', '[', ']', '(', ')']);
    let is_used = |&delimiter: &char| plain.matches(delimiter).count() >= 3;
    let Some(delimiter) = DELIMITERS.into_iter().find(is_used) else {
        let cells = Vec::from_iter(groups(plain).map(Token::parse));
        return (!cells.contains(&Token::Unknown)).then_some(cells);
    };
    let mut fields = Vec::from_iter(plain.split(delimiter).filter(|field| field.trim() != "|"));
    // A delimiter may end each cell, if no cell is an empty field.
    if let Some((&"", others)) = fields.split_last()
        && !others.contains(&"")
        && matches!(others.len(), 4 | 6 | 9 | 12 | 16 | 25 | 36..)
    {
        fields.pop();
    }
    let wrapping = [' ', '\t', '"', '\'', '|', '[', ']'];
    let parse = |field: &str| Token::parse(field.trim_matches(wrapping));
    let cells = Vec::from_iter(fields.into_iter().map(parse));
    // One or two cells of nonsense leave it a row, to be refused as such. A title among empty
    // cells is none.
    let count = |kind| cells.iter().filter(|&&cell| cell == kind).count();
    let bad = count(Token::Unknown);
    let good = cells.len() - bad - count(Token::Blank);
    (bad <= good.min(2)).then_some(cells)
}

/// A framed row whose empty cells are spaces. Its compartments hold a cell each, or a box's row
/// each.
fn framed(plain: &str) -> Option<Vec<Token>> {
    let inside = plain.trim().strip_prefix('|')?.strip_suffix('|')?;
    let parts = Vec::from_iter(inside.split('|').filter(|part| !part.is_empty()));
    let length = parts.first()?.len();
    let is_even = inside.is_ascii() && parts.iter().all(|part| part.len() == length);
    if !is_even || inside.contains(['.', '_', '-', '*', '?']) {
        return None;
    } else if parts.len() > 5 || parts.len() == 4 && length < 4 {
        return Some(Vec::from_iter(
            parts.iter().map(|it| Token::parse(it.trim())),
        ));
    }
    // For a box of `n` columns: its length, where its first cell is, and the step to the next.
    let layouts = |n: usize| {
        [
            (n, 0, 1),
            (2 * n + 1, 1, 2),
            (2 * n - 1, 0, 2),
            (3 * n, 1, 3),
        ]
    };
    let all = (parts.len()..parts.len() + 3).flat_map(layouts);
    let mut fitting = all.filter(|layout| layout.0 == length);
    fitting.find_map(|(_, start, step)| {
        let cells = parts.iter().map(|it| it.chars().skip(start).step_by(step));
        let cells = String::from_iter(cells.flatten());
        let is_all = cells.replace(' ', "") == inside.replace([' ', '|'], "");
        is_all.then(|| packed(&cells))
    })
}
