//! The flags that ask for solutions up to symmetry.

use std::fs::File;
use std::path::PathBuf;

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::{Error, Solver};

use crate::exit::Failure;

#[derive(Debug, Args)]
#[group(id = "classes")]
pub struct Distinct {
    /// Take one solution of each class that the model's symmetries make. They keep the costs and
    /// the assumptions
    #[arg(long, help_heading = "Symmetry")]
    distinct: bool,
    /// The same, for the group that this file's permutations generate: one on each line, as the
    /// image of every option's position, or as cycles such as (0 1)(2 5)
    #[arg(long, value_name = "FILE", help_heading = "Symmetry")]
    generators: Option<PathBuf>,
}

impl Distinct {
    pub fn is_wanted(&self) -> bool {
        self.distinct || self.generators.is_some()
    }

    /// Gives a solver the generators, if there are any.
    pub fn configure<'a>(
        &self,
        solver: Solver<'a>,
        file: &ModelFile,
    ) -> Result<Solver<'a>, Failure> {
        let Some(path) = &self.generators else {
            return Ok(solver);
        };
        let input = File::open(path).map_err(Into::into);
        let generators = input.and_then(|input| file.read_generators(input));
        let generators = generators.map_err(|error| Failure::at(path.display(), error))?;
        Ok(solver.generators(generators))
    }

    /// An error as a failure, which names the file if that is at fault.
    pub fn failure(&self, error: Error) -> Failure {
        match (&error, &self.generators) {
            (Error::BadGenerator(_), Some(path)) => Failure::at(path.display(), error),
            _ => error.into(),
        }
    }
}
