//! Tells what a file seems to be, once it has failed to be a model. So a loose match costs little.

use super::orlib;

/// How many lines are looked at, from each end.
const SAMPLE_LINES: usize = 200;

const SUDOKU: &str = "a Sudoku, which `quadrille sudoku` reads";

/// The first bytes of files that are not text.
const MARKS: [(&[&[u8]], &str); 5] = [
    (
        &[b"PK\x03\x04"],
        "a compressed file, such as .zip, .npz or .xlsx",
    ),
    (
        &[
            b"\x1f\x8b",
            b"BZh",
            b"\xfd7zXZ",
            b"\x28\xb5\x2f\xfd",
            b"7z\xbc\xaf",
        ],
        "a compressed file",
    ),
    (
        &[b"\xd0\xcf\x11\xe0", b"%PDF"],
        "a document, such as .xls or .pdf",
    ),
    (&[b"\x89PNG", b"\xff\xd8\xff", b"GIF8"], "a picture"),
    (
        &[
            b"\x80",
            b"\x89HDF",
            b"\x93NUMPY",
            b"PAR1",
            b"ARROW1",
            b"MATLAB",
            b"SQLite",
        ],
        "another program's binary data",
    ),
];

/// Forms of text, each with the ways that its lines start, in lower case, and how many of those a
/// file must show.
const OPENINGS: [(&str, usize, &str); 11] = [
    ("quadrille-sudoku,[puzzle],<opensudoku", 1, SUDOKU),
    (
        "<?xml,<!doctype,<html,<svg,<table,<instance",
        1,
        "XML or HTML, which is not read",
    ),
    (
        "p cnf ,p wcnf ,h -,h 1 ",
        1,
        "CNF or WCNF, which is not read",
    ),
    (
        "p xc ,p xcc ",
        1,
        "miniexact's numbered form, which is not read",
    ),
    ("p edge ,p col ", 1, "a DIMACS graph, which is not read"),
    (
        "* #variable=,min: ,+1 x,-1 x,+1 ~x",
        1,
        "OPB or LP text, which is not read",
    ),
    (
        "var ,array ,array[,constraint ,solve ,include \",int: ",
        2,
        "MiniZinc or FlatZinc, which is not read",
    ),
    (
        "minimize,maximize,subject to,s.t.,bounds,binar,general",
        2,
        "LP text, which is not read",
    ),
    ("name ,rows,columns,rhs,endata", 4, "MPS, which is not read"),
    (
        "width ,height ,rows,columns,goal ",
        2,
        "a nonogram, which is not read",
    ),
    (
        "board,piece ,pieces ",
        2,
        "a tiling file, which --format tiling reads",
    ),
];

pub(super) fn binary(bytes: &[u8]) -> Option<&'static str> {
    let is_marked = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    let found = MARKS.iter().find(|(marks, _)| is_marked(marks));
    found.map(|&(_, what)| what)
}

pub(super) fn text(text: &str) -> Option<&'static str> {
    let mut all = text.lines().map(|line| line.trim_matches(' '));
    let mut lines = Vec::from_iter(all.by_ref().take(SAMPLE_LINES).map(str::to_lowercase));
    lines.extend(all.rev().take(SAMPLE_LINES).map(str::to_lowercase));
    let is_shown = |start: &&str| lines.iter().any(|line| line.starts_with(start));
    let shown = |starts: &str| starts.split(',').filter(is_shown).count();
    let opening = OPENINGS
        .iter()
        .find(|(starts, least, _)| shown(starts) >= *least);
    if let Some(&(_, _, what)) = opening {
        Some(what)
    } else if orlib::read_by_column(text, orlib::COVER).is_ok() {
        Some(
            "OR-Library's: give --format spp if each row is to be covered exactly once, \
             or --format rail if at least once",
        )
    } else if orlib::read_by_row(text).is_ok() {
        Some("OR-Library's set covering, which --format scp reads")
    } else {
        is_sudoku(&lines).then_some(SUDOKU)
    }
}

/// Whether there is a field as long as a puzzle, or as many rows as each has cells.
fn is_sudoku(lines: &[String]) -> bool {
    let is_cells = |text: &&str| {
        let letters = text
            .matches(|it: char| it.is_alphabetic() && it != 'x')
            .count();
        2 * letters < text.len() && !text.contains(['+', '=', ':'])
    };
    let lines = lines.iter().map(String::as_str);
    let fields = lines
        .clone()
        .flat_map(|line| line.split([' ', '\t', ',', ';', ':', '"', '=']));
    let is_puzzle = |field: &str| [16, 36, 81, 256, 625, 729].contains(&field.len());
    let has_clues = |text: &str| {
        text.contains("..") || ('2'..='9').filter(|&digit| text.contains(digit)).count() > 2
    };
    let rows = Vec::from_iter(lines.filter(is_cells));
    let has_width = |row: &str, width: usize| {
        let symbols = row.matches(|it: char| it.is_ascii_alphanumeric() || "._*".contains(it));
        let fields = row.split([',', ';', '\t']);
        [
            symbols.count(),
            fields.count(),
            row.split_whitespace().count(),
        ]
        .contains(&width)
    };
    let is_grid = |side: usize| {
        let fitting = rows.iter().filter(|row| has_width(row, side)).count();
        fitting >= side && 2 * fitting > rows.len() || rows.iter().any(|row| has_width(row, 81))
    };
    fields
        .filter(is_cells)
        .any(|field| is_puzzle(field) && has_clues(field))
        || has_clues(&rows.concat()) && [4, 6, 9, 12, 16, 25].into_iter().any(is_grid)
}
