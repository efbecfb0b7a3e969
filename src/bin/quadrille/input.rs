//! The flags that name a model file and assumptions about it.

use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use quadrille::format::{Format, ModelFile, ReadError, Reader, Warning};
use quadrille::{Solver, StopReason};

use crate::assumptions::{Assumptions, color, positions};
use crate::commands::keep;
use crate::console;
use crate::exit::{Failure, Status};
use crate::session::Session;
use crate::{stop, tiling_input};

/// Warnings past this many are only counted.
const MOST_WARNINGS: usize = 10;

/// The file that an argument names, or `None` for standard input.
pub fn named_file(argument: &Option<PathBuf>) -> Option<&Path> {
    argument.as_deref().filter(|&path| path != Path::new("-"))
}

/// What messages call an input.
pub fn title(file: Option<&Path>) -> String {
    file.map_or("standard input".into(), |path| {
        console::plain(&path.to_string_lossy()).into_owned()
    })
}

pub fn show_warnings(title: &str, warnings: &[Warning]) {
    for warning in warnings.iter().take(MOST_WARNINGS) {
        console::note(format_args!("warning: {title}: {warning}"));
    }
    if warnings.len() > MOST_WARNINGS {
        console::note(format_args!(
            "warning: {title}: and {} more",
            warnings.len() - MOST_WARNINGS
        ));
    }
}

pub fn unread(title: &str, error: &ReadError) -> Failure {
    match error.stop_reason() {
        Some(StopReason::MemoryLimit) => {
            Failure::new(Status::Stopped, format_args!("{error}; raise --memory"))
        }
        Some(_) => stop::failure(),
        None => Failure::at(title, error),
    }
}

/// Reads a file, or else standard input, and shows its warnings.
pub fn read_with(reader: &Reader, path: Option<&Path>) -> Result<ModelFile, Failure> {
    let title = title(path);
    let file = match path {
        Some(path) => reader.read_path(path),
        None => reader.read(std::io::stdin().lock()),
    };
    let file = file.map_err(|error| unread(&title, &error))?;
    show_warnings(&title, file.warnings());
    Ok(file)
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatName {
    Dlx,
    Json,
    Tiling,
    #[value(aliases = ["csv", "tsv", "npy", "mtx"])]
    Matrix,
    Sets,
    Spp,
    Scp,
    Rail,
    #[value(alias = "non")]
    Nonogram,
    Sudoku,
    #[value(alias = "fzn")]
    Flatzinc,
}

#[derive(Debug, Args)]
pub struct Input {
    /// The model: DLX text, JSON, FlatZinc, a tiling file, a nonogram, a Sudoku, or a 0/1 matrix as text, .npy
    /// or Matrix Market [default: standard input, also named by -]
    pub file: Option<PathBuf>,
    /// Read this format, whatever the file's extension and content; spp is OR-Library's set
    /// partitioning, and scp and rail are its set covering, by row and by column
    #[arg(long, value_enum, help_heading = "Input")]
    format: Option<FormatName>,
    /// A matrix's secondary columns, by name, or by number from 0 if it has no header
    #[arg(
        long,
        value_name = "COLUMNS",
        value_delimiter = ',',
        help_heading = "Input"
    )]
    secondary: Vec<String>,
    /// Whether a matrix's first row is a header [default: told from the file]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true, help_heading = "Input")]
    header: Option<bool>,
    /// Whether a matrix's first column holds row labels [default: told from the file]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true, help_heading = "Input")]
    row_labels: Option<bool>,
}

impl Input {
    /// Building a tiling or compiling variables may take so much `memory`.
    pub fn read(&self, memory: usize) -> Result<ModelFile, Failure> {
        let path = named_file(&self.file);
        let title = title(path);
        if self.format.is_none() && path.is_some_and(tiling_input::has_extension) {
            return self.read_tiling(path, &title, memory);
        }
        let mut reader = Reader::new()
            .secondary(&self.secondary)
            .compile_within(memory, stop::is_due);
        if let Some(format) = self.format {
            reader = reader.format(match format {
                FormatName::Tiling => return self.read_tiling(path, &title, memory),
                FormatName::Dlx => Format::Dlx,
                FormatName::Json => Format::Json,
                FormatName::Matrix => Format::Matrix,
                FormatName::Sets => Format::Sets,
                FormatName::Spp => Format::Spp,
                FormatName::Scp => Format::Scp,
                FormatName::Rail => Format::Rail,
                FormatName::Sudoku => Format::Sudoku,
                FormatName::Nonogram => Format::Nonogram,
                FormatName::Flatzinc => Format::FlatZinc,
            });
        }
        if let Some(present) = self.header {
            reader = reader.header(present);
        }
        if let Some(present) = self.row_labels {
            reader = reader.row_labels(present);
        }
        read_with(&reader, path)
    }

