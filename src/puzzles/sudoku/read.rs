//! From the lines of a file to puzzles.
//!
//! A whole puzzle on a line needs no context. Rows do: a run of them is read a little ahead, and the commonest width
//! says how many make the next grid. So a damaged row spoils its own grid and no other.

use std::collections::VecDeque;
use std::io::Read;

use super::super::lines::Lines;
use super::grid::side_of;
use super::line::{Classifier, Line, is_puzzle, is_side};
use super::symbols::{Token, decode, guess_alphabet};
use super::{Alphabet, Grid, PuzzleError};

/// Rows that are read ahead: two of the largest grids, with a header and rules of dashes.
const LOOK_AHEAD: usize = 64;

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

    /// Whether the puzzle shows too few digits to tell its alphabet, so that the usual one was assumed.
    pub fn is_alphabet_assumed(&self) -> bool {
        self.is_assumed
    }
}

#[derive(Debug)]
struct Row {
    line: usize,
    /// The blank lines just before it.
    gap: usize,
    tokens: Vec<Token>,
}

impl Row {
    fn is_dashes(&self) -> bool {
        self.tokens.iter().all(|&token| token == Token::Symbol('-'))
    }

    fn is_blank(&self) -> bool {
        self.tokens.iter().all(|&token| token == Token::Blank)
    }

    fn is_number(&self) -> bool {
        self.tokens.len() < 9 && self.tokens.iter().all(|token| matches!(token, Token::Symbol('0'..='9')))
    }
}

/// What came last, which says whether text or pencil marks are in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Last {
    Nothing,
    OneLine,
    Grid,
}

/// Streams the puzzles of a file, in any of the forms in `docs/sudoku.md`, in constant memory. Needs the `files`
/// feature.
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
    rows: VecDeque<Row>,
    ready: VecDeque<Result<Record, PuzzleError>>,
    gap: usize,
    /// Text that is a title if a grid follows, with its line.
    text: Option<(usize, String)>,
    last: Last,
    /// Whether the lines are in a section other than `[Puzzle]`.
    skipping: bool,
}

impl<R: Read> Reader<R> {
    /// A reader that tells forms, sizes and alphabets from the content.
    pub fn new(input: R) -> Reader<R> {
        Reader {
            lines: Lines::new(input),
            classifier: Classifier::default(),
            alphabet: None,
            rows: VecDeque::new(),
            ready: VecDeque::new(),
            gap: 0,
            text: None,
            last: Last::Nothing,
            skipping: false,
        }
    }

    /// Reads every puzzle in this alphabet.
    pub fn alphabet(mut self, alphabet: Alphabet) -> Reader<R> {
        (self.alphabet, self.classifier.symbols) = (Some(alphabet), alphabet.to_string());
        self
    }

    fn take_line(&mut self, number: usize, line: Line) {
        match line {
            Line::Blank => self.gap += 1,
            Line::Ignored => {}
            Line::Section { is_puzzle } => {
                self.end_rows();
                self.skipping = !is_puzzle;
            }
            _ if self.skipping => {}
            Line::Row(tokens) => {
                self.rows.push_back(Row { line: number, gap: std::mem::take(&mut self.gap), tokens });
                if self.rows.len() >= LOOK_AHEAD {
                    self.take_rows();
                }
            }
            Line::Candidates => {
                self.end_rows();
                // After a grid they are its working state.
                if self.last != Last::Grid {
                    self.ready.push_back(Err(PuzzleError::at(number, PENCIL_MARKS)));
                    self.last = Last::Grid;
                }
            }
            Line::Text(text) => {
                self.end_rows();
                if self.last == Last::OneLine {
                    self.refuse_text();
                }
                self.text = Some((number, text));
            }
            Line::Puzzle { tokens, label } => {
                self.rows.drain(
                    ..usize::from(self.last == Last::Nothing && self.rows.len() == 1 && self.rows[0].is_number()),
                );
                self.end_rows();
                self.add_one_line(number, &tokens, label);
            }
        }
    }

