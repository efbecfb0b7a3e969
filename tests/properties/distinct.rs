//! Solutions up to symmetry, against groups and orbits that are found by brute force.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use quadrille::constraints::{Connected, Forest, Sequence, SimplePath, SingleLoop, Tree};
use quadrille::{Error, Model, Solver, Uniqueness};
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

/// Every order of some things.
fn orders(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |orders, next| {
        let with = |order: &Vec<usize>, at| [&order[..at], &[next], &order[at..]].concat();
        let longer = |order| (0..=next).map(move |at| with(order, at));
        orders.iter().flat_map(longer).collect()
    })
}

#[test]
fn a_graph_rule_has_the_symmetries_of_its_graph() {
    let pairs = Vec::from_iter((0..5).flat_map(|one| (0..one).map(move |other| [other, one])));
    let edges = prop::sample::subsequence(pairs, 4..=10);
    let reached = check(
        120,
        (edges, 0..5, any_settings()),
        |(edges, kind, settings)| {
            let mut builder = Model::builder();
            let item = builder.bounded(..);
            let drawn =
                Vec::from_iter(edges.iter().map(|&ends| (builder.option((), [item]), ends)));
            let ends = [edges[0][0], edges[3][1]];
            match kind {
                0 => builder.constraint(SingleLoop::new(drawn)),
                1 => builder.constraint(SimplePath::new(drawn, ends)),
                2 => builder.constraint(Tree::new(drawn)),
                3 => builder.constraint(Forest::new(drawn)),
                _ => builder.constraint(Connected::new(drawn)),
            };
            let model = builder.build().unwrap();
            let on_edges = |order: Vec<usize>| {
                let image = |pair: &[usize; 2]| BTreeSet::from(pair.map(|point| order[point]));
                (kind != 1 || image(&ends) == ends.into()).then_some(())?;
                let place = |edge| edges.iter().position(|&it| image(edge) == it.into());
                edges.iter().map(place).collect::<Option<Vec<_>>>()
            };
            let group = BTreeSet::from_iter(orders(5).into_iter().filter_map(on_edges));
            let generators = Vec::from_iter(group.iter().cloned());
            let subsets = (0..1 << edges.len()).map(|bits: usize| {
                let options = model.options().filter(|it| bits >> it.index() & 1 == 1);
                Solution::from(Vec::from_iter(options))
            });
            let solutions = Vec::from_iter(subsets.filter(|it| model.verify(it).is_ok()));
            let solver = || {
                let mut solver = model.solver();
                *solver.settings() = settings;
                solver
            };
            assert_eq!(solver().count_symmetries().unwrap(), group.len() as u64);
            let mut counting = solver();
            assert_eq!(counting.count().unwrap(), solutions.len() as u64);
            let firsts = orbits(solutions, &generators);
            agree(solver().generators(ids(&generators)), &firsts);
            let swap = [Vec::from_iter([1, 0].into_iter().chain(2..edges.len()))];
            let swapping = solver().generators(ids(&swap)).count_distinct();
            assert_eq!(swapping.is_ok(), group.contains(&swap[0]));
            let mut counters = agree(solver(), &firsts);
            counters += counting.statistics().counters;
            counters
        },
    );
    assert!(
        reached.quotients > 50 && reached.symmetries > 5,
        "{reached:?}"
    );
}

#[test]
fn lines_of_runs_can_be_turned_and_read_backward() {
    let model = |rows: [&[usize]; 4]| {
        let mut builder = Model::builder();
        let item = builder.bounded(..);
        let cells = [[(); 4]; 4].map(|row| row.map(|()| builder.option((), [item])));
        for (at, runs) in rows.into_iter().enumerate() {
            let runs = runs.iter().map(|&length| (length, '#'));
            builder.constraint(Sequence::runs(
                cells[at].map(|it| [(it, '#')]),
                runs.clone(),
            ));
            builder.constraint(Sequence::runs(cells.map(|row| [(row[at], '#')]), runs));
        }
        builder.build().unwrap()
    };
    // Four rooks on their board.
    let rooks = model([&[1]; 4]);
    assert_eq!(rooks.solver().count_symmetries().unwrap(), 8);
    assert_eq!(rooks.solver().count_distinct().unwrap(), 7);
    let lopsided = model([&[1, 2], &[1], &[1], &[1, 2]]);
    assert_eq!(lopsided.solver().count_symmetries().unwrap(), 2);
}

#[test]
fn unique_and_forced_go_by_the_classes_of_brute_force() {
    check(300, (orbital(), settings()), |(case, settings)| {
        let instance = case.instance();
        let firsts = orbits(instance.solutions(), &whole_group(&instance).1);
        let classes = BTreeSet::from_iter(firsts.values());
        match instance.solver(settings).unique_distinct().unwrap() {
            Uniqueness::None => assert_eq!(classes.len(), 0),
            Uniqueness::Unique(_) => assert_eq!(classes.len(), 1),
            Uniqueness::Multiple(one, other) => assert_ne!(firsts[&one], firsts[&other]),
        }
        let forced = instance.solver(settings).forced_distinct().unwrap();
        assert_eq!(forced.is_some(), !classes.is_empty());
        if let Some(forced) = forced {
            let has_all =
                |it: &(&Solution, _)| forced.always().iter().all(|own| it.0.contains(own));
            let facing = Vec::from_iter(firsts.iter().filter(has_all));
            assert_eq!(BTreeSet::from_iter(facing.iter().map(|it| it.1)), classes);
            for option in instance.model.options() {
                let times = facing.iter().filter(|it| it.0.contains(&option)).count();
                assert_eq!(forced.never().contains(&option), times == 0);
                assert_eq!(forced.always().contains(&option), times == facing.len());
            }
        }
        Counters::default()
    });
}
