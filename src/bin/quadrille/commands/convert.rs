use clap::{Args, ValueEnum};
use quadrille::format::Target;

use crate::console;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Input;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TargetName {
    Dlx,
    Json,
    Csv,
    Cnf,
    Lp,
}

/// Print a model in another format
///
/// What the format cannot express is refused, never dropped.
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  quadrille convert model.dlx --to json
  quadrille convert model.dlx --to dlx --strict
  quadrille convert crews.txt --format spp --to lp")]
pub struct Convert {
    /// The format to write
    #[arg(long, value_enum)]
    to: TargetName,
    /// Keep DLX text within the limits of Knuth's programs, renaming items and colors as needed
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    input: Input,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let target = match (self.to, self.strict) {
            (TargetName::Dlx, true) => Target::StrictDlx,
            (_, true) => return Err(Failure::bad_input("--strict goes with --to dlx")),
            (TargetName::Dlx, _) => Target::Dlx,
            (TargetName::Json, _) => Target::Json,
            (TargetName::Csv, _) => Target::Csv,
            (TargetName::Cnf, _) => Target::Cnf,
            (TargetName::Lp, _) => Target::Lp,
        };
        let file = self.input.read(usize::MAX)?;
        let text = file.export(target).map_err(Failure::bad_input)?;
        console::print(&text)?;
        Ok(Status::Finished)
    }
}
