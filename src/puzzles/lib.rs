//! Modeling kits for the puzzles that people bring most often. They use the public API only, so
//! each is also a large example of it.

#![warn(missing_docs, clippy::disallowed_types)]

mod error;
pub mod graph;
#[cfg(feature = "files")]
mod lines;
mod older;
pub mod pencil;
pub mod sudoku;
mod svg;
mod text;
pub mod tiling;

pub use error::PuzzleError;
