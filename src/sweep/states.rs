//! The states that have come to one step, each once, with some words of its own.

use std::hash::{BuildHasher, Hasher};

use quadrille_base::limbs;

use super::program::Key;
use super::tape::{Reader, Writer};

#[inline(always)]
pub(super) fn hash<const W: usize>(key: &Key<W>) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    key.iter().for_each(|&word| hasher.write_u64(word));
    hasher.finish()
}

/// The bits of a hash that fit above a number in a slot. They save a look at most other states.
#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash as usize & !mask) as u32
}

#[derive(Debug, Default)]
pub(super) struct States<const W: usize> {
    /// For each state, in order of arrival: its key, and then `extra` words.
    rows: Vec<u64>,
    extra: usize,
    len: usize,
    /// An open-addressed index: zero, or one more than a state's number, under its tag. At most
    /// half full.
    slots: Vec<u32>,
}

impl<const W: usize> States<W> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> (Key<W>, &[u64]) {
        let row = &self.rows[number * (W + self.extra)..][..W + self.extra];
        let (key, extra) = row.split_first_chunk().expect("a row begins with its key");
        (*key, extra)
    }

    /// Brings the first slot of this hash into the cache.
    #[inline(always)]
    pub fn touch_slot(&self, hash: u64) -> u32 {
        let slot = hash as usize & self.slots.len().wrapping_sub(1);
        self.slots.get(slot).copied().unwrap_or(0)
    }

    /// Brings in the row that this slot names, if their hashes agree. It does not branch on that.
    #[inline(always)]
    pub fn touch_row(&self, hash: u64) -> u64 {
        let mask = self.slots.len().wrapping_sub(1);
        let place = (self.touch_slot(hash) ^ tag(hash, mask)) as usize;
        let number = std::hint::select_unpredictable(place <= mask, place.saturating_sub(1), 0);
        let row = self
            .rows
            .get(number * (W + self.extra)..(number + 1) * (W + self.extra));
        row.map_or(0, |row| row[0] ^ row[row.len() - 1])
    }

    /// With room for growing, and for saving it. Too many to number count as more than any budget.
    pub fn bytes(&self) -> usize {
        if self.len < 1 << 30 {
            16 * self.rows.len() + 6 * self.slots.len()
        } else {
            usize::MAX >> 16
        }
    }

    /// Frees the index, after which no state may be added.
    pub fn close(&mut self) {
        self.slots = Vec::new();
    }

    /// Adds `term` to the number that a state has, or is given if it is new.
    #[inline(always)]
    pub fn add(&mut self, key: &Key<W>, hash: u64, term: &[u64]) {
        let number = self.entry(key, hash, term.len());
        if limbs::add_within(self.extra_mut(number), term) {
            self.widen(self.extra + 1);
            *self
                .extra_mut(number)
                .last_mut()
                .expect("it was just widened") = 1;
        }
    }

    /// The number of a state, which gets at least `extra` words of zeros if it is new.
    #[inline(always)]
    pub fn entry(&mut self, key: &Key<W>, hash: u64, extra: usize) -> usize {
        if extra > self.extra {
            self.widen(extra);
        }
        if 2 * self.len >= self.slots.len() {
            self.grow();
        }
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while self.slots[slot] != 0 {
            let place = (self.slots[slot] ^ tag(hash, mask)) as usize;
            if place <= mask && self.get(place - 1).0 == *key {
                return place - 1;
            }
            slot = (slot + 1) & mask;
        }
        self.rows.extend(key);
        (0..self.extra).for_each(|_| self.rows.push(0));
        self.len += 1;
        self.slots[slot] = self.len as u32 | tag(hash, mask);
        self.len - 1
    }

    #[inline(always)]
    pub fn extra_mut(&mut self, number: usize) -> &mut [u64] {
        &mut self.rows[number * (W + self.extra) + W..][..self.extra]
    }

    #[cold]
    fn widen(&mut self, extra: usize) {
        let old = W + std::mem::replace(&mut self.extra, extra);
        let new = W + extra;
        self.rows.resize(self.len * new, 0);
        for number in (0..self.len).rev() {
            self.rows
                .copy_within(number * old..(number + 1) * old, number * new);
            self.rows[number * new + old..(number + 1) * new].fill(0);
        }
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.slots.len().max(2) * if self.slots.len() < 1 << 16 { 4 } else { 2 };
        self.slots = vec![0; size];
        for number in 0..self.len {
            let hash = hash(&self.get(number).0);
            let mut slot = hash as usize & (size - 1);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (size - 1);
            }
            self.slots[slot] = (number as u32 + 1) | tag(hash, size - 1);
        }
    }

    /// Writes the states from number `first` on, as those of `step`.
    pub fn save(&self, step: usize, first: usize, tape: &mut Writer) {
        if first < self.len {
            tape.numbers([self.len - first, step, self.extra].map(|number| number as u64));
            tape.numbers(self.rows[first * (W + self.extra)..].iter().copied());
        }
    }

    /// Reads what some calls of `save` wrote, up to a zero, and gives each state to `receive`.
    pub fn load(
        tape: &mut Reader<'_>,
        mut receive: impl FnMut(usize, Key<W>, &[u64]) -> Option<()>,
    ) -> Option<()> {
        let mut row = Vec::new();
        while let count @ 1.. = tape.size()? {
            let step = tape.size()?;
            let extra = tape.size()?;
            for _ in 0..count {
                row.clear();
                for _ in 0..W.checked_add(extra)? {
                    row.push(tape.number()?);
                }
                let (key, extra) = row.split_first_chunk()?;
                receive(step, *key, extra)?;
            }
        }
        Some(())
    }
}
