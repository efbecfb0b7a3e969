use clap::Args;
use quadrille::Solver;
use serde_json::json;

use crate::console;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::session::Search;

/// Name primary items that cannot be satisfied together
///
/// Prints one on each line. Together they are impossible even if all other primary items are ignored, and each of them
/// is needed for that. Prints none if there is a solution.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille explain model.dlx --forbid 0,2")]
pub struct Explain {
    /// Print one object, with "solvable" and "items"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    search: Search,
}

impl Explain {
    pub fn run(self) -> Outcome {
        let file = self.query.input.read()?;
        let culprits = self.search.begin().ask(self.query.solver(&file)?, Solver::explain)?;
        let names = Vec::from_iter(culprits.iter().flatten().filter_map(|&item| file.model().name(item)));
        if self.json {
            console::print_line(json!({"solvable": culprits.is_none(), "items": names}))?;
            return Ok(Status::Finished);
        }
        console::note(match culprits {
            None => "there is a solution, so nothing to explain",
            Some(_) if names.is_empty() => "no solution: the required and forbidden options clash by themselves",
            Some(_) => "no solution: these items cannot be satisfied together",
        });
        names.iter().try_for_each(|name| console::print_line(console::plain(name)))?;
        Ok(Status::Finished)
    }
}
