//! What a line can be.

use super::symbols::Token;

#[derive(Debug)]
pub(super) enum Line {
    /// A blank line or a comment, which may set grids apart.
    Gap,
    /// A rule between boxes.
    Rule,
    /// `[Puzzle]`, or the start of some other section.
    Section { is_puzzle: bool },
    /// A whole puzzle, which may be damaged, and the rest of its line.
    Puzzle { cells: Vec<Token>, label: String },
    /// A row of a grid, which may be damaged. One of dashes alone may be a rule instead.
    Row(Vec<Token>),
    /// A puzzle that cannot be read, and why.
    Refused(&'static str),
    /// A title, a header, or nothing that belongs here.
    Words,
}

impl Line {
    pub fn unlabeled(cells: Vec<Token>) -> Line {
        let label = String::new();
        Line::Puzzle { cells, label }
    }
}
