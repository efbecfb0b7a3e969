//! Model files that have rules.

use crate::Shell;

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("m.json", include_str!("../fixtures/model-v3.json"));
    shell
}

#[test]
fn rules_hold_in_counts_checkpoints_and_plans() {
    let shell = shell();
    assert_eq!(shell.run("count m.json").ok(), "6\n");
    let count = "count m.json --checkpoint saved.json";
    for _ in 0..2 {
        assert_eq!(shell.run(count).ok(), "6\n");
    }
    shell.run("split m.json --parts 2 --out plan").ok();
    shell.run("work plan --part 0").ok();
    shell.run("work plan --part 1").ok();
    assert_eq!(shell.run("merge plan").ok(), "6\n");

    shell.write("m.json", shell.read("m.json").replace("forest", "tree"));
    shell.run(count).fails(2, "model");
    shell.run("convert m.json --to cnf").fails(2, "rule 0");
}

#[test]
fn a_plan_opens_whatever_its_points_are_called() {
    let shell = shell();
    let text = shell.read("m.json").replace(r#""p""#, r#""Q.""#);
    shell.write("m.json", text);
    shell.run("count m.json").fails(2, "--format");
    let split = shell.run("split m.json --format json --parts 1 --out plan");
    assert_eq!(split.status, 0);
    assert_eq!(shell.run("work plan --part 0").status, 0);
    assert_eq!(shell.run("merge plan").ok(), "6\n");
}

#[test]
fn explain_names_the_rules() {
    let shell = shell();
    let output = shell.run("explain m.json --forbid 6");
    let notes = "quadrille: no solution\n\
                 quadrille: with rule 3 (loop)\n\
                 quadrille: with rule 4 (connected)\n";
    assert_eq!((&*output.out, &*output.err), ("", notes));
    let json = shell.run("explain m.json --forbid 6 --json").ok();
    assert!(json.contains(r#""rules":[3,4]"#), "{json}");
}
