//! Sets of small numbers as slices of words. Everything is inlined, so that it is compiled for the
//! caller's processor features and unrolled for the caller's width.

use std::hint::select_unpredictable;

/// The members that one word holds.
pub(super) const WORD: usize = u64::BITS as usize;

/// Wide sets are padded to whole blocks of this many words, which is one AVX2 register.
pub(super) const BLOCK: usize = 4;

/// The most words for which there are kernels of a fixed width.
pub(super) const WIDEST_FIXED: usize = 4 * BLOCK;

/// The words of a cache line. Sets that are wider still are padded to whole lines.
pub(super) const LINE: usize = 8;

/// The width of a packing of `count` options.
pub(super) fn width_for(count: usize) -> usize {
    let words = count.div_ceil(WORD).max(1);
    if words <= BLOCK {
        words
    } else if words <= WIDEST_FIXED {
        words.next_multiple_of(BLOCK)
    } else {
        words.next_multiple_of(LINE)
    }
}

#[inline(always)]
pub(super) fn contains(set: &[u64], member: usize) -> bool {
    set[member / WORD] >> (member % WORD) & 1 == 1
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / WORD] |= 1 << (member % WORD);
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], member: usize) {
    set[member / WORD] &= !(1 << (member % WORD));
}

/// Empties a set. It is too short to be worth a call.
#[inline(always)]
pub(super) fn clear(set: &mut [u64]) {
    let (blocks, rest) = set.as_chunks_mut::<BLOCK>();
    for block in blocks {
        *block = [0; BLOCK];
        keep_loop_simple();
    }
    for word in rest {
        *word = 0;
        keep_loop_simple();
    }
}

/// Makes `set` the numbers below `count`, in `width` words.
#[inline(always)]
pub(super) fn fill(set: &mut Vec<u64>, count: usize, width: usize) {
    set.clear();
    set.extend((0..width).map(|word| word_below(count, word)));
}

/// One word of the set of the numbers below `count`.
#[inline(always)]
pub(super) fn word_below(count: usize, word: usize) -> u64 {
    match count.saturating_sub(word * WORD) {
        WORD.. => u64::MAX,
        bits => (1 << bits) - 1,
    }
}

/// Replaces each word of `set` by `operation` of it and the matching word of `other`. Gives the
/// union of the whole blocks that are left.
#[inline(always)]
pub(super) fn combine(
    set: &mut [u64],
    other: &[u64],
    operation: impl Fn(u64, u64) -> u64,
) -> [u64; BLOCK] {
    let other = &other[..set.len()];
    let (blocks, rest) = set.as_chunks_mut::<BLOCK>();
    let (other_blocks, other_rest) = other.as_chunks::<BLOCK>();
    let mut any = [0; BLOCK];
    for (block, other) in blocks.iter_mut().zip(other_blocks) {
        let own = *block;
        let other = *other;
        *block = std::array::from_fn(|lane| operation(own[lane], other[lane]));
        any = std::array::from_fn(|lane| any[lane] | block[lane]);
        keep_loop_simple();
    }
    for (word, &other) in rest.iter_mut().zip(other_rest) {
        *word = operation(*word, other);
    }
    any
}

/// The size of the intersection of two sets of one width.
#[inline(always)]
pub(super) fn count_common(set: &[u64], other: &[u64]) -> u32 {
    let other = &other[..set.len()];
    let (blocks, rest) = set.as_chunks::<BLOCK>();
    let (other_blocks, other_rest) = other.as_chunks::<BLOCK>();
    let count = |words: &[u64], others: &[u64]| {
        words
            .iter()
            .zip(others)
            .map(|(a, b)| (a & b).count_ones())
            .sum::<u32>()
    };
    let mut total = count(rest, other_rest);
    for (block, other) in blocks.iter().zip(other_blocks) {
        total += count(block, other);
        keep_loop_simple();
    }
    total
}

/// Stops the compiler from vectorizing and unrolling a loop over blocks once more. These loops run
/// only a few times, so the set-up of a wider one costs more than it saves.
#[inline(always)]
pub(super) fn keep_loop_simple() {
    std::hint::black_box(());
}

/// The least member of both sets.
#[inline(always)]
pub(super) fn first_common(set: &[u64], other: &[u64]) -> Option<usize> {
    let mut common = set.iter().zip(other).map(|(a, b)| a & b).enumerate();
    common
        .find(|&(_, word)| word != 0)
        .map(|(index, word)| index * WORD + word.trailing_zeros() as usize)
}

#[inline(always)]
pub(super) fn count(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// The members of the set whose words are `words`, in increasing order.
#[inline(always)]
pub(super) fn members<I: IntoIterator<Item = u64>>(words: I) -> Members<I::IntoIter> {
    Members {
        words: words.into_iter(),
        word: 0,
        end: 0,
    }
}

/// The members of a set, in increasing order.
#[inline(always)]
pub(super) fn ones(set: &[u64]) -> impl Iterator<Item = usize> {
    members(set.iter().copied())
}

pub(super) struct Members<I> {
    words: I,
    /// What is left of the current word.
    word: u64,
    /// The number just past the current word.
    end: usize,
}

impl<I: Iterator<Item = u64>> Iterator for Members<I> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = self.words.next()?;
            self.end += WORD;
        }
        let member = self.end - WORD + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(member)
    }
}

/// A walk through the members of a set that does not branch on where they lie.
pub(super) struct Walk {
    /// The words that have members and are still to come.
    words: u64,
    /// The current word, and what is left of it.
    word: usize,
    rest: u64,
}

impl Walk {
    /// `words` has a bit for each word of the set that has members.
    #[inline(always)]
    pub fn new(words: u64) -> Walk {
        Walk {
            words,
            word: 0,
            rest: 0,
        }
    }

    #[inline(always)]
    pub fn first(&mut self, set: &[u64; WIDEST_FIXED]) -> Option<usize> {
        if self.rest | self.words == 0 {
            return None;
        }
        let is_spent = self.rest == 0;
        let next = self.words.trailing_zeros() as usize % WIDEST_FIXED;
        self.word = select_unpredictable(is_spent, next, self.word);
        self.rest = select_unpredictable(is_spent, set[next], self.rest);
        self.words &= self.words.wrapping_sub(is_spent.into());
        Some(self.word * WORD + self.rest.trailing_zeros() as usize % WORD)
    }

    #[inline(always)]
    pub fn drop_first(&mut self) {
        self.rest &= self.rest - 1;
    }
}
