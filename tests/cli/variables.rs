//! FlatZinc and JSON with expressions as models, and the program as MiniZinc's solver.

use crate::Shell;

/// Two of three lamps are lit, and a helper has several values for each way.
const LAMPS: &str = r#"% made by hand; for tests
predicate fzn_count_eq(array [int] of var int: x, var int: y, var int: c);
array [1..2] of int: ones = [1, -1];
var 0..1: a;
var 0..1: b;
var {0, 1}: c;
var 1..5: spare :: var_is_introduced;
var bool: first :: output_var :: is_defined_var;
array [1..4] of var int: lit :: output_array([0..1, 1..2]) = [a, b, c, 7];
constraint fzn_count_eq([a, b, c], 1, 2) :: mzn_constraint_name("two; no more");
constraint int_eq_reif(a, 1, first) :: defines_var(first);
constraint int_lin_le(ones, [c, spare], -1);
"#;

fn lamps(end: &str) -> Shell {
    let shell = Shell::new();
    shell.write("m.fzn", format!("{LAMPS}{end}\n"));
    shell
}

#[test]
fn flatzinc_is_a_model_whose_solutions_go_by_its_outputs() {
    let shell = lamps("solve :: int_search(lit, first_fail, indomain_min, complete) satisfy;");
    assert_eq!(shell.run("count m.fzn").out, "3\n");
    shell.write("m.txt", shell.read("m.fzn").replace('\n', "\r\n"));
    assert_eq!(shell.run("count m.txt").out, "3\n");
    shell.write("m.json", shell.run("convert m.fzn --to json").out);
    assert_eq!(shell.run("count m.json").out, "3\n");
    assert!(shell.run("convert m.fzn --to dlx").err.contains("chosen"));
    assert!(shell.run("count m.fzn --by option").err.contains("chosen"));
    assert_eq!(
        shell.run("sample m.fzn -n 4").out.matches("lit = ").count(),
        4
    );

    let mut command = shell.command("unique m.fzn --require");
    let unique = command.arg("first = false").output().unwrap().stdout;
    let expected = "unique\nfirst = false;\nlit = array2d(0..1, 1..2, [0, 1, 1, 7]);\n\n";
    assert_eq!(String::from_utf8_lossy(&unique), expected);
}

#[test]
fn compiling_keeps_to_the_memory() {
    let shell = Shell::new();
    let variables = "var 0..900000: x :: output_var;\nvar 0..9: y :: output_var;\n";
    let constraint = "constraint quadrille_table([x, y], [1, 2, 3, 4]);\n";
    shell.write("m.fzn", format!("{variables}{constraint}solve satisfy;"));
    let refusal = shell.run("count m.fzn --memory 20M").err;
    assert!(
        refusal.contains("memory limit while compiling"),
        "{refusal}"
    );
    assert_eq!(shell.run("count m.fzn").out, "2\n");
}

#[test]
fn a_negative_power_in_flatzinc_is_one_divided_by_the_power() {
    let shell = Shell::new();
    let outputs = "var -2..2: x :: output_var;\nvar -1..2: y :: output_var;\n";
    shell.write(
        "m.fzn",
        format!("{outputs}constraint int_pow(x, y, 0);\nsolve satisfy;"),
    );
    // 0 to the powers 1 and 2, and 2 and -2 to the power -1.
    assert_eq!(shell.run("count m.fzn").out, "4\n");
}

#[test]
fn the_solver_for_minizinc_says_how_its_search_ended() {
    let ends = |end: &str, flags: &str| {
        let output = lamps(end).run(&format!("minizinc {flags} m.fzn"));
        assert_eq!(output.status, 0, "{output:?}");
        let last = output.out.lines().last().unwrap_or_default().to_owned();
        (output.out.matches("----------").count(), last)
    };
    assert_eq!(ends("solve satisfy;", "-f -r 3"), (1, "----------".into()));
    assert_eq!(ends("solve satisfy;", "-n 2"), (2, "----------".into()));
    assert_eq!(ends("solve satisfy;", "-a -p 2"), (3, "==========".into()));
    assert_eq!(
        ends("solve maximize spare;", "-t 60000"),
        (1, "==========".into())
    );
    assert_eq!(ends("solve minimize a;", "-s").1, "%%%mzn-stat-end");
    let impossible = "constraint int_lt(c, 1);\nconstraint int_ne(a, b);\nsolve satisfy;";
    assert_eq!(
        ends(impossible, "-a"),
        (0, "=====UNSATISFIABLE=====".into())
    );
    let culprits = lamps(impossible).run("explain m.fzn").out;
    assert_eq!(
        culprits,
        "two; no more\nline 13: int_lt(c, 1)\nline 14: int_ne(a, b)\n"
    );
}

#[test]
fn what_flatzinc_has_that_is_not_supported_is_placed_and_named() {
    for (end, cause) in [
        (
            "var 0.0..1.0: f;",
            r#"line 13, column 1: variable "f" is a float"#,
        ),
        ("var set of 1..3: s;", r#"variable "s" is a set"#),
        (
            "constraint gecode_sort(lit);",
            r#"constraint "gecode_sort" is not supported"#,
        ),
        (
            "constraint int_div_reif(a, b, c, first);",
            "is not supported",
        ),
        (
            "constraint int_le(a, lit);",
            "argument 2 of int_le must be an integer",
        ),
        (
            "constraint int_lin_eq(ones, lit, 1);",
            "as long as the first",
        ),
        ("constraint int_le(a, z);", r#""z" has not been declared"#),
        ("constraint int_le(a b);", "not an item of FlatZinc"),
        ("var 1..2: a;", r#""a" is declared twice"#),
        ("solve satisfy", "no semicolon"),
        ("", "no solve item"),
        (
            "var int: free;\nsolve minimize free;",
            r#"variable "free" needs bounds"#,
        ),
        (&format!("solve :: {};", "a(".repeat(9999)), "nested deeper"),
    ] {
        let output = lamps(end).run("count m.fzn");
        assert!(
            output.status == 2 && output.err.contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn json_has_expressions_from_version_3() {
    let shell = Shell::new();
    let text = include_str!("../fixtures/variables-v3.json");
    shell.write("m.json", text);
    assert_eq!(shell.run("count m.json").out, "5\n");
    let best = "cost -450\nshift = \"night\";\nx = 3;\npay = 450;\n\n";
    assert_eq!(shell.run("minimize m.json").out, best);
    for (from, to, cause) in [
        ("\"version\": 3", "\"version\": 2", "need version 3"),
        (
            "\"!=\"",
            "\"<>\"",
            "line 8, column 17: there is no operation \"<>\"",
        ),
        ("[101, 150]", "[101]", "a number for each listed value"),
        ("\"pay\", 300", "\"Pay\", 300", "unknown variable \"Pay\""),
    ] {
        shell.write("m.json", text.replace(from, to));
        let output = shell.run("count m.json");
        assert!(
            output.status == 2 && output.err.contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn a_released_checkpoint_resumes_though_a_permutation_now_has_primary_items() {
    let shell = Shell::new();
    shell.write("m.json", include_str!("../fixtures/permutation.json"));
    shell.write(
        "state.json",
        include_str!("../fixtures/permutation-list.json"),
    );
    let rest = shell.run("solve m.json --all --json --checkpoint state.json");
    assert_eq!((rest.status, rest.out.lines().count()), (0, 4), "{rest:?}");
}
