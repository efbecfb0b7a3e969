//! Runs that are short of threads or of memory.

use std::io::{BufRead, BufReader};

use crate::{Shell, send};

/// Forty-one pigeons for forty holes. Only the linear relaxation refutes it in any time.
fn pigeons() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let names = |prefix, count| String::from_iter((0..count).map(|it| format!("{prefix}{it} ")));
    let mut text = format!("{}| {}\n", names('p', 41), names('h', 40));
    for pair in (0..41 * 40).filter(|_| random.bool()) {
        text += &format!("p{} h{}\n", pair / 40, pair % 40);
    }
    text
}

#[test]
fn every_method_runs_on_the_threads_that_exist() {
    let shell = Shell::new();
    shell.write("pigeons.dlx", pigeons());
    for threads in [2, 3] {
        let mut command = shell.command(&format!("count pigeons.dlx --threads {threads}"));
        let output = command.env("RUST_MIN_STACK", "1000000000000000").output();
        assert_eq!(output.unwrap().stdout, b"0\n");
    }
}

#[test]
fn every_method_has_room_for_a_small_model() {
    let shell = Shell::new();
    shell.write("pigeons.dlx", pigeons());
    assert_eq!(shell.run("count pigeons.dlx --memory 1").out, "0\n");
}

#[test]
fn a_run_that_has_dropped_a_method_says_so_when_it_stops() {
    let side = 22;
    let mut text = String::from_iter((0..side * side).map(|cell| format!("c{cell} ")));
    for cell in 0..side * side {
        let across = (cell % side + 1 < side).then_some(cell + 1);
        let down = (cell + side < side * side).then_some(cell + side);
        for other in across.into_iter().chain(down) {
            text += &format!("\nc{cell} c{other}");
        }
    }
    let shell = Shell::new();
    shell.write("dominoes.dlx", text);
    let mut child = shell.start("count dominoes.dlx --memory 1M --threads 1");
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.next().unwrap().unwrap().contains("more --memory"));
    send("INT", &child);
    assert!(notes.any(|note| note.unwrap().contains("ran out of memory")));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}
