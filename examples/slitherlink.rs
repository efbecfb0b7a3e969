//! A constraint that items cannot state: Slitherlink. Draw one loop along a grid's lines, so that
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

/// Labels the option that draws an edge with its place.
fn model(clues: &Clues) -> Model<Option<Place>> {
    let rows = 0..=2 * clues.len();
    let places = rows.flat_map(|row| (0..=2 * clues[0].len()).map(move |column| (row, column)));
    let is_edge = |&(row, column): &Place| {
        (row + column) % 2 == 1 && row <= 2 * clues.len() && column <= 2 * clues[0].len()
    };
    let mut builder = Model::builder().keyed();
    let mut lines = Vec::new();
    for edge @ (row, column) in places.clone().filter(is_edge) {
        let mut decide = |label, color| {
            let mut option = builder.option(label);
            option.primary(("decided", edge));
            option.colored(("drawn", edge), color).id()
        };
        decide(None, 0);
        let ends = [(row / 2, column / 2), (row.div_ceil(2), column.div_ceil(2))];
        lines.push((decide(Some(edge), 1), ends));
    }
    for place @ (row, column) in places.filter(|place| !is_edge(place)) {
        let around = [
            (row.saturating_sub(1), column),
            (row + 1, column),
            (row, column.saturating_sub(1)),
            (row, column + 1),
        ];
        let around = Vec::from_iter(around.into_iter().filter(is_edge));
        // How many of those edges may be drawn.
        let counts = match row % 2 {
            0 => vec![0, 2],
            _ => Vec::from_iter(clues[row / 2][column / 2]),
        };
        let patterns = 0..1usize << around.len();
        for pattern in patterns.filter(|bits| counts.contains(&bits.count_ones())) {
            let mut option = builder.option(None);
            for (at, &edge) in around.iter().enumerate() {
                option.colored(("drawn", edge), pattern >> at & 1);
            }
            option.primary(("decided", place));
        }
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
