//! The kernels' primitives for x86-64 processors with AVX2.
#![allow(
    unsafe_code,
    reason = "intrinsics, and calling code that needs detected features"
)]

use std::arch::x86_64::*;
use std::hint::select_unpredictable;

use super::{
    Bytes, Columns, Isa, MOST_COLUMNS, MOST_MEMBERS, Portable, Set, Stripes, Survey, Table,
};
use crate::bitset::bits::{self, WORD};

/// Forced items that a survey takes in one turn of its loop, with one again to make up the number:
/// mispredicted branches, against work in vain.
const TOGETHER: usize = 3;

/// AVX2, BMI1, BMI2, LZCNT and POPCNT. Only `detect` makes one, after finding them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2 {
    fast_pext: bool,
}

impl Avx2 {
    pub fn with_and_without_pext(self) -> [Avx2; 2] {
        [true, false].map(|fast_pext| Avx2 { fast_pext })
    }

    pub fn detect() -> Option<Avx2> {
        // Kept, because a virtual machine takes microseconds over each CPUID.
        static DETECTED: std::sync::LazyLock<Option<Avx2>> = std::sync::LazyLock::new(|| {
            let present = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            present.then(|| Avx2 {
                fast_pext: !pext_is_microcoded(),
            })
        });
        *DETECTED
    }
}

/// AMD's processors before Zen 3 (family 0x19), and Hygon's copies, take hundreds of cycles over
/// `pext`.
#[allow(
    unused_unsafe,
    reason = "`__cpuid` is unsafe in the oldest supported Rust and safe in later ones"
)]
fn pext_is_microcoded() -> bool {
    // SAFETY: every x86-64 processor has CPUID, with leaves 0 and 1.
    let cpuid = |leaf| unsafe { __cpuid(leaf) };
    let vendor = cpuid(0).ebx;
    let signature = cpuid(1).eax;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    [*b"Auth", *b"Hygo"].contains(&vendor.to_le_bytes()) && family < 0x19
}

/// Per set of a block's words: the order of half words that brings those to the front.
static COMPRESSIONS: [[u32; 8]; 16] = {
    let mut orders = [[0; 8]; 16];
    let mut set = 0;
    while set < orders.len() {
        let (mut rest, mut place) = (set, 0);
        while rest != 0 {
            orders[set][place] = 2 * rest.trailing_zeros();
            orders[set][place + 1] = 2 * rest.trailing_zeros() + 1;
            rest &= rest - 1;
            place += 2;
        }
        set += 1;
    }
    orders
};

impl Isa for Avx2 {
    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `self` exists, so `detect` found each of these features.
        unsafe { with_features(kernel) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        if self.fast_pext {
            // SAFETY: `self` exists, so `detect` found BMI2.
            unsafe { _pext_u64(word, mask) }
        } else {
            Portable.extract(word, mask)
        }
    }

    #[inline(always)]
    fn deposit(self, word: u32, mask: u32) -> u32 {
        if self.fast_pext {
            // SAFETY: `self` exists, so `detect` found BMI2.
            unsafe { _pdep_u32(word, mask) }
        } else {
            Portable.deposit(word, mask)
        }
    }

    #[inline(always)]
    fn has_fast_extract(self) -> bool {
        self.fast_pext
    }

