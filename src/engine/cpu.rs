//! Run-time choice of instructions.
//!
//! The bitset engine's kernels are generic over an [`Isa`] and always inlined. `dispatch!` inlines
//! one into a thin function that is compiled with the processor's features turned on, so a plain
//! release build gets the fast path.
#![allow(
    unsafe_code,
    reason = "calling code that needs detected processor features"
)]

/// The best instruction set of this processor. Holding a variant is proof that its features are
/// present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cpu {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Cpu {
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Cpu::Avx2(avx2);
        }
        Cpu::Portable(Portable)
    }

    /// Every way to run on this processor, so that tests reach the fallbacks too.
    #[cfg(test)]
    pub fn all() -> Vec<Cpu> {
        match Cpu::detect() {
            Cpu::Portable(_) => vec![Cpu::Portable(Portable)],
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(_) => {
                let with = |fast_pext| Cpu::Avx2(Avx2 { fast_pext });
                vec![Cpu::Portable(Portable), with(true), with(false)]
            }
        }
    }
}

/// Evaluates `$body` with `$isa` bound to the instruction set of `$cpu`, in a function compiled for
/// it.
macro_rules! dispatch {
    ($cpu:expr, |$isa:ident| $body:expr) => {
        match $cpu {
            $crate::engine::cpu::Cpu::Portable($isa) => $crate::engine::cpu::Isa::run(
                $isa,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::engine::cpu::Cpu::Avx2($isa) => $crate::engine::cpu::Isa::run(
                $isa,
                #[inline(always)]
                || $body,
            ),
        }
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
    #[inline(always)]
    fn below(self, values: &[i16; 64], limit: impl Fn(usize) -> [i16; 16]) -> u64 {
        (0..64).fold(0, |bits, index| {
            bits | u64::from(values[index] < limit(index / 16)[index % 16]) << index
        })
    }

    /// The proof of AVX2, if this set has it.
    #[cfg(target_arch = "x86_64")]
    fn avx2(self) -> Option<Avx2>;
}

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
        let (mut bits, mut packed) = (if invert { !word & mask } else { word & mask }, 0);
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

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }
}

/// AVX2, BMI1, BMI2, LZCNT and POPCNT. Only `detect` makes one, after finding them all.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2 {
    fast_pext: bool,
}

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    fn detect() -> Option<Avx2> {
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
#[cfg(target_arch = "x86_64")]
#[allow(
    unused_unsafe,
    reason = "`__cpuid` is unsafe in the oldest supported Rust and safe in later ones"
)]
fn pext_is_microcoded() -> bool {
    // SAFETY: every x86-64 processor has CPUID, with leaves 0 and 1.
    let (vendor, signature) = unsafe {
        (
            std::arch::x86_64::__cpuid(0).ebx,
            std::arch::x86_64::__cpuid(1).eax,
        )
    };
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    [*b"Auth", *b"Hygo"].contains(&vendor.to_le_bytes()) && family < 0x19
}

#[cfg(target_arch = "x86_64")]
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
            unsafe { std::arch::x86_64::_pext_u64(word, mask) }
        } else {
            Portable.extract(word, mask)
        }
    }

    #[inline(always)]
    fn has_fast_extract(self) -> bool {
        self.fast_pext
    }

    #[inline(always)]
    fn below(self, values: &[i16; 64], limit: impl Fn(usize) -> [i16; 16]) -> u64 {
        use std::arch::x86_64::*;
        let (mut bits, groups) = (0, values.as_chunks::<16>().0);
        for half in 0..2 {
            // SAFETY: `self` exists, so `detect` found AVX2. Each load reads 16 values from an
            // array of 16.
            let mask = unsafe {
                let mut is_below = [_mm256_setzero_si256(); 2];
                for (group, is_below) in (2 * half..).zip(&mut is_below) {
                    let limits = _mm256_loadu_si256(limit(group).as_ptr().cast());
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
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_the_values_below_their_limits() {
        let mut random = fastrand::Rng::with_seed(3);
        for cpu in Cpu::all().repeat(50) {
            let [values, limits] = [(); 2]
                .map(|()| [(); 64].map(|()| [i16::MIN, -1, 0, 1, i16::MAX][random.usize(..5)]));
            let expected: u64 = (0..64)
                .map(|index| u64::from(values[index] < limits[index]) << index)
                .sum();
            assert_eq!(
                dispatch!(cpu, |isa| isa
                    .below(&values, |group| limits.as_chunks().0[group])),
                expected
            );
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
