//! Decides at each node which speed-ups to use, from what they have saved and cost so far.
//!
//! Each speed-up wins several times over on some problems and loses on others, and often wins near the root and loses
//! near the leaves. So nodes are sorted into bands by their number of live options, and each band keeps its own
//! [`Tactic`]. Now and then a band holds a trial: its nodes are dealt at random between that tactic and one that
//! differs in a single setting, and the one whose subtrees take less work stays. The memo and the search for
//! independent parts pay off elsewhere than in the subtree, so they are judged by their hit rates.
//!
//! All of this goes by work counters, never the clock, so a search on one thread is repeatable.

use super::settings::Techniques;
use crate::engine::{Counters, LEAF_OPTIONS};

/// Look-ahead examines items of at most this many options, by effort.
const REACHES: [u16; 5] = [0, 3, 10, 40, u16::MAX];
const FULL_EFFORT: u8 = REACHES.len() as u8 - 1;

/// Work before any speed-up that has a start-up cost is considered. Small queries end before this.
const WARM_UP: u64 = 1_500_000;

/// A technique that costs less than this part of a subtree's work is used without question.
const NEGLIGIBLE: f32 = 1.0 / 40.0;

/// A trial ends early once the difference is this many standard errors, and otherwise after `LONGEST_TRIAL` subtrees.
const CONVINCING: f64 = 2.5;
const SHORTEST_TRIAL: u32 = 24;
const LONGEST_TRIAL: u32 = 4096;

/// Running means follow about this many of the latest values.
const MEMORY: f32 = 256.0;
const LONG_MEMORY: f32 = 16_384.0;

/// While the memo knows this share of the nodes, branching ignores failure rates. Sub-problems recur only if they are
/// reached in a steady order, which no trial can see: its two sides fill the memo for each other.
const SWEEPING: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tactic {
    effort: u8,
    /// Whether to weight items by their failure rates.
    pub learn: bool,
    pub repack: bool,
    pub leaf: bool,
}

/// The ways in which a rival can differ from a tactic.
const CHANGES: [fn(Tactic) -> Tactic; 6] = [
    |tactic| Tactic { effort: tactic.effort.saturating_sub(1), ..tactic },
    |tactic| Tactic { effort: if tactic.effort == 0 { FULL_EFFORT } else { 0 }, ..tactic },
    |tactic| Tactic { leaf: !tactic.leaf, ..tactic },
    |tactic| Tactic { repack: !tactic.repack, ..tactic },
    |tactic| Tactic { learn: !tactic.learn, ..tactic },
    |tactic| Tactic { effort: (tactic.effort + 1).min(FULL_EFFORT), ..tactic },
];

impl Tactic {
    /// How far to look ahead, or zero for not at all.
    pub fn reach(self) -> u16 {
        REACHES[self.effort as usize]
    }

    fn within(self, allowed: Techniques) -> Tactic {
        Tactic {
            effort: if allowed.look_ahead { self.effort } else { 0 },
            learn: self.learn && allowed.learn,
            repack: self.repack && allowed.repack,
            leaf: self.leaf && allowed.leaf,
        }
    }
}

/// What to do at one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub tactic: Tactic,
    pub memo: bool,
    pub components: bool,
    band: u8,
    /// The number of the trial that the node is in, or zero.
    trial: u16,
    is_rival: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    value: f32,
    samples: f32,
}

impl Mean {
    #[inline]
    fn add(&mut self, value: f32) {
        self.add_among(value, MEMORY);
    }

