//! Tree decompositions, by eliminating one vertex after another.
//!
//! The vertices are the primary items, and two are adjacent if they share an option or a secondary
//! item. Eliminating one joins its neighbors to each other, and makes it a child of whichever of
//! them goes next. A sweep from the roots then has those neighbors for its front.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use foldhash::fast::FixedState;
use quadrille_base::{Limits, Sort};

use super::greedy::Neighbors;
use super::route::ItemForest;

/// The most edges of a graph that is decomposed: trees found, against time on dense models.
const MOST_TREE_EDGES: usize = 1 << 22;

/// The most neighbors of a vertex that is eliminated: wide trees, against time on dense models.
const WIDEST_TREE: usize = 32;

/// With more neighbors than this, fill is only guessed: a narrower tree, against finding it.
const EXACT_FILL: usize = 14;

/// The bits' worth of states that each vertex of a front is taken to add.
const WIDTH_BITS: f64 = 1.3;

type Adjacent = HashSet<u32, FixedState>;

#[derive(Debug)]
pub(super) struct ItemGraph {
    adjacent: Vec<Adjacent>,
    limits: Limits,
}

pub(super) struct Decomposition {
    pub forest: ItemForest,
    /// Comparable with [`ItemGraph::line_cost`].
    pub cost: f64,
}

fn cost_of(width: usize) -> f64 {
    (WIDTH_BITS * width as f64).min(300.0).exp2()
}

impl ItemGraph {
    /// Gives nothing for a graph too dense to be worth making.
    pub fn new(neighbors: &Neighbors, limits: &Limits, work: &mut u64) -> Option<ItemGraph> {
        let count = neighbors.of_primary.len();
        let (primaries, secondaries) = neighbors.primaries.split_at(count);
        let edges = neighbors.edges
            + secondaries
                .iter()
                .map(|clique| clique.len().saturating_pow(2))
                .sum::<usize>();
        if edges > MOST_TREE_EDGES.min(8 * WIDEST_TREE * count) {
            return None;
        }
        *work += 40 * edges as u64;
        let mut adjacent = vec![Adjacent::default(); count];
        for (one, others) in (0..).zip(primaries) {
            for &other in others {
                adjacent[one as usize].insert(other);
                adjacent[other as usize].insert(one);
            }
        }
        for clique in secondaries {
            for &one in clique {
                adjacent[one as usize].extend(clique.iter().filter(|&&other| other != one));
            }
        }
        Some(ItemGraph {
            adjacent,
            limits: limits.clone(),
        })
    }

    /// The cost of sweeping in a line, by the narrower side of each cut.
    pub fn line_cost(&self, forest: &ItemForest) -> f64 {
        let mut positions = vec![0; forest.len()];
        (0..)
            .zip(forest)
            .for_each(|(position, &(item, _))| positions[item as usize] = position);
        // Per cut: the change in the vertices behind it, and ahead of it, that have a neighbor
        // across.
        let mut changes = vec![[0i64; 2]; forest.len()];
        for (adjacent, &own) in self.adjacent.iter().zip(&positions) {
            let others = adjacent.iter().map(|&other| positions[other as usize]);
            changes[own][0] += 1;
            changes[others.clone().fold(own, usize::max)][0] -= 1;
            changes[others.fold(own, usize::min)][1] += 1;
            changes[own][1] -= 1;
        }
        let mut sides = [0, 0];
        let cost = |change: [i64; 2]| {
            sides = [sides[0] + change[0], sides[1] + change[1]];
            cost_of(sides[0].min(sides[1]) as usize)
        };
        changes.into_iter().map(cost).sum()
    }

    /// Eliminates by least fill, with ties at random. `balance` is the fill that one more level of
    /// depth is worth. Gives nothing if the tree would be wider or dearer than the most.
    pub fn decompose(
        &self,
        balance: f32,
        (most_width, most_cost): (usize, f64),
        random: &mut fastrand::Rng,
        work: &mut u64,
    ) -> Option<Decomposition> {
        let mut adjacent = self.adjacent.clone();
        let count = adjacent.len();
        let mut heights = vec![0u32; count];
        let mut keys = vec![None; count];
        let mut heap = BinaryHeap::new();
        let mut bags = vec![Vec::new(); count];
        let mut order = Vec::with_capacity(count);
        let mut cost = 0.0;
        let mut changed = Vec::from_iter(0..count as u32);
        while order.len() < count {
            for &vertex in &changed {
                let height = heights[vertex as usize] as f32;
                let key = fill(&adjacent, vertex, work)
                    .map(|fill| (fill as f32 + balance * height + 1.5 * random.f32()).to_bits());
                keys[vertex as usize] = key;
                heap.extend(key.map(|key| Reverse((key, vertex))));
            }
            let mut queued = std::iter::from_fn(|| heap.pop());
            let Reverse((_, vertex)) =
                queued.find(|&Reverse((key, vertex))| keys[vertex as usize] == Some(key))?;
            keys[vertex as usize] = None;
            changed = Vec::from_iter(std::mem::take(&mut adjacent[vertex as usize]));
            changed.arrange();
            cost += cost_of(changed.len());
            let is_stopped = order.len() % 4096 == 4095 && self.limits.check(0).is_err();
            if changed.len() > most_width || cost > most_cost || is_stopped {
                return None;
            }
            for &one in &changed {
                adjacent[one as usize].remove(&vertex);
                adjacent[one as usize].extend(changed.iter().filter(|&&other| other != one));
                heights[one as usize] = heights[one as usize].max(heights[vertex as usize] + 1);
            }
            *work += 300 + 25 * changed.len().pow(2) as u64;
            bags[vertex as usize].clone_from(&changed);
            order.push(vertex);
        }
        Some(Decomposition {
            forest: forest_of(&order, &bags),
            cost,
        })
    }
}

/// The edges that eliminating a vertex would add, unless it has too many neighbors.
fn fill(adjacent: &[Adjacent], vertex: u32, work: &mut u64) -> Option<usize> {
    let own = Some(&adjacent[vertex as usize]).filter(|own| own.len() <= WIDEST_TREE)?;
    if own.len() > EXACT_FILL {
        return Some(own.len().pow(2) / 3);
    }
    *work += 50 + 8 * own.len().pow(2) as u64;
    let lacking = |&one: &u32| {
        own.iter()
            .filter(|&&other| other > one && !adjacent[one as usize].contains(&other))
            .count()
    };
    Some(own.iter().map(lacking).sum())
}

fn forest_of(order: &[u32], bags: &[Vec<u32>]) -> ItemForest {
    let mut ranks = vec![0; order.len()];
    (0..)
        .zip(order)
        .for_each(|(rank, &vertex)| ranks[vertex as usize] = rank);
    let mut children = vec![Vec::new(); order.len()];
    let mut pending = Vec::new();
    for &vertex in order {
        match bags[vertex as usize]
            .iter()
            .min_by_key(|&&other| ranks[other as usize])
        {
            Some(&parent) => children[parent as usize].push(vertex),
            None => pending.push((vertex, None)),
        }
    }
    let mut forest = ItemForest::with_capacity(order.len());
    while let Some((vertex, parent)) = pending.pop() {
        let position = forest.len() as u32;
        // Children that went early have small subtrees. They come first, so that their states go
        // soon.
        pending.extend(
            children[vertex as usize]
                .iter()
                .rev()
                .map(|&child| (child, Some(position))),
        );
        forest.push((vertex, parent));
    }
    forest
}
