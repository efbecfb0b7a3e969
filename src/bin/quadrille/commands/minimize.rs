use std::num::NonZeroUsize;

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::{CostedSolution, Error};

use crate::console;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::printer::{Printer, json_positions};
use crate::saving::Saving;
use crate::session::Search;

/// Print the solution of least total cost
///
/// If it is stopped, it prints the best so far, marked as unproven.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille minimize model.dlx --top 3 --json")]
pub struct Minimize {
    /// Print this many of the cheapest solutions, cheapest first
    #[arg(long, value_name = "K", default_value = "1")]
    top: NonZeroUsize,
    /// Print an object on each line, with "cost", "options" (positions in the file from 0) and
    /// "proven"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    search: Search,
}

impl Minimize {
    pub fn run(self) -> Outcome {
        let file = self.query.input.read()?;
        let (solver, resume) = (self.query.solver(&file)?, self.saving.load()?);
        match self
            .saving
            .ask(&self.search.begin(), solver, resume, |solver| {
                solver.cheapest(self.top.get())
            })? {
            Ok(best) if best.is_empty() => Err(Failure::no_solution()),
            Ok(best) => print(&file, &best, self.json, true).map(|()| Status::Finished),
            Err(Error::Stopped(stopped)) if !stopped.best().is_empty() => {
                print(&file, stopped.best(), self.json, false)?;
                Err(Failure::new(
                    Status::Stopped,
                    format_args!("{stopped}; the best of them is unproven"),
                ))
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn print(
    file: &ModelFile,
    best: &[CostedSolution],
    json: bool,
    proven: bool,
) -> Result<(), Failure> {
    for (cost, solution) in best.iter().map(|costed| (costed.cost(), costed.solution())) {
        if json {
            let options = json_positions(file, solution);
            console::print_line(format_args!(
                r#"{{"cost":{cost},"options":{options},"proven":{proven}}}"#
            ))?;
        } else {
            console::print_line(format_args!(
                "cost {cost}{}",
                if proven { "" } else { " (unproven)" }
            ))?;
            Printer::new(file, false).print(solution)?;
        }
    }
    Ok(())
}
