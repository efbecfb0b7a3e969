//! The sums of the weighted items, kept beside whichever engine holds the options.
//!
//! The engines know only how many options such an item can have. They say which options were taken
//! and which were lost, and this says what the weights then force. Each *group* of a sum will add
//! something between its least and its most. The *room* is the upper limit less all the leasts, and
//! the *surplus* is all the mosts less the lower limit. An option that would use up more than
//! either is skipped. Groups and their terms are sorted, so a step costs about what it changes,
//! whatever the weights.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use quadrille_base::{Choice, Problem, Sort, Term, TermGroup};

use super::Starved;

#[derive(Clone, Debug)]
struct Balance {
    room: i128,
    surplus: i128,
    /// The weights that are taken, and that are live.
    taken: u128,
    live: u128,
    /// Its places in `Sums::windows`. Those before `first` are closed.
    groups: Range<usize>,
    first: usize,
    is_pending: bool,
}

/// What is left of a group. Both ends of its terms are live, and it is *closed* if there are none.
#[derive(Clone, Copy, Debug)]
struct Window {
    start: u32,
    end: u32,
    least: u64,
    most: u64,
}

/// An option's term in a sum.
#[derive(Clone, Copy, Debug, Default)]
struct Addend {
    sum: u32,
    group: u32,
    weight: u64,
}

/// One change, recorded so that it can be undone.
#[derive(Clone, Copy, Debug)]
enum SumChange {
    Decided(Choice),
    /// A share's group had this window.
    Narrowed(u32, Window),
    /// A sum's `first` moved on from this.
    Passed(u32, usize),
}

