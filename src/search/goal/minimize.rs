//! Minimizing: branch and bound, with the cheapest-looking move first.

use quadrille_base::{Count, Ledger};
use quadrille_engine::{Branch, Engine, Move, Status};

use super::bound::Pricer;
use super::{Goal, LeafUse};
use crate::Context;
use crate::path::Path;
use crate::symmetry::Steps;

#[derive(Debug, Default)]
pub struct Minimizing {
    pricer: Pricer,
    live: Vec<Move>,
    steps: Steps,
    is_full: bool,
}

impl Minimizing {
    fn skip_listed(
        &mut self,
        engine: &mut impl Engine,
        path: &mut Path,
        ledger: &mut Ledger,
    ) -> Status {
        if self.live.is_empty() {
            return Status::Open;
        }
        ledger.counters.dear_options += self.live.len() as u64;
        self.live.iter_mut().for_each(|dear| *dear = dear.skipped());
        engine.apply(&self.live, &mut path.taken, ledger)
    }
}

impl Goal for Minimizing {
    fn cube_entered(&mut self, context: &Context, path: &Path) {
        self.steps = context.images.steps(&path.cube);
    }

    fn solved(&mut self, context: &Context, taken: &[u32]) {
        let mut images = taken.to_vec();
        self.steps
            .expand(&mut images, 0, |step, option| *option = step.image(*option));
        context.note_solvable();
        let mut incumbents = context.incumbents();
        for index in 0..self.steps.len() {
            let image = &images[index * taken.len()..][..taken.len()];
            incumbents.offer(&context.problem, image.iter().copied());
        }
        self.is_full = incumbents.is_full(context);
    }

    /// Ends the slice as soon as the solutions have no room, since one slice can find very many.
    fn waiting(&self) -> usize {
        if self.is_full { usize::MAX } else { 0 }
    }

    fn memo_entry(
        &mut self,
        _context: &Context,
        _count: &Count,
        _since_key: &[u32],
    ) -> Option<Count> {
        None
    }

    fn leaf_use(&self, _taken: &[u32]) -> LeafUse {
        LeafUse::None
    }

    /// Cuts off a node that cannot beat the solutions in hand, or skips the options that cannot.
    fn narrow(
        &mut self,
        context: &Context,
        engine: &mut impl Engine,
        path: &mut Path,
        ledger: &mut Ledger,
    ) -> Status {
        let cutoff = context.incumbents().cutoff();
        self.pricer
            .enter(&context.problem, path.depth(), &path.taken, ledger);
        self.live.clear();
        if self.pricer.may_beat(cutoff) && self.pricer.is_due(engine.live_count()) {
            engine.live_options(&mut self.live);

            self.pricer
                .keep_known_too_dear(&mut self.live, cutoff, ledger);
            let status = self.skip_listed(engine, path, ledger);
            if status != Status::Open {
                return status;
            }
            self.pricer.catch_up(&context.problem, &path.taken, ledger);
            self.live.clear();
            engine.live_options(&mut self.live);
            self.pricer.price(context, &self.live, cutoff, ledger);
        }
        let is_root = path.depth() == 0 && path.cube.is_empty();
        if is_root && let Some(floor) = self.pricer.floor() {
            context.incumbents().raise_floor(floor);
        }
        if !self.pricer.may_beat(cutoff) {
            ledger.counters.cutoffs += 1;
            return Status::Dead;
        }
        self.pricer.keep_too_dear(&mut self.live, cutoff);
        self.skip_listed(engine, path, ledger)
    }

    fn order(
        &mut self,
        context: &Context,
        _branch: Branch,
        moves: &mut [Move],
        _random: Option<&mut fastrand::Rng>,
    ) {
        let reduced_cost = |next: &Move| self.pricer.reduced_cost(&context.problem, next.option());
        match moves {
            [take, skip] if skip.choice.is_skip() => {
                if reduced_cost(take) > 0 {
                    std::mem::swap(take, skip);
                }
            }
            _ => moves.sort_by_cached_key(reduced_cost),
        }
    }
}
