//! Random ways to search.

use proptest::prelude::*;

use crate::engine::Cpu;
use crate::search::{Policy, Settings, Techniques};
use crate::tuning::Pace;

/// No waiting, and slices of a node or two, so that small problems reach every path.
pub const HASTY: Pace = Pace {
    slice: 1,
    patience: 0.0,
    leaf_nodes: 40,
    sparse_leaf: 100,
    restart_unit: 1,
    largest_outbox: 1,
    threaded_batch: 4,
    side_share: 1.0,
};

/// The same settings, but with so much work for the sweep that it often wins on a small model.
pub fn favoring_sweep(mut settings: Settings) -> Settings {
    settings.techniques.strategies = u32::MAX;
    Settings {
        pace: Pace {
            side_share: 300.0,
            ..HASTY
        },
        ..settings
    }
}

/// No technique, each alone, all, or any mixture. Most are used at a fixed share of the nodes.
fn techniques() -> impl Strategy<Value = Techniques> {
    let allowed = prop_oneof![
        Just(0),
        (0..8).prop_map(|bit| 1u8 << bit),
        Just(u8::MAX),
        Just(u8::MAX),
        any::<u8>()
    ];
    let strategies = prop_oneof![Just(u32::MAX), any::<u32>(), any::<u32>()];
    (allowed, strategies, prop::bool::weighted(0.15)).prop_map(|(bits, strategies, is_tuned)| {
        let is_on = |bit: u8| bits >> bit & 1 == 1;
        let policy = |bit, percent| match is_on(bit) {
            false => Policy::Never,
            true if is_tuned => Policy::Tuned,
            true => Policy::Percent(percent),
        };
        Techniques {
            look_ahead: policy(0, 80),
            failure_rates: policy(1, 33),
            repack: policy(2, 67),
            leaf: policy(3, 20),
            memo: policy(4, 75),
            earliest: policy(4, 25),
            products: policy(5, 50),
            strategies: if is_on(6) { strategies } else { 0 },
            symmetry: is_on(7),
        }
    })
}

/// Links alone, bitsets alone, or a hand-off at some size, with any threads, processor, memory and
/// techniques.
pub fn settings() -> impl Strategy<Value = Settings> {
    (
        prop_oneof![
            Just(0),
            Just(usize::MAX),
            Just(usize::MAX),
            1..20usize,
            20..200usize
        ],
        prop_oneof![3 => Just(1), 1 => 2..4usize],
        prop::sample::select(Cpu::all()),
        prop_oneof![Just(1 << 30), Just(1 << 30), 0..(1usize << 19)],
        techniques(),
        prop::option::weighted(0.2, any::<u64>()),
        prop_oneof![9 => Just(HASTY), 1 => Just(Pace::DEFAULT)],
    )
        .prop_map(
            |(handoff, threads, cpu, memory, techniques, seed, pace)| Settings {
                threads,
                memory,
                seed,
                handoff,
                gap: 0.0,
                cpu,
                techniques,
                pace,
            },
        )
}
