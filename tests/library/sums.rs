//! Sums of variables, in the library and in JSON.

use std::ops::Bound;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use quadrille::Model;
use quadrille::format::Reader;
use quadrille::variables::{Network, NetworkBuilder, Variable};
use serde_json::json;

use crate::{read, seeded};

const NAMES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Debug)]
struct Sum {
    /// A variable's position, and its coefficient.
    terms: Vec<(usize, i64)>,
    lower: Option<i64>,
    upper: Option<i64>,
}

impl Sum {
    fn holds(&self, values: &[i64; 3]) -> bool {
        let terms = self.terms.iter().map(|&(at, times)| times * values[at]);
        let total: i64 = terms.sum();
        self.lower.is_none_or(|lower| lower <= total)
            && self.upper.is_none_or(|upper| total <= upper)
    }
}

/// Its coefficients and bounds are small, or about a billion times that.
fn sum() -> impl Strategy<Value = Sum> {
    let terms = vec((0..3usize, -3..4i64), 0..5);
    let scale = prop::sample::select(&[1, 1_000_000_007][..]);
    let has_lower = option::weighted(0.7, Just(()));
    let width = option::weighted(0.7, 0..5i64);
    (terms, scale, -8..6i64, has_lower, width).prop_map(|(terms, scale, from, has_lower, width)| {
        let scaled = |(at, times)| (at, times * scale + at as i64 * (scale / 1_000_000));
        Sum {
            terms: terms.into_iter().map(scaled).collect(),
            lower: (has_lower.is_some() || width.is_none()).then_some(from * scale),
            upper: width.map(|width| (from + width) * scale),
        }
    })
}

fn in_code(domains: &[Vec<i64>; 3], sums: &[Sum]) -> Vec<[i64; 3]> {
    let mut builder = Network::builder();
    let variables = [0, 1, 2].map(|at| builder.variable(NAMES[at], domains[at].clone()));
    for sum in sums {
        let terms = sum.terms.iter().map(|&(at, times)| (variables[at], times));
        let lower = sum.lower.map_or(Bound::Unbounded, Bound::Included);
        let above = sum.upper.map(|upper| upper + 1);
        let upper = above.map_or(Bound::Unbounded, Bound::Excluded);
        builder.sum_with_coefficients(terms, (lower, upper));
    }
    let network = builder.build().unwrap();
    let values = |solution: &[_]| variables.map(|variable| network.values(solution)[variable]);
    listed(network.model(), values)
}

fn in_json(domains: &[Vec<i64>; 3], sums: &[Sum]) -> Vec<[i64; 3]> {
    let variables = [0, 1, 2].map(|at| json!({"name": NAMES[at], "values": domains[at]}));
    let constraints = Vec::from_iter(sums.iter().map(|sum| {
        let (names, coefficients): (Vec<_>, Vec<_>) = sum
            .terms
            .iter()
            .map(|&(at, times)| (NAMES[at], times))
            .unzip();
        json!({"sum": names, "coefficients": coefficients, "lower": sum.lower, "upper": sum.upper})
    }));
    let document = json!({"version": 2, "variables": variables, "constraints": constraints});
    let file = read(document.to_string());
    let value = |option| file.text(option)["x = ".len()..].parse().unwrap();
    listed(file.model(), |solution| {
        [0, 1, 2].map(|at| value(solution[at]))
    })
}

fn listed<L>(
    model: &Model<L>,
    values: impl Fn(&[quadrille::OptionId]) -> [i64; 3],
) -> Vec<[i64; 3]> {
    let mut all = Vec::from_iter(model.solutions().map(|solution| values(&solution)));
    all.sort_unstable();
    assert_eq!(model.count(), all.len() as u64);
    all
}

fn domain() -> impl Strategy<Value = Vec<i64>> {
    prop::sample::subsequence(Vec::from_iter(-3..=4), 0..=7)
}

