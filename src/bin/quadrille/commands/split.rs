use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use quadrille::store::{MAX_PARTS, Part, Plan};

use super::merge::array_syntax;
use super::work::resuming;
use crate::console;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::session::Search;

const SCRIPT: &str = include_str!("job.sbatch");

/// Divide a count into parts for a cluster
///
/// Writes a self-contained plan with a ready Slurm script, and prints the parts' numbers as `sbatch
/// --array` takes them. Given a plan's folder and --part, it divides what is left of that part
/// instead, and keeps what the part has done.
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  quadrille split model.dlx --parts 64 --out plan\n  quadrille split plan --part 7 --parts 8"
)]
pub struct Split {
    /// How many parts to make
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PARTS as u64))]
    parts: usize,
    /// The new or empty folder to write the plan in
    #[arg(long, value_name = "DIR", required_unless_present = "part")]
    out: Option<PathBuf>,
    /// The part to divide again, of the plan in the folder FILE
    #[arg(long, value_name = "I", requires = "file", conflicts_with_all = ["out", "require", "forbid"])]
    part: Option<usize>,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    search: Search,
}

impl Split {
    pub fn run(self) -> Outcome {
        let count = NonZeroUsize::new(self.parts).unwrap_or(NonZeroUsize::MIN);
        let numbers = match (&self.out, self.part, &self.query.input.file) {
            (Some(folder), ..) => {
                let file = self.query.input.read()?;
                let script = script(folder, self.parts).map_err(|error| {
                    Failure::bad_input(format_args!("{}: {error}", folder.display()))
                })?;
                let parts = self
                    .search
                    .begin()
                    .ask(self.query.solver(&file)?, |solver| solver.split(count))?;
                Plan::create(folder, &file, parts)?;
                let path = folder.join("job.sbatch");
                std::fs::write(&path, script).map_err(|error| {
                    Failure::bad_input(format_args!("{}: {error}", path.display()))
                })?;
                0..self.parts
            }
            (None, Some(part), Some(folder)) => {
                let mut plan = Plan::open(folder)?;
                let (Part::Pending(checkpoint), file) = (plan.part(part)?, plan.model()?) else {
                    return Err(Failure::bad_input(format_args!(
                        "part {part} is done or has been split already"
                    )));
                };
                plan.replace(
                    part,
                    self.search
                        .begin()
                        .ask(resuming(&file, checkpoint), |solver| solver.split(count))?,
                )?
            }
            _ => unreachable!("the flags' rules leave no other case"),
        };
        console::print_line(array_syntax(numbers))?;
        Ok(Status::Finished)
    }
}

/// A path as one word of a shell script, whatever is in it.
fn shell_word(path: &Path) -> Vec<u8> {
    let pieces = Vec::from_iter(
        path.as_os_str()
            .as_encoded_bytes()
            .split(|&byte| byte == b'\''),
    );
    [b"'", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}

fn script(folder: &Path, parts: usize) -> std::io::Result<Vec<u8>> {
    let values = [
        array_syntax(0..parts).into_bytes(),
        shell_word(&std::path::absolute(folder)?),
        shell_word(&std::env::current_exe()?),
    ];
    // Filled in one pass, so that nothing in a path is taken for a gap.
    let pieces = SCRIPT
        .split("@@")
        .zip(values.into_iter().chain([Vec::new()]));
    Ok(pieces
        .flat_map(|(text, value)| [text.as_bytes().to_vec(), value])
        .flatten()
        .collect())
}
