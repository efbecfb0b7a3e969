mod install;

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use quadrille::format::{Goal, Reader, Variables};
use quadrille::{Error, OptionId, Solver, Statistics};

use super::keep;
use crate::exit::{Failure, Outcome, Status};
use crate::{args, console, input, output, stop};

/// How often solutions that wait in the buffer are written.
const TICK: Duration = Duration::from_millis(100);

/// Be a solver for MiniZinc, or install this program as one
///
/// After `--install`, `minizinc --solver quadrille model.mzn` works. MiniZinc then calls this command
/// with a FlatZinc file and the flags below. A search that is stopped ends with exit status 0, as
/// MiniZinc expects.
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  quadrille minizinc --install
  quadrille minizinc -a model.fzn")]
pub struct Minizinc {
    /// The FlatZinc file
    #[arg(required_unless_present = "install")]
    file: Option<PathBuf>,
    /// Write the solver's configuration and library into this folder [default: where MiniZinc looks
    /// for yours]
    #[arg(long, value_name = "DIR", exclusive = true)]
    install: Option<Option<PathBuf>>,
    /// Print every solution, or each better one if there is an objective
    #[arg(short)]
    all: bool,
    /// Print at most this many solutions, if there is no objective; 0 means all
    #[arg(short, value_name = "N")]
    number: Option<u64>,
    /// Print each better solution
    #[arg(short)]
    intermediate: bool,
    /// Search freely, as is always done
    #[arg(short)]
    free: bool,
    /// Search on this many threads
    #[arg(short = 'p', value_name = "N", default_value = "1")]
    threads: usize,
    /// Shuffle the search by this seed
    #[arg(short = 'r', value_name = "S", allow_negative_numbers = true)]
    seed: Option<i128>,
    /// Print statistics
    #[arg(short)]
    statistics: bool,
    /// Stop this many milliseconds after starting; 0 means never
    #[arg(short, value_name = "MS")]
    time: Option<u64>,
    /// Memory for compiling, and for the search, such as 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = args::bytes, default_value = "1G")]
    memory: usize,
}

struct Printer<'a> {
    variables: &'a Variables,
    printed: u64,
    /// Of the last solution, if there is an objective.
    cost: Option<i64>,
}

impl Printer<'_> {
    fn print(&mut self, solution: &[OptionId]) -> Result<(), Failure> {
        self.printed += 1;
        console::print(&(self.variables.show(solution) + "----------\n"))
    }
}

impl Minizinc {
    pub fn time_limit(&self) -> Option<Duration> {
        self.time.filter(|&it| it > 0).map(Duration::from_millis)
    }

    pub fn run(self) -> Outcome {
        let Some(path) = &self.file else {
            return install::run(self.install.flatten());
        };
        stop::answer_with("=====UNKNOWN=====\n");
        let variables = Reader::new()
            .compile_within(self.memory, || false)
            .read_flatzinc(path);
        let variables =
            keep(variables.map_err(|it| input::unread(&input::title(Some(path)), &it))?);
        let set_up = stop::elapsed();
        stop::protect();
        let mut solver = variables.model().solver().threads(self.threads);
        solver = solver.memory_limit(self.memory).cancel_when(stop::is_due);
        solver = solver.on_progress(TICK, |_| _ = output::flush());
        solver = self
            .seed
            .iter()
            .fold(solver, |it, &seed| it.seed(seed as u64));
        let mut printer = Printer {
            variables,
            printed: 0,
            cost: None,
        };
        let (is_complete, statistics) = match variables.goal() {
            Goal::Satisfy => (
                self.satisfy(&mut solver, &mut printer)?,
                solver.statistics(),
            ),
            _ => self.optimize(solver, &mut printer)?,
        };
        match (is_complete, printer.printed) {
            (true, 0) => console::print_line("=====UNSATISFIABLE=====")?,
            (true, _) => console::print_line("==========")?,
            (false, 0) => console::print_line("=====UNKNOWN=====")?,
            (false, _) => {}
        }
        if self.statistics {
            for (name, value) in [
                ("initTime", set_up.as_secs_f64().to_string()),
                ("solveTime", statistics.elapsed().as_secs_f64().to_string()),
                ("solutions", printer.printed.to_string()),
                ("nodes", statistics.nodes().to_string()),
            ] {
                console::print_line(format_args!("%%%mzn-stat: {name}={value}"))?;
            }
            if let Some(cost) = printer.cost.map(i128::from) {
                let sign = if variables.goal() == Goal::Maximize {
                    -1
                } else {
                    1
                };
                console::print_line(format_args!("%%%mzn-stat: objective={}", sign * cost))?;
            }
            console::print_line("%%%mzn-stat-end")?;
        }
        Ok(Status::Finished)
    }

    /// Says whether all solutions were printed.
    fn satisfy(&self, solver: &mut Solver<'_>, printer: &mut Printer<'_>) -> Result<bool, Failure> {
        let most = NonZeroU64::new(self.number.unwrap_or(u64::from(!self.all)));
        if most == Some(NonZeroU64::MIN) {
            let first = unless_stopped(solver.first())?;
            first
                .iter()
                .flatten()
                .try_for_each(|it| printer.print(it))?;
            return Ok(first == Some(None));
        }
        let flow = solver.try_for_each(|solution| match printer.print(solution) {
            Ok(()) if NonZeroU64::new(printer.printed) != most => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome),
        });
        match unless_stopped(flow)? {
            Some(ControlFlow::Break(outcome)) => outcome.map(|()| false),
            flow => Ok(flow.is_some()),
        }
    }

    /// Says whether the last solution is the best.
    fn optimize(
        &self,
        solver: Solver<'_>,
        printer: &mut Printer<'_>,
    ) -> Result<(bool, Statistics), Failure> {
        let mut last = None;
        let mut failure = Ok(());
        let mut solver = solver.on_improvement(|better| {
            printer.cost = Some(better.cost());
            match self.all || self.intermediate {
                true if failure.is_ok() => {
                    failure = printer.print(better).and_then(|()| output::flush())
                }
                _ => last = Some(better.clone()),
            }
        });
        let is_complete = unless_stopped(solver.minimize())?.is_some();
        let statistics = solver.statistics();
        drop(solver);
        failure?;
        last.iter().try_for_each(|best| printer.print(best))?;
        Ok((is_complete, statistics))
    }
}

fn unless_stopped<T>(answer: Result<T, Error>) -> Result<Option<T>, Failure> {
    match answer {
        Err(Error::Stopped(_)) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}
