//! The file form on each lattice, and the mistakes that it names.

use quadrille::puzzles::tiling::{Board, Cell, Lattice, Piece, Tiling, TilingBuilder};

use super::from_file;
use crate::as_saved;

pub const HEX_FILE: &str = "grid hex\ncolors b\nwrap cylinder\nboard\n# b #\n # # ?\n\
                            piece dot 1 rotate off cost 2\nb\npieces dihexes 0..2 flip on\n\
                            place A2\n.\n # #\n";
pub const TRIANGLE_FILE: &str =
    "board\nfirst up\n###\n###\npieces diamonds\nplace A2 r0c0u r0c1d\ngrid triangle\n";

fn fault(text: &str) -> String {
    let built = text
        .replace('/', "\n")
        .parse()
        .and_then(TilingBuilder::build);
    built.unwrap_err().to_string()
}

#[test]
fn files_on_other_lattices_are_read_however_they_were_saved() {
    for (text, count) in [(HEX_FILE, 3), (TRIANGLE_FILE, 1)] {
        for bytes in as_saved(text) {
            let tiling = TilingBuilder::read(&bytes[..]).unwrap().build().unwrap();
            assert_eq!(tiling.count(), count, "{text}");
        }
    }
}

#[test]
fn a_drawing_is_the_board_of_its_coordinates_at_any_indent() {
    for (lattice, art) in [
        (Lattice::Hex, "# # #/ # # #"),
        (Lattice::Triangle, "v^v^v^/ v^v^v^"),
        (Lattice::Triangle, "######/ #####^"),
        (Lattice::Triangle, "first down/######/ ######"),
    ] {
        for indent in ["", " ", "  "] {
            let art = String::from_iter(art.split('/').map(|row| format!("{indent}{row}\n")));
            let expected = Board::parallelogram(lattice, 2, 3);
            assert_eq!(Board::from_art_on(lattice, "", &art), expected, "{art}");
        }
    }
}

#[test]
fn a_piece_prints_as_it_is_read() {
    let sets = [
        "fixed-tetriamonds",
        "one-sided-tetrahexes",
        "free-pentacubes",
        "dominoes",
    ];
    let mut all = Vec::from_iter(sets.map(|set| Piece::built_in(set).unwrap()));
    for lattice in [Lattice::Cube, Lattice::Triangle] {
        let far = if lattice == Lattice::Cube { 3 } else { 1 };
        let cells = [
            Cell::from([0, 2, 0]).colored('b'),
            Cell::from([3, 0, far]).colored('w'),
        ];
        let piece = Piece::from_cells("apart", lattice, cells).unwrap();
        all.push(vec![piece.clone().copies(2..).cost(-3), piece.copies(..=4)]);
    }
    for pieces in all {
        let text = String::from_iter(pieces.iter().map(Piece::to_string));
        let text = format!("colors b w\nboard 1x1\n{text}");
        let builder =
            TilingBuilder::read_until(Some(pieces[0].lattice()), text.as_bytes(), || false);
        let builder = builder.unwrap().unwrap();
        assert_eq!(builder.build().unwrap().pieces(), pieces);
    }
}

#[test]
fn holes_at_the_edge_of_a_wrapped_drawing_count_and_upright_drawings_roll_up() {
    let count = |board: &str| from_file(&format!("wrap cylinder/{board}")).count();
    assert_eq!(count("board/####/pieces dominoes"), 2);
    assert_eq!(count("board/####./pieces dominoes"), 1);
    let upright = count("grid hex/board/# # # #/ # # # #/# # # #/pieces dihexes");
    assert_eq!(upright, count("grid hex/board 3x4/pieces dihexes"));
    let upright = count("grid triangle/board/^v^v^v/v^v^v^/pieces diamonds");
    assert_eq!(upright, count("grid triangle/board 2x3/pieces diamonds"));
}

