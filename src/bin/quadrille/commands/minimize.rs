use std::num::NonZeroUsize;

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::{CostedSolution, Error, Solver};
use serde::Serialize;

use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::printer::{self, Printer};
use crate::saving::Saving;
use crate::start::Start;
use crate::{args, console, ending, output};

#[derive(Debug, Args)]
pub struct Minimize {
    /// Print this many of the best solutions, the best first
    #[arg(long, value_name = "K", default_value = "1")]
    top: NonZeroUsize,
    /// End once the cost is shown to be within this percentage of the best
    #[arg(long, value_name = "PERCENT", value_parser = args::percent, default_value = "0")]
    gap: f64,
    /// Print an object on each line, with "cost", "options" (positions in the file from 0),
    /// "proven" and "bound"
    #[arg(long)]
    json: bool,
    /// Print each better solution as it is found, and then the answer as usual
    #[arg(long)]
    improving: bool,
    #[command(flatten)]
    start: Start,
    /// A penalty for each option that is added to the start or dropped from it
    #[arg(long, value_name = "PRICE", requires = "start", default_value = "0")]
    change_cost: u32,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    saving: Saving,
}

impl Minimize {
    pub fn run(self, is_maximizing: bool) -> Outcome {
        let (file, solver) = self.query.load()?;
        let solver = solver.gap(self.gap).maximizing(is_maximizing);
        let mut solver = self
            .start
            .configure(solver, file)?
            .change_cost(self.change_cost);
        if self.improving {
            let mut printer = Printer::new(file, self.json);
            solver = solver.on_improvement(move |better| {
                let printed = print_one(&mut printer, better, false);
                if let Err(failure) = printed.and_then(|()| output::flush()) {
                    ending::conclude(Err(failure));
                }
            });
        }
        let resume = self.saving.load()?;
        let session = self.query.session.protected();
        let cheapest = |solver: &mut Solver<'_>| solver.cheapest(self.top.get());
        match self.saving.ask(&session, solver, resume, cheapest)? {
            Ok(best) if best.is_empty() => Err(Failure::no_solution()),
            Ok(best) => {
                print(file, &best, self.json, true)?;
                if let Some(last) = best.last().filter(|last| !last.is_proven()) {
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
                let beats = if is_maximizing {
                    "is worth more"
                } else {
                    "costs less"
                };
                let message = format!("{stopped}; no solution {beats} than the bound {bound}");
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
struct Line<'a> {
    cost: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<&'a [i64]>,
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
    let print = |costed| print_one(&mut printer, costed, is_finished);
    best.iter().try_for_each(print)
}

fn print_one(
    printer: &mut Printer,
    costed: &CostedSolution,
    is_finished: bool,
) -> Result<(), Failure> {
    let proven = is_finished && costed.is_proven();
    if printer.json {
        return console::print_json(&Line {
            cost: costed.cost(),
            costs: Some(costed.costs()).filter(|costs| costs.len() > 1),
            options: printer::positions(printer.file, costed),
            proven,
            bound: costed.bound(),
        });
    }
    let costs = Vec::from_iter(costed.costs().iter().map(i64::to_string));
    let mark = if proven { "" } else { " (unproven)" };
    console::print_line(format_args!("cost {}{mark}", costs.join(", ")))?;
    printer.print(costed)
}
