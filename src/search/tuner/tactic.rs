//! The settings that trials decide between.

use quadrille_engine::LeafSize;

use crate::Techniques;

/// The reach of look-ahead at each effort: finer tuning, against more trials.
const REACHES: [u16; 5] = [0, 3, 10, 40, u16::MAX];

pub(super) const FULL_EFFORT: u8 = REACHES.len() as u8 - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tactic {
    pub(super) effort: u8,
    /// Whether to scale items by their failure rates.
    pub failure_rates: bool,
    pub repack: bool,
    pub leaf: LeafSize,
}

/// The change that tries wide leaves, or doing without them.
pub(super) const WIDENING: usize = 0;

/// The ways in which a rival can differ from a tactic.
pub(super) const CHANGES: [fn(Tactic) -> Tactic; 5] = [
    // Look-ahead before a wide leaf would cost more than the leaf does.
    |tactic| match tactic.leaf {
        LeafSize::Wide => Tactic {
            effort: FULL_EFFORT,
            leaf: LeafSize::Word,
            ..tactic
        },
        _ => Tactic {
            effort: 0,
            leaf: LeafSize::Wide,
            ..tactic
        },
    },
    |tactic| Tactic {
        effort: tactic.effort.saturating_sub(1),
        ..tactic
    },
    |tactic| Tactic {
        effort: if tactic.effort == 0 { FULL_EFFORT } else { 0 },
        ..tactic
    },
    |tactic| Tactic {
        failure_rates: !tactic.failure_rates,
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

    /// It as a number, for storing.
    pub(super) fn code(self) -> u32 {
        let leaf = 1 + u32::from(self.leaf == LeafSize::Wide);
        u32::from(self.effort) | u32::from(self.failure_rates) << 3 | leaf << 6
    }

    pub(super) fn from_code(code: u32) -> Tactic {
        Tactic {
            effort: (code as u8 & 7).min(FULL_EFFORT),
            failure_rates: code >> 3 & 1 == 1,
            repack: true,
            leaf: match code >> 6 & 3 {
                2 => LeafSize::Wide,
                _ => LeafSize::Word,
            },
        }
    }

    pub(super) fn within(self, allowed: &Techniques) -> Tactic {
        Tactic {
            effort: if allowed.look_ahead.is_on() {
                self.effort
            } else {
                0
            },
            failure_rates: self.failure_rates && allowed.failure_rates.is_on(),
            repack: self.repack && allowed.repack.is_on(),
            leaf: if allowed.leaf.is_on() {
                self.leaf
            } else {
                LeafSize::None
            },
        }
    }
}
