//! What a release has stored, every later one reads. The fixtures are never rewritten.

use std::path::{Path, PathBuf};

use quadrille::format::{ModelFile, Reader, Target};
use quadrille::store::{Merged, Part, Plan};
use quadrille::{Checkpoint, Error};

use crate::beacons;
use crate::formats::solutions;
use crate::plans::{finished, pending, split};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn model(name: &str) -> ModelFile {
    Reader::new().read_path(fixture(name)).unwrap()
}

#[test]
fn version_1_models_are_read_whole() {
    let file = model("model-v1.json");
    assert_eq!(
        file.export(Target::Json).unwrap(),
        std::fs::read_to_string(fixture("model-v1.json"))
            .unwrap()
            .replace('\r', "")
    );
    let best = file.model().solver().minimize().unwrap().unwrap();
    assert_eq!(file.model().count(), 3);
    assert_eq!(best.cost(), -2);

    let file = model("variables-v1.json");
    let best = file.model().solver().minimize().unwrap().unwrap();
    assert_eq!(file.model().count(), 2);
    assert!(best.solution().iter().map(|&option| file.text(option)).eq([
        "x = 2",
        "y = 1",
        "z = red",
        "allowed(y, z)"
    ]));
}

#[test]
fn version_2_models_are_read_whole() {
    let file = model("model-v2.json");
    let stored = std::fs::read_to_string(fixture("model-v2.json")).unwrap();
    assert_eq!(file.export(Target::Json).unwrap(), stored);
    let expected = [(vec![0], 9), (vec![0, 3], 9), (vec![1, 2], 1)];
    assert_eq!(solutions(&file), expected);

    // The values of x, y and z are (-2, 1, 3), (-2, 2, 3), (0, *, *) and (3, 3, 1).
    let file = model("variables-v2.json");
    let costs = Vec::from_iter(solutions(&file).iter().map(|solution| solution.1));
    assert_eq!(costs, [4, 4, 0, 0, 0, 0, 1]);
}

#[test]
fn version_1_checkpoints_resume() {
    let file = model("plan-v1/model.json");
    let resumed = |name| {
        let checkpoint = Checkpoint::load(fixture(name)).unwrap().unwrap();
        assert!(!checkpoint.is_finished());
        (
            checkpoint.found().to_u64().unwrap(),
            file.model()
                .solver()
                .forbid(checkpoint.forbidden())
                .resume(checkpoint),
        )
    };
    assert_eq!(resumed("count-v1.json").1.count().unwrap(), 14_200);
    let (listed, rest) = resumed("list-v1.json");
    assert_eq!(listed + rest.solutions().count() as u64, 13_700);
    let best = file.model().solver().cheapest(2).unwrap();
    assert!(
        resumed("minimize-v1.json")
            .1
            .cheapest(2)
            .unwrap()
            .iter()
            .map(|best| best.cost())
            .eq(best.iter().map(|best| best.cost()))
    );
}

#[test]
fn a_version_1_plan_has_all_its_work() {
    let plan = Plan::open(fixture("plan-v1")).unwrap();
    assert_eq!(plan.merge().unwrap(), Merged::Missing(vec![1, 3, 4]));
    assert!(matches!(plan.part(0), Ok(Part::Done(_))));
    assert_eq!(plan.part(2).unwrap(), Part::Replaced(3..5));
    let file = plan.model().unwrap();
    let count = |part| match plan.part(part).unwrap() {
        Part::Pending(checkpoint) => file.model().solver().resume(checkpoint).count().unwrap(),
        Part::Done(count) => count,
        _ => 0u64.into(),
    };
    assert_eq!(
        (0..plan.part_count()).map(count).sum::<quadrille::Count>(),
        14_200
    );
}

/// A copy of a plan, to work on.
fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap() {
        let path = entry.unwrap().path();
        let target = to.join(path.file_name().unwrap());
        if path.is_dir() {
            copy(&path, &target);
        } else {
            std::fs::copy(path, target).unwrap();
        }
    }
}

#[test]
fn plans_with_secondary_items_among_the_primary_ones_can_be_finished() {
    for (name, total) in [
        ("plan-v1-variables", 2u64),
        ("plan-v1-matrix", 16),
        // Its options leave too many orders open to try.
        ("plan-v1-sparse", 63232),
        ("plan-v2", 2),
    ] {
        let folder = tempfile::tempdir().unwrap();
        copy(&fixture(name), folder.path());
        let mut plan = Plan::open(folder.path()).unwrap();
        let file = plan.model().unwrap();
        if let Part::Pending(first) = plan.part(0).unwrap() {
            plan.replace(0, split(file.model().solver().resume(first), 2))
                .unwrap();
        }
        for part in 1..plan.part_count() {
            let solver = file.model().solver().resume(pending(&plan, part));
            plan.save(part, &finished(solver)).unwrap();
        }
        assert_eq!(plan.merge().unwrap(), Merged::Total(total.into()), "{name}");
    }
}

