//! Typed positions, so that a link can never be taken for an item.

use std::ops::{Index, IndexMut};

/// A primary or secondary item, in the problem's numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ItemIndex(pub u32);

/// An entry of an option, or the head of an item's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LinkIndex(pub u32);

/// Lets slices and vectors of `$element` be indexed by `$index`.
macro_rules! index_by {
    ($index:ty, $element:ty) => {
        index_by!($index, $element, [$element]);
        index_by!($index, $element, Vec<$element>);
    };
    ($index:ty, $element:ty, $container:ty) => {
        impl Index<$index> for $container {
            type Output = $element;

            #[inline(always)]
            fn index(&self, index: $index) -> &$element {
                &self[index.0 as usize]
            }
        }

        impl IndexMut<$index> for $container {
            #[inline(always)]
            fn index_mut(&mut self, index: $index) -> &mut $element {
                &mut self[index.0 as usize]
            }
        }
    };
}

/// One 1 of the matrix, with its neighbors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    /// Knuth's ULINK and DLINK: the neighbors in the item's list.
    pub up: LinkIndex,
    pub down: LinkIndex,
    /// The option's next entry, and after its last the first. It never changes.
    pub right: LinkIndex,
    /// Knuth's TOP.
    pub item: ItemIndex,
}

/// How an item's list stands against its need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Length {
    /// Knuth's LEN: the links in the list.
    pub links: u32,
    /// The fewest that leave the item a choice: one more than it needs, or none if it needs none.
    pub enough: u32,
}

index_by!(LinkIndex, Link);
index_by!(ItemIndex, Length);
