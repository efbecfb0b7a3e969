use std::num::NonZeroUsize;

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::{CostedSolution, Error, Solver};
use serde::Serialize;

use super::keep;
use crate::console;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::printer::{self, Printer};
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
        let file = keep(self.query.input.read()?);
        let solver = self.query.solver(file)?;
        let resume = self.saving.load()?;
        let session = self.search.begin().protected();
        let cheapest = |solver: &mut Solver<'_>| solver.cheapest(self.top.get());
        match self.saving.ask(&session, solver, resume, cheapest)? {
            Ok(best) if best.is_empty() => Err(Failure::no_solution()),
            Ok(best) => print(file, &best, self.json, true).map(|()| Status::Finished),
            Err(Error::Stopped(stopped)) if !stopped.best().is_empty() => {
                print(file, stopped.best(), self.json, false)?;
                let message = format!("{stopped}; the best of them is unproven");
                Err(Failure::new(Status::Stopped, message))
            }
            Err(error) => Err(error.into()),
        }
    }
}

#[derive(Serialize)]
struct Line {
    cost: i64,
    options: Vec<usize>,
    proven: bool,
}

fn print(
    file: &ModelFile,
    best: &[CostedSolution],
    json: bool,
    proven: bool,
) -> Result<(), Failure> {
    let mut printer = Printer::new(file, json);
    let mark = if proven { "" } else { " (unproven)" };
    for costed in best {
        let cost = costed.cost();
        if json {
            let options = printer::positions(file, costed.solution());
            console::print_json(&Line {
                cost,
                options,
                proven,
            })?;
        } else {
            console::print_line(format_args!("cost {cost}{mark}"))?;
            printer.print(costed.solution())?;
        }
    }
    Ok(())
}
