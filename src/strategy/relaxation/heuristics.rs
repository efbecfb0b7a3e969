//! Good solutions early, from a solved relaxation: by rounding and repair, by diving, and by
//! searching a core of columns.

use super::greedy;
use super::quest::{Effort, Quest};
use crate::linear::domain::State;
use crate::linear::presolve;
use crate::linear::relaxation::{NEARLY_WHOLE, Relaxation};
use crate::linear::repair::Repair;
use crate::strategy::background::Link;
use crate::tuning::{
    CORE_PER_ROW, DIVE_RETREATS, EAGER_HEURISTIC_SHARE, FIRST_CORE_SHARE, FIRST_DIVE_SHARE,
    HEURISTIC_SHARE, LEAST_HEURISTIC_WORK, REPAIR_PENALTY,
};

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
    pub fn new(effort: Effort, link: &Link) -> Heuristics {
        Heuristics {
            effort,
            began: link.meter.spent(),
            work: 0,
            calls: 0,
            has_dived: false,
            core_size: CORE_PER_ROW,
        }
    }

    /// The meter's reading by which a heuristic ends, if it may take this part of the work so far.
    fn deadline(&self, part: f64, link: &Link) -> u64 {
        let now = link.meter.spent();
        let work = (part * (now - self.began) as f64) as u64;
        self.effort
            .deadline()
            .min(now + work.max(LEAST_HEURISTIC_WORK))
    }

    /// Dives if it never has. Says whether it did, and the relaxation must be solved again.
    pub async fn dive_once(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        quest: &mut Quest<'_>,
    ) -> bool {
        if std::mem::replace(&mut self.has_dived, true) {
            return false;
        }
        let began = quest.link.meter.spent();
        self.round(relaxation, quest, FIRST_CORE_SHARE).await;
        dive(
            relaxation,
            quest,
            self.deadline(FIRST_DIVE_SHARE, quest.link),
        )
        .await;
        self.work += quest.link.meter.spent() - began;
        true
    }

    /// Looks for solutions at the root, if it never has. Says whether it did, and the relaxation
    /// must be solved again.
    pub async fn search_root(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        quest: &mut Quest<'_>,
    ) -> bool {
        if self.effort != Effort::Proof || self.calls > 0 {
            return false;
        }
        self.calls += 1;
        let began = quest.link.meter.spent();
        let is_near = self.round(relaxation, quest, FIRST_CORE_SHARE).await;
        self.search_core(relaxation, quest, FIRST_CORE_SHARE, is_near)
            .await;
        self.work += quest.link.meter.spent() - began;
        true
    }

    /// Looks for solutions at a node, if it is time to. Says whether it did, and the relaxation
    /// must be solved again.
    pub async fn search_node(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        quest: &mut Quest<'_>,
    ) -> bool {
        let began = quest.link.meter.spent();
        let share = match quest.cutoff() {
            Some(_) => HEURISTIC_SHARE,
            None => EAGER_HEURISTIC_SHARE,
        };
        let earned = share * (began - self.began) as f64;
        let least_work = quest.link.pace.wait(LEAST_HEURISTIC_WORK / 8);
        if self.effort != Effort::Proof || (self.work + least_work) as f64 >= earned {
            return false;
        }
        self.calls += 1;
        self.round(relaxation, quest, share / 8.0).await;
        match self.calls % 3 {
            0 => dive(relaxation, quest, self.deadline(share, quest.link)).await,
            turn => {
                self.search_core(relaxation, quest, share / 2.0, turn == 2)
                    .await
            }
        }
        self.work += (quest.link.meter.spent() - began).max(least_work);
        true
    }

    /// Rounds the values greedily, and by local search. Only rows with room for several columns
    /// give that a chance. Says whether it came to a solution near the values.
    async fn round(
        &self,
        relaxation: &mut Relaxation<'_>,
        quest: &mut Quest<'_>,
        part: f64,
    ) -> bool {
        let link = quest.link;
        let program = &relaxation.program;
        let has_room = (0..program.row_count()).any(|row| !program.is_clique(row));
        if !has_room || program.palettes.entry_count() > 0 {
            return false;
        }
        if self.calls == 0
            && let Some(solution) = greedy::solution(relaxation, &link.meter).await
        {
            quest.report(solution).await;
        }
        let prices = relaxation.prices();
        let program = &relaxation.program;
        let mean_cost = program.total_cost as f64 / program.column_count().max(1) as f64;
        let unit = (REPAIR_PENALTY * mean_cost).max(f64::MIN_POSITIVE);
        let is_chosen = |column| relaxation.value(column) > 0.5;
        let states = relaxation.domain.states();
        let repair = Repair::new(
            program,
            states,
            is_chosen,
            (&prices, unit),
            link.meter.spent(),
        );
        link.board().counters.repairs += 1;
        let Some(solution) = repair.run(self.deadline(part, link), &link.meter).await else {
            return false;
        };
        quest.report(solution).await;
        true
    }

    /// Searches the columns of the best solution and those of least reduced cost. With
    /// `keeps_agreed`, it takes those that the best solution and the relaxation both take (Danna,
    /// Rothberg and Le Pape, 2005).
    async fn search_core(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        quest: &mut Quest<'_>,
        part: f64,
        keeps_agreed: bool,
    ) {
        let link = quest.link;
        let program = &relaxation.program;
        let mut domain = relaxation.domain.clone();
        let mut is_kept = vec![false; program.column_count()];
        let best = quest.best().map(|best| best.1).unwrap_or_default();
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
        link.meter.book(40 * free.len());
        if 3 * domain.free_count() > 2 * relaxation.domain.free_count() {
            return;
        }
        let effort = Effort::Until(self.deadline(part, link));
        let is_finished = match presolve::restrict(program, domain, &link.meter).await {
            Some(core) => super::minimize(core, relaxation.start(), quest, effort).await,
            None => true,
        };
        if !keeps_agreed {
            self.core_size *= if is_finished { 1.3 } else { 0.85 };
        }
    }
}

/// Takes the largest fraction and solves again, until there is none. Where that fails it skips the
/// column instead, a few times. It ends where it began, but unsolved.
pub(super) async fn dive(relaxation: &mut Relaxation<'_>, quest: &mut Quest<'_>, deadline: u64) {
    let origin = relaxation.snapshot();
    let outer_deadline = std::mem::replace(&mut relaxation.deadline, deadline);
    let mut retreats = 0;
    while quest.link.meter.spent() < deadline {
        let fractions = relaxation.fractions().into_iter();
        let largest = fractions.max_by(|one, other| one.1.total_cmp(&other.1));
        if largest.is_none()
            && let Some(solution) = relaxation.rounded_solution()
        {
            quest.report(solution).await;
            break;
        }
        // Whole values that are no solution have colors that clash.
        let whole = || {
            relaxation
                .domain
                .columns(State::Free)
                .find(|&column| relaxation.value(column) > 0.5)
        };
        let Some(column) = largest.map(|largest| largest.0).or_else(whole) else {
            break;
        };
        let before = relaxation.snapshot();
        relaxation.fix(column, State::Taken);
        if relaxation.guess(quest.cutoff()).await {
            continue;
        }
        retreats += 1;
        if retreats > DIVE_RETREATS
            || !relaxation.load(&before, &[(column, State::Dead)]).await
            || !relaxation.guess(quest.cutoff()).await
        {
            break;
        }
    }
    relaxation.deadline = outer_deadline;
    relaxation.load(&origin, &[]).await;
}
