use std::io::Read;

use serde_json::json;

use crate::Shell;

const MODEL: &str = "a b\na |4\nb |-1\na b |5\n";

#[test]
fn solutions_are_printed_as_the_file_wrote_them() {
    let shell = Shell::new();
    assert_eq!(
        shell.feed("solve - --forbid 2", MODEL).ok(),
        "a |4\nb |-1\n\n"
    );
    assert_eq!(shell.feed("solve --limit 5 --json", MODEL).json().len(), 2);
    assert_eq!(
        shell.feed("solve", "a\x1b[2J\na\x1b[2J\n").ok(),
        "a\\u{1b}[2J\n\n"
    );
    assert_eq!(shell.feed("count --require 0,2", MODEL).ok(), "0\n");
    shell
        .feed("solve --require 0 --forbid 0", MODEL)
        .fails(1, "no solution");
    shell
        .feed("count --require 3", MODEL)
        .fails(2, "there is no option 3");
    shell.run("count missing.dlx").fails(2, "missing.dlx");
}

#[test]
fn each_question_has_its_json() {
    let ask = |arguments| Shell::new().feed(arguments, MODEL).json();
    assert_eq!(
        ask("unique --json --require 2"),
        [json!({"status": "unique", "solutions": [[2]]})]
    );
    assert_eq!(ask("unique --json")[0]["status"], "multiple");
    assert_eq!(
        ask("minimize --top 9 --json"),
        [
            json!({"cost": 3, "options": [0, 1], "proven": true, "bound": 3}),
            json!({"cost": 5, "options": [2], "proven": true, "bound": 5})
        ]
    );
    assert_eq!(
        ask("explain --json --forbid 1,2"),
        [
            json!({"solvable": false, "items": ["b"], "required": [], "certificate": {
                "modulus": null, "points": {"b": 1}, "needed": 1, "exceptions": [], "available": 0
            }})
        ]
    );
    assert_eq!(
        ask("explain --json --require a --require 1,2 --forbid 1")[0]["required"],
        json!([1])
    );
    assert_eq!(ask("count --json"), [json!({"count": "2"})]);
    assert_eq!(ask("estimate --json")[0]["exact"], "2");
    let samples = ask("sample -n 40 --seed 1 --json --threads 1");
    assert!(samples.len() == 40 && samples.iter().any(|sample| *sample != samples[0]));
    assert_eq!(samples, ask("sample -n 40 --seed 1 --json --threads 2"));
}

#[test]
fn a_stopped_search_is_never_taken_for_an_answer() {
    let shell = Shell::with_beacons(60);
    for verb in ["count", "sample"] {
        let output = shell.run(&format!("{verb} b.dlx --time-limit 0.1 --stats"));
        output.fails(3, "stopped by the time limit");
        assert!(
            output.out.is_empty() && output.err.contains("nodes in"),
            "{output:?}"
        );
    }
    shell.write_vertex_cover();
    // A slow machine may need longer to find a first cover.
    let mut runs = [1.5, 6.0, 24.0].into_iter().map(|limit| {
        shell.run(&format!(
            "minimize cover.dlx --time-limit {limit} --json --progress"
        ))
    });
    let best = runs.find(|run| run.status != 3 || !run.out.is_empty());
    let best = best.expect("a stopped search prints its best");
    best.fails(3, "% done");
    best.fails(3, "unproven");
    assert_eq!(best.json().len(), 1);
    assert!(best.json().iter().all(|best| best["proven"] == false));
}

