//! A search over the values of a few small variables that are under all-different sets and sums, as
//! in a killer Sudoku, a Kakuro or a magic square.
//!
//! The engines filter each item alone. This filters a sum together with the sets that hold its
//! variables, and adds the sums that follow from whole sets, for trees that are ten times smaller.
//!
//! | Module | Job |
//! |---|---|
//! | `recognize` | finds a `network` in the items of a problem, or declines it |
//! | `implied` | the sums that follow |
//! | `state` | the domains, and a filter for each kind of constraint |
//! | `search` | the queue of filters, and branching |

mod implied;
mod network;
mod recognize;
mod search;
mod state;

pub use search::DomainSearch;
