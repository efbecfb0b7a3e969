//! Components: sets of live options with no conflict and no counted item between them. Their
//! counts multiply.

use super::bits;
use super::isa::Isa;
use super::level::close;
use super::settle::Kernel;
use crate::{Factor, Move};

/// These run seldom, so one copy serves every width.
impl<I: Isa> Kernel<'_, I, 0> {
    /// Floods outward from the first live option. If that leaves some unreached, appends the
    /// smaller side.
    #[inline(always)]
    pub fn find_component(&mut self, moves: &mut Vec<Move>) {
        let width = self.level.live.len();
        let live = &self.level.live[..width];
        let unreached = &mut self.scratch.set[..width];
        let unexpanded = &mut self.scratch.counted[..width];
        unreached.copy_from_slice(live);
        unexpanded.copy_from_slice(live);
        let mut next = bits::ones(live).next();
        while let Some(option) = next {
            bits::remove(unexpanded, option);
            let row = self.view.row(self.isa, option, width);
            bits::keep(unreached, row);
            let origin = self.view.origin(option);
            for position in 0..self.view.base.counted_items(origin).len() {
                let item = self.view.base.counted_items(origin)[position] as usize;
                let without = self.view.without(self.isa, item, width);
                bits::keep(unreached, without);
                self.view.work += 8 + width as u64;
            }
            self.view.work += 25 + width as u64;
            if !self.isa.meet(unreached, live) {
                return;
            }
            next = bits::members(unexpanded.iter().zip(&*unreached).map(|(a, b)| a & !b)).next();
        }
        if 2 * bits::count_common(unreached, live) as usize > self.level.live_count {
            bits::flip(unreached, live);
        }
        for option in bits::ones(unreached) {
            let origin = self.view.origin(option);
            moves.push(Move::take(self.view.base.options[origin], option));
        }
    }

    /// Keeps only one factor's options, and the items that those hold.
    #[inline(always)]
    pub fn focus(&mut self, component: &[Move], factor: Factor) {
        let width = self.level.live.len();
        let members = &mut self.scratch.set[..width];
        members.fill(0);
        component
            .iter()
            .for_each(|member| bits::insert(members, member.place as usize));
        match factor {
            Factor::Component => bits::keep(&mut self.level.live, members),
            Factor::Rest => bits::strike(&mut self.level.live, members),
        }
        self.level.live_count = match factor {
            Factor::Component => component.len(),
            Factor::Rest => self.level.live_count - component.len(),
        };
        self.view.work += 150 + (self.level.open_count * (width + 4)) as u64;
        for word in 0..self.level.open.len() {
            for item in bits::members([self.level.open[word]]).map(|bit| word * bits::WORD + bit) {
                let column = self.view.packing.column(item, width);
                if !self.isa.meet(column, &self.level.live) {
                    close(&mut self.level.open, &mut self.level.surpluses, item);
                    self.level.open_count -= 1;
                }
            }
        }
    }
}
