//! A part of a group, for when the whole makes classes that are too large.

use quadrille_base::{Budget, StopReason};

use super::survey::CANDIDATES;
use super::{Orbits, Permutation};

/// Generators of a subgroup under which none of some `options` has more than `most` images. It is
/// the whole group if that will do, and otherwise the best of some tries with random elements.
pub fn with_short_orbits(
    generators: Vec<Permutation>,
    options: &[u32],
    most: usize,
    budget: &mut Budget,
) -> Result<Vec<Permutation>, StopReason> {
    let Some(first) = generators.first() else {
        return Ok(generators);
    };
    let mut element = first.images().to_vec();
    if orbit_count(&generators, options, most, budget)?.is_some() {
        return Ok(generators);
    }
    let mut random = fastrand::Rng::with_seed(0);
    let mut best = Vec::new();
    let mut fewest = options.len();
    for _ in 0..CANDIDATES {
        let mut subgroup = Vec::new();
        while subgroup.len() < most.ilog2() as usize {
            budget.spend(element.len() * (10 + 2 * generators.len()))?;
            for _ in 0..=generators.len() {
                generators[random.usize(..generators.len())].apply(&mut element);
            }
            subgroup.push(Permutation::new(&element));
            let Some(count) = orbit_count(&subgroup, options, most, budget)? else {
                break;
            };
            if count < fewest {
                fewest = count;
                best.clone_from(&subgroup);
            }
        }
    }
    Ok(best)
}

/// How many orbits the options are in, unless one is longer than `most`.
fn orbit_count(
    generators: &[Permutation],
    options: &[u32],
    most: usize,
    budget: &mut Budget,
) -> Result<Option<usize>, StopReason> {
    let option_count = generators[0].images().len();
    budget.spend(option_count * (4 + 8 * generators.len()))?;
    let members = Orbits::under(option_count, generators).meeting(options);
    let is_short = members.iter().all(|orbit| orbit.len() <= most);
    Ok(is_short.then_some(members.len()))
}