    fn read_tiling(
        &self,
        path: Option<&Path>,
        title: &str,
        memory: usize,
    ) -> Result<ModelFile, Failure> {
        if !self.secondary.is_empty() || self.header.is_some() || self.row_labels.is_some() {
            let cause = "--secondary, --header and --row-labels are only for a matrix";
            return Err(Failure::at(title, cause));
        }
        tiling_input::model(path, title, memory)
    }
}

/// A model file, assumptions about it, and how to search it.
#[derive(Debug, Args)]
pub struct Query {
    #[command(flatten)]
    pub input: Input,
    /// Take these options: positions in the file from 0, such as 3,17, or one option's text or
    /// label
    #[arg(long, value_name = "OPTIONS", help_heading = "Assumptions")]
    require: Vec<String>,
    /// Take none of these options, named in the same way
    #[arg(long, value_name = "OPTIONS", help_heading = "Assumptions")]
    forbid: Vec<String>,
    /// Take some option that gives this secondary item this color
    #[arg(long, value_name = "ITEM:COLOR", help_heading = "Assumptions")]
    require_color: Vec<String>,
    /// Take no option that gives this secondary item this color
    #[arg(long, value_name = "ITEM:COLOR", help_heading = "Assumptions")]
    forbid_color: Vec<String>,
    /// Take only solutions that cost at most this, with their penalties
    #[arg(
        long,
        value_name = "COST",
        allow_negative_numbers = true,
        help_heading = "Assumptions"
    )]
    max_cost: Option<i64>,
    /// Take only solutions whose costs, less their penalties, come to at least this
    #[arg(
        long,
        value_name = "VALUE",
        allow_negative_numbers = true,
        help_heading = "Assumptions"
    )]
    min_value: Option<i64>,
    #[command(flatten)]
    pub session: Session,
}

impl Query {
    /// The file, and a solver for it under the assumptions.
    pub fn load(&self) -> Result<(&'static ModelFile, Solver<'static>), Failure> {
        let file = keep(self.input.read(self.session.memory)?);
        let solver = self.assumptions(file)?.solver(file);
        let solver = self.min_value.into_iter().fold(solver, Solver::min_value);
        Ok((
            file,
            self.max_cost.into_iter().fold(solver, Solver::max_cost),
        ))
    }

    pub fn is_capped(&self) -> bool {
        self.max_cost.or(self.min_value).is_some()
    }

    pub fn has_assumptions(&self) -> bool {
        let lists = [
            &self.require,
            &self.forbid,
            &self.require_color,
            &self.forbid_color,
        ];
        lists.iter().any(|list| !list.is_empty()) || self.max_cost.or(self.min_value).is_some()
    }

    pub fn assumptions(&self, file: &ModelFile) -> Result<Assumptions, Failure> {
        let mut assumed = Assumptions::default();
        let fault =
            |flag: &str, message: String| Failure::bad_input(format_args!("--{flag}: {message}"));
        for text in &self.require {
            for position in positions(file, text).map_err(|message| fault("require", message))? {
                let left_out = || {
                    fault(
                        "require",
                        format!("option {position} has no primary item, and was left out"),
                    )
                };
                assumed
                    .required
                    .push(file.option_at(position).ok_or_else(left_out)?);
            }
        }
        for text in &self.forbid {
            let positions = positions(file, text).map_err(|message| fault("forbid", message))?;
            let options = positions
                .into_iter()
                .filter_map(|position| file.option_at(position));
            assumed.forbidden.extend(options);
        }
        let colors = |flag, texts: &[String]| {
            let colors: Result<_, _> = texts.iter().map(|text| color(file, text)).collect();
            colors.map_err(|message| fault(flag, message))
        };
        assumed.required_colors = colors("require-color", &self.require_color)?;
        assumed.forbidden_colors = colors("forbid-color", &self.forbid_color)?;
        Ok(assumed)
    }
}
