//! From the lines of a file to puzzles.
//!
//! Nothing that could be a puzzle is skipped in silence. Words are a title beside a grid, but among
//! one-line puzzles they are an error, unless they are a header or a numbered title.

use std::collections::VecDeque;
use std::io::Read;

use super::super::lines::Lines;
use super::grid::side_of;
use super::line::{Classifier, Line, is_puzzle, is_side};
use super::rows::{Row, Rows, Taken};
use super::symbols::{Token, decode, guess_alphabet};
use super::{Alphabet, Grid, PuzzleError};

/// Lines of words that wait to be judged. Any before those are errors.
const MOST_TEXTS: usize = 1000;

/// One puzzle of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    line: usize,
    puzzle: Grid,
    label: String,
    alphabet: Alphabet,
    is_assumed: bool,
}

impl Record {
    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The clues.
    pub fn puzzle(&self) -> &Grid {
        &self.puzzle
    }

    /// The rest of the puzzle's line, or the title above its grid.
    pub fn label(&self) -> Option<&str> {
        Some(self.label.as_str()).filter(|label| !label.is_empty())
    }

    /// How the file wrote its digits.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Whether the puzzle shows too few digits to tell its alphabet, so that the usual one was
    /// assumed.
    pub fn is_alphabet_assumed(&self) -> bool {
        self.is_assumed
    }
}

/// What came last, which says whether text or pencil marks are in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Last {
    Nothing,
    OneLine,
    Grid,
}

/// Streams the puzzles of a file, in any of the forms in `docs/sudoku.md`, in constant memory.
/// Needs the `files` feature.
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
    lines: Lines<R>,
    classifier: Classifier,
    alphabet: Option<Alphabet>,
    rows: Rows,
    ready: VecDeque<Result<Record, PuzzleError>>,
    follows_gap: bool,
    /// Words since the last puzzle, with their lines. The last are a title if a grid follows.
    texts: VecDeque<(usize, String)>,
    last: Last,
    /// Once there has been a section `[Puzzle]`: whether the lines are in another one.
    skipping: Option<bool>,
}

impl<R: Read> Reader<R> {
    /// A reader that tells forms, sizes and alphabets from the content.
    pub fn new(input: R) -> Reader<R> {
        Reader {
            lines: Lines::new(input),
            classifier: Classifier::default(),
            alphabet: None,
            rows: Rows::default(),
            ready: VecDeque::new(),
            follows_gap: false,
            texts: VecDeque::new(),
            last: Last::Nothing,
            skipping: None,
        }
    }

    /// Reads every puzzle in this alphabet.
    pub fn alphabet(mut self, alphabet: Alphabet) -> Reader<R> {
        (self.alphabet, self.classifier.symbols) = (Some(alphabet), alphabet.to_string());
        self
    }

    fn take_line(&mut self, number: usize, line: Line) {
        match line {
            Line::Blank => self.follows_gap = true,
            Line::Ignored => {}
            Line::Section { is_puzzle } => {
                self.end_rows(false);
                self.skipping = (is_puzzle || self.skipping.is_some()).then_some(!is_puzzle);
            }
            _ if self.skipping == Some(true) => {}
            Line::Row(tokens) => {
                self.rows.0.push_back(Row {
                    line: number,
                    follows_gap: std::mem::take(&mut self.follows_gap),
                    tokens,
                });
                if self.rows.is_full() {
                    self.take_rows(false);
                }
            }
            Line::Candidates => {
                self.end_rows(false);
                // After a grid they are its working state.
                if std::mem::replace(&mut self.last, Last::Grid) != Last::Grid {
                    self.ready
                        .push_back(Err(PuzzleError::at(number, PENCIL_MARKS)));
                }
            }
            Line::Text(text)
                if self.rows.is_mid_grid()
                    && (!text.contains(char::is_alphabetic)
                        || text.matches(['.', '0', '-', '_', '|']).count() > 2) =>
            {
                self.take_line(number, Line::Row(text.chars().map(Token::Symbol).collect()));
            }
            Line::Text(text) => {
                self.end_rows(false);
                self.texts.push_back((number, text));
                self.refuse_texts(MOST_TEXTS);
            }
            Line::Puzzle { tokens, label } => {
                self.begin_one_line();
                self.add_one_line(number, &tokens, label);
            }
            Line::OnlySolution => {
                self.begin_one_line();
                self.ready.push_back(Err(PuzzleError::at(
                    number,
                    "the puzzle before this solution is damaged or missing",
                )));
            }
        }
    }

    fn begin_one_line(&mut self) {
        if self.last == Last::Nothing && self.rows.0.len() == 1 && self.rows.0[0].is_count() {
            self.rows.0.clear();
        }
        self.end_rows(true);
        self.refuse_texts(0);
        self.last = Last::OneLine;
    }

