use quadrille::Uniqueness;
use quadrille::format::{Format, Reader, Target};

use crate::{as_saved, read};

const HEART: &str = "title \"Heart\"\nwidth 5\nheight 6\n\nrows\n1,1\n5\n5\n3\n0\n1\n\n\
                     columns\n2\n4\n3,1\n4\n2\n";

fn clues(picture: &[String]) -> String {
    let clue = |line: &[u8]| {
        let runs = line
            .chunk_by(|one, other| one == other)
            .filter(|run| run[0] != b'.');
        let runs = runs.map(|run| format!("{}{}", run.len(), char::from(run[0])));
        Vec::from_iter(runs).join(",").replace('#', "") + "\n"
    };
    let (width, height) = (picture[0].len(), picture.len());
    let column = |at: usize| Vec::from_iter(picture.iter().map(|row| row.as_bytes()[at]));
    let rows = String::from_iter(picture.iter().map(|row| clue(row.as_bytes())));
    let columns = String::from_iter((0..width).map(|at| clue(&column(at))));
    format!("width {width}\nheight {height}\nrows\n{rows}columns\n{columns}")
}

#[test]
fn a_nonogram_reads_the_same_however_it_is_saved_or_typed() {
    let typed = [
        HEART.replace("\n0\n", "\n\n"),
        HEART.replace(',', " "),
        HEART
            .replace(',', ", ")
            .replace("rows", "Rows:\n# from the top"),
        format!("{HEART}unknown 3\ngoal \"010101111111111011100000000100\"\n"),
    ];
    let through_json = read(read(HEART).export(Target::Json).unwrap());
    for bytes in as_saved(HEART)
        .into_iter()
        .chain(typed.map(String::into_bytes))
    {
        let file = read(bytes);
        let Uniqueness::Unique(heart) = file.model().solver().unique().unwrap() else {
            panic!("it has one solution");
        };
        let picture = file.nonogram().unwrap().rows(&heart);
        assert_eq!(
            picture,
            [".#.#.", "#####", "#####", ".###.", ".....", "..#.."]
        );
        assert_eq!(file.text(heart[0]), "r1c2");
        assert!(file.warnings().is_empty() && through_json.model().verify(&heart).is_ok());
    }
}

#[test]
fn the_solutions_of_a_small_nonogram_are_the_pictures_with_its_clues() {
    for (cells, width, height) in [(&['.', '#'][..], 4, 3), (&['.', 'a', 'b'], 3, 3)] {
        let mut counts = std::collections::BTreeMap::new();
        for number in 0..cells.len().pow(width * height) {
            let cell = |at| cells[number / cells.len().pow(at) % cells.len()];
            let row = |row| String::from_iter((row * width..(row + 1) * width).map(cell));
            *counts
                .entry(clues(&Vec::from_iter((0..height).map(row))))
                .or_insert(0u64) += 1;
        }
        for (text, count) in counts.into_iter().step_by(37) {
            let file = Reader::new().format(Format::Nonogram).read(text.as_bytes());
            assert_eq!(file.unwrap().model().count(), count, "{text}");
        }
    }
}

#[test]
fn a_nonogram_that_needs_learning_gives_pictures_with_its_clues() {
    let mut random = fastrand::Rng::with_seed(1);
    for cells in ["..#", ".....ab"].repeat(3) {
        let row = |_| {
            String::from_iter(
                (0..22).map(|_| char::from(*random.choice(cells.as_bytes()).unwrap())),
            )
        };
        let text = clues(&Vec::from_iter((0..22).map(row)));
        let file = read(&text);
        let Uniqueness::Multiple(one, other) = file.model().solver().unique().unwrap() else {
            panic!("so sparse a picture is not unique");
        };
        assert_ne!(one, other);
        for solution in [one, other] {
            assert_eq!(clues(&file.nonogram().unwrap().rows(&solution)), text);
        }
    }
}

#[test]
fn a_faulty_nonogram_is_refused_with_the_line_and_the_cause() {
    for (old, new, message) in [
        ("width 5\n", "", "a nonogram needs a line `width`"),
        (
            "width 5",
            "width 1001",
            "line 2: the width must be from 1 to 1000",
        ),
        (
            "height 6",
            "height 5",
            "line 5: there are 5 rows, but 6 clues follow",
        ),
        (
            "4\n2\n",
            "4\n",
            "line 13: there are 5 columns, but 4 clues follow",
        ),
        ("1,1", "1.1", "line 6: \"1.1\" is not a run"),
        (
            "1,1",
            "2,3",
            "line 6: the clue \"2,3\" does not fit in 5 cells",
        ),
        ("1,1", "99999999999999999999", "does not fit"),
        ("title", "color a \"><x\n", "line 1: a color is a letter"),
        ("columns", "rows", "line 13: `rows` is given twice"),
        (
            "4\n2\n",
            "4\n2\n====\n",
            "line 19: this begins another puzzle",
        ),
    ] {
        let error = Reader::new()
            .read(HEART.replace(old, new).as_bytes())
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    let empty = "0\n".repeat(1000);
    let huge = format!("width 1000\nheight 1000\nrows\n{empty}columns\n{empty}");
    let error = Reader::new()
        .format(Format::Nonogram)
        .read(huge.as_bytes())
        .unwrap_err();
    assert!(error.to_string().contains("the limit is 500000"), "{error}");
}

#[test]
fn totals_that_differ_give_no_solution_at_once_and_a_warning() {
    let ones = "1\n".repeat(39);
    let file = read(format!(
        "width 40\nheight 40\nrows\n{ones}1\ncolumns\n{ones}0\n"
    ));
    assert!(
        file.warnings()[0]
            .to_string()
            .starts_with("the rows fill 40 cells and the columns 39")
    );
    assert_eq!(file.model().count(), 0);
}
