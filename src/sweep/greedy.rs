//! Orders of the primary items that keep the front narrow, from the model's structure alone.
//!
//! An order grows from a start by the item of least *urgency*: a mix of how much it would widen the
//! front, how many of its options are undecided, and how late the front reached it. No one mix
//! suits every model, so many are tried. An order can also follow a *guide*: the best order so far,
//! smoothed so that its front lies straight across the model and not aslant.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::residue::Residue;
use super::route::Route;

/// A hub meets a third of so many more items than there are: small models, where all items meet.
const HUB_MARGIN: usize = 32;

/// Which items share an option. Only items that bind are neighbors.
#[derive(Debug)]
pub(super) struct Neighbors {
    /// Per primary item: the other items.
    pub of_primary: Vec<Vec<u32>>,
    /// Per item: the other primary items.
    pub primaries: Vec<Vec<u32>>,
    pub edges: usize,
}

impl Neighbors {
    pub fn new(residue: &Residue) -> Neighbors {
        let mut primaries = vec![Vec::new(); residue.holders.len()];
        let mut seen_from = vec![None; residue.holders.len()];
        let mut of_primary = Vec::new();
        for primary in 0..residue.primary_count() as u32 {
            let mut others = Vec::new();
            seen_from[primary as usize] = Some(primary);
            for &option in &residue.holders[primary as usize] {
                for item in residue.items(option) {
                    if seen_from[item].replace(primary) != Some(primary) {
                        others.push(item as u32);
                        primaries[item].push(primary);
                    }
                }
            }
            of_primary.push(others);
        }
        Neighbors {
            edges: of_primary.iter().map(Vec::len).sum(),
            of_primary,
            primaries,
        }
    }

    /// The positions of a route's pivots, each drawn toward its neighbors' some `rounds` times.
    /// Other items have none, since they may be hubs that belong nowhere.
    pub fn smooth(&self, route: &Route, rounds: usize) -> Vec<f32> {
        let mut positions = vec![f32::INFINITY; self.of_primary.len()];
        let pivots = Vec::from_iter(
            route
                .forest
                .iter()
                .map(|&(item, _)| item as usize)
                .filter(|&item| route.is_pivot[item]),
        );
        (0..)
            .zip(&pivots)
            .for_each(|(position, &item)| positions[item] = position as f32);
        let mut means = vec![0.0; self.primaries.len()];
        let pull = |primaries: &Vec<u32>| (1.0 + primaries.len() as f64).powi(-2);
        let pulls = Vec::from_iter(self.primaries.iter().map(pull));
        for _ in 0..rounds {
            for (item, (mean, primaries)) in means.iter_mut().zip(&self.primaries).enumerate() {
                let own = positions.get(item).copied();
                let placed = primaries
                    .iter()
                    .map(|&primary| positions[primary as usize])
                    .chain(own);
                let (sum, count) = placed
                    .filter(|position| position.is_finite())
                    .fold((0.0, 0.0), |(sum, count), position| {
                        (sum + f64::from(position), count + 1.0)
                    });
                *mean = sum / f64::max(count, 1.0);
            }
            for &item in &pivots {
                let pull = |&other: &u32| (means[other as usize], pulls[other as usize]);
                let pulls = self.of_primary[item].iter().map(pull);
                let (sum, total) = pulls.fold((0.0, 0.0), |(sum, total), (mean, pull)| {
                    (sum + mean * pull, total + pull)
                });
                if total > 0.0 {
                    positions[item] = (sum / total) as f32;
                }
            }
        }
        positions
    }
}

/// How much each thing counts in an item's urgency.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mix<'a> {
    pub widening: f32,
    pub undecided: f32,
    pub lateness: f32,
    pub guide: Option<&'a [f32]>,
}

struct Growth<'a> {
    residue: &'a Residue,
    neighbors: &'a Neighbors,
    mix: Mix<'a>,
    order: Vec<u32>,
    is_decided: Vec<bool>,
    /// Per item: its bits, its undecided options, whether the front has reached it, and how many of
    /// its primary neighbors are not in the order.
    bits: Vec<f32>,
    undecided: Vec<u32>,
    is_reached: Vec<bool>,
    waiting: Vec<u32>,
    /// Per primary item: the bits that it would add to the front, when it first came up, whether it
    /// is in the order, and how often its urgency has changed.
    widening: Vec<f32>,
    arrivals: Vec<Option<u32>>,
    is_placed: Vec<bool>,
    versions: Vec<u32>,
    arrival_count: u32,
    /// The candidates whose urgency the present step has changed.
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    /// Urgency, arrival, item and version.
    heap: BinaryHeap<Reverse<(i64, u32, u32, u32)>>,
}

/// All the primary items. Whenever the front is empty, the next is the first of `starts` that is
/// left.
pub(super) fn order(
    residue: &Residue,
    neighbors: &Neighbors,
    mix: Mix<'_>,
    starts: impl Iterator<Item = u32>,
) -> Vec<u32> {
    let mut growth = Growth::new(residue, neighbors, mix);
    let (hubs, starts): (Vec<_>, Vec<_>) = starts.partition(|&item| growth.is_hub(item));
    for start in starts.into_iter().chain(hubs) {
        growth.place(start);
        while let Some(Reverse((_, _, item, version))) = growth.heap.pop() {
            if version == growth.versions[item as usize] {
                growth.place(item);
            }
        }
    }
    growth.order
}

