//! Bounds by a network of adders (Warners, 1998), which holds a sum in binary. It takes about one
//! adder for each bit that is set in a weight, whatever the bounds.

use std::collections::VecDeque;

use super::formula::{FALSE, Formula, Term};
use crate::format::error::ExportError;

/// Bytes of text for one adder, at least.
const ADDER_BYTES: usize = 128;

/// Enough for any sum of weights, and for any bound.
const PLACES: usize = u128::BITS as usize;

/// Requires that the terms add up to at least `lower`, and to at most `upper` if there is one.
pub(super) fn bound(
    formula: &mut Formula,
    terms: &[Term],
    lower: usize,
    upper: Option<usize>,
) -> Result<(), ExportError> {
    let digits = sum(formula, terms)?;
    if let Some(upper) = upper {
        at_most(formula, &digits, upper as u128);
    }
    let complement = Vec::from_iter(digits.iter().map(|digit| -digit));
    at_most(formula, &complement, !(lower as u128));
    Ok(())
}

/// The binary digits of the sum, lowest first.
fn sum(formula: &mut Formula, terms: &[Term]) -> Result<Vec<i64>, ExportError> {
    let mut digits = Vec::new();
    let mut carries = VecDeque::new();
    for place in 0..PLACES {
        let mut bits = std::mem::take(&mut carries);
        let has_bit = |term: &&Term| (term.weight as u128) >> place & 1 == 1;
        bits.extend(terms.iter().filter(has_bit).map(|term| term.literal));
        formula.make_room((bits.len() / 2).saturating_mul(ADDER_BYTES))?;
        while bits.len() > 1 {
            let inputs = [(); 3].map(|()| bits.pop_front().unwrap_or(FALSE));
            bits.push_back(parity(formula, inputs));
            carries.push_back(majority(formula, inputs));
        }
        digits.push(bits.pop_front().unwrap_or(FALSE));
    }
    Ok(digits)
}

/// A variable that is true when an odd number of the inputs is.
fn parity(formula: &mut Formula, inputs: [i64; 3]) -> i64 {
    let output = formula.variable();
    for values in 0..8u8 {
        let sign = |input: usize| if values >> input & 1 == 1 { -1 } else { 1 };
        let [a, b, c] = [0, 1, 2].map(|input| sign(input) * inputs[input]);
        let is_odd = values.count_ones() % 2 == 1;
        formula.clause(&[a, b, c, if is_odd { output } else { -output }]);
    }
    output
}

/// A variable that is true when at least two of the inputs are.
fn majority(formula: &mut Formula, [a, b, c]: [i64; 3]) -> i64 {
    let output = formula.variable();
    for (one, other) in [(a, b), (a, c), (b, c)] {
        formula.clause(&[-one, -other, output]);
        formula.clause(&[one, other, -output]);
    }
    output
}

/// A number is above `most` if it has a 1 where that has a 0, and all of its higher 1s too.
fn at_most(formula: &mut Formula, digits: &[i64], most: u128) {
    let mut clause = Vec::new();
    for (place, digit) in digits.iter().enumerate().rev() {
        clause.push(-digit);
        if most >> place & 1 == 0 {
            formula.clause(&clause);
            clause.pop();
        }
    }
}
