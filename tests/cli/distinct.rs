//! `--distinct` and `--generators`.

use std::collections::BTreeSet;

use crate::Shell;

/// Eight beacons in `b.dlx` with no costs, and the quarter turn as the image of each pad.
fn eight_beacons() -> (Shell, Vec<usize>) {
    let shell = Shell::with_beacons(8);
    let text = shell.read("b.dlx");
    shell.write("costly.dlx", &text);
    let (items, options) = text.split_once('\n').unwrap();
    let options = options.lines().map(|line| line.split_once('|').unwrap().0);
    let lines = Vec::from_iter([items].into_iter().chain(options));
    shell.write("b.dlx", lines.join("\n"));
    let turn = (0..64).map(|pad| pad % 8 * 8 + 7 - pad / 8);
    (shell, turn.collect())
}

#[test]
fn eight_beacons_have_twelve_classes() {
    let (shell, _) = eight_beacons();
    assert_eq!(shell.run("count b.dlx --distinct").ok(), "12\n");
    let json = shell.run("count b.dlx --distinct --json --no-symmetry --threads 2");
    assert_eq!(json.ok(), "{\"count\":\"12\"}\n");
    for (flags, count) in [("", 12), ("--all", 12), ("--limit 5", 5), ("--limit 1", 1)] {
        let lines = shell.run(&format!("solve b.dlx --distinct --json {flags}"));
        assert_eq!(BTreeSet::from_iter(lines.ok().lines()).len(), count);
    }
}

#[test]
fn symmetries_keep_the_costs_and_the_assumptions() {
    let (shell, _) = eight_beacons();
    assert_eq!(shell.run("count costly.dlx --distinct").ok(), "92\n");
    // One diagonal's reflection keeps the corner.
    assert_eq!(shell.run("count b.dlx --distinct --require 0").ok(), "2\n");
    let clash = shell.run("solve b.dlx --distinct --require 0,1");
    clash.fails(1, "no solution");
}

#[test]
fn generators_may_be_images_lists_or_cycles() {
    let (shell, turn) = eight_beacons();
    let images = Vec::from_iter(turn.iter().map(usize::to_string));
    let corners = (0..64).filter(|pad| pad / 8 < 4 && pad % 8 < 4);
    let cycle = |pad: usize| {
        let members = std::iter::successors(Some(pad), |&pad| Some(turn[pad]));
        format!("{:?}", Vec::from_iter(members.take(4)))
    };
    let cycles = String::from_iter(corners.map(cycle));
    for text in [
        images.join(" "),
        format!(
            "\u{feff}# a quarter turn\r\n{} # again\r\n\r\n",
            images.join(",")
        ),
        images.join(".0e+00\t"),
        format!("{:#?}", [&turn, &turn]),
        format!("{turn:?}\n{turn:?}\n"),
        cycles.replace('[', "(").replace(']', ")"),
    ] {
        shell.write("turn.txt", &text);
        let count = shell.run("count b.dlx --generators turn.txt");
        assert_eq!(count.ok(), "24\n", "{text}");
    }
    let listing = shell.run("solve b.dlx --distinct --generators turn.txt --json");
    assert_eq!(listing.json().len(), 24);
    shell.write("none.txt", "# the identity alone\n()\n");
    let output = shell.run("count b.dlx --generators none.txt");
    assert_eq!(output.ok(), "92\n");
    shell.write("none.txt", "# nothing was written here\n");
    let output = shell.run("count b.dlx --generators none.txt");
    output.fails(2, "none.txt: it has no permutation");
}

#[test]
fn generators_go_by_positions_even_where_options_are_left_out() {
    let shell = Shell::new();
    shell.write("m.dlx", "a | x\na\nx\na\n");
    shell.write("g.txt", "2 1 0\n");
    assert_eq!(shell.run("count m.dlx --generators g.txt").ok(), "1\n");
    shell.write("g.txt", "(0 1)\n");
    let output = shell.run("count m.dlx --generators g.txt");
    output.fails(2, "only one of them has a primary item");
}

#[test]
fn bad_generators_are_refused_with_their_place() {
    let (shell, turn) = eight_beacons();
    for (text, message) in [
        (
            "(0 1)",
            "g.txt: generator 1 of 1 is no automorphism: no renaming",
        ),
        ("\n0 1 2", "g.txt: line 2, column 1: this has 3 images"),
        ("(0 64)", "line 1, column 4: there is no option \"64\""),
        ("(0 1)(1 2)", "line 1, column 7: 1 comes twice"),
        ("(0 -1)", "\"-1\" is not an option's position"),
        ("(0 1.5)", "\"1.5\" is not an option's position"),
        ("(0 1", "line 1, column 1: this is never closed"),
        ("(0 1) 2", "this is outside the cycles"),
        ("0 1]", "\"]\" is out of place"),
    ] {
        shell.write("g.txt", text);
        for command in ["count", "solve"] {
            let output = shell.run(&format!("{command} b.dlx --generators g.txt"));
            output.fails(2, message);
            assert_eq!(output.out, "");
        }
    }
    shell.write("g.txt", format!("{turn:?}"));
    for (arguments, message) in [
        ("costly.dlx --generators g.txt", "another cost"),
        (
            "b.dlx --generators g.txt --forbid 0",
            "does not keep the required",
        ),
        ("b.dlx --generators missing.txt", "missing.txt: "),
        ("b.dlx --distinct --by size", "cannot be used with"),
        (
            "b.dlx --distinct --checkpoint s.json",
            "cannot be used with",
        ),
        (
            "b.dlx --generators g.txt --checkpoint s.json",
            "cannot be used with",
        ),
    ] {
        shell.run(&format!("count {arguments}")).fails(2, message);
    }
}

#[test]
fn a_group_that_is_not_established_gives_no_count() {
    let shell = Shell::new();
    let items = Vec::from_iter((0..2000).map(|item| format!("i{item}")));
    shell.write("m.dlx", items.join(" ") + "\n" + &items.join("\n"));
    let output = shell.run("count m.dlx --distinct --memory 1M");
    output.fails(3, "memory limit before the symmetry group was established");
    assert_eq!(output.out, "");
}
