//! Branch and bound on the linear relaxation: all that comes before the first branch.
//!
//! The program is presolved and its relaxation solved. Heuristics find a solution, whose cost fixes
//! columns. Whenever many are fixed it starts again with the rest, from the basis that it had.

use std::pin::Pin;
use std::sync::Arc;

use quadrille_base::Verdict;
use quadrille_base::task::{Meter, Task};
use quadrille_base::threads::lock;

use super::heuristics::Heuristics;
use super::scope::{Effort, Scope};
use super::tree::{self, Ending};
use super::{Job, greedy};
use crate::domain::Domain;
use crate::program::{Cut, Program};
use crate::relaxation::{Outcome, Relaxation, Start, Tightening};
use crate::{cliques, components, covers, presolve, roundings};

/// The cuts of a round, the rounds, and the part of the gap or,
/// with weights, of their gain so far that a round must add for another to follow: a tighter bound,
/// against slower pivots.
const CUTS_PER_ROUND: usize = 20;
const CUT_ROUNDS: usize = 60;
const WORTHWHILE_CUTS: f64 = 0.01;
/// Colors are known by their cuts alone, and a few are often got round for nothing. There a round that
/// adds too little only counts as this many more.
const STALLED_ROUND: usize = 8;
/// After this much work the root reports its bound so far: an early answer, against the proof.
const LONG_RELAXATION_WORK: u64 = 300_000_000;
/// It starts again once this part of the columns is fixed: cheaper nodes, against lost work.
const WORTHWHILE_RESTART: f64 = 0.25;

pub fn branch_and_bound(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move {
        let member = lock(&job.crew).join();
        job.board().crew = Some((Arc::clone(&job.crew), member));
        let mut scope = Scope::whole(&job);
        let mut next = match member {
            0 => Some((job.program(true).await?, Start::default(), 1.0)),
            _ => None,
        };
        loop {
            if let Some((program, start, share)) = next {
                scope.share = Some((member, share));
                if !minimize(program, start, &mut scope, Effort::Proof).await {
                    return Ok(());
                }
            } else {
                job.meter.pause().await;
            }
            let mut crew = lock(&job.crew);
            next = crew.take(member).map(|it| (it.program, it.start, it.share));
            crew.floor().ok_or(Verdict::Exhausted)?;
        }
    })
}

/// Reports the solutions of a program that matter to the scope. Says whether it came to the end.
pub(super) fn minimize<'a>(
    mut program: Program,
    start: Start,
    scope: &'a mut Scope<'_>,
    effort: Effort,
) -> Pin<Box<dyn Future<Output = bool> + Send + 'a>> {
    Box::pin(async move {
        // A piece has had all that is done only at the root.
        let is_piece = scope.is_piece() && effort == Effort::Proof;
        let mut root = Root {
            effort,
            start,
            heuristics: Heuristics::new(effort, scope.job, is_piece),
            first_cut: is_piece.then_some(program.next_name),
            cut_rounds: CUT_ROUNDS * usize::from(effort == Effort::Proof && !is_piece),
            before_cuts: f64::NEG_INFINITY,
            before_all_cuts: None,
        };
        loop {
            match root.attempt(program, scope).await {
                Ending::Finished => return true,
                Ending::Unfinished => return false,
                Ending::Reduced(rest) => program = *rest,
            }
        }
    })
}

/// What lasts from one start to the next.
struct Root {
    effort: Effort,
    start: Start,
    heuristics: Heuristics,
    /// The name of the first row that is a cut, once the cliques have been extended.
    first_cut: Option<u32>,
    /// The rounds of cuts that are left, and the objective before the last and before the first.
    cut_rounds: usize,
    before_cuts: f64,
    before_all_cuts: Option<f64>,
}

impl Root {
    async fn attempt(&mut self, program: Program, scope: &mut Scope<'_>) -> Ending {
        let relaxation = match self.prepare(program, scope).await {
            Ok(relaxation) => relaxation,
            Err(ending) => return ending,
        };
        if scope.wants_one()
            && scope.is_all()
            && self.effort == Effort::Proof
            && let Some(ending) = solve_parts(&relaxation, scope).await
        {
            return ending;
        }
        tree::search(relaxation, scope, self.effort, &mut self.heuristics).await
    }

