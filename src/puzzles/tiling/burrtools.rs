//! BurrTools' `.xmpuzzle` files: XML, usually gzipped, with shapes and then problems that name them.

use std::io::Read;

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::{Board, Cell, Lattice, Piece, Tiling, TilingBuilder};
use crate::error::PuzzleError;
use crate::text::{quoted, unescape};

/// The longest XML that is read. Saved solutions make most of a long one.
const MOST_BYTES: u64 = 32 << 20;
const MOST_DEPTH: usize = 500;
const GZIP: [u8; 2] = [0x1f, 0x8b];
/// The board's colors from 1. Those of pieces are never shown, and are other characters.
const COLORS: &str = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz@$";

/// The problems of a BurrTools file on the cubic grid.
///
/// What BurrTools calls their assemblies is [`Tiling::count_distinct`]. Nothing here tests whether an
/// assembly comes apart.
#[derive(Clone, Debug)]
pub struct BurrTools {
    root: Element,
}

#[derive(Clone, Debug, Default)]
struct Element {
    name: String,
    line: usize,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    /// The root, without the solutions that were saved in it.
    fn parse(xml: &str) -> Result<Element, PuzzleError> {
        let mut open = vec![Element::default()];
        let (mut line, mut counted) = (1, 0);
        for token in Tokenizer::from(xml) {
            let invalid = |it: xmlparser::Error| {
                PuzzleError::at(
                    it.pos().row as usize,
                    format!("this is not valid XML: {it}"),
                )
            };
            let last = open.len() - 1;
            match token.map_err(invalid)? {
                Token::ElementStart { .. } if last == MOST_DEPTH => {
                    return Err(open[last].fault("is nested too deeply"));
                }
                Token::ElementStart { local, span, .. } => {
                    line += xml[std::mem::replace(&mut counted, span.start())..span.start()]
                        .matches('\n')
                        .count();
                    open.push(Element {
                        name: local.to_string(),
                        line,
                        ..Element::default()
                    });
                }
                Token::Attribute { local, value, .. } => open[last]
                    .attributes
                    .push((local.to_string(), unescape(&value))),
                Token::Text { text } => open[last].text += text.trim(),
                Token::ElementEnd {
                    end: ElementEnd::Close(_, name),
                    ..
                } if name.as_str() != open[last].name => {
                    return Err(open[last].fault(format!("is closed by {}", quoted(&name))));
                }
                Token::ElementEnd {
                    end: ElementEnd::Close(..) | ElementEnd::Empty,
                    ..
                } => {
                    let done = open.remove(last);
                    if !open.iter().any(|it| it.name == "solutions") {
                        open[last - 1].children.push(done);
                    }
                }
                _ => {}
            }
        }
        let last = open.pop().unwrap_or_default();
        match last.children.first() {
            _ if !open.is_empty() => Err(last.fault("is never closed, so the file is cut short")),
            Some(root) if root.name == "puzzle" => Ok(root.clone()),
            _ => Err(PuzzleError::new(
                "this is no file of BurrTools: its root is not <puzzle>",
            )),
        }
    }

    fn fault(&self, what: impl std::fmt::Display) -> PuzzleError {
        PuzzleError::at(
            self.line,
            format!("the element {} {what}", quoted(&self.name)),
        )
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |it| it.name == name)
    }

    fn within<'a>(&'a self, list: &'a str, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.all(list).flat_map(move |it| it.all(name))
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        let found = self
            .attributes
            .iter()
            .find(|it| it.0 == name && !it.1.is_empty());
        found.map(|it| it.1.as_str())
    }

    fn number(&self, name: &str, otherwise: Option<usize>) -> Result<usize, PuzzleError> {
        let number = self
            .attribute(name)
            .map_or(otherwise, |it| it.parse::<u16>().ok().map(usize::from));
        number.ok_or_else(|| self.fault(format!("needs a number up to 65535 as its {name:?}")))
    }

    /// Those of a `voxel`. Each is `#`, `+` if it is variable, or `_`, and then any color.
    fn cells(&self, color: impl Fn(usize) -> Option<char>) -> Result<Vec<Cell>, PuzzleError> {
        let [columns, rows, layers] = [
            self.number("x", None)?,
            self.number("y", None)?,
            self.number("z", None)?,
        ];
        let count = columns as u64 * rows as u64 * layers as u64;
        let states = self.text.matches(['#', '+', '_']);
        let mut colors = self.text.split(['#', '+', '_']);
        if self.number("type", None)? != 0
            || colors.next() != Some("")
            || states.clone().count() as u64 != count
        {
            return Err(self.fault(format!("must have type 0, and {count} cells")));
        }
        let mut cells = Vec::new();
        for (at, (state, digits)) in states.zip(colors).enumerate().filter(|it| it.1.0 != "_") {
            // Its y goes up, and rows go down.
            let point = [
                rows - 1 - at / columns % rows,
                at % columns,
                at / columns / rows,
            ];
            let mut cell = Cell::from(point.map(|it| it as i32));
            match format!("0{digits}").parse::<usize>() {
                Ok(number @ ..64) => cell.color = number.checked_sub(1).and_then(&color),
                _ => {
                    return Err(self.fault(format!(
                        "has {} where a color up to 63 may be",
                        quoted(digits)
                    )));
                }
            }
            cells.push(if state == "+" { cell.optional() } else { cell });
        }
        Ok(cells)
    }
}

