//! Random constraints, each with a definition that shares no code with it.

use std::collections::BTreeSet;

use quadrille_base::{Constraint, OptionId, Partial};
use quadrille_core::ModelBuilder;
use quadrille_rules::{Connected, Forest, SimplePath, SingleLoop, Tree};

use crate::Spelled;

type Edge = (OptionId, [usize; 2]);

#[derive(Clone, Debug)]
pub enum Rule {
    Connected(Vec<(OptionId, Vec<usize>)>),
    SingleLoop(Vec<Edge>),
    SimplePath(Vec<Edge>, [usize; 2]),
    Tree(Vec<Edge>),
    Forest(Vec<Edge>),
    Sequence(Spelled),
    Even(Even),
}

/// An even number of these options is taken.
#[derive(Clone, Debug)]
pub struct Even(Vec<OptionId>);

impl Constraint for Even {
    fn check(&self, partial: &mut Partial<'_>) {
        let options = self.0.iter().copied();
        let (open, decided): (Vec<_>, Vec<_>) = options.partition(|&it| partial.is_open(it));
        let is_odd = decided
            .iter()
            .filter(|&&it| !partial.is_skipped(it))
            .count()
            % 2
            == 1;
        match open.len() {
            0 if is_odd => partial.reject(decided),
            1 if !is_odd => partial.rule_out(open, decided),
            1 => partial.require(open, decided),
            _ => {}
        }
    }

    fn identity(&self) -> Option<Vec<u8>> {
        Some(format!("{self:?}").into())
    }
}

impl Rule {
    pub fn random(options: usize, random: &mut fastrand::Rng) -> Rule {
        let points = random.usize(2..8);
        let mut chosen = Vec::new();
        for option in (0..options).map(OptionId::from_index) {
            let times = [0, 1, 1, 1, 1, 2][random.usize(..6)];
            chosen.extend(std::iter::repeat_n(option, times));
        }
        let kind = random.u8(..8);
        let mut point = || random.usize(..points);
        let edges = Vec::from_iter(chosen.iter().map(|&option| (option, [point(), point()])));
        match kind {
            0 => {
                let mut some = || {
                    (0..random.usize(..4))
                        .map(|_| random.usize(..points))
                        .collect()
                };
                Rule::Connected(chosen.into_iter().map(|option| (option, some())).collect())
            }
            1 if !edges.is_empty() => {
                let ends = [0, 1].map(|end| edges[random.usize(..edges.len())].1[end]);
                Rule::SimplePath(edges, ends)
            }
            1 | 2 => Rule::SingleLoop(edges),
            3 => Rule::Tree(edges),
            4 => Rule::Forest(edges),
            5 | 6 => Rule::Sequence(Spelled::random(&chosen, random)),
            _ => {
                chosen.dedup();
                Rule::Even(Even(chosen.into_iter().step_by(2).collect()))
            }
        }
    }

    pub fn add_to(&self, builder: &mut ModelBuilder<()>) {
        match self.clone() {
            Rule::Connected(links) => builder.constraint(Connected::new(links)),
            Rule::SingleLoop(edges) => builder.constraint(SingleLoop::new(edges)),
            Rule::SimplePath(edges, ends) => builder.constraint(SimplePath::new(edges, ends)),
            Rule::Tree(edges) => builder.constraint(Tree::new(edges)),
            Rule::Forest(edges) => builder.constraint(Forest::new(edges)),
            Rule::Sequence(spelled) => builder.constraint(spelled.rule()),
            Rule::Even(even) => builder.constraint(even),
        }
    }

    pub fn allows(&self, chosen: &[OptionId]) -> bool {
        let taken = |edges: &[Edge]| {
            let taken = edges.iter().filter(|edge| chosen.contains(&edge.0));
            Vec::from_iter(taken.map(|edge| edge.1))
        };
        let is_whole =
            |edges: &[[usize; 2]]| is_connected(edges.iter().map(|it| &it[..]).collect());
        let is_loop = |edges: &[[usize; 2]]| {
            let has_two = |&point: &usize| degree(edges, point) == 2;
            !edges.is_empty() && edges.as_flattened().iter().all(has_two) && is_whole(edges)
        };
        match self {
            Rule::Connected(links) => {
                let taken = links.iter().filter(|link| chosen.contains(&link.0));
                is_connected(taken.map(|link| &link.1[..]).collect())
            }
            Rule::SingleLoop(edges) => is_loop(&taken(edges)),
            Rule::SimplePath(edges, ends) => is_loop(&[taken(edges), vec![*ends]].concat()),
            Rule::Tree(edges) => is_whole(&taken(edges)) && is_acyclic(taken(edges)),
            Rule::Forest(edges) => is_acyclic(taken(edges)),
            Rule::Sequence(spelled) => spelled.allows(chosen),
            Rule::Even(even) => even.0.iter().filter(|it| chosen.contains(it)).count() % 2 == 0,
        }
    }
}

fn degree(edges: &[[usize; 2]], point: usize) -> usize {
    edges
        .as_flattened()
        .iter()
        .filter(|&&end| end == point)
        .count()
}

/// Whether plucking leaves takes all the edges.
fn is_acyclic(mut edges: Vec<[usize; 2]>) -> bool {
    let is_leaf = |edges: &[_], edge: &[usize; 2]| edge.iter().any(|&end| degree(edges, end) == 1);
    while let Some(leaf) = edges.iter().position(|edge| is_leaf(&edges, edge)) {
        edges.swap_remove(leaf);
    }
    edges.is_empty()
}

fn is_connected(mut parts: Vec<&[usize]>) -> bool {
    let mut reached = BTreeSet::from_iter(parts.pop().unwrap_or_default());
    while let Some(next) = parts
        .iter()
        .position(|part| part.iter().any(|point| reached.contains(point)))
    {
        reached.extend(parts.swap_remove(next));
    }
    parts.is_empty()
}
