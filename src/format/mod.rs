//! Model files: Knuth's DLX text, JSON and 0/1 matrices in, and those or CNF out. Needs the `files`
//! feature.
//!
//! Every reader takes UTF-8, or UTF-16 with a byte-order mark, with any line endings.
//! `docs/formats.md` describes the formats.
//!
//! ```
//! use quadrille::format::{Reader, Target};
//!
//! let file = Reader::new().read("a b | x\na x\nb x\nb\n".as_bytes())?;
//! assert_eq!(file.model().count(), 1);
//! assert!(file.export(Target::Json)?.contains(r#""secondary": ["x"]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cnf;
mod dlx_read;
mod dlx_write;
mod error;
mod json;
mod json_variables;
mod matrix_layout;
mod matrix_read;
mod matrix_write;
mod sheet;
mod text;

use std::io::Read;
use std::path::Path;

pub use error::{ExportError, ReadError, Warning};
pub use text::MAX_FILE_BYTES;

use crate::{Model, OptionId};
use sheet::Sheet;

/// A form of model file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's text format, with long names and colors, and with bounds and costs together.
    Dlx,
    /// The JSON form.
    Json,
    /// A 0/1 matrix whose cells are separated by commas, semicolons, tabs or spaces.
    Matrix,
}

impl Format {
    /// The format that a file's extension names, if it names one.
    pub fn from_extension(path: impl AsRef<Path>) -> Option<Format> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "dlx" => Some(Format::Dlx),
            "json" => Some(Format::Json),
            "csv" | "tsv" => Some(Format::Matrix),
            _ => None,
        }
    }
}

/// A form in which a model can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// DLX text. A name that it cannot spell is replaced, and recorded in a comment, as labels are.
    Dlx,
    /// DLX text within the limits of Knuth's own programs.
    StrictDlx,
    /// The JSON form, which can express every model.
    Json,
    /// A 0/1 matrix, which has no secondary items, multiplicities or costs.
    Csv,
    /// DIMACS CNF, with one satisfying assignment for each solution. It has no costs.
    Cnf,
}

/// Reads model files. By default it tells the format, and a matrix's layout, from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    format: Option<Format>,
    secondary: Vec<String>,
    header: Option<bool>,
    row_labels: Option<bool>,
}

impl Reader {
    /// A reader that assumes nothing.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// Reads this format, whatever the file looks like.
    pub fn format(mut self, format: Format) -> Reader {
        self.format = Some(format);
        self
    }

    /// Makes these columns of a matrix secondary items. With no header, columns are named by number
    /// from 0.
    pub fn secondary(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Reader {
        self.secondary.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Says whether a matrix's first row names its columns.
    pub fn header(mut self, present: bool) -> Reader {
        self.header = Some(present);
        self
    }

    /// Says whether a matrix's first column labels its rows.
    pub fn row_labels(mut self, present: bool) -> Reader {
        self.row_labels = Some(present);
        self
    }

    /// Reads a file, in the format that its extension names unless one was set.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_path(&self, path: impl AsRef<Path>) -> Result<ModelFile, ReadError> {
        let file = std::fs::File::open(&path)?;
        text::check_size(file.metadata()?.len())?;
        Reader {
            format: self.format.or(Format::from_extension(path)),
            ..self.clone()
        }
        .read(file)
    }

    /// Reads a model from any source of bytes.
    ///
    /// # Errors
    ///
    /// Names the line and the cause of the first fault, or says that the input could not be read or
    /// is longer than [`MAX_FILE_BYTES`].
    pub fn read(&self, input: impl Read) -> Result<ModelFile, ReadError> {
        let text = text::read(input)?;
        let for_matrix =
            !self.secondary.is_empty() || self.header.is_some() || self.row_labels.is_some();
        let sheet = match self
            .format
            .or(json::is_likely(&text).then_some(Format::Json))
        {
            Some(Format::Dlx | Format::Json) if for_matrix => {
                return Err(ReadError::new(
                    "secondary columns, a header and row labels can be given only for a matrix",
                ));
            }
            Some(Format::Dlx) => dlx_read::read(&text)?,
            Some(Format::Json) => json::read(&text)?,
            None if !for_matrix => match dlx_read::read(&text) {
                Ok(sheet) if !matrix_read::starts_with_a_row(&text) => sheet,
                Err(error) if !matrix_read::is_likely(&text) => return Err(error),
                _ => matrix_read::read(&text, self)?,
            },
            Some(Format::Matrix) | None => matrix_read::read(&text, self)?,
        };
        ModelFile::new(sheet)
    }
}

/// A model as a file has it.
///
/// Each option's label is its *position* in the file, from 0. That can differ from its
/// [`OptionId`], because an option with no primary item is left out of the model, with a warning,
/// but keeps its position.
#[derive(Clone, Debug)]
pub struct ModelFile {
    sheet: Sheet,
    model: Model<usize>,
    /// Per position.
    ids: Vec<Option<OptionId>>,
}

impl ModelFile {
    fn new(sheet: Sheet) -> Result<ModelFile, ReadError> {
        let (model, ids) = sheet
            .build()
            .map_err(|error| ReadError::new(error.to_string()))?;
        Ok(ModelFile { sheet, model, ids })
    }

    /// A file for a model made in code, to export. `label` gives each option's label in the file,
    /// if it is to have one. An item with no name, or with the name of an earlier one, is given a
    /// new one.
    pub fn from_model<L>(model: &Model<L>, label: impl FnMut(&L) -> Option<String>) -> ModelFile {
        ModelFile::new(Sheet::of_model(model, label))
            .expect("the model has been built once already")
    }

    /// The model. Its items have the file's names.
    pub fn model(&self) -> &Model<usize> {
        &self.model
    }

    /// What was odd about the file, but not wrong.
    pub fn warnings(&self) -> &[Warning] {
        &self.sheet.warnings
    }

    /// How many options the file has, counting those left out of the model.
    pub fn position_count(&self) -> usize {
        self.ids.len()
    }

    /// The option at a position in the file, unless there is none or it was left out.
    pub fn option_at(&self, position: usize) -> Option<OptionId> {
        *self.ids.get(position)?
    }

    /// An option as the file wrote it: its line of DLX text, or else its label, or else its items.
    ///
    /// # Panics
    ///
    /// If the model has no such option.
    pub fn text(&self, option: OptionId) -> &str {
        &self.sheet.rows[*self.model.label(option)].text
    }

    /// The file in another form, with its options at the same positions. Only strict DLX leaves out
    /// those that have no primary item.
    ///
    /// # Errors
    ///
    /// Says what the target cannot express.
    pub fn export(&self, target: Target) -> Result<String, ExportError> {
        match target {
            Target::Dlx => dlx_write::write(&self.sheet, false),
            Target::StrictDlx => dlx_write::write(&self.sheet, true),
            Target::Json => Ok(json::write(&self.sheet)),
            Target::Csv => matrix_write::write(&self.sheet),
            Target::Cnf => cnf::write(&self.sheet),
        }
    }
}
