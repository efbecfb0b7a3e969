//! The vertices of a graph in ordered cells, and *refinement*: cells are split until the members of
//! each have equally many neighbors in every other.
//!
//! A cell is a range of `order`, and is named by its start. Nothing here depends on the numbers of
//! the vertices, so an automorphism takes a refinement to one with the same ranges and trace.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Range;

use quadrille_base::{Budget, Sort, StopReason};

use super::Graph;

/// Passes that split all cells at once: compact graphs, against long ones that need very many.
const MOST_PASSES: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Partition<'a> {
    pub graph: &'a Graph,
    pub order: Vec<u32>,
    /// Per vertex: its place in `order`, its cell, and its neighbors in the splitting cell.
    places: Vec<u32>,
    cells: Vec<u32>,
    hits: Vec<u32>,
    /// Per cell: its end, how many of its last members have hits, and whether it is in the queue.
    ends: Vec<u32>,
    hit_members: Vec<u32>,
    is_queued: Vec<bool>,
    /// The cells that have yet to split the others.
    queue: VecDeque<u32>,
    /// Each cell that was split off, with the one that it left.
    trail: Vec<(u32, u32)>,
}

/// A hash that is the same on every machine, since it orders the cells.
fn scramble(cell: u32) -> u32 {
    let product = (u64::from(cell) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 32) as u32
}

fn mix(hash: u64, value: (u32, u32)) -> u64 {
    foldhash::fast::FixedState::default().hash_one((hash, value))
}

impl<'a> Partition<'a> {
    /// The refinement of the vertices' kinds. The options come first.
    pub fn exact(graph: &'a Graph, budget: &mut Budget) -> Result<Partition<'a>, StopReason> {
        let mut partition = Partition::new(graph, budget)?;
        let cells = Vec::from_iter(partition.cells_in(0..graph.vertex_count()));
        for cell in cells {
            partition.enqueue(cell.start as u32);
        }
        partition.refine(|_| true, budget)?;
        Ok(partition)
    }

    /// The same far sooner, but where hashes collide it may be coarser. That can only hide automorphisms.
    pub fn new(graph: &'a Graph, budget: &mut Budget) -> Result<Partition<'a>, StopReason> {
        let count = graph.vertex_count();
        budget.spend(60 * count)?;
        let kind = |vertex: &u32| &graph.kinds[*vertex as usize];
        let mut order = Vec::from_iter(0..count as u32);
        // The options come first, and are mostly of one kind.
        let (options, others) = order.split_at_mut(graph.option_count);
        if !options.is_sorted_by_key(kind) {
            options.arrange_by_key(kind);
        }
        others.arrange_by_key(kind);
        let mut partition = Partition {
            graph,
            order: order.clone(),
            places: vec![0; count],
            cells: vec![0; count],
            hits: vec![0; count],
            ends: vec![0; count],
            hit_members: vec![0; count],
            is_queued: vec![false; count],
            queue: VecDeque::new(),
            trail: Vec::new(),
        };
        let mut start = 0;
        for alike in order.chunk_by(|one, other| kind(one) == kind(other)) {
            for (place, &vertex) in (start..).zip(alike) {
                partition.places[vertex as usize] = place;
                partition.cells[vertex as usize] = start;
            }
            partition.ends[start as usize] = start + alike.len() as u32;
            partition.enqueue(start);
            start += alike.len() as u32;
        }
        for _ in 0..MOST_PASSES {
            budget.spend(40 * count + 2 * graph.size())?;
            if !partition.split_by_hashes() {
                partition.queue.clear();
                partition.is_queued.fill(false);
                break;
            }
        }
        partition.refine(|_| true, budget)?;
        Ok(partition)
    }

    /// Splits each cell in turn by a hash of its members' neighbors' cells. Says whether any split.
    fn split_by_hashes(&mut self) -> bool {
        let mark = self.mark();
        let mut cell = 0;
        while let Some(&end) = self.ends.get(cell as usize) {
            if end > cell + 1 {
                for &vertex in &self.order[cell as usize..end as usize] {
                    let neighbors = self.graph.neighbors(vertex).iter();
                    let hashes = neighbors.map(|&it| scramble(self.cells[it as usize]));
                    self.hits[vertex as usize] = hashes.fold(0, u32::wrapping_add) | 1;
                }
                self.hit_members[cell as usize] = end - cell;
                self.split(cell, 0);
            }
            cell = end;
        }
        self.mark() > mark
    }

    /// The places of the cell that holds a vertex.
    #[inline]
    pub fn cell_of(&self, vertex: u32) -> Range<usize> {
        let start = self.cells[vertex as usize] as usize;
        start..self.ends[start] as usize
    }

    /// The cell that holds a place.
    #[inline]
    pub fn cell_at(&self, place: usize) -> Range<usize> {
        self.cell_of(self.order[place])
    }

    /// The cells that make up some places.
    pub fn cells_in(&self, places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let cell_from = move |start: usize| (start < places.end).then(|| self.cell_at(start));
        std::iter::successors(cell_from(places.start), move |cell| cell_from(cell.end))
    }

    /// How far `undo` must go to come back here.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (cell, parent) in self.trail.drain(mark..).rev() {
            let end = self.ends[cell as usize];
            for &vertex in &self.order[cell as usize..end as usize] {
                self.cells[vertex as usize] = parent;
            }
            self.ends[parent as usize] = self.ends[parent as usize].max(end);
        }
    }

