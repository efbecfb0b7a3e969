//! *Blocks*: sets of columns that only a few *linking* rows join, such as the shifts of each person
//! in a roster.
//!
//! Columns are gathered into ever larger clusters, each joining the one with which it shares most
//! for its size, as in multilevel partitioning. That puts the rows in the order in which they come
//! to lie within one cluster. The blocks are those that the earlier rows make, at the point where
//! the later ones are few and no block is large. So a wrong join does no harm until it has
//! swallowed a whole row.

mod compile;
mod lines;

use std::sync::Arc;

use quadrille_base::task::{Meter, Task};
use quadrille_base::{Lists, Problem, Sort, UnionFind};

use super::program::Program;
pub(crate) use compile::{Block, compile};
pub(crate) use lines::{Lines, Values};

/// In a longer row, a cluster is rated only against so many of its neighbors: better joins,
/// against quadratic time.
const MOST_RATED: usize = 8;
/// The most that the linking rows' part of all rows and the largest block's part of the program may
/// add up to: blocks in more models, against blocks that are of no use.
const WORST_SCORE: f64 = 0.7;

/// A program's rows and then its palettes are its *nets*.
#[derive(Debug)]
pub(crate) struct Blocks {
    /// Per block. The first are *major*: they have several nets each, and there are several. The
    /// others are just a row that takes at most one column.
    pub columns: Lists<u32>,
    pub nets: Lists<u32>,
    pub major_count: usize,
}

/// The options of each major block of a problem. There are none if it has no blocks.
pub fn major_blocks(problem: Arc<Problem>) -> Task<Lists<u32>> {
    let meter = Arc::<Meter>::default();
    Task::new(Arc::clone(&meter), async move {
        let program = Program::of(&problem, false);
        meter.spend(30 * program.size()).await;
        let mut tied = Lists::default();
        for rule in problem.constraints.rules().flatten() {
            tied.push(rule.options().iter().map(|option| option.0));
        }
        let Some(mut blocks) = Blocks::find(&program, &tied, &meter).await else {
            return Lists::default();
        };
        blocks.columns.truncate(blocks.major_count);
        blocks.columns
    })
}

fn net(program: &Program, net: usize) -> &[u32] {
    match net.checked_sub(program.row_count()) {
        Some(palette) => program.palettes.indexes(palette),
        None => program.rows.indexes(net),
    }
}

/// Sets of columns, each named by one of them, with their numbers of columns and entries.
#[derive(Clone)]
struct Clusters {
    sets: UnionFind,
    weights: Vec<u32>,
    heaviest: u32,
}

impl Clusters {
    fn root(&mut self, column: u32) -> u32 {
        self.sets.root(column as usize) as u32
    }

    fn join(&mut self, one: u32, other: u32) {
        let [one, other] = [self.root(one) as usize, self.root(other) as usize];
        if one != other {
            self.sets.attach(one, other);
            self.weights[other] += self.weights[one];
            self.heaviest = self.heaviest.max(self.weights[other]);
        }
    }
}

impl Blocks {
    /// The columns of each list that is `tied` are in one block.
    pub async fn find(program: &Program, tied: &Lists<u32>, meter: &Meter) -> Option<Blocks> {
        let net_count = program.row_count() + program.palettes.len();
        let weight = |it| 1 + program.columns.indexes(it).len() + program.colors.indexes(it).len();
        let mut clusters = Clusters {
            sets: UnionFind::new(program.column_count()),
            weights: (0..program.column_count())
                .map(|it| weight(it) as u32)
                .collect(),
            heaviest: 0,
        };
        let total = clusters.weights.iter().sum::<u32>();
        for pair in tied.iter().flat_map(|columns| columns.windows(2)) {
            clusters.join(pair[0], pair[1]);
        }
        let mut blocks = clusters.clone();
        let mut best = (WORST_SCORE, None);
        // The nets that still join several clusters, and those clusters.
        let mut open = Vec::from_iter(0..net_count);
        let mut pins = Lists::default();
        (0..net_count).for_each(|it| _ = pins.push(net(program, it).iter().copied()));
        while !open.is_empty() {
            let mut seen_in = vec![usize::MAX; program.column_count()];
            let (old, mut place) = (std::mem::take(&mut pins), 0);
            open.retain(|&own| {
                let roots = old[place].iter().map(|&it| clusters.root(it));
                pins.push(
                    roots.filter(|&it| std::mem::replace(&mut seen_in[it as usize], own) != own),
                );
                place += 1;
                let is_open = pins[pins.len() - 1].len() > 1;
                if !is_open {
                    pins.truncate(pins.len() - 1);
                    net(program, own)
                        .windows(2)
                        .for_each(|it| blocks.join(it[0], it[1]));
                }
                is_open
            });
            let largest = f64::from(blocks.heaviest) / f64::from(total);
            let score = open.len() as f64 / net_count as f64 + largest * largest;
            if score < best.0 {
                best = (score, Some(blocks.clone()));
            }
            join_pairs(&mut clusters, &pins, meter).await;
            meter
                .spend(15 * old.elements.len() + 2 * seen_in.len())
                .await;
        }
        meter.spend(20 * program.size()).await;
        Blocks::of(program, best.1?)
    }

