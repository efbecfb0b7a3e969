//! What a line means among the lines around it.
//!
//! Nothing that could be a puzzle is skipped in silence. Words are a title beside a grid, but among
//! one-line puzzles they are an error, unless they are a header or a numbered title.

use std::collections::VecDeque;

use super::line::Line;
use super::record::Record;
use super::rows::{self, Row};
use super::split::DELIMITERS;
use super::symbols::Token;
use super::{forms, link, marks};
use crate::puzzles::error::PuzzleError;
use crate::puzzles::sudoku::alphabet::Alphabet;
use crate::puzzles::sudoku::file::{HEADER, VERSION, keyword_of};
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::text::quoted;

/// Lines of words that wait to be judged. Any before those are no titles.
const MOST_WORDS: usize = 1000;

/// A longer run of rows is divided before it ends, to bound the memory.
const MOST_ROWS: usize = 1 << 15;

/// The last record, which says whether words or pencil marks belong to it.
#[derive(Debug, Default, PartialEq)]
enum Last {
    #[default]
    Nothing,
    OneLine,
    /// Rows of clues, unless they were damaged.
    Grid(Option<Grid>),
    /// Rows of pencil marks that stood alone.
    Marks,
}

#[derive(Debug, Default)]
pub(super) struct Parser {
    pub alphabet: Option<Alphabet>,
    /// Those of the alphabet, if one was given.
    symbols: String,
    /// The run of rows so far.
    rows: Vec<Row>,
    /// How many of them are no rules.
    written: usize,
    /// Whether the last of them has commas or semicolons.
    is_sheet: bool,
    /// Blank lines and comments since the last row.
    gap: usize,
    /// Lines of words since the last puzzle. The last is a title if a grid follows.
    words: VecDeque<(usize, String)>,
    last: Last,
    /// Once there has been a section `[Puzzle]`: whether the lines are in another one.
    skipping: Option<bool>,
    pub ready: VecDeque<Result<Record, PuzzleError>>,
}

impl Parser {
    pub fn set_alphabet(&mut self, alphabet: Alphabet) {
        self.alphabet = Some(alphabet);
        self.symbols = alphabet.to_string();
    }

    pub fn refuse(&mut self, error: PuzzleError) {
        self.end_run();
        self.ready.push_back(Err(error));
    }

    pub fn finish(&mut self) {
        self.end_run();
        if matches!(self.last, Last::Nothing | Last::OneLine) {
            self.judge_words(0);
        }
    }

    pub fn take(&mut self, number: usize, text: &str) {
        let line = forms::classify(text, &self.symbols);
        match line {
            Line::Gap => self.gap += 1,
            Line::Rule => {}
            Line::Section { is_puzzle } => {
                self.end_run();
                self.skipping = (is_puzzle || self.skipping.is_some()).then_some(!is_puzzle);
            }
            _ if self.skipping == Some(true) => {}
            Line::Row(cells) => self.add_row(number, cells, text),
            Line::Puzzle { cells, .. } if marks::is_row_of_places(&cells) && is_bare(text) => {
                self.add_row(number, cells, text);
            }
            Line::Words if self.is_mid_grid() && is_like_a_row(text) => {
                self.add_row(number, text.chars().map(Token::Symbol).collect(), text);
            }
            Line::Title | Line::Words => {
                self.end_run();
                self.words.push_back((number, text.trim().to_owned()));
                self.judge_words(MOST_WORDS);
            }
            Line::Puzzle { .. } | Line::Refused(_) => {
                self.end_run();
                self.judge_words(0);
                self.add_one_line(number, line);
            }
        }
    }

    fn is_mid_grid(&self) -> bool {
        !self.written.is_multiple_of(rows::width(&self.rows))
    }

    fn add_row(&mut self, line: usize, cells: Vec<Token>, text: &str) {
        let gap = std::mem::take(&mut self.gap);
        let row = Row { line, gap, cells };
        // A spreadsheet has margins and empty rows of its own, so it is a run of its own.
        let is_sheet = text.contains([',', ';']) || row.is_rule() && self.is_sheet;
        if row.is_header() || is_sheet != self.is_sheet && !self.is_mid_grid() {
            self.end_run();
        }
        self.is_sheet = is_sheet;
        self.written += usize::from(!row.is_rule());
        self.rows.push(row);
        if self.rows.len() == MOST_ROWS {
            self.end_run();
        }
    }

    /// Makes records of the rows. A run that is cut off for its length keeps its last ones.
    fn end_run(&mut self) {
        if self.rows.is_empty() {
            return;
        }
        let goes_on = self.rows.len() == MOST_ROWS;
        let kept = if goes_on { 64 } else { 0 };
        let mut rows = std::mem::take(&mut self.rows);
        rows::drop_margins(&mut rows, self.last == Last::Nothing);
        // In a file with a blank line after each row, only a wider gap means anything.
        let least = rows.iter().skip(1).map(|row| row.gap).min().unwrap_or(0);
        rows.iter_mut().skip(1).for_each(|row| row.gap -= least);
        let mut done = 0;
        while rows.len() - done > kept {
            let (groups, used) = rows::divide(&rows[done..], goes_on, &self.symbols);
            groups.iter().for_each(|group| self.add_group(group));
            done += used;
        }
        self.rows = rows.split_off(done);
        self.rows.iter_mut().for_each(|row| row.gap += least);
        self.written = self.rows.iter().filter(|row| !row.is_rule()).count();
    }

