//! Look-ahead: an option that conflicts with every option of some other open item can be in no solution.
//!
//! Without it the search finds that out again in every subtree where the option is tried. For one item, start from
//! the live options that do not hold it and strike out those compatible with each of its options in turn. Usually
//! nothing is left after a few rows; whatever is left at the end dies.

use super::super::Node;
use super::super::bits::{self, WORD};
use super::super::cpu::Isa;
use super::settle::Level;

impl<I: Isa, const WIDTH: usize> Level<'_, I, WIDTH> {
    /// Examines the open items that have at most `reach` ways to go on, until none of them dooms anything.
    #[inline(always)]
    pub fn look_ahead(&mut self, reach: u16) -> Node {
        loop {
            self.mark_counted();
            if !self.sweep(reach) {
                return Node::Open;
            }
            self.ledger.counters.prunings += 1;
            match self.settle() {
                Node::Open => {}
                decided => return decided,
            }
        }
    }

    /// Examines each item within reach that has lost options since it was last examined. Says whether any died.
    #[inline(always)]
    fn sweep(&mut self, reach: u16) -> bool {
        let (spares, examined) = self.state.spares.split_at_mut(self.view.base.needy_count);
        let mut due = 0;
        for item in bits::ones(&self.state.open) {
            let is_due = ((spares[item] as u16) < reach) & (spares[item] != examined[item]);
            self.scratch.forced[due] = item as u16;
            due += usize::from(is_due);
        }
        self.view.work += 30 + 3 * self.state.open_count as u64;
        let mut pruned = false;
        for position in 0..due {
            let item = self.scratch.forced[position] as usize;
            self.state.spares[self.view.base.needy_count + item] = self.state.spares[item];
            pruned |= self.kill_doomed_by(item);
        }
        pruned
    }

    #[inline(always)]
    fn kill_doomed_by(&mut self, item: usize) -> bool {
        let width = self.width();
        let mut in_registers = [0; WIDTH];
        let doomed = if WIDTH == 0 { &mut self.scratch.set[..width] } else { &mut in_registers[..] };
        let live = &mut self.state.live[..width];
        bits::combine(doomed, live, |_, live| live);
        bits::combine(doomed, self.view.frame.column(item, width), |live, column| live & !column);
        let mut work = 40 + width as u64;
        for word in if WIDTH == 0 { self.view.frame.extent(item, width) } else { 0..width } {
            for bit in bits::members([self.view.frame.column(item, width)[word] & live[word]]) {
                work += 6 + width as u64 / 2;
                let row = self.view.row(self.isa, word * WORD + bit, width);
                if !bits::combine(doomed, row, |doomed, row| doomed & !row) {
                    self.view.work += work;
                    return false;
                }
            }
        }
        self.view.work += work;
        bits::combine(live, doomed, |live, doomed| live & !doomed);
        true
    }
}
