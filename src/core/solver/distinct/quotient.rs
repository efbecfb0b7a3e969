//! The solutions that a symmetry leaves as they are, as those of a smaller model.
//!
//! Such a solution takes each of the symmetry's cycles whole or not at all, so that model has an
//! option for each cycle whose members can stand together. Rules name options, so a model that
//! has any keeps its options, and items tie those of a cycle together.

use std::sync::Arc;

use quadrille_base::{Choice, Declared, Lists, OptionId, Problem, Sort, UNCOLORED};

use crate::model::{Frozen, Model};

impl<L> Model<L> {
    /// For the kits: a model with one solution for each of this one's that a permutation leaves as
    /// it is. `cycles` has the least option of each option's cycle. Costs and constraints are left
    /// out. Kits store checkpoints of it, so the order of its items and options is part of a format.
    #[doc(hidden)]
    pub fn unchanged_by(&self, cycles: &[u32]) -> Model<()> {
        let (frozen, _) = quotient(&self.frozen.problem, &[], cycles).expect("nothing is assumed");
        Model::unlabeled(Arc::new(frozen))
    }
}

/// The model and its assumptions, unless those cannot be met. `cycles` has the least option of each
/// option's cycle, and the symmetry must keep the `assumptions`.
pub(super) fn quotient(
    problem: &Problem,
    assumptions: &[Choice],
    cycles: &[u32],
) -> Option<(Frozen, Vec<Choice>)> {
    let mut declared = Declared::default();
    for item in 0..problem.item_count() {
        let limits = (item < problem.primary_count()).then(|| problem.limits(item as u32));
        let narrow = |limit: u128| usize::try_from(limit).unwrap_or(usize::MAX);
        declared.add_item(limits.map(|limits| (narrow(limits.lower), narrow(limits.upper))));
    }
    let mut options = Vec::from_iter(0..cycles.len() as u32);
    options.arrange_by_key(|&option| cycles[option as usize]);
    let mut required = Vec::new();
    for cycle in options.chunk_by(|&one, &other| cycles[one as usize] == cycles[other as usize]) {
        let is_assumed = |choice| assumptions.binary_search(&choice).is_ok();
        let option = declared.ends.len() as u32;
        let is_added = !is_assumed(Choice::skip(cycle[0])) && add(problem, cycle, &mut declared);
        if is_assumed(Choice::take(cycle[0])) {
            required.push(is_added.then_some(Choice::take(option))?);
        }
    }
    Some((Frozen::new(declared), required))
}

/// As [`quotient`], for a model with rules. Each cycle has one more option, which stands for its being
/// left out, and shares an item with each member.
pub(super) fn tied(original: &Declared, cycles: &[u32]) -> Frozen {
    let mut declared = original.without_options();
    declared.constraints = original.constraints.clone();
    let members = (0..)
        .zip(cycles)
        .map(|(option, &first)| (first as usize, option));
    let members = Lists::grouped(cycles.len(), members);
    let mut items = Vec::new();
    for (option, &first) in (0..).zip(cycles) {
        let is_moved = members[first as usize].len() > 1;
        let item = is_moved.then(|| declared.add_item(Some((1, 1))));
        for entry in original.entries(OptionId(option)) {
            declared.push_entry(entry);
        }
        item.into_iter()
            .for_each(|it| declared.push_entry(it.into()));
        declared.end_option(0);
        items.push(item);
    }
    for cycle in members.iter().filter(|cycle| cycle.len() > 1) {
        for item in cycle.iter().filter_map(|&option| items[option as usize]) {
            declared.push_entry(item.into());
        }
        declared.end_option(0);
    }
    Frozen::new(declared)
}

/// Adds an option that does what all those of a cycle do, if they can stand together.
fn add(problem: &Problem, cycle: &[u32], declared: &mut Declared) -> bool {
    let mut entries = Vec::new();
    for &option in cycle {
        entries.extend(problem.span(option));
    }
    entries.arrange_by_key(|&entry| problem.items[entry]);
    let mut merged = Vec::new();
    for alike in entries.chunk_by(|&one, &other| problem.items[one] == problem.items[other]) {
        let (item, color) = (problem.items[alike[0]], problem.colors[alike[0]]);
        let weight: u128 = alike.iter().map(|&it| u128::from(problem.weight(it))).sum();
        let can_stand = match color {
            UNCOLORED if item as usize >= problem.primary_count() => alike.len() == 1,
            UNCOLORED => weight <= problem.limits(item).upper,
            _ => alike.iter().all(|&entry| problem.colors[entry] == color),
        };
        if !can_stand {
            return false;
        }
        let item = declared.item(item);
        merged.push(match color {
            // Only an item with no upper bound has room for more.
            UNCOLORED => item.weighted(usize::try_from(weight).unwrap_or(usize::MAX)),
            color => item.colored(color as usize),
        });
    }
    merged.iter().for_each(|&entry| declared.push_entry(entry));
    declared.end_option(0);
    true
}
