//! A model or a sub-problem as a graph whose automorphisms are its symmetries.
//!
//! There is a vertex for each option, for each item that one of them holds, and for each color or
//! weight of an item. An option neighbors its plain items, and its colors and weights, which
//! neighbor their items. A rule adds its sketch, whose entries neighbor their options and a vertex
//! for the rule. So no edge joins two vertices of one kind.

use std::collections::HashMap;
use std::ops::Range;

use quadrille_base::{Constraints, Lists, Problem, Sketch, Sort, SumBounds, UNCOLORED, Value};

use super::Permutation;

/// What a vertex stands for. An automorphism keeps that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VertexKind {
    /// With whatever tells it from other options, besides its entries.
    Option(i128),
    /// With the least and the most that its weights may add up to.
    Primary(u128, u128),
    Secondary,
    Color,
    Weight(u64),
    /// Of a rule: the number of its kind, and for an entry whether it is taken, if that is decided.
    Rule(u32, Option<bool>),
}

/// How an option holds an item.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holder {
    /// The option's vertex.
    vertex: u32,
    is_colored: bool,
    /// Its color, or else its weight.
    value: u64,
}

impl Holder {
    #[inline]
    pub fn new(vertex: u32, color: Option<u64>, weight: u64) -> Holder {
        Holder {
            vertex,
            is_colored: color.is_some(),
            value: color.unwrap_or(weight),
        }
    }

    /// Holders with the same key hold an item alike.
    fn key(&self) -> (bool, u64) {
        (self.is_colored, self.value)
    }
}

/// Whether every set of an item's holders obeys it.
fn is_idle(kind: VertexKind, holders: &[Holder]) -> bool {
    match (kind, holders.first()) {
        (VertexKind::Primary(lower, upper), _) => {
            lower == 0 && holders.iter().map(|it| u128::from(it.value)).sum::<u128>() <= upper
        }
        (_, Some(first)) if first.is_colored => holders.iter().all(|it| it.key() == first.key()),
        _ => holders.len() < 2,
    }
}

#[derive(Debug)]
pub struct Graph {
    /// The options are the first vertices. Each item comes just before its colors or weights.
    pub option_count: usize,
    pub(super) kinds: Vec<VertexKind>,
    neighbors: Lists<u32>,
}

impl Graph {
    /// `vertex_of` is for an option that a rule names. If that has none, it says whether it is taken.
    pub fn new(
        options: impl Iterator<Item = i128>,
        items: Vec<(VertexKind, &[Holder])>,
        rules: &Constraints,
        vertex_of: &dyn Fn(u32) -> Result<u32, bool>,
    ) -> Graph {
        let mut kinds = Vec::from_iter(options.map(VertexKind::Option));
        let option_count = kinds.len();
        let mut edges = Vec::with_capacity(items.iter().map(|item| item.1.len()).sum());
        let mut sorted = Vec::new();
        for (kind, mut holders) in items.into_iter().filter(|item| !item.1.is_empty()) {
            let item = kinds.len() as u32;
            kinds.push(kind);
            if !holders.is_sorted_by_key(Holder::key) {
                holders.clone_into(&mut sorted);
                sorted.arrange_by_key(Holder::key);
                holders = &sorted;
            }
            for alike in holders.chunk_by(|one, other| one.key() == other.key()) {
                kinds.extend(match alike[0].key() {
                    (false, 1) => None,
                    (false, weight) => Some(VertexKind::Weight(weight)),
                    (true, _) => Some(VertexKind::Color),
                });
                let hub = kinds.len() as u32 - 1;
                edges.extend((hub != item).then_some((item, hub)));
                edges.extend(alike.iter().map(|holder| (hub, holder.vertex)));
            }
        }
        add_rules(rules, vertex_of, &mut kinds, &mut edges);
        let both_ways = |&(one, other): &(u32, u32)| [(one as usize, other), (other as usize, one)];
        Graph {
            option_count,
            neighbors: Lists::grouped(kinds.len(), edges.iter().flat_map(both_ways)),
            kinds,
        }
    }

