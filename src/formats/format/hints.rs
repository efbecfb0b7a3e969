//! What a caller can say about a file, in place of what would be told from its content.

use std::path::Path;

use quadrille_base::Budget;

/// A form of model file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's text format, with long names and colors, and with bounds, weights and costs
    /// together. A file that is not that may have `//` comments, or be in miniexact's bracketed
    /// form.
    Dlx,
    /// The JSON form, or a bare JSON list: of the rows of a matrix, or of sets.
    Json,
    /// A 0/1 matrix: delimited or packed text, NumPy's `.npy`, Matrix Market, or a JSON list of
    /// rows.
    Matrix,
    /// A JSON list of sets, even if it looks like a matrix.
    Sets,
    /// OR-Library's form for set partitioning, in which each row is covered exactly once.
    Spp,
    /// OR-Library's form for set covering, in which each row is covered at least once.
    Scp,
    /// OR-Library's `rail` files, which are laid out as [`Spp`](Format::Spp) is, but in which each
    /// row is covered at least once.
    Rail,
    /// A nonogram in the `.non` format, with or without colors.
    Nonogram,
    /// One Sudoku, in any form of `docs/sudoku.md`.
    Sudoku,
    /// What MiniZinc flattens a model to, without floats or variables that are sets.
    FlatZinc,
}

impl Format {
    /// The format that a file's extension names, if it names one.
    pub fn from_extension(path: impl AsRef<Path>) -> Option<Format> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "dlx" => Some(Format::Dlx),
            "json" => Some(Format::Json),
            "csv" | "tsv" => Some(Format::Matrix),
            "spp" => Some(Format::Spp),
            "scp" => Some(Format::Scp),
            "rail" => Some(Format::Rail),
            "non" => Some(Format::Nonogram),
            "fzn" => Some(Format::FlatZinc),
            "sudoku" | "sdk" | "ss" => Some(Format::Sudoku),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    pub format: Option<Format>,
    /// Whether the caller gave the format, and not just an extension.
    pub is_stated: bool,
    pub secondary: Vec<String>,
    pub header: Option<bool>,
    pub row_labels: Option<bool>,
    /// For compiling variables.
    pub budget: Budget,
}

impl Hints {
    /// Whether a header or row labels were affirmed or denied.
    pub fn describe_margins(&self) -> bool {
        self.header.is_some() || self.row_labels.is_some()
    }

    /// Whether anything was said that a file which declares its own items has no use for.
    pub fn describe_columns(&self) -> bool {
        self.describe_margins() || !self.secondary.is_empty()
    }
}
