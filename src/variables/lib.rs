//! Variables and constraints, for problems that are not naturally covers.
//!
//! Say what the unknowns are and which values go together. That compiles to a
//! [`Model`](quadrille_core::Model) with exactly one solution for each assignment, so every question can be
//! asked of it.
//!
//! ```
//! use quadrille::variables::{Network, Operand};
//!
//! let mut builder = Network::builder();
//! let [a, b, c] = ["a", "b", "c"].map(|name| builder.variable(name, 1..=20));
//! builder.require(a.less_than(b));
//! builder.require((a * a + b * b).equals(c * c));
//! let network = builder.build()?;
//! assert_eq!(network.model().count(), 6);
//!
//! let with_13 = network.given([(c, 13)]).first()?.expect("there is one");
//! let values = network.values(&with_13);
//! assert_eq!((values[a], values[b]), (5, 12));
//! assert_eq!(network.given([(c, 25)]).count()?, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/variables.md` is the guide.

#![warn(missing_docs, clippy::disallowed_types)]

mod builder;
mod compile;
mod direct;
mod error;
mod expr;
mod form;
mod functions;
mod network;
mod operators;
mod statements;
mod sum;

pub use builder::{MAX_EXPANSION, NetworkBuilder};
pub use error::NetworkError;
pub use expr::Expr;
#[doc(hidden)]
pub use form::from_form;
pub use functions::{
    Operands, all, all_different, any, automaton, cardinality, circuit, count, cumulative, element,
    inverse, lex_at_most, lex_less, max, min, no_overlap, sum, table,
};
pub use network::{Assignment, Integer, Network, Variable};
pub use operators::{Operand, Value};
