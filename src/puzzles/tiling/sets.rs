//! The built-in sets of pieces.
//!
//! The shapes of n cells are grown from those of n − 1 by adding a neighbor, and each is kept as
//! the least of its images. A few sets have customary names and hands, which tables give.

use std::collections::HashSet;

use super::cell::Cell;
use super::lattice::{Lattice, Motion};
use super::piece::Piece;
use super::shape::{self, Shape};
use super::stop::Stop;
use crate::error::PuzzleError;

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

/// Per family: how its names end, its lattice, and the most cells of a piece. That keeps the
/// largest set to about a second's work.
const FAMILIES: [(&str, Lattice, usize); 4] = [
    ("ominoes", Lattice::Square, 12),
    ("iamonds", Lattice::Triangle, 12),
    ("hexes", Lattice::Hex, 10),
    ("cubes", Lattice::Cube, 8),
];

/// How the names start, from one cell on. The last vowel gives way to that of an ending.
const PREFIXES: [&[&str]; 12] = [
    &["mono", "mon"],
    &["di", "d"],
    &["tri", "tr"],
    &["tetra", "tetr"],
    &["penta", "pent"],
    &["hexa", "hex"],
    &["hepta", "hept"],
    &["octa", "oct"],
    &["nona", "non", "ennea", "enne"],
    &["deca", "dec"],
    &["undeca", "undec", "hendeca", "hendec"],
    &["dodeca", "dodec"],
];

/// Which images of a shape are the same piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Freedom {
    Free,
    OneSided,
    Fixed,
}

const FREEDOMS: [(&str, Freedom); 3] = [
    ("free-", Freedom::Free),
    ("one-sided-", Freedom::OneSided),
    ("fixed-", Freedom::Fixed),
];

impl Piece {
    /// A built-in set: the 7 pieces of `soma`, or all polyforms of one size by their usual name,
    /// such as `pentominoes`, `hexiamonds`, `tetrahexes` or `pentacubes`. Pieces of one or two
    /// cells come in any number, and the others once each.
    ///
    /// A flat shape and its mirror image are one piece, and a polycube and its mirror image are
    /// two. With `free-` before the name they are one, which may be flipped. With `one-sided-` they
    /// are two, which may not. With `fixed-` each orientation is a piece, which may not be turned.
    ///
    /// ```
    /// use quadrille::puzzles::tiling::Piece;
    ///
    /// assert_eq!(Piece::built_in("hexominoes")?.len(), 35);
    /// assert_eq!(Piece::built_in("one-sided-hexiamonds")?.len(), 19);
    /// assert_eq!(Piece::built_in("pentacubes")?.len(), 29);
    /// # Ok::<(), quadrille::puzzles::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such set. Polyominoes and polyiamonds have up to 12 cells, polyhexes 10 and
    /// polycubes 8.
    pub fn built_in(name: &str) -> Result<Vec<Piece>, PuzzleError> {
        Piece::set_named(name, &mut Stop::default())
    }