    /// Settles all but the last `spared` lines of words, which are then no titles of a grid.
    fn judge_words(&mut self, spared: usize) {
        while self.words.len() > spared
            && let Some((number, text)) = self.words.pop_front()
        {
            if let Some(line) = link::puzzle(&text) {
                self.add_one_line(number, line);
            } else if !(is_numbered_title(&text) || self.last == Last::Nothing && is_header(&text))
            {
                self.ready.push_back(Err(not_a_puzzle(number, &text)));
            }
        }
    }

    pub fn add_one_line(&mut self, number: usize, line: Line) {
        let record = match line {
            Line::Puzzle { cells, label } => {
                let record = Record::new(&cells, &[number], label, self.alphabet);
                let is_marks = cells.len() == 729 || matches!(cells[..], [Token::Marks(_), ..]);
                if is_marks && self.is_state_of_last_grid(&record) {
                    return;
                }
                record
            }
            Line::Refused(why) => Err(PuzzleError::at(number, why)),
            _ => return,
        };
        self.ready.push_back(record);
        self.last = Last::OneLine;
    }

    fn add_group(&mut self, rows: &[&Row]) {
        let cells = Vec::from_iter(rows.iter().flat_map(|row| &row.cells).copied());
        if let [row] = rows {
            self.judge_words(0);
            return self.add_one_line(row.line, Line::unlabeled(cells));
        }
        let are_lists = marks::are_lists(&cells);
        if are_lists && matches!(self.last, Last::Grid(_)) {
            return;
        } else if self.last == Last::OneLine {
            self.judge_words(1);
        }
        let headless = self.headless_rule();
        let title = self.words.drain(..).next_back().map(|(_, text)| text);
        let label = title.filter(|text| text.parse::<u32>().is_err());
        let lines = Vec::from_iter(rows.iter().map(|row| row.line));
        let record = rows::check_shape(rows)
            .and_then(|()| Record::new(&cells, &lines, label.unwrap_or_default(), self.alphabet));
        if cells.len() == 729 && self.is_state_of_last_grid(&record) {
            return;
        }
        self.last = match &record {
            _ if are_lists || cells.len() == 729 => Last::Marks,
            record => Last::Grid(record.as_ref().ok().map(|it| it.puzzle().clone())),
        };
        self.ready.push_back(headless.map_or(record, Err));
    }

    /// The fault if the words above a grid are a variant that lacks its header. Without its rules
    /// the grid would be another puzzle. One keyword alone may be a title, unless it is a cage.
    fn headless_rule(&self) -> Option<PuzzleError> {
        let stated = |(number, text): &(usize, String)| Some((*number, keyword_of(text)?));
        let stated = Vec::from_iter(self.words.iter().filter_map(stated));
        let is_lost = |&&(_, keyword): &&(usize, &str)| match keyword {
            "size" | "givens" => false,
            "cage" => true,
            _ => stated.len() > 1,
        };
        let &(number, keyword) = stated.iter().find(is_lost)?;
        Some(lacks_header(number, keyword))
    }

    /// Whether pencil marks follow a grid, and put no other digit where it has a clue.
    fn is_state_of_last_grid(&self, marks: &Result<Record, PuzzleError>) -> bool {
        let (Last::Grid(Some(grid)), Ok(marks)) = (&self.last, marks) else {
            return false;
        };
        let agrees = |(cell, &clue): (usize, &u8)| {
            let mut digits = marks.puzzle().candidates((cell / 9, cell % 9));
            clue == 0 || digits.all(|digit| digit == clue)
        };
        grid.side() == 9 && grid.cells().iter().enumerate().all(agrees)
    }
}

fn lacks_header(number: usize, keyword: &str) -> PuzzleError {
    let why = format!("`{keyword}` belongs to a variant, which begins with `{HEADER} {VERSION}`");
    PuzzleError::at(number, why)
}

fn not_a_puzzle(number: usize, text: &str) -> PuzzleError {
    match keyword_of(text) {
        Some(keyword) => lacks_header(number, keyword),
        None => PuzzleError::at(number, format!("{} is not a puzzle", quoted(text))),
    }
}

/// Whether a line has no fields beside its cells.
fn is_bare(text: &str) -> bool {
    text.chars().filter(|it| !" \t|".contains(*it)).count() == 81
}

fn is_like_a_row(text: &str) -> bool {
    !text.contains(char::is_alphabetic) || text.matches(['.', '0', '-', '_', '|']).count() > 2
}

fn is_numbered_title(text: &str) -> bool {
    let lower = text.to_lowercase();
    let word = lower.trim_matches(|symbol: char| !symbol.is_alphabetic());
    let titles = ["grid", "puzzle", "sudoku", "quiz", "quizze", "question"];
    titles.contains(&word.trim_end_matches('s'))
}

/// The names of columns, or a count of puzzles.
fn is_header(text: &str) -> bool {
    let is_value = |field: &str| {
        field.trim().parse::<f64>().is_ok() || field.matches(char::is_numeric).count() > 8
    };
    text.contains(DELIMITERS) && !text.split(DELIMITERS).any(is_value)
        || text.parse::<u32>().is_ok()
}
