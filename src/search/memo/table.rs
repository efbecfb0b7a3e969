//! The counts of finished sub-problems, under their exact keys, shared by all threads.
//!
//! The table is split into shards, each with a lock and an equal part of the budget. A shard is an
//! arena of records with an open-addressed index. When one is full it keeps the half of its records
//! that are worth most.
//!
//! Worth is partly the work that a count took. But a search that misses half the time at every
//! depth is exponential again, while one that always hits at every fourth or eighth depth is only
//! some times slower. So depths that are multiples of large powers of two are worth more too, and a
//! full memo thins out to whole layers.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use quadrille_base::threads::lock;
use quadrille_base::{Count, limbs};

/// The most shards: threads that seldom meet and thinning in small steps, against set-up.
const MOST_SHARDS: usize = 256;
/// The least bytes of a shard: a useful number of records in each, against the number of shards.
const LEAST_SHARD_BYTES: usize = 1 << 18;
/// Each power of two that divides a depth, up to the second number, is worth the first number of
/// doublings of work: keeping whole layers, against keeping costly counts.
const LAYER_WORTH: u32 = 3;
const MOST_LAYER_POWERS: u32 = 6;

#[derive(Debug)]
pub(super) struct Table {
    shards: Vec<Mutex<Shard>>,
    words_per_shard: AtomicUsize,
}

/// Every worth is below this.
const WORTHS: usize = 128;

/// What a count is worth keeping for, by its `work` and the options taken at its parent and at it.
pub(super) fn worth(work: u64, parent_depth: usize, depth: usize) -> usize {
    let powers = (parent_depth ^ depth).max(1).ilog2().min(MOST_LAYER_POWERS);
    (work.max(1).ilog2() + LAYER_WORTH * powers) as usize
}

/// Aligned so that two locks never share a cache line.
#[derive(Debug, Default)]
#[repr(align(64))]
struct Shard {
    /// Zero, or the low half of a key's hash above one more than its record's position. At most 3/4
    /// full.
    index: Vec<u64>,
    /// Records, oldest first: a `Header`, the key, and the count's digits.
    arena: Vec<u64>,
    records: usize,
}

#[derive(Clone, Copy)]
struct Header {
    key_words: usize,
    count_words: usize,
    /// Below `WORTHS`.
    worth: usize,
}

impl Header {
    const MOST_WORDS: usize = (1 << 28) - 1;

    fn pack(self) -> u64 {
        self.worth as u64 | (self.key_words as u64) << 8 | (self.count_words as u64) << 36
    }

    fn unpack(word: u64) -> Header {
        let key_words = (word >> 8) as usize & Header::MOST_WORDS;
        Header {
            key_words,
            count_words: (word >> 36) as usize,
            worth: word as u8 as usize,
        }
    }

    fn record_words(self) -> usize {
        1 + self.key_words + self.count_words
    }
}

fn hash(key: &[u64]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key)
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        let count = (bytes / LEAST_SHARD_BYTES).clamp(1, MOST_SHARDS);
        let table = Table {
            shards: (0..count).map(|_| Mutex::default()).collect(),
            words_per_shard: AtomicUsize::new(0),
        };
        table.fit(bytes);
        table
    }

    /// Sets the budget, and gives back the memory that is over it.
    pub fn fit(&self, bytes: usize) {
        // An eighth is left for what the allocator loses as shards grow.
        let budget = (bytes / 8 * 7 / self.shards.len() / size_of::<u64>()).min(Header::MOST_WORDS);
        if self.words_per_shard.swap(budget, Ordering::Relaxed) > budget {
            self.shards
                .iter()
                .for_each(|shard| lock(shard).shrink(budget));
        }
    }

    pub fn get(&self, key: &[u64]) -> Option<Count> {
        let (shard, tag) = self.shard_of(key);
        let position = shard.find(key, tag)?;
        let header = Header::unpack(shard.arena[position]);
        let digits = position + 1 + key.len()..position + header.record_words();
        Some(limbs::to_count(&shard.arena[digits]))
    }

    /// Records a count of some [`worth`].
    pub fn insert(&self, key: &[u64], count: &Count, worth: usize) {
        let small;
        let big;
        let digits = match count.to_u128() {
            Some(count) => {
                small = [count as u64, (count >> 64) as u64];
                &small[..(u128::BITS - count.leading_zeros()).div_ceil(u64::BITS) as usize]
            }
            None => {
                big = count.to_big().to_u64_digits();
                &big[..]
            }
        };
        let header = Header {
            key_words: key.len(),
            count_words: digits.len(),
            worth,
        };
        let (mut shard, tag) = self.shard_of(key);
        if shard.find(key, tag).is_none()
            && shard.make_room(
                header.record_words(),
                self.words_per_shard.load(Ordering::Relaxed),
            )
        {
            let position = shard.arena.len();
            shard.arena.push(header.pack());
            shard.arena.extend_from_slice(key);
            shard.arena.extend_from_slice(digits);
            shard.enter(u64::from(tag) << 32 | (position as u64 + 1));
            shard.records += 1;
        }
    }

    fn shard_of(&self, key: &[u64]) -> (MutexGuard<'_, Shard>, u32) {
        let hash = hash(key);
        let shard = &self.shards[(((hash >> 32) * self.shards.len() as u64) >> 32) as usize];
        (lock(shard), hash as u32)
    }
}

