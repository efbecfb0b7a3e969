//! Tiling files: a board and pieces in ASCII art, under keyword lines.
//!
//! The lines `grid` and `colors` say how art is read. They are looked for first, so that lines may
//! come in any order.

use std::collections::HashMap;
use std::str::FromStr;

use super::art::{Art, Notation};
use super::board::{Board, Wrap};
use super::build::TilingBuilder;
use super::lattice::{self, Lattice, Point};
use super::piece::Piece;
use super::placements::{self, MOST_ENTRIES};
use super::start::Request;
use super::stop::Stop;
use crate::error::PuzzleError;
#[cfg(feature = "files")]
use crate::lines::Lines;
use crate::text::{lines_of, quoted};

/// The longest tiling file.
const MOST_BYTES: usize = 1 << 24;

/// Each keyword, and the form of its line.
const FORMS: [(&str, &str); 9] = [
    ("board", "board [SIZE]"),
    (
        "piece",
        "piece NAME [COPIES] [rotate on|off] [flip on|off] [cost N]",
    ),
    (
        "pieces",
        "pieces SET [COPIES] [rotate on|off] [flip on|off] [cost N]",
    ),
    ("place", "place NAME [CELLS]"),
    ("grid", "grid square|triangle|hex"),
    ("wrap", "wrap none|cylinder|torus"),
    ("colors", "colors LETTERS"),
    ("rotate", "rotate on|off"),
    ("flip", "flip on|off"),
];

/// Words that may be meant as one color, where each character is one.
const COLOR_NAMES: &str = "black blue brown gray green grey orange pink purple red white yellow";

/// What the art being read is of.
enum Subject<'a> {
    Board,
    Piece { name: &'a str, rules: Vec<&'a str> },
    Place { name: &'a str },
}

/// A line `place`. It is read once the board is known.
enum Place<'a> {
    Named(&'a str),
    Drawn(&'a str, Art<'a>),
}

#[derive(Default)]
struct Parser<'a> {
    notation: Notation<'a>,
    /// The names of colors that the line `colors` spells out.
    color_words: Vec<&'a str>,
    board: Option<Board>,
    /// Where the board's origin is in its drawing, and that drawing's indent.
    frame: (Point, i32),
    pieces: Vec<Piece>,
    piece_cells: usize,
    sets: HashMap<String, Vec<Piece>>,
    /// Each with its line.
    places: Vec<(usize, Place<'a>)>,
    wrap: Option<Wrap>,
    rotate: Option<bool>,
    flip: Option<bool>,
    /// With the line of its keyword.
    drawing: Option<(usize, Subject<'a>, Art<'a>)>,
}

/// Sets what may be given only once.
fn set_once<T>(slot: &mut Option<T>, keyword: &str, value: T) -> Result<(), PuzzleError> {
    match slot.replace(value) {
        Some(_) => Err(PuzzleError::new(format!("{keyword} is given twice"))),
        None => Ok(()),
    }
}

fn switch(word: &str) -> Result<bool, PuzzleError> {
    match word {
        "on" | "yes" => Ok(true),
        "off" | "no" => Ok(false),
        _ => Err(PuzzleError::new(format!(
            "expected on or off, not {word:?}"
        ))),
    }
}

fn form_of(keyword: &str) -> Option<&'static str> {
    let known = FORMS.iter().find(|&&(known, _)| known == keyword);
    known.map(|&(_, form)| form)
}

fn misformed(keyword: &str) -> PuzzleError {
    PuzzleError::new(match form_of(keyword) {
        Some(form) => format!("expected `{form}`"),
        None => {
            let keywords = FORMS.map(|(keyword, _)| keyword).join(", ");
            let word = quoted(keyword);
            format!("expected art, or a line that starts with one of: {keywords}; not {word}")
        }
    })
}

/// Gives a piece what its line says after the name.
fn with_rules(mut piece: Piece, keyword: &str, mut rules: &[&str]) -> Result<Piece, PuzzleError> {
    if let [copies, others @ ..] = rules
        && !["rotate", "flip", "cost"].contains(copies)
    {
        piece = piece.parse_copies(copies)?;
        rules = others;
    }
    let mut given = [None; 3];
    for rule in rules.chunks(2) {
        let (slot, ruled) = match *rule {
            ["rotate", word] => (0, piece.rotate(switch(word)?)),
            ["flip", word] => (1, piece.flip(switch(word)?)),
            ["cost", word] => {
                let fault = |_| PuzzleError::new(format!("{word:?} is not a cost, such as 3"));
                (2, piece.cost(word.parse().map_err(fault)?))
            }
            _ => return Err(misformed(keyword)),
        };
        set_once(&mut given[slot], rule[0], ())?;
        piece = ruled;
    }
    Ok(piece)
}

