use clap::Args;
use quadrille::{Solver, Uniqueness};

use crate::console;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::printer::{Printer, json_positions};
use crate::session::Search;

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
    query: Query,
    #[command(flatten)]
    search: Search,
}

impl Unique {
    pub fn run(self) -> Outcome {
        let file = self.query.input.read()?;
        let (status, solutions) = match self
            .search
            .begin()
            .ask(self.query.solver(&file)?, Solver::unique)?
        {
            Uniqueness::None => ("none", vec![]),
            Uniqueness::Unique(solution) => ("unique", vec![solution]),
            Uniqueness::Multiple(first, second) => ("multiple", vec![first, second]),
        };
        if self.json {
            let lists = Vec::from_iter(
                solutions
                    .iter()
                    .map(|solution| json_positions(&file, solution)),
            )
            .join(",");
            console::print_line(format_args!(
                r#"{{"status":"{status}","solutions":[{lists}]}}"#
            ))?;
        } else {
            console::print_line(status)?;
            solutions
                .iter()
                .try_for_each(|solution| Printer::new(&file, false).print(solution))?;
        }
        Ok(if solutions.is_empty() {
            Status::NoSolution
        } else {
            Status::Finished
        })
    }
}
