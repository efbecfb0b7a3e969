//! Sudoku from 4×4 to 25×25, with oblong boxes, diagonals, jigsaw regions, killer cages, windows,
//! the chess rules, and [markings](SudokuBuilder::mark) such as thermometers, arrows and dots.
//!
//! A [`Sudoku`] is a set of rules, built into a model once. Each puzzle is then a query on that
//! model, whose clues are required options.
//!
//! ```
//! use quadrille::puzzles::sudoku::{Grid, Sudoku};
//!
//! let puzzle: Grid = "1..4 .4.. 2..3 4.2.".parse()?;
//! let solution = Sudoku::new(4)?.solve(&puzzle).expect("it has one");
//! assert_eq!(solution.to_string(), "1234341221434321");
//! # Ok::<(), quadrille::puzzles::PuzzleError>(())
//! ```

mod alphabet;
mod build;
mod cage;
mod cells;
mod design;
mod draw;
mod file;
mod grid;
mod implied;
mod layout;
mod marking;
#[cfg(feature = "files")]
mod read;
mod rules;
mod solve;
mod variables;

pub use alphabet::Alphabet;
pub use design::Designer;
pub use grid::Grid;
#[doc(hidden)]
pub use marking::Statement;
#[cfg(feature = "files")]
pub use read::{Reader, Record};
pub use rules::SudokuBuilder;
pub use solve::Sudoku;
