//! The primitives that the kernels are made of. Each is given in plain Rust, and an instruction set
//! replaces those that it can do better.

use super::{Bytes, Columns, Plane, STRIPE, Set, Stripes, Survey, Table};
use crate::bitset::bits::{self, BLOCK, LINE, WORD};

/// The most members of a word that are quicker to list one by one than by its bytes.
const FEW_MEMBERS: usize = 4;

/// Per byte: its members, and then zeros.
static MEMBERS_OF_BYTES: [[u16; 8]; 256] = {
    let mut lists = [[0; 8]; 256];
    let mut byte = 0;
    while byte < lists.len() {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            lists[byte][count] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    lists
};

/// One copy serves every kernel.
#[inline(never)]
fn list_wide(isa: impl Isa, set: &[u64], offset: usize, out: &mut [u16]) -> usize {
    isa.run(
        #[inline(always)]
        || isa.list_wide(set, offset, out),
    )
}

pub trait Isa: Copy {
    /// Whether every width under a block has kernels of its own.
    const HAS_NARROW_KERNELS: bool = true;

    /// Calls `kernel` in a function of its own, with this set's features on for whatever is inlined
    /// into it.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// Gathers the bits of `word` that `mask` selects into the low end. Here that costs a step for
    /// each bit that is kept, or for each that is cleared if those are fewer.
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        let invert = (word & mask).count_ones() * 2 > mask.count_ones();
        let mut bits = if invert { !word & mask } else { word & mask };
        let mut packed = 0;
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

    /// Spreads the low bits of `word` to the places that `mask` selects.
    #[inline(always)]
    fn deposit(self, mut word: u32, mut mask: u32) -> u32 {
        let mut spread = 0;
        while mask != 0 {
            spread |= mask & mask.wrapping_neg() & (word & 1).wrapping_neg();
            word >>= 1;
            mask &= mask - 1;
        }
        spread
    }

    /// Whether `extract` is a single instruction. A loop that tests this first is compiled for each
    /// case.
    #[inline(always)]
    fn has_fast_extract(self) -> bool {
        false
    }

    /// A bit for each of `values` that is below both its limit and `most`.
    #[inline(always)]
    fn below(self, values: &[i16; 64], limits: &[i16; 64], most: i16) -> u64 {
        (0..64).fold(0, |bits, index| {
            bits | u64::from(values[index] < limits[index].min(most)) << index
        })
    }

    /// A bit for each of `values` that is `value`.
    #[inline(always)]
    fn equal(self, values: &Bytes, value: u8) -> u64 {
        (0..64).fold(0, |bits, index| {
            bits | u64::from(values[index] == value) << index
        })
    }

    /// The least of some bytes. Inside a kernel, the compiler would go through some one by one.
    #[inline(always)]
    fn least(self, values: &Bytes) -> u8 {
        values.iter().copied().fold(u8::MAX, u8::min)
    }

    /// Whether a line has any member. A branch often waits on this, and the compiler would shuffle
    /// the words together one by one.
    #[inline(always)]
    fn any(self, line: [u64; LINE]) -> bool {
        line != [0; LINE]
    }

    /// Whether two sets have a member in common.
    #[inline(always)]
    fn meet(self, set: &[u64], other: &[u64]) -> bool {
        let mut any = [0; LINE];
        let (lines, rest) = set.as_chunks::<LINE>();
        let (others, other_rest) = other[..set.len()].as_chunks::<LINE>();
        for (line, other) in lines.iter().zip(others) {
            any = bits::lanes(|lane| any[lane] | line[lane] & other[lane]);
            bits::keep_loop_simple();
        }
        if rest.len() == BLOCK {
            let common = |lane: usize| {
                if lane < BLOCK {
                    rest[lane] & other_rest[lane]
                } else {
                    0
                }
            };
            return self.any(bits::lanes(|lane| any[lane] | common(lane)));
        }
        let rest = rest
            .iter()
            .zip(other_rest)
            .fold(0, |any, (a, b)| any | a & b);
        (!lines.is_empty() && self.any(any)) | (rest != 0)
    }

    /// A bit for each of at most 64 words that is not zero.
    #[inline(always)]
    fn occupied(self, words: &[u64]) -> u64 {
        let mut bits = 0;
        for (index, &word) in words.iter().enumerate() {
            bits |= u64::from(word != 0) << index;
        }
        bits
    }

    /// Writes the members of a word, each plus `offset`, at the start of `out`. The rest of that
    /// may be overwritten. A loop over the members would end in a mispredicted branch.
    #[inline(always)]
    fn write_members(self, mut word: u64, offset: u16, out: &mut [u16; 64]) {
        if word.count_ones() as usize <= FEW_MEMBERS {
            for member in &mut out[..FEW_MEMBERS] {
                *member = offset + word.trailing_zeros() as u16;
                word &= word.wrapping_sub(1);
            }
            return;
        }
        let mut count = 0;
        let mut start = [offset; 8];
        for _ in 0..8 {
            let members = &MEMBERS_OF_BYTES[usize::from(word as u8)];
            let members: [u16; 8] = bits::lanes(|lane| start[lane] + members[lane]);
            out[count.min(56)..][..8].copy_from_slice(&members);
            count += (word as u8).count_ones() as usize;
            start = bits::lanes(|lane| start[lane] + 8);
            word >>= 8;
            bits::keep_loop_simple();
        }
    }

    /// The same into a slice with room for 64. Returns their number.
    #[inline(always)]
    fn list_word(self, word: u64, offset: usize, out: &mut [u16]) -> usize {
        let out = out.first_chunk_mut().expect("there is room for a word");
        self.write_members(word, offset as u16, out);
        word.count_ones() as usize
    }

    /// The same for a whole set, with room for 64 more than its members. `offset` is a whole word's.
    #[inline(always)]
    fn list(self, set: &[u64], offset: usize, out: &mut [u16]) -> usize {
        if set.len() > BLOCK {
            return list_wide(self, set, offset, out);
        }
        let mut count = 0;
        for (index, &word) in set.iter().enumerate() {
            count += self.list_word(word, offset + index * WORD, &mut out[count..]);
        }
        count
    }

    /// A wide set is mostly empty words, and a mask of the others saves a mispredicted branch at each.
    #[inline(always)]
    fn list_wide(self, set: &[u64], offset: usize, out: &mut [u16]) -> usize {
        let mut count = 0;
        for (group, words) in set.chunks(WORD).enumerate() {
            for index in bits::members([self.occupied(words)]) {
                let start = offset + (group * WORD + index) * WORD;
                count += self.list_word(words[index], start, &mut out[count..]);
            }
        }
        count
    }

    /// The size of the intersection of two sets of one width.
    #[inline(always)]
    fn count_common(self, set: &[u64], other: &[u64]) -> u32 {
        bits::count_common(set, other)
    }

    /// The same for each of four sets of whole blocks.
    #[inline(always)]
    fn count_common_of_four(self, sets: [&[u64]; 4], other: &[u64]) -> [u16; 4] {
        let [a, b, c, d] = sets;
        [
            self.count_common(a, other) as u16,
            self.count_common(b, other) as u16,
            self.count_common(c, other) as u16,
            self.count_common(d, other) as u16,
        ]
    }

    /// About the cycles that `count_common` takes on sets of this width.
    #[inline(always)]
    fn counting_cost(width: usize) -> usize {
        width + 4
    }

    /// How many of the options that some planes give each lane are `live`.
    #[inline(always)]
    fn look_up(self, planes: &[Plane], live: &[u64]) -> Bytes {
        let byte = |home: u8| (live[usize::from(home / 8)] >> (home % 8 * 8)) as u8;
        bits::lanes(|lane| {
            let is_live = |plane: &&Plane| byte(plane.homes[lane]) & plane.bits[lane] != 0;
            planes.iter().filter(is_live).count() as u8
        })
    }

    /// A bit for each lane of a plane whose member is in the first sixteen words of a set.
    #[inline(always)]
    fn fetch(self, plane: &Plane, set: &[u64]) -> u64 {
        self.equal(&self.look_up(std::slice::from_ref(plane), set), 1)
    }

    /// Whether `look_up` takes a cycle or two for each plane.
    #[inline(always)]
    fn has_fast_look_up(self) -> bool {
        false
    }

    /// The plain leaf's inner loop. Of the first `4 * QUADS` columns: how many meet `live`, and the
    /// earliest of those that meet it least.
    fn scan<const QUADS: usize>(self, columns: &Columns, live: u64) -> (u32, u64);

    /// The same for the dense leaf. It gives the column's position, under its size less one in the
    /// high half. That size is of the *fold*, the OR of the words that it has in common with `live`. It
    /// costs a third of a true count, is zero only if that is, and is seldom short where that is small.
    #[inline(always)]
    fn scan_stripes<const WIDTH: usize>(self, stripes: &Stripes, live: &[u64]) -> (u32, u32) {
        let mut nonempty = 0;
        let mut least = u32::MAX;
        for (first, (stripes, live)) in (0..).step_by(STRIPE).zip(stripes.beside::<WIDTH>(live)) {
            let mut folds = [0; STRIPE];
            for (stripe, live) in stripes.iter().zip(live) {
                for (fold, word) in folds.iter_mut().zip(stripe.0) {
                    *fold |= word & live;
                }
                bits::keep_loop_simple();
            }
            for (index, size) in (first..).zip(folds.map(u64::count_ones)) {
                nonempty += u32::from(size > 0);
                least = least.min(size.wrapping_sub(1) << 16 | index);
            }
        }
        (nonempty, least)
    }

    /// The same for two nodes, which can share the loads of the stripes.
    #[inline(always)]
    fn scan_for_two<const WIDTH: usize>(
        self,
        stripes: &Stripes,
        lives: [&[u64]; 2],
    ) -> [(u32, u32); 2] {
        bits::lanes(
            #[inline(always)]
            |node| self.scan_stripes::<WIDTH>(stripes, lives[node]),
        )
    }

    /// Writes the union of each of `few` with each of `many` that it has no member in common with.
    /// `out` has room for all the pairs and a line more. Returns their number. The order is any.
    #[inline(always)]
    fn unite(self, few: &[u64], many: &[u64], out: &mut [u64]) -> usize {
        let mut count = 0;
        for &one in few {
            for &other in many {
                out[count] = one | other;
                count += usize::from(one & other == 0);
            }
        }
        count
    }

    /// The sparse leaf's inner loop. It counts the `live` options of each item, and raises the activity
    /// of each `open` item that has just one. Unless some item has none, it has called `take` at
    /// least once with each of those options.
    #[inline(always)]
    fn survey(self, table: &mut Table, [live, open]: [Set; 2], mut take: impl FnMut(u8)) -> Survey {
        let (mut is_starved, mut survey) = (false, Survey::Settled);
        for item in 0..bits::count(&table.items) {
            let options: Set = bits::lanes(|word| table.columns[item][word] & live[word]);
            let count = bits::count(&options);
            table.counts.as_flattened_mut()[item] = count as u8;
            is_starved |= count == 0;
            if count == 1 && bits::contains(&open, item) {
                bits::ones(&options).for_each(|option| take(option as u8));
                let activity = &mut table.activities.as_flattened_mut()[item];
                *activity = activity.saturating_add(1);
                survey = Survey::Forced;
            }
        }
        if is_starved { Survey::Starved } else { survey }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::isa::{Cpu, dispatch};

    #[test]
    fn every_instruction_set_finds_the_values_below_their_limits() {
        let mut random = fastrand::Rng::with_seed(3);
        for cpu in Cpu::all().repeat(50) {
            let mut value = |_| [i16::MIN, -1, 0, 1, i16::MAX][random.usize(..5)];
            let values: [i16; 64] = std::array::from_fn(&mut value);
            let limits: [i16; 64] = std::array::from_fn(&mut value);
            let most = value(0);
            let is_below = |&index: &usize| values[index] < limits[index] && values[index] < most;
            let found = dispatch!(cpu, |isa| isa.below(&values, &limits, most));
            assert!(bits::members([found]).eq((0..64).filter(is_below)));
        }
    }

    #[test]
    fn every_instruction_set_finds_the_least_byte_in_any_lane() {
        for cpu in Cpu::all() {
            for lane in 0..WORD {
                let mut values = [200; WORD];
                values[lane] = 3 * lane as u8;
                assert_eq!(dispatch!(cpu, |isa| isa.least(&values)), values[lane]);
            }
        }
    }

    #[test]
    fn every_instruction_set_finds_a_common_member_in_any_word() {
        for cpu in Cpu::all() {
            for (width, word) in
                (1..=2 * LINE).flat_map(|width| (0..width).map(move |at| (width, at)))
            {
                let (mut set, mut other) = (vec![1; width], vec![2; width]);
                assert!(!dispatch!(cpu, |isa| isa.meet(&set, &other)));
                (set[word], other[word]) = (4, 4);
                assert!(dispatch!(cpu, |isa| isa.meet(&set, &other)));
            }
        }
    }

    #[test]
    fn every_instruction_set_lists_and_counts_the_members_of_a_set() {
        let mut random = fastrand::Rng::with_seed(7);
        for cpu in Cpu::all().repeat(100) {
            let width = bits::width_for(random.usize(..=64) * random.usize(..=100));
            let mut word = |_| [0, 0, u64::MAX, random.u64(..), 1 << 63][random.usize(..5)];
            let [set, other] = [(); 2].map(|()| Vec::from_iter((0..width).map(&mut word)));
            let mut listed = vec![0; 64 * (width + 1)];
            let (count, common) = dispatch!(cpu, |isa| {
                let count = isa.list(&set, 0, &mut listed);
                (count, isa.count_common(&set, &other))
            });
            let listed = listed[..count].iter().map(|&member| usize::from(member));
            assert!(listed.clone().eq(bits::ones(&set)));
            let expected = listed.filter(|&member| bits::contains(&other, member));
            assert_eq!(common as usize, expected.count());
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
