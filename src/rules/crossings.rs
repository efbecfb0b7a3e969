//! Sets of points that a loop must enter and leave, and that fractions of edges do not: the subtour
//! cuts of Dantzig, Fulkerson and Johnson. Each is the near side of a least cut, found by a flow.

use quadrille_base::{Demand, Separation};

use super::graph::Graph;

/// A flow this near to 2 is enough, and an edge with less room than the second is full.
const NEARLY_TWO: f64 = 1.999;
const NO_ROOM: f64 = 1e-7;
/// The cuts that are sought in a round, where few points are needed: fewer rounds, against more rows.
const NESTED_CUTS: usize = 32;

struct Network<'a> {
    graph: &'a Graph,
    /// Per point: its edges that have a value, each as an arc. Arc `a ^ 1` is the reverse of `a`.
    arcs: Vec<Vec<usize>>,
    heads: Vec<usize>,
    capacities: Vec<f64>,
    /// Per point: whether a set that was found has it.
    is_covered: Vec<bool>,
}

/// At least one step for each point that the loop must meet, but the first. `values` is per option.
pub(super) fn separate<'a>(graph: &'a Graph, values: &[f64], needed: Vec<usize>) -> Separation<'a> {
    let mut network = Network {
        graph,
        arcs: vec![Vec::new(); graph.links.len()],
        heads: Vec::new(),
        capacities: Vec::new(),
        is_covered: vec![false; graph.links.len()],
    };
    for (edge, ends) in graph.points.iter().enumerate() {
        let value = graph.options.get(edge).map_or(1.0, |it| values[it.index()]);
        if value > NO_ROOM {
            network.add(ends, value);
        }
    }
    // A point that has several turns gets cuts that lie one around the other.
    let turns = (NESTED_CUTS / needed.len().max(1)).max(1);
    Box::new((turns..turns * needed.len()).map(move |step| {
        let mut work = 0;
        let source = needed[step / turns];
        network.is_covered[source] &= step % turns == 0;
        let side = network.near_side(source, needed[0], &mut work);
        let demand = side.map(|side| network.demand(&side, turns > 1, &mut work));
        (demand, work)
    }))
}

impl Network<'_> {
    fn add(&mut self, ends: &[usize], capacity: f64) {
        for end in 0..2 {
            self.arcs[ends[end]].push(self.heads.len());
            self.heads.push(ends[1 - end]);
            self.capacities.push(capacity);
        }
    }

    /// Per point: whether it is on the source's side of a cut of less than 2, if there is one.
    fn near_side(&self, source: usize, sink: usize, work: &mut usize) -> Option<Vec<bool>> {
        if self.is_covered[source] || source == sink {
            return None;
        }
        let mut room = self.capacities.clone();
        let mut flow = 0.0;
        while flow < NEARLY_TWO {
            *work += 10 * (room.len() + self.arcs.len());
            // Per point: the arc that reached it.
            let mut through = vec![None; self.arcs.len()];
            through[source] = Some(usize::MAX);
            let mut reached = std::collections::VecDeque::from([source]);
            while let Some(point) = reached.pop_front().filter(|_| through[sink].is_none()) {
                for &arc in &self.arcs[point] {
                    if room[arc] > NO_ROOM && through[self.heads[arc]].is_none() {
                        through[self.heads[arc]] = Some(arc);
                        reached.push_back(self.heads[arc]);
                    }
                }
            }
            if through[sink].is_none() {
                return Some(through.iter().map(Option::is_some).collect());
            }
            let before = |&arc: &usize| through[self.heads[arc ^ 1]].filter(|&it| it != usize::MAX);
            let path = std::iter::successors(through[sink], before);
            let more = path.clone().map(|arc| room[arc]).fold(2.0, f64::min);
            for arc in path {
                room[arc] -= more;
                room[arc ^ 1] += more;
            }
            flow += more;
        }
        None
    }

    /// That two of the edges that leave a side are taken. If it `widens` them, the next cut lies beyond.
    fn demand(&mut self, side: &[bool], widens: bool, work: &mut usize) -> Demand {
        let graph = self.graph;
        *work += 5 * graph.points.len();
        for (is_covered, &is_inside) in self.is_covered.iter_mut().zip(side) {
            *is_covered |= is_inside;
        }
        let leaves = |&edge: &usize| side[graph.points[edge][0]] != side[graph.points[edge][1]];
        let edges = Vec::from_iter((0..graph.points.len()).filter(leaves));
        for &edge in edges
            .iter()
            .filter(|&&edge| widens && edge < graph.options.len())
        {
            self.add(&graph.points[edge], 2.0);
        }
        let options = Vec::from_iter(graph.options_of(&edges));
        Demand {
            taken: 2 - (edges.len() - options.len())..=usize::MAX,
            options,
        }
    }
}
