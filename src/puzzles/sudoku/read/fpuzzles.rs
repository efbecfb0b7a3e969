//! The JSON of f-puzzles, as the lines of a variant. A key that is not known refuses the puzzle.

use serde_json::{Map, Value};

use super::exchange::Translation;
use crate::sudoku::grid::{Grid, check_side};
use crate::sudoku::rules::box_height;
use crate::text::quoted;

/// Keys whose value is `true`, and their lines.
const SWITCHES: [(&str, &str); 6] = [
    ("diagonal+", "rising-diagonal"),
    ("diagonal-", "falling-diagonal"),
    ("antiknight", "anti-knight"),
    ("antiking", "anti-king"),
    ("disjointgroups", "disjoint-groups"),
    ("nonconsecutive", "non-consecutive"),
];

/// Keys whose value is a list of markings, and their keywords.
const LISTS: [(&str, &str); 28] = [
    ("arrow", "arrow"),
    ("betweenline", "between"),
    ("boxindexer", "index-box"),
    ("clone", "clone"),
    ("columnindexer", "index-column"),
    ("difference", "white"),
    ("entropicline", "entropic"),
    ("even", "even"),
    ("extraregion", "different"),
    ("killercage", "cage"),
    ("littlekillersum", "sum"),
    ("maximum", "max"),
    ("minimum", "min"),
    ("odd", "odd"),
    ("palindrome", "palindrome"),
    ("quadruple", "quad"),
    ("ratio", "black"),
    ("regionsumline", "region-sum"),
    ("renban", "renban"),
    ("rowindexer", "index-row"),
    ("sandwichsum", "sandwich"),
    ("skyscraper", "skyscraper"),
    ("slowthermometer", "slow-thermo"),
    ("thermometer", "thermo"),
    ("whispers", "whisper"),
    ("xsum", "x-sum"),
    ("xv", "x"),
    ("zipperline", "zipper"),
];

const DRAWINGS: &str = "line circle rectangle text cage";
/// Keys that state no rule: of a puzzle, of a cell, and of a marking.
const IDLE: &str = "title author ruleset solution successMessage highlightConflicts disabledlogic truecandidatesoptions";
const IDLE_IN_CELL: &str =
    "given c cArray highlight centerPencilMarks cornerPencilMarks candidates";
const IDLE_IN_MARKING: &str = "outlineC fontC baseC width";
/// The keys by which a drawing says that it only shows a rule.
const SHOWING: [&str; 3] = ["fromConstraint", "isNewConstraint", "fromRangskSolver"];

type Object = Map<String, Value>;

fn is_in(list: &str, key: &str) -> bool {
    list.split(' ').any(|listed| listed == key)
}

fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Null | Value::Bool(false))
        || value == ""
        || value.as_array().is_some_and(Vec::is_empty)
}

fn list(value: &Value) -> Result<&[Value], String> {
    match value {
        Value::Array(list) => Ok(list),
        Value::Null => Ok(&[]),
        _ => Err(format!(
            "expected a list, not {}",
            quoted(&value.to_string())
        )),
    }
}

fn object(value: &Value) -> Result<&Object, String> {
    value
        .as_object()
        .ok_or_else(|| format!("expected an object, not {}", quoted(&value.to_string())))
}

