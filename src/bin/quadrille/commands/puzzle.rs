use std::io::Read;
use std::path::PathBuf;

use clap::Args;
use quadrille::Solver;
use quadrille::puzzles::pencil::{Mark, Pencil, Setter};
use serde_json::json;

use super::unique;
use crate::exit::{Failure, Outcome, Status};
use crate::session::Session;
use crate::{args, console, input, picture};

/// Solve, draw or generate a pencil puzzle
///
/// The genres are slitherlink, masyu, nurikabe, hashi, kakuro and star-battle. Prints `none`, or
/// `unique` and the solution, or `multiple` and two that differ.
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  quadrille puzzle --generate masyu --size 8 | quadrille puzzle
  quadrille puzzle 'https://puzz.link/p?hashi/3/3/2g3k1' --svg loop.svg")]
pub struct Puzzle {
    /// A file, or a puzz.link address. Nothing is fetched [default: standard input, also named by -]
    file: Option<PathBuf>,
    /// Print a new puzzle of this genre, which has one solution. A number may follow, as in "star-battle 2"
    #[arg(long, value_name = "GENRE", conflicts_with_all = ["file", "show"])]
    generate: Option<String>,
    /// Its side, or its rows and columns, as in 8x12
    #[arg(long, value_name = "SIZE", default_value = "10", value_parser = size, requires = "generate")]
    size: (usize, usize),
    /// Make it repeatable [default: different each time]
    #[arg(long, value_name = "S", requires = "generate")]
    seed: Option<u64>,
    /// Draw the puzzle without solving it
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print one object, with "status" and "pictures" as lists of rows, or with the new "puzzle"
    #[arg(long)]
    json: bool,
    /// Also draw the puzzle in this file, with the first solution if any is printed
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    session: Session,
}

fn size(text: &str) -> Result<(usize, usize), String> {
    let (rows, columns) = text.split_once(['x', '×']).unwrap_or((text, text));
    let size = rows.parse().ok().zip(columns.parse().ok());
    size.ok_or("expected a number, or two as in 8x12".into())
}

impl Puzzle {
    fn read(&self) -> Result<Pencil, Failure> {
        let path = input::named_file(&self.file);
        let address = path.filter(|it| !it.exists()).and_then(|it| it.to_str());
        if let Some(address) = address.filter(|it| it.contains('?')) {
            return address
                .parse()
                .map_err(|why| Failure::at("the address", why));
        }
        let title = input::title(path);
        let source: Box<dyn Read> = match path {
            Some(path) => {
                Box::new(std::fs::File::open(path).map_err(|why| Failure::at(&title, why))?)
            }
            None => Box::new(std::io::stdin()),
        };
        Pencil::read(source).map_err(|why| Failure::at(&title, why))
    }

    fn save(&self, puzzle: &Pencil, marks: &[Mark]) -> Result<(), Failure> {
        (self.svg.iter()).try_for_each(|path| picture::write(path, &puzzle.svg(marks)))
    }

    fn make(&self, genre: &str) -> Outcome {
        let setter = Setter::new(genre, self.size.0, self.size.1).map_err(Failure::bad_input)?;
        let seed = self.seed.unwrap_or_else(args::random_seed);
        // On one thread, a seed gives one puzzle.
        let puzzle = setter.generate_with(seed, |solver| self.session.limit(solver).unique())?;
        match self.json {
            true => console::print_json(&json!({"puzzle": puzzle.to_string()}))?,
            false => console::print(&puzzle.to_string())?,
        }
        self.save(&puzzle, &[]).map(|()| Status::Finished)
    }

    pub fn run(self) -> Outcome {
        if let Some(genre) = &self.generate {
            return self.make(genre);
        }
        let puzzle = self.read()?;
        if self.show {
            console::print(&puzzle.draw(&[] as &[Mark]))?;
            return self.save(&puzzle, &[]).map(|()| Status::Finished);
        }
        let model = puzzle.model();
        let (status, found) = unique::verdict(self.session.ask(model.solver(), Solver::unique)?);
        let marks = |solution: &quadrille::Solution| {
            Vec::from_iter(model.labels(solution).flatten().copied())
        };
        let found = Vec::from_iter(found.iter().map(marks));
        let pictures = Vec::from_iter(found.iter().map(|marks| puzzle.draw(marks)));
        if self.json {
            let pictures = Vec::from_iter(pictures.iter().map(|it| Vec::from_iter(it.lines())));
            console::print_json(&json!({"status": status, "pictures": pictures}))?;
        } else {
            console::print(&format!("{status}\n{}", pictures.join("\n")))?;
        }
        self.save(&puzzle, found.first().map_or(&[], Vec::as_slice))?;
        Ok(if found.is_empty() {
            Status::NoSolution
        } else {
            Status::Finished
        })
    }
}
