//! Making moves, and everything that they force.
//!
//! After some options die, the items' spares are brought up to date in whichever way is cheaper just then. A
//! *recount* masks every open column with the live set, which suits dense problems where a move kills most options.
//! A *tally* visits only the dead options' items, which suits sparse ones with thousands of items. Either way, all
//! the forced options found are taken together before the next update.

use super::super::bits::{self, BLOCK, WORD};
use super::super::cpu::Isa;
use super::super::{Ledger, Move, Node};
use super::frame::View;
use super::{CONTENT, Scratch, State, Uses};

/// The top level of the engine. `WIDTH` is its frame's width, or 0 where that is known only at run time.
pub(super) struct Level<'a, I, const WIDTH: usize> {
    pub isa: I,
    pub view: View<'a>,
    pub state: &'a mut State,
    pub uses: &'a mut Uses,
    pub scratch: &'a mut Scratch,
    pub ledger: &'a mut Ledger,
}

/// This open item has too few options left.
struct Starved(usize);

impl<I: Isa, const WIDTH: usize> Level<'_, I, WIDTH> {
    #[inline(always)]
    pub fn width(&self) -> usize {
        // The division changes nothing, but tells the compiler that there are only whole blocks.
        if WIDTH == 0 { self.state.live.len() / BLOCK * BLOCK } else { WIDTH }
    }

    #[inline(always)]
    pub fn restrict(&mut self, moves: &[Move]) -> Node {
        self.view.work += 120 + self.state.spares.len() as u64 / 12;
        self.ledger.counters.wide_nodes += u64::from(self.width() > BLOCK);
        self.mark_counted();
        for &Move { choice, place } in moves {
            let option = place as usize;
            if choice.is_skip() {
                bits::remove(&mut self.state.live, option);
            } else if bits::contains(&self.state.live, option) {
                self.take(option);
            } else {
                return Node::Dead;
            }
        }
        self.settle()
    }

    /// Records that the spares are right for the options now live.
    #[inline(always)]
    pub fn mark_counted(&mut self) {
        let width = self.width();
        bits::combine(&mut self.scratch.counted[..width], &self.state.live, |_, live| live);
    }

    /// Updates the spares for the options that have died since `mark_counted`, and takes all that is forced.
    #[inline(always)]
    pub fn settle(&mut self) -> Node {
        match self.propagate() {
            Err(Starved(item)) => {
                self.ledger.culprit = self.view.base.items[item];
                Node::Dead
            }
            Ok(()) if self.state.live_count == 0 => Node::Solved,
            Ok(()) => Node::Open,
        }
    }

    #[inline(always)]
    fn propagate(&mut self) -> Result<(), Starved> {
        loop {
            let width = self.width();
            let live_count = bits::count_common(&self.state.live[..width], &self.state.live) as usize;
            let tally_work = (self.state.live_count - live_count) * self.view.base.tally_work + 4 * width;
            self.state.live_count = live_count;
            let forced_count = if tally_work < self.state.open_count * (width + 4) && !self.state.stale {
                self.view.work += 30 + tally_work as u64;
                self.tally()
            } else {
                self.state.stale = false;
                self.recount()?
            };
            if forced_count == 0 {
                return Ok(());
            }
            self.mark_counted();
            for position in 0..forced_count {
                self.take_all_of(self.scratch.forced[position] as usize)?;
            }
        }
    }

    /// Counts every open item's options. Lists the forced items, and returns their number.
    #[inline(always)]
    fn recount(&mut self) -> Result<usize, Starved> {
        let width = self.width();
        let (frame, live, need) = (&*self.view.frame, &self.state.live[..width], &self.uses.need[..]);
        let (spares, forced) = (&mut self.state.spares[..], &mut self.scratch.forced[..]);
        let (mut forced_count, mut work) = (0, 30);
        for item in bits::ones(&self.state.open) {
            let extent = if WIDTH == 0 { frame.extent(item, width) } else { 0..width };
            work += extent.len() as u64 + 4;
            let size = bits::count_common(&frame.column(item, width)[extent.clone()], &live[extent]);
            let spare = size as i32 - need[item];
            if spare < 0 {
                self.view.work += work;
                return Err(Starved(item));
            }
            spares[item] = spare as i16;
            forced[forced_count] = item as u16;
            forced_count += usize::from(spare == 0);
        }
        self.view.work += work;
        Ok(forced_count)
    }

    /// Takes each dead option off its items' spares. Lists the items that are forced or starved, and returns their
    /// number. Open items start with a positive spare, so each of those passes through zero exactly once.
    #[inline(always)]
    fn tally(&mut self) -> usize {
        let width = self.width();
        let (spares, forced) = (&mut self.state.spares[..], &mut self.scratch.forced[..]);
        let (base, origins) = (&*self.view.base, &self.view.frame.origins[..]);
        let dead = self.scratch.counted[..width].iter().zip(&self.state.live[..width]).map(|(was, is)| was ^ is);
        let mut forced_count = 0;
        for option in bits::members(dead) {
            for &item in base.needy_items(origins[option] as usize) {
                let spare = &mut spares[item as usize];
                *spare -= 1;
                forced[forced_count] = item;
                forced_count += usize::from(*spare == 0);
            }
        }
        forced_count
    }

    /// Takes options of an item that has none to spare, until it needs no more.
    #[inline(always)]
    fn take_all_of(&mut self, item: usize) -> Result<(), Starved> {
        let width = self.width();
        while bits::contains(&self.state.open, item) {
            let extent = if WIDTH == 0 { self.view.frame.extent(item, width) } else { 0..width };
            let column = &self.view.frame.column(item, width)[extent.clone()];
            let first = bits::first_common(column, &self.state.live[extent.clone()]).ok_or(Starved(item))?;
            self.take(extent.start * WORD + first);
        }
        Ok(())
    }

    /// Adds a live option to the solution, and kills everything that cannot stand beside it.
    #[inline(always)]
    fn take(&mut self, option: usize) {
        let (width, origin) = (self.width(), self.view.origin(option));
        bits::combine(&mut self.state.live[..width], self.view.row(self.isa, option, width), |live, row| live & row);
        self.ledger.taken.push(self.view.base.options[origin]);
        let exact_items = self.view.base.exact_items(origin);
        for &item in exact_items {
            self.state.close(item as usize);
        }
        self.view.work += 40 + (width + 3 * exact_items.len()) as u64;
        if self.view.base.counted {
            self.use_counted_items(origin);
        }
    }

    #[inline(always)]
    fn use_counted_items(&mut self, origin: usize) {
        let (width, count) = (self.width(), self.view.base.counted_items(origin).len());
        self.uses.trail.push(origin as u16);
        self.view.work += 10 * count as u64;
        for position in 0..count {
            let item = self.view.base.counted_items(origin)[position] as usize;
            self.uses.need[item] -= 1;
            let need = self.uses.need[item];
            if need > 0 {
                // The option itself is about to be counted as dead, but it was not lost to this item.
                self.state.spares[item] += 1;
            } else if need == 0 {
                self.state.close(item);
            }
            if need == self.uses.full_at[item] {
                let without = self.view.without(self.isa, item, width);
                bits::combine(&mut self.state.live[..width], without, |live, without| live & without);
            }
        }
    }
}

impl State {
    /// Marks an open item as needing nothing more.
    #[inline(always)]
    pub(super) fn close(&mut self, item: usize) {
        bits::remove(&mut self.open, item);
        self.open_count -= 1;
        self.spares[item] = CONTENT;
    }
}
