//! The oracles themselves, against the verifier and the rules.

use quadrille::{Model, OptionId, Solution};
use quadrille_base::Choice;
use quadrille_testing::{Instance, Rule, check, tiny};

#[test]
fn the_oracle_finds_exactly_the_subsets_that_the_verifier_accepts() {
    check(400, tiny(), |case| {
        let instance = Instance::new(&case);
        let model = &instance.model;
        let subset = |bits: u32| {
            Vec::from_iter(
                model
                    .options()
                    .filter(|option| bits >> option.index() & 1 == 1),
            )
        };
        let mut accepted: Vec<Solution> = (0..1 << model.options().len())
            .map(subset)
            .filter(|subset| model.verify(subset).is_ok())
            .filter(|subset| {
                instance
                    .required
                    .iter()
                    .all(|option| subset.contains(option))
            })
            .filter(|subset| {
                !instance
                    .forbidden
                    .iter()
                    .any(|option| subset.contains(option))
            })
            .map(Solution::from)
            .collect();
        accepted.sort();
        assert_eq!(instance.solutions(), accepted);
        Default::default()
    });
}

#[test]
fn the_constraints_object_only_to_what_their_definitions_forbid() {
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..300 {
        let rule = Rule::random(7, &mut random);
        let mut builder = Model::builder();
        let any = builder.bounded(..);
        let options = [(); 7].map(|()| builder.option((), [any]));
        rule.add_to(&mut builder);
        let model = builder.build().unwrap();
        let subset =
            |bits: u32| Vec::from_iter(options.into_iter().filter(|it| bits >> it.0 & 1 == 1));
        let mut allowed = Vec::new();
        for chosen in (0..128).map(subset) {
            assert_eq!(
                model.verify(&chosen).is_ok(),
                rule.allows(&chosen),
                "{rule:?}"
            );
            allowed.extend(rule.allows(&chosen).then_some(chosen));
        }
        for _ in 0..30 {
            let states = [(); 7].map(|()| [None, Some(false), Some(true)][random.usize(..3)]);
            let constraint = model.problem().constraints.at(0);
            let mut objections = quadrille_base::Objections::default();
            objections.hear(constraint, &|option| states[option as usize], true);
            for chosen in &allowed {
                let has = |option| chosen.contains(&OptionId(option));
                let meets = |reason: &[Choice]| {
                    reason
                        .iter()
                        .all(|choice| has(choice.option()) != choice.is_skip())
                };
                assert!(
                    !objections.rejection.as_deref().is_some_and(meets),
                    "{rule:?}"
                );
                for implied in objections
                    .implications
                    .iter()
                    .filter(|it| meets(&it.reason))
                {
                    assert!(meets(&implied.choices), "{rule:?}");
                }
            }
        }
    }
}
