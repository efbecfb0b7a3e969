//! Counting only one of several alternatives that a symmetry exchanges.
//!
//! It attaches before the loop, to the cubes. One option of each class of some item becomes a cube,
//! which counts as many times as its class has members. The cubes are then treated in the same way,
//! for as long as the budget lasts.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::{Context, Question, Searcher};
use crate::diagram::{Diagram, Edge, Subfamily};
use crate::engine::{Engine, Hybrid, Status};
use crate::model::{Choice, Problem};
use crate::runtime::{Cubes, Ledger, Portion};
use crate::symmetry::{Classes, Generator, Marked as Graph, Transversal};
use crate::tuning::{
    MOST_SYMMETRY_CUBES, MOST_SYMMETRY_ENTRIES, MOST_SYMMETRY_WORK, SYMMETRY_PATIENCE,
    SYMMETRY_PATIENCE_PER_ENTRY, SYMMETRY_TRIES, SYMMETRY_WORK, SYMMETRY_WORK_PER_ENTRY,
};

/// The single cube that a count started from, until symmetry has been looked for in it.
#[derive(Debug)]
pub(crate) struct Unreduced {
    cube: Vec<Choice>,
    portion: Portion,
}

impl Unreduced {
    pub fn of(context: &Context, cubes: &Cubes) -> Option<Unreduced> {
        let (cube, portion) = context
            .settings
            .techniques
            .symmetry
            .then(|| cubes.only_cube())??;
        Some(Unreduced { cube, portion })
    }

    /// The work that the count does first, so that looking costs short counts little.
    pub fn patience(&self, context: &Context) -> u64 {
        let entries = context.problem.items.len() as u64;
        context
            .settings
            .pace
            .wait(SYMMETRY_PATIENCE + SYMMETRY_PATIENCE_PER_ENTRY * entries)
    }

    /// The most work that looking takes.
    pub fn cost(&self, context: &Context) -> f64 {
        budget(&context.problem) as f64
    }

    /// The cubes to start over with, if symmetry makes less work of the whole, or if the searcher
    /// has found that it should have kept to a steady order.
    pub fn start_over(
        self,
        context: &Context,
        searcher: &mut Searcher<impl Engine>,
    ) -> Option<(Cubes, Reduction)> {
        let reduced = reduce(
            &context.problem,
            context.question,
            &context.assumptions,
            &self.cube,
            self.portion,
        );
        searcher.ledger.counters.symmetries += u64::from(reduced.is_some());
        let unchanged = || {
            (
                Cubes::with_portion(&self.cube, self.portion),
                Reduction::default(),
            )
        };
        reduced.or_else(|| searcher.tuner.prefers_earliest().then(unchanged))
    }
}

/// How the solutions of the reduced cubes make all the others. It is kept only when compiling.
#[derive(Debug, Default)]
pub(crate) struct Reduction {
    /// For each cube that was divided: its classes' first options, with the way to the others.
    classes: HashMap<Vec<Choice>, Vec<(u32, Transversal)>>,
}

impl Reduction {
    /// All the solutions that those of `roots` stand for. Each root's cube begins with `prefix`.
    pub fn expand(
        &self,
        diagram: &mut Diagram,
        prefix: &[Choice],
        roots: Vec<&(Vec<Choice>, Edge)>,
    ) -> Subfamily {
        let Some(classes) = self.classes.get(prefix) else {
            let edges = Vec::from_iter(roots.iter().map(|root| root.1));
            return diagram
                .sum(&edges)
                .map_or(Subfamily::EMPTY, Subfamily::Node);
        };
        let images = classes.iter().map(|(option, transversal)| {
            let prefix = [prefix, &[Choice::take(*option)]].concat();
            let roots = roots
                .iter()
                .copied()
                .filter(|root| root.0.starts_with(&prefix))
                .collect();
            (transversal.clone(), self.expand(diagram, &prefix, roots))
        });
        Subfamily::Images(images.collect())
    }
}

fn budget(problem: &Problem) -> i64 {
    (SYMMETRY_WORK + SYMMETRY_WORK_PER_ENTRY * problem.items.len() as i64).min(MOST_SYMMETRY_WORK)
}

