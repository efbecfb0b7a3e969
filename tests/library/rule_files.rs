//! Built-in rules in model files and plans.

use quadrille::constraints::{Constraint, Partial, SingleLoop};
use quadrille::format::{Format, ModelFile, Reader, Target};
use quadrille::store::{Merged, Plan};
use quadrille::{Model, OptionId};

use crate::plans::{finished, pending, split};
use crate::{as_saved, read};

const STORED: &str = include_str!("../fixtures/model-v3.json");

fn with_rules(rules: &str) -> String {
    let items = r#""primary": [{"name": "a", "lower": 0}], "options": [["a"], ["a"]]"#;
    format!("{{\"version\": 3, {items},\n\"rules\": [{{\"tree\": []}},\n{rules}]}}")
}

fn refusal(text: &str) -> String {
    Reader::new().read(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn version_3_opens_and_is_written_as_it_was() {
    for bytes in as_saved(STORED) {
        let file = read(bytes);
        assert_eq!(file.model().count(), 6);
        assert_eq!(file.export(Target::Json).unwrap(), STORED);
        assert_eq!(file.warnings(), []);
    }
}

#[test]
fn a_model_without_rules_is_written_in_an_earlier_version() {
    let file = read(r#"{"version": 3, "primary": ["a"], "options": [["a"]], "rules": []}"#);
    let text = file.export(Target::Json).unwrap();
    assert!(text.contains(r#""version": 1"#) && !text.contains("rules"));
}

#[test]
fn a_fault_in_a_rule_names_its_place_and_cause() {
    for (rule, cause) in [
        (r#"{"lop": []}"#, r#"rule 1: "lop" is not a rule"#),
        ("{}", "rule 1: a rule needs one of the keys"),
        ("[]", "expected an object whose key names a rule"),
        (r#"{"loop": [[0, 1]]}"#, r#"rule 1: entry 0 of "loop""#),
        (r#"{"loop": [[-1, 1, 2]]}"#, "-1 is not the position of"),
        (r#"{"loop": [[2, 1, 2]]}"#, "rule 1 (loop) names option 2"),
        (r#"{"loop": [[0, 1.5, 2]]}"#, "not 1.5 (in rule 1)"),
        (r#"{"loop": [[0, null, 2]]}"#, "not null"),
        (r#"{"loop": [[0, 7, "7"]]}"#, r#"both 7 and "7""#),
        (r#"{"loop": [], "loop": []}"#, r#"no use for this "loop""#),
        (r#"{"loop": [], "tree": []}"#, r#"no use for this "tree""#),
        (r#"{"path": [[0, 1, 2]]}"#, r#"needs "ends""#),
        (r#"{"path": [[0, 1, 2]], "ends": [1, "x"]}"#, r#""x""#),
    ] {
        let message = refusal(&with_rules(rule));
        assert!(message.starts_with("line 3, column"), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn points_that_look_alike_are_refused_unless_the_format_is_given() {
    let rule = r#"{"loop": [[0, "Rome", "Oslo"], [1, "Oslo", "rome"]]}"#;
    let text = with_rules(rule);
    assert!(refusal(&text).contains(r#""rome" and "Rome""#));
    let reader = Reader::new().format(Format::Json);
    let file = reader.read(text.as_bytes()).unwrap();
    let warnings = Vec::from_iter(file.warnings().iter().map(ToString::to_string));
    let expected = r#"line 3: "rome" and "Rome" are different names in rule 1"#;
    assert_eq!(warnings, [expected]);
}

#[test]
fn rules_need_their_version_and_all_the_options() {
    let text = with_rules(r#"{"loop": [[1, 0, 0]]}"#);
    let old = refusal(&text.replace(r#""version": 3"#, r#""version": 2"#));
    assert!(old.contains(r#""rules" needs version 3, but the file is of version 2"#));
    let bare = refusal(&text.replace(r#"[["a"],"#, "[[],"));
    assert!(bare.contains("option 0 has no primary item"), "{bare}");
}

#[test]
fn no_export_drops_a_rule() {
    use Target::{Cnf, Csv, Dlx, Lp, StrictDlx};
    for target in [Dlx, StrictDlx, Csv, Cnf, Lp] {
        let error = read(STORED).export(target).unwrap_err();
        assert_eq!(error.to_string(), "only JSON can express rule 0 (path)");
    }

    struct Own;
    impl Constraint for Own {
        fn check(&self, _: &mut Partial<'_>) {}
    }
    let mut builder = read(STORED).model().to_builder();
    builder.constraint(Own);
    let file = ModelFile::from_model(&builder.build().unwrap(), |_| None);
    let error = file.export(Target::Json).unwrap_err();
    assert!(error.to_string().contains("written in code"));
}

#[test]
fn a_plan_keeps_the_rules_when_it_restores_the_order_of_the_items() {
    let mut builder = Model::builder();
    builder.secondary();
    let towns = Vec::from_iter((0..6).map(|_| builder.bounded(2..=2)));
    let pairs = (0..6).flat_map(|from| (0..from).map(move |to| [from, to]));
    let road = |ends: [usize; 2]| (builder.option((), ends.map(|end| towns[end])), ends);
    let tour = SingleLoop::new(pairs.map(road));
    builder.constraint(tour);
    let file = ModelFile::from_model(&builder.build().unwrap(), |_| None);

    let folder = tempfile::tempdir().unwrap();
    let plan = Plan::create(folder.path(), &file, split(file.model().solver(), 3)).unwrap();
    let stored = plan.model().unwrap();
    for part in 0..3 {
        let solver = stored.model().solver().resume(pending(&plan, part));
        plan.save(part, &finished(solver)).unwrap();
    }
    assert_eq!(plan.merge().unwrap(), Merged::Total(60u64.into()));
}

#[test]
fn an_explanation_names_just_the_rules_that_it_needs() {
    let file = read(STORED);
    let model = file.model();
    let explain = |required: &[usize], forbidden: &[usize]| {
        let ids = |list: &[usize]| Vec::from_iter(list.iter().copied().map(OptionId::from_index));
        let solver = model.solver().require(ids(required));
        solver.forbid(ids(forbidden)).explain().unwrap().unwrap()
    };
    assert_eq!(explain(&[], &[0, 1]).rules(), [0]);
    assert_eq!(explain(&[], &[1, 4]).rules(), [0, 2]);
    assert_eq!(explain(&[], &[5, 6]).rules(), [3]);
    assert_eq!(explain(&[0], &[0]).rules(), [0; 0]);
    let text = "these cannot all be met:\n  rule 3 (loop)\n  rule 4 (connected)";
    assert_eq!(explain(&[], &[6]).describe(model), text);
}
