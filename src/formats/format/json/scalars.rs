//! Names and whole numbers. They are read from their digits, so no float can round them.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::format::error::quote;

/// Whether some raw JSON is a number.
pub(super) fn is_number(json: &str) -> bool {
    json.starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

/// The value of some raw JSON, if it is a whole number in any spelling: `300`, `300.0` or `3e2`.
pub(super) fn whole_number(json: &str) -> Option<i128> {
    if let Ok(plain) = json.parse() {
        return Some(plain);
    }
    if !is_number(json) {
        return None;
    }
    let (mantissa, exponent) = json.split_once(['e', 'E']).unwrap_or((json, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{integer}{fraction}");
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() || significant == "-" {
        return Some(0);
    }
    let zeros = digits.len() - significant.len();
    let power = i64::from(exponent.parse::<i32>().ok()?) + zeros as i64 - fraction.len() as i64;
    let scale = 10i128.checked_pow(u32::try_from(power).ok()?)?;
    significant.parse::<i128>().ok()?.checked_mul(scale)
}

/// Raw JSON as a message shows it.
pub(super) fn describe(json: &str) -> String {
    match json {
        "null" => "null (which is how pandas writes NaN)".to_owned(),
        _ if json.len() <= 60 && !json.contains(char::is_control) => json.to_owned(),
        _ => quote(json),
    }
}

/// A whole number that fits a `T`.
#[derive(Clone, Copy, Default)]
pub(super) struct Whole<T>(pub T);

impl<'de, T: TryFrom<i128>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        let fitting = whole_number(json).and_then(|number| T::try_from(number).ok());
        fitting.map(Whole).ok_or_else(|| {
            let signed = if T::try_from(-1).is_ok() {
                "a signed"
            } else {
                "an unsigned"
            };
            Error::custom(format!(
                "expected a whole number within {signed} {}-bit integer, not {}",
                8 * size_of::<T>(),
                describe(json)
            ))
        })
    }
}

/// A string, or a whole number standing for its digits.
pub(super) struct Name(pub String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        let name = if json.starts_with('"') {
            serde_json::from_str(json).ok()
        } else {
            whole_number(json).map(|number| number.to_string())
        };
        name.map(Name).ok_or_else(|| {
            Error::custom(format!(
                "a name, a color or a value is a string or a whole number, not {}",
                describe(json)
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::whole_number;

    #[test]
    fn whole_numbers_are_exact_in_every_spelling() {
        for (json, value) in [
            ("3.0", Some(3)),
            ("-0.0", Some(0)),
            ("-12.50e1", Some(-125)),
            ("1200E-2", Some(12)),
            ("1e+16", Some(10_000_000_000_000_000)),
            ("9007199254740993.0", Some(9_007_199_254_740_993)),
            ("3.0000000000000000001", None),
            ("0.5", None),
            ("1e999999999999", None),
            ("\"3\"", None),
        ] {
            assert_eq!(whole_number(json), value, "{json}");
        }
    }
}
