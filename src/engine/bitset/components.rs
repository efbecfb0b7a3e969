//! Independent parts: sets of live options with no conflict and no counted item between them. Their
//! counts multiply.

use super::super::bits;
use super::super::cpu::Isa;
use super::super::{Move, Node};
use super::settle::{Level, close};

impl<I: Isa, const WIDTH: usize> Level<'_, I, WIDTH> {
    /// Floods outward from the first live option. If that leaves some unreached, appends the
    /// smaller side.
    #[inline(always)]
    pub fn component(&mut self, moves: &mut Vec<Move>) {
        let width = self.width();
        let live = &self.state.live[..width];
        let (unreached, unexpanded) = (
            &mut self.scratch.set[..width],
            &mut self.scratch.counted[..width],
        );
        unreached.copy_from_slice(live);
        unexpanded.copy_from_slice(live);
        let mut next = bits::ones(live).next();
        while let Some(option) = next {
            bits::remove(unexpanded, option);
            let mut any_unreached =
                bits::combine(unreached, self.view.row(self.isa, option, width), |a, b| {
                    a & b
                });
            let origin = self.view.origin(option);
            for position in 0..self.view.base.counted_items(origin).len() {
                let item = self.view.base.counted_items(origin)[position] as usize;
                any_unreached = bits::combine(
                    unreached,
                    self.view.without(self.isa, item, width),
                    |a, b| a & b,
                );
                self.view.work += 8 + width as u64;
            }
            self.view.work += 25 + width as u64;
            if !any_unreached {
                return;
            }
            next = bits::members(unexpanded.iter().zip(&*unreached).map(|(a, b)| a & !b)).next();
        }
        if 2 * bits::count_common(unreached, live) as usize > self.state.live_count {
            bits::combine(unreached, live, |unreached, live| live & !unreached);
        }
        for option in bits::ones(unreached) {
            moves.push(Move::take(
                self.view.base.options[self.view.origin(option)],
                option,
            ));
        }
    }

    /// Keeps only the options of `part`, or only the others, and the items that those hold.
    #[inline(always)]
    pub fn focus(&mut self, part: &[Move], keep_part: bool) -> Node {
        let width = self.width();
        let members = &mut self.scratch.set[..width];
        members.fill(0);
        part.iter()
            .for_each(|member| bits::insert(members, member.place as usize));
        let flip = if keep_part { 0 } else { u64::MAX };
        bits::combine(&mut self.state.live[..width], members, |live, members| {
            live & (members ^ flip)
        });
        self.state.live_count = if keep_part {
            part.len()
        } else {
            self.state.live_count - part.len()
        };
        self.view.work += 150 + (self.state.open_count * (width + 4)) as u64;
        for word in 0..self.state.open.len() {
            for item in bits::members([self.state.open[word]]).map(|bit| word * bits::WORD + bit) {
                if bits::first_common(self.view.frame.column(item, width), &self.state.live)
                    .is_none()
                {
                    close(&mut self.state.open, &mut self.state.spares, item);
                    self.state.open_count -= 1;
                }
            }
        }
        Node::Open
    }
}
