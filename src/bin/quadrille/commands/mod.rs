//! The subcommands.

pub mod convert;
pub mod count;
pub mod estimate;
pub mod explain;
pub mod merge;
pub mod minimize;
pub mod sample;
pub mod solve;
pub mod split;
pub mod sudoku;
pub mod tile;
pub mod unique;
pub mod work;
