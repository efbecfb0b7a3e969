//! The least and the greatest value of each argument give an answer or an error, and no panic.

use std::num::NonZeroUsize;
use std::time::Duration;

use quadrille::puzzles::sudoku::{Grid, Sudoku};
use quadrille::puzzles::tiling::{Board, Piece, Tiling};
use quadrille::variables::Network;
use quadrille::{Count, Engine, Error, Model, ModelBuilder, OptionId, Solver, Uniqueness};

use crate::beacons;

const HUGE: [usize; 4] = [1 << 31, usize::MAX / 2 + 1, usize::MAX - 1, usize::MAX];

#[test]
fn extreme_settings_change_no_answer() {
    let model = beacons(8);
    let settings: [fn(Solver<'_>) -> Solver<'_>; 9] = [
        |solver| solver.threads(0),
        |solver| solver.threads(usize::MAX),
        |solver| solver.memory_limit(0),
        |solver| solver.memory_limit(1).threads(3).engine(Engine::Bitset),
        |solver| solver.memory_limit(usize::MAX),
        |solver| solver.time_limit(Duration::MAX).node_limit(u64::MAX),
        |solver| solver.seed(u64::MAX).threads(2),
        |solver| solver.on_progress(Duration::MAX, |_| panic!("it is never due")),
        |solver| solver.on_checkpoint(Duration::MAX, |_| {}),
    ];
    for set in settings {
        let solver = || set(model.solver());
        assert_eq!(solver().count().unwrap(), 92);
        assert_eq!(solver().solutions().map(Result::unwrap).count(), 92);
        assert!(matches!(solver().unique(), Ok(Uniqueness::Multiple(..))));
        assert_eq!(solver().cheapest(0).unwrap(), []);
        assert_eq!(solver().cheapest(usize::MAX).unwrap().len(), 92);
        assert_eq!(solver().explain(), Ok(None));
        let sample = solver().samples().next().unwrap().unwrap();
        model.verify(&sample).unwrap();
        assert!(solver().estimate(Duration::ZERO).unwrap().probes() >= 2);
        let estimate = solver().estimate(Duration::MAX).unwrap();
        assert_eq!(estimate.exact(), Some(&Count::from(92u64)));
        let parts = solver().split(3.try_into().unwrap()).unwrap();
        let count_part = |part| solver().resume(part).count().unwrap();
        assert_eq!(parts.into_iter().map(count_part).sum::<Count>(), 92);
    }
}

#[test]
fn too_many_parts_and_unknown_options_are_errors() {
    let model = beacons(4);
    for huge in HUGE {
        let parts = NonZeroUsize::new(huge).unwrap();
        assert_eq!(model.solver().split(parts), Err(Error::TooManyParts(huge)));
        let option = OptionId::from_index(huge);
        let unknown = Err(Error::UnknownOption(option));
        assert_eq!(model.solver().require([option]).count(), unknown);
        assert_eq!(model.solver().forbid([option]).count(), unknown);
        assert!(model.verify(&[option]).is_err());
    }
}

#[test]
fn too_many_items_are_refused_before_they_are_made() {
    for add in [ModelBuilder::<()>::primaries, ModelBuilder::secondaries] {
        for huge in HUGE {
            let mut builder = Model::builder();
            builder.primary();
            assert_eq!(add(&mut builder, huge), []);
            let total = huge as u128 + 1;
            assert_eq!(
                builder.build().unwrap_err().to_string(),
                format!("the model has {total} items; the limit is 1073741823")
            );
        }
    }
}

#[test]
fn huge_bounds_colors_and_domains_mean_what_they_say() {
    for huge in HUGE {
        let count = |times| {
            let mut builder = Model::builder();
            let item = builder.bounded(times);
            let shade = builder.secondary();
            for color in [0, huge, huge] {
                builder.option((), [item.into(), shade.colored(color)]);
            }
            builder.build().unwrap().count()
        };
        assert_eq!(count(0..=huge), 5);
        assert_eq!(count(huge..=huge), 0);

        let mut builder = Network::builder();
        builder.variable("x", 0..huge);
        assert!(builder.build().is_err());
    }
}

#[test]
fn a_sudoku_of_an_impossible_size_is_an_error() {
    for size in HUGE.into_iter().chain([0]) {
        assert!(Sudoku::new(size).is_err());
        assert!(Grid::empty(size).is_err());
        assert!(Sudoku::builder(9).boxes(size, size).build().is_err());
        assert!(Sudoku::builder(size).boxes(1, size).build().is_err());
        assert!(Sudoku::builder(9).jigsaw(0..size).build().is_err());
        let unreachable = Sudoku::builder(4).cage(size, [(0, 0), (0, 1)]).build();
        let empty = Grid::empty(4).unwrap();
        assert_eq!(unreachable.unwrap().solve(&empty), None);
    }
    for huge in HUGE {
        assert!(Sudoku::builder(4).cage(1, [(huge, huge)]).build().is_err());
        let endless = (0..huge).map(|column| (0, column));
        assert!(Sudoku::builder(4).cage(1, endless).build().is_err());
    }
}

#[test]
fn a_tiling_of_an_impossible_size_is_an_error_or_has_no_solution() {
    for size in HUGE.into_iter().chain([0]) {
        assert!(Board::rectangle(size, size).is_err());
        assert!(Board::rectangle(1, size).is_err());
        assert!(Board::cuboid(2, size, size).is_err());
        assert!(format!("{size}x{size}").parse::<Board>().is_err());
    }
    for huge in HUGE {
        let count = |copies| {
            let domino = Piece::from_art("D", "##").unwrap().copies(copies);
            let builder = Tiling::builder(Board::rectangle(2, 3).unwrap());
            builder.pieces([domino]).build().unwrap().count()
        };
        assert_eq!(count(0..=huge), 3);
        assert_eq!(count(huge..=huge), 0);
    }
}
