mod brute;
mod files;
mod gaps;
mod lattices;
mod pictures;
mod published;
mod released;

use std::collections::BTreeSet;

use proptest::prelude::*;
use quadrille::puzzles::tiling::{Board, Piece, Tiling, TilingBuilder};

use crate::{as_saved, seeded};

pub const FILES: [&str; 3] = [FILE, files::HEX_FILE, files::TRIANGLE_FILE];

const FILE: &str = "// a ring with a spare cell\nboard\n###?\n#.#\n###\n\n\
                        piece corner 1..2\n##\n#.\npieces dominoes any\nflip off\n";

/// Builds a tiling file that has `/` between its lines.
fn from_file(text: &str) -> Tiling {
    let builder: TilingBuilder = text.replace('/', "\n").parse().unwrap();
    builder.build().unwrap()
}

fn built_in(board: &str, set: &str) -> TilingBuilder {
    Tiling::builder(board.parse().unwrap()).pieces(Piece::built_in(set).unwrap())
}

#[test]
fn built_in_sets_have_the_published_counts() {
    for (board, set, all, distinct) in [
        ("6x10", "pentominoes", 9356, 2339),
        ("2x3x10", "pentominoes", 96, 12),
        ("3x3x3", "soma", 11_520, 240),
        ("4x4", "dominoes", 36, 9),
        ("6x6", "dominoes", 6728, 930),
        ("4x5", "tetrominoes", 0, 0),
        ("7x9", "pentominoes", 0, 0),
        ("51x51", "dominoes", 0, 0),
    ] {
        let tiling = built_in(board, set).build().unwrap();
        assert!(
            tiling.count() == all && tiling.count_distinct() == distinct,
            "{board} {set}"
        );
    }
}

#[test]
fn a_long_strip_is_swept() {
    let pieces = Piece::built_in("tetrominoes")
        .unwrap()
        .into_iter()
        .map(|piece| piece.copies(..));
    let tiling = Tiling::builder("4x60".parse().unwrap())
        .pieces(pieces)
        .build()
        .unwrap();
    assert!(
        tiling
            .count_with(|solver| solver.node_limit(20_000_000).count())
            .unwrap()
            > u64::MAX
    );
}

#[test]
fn rotation_and_flipping_can_be_turned_off() {
    assert_eq!(
        built_in("4x4", "dominoes")
            .rotate(false)
            .build()
            .unwrap()
            .count(),
        1
    );
    let count = |flip| {
        Tiling::builder("2x4".parse().unwrap())
            .pieces([Piece::from_art("L", "###\n#").unwrap().copies(..)])
            .flip(flip)
            .build()
            .unwrap()
            .count()
    };
    assert!(count(true) == 2 && count(false) == 1);
}

/// The number of classes of tilings of a box, each found as the least of its images. Pieces are
/// free, and unlike.
fn classes(tiling: &Tiling, has_depth: bool) -> usize {
    let size = tiling.board().size();
    let orders = [
        [0, 1, 2],
        [1, 0, 2],
        [0, 2, 1],
        [2, 1, 0],
        [1, 2, 0],
        [2, 0, 1],
    ]
    .into_iter()
    .take(if has_depth { 6 } else { 2 });
    let motions = Vec::from_iter(
        orders
            .filter(|order| order.map(|axis| size[axis]) == size)
            .flat_map(|order| (0..8).map(move |flips| (order, flips))),
    );
    let least_image = |solution: quadrille::Solution| {
        let image = |&(order, flips): &([usize; 3], u8)| {
            let moved = |cell: [usize; 3]| {
                order.map(|axis| {
                    if flips >> axis & 1 == 1 {
                        size[axis] - 1 - cell[axis]
                    } else {
                        cell[axis]
                    }
                })
            };
            let cells = |cells: &[usize]| {
                BTreeSet::from_iter(cells.iter().map(|&cell| moved(tiling.board().cell(cell))))
            };
            BTreeSet::from_iter(
                tiling
                    .model()
                    .labels(&solution)
                    .map(|placement| (placement.piece(), cells(placement.cells()))),
            )
        };
        motions.iter().map(image).min()
    };
    BTreeSet::from_iter(tiling.model().solutions().map(least_image)).len()
}

