//! Squeezes the bits of live options out of sets, and closes the gaps.
#![allow(
    unsafe_code,
    reason = "a bounds check would be a quarter of the hottest loop of wide problems"
)]

use super::bits::WORD;
use super::isa::{Isa, Portable};

/// Where some live bits of one word of a wider set go.
#[derive(Clone, Copy, Debug)]
struct Piece {
    mask: u64,
    /// Below `Packer::width`.
    source: u32,
    /// The position of its first bit in its packed word.
    shift: u32,
}

#[derive(Debug, Default)]
pub(super) struct Packer {
    pieces: Vec<Piece>,
    /// Per packed word: how many pieces make it.
    runs: Vec<usize>,
    /// The words of the sets that it packs.
    width: usize,
}

impl Packer {
    /// Prepares to keep the members of `live`. No piece crosses from one packed word to the next.
    #[inline(always)]
    pub fn select(&mut self, live: &[u64]) {
        self.pieces.clear();
        self.runs.clear();
        self.width = live.len();
        let mut shift = 0;
        let mut start = 0;
        for (source, &word) in (0..).zip(live) {
            let mut rest = word;
            while rest != 0 {
                let room = WORD as u32 - shift;
                let overflow = if rest.count_ones() > room {
                    (0..room).fold(rest, |rest, _| rest & (rest - 1))
                } else {
                    0
                };
                self.pieces.push(Piece {
                    mask: rest ^ overflow,
                    source,
                    shift,
                });
                shift = (shift + (rest ^ overflow).count_ones()) % WORD as u32;
                rest = overflow;
                if shift == 0 {
                    self.runs.push(self.pieces.len() - start);
                    start = self.pieces.len();
                }
            }
        }
        if shift > 0 {
            self.runs.push(self.pieces.len() - start);
        }
    }

    /// Work to pack one set.
    #[inline(always)]
    pub fn work(&self) -> u64 {
        6 + 2 * (self.pieces.len() + self.runs.len()) as u64
    }

    /// Packs a set of which at most 64 members are selected.
    #[inline(always)]
    pub fn pack_word(&self, isa: impl Isa, set: &[u64]) -> u64 {
        self.gather(isa, set, 0..self.pieces.len())
    }

    /// Packs a set. Words of `packed` that no selected member falls in are left as they were.
    #[inline(always)]
    pub fn pack(&self, isa: impl Isa, set: &[u64], packed: &mut [u64]) {
        let mut start = 0;
        for (word, &run) in packed.iter_mut().zip(&self.runs) {
            *word = self.gather(isa, set, start..start + run);
            start += run;
        }
    }

    #[inline(always)]
    fn gather(&self, isa: impl Isa, set: &[u64], pieces: std::ops::Range<usize>) -> u64 {
        assert!(set.len() >= self.width);
        // SAFETY: `select` numbered the sources below `width`, and `set` has that many words.
        let source = |piece: &Piece| unsafe { *set.get_unchecked(piece.source as usize) };
        let mut packed = 0;
        if isa.has_fast_extract() {
            for piece in &self.pieces[pieces] {
                packed |= isa.extract(source(piece), piece.mask) << piece.shift;
                super::bits::keep_loop_simple();
            }
        } else {
            self.pieces[pieces].iter().for_each(|piece| {
                packed |= Portable.extract(source(piece), piece.mask) << piece.shift
            });
        }
        packed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::bits;
    use crate::bitset::isa::{Cpu, dispatch};

    #[test]
    fn packing_keeps_the_selected_members_in_order() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut packer = Packer::default();
        for cpu in Cpu::all().repeat(100) {
            let width = random.usize(1..10);
            let mut word = |_| {
                [0, u64::MAX, random.u64(..), random.u64(..) & random.u64(..)][random.usize(..4)]
            };
            let live = Vec::from_iter((0..width).map(&mut word));
            let set = Vec::from_iter((0..width).map(&mut word));
            let mut packed = vec![0; width];
            packer.select(&live);
            dispatch!(cpu, |isa| packer.pack(isa, &set, &mut packed));
            let expected = bits::ones(&live)
                .enumerate()
                .filter(|&(_, member)| bits::contains(&set, member));
            assert!(bits::ones(&packed).eq(expected.map(|(place, _)| place)));
        }
    }
}
