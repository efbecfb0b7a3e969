//! Counting the classes: by Burnside's lemma wherever the group is small, and otherwise one by one.
//!
//! A group of middling size takes a while to sort by conjugacy, and the term of an element that
//! moves little is as hard as the plain count. Where that may cost more than visiting the classes,
//! the lemma is only tried now and then, with as much work as there has been so far.

use std::sync::Arc;

use quadrille_base::{Choice, Count, Problem, Question, StopReason};
use quadrille_symmetry::Group;

use super::Query;
use crate::solver::distinct::quotient::{quotient, tied};
use crate::solver::distinct::tree::Arrival;
use crate::solver::{Error, Solver};

/// The largest group that gets Burnside's lemma at once: no visits, against sorting its elements.
const MOST_BURNSIDE_ELEMENTS: u64 = 50_000;
/// The largest that gets it below the root, where there are many groups to sort.
const MOST_INNER_BURNSIDE_ELEMENTS: u64 = 128;
/// The memory that sorting takes for each element.
const BURNSIDE_BYTES_PER_ELEMENT: u64 = 32;
/// The most terms that are as hard as the plain count, if the lemma is to be used at once.
const MOST_HARD_TERMS: usize = 8;

impl Query {
    pub fn count(&mut self, solver: &mut Solver<'_>) -> Result<Count, Error> {
        let outcome = self.count_classes(solver);
        self.end(solver, outcome)?;
        Ok(self.found.clone())
    }

    fn count_classes(&mut self, solver: &mut Solver<'_>) -> Result<(), StopReason> {
        let mut next_try = self
            .work()
            .saturating_add(self.subject.group.sorting_work())
            .saturating_add(1);
        loop {
            if self.work() >= next_try {
                if let Some(classes) = self.try_whole_group(solver)? {
                    self.found = classes;
                    return Ok(());
                }
                next_try = self.work().saturating_mul(3);
            }
            if self.next_of_leaf(solver)? {
                continue;
            }
            match self.step(solver)? {
                Arrival::End => return Ok(()),
                Arrival::Node if self.tree.is_exclusive() => {
                    if self.try_node(solver)? && self.tree.is_at_root() {
                        return Ok(());
                    }
                }
                Arrival::Leaf if self.tree.is_exclusive() => {
                    let problem = Arc::clone(&self.subject.problem);
                    let cube = self.tree.cube(&self.subject);
                    let count = self.count_under(solver, &problem, cube, u64::MAX)?;
                    self.found += count.expect("it has no limit of its own");
                }
                Arrival::Leaf => self.begin_node(solver, Question::Visit),
                Arrival::Solution => drop(self.accept_taken()?),
                Arrival::Node | Arrival::Between => {}
            }
        }
    }

    /// All the work so far.
    fn work(&self) -> u64 {
        let under_way = self.run.as_ref().map_or(0, |run| run.schedule.work());
        u64::MAX - self.budget.work_left() + self.work + under_way
    }

    /// Counts the classes of the tree's node, if its group is small. Says whether it has.
    fn try_node(&mut self, solver: &mut Solver<'_>) -> Result<bool, StopReason> {
        let most = match self.tree.is_at_root() {
            true => MOST_BURNSIDE_ELEMENTS,
            false => MOST_INNER_BURNSIDE_ELEMENTS,
        };
        if self.tree.group().order() <= most {
            let group = self.tree.group().clone();
            let cube = self.tree.cube(&self.subject);
            if let Some(classes) = self.by_burnside(solver, &group, &cube, u64::MAX)? {
                self.found += classes;
                self.tree.close();
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All the classes, unless their terms take more work than there has been so far.
    fn try_whole_group(&mut self, solver: &mut Solver<'_>) -> Result<Option<Count>, StopReason> {
        let group = self.subject.group.clone();
        let cube = self.subject.assumptions.clone();
        let most_work = self.work();
        let listing = self.run.take();
        let classes = self.by_burnside(solver, &group, &cube, most_work)?;
        self.run = listing;
        Ok(classes)
    }

    /// The classes of a cube that a group keeps, if that fits in memory, and if its terms are few
    /// and take no more than `most_work`. With no such limit, few of them may be hard.
    fn by_burnside(
        &mut self,
        solver: &mut Solver<'_>,
        group: &Group,
        cube: &[Choice],
        most_work: u64,
    ) -> Result<Option<Count>, StopReason> {
        let most = solver.settings.memory as u64 / BURNSIDE_BYTES_PER_ELEMENT;
        let bytes_before = self.budget.bytes;
        let terms = match group.burnside_terms(most, &mut self.budget) {
            Err(StopReason::MemoryLimit) => None,
            terms => terms?,
        };
        self.budget.bytes = bytes_before;
        let Some(terms) = terms else {
            return Ok(None);
        };
        let hard_terms = terms.iter().filter(|term| term.moves_little()).count();
        if most_work == u64::MAX && hard_terms > MOST_HARD_TERMS {
            return Ok(None);
        }
        let end = self.work().saturating_add(most_work);
        let problem = Arc::clone(&self.subject.problem);
        let Some(mut sum) = self.count_under(solver, &problem, cube.to_vec(), end)? else {
            return Ok(None);
        };
        if sum.is_zero() {
            return Ok(Some(sum));
        }
        for term in &terms[1..] {
            self.counters.quotients += 1;
            self.budget.spend(100 * problem.items.len())?;
            let model = match problem.constraints.is_empty() {
                true => quotient(&problem, cube, &term.cycles),
                false => Some((tied(&solver.frozen.declared, &term.cycles), cube.to_vec())),
            };
            let Some((model, required)) = model else {
                continue;
            };
            let Some(count) = self.count_under(solver, &model.problem, required, end)? else {
                return Ok(None);
            };
            sum += count * Count::from(term.elements);
        }
        let order = terms.iter().map(|term| term.elements).sum();
        let (mean, remainder) = sum.checked_div_rem(order).expect("there is an identity");
        debug_assert_eq!(remainder, 0);
        Ok(Some(mean))
    }

    /// A plain count, unless the query's work comes to `end` first.
    fn count_under(
        &mut self,
        solver: &mut Solver<'_>,
        problem: &Arc<Problem>,
        assumptions: Vec<Choice>,
        end: u64,
    ) -> Result<Option<Count>, StopReason> {
        self.begin(solver, problem, Question::Count, assumptions);
        let mut is_left = Ok(true);
        while is_left == Ok(true) && self.work() < end {
            is_left = self.advance(solver, end - self.work());
        }
        let count = self.retire();
        Ok((!is_left?).then_some(count))
    }
}