    #[inline(always)]
    fn below(self, values: &[i16; 64], limits: &[i16; 64], most: i16) -> u64 {
        let mut bits = 0;
        let limits = limits.as_chunks::<16>().0;
        let groups = values.as_chunks::<16>().0;
        for half in 0..2 {
            // SAFETY: `self` exists, so `detect` found AVX2. Each load reads 16 values from an
            // array of 16.
            let mask = unsafe {
                let mut is_below = [_mm256_setzero_si256(); 2];
                for (group, is_below) in (2 * half..).zip(&mut is_below) {
                    let limits = _mm256_loadu_si256(limits[group].as_ptr().cast());
                    let limits = _mm256_min_epi16(limits, _mm256_set1_epi16(most));
                    *is_below = _mm256_cmpgt_epi16(
                        limits,
                        _mm256_loadu_si256(groups[group].as_ptr().cast()),
                    );
                }
                let bytes = _mm256_packs_epi16(is_below[0], is_below[1]);
                _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes))
            };
            bits |= u64::from(mask as u32) << (32 * half);
        }
        bits
    }

    #[inline(always)]
    fn any(self, line: [u64; 8]) -> bool {
        // SAFETY: `self` exists, so `detect` found AVX2. Each load reads four of the words.
        unsafe {
            let low = _mm256_loadu_si256(line.as_ptr().cast());
            let block = _mm256_or_si256(low, _mm256_loadu_si256(line[4..].as_ptr().cast()));
            _mm256_testz_si256(block, block) == 0
        }
    }

    #[inline(always)]
    fn occupied(self, words: &[u64]) -> u64 {
        let (blocks, rest) = words.as_chunks::<4>();
        let mut bits = Portable.occupied(rest) << (4 * blocks.len() % 64);
        for (index, block) in blocks.iter().enumerate() {
            // SAFETY: `self` exists, so `detect` found AVX2. The load reads one block.
            let empty = unsafe {
                let block = _mm256_loadu_si256(block.as_ptr().cast());
                let empty = _mm256_cmpeq_epi64(block, _mm256_setzero_si256());
                _mm256_movemask_pd(_mm256_castsi256_pd(empty))
            };
            bits |= (empty as u64 ^ 0xf) << (4 * index);
            std::hint::black_box(());
        }
        bits
    }

    #[inline(always)]
    fn equal(self, values: &Bytes, value: u8) -> u64 {
        let mut bits = 0;
        for (half, values) in values.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: `self` exists, so `detect` found AVX2. The load reads 32 bytes of 32.
            let mask = unsafe {
                let values = _mm256_loadu_si256(values.as_ptr().cast());
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(values, _mm256_set1_epi8(value as i8)))
            };
            bits |= u64::from(mask as u32) << (32 * half);
        }
        bits
    }

    #[inline(always)]
    fn unite(self, few: &[u64], many: &[u64], out: &mut [u64]) -> usize {
        assert!(out.len() >= few.len() * many.len() + 4);
        let (blocks, rest) = many.as_chunks::<4>();
        let mut count = Portable.unite(rest, few, out);
        for &one in few {
            for block in blocks {
                // SAFETY: `self` exists, so `detect` found AVX2. Each load reads one array. `count` is
                // at most the number of pairs so far, and `out` has four words more.
                unsafe {
                    let one = _mm256_set1_epi64x(one as i64);
                    let others = _mm256_loadu_si256(block.as_ptr().cast());
                    let common = _mm256_and_si256(one, others);
                    let apart = _mm256_cmpeq_epi64(common, _mm256_setzero_si256());
                    let apart = _mm256_movemask_pd(_mm256_castsi256_pd(apart)) as usize;
                    let order = _mm256_loadu_si256(COMPRESSIONS[apart % 16].as_ptr().cast());
                    let unions = _mm256_permutevar8x32_epi32(_mm256_or_si256(one, others), order);
                    _mm256_storeu_si256(out.as_mut_ptr().add(count).cast(), unions);
                    count += apart.count_ones() as usize;
                }
                std::hint::black_box(());
            }
        }
        count
    }

    #[inline(always)]
    fn least(self, values: &Bytes) -> u8 {
        // SAFETY: `self` exists, so `detect` found AVX2. Each load reads one half of the array.
        unsafe {
            let low = _mm256_loadu_si256(values.as_ptr().cast());
            let least = _mm256_min_epu8(low, _mm256_loadu_si256(values[32..].as_ptr().cast()));
            let high = _mm256_extracti128_si256::<1>(least);
            let least = _mm_min_epu8(_mm256_castsi256_si128(least), high);
            let pairs = _mm_min_epu8(least, _mm_srli_epi16::<8>(least));
            _mm_cvtsi128_si32(_mm_minpos_epu16(pairs)) as u8
        }
    }

    #[inline(always)]
    fn survey(self, table: &mut Table, [live, open]: [Set; 2], mut take: impl FnMut(u8)) -> Survey {
        let groups = table.groups.min(open.len());
        let (mut starved, mut tight, mut some) = (0, Set::default(), None);
        for group in 0..groups {
            self.count_group(table, group, &live);
            starved |= self.equal(&table.counts[group], 0) & table.items[group];
            tight[group] = self.equal(&table.counts[group], 1) & open[group];
            self.raise(&mut table.activities[group], tight[group]);
            let first = group * WORD + tight[group].trailing_zeros() as usize;
            some = select_unpredictable(tight[group] != 0, Some(first), some);
        }
        if starved != 0 {
            return Survey::Starved;
        }
        let Some(some) = some else {
            return Survey::Settled;
        };
        for (group, mut rest) in tight.into_iter().enumerate().take(groups) {
            loop {
                for _ in 0..TOGETHER {
                    let next = group * WORD + rest.trailing_zeros() as usize;
                    let item = select_unpredictable(rest == 0, some, next) % MOST_MEMBERS;
                    take(self.first_common(&table.columns[item], &live));
                    rest &= rest.wrapping_sub(1);
                }
                bits::keep_loop_simple();
                if rest == 0 {
                    break;
                }
            }
        }
        Survey::Forced
    }

    #[inline(always)]
    fn scan_stripes<const WIDTH: usize>(self, stripes: &Stripes, live: &[u64]) -> (u32, u32) {
        let mut scarcest = Scarcest::new(self);
        for (stripes, live) in stripes.beside::<WIDTH>(live) {
            // SAFETY: `self` exists, so `detect` found AVX2. Each load reads four words of a stripe.
            unsafe {
                let mut folds = [_mm256_setzero_si256(); 4];
                for (stripe, &live) in stripes.iter().zip(live) {
                    let live = _mm256_set1_epi64x(live as i64);
                    for (quad, fold) in folds.iter_mut().enumerate() {
                        let words = _mm256_loadu_si256(stripe.0[4 * quad..].as_ptr().cast());
                        *fold = _mm256_or_si256(*fold, _mm256_and_si256(words, live));
                    }
                    Stripes::keep_loop_simple::<WIDTH>();
                }
                for fold in &mut folds {
                    let low = _mm256_and_si256(*fold, _mm256_set1_epi8(15));
                    let high = _mm256_srli_epi64::<4>(_mm256_xor_si256(*fold, low));
                    *fold = self.count_nibbles([low, high]);
                }
                scarcest.add(folds);
            }
        }
        let (nonempty, size_less_one, column) = scarcest.finish();
        (nonempty, size_less_one << 16 | column)
    }

    #[inline(always)]
    fn scan<const QUADS: usize>(self, columns: &Columns, live: u64) -> (u32, u64) {
        let mut scarcest = Scarcest::new(self);
        // SAFETY: `self` exists, so `detect` found AVX2. Each load reads four words from a slice of
        // four words.
        unsafe {
            let low = _mm256_set1_epi64x(live as i64);
            let live = [low, _mm256_srli_epi64::<4>(low)];
            for group in 0..QUADS.div_ceil(4) {
                let mut sizes = [_mm256_setzero_si256(); 4];
                for (quad, size) in (4 * group..QUADS).zip(&mut sizes) {
                    let mut halves = live;
                    for (half, nibbles) in halves.iter_mut().zip(&columns.nibbles) {
                        let nibbles = _mm256_loadu_si256(nibbles[4 * quad..][..4].as_ptr().cast());
                        *half = _mm256_and_si256(*half, nibbles);
                    }
                    *size = self.count_nibbles(halves);
                }
                scarcest.add(sizes);
            }
        }
        let (nonempty, _, column) = scarcest.finish();
        (nonempty, columns.words[column as usize % MOST_COLUMNS])
    }
}

