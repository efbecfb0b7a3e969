use std::path::PathBuf;

use clap::Args;
use quadrille::Solver;
use quadrille::format::{Format, Reader};
use serde::Serialize;

use super::{keep, unique};
use crate::exit::{Outcome, Status};
use crate::session::Session;
use crate::{console, input, picture};

/// Draw a nonogram's picture, and say whether it is unique
///
/// Prints `none`, or `unique` and the picture, or `multiple` and two that differ. A cell is `.` if it
/// is empty, and otherwise `#` or its color's letter.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille nonogram heart.non --svg heart.svg")]
pub struct Nonogram {
    /// The puzzle, in the .non format [default: standard input, also named by -]
    file: Option<PathBuf>,
    /// Print one object, with "status" and "pictures": lists of rows
    #[arg(long)]
    json: bool,
    /// Also draw the first picture in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    session: Session,
}

#[derive(Serialize)]
struct Line {
    status: &'static str,
    pictures: Vec<Vec<String>>,
}

impl Nonogram {
    pub fn run(self) -> Outcome {
        let reader = Reader::new().format(Format::Nonogram);
        let file = keep(input::read_with(&reader, input::named_file(&self.file))?);
        let nonogram = file.nonogram().expect("it was read as one");
        let answer = self.session.ask(file.model().solver(), Solver::unique)?;
        let (status, found) = unique::verdict(answer);
        let pictures = Vec::from_iter(found.iter().map(|solution| nonogram.rows(solution)));
        if self.json {
            console::print_json(&Line { status, pictures })?;
        } else {
            console::print_line(status)?;
            for rows in pictures {
                console::print_line(rows.join("\n") + "\n")?;
            }
        }
        let Some(first) = found.first() else {
            return Ok(Status::NoSolution);
        };
        if let Some(path) = &self.svg {
            picture::write(path, &nonogram.svg(first))?;
        }
        Ok(Status::Finished)
    }
}
