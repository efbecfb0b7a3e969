//! The columns of a dense leaf, laid out so that one word of the live options meets many at once.

use std::ops::Range;

use crate::bitset::bits::{self, BLOCK};

/// The work of scanning a stripe: between AVX-512 and AVX2, so that both search alike.
const STRIPE_WORK: usize = 7;

/// The columns in a stripe.
pub const STRIPE: usize = 16;

/// The same word of some columns.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Stripe(pub(super) [u64; STRIPE]);

/// Columns past the last are empty.
#[derive(Debug, Default)]
pub struct Stripes {
    stripes: Vec<Stripe>,
    /// Per sixteen columns: the words outside which they miss the live options, and have no stripe.
    /// Narrow sets keep all theirs, so that the scan has a fixed length.
    extents: Vec<Range<u16>>,
}

impl Stripes {
    pub fn clear(&mut self) {
        self.stripes.clear();
        self.extents.clear();
    }

    /// Adds up to sixteen columns, to be scanned with subsets of `live`.
    #[inline(always)]
    pub fn push<'a>(&mut self, columns: impl Iterator<Item = &'a [u64]>, live: &[u64]) {
        let first = self.stripes.len();
        self.stripes.resize(first + live.len(), Stripe([0; STRIPE]));
        let stripes = &mut self.stripes[first..];
        for (lane, column) in (0..STRIPE).zip(columns) {
            for (stripe, &word) in stripes.iter_mut().zip(column) {
                stripe.0[lane] = word;
                std::hint::black_box(());
            }
        }
        if live.len() <= BLOCK {
            return self.extents.push(0..live.len() as u16);
        }
        let is_used =
            |&word: &usize| stripes[word].0.iter().fold(0, |a, b| a | b) & live[word] != 0;
        let start = (0..live.len()).find(is_used).unwrap_or(0);
        let end = (0..live.len()).rfind(is_used).map_or(0, |last| last + 1);
        self.stripes.truncate(first + end);
        self.stripes.drain(first..first + start);
        self.extents.push(start as u16..end as u16);
    }

    /// The work of one scan by folds.
    pub fn folding_work(&self) -> usize {
        2 * self.stripes.len() + 4 * self.extents.len()
    }

    /// The work of one by true counts.
    pub fn work(&self) -> usize {
        STRIPE_WORK * self.stripes.len()
    }

    /// Of the columns whose need is positive: the least by which their `live` options exceed that,
    /// and the position of the first that has so few.
    #[inline(always)]
    pub fn least_surplus<const WIDTH: usize>(
        &self,
        live: &[u64],
        needs: &[[i16; STRIPE]],
    ) -> Option<(i32, usize)> {
        let mut least = [i32::MAX; STRIPE];
        for (group, ((stripes, live), needs)) in self.beside::<WIDTH>(live).zip(needs).enumerate() {
            let mut sizes = [0; STRIPE];
            for (stripe, live) in stripes.iter().zip(live) {
                let size = |lane: usize| u64::from((stripe.0[lane] & live).count_ones());
                sizes = bits::lanes(|lane| sizes[lane] + size(lane));
                Stripes::keep_loop_simple::<WIDTH>();
            }
            least = bits::lanes(|lane| {
                let surplus = sizes[lane] as i32 - i32::from(needs[lane]);
                let key = surplus << 16 | (group * STRIPE + lane) as i32;
                least[lane].min(if needs[lane] > 0 { key } else { i32::MAX })
            });
        }
        let least = least.into_iter().fold(i32::MAX, i32::min);
        (least < i32::MAX).then_some((least >> 16, least as u16 as usize))
    }

    /// For a loop over the stripes of sixteen columns, unless that has a fixed length.
    #[inline(always)]
    pub(super) fn keep_loop_simple<const WIDTH: usize>() {
        if !matches!(WIDTH, 1..=BLOCK) {
            bits::keep_loop_simple();
        }
    }

    /// Per sixteen columns: their stripes, and the words of `live` that those are for. `WIDTH` is
    /// that of `live`, or 0 where it is known only at run time.
    #[inline(always)]
    pub(super) fn beside<'a, const WIDTH: usize>(
        &'a self,
        live: &'a [u64],
    ) -> impl Iterator<Item = (&'a [Stripe], &'a [u64])> {
        (self.with_words::<WIDTH>()).map(|(stripes, words)| (stripes, &live[words]))
    }

    /// The same with the positions of those words.
    #[inline(always)]
    pub(super) fn with_words<const WIDTH: usize>(
        &self,
    ) -> impl Iterator<Item = (&[Stripe], Range<usize>)> {
        let mut rest = &self.stripes[..];
        self.extents.iter().map(move |extent| {
            let words = match WIDTH {
                1..=BLOCK => 0..WIDTH,
                _ => extent.start.into()..extent.end.into(),
            };
            let own;
            (own, rest) = rest.split_at(words.end - words.start);
            (own, words)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitset::isa::{Cpu, Isa, dispatch};

    #[test]
    fn every_instruction_set_finds_the_same_column() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..100 {
            let width = random.usize(1..=32);
            let count = random.usize(1..70);
            let mut set = |_| {
                let extent = random.usize(..width)..random.usize(..=2 * width);
                let thinning = random.u8(..7);
                let mut word = || (0..thinning).fold(u64::MAX, |word, _| word & random.u64(..));
                Vec::from_iter((0..width).map(|at| if extent.contains(&at) { word() } else { 0 }))
            };
            let mut columns = Vec::from_iter((0..count).map(&mut set));
            let mut live = set(0);
            live[0] |= 1;
            columns[count / 2].fill(u64::MAX);
            let mut stripes = Stripes::default();
            for some in columns.chunks(STRIPE) {
                stripes.push(some.iter().map(Vec::as_slice), &live);
            }
            let size = |&index: &usize| bits::count_common(&columns[index], &live);
            let folded = |&index: &usize| {
                let common = columns[index].iter().zip(&live).map(|(a, b)| a & b);
                common.fold(0, |a, b| a | b).count_ones()
            };
            let nonempty = Vec::from_iter((0..count).filter(|index| size(index) > 0));
            let scarcest = nonempty.iter().copied().min_by_key(folded).unwrap();
            for cpu in Cpu::all() {
                let lives = [&live[..], &[0; 32]];
                let [found, none] = dispatch!(cpu, |isa| isa.scan_for_two::<0>(&stripes, lives));
                let key = (folded(&scarcest) - 1) << 16 | scarcest as u32;
                assert_eq!(found, (nonempty.len() as u32, key));
                assert_eq!((none.0, none.1 >> 16), (0, 0xffff));
            }

            let mut needs = vec![[0; STRIPE]; count.div_ceil(STRIPE)];
            needs.as_flattened_mut()[..count].fill_with(|| random.i16(-20..5));
            let needy = needs.as_flattened().iter().zip(0..).filter(|it| *it.0 > 0);
            let surpluses = needy.map(|(&need, at)| (size(&at) as i32 - i32::from(need), at));
            assert_eq!(stripes.least_surplus::<0>(&live, &needs), surpluses.min());
        }
    }
}