impl<'a> Parser<'a> {
    fn line(
        &mut self,
        number: usize,
        line: &'a str,
        stop: &mut Stop<'_>,
    ) -> Result<(), PuzzleError> {
        stop.check(line.len())?;
        let words = Vec::from_iter(line.split_whitespace());
        if words.is_empty() {
            let mut drawing = self.drawing.iter_mut();
            return drawing.try_for_each(|(_, _, art)| art.add(line));
        }
        if self.is_art(line, &words) {
            if let Some(word) = words.iter().find(|word| self.color_words.contains(word)) {
                let why = "each character is a cell, so give each color one letter";
                return Err(PuzzleError::new(format!("{word:?} is not one cell: {why}")));
            }
            let outside = || {
                PuzzleError::new(
                    "art belongs under a line `board` or `piece NAME`; comments start with //",
                )
            };
            return self.drawing.as_mut().ok_or_else(outside)?.2.add(line);
        }
        self.end_drawing()?;
        let mut begin = |subject| self.drawing = Some((number, subject, Art::new(self.notation)));
        match words[..] {
            ["board"] => begin(Subject::Board),
            ["board", size] => {
                let board = Board::from_size(self.notation.lattice, size)?;
                set_once(&mut self.board, "board", board)?;
            }
            ["piece", name, ref rules @ ..] => {
                let rules = rules.to_vec();
                begin(Subject::Piece { name, rules });
            }
            ["pieces", set, ref rules @ ..] => self.add_set(set, rules, stop)?,
            ["place", name] => begin(Subject::Place { name }),
            ["place", _, ..] => {
                let text = &line.trim_start()["place".len()..];
                self.places.push((number, Place::Named(text)));
            }
            ["wrap", word] => set_once(&mut self.wrap, "wrap", word.parse()?)?,
            ["rotate", word] => set_once(&mut self.rotate, "rotate", switch(word)?)?,
            ["flip", word] => set_once(&mut self.flip, "flip", switch(word)?)?,
            ["grid", _] | ["colors", _, ..] => {}
            _ => return Err(misformed(words[0])),
        }
        Ok(())
    }

    /// Within a drawing, a row that starts with a stray character is art too, so that the error can
    /// name that character.
    fn is_art(&self, line: &str, words: &[&str]) -> bool {
        let is_stray = || self.drawing.is_some() && (words.len() == 1 || line.contains(['#', '?']));
        form_of(words[0]).is_none()
            && (matches!(words, ["layer"] | ["first", ..])
                || words[0].starts_with(|symbol| self.notation.is_symbol(symbol))
                || is_stray())
    }

    fn add_set(
        &mut self,
        name: &str,
        rules: &[&str],
        stop: &mut Stop<'_>,
    ) -> Result<(), PuzzleError> {
        let key = name.to_ascii_lowercase();
        if !self.sets.contains_key(&key) {
            self.sets.insert(key.clone(), Piece::set_named(name, stop)?);
        }
        for index in 0..self.sets[&key].len() {
            let piece = self.sets[&key][index].clone();
            stop.check(piece.shape.len())?;
            self.add_piece(with_rules(piece, "pieces", rules)?)?;
        }
        Ok(())
    }

    fn add_piece(&mut self, piece: Piece) -> Result<(), PuzzleError> {
        self.piece_cells += piece.shape.len();
        if self.piece_cells > MOST_ENTRIES {
            return Err(placements::too_many_entries());
        }
        self.pieces.push(piece);
        Ok(())
    }

    fn end_drawing(&mut self) -> Result<(), PuzzleError> {
        match self.drawing.take() {
            Some((line, subject, art)) => {
                let added = self.add_drawing(line, subject, art);
                added.map_err(|error| error.on(line))
            }
            None => Ok(()),
        }
    }

    fn add_drawing(
        &mut self,
        line: usize,
        subject: Subject<'a>,
        art: Art<'a>,
    ) -> Result<(), PuzzleError> {
        let lattice = self.notation.lattice;
        match subject {
            Subject::Board => {
                let drawing = art.finish()?;
                let indent = drawing.indent;
                let (board, origin) = Board::drawn(lattice, drawing)?;
                self.frame = (origin, indent);
                set_once(&mut self.board, "board", board)
            }
            Subject::Piece { name, rules } => {
                let piece = Piece::from_cells(name, lattice, art.finish()?.cells)?;
                self.add_piece(with_rules(piece, "piece", &rules)?)
            }
            Subject::Place { name } => {
                self.places.push((line, Place::Drawn(name, art)));
                Ok(())
            }
        }
    }

    fn finish(mut self) -> Result<TilingBuilder, PuzzleError> {
        self.end_drawing()?;
        let board = self.board;
        let board = board.ok_or_else(|| PuzzleError::new("there is no line `board`"))?;
        let mut requests = Vec::new();
        for (line, place) in self.places {
            let request = place.read(board.lattice(), self.frame);
            requests.push(Request {
                line: Some(line),
                ..request.map_err(|error| error.on(line))?
            });
        }
        let mut builder = TilingBuilder::new(board)
            .pieces(self.pieces)
            .wrap(self.wrap.unwrap_or_default())
            .rotate(self.rotate.unwrap_or(true));
        builder.requests = requests;
        Ok(self.flip.into_iter().fold(builder, TilingBuilder::flip))
    }
}

