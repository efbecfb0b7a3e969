//! A builder that makes each item when its key is first used.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeBounds;

use foldhash::HashSet;
use quadrille_base::{Constraint, Item, OptionId, Penalty, bounds_of};

use super::keys::{Keys, Kind, OwnWords};
use super::lookalikes;
use super::model::KeyedModel;
use super::option::{OptionBuilder, item_for};
use crate::model::{BuildError, ModelBuilder};

/// Builds a model whose items go by your own keys: tuples, enums, strings, or any other type `K`.
/// Made by [`ModelBuilder::keyed`]. Mistakes are reported by [`build`](Self::build), by keys and
/// labels.
///
/// An item is made when its key is first used. So one that no option holds does not exist, and asks
/// nothing of a solution, unless you [`declare`](Self::declare) it.
///
/// ```
/// use quadrille::Model;
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// enum Key {
///     Job(&'static str),
///     Hours(char),
/// }
///
/// let mut builder = Model::builder().keyed();
/// for worker in ['A', 'B'] {
///     builder.declare(Key::Hours(worker), ..=8);
///     for (job, hours) in [("paint", 5), ("tile", 4), ("wire", 3)] {
///         let mut option = builder.option((worker, job));
///         option.primary(Key::Job(job)).weighted(Key::Hours(worker), hours);
///     }
/// }
/// assert_eq!(builder.build()?.count(), 4);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyedBuilder<K, L> {
    builder: ModelBuilder<L>,
    keys: Keys<K>,
    /// The items that were declared to this builder, and not to one that it extends.
    declared: HashSet<Item>,
}

impl<L> ModelBuilder<L> {
    /// Goes on with items that are named by keys. What the builder has already, it keeps.
    pub fn keyed<K>(self) -> KeyedBuilder<K, L> {
        KeyedBuilder {
            builder: self,
            keys: Keys::new(),
            declared: HashSet::default(),
        }
    }
}

impl<K: Clone, L: Clone> KeyedModel<K, L> {
    /// As [`Model::to_builder`](crate::Model::to_builder), with the keys.
    pub fn to_builder(&self) -> KeyedBuilder<K, L> {
        KeyedBuilder {
            keys: self.keys.clone(),
            ..self.model.to_builder().keyed()
        }
    }
}

impl<K: Clone + Debug + Eq + Hash, L> KeyedBuilder<K, L> {
    /// Adds an option, to be given its items through what this returns. At least one of them must
    /// be primary.
    pub fn option(&mut self, label: L) -> OptionBuilder<'_, K, L> {
        let option = self.builder.option(label, [] as [Item; 0]);
        self.amend(option)
    }

    /// Goes back to an option, to give it more items or another cost.
    pub fn amend(&mut self, option: OptionId) -> OptionBuilder<'_, K, L> {
        OptionBuilder::new(&mut self.builder, &mut self.keys, option)
    }

    /// Gives the primary item of a key its [bounds](ModelBuilder::bounded), and makes it if it is
    /// new. That may come before or after its options. A primary item that is never declared occurs
    /// exactly once. An [extension](KeyedModel::to_builder) may change the bounds that it inherits.
    pub fn declare(&mut self, key: K, times: impl RangeBounds<usize>) -> Item {
        let (builder, keys) = (&mut self.builder, &mut self.keys);
        let item = item_for(builder, keys, key.clone(), Kind::Primary, None);
        let earlier = self.builder.declared.bounds[item.index()];
        if !self.declared.insert(item) && earlier != Some(bounds_of(&times)) {
            let message = format!("item {key:?} is declared twice, with different bounds");
            self.builder
                .refuse(|| BuildError::new(message, None, Some(item)));
        }
        self.builder.set_bounds(item, times);
        item
    }

    /// As [`ModelBuilder::penalize`]. The key must be [declared](Self::declare), before or after.
    pub fn penalize(&mut self, key: K, penalty: Penalty) {
        let item = match self.keys.find(&key) {
            Some((item, _)) => item,
            None => item_for(&mut self.builder, &mut self.keys, key, Kind::Primary, None),
        };
        self.builder.penalize(item, penalty);
    }

    /// As [`ModelBuilder::constraint`].
    pub fn constraint(&mut self, constraint: impl Constraint) {
        self.builder.constraint(constraint);
    }

    /// Checks everything that was added and freezes it. Each item is [named](crate::Model::name) as
    /// `Debug` prints its key, less the quotes of a string.
    ///
    /// # Errors
    ///
    /// As for [`ModelBuilder::build`], or names a key that is used both as primary and as
    /// secondary, is declared twice with different bounds, or seems to be meant for another item:
    /// it is a string that names an item with no key, or no option holds it, and one that is held
    /// but not declared differs from it only in case or spaces.
    pub fn build(mut self) -> Result<KeyedModel<K, L>, BuildError>
    where
        L: Debug,
    {
        self.builder.place_late_entries();
        if let Err(mistake) = lookalikes::check(&self.builder.declared, &self.keys, &self.declared)
        {
            self.builder.refuse(|| mistake);
        }
        self.builder.check(&OwnWords {
            declared: &self.builder.declared,
            keys: &self.keys,
            labels: &self.builder.labels,
        })?;
        Ok(KeyedModel {
            model: self.builder.freeze(),
            keys: self.keys,
        })
    }
}
