//! A second depth-first count, without the patterns that symmetry has divided the first by.
//!
//! Patterns fix the top of the search. If the hard part of the model lies elsewhere, each of their
//! many cubes takes about as long as the whole would. So a long count has this beside it, and starts
//! over without them once this has earned more of the work than they have.

use quadrille_base::{Choice, Count, Cubes, Forecast, Portion, Question, Verdict};
use quadrille_search::goal::Outbox;
use quadrille_search::symmetry::Reduced;
use quadrille_search::{Context, Search};

use crate::schedule::{Answer, Entry, Method, Restart, Standing, Threads, Turn};

/// Work before it begins, and what its forecast is multiplied by: patterns that cost more than they
/// save, against the trial and a wrong verdict.
const WAIT: u64 = 2_000_000_000;
const CAUTION: f64 = 10.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    start: |context, position, _| {
        let is_count = context.question == Question::Count && position.cubes.len() == 1;
        let (cube, portion) = is_count.then(|| position.cubes.only_cube())??;
        Some(Box::new(Undivided {
            found: position.found.clone(),
            cube,
            portion,
            search: None,
            forecast: Forecast::default(),
        }))
    },
};

#[derive(Debug)]
struct Undivided {
    /// What the count started from.
    found: Count,
    cube: Vec<Choice>,
    portion: Portion,
    /// Made in the first slice.
    search: Option<Box<Search>>,
    forecast: Forecast,
}

impl Method for Undivided {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let is_due = context.images.has_patterns && standing.has_waited(context, (WAIT, 0));
        is_due.then(|| CAUTION * self.forecast.factor() * standing.own as f64)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        if !turn.reserve(context.capacity.bytes) {
            return Verdict::OutOfMemory;
        }
        let search = self.search.get_or_insert_with(|| {
            let mut search = Search::new(context, Question::Count, 0);
            search.set_cube(&self.cube, self.portion);
            search
        });
        turn.ledger = search.run(context, &mut Outbox::default(), usize::MAX);
        let (done, left) = search.path().progress();
        self.forecast.update(search.work(), done, left);
        if !search.path().is_busy() {
            turn.answer = Some(Answer::Count(search.path().found() + &self.found));
        } else if turn.standing.own > turn.standing.on_cubes {
            let undivided = Reduced {
                cubes: Cubes::with_portion(&self.cube, self.portion),
                ..Reduced::default()
            };
            let restart = Restart::With(Box::new(undivided));
            turn.answer = Some(Answer::Change(
                Some(Box::new(search.tuning())),
                Some(restart),
            ));
        } else {
            return Verdict::Undecided;
        }
        turn.ledger.counters.undivided += 1;
        Verdict::GaveUp
    }
}
