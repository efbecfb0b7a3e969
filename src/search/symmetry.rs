//! Counting only one of several alternatives that a symmetry exchanges.
//!
//! It attaches before the loop, to the cubes. One option of each class of some item becomes a cube,
//! which counts as many times as its class has members. The cubes are then treated in the same way,
//! for as long as the budget lasts.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Context, Searcher};
use crate::engine::{Engine, Links, Status};
use crate::model::{Choice, Problem};
use crate::runtime::{Cubes, Ledger, Portion};
use crate::symmetry::{Classes, Graph};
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

    /// The cubes to start over with, if symmetry makes less work of the whole, or if the searcher
    /// has found that it should have kept to a steady order.
    pub fn start_over(
        self,
        context: &Context,
        searcher: &mut Searcher<impl Engine>,
    ) -> Option<Cubes> {
        let reduced = reduce(
            &context.problem,
            &context.assumptions,
            &self.cube,
            self.portion,
        );
        searcher.ledger.counters.symmetries += u64::from(reduced.is_some());
        reduced.or_else(|| {
            searcher
                .tuner
                .prefers_earliest()
                .then(|| Cubes::with_portion(&self.cube, self.portion))
        })
    }
}

/// Finds the classes of one cube after another, within one budget.
struct Examiner<'a> {
    problem: &'a Problem,
    assumptions: &'a [Choice],
    engine: Links,
    budget: i64,
    /// How many more cubes may be examined in vain.
    tries: u32,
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
            self.budget - ledger.work as i64,
        );
        let best = Classes::best(&mut graph);
        self.budget = graph.budget;
        self.tries = if best.is_some() {
            self.tries + SYMMETRY_TRIES
        } else {
            self.tries - 1
        };
        let mut classes = Vec::from_iter(
            best?
                .classes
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
    assumptions: &[Choice],
    cube: &[Choice],
    portion: Portion,
) -> Option<Cubes> {
    let entries = problem.items.len();
    if entries > MOST_SYMMETRY_ENTRIES {
        return None;
    }
    let mut examiner = Examiner {
        problem,
        assumptions,
        engine: Links::new(Arc::clone(problem)),
        budget: (SYMMETRY_WORK + SYMMETRY_WORK_PER_ENTRY * entries as i64).min(MOST_SYMMETRY_WORK),
        tries: SYMMETRY_TRIES,
    };
    let mut pending = VecDeque::from([(cube.to_vec(), portion)]);
    let mut settled = Vec::new();
    while let Some((cube, portion)) = pending.pop_front() {
        let has_room = pending.len() + settled.len() < MOST_SYMMETRY_CUBES;
        let classes = has_room.then(|| examiner.classes(&cube)).flatten();
        match classes.and_then(|classes| divide(&cube, portion, &classes)) {
            Some(cubes) => pending.extend(cubes),
            None => settled.push((cube, portion)),
        }
    }
    let mut cubes = Cubes::default();
    settled
        .iter()
        .for_each(|(cube, portion)| cubes.push(cube, *portion));
    (settled[0].0.len() > cube.len()).then_some(cubes)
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
