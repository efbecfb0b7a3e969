//! Counting the pairs of masks, one from each of two lists, that have no bit in common.
//!
//! The first list is turned on its side, a block at a time, so that one cache line says which of its
//! 512 masks lack some bit. For each *chunk* of five bits, the lines of all 32 combinations are made
//! in advance. A mask of the second list then takes one AND for each chunk.

use crate::bitset::aligned::Aligned;
use crate::bitset::bits::{self, LINE, WORD};

/// The bits of a chunk: fewer lines for each mask, against the nearest cache.
const CHUNK: usize = 5;
const COMBINATIONS: usize = 1 << CHUNK;

const BLOCK_MASKS: usize = LINE * WORD;

pub(super) const MOST_BYTES: usize =
    (WORD + WORD.div_ceil(CHUNK) * COMBINATIONS) * size_of::<Line>();

type Line = [u64; LINE];

pub(super) fn chunks_for(shared: usize) -> usize {
    shared.div_ceil(CHUNK)
}

/// The work for lists of these lengths.
pub(super) fn work(first: f64, second: f64, chunks: usize) -> f64 {
    let blocks = (first / BLOCK_MASKS as f64).ceil();
    let sieving = blocks * (1000.0 + second * 0.8 * chunks.max(5) as f64);
    sieving.min(first * (10.0 + second / 6.0))
}

/// Whether it is quicker to test the pairs one by one.
#[inline(always)]
fn are_few(first: usize, second: usize, chunks: usize) -> bool {
    first * (60 + second) < 6000 + 5 * second * chunks
}

#[derive(Debug, Default)]
pub(super) struct Sieve {
    /// A line for each bit, and then for each combination of each chunk.
    lines: Aligned,
}

impl Sieve {
    /// Only the lowest `shared` bits matter, and `CHUNKS` chunks hold those.
    #[inline(always)]
    pub fn count<const CHUNKS: usize>(
        &mut self,
        first: &[u64],
        second: &[u64],
        shared: usize,
    ) -> u64 {
        if are_few(first.len(), second.len(), CHUNKS) {
            let mut count = 0;
            for mask in first.iter().map(|mask| mask & bits::word_below(shared, 0)) {
                count += second.iter().filter(|&other| mask & other == 0).count();
            }
            return count as u64;
        }
        self.lines.make_room((WORD + CHUNKS * COMBINATIONS) * LINE);
        let lines = self.lines.as_chunks_mut::<LINE>().0;
        let (lacking, rest) = lines.split_first_chunk_mut::<WORD>().expect("it has room");
        let chunks = &mut rest.as_chunks_mut::<COMBINATIONS>().0[..CHUNKS];
        let mut counts = [0; LINE];
        for block in first.chunks(BLOCK_MASKS) {
            for (lacked, mask) in lacking.as_flattened_mut().iter_mut().zip(block) {
                *lacked = !mask;
            }
            transpose(lacking);
            let in_lane = |lane| (block.len() + LINE - 1 - lane) / LINE;
            let present = bits::lanes(|lane| bits::word_below(in_lane(lane), 0));
            for (index, chunk) in chunks.iter_mut().enumerate() {
                chunk[0] = present;
                for place in 0..CHUNK {
                    let line = *(lacking[..shared].get(index * CHUNK + place)).unwrap_or(&present);
                    for lower in 0..1 << place {
                        chunk[1 << place | lower] = common(chunk[lower], line);
                        bits::keep_loop_simple();
                    }
                }
            }
            for &mask in second {
                let mut partners = [u64::MAX; LINE];
                for (index, chunk) in chunks.iter().enumerate() {
                    let combination = (mask >> (index * CHUNK)) as usize % COMBINATIONS;
                    partners = common(partners, chunk[combination]);
                }
                counts = bits::lanes(|lane| counts[lane] + u64::from(partners[lane].count_ones()));
                bits::keep_loop_simple();
            }
        }
        counts.into_iter().sum()
    }
}

#[inline(always)]
fn common(line: Line, other: Line) -> Line {
    bits::lanes(|lane| line[lane] & other[lane])
}

/// In each lane, exchanges bit `i` of line `j` with bit `j` of line `i`.
#[inline(always)]
fn transpose(lines: &mut [Line; WORD]) {
    let mut low = u64::MAX;
    for distance in [32, 16, 8, 4, 2, 1] {
        low ^= low << distance;
        for pair in 0..WORD / 2 {
            let at = pair + (pair & !(distance - 1));
            let (one, other) = (lines[at % WORD], lines[(at + distance) % WORD]);
            let moved: Line = bits::lanes(|lane| (one[lane] >> distance ^ other[lane]) & low);
            lines[at % WORD] = bits::lanes(|lane| one[lane] ^ moved[lane] << distance);
            lines[(at + distance) % WORD] = bits::lanes(|lane| other[lane] ^ moved[lane]);
            bits::keep_loop_simple();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::isa::{Cpu, dispatch};

    #[test]
    fn every_instruction_set_counts_the_pairs_with_no_shared_bit_in_common() {
        let mut random = fastrand::Rng::with_seed(9);
        let mut sieve = Sieve::default();
        for cpu in Cpu::all().repeat(10) {
            let shared = random.usize(..=WORD);
            let [first, second] = [1200, 40].map(|most| {
                let length = random.usize(..most);
                let mask = |_| random.u64(..) & random.u64(..) & random.u64(..);
                Vec::from_iter((0..length).map(mask))
            });
            let pairs = (first.iter()).flat_map(|one| second.iter().map(move |other| one & other));
            let expected = pairs.filter(|both| both & bits::word_below(shared, 0) == 0);
            let count = dispatch!(cpu, |_isa| sieve.count::<13>(&first, &second, shared));
            assert_eq!(count, expected.count() as u64);
        }
    }
}
