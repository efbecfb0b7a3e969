//! The models and searches that released versions of the kits stored checkpoints of. Each is made
//! from today's model when such a checkpoint is resumed, and the search then goes on in it.

use std::sync::Arc;

use quadrille_base::{Count, Item, OptionId};
use quadrille_core::{CheckpointMismatch, Error, Model, ModelBuilder, Solver};
use quadrille_symmetry::Permutation;

use super::tiling::{Placement, Tiling};

/// A tiling once had no gaps, and a killer no implied cages. They lacked their last `options` and
/// some `items`, and any other item of those options could stay uncovered.
pub(super) fn once_without<L>(model: Model<L>, options: usize, items: Vec<Item>) -> Model<L> {
    if options == 0 && items.is_empty() {
        return model;
    }
    model.with_predecessor(move |model| {
        let kept = model.options().len() - options;
        let mut bounds = Vec::from_iter(model.items().map(|item| model.bounds(item)));
        for entry in model.options().skip(kept).flat_map(|id| model.entries(id)) {
            bounds[entry.item().index()] = Some(0..=1);
        }
        let mut builder = Model::builder();
        let copy = |item: Item| match &bounds[item.index()] {
            _ if items.contains(&item) => None,
            Some(bounds) => Some(builder.bounded(bounds.clone())),
            None => Some(builder.secondary()),
        };
        let copies = Vec::from_iter(model.items().map(copy));
        for option in model.options().take(kept) {
            let held = model.entries(option).map(|entry| entry.item().index());
            builder.option_with_cost((), held.filter_map(|item| copies[item]), model.cost(option));
        }
        builder.build().expect("it is a part of a model")
    })
}

/// The model of the tilings that a symmetry leaves `unchanged` once had no weights. A cycle with
/// several copies of a piece used up the others through helper options, and an idle option stood in
/// for those whenever the cycle was not taken.
pub(super) fn once_with_helpers(
    unchanged: Model<()>,
    whole: Arc<Model<Placement>>,
    symmetry: Permutation,
) -> Model<()> {
    unchanged.with_predecessor(move |_| {
        let mut builder = Model::builder();
        let bounds = Vec::from_iter(whole.items().filter_map(|item| whole.bounds(item)));
        let items = Vec::from_iter(bounds.iter().map(|bounds| builder.bounded(bounds.clone())));
        let cycles = (0..).zip(symmetry.cycles());
        for (first, _) in cycles.filter(|(option, first)| option == first) {
            let next = |&option: &u32| Some(symmetry.image(option)).filter(|&next| next != first);
            let cycle = Vec::from_iter(std::iter::successors(Some(first), next));
            let mut cells = Vec::new();
            let mut pieces = Vec::new();
            for option in cycle.iter().map(|&id| OptionId::from_index(id as usize)) {
                let own = whole.label(option).cells();
                let supply = whole.entries(option).nth(own.len());
                cells.extend(own);
                pieces.extend(supply.map(|entry| entry.item().index()));
            }
            pieces.sort_unstable();
            pieces.dedup();
            let copies = cycle.len().checked_div(pieces.len()).unwrap_or(1);
            let mut sorted: Vec<usize> = cells.clone();
            sorted.sort_unstable();
            if sorted.is_sorted_by(|one, other| one < other)
                && pieces.iter().all(|&piece| copies <= *bounds[piece].end())
            {
                let [cells, pieces] =
                    [cells, pieces].map(|all| all.iter().map(|&at| items[at]).collect());
                add_cycle(&mut builder, cells, pieces, copies);
            }
        }
        builder.build().expect("a cycle holds each item once")
    })
}

fn add_cycle(
    builder: &mut ModelBuilder<()>,
    mut held: Vec<Item>,
    pieces: Vec<Item>,
    copies: usize,
) {
    held.extend(&pieces);
    if copies > 1 {
        let helpers = builder.primaries(copies);
        builder.option((), &helpers);
        held.push(helpers[0]);
        for helper in &helpers[1..] {
            builder.option((), pieces.iter().chain([helper]));
        }
    }
    builder.option((), held);
}

/// [`Tiling::count_with`] once made a search for each size of class of an anchor. If `outcome` says
/// that `count` resumes those, they are made again.
pub(super) fn count_by_anchor(
    tiling: &Tiling,
    mut outcome: Result<Count, Error>,
    count: &mut dyn FnMut(Solver<'_>) -> Result<Count, Error>,
) -> Result<Count, Error> {
    for uses_gaps in [true, false] {
        let Err(Error::WrongCheckpoint(CheckpointMismatch::Assumptions)) = outcome else {
            break;
        };
        let anchor = tiling.anchor(Default::default(), uses_gaps);
        let mut sizes = Vec::from_iter(anchor.iter().map(|&(_, size)| size));
        sizes.retain(|&size| size > 0);
        sizes.sort_unstable();
        sizes.dedup();
        let of_size = |&size: &u64| {
            let others = anchor.iter().filter(|&&(_, other)| other != size);
            let solver = tiling.model().solver().forbid(others.map(|&(id, _)| id));
            Ok(count(solver)? * Count::from(size))
        };
        if !sizes.is_empty() {
            outcome = sizes.iter().map(of_size).sum();
        }
    }
    outcome
}
