//! The files and pictures of variants.

use quadrille::Uniqueness;
use quadrille::puzzles::sudoku::{Alphabet, Grid, Reader, Record, Sudoku, SudokuBuilder};

use crate::as_saved;
use crate::sudoku_variants::fingerprint;

pub const FILE: &str = include_str!("../fixtures/variants-v1.sudoku");

const HEADER: &str = "quadrille-sudoku 1\n";

fn solution(record: Record) -> String {
    let sudoku = record.rules().unwrap().clone().build().unwrap();
    match sudoku.solver(record.puzzle()).unique().unwrap() {
        Uniqueness::Unique(only) => sudoku.grid(&only).to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_fixture_has_the_same_answers_however_it_is_saved() {
    let expected = [
        "152463416325234156563241345612621534",
        "147683259953172468268945713624758391781329645539416872475831926816294537392567184",
        "365817924817924365924365817658179243179243658243658179581792436792436581436581792",
        "1234341221434321",
    ];
    let sheet = FILE.replace(' ', ";").replace('\n', ";;\n");
    for bytes in as_saved(FILE).into_iter().chain([sheet.into_bytes()]) {
        let solutions = Reader::new(&bytes[..]).map(|record| solution(record.unwrap()));
        assert_eq!(Vec::from_iter(solutions), expected);
    }
}

#[test]
fn the_fixture_keeps_its_fingerprints() {
    let records = Reader::new(FILE.as_bytes()).take(3);
    let prints = records.map(|record| fingerprint(record.unwrap().rules().unwrap().clone()));
    assert_eq!(
        Vec::from_iter(prints),
        [
            "8e74caed4d4e3a7c29c0e707cdc45a01",
            "bd2593260d172d162ae52433ae3af976",
            "5c0051dd61e6067eb711915ce59af042"
        ]
    );
}

#[test]
fn what_is_written_is_read_back() {
    for record in Reader::new(FILE.as_bytes()).map(Result::unwrap) {
        let sudoku = record.rules().unwrap().clone().build().unwrap();
        let file = sudoku.to_file(record.puzzle(), record.alphabet());
        let copy = Reader::new(file.as_bytes()).next().unwrap().unwrap();
        assert_eq!(
            (copy.rules(), copy.puzzle()),
            (record.rules(), record.puzzle())
        );
        assert_eq!(file.parse::<SudokuBuilder>().ok().as_ref(), record.rules());
    }
    // One letter alone must not be taken for an alphabet that starts at A.
    let sparse: Grid = format!("B{}", ".".repeat(255)).parse().unwrap();
    for alphabet in [Alphabet::default(), "1..".parse().unwrap()] {
        let file = Sudoku::new(16).unwrap().to_file(&sparse, &alphabet);
        let copy = Reader::new(file.as_bytes()).next().unwrap().unwrap();
        assert_eq!(copy.puzzle(), &sparse);
    }
}

#[test]
fn mistakes_are_named_with_their_lines_and_the_next_variant_is_read() {
    let cages = "cages\naab.\n..b.\n....\n....\n";
    let rows = "size 4\ncage 10 r1c1 r1c2 r1c3 r1c4\ncage 10 r2c1 r2c2 r2c3 r2c4\n\
                cage 10 r3c1 r3c2 r3c3 r3c4\ncage 3 r4c1 r4c2\ncage 6 r4c3 r4c4";
    for (body, expected) in [
        (
            "regions\naaab\naabb\nccdd\nccdd",
            r#"3: region "b" has 3 cells, not 4, and region "a""#,
        ),
        (
            "regions\naabb\naabb\nccdd\ncddc",
            r#"5: region "c" is in pieces: r4c4 is cut off"#,
        ),
        (
            "regions\naabb\naabb\nccd\nccdd",
            "5: row 3 of the regions does not have 4 cells",
        ),
        (
            "regions\naabb\naabb\nccdd\nwindows",
            "2: the regions have 3 rows, not 4",
        ),
        (
            "regions\naabb\naabb\nccdd\nccdd\nwindow",
            r#"7: "window" is no keyword"#,
        ),
        (
            "box 2x2\nregions\naabb",
            "2: regions take the place of boxes",
        ),
        (&format!("{cages}sums a=3"), r#"3: cage "b" has no sum"#),
        (
            &format!("{cages}sums a=3 b=8"),
            r#"7: cage "b" has the sum 8, but"#,
        ),
        (
            &format!("{cages}sums a=3 b=4 c=5"),
            r#"7: cage "c" has a sum, but is not drawn"#,
        ),
        (
            &format!("{cages}sums a=3\nb=4 a=5"),
            r#"8: cage "a" has two sums"#,
        ),
        (
            &format!("{cages}sums a=x"),
            r#"7: the sum of cage "a": expected a whole number"#,
        ),
        (
            "cages\na.a.\n....\n....\n....\nsums a=3",
            r#"3: cage "a" is in pieces"#,
        ),
        (
            "cage 3 r1c1 r1c10",
            "2: the cage at r1c1 has r1c10, which is off",
        ),
        ("cage 3 r0c1", "2: the cage at r0c1 has r0c1, which is off"),
        ("cage 3 r1c1 r1c1", "2: the cage at r1c1 has r1c1 twice"),
        (
            "cage 3 r1c1 a2",
            r#"2: the cage has "a2", which is no cell"#,
        ),
        ("cage 3", "2: expected a line such as `cage 15 r1c1 r1c2`"),
        (
            "cage 3 r1c1\ncage 9 r1c2 r1c1",
            "3: the cage at r1c2 shares r1c1 with the cage at r1c1",
        ),
        (
            "size 4\ncage 9 r1c1 r1c2 r1c3 r1c4 r2c1",
            "3: the cage at r1c1 has 5 cells",
        ),
        (rows, "3: the cages fill the grid, but add up to 39, not 40"),
        (
            &"cage 1 r1c1\n".repeat(2501),
            "2502: there are more than 2500 cages",
        ),
        ("size 26", "2: a Sudoku has from 4 to 25"),
        ("size 7", "2: a 7×7 grid has no boxes"),
        ("box 1x7\nwindows", "3: a 7×7 grid has no windows"),
        ("size 6\nsize 6", "3: `size` is given twice"),
        ("diagonal", r#"2: "diagonal" is none of the keywords"#),
        ("size 4\ngivens\n1...\n...", "5: expected 4 cells for a row"),
        ("size 4\ngivens\n1...\n....", "4: the givens have 2 rows"),
        (
            "size 4\ngivens\n5...............",
            "4: '5' in row 1, column 1",
        ),
        (
            "diagonals windows",
            r#"2: "windows" needs a line of its own"#,
        ),
        (
            "givens\ndiagonals",
            "3: `diagonals` stands among the givens",
        ),
        ("givens", "1: the variant has a line `givens`, but no grid"),
    ] {
        let file = format!("{HEADER}{body}\n{HEADER}");
        let records = Vec::from_iter(Reader::new(file.as_bytes()));
        let [Err(error), Ok(_)] = &records[..] else {
            panic!("{body}: {records:?}");
        };
        assert!(
            error.to_string().starts_with(&format!("line {expected}")),
            "{error}"
        );
    }
    for (file, expected) in [
        ("quadrille-sudoku 2", "reads version 1"),
        ("diagonals", "begins with the line"),
        ("", "there is no line"),
        (FILE, "a second variant"),
    ] {
        let error = SudokuBuilder::read(file.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn common_slips_are_told_what_to_write() {
    for (body, hint) in [
        ("jigsaw", "under a line `regions`"),
        ("Killer", "or `cage` lines"),
        ("size 4\n1...", "under a line `givens`"),
        ("size 6\ncage 7 r0c0 r0c1", "its cells are r1c1 to r6c6"),
        ("givens\n1...", "the rules are for size 9"),
    ] {
        let file = format!("{HEADER}{body}\n");
        let error = Reader::new(file.as_bytes()).next().unwrap().unwrap_err();
        assert!(error.to_string().ends_with(hint), "{error}");
    }
}

#[test]
fn rules_that_lack_their_header_are_not_skipped_as_titles() {
    let rows = "1...\n..2.\n.3..\n...4\n";
    let read = |file: String| Vec::from_iter(Reader::new(file.as_bytes()));
    let line = rows.replace('\n', "");
    for rule in [
        "Diagonals",
        "WINDOWS",
        "anti-king",
        "Anti Knight",
        "--diagonals",
        "[Cages]",
        "regions",
        "box 1x4",
        "sums a=3 b=7",
        "cage 3 r1c1 r1c2",
        "cgae,3,R1C1,R1C2",
        "whisper r1c1 r1c2",
        "allow overlap",
        "Killer Sudoku #12",
        "Sudoku X",
        "Rules: both diagonals hold 1 to 4.",
    ] {
        for file in [
            format!("{rule}\n{rows}\nThe next\n{rows}"),
            format!("{rows}{rule}"),
            format!("{rows}\nBy A. Setter\n\n{rule}\n"),
            format!("{}  {rule}\n{}", &rows[..4], &rows[5..]),
            format!("{rule}\n{line}\n{line}\n"),
            format!("{line}\n{rule}\n"),
            format!("{line} {rule}\n"),
            format!("{HEADER}size 4\ngivens\n{line}\n{rule}\n"),
        ] {
            let records = read(file.clone());
            let is_refused = !records.is_empty() && records.iter().all(Result::is_err);
            assert!(is_refused, "{file}: {records:?}");
        }
        assert!(
            format!("{HEADER}givens\n{rule}")
                .parse::<SudokuBuilder>()
                .is_err()
        );
    }
    let records = read(format!("size 4\ndiagonals\ngivens\n{rows}{HEADER}"));
    let [Err(error), Ok(_)] = &records[..] else {
        panic!("{records:?}");
    };
    let cause = "line 2: `diagonals` belongs to a variant, which begins with `quadrille-sudoku 1`";
    assert!(error.to_string().starts_with(cause), "{error}");
    for above in [
        "Size 4\nGivens",
        "Windows of my house",
        "diagonal symmetry",
        "# cages\nX-Wing",
    ] {
        let record = read(format!("{above}\n{rows}")).remove(0).unwrap();
        assert_eq!(record.label(), above.lines().last());
    }
}

#[test]
fn given_rules_hold_for_every_puzzle_of_their_size() {
    let read = |rules: &SudokuBuilder, file: &str| {
        let records = Reader::new(file.as_bytes()).rules(rules.clone());
        Vec::from_iter(records.map(|record| Some(record.ok()?.rules() == Some(rules))))
    };
    let file = format!("{}\n{}\n{HEADER}size 4\n", ".".repeat(81), ".".repeat(36));
    assert_eq!(
        read(&Sudoku::builder(9).windows(), &file),
        [Some(true), None, None]
    );
    let file = format!("{}\n{}", ".".repeat(25), "1....\n".repeat(10));
    assert_eq!(
        read(&Sudoku::builder(5).boxes(1, 5), &file),
        [Some(true); 3]
    );
    let file = format!("{}\n{}", ".".repeat(24), ".".repeat(25));
    assert_eq!(
        read(&Sudoku::builder(5).boxes(1, 5), &file),
        [None, Some(true)]
    );
}

#[test]
fn pictures_show_every_rule() {
    let rules = Sudoku::builder(4).diagonals().windows().anti_knight();
    let rules = rules
        .cage(3, [(0, 0), (0, 1)])
        .cage(9, [(1, 0), (1, 1), (1, 2)]);
    let sudoku = rules.cage(5, [(0, 0), (3, 3)]).build().unwrap();
    let puzzle: Grid = "1...............".parse().unwrap();
    let alphabet = Alphabet::default();
    let expected = [
        "┏3━━━━━━━━━━┳━━━━━━━━━━━┓",
        "┃ ╲1     .  ┃  .    ╱.  ┃",
        "┠9──────────╂─────┐     ┃",
        "┃  .   ░╲. ░╏░╱. ░│  .  ┃",
        "┣━━━━━━━━━━━╋━━━━━┷━━━━━┫",
        "┃  .   ░╱. ░┃░╲. ░   .  ┃",
        "┃           ┃           ┃",
        "┃ ╱.     .  ┃  .    ╲.  ┃",
        "┗━━━━━━━━━━━┻━━━━━━━━━━━┛",
        "anti-knight",
        "cage 5: r1c1 r4c4",
    ];
    let text = sudoku.draw_with_rules(&puzzle, &alphabet);
    assert_eq!(Vec::from_iter(text.lines()), expected);

    let full = "1234341221434321".parse().unwrap();
    let svg = sudoku.svg(&puzzle, Some(&full), &alphabet);
    let count = |class| svg.matches(&format!("class=\"{class}\"")).count();
    let classes = [
        "clue",
        "digit",
        "sum",
        "cages",
        "windows",
        "diagonals",
        "note",
    ];
    assert_eq!(classes.map(count), [1, 15, 2, 1, 1, 1, 2]);
    assert!(svg.contains(">9</text>") && svg.contains(">cage 5: r1c1 r4c4</text>"));

    let plain = Sudoku::new(4).unwrap();
    assert_eq!(
        plain.draw_with_rules(&full, &alphabet),
        plain.draw(&full, &alphabet)
    );
}
