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
    let (board, placements) = (tiling.board(), tiling.model());

    let mut builder = Model::builder();
    let (cells, pieces, windows) = (
        builder.primaries(12 + 31),
        builder.primaries(PIECES.len()),
        builder.primaries(2),
    );
    for placement in placements.options().map(|option| placements.label(option)) {
        let items = placement
            .cells()
            .iter()
            .map(|&cell| cells[cell])
            .chain([pieces[placement.piece()]]);
        builder.option(
            (
                tiling.pieces()[placement.piece()]
                    .name()
                    .to_lowercase()
                    .repeat(3),
                placement.cells().to_vec(),
            ),
            items,
        );
    }
    let mut showing = HashMap::new();
    for (cell, &item) in cells.iter().enumerate() {
        let (caption, window) = (
            caption(board.cell(cell)),
            windows[usize::from(board.cell(cell)[0] >= 2)],
        );
        showing.insert(
            caption.clone(),
            builder.option((caption, vec![cell]), [item, window]),
        );
    }
    let model = builder.build()?;
    let on = |month: &str, day: &str| {
        Some(
            model
                .solver()
                .require([*showing.get(month)?, *showing.get(day)?]),
        )
    };

    let (month, day) = (
        std::env::args().nth(1).unwrap_or("Oct".into()),
        std::env::args().nth(2).unwrap_or("6".into()),
    );
    let solution = on(&month, &day)
        .filter(|_| month != day)
        .ok_or("give a date such as: Feb 29")?
        .first()?;
    let mut rows = vec![vec![""; 7]; 7];
    for (text, covered) in model.labels(&solution.ok_or("give a month and a day")?) {
        covered
            .iter()
            .map(|&cell| board.cell(cell))
            .for_each(|[row, column, _]| rows[row][column] = text);
    }
    rows.iter().for_each(|row| {
        println!(
            "{}",
            row.iter()
                .map(|text| format!("{text:>4}"))
                .collect::<String>()
                .trim_end()
        )
    });

    println!("\nSolutions for each day of {month}:");
    for day in 1..=31 {
        let count = on(&month, &day.to_string())
            .ok_or("each day has a cell")?
            .count()?;
        print!(
            "{day:4}: {count:3}{}",
            if day % 7 == 0 || day == 31 { "\n" } else { "" }
        );
    }
    Ok(())
}
