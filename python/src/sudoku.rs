//! The Sudoku kit. Python keeps rules as their parts or as a variant file's text, and a grid as the
//! bytes of its cells.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyTuple;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{Alphabet, Grid, Reader, Statement, Sudoku, SudokuBuilder};

use crate::answers::value_error;
use crate::files;
use crate::problem::Problem;
use crate::query::{Query, Settings};
use crate::source::Source;

type Cell = (usize, usize);
/// The cells that pencil marks restrict, each with its candidates.
type Marks = Vec<(Cell, Vec<u8>)>;
/// The text of its rules if it has any, its cells, and its marks.
type Puzzle = (Option<String>, Vec<u8>, Marks);
/// Whether it is a jigsaw, its largest cage, its markings, and whether it is symmetric.
type Design = (bool, Option<usize>, Vec<(String, usize)>, bool);

#[derive(FromPyObject)]
pub struct Parts {
    side: usize,
    boxes: Option<(usize, usize)>,
    regions: Option<Vec<usize>>,
    cages: Vec<(usize, Vec<Cell>)>,
    markings: Vec<(String, Vec<usize>, Vec<Cell>)>,
    diagonals: bool,
    windows: bool,
    anti_knight: bool,
    anti_king: bool,
}

#[pyclass(frozen, module = "quadrille._native")]
pub struct SudokuRules(Arc<Sudoku>);

#[pymethods]
impl SudokuRules {
    #[staticmethod]
    fn from_parts(py: Python<'_>, parts: Parts) -> PyResult<SudokuRules> {
        let mut builder = Sudoku::builder(parts.side);
        if let Some((rows, columns)) = parts.boxes {
            builder = builder.boxes(rows, columns);
        }
        if let Some(regions) = parts.regions {
            builder = builder.jigsaw(regions);
        }
        for (sum, cells) in parts.cages {
            builder = builder.cage(sum, cells);
        }
        for (name, numbers, cells) in parts.markings {
            builder = builder.mark(&name, numbers, cells);
        }
        if parts.diagonals {
            builder = builder.diagonals();
        }
        if parts.windows {
            builder = builder.windows();
        }
        if parts.anti_knight {
            builder = builder.anti_knight();
        }
        if parts.anti_king {
            builder = builder.anti_king();
        }
        SudokuRules::build(py, builder)
    }

    #[staticmethod]
    fn from_text(py: Python<'_>, text: &str) -> PyResult<SudokuRules> {
        SudokuRules::build(py, text.parse().map_err(value_error)?)
    }

    fn regions(&self) -> Vec<Vec<Cell>> {
        self.0.regions()
    }

    fn cages(&self) -> Vec<(usize, Vec<Cell>)> {
        let cages = self.0.cages();
        cages.map(|(sum, cells)| (sum, cells.to_vec())).collect()
    }

    fn problem(&self, cells: &[u8], marks: Marks) -> PyResult<Problem> {
        let mut puzzle = grid(cells)?;
        for (cell, digits) in marks {
            puzzle.restrict(cell, digits).map_err(value_error)?;
        }
        Ok(Source::Sudoku(Arc::clone(&self.0), puzzle).into())
    }