/// Finds the classes of one cube after another, within one budget.
struct Examiner<'a> {
    problem: &'a Problem,
    question: Question,
    assumptions: &'a [Choice],
    engine: Hybrid,
    budget: i64,
    /// How many more cubes may be examined in vain.
    tries: u32,
    /// Those of the last classes, if they are wanted.
    generators: Option<Arc<[Generator]>>,
}

impl Examiner<'_> {
    /// The first option and the size of each class, smallest first, since those keep most symmetry.
    fn classes(&mut self, cube: &[Choice]) -> Option<Vec<(u32, u64)>> {
        if self.budget <= 0 || self.tries == 0 {
            return None;
        }
        let mut moves = Vec::new();
        let mut taken = Vec::new();
        let mut ledger = Ledger::default();
        let choices = self.assumptions.iter().chain(cube).copied();
        if self
            .engine
            .start(choices, &mut moves, &mut taken, &mut ledger)
            != Status::Open
        {
            return None;
        }
        moves.clear();
        self.engine.live_options(&mut moves);
        let live = Vec::from_iter(moves.iter().map(|live| live.option()));
        let mut graph = Graph::new(
            self.problem,
            &live,
            &taken,
            self.question == Question::Compile { keeps_costs: true },
            self.budget - ledger.work as i64,
        );
        let best = Classes::best(&mut graph);
        self.budget = graph.budget;
        self.tries = if best.is_some() {
            self.tries + SYMMETRY_TRIES
        } else {
            self.tries - 1
        };
        let best = best?;
        let generator = |images: &Vec<u32>| {
            let moves = live
                .iter()
                .zip(images)
                .map(|(&from, &to)| (from, live[to as usize]));
            Generator::new(self.problem.option_count(), moves)
        };
        self.generators = (self.question != Question::Count)
            .then(|| best.generators.iter().map(generator).collect());
        let mut classes = Vec::from_iter(
            best.classes
                .into_iter()
                .map(|(first, size)| (live[first], size)),
        );
        classes.sort_by_key(|&(_, size)| size);
        Some(classes)
    }
}

/// Cubes with the same total count as `cube` under the assumptions, if symmetry makes them less
/// work.
pub(crate) fn reduce(
    problem: &Arc<Problem>,
    question: Question,
    assumptions: &[Choice],
    cube: &[Choice],
    portion: Portion,
) -> Option<(Cubes, Reduction)> {
    let entries = problem.items.len();
    if entries > MOST_SYMMETRY_ENTRIES {
        return None;
    }
    let mut examiner = Examiner {
        problem,
        assumptions,
        engine: Hybrid::of_links(problem),
        budget: budget(problem),
        tries: SYMMETRY_TRIES,
        question,
        generators: None,
    };
    let mut reduction = Reduction::default();
    let mut pending = VecDeque::from([(cube.to_vec(), portion)]);
    let mut settled = Vec::new();
    while let Some((cube, portion)) = pending.pop_front() {
        let has_room = pending.len() + settled.len() < MOST_SYMMETRY_CUBES;
        let classes = has_room.then(|| examiner.classes(&cube)).flatten();
        let Some(cubes) = classes
            .as_ref()
            .and_then(|classes| divide(&cube, portion, classes))
        else {
            settled.push((cube, portion));
            continue;
        };
        pending.extend(cubes);
        if let Some(generators) = &examiner.generators {
            let class = |&(first, _): &(u32, u64)| (first, Transversal::new(first, generators));
            reduction
                .classes
                .insert(cube, classes.iter().flatten().map(class).collect());
        }
    }
    let mut cubes = Cubes::default();
    settled
        .iter()
        .for_each(|(cube, portion)| cubes.push(cube, *portion));
    (settled[0].0.len() > cube.len()).then_some((cubes, reduction))
}

/// A cube for each class, unless one would count too many times to say.
fn divide(
    cube: &[Choice],
    portion: Portion,
    classes: &[(u32, u64)],
) -> Option<Vec<(Vec<Choice>, Portion)>> {
    let share = portion.share / classes.len() as f64;
    let cube_of = |&(option, size): &(u32, u64)| {
        let times = portion.times.checked_mul(size)?;
        Some((
            [cube, &[Choice::take(option)]].concat(),
            Portion { share, times },
        ))
    };
    classes.iter().map(cube_of).collect()
}
