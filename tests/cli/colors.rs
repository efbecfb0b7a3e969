//! Assumptions about colors.

use crate::Shell;

/// Of its six solutions, three make `x` red and one makes it blue. In one, no option holds it.
const MODEL: &str = "a b | x\na x:red\na x:blue\na\nb x:red\nb\na b x\n";

#[test]
fn a_required_color_is_given_and_a_forbidden_one_is_not() {
    let shell = Shell::new();
    for (flags, count) in [
        ("", 6),
        ("--require-color x:red", 3),
        ("--forbid-color x:red", 3),
        ("--forbid-color x:red --forbid-color x:blue", 2),
        ("--require-color x:red --forbid 0", 1),
        ("--require-color x:red --forbid-color x:blue", 3),
        ("--require-color x:red --forbid-color x:red", 0),
        ("--require-color x:red --require-color x:blue", 0),
    ] {
        let expected = format!("{count}\n");
        assert_eq!(shell.feed(&format!("count {flags}"), MODEL).ok(), expected);

        let plan = Shell::new();
        plan.feed(&format!("split --parts 2 --out p {flags}"), MODEL)
            .ok();
        plan.run("work p --part 0").ok();
        plan.run("work p --part 1").ok();
        assert_eq!(plan.run("merge p").ok(), expected, "{flags}");
    }
}

#[test]
fn an_explanation_names_the_item_whose_color_cannot_be_given() {
    let output = Shell::new().feed("explain --require-color x:blue --require 2", MODEL);
    assert_eq!(output.ok(), "a\nx\n");
}

#[test]
fn items_and_colors_may_have_colons() {
    let model = r#"{"version": 1, "primary": ["a"], "secondary": ["9", "9:00"], "options": [
        ["a", {"item": "9:00", "color": "room:1"}], ["a"], ["a"]]}"#;
    let output = Shell::new().feed("count --require-color 9:00:room:1", model);
    assert_eq!(output.ok(), "1\n");
}

#[test]
fn a_color_that_the_file_cannot_mean_is_refused() {
    let shell = Shell::new();
    for (text, cause) in [
        ("x", "not an item and a color"),
        ("y:red", "there is no item \"y\""),
        ("a:red", "item \"a\" is primary"),
        ("x:Red", "no option has the color \"Red\""),
    ] {
        for flag in ["--require-color", "--forbid-color"] {
            let output = shell.feed(&format!("count {flag} {text}"), MODEL);
            output.fails(2, flag);
            output.fails(2, cause);
        }
    }
}
