//! Weights in files and in plans.

use quadrille::format::{ModelFile, Reader, Target};
use quadrille::store::{Merged, Plan};
use quadrille::{Model, OptionId};

use crate::plans::{finished, pending, split};
use crate::{as_saved, read};

fn weights(file: &ModelFile) -> Vec<Vec<usize>> {
    let model = file.model();
    let of = |option| model.entries(option).map(|entry| entry.weight()).collect();
    model.options().map(of).collect()
}

fn refusal(text: &str) -> String {
    Reader::new().read(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn weights_and_bounds_of_any_size_are_written_as_they_were_read() {
    let most = usize::MAX;
    let text = format!(
        "a 4000000001:{}|t 1:{most}|u | x\n{most}|t a x:2|b |-3\n3000000001|u t\n",
        most - 1
    );
    for bytes in as_saved(&text) {
        let file = read(bytes);
        assert_eq!(weights(&file), [vec![most, 1, 1], vec![3_000_000_001, 1]]);
        let copy = read(file.export(Target::Json).unwrap());
        let written = copy.export(Target::Dlx).unwrap();
        assert_eq!(written.split_once('\n').unwrap().1, text);
        assert_eq!(copy.text(OptionId::from_index(1)), "3000000001|u t");
    }
}

#[test]
fn a_weight_of_one_is_no_weight() {
    let json = |text: &str| read(text).export(Target::Json).unwrap();
    assert_eq!(json("2|a\n1|a\n001|a\n"), json("2|a\na\na\n"));
    assert!(json("2|a\n1|a\n").contains(r#""version": 1"#));
}

#[test]
fn weights_go_with_slashed_comments_and_names() {
    let file = read("// sums\n3|//a\n//remark|//a\n2|//a // two\n//a\n");
    assert_eq!(weights(&file), [[2], [1]]);
}

#[test]
fn a_bad_weight_in_text_is_placed_and_named() {
    for (entry, cause) in [
        ("0|t", "weight of 0"),
        ("-2|t", "not a weight"),
        ("+2|t", "not a weight"),
        ("1.5|t", "not a weight"),
        ("t|2", "a cost needs a space"),
        ("2|", "no item"),
        ("2|3|t", "unknown item"),
        ("2|t:red", "only secondary items take colors"),
        ("2|x", "only primary items take weights"),
        ("1|x", "only primary items take weights"),
        ("2|x:red", "only primary items take weights"),
        ("2|a", "twice"),
        ("99999999999999999999|t", "too large"),
    ] {
        let message = refusal(&format!("a 5|t | x\n2|t\na {entry}\n"));
        assert!(message.starts_with("line 3, column 3: "), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_bad_weight_in_json_is_placed_and_named() {
    for (item, weight, cause) in [
        ("t", "0", "weight of 0"),
        ("t", "-1", "positive whole number"),
        ("t", "1.5", "positive whole number"),
        ("t", "1e30", "positive whole number"),
        ("t", "\"2\"", "positive whole number"),
        ("t", "null", "positive whole number"),
        ("x", "2", "only primary items take weights"),
    ] {
        let message = refusal(&format!(
            r#"{{"version": 2, "primary": ["t"], "secondary": ["x"], "options": [
                [{{"item": "{item}", "weight": {weight}}}]]}}"#
        ));
        assert!(message.starts_with("line 2, "), "{message}");
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal(r#"{"version": 4}"#).contains("of version 4; this release reads"));
}

#[test]
fn a_format_without_weights_names_the_one_that_it_refuses() {
    let file = read("1|a b\na\nb 2|a\n");
    for target in [Target::Csv, Target::StrictDlx] {
        let message = file.export(target).unwrap_err().to_string();
        assert!(message.ends_with(r#"the weight of item "a" in option 1"#));
    }
}

#[test]
fn cnf_grows_with_the_digits_of_the_weights() {
    let mut builder = Model::builder();
    let load = builder.bounded(2_000_000_000..=4_000_000_000);
    for thing in 0..100 {
        builder.option((), [load.weighted(999_999_937 + 7919 * thing)]);
    }
    let file = ModelFile::from_model(&builder.build().unwrap(), |()| None);
    assert!(file.export(Target::Cnf).unwrap().lines().count() < 100 * 30 * 14);
}

#[test]
fn a_plan_keeps_weights_when_it_puts_the_items_back_in_order() {
    let mut builder = Model::builder();
    let van = builder.secondary();
    let load = builder.bounded(3_000_000_000..=3_000_000_010);
    builder.option((), [load.weighted(3_000_000_000), van.into()]);
    for weight in 1..=6 {
        builder.option((), [load.weighted(weight)]);
    }
    let file = ModelFile::from_model(&builder.build().unwrap(), |()| None);
    let folder = tempfile::tempdir().unwrap();
    Plan::create(folder.path(), &file, split(file.model().solver(), 3)).unwrap();

    let plan = Plan::open(folder.path()).unwrap();
    let copy = plan.model().unwrap();
    assert_eq!(weights(&copy), weights(&file));
    for part in 0..plan.part_count() {
        let solver = copy.model().solver().resume(pending(&plan, part));
        plan.save(part, &finished(solver)).unwrap();
    }
    // The subsets of 1 to 6 pair off into sums of at most 10 and of at least 11.
    assert_eq!(plan.merge().unwrap(), Merged::Total(32u64.into()));
}

#[test]
fn a_weight_needs_bounds_that_are_spelled_out() {
    let json = |item| {
        let options = r#""options": [["t"], [{"item": "t", "weight": 8}]]"#;
        format!("{{\"version\": 2, \"primary\": [{item}],\n{options}}}")
    };
    for text in [
        "t\n8|t\nt\n".into(),
        json(r#""t""#),
        json(r#"{"name": "t"}"#),
    ] {
        let message = refusal(&text);
        assert!(message.starts_with("line 2,"), "{message}");
        assert!(message.contains(r#""t" has a weight of 8, but was given no bounds"#));
    }
    for text in [
        "1|t\n8|t\nt\n".into(),
        json(r#"{"name": "t", "lower": 1, "upper": 1}"#),
    ] {
        for target in [Target::Dlx, Target::Json] {
            let copy = read(read(&text).export(target).unwrap());
            assert_eq!(copy.model().count(), 1);
            assert_eq!(copy.warnings(), []);
        }
    }
    assert_eq!(read("t\n1|t\n").model().count(), 1);
}

#[test]
fn a_plan_and_a_model_that_were_stored_without_such_bounds_open() {
    let plan = Plan::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/plan-v2-weights"
    ));
    let plan = plan.unwrap();
    let stored = include_str!("../fixtures/plan-v2-weights/model.json");
    let converted = read(
        read(stored.replace('\n', "\r\n"))
            .export(Target::Json)
            .unwrap(),
    );
    for file in [plan.model().unwrap(), read(stored), converted] {
        let count = |part| {
            file.model()
                .solver()
                .resume(pending(&plan, part))
                .count()
                .unwrap()
        };
        assert_eq!(
            (0..plan.part_count()).map(count).sum::<quadrille::Count>(),
            3
        );
    }
    assert_eq!(read(stored).warnings().len(), 1);
}

#[test]
fn json_is_laid_out_as_the_release_did() {
    let stored = include_str!("../fixtures/model-v2.json");
    assert_eq!(read(stored).export(Target::Json).unwrap(), stored);
}