    fn of(program: &Program, mut clusters: Clusters) -> Option<Blocks> {
        let width = program.column_count();
        let roots = Vec::from_iter((0..width as u32).map(|it| clusters.root(it) as usize));
        let nets = (0..program.row_count() + program.palettes.len()).filter_map(|own| {
            let mut roots = net(program, own).iter().map(|&it| roots[it as usize]);
            let root = roots.next()?;
            roots.all(|it| it == root).then_some((root, own as u32))
        });
        let nets = Lists::grouped(width, nets);
        let columns = Lists::grouped(width, roots.iter().copied().zip(0..));
        let mut blocks = Blocks {
            columns: Lists::default(),
            nets: Lists::default(),
            major_count: nets.iter().filter(|nets| nets.len() > 1).count(),
        };
        let is_minor = |&root: &usize| matches!(nets[root], [row] if (row as usize) < program.row_count() && program.is_clique(row as usize));
        let major = (0..width).filter(|&root| nets[root].len() > 1);
        for root in major.chain((0..width).filter(is_minor)) {
            blocks.columns.push(columns[root].iter().copied());
            blocks.nets.push(nets[root].iter().copied());
        }
        (blocks.major_count > 1).then_some(blocks)
    }
}

/// Finds each cluster its best partner, and makes those joins that are nearly as good as the best.
async fn join_pairs(clusters: &mut Clusters, pins: &Lists<u32>, meter: &Meter) {
    let width = clusters.weights.len();
    let places = (0..pins.len()).flat_map(|net| pins.span(net).map(move |at| (net, at)));
    let places = Lists::grouped(width, places.map(|it| (pins.elements[it.1] as usize, it)));
    let (mut shared, mut partners) = (vec![0.0f32; width], Vec::new());
    let mut joins = Vec::new();
    for (own, places) in places.iter().enumerate().filter(|it| !it.1.is_empty()) {
        for &(net, at) in places {
            let span = pins.span(net);
            let first = at.saturating_sub(MOST_RATED / 2).max(span.start);
            let share = (span.len() as f32 - 1.0).recip();
            for &other in &pins.elements[first..span.end.min(first + MOST_RATED + 1)] {
                if other as usize != own {
                    partners.extend((shared[other as usize] == 0.0).then_some(other));
                    shared[other as usize] += share;
                }
            }
        }
        let rated = partners.drain(..).map(|other| {
            let weights = clusters.weights[own] as f32 * clusters.weights[other as usize] as f32;
            let rating = std::mem::take(&mut shared[other as usize]) / weights;
            // Positive floats are in the order of their bits.
            u64::from(!rating.to_bits()) << 32 | u64::from(other)
        });
        joins.extend(rated.min().map(|best| (best, own as u32)));
        meter.spend(100 + 60 * places.len()).await;
    }
    joins.arrange_by_key(|join| join.0);
    let mut is_joined = vec![false; width];
    let rating = |join: &(u64, u32)| f32::from_bits(!(join.0 >> 32) as u32);
    let least = joins.get(joins.len() / 6).map_or(0.0, rating) / 2.0;
    for &(best, own) in joins.iter().take_while(|&join| rating(join) >= least) {
        if !std::mem::replace(&mut is_joined[own as usize], true) {
            is_joined[best as u32 as usize] = true;
            clusters.join(own, best as u32);
        }
    }
}
