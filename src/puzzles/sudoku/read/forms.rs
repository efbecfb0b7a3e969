//! The forms of a line, as far as the line itself can tell.

use super::line::Line;
use super::symbols::Token;
use super::{link, marks, split};
use crate::sudoku::grid::side_of;
use crate::sudoku::rules::is_side;

/// The first form that fits says what a line is. If none does, it is words.
const FORMS: [fn(&Text<'_>) -> Option<Line>; 11] = [
    gap,              // # very hard
    section,          // [Puzzle]
    date_or_version,  // 2020-01-02
    puzzle_in_field,  // 17,.....6.8....3.91…,easy
    puzzle_set_apart, // 0,0,0,0,0,6,0,8,0,0,0,0,3,0,9,1,…
    puzzle_with_gaps, // spaces for the empty cells of 81
    candidate_row,    // | 1 27 345 | 4 5 6 | 78 8 9 |
    row,              // ...|..6|.8. and a comment
    rule,             // ---+---+---
    bare_link,        // https://example.org/?bd=000006080000309100…
    damaged_row,
];

/// `symbols` are those of a given alphabet, which count as cells in grids of any size.
pub(super) fn classify(text: &str, symbols: &str) -> Line {
    // Large collections are nearly all like this, so it goes ahead of the table.
    let is_usual = |byte: u8| byte == b'.' || byte.is_ascii_digit();
    let trimmed = text.trim();
    if trimmed.len() == 81 && trimmed.bytes().all(is_usual) {
        let cells = trimmed.bytes().map(|byte| Token::Symbol(byte.into()));
        return Line::unlabeled(cells.collect());
    }
    let text = Text {
        raw: text,
        trimmed,
        plain: text.chars().map(split::simplify).collect(),
        symbols,
    };
    let line = FORMS.iter().find_map(|form| form(&text));
    line.unwrap_or(Line::Words)
}

struct Text<'a> {
    raw: &'a str,
    trimmed: &'a str,
    /// With frames, dots and spaces in ASCII.
    plain: String,
    symbols: &'a str,
}

impl Text<'_> {
    fn is_cell(&self, symbol: char) -> bool {
        Token::Symbol(symbol).fits(9, self.symbols)
    }

    fn all_fit(&self, cells: &[Token], side: usize) -> bool {
        cells.iter().all(|cell| cell.fits(side, self.symbols))
    }

    /// The cells of a part of the line, if they make a whole row.
    fn row(&self, part: &str) -> Option<Vec<Token>> {
        let cells = split::cells(part, self.symbols)?;
        (is_side(cells.len()) && self.all_fit(&cells, cells.len())).then_some(cells)
    }

    /// The line up to a comment that follows it.
    fn before_comment(&self) -> &str {
        let starts_comment = |rest: &str| {
            let is_word = |first: char| first.is_alphabetic() && !self.is_cell(first);
            let is_set_off = rest.starts_with(['(', '<']) || rest.starts_with("-- ");
            rest.starts_with(['#', '%', '/'])
                || (is_set_off || rest.starts_with(is_word)) && has_word(rest)
        };
        let plain = self.plain.as_str();
        let gaps = plain.match_indices([' ', '\t']).take(80);
        let mut parts = gaps.map(|(at, _)| (plain[..at].trim_end(), &plain[at + 1..]));
        let found = parts.find(|(before, rest)| !before.is_empty() && starts_comment(rest));
        found.map_or(plain, |(before, _)| before)
    }
}

/// A blank line or a comment. Three delimiters or more are a spreadsheet's empty row instead.
fn gap(text: &Text<'_>) -> Option<Line> {
    let is_empty = text.trimmed.trim_matches([',', ';']).is_empty();
    let is_blank = is_empty && text.raw.matches(split::DELIMITERS).count() < 3;
    let is_comment = text.trimmed.starts_with(['#', '%']) || text.trimmed.starts_with("//");
    (is_blank || is_comment).then_some(Line::Gap)
}

