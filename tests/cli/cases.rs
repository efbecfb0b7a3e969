//! The small files in `tests/cases`. Each has a count, its solutions, its puzzles' answers, or the
//! line of its fault.

use serde_json::{Value, json};

use crate::Shell;

fn check(cases: &str) {
    let shell = Shell::new();
    for case in serde_json::from_str::<Vec<Value>>(cases).unwrap() {
        let (name, input) = (
            format!("input.{}", case["extension"].as_str().unwrap()),
            case["input"].as_str().unwrap(),
        );
        match case["encoding"].as_str() {
            None | Some("utf-8") => shell.write(&name, input),
            Some("utf-16") => shell.write(
                &name,
                Vec::from_iter(
                    format!("\u{feff}{input}")
                        .encode_utf16()
                        .flat_map(u16::to_le_bytes),
                ),
            ),
            Some(other) => panic!("{other}"),
        }
        let run = |verb: &str| shell.run(&format!("{verb} {name}"));
        if let Some(line) = case["error_line"].as_u64() {
            let output = run(case["verb"][0].as_str().unwrap_or("count"));
            assert!(
                [':', ',']
                    .iter()
                    .any(|end| output.err.contains(&format!("{name}: line {line}{end}"))),
                "{case}: {output:?}"
            );
            assert_eq!(output.status, 2);
        } else if let Some(count) = case["count"].as_str() {
            for engine in ["auto", "links", "bitset"] {
                assert_eq!(
                    run(&format!("count --engine {engine}")).ok(),
                    format!("{count}\n"),
                    "{case}"
                );
            }
        } else if let Some(expected) = case["options"].as_array() {
            let found = Vec::from_iter(
                run("solve --all --json")
                    .json()
                    .into_iter()
                    .map(|row| row["options"].clone()),
            );
            assert!(
                found.len() == expected.len()
                    && expected.iter().all(|options| found.contains(options)),
                "{case}"
            );
        } else {
            let answer = |row: Value| {
                json!([
                    row["status"],
                    if row["status"] == "unique" {
                        &row["solution"]
                    } else {
                        &Value::Null
                    }
                ])
            };
            assert_eq!(
                Value::from_iter(run("sudoku --json").json().into_iter().map(answer)),
                case["sudoku"],
                "{case}"
            );
        }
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
fn matrices() {
    check(include_str!("../cases/matrix.json"));
}

#[test]
fn sudoku_files() {
    check(include_str!("../cases/sudoku.json"));
}
