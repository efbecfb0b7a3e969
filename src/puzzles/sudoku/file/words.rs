//! The words of a variant file's lines.

/// The first word of a variant file. The version follows it.
pub const HEADER: &str = "quadrille-sudoku";
pub const VERSION: &str = "1";

pub(super) fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || ",;=:|\"\u{feff}".contains(symbol)
}

/// The words before any comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_comment = |word: &str| word.starts_with(['#', '%']) || word.starts_with("//");
    let words = line.split(is_gap).filter(|word| !word.is_empty());
    words.take_while(move |word| !is_comment(word))
}

/// Whether a line begins a variant. It is asked of every line of every file, so it reads little.
pub fn is_header(line: &str) -> bool {
    let start = line.trim_start_matches(is_gap).get(..HEADER.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}
