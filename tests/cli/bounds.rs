//! Certificates, bounds and gaps.

use serde_json::json;

use crate::Shell;

#[test]
fn a_certificate_is_argued_in_the_files_names() {
    let shell = Shell::new();
    let argument = |arguments, model| shell.feed(arguments, model).err;
    let shifts = "am pm | Ada\nam Ada\npm Ada\n";
    let counting = "every option covers at least as many of those items as of these, but in all \
                    these must be covered twice and those at most once\n\
                    quadrille: these: am pm\nquadrille: those: Ada\n";
    assert!(argument("explain", shifts).ends_with(counting));
    assert_eq!(shell.feed("explain", shifts).out, "am\npm\n");

    let triangle = "a b c\na b\nb c\na c\n";
    assert!(argument("explain", triangle).contains("an even number of these items"));
    assert_eq!(
        shell.feed("explain --json", triangle).json()[0]["certificate"],
        json!({
            "modulus": 2, "points": {"a": 1, "b": 1, "c": 1},
            "needed": 3, "exceptions": [], "available": 0
        })
    );
    let scarce = argument("explain", "3|a\na\na\n");
    assert!(
        scarce.contains("at least 3") && scarce.contains("score 2 together"),
        "{scarce}"
    );
    assert_eq!(
        shell.feed("explain --json", "a\na\n").json()[0]["certificate"],
        json!(null)
    );
}

#[test]
fn a_gap_ends_minimizing_early_and_says_how_far_it_may_be() {
    let shell = Shell::new();
    let ring =
        |ring| (0..5).map(move |at| (format!("{ring}.{at}"), format!("{ring}.{}", (at + 1) % 5)));
    let pairs = Vec::from_iter((0..60).flat_map(ring));
    let items = Vec::from_iter(pairs.iter().map(|pair| pair.0.as_str())).join(" ");
    let options = pairs
        .iter()
        .map(|(one, next)| format!("{one} {next} |10\n{one} |9\n"));
    // A free assignment beside them is too wide to sweep, which would prove the optimum at once.
    let seats = String::from_iter((0..30).map(|at| format!(" guest{at} seat{at}")));
    let seating = (0..900).map(|at| format!("guest{} seat{}\n", at / 30, at % 30));
    let options = String::from_iter(options.chain(seating));
    shell.write("rings.dlx", format!("{items}{seats}\n{options}"));

    let near = shell.run("minimize rings.dlx --gap 50 --json --threads 1");
    assert!(near.err.contains("within the gap: cost"), "{near:?}");
    let line = &near.json()[0];
    assert!(line["proven"] == false && line["bound"].as_i64() < Some(60 * 29));
    near.ok();
    let best = &shell.run("minimize rings.dlx --json").json()[0];
    assert!(best["proven"] == true && best["bound"] == 60 * 29 && best["cost"] == 60 * 29);
    shell
        .run("minimize rings.dlx --gap much")
        .fails(2, "expected a percentage");
}
