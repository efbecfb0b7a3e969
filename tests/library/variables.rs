use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use quadrille::Engine;
use quadrille::variables::{Network, NetworkBuilder, Variable};

use crate::seeded;

/// Four variables, each of whose values is also its cost. A scope holds their positions.
struct Problem {
    domains: Vec<Vec<u8>>,
    different: Vec<Vec<usize>>,
    tables: Vec<(Vec<usize>, Vec<Vec<u8>>)>,
    /// The most that a + 2b + c may be.
    sums: Vec<([usize; 3], u8)>,
}

impl Problem {
    fn network(&self) -> (Network<u8>, [Variable; 4]) {
        let mut builder = Network::builder();
        let variables = [0, 1, 2, 3].map(|at| {
            let costed = self.domains[at]
                .iter()
                .map(|&value| (value, i64::from(value)));
            builder.variable_with_costs("v", costed)
        });
        for scope in &self.different {
            builder.all_different(scope.iter().map(|&at| variables[at]));
        }
        for (scope, tuples) in &self.tables {
            builder.allowed(scope.iter().map(|&at| variables[at]), tuples);
        }
        for &(scope, most) in &self.sums {
            builder.predicate(scope.map(|at| variables[at]), |[a, b, c]| {
                a + 2 * b + c <= most
            });
        }
        (builder.build().unwrap(), variables)
    }

    fn allows(&self, values: &[u8; 4]) -> bool {
        let pick = |scope: &[usize]| Vec::from_iter(scope.iter().map(|&at| values[at]));
        let differ = |scope: &Vec<usize>| BTreeSet::from_iter(pick(scope)).len() == scope.len();
        let is_low =
            |&([a, b, c], most): &([usize; 3], u8)| values[a] + 2 * values[b] + values[c] <= most;
        values
            .iter()
            .zip(&self.domains)
            .all(|(value, domain)| domain.contains(value))
            && self.different.iter().all(differ)
            && self
                .tables
                .iter()
                .all(|(scope, tuples)| tuples.contains(&pick(scope)))
            && self.sums.iter().all(is_low)
    }

    fn check_against_brute_force(&self) {
        let all = (0..=255u8).map(|code| [6, 4, 2, 0].map(|shift| code >> shift & 3));
        let expected = Vec::from_iter(all.filter(|values| self.allows(values)));
        let costs = expected
            .iter()
            .map(|values| i64::from(values.iter().sum::<u8>()));
        let least = costs.min();
        let (network, variables) = self.network();
        for engine in [Engine::Links, Engine::Bitset] {
            let solver = || network.model().solver().engine(engine);
            let mut found = Vec::new();
            for solution in solver().solutions() {
                let values = network.values(&solution.unwrap());
                found.push(variables.map(|variable| values[variable]));
            }
            found.sort_unstable();
            assert_eq!(found, expected);
            assert_eq!(solver().minimize().unwrap().map(|best| best.cost()), least);
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    /// Domains, scopes and tuples may all repeat themselves, be empty, or stray outside the
    /// domains.
    #[test]
    fn solutions_are_the_assignments_of_brute_force_once_each(
        domains in vec(vec(0..4u8, 0..7), 4),
        different in vec(vec(0..4usize, 0..4), 0..2),
        tables in vec((vec(0..4usize, 2), vec(vec(0..5u8, 2), 0..25)), 0..3),
        sums in vec(([0..4usize, 0..4, 0..4], 2..9u8), 0..2),
    ) {
        Problem { domains, different, tables, sums }.check_against_brute_force();
    }
}

#[test]
fn what_would_expand_too_far_is_refused_untried() {
    const NONE: [Variable; 0] = [];
    let refusal = |add: fn(&mut NetworkBuilder<u64>)| {
        let mut builder = Network::builder();
        add(&mut builder);
        builder.build().unwrap_err().to_string()
    };
    assert!(
        refusal(|builder| _ = builder.variable("x", 0..u64::MAX))
            .contains("the values of variable \"x\"")
    );
    let too_many = refusal(|builder| {
        let variables = ["x", "y", "z"].map(|name| builder.variable(name, 0..1000));
        builder.predicate(variables, |_| panic!("it is never called"));
    });
    assert_eq!(
        too_many,
        "the combinations of predicate(x, y, z) are more than the limit of 1048576"
    );
    assert!(refusal(|builder| builder.allowed(NONE, std::iter::repeat([]))).contains("limit"));
    assert!(
        refusal(|builder| builder.allowed(NONE, [[1]]))
            .contains("tuple 0 of allowed() has 1 values, not 0")
    );
}

#[test]
fn a_value_has_one_cost() {
    let build = |second| {
        let mut builder = Network::builder();
        builder.variable_with_costs("x", [(7, 5), (8, 0), (7, second)]);
        builder.build().map(|network| network.model().count())
    };
    assert_eq!(build(5).unwrap(), 2);
    let message = build(1).unwrap_err().to_string();
    assert_eq!(
        message,
        r#"variable "x" has a value twice, with different costs"#
    );
}

#[test]
#[should_panic = "of another network"]
fn a_clue_about_another_networks_variable_is_not_taken_for_its_own() {
    let mut builder = Network::builder();
    builder.variable("x", [1, 2]);
    let foreign = Network::builder().variable("y", [1, 2]);
    let _ = builder.build().unwrap().given([(foreign, 1)]);
}
