//! Seeded properties that hold every query, under every setting, to the answers of brute force.
//!
//! They are inside the crate so that they can switch techniques on and off, and can check from the
//! counters that the fast paths were reached.

mod cases;
mod enumeration;
mod oracle;
mod queries;
mod resuming;

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::engine::Counters;

/// Runs a property on the same inputs every time. Returns the sum of the counters that it gave.
fn check<S: Strategy>(
    cases: u32,
    strategy: S,
    property: impl Fn(S::Value) -> Counters,
) -> Counters {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok())
        .unwrap_or(cases);
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    };
    let total = Cell::new(Counters::default());
    let outcome = TestRunner::new_with_rng(
        config,
        TestRng::deterministic_rng(RngAlgorithm::ChaCha),
    )
    .run(&strategy, |value| {
        let mut sum = total.get();
        sum += property(value);
        total.set(sum);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    total.get()
}