    /// Does all that can be done without a branch. Each step is followed by solving again.
    async fn prepare<'l>(
        &mut self,
        program: Program,
        scope: &mut Scope<'l>,
    ) -> Result<Relaxation<'l>, Ending> {
        let meter = &*scope.job.meter;
        let program = self
            .presolve(program, scope)
            .await
            .ok_or(Ending::Finished)?;
        let domain = Domain::new(&program);
        let relaxation = Relaxation::new(program, domain, &self.start, meter).await;
        let mut relaxation = relaxation.ok_or(Ending::Unfinished)?;
        while self.solve(&mut relaxation, scope).await? == Outcome::Solved {
            match scope.separators.tighten(&mut relaxation, scope.job).await {
                Tightening::Unchanged => {}
                Tightening::Tighter => continue,
                Tightening::Closed | Tightening::Exhausted => return Err(Ending::Finished),
            }
            if self.heuristics.dive_once(&mut relaxation, scope).await {
                continue;
            }
            if let Some((cuts, keeps_tight)) = self.next_cuts(&mut relaxation, scope).await {
                let first_cut = self.first_cut.unwrap_or(u32::MAX);
                let tighter = with_cuts(relaxation, first_cut, keeps_tight, &cuts, meter).await;
                relaxation = tighter.ok_or(Ending::Unfinished)?;
            } else if !self.heuristics.search_root(&mut relaxation, scope).await {
                break;
            }
        }
        Ok(relaxation)
    }

    /// Solves the relaxation, and fixes columns for good by its proof. A long solve is interrupted
    /// now and then, to report the bound so far and a greedy solution.
    async fn solve(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        scope: &mut Scope<'_>,
    ) -> Result<Outcome, Ending> {
        let meter = &*scope.job.meter;
        let deadline = self.effort.deadline();
        let mut installment = scope.job.pace.wait(LONG_RELAXATION_WORK);
        let outcome = loop {
            relaxation.deadline = deadline.min(meter.spent().saturating_add(installment));
            let outcome = relaxation.bound(scope.cutoff()).await;
            if outcome == Outcome::Closed {
                return Err(Ending::Finished);
            }
            scope.advance(self.effort, relaxation.floor(), 0.0);
            let is_interrupted =
                meter.spent() > relaxation.deadline && relaxation.deadline < deadline;
            if outcome == Outcome::Solved || !is_interrupted {
                break outcome;
            }
            if let Some(solution) = greedy::solution(relaxation, meter).await {
                scope.report(solution).await;
            }
            installment += installment / 4 + 1000;
        };
        relaxation.deadline = deadline;
        relaxation.fix_by_cost(scope.cutoff());
        if !relaxation.settle() {
            return Err(Ending::Finished);
        }
        relaxation.make_permanent();
        self.start = relaxation.start();
        let width = relaxation.program.column_count() as f64;
        if (relaxation.domain.free_count() as f64) < (1.0 - WORTHWHILE_RESTART) * width {
            return Err(tree::reduce(relaxation, meter).await);
        }
        Ok(outcome)
    }

    /// Another round of cuts, unless the last did little, and whether the old ones that are tight stay.
    /// After the last round it gives none once, to be rid of those that only slow the pivots.
    async fn next_cuts(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        scope: &Scope<'_>,
    ) -> Option<(Vec<Cut>, bool)> {
        let rounds = std::mem::take(&mut self.cut_rounds).checked_sub(1)?;
        let program = &relaxation.program;
        let objective = relaxation.objective() + program.base_cost as f64;
        let (granule, has_colors) = (program.granule as f64, program.palettes.len() > 0);
        let gap = program.allowance(scope.cutoff()) as f64 - relaxation.objective();
        // The cutoff may still be far above the optimum.
        let first = *self.before_all_cuts.get_or_insert(objective);
        let worthwhile = WORTHWHILE_CUTS * gap.min(0.05 * objective.abs());
        // Cuts from rows with weights come slowly, and close much of the gap in the end.
        let worthwhile = match program.heaviest.iter().any(|&weight| weight > 1) {
            true => worthwhile.min(WORTHWHILE_CUTS * (objective - first) + 1e-6),
            false => worthwhile,
        };
        let gain = objective - std::mem::replace(&mut self.before_cuts, objective);
        let rounds = match gain >= worthwhile {
            true => rounds,
            false if has_colors => rounds.saturating_sub(STALLED_ROUND),
            false => 0,
        };
        let cuts = match rounds > 0 {
            true => separate(relaxation, scope.job).await,
            false => Vec::new(),
        };
        scope.job.board().is_tightening = !cuts.is_empty();
        if !cuts.is_empty() {
            self.cut_rounds = rounds;
            return Some((cuts, true));
        }
        // Cuts that gain nothing may still be what keeps colors apart.
        let has_gained = objective - first > 0.01 * granule || has_colors;
        gain.is_finite().then_some((cuts, has_gained))
    }

    /// Gives nothing if there is no solution.
    async fn presolve(&mut self, mut program: Program, scope: &Scope<'_>) -> Option<Program> {
        let meter = &*scope.job.meter;
        let is_first = self.first_cut.is_none();
        if is_first && self.effort == Effort::Proof {
            program = presolve::extend_cliques(program, meter).await;
            program = presolve::add_color_rows(program, meter).await;
        }
        self.first_cut.get_or_insert(program.next_name);
        program = presolve::merge_cliques(program, &mut self.start, meter).await?;
        if is_first && scope.wants_one() {
            let mut domain = Domain::new(&program);
            presolve::kill_duplicates(&program, &mut domain, meter).await;
            if !domain.trail().is_empty() {
                program = presolve::restrict(&program, domain, meter).await?;
            }
        }
        Some(program)
    }
}

