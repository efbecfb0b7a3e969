//! Look-ahead: an option that conflicts with every option of some other open item can be in no
//! solution.
//!
//! Without it the search finds that out again in every subtree where the option is tried. An item's
//! *support* is the union of its column and the rows of its options, and whatever is outside that dies.
//! The supports of a batch of items are made in one loop, with no branch that depends on the data.
//! `wide` and `counted` have the variants for wide packings and for multiplicities.

mod counted;
mod wide;

use std::hint::select_unpredictable;
use std::ops::Range;

use super::bits::{self, WORD};
use super::isa::Isa;
use super::level::Scratch;
use super::settle::Kernel;
use counted::kill_crowding;

/// Look-ahead begins with items of this few options: cheap items first, against more passes.
pub(super) const FIRST_REACH: u16 = 3;

/// The reach is doubled up to this, and then made whole: cheap items first, against more passes.
const LAST_DOUBLED_REACH: u16 = 100;

/// Items that are examined together: overlapping their work, against rows of options that one of them
/// would have killed.
pub(super) const BATCH: usize = 8;

impl<I: Isa, const WIDTH: usize> Kernel<'_, I, WIDTH> {
    /// Examines the open items that have at most `now` ways to go on, and raises that toward
    /// `reach` until some options die. Says whether any did. The level must then be settled.
    #[inline(always)]
    pub fn prune(&mut self, now: &mut u16, reach: u16) -> bool {
        self.mark_counted();
        while !self.examine_all(*now) {
            if *now == reach {
                return false;
            }
            *now = if *now > LAST_DOUBLED_REACH {
                reach
            } else {
                (*now * 2).min(reach)
            };
        }
        self.ledger.counters.prunings += 1;
        true
    }

    /// Examines each item within reach that has lost options since it was last examined. Says
    /// whether any died.
    #[inline(always)]
    fn examine_all(&mut self, reach: u16) -> bool {
        let half = self.level.surpluses.len() / 2;
        let (surpluses, thresholds) = self.level.surpluses.split_at_mut(half);
        let reach = reach.min(i16::MAX as u16) as i16;
        let groups =
            (surpluses.as_chunks::<WORD>().0.iter()).zip(thresholds.as_chunks_mut::<WORD>().0);
        let mut count = 0;
        for (group, (&open, (surpluses, thresholds))) in
            self.level.open.iter().zip(groups).enumerate()
        {
            let due = self.isa.below(surpluses, thresholds, reach) & open;
            count += (self.isa).list_word(due, group * WORD, &mut self.scratch.due[count..]);
            let (surpluses, before) = (*surpluses, *thresholds);
            *thresholds = bits::lanes(|lane| {
                select_unpredictable(surpluses[lane] < reach, surpluses[lane], before[lane])
            });
        }
        self.view.work += 30 + 20 * self.level.open.len() as u64;
        let mut pruned = false;
        if WIDTH == 0 || self.view.base.counted {
            // These go one by one, and leave the list.
            for position in 0..std::mem::take(&mut count) {
                let item = self.scratch.due[position];
                match self.uses.need[usize::from(item)] {
                    need @ 2.. => {
                        let item = (item.into(), need as u32);
                        let live = &mut self.level.live;
                        let has_killed =
                            kill_crowding(self.isa, &mut self.view, item, live, self.scratch);
                        self.ledger.counters.crowdings += u64::from(has_killed);
                        pruned |= has_killed;
                    }
                    _ if WIDTH == 0 && self.width() > bits::WIDEST_FIXED => {
                        pruned |= self.kill_doomed_in_wide(item.into());
                    }
                    _ => {
                        self.scratch.due[count] = item;
                        count += 1;
                    }
                }
            }
        }
        if WIDTH > 0 || !I::HAS_NARROW_KERNELS {
            for start in (0..count).step_by(BATCH) {
                pruned |= self.kill_doomed_by(start..count.min(start + BATCH));
            }
        }
        pruned
    }

    /// Kills the options outside the supports of some of the items that are due. Says whether there
    /// were any.
    #[inline(always)]
    fn kill_doomed_by(&mut self, batch: Range<usize>) -> bool {
        let width = self.width();
        let Scratch {
            due, options, set, ..
        } = self.scratch;
        let live = &mut self.level.live[..width];
        let (owns, supports) = set.split_at_mut(BATCH * bits::WIDEST_FIXED);
        let (owns, supports) = (
            &mut owns[..batch.len() * width],
            &mut supports[..batch.len() * width],
        );
        let wanted = &mut [0; bits::WIDEST_FIXED][..width];
        let sets = owns
            .chunks_exact_mut(width)
            .zip(supports.chunks_exact_mut(width));
        for (&item, (own, support)) in due[batch.clone()].iter().zip(sets) {
            let column = self.view.packing.column(item.into(), width);
            bits::copy(support, column);
            bits::set_to_common(own, live, column);
            bits::add(wanted, own);
        }
        let count = self.isa.list(owns, 0, options);
        self.view.fill_rows(self.isa, wanted);
        let rows = self.view.packing.rows.all(width);
        // Two halves go side by side, since a support must wait for the last row that it was given.
        let (front, back) = (&options[..count.div_ceil(2)], &options[count / 2..count]);
        for (&one, &other) in front.iter().zip(back) {
            for member in [one, other].map(usize::from) {
                let (item, option) = (member / (width * WORD), member % (width * WORD));
                let (support, row) = (
                    &mut supports[item * width..][..width],
                    &rows[option * width..],
                );
                bits::add(support, row);
            }
        }
        let before = self.isa.count_common(live, live);
        for support in supports.chunks_exact(width) {
            bits::keep(live, support);
        }
        self.view.work += (120 + batch.len() * (15 + width) + count * (4 + width / 4)) as u64;
        self.isa.count_common(live, live) < before
    }
}
