//! The ways to fill some rows, as masks, listed by the columns that they take.

use std::ops::Deref;

use super::TooLarge;
use super::assignment::{Cell, MOST_ROWS};
use crate::bitset::bits::{self, LINE};
use crate::bitset::isa::{Cpu, Isa, dispatch};

static BINOMIALS: [[u32; MOST_ROWS + 1]; 32] = {
    let mut table = [[0; MOST_ROWS + 1]; 32];
    let mut all = 0;
    while all <= MOST_ROWS {
        table[all][0] = 1;
        let mut some = 1;
        while some <= all {
            table[all][some] = table[all - 1][some - 1] + table[all - 1][some];
            some += 1;
        }
        all += 1;
    }
    table
};

#[inline(always)]
pub(super) fn binomial(all: usize, some: usize) -> usize {
    BINOMIALS[all % 32][some] as usize
}

/// The next greater word with as many bits. That of none is above every set of columns.
#[inline(always)]
fn next_subset(set: u32) -> u32 {
    if set == 0 {
        return u32::MAX;
    }
    let carried = set + (set & set.wrapping_neg());
    carried | (set ^ carried) >> 2 >> set.trailing_zeros()
}

/// The sets of `some` of `all` members, in increasing order, from the `first` or from the least.
#[inline(always)]
pub(super) fn subsets(all: usize, some: usize, first: u32) -> impl Iterator<Item = u32> {
    let mut next = first.max((1 << some) - 1);
    std::iter::from_fn(move || {
        (next < 1 << all).then(|| {
            let after = next_subset(next);
            std::mem::replace(&mut next, after)
        })
    })
}

/// The work of gathering from so many pairs of lists, with so many pairs of masks in all.
pub(super) fn work(lists: f64, pairs: f64) -> f64 {
    100.0 + 50.0 * lists + 0.3 * pairs
}

/// A list with room past its end, so that a mask can be written before it is known to be wanted.
#[derive(Debug, Default)]
pub(super) struct Masks {
    words: Vec<u64>,
    length: usize,
    /// The subsets of the last key.
    parts: Vec<u32>,
}

impl Deref for Masks {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.words[..self.length]
    }
}

impl Masks {
    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Appends the ways to fill the rows of both tables with the columns of `key`, unless that may
    /// make more than `room`. Returns the work.
    pub fn gather(
        &mut self,
        cpu: Cpu,
        [one, other]: [&Table; 2],
        key: u32,
        room: usize,
    ) -> Result<u64, TooLarge> {
        dispatch!(cpu, |isa| {
            let size = one.rows + other.rows;
            self.parts.resize(1 << size, 0);
            for (place, column) in bits::members([key.into()]).enumerate() {
                let (without, with) = self.parts.split_at_mut(1 << place);
                for (with, without) in with.iter_mut().zip(without) {
                    *with = *without | 1 << column;
                }
            }
            let mut pairs = 0;
            for subset in subsets(size, one.rows, 0) {
                let part = self.parts[subset as usize];
                let (few, many) = (one.of_key(part), other.of_key(key ^ part));
                let most = few.len() * many.len();
                if self.words.len() < self.length + most + LINE {
                    lengthen(&mut self.words, self.length + most, room)?;
                }
                self.length += isa.unite(few, many, &mut self.words[self.length..]);
                pairs += most;
            }
            Ok(work(binomial(size, one.rows) as f64, pairs as f64) as u64)
        })
    }
}

#[cold]
fn lengthen(words: &mut Vec<u64>, least: usize, room: usize) -> Result<(), TooLarge> {
    if least > room {
        return Err(TooLarge);
    }
    let length = (least + least / 4).min(room) + LINE;
    words.reserve_exact(length - words.len());
    words.resize(length, 0);
    Ok(())
}

#[derive(Debug)]
pub(super) struct Table {
    pub rows: usize,
    masks: Masks,
    /// Per set of that many columns, in increasing order, and one more: where its masks start.
    starts: Vec<u32>,
    /// The first set that it does not have yet.
    next_key: u32,
}

impl Table {
    /// One that has no key yet.
    pub fn empty(rows: usize) -> Table {
        Table {
            rows,
            masks: Masks::default(),
            starts: vec![0],
            next_key: (1 << rows) - 1,
        }
    }

    pub fn of_no_rows() -> Table {
        let mut table = Table::empty(0);
        table.masks.words.push(0);
        table.starts.push(1);
        table
    }

    pub fn of_row(row: &[Cell], columns: usize) -> Table {
        let mut table = Table::empty(1);
        for column in 0..columns {
            let cells = row.iter().filter(|cell| cell.column == column);
            table.masks.words.extend(cells.map(|cell| cell.mask));
            table.starts.push(table.masks.words.len() as u32);
        }
        table
    }

    pub fn is_whole(&self, columns: usize) -> bool {
        self.next_key >= 1 << columns
    }

    /// Makes its next key from two tables that have its rows between them. Returns the work.
    pub fn add_key(&mut self, cpu: Cpu, parts: [&Table; 2], room: usize) -> Result<u64, TooLarge> {
        let work = self.masks.gather(cpu, parts, self.next_key, room)?;
        self.starts.push(self.masks.len() as u32);
        self.next_key = next_subset(self.next_key);
        match self.starts.len() <= room {
            true => Ok(work),
            false => Err(TooLarge),
        }
    }

    #[inline(always)]
    fn of_key(&self, mut key: u32) -> &[u64] {
        let mut rank = 0;
        for place in 0..self.rows {
            rank += binomial(key.trailing_zeros() as usize, place + 1);
            key &= key - 1;
            bits::keep_loop_simple();
        }
        &self.masks.words[self.starts[rank] as usize..self.starts[rank + 1] as usize]
    }
}
