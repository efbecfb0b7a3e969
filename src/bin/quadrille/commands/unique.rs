use clap::Args;
use quadrille::{Solution, Solver, Uniqueness};
use serde::Serialize;

use crate::console;
use crate::distinct::Distinct;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::printer::{self, Printer};

/// Say whether there is no solution, exactly one, or several
///
/// Prints `none`, or `unique` and the solution, or `multiple` and two that differ.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille unique model.dlx --require 3")]
pub struct Unique {
    /// Print one object, with "status" and "solutions": lists of positions in the file from 0
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    distinct: Distinct,
    #[command(flatten)]
    query: Query,
}

#[derive(Serialize)]
struct Line {
    status: &'static str,
    solutions: Vec<Vec<usize>>,
}

/// The word for an answer, and its solutions.
pub fn verdict(answer: Uniqueness) -> (&'static str, Vec<Solution>) {
    match answer {
        Uniqueness::None => ("none", vec![]),
        Uniqueness::Unique(solution) => ("unique", vec![solution]),
        Uniqueness::Multiple(first, second) => ("multiple", vec![first, second]),
    }
}

impl Unique {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        let question = match self.distinct.is_wanted() {
            true => Solver::unique_distinct,
            false => Solver::unique,
        };
        let answer = (self.query.session).ask(self.distinct.configure(solver, file)?, question);
        let answer = answer.map_err(|error| self.distinct.failure(error))?;
        let (status, found) = verdict(answer);
        if self.json {
            let lists = found.iter().map(|one| printer::positions(file, one));
            let solutions = lists.collect();
            console::print_json(&Line { status, solutions })?;
        } else {
            console::print_line(status)?;
            let mut printer = Printer::new(file, false);
            for solution in &found {
                printer.print(solution)?;
            }
        }
        if found.is_empty() {
            return Ok(Status::NoSolution);
        }
        Ok(Status::Finished)
    }
}
