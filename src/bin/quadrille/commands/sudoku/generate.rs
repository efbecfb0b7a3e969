//! Makes puzzles, on all threads and in the order of their seeds.

use quadrille::puzzles::sudoku::{Alphabet, Grid, Sudoku};
use serde::Serialize;

use super::job::{Job, Style, json_line};
use crate::exit::{Failure, Outcome, Status};
use crate::{args, console, ordered};

#[derive(Serialize)]
struct Json {
    puzzle: String,
}

pub fn run(job: &Job, count: u64, side: Option<usize>, seed: Option<u64>) -> Outcome {
    let box_cells = job.boxes.map(|(rows, columns)| rows * columns);
    let side = side.or(box_cells).unwrap_or(9);
    let rules = job.rules(side).map_err(Failure::bad_input)?;
    let alphabet = job.alphabet.unwrap_or_default();
    let last_digit = Grid::from_cells(vec![side as u8; side * side]).map_err(Failure::bad_input)?;
    if alphabet.spell(&last_digit).contains('?') {
        let why = format!("--alphabet has fewer than {side} symbols");
        return Err(Failure::bad_input(why));
    }
    let mut random = fastrand::Rng::with_seed(seed.unwrap_or_else(args::random_seed));
    let seeds = (0..count).map(|_| random.u64(..));
    let mut meter = job.session.meter();
    let mut done = 0u64;
    let print = |text: Result<String, Failure>| {
        console::print(&text?)?;
        done += 1;
        meter.show(done as f64 / count as f64, || format!("{done} puzzles"));
        Ok::<(), Failure>(())
    };
    let make = |seed| make(job, rules, &alphabet, seed);
    ordered::map(seeds, job.session.threads(), 1, make, print)?;
    Ok(Status::Finished)
}

fn make(job: &Job, rules: &Sudoku, alphabet: &Alphabet, seed: u64) -> Result<String, Failure> {
    let puzzle = rules.generate_with(seed, |solver| {
        let mut solver = job.session.limit(solver);
        let first = solver.first();
        job.tally(solver.statistics());
        first
    });
    let puzzle = puzzle?.ok_or_else(Failure::no_solution)?;
    Ok(match job.style {
        Style::Json => json_line(&Json {
            puzzle: alphabet.spell(&puzzle),
        }),
        Style::Drawn => rules.draw(&puzzle, alphabet),
        Style::Plain => alphabet.spell(&puzzle) + "\n",
    })
}
