//! What a line means among the lines around it.
//!
//! Nothing that could be a puzzle is skipped in silence. Words are a title beside a grid, but among
//! one-line puzzles they are an error, unless they are a header or a numbered title. A rule
//! is never a title: it voids the puzzles just above it, and all below it.

use std::collections::VecDeque;

use super::line::Line;
use super::queue::Queue;
use super::record::Record;
use super::rows::{self, Row};
use super::split::DELIMITERS;
use super::symbols::Token;
use super::{forms, link, marks};
use crate::error::PuzzleError;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::file::{HEADER, VERSION, stray_rule};
use crate::sudoku::grid::Grid;
use crate::text::quoted;

/// Lines of words that wait to be judged. Any before those are no titles.
const MOST_WORDS: usize = 1000;

/// A longer run of rows ends as soon as that cannot cut a grid, so that a file streams.
const LONG_RUN: usize = 1 << 10;

/// A run that has not ended by then is refused, to bound the memory.
const MOST_ROWS: usize = 1 << 18;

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
    /// Whether there has been a 9×9 on one line.
    has_9x9: bool,
    /// Once there has been a section `[Puzzle]`: whether the lines are in another one.
    skipping: Option<bool>,
    /// Whether there has been a fault that spoils the lines up to the next variant.
    is_broken: bool,
    pub queue: Queue,
}

impl Parser {
    pub fn set_alphabet(&mut self, alphabet: Alphabet) {
        self.alphabet = Some(alphabet);
        self.symbols = alphabet.to_string();
    }

    pub fn refuse(&mut self, error: PuzzleError) {
        self.end_run();
        self.queue.refuse(error);
    }

    pub fn finish(&mut self) {
        self.end_run();
        if matches!(self.last, Last::Nothing | Last::OneLine) {
            self.judge_words(0);
        }
    }

    /// Voids the puzzles since the last title, and all that follow.
    fn give_up(&mut self, number: usize, why: String) {
        self.rows.clear();
        self.words.clear();
        self.is_broken = true;
        self.queue.retract(PuzzleError::at(number, why));
    }

    pub fn take(&mut self, number: usize, text: &str) {
        if self.is_broken {
            return;
        }
        let line = forms::classify(text, &self.symbols);
        let rule = match &line {
            Line::Gap => None,
            Line::Puzzle { label, .. } => stray_rule(label),
            _ => stray_rule(text),
        };
        if let Some(rule) = rule {
            let why = format!(
                "`{rule}` belongs to a variant, which begins with `{HEADER} {VERSION}`; \
                 if it is only a remark, put `#` before it"
            );
            return match line {
                Line::Puzzle { .. } => self.refuse(PuzzleError::at(number, why)),
                _ => self.give_up(number, why),
            };
        }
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
            Line::Words => {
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
        let is_long = self.rows.len() >= LONG_RUN && rows::may_end(&self.rows, gap, &self.symbols);
        if is_long || row.is_header() || is_sheet != self.is_sheet && !self.is_mid_grid() {
            self.end_run();
        }
        self.queue.release();
        self.is_sheet = is_sheet;
        self.written += usize::from(!row.is_rule());
        self.rows.push(row);
        if self.rows.len() == MOST_ROWS {
            let why = format!("{MOST_ROWS} rows run on from here; put a blank line between grids");
            self.give_up(self.rows[0].line, why);
        }
    }

    /// Makes records of the rows.
    fn end_run(&mut self) {
        if self.rows.is_empty() {
            return;
        }
        let mut rows = std::mem::take(&mut self.rows);
        rows::drop_margins(&mut rows, self.last == Last::Nothing);
        // In a file with a blank line after each row, only a wider gap means anything.
        let least = rows.iter().skip(1).map(|row| row.gap).min().unwrap_or(0);
        rows.iter_mut().skip(1).for_each(|row| row.gap -= least);
        let mut done = 0;
        while done < rows.len() {
            let (groups, used) = rows::divide(&rows[done..], &self.symbols);
            groups.iter().for_each(|group| self.add_group(group));
            done += used;
        }
        self.written = 0;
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
                let why = format!("{} is not a puzzle", quoted(&text));
                self.queue.refuse(PuzzleError::at(number, why));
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
                let follows_9x9 = self.has_9x9;
                self.has_9x9 |= cells.len() == 81;
                record.map(|record| record.on_one_line(follows_9x9))
            }
            Line::Refused(why) => Err(PuzzleError::at(number, why)),
            _ => return,
        };
        self.queue.release();
        self.queue.held.push(record);
        self.last = Last::OneLine;
    }

    /// Takes a puzzle that came with its rules.
    pub fn add_whole(&mut self, record: Result<Record, PuzzleError>) {
        if self.is_broken {
            return;
        }
        self.end_run();
        self.judge_words(0);
        self.queue.release();
        self.queue.held.push(record);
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
        self.queue.held.push(record);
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
