//! Looking for symmetry once a search has run for a while, and starting it over on fewer cubes.
//!
//! Patterns make many cubes that share little of the memo. So a count that was divided by them is
//! watched, and is divided again without them if it turns out to live on its memo.

use quadrille_base::{Choice, Cubes, Portion, Question, Verdict};
use quadrille_search::Context;
use quadrille_search::symmetry::{Reduced, Reducer};
use quadrille_sweep::set_up_work;

use crate::schedule::{Answer, Entry, Method, Restart, Standing, Threads, Turn, Wait};

/// Work on the cubes before it looks, and more for each entry: short searches' time, against work
/// that is thrown away.
const WAIT: Wait = (2_000_000, 100);
/// Setting links up takes that long by itself. A count in links waits for one part in this many of a
/// sweep's set-up, which costs far less than looking and may make it needless: a late look, against
/// one in vain.
const SWEEP_PARTS: u64 = 2;
/// While other methods have most of a count's work, it waits this many times as long as looking may
/// take: their time, against a count that needs symmetry after all.
const PATIENCE: u64 = 4;
/// The work for each option listed below which a listing does not wait for it: the listing's speed,
/// against holding many solutions back only to drop them.
const WORK_PER_OPTION: u64 = 24;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::All,
    heeds_constraints: true,
    start: |context, position, _| {
        let settings = &context.settings;
        // A shuffled listing is meant to be varied, and images come together.
        let is_shuffled = context.question == Question::Visit && settings.seed.is_some();
        let is_wanted = settings.techniques.symmetry && !is_shuffled;
        let (cube, portion) = is_wanted.then(|| position.cubes.only_cube())??;
        // A search that may end at any moment waits as long as looking may take.
        let problem = &context.problem;
        let usual = WAIT.0 + WAIT.1 * problem.items.len() as u64;
        let starts_in_links = context.capacity.options < problem.option_count();
        let wait = settings.pace.wait(match context.question {
            question if question.is_seeking() => Reducer::most_work(problem),
            question if question.is_counting() && starts_in_links => {
                usual.max(set_up_work(problem) / SWEEP_PARTS)
            }
            _ => usual,
        });
        Some(Box::new(Symmetry {
            cube,
            portion,
            next_look: wait,
            has_looked: false,
            most_held: ((wait / WORK_PER_OPTION) as usize).min(settings.pace.largest_outbox),
        }))
    },
};

#[derive(Debug)]
struct Symmetry {
    /// The single cube that the search started from.
    cube: Vec<Choice>,
    portion: Portion,
    next_look: u64,
    has_looked: bool,
    most_held: usize,
}

impl Method for Symmetry {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let patience = PATIENCE * Reducer::most_work(&context.problem);
        let is_needless = context.question.is_counting()
            && 2 * standing.on_cubes < standing.all
            && standing.all < context.settings.pace.wait(patience);
        // The learner gains by it too, and may have left the cubes little work.
        let work = if context.question.is_seeking() {
            standing.on_cubes.max(standing.all / 2)
        } else {
            standing.on_cubes
        };
        (work >= self.next_look && !is_needless).then_some(0.0)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        let work = turn.standing.on_cubes;
        let Some(tuning) = turn.tuning().filter(|_| turn.can_restart) else {
            return Verdict::GaveUp;
        };
        let is_steady = tuning.is_steady() && context.question.is_counting();
        self.next_look = self.next_look.max(work) * 5 / 4 + 1;
        if context.images.has_patterns && !is_steady {
            return Verdict::Undecided;
        }
        if self.has_looked && !(is_steady && turn.standing.rival >= work as f64) {
            return Verdict::GaveUp;
        }
        self.has_looked = true;
        let reducer = context.reducer(is_steady, tuning.largest_finished());
        let reduced = reducer.reduce(&self.cube, self.portion);
        let patterns = reduced.as_ref().map_or(0, |reduced| reduced.patterns);
        turn.ledger.counters.symmetries += u64::from(reduced.is_some());
        turn.ledger.counters.patterns += patterns;
        // What was searched before the order became steady is of little use to the memo.
        let undivided = || Reduced {
            cubes: Cubes::with_portion(&self.cube, self.portion),
            ..Reduced::default()
        };
        let reduced = reduced.or_else(|| is_steady.then(undivided));
        turn.answer = reduced.map(|it| Answer::Change(None, Some(Restart::With(Box::new(it)))));
        match patterns > 0 && context.question.is_counting() && !is_steady {
            true => Verdict::Undecided,
            false => Verdict::GaveUp,
        }
    }

    fn most_held(&self) -> usize {
        self.most_held
    }
}
