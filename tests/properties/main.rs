//! Seeded properties that hold every query, under every setting, to the answers of brute force.
//!
//! They switch techniques and methods on and off, and check from the counters
//! that the fast paths were reached.

mod bounds;
mod compiled;
mod constraints;
mod distinct;
#[cfg(debug_assertions)]
mod engines;
mod enumeration;
mod joins;
mod large;
mod leaves;
mod objectives;
mod oracles;
mod pencil;
mod queries;
mod restarting;
mod resuming;
mod symmetry;
