//! How likely each option is to be in a solution, by belief propagation.
//!
//! Each item tells each of its live options by how much it changes that option's odds, given what
//! the other items say of its rivals. Where options overlap little, as in a Latin square, a few
//! passes come close to the true shares. They only guide decisions.
//!
//! *Reinforcement* (Braunstein and Zecchina, 2006) multiplies each option's odds by a growing power of
//! themselves. That hardens all beliefs together, often into a solution or nearly one.

use quadrille_base::{Lists, Problem, Sort};

use super::literal::Literal;
use super::trail::Trail;

/// Messages stay between this and its inverse, so that their products stay finite.
const LEAST: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
struct Edge {
    option: u32,
    literal: Literal,
    /// The factor that the item puts on the option's odds.
    message: f64,
}

#[derive(Debug)]
pub(super) struct Beliefs {
    /// Per item.
    edges: Lists<Edge>,
    /// Per item: the weight of staying uncovered.
    vacancies: Vec<f64>,
    /// Per option: the product of its messages.
    odds: Vec<f64>,
    /// Per option: the factor of its odds that reinforcement has given.
    biases: Vec<f64>,
    /// The items that had open options at the last `focus`, each with how many. Those come first.
    open: Vec<(u32, u32)>,
    /// The odds of one item's options, without its own messages.
    cavities: Vec<f64>,
    pub work: u64,
}

impl Beliefs {
    /// Gives `None` if most entries are in rules, or in items with colors or multiplicities,
    /// which are left out.
    pub fn new(problem: &Problem, options: &[Literal]) -> Option<Beliefs> {
        let is_plain = |item: usize| match problem.bounds.get(item) {
            Some(bounds) => bounds.upper == 1,
            None => problem.palette[item] == 0,
        };
        let entries = (0..).zip(options).flat_map(|(option, &literal)| {
            let edge = Edge {
                option,
                literal,
                message: 1.0,
            };
            let items = problem.items_of(option).iter();
            items.map(move |&item| (item as usize, edge))
        });
        let entries = entries.filter(|&(item, _)| is_plain(item));
        let edges = Lists::grouped(problem.item_count(), entries);
        let vacancy = |item: usize| match problem.bounds.get(item) {
            Some(bounds) if bounds.lower > 0 => 0.0,
            _ => 1.0,
        };
        let all = problem.items.len() + problem.constraints.size();
        (2 * edges.elements.len() > all).then(|| Beliefs {
            edges,
            vacancies: (0..problem.item_count()).map(vacancy).collect(),
            odds: vec![1.0; options.len()],
            biases: vec![1.0; options.len()],
            open: Vec::new(),
            cavities: Vec::new(),
            work: 0,
        })
    }

    /// Leaves out the options that have a value. Unless `has_retreated`, none has lost its value
    /// since the last call.
    pub fn focus(&mut self, trail: &Trail, has_retreated: bool) {
        if has_retreated {
            let whole = |item| (item as u32, self.edges.span(item).len() as u32);
            self.open.clear();
            self.open.extend((0..self.edges.len()).map(whole));
        }
        self.open.retain_mut(|(item, count)| {
            let start = self.edges.span(*item as usize).start;
            let edges = &mut self.edges.elements[start..][..*count as usize];
            self.work += 15 + 4 * edges.len() as u64;
            let mut kept = 0;
            for index in 0..edges.len() {
                if trail.is_open(edges[index].literal) {
                    edges.swap(kept, index);
                    kept += 1;
                }
            }
            *count = kept as u32;
            kept > 0
        });
    }

    /// Updates every message once. Going only halfway keeps them from swinging.
    pub fn pass(&mut self, boldness: f64, is_halfway: bool) {
        for &(item, count) in &self.open {
            let start = self.edges.span(item as usize).start;
            let edges = &mut self.edges.elements[start..][..count as usize];
            self.work += 30 + 14 * edges.len() as u64;
            let cavity = |edge: &Edge| self.odds[edge.option as usize] / edge.message;
            self.cavities.clear();
            self.cavities.extend(edges.iter().map(cavity));
            let total = self.vacancies[item as usize] + self.cavities.iter().sum::<f64>();
            for (edge, cavity) in edges.iter_mut().zip(&self.cavities) {
                let fresh = (total - boldness * cavity)
                    .clamp(LEAST, 1.0 / LEAST)
                    .recip();
                edge.message = if is_halfway {
                    (fresh * edge.message).sqrt()
                } else {
                    fresh
                };
                self.odds[edge.option as usize] = cavity * edge.message;
            }
        }
    }

    /// Gives each option its odds to this power as its bias, times some `noise`.
    pub fn reinforce(&mut self, power: f64, mut noise: impl FnMut() -> f64) {
        self.work += 10 * self.odds.len() as u64;
        let one = 1f64.to_bits() as i64;
        for (odds, bias) in self.odds.iter_mut().zip(&mut self.biases) {
            // A float's bits are nearly its logarithm, and are the same on any machine.
            let logarithm = odds.clamp(LEAST, 1.0 / LEAST).to_bits() as i64 - one;
            let fresh = f64::from_bits(((logarithm as f64 * power) as i64 + one) as u64) * noise();
            *odds *= fresh / std::mem::replace(bias, fresh);
        }
    }

    /// The entries of the open options.
    pub fn size(&self) -> u64 {
        self.open.iter().map(|it| u64::from(it.1)).sum()
    }

    /// The part of the open items that would be wrong, if the options with better than even odds were taken.
    pub fn disorder(&mut self) -> f64 {
        self.work += 4 * self.size();
        let is_wrong = |&&(item, count): &&(u32, u32)| {
            let edges = self.edges[item as usize][..count as usize].iter();
            let taken = edges
                .filter(|edge| self.odds[edge.option as usize] > 1.0)
                .count();
            taken > 1 || taken == 0 && self.vacancies[item as usize] == 0.0
        };
        self.open.iter().filter(is_wrong).count() as f64 / self.open.len().max(1) as f64
    }

    /// The likeliest option of each open item that needs one, the surest first.
    pub fn favorites(&mut self) -> Vec<Literal> {
        let order = |one: &Edge, other: &Edge| {
            self.odds[one.option as usize].total_cmp(&self.odds[other.option as usize])
        };
        let needy = self
            .open
            .iter()
            .filter(|it| self.vacancies[it.0 as usize] == 0.0);
        let best = needy.filter_map(|&(item, count)| {
            self.edges[item as usize][..count as usize]
                .iter()
                .copied()
                .max_by(order)
        });
        let mut best = Vec::from_iter(best);
        best.arrange_by(|one, other| order(other, one));
        self.work += 200 * best.len() as u64;
        best.iter().map(|edge| edge.literal).collect()
    }

    pub fn reset(&mut self) {
        self.biases.fill(1.0);
        self.work += 2 * self.edges.elements.len() as u64;
        self.odds.fill(1.0);
        self.edges
            .elements
            .iter_mut()
            .for_each(|edge| edge.message = 1.0);
    }

    /// The open option with the best odds, each multiplied by some `noise`.
    pub fn likeliest(&mut self, mut noise: impl FnMut() -> f64) -> Option<Literal> {
        let mut best = None;
        let mut best_odds = -1.0;
        for &(item, count) in &self.open {
            self.work += 15 + 3 * u64::from(count);
            let factor = noise();
            for edge in &self.edges[item as usize][..count as usize] {
                let odds = self.odds[edge.option as usize] * factor;
                if odds > best_odds {
                    best = Some(edge.literal);
                    best_odds = odds;
                }
            }
        }
        best
    }
}
