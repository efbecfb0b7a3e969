//! Counting assignments by joining halves, where a search would meet each solution by itself.
//!
//! `assignment` finds rows and columns among the items, and `halves` has the rows of a cube, cut in
//! two sides. The *key* of a solution is the set of columns that its left rows take, and its right
//! rows take the others. So under one key the sides are independent but for their other items, which
//! make a *mask* of one word. The key's count is the number of pairs of masks with no bit in common.
//!
//! The masks of one key are few enough to stay in the cache. So they are listed afresh for each key,
//! from a `table` for each of two parts of a side, and `sieve` tests 512 pairs at a time. `outlook`
//! says where to part the sides, and what all this will take.

mod assignment;
mod halves;
mod outlook;
mod sieve;
mod table;

use super::isa::{Cpu, dispatch};
use sieve::Sieve;
use table::{Masks, Table};

pub use assignment::Assignment;
pub use halves::Halves;
pub use outlook::Outlook;

/// The most work of one key, which is counted with no look at the limits.
const MOST_KEY_WORK: u64 = 1 << 30;

/// A list needs more masks than it was given room for, or a key too much work.
#[derive(Debug)]
pub struct TooLarge;

/// The tables of one cube at a time.
#[derive(Debug, Default)]
pub struct Tables {
    /// The larger part of the left side, its smaller one, and the same for the right.
    parts: [Table; 4],
    /// How many of those are finished.
    finished: usize,
    /// The next with one row more, as far as it has come, and that row.
    growing: Table,
    row: Table,
}

/// What one thread needs to count under a key.
#[derive(Debug, Default)]
pub struct Joiner {
    sides: [Masks; 2],
    sieve: Sieve,
    /// Work done and half solutions listed, for the ledger.
    pub work: u64,
    pub listed: u64,
}

impl Tables {
    /// Starts on another cube, in the same buffers.
    pub fn restart(&mut self, halves: &Halves) {
        self.finished = 0;
        for table in self.parts.iter_mut().chain([&mut self.growing]) {
            table.set_to_no_rows(halves.columns());
        }
    }

    pub fn are_ready(&self) -> bool {
        self.finished == self.parts.len()
    }

    pub fn bytes(&self) -> usize {
        let tables = self.parts.iter().chain([&self.growing]);
        tables.map(Table::bytes).sum()
    }

    /// Works on them for about `slice`, with at most `room` masks in each. Returns the work.
    pub fn grow(
        &mut self,
        cpu: Cpu,
        (halves, outlook): (&Halves, &Outlook),
        room: usize,
        slice: u64,
    ) -> Result<u64, TooLarge> {
        let side = self.finished / 2;
        let (larger, smaller) = halves.side(side).split_at(outlook.cuts[side]);
        let table = &mut self.parts[self.finished];
        let Some(row) = [larger, smaller][self.finished % 2].get(table.rows) else {
            self.finished += 1;
            return Ok(0);
        };
        if self.growing.is_whole() {
            self.row.set_to_row(row, halves.columns());
            self.growing.clear(table.rows + 1, halves.columns());
        }
        let mut work = 0;
        while work <= slice && !self.growing.is_whole() {
            work += self.growing.add_key(cpu, [&self.row, table], room)?;
        }
        if self.growing.is_whole() {
            std::mem::swap(table, &mut self.growing);
        }
        Ok(work)
    }
}

impl Joiner {
    pub fn bytes(&self) -> usize {
        self.sides.iter().map(Masks::bytes).sum::<usize>() + sieve::MOST_BYTES
    }

    /// The solutions that have a key, if neither side has more than `room` masks.
    pub fn count(
        &mut self,
        cpu: Cpu,
        (halves, tables): (&Halves, &Tables),
        key: u32,
        room: usize,
    ) -> Result<u64, TooLarge> {
        let parts = tables.parts.as_chunks::<2>().0;
        let keys = halves.columns_of(key);
        for ((side, [larger, smaller]), key) in self.sides.iter_mut().zip(parts).zip(keys) {
            side.clear();
            self.work += side.gather(cpu, [smaller, larger], key, room)?;
            if side.is_empty() {
                return Ok(0);
            }
        }
        let [left, right] = &self.sides;
        let (fewer, more) = match left.len() < right.len() {
            true => (left, right),
            false => (right, left),
        };
        let chunks = sieve::chunks_for(halves.shared);
        let work = sieve::work(fewer.len() as f64, more.len() as f64, chunks) as u64;
        if work > MOST_KEY_WORK {
            return Err(TooLarge);
        }
        self.work += work;
        self.listed += (left.len() + right.len()) as u64;
        Ok(dispatch!(
            cpu,
            match chunks { 0..=5 => 5, 6 => 6, 7 => 7, 8 => 8, _ => 13 } or fallback 13,
            |_isa, CHUNKS| self.sieve.count::<CHUNKS>(fewer, more, halves.shared)
        ))
    }
}
