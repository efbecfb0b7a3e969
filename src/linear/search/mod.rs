//! Whole searches on a program, each written straight through as a task: refutations, local search,
//! and branch and bound.

mod branching;
mod budget;
mod crew;
mod dive;
mod greedy;
mod halves;
mod heuristics;
mod job;
mod local;
mod neighborhoods;
mod parity;
mod pricing;
mod refutation;
mod root;
mod rules;
mod scope;
mod tree;

pub use budget::search_within_budget;
pub use crew::Crew;
pub use halves::meet_in_the_middle;
pub use job::{Board, Job};
pub use local::search_locally;
pub use neighborhoods::search_neighborhood;
pub use parity::refute_by_parity;
pub use pricing::branch_and_price;
pub use refutation::refute_by_relaxation;
pub use root::branch_and_bound;
pub use rules::has_cuts_for_all;
// A heuristic searches its core by the same method that called it.
use root::minimize;
