//! Finds a key that made a new item where an old one was meant. A key needs no declaration, so
//! nothing else catches one that is misspelled.

use std::fmt::Debug;

use foldhash::{HashMap, HashSet};
use quadrille_base::{Declared, Item};

use super::keys::Keys;
use crate::model::BuildError;

/// `latest` are the items that were declared since the model was last built.
pub(super) fn check<K: Debug>(
    model: &Declared,
    keys: &Keys<K>,
    latest: &HashSet<Item>,
) -> Result<(), BuildError> {
    let items = (0..model.bounds.len() as u32).map(|index| model.item(index));
    let keyed = items
        .clone()
        .filter_map(|item| Some((item, keys.key(item)?)));
    let named = items.filter_map(|item| Some((item, model.name(item)?)));
    let refuse = |item, message| Err(BuildError::new(message, None, Some(item)));

    let keyless = named.clone().filter(|&(item, _)| keys.key(item).is_none());
    let taken = HashSet::from_iter(keyless.map(|(_, name)| format!("{name:?}")));
    let is_taken = |(_, key): &(Item, &K)| taken.contains(&format!("{key:?}"));
    if !taken.is_empty()
        && let Some((item, key)) = keyed.clone().find(is_taken)
    {
        let advice = "that has no key; use its handle, or another key";
        return refuse(item, format!("key {key:?} is the name of an item {advice}"));
    }

    let mut is_held = vec![false; model.bounds.len()];
    for &item in &model.items {
        is_held[item as usize] = true;
    }
    let idle = keyed.filter(|(item, _)| !is_held[item.index()]);
    let idle = HashMap::from_iter(idle.map(|(item, key)| (fold(&format!("{key:?}")), (item, key))));
    if idle.is_empty() {
        return Ok(());
    }
    for (held, name) in named.filter(|(item, _)| is_held[item.index()] && !latest.contains(item)) {
        if let Some(&(item, key)) = idle.get(&fold(name))
            && (latest.contains(&item) || !model.has_stated_bounds(held))
        {
            let meant = match keys.key(held) {
                Some(key) => format!("{key:?}"),
                None => format!("{name:?}"),
            };
            let fault = "is declared, but no option holds it; is it meant for";
            return refuse(item, format!("item {key:?} {fault} item {meant}?"));
        }
    }
    Ok(())
}

/// What `Debug` printed, without regard to case, quotes or spaces, some of which it escapes.
fn fold(text: &str) -> String {
    let spaces = "\t\n\r\u{a0}\u{200b}\u{202f}\u{3000}\u{feff}".chars();
    let remove = |text: String, space: char| text.replace(&space.escape_debug().to_string(), "");
    let text = spaces.fold(text.to_owned(), remove);
    text.to_lowercase().replace([' ', '"'], "")
}
