//! The sums of the weighted items, kept beside whichever engine holds the options.
//!
//! The engines know only how many options such an item can have. They say which options were taken
//! and which were lost, and this says what the weights then force: an option heavier than the
//! *room* that is left under the upper limit is skipped, and one heavier than the *surplus* over
//! the lower limit is taken. Terms are sorted by weight, so only the heaviest live one is looked
//! at, and a step costs what it changes, whatever the weights.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Starved;
use crate::model::{Choice, Problem, Term};

#[derive(Clone, Copy, Debug)]
struct Balance {
    /// The upper limit less the weight taken.
    room: i128,
    /// The weight that is taken or live, less the lower limit.
    surplus: i128,
    /// The weight that is live.
    live: i128,
    /// No term before this one is live.
    first: usize,
    is_pending: bool,
}

/// One change, recorded so that it can be undone.
#[derive(Clone, Copy, Debug)]
enum Change {
    Decided(Choice),
    /// A sum's `first` moved on from this.
    Passed(u32, usize),
}

#[derive(Debug)]
pub(super) struct Sums {
    problem: Arc<Problem>,
    /// Per sum.
    balances: Vec<Balance>,
    /// The options that are in a sum, and that it has not heard to be taken or lost.
    live: FixedBitSet,
    /// Per option: its range of `shares`, each a sum and the option's weight in it.
    ranges: Vec<Range<u32>>,
    shares: Vec<(u32, u64)>,
    /// The sums that may force something.
    pending: Vec<u32>,
    trail: Vec<Change>,
    /// Per level: the length of the trail when it was pushed.
    levels: Vec<usize>,
    pub work: u64,
}

impl Sums {
    /// Gives nothing if no weights matter.
    pub fn new(problem: &Arc<Problem>) -> Option<Box<Sums>> {
        if problem.sums.is_empty() {
            return None;
        }
        let mut live = FixedBitSet::with_capacity(problem.option_count());
        let mut ranges = Vec::with_capacity(problem.option_count());
        let mut shares = Vec::new();
        for option in 0..problem.option_count() as u32 {
            let start = shares.len() as u32;
            for (item, weight) in problem.weighted_primaries(option) {
                shares.extend(problem.sum_index(item).map(|sum| (sum as u32, weight)));
            }
            ranges.push(start..shares.len() as u32);
            live.set(option as usize, start < shares.len() as u32);
        }
        let balances = problem.sums.iter().map(|sum| Balance {
            room: sum.limits.upper as i128,
            surplus: sum.total() as i128 - sum.limits.lower as i128,
            live: sum.total() as i128,
            first: 0,
            is_pending: false,
        });
        Some(Box::new(Sums {
            problem: Arc::clone(problem),
            balances: balances.collect(),
            live,
            ranges,
            shares,
            pending: Vec::new(),
            trail: Vec::new(),
            levels: Vec::new(),
            work: 0,
        }))
    }

    pub fn push(&mut self) {
        if self.levels.is_empty() {
            (0..self.balances.len() as u32).for_each(|sum| self.wake(sum));
        }
        self.levels.push(self.trail.len());
    }

    pub fn pop(&mut self) {
        for sum in self.pending.drain(..) {
            self.balances[sum as usize].is_pending = false;
        }
        let length = self.levels.pop().expect("every pop follows a push");
        for position in (length..self.trail.len()).rev() {
            match self.trail[position] {
                Change::Decided(choice) => {
                    self.live.insert(choice.option() as usize);
                    self.shift(choice, 1);
                }
                Change::Passed(sum, first) => self.balances[sum as usize].first = first,
            }
        }
        self.trail.truncate(length);
    }

    /// Hears that an option is taken or lost. Only the first word about an option counts.
    #[inline]
    pub fn decide(&mut self, choice: Choice) {
        self.work += 4;
        if self.live.contains(choice.option() as usize) {
            self.live.remove(choice.option() as usize);
            self.trail.push(Change::Decided(choice));
            self.shift(choice, -1);
            for share in self.range(choice.option()) {
                self.wake(self.shares[share].0);
                self.work += 25;
            }
        }
    }

    #[inline]
    fn range(&self, option: u32) -> Range<usize> {
        let range = &self.ranges[option as usize];
        range.start as usize..range.end as usize
    }

