use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clap::Args;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{self, Alphabet, Grid, Reader, Record};
use quadrille::{Statistics, Uniqueness};
use serde_json::Value;

use crate::exit::{Failure, Outcome, Status};
use crate::session::{Search, Session};
use crate::{console, input, ordered};

/// Puzzles that a thread takes from a file at a time. From a pipe it takes one, since the next may
/// be slow to come.
const BATCH: usize = 16;

/// Solve a file of Sudoku puzzles, or make some
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  quadrille sudoku puzzles.txt\n  quadrille sudoku --generate 3 --seed 7 | quadrille sudoku --json"
)]
pub struct Sudoku {
    /// Puzzles, on one line each or as grids [default: standard input, also named by -]
    file: Option<PathBuf>,
    /// Print a solution without checking for others
    #[arg(long)]
    first: bool,
    /// Print an object on each line, with "status" and "solution"
    #[arg(long)]
    json: bool,
    /// The rows and columns of a box, such as 3x2 [default: as square as can be, and no taller than
    /// wide]
    #[arg(long = "box", value_name = "RxC", value_parser = box_shape)]
    boxes: Option<(usize, usize)>,
    /// The digits in order, such as 0123456789ABCDEF, or 1.. or 0.. for numbers [default: told from
    /// each puzzle]
    #[arg(long, value_name = "SYMBOLS")]
    alphabet: Option<Alphabet>,
    /// Make this many minimal puzzles, each with one solution
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "first"], help_heading = "Generating")]
    generate: Option<u64>,
    /// The same seed gives the same puzzles [default: a random one]
    #[arg(
        long,
        value_name = "S",
        requires = "generate",
        help_heading = "Generating"
    )]
    seed: Option<u64>,
    /// The cells in a row [default: 9, or as many as in a box]
    #[arg(
        long,
        value_name = "N",
        requires = "generate",
        help_heading = "Generating"
    )]
    size: Option<usize>,
    #[command(flatten)]
    search: Search,
}

fn box_shape(text: &str) -> Result<(usize, usize), String> {
    let lengths = text
        .split_once(['x', 'X', '×'])
        .and_then(|(rows, columns)| rows.parse::<u8>().ok().zip(columns.parse::<u8>().ok()));
    lengths
        .map(|(rows, columns)| (rows.into(), columns.into()))
        .ok_or("expected a shape, such as 2x3".into())
}

/// A source that says how much of it has been read.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R> Counted<R> {
    fn new(source: R) -> (Counted<R>, Arc<AtomicU64>) {
        let bytes = Arc::<AtomicU64>::default();
        (Counted(source, Arc::clone(&bytes)), bytes)
    }
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// What to say about one record.
enum Answer {
    Output {
        text: String,
        is_solved: bool,
        warning: Option<String>,
    },
    Bad(String),
}

/// What the threads share.
struct Job<'a> {
    flags: &'a Sudoku,
    session: Session,
    /// By side.
    rules: [OnceLock<Result<sudoku::Sudoku, PuzzleError>>; 26],
    statistics: Mutex<Statistics>,
    draws: bool,
}

impl Sudoku {
    pub fn run(self) -> Outcome {
        let path = input::named_file(&self.file);
        let title = input::title(path);
        let file = path
            .map(File::open)
            .transpose()
            .map_err(|error| Failure::bad_input(format_args!("{title}: {error}")))?;
        let size = file
            .as_ref()
            .and_then(|file| file.metadata().ok())
            .filter(|data| data.is_file())
            .map(|data| data.len());
        // A thread that waits for input cannot look at a flag, so then a signal must keep its usual
        // effect.
        let session = if size.is_some() || self.generate.is_some() {
            self.search.clone().begin()
        } else {
            self.search.clone().begin_unguarded()
        };
        let (rules, statistics) = Default::default();
        let job = Job {
            flags: &self,
            session,
            rules,
            statistics,
            draws: console::is_terminal(),
        };
        let outcome = match (self.generate, file) {
            (Some(count), _) => job.generate(count),
            (None, Some(file)) => job.solve_all(file, size, &title),
            (None, None) => job.solve_all(std::io::stdin(), None, &title),
        };
        job.session.report(
            job.statistics
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
        );
        outcome
    }
}

