//! Showing each node to the user's constraints. Their reasons are of no use here.

use quadrille_base::{Ledger, Problem};
use quadrille_engine::{Engine, Move, Status};

#[derive(Debug, Default)]
pub(super) struct Checker {
    /// Per option: whether it is taken, unless it is live. Between checks, all are skipped.
    states: Vec<Option<bool>>,
    live: Vec<Move>,
}

impl Checker {
    /// Skips what the constraints rule out at a node of this status, until they rule out no more.
    /// Returns the status then.
    #[inline(never)]
    pub fn enforce(
        &mut self,
        problem: &Problem,
        engine: &mut impl Engine,
        mut status: Status,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Status {
        self.states.resize(problem.option_count(), Some(false));
        while status != Status::Dead {
            self.live.clear();
            if status == Status::Open {
                engine.live_options(&mut self.live);
            }
            self.mark(taken, Some(true), None);
            let states = &mut self.states;
            let objections = problem.constraints.check(&|option| states[option as usize]);
            for exclusion in &objections.exclusions {
                for &option in &exclusion.options {
                    states[option as usize] = Some(false);
                }
            }
            let is_excluded = |next: &&Move| states[next.option() as usize].is_some();
            let excluded = self.live.iter().filter(is_excluded);
            let skips = Vec::from_iter(excluded.map(|next| next.skipped()));
            self.mark(taken, Some(false), Some(false));
            ledger.work += objections.work;
            ledger.work += 12 * (self.live.len() + taken.len()) as u64;
            let has_objection = objections.rejection.is_some() || !skips.is_empty();
            ledger.counters.objections += u64::from(has_objection);
            status = match objections.rejection {
                Some(_) => Status::Dead,
                None if skips.is_empty() => break,
                None => engine.apply(&skips, taken, ledger),
            };
        }
        status
    }

    fn mark(&mut self, taken: &[u32], of_taken: Option<bool>, of_live: Option<bool>) {
        for &option in taken {
            self.states[option as usize] = of_taken;
        }
        for next in &self.live {
            self.states[next.option() as usize] = of_live;
        }
    }
}
