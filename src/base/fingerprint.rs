//! Fingerprints that tell one model or stored file from another. They catch accidents, not forgery.
//!
//! Stored files hold them, so the definition can never change: 128-bit FNV-1a, over numbers written
//! in LEB128.

use std::fmt;

use foldhash::HashMap;
use yafnv::Fnv;

use crate::{Declared, OptionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub u128);

impl Fingerprint {
    pub const EMPTY: Fingerprint = Fingerprint(u128::OFFSET_BASIS);

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.0 = self.0.fnv1a(bytes.iter().copied());
    }

    pub fn add(&mut self, number: u64) {
        let mut bytes = [0; 10];
        let length = leb128::write::unsigned(&mut &mut bytes[..], number);
        self.add_bytes(&bytes[..length.expect("ten bytes hold 64 bits")]);
    }

    /// Of a model's items, bounds, options, costs, constraints and weights, in order. Names, labels
    /// and the numbering of colors are left out.
    pub fn of_model(declared: &Declared) -> Fingerprint {
        let mut print = Fingerprint::EMPTY;
        print.add(declared.bounds.len() as u64);
        for bounds in &declared.bounds {
            print.add(u64::from(bounds.is_some()));
            for bound in bounds.iter().flat_map(|&(lower, upper)| [lower, upper]) {
                // Capped, so that "no upper bound" is the same on every machine.
                print.add((bound as u64).min(u32::MAX.into()));
            }
        }
        let mut colors = HashMap::default();
        for (index, &cost) in declared.costs.iter().enumerate() {
            let entries = declared.entries(OptionId::from_index(index));
            print.add(cost as u64);
            print.add(entries.len() as u64);
            for entry in entries {
                let next = colors.len() as u64 + 1;
                let number_of = |color| *colors.entry((entry.item(), color)).or_insert(next);
                print.add(entry.item().index() as u64);
                print.add(entry.color().map_or(0, number_of));
            }
        }
        for identity in declared.constraints.identities().flatten() {
            print.add(identity.len() as u64);
            print.add_bytes(&identity);
        }
        if declared.has_weights() {
            print.add_weights(declared);
        }
        print
    }

    /// Adds the weights, and the bounds in full, since those beyond the cap then matter.
    fn add_weights(&mut self, declared: &Declared) {
        self.add_bytes(b"weights");
        for &(lower, upper) in declared.bounds.iter().flatten() {
            self.add(lower as u64);
            self.add(if upper == usize::MAX {
                u64::MAX
            } else {
                upper as u64
            });
        }
        for &weight in &declared.weights {
            self.add(weight as u64);
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