    /// Gives a vertex a cell of its own, and refines. `agrees` is shown the trace, a hash for each
    /// step, and may end it early. Says whether it agreed throughout.
    pub fn single_out(
        &mut self,
        vertex: u32,
        agrees: impl FnMut(u64) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let mut cells = Vec::new();
        self.hit(vertex, &mut cells);
        for cell in cells {
            self.split(cell, 0);
        }
        self.refine(agrees, budget)
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.is_queued[cell as usize], true) {
            self.queue.push_back(cell);
        }
    }

    fn refine(
        &mut self,
        mut agrees: impl FnMut(u64) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let mut is_agreed = true;
        let mut cells = Vec::new();
        while let Some(splitter) = self.queue.pop_front() {
            self.is_queued[splitter as usize] = false;
            if !is_agreed {
                continue;
            }
            // No edge is within a cell, so the splitter's own members stay in place.
            let mut edges = 0;
            for place in splitter..self.ends[splitter as usize] {
                let neighbors = self.graph.neighbors(self.order[place as usize]);
                edges += neighbors.len();
                for &neighbor in neighbors {
                    self.hit(neighbor, &mut cells);
                }
            }
            budget.spend(30 + 10 * edges + 40 * cells.len())?;
            cells.sort_unstable();
            let hash = mix(0, (splitter, edges as u32));
            let hash = cells.drain(..).fold(hash, |hash, c| self.split(c, hash));
            is_agreed = agrees(hash);
        }
        Ok(is_agreed)
    }

    /// Counts a hit on a vertex, and notes its cell in `cells` if this is the first there.
    #[inline(always)]
    fn hit(&mut self, vertex: u32, cells: &mut Vec<u32>) {
        if self.hits[vertex as usize] == 0 {
            let cell = self.cells[vertex as usize];
            let end = self.ends[cell as usize];
            if end == cell + 1 {
                return;
            }
            let hit_members = &mut self.hit_members[cell as usize];
            if *hit_members == 0 {
                cells.push(cell);
            }
            *hit_members += 1;
            let place = end - *hit_members;
            let vacated = std::mem::replace(&mut self.places[vertex as usize], place);
            self.order.swap(place as usize, vacated as usize);
            self.places[self.order[vacated as usize] as usize] = vacated;
        }
        self.hits[vertex as usize] += 1;
    }

    /// Splits a cell by its members' hits, fewest first. Returns `hash` with that mixed in.
    fn split(&mut self, cell: u32, mut hash: u64) -> u64 {
        let end = self.ends[cell as usize];
        let first_hit = end - std::mem::take(&mut self.hit_members[cell as usize]);
        let hit = &mut self.order[first_hit as usize..end as usize];
        hit.sort_unstable_by_key(|&vertex| self.hits[vertex as usize]);
        let mark = self.mark();
        let mut part = cell;
        let mut part_hits = 0;
        for place in first_hit..end {
            let vertex = self.order[place as usize] as usize;
            let hits = std::mem::take(&mut self.hits[vertex]);
            if hits != part_hits {
                hash = mix(hash, (place, hits));
                part_hits = hits;
                self.ends[part as usize] = place;
                self.trail.extend((place > cell).then_some((place, cell)));
                part = place;
            }
            self.places[vertex] = place;
            self.cells[vertex] = part;
        }
        self.ends[part as usize] = end;
        self.enqueue_parts(cell, mark);
        hash
    }

    /// If the whole cell has split the others already, its largest part would tell nothing new.
    fn enqueue_parts(&mut self, cell: u32, mark: usize) {
        let parts = self.trail[mark..].iter().map(|split| split.0);
        let size = |&part: &u32| self.ends[part as usize] - part;
        let largest = parts.chain([cell]).max_by_key(size);
        let spared = largest.filter(|_| !self.is_queued[cell as usize]);
        for index in mark..=self.mark() {
            let part = self.trail.get(index).map_or(cell, |split| split.0);
            if Some(part) != spared {
                self.enqueue(part);
            }
        }
    }
}
