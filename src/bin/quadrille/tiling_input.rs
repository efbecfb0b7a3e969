//! Tiling files, for `tile` and as a model for every other command.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use quadrille::format::ModelFile;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::tiling::{BurrTools, Lattice, Tiling, TilingBuilder};

use crate::exit::Failure;
use crate::{console, stop};

/// Building may take this much whatever --memory says, so that a small puzzle can be searched with
/// no memo.
const LEAST_MEMORY: usize = 16 << 20;

pub fn has_extension(path: &Path) -> bool {
    let extension = path.extension();
    extension.is_some_and(|own| {
        ["tiling", "xmpuzzle"]
            .iter()
            .any(|it| own.eq_ignore_ascii_case(it))
    })
}

/// Reads a file, or else standard input.
pub fn read(
    path: Option<&Path>,
    title: &str,
    lattice: Option<Lattice>,
    problem: Option<&str>,
) -> Result<TilingBuilder, Failure> {
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(|error| Failure::at(title, error))?),
        None => Box::new(std::io::stdin().lock()),
    };
    let mut input = BufReader::new(input);
    if BurrTools::is_start(
        input
            .fill_buf()
            .map_err(|error| Failure::at(title, error))?,
    ) {
        let file = BurrTools::read(input).map_err(|error| Failure::at(title, error))?;
        return file
            .problem(choose(&file, problem)?)
            .map_err(|error| Failure::at(title, error));
    } else if problem.is_some() {
        return Err(Failure::at(
            title,
            "--problem is only for a file of BurrTools",
        ));
    }
    let builder = TilingBuilder::read_until(lattice, input, stop::is_due);
    builder
        .map_err(|error| Failure::at(title, error))?
        .ok_or_else(stop::failure)
}

/// The position of the problem that has a number from 1, or a name.
fn choose(file: &BurrTools, problem: Option<&str>) -> Result<usize, Failure> {
    let names = file.problems();
    let Some(problem) = problem else {
        if names.len() > 1 {
            console::note(format_args!(
                "this is the first of {} problems; `tile --problem` picks another",
                names.len()
            ));
        }
        return Ok(0);
    };
    let numbered = problem
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(1));
    let position = numbered.or(names.iter().position(|&name| name == problem));
    position.ok_or_else(|| {
        Failure::at(
            "--problem",
            format!("{problem:?} is no number from 1, and none of {names:?}"),
        )
    })
}

/// A fault that has a line is in the file with this title.
pub fn build(builder: TilingBuilder, title: &str, memory: usize) -> Result<Tiling, Failure> {
    let builder = builder.memory_limit(memory.max(LEAST_MEMORY));
    let failure = |error: PuzzleError| match error.line() {
        Some(_) => Failure::at(title, error),
        None => Failure::bad_input(error),
    };
    let built = builder.build_until(stop::is_due);
    built.map_err(failure)?.ok_or_else(stop::failure)
}

pub fn model(path: Option<&Path>, title: &str, memory: usize) -> Result<ModelFile, Failure> {
    let tiling = build(read(path, title, None, None)?, title, memory)?;
    tiling.note().into_iter().for_each(console::note);
    let label = |placement: &_| Some(tiling.describe(placement));
    Ok(ModelFile::from_model(tiling.model(), label))
}
