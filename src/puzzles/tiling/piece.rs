//! Pieces, and the built-in sets of them.

use std::ops::{Bound, RangeBounds};

use super::geometry::{Art, Shape};
use crate::puzzles::error::PuzzleError;

/// Names and art, with `/` between rows.
type Set = &'static [(&'static str, &'static str)];

const TETROMINOES: Set = &[
    ("I", "####"),
    ("L", "..#/###"),
    ("O", "##/##"),
    ("S", ".##/##."),
    ("T", "###/.#."),
];

const PENTOMINOES: Set = &[
    ("F", ".##/##./.#."),
    ("I", "#####"),
    ("L", "...#/####"),
    ("N", "##../.###"),
    ("P", "##/##/#."),
    ("T", "###/.#./.#."),
    ("U", "#.#/###"),
    ("V", "#../#../###"),
    ("W", "#../##./.##"),
    ("X", ".#./###/.#."),
    ("Y", "..#./####"),
    ("Z", "##./.#./.##"),
];

const SOMA: Set = &[
    ("V", "##/#."),
    ("L", "###/#.."),
    ("T", "###/.#."),
    ("Z", "##./.##"),
    ("A", "##/#./layer/.#"),
    ("B", "##/#./layer/../#."),
    ("P", "##/#./layer/#."),
];

/// A shape with a name, and how many copies of it a tiling uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    name: String,
    pub(super) shape: Shape,
    pub(super) least: usize,
    pub(super) most: usize,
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
        Piece::of(name.into(), Art::parse(art)?)
    }

    /// A built-in set: `dominoes`, in any number, or one each of the 5 `tetrominoes`, the 12
    /// `pentominoes` or the 7 pieces of `soma`.
    ///
    /// # Errors
    ///
    /// If there is no such set.
    pub fn built_in(name: &str) -> Result<Vec<Piece>, PuzzleError> {
        let set = match name.to_ascii_lowercase().as_str() {
            "dominoes" => return Ok(vec![Piece::from_art("D", "##")?.copies(..)]),
            "tetrominoes" => TETROMINOES,
            "pentominoes" => PENTOMINOES,
            "soma" => SOMA,
            _ => {
                return Err(PuzzleError::new(format!(
                    "{name:?} is not dominoes, tetrominoes, pentominoes or soma"
                )));
            }
        };
        set.iter()
            .map(|&(name, art)| Piece::from_art(name, &art.replace('/', "\n")))
            .collect()
    }

    /// Sets how many copies a tiling uses: `2..=2` for exactly two, `..=2` for up to two, `..` for
    /// any number.
    #[must_use]
    pub fn copies(self, copies: impl RangeBounds<usize>) -> Piece {
        let least = match copies.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let (least, most) = match copies.end_bound() {
            Bound::Included(&most) => (least, most),
            Bound::Excluded(0) => (1, 0),
            Bound::Excluded(&above) => (least, above - 1),
            Bound::Unbounded => (least, usize::MAX),
        };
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

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn of(name: String, art: Art) -> Result<Piece, PuzzleError> {
        let (mut shape, optional): (Shape, Vec<bool>) = art.finish()?.into_iter().unzip();
        if optional.contains(&true) {
            return Err(PuzzleError::new(
                "only a board has cells that may stay empty",
            ));
        }
        shape.sort_unstable();
        Ok(Piece {
            name,
            shape,
            least: 1,
            most: 1,
        })
    }

    /// Whether any number of copies will do, so that the piece needs no item.
    pub(super) fn is_unlimited(&self) -> bool {
        (self.least, self.most) == (0, usize::MAX)
    }
}