impl BurrTools {
    /// Whether a file that starts with these bytes is such a file, rather than a tiling file.
    pub fn is_start(bytes: &[u8]) -> bool {
        bytes.starts_with(&GZIP) || bytes.iter().find(|it| it.is_ascii_graphic()) == Some(&b'<')
    }

    /// Reads a file, gzipped or not.
    ///
    /// # Errors
    ///
    /// If it cannot be read, has more than 32 MiB of XML, or is on another grid.
    pub fn read(mut input: impl Read) -> Result<BurrTools, PuzzleError> {
        let unread = |error: std::io::Error| PuzzleError::new(error.to_string());
        let (mut start, mut bytes) = (Vec::new(), Vec::new());
        (&mut input)
            .take(2)
            .read_to_end(&mut start)
            .map_err(unread)?;
        let input = start.chain(input);
        let input: Box<dyn Read> = match start == GZIP {
            true => Box::new(flate2::read::MultiGzDecoder::new(input)),
            false => Box::new(input),
        };
        if input
            .take(MOST_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(unread)? as u64
            > MOST_BYTES
        {
            let why = format!(
                "it has more than the limit of {} MiB of XML; save it without its solutions",
                MOST_BYTES >> 20
            );
            return Err(PuzzleError::new(why));
        }
        // It saves names and comments in whatever encoding its system has.
        let xml = String::from_utf8_lossy(&bytes);
        let root = Element::parse(xml.trim_start_matches('\u{feff}').trim_start())?;
        for grid in root.all("gridType") {
            let grids = [
                "triangular prisms",
                "spheres",
                "rhombic tetrahedra",
                "tetrahedra and octahedra",
            ];
            if let Some(other) = grid.number("type", None)?.checked_sub(1) {
                let name = grids.get(other).unwrap_or(&"an unknown kind");
                return Err(PuzzleError::at(
                    grid.line,
                    format!("the grid is of {name}, and only cubes are read"),
                ));
            }
        }
        Ok(BurrTools { root })
    }

    /// The name of each problem, which may be empty.
    pub fn problems(&self) -> Vec<&str> {
        let problems = self.root.within("problems", "problem");
        problems
            .map(|it| it.attribute("name").unwrap_or(""))
            .collect()
    }

    /// The problem at a position from 0. A piece has its shape's name, or else one such as `S2`.
    ///
    /// # Errors
    ///
    /// If there is no such problem, it names a shape that is missing or misspelled, or it limits its holes.
    pub fn problem(&self, position: usize) -> Result<TilingBuilder, PuzzleError> {
        let missing = || {
            PuzzleError::new(format!(
                "there is no problem {}: the file has {}",
                position + 1,
                self.problems().len()
            ))
        };
        let problem = self
            .root
            .within("problems", "problem")
            .nth(position)
            .ok_or_else(missing)?;
        let shapes = Vec::from_iter(self.root.within("shapes", "voxel"));
        let shape = |user: &Element| {
            let id = user.number("id", None).ok().filter(|&id| id < shapes.len());
            id.map(|id| (id, shapes[id]))
                .ok_or_else(|| user.fault("names no shape"))
        };
        let has_colors = self.root.within("colors", "color").next().is_some();
        let of_board = |color: usize| COLORS.chars().nth(color).filter(|_| has_colors);
        let of_piece = |color: usize| char::from_u32(0x100 + color as u32);
        let (_, result) = shape(
            problem
                .all("result")
                .next()
                .ok_or_else(|| problem.fault("has no result"))?,
        )?;
        let board = Board::from_cells(Lattice::Cube, result.cells(of_board)?);
        let mut board = board.map_err(|error| error.on(result.line))?;
        for pair in problem.within("bitmap", "pair") {
            board.fits.push([
                of_piece(pair.number("piece", None)?),
                of_board(pair.number("result", None)?),
            ]);
        }
        board.fits.sort_unstable();
        let mut pieces = Vec::new();
        for part in problem.within("shapes", "shape") {
            let (id, voxel) = shape(part)?;
            let count = part.number("count", Some(1))?;
            let copies = part.number("min", Some(count))?..=part.number("max", Some(count))?;
            let name = voxel
                .attribute("name")
                .map_or(format!("S{}", id + 1), str::to_owned);
            let piece = Piece::from_cells(name, Lattice::Cube, voxel.cells(of_piece)?);
            pieces.push(piece.map_err(|error| error.on(voxel.line))?.copies(copies));
        }
        // With a fixed set of pieces the number of holes is fixed too, and BurrTools ignores the limit.
        let variable = board.cells.iter().filter(|cell| cell.is_optional).count();
        if pieces.iter().any(|it| it.least < it.most)
            && problem.number("maxHoles", Some(variable))? < variable
        {
            return Err(problem.fault("limits its holes by \"maxHoles\", which is not supported"));
        }
        Ok(Tiling::builder(board).pieces(pieces))
    }
}
