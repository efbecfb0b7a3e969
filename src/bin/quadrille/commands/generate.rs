use clap::Args;
use serde_json::json;

use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::{args, assumptions, console, printer};

/// Print clues that leave one solution, and have none to spare
///
/// Each line has an option's position in the file from 0, for `--require`, and its text. A place is
/// either blank, or shows all of its options that the solution takes. By default each option is one.
#[derive(Debug, Args)]
#[command(
    after_help = "Example:\n  quadrille generate latin.dlx --seed 1 --place 'r1c1 r4c4' --place 'r1c2 r4c3'"
)]
pub struct Generate {
    /// A place: the options of these items, set apart by spaces, such as a cell and its mirror image
    #[arg(long, value_name = "ITEMS")]
    place: Vec<String>,
    /// Options that are each a place: positions in the file from 0, such as 3,17, or one option's text
    #[arg(long, value_name = "OPTIONS")]
    clues: Vec<String>,
    /// Make the puzzle repeatable [default: different each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print one object, with "clues" and "solution": lists of positions in the file from 0
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        let model = file.model();
        let mut places = vec![Vec::new(); self.place.len()];
        let mut places_of = vec![Vec::new(); model.items().len()];
        for (place, text) in self.place.iter().enumerate() {
            // Outside DLX text, a name may have spaces of its own.
            let is_one = file.item(text).is_some();
            for name in text
                .split(|it| !is_one && it == ' ')
                .filter(|it| !it.is_empty())
            {
                let unknown = || Failure::at("--place", format!("there is no item {name:?}"));
                places_of[file.item(name).ok_or_else(unknown)?.index()].push(place);
            }
        }
        for option in model.options() {
            let held = model
                .entries(option)
                .flat_map(|it| &places_of[it.item().index()]);
            held.for_each(|&place| places[place].push(option));
        }
        for text in &self.clues {
            let positions =
                assumptions::positions(file, text).map_err(|why| Failure::at("--clues", why))?;
            places.extend(
                positions
                    .into_iter()
                    .map(|it| Vec::from_iter(file.option_at(it))),
            );
        }
        if places.is_empty() {
            places.extend(model.options().map(|option| vec![option]));
        }
        let solver = solver.seed(self.seed.unwrap_or_else(args::random_seed));
        let puzzle = self
            .query
            .session
            .ask(solver, |solver| solver.generate(places))?;
        let puzzle = puzzle.ok_or_else(Failure::no_solution)?;
        let [clues, solution] =
            [puzzle.clues(), puzzle.solution()].map(|it| printer::positions(file, it));
        if clues.is_empty() {
            console::note("it has one solution with no clues");
        }
        if self.json {
            console::print_json(&json!({"clues": clues, "solution": solution}))?;
        }
        for position in clues.into_iter().filter(|_| !self.json) {
            console::print_line(format_args!(
                "{position}: {}",
                printer::text_at(file, position)
            ))?;
        }
        Ok(Status::Finished)
    }
}
