//! Tells what a file seems to be, once it has failed to be a model. So a loose match costs little.

use super::orlib;

/// How many lines are looked at, from each end.
const SAMPLE_LINES: usize = 200;

pub(super) const NONOGRAM: &str = "a nonogram";
const SUDOKU: &str = "a Sudoku, for `quadrille sudoku` or --format sudoku";

/// Forms of text, each with the ways that its lines start, in lower case, and how many of those a
/// file must show.
const OPENINGS: [(&str, usize, &str); 12] = [
    (
        "quadrille-puzzle",
        1,
        "a pencil puzzle, for `quadrille puzzle`",
    ),
    ("quadrille-sudoku,[puzzle],<opensudoku", 1, SUDOKU),
    ("<?xml,<!doctype,<html,<svg,<table", 1, "XML or HTML"),
    ("p cnf ,p wcnf ,h -,h 1 ", 1, "CNF or WCNF"),
    ("p xc ,p xcc ", 1, "in miniexact's numbered form"),
    ("p edge ,p col ", 1, "a DIMACS graph"),
    ("* #variable=,min: ,+1 x,-1 x,+1 ~x", 1, "OPB or LP text"),
    (
        "var ,array,constraint ,solve ,int: ",
        2,
        "MiniZinc that is yet to be flattened to FlatZinc",
    ),
    ("minimi,maximi,subject to,s.t.,bounds,binar", 2, "LP text"),
    ("name ,rows,columns,rhs,endata", 4, "MPS"),
    ("width ,height ,rows,columns,goal ", 2, NONOGRAM),
    ("board,piece", 2, "a tiling, for --format tiling"),
];

/// Goes by the first bytes of a file that is not text.
pub(super) fn binary(bytes: &[u8]) -> Option<&'static str> {
    let has = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    if has(&[b"PK", b"\x1f\x8b", b"BZh", b"\xfd7z", b"\x28\xb5", b"7z"]) {
        Some("compressed, as .zip, .gz, .npz and .xlsx files are")
    } else if has(&[b"\xd0\xcf", b"%PDF", b"\x89PNG", b"\xff\xd8", b"GIF8"]) {
        Some("a document or a picture")
    } else {
        let marks: [&[u8]; 5] = [b"\x80", b"\x89HDF", b"PAR1", b"MATLAB", b"SQLite"];
        has(&marks).then_some("another program's binary data")
    }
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
        Some("OR-Library's, for --format spp (partitioning) or --format rail (covering)")
    } else if orlib::read_by_row(text).is_ok() {
        Some("OR-Library's set covering, for --format scp")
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
    let is_puzzle = |field: &str| field.len() == 81 || field.len() >= 16 && field.contains("..");
    let has_clues = |text: &str| {
        text.contains("..") || ('2'..='9').filter(|&digit| text.contains(digit)).count() > 2
    };
    let rows = Vec::from_iter(lines.filter(is_cells));
    // The row numbers of a matrix are no clues.
    let unlabeled = rows.iter().map(|row| {
        row.split_once([',', ';', '\t', ' '])
            .map_or(*row, |it| it.1)
    });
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
        || has_clues(&String::from_iter(unlabeled))
            && [4, 6, 9, 12, 16, 25].into_iter().any(is_grid)
}
