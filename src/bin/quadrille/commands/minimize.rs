use std::num::NonZeroUsize;

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::{CostedSolution, Error, Solver};
use serde::Serialize;

use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::printer::{self, Printer};
use crate::saving::Saving;
use crate::{args, console};

/// Print the solution of least total cost
///
/// If it is stopped, it prints the best so far, marked as unproven, and says how much cheaper a
/// solution could be.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille minimize model.dlx --top 3 --json")]
pub struct Minimize {
    /// Print this many of the cheapest solutions, cheapest first
    #[arg(long, value_name = "K", default_value = "1")]
    top: NonZeroUsize,
    /// End once the cost is shown to be within this percentage of the least
    #[arg(long, value_name = "PERCENT", value_parser = args::percent, default_value = "0")]
    gap: f64,
    /// Print an object on each line, with "cost", "options" (positions in the file from 0),
    /// "proven" and "bound"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    saving: Saving,
}

impl Minimize {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        let solver = solver.gap(self.gap);
        let resume = self.saving.load()?;
        let session = self.query.session.protected();
        let cheapest = |solver: &mut Solver<'_>| solver.cheapest(self.top.get());
        match self.saving.ask(&session, solver, resume, cheapest)? {
            Ok(best) if best.is_empty() => Err(Failure::no_solution()),
            Ok(best) => {
                print(file, &best, self.json, true)?;
                if let Some(last) = best.last().filter(|last| last.bound() < last.cost()) {
                    console::note(format_args!("within the gap: {}", standing(last)));
                }
                Ok(Status::Finished)
            }
            Err(Error::Stopped(stopped)) if !stopped.best().is_empty() => {
                print(file, stopped.best(), self.json, false)?;
                let standing = standing(&stopped.best()[0]);
                let message = format!("{stopped}; the best of them is unproven: {standing}");
                Err(Failure::new(Status::Stopped, message))
            }
            Err(Error::Stopped(stopped)) => {
                let bound = stopped.bound().unwrap_or(i64::MIN);
                let message = format!("{stopped}; no solution costs less than the bound {bound}");
                Err(Failure::new(Status::Stopped, message))
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn standing(costed: &CostedSolution) -> String {
    let percent = 100.0 * costed.gap();
    format!(
        "cost {}, bound {}, gap {percent:.2}%",
        costed.cost(),
        costed.bound()
    )
}

#[derive(Serialize)]
struct Line {
    cost: i64,
    options: Vec<usize>,
    proven: bool,
    bound: i64,
}

fn print(
    file: &ModelFile,
    best: &[CostedSolution],
    json: bool,
    is_finished: bool,
) -> Result<(), Failure> {
    let mut printer = Printer::new(file, json);
    for costed in best {
        let cost = costed.cost();
        let bound = costed.bound();
        let proven = is_finished && bound == cost;
        let mark = if proven { "" } else { " (unproven)" };
        if json {
            let options = printer::positions(file, costed.solution());
            console::print_json(&Line {
                cost,
                options,
                proven,
                bound,
            })?;
        } else {
            console::print_line(format_args!("cost {cost}{mark}"))?;
            printer.print(costed.solution())?;
        }
    }
    Ok(())
}
