//! The choice of the item to branch on: one pass over the surpluses with no branch of its own.

use super::Bitset;
use super::bits;
use super::isa::Isa;
use crate::{Branch, Move, Order};

/// The pass looks at this many items at a time.
const LANES: usize = 16;

impl Bitset {
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        isa: impl Isa,
        order: Order<'_>,
        moves: &mut Vec<Move>,
    ) -> Branch {
        let scarcest = self.scarcest(order.penalties());
        let level = &self.levels[self.depth];
        let Some(item) = scarcest else {
            let first = bits::ones(&level.live)
                .next()
                .expect("an open level has a live option");
            moves.extend(self.taking(first).or_skip());
            return Branch {
                item: None,
                ways: 2,
                need: 1,
            };
        };
        let surplus = |item: usize| level.surpluses[item] as u32;
        let item = order.pick(item, || bits::ones(&level.open).next(), surplus);
        let count = self.packings[level.packing].list_column(
            isa,
            item,
            &level.live,
            &mut self.scratch.set,
            &mut self.scratch.options,
        );
        let options = &self.scratch.options[..count];
        if self.uses.need[item] == 1 && self.uses.full_at[item] == 0 {
            moves.extend(options.iter().map(|&option| self.taking(option.into())));
        } else {
            moves.extend(self.taking(options[0].into()).or_skip());
        }
        Branch {
            item: Some(self.base.items[item]),
            ways: surplus(item) + 1,
            need: self.uses.need[item] as u32,
        }
    }

    #[inline(always)]
    fn scarcest(&mut self, penalties: Option<&[f32]>) -> Option<usize> {
        let level = &self.levels[self.depth];
        let padded = self.base.needy_count.next_multiple_of(LANES);
        let surpluses = level.surpluses[..padded].as_chunks::<LANES>().0;
        let penalties = match penalties {
            Some(penalties) if self.base.in_model_order && penalties.len() >= padded => {
                Some(penalties)
            }
            Some(penalties) => {
                for item in bits::ones(&level.open) {
                    self.scratch.penalties[item] = penalties[self.base.items[item] as usize];
                }
                Some(&self.scratch.penalties[..])
            }
            None => None,
        };
        // Positive floats order as their bits do, and negative ones, of closed items, come after
        // them. So the high half of a score and an item's number make one key.
        let mut best = [u32::MAX; LANES];
        for (group, surpluses) in surpluses.iter().enumerate() {
            let penalties = penalties.map_or([1.0; LANES], |penalties| {
                penalties.as_chunks::<LANES>().0[group]
            });
            for lane in 0..LANES {
                let score = (f32::from(surpluses[lane]) + 0.999) * penalties[lane];
                let key = score.to_bits() & 0xffff_0000 | (group * LANES + lane) as u32;
                best[lane] = best[lane].min(key);
            }
            bits::keep_loop_simple();
        }
        (level.open_count > 0).then(|| best.into_iter().fold(u32::MAX, u32::min) as u16 as usize)
    }
}
