use clap::Args;
use quadrille::{Explanation, Solver};
use serde_json::json;

use crate::console;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::session::Search;

/// Name primary items that cannot be satisfied together
///
/// Prints one on each line. Together they are impossible even if all other primary items are
/// ignored, and each of them is needed for that. Prints none if there is a solution.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille explain model.dlx --forbid 0,2")]
pub struct Explain {
    /// Print one object, with "solvable", "items", and the "required" options that are part of the
    /// cause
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
        let culprits = self
            .search
            .begin()
            .ask(self.query.solver(&file)?, Solver::explain)?;
        let names = Vec::from_iter(
            culprits
                .iter()
                .flat_map(Explanation::items)
                .filter_map(|&item| file.model().name(item)),
        );
        let required = culprits.as_ref().map_or(&[][..], Explanation::required);
        if self.json {
            let positions = Vec::from_iter(file.model().labels(required));
            console::print_line(
                json!({"solvable": culprits.is_none(), "items": names, "required": positions}),
            )?;
            return Ok(Status::Finished);
        }
        console::note(match culprits {
            None => "there is a solution, so nothing to explain",
            Some(_) if names.is_empty() => {
                "no solution: the required and forbidden options clash by themselves"
            }
            Some(_) => "no solution: these items cannot be satisfied together",
        });
        for &option in required {
            console::note(format_args!(
                "with required option {}: {}",
                file.model().label(option),
                console::plain(file.text(option))
            ));
        }
        names
            .iter()
            .try_for_each(|name| console::print_line(console::plain(name)))?;
        Ok(Status::Finished)
    }
}
