use proptest::prelude::*;
use quadrille_base::{Counters, Ledger, OptionId, Pace, Question, Solution};
use quadrille_core::Model;
use quadrille_testing::{HASTY, Instance, Rule, Spelled, chain, check, learnable, tiny};

use super::beliefs::Beliefs;
use super::guide::{Guide, Next};
use super::learner::{Learner, Step};
use super::literal::Literal;

fn learner_of(instance: &Instance, copy: usize) -> Option<Box<Learner>> {
    let problem = instance.model.problem();
    Learner::new(
        problem,
        Question::Find,
        &instance.assumptions(),
        HASTY,
        0,
        copy,
    )
}

/// Per literal: whether it holds in a solution.
fn values_in(instance: &Instance, solution: &Solution) -> Vec<bool> {
    let mut learner = learner_of(instance, 0).unwrap();
    let propagator = &mut learner.propagator;
    for (option, taken) in instance.model.options().zip(&learner.options) {
        let literal = taken.signed(solution.contains(&option));
        assert!(!propagator.trail.fails(literal));
        if propagator.trail.is_open(literal) {
            propagator.trail.decide(literal);
        }
    }
    assert!(propagator.propagate().is_ok());
    let trail = &propagator.trail;
    assert_eq!(trail.literals.len(), trail.variables());
    let literals = (0..2 * trail.variables() as u32).map(Literal);
    literals.map(|literal| trail.holds(literal)).collect()
}

/// Lists the solutions, and checks after each step that no clause rules out one yet to come.
fn list_with_every_clause_checked(instance: &Instance, copy: usize) -> Counters {
    let all = instance.solutions();
    let mut ledger = Ledger::default();
    let Some(mut learner) = learner_of(instance, copy) else {
        assert_eq!(all, []);
        return ledger.counters;
    };
    if all.len() > 60 {
        return ledger.counters;
    }
    let with_values = |solution: &Solution| (solution.clone(), values_in(instance, solution));
    let mut left = Vec::from_iter(all.iter().map(with_values));
    let mut last_state = None;
    loop {
        match learner.step(&mut ledger) {
            Step::Going => {}
            Step::Refuted => break,
            Step::Solved => {
                let solution = Solution::from(&Vec::from_iter(learner.taken().map(OptionId))[..]);
                let position = left.iter().position(|(other, _)| *other == solution);
                left.swap_remove(position.expect("it is a solution, and a new one"));
                learner.block();
            }
        }
        // Clauses that no analysis makes are looked for in the store, at the slower rate.
        let trail = &learner.propagator.trail;
        let fixed = &trail.literals[..trail.length_at(0)];
        let mut clauses = Vec::from_iter(fixed.iter().map(|&unit| vec![unit]));
        clauses.extend(Some(learner.analyzer.clause.clone()).filter(|it| !it.is_empty()));
        let state = ledger.counters.reductions + ledger.counters.objections;
        if last_state.replace(state) != Some(state) {
            clauses.extend(learner.propagator.clauses.all());
        }
        for clause in clauses {
            let holds_in = |values: &[bool]| clause.iter().any(|it| values[it.index()]);
            assert!(
                left.iter().all(|(_, values)| holds_in(values)),
                "{clause:?}"
            );
        }
    }
    assert!(left.is_empty());
    ledger.counters
}

#[test]
fn every_learned_clause_holds_in_every_solution_of_brute_force() {
    let reached = check(300, (learnable(), 0..4usize), |(case, copy)| {
        list_with_every_clause_checked(&Instance::new(&case), copy)
    });
    assert!(reached.conflicts >= 3000, "{reached:?}");
    assert!(reached.reductions >= 100, "{reached:?}");
    assert!(reached.conjectures >= 20, "{reached:?}");
    assert!(reached.vivified >= 20, "{reached:?}");
}

#[test]
fn every_clause_learned_from_constraints_holds_in_every_solution_of_brute_force() {
    let cases = prop_oneof![tiny(), chain()];
    let reached = check(900, (cases, 0..4usize), |(case, copy)| {
        list_with_every_clause_checked(&Instance::constrained(&case), copy)
    });
    // Only the user's own constraints object. The built-in rules force options and conflicts.
    assert!(reached.objections >= 100, "{reached:?}");
    assert!(reached.conflicts >= 300, "{reached:?}");
}

#[test]
fn every_clause_learned_from_sequences_holds_in_every_solution_of_brute_force() {
    let reached = check(100, any::<u64>(), |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = Model::builder();
        let any = builder.bounded(..);
        let options = [(); 12].map(|()| builder.option((), [any]));
        let planted = Vec::from_iter(options.into_iter().filter(|_| random.bool()));
        let drawn = (0..).map(|draw| {
            let some = Vec::from_iter((0..5).map(|_| options[random.usize(..12)]));
            Rule::Sequence(match draw % 4 {
                0 => Spelled::random(&some, &mut random),
                _ => Spelled::parity(&some, random.usize(..2)),
            })
        });
        let rules = Vec::from_iter(drawn.filter(|rule| rule.allows(&planted)).take(10));
        rules.iter().for_each(|rule| rule.add_to(&mut builder));
        let instance = Instance {
            model: builder.build().unwrap(),
            required: Vec::new(),
            forbidden: Vec::new(),
            rules,
        };
        list_with_every_clause_checked(&instance, seed as usize % 4)
    });
    assert!(reached.conflicts >= 200, "{reached:?}");
}

#[test]
fn reinforcement_comes_near_to_completing_a_latin_square() {
    const SIDE: usize = 15;
    let mut random = fastrand::Rng::with_seed(1);
    let mut builder = Model::builder();
    let [cells, rows, columns] = [(); 3].map(|()| builder.primaries(SIDE * SIDE));
    for (cell, &item) in cells.iter().enumerate() {
        let (row, column) = (cell / SIDE, cell % SIDE);
        for symbol in (0..SIDE).filter(|&it| it == (row + column) % SIDE || random.u8(..3) == 0) {
            builder.option(
                (),
                [
                    item,
                    rows[SIDE * row + symbol],
                    columns[SIDE * column + symbol],
                ],
            );
        }
    }
    let model = builder.build().unwrap();
    let learner = Learner::new(model.problem(), Question::Find, &[], HASTY, 0, 0).unwrap();
    let beliefs = Beliefs::new(model.problem(), &learner.options).unwrap();
    let mut guide = Guide::new(beliefs, Pace::DEFAULT, random);
    while matches!(guide.next(&learner.propagator.trail), Some(Next::Wait)) {}
    assert!(guide.is_near());
}
