//! Bounds on a sum of variables, as weights.
//!
//! Weights are positive, and coefficients and values need not be. So each bound is turned into a
//! knapsack. That of an upper bound holds what it leaves when every term is at its least, and a
//! value weighs as much as it puts its term above that. A lower bound is an upper one on the
//! negated sum.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds};

/// A limit on the weights of the values that some variables take.
#[derive(Clone, Debug)]
pub(super) struct Knapsack {
    pub name: String,
    /// `None` if the bound cannot be met at all.
    pub most: Option<usize>,
    /// Options that give a variable a value, and their weight, which is not zero.
    pub weights: Vec<(usize, usize)>,
}

/// A variable of a sum.
pub(super) struct Addend<'a> {
    pub name: &'a str,
    pub coefficient: i128,
    pub values: Vec<i64>,
    /// The option that gives it its first value.
    pub first_option: usize,
}

/// The coefficient of each variable, which is the total of those that it is named with.
pub(super) fn merge(terms: impl Iterator<Item = (usize, i64)>) -> BTreeMap<usize, i128> {
    let mut coefficients = BTreeMap::new();
    for (variable, coefficient) in terms {
        *coefficients.entry(variable).or_default() += i128::from(coefficient);
    }
    coefficients.retain(|_, coefficient| *coefficient != 0);
    coefficients
}

/// The knapsacks of those bounds that some values would break.
pub(super) fn knapsacks(
    addends: &[Addend<'_>],
    bounds: &impl RangeBounds<i64>,
) -> Result<Vec<Knapsack>, String> {
    let lower = inclusive(bounds.start_bound(), 1);
    let upper = inclusive(bounds.end_bound(), -1);
    let sum = spell(addends);
    if lower.zip(upper).is_some_and(|(lower, upper)| lower > upper) {
        return Err(format!(
            "the sum {sum} has a lower bound above its upper bound"
        ));
    }
    let mut knapsacks = Vec::new();
    for (bound, sign, relation) in [(lower, -1, ">="), (upper, 1, "<=")] {
        let Some(bound) = bound else {
            continue;
        };
        let name = format!("{sum} {relation} {bound}");
        let Some(knapsack) = Knapsack::new(name, addends, sign, sign * bound) else {
            return Err(format!(
                "the least and the greatest values of the sum {sum} are too far apart: \
                 the limit is {}",
                usize::MAX - 1
            ));
        };
        knapsacks.extend((knapsack.most != Some(usize::MAX)).then_some(knapsack));
    }
    Ok(knapsacks)
}

fn inclusive(bound: Bound<&i64>, inward: i128) -> Option<i128> {
    match bound {
        Bound::Included(&bound) => Some(bound.into()),
        Bound::Excluded(&bound) => Some(i128::from(bound) + inward),
        Bound::Unbounded => None,
    }
}

/// A sum as `x + 2*y - z`.
fn spell(addends: &[Addend<'_>]) -> String {
    let mut text = String::new();
    for addend in addends {
        text += match (text.is_empty(), addend.coefficient < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        if addend.coefficient.abs() != 1 {
            text += &format!("{}*", addend.coefficient.abs());
        }
        text += addend.name;
    }
    if addends.is_empty() { "0".into() } else { text }
}

impl Knapsack {
    /// That `sign` times the sum is at most `bound`, unless the numbers are too large. If no values
    /// can break that, it holds `usize::MAX`.
    fn new(name: String, addends: &[Addend<'_>], sign: i128, bound: i128) -> Option<Knapsack> {
        let mut weights = Vec::new();
        let mut left = bound;
        let mut greatest_load = 0usize;
        for addend in addends {
            let term = |&value: &i64| (sign * addend.coefficient).checked_mul(value.into());
            let terms: Vec<i128> = addend.values.iter().map(term).collect::<Option<_>>()?;
            let least = terms.iter().copied().min().unwrap_or(0);
            left = left.checked_sub(least)?;
            let mut heaviest = 0;
            for (option, term) in (addend.first_option..).zip(terms) {
                let weight = usize::try_from(term.abs_diff(least)).ok()?;
                weights.extend((weight > 0).then_some((option, weight)));
                heaviest = heaviest.max(weight);
            }
            greatest_load = greatest_load.checked_add(heaviest)?;
        }
        if greatest_load == usize::MAX {
            return None;
        }
        let most = if left < 0 {
            weights.clear();
            None
        } else if left < greatest_load as i128 {
            Some(left as usize)
        } else {
            Some(usize::MAX)
        };
        Some(Knapsack {
            name,
            most,
            weights,
        })
    }
}
