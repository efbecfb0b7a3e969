//! Counts from the literature on polyforms.

use quadrille::puzzles::tiling::{Board, Lattice, Piece, Symmetry, Tiling};

use super::from_file;

#[test]
fn generated_sets_have_their_published_sizes() {
    let sizes = |names: &str, kind: &str| {
        let size = |name| Piece::built_in(&format!("{kind}{name}")).unwrap().len();
        Vec::from_iter(names.split(' ').map(size))
    };
    let ominoes = "monominoes dominoes trominoes tetrominoes pentominoes hexominoes heptominoes \
                   octominoes";
    assert_eq!(sizes(ominoes, ""), [1, 1, 2, 5, 12, 35, 108, 369]);
    assert_eq!(sizes(ominoes, "one-sided-"), [1, 1, 2, 7, 18, 60, 196, 704]);
    assert_eq!(sizes(ominoes, "fixed-"), [1, 2, 6, 19, 63, 216, 760, 2725]);
    let iamonds = "moniamonds diamonds triamonds tetriamonds pentiamonds hexiamonds heptiamonds \
                   octiamonds enneiamonds";
    assert_eq!(sizes(iamonds, ""), [1, 1, 1, 3, 4, 12, 24, 66, 160]);
    assert_eq!(
        sizes(iamonds, "one-sided-"),
        [1, 1, 1, 4, 6, 19, 43, 120, 307]
    );
    assert_eq!(
        sizes(iamonds, "fixed-"),
        [2, 3, 6, 14, 36, 94, 250, 675, 1838]
    );
    let hexes = "monohexes dihexes trihexes tetrahexes pentahexes hexahexes";
    assert_eq!(sizes(hexes, "free-"), [1, 1, 3, 7, 22, 82]);
    assert_eq!(sizes(hexes, "one-sided-"), [1, 1, 3, 10, 33, 147]);
    assert_eq!(sizes(hexes, "fixed-"), [1, 3, 11, 44, 186, 814]);
    let cubes = "monocubes dicubes tricubes tetracubes pentacubes hexacubes";
    assert_eq!(sizes(cubes, ""), [1, 1, 2, 8, 29, 166]);
    assert_eq!(sizes(cubes, "free-"), [1, 1, 2, 7, 23, 112]);
    assert_eq!(sizes(cubes, "fixed-"), [1, 3, 15, 86, 534, 3481]);
}

/// Those of the tetracubes are published with mirror images counted apart.
#[test]
fn puzzles_on_every_lattice_have_their_published_counts() {
    for (puzzle, all, by_rotations, distinct) in [
        ("grid triangle/board 6x6/pieces hexiamonds", 624, 312, 156),
        ("grid triangle/board 4x9/pieces hexiamonds", 148, 74, 74),
        ("grid triangle/board 3x12/pieces hexiamonds", 0, 0, 0),
        ("grid hex/board 4x7/pieces tetrahexes", 18, 9, 9),
        ("board 3x3x3/pieces soma", 11_520, 480, 240),
        ("board 2x2x8/pieces tetracubes", 1792, 224, 112),
        ("board 2x4x4/pieces tetracubes", 11_120, 1390, 695),
    ] {
        let tiling = from_file(puzzle);
        let counts = [
            tiling.count(),
            tiling.distinct(Symmetry::Rotations).count(),
            tiling.count_distinct(),
        ];
        assert_eq!(counts, [all, by_rotations, distinct], "{puzzle}");
    }
}

#[test]
fn wrapped_boards_have_the_published_numbers_of_matchings() {
    for (puzzle, all) in [
        ("board 4x4/wrap torus", 272),
        ("board 6x6/wrap torus", 90_176),
        ("board 2x4/wrap cylinder", 9),
        ("board 4x4/wrap cylinder", 121),
        ("board 2x10/wrap cylinder", 125),
    ] {
        let tiling = from_file(&format!("{puzzle}/pieces dominoes"));
        assert_eq!(tiling.count(), all, "{puzzle}");
    }
}

/// They are the plane partitions in a box, which MacMahon counted.
#[test]
fn diamonds_tile_a_hexagon_in_the_published_numbers_of_ways() {
    for (side, all, distinct) in [(1, 2, 1), (2, 20, 6), (3, 980, 113), (4, 232_848, 20_174)] {
        let rhombi = (-side..side).flat_map(|row| (-side..side).map(move |column| (row, column)));
        let halves = rhombi.flat_map(|(row, column)| [[row, column, 0], [row, column, 1]]);
        let inside = halves.filter(|cell| (-side..side).contains(&cell.iter().sum()));
        let board = Board::from_cells(Lattice::Triangle, inside).unwrap();
        let builder = Tiling::builder(board).pieces(Piece::built_in("diamonds").unwrap());
        let tiling = builder.build().unwrap();
        assert_eq!([tiling.count(), tiling.count_distinct()], [all, distinct]);
    }
}

/// Their order and their hands decide the numbers of options, which checkpoints hold.
#[test]
fn generated_pieces_keep_their_names_and_order() {
    let pieces = Piece::built_in("one-sided-tetriamonds").unwrap();
    let text = String::from_iter(pieces.iter().map(Piece::to_string));
    assert_eq!(
        text.replace(" 1 flip off", "").replace('\n', "/"),
        "piece A4/v^v^/piece a4/^v^v/piece B4/v^v/ v/piece C4/^v^/v/"
    );
}