impl Shard {
    /// The position of the key's record.
    fn find(&self, key: &[u64], tag: u32) -> Option<usize> {
        let mask = self.index.len().checked_sub(1)?;
        let slots = (tag as usize..)
            .map(|slot| self.index[slot & mask])
            .take_while(|&slot| slot != 0);
        slots
            .filter(|slot| (slot >> 32) as u32 == tag)
            .map(|slot| slot as u32 as usize - 1)
            .find(|&position| {
                Header::unpack(self.arena[position]).key_words == key.len()
                    && self.arena[position + 1..][..key.len()] == *key
            })
    }

    fn enter(&mut self, entry: u64) {
        let mask = self.index.len() - 1;
        let mut slot = (entry >> 32) as usize & mask;
        while self.index[slot] != 0 {
            slot = (slot + 1) & mask;
        }
        self.index[slot] = entry;
    }

    /// Grows or thins the shard to take one more record. Says whether it now can.
    fn make_room(&mut self, words: usize, budget: usize) -> bool {
        let index_needed = |shard: &Shard| match shard.index.len() {
            slots if 4 * (shard.records + 1) <= 3 * slots => slots,
            slots => (2 * slots).max(16),
        };
        // The arena's capacity counts, not its length: thinning leaves the memory in use.
        let fits = |shard: &Shard| {
            (shard.arena.len() + words).max(shard.arena.capacity()) + index_needed(shard) <= budget
        };
        if !fits(self) && 4 * words <= budget {
            self.thin();
        }
        if !fits(self) {
            return false;
        }
        let slots = index_needed(self);
        if slots > self.index.len() {
            let old = std::mem::replace(&mut self.index, vec![0; slots]);
            old.into_iter()
                .filter(|&entry| entry != 0)
                .for_each(|entry| self.enter(entry));
        }
        let length = self.arena.len();
        if length + words > self.arena.capacity() {
            self.arena
                .reserve_exact((length / 4 + 8 * words).min(budget - slots - length));
        }
        true
    }

    fn shrink(&mut self, budget: usize) {
        if 2 * self.index.len() > budget {
            *self = Shard::default();
        }
        while self.arena.capacity() + self.index.len() > budget {
            self.thin();
            self.arena.shrink_to_fit();
        }
    }

    /// Drops the records that are worth least, the oldest of equals first, until half of the words
    /// are gone.
    fn thin(&mut self) {
        let mut words_by_worth = [0; WORTHS];
        let mut position = 0;
        while let Some(header) = self.arena.get(position).copied().map(Header::unpack) {
            words_by_worth[header.worth] += header.record_words();
            position += header.record_words();
        }
        let mut excess = self.arena.len().div_ceil(2);
        let mut to_drop = words_by_worth.map(|words| {
            let dropped = words.min(excess);
            excess -= dropped;
            dropped
        });
        self.index.fill(0);
        self.records = 0;
        let mut from = 0;
        let mut to = 0;
        while let Some(header) = self.arena.get(from).copied().map(Header::unpack) {
            let words = header.record_words();
            if to_drop[header.worth] > 0 {
                to_drop[header.worth] = to_drop[header.worth].saturating_sub(words);
            } else {
                self.arena.copy_within(from..from + words, to);
                self.enter(hash(&self.arena[to + 1..][..header.key_words]) << 32 | (to as u64 + 1));
                self.records += 1;
                to += words;
            }
            from += words;
        }
        self.arena.truncate(to);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_every_size_come_back_under_their_own_keys_only() {
        let memo = Table::new(1 << 20);
        let counts = [
            Count::ZERO,
            7u64.into(),
            u128::MAX.into(),
            Count::from(u128::MAX) * Count::from(u128::MAX),
        ];
        for (length, count) in counts.iter().enumerate() {
            memo.insert(&vec![0; length], count, 1);
        }
        for (length, count) in counts.iter().enumerate() {
            assert_eq!(memo.get(&vec![0; length]).as_ref(), Some(count));
        }
        assert_eq!(memo.get(&[0; 4]), None);
    }

    #[test]
    fn a_full_memo_stays_in_budget_and_keeps_the_dear_and_the_recent() {
        let bytes = 1 << 14;
        let memo = Table::new(bytes);
        for key in 0..20_000 {
            memo.insert(&[key], &key.into(), if key % 1000 == 0 { 30 } else { 6 });
        }
        for key in (0..20_000).step_by(1000).chain(19_950..20_000) {
            assert_eq!(memo.get(&[key]), Some(key.into()));
        }
        assert_eq!(memo.get(&[1]), None);
        let shard = memo.shards[0].lock().unwrap();
        assert!((shard.arena.capacity() + shard.index.capacity()) * size_of::<u64>() <= bytes);
    }

    #[test]
    fn a_lowered_budget_is_kept_at_once() {
        let memo = Table::new(1 << 17);
        for key in 0..2000 {
            memo.insert(&[key], &key.into(), if key == 7 { 30 } else { 6 });
        }
        for (bytes, dearest) in [(80_000, Some(Count::from(7u64))), (1000, None)] {
            memo.fit(bytes);
            assert_eq!(memo.get(&[7]), dearest);
            let shard = lock(&memo.shards[0]);
            assert!((shard.arena.capacity() + shard.index.capacity()) * size_of::<u64>() <= bytes);
        }
    }
}
