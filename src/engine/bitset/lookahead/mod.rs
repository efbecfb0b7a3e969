//! Look-ahead: an option that conflicts with every option of some other open item can be in no
//! solution.
//!
//! Without it the search finds that out again in every subtree where the option is tried. For one
//! item, start from the live options that do not hold it and strike out those compatible with each
//! of its options in turn. Usually nothing is left after a few rows; whatever is left at the end
//! dies. `wide` and `counted` have the variants for wide packings and for multiplicities.

mod counted;
mod wide;

use super::bits::{self, WIDEST_FIXED, WORD, Walk};
use super::isa::Isa;
use super::settle::Kernel;
use counted::kill_crowding;

/// Look-ahead begins with items of this few options: cheap items first, against more passes.
pub(super) const FIRST_REACH: u16 = 3;

/// The reach is doubled up to this, and then made whole: cheap items first, against more passes.
const LAST_DOUBLED_REACH: u16 = 100;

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
        let mut pruned = false;
        let reach = reach.min(i16::MAX as u16) as i16;
        for group in 0..self.level.open.len() {
            let (surpluses, thresholds) = self.level.surpluses.split_at(half);
            let surpluses = &surpluses.as_chunks::<WORD>().0[group];
            let thresholds = &thresholds.as_chunks::<WORD>().0[group];
            let due = self.isa.below(surpluses, thresholds, reach) & self.level.open[group];
            for item in bits::members([due]).map(|bit| group * WORD + bit) {
                self.level.surpluses[half + item] = self.level.surpluses[item];
                pruned |= match self.uses.need[item] {
                    need @ 2.. => {
                        let Kernel {
                            isa,
                            view,
                            level,
                            scratch,
                            ..
                        } = self;
                        let has_killed = kill_crowding(
                            *isa,
                            view,
                            (item, need as u32),
                            &mut level.live,
                            scratch,
                        );
                        self.ledger.counters.crowdings += u64::from(has_killed);
                        has_killed
                    }
                    _ if WIDTH == 0 && self.width() > WIDEST_FIXED => {
                        self.kill_doomed_in_wide(item)
                    }
                    _ => self.kill_doomed_by(item),
                };
            }
        }
        self.view.work += 30 + 20 * self.level.open.len() as u64;
        pruned
    }

    #[inline(always)]
    fn kill_doomed_by(&mut self, item: usize) -> bool {
        let width = self.width();
        let mut in_registers = [0; WIDTH];
        let doomed = if WIDTH == 0 {
            &mut self.scratch.set[..width]
        } else {
            &mut in_registers[..]
        };
        let live = &mut self.level.live[..width];
        bits::combine(doomed, live, |_, live| live);
        let column = self.view.packing.column(item, width);
        bits::combine(doomed, column, |live, column| live & !column);
        let mut own = [0; WIDEST_FIXED];
        bits::combine(&mut own[..width], live, |_, live| live);
        bits::combine(&mut own[..width], column, |live, column| live & column);
        let mut options = Walk::new(self.isa.occupied(&own[..width]));
        let mut struck = 0;
        // The inner loop borrows the rows, which spares it every bounds check, and starts over after
        // one is filled.
        let survives = 'filling: loop {
            let (rows, filled) = self.view.packing.rows(width);
            while let Some(option) = options.first(&own) {
                if !filled[option] {
                    self.view.row(self.isa, option, width);
                    continue 'filling;
                }
                options.drop_first();
                struck += 1;
                let row = &rows[option * width..][..width];
                if !self
                    .isa
                    .leaves_any(doomed, row, |doomed, row| doomed & !row)
                {
                    break 'filling false;
                }
            }
            break true;
        };
        self.view.work += 50 + 3 * width as u64 + struck * (5 + width as u64 / 2);
        if !survives {
            return false;
        }
        bits::combine(live, doomed, |live, doomed| live & !doomed);
        true
    }
}