    #[inline]
    fn add_among(&mut self, value: f32, latest: f32) {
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
struct Trial {
    change: usize,
    rival: Tactic,
    /// The incumbent's, then the rival's.
    samples: [Sample; 2],
    subtrees: u32,
}

/// A technique that is tried at a node and sometimes succeeds.
#[derive(Clone, Copy, Debug, Default)]
struct Gamble {
    cost: Mean,
    success: Mean,
}

impl Gamble {
    fn record(&mut self, work: u64, success: bool) {
        self.cost.add(work as f32);
        self.success.add(f32::from(success));
    }
}

#[derive(Clone, Debug)]
struct Band {
    tactic: Tactic,
    /// The work of a subtree that was not found in the memo.
    subtree: Mean,
    /// The work of looking ahead.
    looking: Mean,
    subtrees: u64,
    trial: Option<Trial>,
    trial_number: u16,
    /// Per change: the number of subtrees at which it is next tried, and the trials that it has lost in a row.
    schedule: [(u64, u32); CHANGES.len()],
    next_trial: u64,
    memo: Gamble,
    components: Gamble,
    visits: u32,
}

#[derive(Debug)]
pub(super) struct Tuner {
    allowed: Techniques,
    stress: bool,
    /// The work at which the warm-up ends.
    warm: u64,
    bands: Vec<Band>,
    /// How often the memo has known a node, in any band.
    hits: Mean,
    random: fastrand::Rng,
}

/// Two bands to each doubling, with a boundary at each power of two.
#[inline]
fn band_of(live_count: usize) -> usize {
    let count = (live_count - 1).max(15);
    let log = count.ilog2() as usize;
    2 * log + (count >> (log - 1) & 1) - 7
}

pub fn env(name: &'static str) -> Option<i64> {
    std::env::var(name).ok().map(|v| v.parse().unwrap())
} // EXPERIMENT
pub static X: std::sync::LazyLock<[Option<i64>; 10]> =
    std::sync::LazyLock::new(|| ["QE", "QF", "QR", "QL", "QM", "QC", "QA", "QB", "QD", "QV"].map(env)); // EXPERIMENT
impl Drop for Tuner {
    fn drop(&mut self) {
        if X[9].is_some() {
            for (i, b) in self.bands.iter().enumerate() {
                if b.visits > 0 {
                    eprintln!(
                        "<={:6} n={:9} w={:12.0} look={:7.0} {:?} memo {:.3}/{:.0} comp {:.3}/{:.0} trials {}",
                        (16..100000).take_while(|&c| band_of(c) <= i).last().unwrap(),
                        b.subtrees,
                        b.subtree.value,
                        b.looking.value,
                        b.tactic,
                        b.memo.success.value,
                        b.memo.cost.value,
                        b.components.success.value,
                        b.components.cost.value,
                        b.trial_number
                    );
                }
            }
        }
    }
} // EXPERIMENT

impl Tuner {
    /// A tuner that knows nothing. The warm-up is longer for a problem of more `entries`.
    pub fn new(allowed: Techniques, stress: Option<u64>, entries: usize) -> Tuner {
        let (warm, random) = (WARM_UP + 20 * entries as u64, fastrand::Rng::with_seed(stress.unwrap_or(0)));
        Tuner { allowed, stress: stress.is_some(), warm, bands: Vec::new(), hits: Mean::default(), random }
    }

    /// The plan for a node with this many live options, after this much work in all.
    #[inline]
    pub fn plan(&mut self, live_count: usize, work: u64, counters: &Counters) -> Plan {
        if self.stress {
            return self.random_plan();
        }
        if work < self.warm {
            let tactic = Tactic {
                effort: 0,
                learn: 8 * counters.dead_ends > counters.nodes,
                repack: live_count > 1024,
                leaf: false,
            };
            return Plan {
                tactic: tactic.within(self.allowed),
                memo: false,
                components: false,
                band: u8::MAX,
                trial: 0,
                is_rival: false,
            };
        }
        let index = band_of(live_count);
        if index >= self.bands.len() {
            self.add_bands(index);
        }
        let memo = self.allowed.memo && self.memo_pays(index);
        let is_sweeping = self.hits.value > SWEEPING;
        let band = &mut self.bands[index];
        band.visits = band.visits.wrapping_add(1);
        let (mut tactic, mut trial, mut is_rival) = (band.tactic, 0, false);
        if let Some(Trial { rival, .. }) = band.trial {
            (trial, is_rival) = (band.trial_number, self.random.bool());
            tactic = if is_rival { rival } else { tactic };
        }
        if is_sweeping {
            tactic.learn = false;
        }
        if counters.dead_ends == 0 {
            tactic.effort = 0;
        }
        // A split saves about the whole subtree.
        let Gamble { cost, success } = band.components;
        let components = self.allowed.components
            && (cost.value < band.subtree.value * (NEGLIGIBLE / 4.0 + success.value / 2.0)
                || band.subtrees == 0
                || band.visits.is_multiple_of(128));
        if let Some(v) = X[0] {
            tactic.effort = v as u8;
        } // EXPERIMENT
        if let Some(v) = X[1] {
            tactic.learn = v == 1;
        } // EXPERIMENT
        if let Some(v) = X[2] {
            tactic.repack = v == 1;
        } // EXPERIMENT
        if let Some(v) = X[3] {
            tactic.leaf = v == 1;
        } // EXPERIMENT
        let memo = X[4].map_or(memo, |v| v > 0 && live_count as i64 >= v); // EXPERIMENT
        let components = X[5].map_or(components, |v| v == 1); // EXPERIMENT
        Plan { tactic, memo, components, band: index as u8, trial, is_rival }
    }

    /// Notes the work of the node's subtree, now that it is finished.
    #[inline]
    pub fn record_subtree(&mut self, plan: Plan, work: u64) {
        let Some(band) = self.bands.get_mut(plan.band as usize) else { return };
        band.subtree.add(work as f32);
        band.subtrees += 1;
        match &mut band.trial {
            Some(trial) if plan.trial == band.trial_number => {
                let (sample, work) = (&mut trial.samples[usize::from(plan.is_rival)], work as f64);
                *sample =
                    Sample { count: sample.count + 1.0, sum: sample.sum + work, squares: sample.squares + work * work };
                trial.subtrees += 1;
                if trial.subtrees.is_multiple_of(SHORTEST_TRIAL) {
                    band.judge();
                }
            }
            None if band.subtrees >= band.next_trial => band.start_trial(plan.band as usize, self.allowed),
            _ => {}
        }
    }

    #[inline]
    pub fn record_look_ahead(&mut self, plan: Plan, work: u64) {
        self.bands.get_mut(plan.band as usize).into_iter().for_each(|band| band.looking.add(work as f32));
    }

    #[inline]
    pub fn record_memo(&mut self, plan: Plan, work: u64, hit: bool) {
        self.hits.add_among(f32::from(hit), LONG_MEMORY);
        self.bands.get_mut(plan.band as usize).into_iter().for_each(|band| band.memo.record(work, hit));
    }

    pub fn record_components(&mut self, plan: Plan, work: u64, found: bool) {
        self.bands.get_mut(plan.band as usize).into_iter().for_each(|band| band.components.record(work, found));
    }

    /// A band that is not using the memo cannot know its own hit rate. Smaller sub-problems recur at least as often as
    /// larger ones, so it goes by those of the bands above too.
    #[inline]
    fn memo_pays(&self, index: usize) -> bool {
        let band = &self.bands[index];
        let hit_rate = self.bands[index..].iter().take(3).map(|band| band.memo.success.value).fold(0.0, f32::max);
        band.subtrees == 0 || band.memo.cost.value < band.subtree.value * (NEGLIGIBLE + hit_rate / (1.01 - hit_rate))
    }

    fn add_bands(&mut self, last: usize) {
        let band = Band {
            tactic: Tactic { effort: FULL_EFFORT, learn: true, repack: true, leaf: true }.within(self.allowed),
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
        };
        self.bands.resize(last + 1, band);
    }

    fn random_plan(&mut self) -> Plan {
        let effort = self.random.u8(..=FULL_EFFORT);
        let [learn, repack, leaf, memo, components] = [2, 2, 4, 1, 2].map(|odds| self.random.u8(..=odds) == 0);
        Plan {
            tactic: Tactic { effort, learn, repack: !repack, leaf }.within(self.allowed),
            memo: (memo || self.random.bool()) && self.allowed.memo,
            components: components && self.allowed.components,
            band: u8::MAX,
            trial: 0,
            is_rival: false,
        }
    }
}

impl Band {
    /// Starts the trial that has been due longest, unless there is nothing to gain from it.
    #[cold]
    fn start_trial(&mut self, index: usize, allowed: Techniques) {
        let change = (0..CHANGES.len()).min_by_key(|&change| self.schedule[change].0).unwrap_or(0);
        let rival = CHANGES[change](self.tactic).within(allowed);
        let cheap = self.looking.value < NEGLIGIBLE * self.subtree.value;
        let pointless = rival == self.tactic
            || rival.effort < self.tactic.effort && cheap
            || rival.leaf != self.tactic.leaf && index > band_of(LEAF_OPTIONS) + 1;
        if pointless {
            self.postpone(change, u64::from(LONGEST_TRIAL).min(self.subtrees));
        } else {
            self.trial_number = self.trial_number.checked_add(1).unwrap_or(1);
            self.trial = Some(Trial { change, rival, samples: Default::default(), subtrees: 0 });
        }
    }

    /// Ends the trial if it has a winner or has gone on long enough.
    #[cold]
    fn judge(&mut self) {
        let Some(Trial { change, rival, samples: [held, new], subtrees }) = self.trial else { return };
        let lead = (held.mean() - new.mean()) / (held.variance_of_mean() + new.variance_of_mean()).sqrt();
        // Early trials are kept short, so that a short search gets through all the changes.
        let long_enough = u64::from(subtrees) >= (self.subtrees / 4).clamp(200, LONGEST_TRIAL.into());
        if !(lead.abs() > CONVINCING || long_enough) {
            return;
        }
        self.trial = None;
        if lead > 1.0 {
            self.tactic = rival;
            // What was best for the other settings may have changed with this one.
            self.schedule
                .iter_mut()
                .for_each(|(due, losses)| (*due, *losses) = ((*due).min(self.subtrees + 4096), *losses / 2));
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
