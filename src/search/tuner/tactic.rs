//! The settings that trials decide between.

use crate::search::Techniques;
use crate::tuning::REACHES;

pub(super) const FULL_EFFORT: u8 = REACHES.len() as u8 - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) struct Tactic {
    pub(super) effort: u8,
    /// Whether to scale items by their failure rates.
    pub failure_rates: bool,
    /// Whether to break ties by how much the options rule out.
    pub pressure: bool,
    pub repack: bool,
    pub leaf: bool,
}

/// The ways in which a rival can differ from a tactic.
pub(super) const CHANGES: [fn(Tactic) -> Tactic; 7] = [
    |tactic| Tactic {
        effort: tactic.effort.saturating_sub(1),
        ..tactic
    },
    |tactic| Tactic {
        effort: if tactic.effort == 0 { FULL_EFFORT } else { 0 },
        ..tactic
    },
    |tactic| Tactic {
        pressure: !tactic.pressure,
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

    pub(super) fn within(self, allowed: &Techniques) -> Tactic {
        Tactic {
            effort: if allowed.look_ahead.is_on() {
                self.effort
            } else {
                0
            },
            failure_rates: self.failure_rates && allowed.failure_rates.is_on(),
            pressure: self.pressure && allowed.failure_rates.is_on(),
            repack: self.repack && allowed.repack.is_on(),
            leaf: self.leaf && allowed.leaf.is_on(),
        }
    }
}