    /// The graph of the `live` options, once those `taken` have used their items. It leaves out the
    /// items that rule nothing out any more.
    pub fn of_rest(problem: &Problem, live: &[u32], taken: &[u32], keeps_costs: bool) -> Graph {
        let mut used = vec![0; problem.primary_count()];
        for &option in taken {
            for (item, weight) in problem.weighted_primaries(option) {
                used[item as usize] += u128::from(weight);
            }
        }
        // There is a list for each color of an item, so that its holders need no sorting.
        let mut firsts = vec![0; problem.item_count() + 1];
        for (item, &colors) in problem.palette.iter().enumerate() {
            firsts[item + 1] = firsts[item] + colors as usize + 1;
        }
        let holders = (0..).zip(live).flat_map(|(vertex, &option)| {
            let firsts = &firsts[..];
            problem.span(option).map(move |entry| {
                let color = problem.colors[entry];
                let list = firsts[problem.items[entry] as usize] + color as usize;
                let color = (color != UNCOLORED).then_some(color.into());
                (list, Holder::new(vertex, color, problem.weight(entry)))
            })
        });
        let holders = Lists::grouped(firsts[problem.item_count()], holders);
        let items = (0..problem.item_count()).map(|item| {
            let kind = used.get(item).map_or(VertexKind::Secondary, |&used| {
                let SumBounds { lower, upper } = problem.limits(item as u32).after(used);
                VertexKind::Primary(lower, upper)
            });
            let span = holders.span(firsts[item]).start..holders.span(firsts[item + 1] - 1).end;
            (kind, &holders.elements[span])
        });
        let cost = |&option: &u32| match keeps_costs {
            true => problem.costs[option as usize].into(),
            false => 0,
        };
        let mut vertices = Vec::new();
        if !problem.constraints.is_empty() {
            vertices.resize(problem.option_count(), Err(false));
            taken
                .iter()
                .for_each(|&it| vertices[it as usize] = Err(true));
            (0..)
                .zip(live)
                .for_each(|(vertex, &it)| vertices[it as usize] = Ok(vertex));
        }
        let vertex_of = |option: u32| vertices[option as usize];
        Graph::new(
            live.iter().map(cost),
            Vec::from_iter(items.filter(|&(kind, holders)| !is_idle(kind, holders))),
            &problem.constraints,
            &vertex_of,
        )
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.kinds.len()
    }

    /// Its vertices, and its edges from both ends.
    pub fn size(&self) -> usize {
        self.kinds.len() + self.neighbors.elements.len()
    }

    /// The memory that it and a search of it take.
    pub fn bytes(&self) -> usize {
        128 * self.kinds.len() + 4 * self.neighbors.elements.len()
    }

    #[inline(always)]
    pub fn neighbors(&self, vertex: u32) -> &[u32] {
        &self.neighbors[vertex as usize]
    }

    fn non_options(&self) -> Range<u32> {
        self.option_count as u32..self.kinds.len() as u32
    }

    /// The options that hold a primary item, in order.
    pub(super) fn options_of(&self, item: u32) -> Vec<u32> {
        let is_option = |vertex: &u32| !self.non_options().contains(vertex);
        let weights = self.neighbors(item).iter().filter(|hub| !is_option(hub));
        let weighted = weights.flat_map(|&weight| self.neighbors(weight));
        let all = self.neighbors(item).iter().chain(weighted).copied();
        let mut options = Vec::from_iter(all.filter(is_option));
        options.sort_unstable();
        options
    }

    /// Whether an option plainly cannot stand beside one that is equal to it.
    pub(super) fn excludes_twins(&self, option: u32) -> bool {
        let mut kinds = self
            .neighbors(option)
            .iter()
            .map(|&hub| self.kinds[hub as usize]);
        kinds.any(|kind| matches!(kind, VertexKind::Primary(_, 1) | VertexKind::Secondary))
    }

