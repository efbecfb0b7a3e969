//! The pieces that are on the board at the start.

use std::collections::HashMap;

use super::board::{Board, Wrap};
use super::lattice::{self, Lattice, Point};
use super::piece::Piece;
use super::shape::Shape;
use super::stop::Stop;
use super::{Placement, cell, placements};
use crate::error::PuzzleError;
use crate::text::quoted;

/// A message lists no more names of pieces than this.
const MOST_NAMES: usize = 12;

const MISFIT: &str = "no way that it may lie matches those cells";

/// Where the user has put a piece.
#[derive(Clone, Debug)]
pub(super) struct Request {
    pub name: String,
    pub points: Vec<Point>,
    /// In a file.
    pub line: Option<usize>,
}

impl Request {
    /// Reads a name, and then the names of cells.
    pub fn parse(lattice: Lattice, text: &str) -> Result<Request, PuzzleError> {
        let mut words = text.split_whitespace();
        let name = words.next().unwrap_or_default();
        let example = cell::name(lattice, [1, 2, 0]);
        let point = |word: &str| {
            cell::named(lattice, &word.to_ascii_lowercase()).ok_or_else(|| {
                PuzzleError::new(format!("{word:?} is not a cell, such as {example}"))
            })
        };
        Ok(Request {
            name: name.into(),
            points: words.map(point).collect::<Result<_, _>>()?,
            line: None,
        })
    }

    fn fault(&self, cause: &str) -> PuzzleError {
        let error = PuzzleError::new(format!("piece {:?} cannot be placed: {cause}", self.name));
        self.line.into_iter().fold(error, PuzzleError::on)
    }
}

#[derive(Clone, Debug)]
pub(super) struct StartPosition {
    pub placements: Vec<Placement>,
    /// Per piece: how many of those are of it.
    pub copies: Vec<usize>,
    /// Per cell that one of them covers: which.
    owners: HashMap<usize, usize>,
}

impl StartPosition {
    /// Of the pieces that have a request's name, it takes the first that fits and has a copy left.
    pub fn new(
        board: &Board,
        pieces: &[Piece],
        orientations: &[Vec<Shape>],
        requests: &[Request],
        stop: &mut Stop<'_>,
    ) -> Result<StartPosition, PuzzleError> {
        let mut start = StartPosition {
            placements: Vec::new(),
            copies: vec![0; pieces.len()],
            owners: HashMap::new(),
        };
        for request in requests {
            let cells = start.claim(board, pieces, request)?;
            let mut outcome = None;
            let mut has_shape = false;
            stop.check(pieces.len())?;
            for index in (0..pieces.len()).filter(|&index| pieces[index].name() == request.name) {
                let size = pieces[index].shape.len();
                if size == cells.len() && fits(board, &orientations[index], &cells, stop)? {
                    has_shape = true;
                    if start.copies[index] < pieces[index].most {
                        outcome = Some(Ok(index));
                        break;
                    }
                }
                outcome = Some(Err(match cells.len() {
                    _ if has_shape => "no copy of it is left".into(),
                    given if given != size => format!("it has {size} cells, not {given}"),
                    _ if is_colored(&pieces[index]) => format!("with its colors, {MISFIT}"),
                    _ => MISFIT.into(),
                }));
            }
            let outcome = outcome.unwrap_or_else(|| Err(no_such_piece(pieces)));
            let piece = outcome.map_err(|cause| request.fault(&cause))?;
            start.copies[piece] += 1;
            start.placements.push(Placement { piece, cells });
        }
        Ok(start)
    }

    /// Marks a request's cells as those of the next placement, and gives them in order.
    fn claim(
        &mut self,
        board: &Board,
        pieces: &[Piece],
        request: &Request,
    ) -> Result<Vec<usize>, PuzzleError> {
        let mut cells = Vec::new();
        for &point in &request.points {
            let fault = |cause: &str| {
                request.fault(&format!("{} {cause}", cell::name(board.lattice(), point)))
            };
            let cell = board.given_at(point);
            let cell = cell.ok_or_else(|| request.fault(&off_board(board, point)))?;
            if let Some(owner) = self.owners.insert(cell, self.placements.len()) {
                return Err(match self.placements.get(owner) {
                    Some(other) => fault(&format!("is under {:?}", pieces[other.piece].name())),
                    None => fault("is given twice"),
                });
            }
            cells.push(cell);
        }
        cells.sort_unstable();
        Ok(cells)
    }

    pub fn covers(&self, cell: usize) -> bool {
        self.owners.contains_key(&cell)
    }

    pub fn has(&self, placement: &Placement) -> bool {
        let owner = self.owners.get(&placement.cells[0]);
        owner.is_some_and(|&owner| self.placements[owner] == *placement)
    }

    /// Whether a placement is one of these, or is out of their way.
    pub fn allows(&self, placement: &Placement) -> bool {
        self.has(placement) || !placement.cells.iter().any(|&cell| self.covers(cell))
    }
}

fn is_colored(piece: &Piece) -> bool {
    piece.shape.iter().any(|cell| cell.color.is_some())
}

/// Lists the names, since the user did not choose those of a built-in set.
fn no_such_piece(pieces: &[Piece]) -> String {
    let shown = pieces.iter().take(MOST_NAMES);
    let names = Vec::from_iter(shown.map(|piece| quoted(piece.name()))).join(", ");
    match pieces.len() {
        ..=MOST_NAMES => format!("among {names}, there is no such piece"),
        all => format!(
            "among {names} and {} more, there is no such piece",
            all - MOST_NAMES
        ),
    }
}

/// Names the ends of the point's row, since a slanted row seldom starts at column 0.
fn off_board(board: &Board, point: Point) -> String {
    let name = |point| cell::name(board.lattice(), point);
    let cause = format!("{} is not on the board", name(point));
    let points = board.cells().map(|cell| cell.point);
    let row = Vec::from_iter(points.filter(|other| other[0] == point[0]));
    let Some((&first, &last)) = row.iter().min().zip(row.iter().max()) else {
        return cause;
    };
    let [first, last] = [first, last].map(name);
    format!("row {} runs from {first} to {last}, and {cause}", point[0])
}

/// Whether one of the shapes covers just these cells, which are in order and as many as it has.
fn fits(
    board: &Board,
    shapes: &[Shape],
    cells: &[usize],
    stop: &mut Stop<'_>,
) -> Result<bool, PuzzleError> {
    let mut firsts = Vec::from_iter(cells.iter().map(|&cell| board.cells[cell].point));
    if board.wrap == Wrap::None {
        firsts.sort_unstable();
        firsts.truncate(1);
    }
    for shape in shapes {
        for &first in &firsts {
            stop.check(shape.len())?;
            let shift = lattice::subtract(first, shape[0].point);
            let is_given = |cell: &usize| cells.binary_search(cell).is_ok();
            let under = placements::under(board, shape, shift);
            let mut covered = Vec::from_iter(under.map_while(|cell| cell.filter(is_given)));
            covered.sort_unstable();
            if board.lattice().is_shift(shift) && covered == cells {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
