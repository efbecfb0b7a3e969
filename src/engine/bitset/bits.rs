//! Sets of small numbers as slices of words. Everything is inlined, so that it is compiled for the
//! caller's processor features and unrolled for the caller's width.

/// The members that one word holds.
pub(super) const WORD: usize = u64::BITS as usize;

/// Wide sets are padded to whole blocks of this many words, which is one AVX2 register.
pub(super) const BLOCK: usize = 4;

/// The words of the narrowest packing.
pub(super) const LEAST_WIDTH: usize = 2;

/// The most words for which there are kernels of a fixed width.
pub(super) const WIDEST_FIXED: usize = 4 * BLOCK;

/// The words of a cache line. Sets that are wider still are padded to whole lines.
pub(super) const LINE: usize = 8;

/// The width of a packing of `count` options.
pub(super) fn width_for(count: usize) -> usize {
    let words = count.div_ceil(WORD);
    if words <= LEAST_WIDTH {
        LEAST_WIDTH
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

/// Declares functions that make each word of a `set` from its own and those of one or two others.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($own:pat, $($other:ident),*) = $word:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name(set: &mut [u64], $($other: &[u64]),*) {
            // Each width is optimized once, and only then inlined, which saves much time to build.
            #[inline]
            fn part<const N: usize>(set: &mut [u64], $($other: &[u64]),*) {
                let own: [u64; N] = *set.first_chunk().expect("it is long enough");
                $(let $other: [u64; N] = *$other.first_chunk().expect("it is as long");)*
                let word = |lane: usize| {
                    let $own = own[lane];
                    $(let $other = $other[lane];)*
                    $word
                };
                set[..N].copy_from_slice(&lanes::<_, N>(word));
            }
            // It goes by whole lines where it can: a load waits long for one that was stored in halves.
            $(let $other = &$other[..set.len()];)*
            let mut start = 0;
            while start + LINE <= set.len() {
                part::<LINE>(&mut set[start..], $(&$other[start..]),*);
                start += LINE;
                keep_loop_simple();
            }
            match set.len() % LINE {
                0 => {}
                BLOCK => part::<BLOCK>(&mut set[start..], $(&$other[start..]),*),
                _ => part::<LEAST_WIDTH>(set, $($other),*),
            }
        }
    )*};
}

// The set must have the width of a packing, or be whole lines.
operations! {
    clear(_,) = 0;
    copy(_, other) = other;
    /// Keeps only the members of `other`.
    keep(own, other) = own & other;
    add(own, other) = own | other;
    /// Takes out the members of `other`.
    strike(own, other) = own & !other;
    flip(own, other) = own ^ other;
    set_to_common(_, one, other) = one & other;
    set_to_difference(_, one, other) = one & !other;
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
