//! The items of a sparse leaf, laid out so that the options of 64 at a time are looked up at once.

use std::ops::Range;

use super::LONGEST_SPARSE_COLUMN;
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
    /// Room for a survey to list the forced options.
    #[cfg(target_arch = "x86_64")]
    #[allow(dead_code, reason = "only AVX-512 lists them")]
    pub(super) forced: [Bytes; GROUPS + 1],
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

/// What a survey finds of the open items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survey {
    /// Some item has no option.
    Starved,
    /// Each has some, and one at least has just one.
    Forced,
    Settled,
}

impl Default for Table {
    fn default() -> Table {
        Table {
            counts: [[0; WORD]; GROUPS],
            activities: [[0; WORD]; GROUPS],
            #[cfg(target_arch = "x86_64")]
            forced: [[0; WORD]; GROUPS + 1],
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::isa::{Cpu, Isa, dispatch};

    #[test]
    fn every_instruction_set_finds_the_starved_items_and_the_forced_options() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut table = Table::default();
        let mut outcomes = Vec::new();
        for cpu in Cpu::all().repeat(200) {
            let items = random.usize(1..=MOST_MEMBERS);
            let live: Set = std::array::from_fn(|_| random.u64(..) | 1);
            let sparseness = random.usize(..9);
            let mut open = Set::default();
            table.clear();
            for first in (0..items).step_by(WORD) {
                table.add_group((items - first).min(WORD), 6);
            }
            let mut left = Vec::new();
            for item in 0..items {
                let size = random.usize(1..=5);
                let mut options = random.choose_multiple(1..=u8::MAX, size);
                let is_live = |&option: &u8| bits::contains(&live, option.into());
                if !options.iter().any(is_live) && random.u16(..100) > 0 {
                    options.push(0);
                }
                options.iter().for_each(|&it| table.add(item as u8, it));
                options.retain(is_live);
                left.push(options);
                if random.usize(..1 << sparseness) == 0 {
                    bits::insert(&mut open, item);
                }
            }
            let mut taken = Set::default();
            let take = |option: u8| bits::insert(&mut taken, option.into());
            let survey = dispatch!(cpu, |isa| isa.survey(&mut table, [live, open], take));
            let mut forced = Set::default();
            for (item, options) in left.iter().enumerate() {
                let is_tight = options.len() == 1 && bits::contains(&open, item);
                assert_eq!(table.counts.as_flattened()[item], options.len() as u8);
                assert_eq!(table.activities.as_flattened()[item], u8::from(is_tight));
                if is_tight {
                    bits::insert(&mut forced, options[0].into());
                }
            }
            assert_eq!(survey == Survey::Starved, left.iter().any(Vec::is_empty));
            if survey != Survey::Starved {
                assert_eq!(taken, forced);
                assert_eq!(survey == Survey::Settled, forced == Set::default());
            }
            outcomes.push(survey);
        }
        let all = [Survey::Starved, Survey::Forced, Survey::Settled];
        assert!(all.iter().all(|it| outcomes.contains(it)));
    }
}
