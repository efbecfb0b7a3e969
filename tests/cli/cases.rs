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
    let verb = case["verb"].as_array().into_iter().flatten();
    let verb = Vec::from_iter(verb.filter_map(Value::as_str)).join(" ");
    let verb = if verb.is_empty() { "count" } else { &verb };
    if let Some(line) = case["error_line"].as_u64() {
        let output = run(verb);
        let is_named = |end| output.err.contains(&format!("{name}: line {line}{end}"));
        assert!(is_named(':') || is_named(','), "{case}: {output:?}");
        assert_eq!(output.status, 2, "{case}");
    } else if case["refused"] == true || case["or_error"] == true {
        let output = run(verb);
        assert_eq!((output.status, &*output.out), (2, ""), "{case}");
    } else if let Some(cost) = case.get("cost") {
        assert_eq!(&run(verb).json()[0]["cost"], cost, "{case}");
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
        ("rail", "1 2\n4 1 1\n6 1 1\n", " i0: + x0 + x1 >= 1\n"),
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

#[test]
fn slips() {
    check(include_str!("../cases/slips.json"));
}

#[test]
fn a_file_with_two_readings_is_refused_with_the_flags_that_settle_it() {
    let shell = Shell::new();
    let formats = ["--format dlx", "--format matrix"];
    let headers = ["--header no", "--header yes"];
    let labels = ["--row-labels no", "--row-labels yes"];
    for (input, flags, counts) in [
        ("1\n1\n1\n", formats, [2, 3]),
        ("1 0\n0 1\n0 1\n0 1\n1 0\n", formats, [4, 6]),
        (
            "[[0],[0],[1]]",
            ["--format sets", "--format matrix"],
            [2, 1],
        ),
        ("0,1\n1,0\n0,1\n", headers, [2, 1]),
        ("id,a,b\n0,1,1\n1,1,1\n", labels, [1, 2]),
    ] {
        for (flag, count) in flags.into_iter().zip(counts) {
            shell.feed("count", input).fails(2, flag);
            let output = shell.feed(&format!("count {flag}"), input);
            assert_eq!(output.ok(), format!("{count}\n"), "{input:?} {flag}");
        }
    }
}

#[test]
fn a_file_with_one_likely_reading_gets_it_unless_a_flag_gives_another() {
    let shell = Shell::new();
    for (input, likely, flag, other) in [
        ("1.0\n1.0\n1.0\n", 3, "--format dlx", 2),
        ("[[1,0],[0,1]]", 1, "--format sets", 2),
        ("[[1,0],[0,1]]", 1, "--format dlx", 0),
        (
            "id,0,1\n0,1,0\n1,0,1\n",
            1,
            "--header no --row-labels yes",
            2,
        ),
        ("option,a\n1,1\n0,1\n", 2, "--row-labels no", 1),
    ] {
        assert_eq!(shell.feed("count", input).ok(), format!("{likely}\n"));
        let output = shell.feed(&format!("count {flag}"), input);
        assert_eq!(output.ok(), format!("{other}\n"), "{input:?}");
    }
}

#[test]
fn sudoku_files() {
    check(include_str!("../cases/sudoku.json"));
}
