//! Assumptions: one model answers for any date. Eight pieces cover a calendar but for one month and
//! one day.
//!
//! Try `cargo run --example calendar -- Feb 29`.

use std::collections::HashMap;
use std::error::Error;

use quadrille::Model;
use quadrille::puzzles::tiling::{Board, Piece, Tiling};

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];
const BOARD: &str = "######\n######\n#######\n#######\n#######\n#######\n###";
const PIECES: [&str; 8] = [
    "###\n###",
    "####\n#",
    "###\n..##",
    "###\n##",
    "###\n#.#",
    "###\n#\n#",
    "####\n.#",
    "##\n.#\n.##",
];

/// What is printed on a cell.
fn caption([row, column, _]: [usize; 3]) -> String {
    if row < 2 {
        MONTHS[6 * row + column].into()
    } else {
        (7 * (row - 2) + column + 1).to_string()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // The tiling kit lists the placements. Two windows, which each leave a cell showing, are added
    // to them.
    let pieces: Result<Vec<_>, _> = ('A'..)
        .zip(PIECES)
        .map(|(name, art)| Piece::from_art(name, art))
        .collect();
    let tiling = Tiling::builder(Board::from_art(BOARD)?)
        .pieces(pieces?)
        .build()?;
    let board = tiling.board();
    let placements = tiling.model();

    let mut builder = Model::builder().keyed();
    for placement in placements.options().map(|option| placements.label(option)) {
        let name = tiling.pieces()[placement.piece()].name();
        let cells = placement.cells();
        let mut option = builder.option((name.to_lowercase().repeat(3), cells.to_vec()));
        option.primaries(cells.iter().map(|&cell| caption(board.cell(cell))));
        option.primary(format!("piece {name}"));
    }
    let mut showing = HashMap::new();
    for cell in 0..12 + 31 {
        let caption = caption(board.cell(cell));
        let window = if cell < 12 { "month" } else { "day" };
        let mut option = builder.option((caption.clone(), vec![cell]));
        option.primaries([caption.clone(), window.into()]);
        showing.insert(caption, option.id());
    }
    let model = builder.build()?;
    let on = |month: &str, day: &str| {
        let date = [*showing.get(month)?, *showing.get(day)?];
        Some(model.solver().require(date))
    };

    let month = std::env::args().nth(1).unwrap_or("Oct".into());
    let day = std::env::args().nth(2).unwrap_or("6".into());
    let solver = on(&month, &day).filter(|_| month != day);
    let solution = solver.ok_or("give a date such as: Feb 29")?.first()?;
    let mut rows = vec![vec![""; 7]; 7];
    for (text, covered) in model.labels(&solution.ok_or("give a month and a day")?) {
        for &cell in covered {
            let [row, column, _] = board.cell(cell);
            rows[row][column] = text;
        }
    }
    for row in rows {
        let line = String::from_iter(row.iter().map(|text| format!("{text:>4}")));
        println!("{}", line.trim_end());
    }

    println!("\nSolutions for each day of {month}:");
    for day in 1..=31 {
        let mut solver = on(&month, &day.to_string()).ok_or("each day has a cell")?;
        print!("{day:4}: {:3}", solver.count()?);
        if day % 7 == 0 || day == 31 {
            println!();
        }
    }
    Ok(())
}
