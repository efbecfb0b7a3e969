//! The kernels' primitives for x86-64 processors with the AVX-512 of Ice Lake, Zen 4 and later.
//! Their intrinsics came with Rust 1.89, and an older compiler builds the crate without them.
#![allow(
    unsafe_code,
    reason = "intrinsics, and calling code that needs detected features"
)]

use super::{Columns, Isa};

/// Only `detect` makes one, after finding every feature that `run` turns on.
#[rustversion::since(1.89)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(super::Avx2);

#[rustversion::before(1.89)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(std::convert::Infallible);

#[rustversion::before(1.89)]
impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        None
    }
}

#[rustversion::before(1.89)]
impl Isa for Avx512 {
    fn run<R>(self, _kernel: impl FnOnce() -> R) -> R {
        match self.0 {}
    }

    fn scan<const QUADS: usize>(self, _columns: &Columns, _live: u64) -> (u32, u64) {
        match self.0 {}
    }
}

#[rustversion::since(1.89)]
#[clippy::msrv = "1.89"]
mod present {
    use std::arch::x86_64::*;
    use std::mem::{MaybeUninit, transmute};

    use super::super::{Avx2, Bytes, MOST_COLUMNS, Plane, Set, Stripes, Survey, Table};
    use super::{Avx512, Columns, Isa};
    use crate::bitset::bits;

    /// Each byte is its own position.
    const POSITIONS: Bytes = {
        let mut positions = [0; 64];
        let mut position = 0;
        while position < 64 {
            positions[position] = position as u8;
            position += 1;
        }
        positions
    };

    impl Avx512 {
        pub fn detect() -> Option<Avx512> {
            let present = is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512vbmi")
                && is_x86_feature_detected!("avx512vbmi2")
                && is_x86_feature_detected!("avx512vpopcntdq");
            Avx2::detect().filter(|_| present).map(Avx512)
        }

        /// The chosen bytes, and then any. The form that fills up with zeros waits on Zen 5 for the
        /// last value of its register, which makes it five times as slow in a loop.
        #[inline(always)]
        fn compress(self, chosen: u64, bytes: __m512i) -> __m512i {
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe { _mm512_mask_compress_epi8(bytes, chosen, bytes) }
        }

