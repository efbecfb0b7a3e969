//! The search for all of a graph's automorphisms, as far as they move options.
//!
//! The *first path* singles out one vertex after another, until each has a cell of its own. Then,
//! from its last step back to its first, every other vertex of that step's cell is tried in the
//! place of the one chosen, with backtracking, unless the automorphisms so far give the answer.
//! Hashes only cut the search short where they differ. Each mapping is checked edge by edge.

use std::ops::Range;

use foldhash::HashSet;
use quadrille_base::{Budget, StopReason};

use super::partition::Partition;
use super::{Graph, Orbits, Permutation};

/// A step of the first path.
#[derive(Debug)]
struct Step {
    /// The partition before it.
    mark: usize,
    cell: Range<usize>,
    vertex: u32,
    trace: Vec<u64>,
}

/// A step of another path.
struct Attempt {
    mark: usize,
    /// The vertex being tried.
    vertex: u32,
    /// The others to try, once the first has failed.
    untried: Option<Vec<u32>>,
}

#[derive(Debug)]
pub struct Automorphisms<'a> {
    partition: Partition<'a>,
    steps: Vec<Step>,
    base_length: usize,
    /// The order of the vertices at the end of the first path.
    leaf: Vec<u32>,
    /// Those found so far.
    pub generators: Vec<Permutation>,
    /// For each option of the base that is done, the last first: how many generators there were.
    pub generator_counts: Vec<usize>,
}

impl<'a> Automorphisms<'a> {
    /// Follows the first path.
    pub fn new(graph: &'a Graph, budget: &mut Budget) -> Result<Automorphisms<'a>, StopReason> {
        let options = 0..graph.option_count;
        Automorphisms::within(Partition::exact(graph, budget)?, &[options], budget)
    }

    /// The same, for those that keep each cell of a partition. It will find only enough of them to
    /// do all that they can to the options at some places, the `focus`.
    pub(super) fn within(
        mut partition: Partition<'a>,
        focus: &[Range<usize>],
        budget: &mut Budget,
    ) -> Result<Automorphisms<'a>, StopReason> {
        let mut steps = Vec::new();
        let is_shared = |cell: &Range<usize>| cell.len() > 1;
        // Large cells make a short base.
        while let Some(cell) = focus
            .iter()
            .flat_map(|places| partition.cells_in(places.clone()))
            .max_by_key(Range::len)
            .filter(is_shared)
        {
            budget.spend(focus.iter().map(|places| 4 * places.len()).sum())?;
            steps.push(Step::take(&mut partition, cell, budget)?);
        }
        let base_length = steps.len();
        // Options come first, so items that have the same options are told apart last.
        let mut rest = 0..partition.order.len();
        while let Some(cell) = { partition.cells_in(rest.clone()).find(is_shared) } {
            rest.start = cell.start;
            steps.push(Step::take(&mut partition, cell, budget)?);
        }
        Ok(Automorphisms {
            leaf: partition.order.clone(),
            partition,
            steps,
            base_length,
            generators: Vec::new(),
            generator_counts: Vec::new(),
        })
    }

    /// Some options that no automorphism keeps in place, unless it keeps all those of the focus.
    pub fn base(&self) -> Vec<u32> {
        let steps = self.steps[..self.base_length].iter();
        steps.map(|step| step.vertex).collect()
    }

    /// The most permutations of the options that they can be.
    pub fn order_bound(&self) -> f64 {
        let cells = self.steps.iter().map(|step| &step.cell);
        let of_options = cells.filter(|cell| cell.start < self.partition.graph.option_count);
        of_options.map(|cell| cell.len() as f64).product()
    }

    /// Finds the generators. If it is stopped, it keeps those that it has.
    pub fn search(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        let option_count = self.partition.graph.option_count;
        let mut orbits = Orbits::new(option_count);
        for depth in (0..self.base_length).rev() {
            let step = &self.steps[depth];
            let chosen = step.vertex as usize;
            self.partition.undo(step.mark);
            // Generators that lead to the last of the base make shallow Schreier trees.
            let later = self.steps[depth..self.base_length].iter().rev();
            let mut members = Vec::from_iter(later.map(|later| later.vertex));
            members.retain(|&vertex| self.partition.cell_of(vertex) == step.cell);
            members.extend(&self.partition.order[step.cell.clone()]);
            budget.spend(10 * members.len())?;
            // The least members of the orbits that need no try.
            let mut known = HashSet::from_iter([orbits.first(chosen)]);
            for vertex in members {
                if !known.insert(orbits.first(vertex as usize)) {
                    continue;
                }
                if let Some(generator) = self.replace(depth, vertex, budget)? {
                    budget.hold(Permutation::bytes(option_count))?;
                    budget.spend(10 * option_count)?;
                    orbits.join_under(&generator);
                    known = known.iter().map(|&member| orbits.first(member)).collect();
                    self.generators.push(generator);
                }
            }
            self.generator_counts.push(self.generators.len());
        }
        Ok(())
    }

