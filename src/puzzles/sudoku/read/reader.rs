//! The records of an input, read as they are asked for.

use std::io::{Chain, Cursor, Read};
use std::sync::Arc;

use super::exchange::{self, LONGEST_JSON};
use super::opensudoku;
use super::parser::Parser;
use super::record::Record;
use super::variant::Variant;
use crate::error::PuzzleError;
use crate::lines::Lines;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::file::is_header;
use crate::sudoku::rules::{SudokuBuilder, is_side};

/// Streams the puzzles of a file, in any of the forms in `docs/sudoku.md`, in bounded memory. Needs
/// the `files` feature.
///
/// A bad record is an error that names its line, and reading goes on after it. In a variant, and
/// after a rule that stands outside one, it goes on at the next header. A variant's records have [rules](Record::rules) of their own.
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
    /// Those that were given for all puzzles.
    rules: Option<Arc<SudokuBuilder>>,
    /// It takes the lines in place of the parser.
    variant: Option<Variant>,
    /// The lines of a JSON object that is still open.
    json: exchange::Object,
    skips_drawings: bool,
}

impl<R: Read> Reader<R> {
    /// A reader that tells forms, sizes and alphabets from the content.
    pub fn new(input: R) -> Reader<R> {
        Reader {
            unopened: Some(input),
            lines: None,
            parser: Parser::default(),
            rules: None,
            variant: None,
            json: exchange::Object::default(),
            skips_drawings: false,
        }
    }

    /// Reads every puzzle in this alphabet.
    pub fn alphabet(mut self, alphabet: Alphabet) -> Reader<R> {
        self.parser.set_alphabet(alphabet);
        self
    }

    /// Gives every puzzle these rules. One of another size, or with rules of its own, is an error.
    pub fn rules(mut self, rules: SudokuBuilder) -> Reader<R> {
        self.rules = Some(Arc::new(rules));
        self
    }

    /// Reads a puzzle of f-puzzles without its lines, shapes and texts that belong to no rule. By
    /// default they refuse it, since they may stand for a rule that is stated only in words.
    pub fn skip_drawings(mut self, are_skipped: bool) -> Reader<R> {
        self.skips_drawings = are_skipped;
        self
    }

    fn take_line(&mut self, number: usize, text: &str) {
        if self.variant.is_some() || !self.json.add(number, text) {
            self.take_text(number, text);
        } else if self.json.depth <= 0 || self.json.text.len() > LONGEST_JSON {
            self.end_json();
        }
    }

    fn end_json(&mut self) {
        let exchange::Object { line, text, .. } = std::mem::take(&mut self.json);
        if exchange::is_fpuzzles(&text) {
            self.take_text(line, &text);
        } else {
            (line..)
                .zip(text.lines())
                .for_each(|(number, text)| self.take_text(number, text));
        }
    }

    fn take_text(&mut self, number: usize, text: &str) {
        const TWICE: &str = "this puzzle has rules of its own, but others were given for all";
        if self.variant.is_none()
            && let Some(record) =
                exchange::read(number, text, self.parser.alphabet, self.skips_drawings)
        {
            let twice = self
                .rules
                .as_ref()
                .map(|_| Err(PuzzleError::at(number, TWICE)));
            return self.parser.add_whole(twice.unwrap_or(record));
        } else if is_header(text) {
            self.end_part();
            let variant = Variant::new(number, self.parser.alphabet);
            self.variant = Some(variant);
            if self.rules.is_some() {
                return self.refuse(PuzzleError::at(number, TWICE));
            }
        }
        match &mut self.variant {
            Some(variant) => variant.take(number, text, &mut self.parser.queue),
            None => self.parser.take(number, text),
        }
    }

    fn refuse(&mut self, error: PuzzleError) {
        match &mut self.variant {
            Some(variant) => variant.refuse(error, &mut self.parser.queue),
            None => self.parser.refuse(error),
        }
    }

    /// Ends a variant, or what came before the first.
    fn end_part(&mut self) {
        match self.variant.take() {
            Some(variant) => variant.finish(&mut self.parser.queue),
            None => self.parser.finish(),
        }
        self.parser.queue.release();
    }

    fn open(&mut self, mut input: R) -> Result<(), PuzzleError> {
        // Content alone cannot tell a prime size, or the alphabet of a large killer's few clues.
        let needs_side = |rules: &Arc<SudokuBuilder>| {
            (4..=25).contains(&rules.side)
                && (!is_side(rules.side) || rules.side > 9 && !rules.cages.is_empty())
        };
        let rules = self.rules.clone().filter(needs_side);
        self.variant = rules.map(|rules| Variant::of(rules, self.parser.alphabet));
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
        while self.parser.queue.ready.is_empty()
            && let Some(lines) = &mut self.lines
        {
            if lines.may_wait() && !self.parser.queue.held.is_empty() {
                break;
            }
            match (lines.next(), lines.number) {
                (Some(Ok(text)), number) => self.take_line(number, &text),
                (Some(Err(error)), _) => {
                    self.end_json();
                    self.refuse(error);
                }
                (None, _) => {
                    self.end_json();
                    self.end_part();
                    self.lines = None;
                }
            }
        }
        if self.parser.queue.ready.is_empty() {
            self.parser.queue.release();
        }
        let record = self.parser.queue.ready.pop_front()?;
        match &self.rules {
            Some(rules) => Some(record.and_then(|record| record.under(rules))),
            None => Some(record),
        }
    }
}
