//! The ways to fill some rows, as masks, listed by the columns that they take.

use std::ops::{Deref, Range};

use super::TooLarge;
use super::assignment::MOST_ROWS;
use super::halves::Cell;
use crate::bitset::bits::LINE;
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

/// The work of gathering for so many keys, with so many pairs of lists and of masks in all.
pub(super) fn work(keys: f64, lists: f64, pairs: f64) -> f64 {
    100.0 * keys + 30.0 * lists + 0.4 * pairs
}

/// A list with room past its end, so that a mask can be written before it is known to be wanted.
#[derive(Debug, Default)]
pub(super) struct Masks {
    words: Vec<u64>,
    length: usize,
    /// The lists that the last key was gathered from.
    spans: Vec<[Range<u32>; 2]>,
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

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.spans[..])
    }

    /// Appends the ways to fill the rows of both tables with the columns of `key`, unless that may
    /// make more than `room`. The first has the shorter lists. Returns the work.
    pub fn gather(
        &mut self,
        cpu: Cpu,
        [one, other]: [&Table; 2],
        key: u32,
        room: usize,
    ) -> Result<u64, TooLarge> {
        dispatch!(cpu, |isa| {
            let size = one.rows + other.rows;
            let lists = binomial(size, one.rows);
            self.spans.resize(lists.max(self.spans.len()), [0..0, 0..0]);
            // Looking all the lists up first overlaps their cache misses.
            let (mut count, mut pairs) = (0, 0);
            for subset in subsets(size, one.rows, 0) {
                let part = isa.deposit(subset, key);
                let spans = [one.span(part), other.span(key ^ part)];
                let own_pairs = spans[0].len() * spans[1].len();
                self.spans[count] = spans;
                count += usize::from(own_pairs > 0);
                pairs += own_pairs;
            }
            if self.words.len() < self.length + pairs + LINE {
                lengthen(&mut self.words, self.length + pairs, room)?;
            }
            let mut length = self.length;
            for [few, many] in &self.spans[..count] {
                length += isa.unite(one.list(few), other.list(many), &mut self.words[length..]);
            }
            self.length = length;
            Ok(work(1.0, lists as f64, pairs as f64) as u64)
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

#[derive(Debug, Default)]
pub(super) struct Table {
    pub rows: usize,
    columns: usize,
    masks: Masks,
    /// Per set of that many columns, in increasing order, and one more: where its masks start.
    starts: Vec<u32>,
    /// A set's place there is the sum of two numbers: per value of its high bits, the first place
    /// with those, and per value of its low bits, the lesser values with as many.
    high_places: Vec<u32>,
    low_places: Vec<u32>,
    /// The first set that it does not have yet.
    next_key: u32,
}

impl Table {
    /// Makes it one for so many rows, with no key yet.
    pub fn clear(&mut self, rows: usize, columns: usize) {
        self.rows = rows;
        self.columns = columns;
        self.masks.clear();
        self.starts.clear();
        self.starts.push(0);
        self.next_key = (1 << rows) - 1;
        let low_bits = columns / 2;
        let mut seen = [0; MOST_ROWS];
        self.low_places.clear();
        for low in 0..1u32 << low_bits {
            self.low_places.push(seen[low.count_ones() as usize]);
            seen[low.count_ones() as usize] += 1;
        }
        let mut place = 0;
        self.high_places.clear();
        for high in 0..1u32 << (columns - low_bits) {
            self.high_places.push(place);
            let rest = rows.checked_sub(high.count_ones() as usize);
            place += rest.map_or(0, |rest| seen[rest]);
        }
    }

    pub fn set_to_no_rows(&mut self, columns: usize) {
        self.clear(0, columns);
        self.push_key([0].into_iter());
    }

    pub fn set_to_row(&mut self, row: &[Cell], columns: usize) {
        self.clear(1, columns);
        for column in 0..columns {
            let cells = row.iter().filter(|cell| cell.column == column);
            self.push_key(cells.map(|cell| cell.mask));
        }
    }

    fn push_key(&mut self, masks: impl Iterator<Item = u64>) {
        let Masks { words, length, .. } = &mut self.masks;
        for mask in masks {
            words.resize(words.len().max(*length + 1), 0);
            words[*length] = mask;
            *length += 1;
        }
        self.end_key();
    }

    /// Makes its next key from two tables that have its rows between them. Returns the work.
    pub fn add_key(&mut self, cpu: Cpu, parts: [&Table; 2], room: usize) -> Result<u64, TooLarge> {
        let work = self.masks.gather(cpu, parts, self.next_key, room)?;
        self.end_key();
        Ok(work)
    }

    fn end_key(&mut self) {
        self.starts.push(self.masks.len() as u32);
        self.next_key = next_subset(self.next_key);
    }

    pub fn is_whole(&self) -> bool {
        self.next_key >= 1 << self.columns
    }

    pub fn bytes(&self) -> usize {
        let places = self.starts.capacity() + self.high_places.len() + self.low_places.len();
        self.masks.bytes() + places * size_of::<u32>()
    }

    #[inline(always)]
    fn span(&self, key: u32) -> Range<u32> {
        let low = self.low_places[key as usize & (self.low_places.len() - 1)];
        let place = (self.high_places[key as usize >> (self.columns / 2)] + low) as usize;
        self.starts[place]..self.starts[place + 1]
    }

    #[inline(always)]
    fn list(&self, span: &Range<u32>) -> &[u64] {
        &self.masks.words[span.start as usize..span.end as usize]
    }
}
