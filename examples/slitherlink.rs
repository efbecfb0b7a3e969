//! A rule that items cannot state: Slitherlink. Draw one loop along a grid's lines, so that
//! each clue is the number of its cell's sides that are on the loop.
//!
//! `slitherlink FILE` solves a grid of digits and dots. `slitherlink [SEED]` makes a 20×20 puzzle
//! in some seconds, and solves that.

#[path = "slitherlink/generate.rs"]
mod generate;
#[cfg(test)]
#[path = "slitherlink/tests.rs"]
mod tests;

use std::collections::BTreeSet;
use std::error::Error;
use std::time::Instant;

use quadrille::constraints::SingleLoop;
use quadrille::{Model, Uniqueness};

/// A row and a column in the drawing. Both are even for a point, and both odd for a cell. An edge
/// has one of each, so the edges of a point or of a cell are the places next to it.
type Place = (usize, usize);

/// Rows of cells.
type Clues = Vec<Vec<Option<u32>>>;

/// Has an item for each point and each clue. Labels the option that draws an edge with its place.
fn model(clues: &Clues) -> Model<Option<Place>> {
    let mut builder = Model::builder().keyed();
    let mut lines = Vec::new();
    for row in 0..=2 * clues.len() {
        for column in (1 - row % 2..=2 * clues[0].len()).step_by(2) {
            let across = [(row, column.wrapping_sub(1)), (row, column + 1)];
            let down = [(row.wrapping_sub(1), column), (row + 1, column)];
            let (ends, cells) = [(across, down), (down, across)][row % 2];
            let mut items = Vec::from(ends.map(|end| builder.declare(end, 2..=2)));
            for cell in cells {
                let line = clues.get(cell.0 / 2);
                if let Some(clue) = line.and_then(|line| *line.get(cell.1 / 2)?) {
                    items.push(builder.declare(cell, clue as usize..=clue as usize));
                }
            }
            lines.push((
                builder.option(Some((row, column))).entries(items).id(),
                ends,
            ));
        }
    }
    // A point has two edges, or else this. The rule implies that, but items find it out sooner.
    for point in BTreeSet::from_iter(lines.iter().flat_map(|line| line.1)) {
        builder.option(None).weighted(point, 2);
    }
    // The items allow any number of loops.
    builder.constraint(SingleLoop::new(lines));
    builder.build().expect("it is well formed").into_model()
}

/// The edges of the loop, if there is just one way to draw it.
fn solve(clues: &Clues) -> Result<BTreeSet<Place>, Box<dyn Error>> {
    let model = model(clues);
    match model.solver().unique()? {
        Uniqueness::Unique(only) => Ok(model.labels(&only).flatten().copied().collect()),
        Uniqueness::None => Err("the puzzle has no solution".into()),
        Uniqueness::Multiple(..) => Err("the puzzle has several solutions".into()),
    }
}

fn parse(text: &str) -> Result<Clues, String> {
    let mut clues = Clues::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let clue = |symbol: char| match symbol {
            '.' => Ok(None),
            '0'..='4' => Ok(symbol.to_digit(10)),
            _ => Err(format!("line {number}: {symbol:?} is not a dot or 0 to 4")),
        };
        let symbols = line.chars().filter(|symbol| !symbol.is_whitespace());
        let row = symbols.map(clue).collect::<Result<Vec<_>, _>>()?;
        match clues.first() {
            _ if row.is_empty() => {}
            Some(first) if first.len() != row.len() => {
                return Err(format!("line {number}: the first row has another length"));
            }
            _ => clues.push(row),
        }
    }
    if clues.is_empty() {
        return Err("the file has no grid".into());
    }
    Ok(clues)
}

fn draw(clues: &Clues, edges: &BTreeSet<Place>) -> String {
    let symbol = |row: usize, column: usize| match (row % 2, column % 2) {
        (0, 0) => "+".into(),
        (0, _) if edges.contains(&(row, column)) => "---".into(),
        (_, 0) if edges.contains(&(row, column)) => "|".into(),
        (_, 0) => " ".into(),
        (0, _) => "   ".into(),
        _ => clues[row / 2][column / 2].map_or("   ".into(), |clue| format!(" {clue} ")),
    };
    let line = |row| String::from_iter((0..=2 * clues[0].len()).map(|column| symbol(row, column)));
    Vec::from_iter((0..=2 * clues.len()).map(line)).join("\n")
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = std::env::args().nth(1).unwrap_or("0".into());
    let clues = match argument.parse() {
        Ok(seed) => generate::puzzle(20, seed),
        Err(_) => {
            let text = std::fs::read_to_string(&argument);
            parse(&text.map_err(|error| format!("{argument}: {error}"))?)?
        }
    };
    let start = Instant::now();
    let edges = solve(&clues)?;
    let time = start.elapsed();
    println!("{}", draw(&clues, &edges));
    let given = clues.iter().flatten().flatten().count();
    let length = edges.len();
    println!("{given} clues, a loop through {length} points, shown to be unique in {time:.1?}");
    Ok(())
}
