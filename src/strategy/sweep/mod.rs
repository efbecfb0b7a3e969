//! The frontier sweep: counting, or compiling, a model whose options can be decided in an order
//! that leaves few items half done at any time.
//!
//! Those items are the *front*, and a *state* says how each has been used. Partial solutions with
//! the same state have the same completions, so the sweep keeps each state once. Its cost grows
//! with the width of the front, and not with the number of solutions (frontier-based search:
//! Kawahara, Inoue, Iwashita and Minato, 2017).
//!
//! | Module | Job |
//! |---|---|
//! | `residue` | what is left under a cube |
//! | `greedy`, `elimination`, `planner` | find a narrow line or tree |
//! | `route`, `fields`, `program` | turn that into steps, and those into masks |
//! | `counting`, `tracing` | carry the states along, with counts or into a diagram |
//! | `pass` | all that for one cube |
//!
//! The sweep does the whole job by itself, while the complete search does it too. Work goes to
//! whichever expects to finish first. If the states outgrow the memory budget the sweep gives up,
//! and the complete search has lost nothing.

mod counting;
mod elimination;
mod fields;
mod front;
mod greedy;
mod pass;
mod planner;
mod program;
mod residue;
mod route;
mod states;
mod tape;
#[cfg(test)]
mod tests;
mod tracing;

use super::{Answer, Method, Placement, Strategy, Turn, Verdict};
use crate::count::Count;
use crate::diagram::{Edge, Family, Subfamily};
use crate::model::Problem;
use crate::runtime::{Cubes, Ledger};
use crate::search::{Context, Question};
use crate::tuning::{
    EARLY_CAUTION, EVEN_SHARE, LEADING_SHARE, LEAST_SWEEP_BYTES, MOST_OUTLOOK, SOLE_SHARE,
    STEADY_CAUTION, SWEEP_EVIDENCE, SWEEP_SET_UP_SHARE, TRAILING_SHARE,
};
use front::{Stride, Swept};
use pass::{Pass, Prospect};
use residue::Residue;
use tape::{Reader, Writer};

pub(super) const METHOD: Method = Method {
    placement: Placement::AllThreads,
    heeds_constraints: false,
    saves_up: false,
    accepts: |context| context.question.is_counting(),
    is_due,
    start: |context, _| Box::new(Sweep::new(context)),
};

/// The work to find which items share an option.
fn neighbor_work(problem: &Problem) -> u64 {
    let entries = problem.items.len() as u64;
    4 * entries * (1 + entries / problem.option_count().max(1) as u64)
}

/// The set-up waits until it is small beside the search. Early outlooks are far too dark, so the
/// search is taken to last the geometric mean of its outlook and its work so far.
fn is_due(context: &Context, search: &Ledger) -> bool {
    let problem = &context.problem;
    let each = 300_000
        + neighbor_work(problem)
        + 400 * (problem.items.len() + problem.item_count()) as u64;
    let set_up = context.settings.pace.wait(each) as f64 * context.origin.cubes.len() as f64;
    let work = search.work.max(1) as f64;
    let length = (work * context.outlook)
        .sqrt()
        .clamp(work, MOST_OUTLOOK * work);
    context.origin.progress.is_some() || SWEEP_SET_UP_SHARE * length >= set_up
}

#[derive(Debug)]
struct Sweep {
    /// The origin's cubes after the present one, and how many came before it.
    cubes: Cubes,
    finished: usize,
    /// The solutions of those, and of the origin.
    total: Count,
    /// The present cube, and how many times it counts.
    pass: Option<(Pass, u64)>,
    has_loaded: bool,
    share: f64,
    work_left: Option<f64>,
}

impl Sweep {
    fn new(context: &Context) -> Sweep {
        let origin = &context.origin;
        Sweep {
            cubes: origin.cubes.clone(),
            finished: 0,
            total: origin.found.clone(),
            pass: None,
            has_loaded: false,
            share: context.settings.pace.side_share,
            work_left: None,
        }
    }

    /// Moves to the next cube. Gives its residue, unless that has no solution.
    fn next_cube(&mut self, turn: &mut Turn<'_>) -> Option<(Residue, u64)> {
        let (cube, portion) = self.cubes.pop()?;
        let choices = turn.context.assumptions.iter().chain(cube).copied();
        let residue = Residue::new(&turn.context.problem, choices, turn.ledger);
        self.finished += usize::from(residue.is_none());
        Some((residue?, portion.times))
    }

