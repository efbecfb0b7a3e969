//! Each genre of pencil puzzle, against its rules applied to every way to fill a small grid.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use quadrille::puzzles::pencil::{Pencil, Setter};
use quadrille_base::Counters;
use quadrille_testing::check;

/// A row and a column.
type Spot = (i32, i32);
type Grid = Vec<Vec<String>>;

const STEPS: [Spot; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

fn spots(rows: i32, columns: i32) -> Vec<Spot> {
    (0..rows * columns)
        .map(|it| (it / columns, it % columns))
        .collect()
}

fn plus(one: Spot, other: Spot) -> Spot {
    (one.0 + other.0, one.1 + other.1)
}

fn at(grid: &Grid, spot: Spot) -> &str {
    &grid[spot.0 as usize][spot.1 as usize]
}

fn grid(rows: i32, columns: i32, mut word: impl FnMut(Spot) -> String) -> Grid {
    let row = |row| (0..columns).map(|column| word((row, column))).collect();
    (0..rows).map(row).collect()
}

fn sparse(rows: i32, columns: i32, words: &str, random: &mut Rng) -> Grid {
    grid(rows, columns, |_| {
        random.choice(Vec::from_iter(words.chars())).unwrap().into()
    })
}

fn subsets(all: &[Spot]) -> impl Iterator<Item = BTreeSet<Spot>> {
    (0..1 << all.len()).map(|bits: u32| {
        (0..all.len())
            .filter(|it| bits >> it & 1 == 1)
            .map(|it| all[it])
            .collect()
    })
}

fn parts(all: &BTreeSet<Spot>, are_joined: impl Fn(Spot, Spot) -> bool) -> Vec<Vec<Spot>> {
    let mut parts: Vec<Vec<Spot>> = Vec::new();
    for &spot in all {
        let (near, far): (Vec<_>, _) = parts
            .into_iter()
            .partition(|part| part.iter().any(|&it| are_joined(it, spot)));
        parts = far;
        parts.push([near.concat(), vec![spot]].concat());
    }
    parts
}

fn touch(one: Spot, other: Spot) -> bool {
    STEPS.iter().any(|&step| plus(one, step) == other)
}

/// Each single loop around some of 3×3 faces, as its steps from corner to corner, both ways.
fn loops() -> Vec<BTreeSet<(Spot, Spot)>> {
    let outline = |faces: BTreeSet<Spot>| {
        let mut steps = BTreeSet::new();
        for (y, x) in faces {
            let ring = [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x), (y, x)];
            let sides = ring
                .windows(2)
                .flat_map(|it| [(it[0], it[1]), (it[1], it[0])]);
            steps = &steps ^ &sides.collect();
        }
        let corners = BTreeSet::from_iter(steps.iter().map(|it| it.0));
        let is_one = parts(&corners, |one, other| steps.contains(&(one, other))).len() == 1;
        (is_one && steps.len() == 2 * corners.len()).then_some(steps)
    };
    subsets(&spots(3, 3)).filter_map(outline).collect()
}

fn slitherlink(random: &mut Rng) -> (Grid, usize) {
    let grid = sparse(3, 3, "..........?0122334", random);
    let fits = |steps: &&BTreeSet<_>| {
        spots(3, 3).into_iter().all(|(y, x)| {
            let ring = [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x), (y, x)];
            let sides = ring
                .windows(2)
                .filter(|it| steps.contains(&(it[0], it[1])))
                .count();
            at(&grid, (y, x)).parse().unwrap_or(sides) == sides
        })
    };
    let count = loops().iter().filter(fits).count();
    (grid, count)
}

fn masyu(random: &mut Rng) -> (Grid, usize) {
    let grid = sparse(4, 4, "....................oo*", random);
    let fits = |steps: &&BTreeSet<_>| {
        let next = |spot| {
            Vec::from_iter(
                STEPS
                    .map(|it| plus(spot, it))
                    .into_iter()
                    .filter(|&it| steps.contains(&(spot, it))),
            )
        };
        let is_straight =
            |spot| matches!(next(spot)[..], [one, other] if one.0 == other.0 || one.1 == other.1);
        spots(4, 4).into_iter().all(|spot| match at(&grid, spot) {
            "o" => is_straight(spot) && !next(spot).into_iter().all(is_straight),
            "*" => {
                next(spot).len() == 2
                    && !is_straight(spot)
                    && next(spot).into_iter().all(is_straight)
            }
            _ => true,
        })
    };
    let count = loops().iter().filter(fits).count();
    (grid, count)
}

fn nurikabe(random: &mut Rng) -> (Grid, usize) {
    let (grid, all) = (sparse(3, 3, "..................?1234", random), spots(3, 3));
    let fits = |sea: &BTreeSet<Spot>| {
        let is_pool = |&spot: &Spot| {
            [(0, 1), (1, 0), (1, 1)]
                .iter()
                .all(|&it| sea.contains(&plus(spot, it)))
        };
        let is_right = |island: &Vec<Spot>| {
            let clues = Vec::from_iter(
                island
                    .iter()
                    .map(|&it| at(&grid, it))
                    .filter(|&it| it != "."),
            );
            clues == ["?"] || clues == [island.len().to_string()]
        };
        sea.iter().all(|it| at(&grid, *it) == "." && !is_pool(it))
            && parts(sea, touch).len() <= 1
            && parts(&(&BTreeSet::from_iter(all.clone()) - sea), touch)
                .iter()
                .all(is_right)
    };
    let count = subsets(&all).filter(fits).count();
    (grid, count)
}

