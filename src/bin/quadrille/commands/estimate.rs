use std::time::Duration;

use clap::Args;
use indicatif::HumanDuration;
use quadrille::{Approximation, Solver};
use serde_json::json;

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
    /// Seed the probes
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

impl Estimate {
    pub fn run(self) -> Outcome {
        let file = self.query.input.read()?;
        let solver = self
            .seed
            .into_iter()
            .fold(self.query.solver(&file)?, Solver::seed);
        let estimate = self
            .search
            .begin()
            .ask(solver, |solver| solver.estimate(self.duration))?;
        let (solutions, seconds) = (estimate.solutions(), estimate.seconds());
        if self.json {
            let object = |number: Approximation| json!({"value": number.value(), "log10": number.log10(), "relative_error": number.relative_error()});
            console::print_line(json!({
                "solutions": object(solutions),
                "seconds": object(seconds),
                "exact": estimate.exact(),
                "memo_helps": estimate.memo_helps(),
                "probes": estimate.probes(),
            }))?;
        } else if let Some(count) = estimate.exact() {
            console::print_line(format_args!(
                "solutions: {count} (exact)\nseconds:   {:.3} (measured)",
                seconds.value()
            ))?;
        } else {
            let unseen = if solutions.value() == 0.0 {
                " (no probe met one, but there may be some)"
            } else {
                ""
            };
            let in_words = Duration::try_from_secs_f64(seconds.value())
                .ok()
                .filter(|time| time.as_secs() >= 120);
            let in_words = in_words.map_or_else(String::new, |time| {
                format!(" (about {})", HumanDuration(time))
            });
            let memo = if estimate.memo_helps() {
                " at most: the memo helps here, so it may be far less"
            } else {
                ""
            };
            let probes = estimate.probes();
            console::print_line(format_args!(
                "solutions: {solutions}{unseen}\nseconds:   {seconds}{in_words}{memo}\nprobes:    {probes}"
            ))?;
        }
        Ok(Status::Finished)
    }
}
