//! The settings of one question, and the solvers that they make.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use quadrille::{Error, Item, Solver};

use crate::answers::{ids, query_error};
use crate::source::Source;
use crate::watch::{Hooks, Watch};

/// Python has checked these, and turned labels, items and colors into numbers.
#[derive(Default, FromPyObject)]
pub struct Settings {
    required: Vec<usize>,
    forbidden: Vec<usize>,
    required_colors: Vec<(usize, usize)>,
    forbidden_colors: Vec<(usize, usize)>,
    time_limit: Option<f64>,
    node_limit: Option<u64>,
    memory_limit: Option<usize>,
    threads: Option<usize>,
    seed: Option<u64>,
    hooks: Hooks,
}

/// One question, which may take several searches. They share its time limit.
pub struct Query {
    settings: Settings,
    deadline: Option<Instant>,
    wants_progress: bool,
    pub watch: Watch,
}

impl Query {
    /// The hooks come apart, so that a query that is kept holds no Python object.
    pub fn new(settings: Option<Settings>) -> (Query, Hooks) {
        let mut settings = settings.unwrap_or_default();
        let hooks = std::mem::take(&mut settings.hooks);
        let time_limit = settings.time_limit.map(duration);
        let query = Query {
            deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            wants_progress: hooks.wants_progress(),
            watch: Watch::default(),
            settings,
        };
        (query, hooks)
    }

    /// Answers a question without the GIL.
    pub fn run<T: Send>(
        py: Python<'_>,
        settings: Option<Settings>,
        question: impl FnOnce(&Query) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (query, hooks) = Query::new(settings);
        let work = || question(&query).map_err(query_error);
        query.watch.run(py, hooks, work)
    }

    pub fn solver<'a>(&self, source: &'a Source) -> Solver<'a> {
        let settings = &self.settings;
        let solver = self.configure(source.solver());
        if settings.required_colors.is_empty() && settings.forbidden_colors.is_empty() {
            return solver;
        }
        let items = source.handles();
        let colored = |&(item, color): &(usize, usize)| -> (Item, usize) { (items[item], color) };
        let solver = solver.require_colors(settings.required_colors.iter().map(colored));
        solver.forbid_colors(settings.forbidden_colors.iter().map(colored))
    }

    /// Gives a solver all the settings but the colors.
    pub fn configure<'a>(&self, solver: Solver<'a>) -> Solver<'a> {
        let settings = &self.settings;
        let mut solver = self.watch.attend(solver, self.wants_progress);
        solver = solver.require(ids(&settings.required));
        solver = solver.forbid(ids(&settings.forbidden));
        if let Some(deadline) = self.deadline {
            solver = solver.time_limit(deadline.saturating_duration_since(Instant::now()));
        }
        if let Some(nodes) = settings.node_limit {
            solver = solver.node_limit(nodes);
        }
        if let Some(bytes) = settings.memory_limit {
            solver = solver.memory_limit(bytes);
        }
        if let Some(threads) = settings.threads {
            solver = solver.threads(threads);
        }
        if let Some(seed) = settings.seed {
            solver = solver.seed(seed);
        }
        solver
    }
}

pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
