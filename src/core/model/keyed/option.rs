//! One option, as it is given its items by their keys.

use std::fmt::Debug;
use std::hash::Hash;

use quadrille_base::{Entry, Item, OptionId};

use super::keys::{Keys, Kind, name_of};
use crate::model::{BuildError, ModelBuilder};

/// An option of a [`KeyedBuilder`](super::KeyedBuilder). The option is in the model already, so
/// there is nothing to finish.
///
/// ```
/// # use quadrille::Model;
/// let mut builder = Model::builder().keyed();
/// for (line, word) in [("across", "CAT"), ("down", "COW"), ("down", "DOG")] {
///     let mut option = builder.option(word);
///     option.primary((line, 0, 0));
///     for (at, letter) in word.bytes().enumerate() {
///         let (row, column) = if line == "across" { (0, at) } else { (at, 0) };
///         option.colored(("cell", row, column), letter.into());
///     }
/// }
/// assert_eq!(builder.build()?.count(), 1);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Debug)]
pub struct OptionBuilder<'a, K, L> {
    builder: &'a mut ModelBuilder<L>,
    keys: &'a mut Keys<K>,
    option: OptionId,
}

impl<'a, K: Clone + Debug + Eq + Hash, L> OptionBuilder<'a, K, L> {
    pub(super) fn new(
        builder: &'a mut ModelBuilder<L>,
        keys: &'a mut Keys<K>,
        option: OptionId,
    ) -> Self {
        builder.accepts_option(option);
        OptionBuilder {
            builder,
            keys,
            option,
        }
    }

    /// Adds a primary item: one that a solution covers exactly once, or as often as was
    /// [declared](super::KeyedBuilder::declare).
    pub fn primary(&mut self, key: K) -> &mut Self {
        self.weighted(key, 1)
    }

    /// Adds each of these as a [primary](Self::primary) item.
    pub fn primaries(&mut self, keys: impl IntoIterator<Item = K>) -> &mut Self {
        keys.into_iter().fold(self, Self::primary)
    }

    /// Adds a primary item with a [weight](Item::weighted). Its bounds must be
    /// [declared](super::KeyedBuilder::declare).
    pub fn weighted(&mut self, key: K, weight: usize) -> &mut Self {
        let item = self.item(key, Kind::Primary);
        self.add(item.weighted(weight))
    }

    /// Adds a secondary item, which no other option of a solution may then hold.
    pub fn secondary(&mut self, key: K) -> &mut Self {
        let item = self.item(key, Kind::Secondary);
        self.add(item.into())
    }

    /// Adds each of these as a [secondary](Self::secondary) item.
    pub fn secondaries(&mut self, keys: impl IntoIterator<Item = K>) -> &mut Self {
        keys.into_iter().fold(self, Self::secondary)
    }

    /// Adds a secondary item in a [color](Item::colored), to share with the options that give it
    /// the same.
    pub fn colored(&mut self, key: K, color: usize) -> &mut Self {
        let item = self.item(key, Kind::Secondary);
        self.add(item.colored(color))
    }

    /// Adds items by their handles, as those of a model that is being extended may need.
    pub fn entries(&mut self, entries: impl IntoIterator<Item = impl Into<Entry>>) -> &mut Self {
        self.builder.extend_option(self.option, entries);
        self
    }

    /// Sets the option's cost, which is 0 until then.
    pub fn cost(&mut self, cost: i64) -> &mut Self {
        self.builder.set_cost(self.option, cost);
        self
    }

    /// Sets its [costs in several objectives](ModelBuilder::set_costs), in order of priority.
    pub fn costs(&mut self, costs: &[i64]) -> &mut Self {
        self.builder.set_costs(self.option, costs);
        self
    }

    /// The option, for assumptions and constraints.
    pub fn id(&self) -> OptionId {
        self.option
    }

    #[inline]
    fn add(&mut self, entry: Entry) -> &mut Self {
        self.builder.add_entry(self.option, entry);
        self
    }

    #[inline]
    fn item(&mut self, key: K, kind: Kind) -> Item {
        item_for(self.builder, self.keys, key, kind, Some(self.option))
    }
}

/// The item of a key, which is made if it is new. `user` is the option that asks, if one does.
#[inline]
pub(super) fn item_for<K: Clone + Debug + Eq + Hash, L>(
    builder: &mut ModelBuilder<L>,
    keys: &mut Keys<K>,
    key: K,
    kind: Kind,
    user: Option<OptionId>,
) -> Item {
    match keys.find(&key) {
        Some((item, known)) if known == kind => item,
        Some((item, _)) => {
            builder.refuse(|| other_kind(&key, item, kind, user));
            item
        }
        None => new_item(builder, keys, key, kind),
    }
}

#[cold]
fn new_item<K: Clone + Debug + Eq + Hash, L>(
    builder: &mut ModelBuilder<L>,
    keys: &mut Keys<K>,
    key: K,
    kind: Kind,
) -> Item {
    let item = match kind {
        Kind::Primary => builder.primary(),
        Kind::Secondary => builder.secondary(),
    };
    builder.name(item, name_of(&key));
    keys.push(key, item, kind);
    item
}

fn other_kind(key: &impl Debug, item: Item, asked: Kind, user: Option<OptionId>) -> BuildError {
    let message = match (user, asked) {
        (None, _) => format!("item {key:?} is given bounds, but it is secondary"),
        (_, Kind::Primary) => format!("holds item {key:?} as primary, but it is secondary"),
        (_, Kind::Secondary) => format!("holds item {key:?} as secondary, but it is primary"),
    };
    BuildError::new(message, user, Some(item))
}
