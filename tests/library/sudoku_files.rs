use quadrille::puzzles::sudoku::{Grid, Reader, Sudoku};

use crate::as_saved;

pub const PUZZLE: &str =
    ".....6.8....3.91...9.1....5.2....9.7......8.46...4.21.3.2.7....4.7......9..5.2.7.";
pub const SOLVED: &str =
    "231456789745389126896127345124863957573291864689745213312674598457918632968532471";

pub fn join(text: &str, width: usize, between: &str) -> String {
    Vec::from_iter(
        text.as_bytes()
            .chunks(width)
            .map(|chunk| std::str::from_utf8(chunk).unwrap()),
    )
    .join(between)
}

/// The puzzle with each row rewritten, and a line between bands.
pub fn grid(rule: &str, row: impl Fn(&str) -> String) -> String {
    let band = |band: usize| {
        (3 * band..3 * band + 3)
            .map(|at| row(&PUZZLE[9 * at..][..9]) + "\n")
            .collect::<String>()
    };
    [0, 1, 2].map(band).join(rule)
}

/// The same puzzle in every form.
pub fn forms() -> Vec<String> {
    let spaced = |row: &str, between: &str| {
        [0, 3, 6]
            .map(|at| join(&row[at..at + 3], 1, " "))
            .join(between)
    };
    let rows = grid("", str::to_owned);
    let frame = "+-------+-------+-------+\n";
    let mut forms = Vec::from_iter(
        [".", "0", "_", "-", "X", "*", " "].map(|mark| PUZZLE.replace('.', mark) + "\n"),
    );
    forms.extend([
        format!("49158\n{PUZZLE} a very hard one from 2012\n"),
        format!("{PUZZLE}:1:{SOLVED}\n"),
        format!("99529 98 {PUZZLE} 11.9 11.9 3.4 golden\n"),
        format!("{} {PUZZLE}\n", "0123456789abcdef".repeat(4)),
        format!(
            "source,question,answer,rating\npuzzles4_forum_hardest_1905,\"{PUZZLE}\",{SOLVED},12\n"
        ),
        join(&PUZZLE.replace('.', "0"), 1, ",") + "\n",
        join(PUZZLE, 9, " ") + "\n",
        format!("% a name\n{rows}"),
        format!(
            "#AAn author\n[Puzzle]\n{rows}[State]\n{}\n[PencilMarks]\n12,3,45\n",
            join(SOLVED, 9, "\n")
        ),
        format!(
            "3\n1\n{}",
            grid("", |row| join(row, 1, "\t").replace('.', "-1") + "\t")
        ),
        format!(
            "9\n1 2 3 4 5 6 7 8 9\n{}",
            grid("", |row| join(row, 1, " "))
        ),
        grid("\n", |row| row.replace('.', "-")),
        grid("-----------\n", |row| join(&row.replace('.', "-"), 3, "|")),
        grid("---!---!---\n", |row| join(row, 3, "!")),
        grid("---!---!---\n", |row| join(&row.replace('.', "-"), 3, "!")),
        grid("", |row| format!("{row} a comment, here")),
        grid("", |row| format!("{row}\t-- note")),
        format!("2020-01-02\n{rows}"),
        format!("[Hard]\n{}\n{PUZZLE}#x\n", "-".repeat(81)),
        format!(
            "0,1,2,3,4,5,6,7,8\n{}",
            grid("", |row| join(row, 1, ",").replace('.', "0"))
        ),
        (0..9).fold(",0,1,2,3,4,5,6,7,8\n".into(), |text, at| {
            format!(
                "{text}{at},{}\n",
                join(&PUZZLE[9 * at..][..9], 1, ",").replace('.', "0")
            )
        }),
        grid("---+---+--- a comment\n", |row| {
            join(row, 3, "|") + " and another"
        }),
        grid("", |row| join(row, 1, ";").replace('.', "")),
        grid("", |row| join(row, 1, "\t").replace('.', "")),
        grid("", |row| join(row, 1, ",").replace('.', "") + ","),
        format!(
            "A title,,,,,,,,\n,,,,,,,,\n{}",
            grid("", |row| join(row, 1, ",").replace('.', ""))
        ),
        grid("", |row| join(row, 1, ",").replace('.', "")) + ",,,,,,,,\n,,,,,,,,\n",
        grid("", |row| {
            join(&row.replace('.', "0"), 1, ".000000000000000000e+00 ") + ".000000000000000000e+00"
        }),
        format!("id,puzzle,rating\n1,{PUZZLE},2.5\n,,\n"),
        grid("", |row| {
            format!("[{}],", join(row, 1, ", ").replace('.', "0"))
        }),
        format!(
            "{frame}{}{frame}",
            grid(frame, |row| format!("| {} |", spaced(row, " | ")))
        ),
        grid("+-----+-----+-----+\n", |row| {
            format!("|{}|", spaced(row, "|").replace('.', " "))
        }),
        format!(
            "*-----------*\n{}*-----------*\nv4.2n\n{}",
            grid("|---+---+---|\n", |row| format!("|{}|", join(row, 3, "|"))),
            "| 1 27 345 | 4 5 6 | 78 8 9 |\n".repeat(9)
        ),
        Sudoku::new(9)
            .unwrap()
            .draw(&PUZZLE.parse().unwrap(), &Default::default()),
        PUZZLE.replace('.', "?") + " easy\n",
        rows.replace('.', "?"),
        format!(":0000:x:{}:712 813::\n", PUZZLE.replace('9', "+9")),
        format!(
            "https://example.org/solve?bd={}&d=2\n",
            PUZZLE.replace('.', "0")
        ),
        format!("id,link\n1,example.org/en/play/{PUZZLE}\n"),
        format!("Try [this](https://example.org/?answer={SOLVED}&p={PUZZLE}) one\n"),
        format!(
            "<?xml version=\"1.0\"?>\n<opensudoku>\n<name>A &amp; B</name>\n\
            <!-- <game data=\"{SOLVED}\"/> -->\n<game data=\"{PUZZLE}\"/>\n</opensudoku>\n"
        ),
    ]);
    forms
}

