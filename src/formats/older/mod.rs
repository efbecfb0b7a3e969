//! Converts what earlier releases stored and today's do not. No other code knows of those forms.
//!
//! | Stored | Converted by |
//! |---|---|
//! | model JSON with weights on an item that has no bounds | `json` |
//! | a plan of the first release, which does not record the order of its items | `plan`, `orders` |
//!
//! The other versions need nothing. Each adds optional fields to the one before, and the lowest
//! that will do is still written: model JSON 1, checkpoints 1 and 2, and batches that are not
//! packed.

pub(crate) mod json;
mod orders;
pub(crate) mod plan;