impl Job<'_> {
    fn rules(&self, side: usize) -> Result<&sudoku::Sudoku, PuzzleError> {
        let build = || {
            self.flags
                .boxes
                .iter()
                .fold(sudoku::Sudoku::builder(side), |rules, shape| {
                    rules.boxes(shape.0, shape.1)
                })
                .build()
        };
        // A side that is too large shares the slot of 0, which is as wrong.
        self.rules
            .get(side)
            .unwrap_or(&self.rules[0])
            .get_or_init(build)
            .as_ref()
            .map_err(Clone::clone)
    }

    fn tally(&self, statistics: Statistics) {
        if self.session.wants_statistics() {
            *self
                .statistics
                .lock()
                .unwrap_or_else(PoisonError::into_inner) += statistics;
        }
    }

    fn solve_all(&self, source: impl Read + Send, size: Option<u64>, title: &str) -> Outcome {
        let (source, bytes_read) = Counted::new(source);
        let records = self
            .flags
            .alphabet
            .into_iter()
            .fold(Reader::new(source), Reader::alphabet);
        let (mut meter, mut done, mut bad, mut unsolved) = (self.session.meter(), 0u64, 0u64, 0u64);
        let mut has_warned = false;
        let print = |answer| {
            done += 1;
            if done % 1024 == 0 {
                let fraction = size.map_or(0.0, |size| {
                    bytes_read.load(Ordering::Relaxed) as f64 / size as f64
                });
                meter.show(fraction, || format!("{done} puzzles"));
            }
            match answer? {
                Answer::Output {
                    text,
                    is_solved,
                    warning,
                } => {
                    if let Some(warning) =
                        warning.filter(|_| !std::mem::replace(&mut has_warned, true))
                    {
                        console::note(format_args!("warning: {title}: {warning}"));
                    }
                    unsolved += u64::from(!is_solved);
                    console::print(&text)
                }
                Answer::Bad(error) => {
                    bad += 1;
                    console::note(format_args!("error: {title}: {error}"));
                    Ok(())
                }
            }
        };
        let solve = |record: Result<Record, PuzzleError>| {
            record.map_or_else(
                |error| Ok(Answer::Bad(error.to_string())),
                |record| self.solve(&record),
            )
        };
        ordered::map(
            records,
            self.session.threads(),
            if size.is_some() { BATCH } else { 1 },
            solve,
            print,
        )?;
        match (done, bad, unsolved) {
            (0, ..) => Err(Failure::bad_input(format_args!(
                "{title}: there is no puzzle in it"
            ))),
            (_, 0, 0) => Ok(Status::Finished),
            (_, 0, _) => Ok(Status::NoSolution),
            _ => Ok(Status::BadInput),
        }
    }

    fn solve(&self, record: &Record) -> Result<Answer, Failure> {
        let (line, alphabet) = (record.line(), record.alphabet());
        let rules = match self.rules(record.puzzle().side()) {
            Ok(rules) => rules,
            Err(error) => return Ok(Answer::Bad(format!("line {line}: {error}"))),
        };
        let mut solver = self.session.limit(rules.solver(record.puzzle()));
        let found = if self.flags.first {
            solver
                .first()
                .map(|first| (if first.is_some() { "solved" } else { "none" }, first))
        } else {
            solver.unique().map(|uniqueness| match uniqueness {
                Uniqueness::None => ("none", None),
                Uniqueness::Unique(only) => ("unique", Some(only)),
                Uniqueness::Multiple(one, _) => ("multiple", Some(one)),
            })
        };
        self.tally(solver.statistics());
        let (status, solution) = found?;
        let grid = solution.map(|solution| rules.grid(&solution));
        let text = match &grid {
            _ if self.flags.json => {
                let (solution, label) = (
                    Value::from(grid.as_ref().map(|grid| alphabet.spell(grid))),
                    Value::from(record.label()),
                );
                format!(
                    "{{\"line\":{line},\"status\":\"{status}\",\"solution\":{solution},\"label\":{label}}}\n"
                )
            }
            _ if self.draws => {
                let verdict = match status {
                    "none" => "no solution",
                    "unique" => "one solution",
                    "multiple" => "multiple solutions; here is one",
                    other => other,
                };
                let label = record
                    .label()
                    .map(|label| format!(" ({})", console::plain(label)))
                    .unwrap_or_default();
                let drawing = rules.draw(grid.as_ref().unwrap_or(record.puzzle()), alphabet);
                format!("line {line}{label}: {verdict}\n{drawing}")
            }
            None => "no solution\n".into(),
            Some(grid) => {
                alphabet.spell(grid)
                    + if status == "multiple" {
                        " (multiple solutions)\n"
                    } else {
                        "\n"
                    }
            }
        };
        let warning = record
            .is_alphabet_assumed()
            .then(|| format!("line {line}: assuming --alphabet {alphabet}"));
        Ok(Answer::Output {
            text,
            is_solved: grid.is_some(),
            warning,
        })
    }

    fn generate(&self, count: u64) -> Outcome {
        let side = self
            .flags
            .size
            .or(self.flags.boxes.map(|(rows, columns)| rows * columns))
            .unwrap_or(9);
        let (rules, alphabet) = (
            self.rules(side).map_err(Failure::bad_input)?,
            self.flags.alphabet.unwrap_or_default(),
        );
        let last_digit =
            Grid::from_cells(vec![side as u8; side * side]).map_err(Failure::bad_input)?;
        if alphabet.spell(&last_digit).contains('?') {
            return Err(Failure::bad_input(format_args!(
                "--alphabet has fewer than {side} symbols"
            )));
        }
        let mut seeds =
            fastrand::Rng::with_seed(self.flags.seed.unwrap_or_else(crate::args::random_seed));
        let make = |seed| {
            let puzzle = rules.generate_with(seed, |solver| {
                let mut solver = self.session.limit(solver);
                let first = solver.first();
                self.tally(solver.statistics());
                first
            });
            let puzzle = puzzle?.ok_or_else(Failure::no_solution)?;
            Ok(match alphabet.spell(&puzzle) {
                line if self.flags.json => format!("{{\"puzzle\":{}}}\n", Value::from(line)),
                _ if self.draws => rules.draw(&puzzle, &alphabet),
                line => line + "\n",
            })
        };
        let (mut meter, mut done) = (self.session.meter(), 0u64);
        let print = |text: Result<String, Failure>| {
            done += 1;
            console::print(&text?)
                .inspect(|()| meter.show(done as f64 / count as f64, || format!("{done} puzzles")))
        };
        ordered::map(
            (0..count).map(|_| seeds.u64(..)),
            self.session.threads(),
            1,
            make,
            print,
        )?;
        Ok(Status::Finished)
    }
}