    /// Reports all but the last `spared` waiting texts, unless they are a header, a count or a
    /// numbered title.
    fn refuse_texts(&mut self, spared: usize) {
        for (line, text) in self.texts.drain(..self.texts.len().saturating_sub(spared)) {
            let lower = text.to_lowercase();
            let word = lower
                .trim_matches(|symbol: char| !symbol.is_alphabetic())
                .trim_end_matches('s');
            let is_title =
                ["grid", "puzzle", "sudoku", "quiz", "quizze", "question"].contains(&word);
            let has_value = text.split([',', ';', '\t']).any(|field| {
                field.trim().parse::<f64>().is_ok() || field.matches(char::is_numeric).count() > 8
            });
            let is_header =
                text.contains([',', ';', '\t']) && !has_value || text.parse::<u32>().is_ok();
            if !(is_title || is_header && self.last == Last::Nothing) {
                let shown: String = text.chars().take(40).collect();
                self.ready.push_back(Err(PuzzleError::at(
                    line,
                    format!("{shown:?} is not a puzzle"),
                )));
            }
        }
    }

    fn add_one_line(&mut self, line: usize, tokens: &[Token], label: String) {
        self.refuse_texts(0);
        self.last = Last::OneLine;
        let record = match side_of(tokens.len()).filter(|_| is_puzzle(tokens)) {
            Some(side) => self.record(tokens, side, |_| line, label),
            None if tokens.len() == 729 => Err(PuzzleError::at(line, PENCIL_MARKS)),
            None => Err(PuzzleError::at(
                line,
                format!(
                    "the puzzle has {} cells; a 9×9 has 81, a 16×16 has 256",
                    tokens.len()
                ),
            )),
        };
        self.ready.push_back(record);
    }

    fn record(
        &self,
        tokens: &[Token],
        side: usize,
        line_of: impl Fn(usize) -> usize,
        label: String,
    ) -> Result<Record, PuzzleError> {
        let (alphabet, is_assumed) = self
            .alphabet
            .map_or_else(|| guess_alphabet(tokens, side), |given| (given, false));
        let line = line_of(0);
        if self.alphabet.is_some() && (4..side).contains(&self.classifier.symbols.len()) {
            return Err(PuzzleError::at(
                line,
                format!("the alphabet is too short for a {side}×{side} Sudoku"),
            ));
        }
        let puzzle = decode(tokens, side, &alphabet)
            .map_err(|(cell, why)| PuzzleError::at(line_of(cell / side), why))?;
        Ok(Record {
            line,
            puzzle,
            label,
            alphabet,
            is_assumed,
        })
    }

    fn end_rows(&mut self, before_one_line: bool) {
        while !self.rows.0.is_empty() {
            self.take_rows(before_one_line);
        }
    }

    fn take_rows(&mut self, before_one_line: bool) {
        let is_small = |token: Token| {
            token.is_plausible(4) || self.alphabet.is_some() && self.classifier.symbols.len() == 4
        };
        let lines = match self.rows.take(self.last == Last::Nothing, is_small) {
            Taken::Nothing => return,
            Taken::Lines(rows) => rows,
            // Among one-line puzzles, a few short lines are that many damaged ones.
            Taken::Grid(rows, side)
                if 2 * rows.len() <= side && (before_one_line || self.last == Last::OneLine) =>
            {
                rows
            }
            Taken::Grid(rows, side) => return self.add_grid(&rows, side),
        };
        lines
            .iter()
            .for_each(|row| self.add_one_line(row.line, &row.tokens, String::new()));
    }

    fn add_grid(&mut self, grid: &[Row], side: usize) {
        if self.last == Last::OneLine {
            self.refuse_texts(1);
        }
        let title = self
            .texts
            .drain(..)
            .next_back()
            .map(|(_, text)| text)
            .filter(|text| text.parse::<u32>().is_err());
        let record = match grid.iter().find(|row| row.tokens.len() != side) {
            Some(row) => Err(PuzzleError::at(
                row.line,
                format!(
                    "the row has {} cells, and the others have {side}",
                    row.tokens.len()
                ),
            )),
            None if !is_side(side) => Err(PuzzleError::at(
                grid[0].line,
                format!("no Sudoku with boxes has rows of {side} cells"),
            )),
            None if grid.len() != side => Err(PuzzleError::at(
                grid[0].line,
                format!("the grid has {} rows of {side} cells", grid.len()),
            )),
            None => {
                let tokens = Vec::from_iter(grid.iter().flat_map(|row| &row.tokens).copied());
                self.record(
                    &tokens,
                    side,
                    |row| grid[row].line,
                    title.unwrap_or_default(),
                )
            }
        };
        self.ready.push_back(record);
        self.last = Last::Grid;
    }
}

const PENCIL_MARKS: &str = "these are pencil marks, and only clues are read";

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, PuzzleError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some(Ok(text)) => {
                    self.take_line(self.lines.number, self.classifier.classify(&text))
                }
                Some(Err(error)) => {
                    self.end_rows(false);
                    self.ready.push_back(Err(error));
                }
                None => {
                    self.end_rows(false);
                    if self.last != Last::Grid {
                        self.refuse_texts(0);
                    }
                    break;
                }
            }
        }
        self.ready.pop_front()
    }
}
