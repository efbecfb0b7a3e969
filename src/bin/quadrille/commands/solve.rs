use std::num::NonZeroU64;

use clap::{ArgGroup, Args};
use quadrille::Solver;

use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::listing::Listing;
use crate::printer::Printer;
use crate::saving::Saving;
use crate::session::Search;

/// Print a solution, or several, or all
#[derive(Debug, Args)]
#[command(
    group = ArgGroup::new("many").args(["all", "limit"]),
    mut_arg("checkpoint", |checkpoint| checkpoint.requires("many")),
    after_help = "Examples:\n  quadrille solve model.dlx\n  quadrille solve model.dlx --all --json --require 3,17"
)]
pub struct Solve {
    /// Print every solution
    #[arg(long)]
    all: bool,
    /// Print at most this many solutions; with --checkpoint, the next this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Print an object on each line, whose "options" are positions in the file from 0
    #[arg(long)]
    json: bool,
    /// Shuffle the search, for a quick varied solution. It is not uniform: `sample` is
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    search: Search,
}

impl Solve {
    pub fn run(self) -> Outcome {
        let file = self.query.input.read()?;
        let (solver, resume) = (
            self.seed
                .into_iter()
                .fold(self.query.solver(&file)?, Solver::seed),
            self.saving.load()?,
        );
        let (session, mut printer) = (self.search.begin(), Printer::new(&file, self.json));
        let mut listing = Listing::new(self.all, self.limit);
        if listing.wants_one() && self.saving.checkpoint.is_none() {
            printer.print(
                &session
                    .ask(solver, Solver::first)?
                    .ok_or_else(Failure::no_solution)?,
            )?;
            return Ok(Status::Finished);
        }
        let had_solutions = resume
            .as_ref()
            .is_some_and(|resume| !resume.found().is_zero());
        let visit = |solution: &[_]| listing.add(printer.print(solution));
        self.saving
            .ask(&session, solver, resume, |solver| {
                solver.try_for_each(visit)
            })??
            .break_value()
            .transpose()?;
        if !listing.is_empty() || had_solutions {
            Ok(Status::Finished)
        } else {
            Err(Failure::no_solution())
        }
    }
}