fn section(text: &Text<'_>) -> Option<Line> {
    let name = text.trimmed.strip_prefix('[')?.strip_suffix(']')?;
    let is_name = |letter: char| letter.is_ascii_alphabetic() || letter == ' ';
    let is_puzzle = name.trim().eq_ignore_ascii_case("puzzle");
    (name.chars().all(is_name)).then_some(Line::Section { is_puzzle })
}

fn date_or_version(text: &Text<'_>) -> Option<Line> {
    let digits = |symbol: char| symbol.is_ascii_digit();
    let shape = text.trimmed.replace(digits, "0").replace(['/', '.'], "-");
    let is_version = shape.starts_with("v0") || shape.starts_with("V0");
    let is_date = shape == "0000-00-00" || shape == "00-00-0000";
    (is_version && shape.len() <= 12 || is_date).then_some(Line::Words)
}

fn is_field_end(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | ':' | '"' | '|' | '#')
}

/// The first long field that is mostly cells. A little shorter than the longest still counts, so
/// that a damaged puzzle is reported and the solution beside it is not taken.
fn puzzle_in_field(text: &Text<'_>) -> Option<Line> {
    let is_cells = |(_, cells): &(&str, Vec<Token>)| {
        let side = if cells.len() > 90 { 25 } else { 9 };
        let good = cells.iter().filter(|cell| cell.fits(side, text.symbols));
        let is_foreign = |cell: &Token| matches!(cell, Token::Symbol('/' | '+' | '='));
        3 * good.count() >= 2 * cells.len() && !cells.iter().any(is_foreign)
    };
    let all = || text.raw.split(is_field_end).filter(|it| !it.is_empty());
    let has_walls = |field: &str| field.matches('!').count() > 1;
    let long = all().filter(|field| field.len() >= 16 && !is_rule(field) && !has_walls(field));
    let fields = long.map(|field| (field, split::packed(field)));
    let fields = Vec::from_iter(fields.filter(is_cells));
    let longest = fields.iter().map(|(_, cells)| cells.len()).max()?;
    // Up to 25 cells may be a row, but sixteen small ones among other fields are a 4×4.
    let is_4x4 = |(_, cells): &(_, Vec<_>)| cells.len() == 16 && text.all_fit(cells, 4);
    if longest <= 25 && !(all().count() > 1 && fields.iter().any(is_4x4)) {
        return None;
    }
    let (field, mut cells) = fields.into_iter().find(|(_, cells)| {
        20 * cells.len() >= 17 * longest || side_of(cells.len()).is_some_and(|side| side > 8)
    })?;
    let (before, after) = text.raw.split_once(field)?;
    if !field.contains(['.', '0', '_', '-', '*', '?']) && has_lost_puzzle(before) {
        let why = "the puzzle before this solution is damaged or missing";
        return Some(Line::Refused(why));
    }
    // In a CSV record, `?` is more likely what an export wrote for a symbol that it lost.
    if field.contains('?') && (before.ends_with(',') || after.starts_with(',')) {
        let lost = cells.iter_mut().filter(|it| **it == Token::Symbol('?'));
        lost.for_each(|cell| *cell = Token::Unknown);
    }
    let rest = [before, after].map(|part| part.trim_matches(is_field_end));
    let label = rest.join(" ").trim().to_owned();
    Some(Line::Puzzle { cells, label })
}

/// Whether the fields before a full grid end with an empty one, or hold the remains of a puzzle,
/// such as the number that a spreadsheet makes of it.
fn has_lost_puzzle(before: &str) -> bool {
    let is_remnant = |field: &str| {
        let empty = field.matches(['.', '0', '_']).count();
        field.len() > 12 && 3 * empty > field.len() || field.contains("E+")
    };
    let unquoted = before.replace('"', "");
    let earlier = unquoted.strip_suffix([',', ';']);
    earlier.is_some_and(|rest| rest.is_empty() || rest.ends_with([',', ';']))
        || before.split(is_field_end).any(is_remnant)
}

