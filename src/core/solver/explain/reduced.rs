//! A model without the primary items that were dropped, and the options that then serve no purpose.

use fixedbitset::FixedBitSet;
use quadrille_base::{Choice, Declared, Item, OptionId};

#[derive(Default)]
pub(super) struct Reduced {
    pub declared: Declared,
    pub assumptions: Vec<Choice>,
    /// Per option: its number in the whole model.
    pub origins: Vec<OptionId>,
}

impl Reduced {
    /// Gives nothing if a required option is also forbidden.
    pub fn new(
        whole: &Declared,
        kept: &FixedBitSet,
        required: &[OptionId],
        forbidden: &[OptionId],
        rules: &[usize],
    ) -> Option<Reduced> {
        let mut reduced = Reduced::default();
        // The other primary items stay, in no option, so that the indexes do.
        for (index, &bounds) in whole.bounds.iter().enumerate() {
            let heeded = |bounds| if kept.contains(index) { bounds } else { (0, 0) };
            reduced.declared.add_item(bounds.map(heeded));
        }
        let set_of = |options: &[OptionId]| {
            FixedBitSet::from_iter(options.iter().map(|option| option.index()))
        };
        let required = set_of(required);
        let forbidden = set_of(forbidden);
        let mut uses = vec![0usize; whole.bounds.len()];
        for option in required.ones().map(OptionId::from_index) {
            for entry in whole.entries(option) {
                let uses = &mut uses[entry.item().index()];
                *uses = uses.saturating_add(entry.weight()).min(usize::MAX - 1);
            }
        }
        let is_kept = |item: Item| kept.contains(item.index());
        let is_full = |item: Item| {
            let bounds = whole.bounds[item.index()];
            is_kept(item) && bounds.is_some_and(|bounds| uses[item.index()] >= bounds.1)
        };
        // Constraints know options by their numbers, and may want one that no item does.
        reduced.declared.constraints = whole.constraints.with_rules(rules);
        let keeps_all = !reduced.declared.constraints.is_empty();
        let allowed =
            (0..whole.ends.len()).filter(|&option| keeps_all || !forbidden.contains(option));
        for option in allowed.map(OptionId::from_index) {
            let entries = whole.entries(option);
            let mut items = entries.clone().map(|entry| entry.item());
            if forbidden.contains(option.index()) {
                reduced.assumptions.push(Choice::skip(option.0));
            }
            if required.contains(option.index()) {
                reduced
                    .assumptions
                    .push(Choice::take(reduced.origins.len() as u32));
                // An item of its own keeps it a valid option, whatever else it loses.
                let own = reduced.declared.add_item(Some((1, 1)));
                reduced.declared.push_entry(own.into());
            } else if items.clone().any(is_full) || !items.any(is_kept) {
                if !keeps_all {
                    continue;
                }
                let own = reduced.declared.add_item(Some((0, 1)));
                reduced.declared.push_entry(own.into());
            }
            let stays = |item: Item| is_kept(item) || whole.bounds[item.index()].is_none();
            entries
                .filter(|entry| stays(entry.item()))
                .for_each(|entry| reduced.declared.push_entry(entry));
            reduced.declared.end_option(0);
            reduced.origins.push(option);
        }
        required.is_disjoint(&forbidden).then_some(reduced)
    }
}