impl<'a> Growth<'a> {
    fn new(residue: &'a Residue, neighbors: &'a Neighbors, mix: Mix<'a>) -> Growth<'a> {
        let primary_count = residue.primary_count();
        let bits_of = |item: usize| match residue.holders[item].len() {
            count if count > 1 && residue.binds[item] => residue.entropy(item, count / 2),
            _ => 0.0,
        };
        let bits = Vec::from_iter((0..residue.holders.len()).map(bits_of));
        // A secondary item that only one primary item meets is finished as soon as it is reached.
        let stays = |&&item: &&u32| {
            (item as usize) < primary_count || neighbors.primaries[item as usize].len() > 1
        };
        let widening = |others: &Vec<u32>| {
            others
                .iter()
                .filter(stays)
                .map(|&item| bits[item as usize])
                .sum()
        };
        Growth {
            residue,
            neighbors,
            mix,
            order: Vec::with_capacity(primary_count),
            is_decided: vec![false; residue.problem.option_count()],
            undecided: residue
                .holders
                .iter()
                .map(|holders| holders.len() as u32)
                .collect(),
            is_reached: vec![false; bits.len()],
            waiting: neighbors
                .primaries
                .iter()
                .map(|primaries| primaries.len() as u32)
                .collect(),
            widening: neighbors.of_primary.iter().map(widening).collect(),
            arrivals: vec![None; primary_count],
            is_placed: vec![false; primary_count],
            versions: vec![0; primary_count],
            arrival_count: 0,
            changed: Vec::new(),
            is_changed: vec![false; primary_count],
            heap: BinaryHeap::new(),
            bits,
        }
    }

    /// Whether it takes several options from all over the model, so that it gives no order to them.
    fn is_hub(&self, primary: u32) -> bool {
        self.residue.bounds[primary as usize].upper > 1
            && 3 * self.neighbors.primaries[primary as usize].len()
                > self.residue.primary_count() + HUB_MARGIN
    }

    fn place(&mut self, item: u32) {
        let Growth {
            residue, neighbors, ..
        } = *self;
        if std::mem::replace(&mut self.is_placed[item as usize], true) {
            return;
        }
        self.order.push(item);
        for &option in &residue.holders[item as usize] {
            if !std::mem::replace(&mut self.is_decided[option as usize], true) {
                residue
                    .problem
                    .primaries(option)
                    .iter()
                    .for_each(|&other| self.undecided[other as usize] -= 1);
            }
        }
        if residue.binds[item as usize] {
            self.reach(item);
        }
        for &other in &neighbors.of_primary[item as usize] {
            self.reach(other);
            self.waiting[other as usize] -= 1;
            if (other as usize) < residue.primary_count() {
                self.widen(other, 0.0, true);
            } else if self.waiting[other as usize] == 1 {
                // The one primary item that is left would finish this secondary one.
                for &last in &neighbors.primaries[other as usize] {
                    self.widen(last, -self.bits[other as usize], true);
                }
            }
        }
        for candidate in std::mem::take(&mut self.changed) {
            self.enqueue(candidate);
        }
        // Where most items meet, nearly all entries are soon out of date.
        if self.heap.len() > 2 * self.versions.len() {
            let is_latest = |&(_, _, item, version): &_| version == self.versions[item as usize];
            self.heap.retain(|entry| is_latest(&entry.0));
        }
    }

    /// Brings an item into the front, where it is no longer new to any neighbor.
    fn reach(&mut self, item: u32) {
        if std::mem::replace(&mut self.is_reached[item as usize], true) {
            return;
        }
        let bits = self.bits[item as usize];
        let is_primary = (item as usize) < self.residue.primary_count();
        if is_primary {
            self.widen(item, -bits, true);
        }
        for &primary in &self.neighbors.primaries[item as usize] {
            self.widen(primary, -bits, !is_primary);
        }
    }

    fn widen(&mut self, primary: u32, bits: f32, is_candidate: bool) {
        let index = primary as usize;
        self.widening[index] += bits;
        if is_candidate && self.arrivals[index].is_none() {
            self.arrivals[index] = Some(self.arrival_count);
            self.arrival_count += 1;
        }
        if self.arrivals[index].is_some()
            && !self.is_placed[index]
            && !std::mem::replace(&mut self.is_changed[index], true)
        {
            self.changed.push(primary);
        }
    }

    fn enqueue(&mut self, primary: u32) {
        let index = primary as usize;
        let arrival = self.arrivals[index].expect("only candidates are queued");
        let undecided = self.undecided[index] as f32 / self.residue.holders[index].len() as f32;
        let urgency = match self.undecided[index] {
            0 => f32::NEG_INFINITY,
            _ if self.is_hub(primary) => f32::INFINITY,
            _ => {
                let guide = self.mix.guide.map_or(0.0, |guide| guide[index]);
                guide
                    + self.mix.widening * self.widening[index]
                    + self.mix.undecided * undecided
                    + self.mix.lateness * arrival as f32
            }
        };
        self.is_changed[index] = false;
        self.versions[index] += 1;
        self.heap.push(Reverse((
            (f64::from(urgency) * 4096.0).round() as i64,
            arrival,
            primary,
            self.versions[index],
        )));
    }
}
