//! Sudoku through the generic engine: a built-in hard puzzle, or one given as 81 characters with
//! `.` or `0` for empty.
//!
//! The encoding is in `src/puzzles/sudoku/build.rs`.

use std::error::Error;
use std::process::ExitCode;

use quadrille::Uniqueness;
use quadrille::puzzles::sudoku::{Alphabet, Grid, Sudoku};

/// Arto Inkala's puzzle of 2012.
const HARD: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

fn report(text: &str) -> Result<String, Box<dyn Error>> {
    let puzzle: Grid = text.parse()?;
    let sudoku = Sudoku::new(puzzle.side())?;
    let (verdict, solutions) = match sudoku.solver(&puzzle).unique()? {
        Uniqueness::None => ("There is no solution.", vec![]),
        Uniqueness::Unique(only) => ("There is exactly one solution.", vec![only]),
        Uniqueness::Multiple(one, other) => (
            "There is more than one solution. Here are two.",
            vec![one, other],
        ),
    };
    let grids =
        std::iter::once(puzzle).chain(solutions.iter().map(|solution| sudoku.grid(solution)));
    let drawings = Vec::from_iter(grids.map(|grid| sudoku.draw(&grid, &Alphabet::default())));
    let mut text = String::new();
    for row in 0..drawings[0].lines().count() {
        let parts = drawings
            .iter()
            .filter_map(|drawing| drawing.lines().nth(row));
        text += &Vec::from_iter(parts).join("  ");
        text.push('\n');
    }
    Ok(text + verdict)
}

fn main() -> ExitCode {
    let given: String = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    match report(if given.is_empty() { HARD } else { &given }) {
        Ok(text) => println!("{text}"),
        Err(error) => {
            eprintln!(
                "error: {error}\nGive a puzzle as 81 characters, with . or 0 for an empty cell."
            );
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn it_says_whether_there_is_no_solution_one_or_more() {
    let text = report(HARD).unwrap();
    assert!(
        text.contains("│ 8 1 2 │ 7 5 3 │ 6 4 9 │") && text.ends_with("exactly one solution."),
        "{text}"
    );
    assert!(
        report(&HARD.replacen('.', "8", 1))
            .unwrap()
            .ends_with("no solution.")
    );
    assert!(report(&".".repeat(81)).unwrap().contains("more than one"));
    assert!(
        report(&HARD[1..])
            .unwrap_err()
            .to_string()
            .starts_with("80 cells")
    );
}
