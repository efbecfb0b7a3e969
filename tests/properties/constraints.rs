//! Every query, on models with constraints of the user's own.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use quadrille::{CheckpointMismatch, Error, Model, Uniqueness};
use quadrille_base::{Constraint, Count, Partial, Solution};
use quadrille_search::{Policy, Techniques};
use quadrille_testing::{Instance, chain, check, settings, symmetric, tiny};

use super::queries::least_costs;

#[test]
fn every_query_obeys_constraints() {
    let cases = prop_oneof![tiny(), chain(), symmetric()];
    let reached = check(
        500,
        (cases, settings(), 1..30u64),
        |(case, settings, nodes)| {
            let instance = Instance::constrained(&case);
            let all = instance.solutions();
            let solver = || instance.solver(settings);
            assert_eq!(solver().count().unwrap(), all.len() as u64);
            let mut listed = Vec::from_iter(solver().solutions().map(Result::unwrap));
            listed.sort();
            assert_eq!(listed, all);
            assert!(all.iter().all(|it| instance.model.verify(it).is_ok()));

            let mut finder = solver();
            match finder.unique().unwrap() {
                Uniqueness::None => assert_eq!(all, []),
                Uniqueness::Unique(only) => assert_eq!(all, [only]),
                Uniqueness::Multiple(one, other) => {
                    assert!(all.contains(&one) && all.contains(&other))
                }
            }
            let cheapest = solver().cheapest(3).unwrap();
            let costs = Vec::from_iter(cheapest.iter().map(|found| found.cost()));
            assert_eq!(costs, least_costs(&instance, &all, 3));
            let samples = Vec::from_iter(solver().samples().take(3).map(Result::unwrap));
            assert_eq!(samples.is_empty(), all.is_empty());
            assert!(samples.iter().all(|sample| all.contains(sample)));
            let by_option = solver().count_by_option().unwrap();
            let holders = |option| all.iter().filter(|it| it.contains(&option)).count() as u64;
            assert!(
                by_option
                    .iter()
                    .all(|(option, count)| *count == holders(option))
            );
            let held_by = |count| {
                let options = instance.model.options();
                Vec::from_iter(options.filter(|&option| holders(option) == count))
            };
            let forced = solver().forced().unwrap();
            assert_eq!(
                forced.map(|it| (it.always().to_vec(), it.never().to_vec())),
                (!all.is_empty()).then(|| (held_by(all.len() as u64), held_by(0)))
            );
            let estimate = solver().estimate(Duration::from_secs(3600)).unwrap();
            assert_eq!(*estimate.exact().unwrap(), all.len() as u64);

            let mut stopping = solver().node_limit(nodes);
            if let Err(Error::Stopped(stopped)) = stopping.count() {
                let mut resumed = solver().resume(stopped.checkpoint().unwrap().clone());
                let parts = resumed.split(3.try_into().unwrap()).unwrap().into_iter();
                let counts = parts.map(|part| solver().resume(part).count().unwrap());
                assert_eq!(counts.fold(Count::ZERO, |a, b| a + b), all.len() as u64);
            }
            let mut counters = finder.statistics().counters;
            counters += stopping.statistics().counters;
            counters
        },
    );
    assert!(reached.objections > 500, "{reached:?}");
}

#[test]
fn an_explanation_is_irreducible_under_constraints() {
    check(400, (tiny(), settings()), |(case, settings)| {
        let mut instance = Instance::constrained(&case);
        let explanation = instance.solver(settings).explain().unwrap();
        assert_eq!(explanation.is_some(), instance.solutions().is_empty());
        if let Some(explanation) = explanation {
            instance.required = explanation.required().to_vec();
            let items = explanation.items();
            assert!(!instance.is_solvable(items));
            for spared in 0..items.len() {
                assert!(instance.is_solvable(&[&items[..spared], &items[spared + 1..]].concat()));
            }
        }
        Default::default()
    });
}

