//! `tile` beyond squares, and tiling files as models.

use crate::Shell;

const START: &str = "board\n###\n###\n..?\npieces dominoes any cost 2\nplace D r0c0 r0c1\n";

#[test]
fn grids_wraps_and_symmetries_give_the_published_counts() {
    let shell = Shell::new();
    for (flags, count) in [
        (
            "--grid triangle --board 6x6 --pieces hexiamonds --distinct",
            "156",
        ),
        ("--grid hex --board 4x7 --pieces tetrahexes", "18"),
        ("--board 4x7 --pieces tetrahexes --distinct", "9"),
        (
            "--board 3x3x3 --pieces soma --distinct --symmetry rotations",
            "480",
        ),
        ("--board 4x4 --wrap torus --pieces dominoes", "272"),
    ] {
        assert_eq!(
            shell.run(&format!("tile --count {flags}")).ok().trim(),
            count
        );
    }
    let drawn = shell.feed(
        "tile --grid hex --wrap cylinder --count",
        "board\n# # # #\npieces dihexes",
    );
    assert_eq!(drawn.ok(), "2\n");
    let one_sided = shell.run("tile --board 1x2 --pieces one-sided-dominoes,dominoes --count");
    assert!(one_sided.err.contains("flipping on for some pieces"));
}

#[test]
fn sets_are_listed_as_a_file_has_them() {
    let shell = Shell::new();
    let listed = shell.run("tile --pieces pentacubes --list-pieces --json");
    assert_eq!(listed.json()[0]["pieces"].as_array().unwrap().len(), 29);
    let pieces = shell.run("tile --pieces tetrahexes --list-pieces").ok();
    let file = format!("grid hex\nboard 4x7\n{pieces}");
    assert_eq!(shell.feed("tile --count", &file).ok(), "18\n");
}

#[test]
fn mistakes_are_named() {
    let shell = Shell::new();
    let note = "quadrille: the pieces cover 60 cells and the board has 64\n";
    let counted = shell.run("tile --board 8x8 --pieces pentominoes --count");
    assert!(counted.err.contains(note));
    assert_eq!(counted.ok(), "0\n");
    shell
        .run("tile --board 8x8 --pieces pentominoes")
        .fails(1, note);
    shell.write("short.tiling", "board 8x8\npieces pentominoes\n");
    assert!(shell.run("explain short.tiling").err.contains(note));
    shell.write("bad.tiling", "board\n##\n#!\n");
    shell.write(
        "off.tiling",
        "board 2x2\npieces dominoes\nplace D r0c1 r0c2\n",
    );
    shell.write("big.tiling", "board 500x500\npieces dominoes\n");
    shell.write("hex.tiling", "grid hex\n");
    for (arguments, message) in [
        ("count bad.tiling", "bad.tiling: line 3, column 2: '!'"),
        ("tile off.tiling", "off.tiling: line 3: piece \"D\""),
        ("count off.tiling --header yes", "only for a matrix"),
        (
            "count big.tiling --memory 64M",
            "the memory limit of 64 MiB",
        ),
        (
            "tile hex.tiling --grid triangle",
            "line 1: the grid is of hexagons",
        ),
        (
            "tile --grid square --board 4x7 --pieces tetrahexes",
            "made of hexagons",
        ),
        (
            "tile --board 4 --pieces dominoes",
            "--board: expected a size",
        ),
        (
            "tile --board 2x2 --pieces dominoes --checkpoint s",
            "--count",
        ),
    ] {
        shell.run(arguments).fails(2, message);
    }
}

