//! Choosing a long search's [`BranchOrder`], by random probes of the tree that each would make.
//!
//! The candidates take turns, and those that look hopeless drop out. If one is clearly better than
//! the usual order, the search starts over with it. Estimates have heavy tails, so each
//! candidate's largest is left out, and it takes a wide margin to count as clear.

use quadrille_base::{Pace, Verdict};
use quadrille_search::{BranchOrder, Context, Policy, Prober, Settings, Tuning, ln_sum};

use crate::schedule::{Answer, Entry, Method, Restart, Standing, Threads, Turn};

/// Work before it begins: searches that need no other order, against those that never
/// end without.
const WAIT: u64 = 300_000_000;
/// The probes of one turn, and the most of each candidate: a sure verdict, against an early one.
const TURN_PROBES: u64 = 16;
const MOST_PROBES: u64 = 2048;
/// After that many, a candidate wins if it looks this many times quicker than the usual order, and
/// drops out if it looks so many times slower than the best: gains missed, against wrong orders.
const MARGIN: f64 = 1.6;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    start: |context, position, _| {
        let is_wanted = !context.question.is_seeking()
            && context.settings.techniques.failure_rates.is_on()
            && BranchOrder::matters(&context.problem)
            && position.tuning.as_ref().is_none_or(|it| it.order.is_none());
        is_wanted.then(|| Box::new(OrderTrial::default()) as _)
    },
};

#[derive(Debug)]
struct Candidate {
    tuning: Tuning,
    /// The logarithms of its largest estimate, and of the sum of the others. The first turn is only for learning.
    ln_most: f64,
    ln_work: f64,
}

#[derive(Debug, Default)]
struct OrderTrial {
    prober: Option<Box<Prober>>,
    /// The usual one is first, and stays.
    candidates: Vec<Candidate>,
    /// Whose turn it is, the probes made in that, and the turns that every candidate has had.
    current: usize,
    probes: u64,
    rounds: u64,
}

impl OrderTrial {
    fn set_up(&mut self, context: &Context, tuning: &Tuning) {
        let mut settings = Settings {
            threads: 1,
            memory: 2 * context.capacity.bytes,
            ..context.settings
        };
        settings.techniques.memo = Policy::Never;
        let assumptions = context.assumptions.clone();
        let limits = context.limits.clone();
        let prober = Prober::new(&context.problem, settings, limits, assumptions, 0);
        self.prober = Some(Box::new(prober));
        for order in BranchOrder::candidates(&context.problem) {
            let mut tuning = tuning.clone();
            tuning.set_order(&context.problem, order);
            let (ln_most, ln_work) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
            self.candidates.push(Candidate {
                tuning,
                ln_most,
                ln_work,
            });
        }
    }

    /// Makes one probe. Says whether that ends a round.
    fn probe(&mut self, turn: &mut Turn) -> bool {
        let Some(prober) = &mut self.prober else {
            return false;
        };
        let candidate = &mut self.candidates[self.current];
        if self.probes == 0 {
            prober.adopt(&candidate.tuning);
        }
        let before = prober.ledger();
        let probe = prober.probe(&[], None);
        turn.ledger.work += prober.ledger().work - before.work;
        turn.ledger.nodes += prober.ledger().nodes - before.nodes;
        let Ok(Some(probe)) = probe else { return false };
        if self.rounds > 0 {
            candidate.ln_work = ln_sum(candidate.ln_work, probe.ln_work.min(candidate.ln_most));
            candidate.ln_most = probe.ln_work.max(candidate.ln_most);
        }
        self.probes += 1;
        if self.probes < turn.context.settings.pace.wait(TURN_PROBES).max(2) {
            return false;
        }
        candidate.tuning = prober.tuning();
        self.probes = 0;
        self.current = (self.current + 1) % self.candidates.len();
        self.current == 0
    }

    /// After a round: drops the hopeless, and says which candidate has won, if that is settled.
    fn judge(&mut self, pace: Pace) -> Option<usize> {
        let most_probes = pace.wait(MOST_PROBES);
        let probes = self.rounds * TURN_PROBES;
        self.rounds += 1;
        if probes == 0 {
            return None;
        }
        let estimates = self.candidates.iter().map(|candidate| candidate.ln_work);
        let least = estimates.fold(f64::INFINITY, f64::min);
        let usual = self.candidates[0].ln_work;
        // The fewer the probes, the wider the margins.
        let doubt = (most_probes as f64 / probes as f64).max(1.0).ln() / 2.0;
        self.candidates.retain(|candidate| {
            candidate.tuning.order() == Some(BranchOrder::Usual)
                || candidate.ln_work <= least + MARGIN.ln() + doubt
        });
        let is_clear = usual > least + pace.patience * MARGIN.ln() + 2.0 * doubt;
        if is_clear && (self.candidates.len() == 2 || 4 * probes >= most_probes) {
            return self.candidates.iter().position(|it| it.ln_work == least);
        }
        (self.candidates.len() == 1 || probes >= most_probes).then_some(0)
    }

    fn answer(&mut self, winner: usize, turn: &Turn) -> Option<Answer> {
        if winner == 0 {
            let mut tuning = turn.tuning()?;
            tuning.set_order(&turn.context.problem, BranchOrder::Usual);
            return Some(Answer::Change(Some(Box::new(tuning)), None));
        }
        // The cubes that are left were cut by the old order, and each may take as long as the whole
        // would by the new.
        let tuning = Box::new(self.candidates.swap_remove(winner).tuning);
        let restart = turn.can_restart.then_some(Restart::Same);
        Some(Answer::Change(Some(tuning), restart))
    }
}

impl Method for OrderTrial {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let forecast = standing.by_luck(context, (0, 0), f64::INFINITY);
        forecast.filter(|_| standing.on_cubes > 0 && standing.has_waited(context, (WAIT, 0)))
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        if self.probes == 0 && self.current == 0 {
            // Probes cannot see what the memo saves.
            let tuning = turn.tuning().filter(|tuning| !tuning.is_steady());
            let Some(tuning) = tuning.filter(|_| turn.reserve(context.capacity.bytes)) else {
                return Verdict::GaveUp;
            };
            if self.prober.is_none() {
                self.set_up(context, &tuning);
            }
        }
        let is_round_over = self.probe(turn);
        let winner = is_round_over.then(|| self.judge(context.settings.pace));
        let Some(winner) = winner.flatten() else {
            return Verdict::Undecided;
        };
        turn.ledger.counters.reorderings += u64::from(winner > 0);
        turn.answer = self.answer(winner, turn);
        Verdict::GaveUp
    }
}
