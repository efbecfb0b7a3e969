//! Seeded properties that hold every query, under every setting, to the answers of brute force.
//!
//! They are inside the crate so that they can switch techniques on and off, and can check from the
//! counters that the fast paths were reached.

mod bounds;
mod compiled;
mod constraints;
mod distinct;
mod enumeration;
mod large;
mod leaves;
mod queries;
mod restarting;
mod resuming;
mod symmetry;

use super::Solver;
use crate::search::Settings;
use crate::testing::Instance;

impl Instance {
    pub fn solver(&self, settings: Settings) -> Solver<'_> {
        let mut solver = self
            .model
            .solver()
            .require(&self.required)
            .forbid(&self.forbidden);
        solver.settings = settings;
        solver
    }

    pub fn assumptions(&self) -> Vec<crate::model::Choice> {
        self.solver(Settings::default()).assumptions().unwrap()
    }
}