#[test]
fn a_placed_piece_is_drawn_over_the_board_or_named_by_its_cells() {
    for place in ["place L/./..#/..###", "place L r0c0 R1C0 r1c1 r1c2"] {
        let board = "board/......./..####/..####/pieces pentominoes 0/pieces tetrominoes any";
        let tiling = from_file(&format!("{place}/{board}"));
        assert_eq!(
            tiling.describe(&tiling.placed()[0]),
            "L r0c0 r1c0 r1c1 r1c2"
        );
        assert_eq!(tiling.count(), 1);
    }
    let board = Board::from_cells(Lattice::Square, [(-1, -5), (-1, -4)]).unwrap();
    let builder = Tiling::builder(board).pieces(Piece::built_in("dominoes").unwrap());
    let tiling = builder
        .parse_placement("D r-1c-5 r-1c-4")
        .unwrap()
        .build()
        .unwrap();
    assert_eq!(tiling.describe(&tiling.placed()[0]), "D r-1c-5 r-1c-4");
}

#[test]
fn mistakes_in_a_file_are_named_with_their_place() {
    let dominoes = "board 2x3/pieces dominoes 0..1/";
    for (text, start) in [
        ("board/##/#o#", "line 3, column 2: 'o' is not a cell"),
        ("board/##/ o##", "line 3, column 2: 'o' is not a cell"),
        ("board/##/é", "line 3, column 1: 'é' is not a cell"),
        ("board/#^", "line 2, column 2: '^' is not a cell"),
        (
            "grid hex/board/# ##",
            "line 3, column 4: this hexagon is out",
        ),
        ("grid hex/board/#/layer", "line 4: hexagons have no layers"),
        ("grid hex/board 2x2x2", "line 2: expected a size such as"),
        (
            "grid triangle/board/^v/^v",
            "line 4, column 1: this triangle",
        ),
        (
            "grid triangle/board/##/##",
            "line 2: nothing says which way",
        ),
        ("grid triangle/board/^/first up", "line 4: `first up` or"),
        ("grid round", "line 1: \"round\" is not square"),
        ("grid hex/grid hex", "line 2: grid is given twice"),
        ("wrap", "line 1: expected `wrap none|cylinder|torus`"),
        ("colors b x", "line 1: 'x' cannot be a color"),
        ("piece a 1 flip/#", "line 1: expected `piece NAME"),
        ("pieces soma cost 1 cost 2", "line 1: cost is given twice"),
        ("pieces soma cost 1.5", "line 1: \"1.5\" is not a cost"),
        (
            "pieces decacubes",
            "line 1: \"decacubes\" is past the limit of 8",
        ),
        (
            "board 2x2/pieces dihexes",
            "piece \"A2\" is made of hexagons",
        ),
        (
            "grid hex/wrap torus/board/# #/ # #/# #/pieces dihexes",
            "a torus",
        ),
        (
            "grid hex/board 2x2/place A/ # #",
            "line 3: the drawing is out of",
        ),
        (
            "board 2x2/place D a1",
            "line 2: \"a1\" is not a cell, such as r1c2",
        ),
    ] {
        assert!(fault(text).starts_with(start), "{text}: {}", fault(text));
    }
    for (places, cause) in [
        ("E r0c0 r0c1", "there is no such piece"),
        ("D r0c0 r0c3", "r0c3 is not on the board"),
        (
            "D r0c0 r-2147483648c0",
            "r-2147483648c0 is not on the board",
        ),
        ("D r0c0 r0c0", "r0c0 is given twice"),
        ("D r0c0", "it has 2 cells, not 1"),
        ("D r0c0 r1c1", "no way that it may lie matches those cells"),
        ("D r0c0 r0c1/place D r0c1 r0c2", "r0c1 is under \"D\""),
        ("D r0c0 r0c1/place D r1c1 r1c2", "no copy of it is left"),
    ] {
        let fault = fault(&format!("{dominoes}place {places}"));
        let line = format!("line {}: piece", 2 + places.split('/').count());
        assert!(
            fault.starts_with(&line) && fault.ends_with(cause),
            "{fault}"
        );
    }
}