    /// Whether a permutation of all the vertices keeps every kind and every edge.
    pub(super) fn is_kept_by(&self, mapping: &[u32]) -> bool {
        let mut seen_from = vec![u32::MAX; mapping.len()];
        let is_kept = |(vertex, &image): (u32, &u32)| {
            for &neighbor in self.neighbors(image) {
                seen_from[neighbor as usize] = vertex;
            }
            let is_seen = |&other: &u32| seen_from[mapping[other as usize] as usize] == vertex;
            self.kinds[vertex as usize] == self.kinds[image as usize]
                && self.neighbors(vertex).len() == self.neighbors(image).len()
                && self.neighbors(vertex).iter().all(is_seen)
        };
        // An edge between two vertices that stay is kept.
        let moved = (0..).zip(mapping).filter(|&(from, &to)| from != to);
        moved.into_iter().all(is_kept)
    }

    /// Whether some renaming of the other vertices makes an automorphism of this permutation, if
    /// the rules are left aside.
    pub fn allows(&self, permutation: &Permutation) -> bool {
        let mut images = permutation.images().iter().zip(&self.kinds);
        images.all(|(&image, kind)| self.kinds[image as usize] == *kind)
            && self.items_by(|option| option) == self.items_by(|option| permutation.image(option))
    }

    /// All the items, in a form that depends only on the names that their options are given.
    fn items_by(&self, name: impl Fn(u32) -> u32) -> Vec<Vec<(VertexKind, Vec<u32>)>> {
        let mut items = Vec::new();
        let is_item = |&it: &u32| !matches!(self.kinds[it as usize], VertexKind::Rule(..));
        for vertex in self.non_options().take_while(is_item) {
            let neighbors = self.neighbors(vertex).iter().copied();
            let options = neighbors.filter(|neighbor| !self.non_options().contains(neighbor));
            let mut names = Vec::from_iter(options.map(&name));
            names.arrange();
            let kind = self.kinds[vertex as usize];
            if matches!(kind, VertexKind::Primary(..) | VertexKind::Secondary) {
                items.push(Vec::new());
            }
            let item = items.last_mut().expect("an item comes before its colors");
            item.push((kind, names));
        }
        items.iter_mut().for_each(|item| item.arrange());
        items.arrange();
        items
    }
}

fn add_rules(
    rules: &Constraints,
    vertex_of: &dyn Fn(u32) -> Result<u32, bool>,
    kinds: &mut Vec<VertexKind>,
    edges: &mut Vec<(u32, u32)>,
) {
    let mut numbers = HashMap::new();
    for rule in rules.rules().flatten() {
        let (first, options) = (kinds.len() as u32, rule.options());
        let alone = |entry| Value::Number(i64::from(first) + entry as i64);
        let mut sketch = rule.sketch().unwrap_or_else(|| Sketch {
            kinds: (0..options.len()).map(alone).collect(),
            edges: Vec::new(),
        });
        sketch.add(Value::Text(rule.name().into()), 0..options.len());
        edges.extend(sketch.edges.iter().map(|it| (first + it.0, first + it.1)));
        for (place, kind) in sketch.kinds.into_iter().enumerate() {
            let vertex = options.get(place).map(|it| vertex_of(it.index() as u32));
            edges.extend(
                vertex
                    .and_then(Result::ok)
                    .map(|it| (it, kinds.len() as u32)),
            );
            let next = numbers.len() as u32;
            let number = *numbers.entry((rule.name(), kind)).or_insert(next);
            kinds.push(VertexKind::Rule(number, vertex.and_then(Result::err)));
        }
    }
}

#[cfg(test)]
mod tests {
    use quadrille_testing::problem_of;

    use super::Graph;

    #[test]
    fn a_mapping_is_believed_only_if_it_keeps_every_edge() {
        // The vertices are the two options, and then the four items.
        let problem = problem_of("a b c d", &["a b", "c d"]);
        let graph = Graph::of_rest(&problem, &[0, 1], &[], false);
        assert!(graph.is_kept_by(&[1, 0, 4, 5, 2, 3]));
        assert!(!graph.is_kept_by(&[1, 0, 2, 3, 4, 5]));
        assert!(!graph.is_kept_by(&[0, 1, 2, 4, 3, 5]));
    }
}
