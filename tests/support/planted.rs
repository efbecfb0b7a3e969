//! Models too large for brute force, whose solutions are known by how they were made.

use quadrille_base::{Entry, OptionId, Solution};
use quadrille_core::Model;

use super::Instance;

/// Copies of some small models side by side, hidden among options that are in no solution.
#[derive(Debug)]
pub struct Planted {
    pub model: Model<()>,
    /// Per small model: its solutions, in the large one's numbering.
    pub factors: Vec<Vec<Solution>>,
}

impl Planted {
    /// Each decoy holds some planted items, and two of a triangle of three more. Only one option
    /// holds an odd number of the three, so no decoy is in a solution, though no forced move shows
    /// that.
    pub fn new(parts: &[Instance], decoys: usize, seed: u64) -> Planted {
        let mut builder = Model::builder();
        let mut factors = Vec::new();
        let mut primaries = Vec::new();
        let mut option_count = 0;
        for part in parts {
            let copy = |item| match part.model.bounds(item) {
                Some(bounds) => builder.bounded(bounds),
                None => builder.secondary(),
            };
            let items = Vec::from_iter(part.model.items().map(copy));
            primaries.extend(
                part.model
                    .items()
                    .filter(|&item| part.model.bounds(item).is_some())
                    .map(|item| items[item.index()]),
            );
            for option in part.model.options() {
                let copy = |entry: Entry| {
                    let item = items[entry.item().index()];
                    entry
                        .color()
                        .map_or(item.weighted(entry.weight()), |color| item.colored(color))
                };
                builder.option_with_cost(
                    (),
                    part.model.entries(option).map(copy),
                    part.model.cost(option),
                );
            }
            let shifted = |solution: Solution| {
                Vec::from_iter(
                    solution
                        .iter()
                        .map(|option| OptionId::from_index(option_count + option.index())),
                )
                .into()
            };
            factors.push(part.solutions().into_iter().map(shifted).collect());
            option_count += part.model.options().len();
        }
        let triangle = builder.primaries(3);
        factors.push(vec![vec![builder.option((), &triangle)].into()]);
        let mut random = fastrand::Rng::with_seed(seed);
        for decoy in 0..decoys {
            let held = random.choose_multiple(primaries.iter().copied(), 3);
            builder.option(
                (),
                held.into_iter()
                    .chain([triangle[decoy % 3], triangle[(decoy + 1) % 3]]),
            );
        }
        Planted {
            model: builder.build().unwrap(),
            factors,
        }
    }

    pub fn count(&self) -> quadrille_base::Count {
        let counts = self
            .factors
            .iter()
            .map(|solutions| quadrille_base::Count::from(solutions.len() as u64));
        counts.fold(1u64.into(), |product, count| product * count)
    }

    pub fn least_cost(&self) -> Option<i64> {
        let cost = |solution: &Solution| {
            solution
                .iter()
                .map(|&option| self.model.cost(option))
                .sum::<i64>()
        };
        self.factors
            .iter()
            .map(|solutions| solutions.iter().map(cost).min())
            .sum()
    }
}
