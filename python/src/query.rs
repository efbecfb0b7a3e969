//! The settings of one question, and the solvers that they make.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use quadrille::{Error, Item, Solver};

use crate::answers::{ids, query_error};
use crate::source::Source;
use crate::watch::{Hooks, Watch};

/// Nodes in which a kit's start is given its helper options, which mostly follow at once.
const COMPLETION_NODES: u64 = 10_000;

/// Python has checked these, and turned labels, items and colors into numbers.
#[derive(Default, FromPyObject)]
pub struct Settings {
    required: Vec<usize>,
    forbidden: Vec<usize>,
    required_colors: Vec<(usize, usize)>,
    forbidden_colors: Vec<(usize, usize)>,
    over: Option<Vec<usize>>,
    max_cost: Option<i64>,
    min_value: Option<i64>,
    start: Option<Vec<usize>>,
    change_cost: u32,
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
        let mut solver = self.configure(source.solver());
        if !settings.required_colors.is_empty() || !settings.forbidden_colors.is_empty() {
            let items = source.handles();
            let colored =
                |&(item, color): &(usize, usize)| -> (Item, usize) { (items[item], color) };
            solver = solver.require_colors(settings.required_colors.iter().map(colored));
            solver = solver.forbid_colors(settings.forbidden_colors.iter().map(colored));
        }
        solver = settings
            .min_value
            .into_iter()
            .fold(solver, Solver::min_value);
        solver = settings.max_cost.into_iter().fold(solver, Solver::max_cost);
        solver = settings
            .over
            .iter()
            .fold(solver, |it, over| it.over(ids(over)));
        let Some(start) = &settings.start else {
            return solver;
        };
        let mut start = Vec::from_iter(ids(start));
        if !matches!(source, Source::Model(_)) {
            let completion = self.configure(source.solver()).require(&start);
            if let Ok(Some(whole)) = completion.node_limit(COMPLETION_NODES).first() {
                start = whole.into();
            }
        }
        solver.start(start).change_cost(settings.change_cost)
    }

    /// Gives a solver all the settings but the colors, the caps, the chosen options and the start.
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
