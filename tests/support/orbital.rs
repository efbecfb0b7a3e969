//! Random models with planted symmetries: a few options, and all their images under some random
//! renamings of the items and colors.

use proptest::prelude::*;
use quadrille_base::{Entry, Item, OptionId};
use quadrille_core::Model;

use super::Instance;

/// The items come in blocks of alike ones.
const BLOCKS: usize = 3;
const COLORS: usize = 3;

#[derive(Clone, Debug)]
pub struct Orbital {
    seed: u64,
    most_options: usize,
    renamings: usize,
}

pub fn orbital() -> impl Strategy<Value = Orbital> {
    (any::<u64>(), 4..17usize, 1..3usize).prop_map(|(seed, most_options, renamings)| Orbital {
        seed,
        most_options,
        renamings,
    })
}

/// An option's entries in order: an item's block, its place there, and a weight or a color.
type Pattern = Vec<(usize, usize, usize)>;

/// Where the places of each block go, and then the colors.
type Renaming = Vec<Vec<usize>>;

impl Orbital {
    /// The first block is primary and the last secondary. Some instances have equal options, costs
    /// or assumptions.
    pub fn instance(&self) -> Instance {
        let random = &mut fastrand::Rng::with_seed(self.seed);
        let mut builder = Model::builder();
        let mut blocks = Vec::new();
        for _ in 1..BLOCKS {
            let lower = random.usize(..3);
            let bounds = match random.u8(..6) {
                0..3 => 1..=1,
                3 => lower..=usize::MAX,
                _ => lower..=lower + random.usize(1..3),
            };
            let size = random.usize(1..5);
            blocks.push(Vec::from_iter(
                (0..size).map(|_| builder.bounded(bounds.clone())),
            ));
        }
        blocks.push(builder.secondaries(random.usize(1..4)));
        let sizes = Vec::from_iter(blocks.iter().map(Vec::len).chain([COLORS]));
        let renamings = Vec::from_iter((0..self.renamings).map(|_| renaming(&sizes, random)));

        let mut assumed = [Vec::new(), Vec::new()];
        let mut count = 0;
        for _ in 0..12 {
            let orbit = orbit(pattern(&sizes, random), &renamings);
            let copies = 1 + usize::from(random.u8(..8) == 0) * random.usize(1..3);
            if count > 0 && count + copies * orbit.len() > self.most_options {
                continue;
            }
            let cost = random.i64(-1..2);
            let assumption = random.usize(..30);
            let patterns = orbit.iter().flat_map(|pattern| vec![pattern; copies]);
            for pattern in patterns.take(self.most_options) {
                let entries = pattern.iter().map(|&part| entry(&blocks, part));
                let cost = cost + i64::from(random.u8(..60) == 0);
                let option = builder.option_with_cost((), entries, cost);
                assumed
                    .get_mut(assumption)
                    .into_iter()
                    .for_each(|it| it.push(option));
                count += 1;
            }
        }
        let [mut required, forbidden] = assumed;
        required
            .extend((random.u8(..10) == 0).then(|| OptionId::from_index(random.usize(..count))));
        Instance {
            model: builder.build().unwrap(),
            required,
            forbidden,
            rules: Vec::new(),
        }
    }
}

fn entry(blocks: &[Vec<Item>], (block, place, mark): (usize, usize, usize)) -> Entry {
    let item = blocks[block][place];
    match mark {
        _ if block + 1 < BLOCKS => item.weighted(mark),
        COLORS => item.into(),
        color => item.colored(color),
    }
}

fn pattern(sizes: &[usize], random: &mut fastrand::Rng) -> Pattern {
    let mut pattern = Vec::new();
    for index in 0..random.usize(1..4) {
        let block = random.usize(..BLOCKS - usize::from(index == 0));
        let mark = match block + 1 {
            BLOCKS => random.usize(..=COLORS),
            _ => 1 + usize::from(random.u8(..10) == 0),
        };
        pattern.push((block, random.usize(..sizes[block]), mark));
    }
    pattern.sort_unstable();
    pattern.dedup_by_key(|part| (part.0, part.1));
    pattern
}

fn renaming(sizes: &[usize], random: &mut fastrand::Rng) -> Renaming {
    let shuffled = |&size: &usize| {
        let mut places = Vec::from_iter(0..size);
        random.shuffle(&mut places);
        places
    };
    sizes.iter().map(shuffled).collect()
}

fn orbit(pattern: Pattern, renamings: &[Renaming]) -> Vec<Pattern> {
    let mut orbit = vec![pattern];
    let mut next = 0;
    while next < orbit.len() {
        for renaming in renamings {
            let rename = |&(block, place, mark): &(usize, usize, usize)| {
                let color = renaming[BLOCKS].get(mark).filter(|_| block + 1 == BLOCKS);
                (block, renaming[block][place], *color.unwrap_or(&mark))
            };
            let mut image = Vec::from_iter(orbit[next].iter().map(rename));
            image.sort_unstable();
            if !orbit.contains(&image) {
                orbit.push(image);
            }
        }
        next += 1;
    }
    orbit
}
