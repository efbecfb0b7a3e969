//! The tiling kit. Options are those of the model, which has the placements first.

use std::collections::HashSet;
use std::sync::Arc;

use pyo3::prelude::*;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::tiling::{Board, Cell, Lattice, Piece, Symmetry, Tiling, TilingBuilder};
use quadrille::{Model, OptionId, Solver};

use crate::answers::{Int, ids, numbers, value_error};
use crate::problem::Problem;
use crate::query::{Query, Settings};
use crate::source::{Bounds, Source, range};
use crate::stream::Stream;
use crate::watch::{Hooks, Watch};

type Point = [i32; 3];
/// Name, the coordinates of its cells in one row, whether it comes in any number, and its own rules
/// for rotating and flipping.
type BuiltIn = (String, Vec<u8>, bool, Option<bool>, Option<bool>);

#[derive(FromPyObject)]
enum Shape {
    Art(String),
    /// Each with its color, and whether it may stay empty.
    Cells(Vec<(Point, Option<char>, bool)>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct PieceParts {
    name: String,
    shape: Shape,
    copies: Bounds,
    cost: i64,
    rotate: Option<bool>,
    flip: Option<bool>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Parts {
    lattice: String,
    colors: String,
    board: Shape,
    /// Whether the board's text is a size, such as `6x10`.
    is_size: bool,
    pieces: Vec<PieceParts>,
    wrap: String,
    rotate: bool,
    flip: Option<bool>,
    placed: Vec<(String, Vec<Point>)>,
}

#[pyclass(frozen, module = "quadrille._native")]
pub struct TilingKit {
    tiling: Arc<Tiling>,
    points: Vec<Point>,
}

#[pymethods]
impl TilingKit {
    #[staticmethod]
    fn from_parts(py: Python<'_>, parts: Parts) -> PyResult<TilingKit> {
        TilingKit::build(py, parts.builder()?)
    }

    #[staticmethod]
    fn from_file(py: Python<'_>, content: &[u8]) -> PyResult<TilingKit> {
        let builder = watched(py, |stop| TilingBuilder::read_until(None, content, stop))?;
        TilingKit::build(py, builder)
    }

    fn problem(&self) -> Problem {
        Source::Tiling(Arc::clone(&self.tiling)).into()
    }

    /// How many coordinates tell its cells apart.
    fn axes(&self) -> usize {
        match self.tiling.board().lattice() {
            Lattice::Square | Lattice::Hex if self.points.iter().all(|point| point[2] == 0) => 2,
            _ => 3,
        }
    }

    fn placement_count(&self) -> usize {
        let options = Vec::from_iter(self.tiling.model().options());
        self.tiling.placements(&options).count()
    }

    /// The piece's name, and the cells in order.
    fn placement(&self, option: usize) -> (&str, Vec<Point>) {
        let model = self.tiling.model();
        let placement = model.label(OptionId::from_index(option));
        let mut points = Vec::from_iter(placement.cells().iter().map(|&cell| self.points[cell]));
        points.sort_unstable();
        (self.tiling.pieces()[placement.piece()].name(), points)
    }

    /// The options of the pieces that were placed at the start.
    fn placed(&self) -> Vec<usize> {
        let model = self.tiling.model();
        let placed = HashSet::<_>::from_iter(self.tiling.placed());
        numbers(&model.options_where(|placement| placed.contains(placement)))
    }

    fn draw(&self, options: Vec<usize>) -> String {
        self.tiling.draw(&Vec::from_iter(ids(&options)))
    }

    fn svg(&self, options: Vec<usize>) -> String {
        self.tiling.svg(&Vec::from_iter(ids(&options)))
    }

    fn count_distinct(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        reflects: bool,
    ) -> PyResult<Int> {
        let count = Query::run(py, settings, |query| {
            let count = |solver: Solver<'_>| query.configure(solver).count();
            self.tiling.distinct(symmetry(reflects)).count_with(count)
        });
        count.map(Int)
    }

    fn distinct_solutions(&self, settings: Option<Settings>, reflects: bool) -> Stream {
        let (query, _) = Query::new(settings);
        Stream::new(&self.problem().0, &query.watch, |source| {
            let Source::Tiling(tiling) = source else {
                unreachable!("it was made from a tiling");
            };
            let distinct = tiling.distinct(symmetry(reflects));
            let tilings = query.configure(distinct.solver()).solutions();
            Box::new(tilings.filter(move |outcome| match outcome {
                Ok(solution) => distinct.is_representative(solution),
                Err(_) => true,
            }))
        })
    }
}

impl TilingKit {
    fn build(py: Python<'_>, builder: TilingBuilder) -> PyResult<TilingKit> {
        let tiling = watched(py, |stop| builder.build_until(stop))?;
        Ok(TilingKit {
            points: tiling.board().cells().map(Cell::coordinates).collect(),
            tiling: Arc::new(tiling),
        })
    }
}

/// Does work that gives `None` soon after its test says to stop, which Ctrl-C makes it say.
fn watched<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Fn() -> bool) -> Result<Option<T>, PuzzleError> + Send,
) -> PyResult<T> {
    let watch = Watch::default();
    let work = || work(&|| watch.should_stop()).map_err(value_error);
    // A signal handler that stops it has raised its own exception.
    let outcome = watch.run(py, Hooks::default(), work)?;
    outcome.ok_or_else(|| value_error("the interpreter is shutting down"))
}

impl Parts {
    fn builder(&self) -> PyResult<TilingBuilder> {
        let lattice = self.lattice.parse().map_err(value_error)?;
        let board = match &self.board {
            Shape::Art(size) if self.is_size => Board::from_size(lattice, size),
            Shape::Art(art) => Board::from_art_on(lattice, &self.colors, art),
            Shape::Cells(cells) => Board::from_cells(lattice, cells.iter().map(cell)),
        };
        let board = board.map_err(|error| value_error(format!("the board: {error}")))?;
        let mut builder = Tiling::builder(board).rotate(self.rotate);
        builder = builder.wrap(self.wrap.parse().map_err(value_error)?);
        if let Some(is_allowed) = self.flip {
            builder = builder.flip(is_allowed);
        }
        for parts in &self.pieces {
            let refuse = |error| value_error(format!("piece '{}': {error}", parts.name));
            builder = builder.pieces([parts.piece(lattice, &self.colors).map_err(refuse)?]);
        }
        for (name, points) in &self.placed {
            builder = builder.place(name, points.iter().copied());
        }
        Ok(builder)
    }
}

impl PieceParts {
    fn piece(&self, lattice: Lattice, colors: &str) -> Result<Piece, PuzzleError> {
        let piece = match &self.shape {
            Shape::Art(art) => Piece::from_art_on(&self.name, lattice, colors, art)?,
            Shape::Cells(cells) => Piece::from_cells(&self.name, lattice, cells.iter().map(cell))?,
        };
        let mut piece = piece.copies(range(self.copies)).cost(self.cost);
        if let Some(is_allowed) = self.rotate {
            piece = piece.rotate(is_allowed);
        }
        if let Some(is_allowed) = self.flip {
            piece = piece.flip(is_allowed);
        }
        Ok(piece)
    }
}

/// The options that leave a cell empty are no pieces, so this goes by costs of 1 for the others.
pub fn count_by_pieces(
    py: Python<'_>,
    settings: Option<Settings>,
    tiling: &Tiling,
) -> PyResult<Vec<(usize, Int)>> {
    let breakdown = Query::run(py, settings, |query| {
        let model = tiling.model();
        let mut builder = Model::builder();
        let bounds = model.items().filter_map(|item| model.bounds(item));
        let items = Vec::from_iter(bounds.map(|bounds| builder.bounded(bounds)));
        for option in model.options() {
            let held = model
                .entries(option)
                .map(|entry| items[entry.item().index()]);
            builder.option_with_cost((), held, tiling.placements(&[option]).count() as i64);
        }
        let priced = builder.build().expect("it has been built once already");
        query.configure(priced.solver()).count_by_cost()
    })?;
    let counts = breakdown.iter();
    Ok(counts
        .map(|(pieces, count)| (pieces as usize, Int(count.clone())))
        .collect())
}

/// The lattice of a built-in set, and its pieces.
#[pyfunction]
pub fn built_in_pieces(py: Python<'_>, name: &str) -> PyResult<(&'static str, Vec<BuiltIn>)> {
    let pieces = watched(py, |stop| Piece::built_in_until(name, stop))?;
    let lattice = match pieces.first().map(Piece::lattice) {
        Some(Lattice::Triangle) => "triangle",
        Some(Lattice::Hex) => "hex",
        _ => "square",
    };
    let facts = |piece: &Piece| {
        let name = piece.name().to_owned();
        let coordinates = piece.cells().flat_map(Cell::coordinates);
        // A piece has a dozen cells at most, and lies against the origin.
        let points = coordinates.map(|coordinate| coordinate as u8).collect();
        let is_unlimited = *piece == piece.clone().copies(..);
        (name, points, is_unlimited, piece.rotates(), piece.flips())
    };
    Ok((lattice, pieces.iter().map(facts).collect()))
}

fn cell(&(point, color, is_optional): &(Point, Option<char>, bool)) -> Cell {
    let plain = Cell::from(point);
    let cell = color.map_or(plain, |color| plain.colored(color));
    if is_optional { cell.optional() } else { cell }
}

fn symmetry(reflects: bool) -> Symmetry {
    match reflects {
        true => Symmetry::All,
        false => Symmetry::Rotations,
    }
}
