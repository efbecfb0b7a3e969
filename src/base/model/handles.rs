//! The small values by which callers refer to the parts of a model.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::identity::Maker;

/// An item of a model: a column of Algorithm X's matrix.
///
/// A handle means something only to the builder that made it, to later clones of that builder, and
/// to the models built from them. Any other builder refuses it. Handles compare by their
/// [`index`](Self::index).
#[derive(Clone, Copy)]
pub struct Item {
    pub(super) index: u32,
    pub(super) maker: Maker,
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Item").field(&self.index).finish()
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.index == other.index
    }
}

impl Eq for Item {}

impl PartialOrd for Item {
    fn partial_cmp(&self, other: &Item) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Item {
    fn cmp(&self, other: &Item) -> std::cmp::Ordering {
        self.index.cmp(&other.index)
    }
}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl Item {
    /// The item's position among all items, primary or secondary, in order of creation from 0.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// This secondary item in the given color. Options may share the item if they all give it the
    /// same color.
    ///
    /// ```
    /// # use quadrille::Model;
    /// let mut builder = Model::builder();
    /// let across = builder.primary();
    /// let down = builder.primary();
    /// let crossing = builder.secondary();
    /// builder.option("CAT", [across.into(), crossing.colored('A' as usize)]);
    /// builder.option("BAR", [down.into(), crossing.colored('A' as usize)]);
    /// builder.option("DOG", [down.into(), crossing.colored('O' as usize)]);
    /// assert_eq!(builder.build()?.count(), 1);
    /// # Ok::<(), quadrille::BuildError>(())
    /// ```
    pub fn colored(self, color: usize) -> Entry {
        Entry {
            item: self,
            color: Some(color),
            weight: 1,
        }
    }

    /// This primary item, used `weight` times by one option. The item must be given
    /// bounds, which limit the sum of the weights in a solution. A
    /// weight must be positive, and one above the upper bound makes its option unusable.
    ///
    /// ```
    /// # use quadrille::Model;
    /// let mut builder = Model::builder();
    /// let hours = builder.bounded(16..=18);
    /// for (shift, length) in [("early", 8), ("late", 8), ("night", 10), ("long", 12)] {
    ///     builder.option(shift, [hours.weighted(length)]);
    /// }
    /// assert_eq!(builder.build()?.count(), 3);
    /// # Ok::<(), quadrille::BuildError>(())
    /// ```
    pub fn weighted(self, weight: usize) -> Entry {
        Entry {
            item: self,
            color: None,
            weight,
        }
    }
}

/// One item of an option, with its color or its weight. Made by [`Item::colored`] or
/// [`Item::weighted`], or from an [`Item`] by `into`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    item: Item,
    color: Option<usize>,
    weight: usize,
}

impl Entry {
    /// The item.
    pub fn item(self) -> Item {
        self.item
    }

    /// The color that the option gives to the item.
    pub fn color(self) -> Option<usize> {
        self.color
    }

    /// How many times the option uses the item: 1 unless it was given a weight.
    pub fn weight(self) -> usize {
        self.weight
    }
}

impl From<Item> for Entry {
    fn from(item: Item) -> Self {
        item.weighted(1)
    }
}

impl From<&Item> for Entry {
    fn from(item: &Item) -> Self {
        Entry::from(*item)
    }
}

impl From<&Entry> for Entry {
    fn from(entry: &Entry) -> Self {
        *entry
    }
}

/// An option of a model: a row of Algorithm X's matrix. Options are numbered from 0 in order of
/// creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionId(#[doc(hidden)] pub u32);

impl OptionId {
    /// The option at this position. A query refuses an id that its model does not have.
    pub fn from_index(index: usize) -> Self {
        // No model has as many options, so a saturated id is refused like any other unknown one.
        OptionId(u32::try_from(index).unwrap_or(u32::MAX))
    }

    /// The option's position in its model.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for OptionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of options that solves a model. It dereferences to a slice of their ids, in increasing
/// order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Vec<OptionId>);

impl From<Vec<OptionId>> for Solution {
    fn from(mut options: Vec<OptionId>) -> Self {
        if sort_by_marks(&mut options).is_none() {
            options.sort_unstable();
        }
        Solution(options)
    }
}

/// Sorts with no comparisons, if the options are many, low and all different. Comparing would take
/// a twentieth of a small query's time.
fn sort_by_marks(options: &mut [OptionId]) -> Option<()> {
    let mut marks = [0u64; 16];
    if options.len() < 2 * marks.len() {
        return None;
    }
    for option in &*options {
        *marks.get_mut(option.index() / 64)? |= 1 << (option.0 % 64);
    }
    if marks.iter().map(|word| word.count_ones()).sum::<u32>() as usize != options.len() {
        return None;
    }
    let mut sorted = options.iter_mut();
    for (first, mut word) in (0..).step_by(64).zip(marks) {
        while word != 0 {
            *sorted.next()? = OptionId(first + word.trailing_zeros());
            word &= word - 1;
        }
    }
    Some(())
}

impl From<&[OptionId]> for Solution {
    fn from(options: &[OptionId]) -> Self {
        options.to_vec().into()
    }
}

impl From<Solution> for Vec<OptionId> {
    fn from(solution: Solution) -> Self {
        solution.0
    }
}

impl Deref for Solution {
    type Target = [OptionId];

    fn deref(&self) -> &[OptionId] {
        &self.0
    }
}

impl AsRef<[OptionId]> for Solution {
    fn as_ref(&self) -> &[OptionId] {
        self
    }
}

impl<'a> IntoIterator for &'a Solution {
    type Item = &'a OptionId;
    type IntoIter = std::slice::Iter<'a, OptionId>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl IntoIterator for Solution {
    type Item = OptionId;
    type IntoIter = std::vec::IntoIter<OptionId>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::{OptionId, Solution};

    #[test]
    fn a_solution_is_sorted_and_keeps_repeats() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let end = [100, 1024, 1025, 5000][random.usize(..4)];
            let size = random.usize(..100);
            let mut options = random.choose_multiple((0..end).map(OptionId), size);
            options.extend(random.bool().then_some(OptionId(end - 1)));
            random.shuffle(&mut options);
            let solution = Solution::from(&options[..]);
            options.sort();
            assert_eq!(*solution, options);
        }
    }
}
