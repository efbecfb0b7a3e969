//! The rehearsal: random probes of the tree that each [`Emphasis`] would make of a long search.
//!
//! The candidates take turns, and those that look hopeless drop out. One that is clearly better
//! than the even emphasis is recommended to the schedule. Estimates have heavy tails, so it takes a
//! wide margin to count as clear.

use super::{Method, Placement, Strategy, Turn, Verdict};
use crate::engine::Hybrid;
use crate::search::{
    Context, Emphasis, Experience, Policy, Prober, Question, Searcher, Settings, ln_sum,
};
use crate::tuning::{
    CLEAR_GAIN, HOPELESS_LOSS, Pace, REHEARSAL_PATIENCE, REHEARSAL_PROBE_WORK, REHEARSAL_PROBES,
    REHEARSAL_SHARES, REHEARSAL_TURN, Shares,
};

pub(super) const METHOD: Method = Method {
    placement: Placement::OneThread,
    heeds_constraints: true,
    saves_up: false,
    accepts: |context| {
        let is_exhaustive = context.question.is_counting() || context.question == Question::Visit;
        is_exhaustive
            && context.settings.techniques.failure_rates.is_on()
            && Emphasis::matters(&context.problem)
    },
    is_due: |context, search| {
        search.work >= context.settings.pace.wait(REHEARSAL_PATIENCE) && !context.is_rehearsed()
    },
    start: |context, _| {
        Box::new(Rehearsal {
            scale: context.settings.pace.side_share,
            ..Rehearsal::default()
        })
    },
};

#[derive(Debug)]
struct Candidate {
    experience: Experience,
    /// The logarithm of the sum of its estimates. The first turn is only for learning.
    ln_work: f64,
}

#[derive(Debug, Default)]
struct Rehearsal {
    /// That of the complete search, until the candidates have started from it.
    experience: Option<Experience>,
    /// Whether that search lives on its memo, which probes cannot see.
    is_steady: bool,
    prober: Option<Prober>,
    /// The even one is first, and stays.
    candidates: Vec<Candidate>,
    /// Whose turn it is, the probes made in that, and the turns that every candidate has had.
    current: usize,
    probes: usize,
    rounds: usize,
    search_work: u64,
    /// What its share is multiplied by.
    scale: f64,
}

impl Rehearsal {
    fn set_up(&mut self, context: &Context, experience: &Experience) {
        let mut settings = Settings {
            threads: 1,
            memory: 2 * context.capacity.bytes,
            ..context.settings
        };
        settings.techniques.memo = Policy::Never;
        let assumptions = context.assumptions.clone();
        let limits = context.limits.clone();
        let mut prober = Prober::new(&context.problem, settings, limits, assumptions, 0);
        for emphasis in Emphasis::candidates(&context.problem) {
            prober.inherit(experience.clone());
            prober.emphasize(emphasis);
            self.candidates.push(Candidate {
                experience: prober.experience(),
                ln_work: f64::NEG_INFINITY,
            });
        }
        self.prober = Some(prober);
    }

    /// After a round: drops the hopeless, and says which candidate has won, if that is settled.
    fn judge(&mut self, pace: Pace) -> Option<usize> {
        let most_probes = pace.wait(REHEARSAL_PROBES) as usize;
        self.rounds += 1;
        let probes = (self.rounds - 1) * REHEARSAL_TURN;
        if probes == 0 {
            return None;
        }
        let estimates = self.candidates.iter().map(|candidate| candidate.ln_work);
        let least = estimates.fold(f64::INFINITY, f64::min);
        let even = self.candidates[0].ln_work;
        // The fewer the probes, the wider the margins.
        let doubt = (most_probes as f64 / probes as f64).max(1.0).ln() / 2.0;
        self.candidates.retain(|candidate| {
            candidate.experience.emphasis() == Emphasis::Even
                || candidate.ln_work <= least + HOPELESS_LOSS.ln() + doubt
        });
        let is_clear = even > least + pace.patience * CLEAR_GAIN.ln() + 2.0 * doubt;
        let best = || self.candidates.iter().position(|it| it.ln_work == least);
        if is_clear && (self.candidates.len() == 2 || 4 * probes >= most_probes) {
            return best();
        }
        (self.candidates.len() == 1 || probes >= most_probes).then_some(0)
    }
}

impl Strategy for Rehearsal {
    fn advance(&mut self, turn: &mut Turn<'_>) -> Verdict {
        let context = turn.context;
        if self.is_steady || !turn.reserve(context.capacity.bytes) {
            return Verdict::GaveUp;
        }
        if let Some(experience) = self.experience.take() {
            self.set_up(context, &experience);
        }
        let Some(prober) = &mut self.prober else {
            // It has yet to be shown the search.
            turn.ledger.work += context.settings.pace.slice;
            return Verdict::Undecided;
        };
        let candidate = &mut self.candidates[self.current];
        if self.probes == 0 {
            prober.inherit(candidate.experience.clone());
        }
        let before = prober.ledger();
        let probe = prober.probe(&[], REHEARSAL_PROBE_WORK, None);
        turn.ledger.work += prober.ledger().work - before.work;
        turn.ledger.nodes += prober.ledger().nodes - before.nodes;
        let Ok(Some(probe)) = probe else {
            return Verdict::Undecided;
        };
        if self.rounds > 0 {
            candidate.ln_work = ln_sum(candidate.ln_work, probe.ln_work);
        }
        self.probes += 1;
        if self.probes < context.settings.pace.wait(REHEARSAL_TURN as u64) as usize {
            return Verdict::Undecided;
        }
        candidate.experience = prober.experience();
        self.probes = 0;
        self.current = (self.current + 1) % self.candidates.len();

        let Some(winner) = (self.current == 0)
            .then(|| self.judge(context.settings.pace))
            .flatten()
        else {
            return Verdict::Undecided;
        };
        turn.ledger.counters.emphases += u64::from(winner > 0);
        context.end_rehearsal((winner > 0).then(|| self.candidates.swap_remove(winner).experience));
        Verdict::GaveUp
    }

    fn observe(&mut self, search: &Searcher<Hybrid>) {
        self.search_work = search.ledger.work;
        self.is_steady = search.is_steady();
        if self.prober.is_none() {
            self.experience = Some(search.experience());
        }
    }

    /// It is larger the longer the search looks.
    fn share(&self) -> f64 {
        let Shares {
            least,
            halfway,
            most,
        } = REHEARSAL_SHARES;
        let probes = (self.rounds.max(2) - 1) * REHEARSAL_TURN;
        let expected = self
            .candidates
            .first()
            .map_or(0.0, |even| even.ln_work.exp() / probes as f64);
        (halfway * (expected / self.search_work.max(1) as f64).sqrt()).clamp(least, most)
            * self.scale
    }
}
