//! How likely each option is to be in a solution, by belief propagation.
//!
//! Each item tells each of its live options by how much it changes that option's odds, given what
//! the other items say of its rivals. Where options overlap little, as in a Latin square, a few
//! passes come close to the true shares. They only guide decisions.

use quadrille_base::{Lists, Problem};

use super::literal::Literal;
use super::trail::Trail;

/// 1 is belief propagation, and 0 is matrix scaling: sharp beliefs, against false certainty.
const BELIEF_BOLDNESS: f64 = 0.85;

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
            let items = problem.items[problem.span(option)].iter();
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

    /// Updates every message once.
    pub fn pass(&mut self) {
        for &(item, count) in &self.open {
            let start = self.edges.span(item as usize).start;
            let edges = &mut self.edges.elements[start..][..count as usize];
            self.work += 30 + 14 * edges.len() as u64;
            let cavity = |edge: &Edge| self.odds[edge.option as usize] / edge.message;
            self.cavities.clear();
            self.cavities.extend(edges.iter().map(cavity));
            let total = self.vacancies[item as usize] + self.cavities.iter().sum::<f64>();
            for (edge, cavity) in edges.iter_mut().zip(&self.cavities) {
                let fresh = (total - BELIEF_BOLDNESS * cavity)
                    .clamp(LEAST, 1.0 / LEAST)
                    .recip();
                // Going only halfway keeps the messages from swinging.
                edge.message = (fresh * edge.message).sqrt();
                self.odds[edge.option as usize] = cavity * edge.message;
            }
        }
    }

    pub fn reset(&mut self) {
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
