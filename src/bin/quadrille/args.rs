//! Readers of the values that flags take.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// A number of seconds, which may have a fraction.
pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds, such as 90 or 0.5".into()),
    }
}

/// A percentage, with or without its sign, as a fraction below 1.
pub fn percent(text: &str) -> Result<f64, String> {
    match text.strip_suffix('%').unwrap_or(text).parse::<f64>() {
        Ok(percent) if percent >= 0.0 => Ok((percent / 100.0).min(1f64.next_down())),
        _ => Err("expected a percentage, such as 1 or 0.5".into()),
    }
}

/// A number of bytes, with a unit. Every unit is a power of 1024.
pub fn bytes(text: &str) -> Result<usize, String> {
    // The number is read apart, so that it may be `.5`, or more than any machine has.
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = parse_size::Config::new().with_binary();
    match (
        number.trim().parse::<f64>(),
        units.parse_size(format!("1{unit}")),
    ) {
        (Ok(number), Ok(unit)) if number >= 0.0 => Ok((number * unit as f64) as usize),
        _ => Err("expected a size, such as 512M or 4GiB".into()),
    }
}

/// A seed for when none was given.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_usual_units() {
        let sizes = ["0", "1000", "2k", "64M", "64MB", "1.5GiB"].map(|text| bytes(text).unwrap());
        assert_eq!(sizes, [0, 1000, 2048, 64 << 20, 64 << 20, 3 << 29]);
        assert!(
            ["", "M", "-1G", "1X", "nan"]
                .iter()
                .all(|text| bytes(text).is_err())
        );
    }

    #[test]
    fn sizes_may_be_spelled_loosely() {
        for (text, size) in [
            (".5g", 1 << 29),
            ("+2 kib", 2048),
            (" 7B", 7),
            ("3iB", 3),
            ("5.K", 5120),
            ("0.1M", 104_857),
            ("-0", 0),
            ("99999999999T", usize::MAX),
        ] {
            assert_eq!(bytes(text), Ok(size), "{text}");
        }
    }

    #[test]
    fn times_may_be_fractions_or_huge_but_not_negative() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(seconds("1e300"), Ok(Duration::MAX));
        assert!(
            ["-1", "nan", "1m"]
                .iter()
                .all(|text| seconds(text).is_err())
        );
    }
}
