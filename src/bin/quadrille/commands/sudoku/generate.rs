//! Makes puzzles, on all threads and in the order of their seeds.

use std::sync::Arc;

use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{Alphabet, Grid, Sudoku};
use serde::Serialize;

use super::job::{Job, Style};
use crate::exit::{Failure, Outcome, Status};
use crate::{args, console, ordered};

pub struct Generating<'a> {
    pub job: &'a Job,
    pub side: Option<usize>,
    pub is_jigsaw: bool,
    pub largest_cage: Option<usize>,
    pub markings: Vec<(&'a str, usize)>,
    pub is_symmetric: bool,
}

/// A value of `--with`.
pub fn marking(text: &str) -> Result<(String, usize), String> {
    let (name, count) = text.split_once('=').unwrap_or((text, "4"));
    let count = count
        .parse()
        .map_err(|_| "expected a rule and a number, such as thermo=5")?;
    Ok((name.trim().into(), count))
}

#[derive(Serialize)]
struct Json {
    puzzle: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

struct Made {
    text: String,
    picture: Option<String>,
}

impl Generating<'_> {
    pub fn run(&self, count: u64, seed: Option<u64>) -> Outcome {
        let job = self.job;
        let rules = self.rules().map_err(Failure::bad_input)?;
        let side = rules.side();
        let alphabet = job.alphabet.unwrap_or_default();
        let last_digit = Grid::from_cells(vec![side as u8; side * side]);
        let last_digit = last_digit.map_err(Failure::bad_input)?;
        if alphabet.spell(&last_digit).contains('?') {
            let why = format!("--alphabet has fewer than {side} symbols");
            return Err(Failure::bad_input(why));
        }
        let mut random = fastrand::Rng::with_seed(seed.unwrap_or_else(args::random_seed));
        let seeds = (0..count).map(|number| (random.u64(..), number == 0));
        let mut display = job.session.display();
        let mut done = 0u64;
        let print = |made: Result<Made, Failure>| {
            let made = made?;
            job.save(made.picture)?;
            console::print(&made.text)?;
            done += 1;
            display.show(done as f64 / count as f64, || format!("{done} puzzles"));
            Ok::<(), Failure>(())
        };
        let make = |(seed, is_first)| self.make(&rules, &alphabet, seed, is_first);
        ordered::map(seeds, job.session.threads(), 1, make, print)?;
        Ok(Status::Finished)
    }

    fn rules(&self) -> Result<Arc<Sudoku>, PuzzleError> {
        let rules = &self.job.rules;
        if let Some(shared) = &rules.shared {
            return rules.of_variant(shared);
        }
        let boxes = rules.flags.boxes;
        let box_cells = boxes.map(|(rows, columns)| rows * columns);
        let side = self.side.or(box_cells).unwrap_or(9);
        match rules.of_side(side) {
            // A side that has no boxes can still have regions, which begin as its rows.
            Err(_) if self.is_jigsaw && boxes.is_none() => {
                rules.of_variant(&Sudoku::builder(side).boxes(1, side))
            }
            sudoku => Ok(Arc::new(sudoku?.clone())),
        }
    }

    fn make(
        &self,
        base: &Sudoku,
        alphabet: &Alphabet,
        seed: u64,
        is_first: bool,
    ) -> Result<Made, Failure> {
        let job = self.job;
        let mut designer = base
            .designer()
            .markings(&self.markings)
            .map_err(Failure::bad_input)?;
        if self.is_symmetric {
            designer = designer.symmetric();
        }
        if self.is_jigsaw {
            designer = designer.jigsaw();
        }
        if let Some(largest) = self.largest_cage {
            designer = designer.killer(largest);
        }
        let made = designer.generate_with(seed, |solver| {
            let mut solver = job.session.limit(solver);
            let first = solver.first();
            job.tally(solver.statistics());
            first
        });
        let (rules, puzzle) = made?.ok_or_else(Failure::no_solution)?;
        let has_own_rules =
            self.is_jigsaw || self.largest_cage.is_some() || !self.markings.is_empty();
        let file = has_own_rules.then(|| rules.to_file(&puzzle, alphabet));
        let text = match job.style {
            Style::Json => console::json_line(&Json {
                puzzle: alphabet.spell(&puzzle),
                file,
            }),
            Style::Drawn => rules.draw_with_rules(&puzzle, alphabet),
            Style::Plain => file.unwrap_or_else(|| alphabet.spell(&puzzle)) + "\n",
        };
        let is_pictured = is_first && job.svg.is_some();
        let picture = is_pictured.then(|| rules.svg(&puzzle, None, alphabet));
        Ok(Made { text, picture })
    }
}
