//! Finding: like visiting, but two solutions are as good as any more.

use quadrille_base::Count;
use quadrille_engine::Engine;

use super::{Goal, LeafUse, Visiting};
use crate::Context;
use crate::path::Path;

#[derive(Debug, Default)]
pub struct Finding(pub Visiting);

impl Goal for Finding {
    fn cube_entered(&mut self, context: &Context, path: &Path) {
        self.0.cube_entered(context, path);
    }

    #[inline]
    fn solved(&mut self, context: &Context, taken: &[u32]) {
        self.0.solved(context, taken);
    }

    #[inline]
    fn memo_entry(&mut self, context: &Context, count: &Count, since_key: &[u32]) -> Option<Count> {
        self.0.memo_entry(context, count, since_key)
    }

    #[inline]
    fn leaf_use(&self, taken: &[u32]) -> LeafUse {
        self.0.leaf_use(taken)
    }

    fn leaf_solved(
        &mut self,
        _context: &Context,
        engine: &impl Engine,
        count: usize,
        taken: &[u32],
        random: Option<&mut fastrand::Rng>,
    ) {
        let first = random.map_or(0, |random| random.usize(..count));
        for index in (first..count).chain(0..first).take(2) {
            let options = taken.iter().copied().chain(engine.leaf_solution(index));
            self.0.outbox.push_class(options, &self.0.steps);
        }
    }

    #[inline]
    fn waiting(&self) -> usize {
        self.0.waiting()
    }
}
