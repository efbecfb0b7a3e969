//! Look-ahead: an option that conflicts with every option of some other open item can be in no
//! solution.
//!
//! Without it the search finds that out again in every subtree where the option is tried. For one
//! item, start from the live options that do not hold it and strike out those compatible with each
//! of its options in turn. Usually nothing is left after a few rows; whatever is left at the end
//! dies.

use super::super::Node;
use super::super::bits::{self, WORD};
use super::super::cpu::Isa;
use super::settle::Level;

/// Items of few options are cheapest to examine and doom most, so the reach starts small and
/// doubles for a while.
const FIRST_REACH: u16 = 3;
const LAST_DOUBLING: u16 = 100;

impl<I: Isa, const WIDTH: usize> Level<'_, I, WIDTH> {
    /// Examines the open items that have at most `reach` ways to go on, until none of them dooms
    /// anything.
    #[inline(always)]
    pub fn look_ahead(&mut self, reach: u16) -> Node {
        let mut now = FIRST_REACH.min(reach);
        loop {
            self.mark_counted();
            if !self.examine_all(now) {
                if now == reach {
                    return Node::Open;
                }
                now = if now > LAST_DOUBLING {
                    reach
                } else {
                    (now * 2).min(reach)
                };
                continue;
            }
            self.ledger.counters.prunings += 1;
            match self.settle() {
                Node::Open => {}
                decided => return decided,
            }
        }
    }

    /// Examines each item within reach that has lost options since it was last examined. Says
    /// whether any died.
    #[inline(always)]
    fn examine_all(&mut self, reach: u16) -> bool {
        let (half, mut pruned) = (self.state.spares.len() / 2, false);
        let reach = reach.min(i16::MAX as u16) as i16;
        for group in 0..self.state.open.len() {
            let (spares, thresholds) = self.state.spares.split_at(half);
            let (spares, thresholds) = (
                &spares.as_chunks::<WORD>().0[group],
                &thresholds.as_chunks::<WORD>().0[group],
            );
            let limits = |part: usize| {
                thresholds.as_chunks::<16>().0[part].map(|threshold| threshold.min(reach))
            };
            for item in bits::members([self.isa.below(spares, limits) & self.state.open[group]])
                .map(|bit| group * WORD + bit)
            {
                self.state.spares[half + item] = self.state.spares[item];
                pruned |= self.kill_doomed_by(item);
            }
        }
        self.view.work += 30 + 20 * self.state.open.len() as u64;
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
        let live = &mut self.state.live[..width];
        bits::combine(doomed, live, |_, live| live);
        bits::combine(
            doomed,
            self.view.frame.column(item, width),
            |live, column| live & !column,
        );
        let extent = if WIDTH == 0 {
            self.view.frame.extent(item, width)
        } else {
            0..width
        };
        let (mut word, mut rest, mut struck) = (extent.start, u64::MAX, 0);
        // The inner loops borrow the rows, which spares them every bounds check, and start over
        // after one is filled.
        let survives = 'filling: loop {
            let ((rows, filled), column) = (
                self.view.frame.rows(width),
                self.view.frame.column(item, width),
            );
            while word < extent.end.min(width) {
                rest &= column[word] & live[word];
                while rest != 0 {
                    let option = word * WORD + rest.trailing_zeros() as usize % WORD;
                    if !filled[option] {
                        self.view.row(self.isa, option, width);
                        continue 'filling;
                    }
                    (rest, struck) = (rest & (rest - 1), struck + 1);
                    if !bits::combine(doomed, &rows[option * width..][..width], |doomed, row| {
                        doomed & !row
                    }) {
                        break 'filling false;
                    }
                }
                (word, rest) = (word + 1, u64::MAX);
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
