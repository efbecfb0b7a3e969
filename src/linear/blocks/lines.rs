//! The solutions of one block, called its *lines*, in a form that finds a cheapest in one pass.
//!
//! The first nodes are the block's columns, and the next is the empty line. Each later one has
//! *edges*, and stands for the lines of any of them. An edge puts a line of each of two earlier nodes
//! together. The last node has all the lines.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use quadrille_base::{Lists, Sort};
use quadrille_sweep::diagram::{Diagram, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Edge {
    node: u32,
    parts: [u32; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Lines {
    column_count: usize,
    /// In the order of their nodes.
    edges: Vec<Edge>,
}

/// Per node: the least price of its lines.
pub(crate) type Values = Vec<i64>;

impl Lines {
    /// With prices of no more than twice the second, no sum overflows.
    pub const MOST_COLUMNS: usize = 1 << 12;
    pub const PROHIBITIVE: i64 = 1 << 48;

    /// The solutions of a diagram's node, each with the options `taken`. `columns` is per option. Equal
    /// nodes become one.
    pub fn new(diagram: &Diagram, root: NodeId, taken: &[u32], columns: &[Option<u32>]) -> Lines {
        let column_count = columns.iter().flatten().count();
        let column = |&option: &u32| columns[option as usize];
        let empty = column_count as u32;
        let mut lines = Lines {
            column_count,
            edges: Vec::new(),
        };
        let mut known = foldhash::HashMap::default();
        let mut node_of = |parts: &[[u32; 2]]| {
            let (node, start) = (lines.node_count() as u32, lines.edges.len());
            let hash = foldhash::quality::FixedState::default().hash_one(parts);
            let own = known.entry(hash).or_insert(start..start + parts.len());
            let old = lines.edges.get(own.clone());
            if let Some(old) = old.filter(|old| old.iter().map(|it| &it.parts).eq(parts)) {
                return old[0].node;
            }
            lines
                .edges
                .extend(parts.iter().map(|&parts| Edge { node, parts }));
            node
        };
        let mut nodes = Vec::new();
        let mut parts = Vec::new();
        for (is_product, edges) in diagram.nodes().take(root.0 as usize + 1) {
            parts.clear();
            for edge in edges {
                let options = diagram.options(edge.label).iter().filter_map(column);
                let label = options.reduce(|all, next| node_of(&[[all, next]]));
                parts.push([label.unwrap_or(empty), nodes[edge.child.0 as usize]]);
            }
            let factors = parts.iter().flatten().copied();
            nodes.push(match is_product {
                true => factors.fold(empty, |all, next| node_of(&[[all, next]])),
                false => node_of(&parts),
            });
        }
        let all = taken
            .iter()
            .filter_map(column)
            .fold(nodes[root.0 as usize], |all, next| node_of(&[[all, next]]));
        let node = lines.node_count() as u32;
        let parts = [all, empty];
        lines.edges.push(Edge { node, parts });
        lines.within(&vec![0; lines.node_count()], 0).0
    }

    fn node_count(&self) -> usize {
        self.edges
            .last()
            .map_or(self.column_count, |it| it.node as usize)
            + 1
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// With its values.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + 8 * self.node_count()
    }

    /// Given the columns' prices as the first values, works out the others. Returns the last.
    pub fn price(&self, values: &mut Values) -> i64 {
        values.truncate(self.column_count);
        values.push(0);
        values.resize(self.node_count(), i64::MAX);
        let values = &mut values[..];
        for &Edge { node, parts } in &self.edges {
            let value = values[parts[0] as usize] + values[parts[1] as usize];
            values[node as usize] = values[node as usize].min(value);
        }
        values[values.len() - 1]
    }

    /// Calls `visit` with the columns of each line that is no more than `slack` dearer than the
    /// cheapest, until it says false. Says whether it came to the end.
    pub fn list(&self, values: &Values, slack: i64, visit: &mut dyn FnMut(&[u32]) -> bool) -> bool {
        // Each has its columns so far, the nodes that are still to be chosen from, and its slack.
        let mut waiting = vec![(Vec::new(), vec![values.len() as u32 - 1], slack)];
        'lines: while let Some((mut columns, mut nodes, mut slack)) = waiting.pop() {
            while let Some(node) = nodes.pop() {
                if node as usize <= self.column_count {
                    columns.extend(((node as usize) < self.column_count).then_some(node));
                    continue;
                }
                let edges = &self.edges[self.edges.partition_point(|it| it.node < node)..];
                let edges = edges.iter().take_while(|it| it.node == node);
                let mut ways = edges.filter_map(|&Edge { parts, .. }| {
                    let value = values[parts[0] as usize] + values[parts[1] as usize];
                    let left = slack - (value - values[node as usize]);
                    (left >= 0).then_some((parts, left))
                });
                let Some((first, left)) = ways.next() else {
                    continue 'lines;
                };
                for (parts, left) in ways {
                    waiting.push((columns.clone(), [&nodes[..], &parts].concat(), left));
                }
                nodes.extend(first);
                slack = left;
            }
            if !visit(&columns) {
                return false;
            }
        }
        true
    }

    /// Per node: by how much its line may be dearer than its cheapest, in a line that is at most
    /// `slack` dearer than the cheapest of all. It is negative if there is none. Also gives the edges
    /// of those lines, from the last.
    fn slacks(&self, values: &Values, slack: i64) -> (Vec<i64>, Vec<Edge>) {
        let mut slacks = vec![-1; values.len()];
        slacks[values.len() - 1] = slack;
        let mut edges = Vec::new();
        for &edge in self.edges.iter().rev() {
            let [one, other] = edge.parts.map(|it| it as usize);
            let excess = values[one] + values[other] - values[edge.node as usize];
            let left = slacks[edge.node as usize] - excess;
            if left >= 0 {
                slacks[one] = slacks[one].max(left);
                slacks[other] = slacks[other].max(left);
                edges.push(edge);
            }
        }
        (slacks, edges)
    }

    /// Per node: the least price of its lines, and that of the rest of a whole line.
    fn least_inside_and_out(&self, mut values: Values) -> Vec<(i64, i64)> {
        let most = self.price(&mut values) + Lines::PROHIBITIVE;
        let (slacks, _) = self.slacks(&values, Lines::PROHIBITIVE);
        let both = |(&inside, slack): (&i64, i64)| (inside, most - slack - inside);
        values.iter().zip(slacks).map(both).collect()
    }

    /// The lines whose weight is in a range, unless that takes more than `most` edges. There are no
    /// edges if there is no such line.
    ///
    /// Each node is split by the weight of its lines, but for the weights that are sure to do.
    pub fn counted(
        &self,
        weights: Values,
        range: RangeInclusive<i64>,
        most: usize,
    ) -> Option<Lines> {
        let greatest = self.least_inside_and_out(weights.iter().map(|it| -it).collect());
        let least = self.least_inside_and_out(weights.clone());
        let mut lines = Lines {
            column_count: self.column_count,
            edges: Vec::new(),
        };
        // Per node: the new ones that it is split into, each with its weight.
        let mut splits = Lists::default();
        (weights.into_iter().chain([0]).zip(0..)).for_each(|it| _ = splits.push([it]));
        let mut found = Vec::new();
        for edges in self.edges.chunk_by(|one, other| one.node == other.node) {
            let (least, greatest) = (least[splits.len()], greatest[splits.len()]);
            let possible = range.start() + greatest.1..=range.end() - least.1;
            let sure = (range.start() - least.1).max(least.0)..=range.end() + greatest.1;
            for &Edge { parts, .. } in edges {
                for one in &splits[parts[0] as usize] {
                    for other in &splits[parts[1] as usize] {
                        let weight = one.0 + other.0;
                        let class = if sure.contains(&weight) {
                            *sure.start()
                        } else {
                            weight
                        };
                        found.extend(
                            possible
                                .contains(&weight)
                                .then_some((class, [one.1, other.1])),
                        );
                    }
                    (lines.edges.len() + found.len() <= most).then_some(())?;
                }
            }
            found.arrange_by_key(|it| it.0);
            splits.push(found.chunk_by(|one, other| one.0 == other.0).map(|alike| {
                let node = lines.node_count() as u32;
                lines
                    .edges
                    .extend(alike.iter().map(|it| Edge { node, parts: it.1 }));
                (alike[0].0, node)
            }));
            found.clear();
        }
        if splits[splits.len() - 1].is_empty() {
            lines.edges.clear();
            return Some(lines);
        }
        // Some of the new nodes lead nowhere.
        Some(lines.within(&vec![0; lines.node_count()], 0).0)
    }

    /// Only the edges of the lines that are no more than `slack` dearer than the cheapest. Also says
    /// per column whether any has it.
    pub fn within(&self, values: &Values, slack: i64) -> (Lines, Vec<bool>) {
        let (slacks, mut edges) = self.slacks(values, slack);
        edges.reverse();
        let column_count = self.column_count;
        let mut numbers = Vec::from_iter(0..values.len() as u32);
        let kept = (column_count + 1..values.len()).filter(|&node| slacks[node] >= 0);
        (column_count as u32 + 1..)
            .zip(kept)
            .for_each(|(new, old)| numbers[old] = new);
        for edge in &mut edges {
            edge.node = numbers[edge.node as usize];
            edge.parts = edge.parts.map(|it| numbers[it as usize]);
        }
        let is_used = slacks[..column_count].iter().map(|&slack| slack >= 0);
        (
            Lines {
                column_count,
                edges,
            },
            is_used.collect(),
        )
    }
}
