//! *Regions*: what hangs together by the links that are not skipped. All taken links must be in one.

use super::Round;
use crate::graph::Graph;

#[derive(Debug)]
pub(super) struct Flood {
    /// Per point and per link: the flood that last reached it.
    points: Vec<u64>,
    links: Vec<u64>,
    floods: u64,
    /// The links of the last region.
    pub region: Vec<usize>,
    /// Per point, while several floods run side by side: which has reached it, as a number past
    /// those of all earlier ones.
    sources: Vec<u64>,
    first_source: u64,
    /// Per such flood: one that it has met, or itself, and how many points it has in the queue.
    fronts: Vec<(usize, usize)>,
    queue: Vec<usize>,
}

impl Flood {
    pub fn new(graph: &Graph) -> Flood {
        Flood {
            points: vec![0; graph.links.len()],
            links: vec![0; graph.points.len()],
            floods: 0,
            region: Vec::new(),
            sources: vec![0; graph.links.len()],
            first_source: 1,
            fronts: Vec::new(),
            queue: Vec::new(),
        }
    }

    pub fn has_point(&self, point: usize) -> bool {
        self.points[point] == self.floods
    }

    pub fn has_link(&self, link: usize) -> bool {
        self.links[link] == self.floods
    }

    /// Finds the region of a link, given those that it `passes`. Returns the work.
    pub fn spread(
        &mut self,
        graph: &Graph,
        start: usize,
        mut passes: impl FnMut(usize) -> bool,
    ) -> u64 {
        self.floods += 1;
        self.region.clear();
        self.region.push(start);
        self.links[start] = self.floods;
        let (mut done, mut work) = (0, 0);
        while let Some(&link) = self.region.get(done) {
            done += 1;
            for &point in &graph.points[link] {
                if std::mem::replace(&mut self.points[point], self.floods) != self.floods {
                    work += 20 + 15 * graph.links[point].len() as u64;
                    for &other in &graph.links[point] {
                        if !self.has_link(other) && passes(other) {
                            self.links[other] = self.floods;
                            self.region.push(other);
                        }
                    }
                }
            }
        }
        work
    }

    /// Rules out a link's region if it has none of the `taken` links, or the rest if it has all.
    /// Says which. Otherwise the error is a taken link in it.
    pub(super) fn judge(
        &mut self,
        graph: &Graph,
        link: usize,
        taken: usize,
        round: &mut Round,
    ) -> Result<bool, usize> {
        *round.work += self.spread(graph, link, |link| round.state(link) != Some(false));
        let inside = self.region.iter().copied();
        let mut inside = inside.filter(|&link| round.state(link) == Some(true));
        let Some(first) = inside.next() else {
            round.decide(self.region.iter().copied(), false);
            return Ok(false);
        };
        if 1 + inside.count() < taken {
            return Err(first);
        }
        *round.work += 2 * graph.options.len() as u64;
        round.decide(
            (0..graph.options.len()).filter(|&it| !self.has_link(it)),
            false,
        );
        Ok(true)
    }

    /// Judges the regions that the skipped ones among some `fresh` links have cut off. A flood starts
    /// from each of their points, and all go on side by side until only one is left. Most soon meet.
    pub(super) fn around(
        &mut self,
        graph: &Graph,
        fresh: impl Iterator<Item = usize>,
        taken: usize,
        round: &mut Round,
    ) -> Result<(), usize> {
        self.first_source += self.fronts.len() as u64;
        self.fronts.clear();
        self.queue.clear();
        for link in fresh.filter(|&link| round.state(link) == Some(false)) {
            for &point in &graph.points[link] {
                if self.sources[point] < self.first_source {
                    self.fronts.push((self.fronts.len(), 0));
                    self.reach(point, self.fronts.len() - 1);
                }
            }
        }
        let (mut running, mut done) = (self.fronts.len(), 0);
        while running > 1 {
            let point = self.queue[done];
            done += 1;
            let front = self.front_of(point);
            let mut live = None;
            *round.work += 30 + 25 * graph.links[point].len() as u64;
            for &link in &graph.links[point] {
                if round.state(link) != Some(false) {
                    live = Some(link);
                    for &next in &graph.points[link] {
                        running -= usize::from(self.reach(next, front));
                    }
                }
            }
            self.fronts[front].1 -= 1;
            if self.fronts[front].1 == 0 {
                running -= 1;
                if let Some(link) = live
                    && self.judge(graph, link, taken, round)?
                {
                    break;
                }
            }
        }
        Ok(())
    }

    fn front_of(&mut self, point: usize) -> usize {
        let mut front = (self.sources[point] - self.first_source) as usize;
        while self.fronts[front].0 != front {
            self.fronts[front].0 = self.fronts[self.fronts[front].0].0;
            front = self.fronts[front].0;
        }
        front
    }

    /// Says whether the flood meets another at this point, and takes that in.
    fn reach(&mut self, point: usize, front: usize) -> bool {
        if self.sources[point] < self.first_source {
            self.sources[point] = self.first_source + front as u64;
            self.fronts[front].1 += 1;
            self.queue.push(point);
            return false;
        }
        let other = self.front_of(point);
        if other != front {
            self.fronts[other].0 = front;
            self.fronts[front].1 += self.fronts[other].1;
        }
        other != front
    }
}