    /// Goes on from saved progress. The present cube begins again if its part does not fit.
    fn load(&mut self, turn: &mut Turn<'_>) -> Option<()> {
        let tape = &mut Reader(turn.context.origin.progress.as_deref()?);
        let finished = tape
            .size()
            .filter(|&finished| finished <= self.cubes.len())?;
        self.total = tape.count()?;
        self.finished = finished;
        (0..finished).for_each(|_| _ = self.cubes.pop());
        let untouched = self.cubes.clone();
        self.pass = self
            .next_cube(turn)
            .and_then(|(residue, times)| Some((Pass::load(turn.context, residue, tape)?, times)));
        if self.pass.is_none() {
            self.cubes = untouched;
            self.finished = finished;
        }
        Some(())
    }

    /// Takes in what a cube came to. A compiled one is the whole answer.
    fn conclude(&mut self, context: &Context, swept: Swept) -> Option<Family> {
        let (pass, times) = self.pass.take().expect("a pass has just ended");
        self.finished += 1;
        let count = match swept {
            Swept::Count(count) => count,
            Swept::Diagram(mut diagram, Some(child)) if context.question != Question::Count => {
                let label = diagram.label(pass.residue.taken);
                let root = diagram
                    .sum(&[Edge { label, child }])
                    .expect("there is an edge");
                return Some(Family::new(*diagram, Subfamily::Node(root)));
            }
            Swept::Diagram(diagram, root) => root.map_or(Count::ZERO, |root| diagram.count(root)),
        };
        self.total += count * Count::from(times);
        None
    }

    /// Sets the share by the prospects of both methods. Says whether the sweep has any.
    fn judge(&mut self, context: &Context, prospect: Prospect) -> bool {
        let work = prospect.work * (1 + self.cubes.len()) as f64;
        let excess =
            prospect.bytes / context.settings.memory.max(LEAST_SWEEP_BYTES as usize) as f64;
        let fits = excess <= 4.0;
        let is_known = prospect.evidence >= SWEEP_EVIDENCE;
        let caution = if prospect.is_steady {
            STEADY_CAUTION
        } else {
            EARLY_CAUTION
        };
        self.share = match caution * work / context.outlook {
            _ if fits && context.outlook.is_infinite() => SOLE_SHARE,
            ratio if fits && ratio < 0.1 => LEADING_SHARE,
            ratio if fits && ratio < 1.0 => EVEN_SHARE,
            // The search has no hope, and a forecast from few states may well be too high.
            _ if !is_known && context.outlook.is_infinite() => EVEN_SHARE,
            _ => TRAILING_SHARE,
        };
        self.share *= context.settings.pace.side_share;
        self.work_left = (fits && prospect.evidence > 0).then_some(work);
        !is_known || excess < 1000.0
    }
}

impl Strategy for Sweep {
    fn advance(&mut self, turn: &mut Turn<'_>) -> Verdict {
        let context = turn.context;
        if !std::mem::replace(&mut self.has_loaded, true) {
            self.load(turn);
        }
        let Some((pass, _)) = &mut self.pass else {
            if self.cubes.is_empty() {
                turn.ledger.counters.sweeps += 1;
                return turn.answer(Answer::Count(std::mem::take(&mut self.total)));
            }
            self.pass = self
                .next_cube(turn)
                .map(|(residue, times)| (Pass::new(residue, turn.ledger), times));
            return Verdict::Undecided;
        };
        let stride = Stride {
            work: context.settings.pace.slice,
            states: context.nodes_left().try_into().unwrap_or(usize::MAX),
            threads: context.settings.threads,
            threaded_batch: context.settings.pace.threaded_batch,
        };
        if let Some(swept) = pass.advance(context, stride, turn.ledger) {
            let Some(family) = self.conclude(context, swept) else {
                return Verdict::Undecided;
            };
            turn.ledger.counters.sweeps += 1;
            return turn.answer(Answer::Family(Box::new(family)));
        }
        let bytes = pass
            .bytes()
            .saturating_sub(context.settings.pace.wait(LEAST_SWEEP_BYTES) as usize);
        if bytes > *turn.reserved
            && !turn.reserve(bytes.saturating_add(bytes / 8))
            && !turn.reserve(bytes)
        {
            turn.ledger.counters.sweep_overflows += 1;
            return Verdict::GaveUp;
        }
        let prospect = pass.prospect();
        if pass.is_too_wide() || !self.judge(context, prospect) {
            return Verdict::GaveUp;
        }
        Verdict::Undecided
    }

    fn share(&self) -> f64 {
        self.share
    }

    fn work_left(&self) -> Option<f64> {
        self.work_left
    }

    fn save(&self) -> Option<Vec<u8>> {
        let mut tape = Writer::default();
        tape.number(self.finished as u64);
        tape.count(&self.total);
        self.pass.iter().for_each(|(pass, _)| pass.save(&mut tape));
        Some(tape.0)
    }
}