    /// Like [`built_in`](Self::built_in), but gives `None` soon after `stop` is true. The largest
    /// sets take seconds to make.
    ///
    /// # Errors
    ///
    /// As for `built_in`.
    pub fn built_in_until(
        name: &str,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Option<Vec<Piece>>, PuzzleError> {
        Stop::when(&mut stop, |stop| Piece::set_named(name, stop))
    }

    pub(super) fn set_named(name: &str, stop: &mut Stop<'_>) -> Result<Vec<Piece>, PuzzleError> {
        let spelled = name.to_ascii_lowercase().replace([' ', '_'], "-");
        if spelled == "soma" {
            return from_table(SOMA);
        }
        let stated = |&(start, freedom)| Some((spelled.strip_prefix(start)?, Some(freedom)));
        let (family, freedom) = FREEDOMS.iter().find_map(stated).unwrap_or((&spelled, None));
        let (lattice, size) = lattice_and_size(family, name)?;
        let free = match (lattice, size) {
            (Lattice::Square, 2) => from_table(&[("D", "##")])?,
            (Lattice::Square, 4) => from_table(TETROMINOES)?,
            (Lattice::Square, 5) => from_table(PENTOMINOES)?,
            _ => generated(lattice, size, stop)?,
        };
        let motions = lattice.motions();
        let mut pieces = Vec::new();
        for piece in free {
            stop.check(size * motions.len())?;
            pieces.extend(kinds(piece, lattice, &motions, freedom)?);
        }
        let copies = if size <= 2 { 0..=usize::MAX } else { 1..=1 };
        let counted = pieces.into_iter().map(|piece| piece.copies(copies.clone()));
        Ok(counted.collect())
    }
}

fn lattice_and_size(family: &str, name: &str) -> Result<(Lattice, usize), PuzzleError> {
    for (ending, lattice, most) in FAMILIES {
        let names = |prefixes: &&[&str]| {
            let start = family.strip_suffix(ending);
            start.is_some_and(|start| prefixes.contains(&start))
        };
        match PREFIXES.iter().position(names) {
            Some(index) if index < most => return Ok((lattice, index + 1)),
            Some(_) => {
                return Err(PuzzleError::new(format!(
                    "{name:?} is past the limit of {most} {} for a built-in set",
                    lattice.plural()
                )));
            }
            None => {}
        }
    }
    Err(PuzzleError::new(format!(
        "{name:?} is not dominoes, soma or another built-in set, such as pentominoes, hexiamonds, \
         tetrahexes, pentacubes or one-sided-hexominoes"
    )))
}

fn from_table(set: Set) -> Result<Vec<Piece>, PuzzleError> {
    set.iter()
        .map(|&(name, art)| Piece::from_art(name, &art.replace('/', "\n")))
        .collect()
}

/// The free shapes of one size, in order. Their names end with the size, so that sets can be mixed.
fn generated(
    lattice: Lattice,
    size: usize,
    stop: &mut Stop<'_>,
) -> Result<Vec<Piece>, PuzzleError> {
    let motions = lattice.motions();
    let mut shapes = vec![vec![Cell::from([0, 0])]];
    for _ in 1..size {
        let mut larger = HashSet::new();
        for shape in &shapes {
            let around = shape.iter().flat_map(|cell| lattice.neighbors(cell.point));
            let mut free =
                Vec::from_iter(around.map(Cell::from).filter(|cell| !shape.contains(cell)));
            free.sort_unstable();
            free.dedup();
            for cell in free {
                let grown = [&shape[..], &[cell]].concat();
                stop.check(grown.len() * motions.len())?;
                larger.extend(images(lattice, &motions, &grown).min());
            }
        }
        shapes = Vec::from_iter(larger);
    }
    shapes.sort_unstable();
    let piece = |(index, shape)| {
        stop.check(size)?;
        Piece::from_cells(format!("{}{size}", letters(index)), lattice, shape)
    };
    shapes.into_iter().enumerate().map(piece).collect()
}

fn images(lattice: Lattice, motions: &[Motion], shape: &[Cell]) -> impl Iterator<Item = Shape> {
    motions
        .iter()
        .map(move |&motion| shape::moved(lattice, motion, shape))
}

/// A to Z, then AA, AB and so on.
fn letters(index: usize) -> String {
    let start = (index / 26).checked_sub(1).map(letters);
    format!(
        "{}{}",
        start.unwrap_or_default(),
        char::from(b'A' + (index % 26) as u8)
    )
}

/// The pieces that a free one stands for. Its mirror image has its name in lower case, and its
/// fixed images are numbered.
fn kinds(
    piece: Piece,
    lattice: Lattice,
    motions: &[Motion],
    freedom: Option<Freedom>,
) -> Result<Vec<Piece>, PuzzleError> {
    match freedom.or((lattice == Lattice::Cube).then_some(Freedom::OneSided)) {
        None => Ok(vec![piece]),
        Some(Freedom::Free) => Ok(vec![piece.flip(true)]),
        Some(Freedom::OneSided) => {
            let mirrored = shape::moved(lattice, motions[1], &piece.shape);
            let mut rotations = motions.iter().filter(|motion| !motion.mirrors());
            let has_twin =
                rotations.all(|&motion| shape::moved(lattice, motion, &piece.shape) != mirrored);
            let twin = Piece::from_cells(piece.name().to_lowercase(), lattice, mirrored)?;
            let both = [Some(piece), has_twin.then_some(twin)]
                .into_iter()
                .flatten();
            let ruled = |piece: Piece| {
                if freedom.is_some() {
                    piece.flip(false)
                } else {
                    piece
                }
            };
            Ok(both.map(ruled).collect())
        }
        Some(Freedom::Fixed) => {
            let mut shapes = Vec::from_iter(images(lattice, motions, &piece.shape));
            shapes.sort_unstable();
            shapes.dedup();
            let fixed = |(number, shape): (usize, Shape)| {
                let name = format!("{}.{number}", piece.name());
                Ok(Piece::from_cells(name, lattice, shape)?
                    .rotate(false)
                    .flip(false))
            };
            (1..).zip(shapes).map(fixed).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_sets_are_the_generated_ones() {
        let lattice = Lattice::Square;
        let motions = lattice.motions();
        for (table, size) in [(TETROMINOES, 4), (PENTOMINOES, 5)] {
            let least = |piece: Piece| images(lattice, &motions, &piece.shape).min().unwrap();
            let mut named = Vec::from_iter(from_table(table).unwrap().into_iter().map(least));
            named.sort();
            let generated = generated(lattice, size, &mut Stop::default()).unwrap();
            assert!(generated.iter().map(|piece| &piece.shape).eq(&named));
        }
    }
}
