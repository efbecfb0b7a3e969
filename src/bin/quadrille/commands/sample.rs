use std::num::NonZeroUsize;

use clap::Args;

use crate::args;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::printer::Printer;

/// Print independent, exactly uniform random solutions
///
/// The first takes as long as a count. Where that is out of reach, use `solve --seed`.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille sample model.dlx -n 5 --seed 1 --json")]
pub struct Sample {
    /// How many to draw
    #[arg(short = 'n', value_name = "K", default_value = "1")]
    draws: NonZeroUsize,
    /// Make the draws repeatable [default: different each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print an object on each line, whose "options" are positions in the file from 0
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
}

impl Sample {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        let session = &self.query.session;
        let seed = self.seed.unwrap_or_else(args::random_seed);
        let mut samples = session.configure(solver).seed(seed).samples();
        let mut printer = Printer::new(file, self.json);
        let printed = (0..self.draws.get()).try_for_each(|_| {
            let sample = samples.next().ok_or_else(Failure::no_solution)??;
            printer.print(&sample)
        });
        session.report(samples.statistics());
        printed.map(|()| Status::Finished)
    }
}
