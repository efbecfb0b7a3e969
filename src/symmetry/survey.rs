//! Which item a sub-problem's symmetry can best divide it by, as far as refinement can tell.
//!
//! Cells are unions of orbits, so what they promise may not all be there. Only the automorphisms
//! that matter to the item's options are then looked for.

use std::ops::Range;

use quadrille_base::{Budget, Sort, StopReason, common_divisor};

use super::partition::Partition;
use super::{Automorphisms, Graph, Permutation, VertexKind};

/// The most patterns that one orbit may have: using all of a group, against going through them.
const MOST_PATTERNS: usize = 1024;
/// How much less a gain by patterns is worth, since they fix the top of the search. It counts once
/// against a plain branch, and twice against a simple plan.
const PATTERN_HANDICAP: f64 = 1.4;
/// The items, or subgroups, that are tried for a division: fewer classes, against the work.
pub(super) const CANDIDATES: usize = 16;

/// A way to divide. Options are named by their vertices.
#[derive(Clone, Debug)]
pub struct DivisionPlan {
    item: u32,
    /// Whether it uses only the symmetries that keep the item in place.
    holds_item: bool,
    /// Whether it does, and the item takes just one option. Then each option is a whole pattern.
    pub is_simple: bool,
    pub options: Vec<u32>,
    /// About how likely a solution is to have any one of them.
    pub chance: f64,
    /// The orders of group for which it is to be followed.
    pub orders: Range<f64>,
    /// About how many branches of a plain search the classes are worth.
    score: f64,
}

#[derive(Debug)]
pub struct Survey<'a> {
    partition: Partition<'a>,
    /// One of each cell of the items that need options, those with the fewest ways first.
    items: Vec<Candidate>,
}

#[derive(Debug)]
struct Candidate {
    item: u32,
    options: Vec<u32>,
    /// The least and the most of them that it takes, roughly if they have weights.
    needed: usize,
    allowed: usize,
}

impl Candidate {
    fn new(graph: &Graph, item: u32) -> Option<Candidate> {
        let VertexKind::Primary(lower @ 1.., upper) = graph.kinds[item as usize] else {
            return None;
        };
        let options = graph.options_of(item);
        let count = |limit: u128| limit.min(options.len() as u128) as usize;
        Some(Candidate {
            item,
            needed: count(lower),
            allowed: count(upper),
            options,
        })
    }

    fn ways(&self) -> usize {
        self.options.len() + 1 - self.needed
    }
}

