//! Making moves, and everything that they force.
//!
//! After some options die, the items' surpluses are brought up to date in whichever way is cheaper
//! just then. A *recount* masks every open column with the live set, which suits dense problems
//! where a move kills most options. A *tally* visits only the dead options' items, which suits
//! sparse ones with thousands of items. A *look-up* counts 64 short columns at once, which suits
//! many small queries on one model. Then all the forced options found are taken together before the
//! next update.

use std::hint::select_unpredictable;

use quadrille_base::Ledger;

use super::base::Quad;
use super::bits::{self, BLOCK, LINE, WIDEST_FIXED, WORD};
use super::isa::Isa;
use super::level::{Level, NO_LIMITS, Scratch, Uses, close};
use super::packing::View;
use crate::{Move, Starved, Status};

/// The top level of the engine, with all that it takes to change it. `WIDTH` is its packing's
/// width, or 0 where that is known only at run time.
pub(super) struct Kernel<'a, I, const WIDTH: usize> {
    pub isa: I,
    pub view: View<'a>,
    pub level: &'a mut Level,
    pub uses: &'a mut Uses,
    pub scratch: &'a mut Scratch,
    pub taken: &'a mut Vec<u32>,
    pub ledger: &'a mut Ledger,
}

impl<I: Isa, const WIDTH: usize> Kernel<'_, I, WIDTH> {
    #[inline(always)]
    pub fn width(&self) -> usize {
        match WIDTH {
            // The division changes nothing, but tells the compiler that there are only whole lines.
            0 if I::HAS_NARROW_KERNELS => self.level.live.len() / LINE * LINE,
            0 => self.level.live.len(),
            _ => WIDTH,
        }
    }

    /// Ends its use, and books the work that it did.
    #[inline(always)]
    pub fn book_work(self) {
        self.ledger.work += self.view.work;
    }

    /// Makes the moves of a node, unless look-ahead has made its own, and all that is then forced.
    #[inline(always)]
    pub fn apply(&mut self, moves: Option<&[Move]>) -> Status {
        if moves.is_some() {
            self.view.work += 320 + self.level.surpluses.len() as u64 / 12;
            self.ledger.counters.wide_nodes += u64::from(self.width() > BLOCK);
            self.ledger.counters.widest_nodes += u64::from(self.width() > WIDEST_FIXED);
            self.mark_counted();
        }
        let mut count = 0;
        for &Move { choice, place } in moves.unwrap_or_default() {
            match self.scratch.options.get_mut(count) {
                _ if choice.is_skip() => bits::remove(&mut self.level.live, place as usize),
                Some(option) => *option = place as u16,
                // Some option is taken twice.
                None => return Status::Dead,
            }
            count += usize::from(!choice.is_skip());
        }
        match self.propagate(count) {
            Err(Starved) => Status::Dead,
            Ok(()) if self.level.live_count == 0 => Status::Solved,
            Ok(()) => Status::Open,
        }
    }

    /// Records that the surpluses are right for the options now live.
    #[inline(always)]
    pub fn mark_counted(&mut self) {
        let width = self.width();
        let counted = &mut self.scratch.counted[..width];
        bits::copy(counted, &self.level.live);
    }

    /// Takes the first `count` options of the scratch list, updates the surpluses for all that have died
    /// since `mark_counted`, and goes on with those that are then forced.
    #[inline(always)]
    fn propagate(&mut self, mut count: usize) -> Result<(), Starved> {
        loop {
            for position in 0..count {
                let option = usize::from(self.scratch.options[position]);
                if !bits::contains(&self.level.live, option) {
                    return Err(Starved);
                }
                self.take(option);
            }
            let width = self.width();
            let live_count = bits::count(&self.level.live[..width]);
            let tally_work =
                (self.level.live_count - live_count) * self.view.base.tally_work + 4 * width;
            self.level.live_count = live_count;
            self.level.open_count = bits::count(&self.level.open);
            self.view.work += 30 + 20 * self.level.open.len() as u64;
            // The work is booked alike on every processor, whichever way is the quicker on this
            // one.
            let recount_work = self.level.open_count * (width + 4);
            let is_stale = std::mem::take(&mut self.level.stale);
            let work = if is_stale {
                recount_work
            } else {
                recount_work.min(20 + tally_work)
            };
            self.view.work += work as u64;
            let counting_cost = self.level.open_count * I::counting_cost(width);
            if self.looks_up_within(tally_work.min(counting_cost)) {
                return self.propagate_by_look_up();
            } else if tally_work < counting_cost && !is_stale {
                self.tally();
            } else {
                self.recount()?;
            }
            count = self.list_forced()?;
            if count == 0 {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn looks_up_within(&self, cycles: usize) -> bool {
        WIDTH >= BLOCK
            && self.isa.has_fast_look_up()
            && self.level.packing == 0
            && self.scratch.planes.cost().is_some_and(|cost| cost < cycles)
    }

    /// Does as `propagate` in a plain base, from the middle of a round, and books the same work.
    /// There a closed item has no options, so the open ones need only be counted.
    #[inline(always)]
    fn propagate_by_look_up(&mut self) -> Result<(), Starved> {
        let level = &mut *self.level;
        let Scratch {
            planes, options, ..
        } = self.scratch;
        let mut live: [u64; WIDTH] = *level.live.first_chunk().expect("it is the width");
        loop {
            self.ledger.counters.look_ups += 1;
            let groups = level.surpluses.as_chunks_mut::<WORD>().0.iter_mut();
            let (mut served, mut tight) = (0, 0);
            for (group, (open, surpluses)) in level.open.iter_mut().zip(groups).enumerate() {
                let counts = self.isa.look_up(planes.of_group(group), &live);
                *surpluses = bits::lanes(|lane| i16::from(counts[lane]) - 1);
                *open = !self.isa.equal(&counts, 0);
                served += open.count_ones() as usize;
                let single = self.isa.equal(&counts, 1);
                tight += (self.isa).list_word(single, group * WORD, &mut options[tight..]);
            }
            if served < level.open_count {
                return Err(Starved);
            }
            if tight == 0 {
                level.live.copy_from_slice(&live);
                return Ok(());
            }
            let mut forced = [0; WIDTH];
            let columns = &self.view.packing.columns[..];
            for &item in &options[..tight] {
                let column = &columns[usize::from(item) * WIDTH..];
                bits::add(&mut forced, column);
            }
            // Otherwise the compiler breaks the vectors of that loop up.
            let forced = &mut std::hint::black_box(forced);
            bits::keep(forced, &live);
            let count = self.isa.list(forced, 0, options);
            self.view.work += (50 + 2 * WIDTH + tight * (10 + WIDTH / 2)) as u64;
            for option in options[..count].iter().map(|&option| usize::from(option)) {
                if !bits::contains(&live, option) {
                    return Err(Starved);
                }
                let row = self.view.row(self.isa, option, WIDTH);
                bits::keep(&mut live, row);
                self.taken.push(self.view.base.options[option]);
                let size = self.view.base.exact_items(option).len();
                level.open_count -= size;
                self.view.work += (40 + WIDTH + 3 * size) as u64;
            }
            let live_count = bits::count(&live);
            let tally_work = (level.live_count - live_count) * self.view.base.tally_work;
            level.live_count = live_count;
            let work = (level.open_count * (WIDTH + 4)).min(20 + tally_work + 4 * WIDTH);
            self.view.work += (30 + 20 * level.open.len() + work) as u64;
        }
    }

    /// Counts every open item's options.
    #[inline(always)]
    fn recount(&mut self) -> Result<(), Starved> {
        let width = self.width();
        let packing = &*self.view.packing;
        let live = &self.level.live[..width];
        let surpluses = self.level.surpluses.as_chunks_mut::<WORD>().0;
        let needs = self.uses.need.as_chunks::<WORD>().0;
        let numbers = surpluses.iter_mut().zip(needs);
        for (group, (&open, (surpluses, need))) in self.level.open.iter().zip(numbers).enumerate() {
            let columns = packing.columns_of_group(group, width);
            let mut rest = open;
            while WIDTH >= BLOCK && rest != 0 {
                let first = rest & rest.wrapping_neg();
                let four: [usize; 4] = bits::lanes(|_| {
                    // The first again makes up the number.
                    let bit = select_unpredictable(rest == 0, first, rest).trailing_zeros();
                    rest &= rest.wrapping_sub(1);
                    bit as usize % WORD
                });
                let columns = bits::lanes(|at| &columns[four[at] * WIDTH..][..WIDTH]);
                let counts = self.isa.count_common_of_four(columns, live);
                let mut least = 0;
                for (bit, options) in four.into_iter().zip(counts) {
                    let surplus = i32::from(options) - need[bit];
                    surpluses[bit] = surplus as i16;
                    least |= surplus;
                }
                if least < 0 {
                    return Err(Starved);
                }
            }
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize % WORD;
                let extent = if WIDTH == 0 {
                    packing.extent(group * WORD + bit, width)
                } else {
                    0..width
                };

                let column = &columns[bit * width..][..width];
                let options = self
                    .isa
                    .count_common(&column[extent.clone()], &live[extent]);
                let surplus = options as i32 - need[bit];
                if surplus < 0 {
                    return Err(Starved);
                }
                surpluses[bit] = surplus as i16;
                rest &= rest - 1;
            }
        }
        Ok(())
    }

    /// Takes each dead option off its items' surpluses.
    #[inline(always)]
    fn tally(&mut self) {
        let width = self.width();
        let surpluses = &mut self.level.surpluses[..];
        let base = &*self.view.base;
        let origins = &self.view.packing.origins[..];
        let dead = &mut self.scratch.counted[..width];
        bits::flip(dead, &self.level.live);
        let count = self.isa.list(dead, 0, &mut self.scratch.options);
        let options = &mut self.scratch.options[..count];
        let mut lose = |quad: Quad| {
            for item in quad {
                surpluses[usize::from(item)] -= 1;
            }
        };
        // Long options get a pass of their own, since a branch on each length would be mispredicted.
        let mut long = 0;
        for position in 0..count {
            let origin = origins[usize::from(options[position])];
            let (first, has_more) = base.first_quad(origin.into());
            lose(first);
            options[long] = origin;
            long += usize::from(has_more);
        }
        for &origin in &options[..long] {
            for &quad in base.more_quads(origin.into()) {
                lose(quad);
            }
        }
    }

    /// Lists the live options of the open items that have no surplus. Returns their number.
    #[inline(always)]
    fn list_forced(&mut self) -> Result<usize, Starved> {
        let width = self.width();
        let tight = &mut self.scratch.options[..];
        let mut count = 0;
        let groups = self.level.surpluses.as_chunks::<WORD>().0;
        for (group, (&open, surpluses)) in self.level.open.iter().zip(groups).enumerate() {
            let members = self.isa.below(surpluses, &NO_LIMITS, 1) & open;
            count += self
                .isa
                .list_word(members, group * WORD, &mut tight[count..]);
        }
        if count == 0 {
            return Ok(0);
        }
        let mut in_registers = [0; WIDTH];
        let forced = if WIDTH == 0 {
            &mut self.scratch.set[..width]
        } else {
            &mut in_registers[..]
        };
        bits::clear(forced);
        let mut work = 50 + 2 * width as u64;
        for item in tight[..count].iter().map(|&item| usize::from(item)) {
            if self.level.surpluses[item] < 0 {
                return Err(Starved);
            }
            let extent = if WIDTH == 0 {
                self.view.packing.extent(item, width)
            } else {
                0..width
            };
            work += 10 + extent.len() as u64 / 2;
            let column = &self.view.packing.column(item, width)[extent.clone()];
            bits::add(&mut forced[extent], column);
        }
        bits::keep(forced, &self.level.live);
        let count = self.isa.list(forced, 0, &mut self.scratch.options);
        self.view.work += work;
        self.mark_counted();
        Ok(count)
    }

    /// Adds a live option to the solution, and kills everything that cannot stand beside it.
    #[inline(always)]
    fn take(&mut self, option: usize) {
        let width = self.width();
        let origin = self.view.origin(option);
        let live = &mut self.level.live[..width];
        let row = self.view.row(self.isa, option, width);
        bits::keep(live, row);
        self.taken.push(self.view.base.options[origin]);
        let exact_items = self.view.base.exact_items(origin);
        let open = &mut self.level.open[..];
        let surpluses = &mut self.level.surpluses[..];
        for &item in exact_items {
            close(open, surpluses, item.into());
        }
        self.view.work += 40 + (width + 3 * exact_items.len()) as u64;
        if self.view.base.counted {
            self.use_counted_items(origin);
        }
    }

    #[inline(always)]
    fn use_counted_items(&mut self, origin: usize) {
        let width = self.width();
        let items = self.view.base.counted_items(origin);
        let open = &mut self.level.open[..];
        let surpluses = &mut self.level.surpluses[..];
        let needs = &mut self.uses.need[..self.uses.full_at.len()];
        let full_at = &self.uses.full_at[..];
        self.uses.trail.push(origin as u16);
        self.view.work += 7 * items.len() as u64;
        self.scratch.items.clear();
        for item in items.iter().map(|&item| item as usize) {
            needs[item] -= 1;
            let need = needs[item];
            if need > 0 {
                // The option itself is about to be counted as dead, but it was not lost to this
                // item.
                surpluses[item] += 1;
            } else if need == 0 {
                close(open, surpluses, item);
            }
            if need == full_at[item] {
                self.scratch.items.push(item);
            }
        }
        for &item in &self.scratch.items {
            self.view.work += 15 + width as u64 / 2;
            let live = &mut self.level.live[..width];
            let without = self.view.without(self.isa, item, width);
            bits::keep(live, without);
        }
    }
}
