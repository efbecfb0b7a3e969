//! Tiling files, for `tile` and as a model for every other command.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use quadrille::format::ModelFile;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::tiling::{Lattice, Tiling, TilingBuilder};

use crate::exit::Failure;
use crate::{console, stop};

/// Building may take this much whatever --memory says, so that a small puzzle can be searched with
/// no memo.
const LEAST_MEMORY: usize = 16 << 20;

pub fn has_extension(path: &Path) -> bool {
    let extension = path.extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case("tiling"))
}

/// Reads a file, or else standard input.
pub fn read(
    path: Option<&Path>,
    title: &str,
    lattice: Option<Lattice>,
) -> Result<TilingBuilder, Failure> {
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(|error| Failure::at(title, error))?),
        None => Box::new(std::io::stdin().lock()),
    };
    let builder = TilingBuilder::read_until(lattice, input, stop::is_due);
    builder
        .map_err(|error| Failure::at(title, error))?
        .ok_or_else(stop::failure)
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

/// Reads a tiling file as a model. It has no flags of its own, but looks at the command's --memory.
#[derive(Debug)]
pub struct TilingInput {
    memory: usize,
}

impl TilingInput {
    pub fn model(&self, path: Option<&Path>, title: &str) -> Result<ModelFile, Failure> {
        let tiling = build(read(path, title, None)?, title, self.memory)?;
        tiling.note().into_iter().for_each(console::note);
        let label = |placement: &_| Some(tiling.describe(placement));
        Ok(ModelFile::from_model(tiling.model(), label))
    }
}

impl FromArgMatches for TilingInput {
    fn from_arg_matches(flags: &ArgMatches) -> Result<TilingInput, clap::Error> {
        let memory = flags.try_get_one("memory").ok().flatten();
        let memory = memory.copied().unwrap_or(usize::MAX);
        Ok(TilingInput { memory })
    }

    fn update_from_arg_matches(&mut self, flags: &ArgMatches) -> Result<(), clap::Error> {
        *self = TilingInput::from_arg_matches(flags)?;
        Ok(())
    }
}

impl Args for TilingInput {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
