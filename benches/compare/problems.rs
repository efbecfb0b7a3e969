//! Problems in a form that every solver can be given.

use quadrille::puzzles::tiling::{Board, Piece, Tiling};

/// Items are numbered from 0, the primary ones first.
pub struct Problem {
    pub primaries: usize,
    pub secondaries: usize,
    pub options: Vec<Vec<usize>>,
}

pub fn beacons(n: usize) -> Problem {
    let pads =
        (0..n).flat_map(|r| (0..n).map(move |c| vec![r, n + c, 2 * n + r + c, 5 * n - 2 + r - c]));
    Problem {
        primaries: 2 * n,
        secondaries: 4 * n - 2,
        options: pads.collect(),
    }
}

pub fn langford(n: usize) -> Problem {
    let pairs = (1..=n)
        .flat_map(|k| (0..2 * n - k - 1).map(move |slot| vec![k - 1, n + slot, n + slot + k + 1]));
    Problem {
        primaries: 3 * n,
        secondaries: 0,
        options: pairs.collect(),
    }
}

pub fn pentominoes(rows: usize, columns: usize) -> Problem {
    let builder = Tiling::builder(Board::rectangle(rows, columns).unwrap());
    let tiling = builder
        .pieces(Piece::built_in("pentominoes").unwrap())
        .build()
        .unwrap();
    let model = tiling.model();
    let options = model.options().map(|option| {
        model
            .entries(option)
            .map(|entry| entry.item().index())
            .collect()
    });
    Problem {
        primaries: model.items().len(),
        secondaries: 0,
        options: options.collect(),
    }
}

/// Options of about `length` random items.
pub fn random(items: usize, length: usize, options: usize) -> Problem {
    let mut random = fastrand::Rng::with_seed(1);
    let option = |_| {
        let mut option = Vec::from_iter((0..length).map(|_| random.usize(..items)));
        option.sort_unstable();
        option.dedup();
        option
    };
    Problem {
        primaries: items,
        secondaries: 0,
        options: (0..options).map(option).collect(),
    }
}