    /// Each is a kind, its cells, and what that kind needs.
    fn statements<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let convert = |statement| match statement {
            Statement::Different(cells) => ("different", cells).into_pyobject(py),
            Statement::Sum(terms, sum) => {
                let (cells, factors): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
                ("sum", cells, factors, sum).into_pyobject(py)
            }
            Statement::Pair(cells, allowed) => ("pair", cells, allowed).into_pyobject(py),
            Statement::Word(cells, steps, accepting) => {
                ("word", cells, steps, accepting).into_pyobject(py)
            }
        };
        self.0.statements().into_iter().map(convert).collect()
    }

    fn draw(&self, cells: &[u8]) -> PyResult<String> {
        Ok(self.0.draw_with_rules(&grid(cells)?, &Alphabet::default()))
    }

    fn svg(&self, clues: &[u8], solution: Option<&[u8]>) -> PyResult<String> {
        let solution = solution.map(grid).transpose()?;
        let alphabet = Alphabet::default();
        Ok(self.0.svg(&grid(clues)?, solution.as_ref(), &alphabet))
    }

    fn to_file(&self, cells: &[u8]) -> PyResult<String> {
        Ok(self.0.to_file(&grid(cells)?, &Alphabet::default()))
    }

    /// A new puzzle's cells, and the text of its rules if they are new too.
    fn generate(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        seed: u64,
        design: Design,
    ) -> PyResult<Option<(Option<String>, Vec<u8>)>> {
        let (is_jigsaw, largest_cage, markings, is_symmetric) = design;
        let markings = Vec::from_iter(markings.iter().map(|(name, count)| (&**name, *count)));
        let mut designer = self.0.designer().markings(&markings).map_err(value_error)?;
        if is_symmetric {
            designer = designer.symmetric();
        }
        if is_jigsaw {
            designer = designer.jigsaw();
        }
        if let Some(largest) = largest_cage {
            designer = designer.killer(largest);
        }
        let made = Query::run(py, settings, |query| {
            designer.generate_with(seed, |solver| query.configure(solver).first())
        })?;
        let Some((sudoku, puzzle)) = made else {
            return Ok(None);
        };
        let has_new_rules = is_jigsaw || largest_cage.is_some() || !markings.is_empty();
        let rules = has_new_rules.then(|| rules_text(&sudoku)).transpose();
        Ok(Some((rules.map_err(value_error)?, puzzle.cells().to_vec())))
    }
}

impl SudokuRules {
    fn build(py: Python<'_>, builder: SudokuBuilder) -> PyResult<SudokuRules> {
        let sudoku = py.detach(|| builder.build()).map_err(value_error)?;
        Ok(SudokuRules(Arc::new(sudoku)))
    }
}

#[derive(FromPyObject)]
pub enum Input {
    Text(PyBackedBytes),
    Path(PathBuf),
}

/// The puzzles of a text or a file, which must fit `rules` if those are given.
#[pyfunction]
pub fn read_sudokus(
    py: Python<'_>,
    input: Input,
    alphabet: Option<&str>,
    rules: Option<&SudokuRules>,
    skips_drawings: bool,
) -> PyResult<Vec<Puzzle>> {
    let source: Box<dyn Read> = match &input {
        Input::Text(text) => Box::new(&text[..]),
        Input::Path(path) => Box::new(files::open(path)?),
    };
    let mut reader = Reader::new(source).skip_drawings(skips_drawings);
    if let Some(alphabet) = alphabet {
        reader = reader.alphabet(alphabet.parse().map_err(value_error)?);
    }
    if let Some(rules) = rules {
        reader = reader.rules(rules.0.rules().clone());
    }
    let mut puzzles = Vec::new();
    // The puzzles of one variant follow each other.
    let mut latest: Option<(SudokuBuilder, String)> = None;
    for record in reader {
        py.check_signals()?;
        let record = record.map_err(value_error)?;
        let own_rules = record.rules().filter(|_| rules.is_none());
        if own_rules != latest.as_ref().map(|(builder, _)| builder) {
            latest = own_rules.map(with_text).transpose().map_err(value_error)?;
        }
        let text = latest.as_ref().map(|(_, text)| text.clone());
        let puzzle = record.puzzle();
        puzzles.push((text, puzzle.cells().to_vec(), marks(puzzle)));
    }
    Ok(puzzles)
}

fn with_text(builder: &SudokuBuilder) -> Result<(SudokuBuilder, String), PuzzleError> {
    Ok((builder.clone(), rules_text(&builder.clone().build()?)?))
}

fn rules_text(sudoku: &Sudoku) -> Result<String, PuzzleError> {
    Ok(sudoku.to_file(&Grid::empty(sudoku.side())?, &Alphabet::default()))
}

fn grid(cells: &[u8]) -> PyResult<Grid> {
    Grid::from_cells(cells).map_err(value_error)
}

fn marks(puzzle: &Grid) -> Marks {
    let side = puzzle.side();
    let empty = (0..side * side).filter(|&at| puzzle.cells()[at] == 0);
    let cells = empty.map(|at| (at / side, at % side));
    let marked = cells.filter(|&cell| puzzle.candidates(cell).count() < side);
    Vec::from_iter(marked.map(|cell| (cell, puzzle.candidates(cell).collect())))
}
