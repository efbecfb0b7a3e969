//! The subcommands.

mod breakdown;
pub mod convert;
pub mod count;
pub mod estimate;
pub mod explain;
pub mod forced;
pub mod generate;
pub mod merge;
pub mod minimize;
pub mod minizinc;
pub mod nonogram;
pub mod puzzle;
pub mod sample;
pub mod solve;
pub mod split;
pub mod sudoku;
pub mod tile;
pub mod unique;
pub mod work;

/// Keeps a large structure until the process ends, which frees it far sooner than dropping would.
pub fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
