//! Model files: Knuth's DLX text, JSON, 0/1 matrices, OR-Library's files, nonograms and FlatZinc in,
//! and the first three, CNF or LP text out. Needs the `files` feature.
//!
//! Text may be UTF-8, or UTF-16 with a byte-order mark, with any line endings.
//! `docs/formats.md` describes the formats.
//!
//! ```
//! use quadrille::format::{Reader, Target};
//!
//! let file = Reader::new().read("a b | x\na x\nb x\nb\n".as_bytes())?;
//! assert_eq!(file.model().count(), 1);
//! assert!(file.export(Target::Json)?.contains(r#""secondary": ["x"]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choose;
mod cnf;
mod dlx;
mod error;
mod file;
mod flatzinc;
mod foreign;
mod generators;
mod hints;
pub(crate) mod json;
mod lookalikes;
mod lp;
mod matrix;
mod names;
mod nonogram;
mod orlib;
mod reader;
pub(crate) mod sheet;
mod source;
mod stated;
mod sudoku;

pub use error::{ExportError, ReadError, Warning};
pub use file::{ModelFile, Spellings, Target};
pub use hints::Format;
pub use nonogram::Nonogram;
pub use reader::Reader;
pub use source::MAX_FILE_BYTES;
pub use stated::{Goal, Variables};
