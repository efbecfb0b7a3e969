//! What is known of the nodes of one size, and the trials that are held among them.

use quadrille_engine::{LEAF_OPTIONS, LeafSize, WIDE_LEAF_OPTIONS};

use super::tactic::{CHANGES, FULL_EFFORT, Tactic, WIDENING};
use crate::Techniques;

/// A technique that costs less than this part of a subtree is just used: overhead, against trials.
pub const NEGLIGIBLE: f32 = 1.0 / 40.0;
/// Standard errors that end a trial early: wrong verdicts, against time under the worse tactic.
const CONVINCING: f64 = 2.5;
/// The fewest and the most subtrees of a trial: sure verdicts, against early ones.
const SHORTEST_TRIAL: u32 = 24;
const LONGEST_TRIAL: u32 = 4096;
/// A band tries wide leaves once it has had this many subtrees, if their mean work is at most the
/// second number: the leaves' speed, against trials in vain.
const WIDE_LEAF_PATIENCE: u64 = 48;
const LARGEST_WIDE_LEAF: f32 = 2e6;
/// A wide leaf gives up at this many times that mean: leaves given up in error, against work in
/// vain.
const WIDE_LEAF_LIMIT: f32 = 6.0;
/// It never has more work than this: its speed, against the time between looks at the limits.
const MOST_LEAF_WORK: f32 = 4e7;
/// A rival that takes this many times the work loses at once, however few its subtrees.
const FAR_WORSE: f64 = 1.5;
/// Values that a band's means follow: steadiness, against following the search.
const BAND_HORIZON: f32 = 256.0;

/// Two bands to each doubling, with a boundary at each power of two.
#[inline]
pub(super) fn band_of(live_count: usize) -> usize {
    let count = (live_count - 1).max(15);
    let log = count.ilog2() as usize;
    2 * log + (count >> (log - 1) & 1) - 7
}

/// The most live options of a node in a band.
pub(super) fn most_in(band: usize) -> usize {
    (2 + band % 2).saturating_mul(8 << (band / 2))
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    pub value: f32,
    pub samples: f32,
}

impl Mean {
    #[inline]
    pub fn add(&mut self, value: f32) {
        self.add_among(value, BAND_HORIZON);
    }

    #[inline]
    pub fn add_among(&mut self, value: f32, latest: f32) {
        self.samples = (self.samples + 1.0).min(latest);
        self.value += (value - self.value) / self.samples;
    }
}

/// The work of the subtrees under one tactic.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sample {
    fn add(&mut self, work: f64) {
        self.count += 1.0;
        self.sum += work;
        self.squares += work * work;
    }

    fn mean(self) -> f64 {
        self.sum / self.count
    }

    fn variance_of_mean(self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0) / self.count
    }
}

#[derive(Clone, Copy, Debug)]
struct Trial {
    change: usize,
    rival: Tactic,
    /// The incumbent's, then the rival's.
    samples: [Sample; 2],
    subtrees: u32,
}

/// A node's part in a trial.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    trial: u16,
    is_rival: bool,
}

/// A technique that is tried at a node and sometimes succeeds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Payoff {
    pub cost: Mean,
    pub success: Mean,
}

impl Payoff {
    pub fn record(&mut self, work: u64, success: bool) {
        self.cost.add(work as f32);
        self.success.add(f32::from(success));
    }
}

#[derive(Clone, Debug)]
pub(super) struct Band {
    pub tactic: Tactic,
    /// The work of a subtree that was not found in the memo.
    pub subtree: Mean,
    /// The work of looking ahead.
    pub looking: Mean,
    pub subtrees: u64,
    trial: Option<Trial>,
    trial_number: u16,
    /// Per change: the number of subtrees at which it is next tried, and the trials that it has
    /// lost in a row.
    calendar: [(u64, u32); CHANGES.len()],
    next_trial: u64,
    is_wide_far_worse: bool,
    pub memo: Payoff,
    pub product: Payoff,
    pub visits: u32,
}

impl Band {
    pub fn new(allowed: &Techniques) -> Band {
        let mut calendar = [(0, 0); CHANGES.len()];
        calendar[WIDENING].0 = WIDE_LEAF_PATIENCE;
        Band {
            tactic: Tactic {
                effort: FULL_EFFORT,
                failure_rates: true,
                repack: true,
                leaf: LeafSize::Word,
            }
            .within(allowed),
            subtree: Mean::default(),
            looking: Mean::default(),
            subtrees: 0,
            trial: None,
            trial_number: 0,
            calendar,
            is_wide_far_worse: false,
            next_trial: 8,
            memo: Payoff::default(),
            product: Payoff::default(),
            visits: 0,
        }
    }

    pub fn summary(&self) -> [u32; 3] {
        let subtrees = self.subtrees.try_into().unwrap_or(u32::MAX);
        [self.tactic.code(), subtrees, self.subtree.value as u32]
    }

    /// A band that goes on from a summary, and holds no trial until it has seen as much again.
    pub fn from_summary([tactic, subtrees, work]: [u32; 3], allowed: &Techniques) -> Band {
        let mut band = Band::new(allowed);
        band.tactic = Tactic::from_code(tactic).within(allowed);
        band.subtrees = subtrees.into();
        band.subtree = Mean {
            value: work as f32,
            samples: (subtrees as f32).min(BAND_HORIZON),
        };
        for change in 0..CHANGES.len() {
            band.postpone(change, band.calendar[change].0.max(band.subtrees));
        }
        band
    }

