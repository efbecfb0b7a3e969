//! Where a count began. A strategy that counts by itself starts from there, and not from the many
//! cubes that the complete search has made of it since.

use std::sync::Arc;

use crate::count::Count;
use crate::runtime::Cubes;

/// It describes the same total as the position that it is kept in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    pub found: Count,
    pub cubes: Cubes,
    /// What the strategy saved of its own work, if it is to go on at once.
    pub progress: Option<Arc<Vec<u8>>>,
    /// Whether it was expected to finish before the complete search.
    pub is_leading: bool,
}
