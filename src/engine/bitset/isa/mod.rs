//! Run-time choice of instructions.
//!
//! The bitset engine's kernels are generic over an [`Isa`] and always inlined. `dispatch!` inlines
//! one into a thin function that is compiled with the processor's features turned on, so a plain
//! release build gets the fast path. Every instruction set gives the same results and books the
//! same work, so a search goes the same way on any machine.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod columns;
mod planes;
mod portable;
mod primitives;
mod stripes;
mod table;

#[cfg(target_arch = "x86_64")]
use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
use avx512::Avx512;
pub(super) use columns::{Columns, MOST_COLUMNS};
pub(super) use planes::{MOST_PLANE_WORDS, Plane, Planes};
pub(super) use portable::Portable;
pub(super) use primitives::Isa;
pub(super) use stripes::{STRIPE, Stripes};
pub(super) use table::{Bytes, MOST_MEMBERS, Set, Survey, Table};

/// The best instruction set of this processor. Holding a variant is proof that its features are
/// present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// For processors other than x86-64.
    #[cfg(not(target_arch = "x86_64"))]
    Portable(Portable),
    /// For x86-64 without AVX2. That is rare, so it gets one instance of each kernel.
    #[cfg(target_arch = "x86_64")]
    Fallback(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Cpu {
    #[cfg(target_arch = "x86_64")]
    pub fn detect() -> Cpu {
        let avx2 = Avx2::detect().map_or(Cpu::Fallback(Portable), Cpu::Avx2);

        Avx512::detect().map_or(avx2, Cpu::Avx512)
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect() -> Cpu {
        Cpu::Portable(Portable)
    }

    pub fn has_fast_look_up(self) -> bool {
        dispatch!(self, |isa| isa.has_fast_look_up())
    }

    /// Every way to run on this processor, so that tests reach what other processors get too.
    pub fn all() -> Vec<Cpu> {
        #[cfg(not(target_arch = "x86_64"))]
        let all = [Cpu::detect()].into_iter();
        #[cfg(target_arch = "x86_64")]
        let all = {
            let avx2 = Avx2::detect().into_iter();
            let avx2 = avx2.flat_map(Avx2::with_and_without_pext).map(Cpu::Avx2);
            let avx512 = Avx512::detect().map(Cpu::Avx512);
            avx2.chain(avx512).chain([Cpu::Fallback(Portable)])
        };
        all.collect()
    }
}

/// Evaluates `$body` with `$isa` bound to the instruction set of `$cpu`, in a function compiled for
/// it.
///
/// The second form also binds the constant `$size`, by matching `$value` against a list of
/// `pattern => size`. Each entry is one more instance to compile, so the fallback has one size.
macro_rules! dispatch {
    ($cpu:expr, |$isa:ident| $body:expr) => {
        dispatch!(@each $cpu, $isa, dispatch!(@run $isa, $body), dispatch!(@run $isa, $body))
    };
    (
        $cpu:expr,
        match $value:ident $sizes:tt or fallback $any:literal,
        |$isa:ident, $size:ident| $body:expr
    ) => {
        dispatch!(
            @each $cpu,
            $isa,
            dispatch!(@sized $value $sizes, $isa, $size, $body),
            {
                const $size: usize = $any;
                dispatch!(@run $isa, $body)
            }
        )
    };
    (@each $cpu:expr, $isa:ident, $usual:expr, $fallback:expr) => {
        match $cpu {
            #[cfg(not(target_arch = "x86_64"))]
            $crate::bitset::isa::Cpu::Portable($isa) => $usual,
            #[cfg(target_arch = "x86_64")]
            $crate::bitset::isa::Cpu::Fallback($isa) => $fallback,
            #[cfg(target_arch = "x86_64")]
            $crate::bitset::isa::Cpu::Avx2($isa) => $usual,
            #[cfg(target_arch = "x86_64")]
            $crate::bitset::isa::Cpu::Avx512($isa) => $usual,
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
        $crate::bitset::isa::Isa::run(
            $isa,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use dispatch;

/// The most options of an item in a sparse leaf.
pub(super) const LONGEST_SPARSE_COLUMN: usize = 32;
