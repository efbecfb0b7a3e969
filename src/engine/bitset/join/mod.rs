//! Counting assignments by joining halves, where a search would meet each solution by itself.
//!
//! `assignment` finds rows and columns among the items, and cuts the rows of a cube in two. The
//! *key* of a solution is the set of columns that its left rows take, and its right rows take the
//! others. So under one key the two halves are independent but for their other items, which make a
//! *mask* of one word. The key's count is the number of pairs of masks with no bit in common.
//!
//! The halves of one key are few enough to stay in the cache. `table` lists them afresh for each key,
//! from stored quarters, and `sieve` tests 512 pairs at a time.

mod assignment;
mod sieve;
mod table;

use std::mem::take;

use super::isa::{Cpu, dispatch};
use sieve::Sieve;
use table::{Masks, Table, binomial, subsets};

pub use assignment::{Assignment, Halves};

/// The job needs more room than it was given.
#[derive(Debug)]
pub struct TooLarge;

/// The stored quarters of one cube.
#[derive(Debug, Default)]
pub struct Quarters {
    /// Those that are finished, and then the one that is being made.
    tables: Vec<Table>,
    /// That one with a row more, as far as it has come.
    next: Option<Table>,
    is_ready: bool,
}

/// What one thread needs to count under a key.
#[derive(Debug, Default)]
pub struct Joiner {
    sides: [Masks; 2],
    sieve: Sieve,
    /// Work done, for the ledger.
    pub work: u64,
}

impl Quarters {
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Works on them for about `slice`, with at most `room` masks in each. Returns the work.
    pub fn grow(
        &mut self,
        cpu: Cpu,
        halves: &Halves,
        room: usize,
        slice: u64,
    ) -> Result<u64, TooLarge> {
        let rows = halves.quarter(self.tables.len().saturating_sub(1));
        let Some((table, row)) = (self.tables.last()).and_then(|it| Some((it, rows.get(it.rows)?)))
        else {
            self.is_ready = self.tables.len() == 4;
            self.tables.extend((!self.is_ready).then(Table::of_no_rows));
            return Ok(0);
        };
        let row = Table::of_row(row, halves.columns());
        let mut next = (self.next.take()).unwrap_or_else(|| Table::empty(table.rows + 1));
        let mut work = 0;
        while work <= slice && !next.is_whole(halves.columns()) {
            work += next.add_key(cpu, [&row, table], room)?;
        }
        if next.is_whole(halves.columns()) {
            self.tables.pop();
            self.tables.push(next);
        } else {
            self.next = Some(next);
        }
        Ok(work)
    }
}

impl Joiner {
    /// The solutions that have a key, if neither side has more than `room` masks.
    pub fn count(
        &mut self,
        cpu: Cpu,
        (halves, quarters): (&Halves, &Quarters),
        key: u32,
        room: usize,
    ) -> Result<u64, TooLarge> {
        let tables = quarters.tables.as_chunks::<2>().0;
        let keys = halves.columns_of(key);
        for ((side, [one, other]), key) in self.sides.iter_mut().zip(tables).zip(keys) {
            side.clear();
            self.work += side.gather(cpu, [one, other], key, room)?;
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
        self.work += sieve::work(fewer.len() as f64, more.len() as f64, chunks) as u64;
        Ok(dispatch!(
            cpu,
            match chunks { 0..=5 => 5, 6 => 6, 7 => 7, 8 => 8, _ => 13 } or fallback 13,
            |_isa, CHUNKS| self.sieve.count::<CHUNKS>(fewer, more, halves.shared)
        ))
    }

    pub fn take_work(&mut self) -> u64 {
        take(&mut self.work)
    }
}

/// What a cube is expected to take.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub work: f64,
    /// The masks of its largest quarter, and of the larger side of a key.
    pub quarter: f64,
    pub side: f64,
}

impl Halves {
    /// Its outlook, from random probes.
    pub fn outlook(&self) -> Outlook {
        let keys = self.key_count() as f64;
        let mut work = 0.0;
        let mut largest = 0f64;
        let sides = [0, 1].map(|side| {
            let quarters = [0, 1].map(|part| self.quarter(2 * side + part));
            let mut pairs = 1.0;
            for rows in quarters {
                let size = assignment::estimate(rows);
                let own_keys = binomial(self.columns(), rows.len()) as f64;
                work += 2.0 * table::work(own_keys * rows.len() as f64, 2.0 * size);
                largest = largest.max(size).max(own_keys);
                pairs *= size / own_keys;
            }
            let splits = binomial(self.side(side).len(), quarters[0].len()) as f64;
            work += keys * table::work(splits, splits * pairs);
            assignment::estimate(self.side(side)) / keys.max(1.0)
        });
        let [fewer, more] = [sides[0].min(sides[1]), sides[0].max(sides[1])];
        Outlook {
            work: work + keys * sieve::work(fewer, more, sieve::chunks_for(self.shared)),
            quarter: largest,
            side: more,
        }
    }

    /// Its keys from one on, in order. The first is not below zero.
    pub fn keys_from(&self, first: u32) -> impl Iterator<Item = u32> + use<> {
        let (free, size) = self.choice();
        subsets(free, size, first)
    }
}
