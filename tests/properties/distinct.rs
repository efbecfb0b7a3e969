//! Solutions up to symmetry, against groups and orbits that are found by brute force.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use quadrille::{Error, Model, Solver};
use quadrille_base::{Counters, OptionId, Solution};
use quadrille_search::Settings;
use quadrille_testing::{Instance, check, orbital, settings};

/// All that a renaming of items and colors cannot change, with the options named by `names` and the
/// others left out.
fn outline(instance: &Instance, names: &[Option<usize>]) -> impl PartialEq + use<> {
    let model = &instance.model;
    let mut options = BTreeMap::new();
    let mut items = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
    for option in model.options() {
        let Some(name) = names[option.index()] else {
            continue;
        };
        let assumed = [&instance.required, &instance.forbidden].map(|list| list.contains(&option));
        options.insert(name, (model.cost(option), assumed));
        for entry in model.entries(option) {
            let colors = items.entry(entry.item()).or_default();
            let holders = colors.entry(entry.color()).or_default();
            holders.insert((name, entry.weight()));
        }
    }
    let mut items = Vec::from_iter(items.into_iter().map(|(item, colors)| {
        let colors = colors.into_iter().map(|(color, of)| (color.is_some(), of));
        let bounds = model.bounds(item).map(|bounds| bounds.into_inner());
        (bounds, BTreeSet::from_iter(colors))
    }));
    items.sort();
    (options, items)
}

/// A symmetry whose first images are `images`, by trying every way to go on.
fn symmetry_from(instance: &Instance, images: &[usize]) -> Option<Vec<usize>> {
    let count = instance.model.options().len();
    let own = Vec::from_iter((0..count).map(|option| (option < images.len()).then_some(option)));
    let source = |option| images.iter().position(|&image| image == option);
    if outline(instance, &own) != outline(instance, &Vec::from_iter((0..count).map(source))) {
        return None;
    }
    if images.len() == count {
        return Some(images.to_vec());
    }
    let mut unused = (0..count).filter(|image| !images.contains(image));
    unused.find_map(|image| symmetry_from(instance, &[images, &[image]].concat()))
}

/// The order of the whole group, and a symmetry for each first option moved and each of its images.
fn whole_group(instance: &Instance) -> (u128, Vec<Vec<usize>>) {
    let count = instance.model.options().len();
    let mut order = 1;
    let mut generators = Vec::new();
    for option in 0..count {
        let before = generators.len();
        generators.extend((option + 1..count).filter_map(|image| {
            symmetry_from(instance, &Vec::from_iter((0..option).chain([image])))
        }));
        order *= (1 + generators.len() - before) as u128;
    }
    (order, generators)
}

/// The least solution of each solution's orbit.
fn orbits(solutions: Vec<Solution>, generators: &[Vec<usize>]) -> BTreeMap<Solution, Solution> {
    let mut firsts = BTreeMap::new();
    for first in solutions {
        let mut pending = Vec::from_iter((!firsts.contains_key(&first)).then(|| first.clone()));
        while let Some(solution) = pending.pop() {
            if firsts.insert(solution.clone(), first.clone()).is_none() {
                for images in generators {
                    let image = |option: &OptionId| OptionId::from_index(images[option.index()]);
                    pending.push(Vec::from_iter(solution.iter().map(image)).into());
                }
            }
        }
    }
    firsts
}

fn agree(mut solver: Solver<'_>, firsts: &BTreeMap<Solution, Solution>) -> Counters {
    let expected = Vec::from_iter(BTreeSet::from_iter(firsts.values()));
    assert_eq!(solver.count_distinct().unwrap(), expected.len() as u64);
    let counters = solver.statistics().counters;
    let solutions = solver.distinct_solutions();
    let mut listed = Vec::from_iter(solutions.map(|solution| &firsts[&solution.unwrap()]));
    listed.sort();
    assert_eq!(listed, expected);
    counters
}

/// With little memory, only the smallest groups are left to Burnside's lemma.
fn any_settings() -> impl Strategy<Value = Settings> {
    let memory = prop_oneof![Just(1 << 30), 0..200usize];
    (settings(), memory).prop_map(|(settings, memory)| Settings { memory, ..settings })
}

fn ids(generators: &[Vec<usize>]) -> impl Iterator<Item = impl Iterator<Item = OptionId>> {
    let ids = |images| <[_]>::iter(images).copied().map(OptionId::from_index);
    generators.iter().map(Vec::as_slice).map(ids)
}

#[test]
fn the_whole_group_has_the_order_and_the_orbits_of_brute_force() {
    let reached = check(500, (orbital(), any_settings()), |(case, settings)| {
        let instance = case.instance();
        let (order, generators) = whole_group(&instance);
        let mut solver = instance.solver(settings);
        assert_eq!(solver.count_symmetries().unwrap().to_u128(), Some(order));
        let mut generated = instance.solver(settings).generators(ids(&generators));
        assert_eq!(generated.count_symmetries().unwrap().to_u128(), Some(order));
        let firsts = orbits(instance.solutions(), &generators);
        agree(generated, &firsts);
        agree(solver, &firsts)
    });
    assert!(
        reached.quotients > 100 && reached.repeats > 100,
        "{reached:?}"
    );
}

#[test]
fn generators_have_the_orbits_of_brute_force_or_are_refused() {
    let cases = (orbital(), any_settings(), any::<u64>());
    check(300, cases, |(case, settings, seed)| {
        let instance = case.instance();
        let mut random = fastrand::Rng::with_seed(seed);
        let (_, all) = whole_group(&instance);
        let count = instance.model.options().len();
        let product = |_| {
            let factors = all.iter().filter(|_| random.bool());
            factors.fold(Vec::from_iter(0..count), |images, factor| {
                images.into_iter().map(|image| factor[image]).collect()
            })
        };
        let mut generators = Vec::from_iter((0..seed % 3).map(product));
        let firsts = orbits(instance.solutions(), &generators);
        let solver = instance.solver(settings).generators(ids(&generators));
        let counters = agree(solver, &firsts);

        let mut stray = Vec::from_iter(0..count);
        stray.swap(random.usize(..count), random.usize(..count));
        let is_symmetry = symmetry_from(&instance, &stray).is_some();
        generators.push(stray);
        let mut solver = instance.solver(settings).generators(ids(&generators));
        match solver.count_distinct() {
            Err(Error::BadGenerator(bad)) if !is_symmetry => {
                assert_eq!(bad.index(), generators.len() - 1);
            }
            outcome => assert!(outcome.is_ok() && is_symmetry, "{outcome:?}"),
        }
        counters
    });
}

/// Disjoint cycles of options, in which refinement alone tells no vertex from another.
#[test]
fn a_regular_model_has_its_whole_group() {
    let mut builder = Model::builder();
    for length in [6, 3, 4, 3, 6, 3] {
        let items = builder.primaries(length);
        for index in 0..length {
            builder.option((), [items[index], items[(index + 1) % length]]);
        }
    }
    let order = builder.build().unwrap().solver().count_symmetries();
    assert_eq!(order.unwrap(), (12 * 12 * 2) * (6 * 6 * 6 * 6) * 8);
}