impl Avx2 {
    /// Counts the `live` options of each item of a group.
    #[inline(always)]
    fn count_group(self, table: &mut Table, group: usize, live: &Set) {
        // SAFETY: `self` exists, so `detect` found AVX2. Each load and store is of one half of an
        // array.
        unsafe {
            let low = _mm256_broadcastsi128_si256(_mm_loadu_si128(live.as_ptr().cast()));
            let high = _mm256_broadcastsi128_si256(_mm_loadu_si128(live[2..].as_ptr().cast()));
            let planes = table.planes(group);
            let mut counts = [_mm256_set1_epi8(planes.len() as i8); 2];
            for [options, bits] in planes {
                for (half, counts) in counts.iter_mut().enumerate() {
                    let options = _mm256_loadu_si256(options[32 * half..].as_ptr().cast());
                    let bits = _mm256_loadu_si256(bits[32 * half..].as_ptr().cast());
                    let at =
                        _mm256_and_si256(_mm256_srli_epi16::<3>(options), _mm256_set1_epi8(15));
                    let homes = _mm256_blendv_epi8(
                        _mm256_shuffle_epi8(low, at),
                        _mm256_shuffle_epi8(high, at),
                        options,
                    );
                    let is_gone =
                        _mm256_cmpeq_epi8(_mm256_and_si256(homes, bits), _mm256_setzero_si256());
                    *counts = _mm256_add_epi8(*counts, is_gone);
                }
                std::hint::black_box(());
            }
            for (half, counts) in counts.into_iter().enumerate() {
                _mm256_storeu_si256(table.counts[group][32 * half..].as_mut_ptr().cast(), counts);
            }
        }
    }

