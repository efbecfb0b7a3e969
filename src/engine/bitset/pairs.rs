//! Pruning pairs: two options that do not clash may still be in no solution together.
//!
//! Each option is taken in turn, and looked ahead from. Whatever dies then leaves its row, and it
//! leaves theirs. With those rows one AND does all of that again, in leaves too, and also finds what
//! only looking ahead from the other option would.

use std::sync::Arc;

use quadrille_base::{Choice, Ledger, Problem};

use super::isa::{Cpu, Isa, dispatch};
use super::packing::View;
use super::{Bitset, bits};
use crate::{Engine, Move, Status};

/// Per option of a whole problem: a row of those that a solution may have beside it. They hold only
/// under the assumptions that they were pruned under.
#[derive(Debug)]
pub struct Pairs {
    rows: Vec<u64>,
    width: usize,
}

impl Pairs {
    pub(super) fn row(&self, option: usize) -> &[u64] {
        &self.rows[option * self.width..][..self.width]
    }

    pub fn allows(&self, one: u32, other: u32) -> bool {
        bits::contains(self.row(one as usize), other as usize)
    }
}

/// An engine that stays at its root, in the first packing, where a place is an option's number.
#[derive(Debug)]
pub struct Pruner {
    bitset: Bitset,
    /// That of the root. Only an open one has options to try.
    pub status: Status,
    taken: Vec<u32>,
    set: Vec<u64>,
}

impl Pruner {
    /// Gives nothing unless bitsets take the whole problem.
    pub fn new(
        problem: &Arc<Problem>,
        cpu: Cpu,
        assumptions: &[Choice],
        ledger: &mut Ledger,
    ) -> Option<Pruner> {
        let mut bitset = Bitset::whole(problem, cpu)?;
        let mut taken = Vec::new();
        let choices = assumptions.iter().copied();
        let status = bitset.start(choices, &mut Vec::new(), &mut taken, ledger);
        let mut pruner = Pruner {
            bitset,
            status,
            taken,
            set: Vec::new(),
        };
        pruner.status = pruner.narrow(status, u16::MAX, ledger);
        Some(pruner)
    }

    pub fn live_options(&self) -> Vec<u32> {
        Vec::from_iter(bits::ones(self.live()).map(|option| option as u32))
    }

    fn live(&self) -> &[u64] {
        &self.bitset.levels[self.bitset.depth].live
    }

    fn narrow(&mut self, status: Status, reach: u16, ledger: &mut Ledger) -> Status {
        let look = || self.bitset.look_ahead(reach, &mut self.taken, ledger);
        (status == Status::Open)
            .then(look)
            .flatten()
            .unwrap_or(status)
    }

    fn make(&mut self, choice: Choice, reach: u16, ledger: &mut Ledger) -> Status {
        let status = (self.bitset).apply(&[Move::at_root(choice)], &mut self.taken, ledger);
        self.narrow(status, reach, ledger)
    }

    /// Makes `set` the options that are live or taken.
    fn note_survivors(&mut self) {
        self.set
            .clone_from(&self.bitset.levels[self.bitset.depth].live);
        (self.taken.iter()).for_each(|&option| bits::insert(&mut self.set, option as usize));
    }

    /// Looks ahead from an option, as far as items of `reach` options. Returns how many live pairs it
    /// was in, and how many of those are now pruned.
    pub fn try_option(&mut self, option: u32, reach: u16, ledger: &mut Ledger) -> (u64, u64) {
        let place = option as usize;
        if !bits::contains(self.live(), place) {
            return (0, 0);
        }
        let taken = self.taken.len();
        self.bitset.push();
        let status = self.make(Choice::take(option), reach, ledger);
        self.note_survivors();
        self.bitset.pop();
        self.taken.truncate(taken);
        if status == Status::Dead {
            self.set.fill(0);
        }

        let bitset = &mut self.bitset;
        let live = &bitset.levels[bitset.depth].live;
        let mut view = View::of(&bitset.problem, &mut bitset.base, &mut bitset.packings);
        let (lost, others) = (&mut self.set, &mut bitset.scratch.options);
        let (pairs, pruned) = dispatch!(bitset.cpu, |isa| {
            let row = view.row(isa, place, live.len());
            let pairs = isa.count_common(row, live);
            bits::keep(lost, row);
            bits::flip(lost, row);
            bits::keep(lost, live);
            let pruned = isa.list(lost, 0, others);
            for other in others[..pruned].iter().map(|&it| usize::from(it)) {
                view.row(isa, other, live.len());
                view.packing.rows.part(place, other);
            }
            (pairs, pruned)
        });
        ledger.work += (200 + 6 * live.len() + 8 * pruned) as u64;
        if status == Status::Dead {
            self.status = self.make(Choice::skip(option), reach, ledger);
        }
        (pairs.into(), pruned as u64)
    }

    /// The rows so far. The root must not be dead.
    pub fn pairs(&mut self, ledger: &mut Ledger) -> Pairs {
        self.note_survivors();
        let bitset = &mut self.bitset;
        let width = self.set.len();
        let mut rows = vec![0; bitset.base.options.len() * width];
        let mut view = View::of(&bitset.problem, &mut bitset.base, &mut bitset.packings);
        for option in bits::ones(&self.set) {
            let row = &mut rows[option * width..][..width];
            row.copy_from_slice(dispatch!(bitset.cpu, |isa| view.row(isa, option, width)));
            bits::keep(row, &self.set);
        }
        ledger.work += 4 * rows.len() as u64;
        Pairs { rows, width }
    }
}