/// Each record's puzzle, or the line of its error.
pub fn records(text: impl AsRef<[u8]>) -> Vec<Result<String, usize>> {
    Reader::new(text.as_ref())
        .map(|record| {
            record
                .map(|record| record.puzzle().to_string())
                .map_err(|error| error.line().unwrap())
        })
        .collect()
}

#[test]
fn every_form_gives_the_same_puzzle_however_it_was_saved() {
    let wrong = forms().into_iter().filter(|form| {
        as_saved(form)
            .iter()
            .any(|bytes| records(bytes) != [Ok(PUZZLE.into())])
    });
    assert_eq!(Vec::from_iter(wrong.map(|form| (records(&form), form))), []);
}

#[test]
fn a_bad_record_is_named_by_its_line_and_spoils_no_other() {
    let good = || Ok(PUZZLE.to_owned());
    let rows = grid("", str::to_owned);
    let long = "1".repeat(100_000);
    for bad in [
        &PUZZLE[1..],
        &PUZZLE[..20],
        &PUZZLE[..9],
        &PUZZLE.replace('6', "?"),
        "not a puzzle",
        &format!("7,{},{SOLVED}", &PUZZLE[2..]),
        &format!("{},{SOLVED}", &PUZZLE[..60]),
        &format!(",{SOLVED}"),
        &format!("3.0206E+78,{SOLVED}"),
        &PUZZLE.repeat(9),
        &long,
    ] {
        assert_eq!(
            records(format!("{PUZZLE}\n{bad}\n{PUZZLE}\n")),
            [good(), Err(2), good()],
            "{bad:.90}"
        );
    }
    assert_eq!(
        records(format!("{rows}{}{rows}", rows.replace("3.9", "39"))),
        [good(), Err(11), good()]
    );
    assert_eq!(
        records(format!("{rows}{}{rows}", rows.replace("3.9", "3?9"))),
        [good(), Err(11), good()]
    );
    assert_eq!(records(format!("{}{rows}", &rows[1..])), [Err(1), good()]);
    assert_eq!(
        records(format!("{}\n{rows}", &rows[10..])),
        [Err(1), good()]
    );
    let sheet = grid("", |row| join(row, 1, ",").replace('.', ""));
    assert_eq!(
        records(format!("{sheet}{}", sheet.replacen('6', "NaN", 1))),
        [good(), Err(10)]
    );
    assert_eq!(
        records(format!("{sheet},,,,,,,,\n").repeat(20)),
        vec![good(); 20]
    );
    assert_eq!(
        records(format!("no\n1,3.0206E+78,2.1E+80\n{PUZZLE}\n")),
        [Err(1), Err(2), good()]
    );
    assert_eq!(
        records(format!("{rows}\n{}\n{rows}", rows.replace('.', "o"))),
        [good(), Err(11), good()]
    );
    assert_eq!(
        records(format!("{}{rows}\n{rows}", &rows[..10])),
        [Err(1), good()]
    );
    assert_eq!(
        records(format!(
            "{},easy\n{PUZZLE},easy\n",
            PUZZLE.replace('.', "?")
        )),
        [Err(1), good()]
    );
    assert_eq!(
        records(",0,1,2,3\n0,1,0,0,4\n\t\t\t\u{2003}\u{2003}\n2,2,0,0,3\n3,4,0,2,0\n"),
        [Err(1)]
    );
    let banded = grid("\n", str::to_owned) + "\n";
    assert_eq!(
        records(format!("{}{banded}{banded}", &banded[10..])),
        [Err(1), good(), good()]
    );
    assert_eq!(
        records(format!("{}{banded}", banded.replace("...3.91..", "3"))),
        [Err(2), good()]
    );
    assert_eq!(
        records("1..4.4..2..34.2.\n1..4.?..2..34.2.\n1..4.4..2..34.2.\n")[1..],
        [Err(2), Ok("1..4.4..2..34.2.".into())]
    );
    assert_eq!(records(rows.repeat(30)), vec![good(); 30]);
}

