//! The named iterators over a model's parts.

use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::Arc;

use quadrille_base::{Item, OptionId};

use super::Frozen;

/// The items of a model, from [`Model::items`](super::Model::items).
#[derive(Clone, Debug)]
pub struct Items {
    pub(super) frozen: Arc<Frozen>,
    pub(super) indexes: Range<u32>,
}

/// The options of a model, from [`Model::options`](super::Model::options).
#[derive(Clone, Debug)]
pub struct OptionIds(pub(super) Range<u32>);

/// The labels of some options, from [`Model::labels`](super::Model::labels).
#[derive(Debug)]
pub struct Labels<'m, 's, L> {
    pub(super) labels: &'m [L],
    pub(super) options: std::slice::Iter<'s, OptionId>,
}

impl<L> Clone for Labels<'_, '_, L> {
    fn clone(&self) -> Self {
        Labels {
            labels: self.labels,
            options: self.options.clone(),
        }
    }
}

/// Implements the iterator traits for a type that maps the values of one of its fields.
macro_rules! mapping_iterator {
    ([$($generics:tt)*] $name:ty, $field:tt, $item:ty, |$this:ident, $value:ident| $map:expr) => {
        impl<$($generics)*> Iterator for $name {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                let $this = self;
                $this.$field.next().map(|$value| $map)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.$field.size_hint()
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name {
            fn next_back(&mut self) -> Option<$item> {
                let $this = self;
                $this.$field.next_back().map(|$value| $map)
            }
        }

        impl<$($generics)*> ExactSizeIterator for $name {}
        impl<$($generics)*> FusedIterator for $name {}
    };
}

mapping_iterator!([] Items, indexes, Item, |this, index| this.frozen.declared.item(index));
mapping_iterator!([] OptionIds, 0, OptionId, |this, index| OptionId(index));
mapping_iterator!(['m, L] Labels<'m, '_, L>, options, &'m L, |this, option| {
    &this.labels[option.index()]
});
