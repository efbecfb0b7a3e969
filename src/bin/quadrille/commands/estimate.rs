use std::time::Duration;

use clap::Args;
use indicatif::HumanDuration;
use quadrille::{Approximation, Solver};
use serde_json::json;

use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::{args, console};

/// Estimate the number of solutions and the time to count them
///
/// The error bars are one standard error of the random probes. Where those are too few or too
/// uneven to bound the error, it says so.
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
}

impl Estimate {
    pub fn run(self) -> Outcome {
        let (_, solver) = self.query.load()?;
        let solver = self.seed.into_iter().fold(solver, Solver::seed);
        let session = &self.query.session;
        let estimate = session.ask(solver, |solver| solver.estimate(self.duration))?;
        if self.json {
            let number = |it: Approximation| {
                let error = it.relative_error();
                json!({"log10": it.log10(), "relative_error": error, "value": it.value()})
            };
            console::print_json(&json!({
                "exact": estimate.exact(),
                "memo_helps": estimate.memo_helps(),
                "probes": estimate.probes(),
                "seconds": number(estimate.seconds()),
                "solutions": number(estimate.solutions()),
                "sweeps": estimate.sweeps(),
            }))?;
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
        text += ", but the memo helps here, so the time cannot be predicted";
    }
    if estimate.sweeps() {
        text += ", by the frontier sweep";
    }
    text += &format!("\nprobes:    {}", estimate.probes());
    let is_unbounded = |number: Approximation| number.relative_error() >= 1.0;
    if is_unbounded(estimate.solutions()) || is_unbounded(seconds) && !estimate.sweeps() {
        text += ", too few to bound the error, which may be orders of magnitude; \
                 try a longer --duration";
    }
    text
}
