//! Taking one solution out of the work that is left, so that a listing can have it early.
//!
//! The cube that holds the solution is replaced by those that leave the way to it at each choice.
//! What is left is cubes as before, so each solution still comes once, and checkpoints hold.

use fixedbitset::FixedBitSet;
use quadrille_base::{Choice, Cube, Cubes, OptionId, Portion, Problem};

/// The cubes without a solution, if they hold it. They never repeat one of the `assumptions`.
pub(super) fn carve(
    problem: &Problem,
    assumptions: &[Choice],
    cubes: &Cubes,
    solution: &[OptionId],
) -> Option<Cubes> {
    let mut taken = FixedBitSet::with_capacity(problem.option_count());
    taken.extend(solution.iter().map(|option| option.index()));
    let agrees = |choice: &&Choice| taken.contains(choice.option() as usize) != choice.is_skip();

    let mut carved = Cubes::default();
    let mut rest = cubes.iter();
    // The choices of the latest cube, as far as they agree with the solution.
    let mut path: Vec<Choice> = Vec::new();
    let holder = loop {
        let cube = rest.next()?;
        if cube.kept <= path.len() {
            path.truncate(cube.kept);
            path.extend(cube.added.iter().take_while(agrees));
            if path.len() == cube.kept + cube.added.len() {
                break cube;
            }
        }
        carved.extend([cube]);
    };

    let depth = path.len();
    let mut chosen = FixedBitSet::with_capacity(problem.option_count());
    chosen.extend(
        path.iter()
            .chain(assumptions)
            .map(|choice| choice.option() as usize),
    );
    let takes = solution.iter().map(|option| Choice::take(option.0));
    let skips = spare_options(problem, solution).filter(|&option| !taken.contains(option as usize));
    let choices = takes.chain(skips.map(Choice::skip));
    path.extend(choices.filter(|choice| !chosen.contains(choice.option() as usize)));
    if path.len() == depth {
        // The cube holds nothing else. The next inherits the choices that it shares with it.
        carved.extend(rest.next().map(|mut next| {
            let kept = next.kept.min(holder.kept);
            next.added.insert_from_slice(0, &path[kept..next.kept]);
            Cube { kept, ..next }
        }));
    }
    let portion = Portion {
        share: holder.portion.share / (path.len() - depth).max(1) as f64,
        ..holder.portion
    };
    let mut kept = holder.kept;
    for level in (depth..path.len()).rev() {
        let shared = path[kept..level].iter().copied();
        let added = shared.chain([path[level].opposite()]).collect();
        carved.extend([Cube {
            kept,
            added,
            portion,
        }]);
        kept = level.saturating_sub(1);
    }
    carved.extend(rest);
    Some(carved)
}

/// The options for which a solution leaves room in every primary item.
fn spare_options(problem: &Problem, solution: &[OptionId]) -> impl Iterator<Item = u32> {
    let mut room = Vec::from_iter(problem.bounds.iter().map(|bounds| bounds.upper));
    for option in solution {
        for &item in problem.primaries(option.0) {
            room[item as usize] -= 1;
        }
    }
    (0..problem.option_count() as u32).filter(move |&option| {
        let mut items = problem.primaries(option).iter();
        items.all(|&item| room[item as usize] > 0)
    })
}

#[cfg(test)]
mod tests {
    use quadrille_base::Solution;
    use quadrille_testing::{Instance, check, tiny};

    use super::*;

    fn holders(mut cubes: Cubes, solution: &Solution) -> usize {
        let agrees =
            |choice: &Choice| solution.contains(&OptionId(choice.option())) != choice.is_skip();
        std::iter::from_fn(|| Some(cubes.pop()?.0.iter().all(agrees)))
            .filter(|&holds| holds)
            .count()
    }

    #[test]
    fn a_carved_solution_is_in_no_cube_and_every_other_is_in_one() {
        check(300, tiny(), |case| {
            let instance = Instance::new(&case);
            let problem = instance.model.problem();
            let mut all = instance.solutions();
            fastrand::Rng::with_seed(1).shuffle(&mut all);
            all.truncate(30);
            let mut cubes = Cubes::of(&[]);
            for (latest, solution) in all.iter().enumerate() {
                cubes = carve(problem, &instance.assumptions(), &cubes, solution).unwrap();
                assert_eq!(carve(problem, &[], &cubes, solution), None);
                for (index, other) in all.iter().enumerate() {
                    assert_eq!(holders(cubes.clone(), other), usize::from(index > latest));
                }
            }
            Default::default()
        });
    }
}
