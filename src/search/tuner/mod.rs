//! Decides at each node which speed-ups to use, from what they have saved and cost so far.
//!
//! Each speed-up wins several times over on some problems and loses on others, and often wins near
//! the root and loses near the leaves. So nodes are sorted into bands by their number of live
//! options, and each band keeps its own [`Tactic`]. Now and then a band holds a trial: its nodes
//! are dealt at random between that tactic and one that differs in a single setting, and the one
//! whose subtrees take less work stays. The memo and products pay off elsewhere than in the
//! subtree, so they are judged by their hit rates.
//!
//! All of this goes by work counters, never the clock, so a search on one thread is repeatable.

mod band;
mod tactic;
#[cfg(test)]
mod tests;

use quadrille_base::Ledger;
use quadrille_engine::LeafSize;

use super::{Context, Policy, Techniques};
use crate::memo::MEMO_WORK;
use crate::tuner::band::NEGLIGIBLE;
use band::{Band, Mean, Payoff, Side, band_of, most_in};
use tactic::{CHANGES, FULL_EFFORT, Tactic, WIDENING};

/// Work before speed-ups with a start-up cost are used, and more for each entry: small queries'
/// time, against large ones'.
const WARM_UP: u64 = 1_500_000;
const WARM_UP_PER_ENTRY: u64 = 20;
/// The work at which a wide leaf gives up during the warm-up: its speed, against work in vain.
const WARM_UP_LEAF_WORK: u64 = 1_000_000;
/// Look-ups that the memo's whole hit rate follows: steadiness, against following the search.
const HIT_HORIZON: f32 = 16_384.0;
/// The hit rate above which branches go to the earliest item: recurring sub-problems, against
/// narrow branches.
const EARLIEST_HIT_RATE: f32 = 0.15;
/// After so many look-ups at less than this hit rate, far fewer are made: their cost, against noticing
/// a change.
const HOPELESS_MEMO: (f32, f32) = (1000.0, 0.02);
/// Components are looked for at one node in this many even where that has not paid, and at so many
/// before a band knows anything: products missed, against floods in vain.
const COMPONENT_RETRY: u32 = 128;
/// The subtrees after which nodes of a band count as ones that the search can finish.
const SEVERAL_SUBTREES: u64 = 4;

/// What to do at one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decision {
    pub tactic: Tactic,
    pub memo: bool,
    pub product: bool,
    /// Whether to branch on the earliest item.
    pub earliest: bool,
    /// The most work of a wide leaf.
    pub leaf_work: u64,
    /// The band that is to hear how it went, and the node's side in that band's trial.
    band: Option<u8>,
    side: Option<Side>,
}

#[derive(Clone, Debug)]
pub(super) struct Tuner {
    techniques: Techniques,
    /// Whether any technique has a fixed share of the nodes.
    has_fixed: bool,
    /// The work at which the warm-up ends.
    warm: u64,
    /// Until there has been a dead end, look-ahead and failure rates have nothing to save.
    has_failed: bool,
    /// Nodes with more live options than this only branch: they use no memo, product or leaf.
    pub branch_above: usize,
    /// Whether every branch must go by the penalties, for the sake of a branch order.
    pub has_order: bool,
    bands: Vec<Band>,
    /// How often the memo has known a node, in any band.
    hits: Mean,
    random: fastrand::Rng,
}

impl Tuner {
    pub fn new(context: &Context) -> Tuner {
        let techniques = context.settings.techniques;
        let warm_up = WARM_UP + WARM_UP_PER_ENTRY * context.problem.items.len() as u64;
        let Techniques {
            look_ahead,
            failure_rates,
            repack,
            leaf,
            memo,
            earliest,
            products,
            ..
        } = techniques;
        let policies = [
            look_ahead,
            failure_rates,
            repack,
            leaf,
            memo,
            earliest,
            products,
        ];
        Tuner {
            techniques,
            has_fixed: policies
                .iter()
                .any(|policy| matches!(policy, Policy::Percent(_))),
            warm: context.settings.pace.wait(warm_up),
            has_failed: false,
            branch_above: usize::MAX,
            has_order: false,
            bands: Vec::new(),
            hits: Mean::default(),
            random: fastrand::Rng::with_seed(0),
        }
    }

