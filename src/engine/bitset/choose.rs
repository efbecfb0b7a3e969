//! The choice of the item to branch on: one pass over the surpluses with no branch of its own, and
//! perhaps a closer look at the ties.

use quadrille_base::Ledger;

use super::Bitset;
use super::bits::{self, WORD};
use super::isa::Isa;
use super::level::{NO_LIMITS, Scratch};
use super::packing::View;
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
        ledger: &mut Ledger,
    ) -> Branch {
        let mut scarcest = self.scarcest(order.penalties());
        if let (Some(item), Order::Pressing(_)) = (scarcest, order) {
            scarcest = Some(self.most_pressing(isa, item, ledger));
        }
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

    /// Of the items with no more ways than `scarcest`, the one whose options rule out most of those
    /// items' options. That forces the most moves.
    #[inline(always)]
    fn most_pressing(&mut self, isa: impl Isa, scarcest: usize, ledger: &mut Ledger) -> usize {
        let level = &self.levels[self.depth];
        let width = level.live.len();
        let surplus = level.surpluses[scarcest];
        let Scratch {
            set,
            counted,
            options,
            items,
            ..
        } = &mut self.scratch;
        let groups = level.open.iter().zip(level.surpluses.as_chunks::<WORD>().0);
        items.clear();
        items.extend(bits::members(groups.map(|(open, surpluses)| {
            isa.below(surpluses, &NO_LIMITS, surplus + 1) & open
        })));
        ledger.work += 30 + 10 * level.open.len() as u64;
        if items.len() < 2 {
            return scarcest;
        }
        let mut view = View::of(
            &self.problem,
            &mut self.base,
            &mut self.packings[..=level.packing],
        );
        let scarce = &mut counted[..width];
        bits::clear(scarce);
        for &item in &*items {
            let extent = view.packing.extent(item, width);
            let column = &view.packing.column(item, width)[extent.clone()];
            bits::combine(&mut scarce[extent], column, |all, column| all | column);
        }
        view.work += items.len() as u64 * (10 + width as u64 / 4);
        bits::combine(scarce, &level.live, |scarce, live| scarce & live);
        let total = bits::count(scarce) as u32;
        let mut best = (f32::INFINITY, scarcest);

        for &item in &*items {
            let count = view
                .packing
                .list_column(isa, item, &level.live, set, options);
            let mut score = 0.0;
            for &option in &options[..=level.surpluses[item] as usize] {
                let lost = total - isa.count_common(scarce, view.row(isa, option.into(), width));
                score += 1.0 / (lost as f32 + 1.0 - count as f32).max(1.0);
                view.work += 30 + width as u64;
                if score >= best.0 {
                    break;
                }
            }
            view.work += 30;
            if score < best.0 {
                best = (score, item);
            }
        }
        ledger.work += view.work;
        ledger.counters.tie_breaks += 1;
        best.1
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