#[test]
fn every_command_takes_a_tiling_file() {
    let shell = Shell::new();
    shell.write("s.TILING", START);
    let solution = "D r0c0 r0c1\nD r1c0 r1c1\nD r0c2 r1c2\nempty r2c2\n\n";
    assert_eq!(shell.feed("count --format tiling", START).ok(), "1\n");
    for command in ["solve", "sample", "unique", "minimize"] {
        let out = shell.run(&format!("{command} s.TILING")).ok();
        assert!(out.ends_with(solution), "{command}: {out}");
    }
    assert_eq!(shell.run("minimize s.TILING --json").json()[0]["cost"], 6);
    assert_eq!(
        shell.run("estimate s.TILING --json").json()[0]["exact"],
        "1"
    );
    assert!(
        shell
            .run("forced s.TILING")
            .ok()
            .contains("always 1: D r1c0 r1c1\n")
    );
    let explained = shell.run("explain s.TILING --forbid 1 --json");
    assert_eq!(explained.json()[0]["items"][0], "r1c0");
    for target in ["dlx", "json"] {
        let model = shell.run(&format!("convert s.TILING --to {target}")).ok();
        assert_eq!(shell.feed("count", &model).ok(), "1\n");
    }
    shell.write("d.tiling", "board 6x6\npieces dominoes\n");
    shell.run("split d.tiling --parts 2 --out plan").ok();
    for part in 0..2 {
        shell.run(&format!("work plan --part {part}")).ok();
    }
    assert_eq!(shell.run("merge plan").ok(), "6728\n");
}

#[test]
fn a_hint_draws_what_the_placed_pieces_force() {
    let shell = Shell::new();
    let mut command = shell.command("tile --board 2x4 --pieces dominoes --forced");
    command.args(["--place", "D r0c0 r0c1"]);
    let out = crate::Output::from(command.output().unwrap()).ok();
    assert!(out.ends_with("A A . .\nB B . .\n\n"), "{out}");
}

#[test]
fn a_listing_goes_on_from_its_checkpoint() {
    for (flags, count) in [("", 36), ("--distinct", 9)] {
        let shell = Shell::new();
        let list = format!("tile --board 4x4 --pieces dominoes --json --checkpoint s {flags}");
        let first = shell.run(&format!("{list} --limit 4")).ok();
        let all = first + &shell.run(&format!("{list} --all")).ok();
        let different = std::collections::BTreeSet::from_iter(all.lines());
        assert_eq!([all.lines().count(), different.len()], [count; 2]);
        assert_eq!(shell.run(&format!("{list} --all")).ok(), "");
    }
}

#[test]
fn a_count_shares_its_checkpoint_with_the_count_command() {
    let shell = Shell::new();
    shell.write("d.tiling", "board 6x6\npieces dominoes\n");
    let stopped = shell.run("tile d.tiling --count --checkpoint s --time-limit 0");
    stopped.fails(3, "time limit");
    assert_eq!(shell.run("count d.tiling --checkpoint s").ok(), "6728\n");
    let distinct = "tile d.tiling --count --distinct --checkpoint s";
    assert_eq!(shell.run(distinct).ok(), "930\n");
    assert_eq!(shell.list("."), ["d.tiling", "s", "s.distinct"]);
    assert_eq!(shell.run(distinct).ok(), "930\n");
    std::fs::copy(shell.path("s"), shell.path("s.distinct/2.json")).unwrap();
    let mixed = shell.run(distinct);
    mixed.fails(2, "2.json: the checkpoint is of another model");
    let other = shell.run("tile d.tiling --count --wrap torus --checkpoint s");
    other.fails(2, "s: the checkpoint is of another model");
}

#[test]
fn a_released_count_of_distinct_tilings_is_resumed_with_no_search() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("s.distinct")).unwrap();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tile-distinct");
    for (from, to) in [
        ("s.tiling", "s.tiling"),
        ("total.json", "s"),
        ("1.json", "s.distinct/1.json"),
        ("2.json", "s.distinct/2.json"),
        ("3.json", "s.distinct/3.json"),
    ] {
        std::fs::copy(format!("{stored}/{from}"), shell.path(to)).unwrap();
    }
    let output = shell.run("tile s.tiling --count --distinct --checkpoint s --stats");
    assert_eq!(output.err.matches(": 0 nodes").count(), 4, "{}", output.err);
    assert_eq!(output.ok(), "32322\n");
}
