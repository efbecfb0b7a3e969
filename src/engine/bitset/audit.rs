//! The invariants of the bitset engine, checked from the model and the options taken.

use super::{Bitset, bits};
use crate::Status;
use crate::usage::Usage;

pub(super) fn check(bitset: &Bitset, taken: &[u32], status: Status) {
    let Bitset { base, problem, .. } = bitset;
    let usage = Usage::of(problem, taken);
    let need = |item: usize| {
        let item = base.items[item] as usize;
        problem.bounds[item].lower.saturating_sub(usage.uses[item])
    };
    for item in
        (0..base.items.len()).filter(|&item| base.bounds[item] != quadrille_base::Bounds::ONCE)
    {
        assert_eq!(
            bitset.uses.need[item].max(0) as u32,
            need(item),
            "counted item {item}"
        );
    }
    if status == Status::Dead {
        return;
    }

    let level = &bitset.levels[bitset.depth];
    let packing = &bitset.packings[level.packing];
    let width = packing.width;
    let option_at = |place: usize| base.options[packing.origins[place] as usize];
    assert_eq!(level.live.len(), width);
    assert_eq!(bits::count(&level.live), level.live_count);
    assert_eq!(bits::count(&level.open), level.open_count);
    assert_eq!(status == Status::Solved, level.live_count == 0);
    let live = Vec::from_iter(bits::ones(&level.live));
    assert!(
        live.iter().all(|&place| usage.admits(option_at(place))),
        "live options fit"
    );

    for item in 0..base.needy_count {
        let holds = |&place: &usize| {
            problem
                .primaries(option_at(place))
                .contains(&base.items[item])
        };
        let holders = Vec::from_iter(live.iter().copied().filter(holds));
        if !bits::contains(&level.open, item) {
            assert!(
                need(item) == 0 || holders.is_empty(),
                "item {item} is served, or another factor's"
            );
            assert!(level.surpluses[item] < 0);
            continue;
        }
        let column = bits::ones(packing.column(item, width));
        assert!(
            column
                .filter(|&place| bits::contains(&level.live, place))
                .eq(holders.iter().copied())
        );
        assert!(
            need(item) > 0 && level.surpluses[item] > 0,
            "the level is settled"
        );
        assert_eq!(
            level.surpluses[item] as u32,
            holders.len() as u32 - need(item)
        );
    }

    // Rows do not change, and are the most costly to check, so each audit takes a few.
    let rows = packing.rows.all(width);
    for &place in live
        .iter()
        .filter(|&&place| packing.rows.is_filled(place))
        .step_by(live.len() / 3 + 1)
    {
        let with = Usage::of(problem, &[taken, &[option_at(place)]].concat());
        for &other in &live {
            let is_kept = bits::contains(&rows[place * width..][..width], other);
            let is_left_to_counting = base.counted && is_kept;
            assert!(is_kept == with.admits(option_at(other)) || is_left_to_counting);
        }
    }
}
