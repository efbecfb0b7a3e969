use crate::Shell;

const FILE: &str = include_str!("../fixtures/variants-v1.sudoku");

#[test]
fn flags_change_the_count_alone_and_together() {
    let shell = Shell::new();
    let count = |flags| {
        shell
            .feed(&format!("sudoku --count {flags}"), "................\n")
            .ok()
    };
    let flags = [
        "",
        "--diagonals",
        "--windows",
        "--anti-knight",
        "--anti-king",
    ];
    assert_eq!(flags.map(count), ["288\n", "48\n", "168\n", "24\n", "0\n"]);
    let file = "quadrille-sudoku 1\nsize 4\ncage 3 r1c1 r1c2\n";
    let output = shell.feed("sudoku --count --json --diagonals", file);
    assert_eq!(output.json()[0]["count"], "8");
}

#[test]
fn a_variant_file_is_solved_and_drawn() {
    let shell = Shell::new();
    let answers = shell.feed("sudoku --json --svg solved.svg", FILE).json();
    assert!(answers.len() == 4 && answers.iter().all(|it| it["status"] == "unique"));
    assert_eq!(
        shell.read("solved.svg").matches(r#"class="digit""#).count(),
        36
    );
    let shown = shell.feed("sudoku --show --svg open.svg", FILE).ok();
    assert!(shown.starts_with("line 1: the puzzle\n┏5━━━━┳7"), "{shown}");
    assert!(!shell.read("open.svg").contains(r#"class="digit""#));
    assert!(
        shell
            .feed("sudoku --draw", FILE)
            .ok()
            .contains("┃  1  ┃  5     2  ┃")
    );
    shell
        .feed("sudoku --box 2x3", FILE)
        .fails(2, "line 1: a variant states its own boxes");
    shell
        .feed("sudoku --svg no/such.svg", FILE)
        .fails(2, "no/such.svg");
    let wrong = shell.feed("sudoku", &FILE.replace("q=3", "q=30"));
    wrong.fails(2, r#"standard input: line 18: cage "q" has the sum 30"#);
    assert_eq!(wrong.out.lines().count(), 3);
}

#[test]
fn generated_variants_are_unique_under_their_rules() {
    let shell = Shell::new();
    let regions = "aaabb\naacbb\ndcccb\nddcee\nddeee\n";
    shell.write(
        "five.txt",
        "quadrille-sudoku 1\nbox 1x5\ncage 3 r1c1 r1c2\n",
    );
    shell.write(
        "bad.txt",
        format!(
            "quadrille-sudoku 1\nregions\n{}",
            regions.replacen('a', "b", 1)
        ),
    );
    for (making, solving) in [
        ("--size 6 --diagonals", "--diagonals"),
        ("--size 6 --anti-knight", "--anti-knight"),
        ("--rules five.txt", "--rules five.txt"),
        ("--size 6 --killer --windows", ""),
        ("--size 5 --jigsaw --killer 3", ""),
        ("--size 7 --jigsaw", ""),
    ] {
        let make = format!("sudoku --generate 3 --seed 1 {making}");
        let puzzles = shell.run(&format!("{make} --threads 3")).ok();
        assert_eq!(puzzles, shell.run(&format!("{make} --threads 1")).ok());
        let answers = shell
            .feed(&format!("sudoku --json {solving}"), &puzzles)
            .json();
        let are_unique = answers.iter().all(|answer| answer["status"] == "unique");
        assert!(answers.len() == 3 && are_unique, "{making}");
    }
    let made = shell.run("sudoku --generate 1 --size 4 --killer --json --svg k.svg");
    assert!(made.json()[0]["file"].as_str().unwrap().contains("\ncage "));
    assert!(shell.read("k.svg").contains(r#"class="cages""#));
    shell
        .run("sudoku --generate 1 --rules bad.txt")
        .fails(2, r#"bad.txt: line 3: region "a""#);
    shell
        .run("sudoku --generate 1 --size 4 --anti-king")
        .fails(1, "no solution");
}

#[test]
fn markings_are_generated_and_a_sudoku_is_a_model() {
    let shell = Shell::new();
    let make = "sudoku --generate 1 --seed 1 --size 6 --symmetric --with thermo=2,negative-xv";
    let file = shell.run(make).ok();
    assert!(file.matches("\nthermo ").count() == 2 && file.contains("\nnegative-xv\n"));
    assert_eq!(shell.feed("count", &file).ok(), "1\n");
    shell.write("one.sudoku", "1...\n....\n....\n....\n");
    assert_eq!(shell.run("count one.sudoku --require r1c2=2").ok(), "24\n");
    shell
        .run("sudoku --generate 1 --with fog")
        .fails(2, "\"fog\" is none of the rules");
}

#[test]
fn candidates_are_the_digits_of_some_solution() {
    let shell = Shell::new();
    let file = "quadrille-sudoku 1\nsize 4\nthermo r1c1-r1c3\n";
    assert!(
        shell
            .feed("sudoku --candidates", file)
            .ok()
            .starts_with("12 23 34 1234 ")
    );
    let answer = shell
        .feed("sudoku --candidates --json --svg marks.svg", file)
        .json();
    assert_eq!(answer[0]["candidates"][1], "23");
    assert!(shell.read("marks.svg").contains(r#"class="mark""#));
    assert_eq!(
        shell.feed("sudoku --candidates", "11..............").out,
        "no solution\n"
    );
}
