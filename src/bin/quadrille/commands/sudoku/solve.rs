//! Solves the puzzles of a file, on all threads, and answers in the file's order.

use std::fmt::Display;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille::Uniqueness;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{Grid, Reader, Record, Sudoku};

use super::job::Job;
use super::verdict::{self, Verdict};
use crate::exit::{Failure, Outcome, Status};
use crate::{console, ordered};

/// Puzzles that a thread takes from a file at a time. From a pipe it takes one, since the next may
/// be slow to come.
const BATCH: usize = 16;

pub struct Solving<'a> {
    pub job: &'a Job,
    pub title: &'a str,
    pub question: Question,
    pub skips_drawings: bool,
    /// The size of the input, if it is a file.
    pub bytes: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Unique,
    /// Any solution will do.
    First,
    Count,
    Candidates,
    /// The puzzle is only drawn.
    Show,
}

/// What to say about one record.
enum Answer {
    Output {
        text: String,
        picture: Option<String>,
        is_unsolvable: bool,
        /// The first in a file is shown.
        alphabet_warning: Option<String>,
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
    has_warned: bool,
}

impl Printer {
    fn print(&mut self, answer: Answer, job: &Job, title: &str) -> Result<(), Failure> {
        self.records += 1;
        match answer {
            Answer::Output {
                text,
                picture,
                is_unsolvable,
                alphabet_warning,
            } => {
                if let Some(warning) = alphabet_warning.filter(|_| !self.has_warned) {
                    console::note(format_args!("warning: {title}: {warning}"));
                    self.has_warned = true;
                }
                self.has_unsolved |= is_unsolvable;
                job.save(picture)?;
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
        let mut records =
            Reader::new(Counted(source, &bytes_read)).skip_drawings(self.skips_drawings);
        if let Some(alphabet) = self.job.alphabet {
            records = records.alphabet(alphabet);
        }
        if let Some(rules) = &self.job.rules.shared {
            records = records.rules(rules.clone());
        }
        let mut display = self.job.session.display();
        let mut printer = Printer::default();
        let print = |answer: Result<Answer, Failure>| {
            let done = printer.records + 1;
            if done % 1024 == 0 {
                let read = bytes_read.load(Ordering::Relaxed) as f64;
                let fraction = self.bytes.map_or(0.0, |bytes| read / bytes as f64);
                display.show(fraction, || format!("{done} puzzles"));
            }
            printer.print(answer?, self.job, self.title)
        };
        let mut is_first = true;
        let records = records.map(|record| Ok((record?, std::mem::take(&mut is_first))));
        let answer = |record: Result<(Record, bool), PuzzleError>| match record {
            Ok((record, is_first)) => self.answer(&record, is_first),
            Err(error) => Ok(Answer::Bad(error.to_string())),
        };
        let (threads, batch) = match (self.question, self.bytes) {
            // A count may be long, so each has all the threads to itself.
            (Question::Count, _) => (1, 1),
            (_, Some(_)) => (self.job.session.threads(), BATCH),
            (_, None) => (self.job.session.threads(), 1),
        };
        ordered::map(records, threads, batch, answer, print)?;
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

    fn answer(&self, record: &Record, is_first: bool) -> Result<Answer, Failure> {
        let rules = &self.job.rules;
        let bad = |why: &dyn Display| Ok(Answer::Bad(format!("line {}: {why}", record.line())));
        match record.rules() {
            None => match rules.of_side(record.puzzle().side()) {
                Ok(sudoku) => self.answer_by(sudoku, record, is_first),
                Err(error) => bad(&error),
            },
            Some(_) if rules.flags.boxes.is_some() => {
                bad(&"a variant states its own boxes, so --box cannot be used with it")
            }
            Some(stated) => match rules.of_variant(stated) {
                Ok(sudoku) => self.answer_by(&sudoku, record, is_first),
                Err(error) => bad(&error),
            },
        }
    }

    fn answer_by(
        &self,
        rules: &Sudoku,
        record: &Record,
        is_first: bool,
    ) -> Result<Answer, Failure> {
        let line = record.line();
        let side = record.puzzle().side();
        if record.may_be_cut_short()
            && self.job.rules.flags.boxes.is_none()
            && self.search(Question::Unique, rules, record.puzzle())?.0 != Verdict::Unique
        {
            return Ok(Answer::Bad(format!(
                "line {line}: its {} cells may be a 9×9 that was cut short; \
                 if it is a whole {side}×{side}, give --box 2x{}",
                side * side,
                side / 2
            )));
        }
        let (verdict, grid) = self.search(self.question, rules, record.puzzle())?;
        let is_pictured = is_first && self.job.svg.is_some();
        let picture = || rules.svg(record.puzzle(), grid.as_ref(), record.alphabet());
        let alphabet_warning = || format!("line {line}: assuming --alphabet {}", record.alphabet());
        Ok(Answer::Output {
            text: match self.question {
                Question::Candidates => verdict::candidates(self.job.style, record, grid.as_ref()),
                _ => verdict.text(self.job.style, rules, record, grid.as_ref()),
            },
            picture: is_pictured.then(picture),
            is_unsolvable: verdict == Verdict::None,
            alphabet_warning: record.is_alphabet_assumed().then(alphabet_warning),
        })
    }

    fn search(
        &self,
        question: Question,
        rules: &Sudoku,
        puzzle: &Grid,
    ) -> Result<(Verdict, Option<Grid>), Failure> {
        let session = &self.job.session;
        let mut solver = match question {
            Question::Count => session.configure(rules.solver(puzzle)),
            _ => session.limit(rules.solver(puzzle)),
        };
        let found = match question {
            Question::Show => Ok((Verdict::Unsolved, None)),
            Question::Count => solver.count().map(|count| (Verdict::Counted(count), None)),
            Question::Candidates => solver.forced().map(|forced| match forced {
                None => (Verdict::None, None),
                Some(forced) => (Verdict::Narrowed, Some(rules.candidates(&forced))),
            }),
            Question::First => solver.first().map(|first| match first {
                None => (Verdict::None, None),
                Some(first) => (Verdict::Solved, Some(rules.grid(&first))),
            }),
            Question::Unique => solver.unique().map(|uniqueness| match uniqueness {
                Uniqueness::None => (Verdict::None, None),
                Uniqueness::Unique(only) => (Verdict::Unique, Some(rules.grid(&only))),
                Uniqueness::Multiple(one, _) => (Verdict::Multiple, Some(rules.grid(&one))),
            }),
        };
        self.job.tally(solver.statistics());
        Ok(found?)
    }
}
