//! Arithmetic on numbers of any size that live in flat arrays, as 64-bit limbs from the low end.
//!
//! A sweep adds hundreds of millions of them, and cannot afford an allocation for each.

use std::cmp::Ordering;

use num_bigint::BigUint;

use crate::Count;

/// Adds `term` to `sum`, which is at least as long. Says whether that overflowed.
#[inline(always)]
pub fn add_within(sum: &mut [u64], term: &[u64]) -> bool {
    let (low, high) = sum.split_at_mut(term.len());
    let mut carry = 0;
    for (limb, &other) in low.iter_mut().zip(term) {
        let total = u128::from(*limb) + u128::from(other) + carry;
        *limb = total as u64;
        carry = total >> 64;
    }
    carry > 0 && carry_into(high, 1)
}

/// Says whether the carry went past the end.
#[inline(always)]
fn carry_into(limbs: &mut [u64], mut carry: u64) -> bool {
    for limb in limbs {
        let (total, overflowed) = limb.overflowing_add(carry);
        *limb = total;
        if !overflowed {
            return false;
        }
        carry = 1;
    }
    carry > 0
}

#[inline]
pub fn add(sum: &mut Vec<u64>, term: &[u64]) {
    if sum.len() < term.len() {
        sum.resize(term.len(), 0);
    }
    if add_within(sum, term) {
        sum.push(1);
    }
}

#[inline]
pub fn add_product(sum: &mut Vec<u64>, one: &[u64], other: &[u64]) {
    if sum.len() < one.len() + other.len() {
        sum.resize(one.len() + other.len(), 0);
    }
    for (shift, &factor) in one.iter().enumerate() {
        let (low, high) = sum[shift..].split_at_mut(other.len());
        let mut carry = 0;
        for (limb, &other) in low.iter_mut().zip(other) {
            let total = u128::from(factor) * u128::from(other) + u128::from(*limb) + carry;
            *limb = total as u64;
            carry = total >> 64;
        }
        if carry_into(high, carry as u64) {
            sum.push(1);
        }
    }
}

/// Takes `term` from `number` if it is no larger. Says whether it did. Neither has leading zeros.
pub fn try_subtract(number: &mut Vec<u64>, term: &[u64]) -> bool {
    if compare(number, term) == Ordering::Less {
        return false;
    }
    let mut borrow = 0;
    for (limb, other) in number
        .iter_mut()
        .zip(term.iter().copied().chain(std::iter::repeat(0)))
    {
        let difference = i128::from(*limb) - i128::from(other) - borrow;
        *limb = difference as u64;
        borrow = i128::from(difference < 0);
    }
    trim(number);
    true
}

fn compare(one: &[u64], other: &[u64]) -> Ordering {
    one.len()
        .cmp(&other.len())
        .then_with(|| one.iter().rev().cmp(other.iter().rev()))
}

fn trim(number: &mut Vec<u64>) {
    while number.pop_if(|limb| *limb == 0).is_some() {}
}

/// A uniform number below `bound`, which is positive: random bits, drawn until they are small
/// enough.
pub fn random_below(random: &mut fastrand::Rng, bound: &[u64]) -> Vec<u64> {
    let top = bound.last().expect("the bound is positive");
    let mut number = Vec::with_capacity(bound.len());
    loop {
        number.clear();
        number.extend(bound[1..].iter().map(|_| random.u64(..)));
        number.push(random.u64(..=*top));
        trim(&mut number);
        if compare(&number, bound) == Ordering::Less {
            return number;
        }
    }
}

pub fn to_big(limbs: &[u64]) -> BigUint {
    BigUint::new(
        limbs
            .iter()
            .flat_map(|&limb| [limb as u32, (limb >> 32) as u32])
            .collect(),
    )
}

pub fn to_count(limbs: &[u64]) -> Count {
    match *limbs {
        [] => Count::ZERO,
        [low] => low.into(),
        [low, high] => (u128::from(high) << 64 | u128::from(low)).into(),
        _ => Count::from_big(to_big(limbs)),
    }
}

pub fn of_count(count: &Count) -> Vec<u64> {
    count.to_big().to_u64_digits()
}

/// Multiplies in pairs, so that many small factors take less than quadratic time.
pub fn product(factors: &mut dyn Iterator<Item = Count>) -> Count {
    let mut factors = std::collections::VecDeque::from_iter(factors);
    while let Some(one) = factors.pop_front() {
        let Some(other) = factors.pop_front() else {
            return one;
        };
        factors.push_back(one * other);
    }
    Count::from(1u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_agree_with_big_integers_across_carries() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [mut sum, one, other] = [(); 3].map(|()| {
                let mut limbs = Vec::from_iter(
                    (0..random.usize(..5))
                        .map(|_| [0, 1, u64::MAX, random.u64(..)][random.usize(..4)]),
                );
                trim(&mut limbs);
                limbs
            });
            let mut expected = to_big(&sum) + to_big(&one) * to_big(&other) + to_big(&one);
            add_product(&mut sum, &one, &other);
            add(&mut sum, &one);
            trim(&mut sum);
            assert_eq!(to_count(&sum).to_big(), expected);
            assert_eq!(try_subtract(&mut sum, &other), expected >= to_big(&other));
            if expected >= to_big(&other) {
                expected -= to_big(&other);
            }
            assert_eq!(sum, expected.to_u64_digits());
            assert!(sum.is_empty() || to_big(&random_below(&mut random, &sum)) < expected);
        }
    }
}