proptest! {
    #![proptest_config(seeded(400))]

    /// Coefficients may be negative or zero, and a sum may be empty or name a variable twice.
    #[test]
    fn sums_allow_the_assignments_of_brute_force_once_each(
        domains in [domain(), domain(), domain()],
        sums in vec(sum(), 1..3),
    ) {
        let mut expected = Vec::new();
        for &x in &domains[0] {
            for &y in &domains[1] {
                expected.extend(domains[2].iter().map(|&z| [x, y, z]));
            }
        }
        expected.retain(|values| sums.iter().all(|sum| sum.holds(values)));
        prop_assert_eq!(&in_code(&domains, &sums), &expected);
        prop_assert_eq!(&in_json(&domains, &sums), &expected);
    }
}

#[test]
fn a_long_run_of_a_kakuro_has_an_option_for_each_digit_of_each_cell() {
    let mut builder = Network::builder();
    let cells = Vec::from_iter((0..7).map(|at| builder.variable(format!("c{at}"), 1..=9u8)));
    builder.all_different(&cells);
    builder.sum(&cells, 41..=41);
    let network = builder.build().unwrap();
    assert_eq!(network.model().options().len(), 63);
    // Only 1 and 3 can be left out.
    assert_eq!(network.model().count(), 5040);
}

#[test]
fn an_explanation_names_the_bounds_that_clash() {
    let mut builder = Network::builder();
    let [x, y] = ["x", "y"].map(|name| builder.variable(name, 0..=5));
    builder.sum([x, y], ..=3);
    builder.sum_with_coefficients([(x, 2), (y, -1)], 7..=9);
    let network = builder.build().unwrap();
    let model = network.model();
    let explanation = model.solver().explain().unwrap().unwrap();
    let names = explanation.items().iter().map(|&item| model.name(item));
    assert!(names.flatten().eq(["x", "x + y <= 3", "2*x - y >= 7"]));
}

#[test]
fn a_sum_that_cannot_be_held_is_refused() {
    let refusal = |values: [u64; 2], add: fn(&mut NetworkBuilder<u64>, Variable)| {
        let mut builder = Network::builder();
        let x = builder.variable("x", values);
        add(&mut builder, x);
        builder.build().unwrap_err().to_string()
    };
    let huge = refusal([0, u64::MAX], |builder, x| builder.sum([x], 1..));
    assert!(huge.contains("not a signed 64-bit integer"));
    let empty = refusal([0, 1], |builder, x| builder.sum([x], 1..1));
    assert!(empty.contains("lower bound above"));
    let wide = refusal([0, i64::MAX as u64], |builder, x| {
        builder.sum_with_coefficients([(x, i64::MIN); 9], ..0);
    });
    assert!(wide.contains("too far apart"));
    let endless = refusal([0, 1], |builder, x| builder.sum(std::iter::repeat(x), ..));
    assert!(endless.contains("limit"));
}

#[test]
fn a_bad_sum_in_json_is_placed_and_named() {
    for (constraint, cause) in [
        (r#""sum": ["x"]"#, "needs \"lower\" or \"upper\""),
        (r#""sum": ["q"], "lower": 1"#, "unknown variable"),
        (r#""sum": ["hue"], "lower": 1"#, "not a signed 64-bit"),
        (r#""sum": ["x"], "lower": 1.5"#, "whole number"),
        (r#""sum": ["x"], "lower": 2, "upper": 1"#, "bound above"),
        (r#""sum": ["x"], "coefficients": [], "upper": 1"#, "each"),
        (r#""all_different": ["x"], "upper": 1"#, "go with \"sum\""),
        (r#""all_different": [], "sum": [], "upper": 1"#, "or else"),
    ] {
        let text = format!(
            r#"{{"version": 2, "variables": [{{"name": "x", "values": [1]}},
                {{"name": "hue", "values": ["red"]}}],
                "constraints": [{{{constraint}}}]}}"#
        );
        let error = Reader::new().read(text.as_bytes()).unwrap_err();
        assert_eq!(error.line(), Some(3), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}
