//! Run-time choice of instructions.
//!
//! The bitset engine's kernels are generic over an [`Isa`] and always inlined. `dispatch!` inlines
//! one into a thin function that is compiled with the processor's features turned on, so a plain
//! release build gets the fast path.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod columns;
mod portable;

#[cfg(target_arch = "x86_64")]
use avx2::Avx2;
pub(super) use columns::{Columns, MOST_COLUMNS};
pub(super) use portable::Portable;

/// The best instruction set of this processor. Holding a variant is proof that its features are
/// present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cpu {
    /// For processors other than x86-64.
    #[cfg(any(test, not(target_arch = "x86_64")))]
    Portable(Portable),
    /// For x86-64 without AVX2. That is rare, so it gets fewer instances of each kernel.
    #[cfg(target_arch = "x86_64")]
    Fallback(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Cpu {
    #[cfg(target_arch = "x86_64")]
    pub fn detect() -> Cpu {
        Avx2::detect().map_or(Cpu::Fallback(Portable), Cpu::Avx2)
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect() -> Cpu {
        Cpu::Portable(Portable)
    }

    /// Every way to run on this processor, so that tests reach what other processors get too.
    #[cfg(test)]
    pub fn all() -> Vec<Cpu> {
        let all = [Cpu::Portable(Portable)].into_iter();
        #[cfg(target_arch = "x86_64")]
        let all = {
            let avx2 = Avx2::detect().into_iter();
            let avx2 = avx2.flat_map(Avx2::with_and_without_pext).map(Cpu::Avx2);
            all.chain([Cpu::Fallback(Portable)]).chain(avx2)
        };
        all.collect()
    }
}

/// Evaluates `$body` with `$isa` bound to the instruction set of `$cpu`, in a function compiled for
/// it.
///
/// The second form also binds the constant `$size`, by matching `$value` against a list of
/// `pattern => size`. Each entry is one more instance to compile, so the fallback has its own list.
macro_rules! dispatch {
    ($cpu:expr, |$isa:ident| $body:expr) => {
        dispatch!(@each $cpu, $isa, dispatch!(@run $isa, $body), dispatch!(@run $isa, $body))
    };
    (
        $cpu:expr,
        match $value:ident $sizes:tt or fallback $fewer:tt,
        |$isa:ident, $size:ident| $body:expr
    ) => {
        dispatch!(
            @each $cpu,
            $isa,
            dispatch!(@sized $value $sizes, $isa, $size, $body),
            dispatch!(@sized $value $fewer, $isa, $size, $body)
        )
    };
    (@each $cpu:expr, $isa:ident, $usual:expr, $fallback:expr) => {
        match $cpu {
            #[cfg(any(test, not(target_arch = "x86_64")))]
            $crate::engine::bitset::isa::Cpu::Portable($isa) => $usual,
            #[cfg(target_arch = "x86_64")]
            $crate::engine::bitset::isa::Cpu::Fallback($isa) => $fallback,
            #[cfg(target_arch = "x86_64")]
            $crate::engine::bitset::isa::Cpu::Avx2($isa) => $usual,
        }
    };
    (@sized $value:ident {$($case:pat => $to:literal),*}, $isa:ident, $size:ident, $body:expr) => {
        match $value {
            $($case => {
                const $size: usize = $to;
                dispatch!(@run $isa, $body)
            })*
        }
    };
    (@run $isa:ident, $body:expr) => {
        $crate::engine::bitset::isa::Isa::run(
            $isa,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use dispatch;

pub(super) trait Isa: Copy {
    /// Calls `kernel` in a function of its own, with this set's features on for whatever is inlined
    /// into it.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// Gathers the bits of `word` that `mask` selects into the low end.
    fn extract(self, word: u64, mask: u64) -> u64;

    /// Whether `extract` is a single instruction. A loop that tests this first is compiled for each
    /// case.
    #[inline(always)]
    fn has_fast_extract(self) -> bool {
        false
    }

    /// A bit for each of `values` that is below its limit. The limits are asked for sixteen at a
    /// time.
    fn below(self, values: &[i16; 64], limit: impl Fn(usize) -> [i16; 16]) -> u64;

    /// The leaf's inner loop. Of the first `4 * QUADS` columns: how many meet `live`, and the
    /// earliest of those that meet it least.
    fn scan<const QUADS: usize>(self, columns: &Columns, live: u64) -> (u32, u64);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_the_values_below_their_limits() {
        let mut random = fastrand::Rng::with_seed(3);
        for cpu in Cpu::all().repeat(50) {
            let mut value = |_| [i16::MIN, -1, 0, 1, i16::MAX][random.usize(..5)];
            let values: [i16; 64] = std::array::from_fn(&mut value);
            let limits: [i16; 64] = std::array::from_fn(&mut value);
            let expected: u64 = (0..64)
                .map(|index| u64::from(values[index] < limits[index]) << index)
                .sum();
            let limit = |group: usize| limits.as_chunks().0[group];
            assert_eq!(dispatch!(cpu, |isa| isa.below(&values, limit)), expected);
        }
    }

    #[test]
    fn every_instruction_set_extracts_the_selected_bits() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut words = vec![0, 1, 1 << 63, u64::MAX];
        words.extend((0..40).map(|_| random.u64(..)));
        for cpu in Cpu::all() {
            for (&word, &mask) in words
                .iter()
                .flat_map(|word| words.iter().map(move |mask| (word, mask)))
            {
                let selected = (0..64).filter(|bit| mask >> bit & 1 == 1);
                let expected: u64 = selected
                    .enumerate()
                    .map(|(to, from)| (word >> from & 1) << to)
                    .sum();
                assert_eq!(dispatch!(cpu, |isa| isa.extract(word, mask)), expected);
            }
        }
    }
}