impl<'a> Survey<'a> {
    pub fn new(graph: &'a Graph, budget: &mut Budget) -> Result<Survey<'a>, StopReason> {
        let partition = Partition::new(graph, budget)?;
        let mut items = Vec::new();
        if partition.cells_in(0..graph.option_count).count() < graph.option_count {
            budget.spend(4 * graph.size())?;
            let cells = partition.cells_in(graph.option_count..graph.vertex_count());
            let firsts = cells.flat_map(|cell| partition.order[cell].iter().min());
            items.extend(firsts.filter_map(|&item| Candidate::new(graph, item)));
            // Of equal items, one whose options meet many others makes the smallest search.
            let reach = |option| -> usize {
                let hubs = graph.neighbors(option).iter();
                hubs.map(|&hub| graph.neighbors(hub).len()).sum()
            };
            let reaches = Vec::from_iter((0..graph.option_count as u32).map(reach));
            items.arrange_by_cached_key(|candidate| {
                let reach: usize = candidate
                    .options
                    .iter()
                    .map(|&it| reaches[it as usize])
                    .sum();
                (candidate.ways(), std::cmp::Reverse(reach), candidate.item)
            });
        }
        Ok(Survey { partition, items })
    }

    /// The ways of the best plain branch.
    pub fn plain_ways(&self) -> usize {
        self.items.first().map_or(0, Candidate::ways)
    }

    /// Options that can be left out if the count is multiplied by the number returned. That is so
    /// where an item takes a fixed number of options, and each is one of several equal ones that
    /// exclude each other.
    pub fn spare_twins(&self) -> Option<(Vec<u32>, u64)> {
        let graph = self.partition.graph;
        self.items.iter().find_map(|candidate| {
            let needed = candidate.needed as u128;
            let has_twin = |&option: &u32| {
                let alike = self.partition.order[self.partition.cell_of(option)].iter();
                let mut others = alike.filter(|&&other| other != option);
                others.any(|&other| graph.neighbors(other) == graph.neighbors(option))
            };
            if graph.kinds[candidate.item as usize] != VertexKind::Primary(needed, needed)
                || !candidate.options.iter().take(4).all(has_twin)
                || graph.neighbors(candidate.item) != candidate.options
            {
                return None;
            }
            let key = |&option: &u32| (graph.kinds[option as usize], graph.neighbors(option));
            let mut options = candidate.options.clone();
            options.arrange_by_key(key);
            let sets = Vec::from_iter(options.chunk_by(|one, other| key(one) == key(other)));
            let size = |set: &[u32]| {
                if graph.excludes_twins(set[0]) {
                    set.len()
                } else {
                    1
                }
            };
            let divisor = common_divisor(sets.iter().map(|set| size(set) as u64));
            let times = divisor.checked_pow(needed as u32).filter(|&n| n > 1)?;
            let spare = sets
                .iter()
                .flat_map(|set| &set[set.len() / divisor as usize..]);
            Some((spare.copied().collect(), times))
        })
    }

    /// The plans to try: the best one, and the best simple one if that is another.
    pub fn plans(
        &mut self,
        is_simple_only: bool,
        budget: &mut Budget,
    ) -> Result<Vec<DivisionPlan>, StopReason> {
        let mut plans = Vec::new();
        let mut hopes = Vec::new();
        for (index, candidate) in self.items.iter().enumerate() {
            budget.spend(30 * candidate.options.len())?;
            plans.extend(self.plan(candidate, false));
            if self.partition.cell_of(candidate.item).len() > 1 {
                // Holding an item in place can only split cells.
                hopes.push((
                    self.cells_of(&candidate.options).len(),
                    candidate.item,
                    index,
                ));
            }
        }
        plans.retain(|plan| plan.is_simple || !is_simple_only);
        hopes.arrange();
        for &(least, _, index) in hopes.iter().take(CANDIDATES) {
            let best = plans.iter().filter(|plan| plan.is_simple);
            let best = best.fold(self.plain_ways() as f64, |best, plan| plan.score.min(best));
            if least as f64 <= best {
                let mark = self.partition.mark();
                let candidate = &self.items[index];
                self.partition
                    .single_out(candidate.item, |_| true, budget)?;
                plans.extend(self.plan(candidate, true));
                self.partition.undo(mark);
            }
        }
        plans.retain(|plan| plan.is_simple || !is_simple_only);
        // Of simple plans, the earliest keeps to one part of the model, and so keeps most symmetry.
        let rank = |plan: &DivisionPlan| match plan.is_simple {
            true => (plan.score, Some(plan.item)),
            false => (plan.score * PATTERN_HANDICAP, None),
        };
        let best = |is_simple| {
            let of_kind = plans.iter().filter(|plan| plan.is_simple == is_simple);
            of_kind.reduce(|best, plan| if rank(plan) < rank(best) { plan } else { best })
        };
        let simple = best(true);
        let other =
            best(false).filter(|other| simple.is_none_or(|simple| rank(other) < rank(simple)));
        Ok(other.into_iter().chain(simple).cloned().collect())
    }

    /// The cells that some options are in, each with how many of them it has.
    fn cells_of(&self, options: &[u32]) -> Vec<(Range<usize>, usize)> {
        let cells = sorted_cells(&self.partition, options);
        let runs = cells.chunk_by(|one, other| one == other);
        runs.map(|run| (run[0].clone(), run.len())).collect()
    }

    /// The plan for an item under the partition as it is, if it promises to beat a plain branch.
    fn plan(&self, candidate: &Candidate, holds_item: bool) -> Option<DivisionPlan> {
        let graph = self.partition.graph;
        let images = self.partition.cell_of(candidate.item).len();
        let cells = self.cells_of(&candidate.options);
        let is_simple =
            images == 1 && graph.kinds[candidate.item as usize] == VertexKind::Primary(1, 1);
        let score = if is_simple {
            cells.len() as f64
        } else {
            let has_few_patterns = |(cell, own): &(Range<usize>, usize)| {
                let patterns = subsets(*own, candidate.allowed).powi(images as i32);
                patterns.min((cell.len() as f64).exp2()) <= MOST_PATTERNS as f64
            };
            if !cells.iter().all(has_few_patterns) {
                return None;
            }
            let part = |(cell, own): &(Range<usize>, usize)| *own as f64 / cell.len() as f64;
            let part = cells.iter().map(part).sum::<f64>() / candidate.options.len() as f64;
            PATTERN_HANDICAP * part * candidate.ways() as f64
        };
        (score < self.plain_ways() as f64).then(|| DivisionPlan {
            item: candidate.item,
            holds_item,
            is_simple,
            options: candidate.options.clone(),
            chance: candidate.needed as f64 / (candidate.options.len() + 1) as f64,
            orders: 0.0..f64::INFINITY,
            score,
        })
    }

    /// Automorphisms that do to the plan's options all that any can, or as many as half of the
    /// budget finds. They come with a bound on the order of the group that they are part of.
    pub fn generators(
        &self,
        plan: &DivisionPlan,
        budget: &mut Budget,
    ) -> Result<(Vec<Permutation>, f64), StopReason> {
        if plan.orders.is_empty() {
            return Ok((Vec::new(), 1.0));
        }
        budget.spend(10 * self.partition.order.len())?;
        let mut partition = self.partition.clone();
        if plan.holds_item {
            partition.single_out(plan.item, |_| true, budget)?;
        }
        let mut focus = sorted_cells(&partition, &plan.options);
        focus.dedup();
        let mut found = Automorphisms::within(partition, &focus, budget)?;
        let order = found.order_bound().min(f64::MAX);
        if plan.orders.contains(&order) {
            budget.with_half(|budget| found.search(budget));
        }
        Ok((found.generators, order))
    }
}

/// The cell of each of some options, in the order of the cells.
fn sorted_cells(partition: &Partition<'_>, options: &[u32]) -> Vec<Range<usize>> {
    let start = |&option: &u32| partition.cell_of(option).start as u32;
    let mut starts = Vec::from_iter(options.iter().map(start));
    starts.sort_unstable();
    Vec::from_iter(
        starts
            .iter()
            .map(|&start| partition.cell_at(start as usize)),
    )
}

/// The number of subsets of `count` things that have at most `most`.
fn subsets(count: usize, most: usize) -> f64 {
    let sizes = (0..most.min(count)).scan(1.0, |subsets, size| {
        *subsets *= (count - size) as f64 / (size + 1) as f64;
        Some(*subsets)
    });
    1.0 + sizes.sum::<f64>()
}