    /// An automorphism that keeps the vertices of the steps before `depth` in place, and takes that
    /// step's to `vertex`.
    fn replace(
        &mut self,
        depth: usize,
        vertex: u32,
        budget: &mut Budget,
    ) -> Result<Option<Permutation>, StopReason> {
        let mark = self.partition.mark();
        let mut attempts = vec![Attempt {
            mark,
            vertex,
            untried: Some(Vec::new()),
        }];
        let mut found = None;
        while let Some(attempt) = attempts.last() {
            let next = depth + attempts.len();
            let step = &self.steps[next - 1];
            if step.repeat(&mut self.partition, attempt.vertex, budget)? {
                let is_leaf = next == self.steps.len();
                if is_leaf || attempts.len().is_power_of_two() {
                    found = self.guess(budget)?;
                }
                if found.is_some() {
                    break;
                }
                if !is_leaf {
                    attempts.push(self.first_attempt(&self.steps[next]));
                    continue;
                }
            }
            self.backtrack(depth, &mut attempts, budget)?;
        }
        self.partition.undo(mark);
        Ok(found)
    }

    /// The first path's own vertex is tried first, so that generators move little.
    fn first_attempt(&self, step: &Step) -> Attempt {
        let is_there = self.partition.cell_of(step.vertex) == step.cell;
        Attempt {
            mark: self.partition.mark(),
            vertex: match is_there {
                true => step.vertex,
                false => self.partition.order[step.cell.start],
            },
            untried: None,
        }
    }

    /// Moves the last attempt that has another vertex on to that, and drops those after it.
    fn backtrack(
        &mut self,
        depth: usize,
        attempts: &mut Vec<Attempt>,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        while let Some(mut attempt) = attempts.pop() {
            self.partition.undo(attempt.mark);
            let step = &self.steps[depth + attempts.len()];
            let mut untried = match attempt.untried {
                Some(untried) => untried,
                None => self.rivals(step, attempt.vertex, attempts, budget)?,
            };
            if let Some(vertex) = untried.pop() {
                attempt.vertex = vertex;
                attempt.untried = Some(untried);
                attempts.push(attempt);
                break;
            }
        }
        Ok(())
    }

    /// The members of a step's cell to try after one has `failed`: one of each other orbit, under
    /// the generators that keep the earlier attempts' vertices in place.
    fn rivals(
        &self,
        step: &Step,
        failed: u32,
        earlier: &[Attempt],
        budget: &mut Budget,
    ) -> Result<Vec<u32>, StopReason> {
        let option_count = self.partition.graph.option_count;
        if failed as usize >= option_count {
            // These differ only in name.
            return Ok(Vec::new());
        }
        let members = &self.partition.order[step.cell.clone()];
        let mut orbits = Orbits::new(option_count);
        budget.spend(option_count + self.generators.len() * earlier.len())?;
        for generator in &self.generators {
            if !earlier.iter().any(|other| generator.moves(other.vertex)) {
                budget.spend(10 * members.len())?;
                let members = members.iter().map(|&member| member as usize);
                orbits.join(members, |member| generator.image(member as u32) as usize);
            }
        }
        let mut known = HashSet::from_iter([orbits.first(failed as usize)]);
        let is_new = |&member: &u32| known.insert(orbits.first(member as usize));
        Ok(members.iter().copied().filter(is_new).collect())
    }

    /// The mapping that the cells of one vertex give, if that is an automorphism when it moves the
    /// others as little as it can.
    fn guess(&self, budget: &mut Budget) -> Result<Option<Permutation>, StopReason> {
        let graph = self.partition.graph;
        budget.spend(12 * graph.vertex_count() + 2 * graph.size())?;
        let mut mapping = vec![u32::MAX; self.leaf.len()];
        let mut sources = vec![None; self.leaf.len()];
        for cell in self.partition.cells_in(0..self.leaf.len()) {
            if cell.len() == 1 {
                let image = self.partition.order[cell.start];
                mapping[self.leaf[cell.start] as usize] = image;
                sources[image as usize] = Some(self.leaf[cell.start]);
            }
        }
        // A vertex with no image yet closes the chain of images that leads to it.
        for (vertex, image) in (0..).zip(&mut mapping) {
            if *image == u32::MAX {
                let chain = std::iter::successors(Some(vertex), |&link| sources[link as usize]);
                *image = chain.last().unwrap_or(vertex);
            }
        }
        let is_kept = graph.is_kept_by(&mapping);
        Ok(is_kept.then(|| Permutation::new(&mapping[..graph.option_count])))
    }
}

impl Step {
    /// Singles out a member of a cell.
    fn take(
        partition: &mut Partition<'_>,
        cell: Range<usize>,
        budget: &mut Budget,
    ) -> Result<Step, StopReason> {
        let mark = partition.mark();
        let vertex = partition.order[cell.start];
        let mut trace = Vec::new();
        let record = |hash| {
            trace.push(hash);
            true
        };
        partition.single_out(vertex, record, budget)?;
        Ok(Step {
            mark,
            cell,
            vertex,
            trace,
        })
    }

    /// Singles out another vertex, and says whether that went the same way.
    fn repeat(
        &self,
        partition: &mut Partition<'_>,
        vertex: u32,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let mut trace = self.trace.iter();
        Ok(partition.cell_of(vertex) == self.cell
            && partition.single_out(vertex, |hash| trace.next() == Some(&hash), budget)?
            && trace.next().is_none())
    }
}
