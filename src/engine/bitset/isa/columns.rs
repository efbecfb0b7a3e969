//! The one-word columns of a leaf, laid out for scanning.

/// The most items of a plain leaf.
pub const MOST_COLUMNS: usize = 64;

/// The low half of each byte.
const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// Columns past the last one pushed are empty.
#[derive(Debug)]
#[repr(align(32))]
pub struct Columns {
    pub(super) words: [u64; MOST_COLUMNS],
    /// The words' low nibbles, and their high nibbles shifted down: ready to index a table of bit
    /// counts.
    #[cfg_attr(
        not(target_arch = "x86_64"),
        allow(dead_code, reason = "only AVX2 reads it")
    )]
    pub(super) nibbles: [[u64; MOST_COLUMNS]; 2],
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
        self.words = [0; MOST_COLUMNS];
        self.count = 0;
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
            self.nibbles[0][index] = word & LOW_NIBBLES;
            self.nibbles[1][index] = word >> 4 & LOW_NIBBLES;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::isa::{Cpu, Isa, dispatch};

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
                let found = dispatch!(cpu, |isa| isa.scan::<QUADS>(&columns, live));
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
