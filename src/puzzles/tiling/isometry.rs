//! The rigid motions that take every tiling to a tiling, found from the geometry alone.
//!
//! One qualifies if it maps the board onto itself, with its colors, its optional cells and its
//! placed pieces, and the pieces onto the pieces. Where pieces may not be flipped, a reflection
//! turns a piece into its mirror twin, if the set has one, as Soma's does.
//!
//! A wrapped board can have as many slides as cells, so the group is not listed. Each member is one
//! *turn*, of which there is at most one for each motion of the lattice, and then a slide. The
//! slides are the multiples of two.

use std::collections::HashMap;
use std::convert::Infallible;
use std::str::FromStr;

use quadrille_symmetry::{Orbits, term_classes};

use super::lattice::{self, Motion, Point};
use super::shape::{self, Shape};
use super::{Placement, Tiling};
use crate::error::PuzzleError;

/// Which tilings are the same, for [`Tiling::distinct`]. It parses from `all` or `rotations`.
/// Sliding around a cylinder or a torus counts as a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Those that a rotation or a reflection turns into each other.
    #[default]
    All,
    /// Those that a rotation turns into each other, so that mirror images count apart. A flat
    /// puzzle is only rotated within its plane.
    Rotations,
}

impl FromStr for Symmetry {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Symmetry, PuzzleError> {
        match name.to_ascii_lowercase().as_str() {
            "all" => Ok(Symmetry::All),
            "rotations" => Ok(Symmetry::Rotations),
            _ => Err(PuzzleError::new(format!(
                "{name:?} is not all or rotations"
            ))),
        }
    }
}

/// A motion about the origin, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Isometry {
    motion: Motion,
    /// It is wrapped, so that equal isometries compare equal.
    shift: Point,
}

impl Isometry {
    const NONE: Isometry = Isometry {
        motion: Motion::NONE,
        shift: [0; 3],
    };

    fn new(tiling: &Tiling, motion: Motion, shift: Point) -> Isometry {
        let shift = tiling.board.wrapped(shift);
        Isometry { motion, shift }
    }

    fn after(self, first: Isometry, tiling: &Tiling) -> Isometry {
        let shift = lattice::add(self.motion.of_step(first.shift), self.shift);
        Isometry::new(tiling, self.motion.after(first.motion), shift)
    }

    /// The cell that a point goes to, if there is one.
    pub fn cell(self, tiling: &Tiling, point: Point) -> Option<usize> {
        let turned = tiling.lattice.apply(self.motion, point);
        tiling.board.index(lattice::add(turned, self.shift))
    }

