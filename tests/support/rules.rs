//! Random constraints, each with a definition that shares no code with it.

use std::collections::BTreeSet;

use quadrille_base::{Constraint, OptionId, Partial};
use quadrille_core::ModelBuilder;
use quadrille_rules::{Connected, SingleLoop};

type Edge = (OptionId, [usize; 2]);

#[derive(Clone, Debug)]
pub enum Rule {
    Connected(Vec<(OptionId, Vec<usize>)>),
    SingleLoop(Vec<Edge>),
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
        let kind = random.u8(..3);
        let mut link = |option| {
            let count = if kind == 0 { random.usize(..4) } else { 2 };
            (
                option,
                Vec::from_iter((0..count).map(|_| random.usize(..points))),
            )
        };
        match kind {
            0 => Rule::Connected(chosen.into_iter().map(link).collect()),
            1 => {
                let links = chosen.into_iter().map(&mut link);
                Rule::SingleLoop(links.map(|(it, ends)| (it, [ends[0], ends[1]])).collect())
            }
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
            Rule::Even(even) => builder.constraint(even),
        }
    }

    pub fn allows(&self, chosen: &[OptionId]) -> bool {
        match self {
            Rule::Connected(links) => {
                let taken = links.iter().filter(|link| chosen.contains(&link.0));
                is_connected(taken.map(|link| &link.1[..]).collect())
            }
            Rule::SingleLoop(edges) => {
                let taken = edges.iter().filter(|edge| chosen.contains(&edge.0));
                let ends = Vec::from_iter(taken.clone().flat_map(|edge| edge.1));
                let has_two = |point| ends.iter().filter(|&end| end == point).count() == 2;
                !ends.is_empty()
                    && ends.iter().all(has_two)
                    && is_connected(taken.map(|edge| &edge.1[..]).collect())
            }
            Rule::Even(even) => even.0.iter().filter(|it| chosen.contains(it)).count() % 2 == 0,
        }
    }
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
