use std::time::Duration;

use clap::Args;
use indicatif::HumanDuration;
use quadrille::{Approximation, Count, Solver};
use serde::Serialize;

use super::keep;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::session::Search;
use crate::{args, console};

/// Estimate the number of solutions and the time to count them
///
/// The error bars are one standard error of the random probes. Near 100%, the truth may be many
/// times larger.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille estimate model.dlx")]
pub struct Estimate {
    /// Probe for this long
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds, default_value = "1")]
    duration: Duration,
    /// Seed the probes [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print one object, with "solutions" and "seconds", each a "value", its "log10" and its
    /// "relative_error"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    search: Search,
}

#[derive(Serialize)]
struct Line<'a> {
    exact: Option<&'a Count>,
    memo_helps: bool,
    probes: usize,
    seconds: Number,
    solutions: Number,
    sweeps: bool,
}

#[derive(Serialize)]
struct Number {
    log10: f64,
    relative_error: f64,
    value: f64,
}

impl From<Approximation> for Number {
    fn from(number: Approximation) -> Number {
        Number {
            log10: number.log10(),
            relative_error: number.relative_error(),
            value: number.value(),
        }
    }
}

impl Estimate {
    pub fn run(self) -> Outcome {
        let file = keep(self.query.input.read()?);
        let solver = self.query.solver(file)?;
        let solver = self.seed.into_iter().fold(solver, Solver::seed);
        let session = self.search.begin();
        let estimate = session.ask(solver, |solver| solver.estimate(self.duration))?;
        if self.json {
            console::print_json(&Line {
                exact: estimate.exact(),
                memo_helps: estimate.memo_helps(),
                probes: estimate.probes(),
                seconds: estimate.seconds().into(),
                solutions: estimate.solutions().into(),
                sweeps: estimate.sweeps(),
            })?;
        } else {
            console::print_line(describe(&estimate))?;
        }
        Ok(Status::Finished)
    }
}

fn describe(estimate: &quadrille::Estimate) -> String {
    let seconds = estimate.seconds();
    if let Some(count) = estimate.exact() {
        let seconds = seconds.value();
        return format!("solutions: {count} (exact)\nseconds:   {seconds:.3} (measured)");
    }
    let mut text = format!("solutions: {}", estimate.solutions());
    if estimate.solutions().value() == 0.0 {
        text += " (no probe met one, but there may be some)";
    }
    text += &format!("\nseconds:   {seconds}");
    if let Ok(time) = Duration::try_from_secs_f64(seconds.value())
        && time.as_secs() >= 120
    {
        text += &format!(" (about {})", HumanDuration(time));
    }
    if estimate.memo_helps() {
        text += " at most: the memo helps here, so the time cannot be predicted";
    }
    if estimate.sweeps() {
        text += ", by the frontier sweep";
    }
    text + &format!("\nprobes:    {}", estimate.probes())
}
