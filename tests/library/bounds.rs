//! Models that a plain search cannot finish. A node limit stands in for a time limit.

use quadrille::{Item, Model, ModelBuilder, Solver};

fn brief(model: &Model<()>) -> Solver<'_> {
    model.solver().node_limit(3_000_000)
}

/// Dominoes on a board without two opposite corners.
fn mutilated_board(side: usize) -> Model<()> {
    let mut builder = Model::builder();
    let is_there = |cell: usize| cell != 0 && cell != side * side - 1;
    let cells = (0..side * side).map(|cell| is_there(cell).then(|| builder.primary()));
    let cells = Vec::from_iter(cells);
    for cell in 0..side * side {
        let right = (cell % side + 1 < side).then_some(cell + 1);
        for other in right.into_iter().chain([cell + side]) {
            if let (Some(one), Some(&Some(other))) = (cells[cell], cells.get(other)) {
                builder.option((), [one, other]);
            }
        }
    }
    builder.build().unwrap()
}

/// Each number from 1 to `order` occurs `copies` times, with that many places in between.
fn langford(order: usize, copies: usize) -> Model<()> {
    let mut builder = Model::builder();
    let places = builder.primaries(order * copies);
    for number in 1..=order {
        let own = builder.primary();
        for first in 0..places.len().saturating_sub((copies - 1) * (number + 1)) {
            let taken = (0..copies).map(|copy| places[first + copy * (number + 1)]);
            builder.option((), taken.chain([own]));
        }
    }
    builder.build().unwrap()
}

#[test]
fn every_question_gains_from_a_refutation() {
    for model in [mutilated_board(16), langford(21, 2), langford(24, 3)] {
        assert_eq!(brief(&model).count().unwrap(), 0);
        assert_eq!(brief(&model).threads(3).first().unwrap(), None);
        assert!(brief(&model).solutions().next().is_none());
        assert_eq!(brief(&model).minimize().unwrap(), None);
    }
}

#[test]
fn the_certificates_are_those_that_a_person_would_give() {
    let board = brief(&mutilated_board(12)).explain().unwrap().unwrap();
    let certificate = board.certificate().unwrap();
    let worth = |points| {
        certificate
            .points()
            .iter()
            .filter(|pair| pair.1 == points)
            .count()
    };
    assert_eq!([worth(1), worth(-1), board.items().len()], [71, 70, 141]);
    assert_eq!((certificate.modulus(), certificate.needed()), (None, 1));

    let pairs = brief(&langford(21, 2)).explain().unwrap().unwrap();
    assert_eq!(pairs.certificate().unwrap().modulus(), Some(2));
}

/// A ring of items, each covered with its neighbor for 10 or alone for 9.
fn add_ring(builder: &mut ModelBuilder<()>, length: usize) {
    let items: Vec<Item> = builder.primaries(length);
    for index in 0..length {
        builder.option_with_cost((), [items[index], items[(index + 1) % length]], 10);
        builder.option_with_cost((), [items[index]], 9);
    }
}

#[test]
fn independent_parts_are_minimized_apart() {
    let mut builder = Model::builder();
    (0..60).for_each(|_| add_ring(&mut builder, 5));
    let model = builder.build().unwrap();
    let best = brief(&model).minimize().unwrap().unwrap();
    assert_eq!([best.cost(), best.bound()], [60 * 29; 2]);
}

#[test]
fn a_gap_ends_the_search_with_a_true_bound() {
    let mut builder = Model::builder();
    (0..60).for_each(|_| add_ring(&mut builder, 5));
    // A free assignment beside them is too wide to sweep, which would prove the optimum at once.
    let [guests, seats] = [(); 2].map(|()| builder.primaries(30));
    (0..900).for_each(|at| _ = builder.option((), [guests[at / 30], seats[at % 30]]));
    let model = builder.build().unwrap();
    let near = brief(&model).gap(0.5).minimize().unwrap().unwrap();
    assert!(near.bound() < 60 * 29 && near.gap() <= 0.5, "{near:?}");
}

#[test]
fn a_gap_in_percent_is_refused() {
    let model = crate::beacons(3);
    assert_eq!(
        model.solver().gap(1.0).cheapest(2),
        Err(quadrille::Error::GapTooLarge(1.0))
    );
    assert_eq!(
        model.solver().gap(5.0).minimize().unwrap_err().to_string(),
        "a gap is a fraction below 1, not 5; for 5%, give 0.05"
    );
    assert!(model.solver().gap(0.99).minimize().is_ok());
}
