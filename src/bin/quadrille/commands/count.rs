use clap::Args;

use crate::console;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::saving::Saving;
use crate::session::Search;

/// Print the exact number of solutions
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  quadrille count model.dlx\n  quadrille count model.dlx --checkpoint state.json --time-limit 3600"
)]
pub struct Count {
    /// Print one object, whose "count" is a string
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    search: Search,
}

impl Count {
    pub fn run(self) -> Outcome {
        let file = self.query.input.read()?;
        let (solver, resume) = (self.query.solver(&file)?, self.saving.load()?);
        print(
            &self
                .saving
                .ask(&self.search.begin(), solver, resume, |solver| {
                    solver.count()
                })??,
            self.json,
        )
    }
}

pub fn print(count: &quadrille::Count, json: bool) -> Outcome {
    if json {
        console::print_line(serde_json::json!({ "count": count }))
    } else {
        console::print_line(count)
    }?;
    Ok(Status::Finished)
}