#[derive(Debug)]
pub(super) struct Sums {
    problem: Arc<Problem>,
    /// Per sum.
    balances: Vec<Balance>,
    /// Per group of each sum, end to end.
    windows: Vec<Window>,
    /// The options that have a share, and that it has not heard to be taken or lost.
    live: FixedBitSet,
    /// Per option, and one more: where its shares start.
    starts: Vec<usize>,
    shares: Vec<Addend>,
    /// The sums that may force something.
    pending: Vec<u32>,
    trail: Vec<SumChange>,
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
        let mut balances = Vec::new();
        let mut windows = Vec::new();
        let mut shares = Vec::new();
        for (index, sum) in (0..).zip(&problem.sums) {
            let first = windows.len();
            for (place, group) in (0..).zip(&sum.groups) {
                windows.push(Window::over(group, 0..group.terms.len()));
                shares.extend(group.terms.iter().map(|term| {
                    let share = Addend {
                        sum: index,
                        group: place,
                        weight: term.weight,
                    };
                    (term.option as usize, share)
                }));
            }
            let least: i128 = windows[first..].iter().map(|of| i128::from(of.least)).sum();
            let most: i128 = windows[first..].iter().map(|of| i128::from(of.most)).sum();
            balances.push(Balance {
                room: sum.limits.upper as i128 - least,
                surplus: most - sum.limits.lower as i128,
                taken: 0,
                live: sum.total(),
                groups: first..windows.len(),
                first: 0,
                is_pending: false,
            });
        }
        shares.arrange_by_key(|share| share.0);
        let start = |option| shares.partition_point(|share| share.0 < option);
        let mut live = FixedBitSet::with_capacity(problem.option_count());
        live.extend(shares.iter().map(|share| share.0));
        Some(Box::new(Sums {
            problem: Arc::clone(problem),
            balances,
            windows,
            live,
            starts: (0..=problem.option_count()).map(start).collect(),
            shares: shares.into_iter().map(|share| share.1).collect(),
            pending: Vec::new(),
            trail: Vec::new(),
            levels: Vec::new(),
            work: 0,
        }))
    }

    pub fn push(&mut self) {
        if self.levels.is_empty() {
            // A query must not pay for undoing an earlier one.
            self.work = 0;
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
                SumChange::Decided(choice) => {
                    self.live.insert(choice.option() as usize);
                    for share in &self.shares[self.range(choice.option())] {
                        let balance = &mut self.balances[share.sum as usize];
                        balance.live += u128::from(share.weight);
                        balance.taken -= u128::from(share.weight * u64::from(!choice.is_skip()));
                    }
                }
                SumChange::Narrowed(share, window) => _ = self.replace(share as usize, window),
                SumChange::Passed(sum, first) => self.balances[sum as usize].first = first,
            }
        }
        self.trail.truncate(length);
    }

    /// Hears that an option is taken or lost. Only the first word about an option counts.
    #[inline]
    pub fn decide(&mut self, choice: Choice) {
        self.work += 4;
        if !self.live.contains(choice.option() as usize) {
            return;
        }
        self.live.remove(choice.option() as usize);
        self.trail.push(SumChange::Decided(choice));
        for place in self.range(choice.option()) {
            let share = self.shares[place];
            let balance = &mut self.balances[share.sum as usize];
            balance.live -= u128::from(share.weight);
            self.work += 25;
            let window = if choice.is_skip() {
                self.without(share, choice.option())
            } else {
                balance.taken += u128::from(share.weight);
                Some(Window::closed(share.weight))
            };
            if let Some(window) = window {
                let before = self.replace(place, window);
                self.trail.push(SumChange::Narrowed(place as u32, before));
                self.wake(share.sum);
                self.work += 40;
            }
        }
    }

    /// The window of a share's group now that its option is lost, if that was at one end.
    #[inline]
    fn without(&self, share: Addend, option: u32) -> Option<Window> {
        let group = &self.problem.sums[share.sum as usize].groups[share.group as usize];
        let window =
            self.windows[self.balances[share.sum as usize].groups.start + share.group as usize];
        let terms = &group.terms[window.terms()];
        if terms.first()?.option != option && terms.last()?.option != option {
            return None;
        }
        let is_live = |term: &Term| self.live.contains(term.option as usize);
        let Some(first) = terms.iter().position(is_live) else {
            return Some(Window::closed(0));
        };
        let start = window.start as usize;
        Some(Window::over(
            group,
            start + first..start + terms.iter().rposition(is_live)? + 1,
        ))
    }

    /// Gives a share's group another window. Returns the one that it had.
    #[inline]
    fn replace(&mut self, share: usize, window: Window) -> Window {
        let Addend { sum, group, .. } = self.shares[share];
        let balance = &mut self.balances[sum as usize];
        let before = std::mem::replace(
            &mut self.windows[balance.groups.start + group as usize],
            window,
        );
        balance.room += i128::from(before.least) - i128::from(window.least);
        balance.surplus += i128::from(window.most) - i128::from(before.most);
        before
    }

    #[inline]
    fn range(&self, option: u32) -> Range<usize> {
        self.starts[option as usize]..self.starts[option as usize + 1]
    }

    #[inline]
    fn wake(&mut self, sum: u32) {
        if !std::mem::replace(&mut self.balances[sum as usize].is_pending, true) {
            self.pending.push(sum);
        }
    }

    /// Appends what the sums force: some skips, or else a single take, which may yet kill the
    /// others that they would force. Appends nothing once they are settled.
    pub fn force(&mut self, choices: &mut Vec<Choice>) -> Result<(), Starved> {
        let mut needed = None;
        for place in (0..self.pending.len()).rev() {
            let sum = self.pending[place] as usize;
            let skips = choices.len();
            let take = self.examine(sum, choices)?;
            needed = needed.or(take);
            if take.is_none() && choices.len() == skips {
                self.pending.swap_remove(place);
                self.balances[sum].is_pending = false;
            }
            if needed.is_some() {
                break;
            }
        }
        if choices.is_empty() {
            choices.extend(needed.map(Choice::take));
        }
        Ok(())
    }

    /// Appends the skips that one sum forces, as far as the first option that it needs.
    fn examine(&mut self, sum: usize, skips: &mut Vec<Choice>) -> Result<Option<u32>, Starved> {
        let first = self.first_open(sum);
        let Balance {
            room,
            surplus,
            ref groups,
            ..
        } = self.balances[sum];
        if room < 0 || surplus < 0 {
            return Err(Starved);
        }
        self.work += 30;
        let windows = self.windows[groups.clone()].iter();
        for (window, group) in windows.zip(&self.problem.sums[sum].groups).skip(first) {
            if i128::from(group.most() - group.least()) <= room.min(surplus) {
                break;
            }
            self.work += 15;
            let terms = &group.terms[window.terms()];
            if let [only] = terms
                && !group.is_required
                && i128::from(only.weight) > surplus
            {
                return Ok(Some(only.option));
            }
            let heavy = terms
                .iter()
                .take_while(|term| i128::from(term.weight - window.least) > room);
            let light = terms
                .iter()
                .rev()
                .take_while(|term| i128::from(window.most - term.weight) > surplus);
            let live = heavy
                .chain(light)
                .filter(|term| self.live.contains(term.option as usize));
            skips.extend(live.map(|term| Choice::skip(term.option)));
        }
        Ok(None)
    }

    /// The place of a sum's first group that is not closed, or else their number.
    fn first_open(&mut self, sum: usize) -> usize {
        let balance = &mut self.balances[sum];
        let windows = &self.windows[balance.groups.clone()][balance.first..];
        let closed = windows
            .iter()
            .take_while(|window| window.terms().is_empty())
            .count();
        if closed > 0 {
            self.trail
                .push(SumChange::Passed(sum as u32, balance.first));
            self.work += 3 * closed as u64;
            balance.first += closed;
        }
        balance.first
    }

    /// The heaviest live option of an item's widest open group, if its weights matter. An option
    /// that is in a group with no weight does not hold the item, and may be in another factor.
    pub fn heaviest_of(&mut self, item: u32) -> Option<u32> {
        let sum = self.problem.sum_index(item)?;
        let first = self.first_open(sum);
        let windows = self.windows[self.balances[sum].groups.clone()].iter();
        let groups = windows.zip(&self.problem.sums[sum].groups).skip(first);
        let mut heaviest = groups.filter_map(|(window, group)| group.terms[window.terms()].first());
        let term = heaviest.find(|term| term.weight > 0)?;
        Some(term.option)
    }

    /// Whether a sum holds, whichever of its live options are taken.
    fn is_met(&self, sum: usize) -> bool {
        let Balance { taken, live, .. } = self.balances[sum];
        let limits = self.problem.sums[sum].limits;
        taken >= limits.lower && taken + live <= limits.upper
    }

    pub fn are_all_met(&mut self) -> bool {
        let met = (0..self.balances.len())
            .take_while(|&sum| self.is_met(sum))
            .count();
        self.work += 6 * met as u64;
        met == self.balances.len()
    }

    /// Checks a settled level, whose `live` options may be only those of one factor.
    #[cfg(debug_assertions)]
    pub fn audit(&self, taken: &[u32], live: &[u32]) {
        for (sum, balance) in self.problem.sums.iter().zip(&self.balances) {
            let weights = |options: &[u32]| {
                let terms = sum
                    .terms
                    .iter()
                    .filter(|term| options.contains(&term.option));
                Vec::from_iter(terms.map(|term| u128::from(term.weight)))
            };
            assert_eq!(balance.taken, weights(taken).iter().sum());
            let windows = &self.windows[balance.groups.clone()];
            let least: i128 = windows.iter().map(|window| i128::from(window.least)).sum();
            let most: i128 = windows.iter().map(|window| i128::from(window.most)).sum();
            assert_eq!(balance.room, sum.limits.upper as i128 - least);
            assert_eq!(balance.surplus, most - sum.limits.lower as i128);
            assert!(balance.room >= 0 && balance.surplus >= 0);
            if let Some(&heaviest) = weights(live).first() {
                assert_eq!(balance.live, weights(live).iter().sum());
                assert!(balance.taken + heaviest <= sum.limits.upper);
            }
        }
    }
}

impl Window {
    fn over(group: &TermGroup, terms: Range<usize>) -> Window {
        Window {
            start: terms.start as u32,
            end: terms.end as u32,
            least: u64::from(group.is_required) * group.terms[terms.end - 1].weight,
            most: group.terms[terms.start].weight,
        }
    }

    fn closed(weight: u64) -> Window {
        Window {
            start: 0,
            end: 0,
            least: weight,
            most: weight,
        }
    }

    fn terms(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
