//! A graph rule in a search: the parts that the taken links form, kept up link by link.
//!
//! Parts are sets of points, joined by size. Every write goes on a log, so a link is undone by
//! playing that back. These alone decide whether the rule is broken. `regions` adds what can be
//! seen sooner, and `blame` finds reasons from the states alone.

mod blame;
mod regions;

use std::sync::Arc;

use quadrille_base::Tracker;

use super::graph::{Graph, Kind};
use regions::Flood;

/// The place on the trail of a link that is not on it.
const OPEN: usize = usize::MAX;

/// What is kept for a point.
#[derive(Clone, Copy, Debug)]
struct Point {
    /// The ends of links at it that are taken, and that are open.
    taken: u32,
    open: u32,
    parent: u32,
    size: u32,
    /// The points of a part are in a ring.
    next: u32,
    /// If it ends a piece of a loop: the other end.
    mate: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    taken: usize,
    parts: usize,
    /// The link that closed the loop.
    closer: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Growth {
    graph: Arc<Graph>,
    kind: Kind,
    points: Vec<Point>,
    totals: Totals,
    /// The links that are decided, each with the length of the log and the totals before it.
    trail: Vec<(usize, usize, Totals)>,
    log: Vec<(usize, Point)>,
    /// Per link: its place on the trail.
    places: Vec<usize>,
    /// Links that may be decided and are not on the trail.
    pending: Vec<usize>,
    /// Where to look for the cause of the last failure.
    culprit: Option<usize>,
    flood: Flood,
}

/// The states in one update, and what comes of them.
struct Round<'a> {
    states: &'a [Option<bool>],
    decided: &'a mut Vec<(u32, bool)>,
    work: &'a mut u64,
}

impl Round<'_> {
    /// A link that has no option is taken.
    fn state(&self, link: usize) -> Option<bool> {
        self.states.get(link).copied().unwrap_or(Some(true))
    }

    /// Decides those of these links that are open.
    fn decide(&mut self, links: impl IntoIterator<Item = usize>, is_taken: bool) {
        for link in links {
            *self.work += 8;
            if self.state(link).is_none() {
                self.decided.push((link as u32, is_taken));
            }
        }
    }
}

impl Growth {
    pub fn new(graph: &Arc<Graph>, kind: Kind) -> Growth {
        let point = |(own, links): (u32, &Vec<usize>)| Point {
            taken: 0,
            open: links.len() as u32,
            parent: own,
            size: 1,
            next: own,
            mate: own,
        };
        Growth {
            graph: Arc::clone(graph),
            kind,
            points: (0..).zip(&graph.links).map(point).collect(),
            totals: Totals::default(),
            trail: Vec::new(),
            log: Vec::new(),
            places: vec![OPEN; graph.points.len()],
            pending: (graph.options.len()..graph.points.len()).collect(),
            culprit: None,
            flood: Flood::new(graph),
        }
    }

    fn edit(&mut self, point: usize) -> &mut Point {
        self.log.push((point, self.points[point]));
        &mut self.points[point]
    }

    fn root(&self, mut point: usize) -> usize {
        while self.points[point].parent as usize != point {
            point = self.points[point].parent as usize;
        }
        point
    }

    /// Cuts the trail to a length. What is cut off waits to be put back.
    fn undo(&mut self, length: usize) {
        let Some(&(_, logged, totals)) = self.trail.get(length) else {
            return;
        };
        for (point, old) in self.log.drain(logged..).rev() {
            self.points[point] = old;
        }
        self.totals = totals;
        for (link, ..) in self.trail.drain(length..).rev() {
            self.places[link] = OPEN;
            self.pending.push(link);
        }
    }

    /// Puts a link on the trail. Says whether the rule allows that.
    fn apply(&mut self, graph: &Graph, link: usize, is_taken: bool, round: &mut Round) -> bool {
        self.places[link] = self.trail.len();
        self.trail.push((link, self.log.len(), self.totals));
        self.culprit = Some(link);
        *round.work += 40 + 40 * graph.points[link].len() as u64;
        if is_taken && !self.take(graph, link, round) {
            return false;
        }
        for &point in &graph.points[link] {
            self.edit(point).open -= 1;
        }
        !self.kind.is_loop
            || graph.points[link].iter().all(|&point| {
                let Point { taken, open, .. } = self.points[point];
                if open == 1 && taken < 2 || is_taken && taken == 2 {
                    let links = graph.links[point].iter().copied();
                    round.decide(links, taken == 1);
                }
                taken == 0 || taken == 2 || taken == 1 && open > 0
            })
    }

