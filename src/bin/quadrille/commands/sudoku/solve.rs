//! Solves the puzzles of a file, on all threads, and answers in the file's order.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{Grid, Reader, Record, Sudoku};
use quadrille::{Solution, Uniqueness};
use serde::Serialize;

use super::job::{Job, Style, json_line};
use crate::exit::{Failure, Outcome, Status};
use crate::{console, ordered};

/// Puzzles that a thread takes from a file at a time. From a pipe it takes one, since the next may
/// be slow to come.
const BATCH: usize = 16;

pub struct Solving<'a> {
    pub job: &'a Job,
    pub title: &'a str,
    /// Whether any solution will do.
    pub first: bool,
    /// The size of the input, if it is a file.
    pub bytes: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    None,
    Unique,
    Multiple,
    Solved,
}

#[derive(Serialize)]
struct Json<'a> {
    line: usize,
    status: Verdict,
    solution: Option<String>,
    label: Option<&'a str>,
}

/// What to say about one record.
enum Answer {
    Output {
        text: String,
        is_solved: bool,
        /// The first in a file is shown.
        alphabet_warning: Option<String>,
        /// Likewise.
        size_warning: Option<String>,
    },
    Bad(String),
}

/// A source that counts the bytes read from it.
struct Counted<'a, R>(R, &'a AtomicU64);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// What has been printed so far.
#[derive(Default)]
struct Printer {
    records: u64,
    has_bad: bool,
    has_unsolved: bool,
    has_warned: [bool; 2],
}

impl Printer {
    fn print(&mut self, answer: Answer, title: &str) -> Result<(), Failure> {
        self.records += 1;
        match answer {
            Answer::Output {
                text,
                is_solved,
                alphabet_warning,
                size_warning,
            } => {
                let warnings = [alphabet_warning, size_warning];
                for (warning, has_warned) in warnings.iter().zip(&mut self.has_warned) {
                    if let Some(warning) = warning.as_ref().filter(|_| !*has_warned) {
                        console::note(format_args!("warning: {title}: {warning}"));
                        *has_warned = true;
                    }
                }
                self.has_unsolved |= !is_solved;
                console::print(&text)
            }
            Answer::Bad(error) => {
                self.has_bad = true;
                console::note(format_args!("error: {title}: {error}"));
                Ok(())
            }
        }
    }
}

impl Solving<'_> {
    pub fn run(&self, source: impl Read + Send) -> Outcome {
        let bytes_read = AtomicU64::new(0);
        let mut records = Reader::new(Counted(source, &bytes_read));
        if let Some(alphabet) = self.job.alphabet {
            records = records.alphabet(alphabet);
        }
        let mut meter = self.job.session.meter();
        let mut printer = Printer::default();
        let print = |answer: Result<Answer, Failure>| {
            let done = printer.records + 1;
            if done % 1024 == 0 {
                let read = bytes_read.load(Ordering::Relaxed) as f64;
                let fraction = self.bytes.map_or(0.0, |bytes| read / bytes as f64);
                meter.show(fraction, || format!("{done} puzzles"));
            }
            printer.print(answer?, self.title)
        };
        let answer = |record: Result<Record, PuzzleError>| match record {
            Ok(record) => self.answer(&record),
            Err(error) => Ok(Answer::Bad(error.to_string())),
        };
        let batch = if self.bytes.is_some() { BATCH } else { 1 };
        ordered::map(records, self.job.session.threads(), batch, answer, print)?;
        if printer.records == 0 {
            let why = format!("{}: there is no puzzle in it", self.title);
            Err(Failure::bad_input(why))
        } else if printer.has_bad {
            Ok(Status::BadInput)
        } else if printer.has_unsolved {
            Ok(Status::NoSolution)
        } else {
            Ok(Status::Finished)
        }
    }

    fn answer(&self, record: &Record) -> Result<Answer, Failure> {
        let line = record.line();
        let side = record.puzzle().side();
        let rules = match self.job.rules(side) {
            Ok(rules) => rules,
            Err(error) => return Ok(Answer::Bad(format!("line {line}: {error}"))),
        };
        let (verdict, solution) = self.search(rules, record.puzzle())?;
        let grid = solution.map(|solution| rules.grid(&solution));
        let is_size_in_doubt =
            verdict != Verdict::Unique && self.job.boxes.is_none() && record.may_be_cut_short();
        let size_warning = || {
            format!(
                "line {line}: its {} cells may be a 9×9 that was cut short; \
                 assuming a {side}×{side}, as --box 2x{} says outright",
                side * side,
                side / 2
            )
        };
        let alphabet_warning = || format!("line {line}: assuming --alphabet {}", record.alphabet());
        Ok(Answer::Output {
            text: self.text(rules, record, verdict, grid.as_ref()),
            is_solved: grid.is_some(),
            alphabet_warning: record.is_alphabet_assumed().then(alphabet_warning),
            size_warning: is_size_in_doubt.then(size_warning),
        })
    }

    fn search(
        &self,
        rules: &Sudoku,
        puzzle: &Grid,
    ) -> Result<(Verdict, Option<Solution>), Failure> {
        let mut solver = self.job.session.limit(rules.solver(puzzle));
        let found = if self.first {
            solver.first().map(|first| match first {
                None => (Verdict::None, None),
                Some(first) => (Verdict::Solved, Some(first)),
            })
        } else {
            solver.unique().map(|uniqueness| match uniqueness {
                Uniqueness::None => (Verdict::None, None),
                Uniqueness::Unique(only) => (Verdict::Unique, Some(only)),
                Uniqueness::Multiple(one, _) => (Verdict::Multiple, Some(one)),
            })
        };
        self.job.tally(solver.statistics());
        Ok(found?)
    }

    fn text(
        &self,
        rules: &Sudoku,
        record: &Record,
        verdict: Verdict,
        grid: Option<&Grid>,
    ) -> String {
        let line = record.line();
        let alphabet = record.alphabet();
        match (self.job.style, grid) {
            (Style::Json, _) => json_line(&Json {
                line,
                status: verdict,
                solution: grid.map(|grid| alphabet.spell(grid)),
                label: record.label(),
            }),
            (Style::Drawn, _) => {
                let verdict = match verdict {
                    Verdict::None => "no solution",
                    Verdict::Unique => "one solution",
                    Verdict::Multiple => "multiple solutions; here is one",
                    Verdict::Solved => "solved",
                };
                let label = record.label().map(console::plain);
                let label = label.map(|label| format!(" ({label})")).unwrap_or_default();
                let drawing = rules.draw(grid.unwrap_or(record.puzzle()), alphabet);
                format!("line {line}{label}: {verdict}\n{drawing}")
            }
            (Style::Plain, None) => "no solution\n".into(),
            (Style::Plain, Some(grid)) if verdict == Verdict::Multiple => {
                alphabet.spell(grid) + " (multiple solutions)\n"
            }
            (Style::Plain, Some(grid)) => alphabet.spell(grid) + "\n",
        }
    }
}
