//! The words and numbers of DLX text.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use crate::format::error::quote;

pub(super) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r' | '\x0b' | '\x0c')
}

pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    // By bytes, since `split` would decode each character.
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.bytes().position(|byte| !is_space(byte.into()))?;
        let from_start = &rest[start..];
        let length = from_start.bytes().position(|byte| is_space(byte.into()));
        let token;
        (token, rest) = from_start.split_at(length.unwrap_or(from_start.len()));
        Some(token)
    })
}

/// The lines that are not blank, trimmed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let trimmed = text.split('\n').map(|line| line.trim_matches(is_space));
    trimmed.filter(|line| !line.is_empty())
}

/// What stands for a weight in an entry, and the rest of it. A bar after a colon is in a color.
pub(super) fn split_weight(entry: &str) -> (Option<&str>, &str) {
    match entry.bytes().position(|byte| matches!(byte, b'|' | b':')) {
        Some(at) if entry.as_bytes()[at] == b'|' => (Some(&entry[..at]), &entry[at + 1..]),
        _ => (None, entry),
    }
}

/// The name and the color of an entry with no weight. `split_once` is slow on so short a text.
pub(super) fn split_color(entry: &str) -> Option<(&str, &str)> {
    let at = entry.bytes().position(|byte| byte == b':')?;
    Some((&entry[..at], &entry[at + 1..]))
}

/// The item of an entry, without its weight or its color.
pub(super) fn item_of(entry: &str) -> &str {
    let entry = match split_weight(entry) {
        (Some(weight), rest) if is_digits(weight) => rest,
        _ => entry,
    };
    split_color(entry).map_or(entry, |(name, _)| name)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// One bound of a multiplicity, or `None` if the text is not digits.
pub(super) fn bound(digits: &str) -> Option<Result<usize, String>> {
    let too_large = |_| format!("the bound {} is too large", quote(digits));
    is_digits(digits).then(|| digits.parse().map_err(too_large))
}

pub(super) fn weight(digits: &str) -> Result<usize, String> {
    if !is_digits(digits) {
        return Err(format!(
            "{} before \"|\" is not a weight, which is a positive whole number \
             (a cost needs a space before its bar)",
            quote(digits)
        ));
    }
    let too_large = |_| format!("the weight {} is too large", quote(digits));
    digits.parse().map_err(too_large)
}

/// Adds to an option's cost the `amount` that follows `sign` in its text.
pub(super) fn add_cost(cost: i64, sign: char, amount: &str) -> Result<i64, String> {
    let overflow = || "the option's cost overflows a signed 64-bit integer".to_owned();
    match amount.parse::<i64>() {
        Ok(amount) => cost.checked_add(amount).ok_or_else(overflow),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Err(overflow()),
        Err(_) => Err(format!(
            "in an option, \"{sign}\" must be followed at once by a whole number, its cost"
        )),
    }
}
