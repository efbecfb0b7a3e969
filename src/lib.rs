//! A fast exact-cover solver.
//!
//! An exact-cover problem has *items* and *options*, and each option covers some items. A solution
//! is a set of options that covers each *primary* item exactly once, and each *secondary* item at
//! most once. Many puzzles and schedules are just that.
//!
//! # A first model
//!
//! Site n beacons on an n×n lattice, no two on one row, column or diagonal. Every row and column
//! needs a beacon, so they are primary. A diagonal may go without, so those are secondary. An
//! option is a beacon on one pad. It has a label of your own choosing, which solutions hand back,
//! and names its items by keys of your own.
//!
//! ```
//! use quadrille::Model;
//!
//! let n = 8;
//! let mut builder = Model::builder().keyed();
//! for r in 0..n {
//!     for c in 0..n {
//!         let mut pad = builder.option((r, c));
//!         pad.primaries([("row", r), ("column", c)]);
//!         pad.secondaries([("rising", r + c), ("falling", r - c)]);
//!     }
//! }
//! let model = builder.build()?;
//!
//! assert_eq!(model.count(), 92);
//! for solution in model.solutions().take(3) {
//!     println!("{:?}", model.labels(&solution).collect::<Vec<_>>());
//! }
//!
//! // A solver adds threads, limits and assumptions, and asks the other questions.
//! let corner = model.options_where(|&pad| pad == (0, 0));
//! let solver = model.solver().threads(4).time_limit(std::time::Duration::from_secs(60));
//! assert_eq!(solver.require(corner).count()?, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to go next
//!
//! | To | See |
//! |---|---|
//! | model a puzzle of your own | the [modeling guide](guide) |
//! | use multiplicities, weights, colors and costs | [`KeyedBuilder`], [`OptionBuilder`] |
//! | let bounds bend, rank objectives, or start from an earlier solution | [`Penalty`], [`OptionBuilder::costs`], [`Solver::start`] |
//! | use handles in place of keys, or extend a model | [`ModelBuilder`], [`Model::to_builder`] |
//! | list, count, minimize, sample, estimate or explain | [`Solver`] |
//! | count or list up to symmetry | [`Solver::count_distinct`] |
//! | ask many questions of one set of solutions | [`Solver::compile`] |
//! | stop, resume or split a long search | [`Checkpoint`], [`Solver::split`] |
//! | state variables and constraints instead | [`variables`] |
//! | ask for a loop, a path, a tree or a region, or add a rule of your own | [`constraints`] |
//! | solve Sudoku or tilings, or count the tours of a graph | [`puzzles`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `Serialize` and `Deserialize` for counts, solutions and checkpoints |
//! | `files` | the `format` and `store` modules, and the readers of Sudoku and tiling files; implies `serde` |
//! | `cli` (default) | the `quadrille` program; implies `files` |

#![warn(missing_docs)]

#[doc = include_str!("../docs/modeling.md")]
pub mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "files"))]
#[doc = include_str!("../docs/clusters.md")]
struct Clusters;

#[cfg(doctest)]
#[doc = include_str!("../docs/tiling.md")]
struct Tilings;

#[cfg(doctest)]
#[doc = include_str!("../docs/variables.md")]
struct Variables;

#[doc(inline)]
pub use quadrille_core::*;
#[cfg(feature = "files")]
#[doc(inline)]
pub use quadrille_formats::{format, store};
#[doc(inline)]
pub use quadrille_puzzles as puzzles;
#[doc(inline)]
pub use quadrille_rules as constraints;
#[doc(inline)]
pub use quadrille_variables as variables;
