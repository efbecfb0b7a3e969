//! Counting: the path adds up the counts, and nothing else need be kept.

use quadrille_base::Count;

use super::{Goal, LeafUse};
use crate::Context;

#[derive(Debug)]
pub struct Counting;

impl Goal for Counting {
    #[inline]
    fn solved(&mut self, _context: &Context, _taken: &[u32]) {}

    #[inline]
    fn memo_entry(
        &mut self,
        _context: &Context,
        count: &Count,
        _since_key: &[u32],
    ) -> Option<Count> {
        Some(count.clone())
    }

    #[inline]
    fn leaf_use(&self, _taken: &[u32]) -> LeafUse {
        LeafUse::Count
    }
}
