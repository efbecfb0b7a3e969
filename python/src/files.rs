//! Model files.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use quadrille::format::{Format, ModelFile, Reader, Spellings, Target};
use quadrille::puzzles::tiling::TilingBuilder;

use crate::answers::value_error;
use crate::problem::Problem;
use crate::source::Source;
use crate::watch::in_background;

/// A file's model, and what Python keeps beside it.
#[derive(IntoPyObject)]
pub struct Loaded {
    problem: Problem,
    colors: Vec<String>,
    /// The number of the file's options, and the positions of those that were left out.
    count: usize,
    left_out: Vec<usize>,
    /// A JSON list with the position and the label of each option that has one.
    labels: String,
    has_chosen: bool,
    warnings: Vec<String>,
}

impl Loaded {
    fn of(file: &ModelFile) -> Loaded {
        let model = file.model();
        let count = file.position_count();
        let labels = (0..count).filter_map(|at| Some(format!("[{at},{}]", file.label_json(at)?)));
        Loaded {
            problem: Source::Model(model.map_labels(|_| ())).into(),
            colors: file.color_names().map(str::to_owned).collect(),
            count,
            left_out: Vec::from_iter((0..count).filter(|&at| file.option_at(at).is_none())),
            labels: format!("[{}]", Vec::from_iter(labels).join(",")),
            has_chosen: model.declared().chosen.is_some(),
            warnings: file.warnings().iter().map(ToString::to_string).collect(),
        }
    }
}

#[pyfunction]
pub fn read_model(
    py: Python<'_>,
    path: PathBuf,
    format: Option<String>,
    secondary: Vec<String>,
    header: Option<bool>,
    row_labels: Option<bool>,
) -> PyResult<Loaded> {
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
        Ok(Loaded::of(&file))
    })?
}

/// A model as a file's text. A label says whether it is a number.
#[pyfunction]
pub fn write_model(
    py: Python<'_>,
    problem: &Problem,
    items: Vec<String>,
    colors: Vec<String>,
    labels: Vec<Option<(String, bool)>>,
    format: &str,
) -> PyResult<String> {
    let Source::Model(model) = &*problem.0 else {
        return Err(value_error("only a model can be written"));
    };
    let target = match format {
        "dlx" => Target::Dlx,
        "strict-dlx" => Target::StrictDlx,
        "json" => Target::Json,
        "csv" => Target::Csv,
        "cnf" => Target::Cnf,
        "lp" => Target::Lp,
        _ => return Err(value_error(format!("no format {format:?} can be written"))),
    };
    let spellings = Spellings {
        items,
        colors,
        labels,
    };
    py.detach(|| spellings.export(model, target).map_err(value_error))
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
