//! Assumptions about colors.

use proptest::collection::vec;
use proptest::prelude::*;
use quadrille::{Entry, Error, Item, Model, ModelBuilder, OptionId};

use crate::plans::split;
use crate::seeded;

/// With two secondary items. Half the time, the options of one primary item all color the first.
fn random_model(seed: u64) -> (Model<()>, Vec<Item>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let secondaries = builder.secondaries(2);
    let primaries = [(); 3].map(|()| builder.bounded(random.usize(..2)..=random.usize(1..4)));
    let always_colors = random.bool();
    for _ in 0..random.usize(4..10) {
        let primary = random.usize(..3);
        let mut entries = vec![primaries[primary].weighted(1 + random.usize(..5) / 4)];
        for (at, &item) in secondaries.iter().enumerate() {
            let uses = [item.colored(0), item.colored(1), Entry::from(item)];
            let must_color = always_colors && primary == 0 && at == 0;
            entries.extend(uses.get(random.usize(..if must_color { 2 } else { 6 })));
        }
        builder.option_with_cost((), entries, random.i64(-3..9));
    }
    (builder.build().unwrap(), secondaries)
}

fn check(model: &Model<()>, required: &[(Item, usize)], forbidden: &[(Item, usize)]) {
    let all = || model.options().flat_map(|option| model.entries(option));
    let is_unknown = |pair: &&(Item, usize)| all().all(|entry| entry.color() != Some(pair.1));
    if let Some(&(item, color)) = required.iter().chain(forbidden).find(is_unknown) {
        let solver = model.solver().require_colors(required.to_vec());
        let count = solver.forbid_colors(forbidden.to_vec()).count();
        return assert_eq!(count, Err(Error::UnknownColor(item, color)));
    }
    let gives = |solution: &[OptionId], &(item, color): &(Item, usize)| {
        let mut entries = solution.iter().flat_map(|&option| model.entries(option));
        entries.any(|entry| entry == item.colored(color))
    };
    let subset = |bits: usize| {
        model
            .options()
            .filter(move |id| bits >> id.index() & 1 == 1)
    };
    let subsets = (0..1 << model.options().len()).map(|bits| Vec::from_iter(subset(bits)));
    let mut expected = Vec::from_iter(subsets.filter(|options| {
        model.verify(options).is_ok()
            && required.iter().all(|color| gives(options, color))
            && !forbidden.iter().any(|color| gives(options, color))
    }));
    expected.sort();

    let (early, late) = required.split_at(required.len() / 2);
    let solver = || {
        let solver = model.solver().require_colors(early.to_vec());
        let solver = solver.forbid_colors(forbidden.to_vec());
        solver.require_colors(late.to_vec())
    };
    let mut found = Vec::from_iter(solver().solutions().map(|found| found.unwrap().to_vec()));
    found.sort();
    assert_eq!(found, expected);

    let parts = split(solver(), 2).into_iter();
    let counts = parts.map(|part| solver().resume(part).count().unwrap());
    assert_eq!(counts.sum::<quadrille::Count>(), expected.len() as u64);

    let cost = |options: &Vec<_>| options.iter().map(|&id| model.cost(id)).sum::<i64>();
    let best = solver().minimize().unwrap();
    assert_eq!(
        best.map(|best| best.cost()),
        expected.iter().map(cost).min()
    );

    let explanation = solver().explain().unwrap();
    assert_eq!(explanation.is_some(), expected.is_empty());
    for explanation in explanation.iter() {
        let points = explanation
            .certificate()
            .into_iter()
            .flat_map(|found| found.points());
        let mut items = explanation.items().iter().chain(points.map(|pair| &pair.0));
        assert!(items.all(|item| item.index() < model.items().len()));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// No option gives the color 2.
    #[test]
    fn colors_select_the_solutions_of_brute_force(
        seed: u64,
        required in vec((0..2usize, 0..9usize), 0..3),
        forbidden in vec((0..2usize, 0..9usize), 0..2),
    ) {
        let (model, items) = random_model(seed);
        let color = |(at, color): (usize, usize)| (items[at], color / 4);
        let required = Vec::from_iter(required.into_iter().map(color));
        let forbidden = Vec::from_iter(forbidden.into_iter().map(color));
        check(&model, &required, &forbidden);
    }
}

#[test]
fn a_color_that_some_item_always_decides_is_only_forbidden_options() {
    let mut builder = Model::builder();
    let door = builder.primary();
    let paint = builder.secondary();
    let options = [0, 1].map(|color| builder.option((), [door.into(), paint.colored(color)]));
    let model = builder.build().unwrap();
    let part = split(model.solver().require_colors([(paint, 1)]), 1).remove(0);
    let mut plain = model.solver().forbid([options[0]]).resume(part);
    assert_eq!(plain.count().unwrap(), 1);
}

#[test]
fn a_color_of_a_primary_or_foreign_item_is_refused() {
    let (model, _) = random_model(0);
    let primary = model.items().next_back().unwrap();
    let foreign = ModelBuilder::<()>::new().secondary();
    for item in [primary, foreign] {
        let refusal = Err(Error::NotSecondary(item));
        assert_eq!(model.solver().require_colors([(item, 0)]).count(), refusal);
        assert_eq!(model.solver().forbid_colors([(item, 0)]).count(), refusal);
    }
}
