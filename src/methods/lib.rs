//! Every method of answering a question, and the [`schedule`] that shares work among them. A method
//! is one file with an `ENTRY`, and one line below.

#![warn(clippy::disallowed_types)]

#[cfg(test)]
mod linear_tests;
pub mod schedule;
mod task;

use crate::schedule::Entry;

/// Declares the modules, and makes a table of their entries.
macro_rules! methods {
    ($($name:ident,)*) => {
        $(mod $name;)*

        /// `Techniques::methods` has a bit for each. Of equal forecasts, the earlier leads.
        pub const METHODS: &[Entry] = &[$($name::ENTRY),*];

        /// Their names, in the same order.
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

methods! {
    depth_first,
    symmetry,
    sweep,
    restarts,
    learning,
    local_search,
    parity,
    linear_refutation,
    branch_and_bound,
    neighborhoods,
    branch_order,
    undivided,
    branch_and_price,
    halves,
    domains,
    first_fit,
    join,
    pairs,
    budget,
}
