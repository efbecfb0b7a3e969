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

/// XML's text, with a character for each reference to one.
#[cfg(feature = "files")]
pub(super) fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = String::from_iter(parts.next());
    for part in parts {
        let escaped = format!("&{part}");
        let mut stream = xmlparser::Stream::from(escaped.as_str());
        if let Some(xmlparser::Reference::Char(symbol)) = stream.try_consume_reference() {
            plain.push(symbol);
            plain += &escaped[stream.pos()..];
        } else {
            plain += &escaped;
        }
    }
    plain
}