#[test]
fn json_lines_are_spelled_one_way() {
    let shell = Shell::new();
    for (arguments, line) in [
        ("count", r#"{"count":"2"}"#),
        ("solve --forbid 2", r#"{"options":[0,1]}"#),
        (
            "minimize",
            r#"{"cost":3,"options":[0,1],"proven":true,"bound":3}"#,
        ),
        (
            "unique --forbid 2",
            r#"{"status":"unique","solutions":[[0,1]]}"#,
        ),
        (
            "explain --forbid 1,2",
            concat!(
                r#"{"items":["b"],"required":[],"solvable":false,"certificate":{"available":0,"#,
                r#""exceptions":[],"modulus":null,"needed":1,"points":{"b":1}}}"#
            ),
        ),
        (
            "tile --board 1x2 --pieces dominoes",
            r#"{"pieces":[{"cells":[[0,0,0],[0,1,0]],"name":"D"}]}"#,
        ),
    ] {
        let output = shell.feed(&format!("{arguments} --json"), MODEL);
        assert_eq!(output.ok(), format!("{line}\n"));
    }
    let estimate = shell.feed("estimate --json", MODEL).ok();
    let strings = Vec::from_iter(estimate.split('"').skip(1).step_by(2));
    let number = "log10 relative_error value";
    let expected = format!("exact 2 memo_helps probes seconds {number} solutions {number} sweeps");
    assert_eq!(strings.join(" "), expected);
}

#[test]
fn without_symmetry_the_count_is_the_same_and_takes_more_nodes() {
    let shell = Shell::with_beacons(13);
    let nodes = |flag: &str| {
        let output = shell.run(&format!("count b.dlx --threads 1 --stats {flag}"));
        let before = output.err.split_once(" nodes in").unwrap().0;
        let nodes = before.rsplit(' ').next().unwrap().replace(',', "");
        assert_eq!(output.ok(), "73712\n");
        nodes.parse::<u64>().unwrap()
    };
    assert!(nodes("--no-symmetry") > nodes(""));
    let tilings = "tile --board 4x4 --pieces dominoes --count --no-symmetry";
    assert_eq!(shell.run(tilings).ok(), "36\n");
    assert_eq!(shell.run(&format!("{tilings} --distinct")).ok(), "9\n");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = Shell::with_beacons(20);
    let mut child = shell.command("solve --all b.dlx").spawn().unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn converting_keeps_the_count_or_is_refused() {
    let shell = Shell::new();
    for form in ["dlx", "json", "csv"] {
        let converted = shell.feed(&format!("convert --to {form}"), "a b\na\nb\na b\n");
        assert_eq!(shell.feed("count", &converted.ok()).ok(), "2\n");
    }
    shell
        .feed("convert --to cnf", MODEL)
        .fails(2, "cannot express the cost");
    shell.write("mislabeled.json", MODEL);
    shell.run("count mislabeled.json").fails(2, "line 1");
    assert_eq!(shell.run("count mislabeled.json --format dlx").ok(), "2\n");
}

#[test]
fn every_subcommand_has_an_example_and_completions() {
    let shell = Shell::new();
    let help = shell.run("--help").ok();
    let completions = shell.run("completions bash").ok();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        listed
            .filter_map(|line| line.split_whitespace().next())
            .filter(|&name| name != "help"),
    );
    assert_eq!(commands.len(), 20);
    for command in commands {
        let help = shell.run(&format!("{command} --help")).ok();
        assert!(
            help.split_once("Example")
                .unwrap()
                .1
                .contains(&format!("quadrille {command}"))
                && completions.contains(command)
        );
    }
    assert_eq!(
        shell.run("--version").ok(),
        format!("quadrille {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn a_number_that_is_a_position_and_a_label_is_refused() {
    let shell = Shell::new();
    let options = [1, 2, 7].map(|label| format!(r#"{{"items": ["a"], "label": {label}}}"#));
    let options = options.join(",");
    shell.write(
        "m.json",
        format!(r#"{{"version": 1, "primary": ["a"], "options": [{options}]}}"#),
    );
    for flag in ["--require 1", "--forbid 0,1"] {
        shell
            .run(&format!("solve m.json {flag}"))
            .fails(2, "write @0 for that option");
    }
    shell
        .run("solve m.json --require 7")
        .fails(2, "write @2 for that option");
    assert_eq!(shell.run("solve m.json --require 0").ok(), "1\n\n");
    assert_eq!(shell.run("solve m.json --forbid @0,1").ok(), "7\n\n");
    assert_eq!(
        shell.feed("solve --require 1", "0 1\n1\n0 1\n0\n").ok(),
        "0 1\n\n"
    );
}

#[test]
fn an_interval_with_nowhere_to_save_is_refused() {
    let shell = Shell::new();
    shell
        .feed("count --checkpoint-interval 5", MODEL)
        .fails(2, "--checkpoint <STATE>");
}
