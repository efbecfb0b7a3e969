//! Decides at each node which speed-ups to use, from what they have saved and cost so far.
//!
//! Each speed-up wins several times over on some problems and loses on others, and often wins near
//! the root and loses near the leaves. So nodes are sorted into bands by their number of live
//! options, and each band keeps its own [`Tactic`]. Now and then a band holds a trial: its nodes
//! are dealt at random between that tactic and one that differs in a single setting, and the one
//! whose subtrees take less work stays. The memo and the search for independent parts pay off
//! elsewhere than in the subtree, so they are judged by their hit rates.
//!
//! All of this goes by work counters, never the clock, so a search on one thread is repeatable.

mod band;
mod tactic;

use super::settings::Techniques;
use crate::engine::Counters;
use band::{Band, Gamble, Mean, NEGLIGIBLE, Trial, band_of};
use tactic::{FULL_EFFORT, Tactic};

/// Work before any speed-up that has a start-up cost is considered. Small queries end before this.
const WARM_UP: u64 = 1_500_000;

/// The hit rate of the memo as a whole follows this many of the latest nodes.
const LONG_MEMORY: f32 = 16_384.0;

/// While the memo knows this share of the nodes, branching sweeps through the items. Sub-problems
/// recur only if they are reached in a steady order, which no trial can see: its two sides fill the
/// memo for each other.
const SWEEPING: f32 = 0.15;

/// What to do at one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub tactic: Tactic,
    pub memo: bool,
    pub components: bool,
    pub sweep: bool,
    band: u8,
    /// The number of the trial that the node is in, or zero.
    trial: u16,
    is_rival: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Tuner {
    allowed: Techniques,
    stress: bool,
    /// The work at which the warm-up ends.
    warm: u64,
    /// Until there has been a dead end, look-ahead has nothing to save.
    has_failed: bool,
    bands: Vec<Band>,
    /// How often the memo has known a node, in any band.
    hits: Mean,
    random: fastrand::Rng,
}

impl Tuner {
    /// A tuner that knows nothing. The warm-up is longer for a problem of more `entries`.
    pub fn new(allowed: Techniques, stress: Option<u64>, entries: usize) -> Tuner {
        let (warm, random) = (
            WARM_UP + 20 * entries as u64,
            fastrand::Rng::with_seed(stress.unwrap_or(0)),
        );
        Tuner {
            allowed,
            stress: stress.is_some(),
            warm,
            has_failed: false,
            bands: Vec::new(),
            hits: Mean::default(),
            random,
        }
    }

    pub fn is_sweeping(&self) -> bool {
        self.hits.value > SWEEPING
    }

    /// A copy for another thread, which needs no warm-up of its own.
    pub fn fork(&self) -> Tuner {
        Tuner {
            warm: 0,
            ..self.clone()
        }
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
                sweep: false,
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
        let sweep = self.is_sweeping();
        let band = &mut self.bands[index];
        band.visits = band.visits.wrapping_add(1);
        let (mut tactic, mut trial, mut is_rival) = (band.tactic, 0, false);
        if let Some(Trial { rival, .. }) = band.trial {
            (trial, is_rival) = (band.trial_number, self.random.bool());
            tactic = if is_rival { rival } else { tactic };
        }
        self.has_failed |= counters.dead_ends > 0;
        if !self.has_failed {
            tactic.effort = 0;
        }
        // A split saves about the whole subtree.
        let Gamble { cost, success } = band.components;
        let components = self.allowed.components
            && (cost.value < band.subtree.value * (NEGLIGIBLE / 4.0 + success.value / 2.0)
                || band.subtrees == 0
                || band.visits.is_multiple_of(128));
        Plan {
            tactic,
            memo,
            components,
            sweep,
            band: index as u8,
            trial,
            is_rival,
        }
    }

    /// Notes the work of the node's subtree, now that it is finished.
    #[inline]
    pub fn record_subtree(&mut self, plan: Plan, work: u64) {
        if let Some(band) = self.bands.get_mut(plan.band as usize) {
            band.record(plan, work, self.allowed);
        }
    }

    #[inline]
    pub fn record_look_ahead(&mut self, plan: Plan, work: u64) {
        self.bands
            .get_mut(plan.band as usize)
            .into_iter()
            .for_each(|band| band.looking.add(work as f32));
    }

    #[inline]
    pub fn record_memo(&mut self, plan: Plan, work: u64, hit: bool) {
        self.hits.add_among(f32::from(hit), LONG_MEMORY);
        self.bands
            .get_mut(plan.band as usize)
            .into_iter()
            .for_each(|band| band.memo.record(work, hit));
    }

    pub fn record_components(&mut self, plan: Plan, work: u64, found: bool) {
        self.bands
            .get_mut(plan.band as usize)
            .into_iter()
            .for_each(|band| band.components.record(work, found));
    }

    /// A band that is not using the memo cannot know its own hit rate. Smaller sub-problems recur
    /// at least as often as larger ones, so it goes by those of the bands above too.
    #[inline]
    fn memo_pays(&self, index: usize) -> bool {
        let band = &self.bands[index];
        let hit_rate = self.bands[index..]
            .iter()
            .take(3)
            .map(|band| band.memo.success.value)
            .fold(0.0, f32::max);
        band.subtrees == 0
            || band.memo.cost.value
                < band.subtree.value * (NEGLIGIBLE + hit_rate / (1.01 - hit_rate))
    }

    fn add_bands(&mut self, last: usize) {
        self.bands.resize(last + 1, Band::new(self.allowed));
    }

    fn random_plan(&mut self) -> Plan {
        let effort = self.random.u8(..=FULL_EFFORT);
        let [learn, repack, leaf, memo, components] =
            [2, 2, 4, 1, 2].map(|odds| self.random.u8(..=odds) == 0);
        Plan {
            tactic: Tactic {
                effort,
                learn,
                repack: !repack,
                leaf,
            }
            .within(self.allowed),
            memo: (memo || self.random.bool()) && self.allowed.memo,
            sweep: self.random.u8(..4) == 0 && self.allowed.memo,
            components: components && self.allowed.components,
            band: u8::MAX,
            trial: 0,
            is_rival: false,
        }
    }
}
