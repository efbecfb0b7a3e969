//! Showing each node to the constraints. Their reasons are of no use here.

use quadrille_base::{Forced, Ledger, Problem, Propagation};
use quadrille_engine::{Engine, Move, Status};

use super::Context;

/// Work of one node between looks at the limits.
const WORK_UNWATCHED: u64 = 10_000_000;

#[derive(Debug)]
pub(super) struct Checker {
    pub propagation: Propagation,
    /// Whether a stop has kept the rules from having their say on the node.
    pub is_behind: bool,
    /// Per option: whether it is taken, unless it is open. The propagation has the same.
    states: Vec<Option<bool>>,
    /// The same for the engine, while they are compared. Otherwise all are skipped.
    actual: Vec<Option<bool>>,
    /// Any option that `states` does not have as skipped is in one of these.
    live: Vec<Move>,
    taken: Vec<u32>,
    moves: Vec<Move>,
    forced: Vec<Forced>,
}

impl Checker {
    pub fn new(problem: &Problem) -> Checker {
        let options = problem.option_count();
        let mut propagation =
            Propagation::new(&problem.constraints, options, &|option| (option, false));
        (0..options as u32).for_each(|option| propagation.set(option, Some(false)));
        Checker {
            propagation,
            is_behind: false,
            states: vec![Some(false); options],
            actual: vec![Some(false); options],
            live: Vec::new(),
            taken: Vec::new(),
            moves: Vec::new(),
            forced: Vec::new(),
        }
    }

    /// Makes the moves that the constraints force at a node of this status, until they force no
    /// more or the search must stop. Returns the status then.
    #[inline(never)]
    pub fn enforce(
        &mut self,
        context: &Context,
        engine: &mut impl Engine,
        mut status: Status,
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Status {
        self.is_behind = false;
        let mut next_look = ledger.work + WORK_UNWATCHED;
        while status != Status::Dead {
            self.moves.clear();
            if status == Status::Open {
                engine.live_options(&mut self.moves);
            }
            self.catch_up(taken, ledger);
            let work_limit = if status == Status::Open {
                next_look
            } else {
                u64::MAX
            };
            let is_allowed = self.consult(work_limit, ledger);
            self.list_moves();
            ledger.counters.objections += u64::from(!is_allowed || !self.moves.is_empty());
            if !is_allowed {
                return Status::Dead;
            } else if !self.moves.is_empty() {
                status = engine.apply(&self.moves, taken, ledger);
            } else if !self.propagation.has_queue() {
                break;
            }
            if status == Status::Open && ledger.work >= next_look {
                // An open node may branch at any time: the rules that are due stay so.
                self.is_behind = context.limits.check(0).is_err();
                if self.is_behind {
                    break;
                }
                next_look = ledger.work + WORK_UNWATCHED;
            }
        }
        status
    }

    /// Tells the propagation what has changed, given the live options in `moves`.
    fn catch_up(&mut self, taken: &[u32], ledger: &mut Ledger) {
        std::mem::swap(&mut self.live, &mut self.moves);
        let same = (self.taken.iter().zip(taken)).take_while(|(old, new)| old == new);
        let same = same.count();
        let live = self.live.iter().map(|next| (next.option(), None));
        let now = live.chain(taken[same..].iter().map(|&option| (option, Some(true))));
        now.clone()
            .for_each(|(option, state)| self.actual[option as usize] = state);
        let before = self.moves.iter().map(|next| next.option());
        let before = before.chain(self.taken.drain(same..));
        before.chain(now.clone().map(|it| it.0)).for_each(|option| {
            let state = self.actual[option as usize];
            if std::mem::replace(&mut self.states[option as usize], state) != state {
                self.propagation.set(option, state);
                ledger.work += 30;
            }
        });
        now.for_each(|(option, _)| self.actual[option as usize] = Some(false));
        self.taken.extend(&taken[same..]);
        ledger.work += (16 * self.live.len() + taken.len()) as u64;
    }

    /// Decides what options the constraints force. Says whether they allow the node.
    fn consult(&mut self, work_limit: u64, ledger: &mut Ledger) -> bool {
        let mut has_forced = false;
        while self.propagation.has_queue() {
            if (self
                .propagation
                .run_next(&mut self.forced, &mut ledger.work))
            .is_err()
            {
                return false;
            }
            for forced in &self.forced {
                let value = *self.states[forced.variable as usize].get_or_insert(forced.value);
                self.propagation.set(forced.variable, Some(value));
                has_forced = true;
            }
            ledger.work += 40 * self.forced.len() as u64;
            if ledger.work >= work_limit {
                return true;
            }
        }
        // Checks are dear, and see only what the items have been applied to.
        if has_forced || !self.propagation.has_checks() {
            return true;
        }
        let states = &mut self.states;
        let objections = self
            .propagation
            .check(&|option| states[option as usize], false);
        ledger.work += objections.work;
        for choice in objections.implications.iter().flat_map(|it| &it.choices) {
            let is_taken = !choice.is_skip();
            if *states[choice.option() as usize].get_or_insert(is_taken) != is_taken {
                return false;
            }
            self.propagation.set(choice.option(), Some(is_taken));
        }
        objections.rejection.is_none()
    }

    /// The moves for the live options that have been decided, with the skips first.
    fn list_moves(&mut self) {
        let having = |state| {
            let (live, states) = (self.live.iter(), &self.states);
            live.filter(move |next| states[next.option() as usize] == Some(state))
        };
        self.moves.clear();
        self.moves.extend(having(false).map(|next| next.skipped()));
        self.moves.extend(having(true));
    }
}
