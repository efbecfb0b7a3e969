//! What some taken options leave of each item, for audits to compare with.

use quadrille_base::{Problem, UNCOLORED};

pub struct Usage<'a> {
    problem: &'a Problem,
    taken: Vec<u32>,
    /// Per primary item.
    pub uses: Vec<u32>,
    /// Per item: the color that a secondary one was given, if it is used.
    colors: Vec<Option<u32>>,
}

impl<'a> Usage<'a> {
    pub fn of(problem: &'a Problem, taken: &[u32]) -> Usage<'a> {
        let mut uses = vec![0; problem.primary_count()];
        let mut colors = vec![None; problem.item_count()];
        for &option in taken {
            problem
                .primaries(option)
                .iter()
                .for_each(|&item| uses[item as usize] += 1);
            problem
                .secondaries(option)
                .for_each(|(item, color)| colors[item as usize] = Some(color));
        }
        Usage {
            problem,
            taken: taken.to_vec(),
            uses,
            colors,
        }
    }

    /// Whether an option can stand beside those taken.
    pub fn admits(&self, option: u32) -> bool {
        let has_room =
            |&item: &u32| self.uses[item as usize] < self.problem.bounds[item as usize].upper;
        let agrees = |(item, color): (u32, u32)| {
            self.colors[item as usize].is_none_or(|given| given == color && color != UNCOLORED)
        };
        !self.taken.contains(&option)
            && self.problem.primaries(option).iter().all(has_room)
            && self.problem.secondaries(option).all(agrees)
    }
}
