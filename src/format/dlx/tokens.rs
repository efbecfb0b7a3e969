//! The words and numbers of DLX text.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use crate::format::error::quote;

pub(super) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r' | '\x0b' | '\x0c')
}

pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_space).filter(|token| !token.is_empty())
}

/// The lines that are not blank, trimmed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let trimmed = text.split('\n').map(|line| line.trim_matches(is_space));
    trimmed.filter(|line| !line.is_empty())
}

/// The item of an entry, without its color.
pub(super) fn item_of(entry: &str) -> &str {
    entry.split_once(':').map_or(entry, |(name, _)| name)
}

/// One bound of a multiplicity, or `None` if the text is not digits.
pub(super) fn bound(digits: &str) -> Option<Result<usize, String>> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let too_large = |_| format!("the bound {} is too large", quote(digits));
    is_number.then(|| digits.parse().map_err(too_large))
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
