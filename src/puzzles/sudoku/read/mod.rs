//! From a file to puzzles. [`forms`] says what each line is, [`parser`] what it means among its
//! neighbors, [`rows`] gathers rows into grids, and [`symbols`] turns cells into digits. From a
//! variant's header on, [`variant`] takes the lines instead. [`exchange`] has the forms that
//! carry rules of their own.

mod exchange;
mod forms;
mod fpuzzles;
mod givens;
mod line;
mod link;
mod lz;
mod marks;
mod opensudoku;
mod parser;
mod queue;
mod reader;
mod record;
mod rows;
mod split;
mod symbols;
mod variant;

pub use reader::Reader;
pub use record::Record;