impl Place<'_> {
    fn read(
        self,
        lattice: Lattice,
        (origin, indent): (Point, i32),
    ) -> Result<Request, PuzzleError> {
        match self {
            Place::Named(text) => Request::parse(lattice, text),
            Place::Drawn(name, art) => {
                let cells = art.finish_like(indent)?.cells.into_iter();
                Ok(Request {
                    name: name.into(),
                    points: cells
                        .map(|cell| lattice::subtract(cell.point, origin))
                        .collect(),
                    line: None,
                })
            }
        }
    }
}

/// The text of the lines with their comments cut off.
fn join(
    lines: impl Iterator<Item = Result<impl AsRef<str>, PuzzleError>>,
) -> Result<String, PuzzleError> {
    let mut text = String::new();
    let mut bytes = 0;
    for (number, line) in (1..).zip(lines) {
        let line = line?;
        bytes += line.as_ref().len() + 1;
        if bytes > MOST_BYTES {
            let message = format!(
                "the file is larger than the limit of {} MiB",
                MOST_BYTES >> 20
            );
            return Err(PuzzleError::at(number, message));
        }
        text += line.as_ref().split("//").next().unwrap_or_default();
        text.push('\n');
    }
    Ok(text)
}

/// The file's lattice, which must suit one that is `expected`.
fn lattice_of(text: &str, expected: Option<Lattice>) -> Result<Lattice, PuzzleError> {
    let mut stated = None;
    for (number, line) in (1..).zip(text.lines()) {
        let ["grid", word] = Vec::from_iter(line.split_whitespace().take(3))[..] else {
            continue;
        };
        let on_line = |error: PuzzleError| error.on(number);
        let lattice: Lattice = word.parse().map_err(on_line)?;
        set_once(&mut stated, "grid", lattice).map_err(on_line)?;
        if let Some(other) = expected.filter(|other| other.shared_with(lattice).is_none()) {
            let message = format!(
                "the grid is of {}, not {}",
                lattice.plural(),
                other.plural()
            );
            return Err(PuzzleError::at(number, message));
        }
    }
    Ok(stated.or(expected).unwrap_or_default())
}

/// The words of the line `colors`.
fn colors_of(text: &str, lattice: Lattice) -> Result<Vec<&str>, PuzzleError> {
    let mut stated = None;
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = line.split_whitespace();
        if words.next() == Some("colors") {
            let colors = Vec::from_iter(words);
            let notation = Notation {
                lattice,
                colors: &colors.concat(),
            };
            let checked = notation.check();
            let set = checked.and_then(|()| set_once(&mut stated, "colors", colors));
            set.map_err(|error| error.on(number))?;
        }
    }
    Ok(stated.unwrap_or_default())
}

fn parse(
    text: &str,
    expected: Option<Lattice>,
    stop: &mut Stop<'_>,
) -> Result<TilingBuilder, PuzzleError> {
    let lattice = lattice_of(text, expected)?;
    let mut color_words = colors_of(text, lattice)?;
    let colors = &color_words.concat();
    color_words.retain(|word| {
        COLOR_NAMES
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(word))
    });
    let mut parser = Parser {
        notation: Notation { lattice, colors },
        color_words,
        ..Parser::default()
    };
    for (number, line) in (1..).zip(text.lines()) {
        parser
            .line(number, line, stop)
            .map_err(|error| error.on(number))?;
    }
    parser.finish()
}

impl FromStr for TilingBuilder {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<TilingBuilder, PuzzleError> {
        parse(&join(lines_of(text))?, None, &mut Stop::default())
    }
}

#[cfg(feature = "files")]
impl TilingBuilder {
    /// Reads a tiling file of at most 16 MiB: UTF-8, or UTF-16 with a byte-order mark. Needs the
    /// `files` feature.
    ///
    /// # Errors
    ///
    /// Names the line and the cause of a fault.
    pub fn read(input: impl std::io::Read) -> Result<TilingBuilder, PuzzleError> {
        parse(&join(Lines::new(input))?, None, &mut Stop::default())
    }

    /// Like [`read`](Self::read), for a file that is on this lattice and need not say so.
    ///
    /// # Errors
    ///
    /// As for `read`, and if the file names another lattice.
    pub fn read_on(
        lattice: Lattice,
        input: impl std::io::Read,
    ) -> Result<TilingBuilder, PuzzleError> {
        parse(
            &join(Lines::new(input))?,
            Some(lattice),
            &mut Stop::default(),
        )
    }

    /// Like [`read`](Self::read), but gives `None` soon after `stop` is true. A file that names a
    /// large built-in set takes seconds. Given a `lattice`, the file need not say that it is on it.
    ///
    /// # Errors
    ///
    /// As for `read`, and if the file names another lattice.
    pub fn read_until(
        lattice: Option<Lattice>,
        input: impl std::io::Read,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Option<TilingBuilder>, PuzzleError> {
        Stop::when(&mut stop, |stop| {
            parse(&join(Lines::new(input))?, lattice, stop)
        })
    }
}
