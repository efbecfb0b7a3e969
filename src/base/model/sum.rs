//! Primary items whose options use them with unequal weights.

use smallvec::SmallVec;

use crate::{Bounds, Sort};

/// An option of a weighted item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub option: u32,
    pub weight: u64,
}

/// The least and the most that some weights may add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SumBounds {
    pub lower: u128,
    pub upper: u128,
}

impl SumBounds {
    /// The limits that remain once `weight` is used, which must fit.
    #[inline]
    pub fn after(self, weight: u128) -> SumBounds {
        SumBounds {
            lower: self.lower.saturating_sub(weight),
            upper: self.upper - weight,
        }
    }

    /// The most weight that has to be told apart from more, if there is `total` to be had.
    pub fn most_that_matters(self, total: u128) -> u64 {
        // Only an upper limit that is out of reach can be beyond 64 bits.
        (if self.upper >= total {
            self.lower
        } else {
            self.upper
        }) as u64
    }
}

impl From<Bounds> for SumBounds {
    fn from(bounds: Bounds) -> SumBounds {
        SumBounds {
            lower: bounds.lower.into(),
            upper: bounds.upper.into(),
        }
    }
}

/// What a weighted item asks, in lowest terms.
#[derive(Clone, Debug)]
pub struct Sum {
    pub item: u32,
    pub limits: SumBounds,
    /// Heaviest first. One that can never fit weighs just more than the upper limit.
    pub terms: Vec<Term>,
    /// The same terms, once the problem is whole. The widest from least to most comes first.
    pub groups: Vec<TermGroup>,
}

/// Terms of which a solution has one at most, heaviest first.
#[derive(Clone, Debug)]
pub struct TermGroup {
    pub terms: SmallVec<[Term; 1]>,
    /// Whether it has exactly one. Then some may weigh nothing.
    pub is_required: bool,
}

impl TermGroup {
    /// The least and the most that it adds to its sum.
    #[inline]
    pub fn least(&self) -> u64 {
        u64::from(self.is_required) * self.terms[self.terms.len() - 1].weight
    }

    #[inline]
    pub fn most(&self) -> u64 {
        self.terms[0].weight
    }
}

impl Sum {
    /// The weight of all its terms.
    pub fn total(&self) -> u128 {
        total(&self.terms)
    }

    /// Brings an item's weights to lowest terms. Gives the bounds that follow on its number of
    /// options, and the sum unless those say it all.
    pub fn reduce(
        item: u32,
        (lower, upper): (usize, usize),
        mut terms: Vec<Term>,
    ) -> (Bounds, Option<Sum>) {
        let lower = lower as u128;
        let upper = match upper {
            usize::MAX => u128::MAX,
            upper => upper as u128,
        };
        terms.arrange_by_key(|term| std::cmp::Reverse(term.weight));
        let degree = terms.len() as u32;
        let too_heavy = terms.partition_point(|term| u128::from(term.weight) > upper);
        let (unusable, usable) = terms.split_at_mut(too_heavy);
        if total(usable) <= upper {
            // Only the lower bound matters, and no option can do more than meet it.
            let enough = lower.max(1) as u64;
            for term in usable.iter_mut() {
                term.weight = term.weight.min(enough);
            }
        }
        let divisor = common_divisor(usable.iter().map(|term| term.weight));
        for term in usable.iter_mut() {
            term.weight /= divisor;
        }
        let limits = SumBounds {
            lower: lower.div_ceil(divisor.into()),
            upper: (upper / u128::from(divisor)).min(total(usable)),
        };
        for term in unusable {
            term.weight = limits.upper as u64 + 1;
        }

        let short = |sum: &u128| *sum < limits.lower;
        let fewest = running_sums(usable.iter()).take_while(short).count() as u32;
        let fewest = fewest + u32::from(limits.lower > 0);
        let fitting = |sum: &u128| *sum <= limits.upper;
        let most = running_sums(usable.iter().rev())
            .take_while(fitting)
            .count() as u32;
        if limits.lower > limits.upper || fewest > most {
            return (Bounds::beyond(degree), None);
        }
        let bounds = Bounds {
            lower: fewest,
            upper: most,
        };
        let is_plain = most == 0 || terms[0].weight == 1;
        let sum = Sum {
            item,
            limits,
            terms,
            groups: Vec::new(),
        };
        (bounds, (!is_plain).then_some(sum))
    }
}

fn total(terms: &[Term]) -> u128 {
    terms.iter().map(|term| u128::from(term.weight)).sum()
}

fn running_sums<'a>(terms: impl Iterator<Item = &'a Term>) -> impl Iterator<Item = u128> {
    terms.scan(0, |sum, term| {
        *sum += u128::from(term.weight);
        Some(*sum)
    })
}

/// The greatest common divisor, or 1 if all the numbers are zero.
pub fn common_divisor(numbers: impl Iterator<Item = u64>) -> u64 {
    let mut divisor = 0;
    for mut number in numbers {
        while number != 0 {
            divisor %= number;
            std::mem::swap(&mut divisor, &mut number);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}