const SIZES: &[&str] = &["2x2", "1x6", "3x3", "3x4", "2x5", "2x2x2", "2x2x3"];
const SUPPLIES: &[&str] = &["0", "1", "1", "2", "0..2", "1..4", "2..", "any"];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn distinct_tilings_are_those_found_by_comparing_images(
        size in prop::sample::select(SIZES),
        supplies in prop::collection::vec(prop::sample::select(SUPPLIES), 4),
    ) {
        let arts = ["#", "##", "##\n#", "###"].into_iter().zip(supplies);
        let pieces = arts.map(|(art, copies)| {
            Piece::from_art("p", art).unwrap().parse_copies(copies).unwrap()
        });
        let tiling = Tiling::builder(size.parse().unwrap()).pieces(pieces).build().unwrap();
        prop_assert_eq!(tiling.count(), tiling.model().count());
        if tiling.count() < 1500 {
            let expected = classes(&tiling, size.len() > 3);
            let mut listed = 0;
            let visit = |solution: &[_]| listed += usize::from(tiling.is_representative(solution));
            tiling.distinct_solver().for_each(visit).unwrap();
            prop_assert_eq!(tiling.count_distinct(), expected as u64);
            prop_assert_eq!(listed, expected);
        }
    }
}

#[test]
fn a_build_can_be_stopped_at_each_of_its_many_checks() {
    let build = |stop_at: usize| {
        let mut checks = 0;
        let built = built_in("100x100", "dominoes").build_until(|| {
            checks += 1;
            checks == stop_at
        });
        (built.unwrap().is_some(), checks)
    };
    let (is_built, checks) = build(0);
    assert!(is_built && checks >= 10, "{checks}");
    for stop_at in 1..=checks {
        assert_eq!(build(stop_at), (false, stop_at));
    }
}

#[test]
fn the_memory_limit_counts_only_placements_that_fit() {
    let full = built_in("100x100", "dominoes").memory_limit(1 << 20);
    let error = full.build().unwrap_err().to_string();
    assert!(error.contains("the memory limit of 1 MiB"), "{error}");

    let edge = "#".repeat(100) + "\n";
    let sides = format!("#{}#\n", ".".repeat(98)).repeat(98);
    let ring = Board::from_art(&format!("{edge}{sides}{edge}")).unwrap();
    let builder = Tiling::builder(ring).pieces(Piece::built_in("dominoes").unwrap());
    assert_eq!(builder.memory_limit(1 << 20).build().unwrap().count(), 2);
}

#[test]
fn a_file_gives_holes_spare_cells_and_supplies_however_it_was_saved() {
    // The ring has eight cells: only with the spare one do a corner and three dominoes fit it.
    let expected = Tiling::builder(Board::from_art("###?\n#.#\n###").unwrap())
        .pieces([Piece::from_art("corner", "##\n#").unwrap().copies(1..=2)])
        .pieces(Piece::built_in("dominoes").unwrap());
    assert_eq!(expected.build().unwrap().count(), 4);
    for bytes in as_saved(FILE) {
        let tiling = TilingBuilder::read(&bytes[..]).unwrap().build().unwrap();
        assert!(tiling.count() == 4 && !tiling.flips());
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, cause) in [
        ("board\n#o#\n", "'o' is not a cell"),
        ("board 2x2\nboard 3x3\n", "given twice"),
        ("board 2x2\npiece empty\npieces soma\n", "no cells"),
        ("board 2x2\npiece a 3..1\n#\n", "number of copies"),
        ("board 2x2\npieces hexomines\n", "is not dominoes"),
        ("board 2x2\nrotation off\n", "expected art"),
        ("\n# a remark\n", "comments start with //"),
        ("\nboard 99999x99999\n", "limit"),
    ] {
        let error = text.parse::<TilingBuilder>().unwrap_err();
        assert!(
            error.line() == Some(2) && error.to_string().contains(cause),
            "{error}"
        );
    }
    assert!(
        built_in("1000x1000", "pentominoes")
            .build()
            .unwrap_err()
            .to_string()
            .contains("limit")
    );
}

#[test]
fn drawings_tell_neighbors_apart_and_keep_names_as_text() {
    let builder = Tiling::builder(Board::from_art("####?").unwrap());
    let tiling = builder
        .pieces([Piece::from_art("<b>&\u{1}", "##").unwrap().copies(..)])
        .build()
        .unwrap();
    let solution = tiling.model().first().unwrap();
    assert_eq!(tiling.draw(&solution), "A A B B .\n");
    assert_eq!(tiling.draw_colored(&solution).matches("\x1b[0m").count(), 4);
    assert_eq!(
        tiling
            .svg(&solution)
            .matches("<title>&lt;b&gt;&amp;\u{fffd}</title>")
            .count(),
        2
    );
}