#[test]
fn rows_of_two_grids_are_never_taken_for_one() {
    let good = || Ok(PUZZLE.to_owned());
    let rows = grid("", str::to_owned);
    let short = &rows[10..];
    assert_eq!(records(format!("{short}{rows}{rows}")), [Err(19)]);
    assert_eq!(records(format!("{short}{rows}\n{rows}")), [Err(10), good()]);
    assert_eq!(
        records(format!("{short}{rows}").replace('\n', "\n\n")),
        [Err(19)]
    );
    assert_eq!(records(format!("{short}{}", rows.repeat(100))), [Err(901)]);
    let uneven = format!("{short}\n{rows}\n{}{rows}", &rows[..10]);
    assert_eq!(records(uneven), [Err(1), good(), Err(20)]);
}

#[test]
fn rules_and_empty_rows_are_told_from_the_rows_of_a_grid() {
    let sparse = format!("{}{}", ".".repeat(9), &PUZZLE[9..]);
    let rows = Vec::from_iter((0..9).map(|at| join(&sparse[9 * at..][..9], 1, ",") + "\n"));
    assert_eq!(
        records(rows.concat().replace('.', "-")),
        [Ok(sparse.clone())]
    );
    let sheets = (rows.concat().replace('.', "") + ",,,,,,,,\n").repeat(2);
    assert_eq!(
        records(grid("", str::to_owned) + &sheets),
        [Ok(PUZZLE.into()), Ok(sparse.clone()), Ok(sparse)]
    );
    let band = "1....!.....!.....!.....!.....\n".repeat(5);
    let large = [band.as_str(); 5].join("-----!-----!-----!-----!-----\n");
    assert_eq!(
        records(large),
        [Ok(format!("1{}", ".".repeat(24)).repeat(25))]
    );
}

#[test]
fn a_run_of_grids_may_be_longer_than_what_is_held() {
    let sheet = grid("", |row| join(row, 1, ",").replace('.', ""));
    let dashes = grid("---------\n", |row| row.replace('.', "-"));
    for form in [
        grid("", str::to_owned),
        grid("\n", str::to_owned),
        sheet + ",,,,,,,,\n",
        dashes + "\n",
    ] {
        assert!(
            records(form.repeat(4000)) == vec![Ok(PUZZLE.into()); 4000],
            "{form}"
        );
    }
}