    /// Takes a choice's weights off the balances, or puts them back.
    #[inline]
    fn shift(&mut self, choice: Choice, sign: i128) {
        for &(sum, weight) in &self.shares[self.range(choice.option())] {
            let balance = &mut self.balances[sum as usize];
            let change = sign * i128::from(weight);
            balance.live += change;
            if choice.is_skip() {
                balance.surplus += change;
            } else {
                balance.room += change;
            }
        }
    }

    #[inline]
    fn wake(&mut self, sum: u32) {
        if !std::mem::replace(&mut self.balances[sum as usize].is_pending, true) {
            self.pending.push(sum);
        }
    }

    /// Appends what one sum forces: some skips, or else a single take, which may yet kill the
    /// others that it would force. Appends nothing once the sums are settled.
    pub fn force(&mut self, choices: &mut Vec<Choice>) -> Result<(), Starved> {
        while let Some(&sum) = self.pending.last() {
            self.work += 20;
            let Balance { room, surplus, .. } = self.balances[sum as usize];
            if room < 0 || surplus < 0 {
                return Err(Starved);
            }
            match self.heaviest(sum as usize) {
                Some(term) if i128::from(term.weight) > room => {
                    let first = self.balances[sum as usize].first;
                    let terms = self.problem.sums[sum as usize].terms[first..].iter();
                    let heavy = terms.take_while(|term| i128::from(term.weight) > room);
                    let live = heavy.filter(|term| self.live.contains(term.option as usize));
                    choices.extend(live.map(|term| Choice::skip(term.option)));
                    return Ok(());
                }
                Some(term) if i128::from(term.weight) > surplus => {
                    choices.push(Choice::take(term.option));
                    return Ok(());
                }
                _ => {}
            }
            self.pending.pop();
            self.balances[sum as usize].is_pending = false;
        }
        Ok(())
    }

    /// The heaviest live term of an item, if its weights matter.
    pub fn heaviest_of(&mut self, item: u32) -> Option<Term> {
        self.heaviest(self.problem.sum_index(item)?)
    }

    fn heaviest(&mut self, sum: usize) -> Option<Term> {
        let terms = &self.problem.sums[sum].terms;
        let first = &mut self.balances[sum].first;
        let is_gone = |term: &&Term| !self.live.contains(term.option as usize);
        let gone = terms[*first..].iter().take_while(is_gone).count();
        if gone > 0 {
            self.trail.push(Change::Passed(sum as u32, *first));
            self.work += 3 * gone as u64;
            *first += gone;
        }
        terms.get(*first).copied()
    }

    /// Whether no sum can be broken any more, whichever live options are taken.
    pub fn are_all_met(&mut self) -> bool {
        let broken = self.balances.iter().position(|balance| !balance.is_met());
        self.work += 4 * broken.unwrap_or(self.balances.len()) as u64;
        broken.is_none()
    }

    /// Whether each sum that can still be broken has either all its live options among `options`,
    /// or none.
    pub fn are_apart(&mut self, options: impl Iterator<Item = u32>) -> bool {
        let shares = options.flat_map(|option| &self.shares[self.range(option)]);
        let mut shares = Vec::from_iter(shares.copied());
        shares.sort_unstable();
        self.work += 40 * shares.len() as u64;
        shares
            .chunk_by(|one, other| one.0 == other.0)
            .all(|within| {
                let balance = self.balances[within[0].0 as usize];
                let weight: i128 = within.iter().map(|share| i128::from(share.1)).sum();
                weight == balance.live || balance.is_met()
            })
    }

    /// Checks the balances of the sums that have `live` options, at a settled level.
    #[cfg(test)]
    pub fn audit(&self, taken: &[u32], live: &[u32]) {
        for (sum, balance) in self.problem.sums.iter().zip(&self.balances) {
            let weights = |options: &[u32]| {
                let terms = sum
                    .terms
                    .iter()
                    .filter(|term| options.contains(&term.option));
                Vec::from_iter(terms.map(|term| i128::from(term.weight)))
            };
            let used: i128 = weights(taken).iter().sum();
            let open = weights(live);
            assert_eq!(balance.room, sum.limits.upper as i128 - used);
            assert_eq!(
                balance.surplus,
                used + balance.live - sum.limits.lower as i128
            );
            assert!(balance.room >= 0 && balance.surplus >= 0);
            if let Some(&heaviest) = open.first() {
                assert!(balance.live == open.iter().sum() || balance.is_met());
                assert!(heaviest <= balance.room && heaviest <= balance.surplus);
            }
        }
    }
}

impl Balance {
    fn is_met(&self) -> bool {
        self.live <= self.room && self.live <= self.surplus
    }
}
