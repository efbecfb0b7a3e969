use std::path::PathBuf;

use clap::Args;
use quadrille::store::{Merged, Plan};

use crate::exit::{Failure, Outcome, Status};
use crate::{console, slurm, text};

/// Print the total of a plan's parts
///
/// If any are missing, it names them and exits with status 3. `work --submit` submits them.
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  quadrille merge plan
  quadrille merge plan --missing")]
pub struct Merge {
    /// The plan's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print the missing parts on standard output, and never the total
    #[arg(long)]
    missing: bool,
}

impl Merge {
    pub fn run(self) -> Outcome {
        match Plan::open(&self.folder)?.merge()? {
            Merged::Total(_) if self.missing => Ok(Status::Finished),
            Merged::Total(total) => console::print_line(total).map(|()| Status::Finished),
            Merged::Missing(parts) if self.missing => {
                console::print_line(text::ranges(parts)).map(|()| Status::Stopped)
            }
            Merged::Missing(parts) => Err(Failure::new(Status::Stopped, describe(parts))),
        }
    }
}

fn describe(missing: Vec<usize>) -> String {
    let fit_an_array = missing.iter().all(|&part| part < slurm::ARRAY_SIZE);
    let parts = text::ranges(missing);
    if fit_an_array {
        format!("parts are missing: --array={parts}")
    } else {
        format!("parts are missing: {parts}; submit them with `quadrille work DIR --submit`")
    }
}
