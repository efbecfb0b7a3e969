use clap::Args;
use quadrille::Solver;
use serde_json::json;

use super::breakdown::By;
use crate::console;
use crate::distinct::Distinct;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::saving::Saving;

/// Print the exact number of solutions
#[derive(Debug, Args)]
#[command(mut_group("classes", |group| group.conflicts_with("checkpoint")))]
#[command(after_help = "Examples:
  quadrille count model.dlx
  quadrille count model.dlx --by option
  quadrille count model.dlx --distinct
  quadrille count model.dlx --checkpoint state.json --time-limit 3600")]
pub struct Count {
    /// Also print how many solutions hold each option, or have each size or cost
    #[arg(long, value_enum, value_name = "KEY", conflicts_with_all = ["checkpoint", "classes"])]
    by: Option<By>,
    /// Print one object, whose "count" is a string, as is each count in "by"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    distinct: Distinct,
    #[command(flatten)]
    saving: Saving,
}

impl Count {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        if let Some(by) = self.by {
            return by.print(file, solver, &self.query.session, self.json);
        }
        if self.distinct.is_wanted() {
            let solver = self.distinct.configure(solver, file)?;
            let count = self.query.session.ask(solver, Solver::count_distinct);
            let count = count.map_err(|error| self.distinct.failure(error))?;
            return print(&count, self.json);
        }
        let resume = self.saving.load()?;
        let session = &self.query.session;
        let count = self.saving.ask(session, solver, resume, Solver::count)??;
        print(&count, self.json)
    }
}

pub fn print(count: &quadrille::Count, json: bool) -> Outcome {
    if json {
        console::print_json(&json!({"count": count}))?;
    } else {
        console::print_line(count)?;
    }
    Ok(Status::Finished)
}
