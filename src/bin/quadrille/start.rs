//! The flag that names an earlier solution to start from.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::{OptionId, Solver};
use serde::Deserialize;

use crate::exit::Failure;
use crate::input::title;

#[derive(Debug, Args)]
pub struct Start {
    /// Start from the solution in this file, a line of `solve --json` or `minimize --json`. If it is
    /// no longer one, it is repaired. Among equally good solutions, the nearest is preferred
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"options\", as `solve --json` prints")]
struct Line {
    options: Vec<usize>,
}

impl Start {
    pub fn configure<'a>(
        &self,
        solver: Solver<'a>,
        file: &ModelFile,
    ) -> Result<Solver<'a>, Failure> {
        let Some(path) = &self.start else {
            return Ok(solver);
        };
        let options = read(path, file).map_err(|cause| Failure::at(title(Some(path)), cause))?;
        Ok(solver.start(options))
    }
}

fn read(path: &Path, file: &ModelFile) -> Result<Vec<OptionId>, Box<dyn std::error::Error>> {
    let text = BufReader::new(quadrille_text::stream(std::fs::File::open(path)?));
    let mut lines = serde_json::Deserializer::from_reader(text).into_iter::<Line>();
    let line = lines.next().ok_or("it has no solution to start from")??;
    if lines.next().transpose()?.is_some() {
        return Err("it has several solutions; keep only the line to start from".into());
    }
    let count = file.position_count();
    if let Some(position) = line.options.iter().find(|&&position| position >= count) {
        return Err(format!("there is no option {position}: the model has {count}, from 0").into());
    }
    let options = line.options.into_iter();
    Ok(options
        .filter_map(|position| file.option_at(position))
        .collect())
}
