use std::num::NonZeroU64;

use clap::{ArgGroup, Args};
use quadrille::Solver;

use crate::distinct::Distinct;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::listing::Listing;
use crate::printer::Printer;
use crate::saving::Saving;
use crate::start::Start;
use crate::{output, stop};

/// Print a solution, or several, or all
#[derive(Debug, Args)]
#[command(mut_group("classes", |group| group.conflicts_with("checkpoint")))]
#[command(
    group = ArgGroup::new("many").args(["all", "limit"]),
    mut_arg("checkpoint", |checkpoint| checkpoint.requires("many")),
    mut_arg("start", |start| start.conflicts_with_all(["many", "distinct", "generators"])),
    after_help = "Examples:
  quadrille solve model.dlx
  quadrille solve model.dlx --all --json --require 3,17
  quadrille solve model.dlx --distinct"
)]
pub struct Solve {
    /// Print every solution, as --distinct does for each class unless there is a --limit
    #[arg(long)]
    all: bool,
    /// Print at most this many solutions; with --checkpoint, the next this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Print an object on each line, whose "options" are positions in the file from 0
    #[arg(long)]
    json: bool,
    /// Shuffle the search, for a quick varied solution. It is not uniform: `sample` is [default:
    /// no shuffling]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    distinct: Distinct,
    #[command(flatten)]
    saving: Saving,
}

impl Solve {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        let solver = self.seed.into_iter().fold(solver, Solver::seed);
        let solver = self.start.configure(solver, file)?;
        let solver = self.distinct.configure(solver, file)?;
        let resume = self.saving.load()?;
        let session = &self.query.session;
        let mut printer = Printer::new(file, self.json);
        let is_distinct = self.distinct.is_wanted();
        let wants_all = self.all || is_distinct && self.limit.is_none();
        let mut listing = Listing::new(wants_all, self.limit);
        let saves = self.saving.checkpoint.is_some();
        if listing.wants_one() && !saves && !is_distinct {
            let first = session.ask(solver, Solver::first)?;
            printer.print(&first.ok_or_else(Failure::no_solution)?)?;
            return Ok(Status::Finished);
        }
        if saves {
            output::keep_room();
        }
        let had_solutions = resume.iter().any(|resume| !resume.found().is_zero());
        let visit = |solution: &[_]| {
            // Until the next save, a solution that has been printed would be printed again.
            if saves && listing.is_empty() {
                stop::protect();
            }
            listing.add(printer.print(solution))
        };
        let list = |solver: &mut Solver<'_>| match is_distinct {
            true => solver.try_for_each_distinct(visit),
            false => solver.try_for_each(visit),
        };
        let flow = self.saving.ask(session, solver, resume, list)?;
        let flow = flow.map_err(|error| self.distinct.failure(error))?;
        flow.break_value().transpose()?;
        if listing.is_empty() && !had_solutions {
            return Err(Failure::no_solution());
        }
        Ok(Status::Finished)
    }
}
