//! What messages call the parts of a model.

use crate::{Declared, Item, OptionId};

pub trait Wording {
    fn describe_item(&self, item: Item) -> String;

    /// The option must exist.
    fn describe_option(&self, option: OptionId) -> String;
}

/// Items by their names, and all else by number.
impl Wording for Declared {
    fn describe_item(&self, item: Item) -> String {
        match self.name(item) {
            Some(name) => format!("item {name:?}"),
            None => format!("item {}", item.index),
        }
    }

    fn describe_option(&self, option: OptionId) -> String {
        format!("option {option}")
    }
}
