//! Parses parts of a JSON file, and places their faults in the whole.

use serde::{Deserialize, Deserializer};

use crate::format::error::ReadError;
use crate::format::source::Source;

pub(super) const FIRST_VERSION: u64 = 1;

/// The version that added weights and sums. Only a model that needs it is written with it, so that
/// a release which cannot solve the model says why, and all others stay readable.
pub(super) const WEIGHTS_VERSION: u64 = 2;

/// The version that added rules, penalties and several objectives, which is used as sparingly.
pub(super) const RULES_VERSION: u64 = 3;

/// The deepest nesting of lists and objects that is read. A model needs five levels, and its labels
/// may add more.
const MOST_DEPTH: usize = 64;

/// Parses `part`, a slice of the source.
pub(super) fn parse<'a, T: Deserialize<'a>>(
    source: &Source<'a>,
    part: &'a str,
) -> Result<T, ReadError> {
    serde_json::from_str(part).map_err(|error| {
        let lines_before = part
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1));
        let line_start: usize = lines_before.map(str::len).sum();
        let mut offset = part
            .len()
            .min(line_start + error.column().saturating_sub(1));
        while !part.is_char_boundary(offset) {
            offset -= 1;
        }
        let message = error.to_string();
        let place = format!(" at line {} column {}", error.line(), error.column());
        source.fault(
            &part[offset..],
            message.strip_suffix(&place).unwrap_or(&message),
        )
    })
}

/// Reads a field that may be left out, but for which `null` does not mean that.
pub(super) fn present<'a, D: Deserializer<'a>, T: Deserialize<'a>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// Finds the faults that the parser would miss or misname: deep nesting, and the words that Python
/// writes for numbers that JSON lacks.
pub(super) fn scan(source: &Source<'_>) -> Result<(), ReadError> {
    let mut depth = 0usize;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (offset, byte) in source.text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_in_string,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'N' | b'n' | b'I' => check_word(source, &source.text[offset..])?,
            _ => {}
        }
        if depth > MOST_DEPTH {
            let message = format!("nested deeper than the limit of {MOST_DEPTH}");
            return Err(source.fault(&source.text[offset..], message));
        }
    }
    Ok(())
}

fn check_word(source: &Source<'_>, rest: &str) -> Result<(), ReadError> {
    let end = rest.find(|letter: char| !letter.is_ascii_alphabetic());
    match &rest[..end.unwrap_or(rest.len())] {
        "NaN" | "nan" => Err(source.fault(rest, "NaN is not a value that a model can have")),
        "Infinity" => Err(source.fault(rest, "Infinity is not a value that a model can have")),
        _ => Ok(()),
    }
}
