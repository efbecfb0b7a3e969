//! The kernels' primitives in plain Rust, for any processor.

use super::{Columns, Isa, MOST_COLUMNS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

impl Isa for Portable {
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    /// Costs a step for each bit that is kept, or for each that is cleared if those are fewer.
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        let invert = (word & mask).count_ones() * 2 > mask.count_ones();
        let mut bits = if invert { !word & mask } else { word & mask };
        let mut packed = 0;
        while bits != 0 {
            packed |= 1 << (mask & (bits - 1) & !bits).count_ones();
            bits &= bits - 1;
        }
        if invert {
            !packed & u64::MAX >> mask.count_zeros()
        } else {
            packed
        }
    }

    #[inline(always)]
    fn below(self, values: &[i16; 64], limit: impl Fn(usize) -> [i16; 16]) -> u64 {
        (0..64).fold(0, |bits, index| {
            bits | u64::from(values[index] < limit(index / 16)[index % 16]) << index
        })
    }

    #[inline(always)]
    fn scan<const QUADS: usize>(self, columns: &Columns, live: u64) -> (u32, u64) {
        let mut nonempty = 0;
        let mut least = u32::MAX;
        for (index, column) in (0..).zip(&columns.words[..4 * QUADS]) {
            let size = (column & live).count_ones();
            nonempty += u32::from(size > 0);
            // Subtracting one wraps an empty column round to the largest key.
            least = least.min(size.wrapping_sub(1) << 6 | index);
        }
        (nonempty, columns.words[least as usize % MOST_COLUMNS])
    }
}
