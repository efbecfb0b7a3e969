//! Pieces.

use std::fmt;
use std::ops::RangeBounds;

use super::art::{self, Art, Notation};
use super::cell::Cell;
use super::lattice::Lattice;
use super::shape::{self, Shape};
use crate::error::PuzzleError;

/// A shape with a name, and how many copies of it a tiling uses. It prints as a tiling file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    name: String,
    lattice: Lattice,
    pub(super) shape: Shape,
    pub(super) least: usize,
    pub(super) most: usize,
    rotates: Option<bool>,
    flips: Option<bool>,
    pub(super) cost: i64,
}

impl Piece {
    /// A piece that is used exactly once, drawn like a [board](super::Board::from_art).
    ///
    /// ```
    /// let corner = quadrille::puzzles::tiling::Piece::from_art("corner", "##\n#.")?.copies(..);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for a board, and if it has a `?`.
    pub fn from_art(name: impl Into<String>, art: &str) -> Result<Piece, PuzzleError> {
        Piece::from_art_on(name, Lattice::Square, "", art)
    }

    /// The same on any lattice and with colors, drawn like a [board](super::Board::from_art_on).
    ///
    /// # Errors
    ///
    /// As for a board, and if it has a `?`.
    pub fn from_art_on(
        name: impl Into<String>,
        lattice: Lattice,
        colors: &str,
        art: &str,
    ) -> Result<Piece, PuzzleError> {
        let drawing = Art::parse(Notation { lattice, colors }, art)?;
        Piece::from_cells(name, lattice, drawing.cells)
    }

    /// A piece that is used exactly once, of the cells at these coordinates.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::{Lattice, Piece};
    ///
    /// let arch = Piece::from_cells("arch", Lattice::Hex, [[0, 0], [0, 1], [1, 1]])?;
    /// assert_eq!(arch.to_string(), "piece arch 1\n# #\n   #\n");
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for a [board](super::Board::from_cells), and if a cell is optional.
    pub fn from_cells(
        name: impl Into<String>,
        lattice: Lattice,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Result<Piece, PuzzleError> {
        let (shape, _) = shape::checked(lattice, cells.into_iter().map(Into::into))?;
        if shape.iter().any(|cell| cell.is_optional) {
            return Err(PuzzleError::new(
                "only a board has cells that may stay empty",
            ));
        }
        Ok(Piece {
            name: name.into(),
            lattice: lattice.with_layers(shape::extent(lattice, &shape)[2]),
            shape,
            least: 1,
            most: 1,
            rotates: None,
            flips: None,
            cost: 0,
        })
    }

    /// Sets how many copies a tiling uses: `2..=2` for exactly two, `..=2` for up to two, `..` for
    /// any number.
    #[must_use]
    pub fn copies(self, copies: impl RangeBounds<usize>) -> Piece {
        let (least, most) = quadrille_base::bounds_of(&copies);
        Piece {
            least,
            most,
            ..self
        }
    }

    /// Sets the copies from text: a number, a range such as `0..3` that includes both ends, `2..`,
    /// or `any`.
    ///
    /// # Errors
    ///
    /// If the text is none of those.
    pub fn parse_copies(self, text: &str) -> Result<Piece, PuzzleError> {
        let range = if text == "any" { ".." } else { text };
        let (least, most) = range.split_once("..").unwrap_or((range, range));
        let number = |part: &str, otherwise| match part {
            "" => Ok(otherwise),
            _ => part.parse::<usize>(),
        };
        let least = number(least, 0);
        let most = number(most.trim_start_matches('='), usize::MAX);
        match (least, most) {
            (Ok(least), Ok(most)) if least <= most && !text.is_empty() => {
                Ok(self.copies(least..=most))
            }
            _ => Err(PuzzleError::new(format!(
                "{text:?} is not a number of copies, such as 2, 0..3 or any"
            ))),
        }
    }

    /// Says whether this piece may be rotated, whatever the
    /// [puzzle's rule](super::TilingBuilder::rotate) is.
    #[must_use]
    pub fn rotate(self, allowed: bool) -> Piece {
        Piece {
            rotates: Some(allowed),
            ..self
        }
    }

    /// Says whether this piece may be mirrored, whatever the
    /// [puzzle's rule](super::TilingBuilder::flip) is.
    #[must_use]
    pub fn flip(self, allowed: bool) -> Piece {
        Piece {
            flips: Some(allowed),
            ..self
        }
    }

    /// Sets the cost of each copy that is used, for minimizing. It is 0 by default.
    #[must_use]
    pub fn cost(self, cost: i64) -> Piece {
        Piece { cost, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is made of.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// Its cells in order, pushed against the origin.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.shape.iter().copied()
    }

    /// Whether it may be rotated, if it has a rule of its own.
    pub fn rotates(&self) -> Option<bool> {
        self.rotates
    }

    /// Whether it may be mirrored, if it has a rule of its own.
    pub fn flips(&self) -> Option<bool> {
        self.flips
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "piece {} ", self.name)?;
        match (self.least, self.most) {
            (0, usize::MAX) => write!(f, "any")?,
            (least, usize::MAX) => write!(f, "{least}..")?,
            (least, most) if least == most => write!(f, "{least}")?,
            (least, most) => write!(f, "{least}..{most}")?,
        }
        for (keyword, rule) in [("rotate", self.rotates), ("flip", self.flips)] {
            if let Some(allowed) = rule {
                write!(f, " {keyword} {}", if allowed { "on" } else { "off" })?;
            }
        }
        if self.cost != 0 {
            write!(f, " cost {}", self.cost)?;
        }
        write!(f, "\n{}", art::write(self.lattice, &self.shape))
    }
}