#[test]
fn common_slips_are_told_what_to_write() {
    let flower = "grid hex/board/ # #/# # #/ # #/pieces dihexes";
    for (text, hint) in [
        (
            &*format!("{flower}/place A2 r0c0 r0c1"),
            "row 0 runs from r0c1 to r0c2, and r0c0",
        ),
        (
            &format!("{flower}/place A2 r3c0 r3c1"),
            "placed: r3c0 is not on the board",
        ),
        (
            &format!("{flower}/place D r0c1 r0c2"),
            r#"among "A2", there is no"#,
        ),
        (
            "board 6x6/pieces hexominoes/place F r0c0",
            r#""L6" and 23 more, there is no"#,
        ),
        (
            "colors r g/board/rg/piece a/rr/place a r0c0 r0c1",
            "with its colors, no way",
        ),
        ("board/##/##/ /##/##/pieces soma", "2 blocks of 2 rows"),
        ("board 2x2x2/piece a/##/#./ /#./../ ", "a line `layer`"),
        ("board/red blue/colors red blue", r#""red" is not one cell"#),
        ("board/r#", "list it after `colors`"),
        ("colours r g", r#"flip; not "colours""#),
    ] {
        assert!(fault(text).contains(hint), "{text}: {}", fault(text));
    }
}

#[test]
fn bad_coordinates_are_refused() {
    for (lattice, cells, cause) in [
        (
            Lattice::Square,
            &[[3, 4, 0], [3, 4, 0]][..],
            "r3c4 is given twice",
        ),
        (Lattice::Hex, &[[0, 0, 1]], "third coordinate is 0,"),
        (
            Lattice::Triangle,
            &[[0, 0, 2]],
            "third coordinate is 0 or 1",
        ),
        (Lattice::Hex, &[[i32::MIN, 0, 0], [i32::MAX, 0, 0]], "limit"),
        (Lattice::Cube, &[], "no cells"),
    ] {
        let error = Board::from_cells(lattice, cells.iter().copied()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(Piece::from_cells("endless", Lattice::Square, (0..).map(|at| [0, at])).is_err());
}

#[test]
fn a_plain_reason_for_no_tiling_is_noted() {
    for (puzzle, note) in [
        (
            "board 8x8/pieces pentominoes",
            "the pieces cover 60 cells and the board has 64",
        ),
        (
            "board 2x2/pieces dominoes 3..",
            "cover at least 6 cells and the board has 4",
        ),
        (
            "board 2x3/pieces dominoes 0..2",
            "cover at most 4 cells and the board has 6",
        ),
        (
            "board/###?/pieces dominoes 1",
            "the board has 4, of which 3 must be covered",
        ),
        (
            "board 3x3/pieces dominoes",
            "covers as many cells as the board has: 9",
        ),
        (
            "board 2x30/pieces pentominoes",
            "piece \"F\" fits nowhere on the board",
        ),
        (
            "board/###.#/pieces dominoes",
            "no piece can cover cell r0c4",
        ),
    ] {
        let tiling = from_file(puzzle);
        assert!(
            tiling.note().unwrap().ends_with(note),
            "{:?}",
            tiling.note()
        );
        assert_eq!(tiling.count(), 0);
    }
}

#[test]
fn making_a_large_set_can_be_stopped() {
    use quadrille::puzzles::tiling::{Piece, TilingBuilder};

    let mut asked = 0;
    let whole = Piece::built_in_until("fixed-heptominoes", || {
        asked += 1;
        false
    });
    assert_eq!(whole.unwrap().unwrap().len(), 760);
    assert!(asked >= 5, "{asked}");
    let stopped = Piece::built_in_until("fixed-dodecominoes", || true);
    assert_eq!(stopped.unwrap(), None);
    let file = &b"board 4x6\npieces dodecominoes"[..];
    assert!(
        TilingBuilder::read_until(None, file, || true)
            .unwrap()
            .is_none()
    );
}

#[test]
fn blank_lines_and_color_names_that_leave_no_doubt_are_read() {
    for text in [
        "board/ /##/ /##/ /##/ /##/ /pieces dominoes",
        "board/##/##/##/ /##/pieces dominoes",
        "colors red blue/board/rb/br/rb/br/piece a any/rb",
    ] {
        assert_eq!(from_file(text).count(), 5, "{text}");
    }
    let layers = from_file("board/##/##/ /layer/ /##/##/pieces dominoes");
    assert_eq!(layers.count(), 9);
}
