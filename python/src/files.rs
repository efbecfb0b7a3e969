//! Model files. They pass to and from Python in the JSON form, which can express them all.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use quadrille::format::{Format, ModelFile, Reader, Target};
use quadrille::puzzles::tiling::TilingBuilder;

use crate::answers::value_error;
use crate::watch::in_background;

/// The file as JSON, and its warnings.
#[pyfunction]
pub fn read_model(
    py: Python<'_>,
    path: PathBuf,
    format: Option<String>,
    secondary: Vec<String>,
    header: Option<bool>,
    row_labels: Option<bool>,
) -> PyResult<(String, Vec<String>)> {
    let mut reader = Reader::new().secondary(secondary);
    if let Some(is_present) = header {
        reader = reader.header(is_present);
    }
    if let Some(is_present) = row_labels {
        reader = reader.row_labels(is_present);
    }
    in_background(py, move || {
        let file = match format.as_deref() {
            Some("tiling") => read_tiling(&path)?,
            Some(name) => read(&reader.format(format_named(name)?), &path)?,
            None => read(&reader, &path)?,
        };
        let warnings = file.warnings().iter().map(ToString::to_string).collect();
        Ok((file.export(Target::Json).map_err(value_error)?, warnings))
    })?
}

/// A model's JSON in another format.
#[pyfunction]
pub fn convert(py: Python<'_>, json: &[u8], format: &str) -> PyResult<String> {
    let target = match format {
        "dlx" => Target::Dlx,
        "strict-dlx" => Target::StrictDlx,
        "json" => Target::Json,
        "csv" => Target::Csv,
        "cnf" => Target::Cnf,
        "lp" => Target::Lp,
        _ => return Err(value_error(format!("no format {format:?} can be written"))),
    };
    py.detach(|| {
        let file = Reader::new().format(Format::Json).read(json);
        file.map_err(value_error)?
            .export(target)
            .map_err(value_error)
    })
}

fn format_named(name: &str) -> PyResult<Format> {
    Ok(match name {
        "dlx" => Format::Dlx,
        "json" => Format::Json,
        "matrix" => Format::Matrix,
        "sets" => Format::Sets,
        "spp" => Format::Spp,
        "scp" => Format::Scp,
        "rail" => Format::Rail,
        "nonogram" => Format::Nonogram,
        "sudoku" => Format::Sudoku,
        _ => {
            let known = "dlx, json, matrix, sets, spp, scp, rail, nonogram, sudoku, tiling";
            return Err(value_error(format!(
                "format must be one of {known}, not {name:?}"
            )));
        }
    })
}

fn read(reader: &Reader, path: &Path) -> PyResult<ModelFile> {
    reader
        .read_path(path)
        .map_err(|error| match error.io_error() {
            Some(cause) => os_error(cause, path),
            None => value_error(error),
        })
}

fn read_tiling(path: &Path) -> PyResult<ModelFile> {
    let tiling = TilingBuilder::read(open(path)?).and_then(TilingBuilder::build);
    let tiling = tiling.map_err(value_error)?;
    let label = |placement: &_| Some(tiling.describe(placement));
    Ok(ModelFile::from_model(tiling.model(), label))
}

/// It begins to read, since a folder can be opened and the kits' errors do not keep their causes.
pub fn open(path: &Path) -> PyResult<BufReader<File>> {
    let refuse = |error| os_error(&error, path);
    let mut file = BufReader::new(File::open(path).map_err(refuse)?);
    file.fill_buf().map_err(refuse)?;
    Ok(file)
}

/// An `OSError` of the right subclass, which names the file.
fn os_error(error: &io::Error, path: &Path) -> PyErr {
    let path = path.as_os_str().to_owned();
    PyOSError::new_err((error.raw_os_error(), error.kind().to_string(), path))
}
