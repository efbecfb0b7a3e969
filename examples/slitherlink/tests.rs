use super::*;

#[test]
fn an_empty_grid_has_a_solution_for_each_of_its_cycles() {
    let counts = [1, 2, 3].map(|size| model(&vec![vec![None; size]; size]).count());
    assert!(counts.iter().eq(&[1, 13, 213]));
}

#[test]
fn a_puzzle_is_read_solved_and_drawn() {
    let clues = parse("\u{feff}3 3\r\n\r\n").unwrap();
    let drawing = "+---+---+\n| 3   3 |\n+---+---+";
    assert_eq!(draw(&clues, &solve(&clues).unwrap()), drawing);
    assert!(solve(&parse("4.4").unwrap()).is_err());
    assert!(parse("..\n.5").unwrap_err().starts_with("line 2"));
    assert!(parse("..\n.").unwrap_err().starts_with("line 2"));
}

#[test]
fn a_generated_puzzle_has_few_clues_and_one_long_loop_that_fits_them() {
    let clues = generate::puzzle(8, 1);
    let edges = solve(&clues).unwrap();
    assert!(clues.iter().flatten().flatten().count() <= 32 && edges.len() >= 41);
    for (row, line) in clues.iter().enumerate() {
        for (column, clue) in line.iter().enumerate() {
            let sides = [(0, 1), (1, 0), (1, 2), (2, 1)].into_iter();
            let drawn =
                sides.filter(|side| edges.contains(&(2 * row + side.0, 2 * column + side.1)));
            assert!(clue.is_none_or(|clue| drawn.count() == clue as usize));
        }
    }
}
