//! Variables and constraints, for problems that are not naturally covers.
//!
//! Say what the unknowns are and which values go together. That compiles to a
//! [`Model`](quadrille_core::Model) with exactly one solution for each assignment, so every question can be
//! asked of it.
//!
//! ```
//! use quadrille::variables::Network;
//!
//! let mut builder = Network::builder();
//! let [a, b, c] = ["a", "b", "c"].map(|name| builder.variable(name, 1..=20));
//! builder.predicate([a, b], |[a, b]| a < b);
//! builder.predicate([a, b, c], |[a, b, c]| a * a + b * b == c * c);
//! let network = builder.build()?;
//! assert_eq!(network.model().count(), 6);
//!
//! let with_13 = network.given([(c, 13)]).first()?.expect("there is one");
//! let values = network.values(&with_13);
//! assert_eq!((values[a], values[b]), (5, 12));
//! assert_eq!(network.given([(c, 25)]).count()?, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs, clippy::disallowed_types)]

mod builder;
mod compile;
mod network;
mod sum;

pub use builder::{MAX_EXPANSION, NetworkBuilder, NetworkError};
pub use network::{Assignment, Network, Variable};
