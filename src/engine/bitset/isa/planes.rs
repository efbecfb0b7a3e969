//! Short columns, laid out so that one byte shuffle looks up an option of each of 64 items.

use super::{Bytes, LONGEST_SPARSE_COLUMN};
use crate::bitset::bits::WORD;

/// The words that one shuffle reaches.
pub const MOST_PLANE_WORDS: usize = 16;

/// One option of each item of a group that has so many.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Plane {
    /// The option's byte of a set.
    pub homes: Bytes,
    /// Its bit there, or zero if there is no option.
    pub bits: Bytes,
}

impl Plane {
    pub const EMPTY: Plane = Plane {
        homes: [0; WORD],
        bits: [0; WORD],
    };
}

/// The planes of all the items of a base, or of none.
#[derive(Debug, Default)]
pub struct Planes {
    planes: Vec<Plane>,
    /// Per group of 64 items, and one more: where its planes start.
    starts: Vec<usize>,
}

impl Planes {
    pub fn clear(&mut self) {
        self.planes.clear();
        self.starts.clear();
    }

    /// Lays out the columns of some items, unless one is too long.
    pub fn load<C: Iterator<Item = usize>>(&mut self, items: usize, column: impl Fn(usize) -> C) {
        self.clear();
        self.starts.push(0);
        for first in (0..items).step_by(WORD) {
            let start = self.planes.len();
            for (lane, item) in (first..items).take(WORD).enumerate() {
                for (plane, option) in (start..).zip(column(item)) {
                    if plane == start + LONGEST_SPARSE_COLUMN {
                        return self.clear();
                    }
                    if plane == self.planes.len() {
                        self.planes.push(Plane::EMPTY);
                    }
                    self.planes[plane].homes[lane] = (option / 8) as u8;
                    self.planes[plane].bits[lane] = 1 << (option % 8);
                }
            }
            self.starts.push(self.planes.len());
        }
    }

    /// About the cycles that it takes to go through them, if there are any.
    #[inline(always)]
    pub fn cost(&self) -> Option<usize> {
        (!self.planes.is_empty()).then_some(2 * self.planes.len() + 8 * self.starts.len())
    }

    #[inline(always)]
    pub fn of_group(&self, group: usize) -> &[Plane] {
        &self.planes[self.starts[group]..self.starts[group + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::bits;
    use crate::bitset::isa::{Cpu, Isa, dispatch};

    #[test]
    fn every_instruction_set_counts_the_live_options_of_each_item() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut planes = Planes::default();
        for cpu in Cpu::all().repeat(50) {
            let live = Vec::from_iter((0..random.usize(1..=16)).map(|_| random.u64(..)));
            let columns = Vec::from_iter((0..random.usize(1..200)).map(|_| {
                let size = random.usize(1..=LONGEST_SPARSE_COLUMN);
                random.choose_multiple(0..live.len() * WORD, size)
            }));
            planes.load(columns.len(), |item| columns[item].iter().copied());
            for (group, columns) in columns.chunks(WORD).enumerate() {
                let mut expected = [0; WORD];
                for (count, column) in expected.iter_mut().zip(columns) {
                    let is_live = |&&option: &&usize| bits::contains(&live, option);
                    *count = column.iter().filter(is_live).count() as u8;
                }
                let counts = dispatch!(cpu, |isa| isa.look_up(planes.of_group(group), &live));
                assert_eq!(counts, expected);
            }
        }
    }

    #[test]
    fn a_long_column_leaves_no_planes() {
        let mut planes = Planes::default();
        planes.load(70, |_| 0..LONGEST_SPARSE_COLUMN);
        assert!(planes.cost().is_some());
        planes.load(70, |item| 0..LONGEST_SPARSE_COLUMN + item / 69);
        assert_eq!(planes.cost(), None);
    }
}
