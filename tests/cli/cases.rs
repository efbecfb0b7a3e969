//! The small files in `tests/cases`. Each has a count, its solutions, its puzzles' answers, or the
//! line of its fault.

use serde_json::{Value, json};

use crate::{Output, Shell};

fn encode(case: &Value) -> Vec<u8> {
    let input = case["input"].as_str().unwrap();
    match case["encoding"].as_str() {
        None | Some("utf-8") => input.into(),
        Some("latin-1") => input
            .chars()
            .map(|character| u8::try_from(character).unwrap())
            .collect(),
        Some("utf-16") => {
            let marked = format!("\u{feff}{input}");
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(other) => panic!("{other}"),
    }
}

fn sudoku_answer(row: Value) -> Value {
    let solution = (row["status"] == "unique").then_some(&row["solution"]);
    json!([row["status"], solution])
}

fn check(cases: &str) {
    let shell = Shell::new();
    for case in serde_json::from_str::<Vec<Value>>(cases).unwrap() {
        let name = format!("input.{}", case["extension"].as_str().unwrap());
        shell.write(&name, encode(&case));
        check_case(&case, &name, |verb| shell.run(&format!("{verb} {name}")));
    }
}

fn check_case(case: &Value, name: &str, run: impl Fn(&str) -> Output) {
    if let Some(line) = case["error_line"].as_u64() {
        let output = run(case["verb"][0].as_str().unwrap_or("count"));
        let is_named = |end| output.err.contains(&format!("{name}: line {line}{end}"));
        assert!(is_named(':') || is_named(','), "{case}: {output:?}");
        assert_eq!(output.status, 2, "{case}");
    } else if let Some(count) = case["count"].as_str() {
        for engine in ["auto", "links", "bitset"] {
            let printed = run(&format!("count --engine {engine}")).ok();
            assert_eq!(printed, format!("{count}\n"), "{case}");
        }
    } else if let Some(expected) = case["options"].as_array() {
        let rows = run("solve --all --json").json();
        let found = Vec::from_iter(rows.iter().map(|row| &row["options"]));
        assert_eq!(found.len(), expected.len(), "{case}");
        assert!(
            expected.iter().all(|options| found.contains(&options)),
            "{case}"
        );
    } else {
        let answers = run("sudoku --json").json().into_iter().map(sudoku_answer);
        assert_eq!(Value::from_iter(answers), case["sudoku"], "{case}");
    }
}

#[test]
fn dlx_text() {
    check(include_str!("../cases/dlx.json"));
}

#[test]
fn multiplicities() {
    check(include_str!("../cases/bounds.json"));
}

#[test]
fn weights() {
    check(include_str!("../cases/weights.json"));
}

#[test]
fn or_library_files_convert_to_lp_text() {
    let shell = Shell::new();
    for (format, input, row) in [
        ("spp", "1 2\n4 1 1\n6 1 1\n", " i0: + x0 + x1 = 1\n"),
        ("scp", "1 2\n4 6\n2 1 2\n", " i0: + x0 + x1 >= 1\n"),
    ] {
        let text = shell.feed(&format!("convert --format {format} --to lp"), input);
        assert!(text.ok().contains(row));
        shell.write(&format!("crews.{format}"), input);
        let best = shell.run(&format!("minimize crews.{format}")).ok();
        assert!(best.contains("column 1\n"), "{best}");
    }
}

#[test]
fn matrices() {
    check(include_str!("../cases/matrix.json"));
}

#[test]
fn files_from_other_tools() {
    check(include_str!("../cases/files.json"));
}

/// Each file has two readings. The program takes one, and names the flag that gives the other.
#[test]
fn a_guess_is_told_with_the_flag_that_settles_it() {
    let shell = Shell::new();
    for (input, guessed, flag, settled) in [
        ("1\n1\n1\n", 2, "--format matrix", 3),
        ("1 0\n0 1\n0 1\n0 1\n1 0\n", 4, "--format matrix", 6),
        ("1.0\n1.0\n1.0\n", 3, "--format dlx", 2),
        ("[[1,0],[0,1]]", 1, "--format sets", 2),
        ("[[1,0],[0,1]]", 1, "--format dlx", 0),
        ("0,1\n1,0\n0,1\n", 2, "--header yes", 1),
        ("id,0,1\n0,1,0\n1,0,1\n", 1, "--header no", 2),
        ("id,a,b\n0,1,1\n1,1,1\n", 1, "--row-labels yes", 2),
        ("option,a\n1,1\n0,1\n", 2, "--row-labels no", 1),
    ] {
        let output = shell.feed("count", input);
        assert!(output.err.contains(flag), "{input:?}: {output:?}");
        assert_eq!(output.ok(), format!("{guessed}\n"), "{input:?}");
        let labels = if flag == "--header no" {
            "--row-labels yes"
        } else {
            ""
        };
        let output = shell.feed(&format!("count {flag} {labels}"), input);
        assert!(!output.err.contains(flag), "{input:?}: {output:?}");
        assert_eq!(output.ok(), format!("{settled}\n"), "{input:?}");
    }
}

#[test]
fn sudoku_files() {
    check(include_str!("../cases/sudoku.json"));
}