#[test]
fn a_fault_early_in_a_long_run_gives_no_wrong_grid() {
    let rows = grid("", str::to_owned);
    assert_eq!(
        records(format!("{}{}", &rows[10..], rows.repeat(4000))),
        [Err(36001)]
    );
    assert_eq!(records("1...\n".repeat(1 << 18)), [Err(1)]);
}

#[test]
fn grids_that_overlap_are_refused() {
    let samurai = [(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)];
    let butterfly = [(0, 0), (0, 3), (3, 0), (3, 3)];
    for (side, corners) in [
        (21, &samurai[..]),
        (15, &[(0, 0), (6, 6)]),
        (12, &butterfly),
    ] {
        let mut cells = vec![' '; side * side];
        for (top, left) in corners {
            for (at, clue) in PUZZLE.chars().enumerate() {
                cells[(top + at / 9) * side + left + at % 9] = clue;
            }
        }
        let cells = String::from_iter(cells);
        let rows = join(&cells, side, "\n");
        let dotted = |text: &str| text.replace(' ', ".");
        for text in [dotted(&cells), dotted(&rows), rows.replace(' ', "0"), rows] {
            assert!(records(&text).iter().all(Result::is_err), "{text}");
        }
    }
}

#[test]
fn large_grids_are_answered_in_their_own_alphabets() {
    let letters = "abcdefghijklmnopqrstuvwxy";
    for (side, symbols, empty) in [
        (16, "0123456789ABCDEF", "."),
        (16, "123456789abcdefg", "0"),
        (16, "ABCDEFGHIJKLMNOP", "-"),
        (12, "123456789ABC", "."),
        (25, letters, "."),
        (25, "1..", "0"),
        (25, "0..", "-1"),
    ] {
        let solved = Sudoku::new(side)
            .unwrap()
            .solve(&Grid::empty(side).unwrap())
            .unwrap();
        let puzzle = Grid::from_cells(Vec::from_iter(
            solved
                .cells()
                .iter()
                .enumerate()
                .map(|(cell, &digit)| if cell % 3 == 1 { 0 } else { digit }),
        ))
        .unwrap();
        let alphabet: quadrille::puzzles::sudoku::Alphabet = symbols.parse().unwrap();
        let line = alphabet.spell(&puzzle).replace('.', empty);
        let cells = if line.contains(' ') {
            line.split(' ').map(str::to_owned).collect()
        } else {
            Vec::from_iter(line.chars().map(String::from))
        };
        let rows = |between| {
            cells
                .chunks(side)
                .map(|row| row.join(between) + "\n")
                .collect::<String>()
        };
        for text in [
            line.clone(),
            rows(" "),
            rows(","),
            format!("1\n{}", rows(if line.contains(' ') { "\t" } else { "" })),
        ] {
            let read =
                Vec::from_iter(Reader::new(text.as_bytes()).map(|record| {
                    record.map(|record| (record.puzzle().clone(), *record.alphabet()))
                }));
            assert_eq!(read, [Ok((puzzle.clone(), alphabet))], "{text}");
        }
    }
}

#[test]
fn sixteen_lines_of_sixteen_are_small_puzzles_only_if_their_digits_are() {
    assert_eq!(records("...4.4..2..34.2.\n".repeat(16)).len(), 16);
    assert_eq!(records("...4.9..2..34.C.\n".repeat(16)).len(), 1);
    assert_eq!(records("................\n"), [Ok(".".repeat(16))]);
}

#[test]
fn an_alphabet_that_cannot_be_told_is_flagged_and_can_be_given() {
    let sparse = format!("1A{}", ".".repeat(254));
    let read = |reader: Reader<&[u8]>| {
        reader
            .map(Result::unwrap)
            .map(|record| (record.puzzle().cells()[1], record.is_alphabet_assumed()))
            .next()
    };
    assert_eq!(read(Reader::new(sparse.as_bytes())), Some((10, true)));
    assert_eq!(
        read(Reader::new(sparse.as_bytes()).alphabet("0123456789ABCDEF".parse().unwrap())),
        Some((11, false))
    );
    assert_eq!(
        read(Reader::new(&b"wo..\n....\n....\n..rd\n"[..]).alphabet("word".parse().unwrap())),
        Some((2, false))
    );
}
