//! Cuts for trees, forests and regions, from the parts that the larger fractions form.
//!
//! A part of `n` points holds at most `n - 1` edges of a forest. And if all points are shared out among
//! `k` parts that each have a needed one, a connected whole joins parts `k - 1` times, and leaves each.

use quadrille_base::{Demand, Lists, OptionId, Separation, Sort, UnionFind};

use super::graph::{Graph, Kind};

/// The values above which links make parts: cuts found, against the time.
const LEVELS: [f64; 6] = [1e-6, 0.2, 0.4, 0.6, 0.8, 0.999];
const LEAST_VIOLATION: f64 = 0.01;

/// `values` is per option, and `is_needed` per point.
pub(super) fn separate<'a>(
    graph: &'a Graph,
    kind: Kind,
    values: &[f64],
    is_needed: &[bool],
) -> Separation<'a> {
    let (values, is_needed) = (values.to_vec(), is_needed.to_vec());
    let mut known = foldhash::HashSet::default();
    Box::new(LEVELS.into_iter().flat_map(move |level| {
        let mut demands = demands(graph, kind, &values, &is_needed, level);
        demands.retain(|demand| {
            let sum: f64 = demand.options.iter().map(|it| values[it.index()]).sum();
            let excess = (*demand.taken.start() as f64 - sum).max(sum - *demand.taken.end() as f64);
            excess > LEAST_VIOLATION && known.insert((demand.options.clone(), demand.taken.clone()))
        });
        let found = demands.into_iter().map(|demand| (Some(demand), 0));
        found.chain([(None, 400 * graph.points.len())])
    }))
}

fn demands(
    graph: &Graph,
    kind: Kind,
    values: &[f64],
    is_needed: &[bool],
    level: f64,
) -> Vec<Demand> {
    let value = |link: usize| values[graph.options[link].index()].max(0.0);
    let mut links = Vec::from_iter(0..graph.options.len());
    links.arrange_by_key(|&link| !value(link).to_bits());
    let count = graph.links.len();
    let (mut sets, mut is_needed) = (UnionFind::new(count), is_needed.to_vec());
    // Joins the points of some links, and then gives each point's part.
    let mut join = |links: &[usize], joins_needed: bool| {
        for pair in links.iter().flat_map(|&link| graph.points[link].windows(2)) {
            let [one, other] = [0, 1].map(|end| sets.root(pair[end]));
            if joins_needed || !(is_needed[one] && is_needed[other]) {
                sets.attach(one, other);
                is_needed[other] |= is_needed[one];
            }
        }
        let parts = Vec::from_iter((0..count).map(|point| sets.root(point)));
        let needed = Vec::from_iter((0..count).filter(|&it| parts[it] == it && is_needed[it]));
        (parts, needed)
    };
    let demand = |options: &[u32], taken| Demand {
        options: options.iter().copied().map(OptionId).collect(),
        taken,
    };
    let (large, small) = links.split_at(links.partition_point(|&link| value(link) > level));
    let (parts, _) = join(large, true);
    let mut demands = Vec::new();
    if kind.is_acyclic {
        let edges = graph.points.iter().zip(&graph.options);
        let inside = edges.filter(|(ends, _)| parts[ends[0]] == parts[ends[1]]);
        let inside = Lists::grouped(count, inside.map(|(ends, &it)| (parts[ends[0]], it.0)));
        let members = Lists::grouped(count, parts.iter().map(|&part| (part, ())));
        let full = inside
            .iter()
            .zip(members.iter())
            .filter(|it| !it.0.is_empty());
        demands.extend(full.map(|(edges, points)| demand(edges, 0..=points.len() - 1)));
    }
    let (parts, needed) = join(small, false);
    if kind.is_one && needed.len() > 1 {
        let (mut joining, mut leaving) = (Vec::new(), Vec::new());
        for (points, &OptionId(option)) in graph.points.iter().zip(&graph.options) {
            let mut met = Vec::from_iter(points.iter().map(|&point| parts[point]));
            met.arrange();
            met.dedup();
            joining.extend(met.iter().skip(1).map(|_| option));
            leaving.extend(
                met.iter()
                    .filter(|_| met.len() > 1)
                    .map(|&part| (part, option)),
            );
        }
        let leaving = Lists::grouped(count, leaving.iter().copied());
        demands.extend(
            needed
                .iter()
                .map(|&part| demand(&leaving[part], 1..=usize::MAX)),
        );
        demands.push(demand(&joining, needed.len() - 1..=usize::MAX));
    }
    demands
}
