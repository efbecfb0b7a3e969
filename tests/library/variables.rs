use proptest::collection::vec;
use proptest::prelude::*;
use quadrille::Engine;
use quadrille::variables::{Network, NetworkBuilder, Variable};

use crate::seeded;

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
        let mut builder = Network::builder();
        let costed = |domain: &Vec<u8>| Vec::from_iter(domain.iter().map(|&value| (value, i64::from(value))));
        let variables = Vec::from_iter(domains.iter().map(|domain| builder.variable_with_costs("v", costed(domain))));
        different.iter().for_each(|scope| builder.all_different(scope.iter().map(|&at| variables[at])));
        tables.iter().for_each(|(scope, tuples)| builder.allowed(scope.iter().map(|&at| variables[at]), tuples));
        sums.iter().for_each(|(scope, most)| builder.predicate(scope.map(|at| variables[at]), |[a, b, c]| a + 2 * b + c <= *most));
        let network = builder.build().unwrap();

        let mut expected = Vec::from_iter((0..=255u8).map(|code| [6, 4, 2, 0].map(|shift| code >> shift & 3)));
        expected.retain(|values| {
            values.iter().zip(&domains).all(|(value, domain)| domain.contains(value))
                && different.iter().all(|scope| (0..scope.len()).all(|a| (0..a).all(|b| values[scope[a]] != values[scope[b]])))
                && tables.iter().all(|(scope, tuples)| tuples.contains(&vec![values[scope[0]], values[scope[1]]]))
                && sums.iter().all(|&([a, b, c], most)| values[a] + 2 * values[b] + values[c] <= most)
        });
        for engine in [Engine::Links, Engine::Bitset] {
            let solver = || network.model().solver().engine(engine);
            let mut found = Vec::from_iter(solver().solutions().map(|all| [0, 1, 2, 3].map(|at| network.values(all.as_ref().unwrap())[variables[at]])));
            found.sort_unstable();
            prop_assert_eq!(&found, &expected);
            let least = expected.iter().map(|values| i64::from(values.iter().sum::<u8>())).min();
            prop_assert_eq!(solver().minimize().unwrap().map(|best| best.cost()), least);
        }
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
