//! What a release has stored, every later one reads. The fixtures are never rewritten.

use std::path::{Path, PathBuf};

use quadrille::Checkpoint;
use quadrille::format::{ModelFile, Reader, Target};
use quadrille::store::{Merged, Part, Plan};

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
    assert_eq!(
        (
            file.model().count(),
            file.model().solver().minimize().unwrap().unwrap().cost()
        ),
        (3u64.into(), -2)
    );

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
    assert!(
        matches!((plan.part(0), plan.part(2)), (Ok(Part::Done(_)), Ok(Part::Replaced(parts))) if parts == (3..5))
    );
    let count = |part| match plan.part(part).unwrap() {
        Part::Pending(checkpoint) => plan
            .model()
            .unwrap()
            .model()
            .solver()
            .resume(checkpoint)
            .count()
            .unwrap(),
        Part::Done(count) => count,
        _ => 0u64.into(),
    };
    assert_eq!(
        (0..plan.part_count()).map(count).sum::<quadrille::Count>(),
        14_200
    );
}

#[test]
fn results_that_conflict_are_refused() {
    let (folder, file) = (tempfile::tempdir().unwrap(), model("model-v1.json"));
    let plan = Plan::create(
        folder.path(),
        &file,
        file.model().solver().split(1.try_into().unwrap()).unwrap(),
    )
    .unwrap();
    let finished = |forbidden| {
        let mut last = None;
        let solver = file
            .model()
            .solver()
            .forbid(file.model().options().take(forbidden));
        solver
            .on_checkpoint(std::time::Duration::MAX, |checkpoint| {
                last = Some(checkpoint.clone())
            })
            .count()
            .unwrap();
        last.unwrap()
    };
    plan.save(0, &finished(0)).unwrap();
    plan.save(0, &finished(0)).unwrap();
    assert_eq!(plan.merge().unwrap(), Merged::Total(3u64.into()));
    assert!(
        plan.save(0, &finished(2))
            .unwrap_err()
            .to_string()
            .contains("conflicts")
    );
    assert!(
        plan.merge()
            .unwrap_err()
            .to_string()
            .contains("conflicting results for part 0")
    );
}