    /// Whether the memo is hitting so often that branches should keep to a steady order. No trial
    /// can see that this pays: its two sides fill the memo for each other.
    pub fn prefers_earliest(&self) -> bool {
        self.hits.value > EARLIEST_HIT_RATE && self.techniques.earliest.is_on()
    }

    /// A copy for another thread, which needs no warm-up of its own.
    pub fn warmed_up(&self) -> Tuner {
        Tuner {
            warm: 0,
            branch_above: usize::MAX,
            ..self.clone()
        }
    }

    /// Keeps to the techniques of the search that it is now part of.
    pub fn keep_to(&mut self, techniques: Techniques) {
        self.techniques = techniques;
        if !techniques.memo.is_on() {
            self.hits = Mean::default();
        }
        for band in &mut self.bands {
            band.tactic = band.tactic.within(&techniques);
        }
    }

    /// The most live options of a band that has finished several subtrees.
    pub fn largest_finished(&self) -> usize {
        let is_known = |band: &Band| band.subtrees >= SEVERAL_SUBTREES;
        self.bands.iter().rposition(is_known).map_or(0, most_in)
    }

    pub fn summary(&self) -> Vec<[u32; 3]> {
        self.bands.iter().map(Band::summary).collect()
    }

    /// Starts from the bands of another search, with no warm-up.
    pub fn adopt(&mut self, bands: &[[u32; 3]]) {
        let bands = bands.iter().take(band_of(u32::MAX as usize) + 1);
        self.bands = bands
            .map(|&summary| Band::from_summary(summary, &self.techniques))
            .collect();
        self.warm = 0;
    }

    /// The decision for a node with this many live options. It gets no wide leaf if they are more
    /// than `widest_leaf`.
    #[inline]
    pub fn decide(&mut self, live_count: usize, widest_leaf: usize, ledger: &Ledger) -> Decision {
        let mut decision = if ledger.work < self.warm {
            self.while_warming_up(live_count, ledger)
        } else {
            self.by_band(live_count, widest_leaf, ledger)
        };
        if self.has_fixed {
            self.fix(&mut decision);
        }
        if self.has_order {
            decision.tactic.failure_rates = true;
            decision.earliest = false;
        }
        if live_count > self.branch_above {
            decision.memo = false;
            decision.product = false;
            decision.tactic.leaf = LeafSize::None;
        }
        decision
    }

    /// Only what has no start-up cost, since small queries end here.
    #[inline]
    fn while_warming_up(&self, live_count: usize, ledger: &Ledger) -> Decision {
        let tactic = Tactic {
            effort: 0,
            failure_rates: 8 * ledger.dead_ends > ledger.nodes,
            repack: live_count > 1024,
            leaf: LeafSize::Chained,
        };
        Decision {
            tactic: tactic.within(&self.techniques),
            memo: false,
            product: false,
            earliest: false,
            leaf_work: WARM_UP_LEAF_WORK,
            band: None,
            side: None,
        }
    }

    #[inline]
    fn by_band(&mut self, live_count: usize, widest_leaf: usize, ledger: &Ledger) -> Decision {
        let index = band_of(live_count);
        if index >= self.bands.len() {
            self.bands.resize(index + 1, Band::new(&self.techniques));
        }
        let memo = self.techniques.memo.is_on() && self.memo_pays(index);
        let earliest = self.prefers_earliest();
        let band = &mut self.bands[index];
        let (mut tactic, mut side) = band.deal(&mut self.random);
        if live_count > widest_leaf {
            side = None;
            if tactic.leaf == LeafSize::Wide {
                tactic = CHANGES[WIDENING](tactic).within(&self.techniques);
            }
        }
        self.has_failed |= ledger.dead_ends > 0;
        if !self.has_failed {
            (tactic.effort, tactic.failure_rates) = (0, false);
        }
        let product = self.techniques.products.is_on() && product_pays(band);
        Decision {
            tactic,
            memo,
            product,
            earliest,
            leaf_work: band.leaf_work(),
            band: Some(index as u8),
            side,
        }
    }

