//! The depth-first search as a method. It takes every question, and searches the schedule's cubes.

use std::sync::Arc;

use quadrille_base::{Count, Cubes, Forecast, Question, Verdict};
use quadrille_search::{Context, Search, Spares, Tuning};

use crate::schedule::{Entry, Method, Standing, Threads, Turn};

/// It looks at its progress each time that its work has grown by one part in this many: a fresh
/// forecast, against a pass over the path.
const LOOK_GAP: u64 = 16;
/// The most that its forecast's factor rises by from one look to the next: one hard branch in a short
/// search, against a search that has just got stuck.
const STEEPEST_RISE: f64 = 1.4;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::Cubes,
    heeds_constraints: true,
    start: |context, position, thread| {
        let mut search = Search::spare_or_new(context, thread);
        if let Some(summary) = &position.tuning {
            search.adopt_summary(context, summary);
        }
        Some(Box::new(DepthFirst {
            search: Some(search),
            spares: context.spares.clone().filter(|_| thread == 0),
            forecast: Forecast::default(),
            factor: Forecast::STUCK,
            next_look: context.settings.pace.slice,
        }))
    },
};

#[derive(Debug)]
struct DepthFirst {
    /// It goes to the `spares` in the end.
    search: Option<Box<Search>>,
    spares: Option<Arc<Spares>>,
    forecast: Forecast,
    factor: f64,
    next_look: u64,
}

impl DepthFirst {
    fn search(&self) -> &Search {
        self.search.as_deref().expect("it is there until dropped")
    }

    fn search_mut(&mut self) -> &mut Search {
        self.search.as_mut().expect("it is there until dropped")
    }

    fn look(&mut self, turn: &Turn) {
        let context = turn.context;
        let work = self.search().work();
        let path = self.search().path();
        if !context.is_solvable() && !path.found().is_zero() {
            context.note_solvable();
        }
        let (done, in_hand) = path.progress();
        let waiting = turn.pool.share_left() / context.settings.threads as f64;
        self.forecast.update(work, done, in_hand + waiting);
        self.factor = (self.forecast.factor()).min(STEEPEST_RISE * self.factor.max(1.0));
        self.next_look = work + work / LOOK_GAP;
    }
}

impl Method for DepthFirst {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let pace = context.settings.pace;
        // A descent that has met no dead end makes no progress that can be measured, and is soon over.
        let is_descending = context.question == Question::Find && standing.dead_ends == 0;
        if is_descending && !context.has_constraints() && pace.patience > 0.0 {
            return Some(0.0);
        }
        Some(pace.pessimism * self.factor * standing.own.max(pace.slice) as f64)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let search = self.search_mut();
        let is_busy = search.path().is_busy();
        if !is_busy && !turn.pool.take(|cube, part| search.set_cube(cube, part)) {
            return Verdict::Idle;
        }
        turn.ledger = search.run(turn.context, turn.outbox, turn.most_outbox);
        if search.path().is_busy() {
            let has_given = turn.pool.share(|cubes| search.donate(cubes));
            turn.ledger.counters.donations += u64::from(has_given);
        } else {
            turn.pool.finish();
        }
        if search.work() >= self.next_look {
            self.look(turn);
        }
        Verdict::Undecided
    }

    fn counted(&self) -> Count {
        self.search().path().found()
    }

    fn remaining(&self, cubes: &mut Cubes) {
        self.search().path().remaining(cubes);
    }

    fn let_go(&mut self, context: &Context, tuning: Option<&Tuning>) {
        let search = self.search_mut();
        search.let_go(context);
        tuning.inspect(|tuning| search.adopt(context, tuning));
        self.forecast.restart(self.search().work());
    }

    fn tuning(&self) -> Option<Tuning> {
        Some(self.search().tuning())
    }
}

impl Drop for DepthFirst {
    fn drop(&mut self) {
        if let (Some(spares), Some(search)) = (&self.spares, self.search.take()) {
            spares.keep(search);
        }
    }
}
