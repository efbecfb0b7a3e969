//! Boards with cells that may stay empty.

use quadrille::Count;
use quadrille::puzzles::tiling::Tiling;

use super::from_file;

fn count_and_nodes(tiling: &Tiling) -> (Count, u64) {
    let mut nodes = 0;
    let count = tiling
        .distinct(quadrille::puzzles::tiling::Symmetry::All)
        .count_with(|mut solver| {
            let count = solver.count();
            nodes += solver.statistics().nodes();
            count
        });
    (count.unwrap(), nodes)
}

#[test]
fn they_take_no_more_search_than_a_filler_piece() {
    for (rows, columns, pieces, fillers) in [
        (3, 7, "tetrominoes", "1"),
        (4, 6, "tetrominoes", "4"),
        (3, 14, "tetrominoes 2", "2"),
        (4, 4, "pentominoes 0..1", "any"),
    ] {
        let art = format!("{}/", "?".repeat(columns)).repeat(rows);
        let open = from_file(&format!("board/{art}pieces {pieces}"));
        let filled = format!("board {rows}x{columns}/pieces {pieces}/piece o {fillers}/#");
        let (count, nodes) = count_and_nodes(&open);
        let (expected, filler_nodes) = count_and_nodes(&from_file(&filled));
        assert_eq!(count, expected);
        assert!(
            nodes <= 2 * filler_nodes,
            "{pieces}: {nodes} {filler_nodes}"
        );
    }
}

#[test]
fn a_board_that_stays_largely_empty_has_no_options_for_that() {
    for (copies, added, count) in [(2, 0, 11), (3, 6, 3)] {
        let tiling = from_file(&format!("board/???/???/pieces dominoes {copies}"));
        assert_eq!(tiling.model().options().len(), 7 + added);
        assert_eq!(tiling.count(), count);
    }
}
