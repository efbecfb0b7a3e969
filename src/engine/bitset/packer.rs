//! Squeezes the bits of live options out of sets, and closes the gaps.
//!
//! It extracts them from one word at a time. Where byte shuffles are fast, one of those fetches the
//! members of a whole packed word from sixteen.
#![allow(
    unsafe_code,
    reason = "a bounds check would be a quarter of the hottest loop of wide problems"
)]

use super::bits::WORD;
use super::isa::{Isa, MOST_PLANE_WORDS, Plane, Portable};

/// Where some live bits of one word of a wider set go.
#[derive(Clone, Copy, Debug)]
struct Piece {
    mask: u64,
    /// Below `Packer::width`.
    source: u32,
    /// The position of its first bit in its packed word.
    shift: u32,
}

/// The words that a plane fetches from begin at `source`. It fills some of the packed word `target`,
/// and `kept` is all ones if an earlier plane has begun that.
#[derive(Clone, Copy, Debug)]
struct Window {
    source: u32,
    target: u32,
    kept: u64,
}

#[derive(Debug, Default)]
pub(super) struct Packer {
    pieces: Vec<Piece>,
    /// Per packed word: how many pieces make it.
    runs: Vec<usize>,
    /// In place of those, for shuffles.
    planes: Vec<Plane>,
    windows: Vec<Window>,
    /// The selected members, with room for a word more.
    members: Vec<u16>,
    count: usize,
    work: u64,
    /// The words of the sets that it packs.
    width: usize,
}

impl Packer {
    /// Prepares to keep the members of `live`.
    #[inline(always)]
    pub fn select(&mut self, isa: impl Isa, live: &[u64]) {
        self.width = live.len();
        let room = (live.len() + 1) * WORD;
        self.members.resize(room.max(self.members.len()), 0);
        self.count = isa.list(live, 0, &mut self.members);
        let occupied = live.iter().filter(|&&word| word != 0).count();
        self.work = (4 + 2 * occupied + 4 * self.count.div_ceil(WORD)) as u64;
        match isa.has_fast_look_up() {
            true => self.lay_out_planes(),
            false => self.lay_out_pieces(live),
        }
    }

    /// The selected members, in order.
    #[inline(always)]
    pub fn members(&self) -> &[u16] {
        &self.members[..self.count]
    }

    #[inline(always)]
    fn lay_out_planes(&mut self) {
        self.planes.clear();
        self.windows.clear();
        let groups = self.members.as_chunks::<WORD>().0;
        for (target, members) in groups[..self.count.div_ceil(WORD)].iter().enumerate() {
            let lanes = (self.count - target * WORD).min(WORD);
            let mut done = 0;
            while done < lanes {
                let last_source = self.width.saturating_sub(MOST_PLANE_WORDS);
                let source = (usize::from(members[done]) / WORD).min(last_source);
                let first = (source * WORD) as u16;
                let mut plane = Plane::EMPTY;
                let mut fetched = 0u8;
                for (lane, member) in members.iter().enumerate() {
                    let place = member.wrapping_sub(first);
                    let is_near = place < (MOST_PLANE_WORDS * WORD) as u16;
                    let is_due = (lane as u8).wrapping_sub(done as u8) < (lanes - done) as u8;
                    let is_fetched = u8::from(is_near & is_due);
                    plane.homes[lane] = (place / 8) as u8;
                    plane.bits[lane] = (u16::from(is_fetched) << (place % 8)) as u8;
                    fetched += is_fetched;
                }
                self.planes.push(plane);
                self.windows.push(Window {
                    source: source as u32,
                    target: target as u32,
                    kept: u64::from(done > 0).wrapping_neg(),
                });
                done += usize::from(fetched);
            }
        }
    }

    /// No piece crosses from one packed word to the next.
    #[inline(always)]
    fn lay_out_pieces(&mut self, live: &[u64]) {
        self.pieces.clear();
        self.runs.clear();
        let mut shift = 0;
        let mut start = 0;
        for (source, &word) in (0..).zip(live) {
            let mut rest = word;
            while rest != 0 {
                let room = WORD as u32 - shift;
                let overflow = if rest.count_ones() > room {
                    let first = self.members[(self.runs.len() + 1) * WORD];
                    rest & u64::MAX << (usize::from(first) % WORD)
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
        self.work
    }

    /// Packs a set of which at most 64 members are selected.
    #[inline(always)]
    pub fn pack_word(&self, isa: impl Isa, set: &[u64]) -> u64 {
        if !isa.has_fast_look_up() {
            return self.gather(isa, set, 0..self.pieces.len());
        } else if let ([plane], ..=MOST_PLANE_WORDS) = (&self.planes[..], set.len()) {
            return isa.fetch(plane, set);
        }
        let mut packed = 0;
        for (plane, window) in self.planes.iter().zip(&self.windows) {
            packed |= isa.fetch(plane, &set[window.source as usize..]);
        }
        packed
    }

    /// Packs a set. Words of `packed` that no selected member falls in are left as they were.
    #[inline(always)]
    pub fn pack(&self, isa: impl Isa, set: &[u64], packed: &mut [u64]) {
        if isa.has_fast_look_up() && set.len() <= MOST_PLANE_WORDS {
            for (word, plane) in packed.iter_mut().zip(&self.planes) {
                *word = isa.fetch(plane, set);
            }
            return;
        }
        if isa.has_fast_look_up() {
            let mut word = 0;
            for (plane, window) in self.planes.iter().zip(&self.windows) {
                let source = &set[window.source as usize..][..MOST_PLANE_WORDS];
                word = word & window.kept | isa.fetch(plane, source);
                packed[window.target as usize] = word;
            }
            return;
        }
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
            let width = random.usize(1..80);
            let gaps = random.u8(..20);
            let mut word = |_| {
                if random.u8(..20) < gaps {
                    return 0;
                }
                [0, u64::MAX, random.u64(..), random.u64(..) & random.u64(..)][random.usize(..4)]
            };
            let live = Vec::from_iter((0..width).map(&mut word));
            let set = Vec::from_iter((0..width).map(&mut word));
            let mut packed = vec![0; width];
            dispatch!(cpu, |isa| {
                packer.select(isa, &live);
                packer.pack(isa, &set, &mut packed);
            });
            let expected = bits::ones(&live)
                .enumerate()
                .filter(|&(_, member)| bits::contains(&set, member));
            assert!(bits::ones(&packed).eq(expected.map(|(place, _)| place)));
        }
    }
}
