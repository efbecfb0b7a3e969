//! Models whose items go by their authors' own keys. They are plain models with a table beside
//! them, so nothing that searches knows of keys.

mod builder;
mod keys;
mod lookalikes;
mod model;
mod option;

pub use builder::KeyedBuilder;
pub use model::KeyedModel;
pub use option::OptionBuilder;
