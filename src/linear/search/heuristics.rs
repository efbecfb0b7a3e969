//! Good solutions early, from a solved relaxation: by rounding and repair, by diving, and by
//! searching a core of columns.

use super::dive::dive;
use super::scope::{Effort, Scope};
use super::{Job, greedy};
use crate::domain::State;
use crate::presolve;
use crate::relaxation::{NEARLY_WHOLE, Relaxation};
use crate::repair::Repair;

/// The heuristics' part of the work, and what one may always take: early solutions,
/// against the proof.
const HEURISTIC_SHARE: f64 = 0.1;
const LEAST_HEURISTIC_WORK: u64 = 10_000_000;
/// The most work of the first dive and of the first core, for each unit before them.
const FIRST_DIVE_SHARE: f64 = 2.0;
const FIRST_CORE_SHARE: f64 = 0.5;
/// Columns of the first core for each tight row: better solutions, against a search that ends.
const CORE_PER_ROW: f64 = 2.5;
/// The first penalty of a broken row, as a part of a column's mean cost: staying near the
/// relaxation, against coming to a solution.
const REPAIR_PENALTY: f64 = 0.004;

#[derive(Debug)]
pub(super) struct Heuristics {
    effort: Effort,
    /// The meter's reading when the search began, and the heuristics' own work since.
    began: u64,
    work: u64,
    calls: u64,
    has_dived: bool,
    /// The columns of a core for each of its rows. It grows when a core is searched to the end.
    core_size: f64,
}

impl Heuristics {
    pub fn new(effort: Effort, job: &Job, is_past_root: bool) -> Heuristics {
        Heuristics {
            effort,
            began: job.meter.spent(),
            work: 0,
            calls: is_past_root.into(),
            has_dived: is_past_root,
            core_size: CORE_PER_ROW,
        }
    }

    /// The meter's reading by which a heuristic ends, if it may take this part of the work so far.
    fn deadline(&self, part: f64, job: &Job) -> u64 {
        let now = job.meter.spent();
        let work = (part * (now - self.began) as f64) as u64;
        self.effort
            .deadline()
            .min(now + work.max(LEAST_HEURISTIC_WORK))
    }

    /// Dives if it never has. Says whether it did, and the relaxation must be solved again.
    pub async fn dive_once(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        scope: &mut Scope<'_>,
    ) -> bool {
        if std::mem::replace(&mut self.has_dived, true) {
            return false;
        }
        let began = scope.job.meter.spent();
        self.round(relaxation, scope, FIRST_CORE_SHARE).await;
        dive(
            relaxation,
            scope,
            self.deadline(FIRST_DIVE_SHARE, scope.job),
        )
        .await;
        self.work += scope.job.meter.spent() - began;
        true
    }

    /// Looks for solutions at the root, if it never has. Says whether it did, and the relaxation
    /// must be solved again.
    pub async fn search_root(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        scope: &mut Scope<'_>,
    ) -> bool {
        if self.effort != Effort::Proof || self.calls > 0 {
            return false;
        }
        self.calls += 1;
        let began = scope.job.meter.spent();
        let is_near = self.round(relaxation, scope, FIRST_CORE_SHARE).await;
        self.search_core(relaxation, scope, FIRST_CORE_SHARE, is_near)
            .await;
        self.work += scope.job.meter.spent() - began;
        true
    }

    /// Looks for solutions at a node, if it is time to. Says whether it did, and the relaxation
    /// must be solved again.
    pub async fn search_node(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        scope: &mut Scope<'_>,
    ) -> bool {
        let began = scope.job.meter.spent();
        let share = HEURISTIC_SHARE;
        let earned = share * (began - self.began) as f64;
        let least_work = scope.job.pace.wait(LEAST_HEURISTIC_WORK / 8);
        if self.effort != Effort::Proof || (self.work + least_work) as f64 >= earned {
            return false;
        }
        self.calls += 1;
        self.round(relaxation, scope, share / 8.0).await;
        match self.calls % 3 {
            0 => dive(relaxation, scope, self.deadline(share, scope.job)).await,
            turn => {
                self.search_core(relaxation, scope, share / 2.0, turn == 2)
                    .await
            }
        }
        self.work += (scope.job.meter.spent() - began).max(least_work);
        true
    }

    /// Rounds the values greedily, and by local search. Only rows with room for several columns
    /// give that a chance. Says whether it came to a solution near the values.
    async fn round(
        &self,
        relaxation: &mut Relaxation<'_>,
        scope: &mut Scope<'_>,
        part: f64,
    ) -> bool {
        let job = scope.job;
        let program = &relaxation.program;
        let has_room = (0..program.row_count()).any(|row| !program.is_clique(row));
        if !has_room || program.palettes.entry_count() > 0 {
            return false;
        }
        if self.calls == 0
            && let Some(solution) = greedy::solution(relaxation, &job.meter).await
        {
            scope.report(solution).await;
        }
        let prices = relaxation.prices();
        let program = &relaxation.program;
        let mean_cost = program.total_cost as f64 / program.column_count().max(1) as f64;
        let unit = (REPAIR_PENALTY * mean_cost).max(f64::MIN_POSITIVE);
        let is_chosen = |column| relaxation.value(column) > 0.5;
        let states = relaxation.domain.states();
        let mut repair = Repair::new(
            program,
            states,
            is_chosen,
            (&prices, unit),
            job.meter.spent(),
        );
        job.board().counters.repairs += 1;
        let Some(solution) = repair.run(self.deadline(part, job), &job.meter).await else {
            return false;
        };
        scope.report(solution).await;
        true
    }

    /// Searches the columns of the best solution and those of least reduced cost. With
    /// `keeps_agreed`, it takes those that the best solution and the relaxation both take (Danna,
    /// Rothberg and Le Pape, 2005).
    async fn search_core(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        scope: &mut Scope<'_>,
        part: f64,
        keeps_agreed: bool,
    ) {
        let job = scope.job;
        let program = &relaxation.program;
        let mut domain = relaxation.domain.clone();
        let mut is_kept = vec![false; program.column_count()];
        let best = scope.best().map(|best| best.1).unwrap_or_default();
        for column in best
            .into_iter()
            .filter_map(|option| program.column_of(option))
        {
            is_kept[column] = true;
            if keeps_agreed
                && relaxation.value(column) > 1.0 - NEARLY_WHOLE
                && domain.is_free(column)
            {
                domain.fix(program, column, State::Taken);
            }
        }
        if !domain.settle(program) {
            return;
        }
        let mut free = Vec::from_iter(domain.columns(State::Free));
        let tight = (0..program.row_count()).filter(|&row| relaxation.is_tight(row));
        let size = (self.core_size * tight.count() as f64) as usize;
        if size < free.len() {
            free.select_nth_unstable_by_key(size, |&column| relaxation.proof.reduced_cost(column));
            for &column in &free[size..] {
                if !is_kept[column] && relaxation.value(column) < NEARLY_WHOLE {
                    domain.fix(program, column, State::Dead);
                }
            }
        }
        job.meter.book(40 * free.len());
        if 3 * domain.free_count() > 2 * relaxation.domain.free_count() {
            return;
        }
        let effort = Effort::Until(self.deadline(part, job));
        let is_finished = match presolve::restrict(program, domain, &job.meter).await {
            Some(core) => super::minimize(core, relaxation.start(), scope, effort).await,
            None => true,
        };
        if !keeps_agreed {
            self.core_size *= if is_finished { 1.3 } else { 0.85 };
        }
    }
}
