//! Symmetries of a model, for the search and the kits alike.
//!
//! `graph` finds automorphisms, `classes` uses them to sort one item's options, and `orbits` works
//! out which options some permutations exchange. `transversal` keeps the permutations that exchange
//! them.

mod classes;
mod graph;
mod orbits;
mod transversal;

pub(crate) use classes::Classes;
pub(crate) use graph::Graph;
pub(crate) use orbits::Orbits;
pub(crate) use transversal::{Generator, Transversal};
