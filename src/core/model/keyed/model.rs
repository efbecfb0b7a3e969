//! A finished model, with its keys.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Deref;

use quadrille_base::verify_in;
use quadrille_base::{Item, OptionId, VerifyError};

use super::keys::{Keys, OwnWords};
use crate::model::Model;

/// A [`Model`] whose items have keys of type `K`, from a [`KeyedBuilder`](super::KeyedBuilder). It
/// dereferences to the model, so every question is asked of it in the same way.
///
/// ```
/// use quadrille::Model;
///
/// let mut builder = Model::builder().keyed();
/// builder.option("Ada, early").primaries(["morning", "Ada"]);
/// builder.option("Ada, late").primaries(["evening", "Ada"]);
/// let model = builder.build()?;
///
/// let culprits = model.solver().explain()?.expect("Ada cannot take both shifts");
/// let keys = culprits.items().iter().filter_map(|&item| model.key(item));
/// assert!(keys.eq(&["morning", "Ada", "evening"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyedModel<K, L> {
    pub(super) model: Model<L>,
    pub(super) keys: Keys<K>,
}

impl<K, L> KeyedModel<K, L> {
    /// The item's key, unless it was made without one.
    pub fn key(&self, item: Item) -> Option<&K> {
        self.keys.key(item)
    }

    /// The model alone. Its items keep their names.
    pub fn into_model(self) -> Model<L> {
        self.model
    }
}

impl<K: Clone + Debug + Eq + Hash, L> KeyedModel<K, L> {
    /// The item of a key, if that key was ever used.
    pub fn item<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<Item>
    where
        K: Borrow<Q>,
    {
        self.keys.find(key).map(|(item, _)| item)
    }

    /// As [`Model::verify`].
    ///
    /// # Errors
    ///
    /// Says which rule the options break, by keys and labels.
    pub fn verify(&self, solution: &[OptionId]) -> Result<(), VerifyError>
    where
        L: Debug,
    {
        let declared = &self.model.frozen.declared;
        let wording = OwnWords {
            declared,
            keys: &self.keys,
            labels: &self.model.labels,
        };
        verify_in(declared, solution, &wording)
    }
}

impl<K, L> Deref for KeyedModel<K, L> {
    type Target = Model<L>;

    fn deref(&self) -> &Model<L> {
        &self.model
    }
}