/// A number or a cell, which the parser of variants will check.
fn word(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn words(value: &Value) -> Result<Vec<String>, String> {
    Ok(list(value)?.iter().map(word).collect())
}

fn unknown(key: &str) -> String {
    format!("{} is a rule that is not known", quoted(key))
}

pub(super) fn translate(json: &str, skips_drawings: bool) -> Result<Translation, String> {
    let root: Value = serde_json::from_str(json)
        .map_err(|error| format!("the JSON of f-puzzles is damaged: {error}"))?;
    let side = root["size"]
        .as_u64()
        .ok_or("the JSON of f-puzzles needs a whole number for its \"size\"")?;
    let side = usize::try_from(side).unwrap_or(usize::MAX);
    check_side(side).map_err(|error| error.to_string())?;
    let mut puzzle = Translation::new(side);
    puzzle.label = root["title"].as_str().unwrap_or_default().into();
    read_grid(&root["grid"], &mut puzzle).map_err(|why| format!("\"grid\": {why}"))?;
    for (key, value) in object(&root)?.iter().filter(|field| !is_blank(field.1)) {
        let keyword =
            |table: &[(&str, &'static str)]| table.iter().find(|row| row.0 == key).map(|row| row.1);
        puzzle.source = quoted(key);
        let read = match (&**key, keyword(&SWITCHES), keyword(&LISTS)) {
            ("size" | "grid", ..) => Ok(()),
            _ if is_in(IDLE, key) => Ok(()),
            ("negative", ..) => read_negative(&root, &mut puzzle),
            (_, Some(keyword), _) if *value == true => {
                puzzle.add(keyword, []);
                Ok(())
            }
            (_, Some(_), _) => Err("expected true or false".into()),
            (_, _, Some(keyword)) => list(value).and_then(|all| {
                all.iter()
                    .try_for_each(|it| read_marking(keyword, it, &mut puzzle))
            }),
            _ if is_in(DRAWINGS, key) && skips_drawings => Ok(()),
            _ if is_in(DRAWINGS, key) => list(value).and_then(check_drawings),
            _ => return Err(unknown(key)),
        };
        read.map_err(|why| format!("{}: {why}", puzzle.source))?;
    }
    Ok(puzzle)
}

fn check_drawings(drawings: &[Value]) -> Result<(), String> {
    let has = |drawing: &Value, key: &str| !is_blank(&drawing[key]);
    let is_free = |it: &Value| {
        (has(it, "cells") || has(it, "lines")) && !SHOWING.iter().any(|key| has(it, key))
    };
    match drawings.iter().any(is_free) {
        true => Err("a drawing may stand for a rule that is stated only in words; if it does not, give --skip-drawings".into()),
        false => Ok(()),
    }
}

fn read_grid(grid: &Value, puzzle: &mut Translation) -> Result<(), String> {
    let side = puzzle.givens.side();
    let rows = list(grid)?
        .iter()
        .map(list)
        .collect::<Result<Vec<_>, _>>()?;
    if rows.len() != side || rows.iter().any(|row| row.len() != side) {
        return Err(format!("expected {side} rows of {side} cells"));
    }
    let height = box_height(side).unwrap_or(1);
    let usual = Vec::from_iter(
        (0..side * side).map(|at| at / side / height * height + at % side / (side / height)),
    );
    let mut regions = usual.clone();
    for (at, cell) in rows.into_iter().flatten().enumerate() {
        let place = (at / side, at % side);
        let name = format!("r{}c{}", place.0 + 1, place.1 + 1);
        let number = |value: &Value| {
            word(value)
                .parse::<u8>()
                .map_err(|_| format!("{name} has {} for a number", quoted(&word(value))))
        };
        let restrict = |givens: &mut Grid, digits: &[Value]| {
            let digits = digits.iter().map(number).collect::<Result<Vec<_>, _>>()?;
            givens
                .restrict(place, digits)
                .map_err(|error| error.to_string())
        };
        for (key, value) in object(cell)? {
            match &**key {
                "region" => regions[at] = number(value)?.into(),
                _ if is_blank(value) || is_in(IDLE_IN_CELL, key) => {}
                // A digit that is not given was put in by a player.
                "value" if is_blank(&cell["given"]) => {}
                "value" => restrict(&mut puzzle.givens, std::slice::from_ref(value))?,
                "givenPencilMarks" => restrict(&mut puzzle.givens, list(value)?)?,
                "parity" if value == "Odd" || value == "Even" => {
                    puzzle.add(&word(value), [name.clone()])
                }
                _ => return Err(unknown(key)),
            }
        }
    }
    if regions != usual {
        puzzle.add("regions", []);
        for row in regions.chunks(side) {
            let mut names = row.iter().map(|region| (region + 1).to_string());
            puzzle.add(&names.next().unwrap_or_default(), names);
        }
    } else if height == 1 {
        puzzle.add("box", [format!("1x{side}")]);
    }
    Ok(())
}

/// A negative ratio is of each ratio that a dot has, or else of 2.
fn read_negative(root: &Value, puzzle: &mut Translation) -> Result<(), String> {
    for name in words(&root["negative"])? {
        match &*name {
            "xv" => puzzle.add("negative-xv", []),
            "ratio" => {
                let ratio = |dot: &Value| {
                    if is_blank(&dot["value"]) {
                        "2".into()
                    } else {
                        word(&dot["value"])
                    }
                };
                let mut ratios =
                    std::collections::BTreeSet::from_iter(list(&root["ratio"])?.iter().map(ratio));
                ratios.extend(ratios.is_empty().then(|| "2".into()));
                ratios
                    .into_iter()
                    .for_each(|ratio| puzzle.add("non-ratio", [ratio]));
            }
            _ => return Err(unknown(&name)),
        }
    }
    Ok(())
}

fn read_marking(keyword: &str, marking: &Value, puzzle: &mut Translation) -> Result<(), String> {
    let is_known = |key: &str| {
        is_in("cell cells cloneCells direction lines value values", key)
            || is_in(IDLE_IN_MARKING, key)
    };
    if let Some((key, _)) = object(marking)?
        .iter()
        .find(|(key, value)| !is_known(key) && !value.is_null())
    {
        return Err(unknown(key));
    }
    let side = puzzle.givens.side();
    let value = Some(&marking["value"])
        .filter(|value| !is_blank(value))
        .map(word);
    let numbers = [Vec::from_iter(value.clone()), words(&marking["values"])?].concat();
    let cell = Some(&marking["cell"])
        .filter(|cell| !cell.is_null())
        .map(word);
    let cells = [words(&marking["cells"])?, words(&marking["cloneCells"])?].concat();
    let lines = list(&marking["lines"])?
        .iter()
        .map(words)
        .collect::<Result<Vec<_>, _>>()?;
    match (keyword, value.as_deref()) {
        ("cage", None) => puzzle.add("different", cells),
        // One that was placed and not filled in says nothing.
        ("x" | "sum" | "sandwich" | "x-sum" | "skyscraper" | "quad", _) if numbers.is_empty() => {}
        ("x", Some(letter @ ("x" | "X" | "v" | "V"))) => puzzle.add(letter, cells),
        ("sum" | "sandwich" | "x-sum" | "skyscraper", _) => {
            let cells = pointed_at(
                side,
                &cell.unwrap_or_default(),
                marking["direction"].as_str(),
            )?;
            puzzle.add(keyword, [numbers, cells].concat());
        }
        // A line begins in its circle, whose digits are read as a number.
        ("arrow", None) => {
            let mut circle = cells;
            circle.sort_by_key(|cell| place(cell));
            let length = Vec::from_iter((circle.len() > 1).then(|| circle.len().to_string()));
            for line in lines.iter().filter(|line| line.len() > 1) {
                if !circle.contains(&line[0]) {
                    return Err(format!(
                        "the line from {} does not begin in its circle",
                        quoted(&line[0])
                    ));
                }
                puzzle.add(
                    if length.is_empty() { "arrow" } else { "pill" },
                    [&length, &circle, &line[1..]].concat(),
                );
            }
        }
        ("clone", _) if cells.len() != 2 * list(&marking["cells"])?.len() => {
            return Err("a clone has another size than its shape".into());
        }
        ("entropic", _) if !side.is_multiple_of(3) => {
            return Err(format!("the digits up to {side} have no thirds"));
        }
        _ if lines.is_empty() => {
            puzzle.add(keyword, [numbers, cells, Vec::from_iter(cell)].concat())
        }
        _ => lines
            .into_iter()
            .filter(|line| line.len() > 1)
            .for_each(|line| puzzle.add(keyword, [numbers.clone(), line].concat())),
    }
    Ok(())
}

/// The row and column of `R1C2`, which may lie just outside the grid.
fn place(cell: &str) -> Option<[isize; 2]> {
    let (row, column) = cell.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
    Some([
        row.parse::<u8>().ok()?.into(),
        column.parse::<u8>().ok()?.into(),
    ])
}

/// The cells that a number outside the grid speaks of, straight in or along a diagonal.
fn pointed_at(side: usize, cell: &str, direction: Option<&str>) -> Result<Vec<String>, String> {
    let fault = || {
        format!(
            "{} is no place outside the grid that points into it",
            quoted(cell)
        )
    };
    let start = place(cell).ok_or_else(fault)?;
    let inward = start.map(|at| isize::from(at == 0) - isize::from(at == side as isize + 1));
    let [down, right] = match direction {
        None => inward,
        Some("UL") => [-1, -1],
        Some("UR") => [-1, 1],
        Some("DL") => [1, -1],
        Some("DR") => [1, 1],
        Some(other) => return Err(format!("{} is no direction", quoted(other))),
    };
    let places =
        (1..=side as isize).map(|steps| [start[0] + steps * down, start[1] + steps * right]);
    let inside = places.take_while(|place| place.iter().all(|at| (1..=side as isize).contains(at)));
    let cells = Vec::from_iter(inside.map(|[row, column]| format!("r{row}c{column}")));
    if inward == [0; 2] || cells.is_empty() {
        Err(fault())
    } else {
        Ok(cells)
    }
}