    fn take(&mut self, graph: &Graph, link: usize, round: &mut Round) -> bool {
        let points = &graph.points[link];
        if let Some(closer) = self.totals.closer {
            self.culprit = Some(closer);
            return false;
        }
        let is_edge = self.kind.is_acyclic || self.kind.is_loop;
        let closes = is_edge && self.root(points[0]) == self.root(points[1]);
        if closes && self.kind.is_acyclic {
            return false;
        }
        self.totals.taken += 1;
        self.totals.parts += 1;
        for (index, &point) in points.iter().enumerate() {
            let roots = [self.root(points[0]), self.root(point)];
            let is_other_part = index == 0 || roots[0] != roots[1];
            self.totals.parts -= usize::from(is_other_part && self.points[point].taken > 0);
            self.edit(point).taken += 1;
            if roots[0] != roots[1] {
                self.join(graph, roots, round);
            }
        }
        if closes {
            self.totals.closer = Some(link);
            round.decide(0..graph.options.len(), false);
            return self.totals.parts == 1;
        } else if self.kind.is_loop {
            let [one, other] = [0, 1].map(|end| self.points[points[end]].mate as usize);
            self.edit(one).mate = other as u32;
            self.edit(other).mate = one as u32;
            if self.totals.parts > 1 {
                let edges = graph.links[one].iter().copied();
                *round.work += 8 * edges.len() as u64;
                round.decide(edges.filter(|&it| graph.other_end(it, one) == other), false);
            }
        }
        true
    }

    /// Makes one part of two. Where there may be no cycle, that rules out the edges between them.
    fn join(&mut self, graph: &Graph, roots: [usize; 2], round: &mut Round) {
        let is_first_small = self.points[roots[0]].size < self.points[roots[1]].size;
        let [large, small] = [is_first_small, !is_first_small].map(|it| roots[usize::from(it)]);
        let mut point = small;
        for _ in (0..self.points[small].size).take_while(|_| self.kind.is_acyclic) {
            let edges = graph.links[point].iter().copied();
            *round.work += 15 * edges.len() as u64;
            let is_between = |&edge: &usize| self.root(graph.other_end(edge, point)) == large;
            round.decide(edges.filter(is_between), false);
            point = self.points[point].next as usize;
        }
        let Point { size, next, .. } = self.points[small];
        let root = self.edit(large);
        root.size += size;
        let next = std::mem::replace(&mut root.next, next);
        let joined = self.edit(small);
        joined.parent = large as u32;
        joined.next = next;
    }
}

impl Tracker for Growth {
    fn update(
        &mut self,
        changed: &[u32],
        states: &[Option<bool>],
        decided: &mut Vec<(u32, bool)>,
        work: &mut u64,
    ) -> bool {
        let graph = &*Arc::clone(&self.graph);
        let round = &mut Round {
            states,
            decided,
            work,
        };
        let changed = changed.iter().map(|&link| link as usize);
        // The last to wait is the first to go on the trail.
        self.pending.splice(..0, changed.clone().rev());
        self.undo(changed.map(|link| self.places[link]).min().unwrap_or(OPEN));
        *round.work += 50 + 10 * self.pending.len() as u64;
        let (start, had_taken) = (self.trail.len(), self.totals.taken > 0);
        while let Some(link) = self.pending.pop() {
            if let (OPEN, Some(is_taken)) = (self.places[link], round.state(link))
                && !self.apply(graph, link, is_taken, round)
            {
                self.undo(self.trail.len() - 1);
                return false;
            }
        }
        let Totals { taken, parts, .. } = self.totals;
        let is_whole = self.trail.len() == graph.points.len();
        if taken == 0 || !self.kind.is_one || is_whole && parts == 1 {
            self.culprit = None;
            return !(self.kind.is_loop && is_whole && taken == 0);
        }
        let fresh = self.trail[start..].iter().map(|it| it.0);
        let outcome = match had_taken && !is_whole {
            true => self.flood.around(graph, fresh, taken, round),
            false => {
                let mut links = self.trail.iter().rev().map(|it| it.0);
                let link = links.find(|&link| round.state(link) == Some(true));
                let link = link.expect("some are taken");
                self.flood.judge(graph, link, taken, round).map(drop)
            }
        };
        self.culprit = outcome.err();
        if outcome.is_err() {
            self.undo(start);
        }
        outcome.is_ok()
    }

    fn blame(
        &self,
        denied: Option<u32>,
        state: &dyn Fn(u32) -> Option<bool>,
        work: &mut u64,
    ) -> Vec<u32> {
        let culprit = denied.map(|link| link as usize).or(self.culprit);
        blame::blame(&self.graph, self.kind, culprit, state, work)
    }

    /// Which links are open, how the points that they meet are joined, and if more parts exist.
    fn residue(&self, words: &mut Vec<u64>) {
        let word =
            |some: &[usize]| (some.iter()).fold(0, |word, &it| word << 1 | u64::from(it == OPEN));
        words.extend(self.places.chunks(64).map(word));
        let mut roots = Vec::new();
        for (point, &Point { taken, open, .. }) in self.points.iter().enumerate() {
            if taken > 0 && open > 0 {
                let root = self.root(point);
                let part = roots.iter().rposition(|&it| it == root).unwrap_or_else(|| {
                    roots.push(root);
                    roots.len() - 1
                });
                let is_full = self.kind.is_loop && taken == 2;
                words.push((point as u64) << 33 | (part as u64) << 1 | u64::from(is_full));
            }
        }
        let finished = usize::from(self.kind.is_one) * (self.totals.parts - roots.len()).min(2);
        words.push((finished as u64) << 1 | u64::from(self.totals.closer.is_some()));
    }
}