/// Rejects everything or nothing, under a name or none.
struct Named(Option<&'static str>, bool);

impl Constraint for Named {
    fn check(&self, partial: &mut Partial<'_>) {
        if self.1 {
            partial.reject([]);
        }
    }

    fn identity(&self) -> Option<Vec<u8>> {
        self.0.map(Vec::from)
    }
}

fn coins(constraint: Option<Named>) -> Model<()> {
    let mut builder = Model::builder();
    for coin in builder.primaries(4) {
        builder.option((), [coin]);
        builder.option((), [coin]);
    }
    constraint.into_iter().for_each(|it| builder.constraint(it));
    builder.build().unwrap()
}

#[test]
fn a_checkpoint_resumes_only_under_constraints_of_the_same_identity() {
    let models = [Some("a"), Some("b"), Some("")].map(|name| coins(Some(Named(name, false))));
    let models = Vec::from_iter(models.into_iter().chain([coins(None)]));
    for (index, model) in models.iter().enumerate() {
        let start = model
            .solver()
            .split(1.try_into().unwrap())
            .unwrap()
            .remove(0);
        for (other_index, other) in models.iter().enumerate() {
            let expected = match index == other_index {
                true => Ok(Count::from(16u64)),
                false => Err(Error::WrongCheckpoint(CheckpointMismatch::Model)),
            };
            assert_eq!(other.solver().resume(start.clone()).count(), expected);
        }
    }
}

#[test]
fn a_constraint_with_no_identity_allows_no_checkpoint() {
    let model = coins(Some(Named(None, false)));
    let refusal = Some(Error::NoIdentity);
    let plain = coins(None)
        .solver()
        .split(1.try_into().unwrap())
        .unwrap()
        .remove(0);
    assert_eq!(model.solver().resume(plain).count().err(), refusal);
    assert_eq!(model.solver().split(2.try_into().unwrap()).err(), refusal);
    let mut saving = model.solver().on_checkpoint(Duration::ZERO, |_| {});
    assert_eq!(saving.count().err(), refusal);
    let Err(Error::Stopped(stopped)) = model.solver().node_limit(0).count() else {
        panic!("it has no nodes to spend");
    };
    assert_eq!(stopped.checkpoint(), None);
    let mut solutions = model.solver().solutions();
    let all = BTreeSet::<Solution>::from_iter(solutions.by_ref().map(Result::unwrap));
    assert_eq!((all.len(), solutions.checkpoint()), (16, None));
}

#[test]
fn a_rejected_cover_is_no_solution_to_the_verifier() {
    let cover = coins(None).first().unwrap();
    let error = coins(Some(Named(None, true))).verify(&cover).unwrap_err();
    assert_eq!(error.to_string(), "a constraint rejects these options");
}

#[test]
fn a_file_made_from_a_model_keeps_its_constraints_and_cannot_be_written() {
    use quadrille::format::{ModelFile, Target};

    let file = ModelFile::from_model(&coins(Some(Named(Some("a"), true))), |()| None);
    assert_eq!(file.model().count(), 0);
    let error = file.export(Target::Json).unwrap_err();
    assert!(error.to_string().contains("constraints"));
    let parts = file.model().solver().split(1.try_into().unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let error =
        quadrille::store::Plan::create(folder.path().join("plan"), &file, parts).unwrap_err();
    assert!(error.to_string().contains("constraints"));
}

/// With little else to tell them apart, most keys differ only in what is left of the rules.
#[test]
fn the_memo_knows_what_is_left_of_rules() {
    let reached = check(300, any::<u64>(), |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = quadrille::Model::builder();
        for _ in 0..5 {
            let item = builder.bounded(usize::from(random.bool())..=1);
            (0..2).for_each(|_| _ = builder.option((), [item]));
        }
        let rules = Vec::from_iter(
            (0..random.usize(1..3)).map(|_| quadrille_testing::Rule::random(10, &mut random)),
        );
        rules.iter().for_each(|rule| rule.add_to(&mut builder));
        let mut instance = Instance::of(builder.build().unwrap());
        instance.rules = rules;
        let mut solver = instance.model.solver();
        solver.settings().techniques = Techniques {
            memo: Policy::Percent(100),
            ..Techniques::NONE
        };
        assert_eq!(solver.count().unwrap(), instance.solutions().len() as u64);
        solver.statistics().counters
    });
    assert!(reached.memo_hits > 200, "{reached:?}");
}
