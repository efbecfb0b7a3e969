//! 0/1 matrices, as NumPy, pandas, R, SciPy and spreadsheets save them: a column for each item, a
//! row for each option.

mod arrangement;
mod cells;
pub(super) mod columns;
pub(super) mod delimited;
mod lines;
pub(super) mod market;
pub(super) mod npy;
mod preamble;
pub(super) mod sniff;
pub(super) mod write;
