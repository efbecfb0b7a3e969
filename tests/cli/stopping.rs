//! Stops outside the search. Each run here would never end by itself, so none needs timing.

use std::io::{Read, Write};
use std::process::Child;

use crate::{Output, Shell, send};

/// Waits for the end with standard input open and the output unread.
fn outlast(mut child: Child) -> Output {
    let _input = child.stdin.take();
    child.wait().unwrap();
    child.into()
}

#[test]
fn the_time_limit_ends_a_wait_for_input() {
    let shell = Shell::new();
    let commands = [
        "count",
        "solve",
        "unique",
        "minimize",
        "sample",
        "estimate",
        "explain",
        "sudoku",
        "tile",
        "split --parts 2 --out plan",
    ];
    for child in commands.map(|command| shell.start(&format!("{command} --time-limit 0.1"))) {
        outlast(child).fails(3, "stopped by the time limit");
    }
    assert!(shell.list("").is_empty());
}

#[test]
fn a_signal_ends_a_wait_for_input() {
    let shell = Shell::new();
    for command in ["count", "sudoku", "convert --to json"] {
        let mut child = shell.start(command);
        // This is more than a pipe holds, so the program has begun to read when it returns.
        let input = child.stdin.as_mut().unwrap();
        input.write_all(&vec![b'\n'; 1 << 18]).unwrap();
        send("INT", &child);
        outlast(child).fails(3, "interrupted");
    }
}

#[test]
fn answers_given_before_a_wait_for_input_are_not_lost() {
    let shell = Shell::new();
    let mut child = shell.start("sudoku --time-limit 1");
    let solved =
        "123456789456789123789123456231564897564897231897231564312645978645978312978312645\n";
    let puzzles = solved.replace('1', ".").repeat(500);
    let input = child.stdin.as_mut().unwrap();
    input.write_all(puzzles.as_bytes()).unwrap();
    let output = outlast(child);
    output.fails(3, "time limit");
    assert!(output.out.starts_with(solved), "{output:?}");
}

#[test]
fn a_blocked_pipe_is_left_with_whole_solutions() {
    let shell = Shell::new();
    let items = Vec::from_iter((0..60).map(|item| format!("i{item}")));
    let options = (items.join("\n") + "\n").repeat(2);
    shell.write("many.dlx", items.join(" ") + "\n" + &options);
    for (flag, end) in [("", "\n\n"), ("--json", "]}\n")] {
        let mut child = shell.start(&format!("solve many.dlx --all {flag}"));
        let output = child.stdout.as_mut().unwrap();
        output.read_exact(&mut [0]).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200));
        send("INT", &child);
        let output = outlast(child);
        output.fails(3, "interrupted");
        assert!(output.out.ends_with(end));
    }
}

#[test]
fn a_long_text_is_cut_between_lines() {
    let shell = Shell::with_beacons(80);
    let mut child = shell.start("convert b.dlx --to json");
    let output = child.stdout.as_mut().unwrap();
    output.read_exact(&mut [0; 10_000]).unwrap();
    send("INT", &child);
    let output = outlast(child);
    output.fails(3, "interrupted");
    assert!(output.out.ends_with(",\n"));
}

#[test]
fn a_tiling_is_not_built_past_the_limit() {
    let output = Shell::new().run("tile --board 1000x1000 --pieces dominoes --time-limit 0");
    output.fails(3, "time limit");
    // The rules are printed once it is built.
    assert_eq!(output.out, "");
}

#[test]
fn a_stopped_split_leaves_nothing() {
    let shell = Shell::with_beacons(30);
    let output = shell.run("split b.dlx --parts 50000 --out new/plan --time-limit 0.01");
    output.fails(3, "time limit");
    assert_eq!(shell.list(""), ["b.dlx"]);
}
