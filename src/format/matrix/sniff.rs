//! Tells from a glance at some text whether it is a matrix, and what its delimiter is.

use super::cells::{LABEL_HEADING, is_bit, is_digits, is_nan, is_number, is_packed};

/// How many lines are looked at.
const SAMPLE_LINES: usize = 20;

/// Of two that fit a file equally well, the later wins.
const DELIMITERS: [char; 4] = [' ', '\t', ';', ','];

/// How much a file that is valid DLX text looks like a matrix.
pub(in crate::format) enum Likeness {
    None,
    /// It has only digits, which name items as well as they fill cells.
    Possible,
    /// It is even rows of zeros and ones with decimal points, as NumPy writes them.
    Plain,
}

fn filled_lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// The lines that say most about a file: its last, which no title or remark precedes.
fn last_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = filled_lines(text).filter(|line| !line.starts_with('#'));
    lines.rev().take(SAMPLE_LINES)
}

fn most_last_lines(text: &str, test: impl Fn(&str) -> bool) -> bool {
    let passing = last_lines(text).filter(|line| test(line)).count();
    2 * passing >= last_lines(text).count().max(1)
}

fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// The cells after a row name in quotes, with the delimiter before them. The name may hold
/// anything.
fn after_quoted_name(line: &str) -> Option<&str> {
    let (_, rest) = line.strip_prefix('"')?.rsplit_once('"')?;
    let are_cells = rest.starts_with(DELIMITERS) && rest.split(DELIMITERS).all(is_cell);
    are_cells.then_some(rest)
}

/// Whether the first line is words, and all that follow have one cell. A space in that heading is
/// no delimiter.
fn is_one_named_column(text: &str) -> bool {
    let mut lines = filled_lines(text);
    let first_word = lines.next().and_then(|top| top.split_whitespace().next());
    let is_named = first_word.is_some_and(|word| !is_number(word) && !is_cell(word));
    let mut rows = lines.map(str::trim).peekable();
    is_named && rows.peek().is_some() && rows.all(|row| !row.contains(DELIMITERS) && is_cell(row))
}

fn is_cell(word: &str) -> bool {
    is_bit(word) || is_nan(word)
}

/// The delimiter that cuts the last lines into the most zeros and ones. A space stands for any run
/// of white space.
pub(super) fn delimiter(text: &str) -> u8 {
    let named = text
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("sep="));
    if let Some(&[named]) = named.map(str::as_bytes) {
        return named;
    }
    if text.starts_with(&format!("{LABEL_HEADING},")) {
        return b',';
    }
    let score = |&delimiter: &char| {
        let lines = last_lines(text).map(|line| match after_quoted_name(line) {
            Some(cells) if cells.starts_with(' ') => cells,
            _ => line,
        });
        let delimited = lines.filter(|line| line.contains(delimiter));
        let cells = delimited.flat_map(|line| line.split(delimiter));
        let counted = cells.filter(|cell| delimiter != ' ' || !cell.is_empty());
        let points = counted.map(|cell| if is_bit(bare(cell)) { 2 } else { -1 });
        points.sum::<i64>()
    };
    let best = DELIMITERS.into_iter().max_by_key(score).unwrap_or(',');
    if best == ' ' && is_one_named_column(text) {
        return b',';
    }
    // In a small table the names outweigh the cells, and a delimiter that is not there scores best.
    let is_absent = !text.contains(best);
    let last = last_lines(text).next().unwrap_or_default();
    let cuts_last_row = |&other: &char| is_row(last.trim(), other, 1);
    match DELIMITERS.into_iter().rfind(cuts_last_row) {
        Some(other) if is_absent && last_lines(text).count() > 1 => other as u8,
        _ => best as u8,
    }
}

/// Whether a line is two or more cells that are zeros and ones, apart from the first `skipped`.
fn is_row(line: &str, delimiter: char, skipped: usize) -> bool {
    line.contains(delimiter) && line.split(delimiter).skip(skipped).map(bare).all(is_bit)
}

/// Whether the first line is a row of a matrix, even though it could be DLX items with odd names.
pub(in crate::format) fn starts_with_a_row(text: &str) -> bool {
    let first = filled_lines(text).next().unwrap_or_default().trim();
    is_row(first, ',', 0) || is_row(first, ';', 0)
}

/// Strong evidence that a file which is not valid DLX text was meant as a matrix.
pub(in crate::format) fn ends_with_rows(text: &str) -> bool {
    let delimiter = delimiter(text) as char;
    let is_float = |cell: &str| cell.trim().parse::<f64>().is_ok();
    let is_likely_row = |line: &str| match delimiter {
        _ if !line.contains(delimiter) => false,
        ' ' => is_row(line.trim_matches(' '), ' ', 0),
        _ if line.split(delimiter).skip(1).all(is_float) => true,
        _ => is_row(line.trim_matches(' '), delimiter, 1),
    };
    !text.contains('|') && most_last_lines(text, is_likely_row)
}

/// Weaker evidence, since the lines could be faulty options: they are a label and cells with spaces
/// between, or a packed row or one cell each.
pub(in crate::format) fn ends_with_words_and_bits(text: &str) -> bool {
    let is_labeled_row = |line: &str| {
        let mut cells = line
            .split(DELIMITERS)
            .filter(|word| !word.is_empty())
            .skip(1);
        let has_cells = cells.next().is_some_and(is_cell) && cells.all(is_cell);
        has_cells && !line.contains('|') || after_quoted_name(line).is_some()
    };
    let is_lone = |line: &str| is_cell(bare(line)) || is_packed(bare(line));
    // Over lone cells, a line of several words is DLX items, unless it is the size.
    let top = filled_lines(text)
        .find(|line| !line.starts_with('#'))
        .unwrap_or_default();
    let may_top_a_column = match Vec::from_iter(top.split_whitespace().take(3))[..] {
        [_] => true,
        [rows, columns] if is_digits(rows) && is_digits(columns) => true,
        _ => top.starts_with('"'),
    };
    most_last_lines(text, is_labeled_row) || may_top_a_column && most_last_lines(text, is_lone)
}

pub(in crate::format) fn likeness(text: &str) -> Likeness {
    let top = filled_lines(text).next().unwrap_or_default();
    let below = filled_lines(text).skip(1);
    let mut words_below = below.clone().flat_map(str::split_whitespace);
    if !words_below.all(|word| is_cell(word) || is_packed(word)) {
        return Likeness::None;
    }
    let top_words = top.split_whitespace();
    let width = top_words.clone().count();
    let is_even = below
        .clone()
        .all(|line| line.split_whitespace().count() == width);
    if is_even && top.contains('.') && top_words.clone().all(is_cell) {
        Likeness::Plain
    } else if top_words
        .clone()
        .all(|word| is_bit(word) || is_packed(word))
        || width == 2 && below.count() > 0 && top_words.clone().all(is_digits)
    {
        Likeness::Possible
    } else {
        Likeness::None
    }
}
