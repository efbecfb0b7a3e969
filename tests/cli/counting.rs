//! Breakdowns, forced options, and counts that the frontier sweep does.

use serde_json::json;

use crate::Shell;

const LUNCH: &str =
    "soup main | oven\nsoup |3\noven\nmain oven |6\nsoup main oven |8\nmain oven\nsoup oven\n";

/// With the dominoes of a square board in `d.dlx`, its lines and items in random order.
fn with_dominoes(side: usize) -> Shell {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cells = Vec::from_iter((0..side * side).map(|cell| format!("c{cell}")));
    let across = (0..side * side)
        .filter(|cell| cell % side + 1 < side)
        .map(|cell| (cell, cell + 1));
    let down = (side..side * side).map(|cell| (cell - side, cell));
    let mut options = Vec::from_iter(
        across
            .chain(down)
            .map(|(one, other)| format!("c{one} c{other}\n")),
    );
    random.shuffle(&mut cells);
    random.shuffle(&mut options);
    let shell = Shell::new();
    shell.write("d.dlx", cells.join(" ") + "\n" + &options.concat());
    shell
}

#[test]
fn breakdowns_use_the_files_positions() {
    let by = |key: &str| {
        Shell::new()
            .feed(&format!("count --by {key} --json"), LUNCH)
            .json()
            .remove(0)
    };
    let options = json!({"0": "2", "1": "0", "2": "1", "3": "1", "4": "1", "5": "0"});
    assert_eq!(by("option"), json!({"count": "3", "by": options}));
    assert_eq!(
        by("size"),
        json!({"count": "3", "by": {"1": "1", "2": "2"}})
    );
    assert_eq!(
        by("cost"),
        json!({"count": "3", "by": {"3": "1", "8": "1", "9": "1"}})
    );
    assert_eq!(by("size --forbid 0,3"), json!({"count": "0", "by": {}}));
    let table = Shell::new().feed("count --by option", LUNCH).ok();
    assert!(
        table.starts_with("option  solutions  text\n     0          2  soup |3\n"),
        "{table}"
    );
    assert!(table.ends_with("   all          3\n"), "{table}");
}

#[test]
fn forced_names_what_all_solutions_agree_on() {
    let forced = |flags: &str| Shell::new().feed(&format!("forced {flags}"), LUNCH);
    assert_eq!(
        forced("--json --forbid 3").json(),
        [json!({"always": [0], "never": [1, 3, 5]})]
    );
    assert!(
        forced("--forbid 3")
            .ok()
            .starts_with("always 0: soup |3\nnever 1: ")
    );
    forced("--forbid 0,3").fails(1, "no solution");
}

#[test]
fn a_shuffled_board_is_counted_on_any_threads_and_through_a_plan() {
    let shell = with_dominoes(16);
    let expected = "2444888770250892795802079170816\n";
    for threads in [1, 3] {
        assert_eq!(
            shell.run(&format!("count d.dlx --threads {threads}")).ok(),
            expected
        );
    }
    shell.run("split d.dlx --parts 3 --out plan").ok();
    (0..3).for_each(|part| _ = shell.run(&format!("work plan --part {part}")).ok());
    assert_eq!(shell.run("merge plan").ok(), expected);
}

#[test]
fn an_estimate_goes_by_the_sweep_where_that_will_do_the_count() {
    let estimate = with_dominoes(24)
        .run("estimate d.dlx --duration 3 --threads 1 --json")
        .json()
        .remove(0);
    assert_eq!(estimate["sweeps"], true, "{estimate}");
    // Probes of the search tree alone would say more than 10⁴⁰.
    assert!(
        estimate["seconds"]["log10"].as_f64().unwrap() < 6.0,
        "{estimate}"
    );
}

#[test]
fn a_sum_of_long_numbers_is_no_sudoku() {
    let weights = (0..20).map(|power| format!("{}|total\n", 23_456_789_012u64 + (1 << power)));
    let model = format!("46913578027|total\n{}", String::from_iter(weights));
    assert_eq!(Shell::new().feed("count", &model).ok(), "1\n");
}
