//! `sudoku`: its flags, and the choice between solving and generating.

mod generate;
mod job;
mod rules;
mod solve;
mod verdict;

use std::fs::File;
use std::path::PathBuf;

use clap::Args;
use quadrille::puzzles::sudoku::Alphabet;

use crate::exit::{Failure, Outcome};
use crate::session::Session;
use crate::{input, lock};
use generate::Generating;
use job::{Job, Style};
use rules::{RuleFlags, Rules};
use solve::{Question, Solving};

/// Solve a file of Sudoku puzzles, or make some
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  quadrille sudoku puzzles.txt\n  \
        quadrille sudoku --generate 3 --seed 7 | quadrille sudoku --json\n  \
        quadrille sudoku --generate 1 --killer --with thermo=3,white --svg killer.svg")]
pub struct Sudoku {
    /// Puzzles, on one line each, as grids, as variants or as links to f-puzzles [default: standard input, also named by
    /// -]
    file: Option<PathBuf>,
    /// Print a solution without checking for others
    #[arg(long)]
    first: bool,
    /// Print an object on each line, with "status" and "solution"
    #[arg(long)]
    json: bool,
    /// Print the number of solutions of each puzzle
    #[arg(long, conflicts_with_all = ["first", "generate", "draw", "svg"])]
    count: bool,
    /// Print the digits that each cell has in some solution
    #[arg(long, conflicts_with_all = ["first", "generate", "count", "show"])]
    candidates: bool,
    /// Draw each puzzle as it stands, without solving it
    #[arg(long, conflicts_with_all = ["first", "generate", "count", "json"])]
    show: bool,
    /// Draw grids, as is done on a terminal
    #[arg(long, conflicts_with = "json")]
    draw: bool,
    /// Also draw the first puzzle in this file, with its solution if one is printed
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The digits in order, such as 0123456789ABCDEF, or 1.. or 0.. for numbers [default: told from
    /// each puzzle]
    #[arg(long, value_name = "SYMBOLS")]
    alphabet: Option<Alphabet>,
    /// Read f-puzzles' links and JSON without the lines, shapes and texts that belong to no rule
    #[arg(long, conflicts_with = "generate")]
    skip_drawings: bool,
    /// Make this many minimal puzzles, each with one solution; --rules takes their rules from a
    /// file
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "first"])]
    #[arg(help_heading = "Generating")]
    generate: Option<u64>,
    /// The same seed gives the same puzzles [default: a random one]
    #[arg(long, value_name = "S", requires = "generate")]
    #[arg(help_heading = "Generating")]
    seed: Option<u64>,
    /// The cells in a row [default: 9, or as many as in a box]
    #[arg(
        long,
        value_name = "N",
        requires = "generate",
        conflicts_with = "rules"
    )]
    #[arg(help_heading = "Generating")]
    size: Option<usize>,
    /// Give each puzzle random regions
    #[arg(long, requires = "generate", help_heading = "Generating")]
    jigsaw: bool,
    /// Give each puzzle random cages in place of clues, of at most this many cells [default: 5]
    #[arg(long, value_name = "CELLS", num_args = 0..=1, default_missing_value = "5")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=25))]
    #[arg(requires = "generate", help_heading = "Generating")]
    killer: Option<u8>,
    /// Give each puzzle random markings, such as thermo=5,arrow or negative-kropki [default number: 4]
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = generate::marking)]
    #[arg(requires = "generate", help_heading = "Generating")]
    with: Vec<(String, usize)>,
    /// Place the clues so that the grid looks the same upside down
    #[arg(long, requires = "generate", help_heading = "Generating")]
    symmetric: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    session: Session,
}

impl Sudoku {
    pub fn run(self) -> Outcome {
        let path = input::named_file(&self.file);
        let title = input::title(path);
        let file = path.map(File::open).transpose();
        let file = file.map_err(|error| Failure::at(&title, error))?;
        let metadata = file.as_ref().and_then(|file| file.metadata().ok());
        let bytes = metadata
            .filter(|data| data.is_file())
            .map(|data| data.len());
        let question = self.question();
        let job = Job {
            session: self.session,
            rules: Rules::new(self.rules)?,
            alphabet: self.alphabet,
            style: Style::new(self.json, self.draw || self.show),
            svg: self.svg,
            statistics: Default::default(),
        };
        let generating = Generating {
            job: &job,
            side: self.size,
            is_jigsaw: self.jigsaw,
            is_symmetric: self.symmetric,
            markings: self
                .with
                .iter()
                .map(|(name, count)| (&**name, *count))
                .collect(),
            largest_cage: self.killer.map(usize::from),
        };
        let solving = Solving {
            job: &job,
            title: &title,
            question,
            skips_drawings: self.skip_drawings,
            bytes,
        };
        let outcome = match (self.generate, file) {
            (Some(count), _) => generating.run(count, self.seed),
            (None, Some(file)) => solving.run(file),
            (None, None) => solving.run(std::io::stdin()),
        };
        job.session.report(*lock(&job.statistics));
        outcome
    }

    fn question(&self) -> Question {
        if self.count {
            Question::Count
        } else if self.candidates {
            Question::Candidates
        } else if self.show {
            Question::Show
        } else if self.first {
            Question::First
        } else {
            Question::Unique
        }
    }
}