fn hashi(random: &mut Rng) -> (Grid, usize) {
    let grid = sparse(3, 3, "..........?????2234", random);
    let islands = BTreeSet::from_iter(spots(3, 3).into_iter().filter(|&it| at(&grid, it) != "."));
    let mut pairs = Vec::new();
    for (&from, step) in islands
        .iter()
        .flat_map(|it| [(it, STEPS[0]), (it, STEPS[1])])
    {
        let ahead = [plus(from, step), plus(plus(from, step), step)];
        pairs.extend(
            ahead
                .into_iter()
                .find(|it| islands.contains(it))
                .map(|to| (from, to)),
        );
    }
    if pairs.len() > 7 {
        return hashi(random);
    }
    let fits = |&code: &usize| {
        let built = pairs
            .iter()
            .zip(0..)
            .map(|(&pair, at)| (pair, code / 3usize.pow(at) % 3));
        let built = Vec::from_iter(built.filter(|it| it.1 > 0));
        let has = |pair| built.iter().any(|it| it.0 == pair);
        let is_right = |&spot: &Spot| {
            let ends: usize = built
                .iter()
                .filter(|it| it.0.0 == spot || it.0.1 == spot)
                .map(|it| it.1)
                .sum();
            ends > 0 && at(&grid, spot).parse().unwrap_or(ends) == ends
        };
        islands.iter().all(is_right)
            && !(has(((0, 1), (2, 1))) && has(((1, 0), (1, 2))))
            && parts(&islands, |one, other| has((one, other))).len() <= 1
    };
    let count = (0..3usize.pow(pairs.len() as u32)).filter(fits).count();
    (grid, count)
}

fn kakuro(random: &mut Rng) -> (Grid, usize) {
    let sums = [(); 4].map(|()| {
        if random.bool() {
            0
        } else {
            random.usize(2..19)
        }
    });
    let given = random.usize(1..30);
    let grid = grid(3, 3, |spot| match spot {
        (0, 0) => "#".into(),
        (0, x) => format!("{}\\", sums[x as usize - 1]),
        (y, 0) => format!("\\{}", sums[y as usize + 1]),
        (1, 1) if given < 10 => given.to_string(),
        _ => ".".into(),
    });
    let fits = |&code: &usize| {
        let [a, b, c, d] = [1, 9, 81, 729].map(|it| code / it % 9 + 1);
        let mut runs = [(a, c), (b, d), (a, b), (c, d)].into_iter().zip(sums);
        (given >= 10 || a == given)
            && runs.all(|((one, other), sum)| one != other && [0, one + other].contains(&sum))
    };
    (grid, (0..6561).filter(fits).count())
}

fn star_battle(random: &mut Rng) -> (Grid, usize) {
    let grid = sparse(5, 5, "abcde", random);
    let fits = |&code: &i32| {
        let stars = Vec::from_iter((0..5).map(|row| (row, code / 5i32.pow(row as u32) % 5)));
        stars.windows(2).all(|it| it[0].1.abs_diff(it[1].1) > 1)
            && BTreeSet::from_iter(stars.iter().map(|it| it.1)).len() == 5
            && BTreeSet::from_iter(stars.iter().map(|&it| at(&grid, it))).len() == 5
    };
    let count = (0..3125).filter(fits).count();
    (grid, count)
}

type Oracle = fn(&mut Rng) -> (Grid, usize);

const GENRES: &[(&str, Oracle)] = &[
    ("slitherlink", slitherlink),
    ("masyu", masyu),
    ("nurikabe", nurikabe),
    ("hashi", hashi),
    ("kakuro", kakuro),
    ("star-battle 1", star_battle),
];

#[test]
fn each_genre_has_the_count_of_brute_force() {
    for (name, oracle) in GENRES {
        let reached = check(40, any::<u64>(), |seed| {
            let (grid, count) = oracle(&mut Rng::with_seed(seed));
            let rows = Vec::from_iter(grid.iter().map(|row| row.join(" "))).join("\n");
            let puzzle: Pencil = format!("{name}\n{rows}").parse().unwrap();
            assert_eq!(puzzle.model().count(), count as u64, "{puzzle}");
            Counters {
                nodes: (count > 0).into(),
                ..Counters::default()
            }
        });
        assert!(reached.nodes >= 5, "{name}: {reached:?}");
    }
}

#[test]
fn a_generated_puzzle_has_one_solution_and_reads_back() {
    for (name, _) in GENRES {
        check(3, (any::<u64>(), 5..7usize), |(seed, side)| {
            let text = Setter::new(name, side, side)
                .unwrap()
                .generate(seed)
                .to_string();
            let puzzle: Pencil = text.parse().unwrap();
            assert_eq!(
                (puzzle.size(), puzzle.model().count()),
                ((side, side), 1u64.into())
            );
            assert_eq!(puzzle.to_string().lines().count(), text.lines().count());
            Counters::default()
        });
    }
}
