//! A model as a system of linear constraints, and the mathematics that works on one.
//!
//! An option is a *column* that is 0 or 1, and an item is a *row* that bounds a weighted sum of
//! columns. Floating point only proposes multipliers for the rows. What follows from them is worked
//! out in integers.
//!
//! | Module | Job |
//! |---|---|
//! | `program` | the rows and columns |
//! | `domain` | which columns are fixed, and what that forces |
//! | `presolve` | a smaller and tighter program with the same solutions |
//! | `components` | its independent parts |
//! | `blocks` | its nearly independent ones, and their solutions |
//! | `cliques`, `covers`, `facets`, `roundings` | rows that every solution obeys and fractions may not |
//! | `elimination` | the equations modulo a prime |
//! | `simplex` | the best fractional solution, roughly |
//! | `proof` | the exact bound that some multipliers give |
//! | `relaxation` | a domain, a simplex and a proof, kept in step |
//! | `repair`, `reflections` | local search for a solution |
//! | `search` | whole searches that are made of these |
//! | `certificate` | a refutation in small whole numbers |

#![warn(clippy::disallowed_types)]

mod blocks;
pub mod certificate;
mod cliques;
mod components;
mod covers;
mod domain;
mod elimination;
mod facets;
mod presolve;
pub mod program;
mod proof;
mod reflections;
mod relaxation;
mod repair;
mod roundings;
pub mod search;
mod simplex;
pub mod sparse;

pub use blocks::major_blocks;
