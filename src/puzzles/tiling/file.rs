//! Tiling files: a board and pieces in ASCII art, under keyword lines.

use std::str::FromStr;

use super::board::Board;
use super::build::TilingBuilder;
use super::geometry::Art;
use super::piece::Piece;
use crate::puzzles::error::PuzzleError;

/// The longest tiling file.
const MOST_BYTES: usize = 1 << 24;

/// What the art being read is of.
enum Subject {
    Board,
    Piece { name: String, copies: String },
}

#[derive(Default)]
struct Parser {
    board: Option<Board>,
    pieces: Vec<Piece>,
    rotate: Option<bool>,
    flip: Option<bool>,
    /// With the line of its keyword.
    drawing: Option<(usize, Subject, Art)>,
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

impl Parser {
    fn line(&mut self, number: usize, line: &str) -> Result<(), PuzzleError> {
        let line = line.split("//").next().unwrap_or_default();
        let words = Vec::from_iter(line.split_whitespace());
        let Some(&keyword) = words.first() else {
            return Ok(());
        };
        if words == ["layer"] || keyword.starts_with(['#', '.', '?', 'X', 'x']) {
            let outside = || {
                PuzzleError::new(
                    "art belongs under a line `board` or `piece NAME`; comments start with //",
                )
            };
            return self.drawing.as_mut().ok_or_else(outside)?.2.add(line);
        }
        self.end_drawing()?;
        match words[..] {
            ["board"] => self.drawing = Some((number, Subject::Board, Art::default())),
            ["board", size] => set_once(&mut self.board, "board", size.parse()?)?,
            ["piece", name] | ["piece", name, _] => {
                let piece = Subject::Piece {
                    name: name.into(),
                    copies: words.get(2).unwrap_or(&"1").to_string(),
                };
                self.drawing = Some((number, piece, Art::default()));
            }
            ["pieces", set] => self.pieces.extend(Piece::built_in(set)?),
            ["pieces", set, copies] => {
                for piece in Piece::built_in(set)? {
                    self.pieces.push(piece.parse_copies(copies)?);
                }
            }
            ["rotate", word] => set_once(&mut self.rotate, "rotate", switch(word)?)?,
            ["flip", word] => set_once(&mut self.flip, "flip", switch(word)?)?,
            _ => {
                let forms = "`board [SIZE]`, `piece NAME [COPIES]`, `pieces SET [COPIES]`, \
                             `rotate on|off` or `flip on|off`";
                return Err(PuzzleError::new(format!("expected art, {forms}")));
            }
        }
        Ok(())
    }

    fn end_drawing(&mut self) -> Result<(), PuzzleError> {
        let Some((line, subject, art)) = self.drawing.take() else {
            return Ok(());
        };
        let added = match subject {
            Subject::Board => art
                .finish()
                .and_then(|cells| set_once(&mut self.board, "board", Board::of(cells))),
            Subject::Piece { name, copies } => Piece::of(name, art)
                .and_then(|piece| piece.parse_copies(&copies))
                .map(|piece| self.pieces.push(piece)),
        };
        added.map_err(|error| error.on(line))
    }
}

fn parse(
    lines: impl Iterator<Item = Result<impl AsRef<str>, PuzzleError>>,
) -> Result<TilingBuilder, PuzzleError> {
    let mut parser = Parser::default();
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
        parser
            .line(number, line.as_ref())
            .map_err(|error| error.on(number))?;
    }
    parser.end_drawing()?;
    let board = parser
        .board
        .ok_or_else(|| PuzzleError::new("there is no line `board`"))?;
    let builder = TilingBuilder::new(board)
        .pieces(parser.pieces)
        .rotate(parser.rotate.unwrap_or(true));
    Ok(parser.flip.into_iter().fold(builder, TilingBuilder::flip))
}

impl FromStr for TilingBuilder {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<TilingBuilder, PuzzleError> {
        let lines = text.trim_start_matches('\u{feff}').lines();
        parse(lines.flat_map(|line| line.split('\r')).map(Ok))
    }
}

#[cfg(feature = "files")]
impl TilingBuilder {
    /// Reads a tiling file of at most 16 MiB: UTF-8, or UTF-16 with a byte-order mark. Needs the
    /// `files` feature.
    ///
    /// # Errors
    ///
    /// Names the line and the cause of the first fault.
    pub fn read(input: impl std::io::Read) -> Result<TilingBuilder, PuzzleError> {
        parse(super::super::lines::Lines::new(input))
    }
}
