use crate::Shell;

#[test]
fn sudoku_prints_a_line_for_each_puzzle_and_goes_on_past_a_bad_one() {
    let shell = Shell::new();
    let file = "1..4.4..2..34.2.\n.2.4.4.221434321\n11..............\n";
    let output = shell.feed("sudoku", file);
    let lines = Vec::from_iter(output.out.lines());
    assert!(
        lines[0] == "1234341221434321"
            && lines[1].ends_with(" (multiple solutions)")
            && lines[2] == "no solution"
    );
    assert_eq!(output.status, 1);
    assert!(
        shell
            .feed("sudoku --first", file)
            .out
            .lines()
            .take(2)
            .all(|line| line.len() == 16)
    );

    let output = shell.feed(
        "sudoku --json",
        &format!("{}\n{} say \"hi\"\n", ".".repeat(80), ".".repeat(81)),
    );
    output.fails(2, "line 1: the puzzle has 80 cells");
    assert!(
        output.json()[0]["label"] == "say \"hi" && output.json()[0]["line"] == 2,
        "{output:?}"
    );
    shell.feed("sudoku", "# nothing\n").fails(2, "no puzzle");
}

#[test]
fn sudoku_refuses_a_line_that_may_be_a_9x9_cut_short() {
    let shell = Shell::new();
    let cut = ".................1.....2.3......3.2...1.4......5....6..3......4.\n";
    let cause = "line 1: its 64 cells may be a 9×9";
    shell.feed("sudoku", cut).fails(2, cause);
    shell.feed("sudoku --first", cut).fails(2, cause);
    let among = shell.feed("sudoku", &format!("{}\n{}", ".".repeat(81), &cut[..36]));
    assert!(among.err.contains("line 2: its 36 cells") && among.status == 2);
    assert_eq!(shell.feed("sudoku --box 2x4", cut).err, "");
    let whole = shell.run("sudoku --generate 20 --size 8 --seed 1").ok();
    assert_eq!(shell.feed("sudoku", &whole).err, "");
}

#[test]
fn generated_puzzles_are_solved_in_order_on_any_threads() {
    let shell = Shell::new();
    let puzzles = shell.run("sudoku --generate 100 --seed 3 --threads 3").ok();
    assert_eq!(
        puzzles,
        shell.run("sudoku --generate 100 --seed 3 --threads 1").ok()
    );
    shell.write("many.txt", puzzles.repeat(10));
    let solutions = shell.run("sudoku many.txt --threads 4").ok();
    assert_eq!(solutions.len(), 10 * puzzles.len());
    assert!(
        puzzles
            .repeat(10)
            .chars()
            .zip(solutions.chars())
            .all(|(clue, digit)| clue == '.' || clue == digit)
    );

    let tall = shell.run("sudoku --generate 1 --seed 1 --box 3x2").ok();
    assert_eq!(
        shell.feed("sudoku --box 3x2 --json", &tall).json()[0]["status"],
        "unique"
    );
    shell
        .run("sudoku --generate 1 --size 99")
        .fails(2, "from 4 to 25");
}

#[test]
fn tile_counts_lists_and_states_its_rules() {
    let shell = Shell::new();
    let counted = shell.run("tile --board 3x3x3 --pieces soma --count --distinct");
    assert!(
        counted.out == "240\n" && counted.err.contains("rotation on, flipping off"),
        "{counted:?}"
    );
    assert_eq!(
        shell
            .run("tile --board 4x4 --pieces dominoes --all --distinct --json")
            .json()
            .len(),
        9
    );
    assert_eq!(
        shell
            .run("tile --board 4x4 --pieces tetrominoes --copies any --count")
            .ok(),
        "117\n"
    );
    assert_eq!(
        shell
            .feed(
                "tile --rotate no --svg t.svg",
                "board 1x4\npieces dominoes\n"
            )
            .ok(),
        "rotation off, flipping on\n\nA A B B\n\n"
    );
    assert!(shell.read("t.svg").starts_with("<svg"));
    shell
        .run("tile --board 3x3 --pieces dominoes")
        .fails(1, "no solution");
    shell
        .feed("tile", "board\n#!\n")
        .fails(2, "standard input: line 2");
}

#[test]
fn memory_binds_the_building_of_a_tiling() {
    let shell = Shell::new();
    let large = shell.run("tile --board 500x500 --pieces dominoes --memory 64M");
    large.fails(2, "more than the memory limit of 64 MiB");
    let small = shell.run("tile --board 4x4 --pieces dominoes --count --memory 0");
    assert_eq!(small.ok(), "36\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_tiling_that_the_system_cannot_hold_is_refused() {
    let script = r#"ulimit -v 300000; exec "$0" tile --board 1000x1000 --pieces dominoes"#;
    Shell::new()
        .run_script(script)
        .fails(2, "more than the system allows");
}
