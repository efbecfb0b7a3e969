//! The public reader of model files.

use std::io::Read;
use std::panic::RefUnwindSafe;
use std::path::Path;

use quadrille_base::Budget;

use super::error::ReadError;
use super::file::ModelFile;
use super::hints::{Format, Hints};
use super::source::{check_size, read_all};
use super::stated::Variables;
use super::{choose, flatzinc};

/// Reads model files. By default it tells the format, and a matrix's layout, from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    hints: Hints,
}

impl Reader {
    /// A reader that assumes nothing.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// Reads this format, whatever the file looks like.
    pub fn format(mut self, format: Format) -> Reader {
        self.hints.format = Some(format);
        self.hints.is_stated = true;
        self
    }

    /// Makes these columns of a matrix secondary items. With no header, columns are named by number
    /// from 0.
    pub fn secondary(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Reader {
        self.hints
            .secondary
            .extend(columns.into_iter().map(Into::into));
        self
    }

    /// Says whether a matrix's first row names its columns.
    pub fn header(mut self, present: bool) -> Reader {
        self.hints.header = Some(present);
        self
    }

    /// Says whether a matrix's first column labels its rows.
    pub fn row_labels(mut self, present: bool) -> Reader {
        self.hints.row_labels = Some(present);
        self
    }

    /// Limits the compiling of a file's variables, as
    /// [`build_within`](quadrille_variables::NetworkBuilder::build_within) does. A stop is an error with a
    /// [`stop_reason`](ReadError::stop_reason).
    pub fn compile_within(
        mut self,
        memory: usize,
        stop: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Reader {
        self.hints.budget = Budget::until(memory, stop);
        self
    }

    /// Reads a file, in the format that its extension names unless one was set.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_path(&self, path: impl AsRef<Path>) -> Result<ModelFile, ReadError> {
        let file = std::fs::File::open(&path)?;
        check_size(file.metadata()?.len())?;
        let mut reader = self.clone();
        reader.hints.format = self.hints.format.or(Format::from_extension(path));
        reader.read(file)
    }

    /// Reads a FlatZinc file's variables and their model alone, which is quicker than a whole file.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_flatzinc(&self, path: impl AsRef<Path>) -> Result<Variables, ReadError> {
        let bytes = read_all(std::fs::File::open(path)?)?;
        let text = quadrille_text::decode(&bytes);
        let text = text.map_err(|fault| ReadError::at(fault.line, fault.to_string()))?;
        flatzinc::read(&text, &self.hints.budget)
    }

    /// Reads a model from any source of bytes.
    ///
    /// # Errors
    ///
    /// Names the line and the cause of the first fault, or says that the input could not be read or
    /// is longer than [`MAX_FILE_BYTES`](super::MAX_FILE_BYTES).
    pub fn read(&self, input: impl Read) -> Result<ModelFile, ReadError> {
        let sheet = choose::read(&read_all(input)?, &self.hints)?;
        ModelFile::new(sheet)
    }
}
