//! The way from keys to items and back.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::hash::Hash;

use foldhash::HashMap;
use quadrille_base::{Declared, Item, OptionId, Wording};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Primary,
    Secondary,
}

#[derive(Clone, Debug)]
pub(super) struct Keys<K> {
    items: HashMap<K, (Item, Kind)>,
    /// Per item, as far as the last one that has a key.
    keys: Vec<Option<K>>,
}

impl<K> Keys<K> {
    pub fn new() -> Keys<K> {
        Keys {
            items: HashMap::default(),
            keys: Vec::new(),
        }
    }

    pub fn key(&self, item: Item) -> Option<&K> {
        self.keys.get(item.index())?.as_ref()
    }
}

impl<K: Clone + Eq + Hash> Keys<K> {
    #[inline]
    pub fn find<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<(Item, Kind)>
    where
        K: Borrow<Q>,
    {
        self.items.get(key).copied()
    }

    /// Gives a key to the newest item.
    pub fn push(&mut self, key: K, item: Item, kind: Kind) {
        self.keys.resize(item.index(), None);
        self.keys.push(Some(key.clone()));
        self.items.insert(key, (item, kind));
    }
}

/// The name of a key's item: what it prints as, less the quotes of a string.
pub(super) fn name_of(key: &impl Debug) -> String {
    let text = format!("{key:?}");
    let inside = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(&text).to_owned()
}

/// Items by their keys, and options by their labels.
pub(super) struct OwnWords<'a, K, L> {
    pub declared: &'a Declared,
    pub keys: &'a Keys<K>,
    pub labels: &'a [L],
}

impl<K: Debug, L: Debug> Wording for OwnWords<'_, K, L> {
    fn describe_item(&self, item: Item) -> String {
        match self.keys.key(item) {
            Some(key) => format!("item {key:?}"),
            None => self.declared.describe_item(item),
        }
    }

    /// Labels need not differ, so the number is there too.
    fn describe_option(&self, option: OptionId) -> String {
        format!("option {option}, {:?},", self.labels[option.index()])
    }
}
