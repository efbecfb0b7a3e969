//! A searcher on the hybrid engine together with its goal, which is how methods use the loop.

use quadrille_base::{Choice, Cubes, Ledger, Portion, Question};
use quadrille_engine::Hybrid;

use super::goal::{AnyGoal, Outbox};
use super::path::Path;
use super::spares::Fit;
use super::{Context, Searcher, Slice, Tuning, TuningSummary};

#[derive(Debug)]
pub struct Search {
    searcher: Searcher<Hybrid>,
    goal: AnyGoal,
    pub(super) fit: Fit,
}

impl Search {
    /// One for a question that may be other than the context's, on the thread with this number.
    pub fn new(context: &Context, question: Question, thread: usize) -> Box<Search> {
        Box::new(Search {
            searcher: Searcher::new(context.new_engine_for(thread), context),
            goal: AnyGoal::new(question),
            fit: Fit::of(context),
        })
    }

    /// One with nothing learned, which an earlier query may have left.
    pub fn spare_or_new(context: &Context, thread: usize) -> Box<Search> {
        let spares = context.spares.as_ref().filter(|_| thread == 0);
        let Some(mut search) = spares.and_then(|spares| spares.take(context)) else {
            return Search::new(context, context.question, thread);
        };
        search.searcher.reset(context);
        search.goal = AnyGoal::new(context.question);
        search
    }

    pub fn path(&self) -> &Path {
        &self.searcher.path
    }

    /// All its work so far.
    pub fn work(&self) -> u64 {
        self.searcher.ledger.work
    }

    /// Makes it shuffle each branch from now on.
    pub fn shuffle(&mut self, random: fastrand::Rng) {
        self.searcher.random = Some(random);
    }

    /// Sets the cube to be searched next, and drops the one in hand.
    pub fn set_cube(&mut self, choices: &[Choice], portion: Portion) {
        self.searcher.path.set_cube(choices, portion);
    }

    /// Searches the cube for one slice, or until `outbox` has the size `most`. Returns what that
    /// took.
    pub fn run(&mut self, context: &Context, outbox: &mut Outbox, most: usize) -> Ledger {
        let before = self.searcher.ledger;
        let slice = Slice {
            work: context.settings.pace.slice,
            nodes: context.nodes_left(),
            outbox: most,
        };
        self.searcher.adopt_pairs(context);
        self.goal.swap_outbox(outbox);
        self.goal.pursue(&mut self.searcher, context, slice);
        self.goal.swap_outbox(outbox);
        self.searcher.ledger.take_since(&before)
    }

    /// Gives the untried moves nearest the root to `cubes`. Says whether there were any.
    pub fn donate(&mut self, cubes: &mut Cubes) -> bool {
        self.searcher.path.donate(cubes)
    }

    /// Drops the cube in hand and the count so far. What was compiled of them stays.
    pub fn let_go(&mut self, context: &Context) {
        if let AnyGoal::Compile(goal) = &mut self.goal {
            goal.wrap_up(context, &self.searcher.path);
        }
        self.searcher.path.abandon();
    }

    pub fn tuning(&self) -> Tuning {
        self.searcher.tuning()
    }

    pub fn adopt(&mut self, context: &Context, tuning: &Tuning) {
        self.searcher.adopt(context, tuning);
    }

    pub fn adopt_summary(&mut self, context: &Context, summary: &TuningSummary) {
        self.searcher.adopt_summary(context, summary);
    }
}
