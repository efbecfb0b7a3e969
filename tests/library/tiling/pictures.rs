//! Text, legends and SVG on each lattice.

use quadrille::Solution;
use quadrille::puzzles::tiling::Tiling;

use super::from_file;

fn solved(puzzle: &str) -> (Tiling, Solution) {
    let tiling = from_file(puzzle);
    assert_eq!(tiling.count(), 1, "{puzzle}");
    let solution = tiling.model().first().unwrap();
    (tiling, solution)
}

#[test]
fn hexagons_are_staggered_and_triangles_have_their_sides() {
    for (puzzle, expected) in [
        (
            "grid hex/board/ # #/? # #/piece P/# #/piece Q/# #/place P/ # #/place Q/./  # #",
            " P P\n. Q Q\n",
        ),
        (
            "grid triangle/board/^v^/v^?/piece P/^v^/piece Q/v^/place P/###/place Q/./##",
            "/P P P\\\n\\Q Q\\./\n",
        ),
        (
            "board 1x4/wrap cylinder/pieces dominoes/place D r0c3 r0c0",
            "B A A B\n",
        ),
    ] {
        let (tiling, solution) = solved(puzzle);
        assert_eq!(tiling.draw(&solution), expected);
    }
}

#[test]
fn a_long_slanted_strip_is_drawn_in_linear_space() {
    let (tiling, solution) = solved("grid hex/board 2000x1/pieces monohexes");
    let text = tiling.draw(&solution);
    assert!(text.lines().count() == 2000 && text.lines().all(|line| line.len() <= 200));
}

#[test]
fn legends_name_each_letter_and_keep_names_as_text() {
    let (tiling, solution) = solved("board/####.###.?/piece <a>\u{1b} 2/##/piece bar/###");
    assert_eq!(tiling.draw(&solution), "A A D D   B B B   .\n");
    let legend = "A D = <a>\u{fffd} ×2   B = bar   . = empty\n";
    assert_eq!(tiling.legend(&solution), legend);
    assert_eq!(
        tiling.legend_colored(&solution).matches("\x1b[0m").count(),
        3
    );
    let svg = tiling.svg(&solution);
    for caption in ["1: &lt;a&gt;\u{fffd} ×2", "2: bar", "empty"] {
        assert!(svg.contains(&format!(">{caption}</text>")), "{svg}");
    }
}

#[test]
fn no_letter_stands_for_two_pieces_while_others_are_left() {
    // The 63rd piece would come round to the first one's letter.
    let others = "pieces one-sided-hexominoes 0/pieces monominoes 0";
    let (tiling, solution) = solved(&format!("board/#.##/piece a1/#/{others}/piece a2/##"));
    assert_eq!(tiling.legend(&solution), "A = a1   B = a2\n");
}

#[test]
fn svg_is_well_formed_and_explains_its_marks() {
    for grid in ["square", "triangle", "hex"] {
        let rest = "wrap cylinder/colors b/board/b/piece o/#/place o/#";
        let (tiling, solution) = solved(&format!("grid {grid}/{rest}"));
        let svg = tiling.svg(&solution);
        assert!(xmlparser::Tokenizer::from(&svg[..]).all(|token| token.is_ok()));
        assert!(svg.contains(">placed at the start<") && svg.contains(">cell of color b<"));
        assert_eq!(
            svg.contains(">joined to the opposite edge<"),
            grid != "triangle"
        );
    }
}
