//! Exact counts of any size. Those that fit in 128 bits, as nearly all do, never allocate.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign};
use std::str::FromStr;

use num_bigint::BigUint;

/// An exact number of solutions, however large.
///
/// It prints and parses in decimal, compares with `u64`, and is a string under serde.
///
/// ```
/// use quadrille::Count;
///
/// let huge = Count::from(u128::MAX) + Count::from(1u64);
/// assert_eq!(huge.to_string(), "340282366920938463463374607431768211456");
/// assert_eq!(huge.to_u128(), None);
/// assert!(huge > 5);
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Size);

/// `Big` holds only what `Small` cannot, so the derived comparisons are the numeric ones.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Small(u128),
    Big(BigUint),
}

impl Default for Size {
    fn default() -> Self {
        Size::Small(0)
    }
}

impl Count {
    /// No solutions.
    pub const ZERO: Count = Count(Size::Small(0));

    /// Whether this is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Size::Small(0))
    }

    /// The count as a `u64`, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The count as a `u128`, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Size::Small(count) => Some(count),
            Size::Big(_) => None,
        }
    }

    /// The count as a float: rounded, and infinite past 10³⁰⁸.
    pub fn to_f64(&self) -> f64 {
        let (leading, shift) = self.leading_bits();
        leading * (shift as f64).exp2()
    }

    /// The quotient and remainder on division by `divisor`, or `None` if that is zero.
    pub fn checked_div_rem(&self, divisor: u64) -> Option<(Count, u64)> {
        let big = (divisor != 0).then(|| self.to_big())?;
        let remainder = (&big % divisor).try_into().ok()?;
        Some((Count::from_big(big / divisor), remainder))
    }

    /// The natural logarithm, which is finite for every count but zero.
    #[doc(hidden)]
    pub fn ln(&self) -> f64 {
        let (leading, shift) = self.leading_bits();
        leading.ln() + shift as f64 * std::f64::consts::LN_2
    }

    /// The memory that it holds apart from itself.
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Size::Small(_) => 0,
            Size::Big(big) => 24 + big.bits() as usize / 8,
        }
    }

    #[doc(hidden)]
    pub fn from_big(big: BigUint) -> Count {
        Count(u128::try_from(&big).map_or(Size::Big(big), Size::Small))
    }

    #[doc(hidden)]
    pub fn to_big(&self) -> BigUint {
        self.clone().into_big()
    }

    fn into_big(self) -> BigUint {
        match self.0 {
            Size::Small(count) => count.into(),
            Size::Big(big) => big,
        }
    }

    /// A float and a power of two whose product is nearly the count.
    fn leading_bits(&self) -> (f64, u64) {
        match &self.0 {
            Size::Small(count) => (*count as f64, 0),
            Size::Big(big) => {
                let shift = big.bits() - 64;
                (
                    (big >> shift).iter_u64_digits().next().unwrap_or(0) as f64,
                    shift,
                )
            }
        }
    }

    #[cold]
    fn combine_big(&mut self, other: &Count, operation: fn(BigUint, &BigUint) -> BigUint) {
        let own = std::mem::take(self).into_big();
        *self = Count::from_big(match &other.0 {
            Size::Small(count) => operation(own, &BigUint::from(*count)),
            Size::Big(big) => operation(own, big),
        });
    }
}

macro_rules! arithmetic {
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $checked:ident) => {
        impl $OpAssign<&Count> for Count {
            #[inline]
            fn $op_assign(&mut self, other: &Count) {
                if let (Size::Small(own), Size::Small(other)) = (&mut self.0, &other.0)
                    && let Some(result) = own.$checked(*other)
                {
                    *own = result;
                } else {
                    self.combine_big(other, |own, other| own.$op(other));
                }
            }
        }

        impl $OpAssign for Count {
            #[inline]
            fn $op_assign(&mut self, other: Count) {
                self.$op_assign(&other);
            }
        }

        impl $Op<&Count> for Count {
            type Output = Count;

            fn $op(mut self, other: &Count) -> Count {
                self.$op_assign(other);
                self
            }
        }

        impl $Op for Count {
            type Output = Count;

            fn $op(self, other: Count) -> Count {
                self.$op(&other)
            }
        }
    };
}

arithmetic!(Add add, AddAssign add_assign, checked_add);
arithmetic!(Mul mul, MulAssign mul_assign, checked_mul);

impl Sum for Count {
    fn sum<I: Iterator<Item = Count>>(counts: I) -> Count {
        counts.fold(Count::ZERO, Count::add)
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(count: u64) -> Self {
        Count(Size::Small(count.into()))
    }
}

impl From<u128> for Count {
    #[inline]
    fn from(count: u128) -> Self {
        Count(Size::Small(count))
    }
}

macro_rules! try_into {
    ($($integer:ty),*) => {$(
        impl TryFrom<Count> for $integer {
            type Error = std::num::TryFromIntError;

            fn try_from(count: Count) -> Result<$integer, Self::Error> {
                let fitting = count.to_u128().and_then(|count| count.try_into().ok());
                // Converting a negative number is the only way to come by the error.
                fitting.map_or_else(|| (-1i8).try_into(), Ok)
            }
        }
    )*};
}
try_into!(u64, u128, usize);

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Count {
    fn partial_cmp(&self, other: &u64) -> Option<std::cmp::Ordering> {
        Some(self.cmp(&Count::from(*other)))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(count) => fmt::Display::fmt(count, f),
            Size::Big(big) => fmt::Display::fmt(big, f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Count, ParseCountError> {
        let digits = text
            .bytes()
            .all(|byte| byte.is_ascii_digit())
            .then_some(text);
        digits
            .and_then(|digits| digits.parse().ok())
            .map(Count::from_big)
            .ok_or(ParseCountError(()))
    }
}

/// The text was not a [`Count`]: one or more decimal digits and nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseCountError(());

impl fmt::Display for ParseCountError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a count is written in decimal digits alone")
    }
}

impl std::error::Error for ParseCountError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_crosses_128_bits_in_both_directions() {
        let square = Count::from(u128::MAX) * Count::from(u128::MAX);
        assert_eq!(square.to_big(), BigUint::from(u128::MAX).pow(2));
        assert_eq!(square.to_string().parse(), Ok(square.clone()));
        assert!((square.to_f64().log2() - 256.0).abs() < 1e-9);
        assert!((square.ln() - 256.0 * 2f64.ln()).abs() < 1e-9);
        assert!((square * Count::ZERO).is_zero());
        let doubled = Count::from(u128::MAX) + Count::from(u128::MAX);
        assert_eq!(
            doubled.checked_div_rem(2),
            Some((Count::from(u128::MAX), 0))
        );
        assert_eq!(doubled.checked_div_rem(0), None);
    }

    #[test]
    fn only_digits_parse() {
        for text in ["", "+1", "-1", "1_000", "1.0", " 1"] {
            assert!(text.parse::<Count>().is_err(), "{text:?}");
        }
    }
}