/// A cell to each field, or a 9×9 in groups, or a list of candidates for each cell.
fn puzzle_set_apart(text: &Text<'_>) -> Option<Line> {
    let is_whole = |cells: &Vec<_>| cells.len() > 25 && side_of(cells.len()).is_some_and(is_side);
    let in_groups = || {
        let cells = split::packed(&text.plain.replace([' ', '|'], ""));
        let is_9x9 = [81, 729].contains(&cells.len()) && text.all_fit(&cells, 9);
        (is_9x9 && marks::lists(&text.plain, 9).is_none()).then_some(cells)
    };
    let cells = marks::lists(&text.plain, 81)
        .or_else(|| split::fields(&text.plain).filter(is_whole))
        .or_else(in_groups)?;
    (!is_rule(&text.plain)).then(|| Line::unlabeled(cells))
}

/// A wide row may have 81 characters too, but it marks its empty cells.
fn puzzle_with_gaps(text: &Text<'_>) -> Option<Line> {
    let cells = split::packed(&text.plain);
    if cells.len() != 81 || !text.all_fit(&cells, 9) || is_rule(&text.plain) {
        return None;
    }
    let is_sign = |cell: &Token| cell.may_be_empty() || matches!(cell, Token::Number(_));
    let row = text.row(&text.plain).unwrap_or_default();
    (!row.iter().any(is_sign)).then(|| Line::unlabeled(cells))
}

fn candidate_row(text: &Text<'_>) -> Option<Line> {
    marks::lists(&text.plain, 9).map(Line::Row)
}

fn row(text: &Text<'_>) -> Option<Line> {
    let cells = text.row(&text.plain);
    (cells.or_else(|| text.row(text.before_comment()))).map(Line::Row)
}

fn rule(text: &Text<'_>) -> Option<Line> {
    is_rule(text.before_comment()).then_some(Line::Rule)
}

/// Among other words a link may be a title, which only the lines around it can tell.
fn bare_link(text: &Text<'_>) -> Option<Line> {
    let is_bare = !text.trimmed.contains(char::is_whitespace);
    link::puzzle(text.trimmed).filter(|_| is_bare)
}

/// What is mostly cells, or too long and wordless for a title, is a record however wrong.
fn damaged_row(text: &Text<'_>) -> Option<Line> {
    let is_mostly_cells = |cells: &Vec<Token>| {
        let has_gap = cells.iter().any(|cell| cell.may_be_empty());
        let side = if has_gap { cells.len().max(9) } else { 9 };
        let good = cells.iter().filter(|cell| cell.fits(side, text.symbols));
        cells.len() >= 4 && 5 * good.count() + 1 >= 4 * cells.len()
    };
    let line = text.trimmed;

    let is_wordless = line.len() >= 6 && line.contains(char::is_alphanumeric) && !has_word(line);
    let anyhow = || is_wordless.then(|| split::packed(&text.plain.replace([' ', '\t', '|'], "")));
    let cells = split::cells(&text.plain, text.symbols).filter(is_mostly_cells);
    let cells = cells.or_else(anyhow)?;
    Some(match cells.len() {
        ..50 => Line::Row(cells),
        _ if line.contains("://") => Line::Words,
        _ => Line::unlabeled(cells),
    })
}

pub(super) fn is_rule(plain: &str) -> bool {
    plain.chars().all(|symbol| "-+=|*:.'_ \t".contains(symbol))
        && (plain.contains(['+', '=']) || plain.contains("---") || plain.trim() == "--")
}

/// Whether there are letters in a row that differ, as there are in a title and not in a row with
/// odd empty cells.
fn has_word(text: &str) -> bool {
    let mut pairs = text.chars().zip(text.chars().skip(1));
    pairs.any(|(one, next)| one != next && one.is_alphabetic() && next.is_alphabetic())
}
