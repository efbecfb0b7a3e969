//! Visiting: every solution goes to the outbox, once, with the images that its cube stands for.

use quadrille_base::Count;
use quadrille_engine::{Engine, LEAF_OPTIONS};

use super::{Goal, LeafUse, Outbox};
use crate::Context;
use crate::path::Path;
use crate::symmetry::Steps;

/// The most options that one leaf's solutions add to the outbox: the leaf's speed, against memory.
pub const LEAF_OUTPUT: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Visiting {
    pub outbox: Outbox,
    pub steps: Steps,
    /// The order in which a leaf's solutions go out, where there is a seed.
    shuffled: Vec<usize>,
}

impl Goal for Visiting {
    fn cube_entered(&mut self, context: &Context, path: &Path) {
        self.steps = context.images.steps(&path.cube);
    }

    #[inline]
    fn solved(&mut self, _context: &Context, taken: &[u32]) {
        self.outbox.push_class(taken.iter().copied(), &self.steps);
    }

    /// Only a subtree that has no solution can be passed over.
    #[inline]
    fn memo_entry(
        &mut self,
        _context: &Context,
        count: &Count,
        _since_key: &[u32],
    ) -> Option<Count> {
        count.is_zero().then_some(Count::ZERO)
    }

    /// Each of a leaf's solutions repeats the whole path, and so does each image.
    #[inline]
    fn leaf_use(&self, taken: &[u32]) -> LeafUse {
        match LEAF_OUTPUT / ((taken.len() + LEAF_OPTIONS) * self.steps.len()) as u64 {
            most if most < LEAF_OPTIONS as u64 => LeafUse::None,
            most => LeafUse::List(most),
        }
    }

    #[inline]
    fn leaf_solved(
        &mut self,
        _context: &Context,
        engine: &impl Engine,
        count: usize,
        taken: &[u32],
        random: Option<&mut fastrand::Rng>,
    ) {
        let post = |index: usize| {
            let options = taken.iter().copied().chain(engine.leaf_solution(index));
            self.outbox.push_class(options, &self.steps);
        };
        let Some(random) = random else {
            return (0..count).for_each(post);
        };
        self.shuffled.clear();
        self.shuffled.extend(0..count);
        random.shuffle(&mut self.shuffled);
        self.shuffled.iter().copied().for_each(post);
    }

    #[inline]
    fn waiting(&self) -> usize {
        self.outbox.size()
    }
}