    /// The tactic of the next node, and its side if a trial is on.
    #[inline]
    pub fn deal(&mut self, random: &mut fastrand::Rng) -> (Tactic, Option<Side>) {
        self.visits = self.visits.wrapping_add(1);
        let Some(trial) = &self.trial else {
            return (self.tactic, None);
        };
        let side = Side {
            trial: self.trial_number,
            is_rival: random.bool(),
        };
        let tactic = if side.is_rival {
            trial.rival
        } else {
            self.tactic
        };
        (tactic, Some(side))
    }

    /// The most work of a wide leaf.
    #[inline]
    pub fn leaf_work(&self) -> u64 {
        (WIDE_LEAF_LIMIT * self.subtree.value).min(MOST_LEAF_WORK) as u64
    }

    /// Whether wide leaves took far more work in their last trial here.
    pub fn finds_wide_leaves_far_worse(&self) -> bool {
        self.is_wide_far_worse
    }

    /// Notes the work of a finished subtree. Says whether a trial is due.
    #[inline]
    pub fn record(&mut self, side: Option<Side>, work: u64) -> bool {
        self.subtree.add(work as f32);
        self.subtrees += 1;
        match (&mut self.trial, side) {
            (Some(trial), Some(side)) if side.trial == self.trial_number => {
                trial.samples[usize::from(side.is_rival)].add(work as f64);
                trial.subtrees += 1;
                if trial.subtrees.is_multiple_of(SHORTEST_TRIAL) {
                    self.judge();
                }
                false
            }
            (trial, _) => trial.is_none() && self.subtrees >= self.next_trial,
        }
    }

    /// Starts the trial that has been due longest, unless there is nothing to gain from it. `index`
    /// is the band's own.
    #[cold]
    pub fn start_trial(&mut self, index: usize, allowed: &Techniques, may_be_wide: bool) {
        // Widening has most to gain, and makes most other trials needless.
        let change = (0..CHANGES.len())
            .min_by_key(|&change| match self.calendar[change].0 {
                due if change == WIDENING && due <= self.subtrees => 0,
                due => due,
            })
            .unwrap_or(0);
        let rival = CHANGES[change](self.tactic).within(allowed);
        if self.is_pointless(rival, index, may_be_wide) {
            self.postpone(change, u64::from(LONGEST_TRIAL).min(self.subtrees));
        } else {
            self.trial_number = self.trial_number.wrapping_add(1);
            self.trial = Some(Trial {
                change,
                rival,
                samples: Default::default(),
                subtrees: 0,
            });
        }
    }

    fn is_pointless(&self, rival: Tactic, index: usize, may_be_wide: bool) -> bool {
        let held = self.tactic;
        let is_cheap = self.looking.value < NEGLIGIBLE * self.subtree.value;
        match (held.leaf, rival.leaf) {
            (_, LeafSize::Wide) if held.leaf != LeafSize::Wide => {
                !may_be_wide
                    || !(band_of(LEAF_OPTIONS) + 1..=band_of(WIDE_LEAF_OPTIONS)).contains(&index)
                    || self.subtree.value > LARGEST_WIDE_LEAF
            }
            // A leaf does its own branching.
            (LeafSize::Wide, LeafSize::Wide) => rival.effort == held.effort,
            _ => rival == held || rival.effort < held.effort && is_cheap,
        }
    }

    /// Ends the trial if it has a winner or has gone on long enough.
    #[cold]
    fn judge(&mut self) {
        let Some(Trial {
            change,
            rival,
            samples: [held, new],
            subtrees,
        }) = self.trial
        else {
            return;
        };
        let lead =
            (held.mean() - new.mean()) / (held.variance_of_mean() + new.variance_of_mean()).sqrt();
        // Early trials are kept short, so that a short search gets through all the changes.
        let long_enough =
            u64::from(subtrees) >= (self.subtrees / 4).clamp(200, LONGEST_TRIAL.into());
        let is_far_worse = new.mean() > FAR_WORSE * held.mean();
        if !(lead.abs() > CONVINCING || long_enough || is_far_worse) {
            return;
        }
        self.trial = None;
        if change == WIDENING && rival.leaf == LeafSize::Wide {
            self.is_wide_far_worse = is_far_worse;
        }
        if lead > 1.0 {
            self.tactic = rival;
            // What was best for the other settings may have changed with this one.
            for (due, losses) in &mut self.calendar {
                *due = (*due).min(self.subtrees + u64::from(LONGEST_TRIAL));
                *losses /= 2;
            }
            self.postpone(change, 0);
        } else {
            let losses = &mut self.calendar[change].1;
            *losses = (*losses + 1).min(10);
            let wait = u64::from(subtrees.max(100)) << (*losses + 2);
            self.postpone(change, wait);
        }
    }

    fn postpone(&mut self, change: usize, subtrees: u64) {
        self.calendar[change].0 = self.subtrees + subtrees;
        self.next_trial = self.calendar.iter().map(|&(due, _)| due).min().unwrap_or(0);
    }
}
