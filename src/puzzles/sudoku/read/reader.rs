//! The records of an input, read as they are asked for.

use std::io::{Chain, Cursor, Read};

use super::opensudoku;
use super::parser::Parser;
use super::record::Record;
use crate::puzzles::error::PuzzleError;
use crate::puzzles::lines::Lines;
use crate::puzzles::sudoku::alphabet::Alphabet;

/// Streams the puzzles of a file, in any of the forms in `docs/sudoku.md`, in bounded memory. Needs
/// the `files` feature.
///
/// A bad record is an error that names its line, and reading goes on after it.
///
/// ```
/// use quadrille::puzzles::sudoku::Reader;
///
/// let file = "Grid 01\n0004\n0400\n2003\n4020\n";
/// let record = Reader::new(file.as_bytes()).next().expect("there is one")?;
/// assert_eq!((record.label(), record.puzzle().side()), (Some("Grid 01"), 4));
/// # Ok::<(), quadrille::puzzles::PuzzleError>(())
/// ```
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Reader<R> {
    unopened: Option<R>,
    lines: Option<Lines<Chain<Cursor<Vec<u8>>, R>>>,
    parser: Parser,
}

impl<R: Read> Reader<R> {
    /// A reader that tells forms, sizes and alphabets from the content.
    pub fn new(input: R) -> Reader<R> {
        Reader {
            unopened: Some(input),
            lines: None,
            parser: Parser::default(),
        }
    }

    /// Reads every puzzle in this alphabet.
    pub fn alphabet(mut self, alphabet: Alphabet) -> Reader<R> {
        self.parser.set_alphabet(alphabet);
        self
    }

    fn open(&mut self, mut input: R) -> Result<(), PuzzleError> {
        let mut bytes = Vec::new();
        match opensudoku::sniff(&mut input, &mut bytes) {
            Ok(true) => opensudoku::read(&bytes, |number, line| {
                self.parser.add_one_line(number, line)
            })?,
            Ok(false) => self.lines = Some(Lines::new(Cursor::new(bytes).chain(input))),
            Err(error) => return Err(PuzzleError::new(error.to_string())),
        }
        Ok(())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, PuzzleError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(input) = self.unopened.take()
            && let Err(error) = self.open(input)
        {
            self.parser.refuse(error);
        }
        let parser = &mut self.parser;
        while let Some(lines) = self.lines.as_mut().filter(|_| parser.ready.is_empty()) {
            match lines.next() {
                Some(Ok(text)) => parser.take(lines.number, &text),
                Some(Err(error)) => parser.refuse(error),
                None => {
                    parser.finish();
                    self.lines = None;
                }
            }
        }
        parser.ready.pop_front()
    }
}
