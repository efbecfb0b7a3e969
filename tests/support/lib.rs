//! What the tests share: random models, random settings, and brute force.

mod cases;
mod oracle;
mod orbital;
mod planted;
mod rules;
mod sequences;
mod settings;

use std::any::Any;
use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use quadrille_base::{Counters, Entry, Problem};
use quadrille_core::Model;

pub use cases::{
    Case, Instance, any_case, chain, learnable, symmetric, tight, tiny, weighted, wide,
    wide_with_multiplicities,
};
pub use orbital::orbital;
pub use planted::Planted;
pub use rules::Rule;
pub use sequences::Spelled;
pub use settings::{HASTY, bit, favoring_others, settings};

/// Runs a property on the same inputs every time. Returns the sum of the counters that it gave.
pub fn check<S: Strategy<Value: 'static> + 'static>(
    cases: u32,
    strategy: S,
    property: impl Fn(S::Value) -> Counters,
) -> Counters {
    let strategy = strategy.prop_map(|value| Box::new(value) as Box<dyn Input>);
    run(cases, strategy.boxed(), &|input: Box<dyn Any>| {
        property(*input.downcast().expect("the strategy made it"))
    })
}

/// A property's input with its type erased, so that the runner is compiled just once.
trait Input: Any + Debug {}

impl<T: Any + Debug> Input for T {}

fn run(
    cases: u32,
    strategy: BoxedStrategy<Box<dyn Input>>,
    property: &dyn Fn(Box<dyn Any>) -> Counters,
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
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        let mut sum = total.get();
        sum += property(value);
        total.set(sum);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    total.get()
}

/// A problem in Knuth's notation, with one-letter colors.
pub fn problem_of(items: &str, options: &[&str]) -> Arc<Problem> {
    let mut builder = Model::builder();
    let (primaries, secondaries) = items.split_once('|').unwrap_or((items, ""));
    let mut named = HashMap::new();
    named.extend(
        primaries
            .split_whitespace()
            .map(|name| (name, builder.primary())),
    );
    named.extend(
        secondaries
            .split_whitespace()
            .map(|name| (name, builder.secondary())),
    );
    for option in options {
        let entry = |word: &str| match word.split_once(':') {
            Some((name, color)) => named[name].colored(color.as_bytes()[0].into()),
            None => Entry::from(named[word]),
        };
        builder.option((), option.split_whitespace().map(entry));
    }
    Arc::clone(builder.build().unwrap().problem())
}
