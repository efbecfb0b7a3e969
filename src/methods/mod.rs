//! Every method of answering a question. Each is one file with an `ENTRY`, and a line below.

#[cfg(test)]
mod linear_tests;
mod task;

use crate::schedule::Entry;

/// Declares the modules, and makes a table of their entries.
macro_rules! methods {
    ($($name:ident,)*) => {
        $(pub(crate) mod $name;)*

        /// `Techniques::methods` has a bit for each. Of equal forecasts, the earlier leads.
        pub(crate) const METHODS: &[Entry] = &[$($name::ENTRY),*];

        /// The bit of the method with this name.
        #[cfg(test)]
        pub(crate) fn bit(name: &str) -> u32 {
            1 << [$(stringify!($name)),*].iter().position(|&it| it == name).unwrap()
        }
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
}