    /// Reports waiting text, in a file of one-line puzzles, unless it is a header, a count or a numbered title.
    fn refuse_text(&mut self) {
        let Some((line, text)) = self.text.take() else { return };
        let lower = text.to_lowercase();
        let word = lower.trim_matches(|symbol: char| !symbol.is_alphabetic()).trim_end_matches('s');
        let is_title = ["grid", "puzzle", "sudoku", "quiz", "quizze", "question"].contains(&word);
        let is_header = text.contains([',', ';', '\t']) || text.parse::<u32>().is_ok();
        if !(is_title || is_header && self.last == Last::Nothing) {
            let shown: String = text.chars().take(40).collect();
            self.ready.push_back(Err(PuzzleError::at(line, format!("{shown:?} is not a puzzle"))));
        }
    }

    fn add_one_line(&mut self, line: usize, tokens: &[Token], label: String) {
        self.refuse_text();
        self.last = Last::OneLine;
        let record = match side_of(tokens.len()).filter(|_| is_puzzle(tokens)) {
            Some(side) => self.record(tokens, side, |_| line, label),
            None if tokens.len() == 729 => Err(PuzzleError::at(line, PENCIL_MARKS)),
            None => Err(PuzzleError::at(
                line,
                format!("the puzzle has {} cells; a 9×9 has 81, a 16×16 has 256", tokens.len()),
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
        let (alphabet, is_assumed) = self.alphabet.map_or_else(|| guess_alphabet(tokens, side), |given| (given, false));
        let line = line_of(0);
        if self.alphabet.is_some() && (4..side).contains(&self.classifier.symbols.len()) {
            return Err(PuzzleError::at(line, format!("the alphabet is too short for a {side}×{side} Sudoku")));
        }
        let puzzle =
            decode(tokens, side, &alphabet).map_err(|(cell, why)| PuzzleError::at(line_of(cell / side), why))?;
        Ok(Record { line, puzzle, label, alphabet, is_assumed })
    }

    fn end_rows(&mut self) {
        while !self.rows.is_empty() {
            self.take_rows();
        }
    }

    /// Drops a spreadsheet's empty last column, where each row ends in a delimiter.
    fn trim_rows(&mut self) {
        let width = self.rows.iter().map(|row| row.tokens.len()).max().unwrap_or(0);
        let is_trimmable = |row: &Row| row.tokens.len() < width || row.tokens.last() == Some(&Token::Blank);
        if width > 4
            && is_side(width - 1)
            && self.rows.len() != width
            && self.rows.len() >= width - 1
            && self.rows.iter().all(is_trimmable)
        {
            let is_whole = [4, 6, 9, 12, 16, 25].contains(&width);
            self.rows.iter_mut().filter(|_| !is_whole).for_each(|row| row.tokens.truncate(width - 1));
        }
    }

    /// Whether the next row is a spreadsheet's empty one around grids, and not a grid's own.
    fn is_at_separator(&self, side: usize) -> bool {
        let (rows, has_ended) = (&self.rows, self.rows.len() < LOOK_AHEAD);
        let is_surplus = has_ended && !rows.len().is_multiple_of(side) && !rows[rows.len() - 1].is_blank();
        let is_between = self.last == Last::Grid
            && rows.get(side + 1).is_some_and(Row::is_blank)
            && !(has_ended && rows.len().is_multiple_of(side));
        rows[0].is_blank() && (is_surplus || is_between || rows.len() != side && rows.iter().all(Row::is_blank))
    }

    /// Uses up at least one waiting row.
    fn take_rows(&mut self) {
        self.trim_rows();
        let rows = || self.rows.iter().filter(|row| !row.is_dashes());
        let width_among = |count| {
            let votes =
                |width: usize| (rows().take(count).filter(|row| row.tokens.len() == width).count(), is_side(width));
            Vec::from_iter(rows().take(count).map(|row| row.tokens.len()))
                .into_iter()
                .rev()
                .max_by_key(|&width| votes(width))
        };
        let Some(side) = width_among(5) else { return self.rows.clear() };
        let uses_dashes = rows().take(side).any(|row| row.tokens.contains(&Token::Symbol('-')));
        let is_rule = |row: &Row| row.is_dashes() && !(uses_dashes && row.tokens.len() == side);
        let is_4x4 = |row: &&Row| {
            row.tokens
                .iter()
                .all(|token| token.is_plausible(4) || self.alphabet.is_some() && self.classifier.symbols.len() == 4)
        };
        let has_clues =
            |row: &&Row| !row.tokens.iter().all(|&token| token.is_surely_empty() || token == Token::Symbol('0'));
        let sample = || rows().take(16).filter(has_clues);
        // Lines of sixteen are whole puzzles if nearly all can be. Sixteen empty ones are one grid.
        let are_4x4 = side == 16
            && (3 * sample().filter(is_4x4).count() > 2 * sample().count()
                || rows().count() < 16 && sample().count() < 3);
        let (first, is_start) = (&self.rows[0], self.last == Last::Nothing);
        let is_count = is_start && first.is_number() && first.tokens.len() != side;
        let is_legend = is_start
            && self.text.as_ref().is_some_and(|(_, text)| *text == side.to_string())
            && self.rows.len() == side + 1;
        if is_rule(first) || is_count || is_legend || self.is_at_separator(side) {
            self.rows.pop_front();
        } else if are_4x4 || side > 25 {
            let row = self.rows.pop_front().expect("there is a row");
            self.add_one_line(row.line, &row.tokens, String::new());
        } else {
            let mut grid: Vec<Row> = Vec::new();
            while grid.len() < side && !self.rows.is_empty() && !self.starts_a_grid(&grid, side) {
                grid.extend(self.rows.pop_front().filter(|row| !is_rule(row)));
            }
            self.add_grid(&grid, side);
        }
    }

    /// Whether the next row starts another grid, though `grid` is not complete: it comes after blank lines and heads a
    /// whole grid's rows, or after more blank lines than there are between bands.
    fn starts_a_grid(&self, grid: &[Row], side: usize) -> bool {
        let gap = if grid.is_empty() { 0 } else { self.rows[0].gap };
        let paragraph = 1 + self
            .rows
            .iter()
            .skip(1)
            .take_while(|row| row.gap == 0)
            .filter(|row| !row.is_dashes() && !row.is_blank())
            .count();
        let band_gap = grid.get(3).filter(|_| side == 9).map_or(0, |row| row.gap);
        gap > 0
            && (paragraph.is_multiple_of(side)
                || band_gap > 0 && gap > band_gap && grid.len() > 3 && self.rows.len() >= side)
    }

    fn add_grid(&mut self, grid: &[Row], side: usize) {
        if grid.len() == 1 && self.last == Last::OneLine {
            return self.add_one_line(grid[0].line, &grid[0].tokens, String::new());
        }
        let title = self.text.take().map(|(_, text)| text).filter(|text| text.parse::<u32>().is_err());
        let record = match grid.iter().find(|row| row.tokens.len() != side) {
            Some(row) => Err(PuzzleError::at(
                row.line,
                format!("the row has {} cells, and the others have {side}", row.tokens.len()),
            )),
            None if !is_side(side) => {
                Err(PuzzleError::at(grid[0].line, format!("no Sudoku with boxes has rows of {side} cells")))
            }
            None if grid.len() < side => Err(PuzzleError::at(
                grid[0].line,
                format!("the grid has rows of {side} cells, but ends after {} of them", grid.len()),
            )),
            None => {
                let tokens = Vec::from_iter(grid.iter().flat_map(|row| &row.tokens).copied());
                self.record(&tokens, side, |row| grid[row].line, title.unwrap_or_default())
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
                Some(Ok(text)) => self.take_line(self.lines.number, self.classifier.classify(&text)),
                Some(Err(error)) => {
                    self.end_rows();
                    self.ready.push_back(Err(error));
                }
                None => {
                    self.end_rows();
                    if self.last != Last::Grid {
                        self.refuse_text();
                    }
                    break;
                }
            }
        }
        self.ready.pop_front()
    }
}
