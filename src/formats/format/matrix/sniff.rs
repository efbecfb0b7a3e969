//! Tells from a glance at some text whether it is a matrix, and what its delimiter is.

use super::cells::{LABEL_HEADING, is_bit, is_nan, is_packed};

/// How many lines are looked at.
const SAMPLE_LINES: usize = 20;

/// Of two that fit a file equally well, the later wins.
const DELIMITERS: [char; 4] = [' ', ',', '\t', ';'];

/// The lines that say most about a file: its last, which no title or remark precedes. A label in
/// quotes may hold anything, so it is left off.
fn last_lines(text: &str) -> Vec<&str> {
    let is_row = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let rows = text.lines().filter(is_row).rev().take(SAMPLE_LINES);
    Vec::from_iter(rows.map(|row| {
        let quoted = row.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let rest = quoted.map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
        rest.unwrap_or(row).trim_end_matches(' ')
    }))
}

fn is_cell(word: &str) -> bool {
    let bare = word.trim().trim_matches('"');
    is_bit(bare) || is_nan(bare) || is_packed(bare)
}

/// The delimiter that cuts the most zeros and ones from the last lines, after their labels. A space
/// stands for any run of white space.
pub(super) fn delimiter(text: &str) -> u8 {
    if let [b's', b'e', b'p', b'=', named, b'\n', ..] = text.as_bytes() {
        return *named;
    } else if text.starts_with(&format!("{LABEL_HEADING},")) {
        return b',';
    }
    let mut lines = last_lines(text);
    // The topmost may be a header, whose names would outweigh the cells of a small table.
    lines.truncate(lines.len().max(2) - 1);
    let is_common = |&delimiter: &char| {
        let cut = lines.iter().filter(|line| line.contains(delimiter));
        2 * cut.count() > lines.len() || lines.first().is_some_and(|last| last.contains(delimiter))
    };
    let score = |&delimiter: &char| {
        let cells = lines.iter().flat_map(|line| line.split(delimiter).skip(1));
        let counted = cells.filter(|cell| delimiter != ' ' || !cell.is_empty());
        let points = counted.map(|cell| if is_cell(cell) { 2 } else { -1 });
        points.sum::<i64>()
    };
    let best = DELIMITERS.into_iter().filter(is_common).max_by_key(score);
    best.unwrap_or(',') as u8
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(DELIMITERS).filter(|word| !word.is_empty())
}

/// Whether the text has nothing but cells, whose spellings may also be the names of DLX items.
pub(in crate::format) fn is_all_cells(text: &str) -> bool {
    text.lines().flat_map(words).all(is_cell)
}

/// Whether most of the last lines have cells for half their words.
pub(in crate::format) fn ends_with_rows(text: &str) -> bool {
    let lines = last_lines(text);
    let cells = |line| words(line).filter(|word| is_cell(word)).count();
    let rows = lines
        .iter()
        .filter(|line| 2 * cells(line) >= words(line).count());
    !text.contains('|') && 2 * rows.count() >= lines.len().max(1)
}
