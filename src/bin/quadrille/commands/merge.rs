use std::path::PathBuf;

use clap::Args;
use quadrille::store::{Merged, Plan};

use crate::console;
use crate::exit::{Failure, Outcome, Status};

/// Print the total of a plan's parts
///
/// If any are missing, it names them as `sbatch --array` takes them, and exits with status 3.
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  quadrille merge plan\n  sbatch --array=$(quadrille merge plan --missing) plan/job.sbatch"
)]
pub struct Merge {
    /// The plan's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print the missing parts on standard output, and never the total
    #[arg(long)]
    missing: bool,
}

/// Increasing numbers in the form `0-3,7,9-10`.
pub fn array_syntax(numbers: impl IntoIterator<Item = usize>) -> String {
    let numbers = Vec::from_iter(numbers);
    let runs = numbers
        .chunk_by(|before, after| before + 1 == *after)
        .map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    Vec::from_iter(runs).join(",")
}

impl Merge {
    pub fn run(self) -> Outcome {
        match Plan::open(&self.folder)?.merge()? {
            Merged::Total(_) if self.missing => Ok(Status::Finished),
            Merged::Total(total) => console::print_line(total).map(|()| Status::Finished),
            Merged::Missing(parts) if self.missing => {
                console::print_line(array_syntax(parts)).map(|()| Status::Stopped)
            }
            Merged::Missing(parts) => Err(Failure::new(
                Status::Stopped,
                format_args!("parts are missing: --array={}", array_syntax(parts)),
            )),
        }
    }
}
