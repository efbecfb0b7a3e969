//! `sudoku`: its flags, and the choice between solving and generating.

mod generate;
mod job;
mod solve;

use std::fs::File;
use std::path::PathBuf;

use clap::Args;
use quadrille::puzzles::sudoku::Alphabet;

use crate::exit::{Failure, Outcome};
use crate::input;
use crate::session::Search;
use job::Job;
use solve::Solving;

/// Solve a file of Sudoku puzzles, or make some
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  quadrille sudoku puzzles.txt\n  \
        quadrille sudoku --generate 3 --seed 7 | quadrille sudoku --json")]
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
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "first"])]
    #[arg(help_heading = "Generating")]
    generate: Option<u64>,
    /// The same seed gives the same puzzles [default: a random one]
    #[arg(long, value_name = "S", requires = "generate")]
    #[arg(help_heading = "Generating")]
    seed: Option<u64>,
    /// The cells in a row [default: 9, or as many as in a box]
    #[arg(long, value_name = "N", requires = "generate")]
    #[arg(help_heading = "Generating")]
    size: Option<usize>,
    #[command(flatten)]
    search: Search,
}

fn box_shape(text: &str) -> Result<(usize, usize), String> {
    let length = |text: &str| text.parse::<u8>().ok().map(usize::from);
    let parts = text.split_once(['x', 'X', '×']);
    let shape = parts.and_then(|(rows, columns)| length(rows).zip(length(columns)));
    shape.ok_or("expected a shape, such as 2x3".into())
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
        let session = self.search.begin();
        let job = Job::new(session, self.boxes, self.alphabet, self.json);
        let solving = Solving {
            job: &job,
            title: &title,
            first: self.first,
            bytes,
        };
        let outcome = match (self.generate, file) {
            (Some(count), _) => generate::run(&job, count, self.size, self.seed),
            (None, Some(file)) => solving.run(file),
            (None, None) => solving.run(std::io::stdin()),
        };
        job.finish();
        outcome
    }
}
