//! Making a puzzle: draft one, change it where two solutions differ until only one is left, and then
//! take away the clues that it can spare.

use quadrille_core::{Error, Solution, Solver, Uniqueness};

use super::{Clue, Genre, Mark, Pencil};
use crate::error::PuzzleError;

/// The rows and columns of a puzzle that is made.
const SIDES: std::ops::RangeInclusive<usize> = 5..=50;
/// Changes to one draft, for each of its cells: finishing a good one, against keeping to a bad one.
const CHANGES_PER_CELL: usize = 8;

/// A puzzle in the making.
pub(super) struct Draft {
    /// It begins with empty cells.
    pub puzzle: Pencil,
    /// Per cell: whatever the genre keeps of the solution that it has in mind. It begins as zeros.
    pub hidden: Vec<usize>,
    pub random: fastrand::Rng,
}

impl Draft {
    /// This cell, or one of the eight around it.
    pub fn near(&mut self, cell: usize) -> usize {
        let way = [(); 2].map(|()| self.random.isize(-1..=1));
        self.puzzle.step(cell, way).unwrap_or(cell)
    }

    pub fn shuffled_cells(&mut self) -> Vec<usize> {
        let mut cells = Vec::from_iter(0..self.hidden.len());
        self.random.shuffle(&mut cells);
        cells
    }
}

/// Makes puzzles of one genre and size.
///
/// ```
/// use quadrille::puzzles::pencil::Setter;
///
/// let puzzle = Setter::new("masyu", 6, 7)?.generate(1);
/// assert_eq!(puzzle.model().count(), 1);
/// # Ok::<(), quadrille::puzzles::PuzzleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setter(Pencil);

impl Setter {
    /// `genre` is a name, and may have a number as in a file.
    ///
    /// # Errors
    ///
    /// If there is no such genre, a side is not from 5 to 50, or the genre has no puzzle of this shape.
    pub fn new(genre: &str, rows: usize, columns: usize) -> Result<Setter, PuzzleError> {
        let usual = Genre::named(genre).ok().filter(|it| it.parameter.is_some());
        let title = usual.map_or(genre.to_owned(), |_| format!("{genre} {}", (rows + 1) / 5));
        let blank = Pencil::of_title(&title).map_err(PuzzleError::new)?;
        if !(SIDES.contains(&rows) && SIDES.contains(&columns)) {
            let why = format!("a side must be from {} to {}", SIDES.start(), SIDES.end());
            return Err(PuzzleError::new(why));
        }
        let cells = vec![Clue::Empty; rows * columns];
        let blank = Pencil {
            rows,
            columns,
            cells,
            ..blank
        };
        (blank.genre.can_be_made)(&blank).map_err(PuzzleError::new)?;
        Ok(Setter(blank))
    }

    /// A puzzle that has one solution. A seed gives the same one each time in any one release.
    pub fn generate(&self, seed: u64) -> Pencil {
        let puzzle = self.generate_with(seed, |mut solver| solver.unique());
        puzzle.expect("a query with no limit cannot fail")
    }

    /// Like [`generate`](Self::generate), but each search is made by `unique`, which can set limits
    /// before it calls [`Solver::unique`].
    ///
    /// # Errors
    ///
    /// The first that `unique` gives.
    pub fn generate_with(
        &self,
        seed: u64,
        mut unique: impl FnMut(Solver<'_>) -> Result<Uniqueness, Error>,
    ) -> Result<Pencil, Error> {
        let mut random = fastrand::Rng::with_seed(seed);
        loop {
            let mut draft = Draft {
                puzzle: self.0.clone(),
                hidden: vec![0; self.0.cells.len()],
                random: random.fork(),
            };
            if settle(&mut draft, &mut unique)? {
                thin(&mut draft, &mut unique)?;
                return Ok(draft.puzzle);
            }
        }
    }
}

type Unique<'a> = &'a mut dyn FnMut(Solver<'_>) -> Result<Uniqueness, Error>;

/// Says whether the draft came to have one solution.
fn settle(draft: &mut Draft, unique: Unique<'_>) -> Result<bool, Error> {
    let genre = draft.puzzle.genre;
    (genre.draft)(draft);
    for _ in 0..CHANGES_PER_CELL * draft.hidden.len() {
        let model = draft.puzzle.model();
        let (one, other) = match unique(model.solver())? {
            Uniqueness::Multiple(one, other) => (one, other),
            answer => return Ok(answer != Uniqueness::None),
        };
        // Spoiling only one of them leaves the other.
        let marks_of = |own: &Solution, rest: &Solution| {
            let options = own.iter().filter(|it| rest.binary_search(it).is_err());
            Vec::from_iter(options.filter_map(|&option| *model.label(option)))
        };
        let marks = [marks_of(&one, &other), marks_of(&other, &one)].into_iter();
        let mut marks = marks.max_by_key(Vec::len).unwrap_or_default();
        draft.random.shuffle(&mut marks);
        let Pencil { rows, columns, .. } = draft.puzzle;
        // Solutions of a large grid differ in many places, each of which needs a change.
        for mark in marks.iter().take(1 + marks.len() / 16) {
            let cell = match *mark {
                Mark::Lines([from, to], _) => {
                    let [row, column] = [0, 1].map(|axis| (from[axis] + to[axis]) / 4);
                    row.min(rows - 1) * columns + column.min(columns - 1)
                }
                Mark::Shade(cell) | Mark::Star(cell) | Mark::Digit(cell, _) => cell,
            };
            (genre.vary)(draft, cell);
        }
    }
    Ok(false)
}

fn thin(draft: &mut Draft, unique: Unique<'_>) -> Result<(), Error> {
    for cell in draft.shuffled_cells() {
        let puzzle = &mut draft.puzzle;
        let clue = puzzle.cells[cell];
        puzzle.cells[cell] = (puzzle.genre.without)(clue);
        if puzzle.cells[cell] != clue
            && !matches!(unique(puzzle.model().solver())?, Uniqueness::Unique(_))
        {
            puzzle.cells[cell] = clue;
        }
    }
    Ok(())
}
