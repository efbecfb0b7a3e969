//! Pencil puzzles on a square grid, such as Slitherlink and Kakuro.
//!
//! A [`Pencil`] is parsed from text or from a puzz.link address. Its model labels options with the
//! [`Mark`]s that a solver would draw. `docs/pencil.md` has the forms, and how to add a genre.
//!
//! ```
//! use quadrille::puzzles::pencil::Pencil;
//!
//! let puzzle: Pencil = "hashi\n2 . 3\n. . .\n. . 1".parse()?;
//! let model = puzzle.model();
//! assert_eq!(model.count(), 1);
//! let solution = model.first().expect("it has one");
//! print!("{}", puzzle.draw(model.labels(&solution).flatten()));
//! # Ok::<(), quadrille::puzzles::PuzzleError>(())
//! ```

mod draw;
mod file;
mod generate;
mod genres;
mod link;

use quadrille_core::{KeyedBuilder, Model};

pub use generate::Setter;
use genres::Genre;

/// The most rows or columns.
const MOST_SIDE: usize = 100;

/// A row and a column, counted in half cells from the top left corner. Both are odd for the middle
/// of a cell, and both even for a corner.
pub type Place = [usize; 2];

/// What a solver draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// One line or two, to the right or downward.
    Lines([Place; 2], usize),
    /// A dark cell. Cells are numbered from 0, row after row.
    Shade(usize),
    /// A star in a cell.
    Star(usize),
    /// A cell, and its digit.
    Digit(usize, usize),
}

/// What is printed in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Clue {
    Empty,
    Number(usize),
    /// A number that is not told.
    Unknown,
    White,
    Black,
    /// With the sums down and across, or 0 for none.
    Block([usize; 2]),
    Region(usize),
}

impl Clue {
    const BLOCK: Clue = Clue::Block([0, 0]);
}

/// An item's kind, and two numbers.
type Key = (&'static str, usize, usize);
type Builder = KeyedBuilder<Key, Option<Mark>>;

/// One puzzle. It prints as the text that it parses from.
#[derive(Clone, Debug)]
pub struct Pencil {
    genre: &'static Genre,
    /// The number after the genre's name, if it takes one.
    parameter: usize,
    rows: usize,
    columns: usize,
    cells: Vec<Clue>,
}

impl Pencil {
    /// The name of its genre, such as `star-battle`.
    pub fn genre(&self) -> &'static str {
        self.genre.names[0]
    }

    /// Its rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// A model with one solution for each of the puzzle's.
    pub fn model(&self) -> Model<Option<Mark>> {
        let mut builder = Model::builder().keyed();
        (self.genre.model)(self, &mut builder);
        let model = builder.build().expect("a genre's model is well formed");
        model.into_model()
    }

    fn place(&self, cell: usize) -> Place {
        [cell / self.columns, cell % self.columns].map(|it| 2 * it + 1)
    }

    /// The cell so many rows down and columns to the right, unless that is off the grid.
    fn step(&self, cell: usize, [down, right]: [isize; 2]) -> Option<usize> {
        let row = (cell / self.columns).checked_add_signed(down)?;
        let column = (cell % self.columns).checked_add_signed(right)?;
        (row < self.rows && column < self.columns).then_some(row * self.columns + column)
    }

    /// The cells from this one to the edge in some direction, without itself.
    fn ray(&self, cell: usize, way: [isize; 2]) -> impl Iterator<Item = usize> {
        std::iter::successors(self.step(cell, way), move |&cell| self.step(cell, way))
    }

    fn neighbors(&self, cell: usize) -> impl Iterator<Item = usize> {
        WAYS.into_iter().filter_map(move |way| self.step(cell, way))
    }

    /// The four corners of a cell, or its four sides.
    fn around(&self, cell: usize, ways: [[isize; 2]; 4]) -> [Place; 4] {
        ways.map(|way| moved(self.place(cell), way, 1))
    }

    /// The cells that a cell reaches through those that it `passes`, each with its distance.
    fn flood(&self, start: usize, passes: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
        let mut is_seen = vec![false; self.cells.len()];
        is_seen[start] = true;
        let (mut reached, mut done) = (vec![(start, 0)], 0);
        while let Some(&(cell, distance)) = reached.get(done) {
            let new = |&next: &usize| passes(next) && !std::mem::replace(&mut is_seen[next], true);
            reached.extend(
                self.neighbors(cell)
                    .filter(new)
                    .map(|it| (it, distance + 1)),
            );
            done += 1;
        }
        reached
    }
}

/// Down, right, up and left, and the four diagonals.
const WAYS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const CORNERS: [[isize; 2]; 4] = [[1, 1], [-1, 1], [-1, -1], [1, -1]];

/// A place that would be above or left of the grid comes out far beyond it.
fn moved(place: Place, way: [isize; 2], times: isize) -> Place {
    [0, 1].map(|axis| place[axis].wrapping_add_signed(times * way[axis]))
}
