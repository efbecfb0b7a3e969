//! Maximizing, caps, penalties, starts, and solutions as they improve.

use serde_json::json;

use crate::Shell;

const DESK: &str = r#"{"version": 3, "primary": [{"name": "desk", "lower": 0}],
"options": [{"items": ["desk"], "cost": [4, 1]}, {"items": ["desk"], "cost": [4, 0]},
  {"items": ["desk"], "cost": 12}],
"penalties": [{"item": "desk", "under": 1, "price": 10}, {"item": "desk", "over": 2, "price": 5}]}"#;

#[test]
fn a_file_has_penalties_and_several_objectives() {
    let shell = Shell::new();
    assert_eq!(shell.feed("count", DESK).out, "8\n");
    assert_eq!(shell.feed("count --max-cost 8", DESK).out, "3\n");
    assert_eq!(shell.feed("count --min-value -9", DESK).out, "7\n");
    assert_eq!(shell.feed("minimize --max-cost 3", DESK).status, 1);
    assert_eq!(shell.feed("minimize", DESK).out, "cost 4, 0\ndesk\n\n");
    assert_eq!(
        shell.feed("maximize --json", DESK).json(),
        [json!({"cost": 16, "costs": [16, 1], "options": [0, 2], "proven": true, "bound": 16})]
    );
    for (arguments, old, new, cause) in [
        ("convert --to lp", "", "", "only JSON"),
        ("count --distinct", "", "", "penalties"),
        (
            "split --parts 2 --out plan --max-cost 8",
            "",
            "",
            "a plan cannot",
        ),
        ("count", ": 3,", ": 2,", "need version 3"),
        ("count", ": 10}", ": -1}", "negative"),
        ("count", r#""over""#, r#""under": 1, "over""#, "either"),
        (
            "count",
            r#"{"name": "desk", "lower": 0}"#,
            r#""desk""#,
            "no bounds",
        ),
        (
            "count",
            ": 5}",
            r#": 5, "objective": 16}"#,
            "the limit is 15",
        ),
        ("minimize", "[4, 1]", "[4, 9e18]", "overflow"),
    ] {
        let output = shell.feed(arguments, &DESK.replacen(old, new, 1));
        assert!(
            output.status == 2 && output.err.contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn a_start_is_kept_or_repaired() {
    let shell = Shell::new();
    let model = "a b\na |1\na |3\nb\nb\nb\n";
    let options = |arguments| shell.feed(arguments, model).json()[0]["options"].clone();
    shell.write("old", "\u{feff}{\"cost\":3,\"options\":[1,3]}\r\n");
    assert_eq!(options("solve --json --start old"), json!([1, 3]));
    assert_eq!(
        options("solve --json --start old --forbid 1"),
        json!([0, 3])
    );
    assert_eq!(options("minimize --json --start old"), json!([0, 3]));
    assert_eq!(
        options("minimize --json --start old --change-cost 2"),
        json!([1, 3])
    );
    for (text, cause) in [
        ("", "no solution"),
        ("a |1\n", "line 1"),
        (r#"{"options":[5]}"#, "no option 5"),
        (r#"{"options":[0]} {"options":[1]}"#, "several"),
    ] {
        shell.write("old", text);
        let output = shell.feed("solve --start old", model);
        assert!(
            output.status == 2 && output.err.contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn better_solutions_are_printed_before_the_answer() {
    let shell = Shell::with_beacons(9);
    shell.write("worst", shell.run("maximize b.dlx --json").ok());
    let output = shell.run("minimize b.dlx --start worst --improving --json");
    let lines = output.json();
    let (answer, before) = lines.split_last().unwrap();
    assert!(before.len() > 1 && answer["proven"] == true);
    assert!(before.is_sorted_by(|one, other| one["cost"].as_i64() >= other["cost"].as_i64()));
    assert_eq!(before[before.len() - 1]["options"], answer["options"]);
}
