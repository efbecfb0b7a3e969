//! Sets of small numbers as slices of words. Everything is inlined, so that it is compiled for the
//! caller's processor features and unrolled for the caller's width.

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

/// As `std::array::from_fn`, which is not always inlined and is slow to compile.
#[inline(always)]
pub(super) fn lanes<T: Copy + Default, const N: usize>(
    mut value: impl FnMut(usize) -> T,
) -> [T; N] {
    let mut values = [T::default(); N];
    let mut lane = 0;
    while lane < N {
        values[lane] = value(lane);
        lane += 1;
    }
    values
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

/// Replaces each word of `set` by `operation` of it and the matching word of `other`.
#[inline(always)]
pub(super) fn combine(set: &mut [u64], other: &[u64], operation: impl Fn(u64, u64) -> u64) {
    merge(set, [other], |own, [other]| operation(own, other));
}

/// The same with several others. It goes by whole lines where it can, since a load waits long for one that was stored in halves.
#[inline(always)]
pub(super) fn merge<const N: usize>(
    set: &mut [u64],
    others: [&[u64]; N],
    operation: impl Fn(u64, [u64; N]) -> u64,
) {
    #[inline(always)]
    fn step<const N: usize, const WORDS: usize>(
        (set, start): (&mut [u64], &mut usize),
        others: [&[u64]; N],
        operation: impl Fn(u64, [u64; N]) -> u64,
    ) -> bool {
        let Some(words) = set[*start..].first_chunk_mut::<WORDS>() else {
            return false;
        };
        let mut parts = [[0; WORDS]; N];
        for (part, other) in parts.iter_mut().zip(others) {
            part.copy_from_slice(&other[*start..][..WORDS]);
        }
        let own = *words;
        *words = lanes(|lane| operation(own[lane], lanes(|at| parts[at][lane])));
        *start += WORDS;
        true
    }
    let others: [&[u64]; N] = lanes(|at| &others[at][..set.len()]);
    let start = &mut 0;
    while step::<N, LINE>((set, start), others, &operation) {
        keep_loop_simple();
    }
    step::<N, BLOCK>((set, start), others, &operation);
    step::<N, 2>((set, start), others, &operation);
    step::<N, 1>((set, start), others, &operation);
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
