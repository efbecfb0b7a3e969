//! What a plan takes, what it refuses, and what it leaves on disk.

use std::fmt::Debug;
use std::path::Path;
use std::time::Duration;

use quadrille::format::{ModelFile, Reader};
use quadrille::store::{Draft, Merged, Part, Plan, StoreError};
use quadrille::{Checkpoint, Engine, Error, Solver};

use crate::{beacons, read};

pub fn split(mut solver: Solver<'_>, parts: usize) -> Vec<Checkpoint> {
    solver.split(parts.try_into().unwrap()).unwrap()
}

pub fn pending(plan: &Plan, part: usize) -> Checkpoint {
    match plan.part(part).unwrap() {
        Part::Pending(checkpoint) => checkpoint,
        other => panic!("part {part} is {other:?}"),
    }
}

/// The last checkpoint of a count.
pub fn finished(solver: Solver<'_>) -> Checkpoint {
    let (sender, checkpoints) = std::sync::mpsc::channel();
    let keep = move |checkpoint: &Checkpoint| sender.send(checkpoint.clone()).unwrap();
    solver.on_checkpoint(Duration::MAX, keep).count().unwrap();
    checkpoints.try_iter().last().unwrap()
}

fn stopped<T: Debug>(answer: Result<T, Error>) -> Checkpoint {
    match answer {
        Err(Error::Stopped(stopped)) => stopped.checkpoint().unwrap().clone(),
        other => panic!("not stopped: {other:?}"),
    }
}

fn beacons_file(n: usize) -> ModelFile {
    ModelFile::from_model(&beacons(n), |_| None)
}

fn create(folder: &Path, file: &ModelFile, parts: usize) -> Plan {
    Plan::create(folder, file, split(file.model().solver(), parts)).unwrap()
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T, StoreError>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn results_that_conflict_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = read(include_str!("../fixtures/model-v1.json"));
    let solver = || file.model().solver();
    let plan = create(folder.path(), &file, 1);
    let result = finished(solver().resume(pending(&plan, 0)));
    plan.save(0, &result).unwrap();
    plan.save(0, &result).unwrap();
    assert_eq!(plan.merge().unwrap(), Merged::Total(3u64.into()));

    // Half of a part, split off behind the plan's back, looks like that part late in its count.
    let file = beacons_file(10);
    let solver = || file.model().solver();
    let plan = create(&folder.path().join("other"), &file, 1);
    let whole = pending(&plan, 0);
    let half = split(solver().resume(whole.clone()), 2).remove(0);
    plan.save(0, &finished(solver().resume(whole))).unwrap();
    assert_refused(plan.save(0, &finished(solver().resume(half))), "conflicts");
    assert_refused(plan.merge(), "conflicting results for part 0");
}

#[test]
fn a_checkpoint_from_elsewhere_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = beacons_file(12);
    let solver = || file.model().solver();
    let mut plan = create(folder.path(), &file, 2);
    let before = pending(&plan, 0);
    let assuming = || solver().forbid(file.model().options().take(1));
    let other_part = solver().resume(pending(&plan, 1));
    for (checkpoint, cause) in [
        (finished(beacons(4).solver()), "another model"),
        (
            stopped(beacons(4).solver().node_limit(0).count()),
            "another model",
        ),
        (
            stopped(solver().node_limit(0).minimize()),
            "another question",
        ),
        (
            stopped(solver().node_limit(0).for_each(|_| {})),
            "another question",
        ),
        (finished(assuming()), "other required or forbidden"),
        (stopped(solver().node_limit(0).count()), "another part"),
        (stopped(other_part.node_limit(100).count()), "another part"),
    ] {
        assert_refused(plan.save(0, &checkpoint), cause);
        assert_refused(plan.replace(0, vec![checkpoint]), cause);
    }
    assert_refused(plan.replace(0, vec![before.clone(); 2]), "overlap");
    assert_eq!(pending(&Plan::open(folder.path()).unwrap(), 0), before);
}

#[test]
fn a_result_is_saved_only_under_its_own_part() {
    let folder = tempfile::tempdir().unwrap();
    let file = beacons_file(10);
    let solver = || file.model().solver();
    let mut plan = create(folder.path(), &file, 2);
    let result = |plan: &Plan, part| {
        let result = finished(solver().resume(pending(plan, part)));
        // It may have come from another machine, and been resumed again.
        let text = serde_json::to_string(&result).unwrap();
        finished(solver().resume(serde_json::from_str(&text).unwrap()))
    };
    let [first, second] = [0, 1].map(|part| result(&plan, part));
    assert_refused(plan.save(0, &second), "another part");
    assert_refused(plan.save(1, &first), "another part");
    assert_refused(plan.save(1, &finished(solver())), "another part");
    let idle = split(solver().resume(second.clone()), 2).remove(1);
    assert_refused(
        plan.save(1, &finished(solver().resume(idle))),
        "another part",
    );

    let halves = split(solver().resume(pending(&plan, 1)), 2);
    let half = plan.replace(1, halves).unwrap().start;
    assert_refused(plan.save(1, &result(&plan, half)), "took its place");
    assert_refused(plan.save(half, &second), "another part");

    plan.save(0, &first).unwrap();
    plan.save(1, &second).unwrap();
    assert_eq!(plan.merge().unwrap(), Merged::Total(724u64.into()));
}

