//! Users' text, as every kit reads and shows it.

use super::error::PuzzleError;

/// The lines of a text with any line endings, less a byte-order mark.
pub(super) fn lines_of(text: &str) -> impl Iterator<Item = Result<&str, PuzzleError>> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.flat_map(|line| line.split('\r')).map(Ok)
}

/// A user's word in a message: in quotes, and cut if it is long.
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", String::from_iter(word.chars().take(40)))
}

/// Users' text, with a stand-in for each character that a terminal would obey or XML cannot hold.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}
