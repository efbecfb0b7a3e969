//! From a file to puzzles. [`forms`] says what each line is, [`parser`] what it means among its
//! neighbors, [`rows`] gathers rows into grids, and [`symbols`] turns cells into digits.

mod forms;
mod line;
mod link;
mod marks;
mod opensudoku;
mod parser;
mod reader;
mod record;
mod rows;
mod split;
mod symbols;

pub use reader::Reader;
pub use record::Record;
