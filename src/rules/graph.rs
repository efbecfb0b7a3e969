//! Options that touch each other at points.

use std::collections::HashMap;
use std::hash::Hash;

use quadrille_base::{OptionId, Partial};

/// A *link* is an option with some points. An option may have several links.
#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// Per link.
    pub options: Vec<OptionId>,
    pub points: Vec<Vec<usize>>,
    /// Per point, in order of first mention.
    pub links: Vec<Vec<usize>>,
}

/// Per link: whether it is taken, unless it is open.
pub(super) type States = [Option<bool>];

impl Graph {
    pub fn new<P: Eq + Hash>(
        links: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> Graph {
        let mut graph = Graph::default();
        let mut numbers = HashMap::new();
        for (link, (option, points)) in links.into_iter().enumerate() {
            let number = |point| {
                let next = numbers.len();
                *numbers.entry(point).or_insert(next)
            };
            let points = Vec::from_iter(points.into_iter().map(number));
            graph.links.resize(numbers.len(), Vec::new());
            for &point in &points {
                graph.links[point].push(link);
            }
            graph.options.push(option);
            graph.points.push(points);
        }
        graph
    }

    /// Bytes that describe it, for the rule of this name. Checkpoints hold their hash, so they can
    /// never change.
    pub fn identity(&self, name: &str) -> Vec<u8> {
        let mut bytes = name.as_bytes().to_vec();
        for (option, points) in self.options.iter().zip(&self.points) {
            let numbers = [option.index(), points.len()].into_iter();
            let numbers = numbers.chain(points.iter().copied());
            bytes.extend(numbers.flat_map(|number| (number as u64).to_le_bytes()));
        }
        bytes
    }

    pub fn states(&self, partial: &Partial<'_>) -> Vec<Option<bool>> {
        let state = |&option| (!partial.is_open(option)).then(|| partial.is_taken(option));
        self.options.iter().map(state).collect()
    }

    pub fn options_of<'a>(
        &self,
        links: impl IntoIterator<Item = &'a usize>,
    ) -> impl Iterator<Item = OptionId> {
        links.into_iter().map(|&link| self.options[link])
    }

    /// Objects to the links that skipped ones have cut off from a taken one.
    pub fn keep_connected(&self, states: &States, partial: &mut Partial<'_>) {
        let Some(root) = states.iter().position(|&state| state == Some(true)) else {
            return;
        };
        let mut flood = Flood {
            is_link_reached: vec![false; states.len()],
            starts: vec![None; self.links.len()],
            region: Vec::new(),
            fence: Vec::new(),
        };
        flood.spread(self, states, root);
        let root_fence = std::mem::take(&mut flood.fence);
        for (link, &state) in states.iter().enumerate() {
            if state != Some(false) && !flood.is_link_reached[link] {
                flood.spread(self, states, link);
                // Either fence parts the two regions.
                let fence = std::cmp::min_by_key(&flood.fence, &root_fence, |fence| fence.len());
                let reason = self.options_of(fence.iter().chain([&root]));
                partial.rule_out(self.options_of(&flood.region), reason);
            }
        }
    }
}

struct Flood {
    is_link_reached: Vec<bool>,
    /// Per point: the link from which it was reached.
    starts: Vec<Option<usize>>,
    /// The links that the last spread reached, and the skipped ones that stopped it.
    region: Vec<usize>,
    fence: Vec<usize>,
}

impl Flood {
    fn spread(&mut self, graph: &Graph, states: &States, start: usize) {
        self.region.clear();
        self.fence.clear();
        self.region.push(start);
        self.is_link_reached[start] = true;
        let mut done = 0;
        while let Some(&link) = self.region.get(done) {
            done += 1;
            for &point in &graph.points[link] {
                if self.starts[point].replace(start).is_some() {
                    continue;
                }
                for &other in &graph.links[point] {
                    if states[other] == Some(false) {
                        self.fence.push(other);
                    } else if !std::mem::replace(&mut self.is_link_reached[other], true) {
                        self.region.push(other);
                    }
                }
            }
        }
        // A skipped link that lies within the region would lead nowhere new.
        let is_outside = |&point: &usize| self.starts[point] != Some(start);
        self.fence
            .retain(|&link| graph.points[link].iter().any(is_outside));
    }
}
