//! The native half of the Python package, `quadrille._native`.
//!
//! It is private, and speaks of items and options by number. The public names, their checks and
//! their documentation are in the Python source, and `_native.pyi` has the types of all this.

mod answers;
mod build;
mod descent;
mod files;
mod keys;
mod network;
mod problem;
mod query;
mod rules;
mod shortcuts;
mod source;
mod stream;
mod sudoku;
mod tiling;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::answers::Stop;
    #[pymodule_export]
    use crate::build::{build_matrix, build_model};
    #[pymodule_export]
    use crate::files::{read_model, write_model};
    #[pymodule_export]
    use crate::keys::{missing, near_miss};
    #[pymodule_export]
    use crate::network::{
        build_network, network_cases, network_culprits, network_model, network_values,
    };
    #[pymodule_export]
    use crate::problem::Problem;
    #[pymodule_export]
    use crate::stream::Stream;
    #[pymodule_export]
    use crate::sudoku::{SudokuRules, read_sudokus};
    #[pymodule_export]
    use crate::tiling::{TilingKit, built_in_pieces};

    #[pymodule_export]
    const MAX_EXPANSION: usize = quadrille::variables::MAX_EXPANSION;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
