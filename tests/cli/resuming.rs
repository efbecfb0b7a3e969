use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Child;
use std::time::Duration;

use crate::{Output, Shell, send};

/// Slow enough to be caught in the middle.
const COUNT: &str = "count b.dlx --checkpoint state --engine links --checkpoint-interval 0.002";

/// Returns once it has saved, or ended.
fn start(shell: &Shell, arguments: &str) -> Child {
    let saved = || {
        fs::metadata(shell.path("state"))
            .and_then(|data| data.modified())
            .ok()
    };
    let before = saved();
    let mut child = shell.start(arguments);
    while saved() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn kills_at_random_moments_never_corrupt_the_total() {
    let shell = Shell::with_beacons(14);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..25 {
        let mut child = start(&shell, &format!("{COUNT} --threads {}", random.usize(1..4)));
        std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(shell.run("count b.dlx --checkpoint state").ok(), "365596\n");
    assert_eq!(shell.run("count b.dlx --checkpoint state").ok(), "365596\n");
    assert_eq!(shell.list(""), ["b.dlx", "state"]);
}

#[test]
fn a_signal_saves_and_stops() {
    let shell = Shell::with_beacons(30);
    for signal in ["INT", "TERM", "HUP", "USR1", "USR2", "XCPU"] {
        if signal == "HUP" && shell.run_script("kill -HUP $$").status == 0 {
            // The tests themselves run under `nohup`.
            continue;
        }
        let child = start(&shell, "count b.dlx --checkpoint state");
        let at_start = shell.read("state");
        std::thread::sleep(Duration::from_millis(300));
        send(signal, &child);
        Output::from(child).fails(3, "interrupted");
        assert_ne!(shell.read("state"), at_start, "{signal}");
    }
}

#[test]
fn a_hangup_is_ignored_under_nohup() {
    let shell = Shell::with_beacons(30);
    let script = r#"trap '' HUP; exec "$0" count b.dlx --checkpoint state --time-limit 1"#;
    let mut child = shell.script(script).spawn().unwrap();
    while !shell.path("state").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    send("HUP", &child);
    Output::from(child).fails(3, "time limit");
}

#[test]
fn a_place_that_cannot_be_written_is_found_before_the_search() {
    let shell = Shell::with_beacons(60);
    shell.write_vertex_cover();
    for question in ["count b.dlx", "solve --all b.dlx", "minimize cover.dlx"] {
        let output = shell.run(&format!("{question} --checkpoint nowhere/state"));
        output.fails(2, "nowhere/state: ");
        assert_eq!(output.out, "");
    }
}

#[test]
fn saving_follows_a_link_and_keeps_the_mode() {
    let shell = Shell::with_beacons(30);
    fs::create_dir(shell.path("disk")).unwrap();
    symlink("real", shell.path("disk/link")).unwrap();
    symlink("disk/link", shell.path("state")).unwrap();
    let count = |seconds: f64| {
        shell.run(&format!(
            "count b.dlx --checkpoint state --time-limit {seconds}"
        ))
    };
    count(0.0).fails(3, "time limit");
    let first = shell.read("disk/real");
    fs::set_permissions(shell.path("disk/real"), Permissions::from_mode(0o660)).unwrap();
    // On a busy machine, a run may be over before it has got any further.
    let has_changed = |tries| {
        count(0.1 * f64::from(tries)).fails(3, "time limit");
        shell.read("disk/real") != first
    };
    assert!((1..20).any(has_changed));
    assert!(shell.path("state").is_symlink() && shell.path("disk/link").is_symlink());
    let permissions = fs::metadata(shell.path("disk/real")).unwrap().permissions();
    assert_eq!(permissions.mode() & 0o777, 0o660);
}

#[test]
fn the_next_run_clears_what_a_kill_left_and_nothing_else() {
    let shell = Shell::with_beacons(6);
    shell.run("split b.dlx --parts 1 --out plan").ok();
    File::create(shell.path(".quadrille-backup")).unwrap();
    for (arguments, folder, kept) in [
        ("work plan --part 0", "plan/progress", &[][..]),
        (
            "count b.dlx --checkpoint state",
            "",
            &[".quadrille-backup", "b.dlx", "plan", "state"],
        ),
    ] {
        // Passing the limit on a file's size kills it in the middle of a save.
        shell.run_script(&format!(
            "ulimit -c 0; ulimit -f 0; exec \"$0\" {arguments}"
        ));
        assert!(shell.list(folder).iter().any(|name| name.ends_with(".tmp")));
        shell.run(arguments).ok();
        assert_eq!(shell.list(folder), kept);
    }
}

#[test]
fn a_listing_that_is_stopped_at_a_full_pipe_repeats_and_misses_nothing() {
    let shell = Shell::with_beacons(12);
    let listing = "solve b.dlx --all --json --checkpoint state";
    let mut child = shell.start(&format!("{listing} --time-limit 1"));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    let mut lines = String::new();
    child.stdout.unwrap().read_to_string(&mut lines).unwrap();
    lines += &shell.run(listing).ok();
    assert_eq!(lines.lines().count(), 14_200);
    assert_eq!(HashSet::<&str>::from_iter(lines.lines()).len(), 14_200);
}

#[test]
fn a_failed_write_leaves_the_last_save() {
    let shell = Shell::with_beacons(14);
    shell
        .run(&format!("{COUNT} --time-limit 0.02"))
        .fails(3, "time limit");
    let saved = shell.read("state");
    let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {COUNT}");
    shell.run_script(&script).fails(2, "state: ");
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
    let shell = Shell::with_beacons(12);
    let mut lines = String::new();
    for arguments in [
        "--limit 100",
        "--all --time-limit 0.01 --engine links",
        "--limit 7 --threads 3",
        "--all",
    ] {
        let listing = format!("solve b.dlx --json --checkpoint state {arguments}");
        lines += &shell.run(&listing).out;
    }
    assert_eq!(lines.lines().count(), 14_200);
    assert_eq!(HashSet::<&str>::from_iter(lines.lines()).len(), 14_200);

    let stopped = shell.run("minimize b.dlx --checkpoint best --time-limit 0");
    stopped.fails(3, "time limit");
    assert!(shell.path("best").exists());
    let cost = |arguments| shell.run(arguments).json()[0]["cost"].clone();
    assert_eq!(
        cost("minimize b.dlx --json --checkpoint best"),
        cost("minimize b.dlx --json")
    );
}

#[test]
fn minimizing_keeps_its_best_across_a_stop() {
    let shell = Shell::new();
    shell.write_vertex_cover();
    let minimize = "minimize cover.dlx --json --checkpoint state";
    let child = start(&shell, &format!("{minimize} --checkpoint-interval 0.05"));
    while shell.read("state").contains(r#""held":[]"#) {
        std::thread::sleep(Duration::from_millis(10));
    }
    send("TERM", &child);
    let first = Output::from(child);
    first.fails(3, "unproven");
    let resumed = shell.run(&format!("{minimize} --time-limit 0.2"));
    resumed.fails(3, "unproven");
    let cost = |output: &Output| output.json()[0]["cost"].as_i64().unwrap();
    assert!(cost(&resumed) <= cost(&first));
}
