//! The files of quadrille: models in several formats, checkpoints and plans.

#![warn(missing_docs, clippy::disallowed_types)]

pub mod format;
mod older;
pub mod store;
