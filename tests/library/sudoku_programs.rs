//! What Sudoku programs and sites write: links, OpenSudoku's XML, and pencil marks.

use quadrille::puzzles::sudoku::{Grid, Reader, Record, Sudoku};

use crate::as_saved;
use crate::sudoku_files::{PUZZLE, SOLVED, grid, join, records};

fn read(text: impl AsRef<[u8]>) -> Vec<Record> {
    Reader::new(text.as_ref()).map(Result::unwrap).collect()
}

/// The puzzle with each cell rewritten, given its clue or 0, and its digit in the solution.
fn cells(write: impl Fn(u32, u32) -> String) -> Vec<String> {
    let digit = |symbol: char| symbol.to_digit(10).unwrap_or(0);
    let pairs = PUZZLE.chars().map(digit).zip(SOLVED.chars().map(digit));
    pairs.map(|(clue, solved)| write(clue, solved)).collect()
}

fn pair(number: u32, radix: u32) -> String {
    let digits = [number / radix, number % radix];
    String::from_iter(digits.map(|digit| char::from_digit(digit, radix).unwrap()))
}

#[test]
fn links_are_read_in_each_spelling() {
    let base_36 = cells(|clue, _| pair(if clue > 0 { clue } else { 18 + 511 }, 36));
    let placed = cells(|clue, _| pair(if clue > 0 { clue + 9 } else { 18 + 3 }, 36));
    let base_32 = cells(|clue, _| pair(if clue > 0 { 1 << clue | 1 } else { 1022 }, 32));
    for query in [
        format!("bd=S9B{}", base_36.concat()),
        format!("bd=S9B{}", placed.concat()),
        format!("bd={}", base_32.concat()),
        "s=eGmD9VJfFgJv0I4aE2BDClEv0TFCH".into(),
    ] {
        let link = format!("https://example.org/play/?{query}");
        assert_eq!(records(&link), [Ok(PUZZLE.into())], "{link}");
    }
    let marked = read(format!("https://example.org/?bd=S9B{}", placed.concat()));
    assert!(marked[0].puzzle().candidates((0, 0)).eq([1, 2]));
}

#[test]
fn a_link_is_refused_if_damaged_or_a_variant_and_stays_a_title_among_words() {
    let link = format!("https://example.org/sudoku.htm?bd={PUZZLE}");
    assert_eq!(records(&link[..link.len() - 1]), [Err(1)]);
    assert_eq!(records(&link[..link.len() - 17]), [Err(1)]);
    assert_eq!(records(link.replace("sudoku", "jigsaw")), [Err(1)]);
    assert_eq!(records("https://example.org/s/4711"), [Err(1)]);
    let rows = grid("", str::to_owned);
    assert_eq!(read(format!("Source: {link}\n{rows}")).len(), 1);
    assert_eq!(read(format!("{link}\n{rows}{link}")).len(), 3);
}

