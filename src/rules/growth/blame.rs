//! Why some states break a graph rule: a point, a cycle or a fence, sought from one link outward.

use std::cell::Cell;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::regions::Flood;
use crate::graph::{Graph, Kind};

struct Scene<'a> {
    graph: &'a Graph,
    state: &'a dyn Fn(u32) -> Option<bool>,
    looks: Cell<u64>,
}

/// With no `culprit`, the fault is that no link is taken.
pub(super) fn blame(
    graph: &Graph,
    kind: Kind,
    culprit: Option<usize>,
    state: &dyn Fn(u32) -> Option<bool>,
    work: &mut u64,
) -> Vec<u32> {
    let scene = Scene {
        graph,
        state,
        looks: Cell::new(0),
    };
    let options = 0..graph.options.len();
    let links = match culprit {
        None => options.clone().collect(),
        Some(link) if kind.is_loop => (scene.bad_point(link))
            .or_else(|| scene.loop_and_stranger(link))
            .or_else(|| scene.loop_and_stranger(scene.taken().find(|&it| it != link)?))
            .unwrap_or_else(|| scene.fence(link)),
        Some(link) => (kind.is_acyclic.then(|| scene.cycle(link)).flatten())
            .unwrap_or_else(|| scene.fence(link)),
    };
    *work += 200 + 25 * scene.looks.get();
    let places = links.into_iter().filter(|link| options.contains(link));
    places.map(|link| link as u32).collect()
}

impl Scene<'_> {
    fn state(&self, link: usize) -> Option<bool> {
        self.looks.set(self.looks.get() + 1);
        match link < self.graph.options.len() {
            true => (self.state)(link as u32),
            false => Some(true),
        }
    }

    /// From the last, since one that is always taken adds nothing to a reason.
    fn taken(&self) -> impl Iterator<Item = usize> {
        let links = (0..self.graph.points.len()).rev();
        links.filter(|&link| self.state(link) == Some(true))
    }

    /// A branch or a dead end at one of an edge's points.
    fn bad_point(&self, edge: usize) -> Option<Vec<usize>> {
        self.graph.points[edge].iter().find_map(|&point| {
            let edges = &self.graph.links[point];
            let with = |state| (edges.iter().copied()).filter(move |&it| self.state(it) == state);
            match with(Some(true)).count() {
                0 | 2 => None,
                1 => with(None).next().is_none().then(|| edges.clone()),
                _ => Some(with(Some(true)).collect()),
            }
        })
    }

    /// A shortest cycle of taken edges through this one.
    fn cycle(&self, edge: usize) -> Option<Vec<usize>> {
        let graph = self.graph;
        let [start, mut end] = [0, 1].map(|end| graph.points[edge][end]);
        let mut through = HashMap::default();
        through.insert(start, edge);
        let mut reached = std::collections::VecDeque::from([start]);
        while !through.contains_key(&end) {
            let point = reached.pop_front()?;
            for &next in &graph.links[point] {
                if next != edge
                    && self.state(next) == Some(true)
                    && let Entry::Vacant(new) = through.entry(graph.other_end(next, point))
                {
                    reached.push_back(*new.key());
                    new.insert(next);
                }
            }
        }
        let mut cycle = vec![edge];
        while end != start {
            cycle.push(through[&end]);
            end = graph.other_end(through[&end], end);
        }
        Some(cycle)
    }

    fn loop_and_stranger(&self, edge: usize) -> Option<Vec<usize>> {
        let mut cycle = self.cycle(edge)?;
        let own = foldhash::HashSet::from_iter(cycle.iter().copied());
        cycle.push(self.taken().find(|link| !own.contains(link))?);
        Some(cycle)
    }

    /// A taken link, another that is cut off from it, and the fewer skipped ones around either.
    fn fence(&self, link: usize) -> Vec<usize> {
        let mut flood = Flood::new(self.graph);
        let mut fence = self.fence_around(link, &mut flood);
        let other = self.taken().find(|&it| !flood.has_link(it));
        let other = other.expect("nothing else can be at fault");
        fence = std::cmp::min_by_key(fence, self.fence_around(other, &mut flood), Vec::len);
        fence.extend([link, other]);
        fence
    }

    fn fence_around(&self, link: usize, flood: &mut Flood) -> Vec<usize> {
        let mut fence = Vec::new();
        flood.spread(self.graph, link, |link| {
            let is_skipped = self.state(link) == Some(false);
            fence.extend(is_skipped.then_some(link));
            !is_skipped
        });
        // A skipped link that lies within the region would lead nowhere new.
        fence.retain(|&link| (self.graph.points[link].iter()).any(|&it| !flood.has_point(it)));
        fence
    }
}
