//! Solutions up to symmetry, where the group or the count is far too large to go through.

use quadrille::constraints::{Constraint, Partial};
use quadrille::{Count, Error, Model, OptionId};

fn factorial(n: u64) -> Count {
    (1..=n).fold(Count::from(1u64), |product, n| product * Count::from(n))
}

/// The graphs on some vertices, each of whose degrees lies in a range.
fn graphs(vertices: usize, degrees: std::ops::RangeInclusive<usize>) -> Model<()> {
    let mut builder = Model::builder();
    let items = Vec::from_iter((0..vertices).map(|_| builder.bounded(degrees.clone())));
    for (index, &one) in items.iter().enumerate() {
        for &other in &items[..index] {
            builder.option((), [one, other]);
        }
    }
    builder.build().unwrap()
}

/// Dominoes on a board, each placement once for each of some labels, or else that many times.
fn dominoes(side: usize, copies: usize, is_labeled: bool) -> Model<()> {
    let mut builder = Model::builder();
    let cells = builder.primaries(side * side);
    let labels = builder.primaries(if is_labeled { copies } else { 0 });
    for copy in 0..copies {
        for cell in 0..side * side {
            let right = Some(cell + 1).filter(|next| next % side > 0);
            for other in right.into_iter().chain([cell + side]) {
                if let Some(other) = cells.get(other) {
                    builder.option(
                        (),
                        [&cells[cell], other].into_iter().chain(labels.get(copy)),
                    );
                }
            }
        }
    }
    builder.build().unwrap()
}

#[track_caller]
fn assert_classes(model: &Model<()>, classes: usize) {
    assert_eq!(model.solver().count_distinct().unwrap(), classes as u64);
    let solutions = model.solver().distinct_solutions().map(Result::unwrap);
    let verified = solutions.inspect(|solution| model.verify(solution).unwrap());
    assert_eq!(verified.count(), classes);
}

#[test]
fn huge_groups_give_the_known_numbers_of_graphs() {
    let matchings = graphs(24, 1..=1);
    assert_eq!(matchings.solver().count_symmetries(), Ok(factorial(24)));
    assert_classes(&matchings, 1);
    // The partitions of 20 into cycles of at least 3.
    assert_classes(&graphs(20, 2..=2), 49);
    assert_classes(&graphs(10, 3..=3), 21);
    assert_classes(&graphs(6, 0..=5), 156);
}

#[test]
fn a_group_of_middling_size_comes_to_burnside_in_the_end() {
    // Eight colors on a path of 60 vertices, where the classes are far too many to visit. Two alike
    // items double the group.
    let mut builder = Model::builder();
    for item in builder.primaries(2) {
        builder.option((), [item]);
    }
    let edges = Vec::from_iter((0..61).map(|_| builder.secondaries(8)));
    for (index, vertex) in builder.primaries(60).into_iter().enumerate() {
        for (&left, &right) in edges[index].iter().zip(&edges[index + 1]) {
            builder.option_with_cost((), [vertex, left, right], index as i64);
        }
    }
    // The partitions of 59 things into at most 7 sets.
    let mut partitions = vec![Count::ZERO; 8];
    partitions[0] = Count::from(1u64);
    for _ in 0..59 {
        for sets in (1..8).rev() {
            let joined = partitions[sets].clone() * Count::from(sets as u64);
            partitions[sets] = joined + &partitions[sets - 1];
        }
        partitions[0] = Count::ZERO;
    }
    let classes = builder.build().unwrap().solver().count_distinct();
    assert_eq!(classes, Ok(partitions.into_iter().sum()));
}

#[test]
fn labels_and_equal_options_make_no_new_classes() {
    assert_classes(&dominoes(4, 8, true), 9);
    assert_classes(&dominoes(4, 30, false), 9);
    let classes = dominoes(12, 3, false).solver().count_distinct();
    assert_eq!(classes.unwrap(), 6_632_560_613_086_062);

    let mut builder = Model::builder();
    let item = builder.bounded(10..=500);
    for _ in 0..2000 {
        builder.option((), [item.weighted(2)]);
    }
    assert_classes(&builder.build().unwrap(), 246);
}

#[test]
fn many_symmetries_that_each_move_little_are_counted() {
    // Each of six pairs is covered singly or together, and either single may have the spare item.
    let mut builder = Model::builder();
    for cost in 0..6 {
        let pair = builder.primaries(2);
        let spare = builder.secondary();
        builder.option_with_cost((), &pair, cost);
        for item in pair {
            builder.option((), [item]);
            builder.option((), [item, spare]);
        }
    }
    // A hundred items with two options each, which no symmetry moves.
    for (cost, item) in (10..).zip(builder.primaries(100)) {
        builder.option_with_cost((), [item], cost);
        builder.option_with_cost((), [item], -cost);
    }
    let classes = builder.build().unwrap().solver().count_distinct();
    assert_eq!(classes, Ok(Count::from(3u128.pow(6) << 100)));
}

#[test]
fn two_generators_can_give_a_huge_group() {
    let mut builder = Model::builder();
    let seats = builder.primaries(20);
    for guest in builder.primaries(20) {
        for &seat in &seats {
            builder.option((), [guest, seat]);
        }
    }
    let model = builder.build().unwrap();
    let moves: [fn(usize) -> usize; 2] = [
        |seat| (seat + 1) % 20,
        |seat| if seat < 2 { 1 - seat } else { seat },
    ];
    let generators = moves.map(|image| {
        (0..400).map(move |option| OptionId::from_index(option / 20 * 20 + image(option % 20)))
    });
    let mut solver = model.solver().generators(generators);
    assert_eq!(solver.count_symmetries(), Ok(factorial(20)));
    assert_eq!(solver.count_distinct().unwrap(), 1);
}

#[test]
fn what_cannot_be_established_or_resumed_is_refused() {
    struct Lenient;
    impl Constraint for Lenient {
        fn check(&self, _: &mut Partial<'_>) {}
    }
    let mut builder = Model::builder();
    let item = builder.primary();
    let option = builder.option((), [item]);
    let model = builder.clone().build().unwrap();
    let outcome = model.solver().generators([[option; 2]]).count_distinct();
    assert!(matches!(outcome, Err(Error::BadGenerator(bad)) if bad.index() == 0));

    let Err(Error::Stopped(stopped)) = model.solver().node_limit(0).count() else {
        panic!("it has no nodes to spend");
    };
    let mut resumed = model.solver().resume(stopped.checkpoint().unwrap().clone());
    assert!(matches!(
        resumed.count_distinct(),
        Err(Error::WrongCheckpoint(_))
    ));

    builder.constraint(Lenient);
    let outcome = builder.build().unwrap().solver().count_distinct();
    assert_eq!(outcome, Err(Error::UnknownSymmetry));
}
