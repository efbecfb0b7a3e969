//! The items of a sparse leaf, laid out so that the options of 64 at a time are looked up at once.

use std::ops::Range;

use super::{Isa, LONGEST_SPARSE_COLUMN};
use crate::bitset::bits::{self, WORD};

/// The most options of a sparse leaf, and the most items: a byte numbers them.
pub const MOST_MEMBERS: usize = 1 << u8::BITS;

/// The most groups of 64 items.
pub const GROUPS: usize = MOST_MEMBERS / WORD;

/// Room for the planes of every group.
const PLANES: usize = GROUPS * LONGEST_SPARSE_COLUMN;

/// A set of options, or of items.
pub type Set = [u64; GROUPS];

/// A number for each item of a group.
pub type Bytes = [u8; WORD];

/// One option of each item of a group that has so many.
/// Then its bit in its byte of a set, or zero if there is no option.
type SparsePlane = [Bytes; 2];

#[derive(Debug)]
#[repr(C, align(64))]
pub struct Table {
    /// Per item: its live options, as of the last survey.
    pub counts: [Bytes; GROUPS],
    /// Per item: how much it has had to do with forced moves and dead ends.
    pub activities: [Bytes; GROUPS],
    /// Per item: the byte of the planes for its next option.
    places: [u16; MOST_MEMBERS],
    pub columns: [Set; MOST_MEMBERS],
    planes: [SparsePlane; PLANES],
    /// Per group: its planes.
    spans: [Range<usize>; GROUPS],
    /// The items that there are, and their number of groups.
    pub items: Set,
    pub groups: usize,
}

/// What the live options leave of a group.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The items that have no option.
    pub starved: u64,
    /// How many open items have just one.
    pub forced: usize,
}

impl Default for Table {
    fn default() -> Table {
        Table {
            counts: [[0; WORD]; GROUPS],
            activities: [[0; WORD]; GROUPS],
            places: [0; MOST_MEMBERS],
            columns: [Set::default(); MOST_MEMBERS],
            planes: [[[0; WORD]; 2]; PLANES],
            spans: Default::default(),
            items: Set::default(),
            groups: 0,
        }
    }
}

impl Table {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.items = Set::default();
        self.groups = 0;
    }

    /// Adds a group of so many items, with no options yet and room for `longest` in each.
    #[inline(always)]
    pub fn add_group(&mut self, items: usize, longest: usize) {
        let group = self.groups;
        let first = self.plane_count();
        self.groups += 1;
        self.counts[group] = [0; WORD];
        self.activities[group] = [0; WORD];
        let start = (first * size_of::<SparsePlane>()) as u16;
        self.places.as_chunks_mut::<WORD>().0[group] = bits::lanes(|lane| start + lane as u16);
        self.columns[group * WORD..][..WORD].fill(Set::default());
        self.spans[group] = first..first + longest;
        self.items[group] = bits::word_below(items, 0);
        for [_, bits] in &mut self.planes[first..first + longest] {
            *bits = [0; WORD];
        }
    }

    #[inline(always)]
    pub fn add(&mut self, item: u8, option: u8) {
        let item = usize::from(item);
        let bytes = self.planes.as_flattened_mut().as_flattened_mut();
        // The mask changes nothing, but spares the checks.
        let place = usize::from(self.places[item]) & (bytes.len() - 1 - WORD);
        self.places[item] += size_of::<SparsePlane>() as u16;
        bytes[place] = option;
        bytes[place + WORD] = 1 << (option % 8);
        bits::insert(&mut self.columns[item], option.into());
    }

    #[inline(always)]
    pub fn plane_count(&self) -> usize {
        self.spans[..self.groups].last().map_or(0, |span| span.end)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn planes(&self, group: usize) -> &[SparsePlane] {
        &self.planes[self.spans[group].clone()]
    }

    /// The rest of a survey, once the counts are in.
    #[inline(always)]
    pub(super) fn conclude(
        &mut self,
        isa: impl Isa,
        group: usize,
        (live, open): (&Set, u64),
        forced: &mut Bytes,
    ) -> Survey {
        let tight = isa.equal(&self.counts[group], 1) & open;
        for (item, option) in bits::members([tight]).zip(forced) {
            let column = &self.columns[group * WORD + item % WORD];
            let [a, b, c, d] = bits::lanes(|word| column[word] & live[word]);
            let word = u8::from(b | d != 0) + 2 * u8::from(c | d != 0);
            *option = word * WORD as u8 + (a | b | c | d).trailing_zeros() as u8;
            let activity = &mut self.activities[group][item % WORD];
            *activity = activity.saturating_add(1);
        }
        Survey {
            starved: isa.equal(&self.counts[group], 0) & self.items[group],
            forced: tight.count_ones() as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::isa::{Cpu, dispatch};

    #[test]
    fn every_instruction_set_finds_the_starved_items_and_the_forced_options() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut table = Table::default();
        for cpu in Cpu::all().repeat(100) {
            let group = random.usize(..GROUPS);
            let items = random.usize(1..=WORD);
            let live: Set = std::array::from_fn(|_| random.u64(..));
            let open = random.u64(..) >> (WORD - items);
            table.clear();
            (0..group).for_each(|_| table.add_group(WORD, LONGEST_SPARSE_COLUMN));
            table.add_group(items, 5);
            let mut left = Vec::new();
            for item in (0..items).map(|item| (group * WORD + item) as u8) {
                let size = random.usize(1..=5);
                let mut options = random.choose_multiple(0..=u8::MAX, size);
                options.iter().for_each(|&option| table.add(item, option));
                options.retain(|&option| bits::contains(&live, option.into()));
                left.push(options);
            }
            let mut forced = [0; WORD];
            let node = (&live, open);
            let survey = dispatch!(cpu, |isa| isa.survey(&mut table, group, node, &mut forced));
            let is_tight = |&item: &usize| left[item].len() == 1 && open >> item & 1 == 1;
            let expected = (0..items).filter(is_tight).map(|item| left[item][0]);
            assert_eq!(forced[..survey.forced], Vec::from_iter(expected));
            for (item, options) in left.iter().enumerate() {
                assert_eq!(usize::from(table.counts[group][item]), options.len());
                assert_eq!(table.activities[group][item], u8::from(is_tight(&item)));
            }
            let starved = (0..items).filter(|&item| left[item].is_empty());
            assert!(bits::members([survey.starved]).eq(starved));
        }
    }
}
