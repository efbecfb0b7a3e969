//! Taking and skipping options, and all that follows from it.
//!
//! - Taking an option tweaks it out, and counts one use of each of its primary items.
//! - A primary item that is then full, and every secondary item of the option, is committed.
//! - A needy item with no surplus takes all its options.
//!
//! Every change goes on the trail, and popping a level undoes them in reverse.

use quadrille_base::Ledger;

use super::Links;
use super::index::{ItemIndex, LinkIndex};
use super::matrix::Color;
use crate::{Move, Starved};

/// One change, recorded so that it can be undone.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Tweaked(LinkIndex),
    Committed(ItemIndex, Option<Color>),
    /// An item was covered as far as this link, which is its last unless another item starved.
    Covered(ItemIndex, LinkIndex),
    /// An item was used once more, when its `enough` was this.
    Used(ItemIndex, u32),
    /// A needy item was left to another factor of a product, when its `enough` was this.
    Excused(ItemIndex, u32),
}

/// The fewest options that leave a choice to an item that needs so many.
pub(super) fn enough_for(need: u32) -> u32 {
    if need == 0 { 0 } else { need + 1 }
}

impl Links {
    /// Makes the moves, and takes the options that they force.
    pub(super) fn propagate(
        &mut self,
        moves: &[Move],
        taken: &mut Vec<u32>,
        ledger: &mut Ledger,
    ) -> Result<(), Starved> {
        if self.levels.len() == 1 && self.trail.is_empty() {
            self.survey(ledger)?;
        }
        for next in moves {
            let is_live = self.matrix.live[next.option() as usize];
            match (next.choice.is_skip(), is_live) {
                (true, true) => self.tweak(next.option()),
                (true, false) => {}
                (false, true) => self.take(next.option(), taken),
                (false, false) => self.take_from_covered_branch(next.option(), taken)?,
            }
            self.check_starvation()?;
        }
        while let Some(item) = self.matrix.shortages.forced.pop() {
            while self.lacks_choice(item)? {
                let first = self
                    .matrix
                    .options_of(item)
                    .next()
                    .expect("it is not starved");
                self.take(first, taken);
                self.check_starvation()?;
            }
        }
        Ok(())
    }

    /// Does for the untouched problem what hiding does later: finds the items that are starved,
    /// forced or full.
    fn survey(&mut self, ledger: &mut Ledger) -> Result<(), Starved> {
        ledger.work += 2 * self.used.len() as u64;
        for item in (0..self.used.len() as u32).map(ItemIndex) {
            if self.lacks_choice(item)? {
                self.matrix.shortages.forced.push(item);
            } else if self.bounds(item.0).upper == 0 {
                self.commit(item, None);
            }
        }
        self.check_starvation()
    }

    /// Whether an item needs all the options that it has.
    fn lacks_choice(&self, item: ItemIndex) -> Result<bool, Starved> {
        let length = self.matrix.lengths[item];
        if length.links + 1 < length.enough {
            return Err(Starved);
        }
        Ok(length.links + 1 == length.enough)
    }

    fn check_starvation(&self) -> Result<(), Starved> {
        if self.matrix.shortages.has_starved {
            Err(Starved)
        } else {
            Ok(())
        }
    }

    /// An option that is not live can be taken only as a move of the branch below, whose covering
    /// hid it.
    fn take_from_covered_branch(
        &mut self,
        option: u32,
        taken: &mut Vec<u32>,
    ) -> Result<(), Starved> {
        match self.levels[..] {
            [.., below, _] if below.has_covered_branch => {
                self.matrix
                    .shortages
                    .forced
                    .extend(&self.squeezed[below.squeezed..]);
                self.take(option, taken);
                Ok(())
            }
            _ => Err(Starved),
        }
    }

    /// Adds an option to the solution, and hides what cannot stand beside it, until an item
    /// starves.
    fn take(&mut self, option: u32, taken: &mut Vec<u32>) {
        taken.push(option);
        let span = self.problem.span(option);
        let primaries_end = span.start + self.problem.primaries(option).len();
        // The items are served first, so that none is thought starved for losing the options that
        // it no longer needs.
        for entry in span.start..primaries_end {
            self.use_item(ItemIndex(self.problem.items[entry]));
        }
        if self.matrix.live[option as usize] {
            self.tweak(option);
        }
        for entry in span {
            if self.matrix.shortages.has_starved {
                return;
            }
            let item = self.problem.items[entry];
            if entry >= primaries_end || self.problem.all_once || self.bounds(item).upper == 0 {
                match self.matrix.color(LinkIndex(entry as u32)) {
                    None => self.cover_until_starved(ItemIndex(item)),
                    color => self.commit(ItemIndex(item), color),
                }
            }
        }
    }

    pub(super) fn tweak(&mut self, option: u32) {
        let link = LinkIndex(self.problem.span(option).start as u32);
        self.trail.push(Change::Tweaked(link));
        self.matrix.tweak(link);
    }

    #[inline]
    pub(super) fn commit(&mut self, item: ItemIndex, color: Option<Color>) {
        if !std::mem::replace(&mut self.committed[item.0 as usize], true) {
            self.trail.push(Change::Committed(item, color));
            self.matrix.commit(item, color);
        }
    }

    #[inline]
    fn cover_until_starved(&mut self, item: ItemIndex) {
        if !std::mem::replace(&mut self.committed[item.0 as usize], true) {
            let last = self.matrix.cover_until_starved(item);
            self.trail.push(Change::Covered(item, last));
        }
    }

    /// Counts one more use of a primary item.
    #[inline]
    fn use_item(&mut self, item: ItemIndex) {
        let enough = self.matrix.lengths[item].enough;
        self.trail.push(Change::Used(item, enough));
        self.used[item.0 as usize] += 1;
        let need = enough.saturating_sub(2);
        self.set_enough(item, enough_for(need));
    }

    /// Lets an item go without the options that it needs.
    pub(super) fn excuse(&mut self, item: ItemIndex) {
        let enough = self.matrix.lengths[item].enough;
        if enough > 0 {
            self.trail.push(Change::Excused(item, enough));
            self.set_enough(item, 0);
        }
    }

    /// Keeps the list of needy items in step.
    #[inline(always)]
    fn set_enough(&mut self, item: ItemIndex, enough: u32) {
        let before = std::mem::replace(&mut self.matrix.lengths[item].enough, enough);
        match (before > 0, enough > 0) {
            (true, false) => self.needy.remove(item),
            (false, true) => self.needy.restore(item),
            _ => {}
        }
    }

    /// Undoes the latest changes, until the trail has this length.
    pub(super) fn undo_to(&mut self, length: usize) {
        for position in (length..self.trail.len()).rev() {
            match self.trail[position] {
                Change::Tweaked(link) => self.matrix.untweak(link),
                Change::Committed(item, color) => {
                    self.committed[item.0 as usize] = false;
                    self.matrix.uncommit(item, color);
                }
                Change::Covered(item, last) => {
                    self.committed[item.0 as usize] = false;
                    self.matrix.uncover_from(item, last);
                }
                Change::Used(item, enough) => {
                    self.used[item.0 as usize] -= 1;
                    self.set_enough(item, enough);
                }
                Change::Excused(item, enough) => self.set_enough(item, enough),
            }
        }
        self.trail.truncate(length);
    }
}
