//! The facade: one [`Solver`] that holds a query's settings, and a file for each kind of question.

mod breakdown;
mod checkpoint;
#[cfg(feature = "serde")]
mod checkpoint_serde;
mod chosen;
mod colors;
mod compile;
mod costed;
mod describe;
mod distinct;
mod error;
mod estimate;
mod explain;
mod forced;
mod generate;
mod minimize;
mod objective;
#[cfg(feature = "serde")]
mod record;
mod report;
mod run;
mod sample;
mod series;
mod solution_set;
mod solutions;
mod split;
mod start;

use std::borrow::{Borrow, Cow};
use std::cell::OnceCell;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use quadrille_base::{
    Budget, Cancel, Choice, Count, Instant, Limits, OptionId, Problem, Question, Sort, threads,
};
use quadrille_search::Settings;

use crate::model::{Frozen, Model};
use chosen::Projections;
use colors::ColorAssumptions;
use objective::Aim;
use run::{Observer, Run};

pub use breakdown::Breakdown;
pub use checkpoint::{Checkpoint, CheckpointMismatch, Storage};
pub use costed::CostedSolution;
pub use distinct::DistinctSolutions;
pub use error::{BadGenerator, Error, Stopped};
pub use estimate::{Approximation, Estimate};
pub use explain::{Certificate, Explanation};
pub use forced::Forced;
pub use generate::Puzzle;
pub use minimize::Improving;
pub use report::{Progress, Statistics};
pub use sample::Samples;
pub use solution_set::SolutionSet;
pub use solutions::{Solutions, TrySolutions, Uniqueness};

/// With more primary items, links is kept until this few options are live: each node copies less.
const SPARSE: usize = 4096;

/// More threads than this are not started, however many are asked for.
const MOST_THREADS: usize = 1024;

/// Which engine a [`Solver`] uses. Every engine gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Like [`Bitset`](Self::Bitset), except that a model of more than 4096 primary items stays
    /// with links until at most 4096 options are live.
    #[default]
    Auto,
    /// Dancing links alone. Its memory is linear in the model.
    Links,
    /// Bitsets wherever they fit: on at most 32,767 live options, within half the memory limit.
    /// Links takes a larger model that far.
    Bitset,
}

/// Asks questions of a [`Model`], with settings that hold for each of them. Made by
/// [`Model::solver`].
///
/// A solver is cheap to make, even for a query that takes microseconds. It starts with one thread
/// and no limits. With one thread, the same model, settings and seed give the same output.
///
/// ```
/// use std::time::Duration;
/// # let mut builder = quadrille::Model::builder();
/// # let items = builder.primaries(2);
/// # let first = builder.option("a", [items[0]]);
/// # builder.option("b", [items[1]]);
/// # builder.option("both", &items);
/// # let model = builder.build()?;
///
/// let mut solver = model.solver().threads(2).time_limit(Duration::from_secs(60));
/// assert_eq!(solver.count()?, 2);
/// println!("{}", solver.statistics());
///
/// assert_eq!(model.solver().forbid([first]).count()?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a solver does nothing until it is asked a question"]
pub struct Solver<'a> {
    /// The model, or a copy of it that asks for some colors or caps the cost.
    frozen: Cow<'a, Arc<Frozen>>,
    /// The model's fingerprint, once a checkpoint has needed it.
    fingerprint: OnceCell<quadrille_base::Fingerprint>,
    settings: Settings,
    time_limit: Option<Duration>,
    node_limit: Option<u64>,
    cancel: Option<Cancel>,
    required: Vec<OptionId>,
    forbidden: Vec<OptionId>,
    colors: ColorAssumptions,
    aim: Aim,
    /// The options that tell solutions apart, unless all do.
    chosen: Option<Arc<[OptionId]>>,
    /// Those of the group that distinct solutions go by, unless that is the whole.
    generators: Option<Vec<Vec<u32>>>,
    resume: Option<Box<Checkpoint>>,
    on_progress: Option<Observer<'a, Progress>>,
    on_checkpoint: Option<Observer<'a, Checkpoint>>,
    on_improvement: Option<Observer<'a, CostedSolution>>,
    statistics: Statistics,
}