    /// Adds one to `some` of the values, unless they are at their most.
    #[inline(always)]
    fn raise(self, values: &mut Bytes, some: u64) {
        let homes: [u8; 32] = bits::lanes(|lane| lane as u8 / 8);
        let places: [u8; 32] = bits::lanes(|lane| 1 << (lane % 8));
        for (half, values) in values.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            // SAFETY: `self` exists, so `detect` found AVX2. Each load and store is of a whole array.
            unsafe {
                let some = _mm256_set1_epi32((some >> (32 * half)) as i32);
                let some = _mm256_shuffle_epi8(some, _mm256_loadu_si256(homes.as_ptr().cast()));
                let some = _mm256_and_si256(some, _mm256_loadu_si256(places.as_ptr().cast()));
                let ones = _mm256_min_epu8(some, _mm256_set1_epi8(1));
                let values = values.as_mut_ptr().cast();
                _mm256_storeu_si256(values, _mm256_adds_epu8(_mm256_loadu_si256(values), ones));
            }
        }
    }

    /// The least member that two sets have in common. There is one.
    #[inline(always)]
    fn first_common(self, set: &Set, other: &Set) -> u8 {
        // SAFETY: `self` exists, so `detect` found AVX2. Each load reads a whole set.
        let empty = unsafe {
            let common = _mm256_and_si256(
                _mm256_loadu_si256(set.as_ptr().cast()),
                _mm256_loadu_si256(other.as_ptr().cast()),
            );
            let empty = _mm256_cmpeq_epi64(common, _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(empty))
        };
        let word = empty.trailing_ones() as usize % set.len();
        (word * WORD) as u8 + (set[word] & other[word]).trailing_zeros() as u8
    }

    /// Per word: the bits of two sets of low nibbles. The shuffles give 4 plus one count and 4 minus
    /// the other, so that one sum of absolute differences adds them all up.
    #[inline(always)]
    fn count_nibbles(self, [one, other]: [__m256i; 2]) -> __m256i {
        let ones = |lane: usize| (lane % 16).count_ones() as u8;
        let plus: [u8; 32] = bits::lanes(|lane| 4 + ones(lane));
        let minus: [u8; 32] = bits::lanes(|lane| 4 - ones(lane));
        // SAFETY: `self` exists, so `detect` found AVX2. Each load reads a whole array.
        unsafe {
            _mm256_sad_epu8(
                _mm256_shuffle_epi8(_mm256_loadu_si256(plus.as_ptr().cast()), one),
                _mm256_shuffle_epi8(_mm256_loadu_si256(minus.as_ptr().cast()), other),
            )
        }
    }
}

/// Finds the smallest of up to 512 columns that is not empty, sixteen at a time. A key of 16 bits has
/// a column's size less one above its position.
struct Scarcest {
    least: __m256i,
    positions: __m256i,
    nonempty_bytes: u32,
}

impl Scarcest {
    #[inline(always)]
    fn new(_: Avx2) -> Scarcest {
        // SAFETY: an `Avx2` exists, so `detect` found AVX2.
        unsafe {
            // The order in which packing leaves sixteen columns.
            let lanes = _mm256_setr_epi16(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
            Scarcest {
                least: _mm256_set1_epi16(-1),
                positions: _mm256_sub_epi16(lanes, _mm256_set1_epi16(512)),
                nonempty_bytes: 0,
            }
        }
    }

    /// Takes in the next sizes, which are at most 64.
    #[inline(always)]
    fn add(&mut self, [a, b, c, d]: [__m256i; 4]) {
        // SAFETY: `new` was given an `Avx2`.
        unsafe {
            let sizes = _mm256_packus_epi32(_mm256_packus_epi32(a, b), _mm256_packus_epi32(c, d));
            let is_nonempty = _mm256_cmpgt_epi16(sizes, _mm256_setzero_si256());
            self.nonempty_bytes += _mm256_movemask_epi8(is_nonempty).count_ones();
            let keys = _mm256_add_epi16(_mm256_slli_epi16::<9>(sizes), self.positions);
            self.least = _mm256_min_epu16(self.least, keys);
            self.positions = _mm256_add_epi16(self.positions, _mm256_set1_epi16(16));
        }
    }

    /// How many columns are not empty, the least size less one, and the first column that has it.
    #[inline(always)]
    fn finish(self) -> (u32, u32, u32) {
        // SAFETY: `new` was given an `Avx2`.
        let key = unsafe {
            let high = _mm256_extracti128_si256::<1>(self.least);
            let least = _mm_min_epu16(_mm256_castsi256_si128(self.least), high);
            _mm_cvtsi128_si32(_mm_minpos_epu16(least)) as i16
        };
        (self.nonempty_bytes / 2, (key >> 9) as u32, key as u32 % 512)
    }
}