#[test]
fn a_plan_is_made_only_of_the_parts_of_one_count() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("plan");
    let file = beacons_file(10);
    let solver = || file.model().solver();
    let assuming = solver().forbid(file.model().options().take(1));
    let halves = split(solver(), 2);
    let whole = stopped(solver().node_limit(0).count());
    for (parts, cause) in [
        (vec![], "from 1 to"),
        (split(beacons(9).solver(), 2), "another model"),
        (
            vec![stopped(solver().node_limit(0).minimize())],
            "another question",
        ),
        (
            vec![halves[0].clone(), split(assuming, 2).remove(1)],
            "other required",
        ),
        (vec![halves[0].clone(), halves[0].clone()], "overlap"),
        (vec![halves[0].clone(), whole.clone()], "overlap"),
        (vec![whole, halves[0].clone()], "overlap"),
    ] {
        assert_refused(Plan::create(&folder, &file, parts), cause);
        assert!(!folder.exists());
    }
}

#[test]
fn a_part_takes_every_checkpoint_of_its_own() {
    let bounded = "2|a 1:3|b c | x\n".to_owned() + &"a b x:1\na\nb x:2\nb c\nc\na c x\n".repeat(4);
    for file in [beacons_file(10), read(bounded)] {
        for (engine, threads) in [(Engine::Links, 1), (Engine::Bitset, 1), (Engine::Auto, 3)] {
            let folder = tempfile::tempdir().unwrap();
            let mut plan = create(folder.path(), &file, 2);
            let resume = |plan: &Plan, part| {
                let solver = file.model().solver().engine(engine).threads(threads);
                solver.resume(pending(plan, part))
            };
            for part in 0..4 {
                if part == 1 {
                    plan.replace(1, split(resume(&plan, 1), 2)).unwrap();
                    continue;
                }
                let save = |checkpoint: &_| plan.save(part, checkpoint).unwrap();
                let step = |nodes| {
                    let solver = resume(&plan, part).node_limit(nodes);
                    solver.on_checkpoint(Duration::MAX, save).count().is_ok()
                };
                assert!((3..40).any(|power| step(1 << power)));
            }
            assert_eq!(plan.merge().unwrap(), Merged::Total(file.model().count()));
        }
    }
}

#[test]
fn parts_resume_on_the_model_that_was_split_as_on_its_copy() {
    let folder = tempfile::tempdir().unwrap();
    let matrix = "x,a,y,b\n1,1,0,0\n0,1,0,0\n0,0,1,1\n".as_bytes();
    let file = Reader::new().secondary(["x", "y"]).read(matrix).unwrap();
    let plan = create(folder.path(), &file, 1);
    for file in [file, plan.model().unwrap()] {
        let solver = file.model().solver().resume(pending(&plan, 0));
        assert_eq!(*finished(solver).found(), 2);
    }
}

#[test]
fn a_draft_that_is_stopped_or_fails_leaves_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("new/plan");
    let file = beacons_file(10);
    let parts = split(file.model().solver(), 3);
    let draft = || Draft::new(&folder, &file, parts.clone()).unwrap();
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().count();
    for stop_at in 0..6 {
        let mut checks = 0..;
        let written = draft().write_until(|| checks.next() == Some(stop_at));
        assert!(written.unwrap().is_none());
        assert_eq!(entries(scratch.path()), 0);
    }
    assert!(
        draft()
            .attach("parts-0/x", "")
            .write_until(|| false)
            .is_err()
    );
    assert_eq!(entries(scratch.path()), 0);

    let plan = draft().write_until(|| false).unwrap().unwrap();
    let before = entries(&folder);
    let halves = split(file.model().solver().resume(pending(&plan, 0)), 2);
    let again = || Draft::replacing(&plan, 0, halves.clone()).unwrap();
    assert!(again().write_until(|| true).unwrap().is_none());
    assert_eq!(entries(&folder), before);

    let late = again().attach("late.txt", "too late");
    again().write_until(|| false).unwrap();
    assert!(late.write_until(|| false).is_err());
    assert_eq!(entries(&folder), before + 1);
}

#[test]
fn many_parts_share_a_file_in_which_damage_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let plan = create(folder.path(), &beacons_file(6), 500);
    let batch = folder.path().join("parts-0");
    assert_eq!(std::fs::read_dir(&batch).unwrap().count(), 3);
    assert!(plan.part(499).is_ok());

    let index = std::fs::read(batch.join("index.txt")).unwrap();
    std::fs::write(batch.join("index.txt"), &index[16..]).unwrap();
    assert_refused(plan.part(7), "of part 8");
    assert_refused(plan.part(499), "damaged");
    std::fs::write(batch.join("parts.jsonl"), "{").unwrap();
    assert_refused(plan.part(7), "damaged");
}

#[test]
fn savers_in_one_folder_do_not_clear_each_others_files() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = finished(beacons(4).solver());
    let save = |name| (0..50).for_each(|_| checkpoint.save(folder.path().join(name)).unwrap());
    std::thread::scope(|scope| {
        for name in ["a", "a", "b", "c"] {
            scope.spawn(move || save(name));
        }
    });
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}
