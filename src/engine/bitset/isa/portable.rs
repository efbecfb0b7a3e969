//! Plain Rust, for any processor.

use super::{Columns, Isa, MOST_COLUMNS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Isa for Portable {
    const HAS_NARROW_KERNELS: bool = !cfg!(target_arch = "x86_64");

    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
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