    /// Overrules a decision for the techniques that have a fixed share of the nodes.
    #[cold]
    fn fix(&mut self, decision: &mut Decision) {
        let techniques = self.techniques;
        let effort = self.random.u8(1..=FULL_EFFORT);
        let sizes = [
            LeafSize::Chained,
            LeafSize::Word,
            LeafSize::Wide,
            LeafSize::Wide,
        ];
        let size = sizes[self.random.usize(..sizes.len())];
        let mut draw = |policy| match policy {
            Policy::Percent(percent) => Some(self.random.u8(..100) < percent),
            _ => None,
        };
        if let Some(is_used) = draw(techniques.look_ahead) {
            decision.tactic.effort = if is_used { effort } else { 0 };
        }
        if let Some(is_used) = draw(techniques.leaf) {
            decision.tactic.leaf = if is_used { size } else { LeafSize::None };
            decision.leaf_work = WARM_UP_LEAF_WORK;
        }
        for (policy, is_used) in [
            (techniques.failure_rates, &mut decision.tactic.failure_rates),
            (techniques.repack, &mut decision.tactic.repack),
            (techniques.memo, &mut decision.memo),
            (techniques.earliest, &mut decision.earliest),
            (techniques.products, &mut decision.product),
        ] {
            *is_used = draw(policy).unwrap_or(*is_used);
        }
    }

    /// Notes the work of the node's subtree, now that it is finished.
    #[inline]
    pub fn record_subtree(&mut self, decision: Decision, work: u64, may_be_wide: bool) {
        if let Some(index) = decision.band.map(usize::from) {
            let (below, own) = self.bands.split_at_mut(index);
            if own[0].record(decision.side, work) {
                // What a wide leaf lacks costs more in a larger subtree.
                let is_wide_hopeless = below
                    .iter()
                    .rev()
                    .take(2)
                    .any(Band::finds_wide_leaves_far_worse);
                own[0].start_trial(index, &self.techniques, may_be_wide && !is_wide_hopeless);
            }
        }
    }

    #[inline]
    pub fn record_look_ahead(&mut self, decision: Decision, work: u64) {
        if let Some(band) = self.band(decision) {
            band.looking.add(work as f32);
        }
    }

    /// A look-up that misses will be followed by a store.
    #[inline]
    pub fn record_memo(&mut self, decision: Decision, work: u64, is_hit: bool) {
        self.hits.add_among(f32::from(is_hit), HIT_HORIZON);
        if let Some(band) = self.band(decision) {
            band.memo.record(work + MEMO_WORK, is_hit);
        }
    }

    pub fn record_product(&mut self, decision: Decision, work: u64, is_found: bool) {
        if let Some(band) = self.band(decision) {
            band.product.record(work, is_found);
        }
    }

    #[inline]
    fn band(&mut self, decision: Decision) -> Option<&mut Band> {
        decision
            .band
            .map(|index| &mut self.bands[usize::from(index)])
    }

    /// A band that is not using the memo cannot know its own hit rate. Smaller sub-problems recur
    /// at least as often as larger ones, so it goes by those of the bands above too.
    #[inline]
    fn memo_pays(&self, index: usize) -> bool {
        let band = &self.bands[index];
        let hit_rates = self.bands[index..]
            .iter()
            .take(3)
            .map(|band| band.memo.success.value);
        let hit_rate = hit_rates.fold(0.0, f32::max);
        let is_hopeless = self.hits.samples > HOPELESS_MEMO.0 && self.hits.value < HOPELESS_MEMO.1;
        let hope = if is_hopeless {
            NEGLIGIBLE / 8.0
        } else {
            NEGLIGIBLE
        };
        let saving = band.subtree.value * (hope + hit_rate / (1.01 - hit_rate));
        band.subtrees == 0 || band.memo.cost.value < saving
    }
}

/// A product saves about the whole subtree. Before any subtree is finished, as on the first way
/// down a huge model, the looking goes on only while it succeeds.
#[inline]
fn product_pays(band: &Band) -> bool {
    let Payoff { cost, success } = band.product;
    let is_promising = match band.subtrees {
        0 => band.visits <= COMPONENT_RETRY || success.value > 0.25,
        _ => cost.value < band.subtree.value * (NEGLIGIBLE / 4.0 + success.value / 2.0),
    };
    is_promising || band.visits.is_multiple_of(COMPONENT_RETRY)
}
