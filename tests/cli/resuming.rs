use std::collections::HashSet;
use std::process::{Child, Command};
use std::time::Duration;

use crate::{Output, Shell};

/// Slow enough to be caught in the middle.
const COUNT: &str = "count b.dlx --checkpoint state --engine links --checkpoint-interval 0.002";

/// Starts the count, and returns once it has saved, or ended.
fn start(shell: &Shell, arguments: &str) -> Child {
    let saved = || {
        std::fs::metadata(shell.path("state"))
            .and_then(|data| data.modified())
            .ok()
    };
    let (before, mut child) = (saved(), shell.command(arguments).spawn().unwrap());
    while saved() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn kills_at_random_moments_never_corrupt_the_total() {
    let (shell, mut random) = (Shell::with_beacons(14), fastrand::Rng::with_seed(1));
    for _ in 0..25 {
        let mut child = start(&shell, &format!("{COUNT} --threads {}", random.usize(1..4)));
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(shell.run("count b.dlx --checkpoint state").ok(), "365596\n");
    assert_eq!(shell.run("count b.dlx --checkpoint state").ok(), "365596\n");
}

#[test]
fn a_signal_saves_and_stops() {
    let shell = Shell::with_beacons(20);
    for signal in ["INT", "TERM"] {
        let child = start(&shell, "count b.dlx --checkpoint state");
        std::thread::sleep(Duration::from_millis(50));
        let at_start = shell.read("state");
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        Output::from(child.wait_with_output().unwrap()).fails(3, "interrupted");
        assert_ne!(shell.read("state"), at_start);
    }
}

#[test]
fn a_failed_write_leaves_the_last_save() {
    let shell = Shell::with_beacons(14);
    shell
        .run(&format!("{COUNT} --time-limit 0.02"))
        .fails(3, "time limit");
    let saved = shell.read("state");
    let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {COUNT}");
    let full_disk = Command::new("sh")
        .current_dir(shell.path(""))
        .args(["-c", &script, env!("CARGO_BIN_EXE_quadrille")])
        .output();
    Output::from(full_disk.unwrap()).fails(2, "state: ");
    assert_eq!(shell.read("state"), saved);
    assert_eq!(shell.run("count b.dlx --checkpoint state").ok(), "365596\n");
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_alone() {
    let shell = Shell::with_beacons(6);
    shell.run("count b.dlx --checkpoint state").ok();
    let saved = shell.read("state");
    shell
        .feed("count --checkpoint state", "a\na\n")
        .fails(2, "another model");
    shell
        .run("minimize b.dlx --checkpoint state")
        .fails(2, "another question");
    assert_eq!(shell.read("state"), saved);
    for damaged in [
        &saved.replace(r#""found":"4""#, r#""found":"5""#),
        &saved[..saved.len() / 2],
        "",
    ] {
        shell.write("state", damaged);
        shell
            .run("count b.dlx --checkpoint state")
            .fails(2, "damaged");
        assert_eq!(shell.read("state"), damaged);
    }
}

#[test]
fn listing_and_minimizing_go_on_after_a_stop() {
    let (shell, mut lines) = (Shell::with_beacons(12), String::new());
    for arguments in [
        "--limit 100",
        "--all --time-limit 0.01 --engine links",
        "--limit 7 --threads 3",
        "--all",
    ] {
        lines += &shell
            .run(&format!(
                "solve b.dlx --json --checkpoint state {arguments}"
            ))
            .out;
    }
    assert_eq!(
        (
            lines.lines().count(),
            HashSet::<&str>::from_iter(lines.lines()).len()
        ),
        (14_200, 14_200)
    );

    shell.run("minimize b.dlx --checkpoint best --time-limit 0.001");
    let cost = |arguments| shell.run(arguments).json()[0]["cost"].clone();
    assert_eq!(
        cost("minimize b.dlx --json --checkpoint best"),
        cost("minimize b.dlx --json")
    );
}