impl<L> Model<L> {
    /// A solver for this model, through which every kind of question can be asked.
    pub fn solver(&self) -> Solver<'_> {
        let solver = Solver {
            frozen: Cow::Borrowed(&self.frozen),
            fingerprint: OnceCell::new(),
            settings: Settings::default(),
            time_limit: None,
            node_limit: None,
            cancel: None,
            required: Vec::new(),
            forbidden: Vec::new(),
            colors: ColorAssumptions::default(),
            aim: Aim::default(),
            chosen: self.frozen.declared.chosen.clone(),
            generators: None,
            resume: None,
            on_progress: None,
            on_checkpoint: None,
            on_improvement: None,
            statistics: Statistics::default(),
        };
        solver.engine(Engine::Auto)
    }

    /// The number of solutions, counted on this thread with no limit.
    pub fn count(&self) -> Count {
        self.solver()
            .count()
            .expect("a query with no limit and no assumption cannot fail")
    }
}

impl<'a> Solver<'a> {
    /// Searches on this many threads, at most 1024. Zero means one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = if threads == 0 {
            threads::cores()
        } else {
            threads
        }
        .min(MOST_THREADS);
        self
    }

    /// Forces an engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.handoff = match engine {
            Engine::Auto if self.frozen.problem.primary_count() > SPARSE => SPARSE,
            Engine::Auto | Engine::Bitset => usize::MAX,
            Engine::Links => 0,
        };
        self
    }

    /// Sets the bytes that the memo, the bitsets and the methods of all threads, and an answer
    /// that grows, may take together. The default is 1 GiB.
    ///
    /// Memory is taken only as it is needed, and a search with too little is slower but still
    /// right. Whatever the limit, the methods may have 1 to 16 MiB for their copies of the model,
    /// and each thread takes a small multiple of the model's size. A method that needs more is
    /// dropped, which [`Statistics::lacked_memory`] and a stopped query tell.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.settings.memory = bytes;
        self
    }

    /// Whether to look for symmetry, as is the default. The answers are the same either way.
    pub fn symmetry(mut self, is_used: bool) -> Self {
        self.settings.techniques.symmetry = is_used;
        self
    }

    /// Shuffles the order of the search, so that different seeds find different solutions first.
    /// They are not uniformly distributed, as those of [`samples`](Self::samples) are. Without a
    /// seed nothing is shuffled. It also seeds samples and estimates, which otherwise use 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Some(seed);
        self
    }

    /// Stops each query once it has run this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops each query once it has visited about this many nodes of its search tree.
    pub fn node_limit(mut self, limit: u64) -> Self {
        self.node_limit = Some(limit);
        self
    }

    /// Stops a query soon after `flag` becomes true, as another thread or a signal handler may make
    /// it.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        self.cancel_when(move || flag.load(Ordering::Relaxed))
    }

    /// Stops a query soon after `test` gives true, in place of any [flag](Self::cancel_on). Use it
    /// where a stop must be polled for, as an interpreter's signals are.
    ///
    /// Each thread of the query, the querying one too, calls it many times a millisecond in every
    /// phase. So it must be quick, and once it has given true it must do so on every thread.
    pub fn cancel_when(
        mut self,
        test: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.cancel = Some(Cancel(Arc::new(test)));
        self
    }

    /// Considers only solutions that have all these options. Assumptions that clash leave no
    /// solution.
    pub fn require(mut self, options: impl IntoIterator<Item = impl Borrow<OptionId>>) -> Self {
        self.required
            .extend(options.into_iter().map(|option| *option.borrow()));
        self
    }

    /// Considers only solutions that have none of these options.
    pub fn forbid(mut self, options: impl IntoIterator<Item = impl Borrow<OptionId>>) -> Self {
        self.forbidden
            .extend(options.into_iter().map(|option| *option.borrow()));
        self
    }

    /// Goes on from a checkpoint, which must be of the same model, assumptions and question. Every
    /// other setting may differ. Counting, listing, minimizing and splitting can be resumed.
    pub fn resume(mut self, checkpoint: Checkpoint) -> Self {
        self.turn_to_model_of(&checkpoint);
        self.resume = Some(Box::new(checkpoint));
        self
    }

    /// Calls `callback` on the querying thread about once every `interval` of a search.
    pub fn on_progress(
        mut self,
        interval: Duration,
        callback: impl FnMut(&Progress) + Send + 'a,
    ) -> Self {
        self.on_progress = Some(Observer::new(interval, callback));
        self
    }

    /// Calls `callback` with a checkpoint when counting, listing or minimizing begins, about once
    /// every `interval`, and when it finishes or stops. It runs on the querying thread while the
    /// search waits.
    pub fn on_checkpoint(
        mut self,
        interval: Duration,
        callback: impl FnMut(&Checkpoint) + Send + 'a,
    ) -> Self {
        self.on_checkpoint = Some(Observer::new(interval, callback));
        self
    }

    /// All its settings, for tests that switch techniques on and off.
    #[doc(hidden)]
    pub fn settings(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// What the last query took, whether it finished or not.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The exact number of solutions.
    ///
    /// # Errors
    ///
    /// This and every other query gives [`Error::Stopped`] if a limit was reached first, and the
    /// other [`Error`]s if the assumptions or the checkpoint do not belong to the model.
    pub fn count(&mut self) -> Result<Count, Error> {
        if let Some(projections) = Projections::new(self)? {
            return projections.count(self);
        }
        let mut run = Run::start(self, Question::Count)?;
        run.complete(self)?;
        Ok(run.schedule.found())
    }

    /// Puts all further queries to a changed copy of the model.
    fn replace_model(&mut self, declared: quadrille_base::Declared) {
        self.frozen = Cow::Owned(Arc::new(Frozen::new(declared)));
        self.fingerprint = OnceCell::new();
        self.aim.cap = None;
    }

    /// Those limits and its memory, for work that is no search.
    #[doc(hidden)]
    pub fn budget(&self) -> Budget {
        Budget::new(&self.limits(), self.settings.memory, u64::MAX)
    }

    /// The limits of a query that starts now.
    fn limits(&self) -> Limits {
        let deadline = self
            .time_limit
            .and_then(|limit| Instant::now().checked_add(limit));
        Limits {
            deadline,
            nodes: self.node_limit,
            cancel: self.cancel.clone(),
        }
    }

    /// The assumptions, checked and in a canonical order.
    #[doc(hidden)]
    pub fn assumptions(&self) -> Result<Vec<Choice>, Error> {
        if let Some(mistake) = &self.colors.mistake {
            return Err(mistake.clone());
        }
        canonical_assumptions(&self.frozen.problem, &self.required, &self.forbidden)
    }

    /// The assumptions of a query that cannot be resumed.
    fn fresh_assumptions(&self) -> Result<Vec<Choice>, Error> {
        if self.resume.is_some() {
            Err(Error::WrongCheckpoint(CheckpointMismatch::Question))
        } else {
            self.assumptions()
        }
    }
}

fn canonical_assumptions(
    problem: &Problem,
    required: &[OptionId],
    forbidden: &[OptionId],
) -> Result<Vec<Choice>, Error> {
    let mut assumed = required.iter().chain(forbidden);
    if let Some(&unknown) = assumed.find(|option| option.index() >= problem.option_count()) {
        return Err(Error::UnknownOption(unknown));
    }
    let takes = required.iter().map(|option| Choice::take(option.0));
    let skips = forbidden.iter().map(|option| Choice::skip(option.0));
    let mut choices = Vec::from_iter(takes.chain(skips));
    choices.arrange();
    choices.dedup();
    Ok(choices)
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("threads", &self.settings.threads)
            .field("time_limit", &self.time_limit)
            .field("node_limit", &self.node_limit)
            .field("required", &self.required)
            .field("forbidden", &self.forbidden)
            .finish_non_exhaustive()
    }
}
