//! The leaf's inner loop: mask every one-word column, count its bits, and find the smallest that is
//! not empty.
#![allow(
    unsafe_code,
    reason = "AVX2 intrinsics, which scan four columns in five instructions"
)]

use super::super::cpu::Isa;

pub(super) const MOST_COLUMNS: usize = 64;

const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// Columns past the last one pushed are empty.
#[derive(Debug)]
#[repr(align(32))]
pub(super) struct Columns {
    words: [u64; MOST_COLUMNS],
    /// The words' low nibbles, and their high nibbles shifted down: ready to index a table of bit
    /// counts.
    nibbles: [[u64; MOST_COLUMNS]; 2],
    count: usize,
}

impl Default for Columns {
    fn default() -> Columns {
        Columns {
            words: [0; MOST_COLUMNS],
            nibbles: [[0; MOST_COLUMNS]; 2],
            count: 0,
        }
    }
}

impl Columns {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.words, self.count) = ([0; MOST_COLUMNS], 0);
    }

    #[inline(always)]
    pub fn push(&mut self, column: u64) {
        self.words[self.count] = column;
        self.count += 1;
    }

    /// Readies the pushed columns for scanning.
    #[inline(always)]
    pub fn finish(&mut self) {
        for (index, word) in self.words.iter().enumerate() {
            (self.nibbles[0][index], self.nibbles[1][index]) =
                (word & LOW_NIBBLES, word >> 4 & LOW_NIBBLES);
        }
    }

    /// Of the first `4 * QUADS` columns: how many meet `live`, and the earliest of those that meet
    /// it least.
    #[inline(always)]
    pub fn scan<const QUADS: usize>(&self, isa: impl Isa, live: u64) -> (u32, u64) {
        #[cfg(target_arch = "x86_64")]
        if isa.avx2().is_some() {
            // SAFETY: `isa` is proof of AVX2.
            let (nonempty, least) = unsafe { self.scan_avx2::<QUADS>(live) };
            return (nonempty, self.words[least as usize % MOST_COLUMNS]);
        }
        let _ = isa;
        let (mut nonempty, mut least) = (0, u32::MAX);
        for (index, column) in (0..).zip(&self.words[..4 * QUADS]) {
            let size = (column & live).count_ones();
            nonempty += u32::from(size > 0);
            // Subtracting one wraps an empty column round to the largest key.
            least = least.min(size.wrapping_sub(1) << 6 | index);
        }
        (nonempty, self.words[least as usize % MOST_COLUMNS])
    }

    /// The same in 16-bit lanes, sixteen columns at a time. Returns the least key, whose low six
    /// bits are the index.
    ///
    /// # Safety
    ///
    /// The processor must have AVX2.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    unsafe fn scan_avx2<const QUADS: usize>(&self, live: u64) -> (u32, u32) {
        use std::arch::x86_64::*;
        // SAFETY: the caller vouches for AVX2. Each load reads four words from a slice of four
        // words.
        unsafe {
            let ones = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
            ));
            // The sum of absolute differences of 4 + a and 4 - b adds up both nibbles' counts in
            // one instruction.
            let tables = [
                _mm256_add_epi8(_mm256_set1_epi8(4), ones),
                _mm256_sub_epi8(_mm256_set1_epi8(4), ones),
            ];
            let low = _mm256_set1_epi64x(live as i64);
            let live = [low, _mm256_srli_epi64::<4>(low)];
            // The order in which packing leaves sixteen columns.
            let lanes = _mm256_setr_epi16(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
            let zero = _mm256_setzero_si256();
            let (mut least, mut nonempty_bits) = (_mm256_set1_epi16(-1), 0);
            for group in 0..QUADS.div_ceil(4) {
                let mut sizes = [zero; 4];
                for (quad, size) in (4 * group..QUADS).zip(&mut sizes) {
                    let mut halves = [zero; 2];
                    for half in 0..2 {
                        let nibbles =
                            _mm256_loadu_si256(self.nibbles[half][4 * quad..][..4].as_ptr().cast());
                        halves[half] = _mm256_shuffle_epi8(
                            tables[half],
                            _mm256_and_si256(nibbles, live[half]),
                        );
                    }
                    *size = _mm256_sad_epu8(halves[0], halves[1]);
                }
                let pairs = [
                    _mm256_packus_epi32(sizes[0], sizes[1]),
                    _mm256_packus_epi32(sizes[2], sizes[3]),
                ];
                let sizes = _mm256_packus_epi32(pairs[0], pairs[1]);
                nonempty_bits += _mm256_movemask_epi8(_mm256_cmpgt_epi16(sizes, zero)).count_ones();
                let indexes = _mm256_add_epi16(lanes, _mm256_set1_epi16(16 * group as i16 - 64));
                least = _mm256_min_epu16(
                    least,
                    _mm256_add_epi16(_mm256_slli_epi16::<6>(sizes), indexes),
                );
            }
            let least = _mm_min_epu16(
                _mm256_castsi256_si128(least),
                _mm256_extracti128_si256::<1>(least),
            );
            (
                nonempty_bits / 2,
                _mm_cvtsi128_si32(_mm_minpos_epu16(least)) as u32,
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::super::cpu::{Cpu, dispatch};
    use super::*;

    fn check<const QUADS: usize>(random: &mut fastrand::Rng) {
        let mut sparse = || (0..random.u8(1..5)).fold(u64::MAX, |word, _| word & random.u64(..));
        let mut words: Vec<u64> = (0..4 * QUADS - 1).map(|_| sparse()).collect();
        words[0] = u64::MAX;
        let mut columns = Columns::default();
        words.iter().for_each(|&word| columns.push(word));
        columns.finish();
        for live in [sparse() | 1, u64::MAX] {
            let nonempty = words.iter().filter(|&word| word & live != 0);
            let scarcest = *nonempty
                .clone()
                .min_by_key(|&word| (word & live).count_ones())
                .unwrap();
            for cpu in Cpu::all() {
                let found = dispatch!(cpu, |isa| columns.scan::<QUADS>(isa, live));
                assert_eq!(found, (nonempty.clone().count() as u32, scarcest));
            }
        }
    }

    #[test]
    fn every_instruction_set_finds_the_same_column() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            check::<2>(&mut random);
            check::<5>(&mut random);
            check::<16>(&mut random);
        }
    }
}
