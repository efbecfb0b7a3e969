//! Beacon siting: n beacons on an n×n lattice, no two on one row, column or 45-degree line.
//!
//! The model is in `beacon_model`, to be read and copied. The rest is output. Try `cargo run
//! --example beacons -- 8`.

mod arguments;
mod output;
#[cfg(test)]
mod tests;

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;

use quadrille_core::{Model, OptionId};

use arguments::Arguments;
use output::Printer;

/// A row and a column.
type Pad = (usize, usize);

/// Each row and column needs exactly one beacon, so they are primary items. A diagonal may have one
/// or none, so the diagonals are secondary. An option is a beacon on one pad, and holds the four
/// lines through it. A line's key is its direction and its number.
fn beacon_model(n: usize) -> Model<Pad> {
    let mut builder = Model::builder().keyed();
    for r in 0..n {
        for c in 0..n {
            let mut pad = builder.option((r, c));
            pad.primaries([('-', r), ('|', c)]);
            pad.secondaries([('/', r + c), ('\\', n + r - c)]);
        }
    }
    builder.build().expect("four different lines").into_model()
}

/// Every clean siting as n strings of length n, top row first: `B` for a beacon and `.` for an
/// empty pad.
pub fn beacon_layouts(n: usize) -> Vec<Vec<String>> {
    let model = beacon_model(n);
    model
        .solutions()
        .map(|solution| draw(&columns(&model, &solution)))
        .collect()
}

/// The column of each row's beacon.
fn columns(model: &Model<Pad>, solution: &[OptionId]) -> Vec<usize> {
    let mut columns = vec![0; solution.len()];
    for &(row, column) in model.labels(solution) {
        columns[row] = column;
    }
    columns
}

fn draw(columns: &[usize]) -> Vec<String> {
    columns
        .iter()
        .map(|&column| ".".repeat(column) + "B" + &".".repeat(columns.len() - 1 - column))
        .collect()
}

/// Whether a siting is the least of its eight rotations and reflections, and so stands for them
/// all.
fn is_representative(columns: &[usize]) -> bool {
    let mut transposed = vec![0; columns.len()];
    for (row, &column) in columns.iter().enumerate() {
        transposed[column] = row;
    }
    let mirror = |&column: &usize| columns.len() - 1 - column;
    [columns, &transposed].into_iter().all(|image| {
        let own = || columns.iter().copied();
        own().le(image.iter().copied())
            && own().le(image.iter().map(mirror))
            && own().le(image.iter().rev().copied())
            && own().le(image.iter().rev().map(mirror))
    })
}

/// Nobody has counted more than 27. Listing streams, so the start of an endless list can still be
/// of use.
const MOST_TO_COUNT: u16 = 27;
const MOST_TO_LIST: u16 = 64;

fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Box<dyn std::error::Error>> {
    let n = usize::from(arguments.n);
    let most = if arguments.count {
        MOST_TO_COUNT
    } else {
        MOST_TO_LIST
    };
    if arguments.n > most && !arguments.first {
        let why = "have too many sitings to go through; ask for one with --first";
        return Err(format!("{n} beacons {why}").into());
    }
    let model = beacon_model(n);
    // 0 is all cores.
    let usual_threads = if arguments.count { 0 } else { 1 };
    let threads = arguments.threads.unwrap_or(usual_threads);
    let mut solver = model.solver().threads(threads.into());
    if arguments.count && !arguments.distinct {
        return Ok(writeln!(out, "{}", solver.count()?)?);
    }
    let mut printer = Printer::new(out, n, arguments);
    if arguments.first {
        if let Some(solution) = solver.first()? {
            printer.add(&columns(&model, &solution))?;
        }
    } else {
        let outcome = solver.try_for_each(|solution| {
            let columns = columns(&model, solution);
            let is_wanted = !arguments.distinct || is_representative(&columns);
            if is_wanted && let Err(error) = printer.add(&columns) {
                return ControlFlow::Break(error);
            }
            ControlFlow::Continue(())
        });
        if let ControlFlow::Break(error) = outcome? {
            return Err(error.into());
        }
    }
    Ok(printer.finish()?)
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match Arguments::parse(std::env::args_os().skip(1)) {
        Ok(Some(arguments)) => run(&arguments, &mut out).and_then(|()| Ok(out.flush()?)),
        Ok(None) => write!(out, "{}", arguments::HELP).map_err(Into::into),
        Err(error) => Err(error.into()),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let kind = error.downcast_ref().map(io::Error::kind);
    if kind == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    ExitCode::from(2)
}
