//! The choice of a route: lines are tried for as long as that costs little beside the sweep that
//! the best of them promises, and then a tree is taken if it is much narrower.

use quadrille_base::{Limits, Sort};

use super::elimination::{Decomposition, ItemGraph};
use super::greedy::{self, Mix, Neighbors};
use super::residue::Residue;
use super::route::{self, Route};

/// Bits' worth of states to each bit of a front's entropy, until that is measured.
pub const FIRST_SLOPE: f64 = 0.85;

/// The share of a sweep's promised work that goes to finding a narrower route.
const PLANNING_SHARE: f64 = 0.15;

/// The most lines that are tried: a narrower front, against the trying.
const MOST_LINES: usize = 60;

/// The most trees that are tried: a narrower front, against the trying.
const MOST_TREES: usize = 30;
/// The work to expect of one tree, for each primary item: trees missed, against trees in vain.
const TREE_WORK_PER_ITEM: f64 = 20_000.0;

/// The most work on trees after the first: a narrower front, against a late start.
const MOST_TREE_WORK: u64 = 100_000_000;

/// How many times cheaper than the line a tree must look: it keeps every state, on one thread.
const TREE_ADVANTAGE: f64 = 3.0;

/// A line of more steps than this gives way to a shallow tree, since its numbers grow with it.
const LONG_LINE: usize = 8192;

/// The widest tree that replaces a long line: shorter numbers, against a wider front.
const LONG_LINE_WIDTH: usize = 6;

#[derive(Debug)]
pub(super) struct Planner {
    neighbors: Neighbors,
    /// The primary items, those of fewest options first.
    by_degree: Vec<u32>,
    best: Route,
    /// The work that `best` promises.
    pub promise: f64,
    tries: usize,
    work: u64,
    random: fastrand::Rng,
}

impl Planner {
    /// Begins with the model's own order.
    pub fn new(residue: &Residue) -> (Planner, u64) {
        let neighbors = Neighbors::new(residue);
        let items = 0..residue.primary_count() as u32;
        let best = Route::new(residue, route::line(items.clone()));
        let mut by_degree = Vec::from_iter(items);
        by_degree.arrange_by_key(|&item| residue.holders[item as usize].len());
        let promise = best.work_from(0, FIRST_SLOPE);
        let work = super::neighbor_work(&residue.problem) + pass_work(residue, &neighbors) / 2;
        let random = fastrand::Rng::with_seed(0);
        (
            Planner {
                neighbors,
                by_degree,
                best,
                promise,
                tries: 0,
                work,
                random,
            },
            work,
        )
    }

    /// Whether more lines are worth trying. `most_work` is the most that a sweep could ever take.
    pub fn wants_more(&self, most_work: f64) -> bool {
        let is_cheap = (self.work as f64) < PLANNING_SHARE * self.promise;
        // A model that is wide in several orders is seldom narrow in the next.
        let most_tries = if self.promise > most_work {
            3
        } else {
            MOST_LINES
        };
        is_cheap && self.tries < most_tries
    }

    /// Tries one more line. Returns the work.
    pub fn try_line(&mut self, residue: &Residue) -> u64 {
        let mut work = pass_work(residue, &self.neighbors);
        let mut mix = Mix {
            widening: 1.0,
            undecided: 0.0,
            lateness: 0.0,
            guide: None,
        };
        let mut pivots = self
            .best
            .forest
            .iter()
            .map(|&(item, _)| item)
            .filter(|&item| self.best.is_pivot[item as usize]);
        let mut any = |choices: &[f32]| choices[self.random.usize(..choices.len())];
        let guide;
        let start = match self.tries % 3 {
            _ if self.tries == 0 => None,
            // Where an order ends is at the edge of the model.
            1 => {
                mix.undecided = if self.tries == 1 {
                    4.0
                } else {
                    any(&[0.0, 1.0, 4.0, 16.0])
                };
                mix.lateness = if self.tries == 1 {
                    0.0
                } else {
                    any(&[0.0, 0.02, 0.2])
                };
                pivots.next_back()
            }
            2 => {
                let rounds = if self.tries == 2 {
                    8
                } else {
                    any(&[1.0, 4.0, 16.0, 40.0]) as usize
                };
                work += 10 * (rounds * self.neighbors.edges) as u64;
                guide = self.neighbors.smooth(&self.best, rounds);
                mix.widening = if self.tries == 2 {
                    0.0
                } else {
                    any(&[0.0, 0.1, 1.0])
                };
                mix.guide = Some(&guide);
                pivots.min_by(|&one, &other| guide[one as usize].total_cmp(&guide[other as usize]))
            }
            _ => {
                mix.undecided = any(&[0.0, 1.0, 4.0]);
                mix.lateness = any(&[0.0, 0.0, 0.02, -0.001]);
                self.random
                    .choice(&self.by_degree[..self.by_degree.len().div_ceil(2)])
                    .copied()
            }
        };
        let starts = start.into_iter().chain(self.by_degree.iter().copied());
        let route = Route::new(
            residue,
            route::line(greedy::order(residue, &self.neighbors, mix, starts)),
        );
        let promise = route.work_from(0, FIRST_SLOPE);
        if promise < self.promise {
            self.best = route;
            self.promise = promise;
        }
        self.tries += 1;
        self.work += work;
        work
    }

    /// The best line, or a tree if that is better. Returns the work too. `patience` scales how long
    /// a line has to be for its numbers alone to call for a tree.
    pub fn finish(mut self, residue: &Residue, limits: &Limits, patience: f64) -> (Route, u64) {
        let mut work = 0;
        let is_long = self.best.len() as f64 > LONG_LINE as f64 * patience;
        let is_dear =
            PLANNING_SHARE * self.promise > TREE_WORK_PER_ITEM * residue.primary_count() as f64;
        // A rule's state cannot be divided among branches.
        let may_branch = residue.problem.constraints.is_empty() && patience.is_finite();
        let graph = ((is_long || is_dear) && may_branch)
            .then(|| ItemGraph::new(&self.neighbors, limits, &mut work))
            .flatten();
        let tree = graph.and_then(|graph| {
            // The numbers along a line grow with its length, so that its cost grows with the
            // square. In a shallow tree few of them are large.
            let most = (LONG_LINE_WIDTH, f64::INFINITY);
            let shallow = is_long.then(|| graph.decompose(0.25, most, &mut self.random, &mut work));
            (shallow.flatten()).or_else(|| self.narrow_tree(&graph, &mut work))
        });
        (
            tree.map_or(self.best, |tree| Route::new(residue, tree.forest)),
            work,
        )
    }

    fn narrow_tree(&mut self, graph: &ItemGraph, work: &mut u64) -> Option<Decomposition> {
        let line_cost = graph.line_cost(&self.best.forest);
        let mut best = graph.decompose(0.0, (usize::MAX, line_cost), &mut self.random, work)?;
        for _ in 1..MOST_TREES {
            if *work as f64 > PLANNING_SHARE * self.promise.min(200.0 * best.cost)
                || *work > MOST_TREE_WORK
            {
                break;
            }
            best = graph
                .decompose(0.0, (usize::MAX, best.cost), &mut self.random, work)
                .unwrap_or(best);
        }
        (best.cost * TREE_ADVANTAGE < line_cost).then_some(best)
    }
}

/// The work to make one line and judge it.
fn pass_work(residue: &Residue, neighbors: &Neighbors) -> u64 {
    (15 * residue.problem.items.len() + 100 * neighbors.edges + 300 * residue.holders.len()) as u64
}