#[test]
fn a_saved_game_of_opensudoku_gives_its_clues_alone() {
    for (version, notes) in [(1, "1,2,"), (2, "6|"), (3, "6"), (4, "6|0"), (5, "6|0|2")] {
        let data = cells(|clue, _| match clue {
            0 => format!("5|{notes}|1|"),
            _ => format!("{clue}|{notes}|0|"),
        });
        let data = data.concat();
        let game = format!(r#"<game state="0" data="version: {version}&#10;{data}" note="a>b"/>"#);
        // It is one line, and longer than any other may be.
        let file = format!(
            r#"<opensudoku version="2"><folder name="A &amp; B">{}</folder></opensudoku>"#,
            game.repeat(120)
        );
        let games = read(file);
        assert_eq!(games.len(), 120);
        assert_eq!(games[119].puzzle().to_string(), PUZZLE);
        assert_eq!(games[119].label(), Some("A & B"));
    }
}

#[test]
fn a_fault_in_xml_is_named_by_its_line() {
    let good = || Ok(PUZZLE.to_owned());
    let game = format!("<game data='{PUZZLE}'/>\n");
    let short = game.replacen('.', "", 17);
    let file = format!("<opensudoku>\n{short}<game/>\n{game}</opensudoku>");
    assert_eq!(records(file), [Err(2), Err(3), good()]);
    assert_eq!(records(format!("<opensudoku>\n{game}")), [good(), Err(2)]);
    let cut = format!("<opensudoku>\n{game}{}", &game[..30]);
    assert_eq!(records(cut), [good(), Err(3)]);
}

/// The candidates of a cell: its clue, or else its digit in the solution and the next.
fn marks(clue: u32, solved: u32) -> Vec<u32> {
    let other = solved % 9 + 1;
    Vec::from_iter((1..=9).filter(|&digit| digit == solved || clue == 0 && digit == other))
}

/// The same pencil marks in every form.
fn marked_forms() -> Vec<String> {
    let lists = cells(|clue, solved| marks(clue, solved).iter().map(u32::to_string).collect());
    let places = cells(|clue, solved| {
        let place = |digit| {
            marks(clue, solved)
                .contains(&digit)
                .then(|| digit.to_string())
        };
        (1..=9)
            .map(|digit| place(digit).unwrap_or(".".into()))
            .collect()
    });
    let rows = |cells: &[String], row: fn(&[String]) -> String| {
        String::from_iter(cells.chunks(9).map(|cells| row(cells) + "\n"))
    };
    let framed = rows(&lists, |row| {
        let boxes = Vec::from_iter(row.chunks(3).map(|cells| cells.join("  ")));
        format!("| {} |", boxes.join(" | "))
    });
    vec![
        places.concat() + "\n",
        places.concat().replace('.', "0") + " ED=1.2/1.2/1.2\n",
        places.join(" ") + "\n",
        join(&places.concat(), 81, "\n") + "\n",
        rows(&places, |row| row.join(" ")),
        lists.join(" ") + "\n",
        rows(&lists, |row| row.join(" ")).replace(" 9 ", " u9 "),
        format!(
            ".-----.-----.\n{}'-----'-----'\nX-Wing: 5\n",
            framed.replace(" 56", "*5-6")
        ),
    ]
}

#[test]
fn pencil_marks_that_stand_alone_restrict_the_candidates() {
    let mut expected: Grid = PUZZLE.parse().unwrap();
    for (cell, solved) in SOLVED.bytes().enumerate() {
        let digits = marks(0, (solved - b'0').into()).into_iter();
        let digits = digits.map(|digit| digit as u8);
        expected.restrict((cell / 9, cell % 9), digits).unwrap();
    }
    for form in marked_forms() {
        for bytes in as_saved(&form.repeat(2)) {
            let puzzles = Vec::from_iter(read(bytes).iter().map(|it| it.puzzle().clone()));
            assert_eq!(puzzles, [expected.clone(), expected.clone()], "{form}");
        }
    }
    let solution = Sudoku::new(9).unwrap().solve(&expected).unwrap();
    assert_eq!(solution.to_string(), SOLVED);
}

#[test]
fn pencil_marks_after_their_grid_are_skipped() {
    let rows = grid("", str::to_owned);
    for form in marked_forms() {
        let read = read(format!("{rows}\n{form}"));
        assert_eq!(read.len(), 1, "{form}");
        assert_eq!(read[0].puzzle(), &PUZZLE.parse().unwrap());
    }
    let unrelated = "123456789".repeat(81);
    assert_eq!(read(format!("{rows}{unrelated}")).len(), 2);
}

#[test]
fn damaged_pencil_marks_are_refused() {
    for form in marked_forms() {
        let damaged = records(form.replacen("23", "32", 1));
        assert!(damaged.iter().any(Result::is_err), "{form}");
    }
    let places = &marked_forms()[3];
    assert_eq!(records(&places[82..]), [Err(1)]);
    let slip = grid("", |row| join(row, 1, " ")).replace(". 2 . . . . 9 . 7", "1 2 4 8 6 3 9 57 7");
    assert_eq!(records(slip), [Err(4)]);
}