    /// Where it takes a placement, if it keeps the board and does this to the pieces.
    pub fn placement(self, tiling: &Tiling, pieces: &[usize], placement: &Placement) -> Placement {
        let image = |&cell: &usize| self.cell(tiling, tiling.board.cells[cell].point);
        let mut cells = Vec::from_iter(placement.cells.iter().filter_map(image));
        cells.sort_unstable();
        let piece = pieces[placement.piece];
        Placement { piece, cells }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub isometry: Isometry,
    /// Per piece, and then for the gap: its image.
    pub pieces: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Isometries {
    /// The first moves nothing. Each keeps the first cell in place if any with its motion does.
    pub turns: Vec<Turn>,
    /// Each with how many of its multiples are needed, counting zero.
    pub slides: [(Isometry, usize); 2],
}

impl Isometries {
    pub fn of(tiling: &Tiling, symmetry: Symmetry) -> Isometries {
        let finder = Finder::new(tiling);
        let [rows, columns] = finder.periods();
        let same = Vec::from_iter(0..=tiling.pieces.len());
        let slide = |row, column| Isometry::new(tiling, Motion::NONE, [row, column, 0]);
        let slides_by = |row, column| finder.qualifies(slide(row, column), &same);
        let divisors = |period: i32| (1..period).filter(move |step| period % step == 0);
        let across = divisors(columns).find(|&step| slides_by(0, step));
        let across = across.unwrap_or(columns);
        let mut steps = divisors(rows).flat_map(|row| (0..across).map(move |column| (row, column)));
        let down = steps.find(|&(row, column)| slides_by(row, column));
        let (down, aside) = down.unwrap_or((rows, 0));
        let motions = tiling.lattice.motions().into_iter();
        let allowed = motions.filter(|motion| symmetry == Symmetry::All || !motion.mirrors());
        let turns = allowed.filter_map(|motion| finder.turn(motion, [down, across, 1]));
        let unless_whole = |slide, count: i32| match count {
            1 => (Isometry::NONE, 1),
            _ => (slide, count as usize),
        };
        Isometries {
            turns: turns.collect(),
            slides: [
                unless_whole(slide(down, aside), rows / down),
                unless_whole(slide(0, across), columns / across),
            ],
        }
    }

    pub fn len(&self) -> usize {
        self.turns.len() * self.slides[0].1 * self.slides[1].1
    }

    /// What a member does to the pieces.
    pub fn pieces(&self, member: Isometry) -> &[usize] {
        let turn = self
            .turns
            .iter()
            .find(|turn| turn.isometry.motion == member.motion);
        &turn.expect("each member starts with a turn").pieces
    }

    /// The members that move something, in classes that leave equally many tilings unchanged: one
    /// of each, and its size. Which they are, and their order, is part of the checkpoint format.
    pub fn classes(&self, tiling: &Tiling) -> Vec<(Isometry, u64)> {
        let mut members = Vec::from_iter(self.turns.iter().map(|turn| turn.isometry));
        let generators = [&members[..], &self.slides.map(|(slide, _)| slide)].concat();
        for (slide, count) in self.slides {
            for earlier in 0..members.len() * (count - 1) {
                members.push(slide.after(members[earlier], tiling));
            }
        }
        let numbers: HashMap<Isometry, usize> = members.iter().copied().zip(0..).collect();
        let mut conjugates = Orbits::new(members.len());
        let product = |one: Isometry, other| numbers[&one.after(other, tiling)];
        for &member in &members {
            for &other in &generators {
                conjugates.join([product(member, other)], |_| product(other, member));
            }
        }
        let product =
            |one: usize, other: usize| Ok::<_, Infallible>(product(members[one], members[other]));
        let Ok(classes) = term_classes(members.len(), conjugates, product);
        Vec::from_iter(
            classes[1..]
                .iter()
                .map(|&(first, size)| (members[first], size)),
        )
    }
}

/// What a symmetry must keep of a cell: its color, and whether it is optional or covered. A hole
/// has none.
type CellKind = Option<(Option<char>, bool, bool)>;

struct Finder<'a> {
    tiling: &'a Tiling,
    /// The points of the rarest kind, at which a wrong isometry soonest shows.
    rare: Vec<Point>,
}

impl<'a> Finder<'a> {
    fn new(tiling: &'a Tiling) -> Finder<'a> {
        let mut by_kind = HashMap::<CellKind, Vec<Point>>::new();
        for point in shape::points(tiling.board.tile) {
            let kind = kind(tiling, tiling.board.index(point));
            by_kind.entry(kind).or_default().push(point);
        }
        let rare = by_kind.into_values().min_by_key(Vec::len);
        let rare = rare.unwrap_or_default();
        Finder { tiling, rare }
    }

    /// The rows and the columns around the board, or 1 where it does not wrap.
    fn periods(&self) -> [i32; 2] {
        let board = &self.tiling.board;
        [0, 1].map(|axis| {
            if board.wraps(axis) {
                board.tile[axis]
            } else {
                1
            }
        })
    }

    fn qualifies(&self, isometry: Isometry, pieces: &[usize]) -> bool {
        let tiling = self.tiling;
        let keeps = |point: Point| {
            kind(tiling, isometry.cell(tiling, point)) == kind(tiling, tiling.board.index(point))
        };
        let stays = |placed| {
            tiling
                .start
                .has(&isometry.placement(tiling, pieces, placed))
        };
        self.rare.iter().copied().all(keeps)
            && tiling.board.cells.iter().all(|cell| keeps(cell.point))
            && tiling.start.placements.iter().all(stays)
    }

    /// An isometry with this motion, if one qualifies. Any shift is a slide away from one within
    /// `leeway` of another.
    fn turn(&self, motion: Motion, leeway: Point) -> Option<Turn> {
        let Tiling { board, lattice, .. } = self.tiling;
        for axis in (0..2).filter(|&axis| board.wraps(axis)) {
            let mut around = [0; 3];
            around[axis] = board.tile[axis];
            if board.wrapped(motion.of_step(around)) != [0; 3] {
                return None;
            }
        }
        let pieces = move_pieces(self.tiling, motion)?;
        let turned = |point| lattice.apply(motion, point);
        let corner = shape::corner(*lattice, board.cells.iter().map(|cell| turned(cell.point)));
        let first = board.cells[0].point;
        let keeping = Some(lattice::subtract(first, turned(first)));
        let keeping = keeping.filter(|shift| lattice.is_shift(*shift));
        let aligning = shape::points(leeway).map(|shift| lattice::subtract(shift, corner));
        let shifts = keeping.into_iter().chain(aligning);
        let mut isometries = shifts.map(|shift| Isometry::new(self.tiling, motion, shift));
        let isometry = isometries.find(|&isometry| self.qualifies(isometry, &pieces))?;
        Some(Turn { isometry, pieces })
    }
}

fn kind(tiling: &Tiling, cell: Option<usize>) -> CellKind {
    let index = cell?;
    let cell = tiling.board.cells[index];
    Some((cell.color, cell.is_optional, tiling.start.covers(index)))
}

/// Among pieces that are alike in all but name, the first goes to the first, and so on.
fn move_pieces(tiling: &Tiling, motion: Motion) -> Option<Vec<usize>> {
    let mut alike: HashMap<(&[Shape], usize, usize), Vec<usize>> = HashMap::new();
    for (index, (piece, shapes)) in tiling.pieces.iter().zip(&tiling.orientations).enumerate() {
        alike
            .entry((shapes, piece.least, piece.most))
            .or_default()
            .push(index);
    }
    let mut images = Vec::from_iter(0..=tiling.pieces.len());
    for (&(shapes, least, most), pieces) in &alike {
        let image = |shape: &Shape| shape::moved(tiling.lattice, motion, shape);
        let mut moved = Vec::from_iter(shapes.iter().map(image));
        moved.sort_unstable();
        let twins = alike
            .get(&(&moved[..], least, most))
            .filter(|twins| twins.len() == pieces.len())?;
        for (&piece, &twin) in pieces.iter().zip(twins) {
            images[piece] = twin;
        }
    }
    Some(images)
}