/// Rows that the relaxation's values violate.
pub(super) async fn separate(relaxation: &mut Relaxation<'_>, job: &Job) -> Vec<Cut> {
    let most = CUTS_PER_ROUND + relaxation.program.row_count() / 4;
    let mut cuts = cliques::separate(relaxation, most, &job.meter).await;
    cuts.extend(covers::separate(relaxation, &job.meter).await);
    let roundings = roundings::separate(relaxation, &job.meter).await;
    job.board().counters.roundings += roundings.len() as u64;
    cuts.extend(roundings);
    job.board().counters.cuts += cuts.len() as u64;
    cuts
}

/// The relaxation with more cuts, and without the old ones, unless it `keeps_tight` and they are. Rows
/// named from `first_cut` on are cuts. Gives nothing if there is not the memory.
pub(super) async fn with_cuts<'a>(
    mut relaxation: Relaxation<'a>,
    first_cut: u32,
    keeps_tight: bool,
    cuts: &[Cut],
    meter: &'a Meter,
) -> Option<Relaxation<'a>> {
    let start = relaxation.start();
    let old = &relaxation.program;
    // The cliques of colors would only have to be found again.
    let keeps_cliques = old.palettes.len() > 0 && !cuts.is_empty();
    let is_kept = Vec::from_iter((0..old.row_count()).map(|row| {
        old.names[row] < first_cut
            || keeps_tight && relaxation.is_tight(row)
            || keeps_cliques && old.is_clique(row)
    }));
    let (program, before) = relaxation.into_parts();
    let program = program.with_rows(|row| is_kept[row], cuts);
    let mut domain = Domain::new(&program);
    for column in before.trail().iter().map(|&column| column as usize) {
        domain.fix(&program, column, before.states()[column]);
    }
    meter.spend(20 * program.size()).await;
    Relaxation::new(program, domain, &start, meter).await
}

/// If the free columns fall into independent parts, solves all but the largest, which is left.
async fn solve_parts(relaxation: &Relaxation<'_>, scope: &Scope<'_>) -> Option<Ending> {
    let job = scope.job;
    let program = relaxation.domain.restrict(&relaxation.program);
    job.meter.spend(40 * program.size()).await;
    let mut parts = components::split(&program)?;
    let mut largest = parts.pop()?;
    largest.taken = program.taken;
    largest.base_cost = program.base_cost;
    for part in parts {
        job.board().counters.products += 1;
        let mut own = Scope::part(job);
        if !minimize(part, Start::default(), &mut own, Effort::Proof).await {
            return Some(Ending::Unfinished);
        }
        let Some((cost, options)) = own.best() else {
            return Some(Ending::Finished);
        };
        largest.taken.extend(options);
        largest.base_cost += cost;
    }
    Some(Ending::Reduced(Box::new(largest)))
}
