//! Random ways to search.

use proptest::prelude::*;
use quadrille_base::Pace;
use quadrille_engine::Cpu;
use quadrille_methods::NAMES;
use quadrille_search::{Policy, Settings, Techniques};

/// No waiting, and slices of a node or two, so that small problems reach every path.
pub const HASTY: Pace = Pace {
    slice: 1,
    patience: 0.0,
    least_share: 0.25,
    pessimism: 1.0,
    leaf_nodes: 40,
    sparse_leaf: 100,
    largest_outbox: 1,
    threaded_batch: 4,
};

/// The same settings, but with so much work for the other methods that they often win on a small model.
pub fn favoring_others(mut settings: Settings) -> Settings {
    settings.techniques.methods = u32::MAX;
    Settings {
        pace: Pace {
            least_share: 1.0 / 300.0,
            pessimism: 1e30,
            ..HASTY
        },
        ..settings
    }
}

/// The bit of the method with this name.
pub fn bit(name: &str) -> u32 {
    1 << NAMES.iter().position(|&other| other == name).unwrap()
}

/// No technique, each alone, all, or any mixture. Most are used at a fixed share of the nodes.
fn techniques() -> impl Strategy<Value = Techniques> {
    let allowed = prop_oneof![
        Just(0),
        (0..8).prop_map(|place| 1u8 << place),
        Just(u8::MAX),
        Just(u8::MAX),
        any::<u8>()
    ];
    let methods = prop_oneof![Just(u32::MAX), any::<u32>(), any::<u32>()];
    (allowed, methods, prop::bool::weighted(0.15)).prop_map(|(bits, methods, is_tuned)| {
        let is_on = |place: u8| bits >> place & 1 == 1;
        let policy = |place, percent| match is_on(place) {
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
            methods: (if is_on(6) { methods } else { 0 }) | bit("symmetry"),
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
