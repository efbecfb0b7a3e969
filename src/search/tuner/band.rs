//! What is known of the nodes of one size, and the trials that are held among them.

use super::super::settings::Techniques;
use super::Plan;
use super::tactic::{CHANGES, FULL_EFFORT, Tactic};
use crate::engine::LEAF_OPTIONS;

/// A technique that costs less than this part of a subtree's work is used without question.
pub(super) const NEGLIGIBLE: f32 = 1.0 / 40.0;

/// A trial ends early once the difference is this many standard errors, and otherwise after
/// `LONGEST_TRIAL` subtrees.
const CONVINCING: f64 = 2.5;
const SHORTEST_TRIAL: u32 = 24;
const LONGEST_TRIAL: u32 = 4096;

/// The work of a band before it tries doing without leaves, which is seldom better and often ten
/// times worse.
const LEAF_PATIENCE: f32 = 5e7;

/// Running means follow about this many of the latest values.
const MEMORY: f32 = 256.0;

/// Two bands to each doubling, with a boundary at each power of two.
#[inline]
pub(super) fn band_of(live_count: usize) -> usize {
    let count = (live_count - 1).max(15);
    let log = count.ilog2() as usize;
    2 * log + (count >> (log - 1) & 1) - 7
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    pub value: f32,
    samples: f32,
}

impl Mean {
    #[inline]
    pub fn add(&mut self, value: f32) {
        self.add_among(value, MEMORY);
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
    fn mean(self) -> f64 {
        self.sum / self.count
    }

    fn variance_of_mean(self) -> f64 {
        (self.squares / self.count - self.mean().powi(2)).max(0.0) / self.count
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    change: usize,
    pub rival: Tactic,
    /// The incumbent's, then the rival's.
    samples: [Sample; 2],
    subtrees: u32,
}

/// A technique that is tried at a node and sometimes succeeds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gamble {
    pub cost: Mean,
    pub success: Mean,
}

impl Gamble {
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
    pub trial: Option<Trial>,
    pub trial_number: u16,
    /// Per change: the number of subtrees at which it is next tried, and the trials that it has
    /// lost in a row.
    schedule: [(u64, u32); CHANGES.len()],
    next_trial: u64,
    pub memo: Gamble,
    pub components: Gamble,
    pub visits: u32,
}

impl Band {
    pub fn new(allowed: Techniques) -> Band {
        Band {
            tactic: Tactic {
                effort: FULL_EFFORT,
                learn: true,
                repack: true,
                leaf: true,
            }
            .within(allowed),
            subtree: Mean::default(),
            looking: Mean::default(),
            subtrees: 0,
            trial: None,
            trial_number: 0,
            schedule: [(0, 0); CHANGES.len()],
            next_trial: 8,
            memo: Gamble::default(),
            components: Gamble::default(),
            visits: 0,
        }
    }

    /// Notes the work of a finished subtree.
    #[inline]
    pub fn record(&mut self, plan: Plan, work: u64, allowed: Techniques) {
        self.subtree.add(work as f32);
        self.subtrees += 1;
        match &mut self.trial {
            Some(trial) if plan.trial == self.trial_number => {
                let (sample, work) = (&mut trial.samples[usize::from(plan.is_rival)], work as f64);
                *sample = Sample {
                    count: sample.count + 1.0,
                    sum: sample.sum + work,
                    squares: sample.squares + work * work,
                };
                trial.subtrees += 1;
                if trial.subtrees.is_multiple_of(SHORTEST_TRIAL) {
                    self.judge();
                }
            }
            None if self.subtrees >= self.next_trial => {
                self.start_trial(plan.band as usize, allowed)
            }
            _ => {}
        }
    }

    /// Starts the trial that has been due longest, unless there is nothing to gain from it.
    #[cold]
    fn start_trial(&mut self, index: usize, allowed: Techniques) {
        let change = (0..CHANGES.len())
            .min_by_key(|&change| self.schedule[change].0)
            .unwrap_or(0);
        let rival = CHANGES[change](self.tactic).within(allowed);
        let cheap = self.looking.value < NEGLIGIBLE * self.subtree.value;
        let pointless = rival == self.tactic
            || rival.effort < self.tactic.effort && cheap
            || rival.leaf != self.tactic.leaf
                && (index > band_of(LEAF_OPTIONS) + 1
                    || self.subtree.value * (self.subtrees as f32) < LEAF_PATIENCE);
        if pointless {
            self.postpone(change, u64::from(LONGEST_TRIAL).min(self.subtrees));
        } else {
            self.trial_number = self.trial_number.checked_add(1).unwrap_or(1);
            self.trial = Some(Trial {
                change,
                rival,
                samples: Default::default(),
                subtrees: 0,
            });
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
        if !(lead.abs() > CONVINCING || long_enough) {
            return;
        }
        self.trial = None;
        if lead > 1.0 {
            self.tactic = rival;
            // What was best for the other settings may have changed with this one.
            self.schedule.iter_mut().for_each(|(due, losses)| {
                (*due, *losses) = ((*due).min(self.subtrees + 4096), *losses / 2)
            });
            self.postpone(change, 0);
        } else {
            let losses = &mut self.schedule[change].1;
            *losses = (*losses + 1).min(10);
            let wait = u64::from(subtrees.max(100)) << (*losses + 2);
            self.postpone(change, wait);
        }
    }

    fn postpone(&mut self, change: usize, subtrees: u64) {
        self.schedule[change].0 = self.subtrees + subtrees;
        self.next_trial = self.schedule.iter().map(|&(due, _)| due).min().unwrap_or(0);
    }
}