        /// Writes what `number` makes of each member of a word.
        ///
        /// # Safety
        ///
        /// `out` must have room for 64.
        #[inline(always)]
        unsafe fn write_with(self, word: u64, out: *mut u16, number: impl Fn(__m512i) -> __m512i) {
            // SAFETY: `self` exists, so `detect` found the features. Each store fills one half of
            // the room.
            unsafe {
                let members = self.compress(word, vector(POSITIONS));
                let low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(members));
                _mm512_storeu_si512(out.cast(), number(low));
                if word.count_ones() > 32 {
                    let high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(members));
                    _mm512_storeu_si512(out.add(32).cast(), number(high));
                }
            }
        }

        /// The first eight words, with zeros in place of any that are missing.
        #[inline(always)]
        fn load(self, words: &[u64]) -> __m512i {
            // SAFETY: `self` exists, so `detect` found the features. The mask leaves out whatever
            // is past the slice.
            unsafe {
                let present = _bzhi_u32(0xff, words.len().min(8) as u32) as u8;
                _mm512_maskz_loadu_epi64(present, words.as_ptr().cast())
            }
        }
    }

    #[inline(always)]
    fn vector(bytes: Bytes) -> __m512i {
        // SAFETY: both are 64 bytes of plain data.
        unsafe { transmute(bytes) }
    }

    #[inline(always)]
    fn bytes(vector: __m512i) -> Bytes {
        // SAFETY: both are 64 bytes of plain data.
        unsafe { transmute(vector) }
    }

    impl Isa for Avx512 {
        #[inline(always)]
        fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
            #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512vpopcntdq")]
            fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
            // SAFETY: `self` exists, so `detect` found each of these features.
            unsafe { with_features(kernel) }
        }

        #[inline(always)]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists, so `detect` found BMI2.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        fn deposit(self, word: u32, mask: u32) -> u32 {
            // SAFETY: `self` exists, so `detect` found BMI2.
            unsafe { _pdep_u32(word, mask) }
        }

        #[inline(always)]
        fn has_fast_extract(self) -> bool {
            true
        }

        #[inline(always)]
        fn below(self, values: &[i16; 64], limits: &[i16; 64], most: i16) -> u64 {
            let mut bits = 0;
            for half in 0..2 {
                // SAFETY: `self` exists, so `detect` found the features. Each load reads one half
                // of an array of 64.
                let mask = unsafe {
                    let limits = _mm512_loadu_si512(limits[32 * half..].as_ptr().cast());
                    let values = _mm512_loadu_si512(values[32 * half..].as_ptr().cast());
                    let limits = _mm512_min_epi16(limits, _mm512_set1_epi16(most));
                    _mm512_cmplt_epi16_mask(values, limits)
                };
                bits |= u64::from(mask) << (32 * half);
            }
            bits
        }

        #[inline(always)]
        fn any(self, line: [u64; 8]) -> bool {
            let line = self.load(&line);
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe { _mm512_test_epi64_mask(line, line) != 0 }
        }

        #[inline(always)]
        fn write_members(self, word: u64, offset: u16, out: &mut [u16; 64]) {
            // SAFETY: `self` exists, so `detect` found the features. `out` has room for 64.
            unsafe {
                let offset = _mm512_set1_epi16(offset as i16);
                self.write_with(
                    word,
                    out.as_mut_ptr(),
                    #[inline(always)]
                    |at| _mm512_add_epi16(at, offset),
                );
            }
        }

        /// It gathers the bytes that have members, and lists eight of those at a time.
        #[inline(always)]
        fn list_wide(self, set: &[u64], offset: usize, out: &mut [u16]) -> usize {
            const WORDS: usize = 128;
            let mut bytes = MaybeUninit::<[u8; 8 * WORDS + 64]>::uninit();
            let mut homes = MaybeUninit::<[u16; 8 * WORDS + 64]>::uninit();
            let bytes = bytes.as_mut_ptr().cast::<u8>();
            let homes = homes.as_mut_ptr().cast::<u16>();
            let mut count = 0;
            // SAFETY: `self` exists, so `detect` found the features. `length` is at most the bytes of
            // `words` so far, and each buffer has room for 64 more. Only what was stored is loaded.
            unsafe {
                let mut first = _mm512_set1_epi16(offset as i16);
                for words in set.chunks(WORDS) {
                    let mut length = 0;
                    for start in (0..words.len()).step_by(8) {
                        let line = self.load(&words[start..]);
                        let used = _mm512_test_epi8_mask(line, line);
                        let values = self.compress(used, line);
                        _mm512_storeu_si512(bytes.add(length).cast(), values);
                        self.write_with(
                            used,
                            homes.add(length),
                            #[inline(always)]
                            |at| _mm512_add_epi16(_mm512_slli_epi16::<3>(at), first),
                        );
                        length += used.count_ones() as usize;
                        first = _mm512_add_epi16(first, _mm512_set1_epi16(512));
                        std::hint::black_box(());
                    }
                    bytes.add(length).cast::<u64>().write_unaligned(0);
                    homes.add(length).cast::<u128>().write_unaligned(0);
                    for start in (0..length).step_by(8) {
                        let word = bytes.add(start).cast::<u64>().read_unaligned();
                        let homes =
                            _mm512_broadcast_i32x4(_mm_loadu_si128(homes.add(start).cast()));
                        self.write_with(
                            word,
                            out[count..][..64].as_mut_ptr(),
                            #[inline(always)]
                            |at| {
                                let home =
                                    _mm512_permutexvar_epi16(_mm512_srli_epi16::<3>(at), homes);
                                _mm512_or_si512(home, _mm512_and_si512(at, _mm512_set1_epi16(7)))
                            },
                        );
                        count += word.count_ones() as usize;
                    }
                }
            }
            count
        }

        #[inline(always)]
        fn count_common(self, set: &[u64], other: &[u64]) -> u32 {
            if set.len() < 4 {
                return self.0.count_common(set, other);
            }
            let other = &other[..set.len()];
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe {
                let mut counts = _mm512_setzero_si512();
                for start in (0..set.len()).step_by(8) {
                    let common =
                        _mm512_and_si512(self.load(&set[start..]), self.load(&other[start..]));
                    counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(common));
                    std::hint::black_box(());
                }
                _mm512_reduce_add_epi64(counts) as u32
            }
        }

        /// The four counts share each word, so that the lanes are added up just once.
        #[inline(always)]
        fn count_common_of_four(self, sets: [&[u64]; 4], other: &[u64]) -> [u16; 4] {
            // SAFETY: `self` exists, so `detect` found the features.
            let total = unsafe {
                let mut counts = _mm512_setzero_si512();
                for start in (0..other.len()).step_by(8) {
                    let own = self.load(&other[start..]);
                    for (place, set) in sets.into_iter().enumerate() {
                        let common = _mm512_and_si512(self.load(&set[start..]), own);
                        let shift = _mm512_set1_epi64(16 * place as i64);
                        let count = _mm512_sllv_epi64(_mm512_popcnt_epi64(common), shift);
                        counts = _mm512_add_epi64(counts, count);
                    }
                }
                _mm512_reduce_add_epi64(counts)
            };
            bits::lanes(|place| (total >> (16 * place)) as u16)
        }

        #[inline(always)]
        fn counting_cost(width: usize) -> usize {
            width / 4 + 3
        }

        #[inline(always)]
        fn look_up(self, planes: &[Plane], live: &[u64]) -> Bytes {
            let (low, high) = live.split_at(live.len().min(8));
            let (low, high) = (self.load(low), self.load(high));
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe {
                let mut counts = _mm512_setzero_si512();
                for plane in planes {
                    let homes = _mm512_permutex2var_epi8(low, vector(plane.homes), high);
                    let found = _mm512_and_si512(homes, vector(plane.bits));
                    counts = _mm512_add_epi8(counts, _mm512_min_epu8(found, _mm512_set1_epi8(1)));
                    std::hint::black_box(());
                }
                bytes(counts)
            }
        }

        #[inline(always)]
        fn fetch(self, plane: &Plane, set: &[u64]) -> u64 {
            // SAFETY: `self` exists, so `detect` found the features. The masks leave out whatever
            // is past the slice.
            unsafe {
                let present = _bzhi_u32(0xffff, set.len().min(16) as u32);
                let words = set.as_ptr().cast::<i64>();
                let low = _mm512_maskz_loadu_epi64(present as u8, words);
                let high = _mm512_maskz_loadu_epi64((present >> 8) as u8, words.wrapping_add(8));
                let homes = _mm512_permutex2var_epi8(low, vector(plane.homes), high);
                _mm512_test_epi8_mask(homes, vector(plane.bits))
            }
        }

        #[inline(always)]
        fn has_fast_look_up(self) -> bool {
            true
        }

        /// It works in 16-bit lanes, on 32 columns at a time. A key's low six bits are its column.
        #[inline(always)]
        fn scan<const QUADS: usize>(self, columns: &Columns, live: u64) -> (u32, u64) {
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe {
                let live = _mm512_set1_epi64(live as i64);
                let lanes: [i16; 32] = bits::lanes(|lane| (lane % 4 * 8 + lane / 4) as i16);
                let lanes = transmute::<[i16; 32], __m512i>(lanes);
                let mut least = _mm512_set1_epi16(-1);
                let mut nonempty = 0;
                for group in 0..QUADS.div_ceil(8) {
                    let mut keys = _mm512_setzero_si512();
                    for part in 0..4.min(QUADS.div_ceil(2) - 4 * group) {
                        let words = self.load(&columns.words[32 * group + 8 * part..]);
                        let sizes = _mm512_popcnt_epi64(_mm512_and_si512(words, live));
                        let shift = _mm512_set1_epi64(6 + 16 * part as i64);
                        keys = _mm512_or_si512(keys, _mm512_sllv_epi64(sizes, shift));
                    }
                    nonempty += _mm512_test_epi16_mask(keys, keys).count_ones();
                    let indexes =
                        _mm512_add_epi16(lanes, _mm512_set1_epi16(32 * group as i16 - 64));
                    least = _mm512_min_epu16(least, _mm512_add_epi16(keys, indexes));
                }
                let least = _mm256_min_epu16(
                    _mm512_castsi512_si256(least),
                    _mm512_extracti64x4_epi64::<1>(least),
                );
                let least = _mm_min_epu16(
                    _mm256_castsi256_si128(least),
                    _mm256_extracti128_si256::<1>(least),
                );
                let least = _mm_cvtsi128_si32(_mm_minpos_epu16(least)) as usize;
                (nonempty, columns.words[least % MOST_COLUMNS])
            }
        }

        #[inline(always)]
        fn scan_for_two<const WIDTH: usize>(
            self,
            stripes: &Stripes,
            lives: [&[u64]; 2],
        ) -> [(u32, u32); 2] {
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe {
                let lanes = _mm512_setr_epi32(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
                let mut indexes = _mm512_sub_epi32(lanes, _mm512_set1_epi32(1 << 16));
                let mut least = [_mm512_set1_epi32(-1); 2];
                let mut nonempty = [0; 2];
                for (stripes, words) in stripes.with_words::<WIDTH>() {
                    let mut folds = [[_mm512_setzero_si512(); 2]; 2];
                    let lives = lives[0][words.clone()].iter().zip(&lives[1][words]);
                    for (stripe, (&one, &other)) in stripes.iter().zip(lives) {
                        for (folds, live) in folds.iter_mut().zip([one, other]) {
                            let live = _mm512_set1_epi64(live as i64);
                            for (fold, words) in folds.iter_mut().zip(stripe.0.as_chunks::<8>().0) {
                                let common = _mm512_and_si512(self.load(words), live);
                                *fold = _mm512_or_si512(*fold, common);
                            }
                        }
                        Stripes::keep_loop_simple::<WIDTH>();
                    }
                    for (node, [low, high]) in folds.into_iter().enumerate() {
                        let keys = _mm512_or_si512(
                            _mm512_slli_epi64::<16>(_mm512_popcnt_epi64(low)),
                            _mm512_slli_epi64::<48>(_mm512_popcnt_epi64(high)),
                        );
                        nonempty[node] += _mm512_test_epi32_mask(keys, keys).count_ones();
                        least[node] =
                            _mm512_min_epu32(least[node], _mm512_add_epi32(keys, indexes));
                    }
                    indexes = _mm512_add_epi32(indexes, _mm512_set1_epi32(16));
                }
                [
                    (nonempty[0], _mm512_reduce_min_epu32(least[0])),
                    (nonempty[1], _mm512_reduce_min_epu32(least[1])),
                ]
            }
        }

        #[inline(always)]
        fn unite(self, few: &[u64], many: &[u64], out: &mut [u64]) -> usize {
            assert!(out.len() >= few.len() * many.len() + 8);
            let mut count = 0;
            for some in many.chunks(8) {
                let others = self.load(some);
                let present = (0xff_u32 >> (8 - some.len())) as u8;
                for &one in few {
                    // SAFETY: `self` exists, so `detect` found the features. `count` is at most the
                    // number of pairs so far, and `out` has eight words more.
                    unsafe {
                        let one = _mm512_set1_epi64(one as i64);
                        let apart = _mm512_mask_testn_epi64_mask(present, one, others);
                        let unions = _mm512_or_si512(one, others);
                        let unions = _mm512_mask_compress_epi64(unions, apart, unions);
                        _mm512_storeu_si512(out.as_mut_ptr().add(count).cast(), unions);
                        count += apart.count_ones() as usize;
                    }
                    std::hint::black_box(());
                }
            }
            count
        }

        #[inline(always)]
        fn equal(self, values: &Bytes, value: u8) -> u64 {
            // SAFETY: `self` exists, so `detect` found the features.
            unsafe { _mm512_cmpeq_epi8_mask(vector(*values), _mm512_set1_epi8(value as i8)) }
        }

        #[inline(always)]
        fn least(self, values: &Bytes) -> u8 {
            self.0.least(values)
        }

        #[inline(always)]
        fn survey(
            self,
            table: &mut Table,
            [live, open]: [Set; 2],
            mut take: impl FnMut(u8),
        ) -> Survey {
            /// Forced options are taken this many at a time, with the first again to make up the number.
            const TOGETHER: usize = 8;
            let (mut starved, mut length) = (0, 0);
            for (group, &open) in open.iter().enumerate().take(table.groups) {
                // SAFETY: `self` exists, so `detect` found the features. The load reads one `Set`.
                unsafe {
                    // Twice over, so that the sixth bit of an index does not matter.
                    let live = _mm512_broadcast_i64x4(_mm256_loadu_si256(live.as_ptr().cast()));
                    let one = _mm512_set1_epi8(1);
                    let mut counts = _mm512_setzero_si512();
                    let mut lasts = counts;
                    for &[options, bits] in table.planes(group) {
                        let options = vector(options);
                        let homes = _mm512_permutexvar_epi8(_mm512_srli_epi16::<3>(options), live);
                        let is_live = _mm512_test_epi8_mask(homes, vector(bits));
                        counts = _mm512_mask_add_epi8(counts, is_live, counts, one);
                        lasts = _mm512_mask_mov_epi8(lasts, is_live, options);
                        std::hint::black_box(());
                    }
                    let tight = _mm512_mask_cmpeq_epi8_mask(open, counts, one);
                    let activities = vector(table.activities[group]);
                    table.activities[group] =
                        bytes(_mm512_mask_adds_epu8(activities, tight, activities, one));
                    table.counts[group] = bytes(counts);
                    table.forced.as_flattened_mut()[length..][..size_of::<Bytes>()]
                        .copy_from_slice(&bytes(self.compress(tight, lasts)));
                    length += tight.count_ones() as usize;
                    starved |= _mm512_mask_testn_epi8_mask(table.items[group], counts, counts);
                }
            }
            if starved != 0 {
                return Survey::Starved;
            } else if length == 0 {
                return Survey::Settled;
            }
            let forced = table.forced.as_flattened_mut();
            let first = forced[0];
            forced[length..][..TOGETHER].fill(first);
            for options in &forced.as_chunks::<TOGETHER>().0[..length.div_ceil(TOGETHER)] {
                for &option in options {
                    take(option);
                }
                std::hint::black_box(());
            }
            Survey::Forced
        }
    }
}
