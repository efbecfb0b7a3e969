//! Symmetries of a model, for the search and the kits alike.
//!
//! `graph` finds automorphisms, `classes` uses them to sort one item's options, and `orbits` works
//! out which options some permutations exchange. `transversal` keeps the permutations that exchange
//! them.

mod automorphisms;
mod budget;
mod burnside;
mod classes;
mod graph;
mod group;
mod incidence;
mod level;
mod orbits;
mod partition;
mod permutation;
mod route;
mod schreier_sims;
mod transversal;

pub(crate) use automorphisms::Automorphisms;
pub(crate) use budget::Budget;
pub(crate) use burnside::Term;
pub(crate) use classes::Classes;
pub(crate) use graph::Graph as Marked;
pub(crate) use group::Group;
pub(crate) use incidence::{Column, Graph, Hold, Kind};
pub(crate) use level::Level;
pub(crate) use orbits::Orbits;
pub(crate) use permutation::Permutation;
pub(crate) use route::Route;
pub(crate) use transversal::{Generator, Transversal};