#[test]
fn a_changed_model_is_not_taken_for_a_reordered_one() {
    for (name, old, new) in [
        ("plan-v1-variables", r#"["x", "i0"]"#, r#"["x", "i1"]"#),
        ("plan-v2", r#"["x", "i0"]"#, r#"["x", "i1"]"#),
        ("plan-v1", r#"["r0", "c0","#, r#"["r0", "c1","#),
    ] {
        let folder = tempfile::tempdir().unwrap();
        copy(&fixture(name), folder.path());
        let path = folder.path().join("model.json");
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(text.contains(old));
        std::fs::write(path, text.replacen(old, new, 1)).unwrap();
        let plan = Plan::open(folder.path()).unwrap();
        let file = plan.model().unwrap();
        let count = file.model().solver().resume(pending(&plan, 1)).count();
        assert!(matches!(count, Err(Error::WrongCheckpoint(_))), "{name}");
    }
}

#[test]
fn a_plan_whose_order_is_lost_gives_the_count_of_its_model_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    copy(&fixture("plan-v1-sparse"), folder.path());
    let path = folder.path().join("model.json");
    let text = std::fs::read_to_string(&path).unwrap();
    let work = |model: String, part| {
        std::fs::write(&path, model).unwrap();
        let plan = Plan::open(folder.path())?;
        let file = plan.model()?;
        let solver = file.model().solver().resume(pending(&plan, part));
        plan.save(part, &finished(solver))
    };
    let with_option = |item: usize| text.replace("\n  ]", &format!(",\n[\"p{item}\"]\n  ]"));
    // The parts branch on the first of these items, so they would miss its new option.
    let error = work(with_option(10), 0).unwrap_err().to_string();
    assert!(error.contains("split the model again"), "{error}");

    work(text.clone(), 0).unwrap();
    work(with_option(46), 1).unwrap();
    let error = Plan::open(folder.path()).unwrap().merge().unwrap_err();
    assert!(error.to_string().contains("was changed"), "{error}");
}

#[test]
fn a_version_2_checkpoint_resumes_its_sweep() {
    let file = model("dominoes.dlx");
    let checkpoint = Checkpoint::load(fixture("sweep-v2.json")).unwrap().unwrap();
    let stored = std::fs::read_to_string(fixture("sweep-v2.json")).unwrap();
    assert!(stored.contains(r#""version":2"#));
    assert_eq!(
        serde_json::to_string(&checkpoint).unwrap(),
        stored.trim_end()
    );
    let count = file.model().solver().resume(checkpoint).count();
    assert_eq!(count.unwrap(), 53_060_477_521_960_000);
}

/// It is one part of 600.
#[test]
fn a_version_3_checkpoint_resumes_with_its_lessons() {
    let path = fixture("lessons-v3.json");
    let checkpoint = Checkpoint::load(&path).unwrap().unwrap();
    let stored = std::fs::read_to_string(path).unwrap();
    assert!(stored.contains(r#""version":3"#) && stored.contains(r#""lessons":{"bands":[["#));
    assert_eq!(
        serde_json::to_string(&checkpoint).unwrap(),
        stored.trim_end()
    );
    let count = beacons(18).solver().resume(checkpoint).count();
    assert_eq!(count.unwrap(), 884_212);
    let changed = stored.replacen(r#""rates":["#, r#""rates":[1"#, 1);
    let error = serde_json::from_str::<Checkpoint>(&changed).unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
}

/// As in a format with no field names, which has only the version to say whether there are an
/// origin and lessons.
#[test]
fn each_version_of_a_checkpoint_is_read_from_a_list_of_its_fields() {
    let fields =
        "format version model question top assumptions found held cubes checksum origin lessons";
    for name in ["count-v1.json", "sweep-v2.json", "lessons-v3.json"] {
        let stored = std::fs::read_to_string(fixture(name)).unwrap();
        let object: serde_json::Value = serde_json::from_str(&stored).unwrap();
        let list = fields
            .split(' ')
            .filter_map(|field| object.get(field).cloned())
            .collect();
        let from_list: Checkpoint = serde_json::from_value(list).unwrap();
        assert_eq!(from_list, serde_json::from_str(&stored).unwrap());
    }
}
