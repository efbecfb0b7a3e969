//! The settings that trials decide between.

use super::super::settings::Techniques;

/// Look-ahead examines items of at most this many options, by effort.
const REACHES: [u16; 5] = [0, 3, 10, 40, u16::MAX];
pub(super) const FULL_EFFORT: u8 = REACHES.len() as u8 - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) struct Tactic {
    pub(super) effort: u8,
    /// Whether to weight items by their failure rates.
    pub learn: bool,
    pub repack: bool,
    pub leaf: bool,
}

/// The ways in which a rival can differ from a tactic.
pub(super) const CHANGES: [fn(Tactic) -> Tactic; 6] = [
    |tactic| Tactic {
        effort: tactic.effort.saturating_sub(1),
        ..tactic
    },
    |tactic| Tactic {
        effort: if tactic.effort == 0 { FULL_EFFORT } else { 0 },
        ..tactic
    },
    |tactic| Tactic {
        leaf: !tactic.leaf,
        ..tactic
    },
    |tactic| Tactic {
        repack: !tactic.repack,
        ..tactic
    },
    |tactic| Tactic {
        learn: !tactic.learn,
        ..tactic
    },
    |tactic| Tactic {
        effort: (tactic.effort + 1).min(FULL_EFFORT),
        ..tactic
    },
];

impl Tactic {
    /// How far to look ahead, or zero for not at all.
    pub fn reach(self) -> u16 {
        REACHES[self.effort as usize]
    }

    pub(super) fn within(self, allowed: Techniques) -> Tactic {
        Tactic {
            effort: if allowed.look_ahead { self.effort } else { 0 },
            learn: self.learn && allowed.learn,
            repack: self.repack && allowed.repack,
            leaf: self.leaf && allowed.leaf,
        }
    }
}
