//! Writing model files.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use proptest::prelude::*;
use quadrille::format::{Format, ModelFile, Reader, Target};
use quadrille::{Entry, Model};

use crate::formats::solutions;
use crate::{lp, read, seeded};

const NAMES: [&str; 14] = [
    "a",
    "0",
    "1",
    "two words",
    "x:y",
    "|",
    "=1+1",
    "é\"",
    "{",
    "line\nbreak",
    "a,b;c",
    "#",
    "//",
    "<",
];

/// A small model with awkward names. Each of bounds, secondary items and costs is there half the
/// time.
fn random_file(seed: u64) -> ModelFile {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let has_bounds = random.bool();
    let has_secondaries = random.bool();
    let has_costs = random.bool();
    let mut primaries = builder.primaries(random.usize(1..4));
    if has_bounds {
        let lower = random.usize(0..3);
        let upper = [lower, lower + 2, usize::MAX][random.usize(..3)];
        primaries.push(builder.bounded(lower..=upper));
    }
    let secondaries = builder.secondaries(if has_secondaries { 2 } else { 0 });
    for &item in primaries.iter().chain(&secondaries) {
        builder.name(item, NAMES[random.usize(..NAMES.len())]);
    }
    for _ in 0..random.usize(0..13) {
        let first = random.usize(..primaries.len());
        let last = random.usize(first..primaries.len());
        let mut entries = Vec::from_iter(primaries[first..=last].iter().map(Entry::from));
        for &item in &secondaries {
            let uses = [item.into(), item.colored(1), item.colored(20)];
            entries.extend(uses.get(random.usize(..6)));
        }
        let label = random.choice(NAMES);
        let cost = random.i64(-3..9) * i64::from(has_costs);
        builder.option_with_cost(label, entries, cost);
    }
    ModelFile::from_model(&builder.build().unwrap(), |label| label.map(str::to_owned))
}

/// Every satisfying assignment that a SAT solver finds, as the positions of the options that it
/// takes.
fn satisfying(cnf: &str, options: usize) -> Vec<Vec<usize>> {
    let mut solver = BasicSolver::default();
    let header = cnf.lines().find(|line| line.starts_with("p cnf")).unwrap();
    let count: usize = header.split(' ').nth(2).unwrap().parse().unwrap();
    let variables = Vec::from_iter((0..count).map(|_| solver.new_var_default()));
    let literal = |number: isize| Lit::new(variables[number.unsigned_abs() - 1], number > 0);
    for line in cnf.lines().filter(|line| !line.starts_with(['c', 'p'])) {
        let numbers = line
            .split_whitespace()
            .map(|number| number.parse().unwrap());
        let mut clause = Vec::from_iter(numbers.take_while(|&number| number != 0).map(literal));
        assert!(!clause.is_empty(), "some solvers reject an empty clause");
        solver.add_clause_reuse(&mut clause);
    }
    let mut all = Vec::new();
    while solver.solve_limited(&[]) == lbool::TRUE {
        let is_true = |&variable| solver.value_var(variable) == lbool::TRUE;
        let values = Vec::from_iter(variables.iter().map(is_true));
        all.push((0..options).filter(|&option| values[option]).collect());
        let assignment = variables.iter().zip(values);
        let blocking = assignment.map(|(&variable, value)| Lit::new(variable, !value));
        solver.add_clause_reuse(&mut blocking.collect());
    }
    all.sort();
    all
}

/// One item with weights, whose bounds lie at or next to the sums of some of them.
fn random_weighted_file(seed: u64) -> ModelFile {
    let mut random = fastrand::Rng::with_seed(seed);
    let greatest = [3, 60, 400, 4_000_000_000, usize::MAX][random.usize(..5)];
    let weights = Vec::from_iter((0..random.usize(..8)).map(|_| random.usize(1..=greatest)));
    let mut bounds = [(); 2].map(|()| {
        let some = weights.iter().copied().filter(|_| random.bool());
        let sum = some.fold(0, usize::saturating_add);
        sum.saturating_add_signed(random.isize(-1..=1))
    });
    bounds.sort_unstable();
    let [lower, upper] = bounds;
    let mut builder = Model::builder();
    let ranges = [lower..=upper, upper..=upper, 0..=upper, lower..=usize::MAX];
    let load = builder.bounded(random.choice(ranges).unwrap());
    for weight in weights {
        builder.option((), [load.weighted(weight)]);
    }
    ModelFile::from_model(&builder.build().unwrap(), |()| None)
}

fn check_lp(file: &ModelFile) {
    let model = file.model();
    let mut entries = model.options().flat_map(|option| model.entries(option));
    match file.export(Target::Lp) {
        // With no options it has a variable that stands for nothing.
        Ok(text) if file.position_count() == 0 => {
            assert_eq!(lp::feasible(&text, 0).first(), solutions(file).first());
        }
        Ok(text) => assert_eq!(lp::feasible(&text, file.position_count()), solutions(file)),
        Err(error) => assert!(
            entries.any(|entry| entry.weight() as u64 >> 49 > 0),
            "{error}"
        ),
    }
}

fn check_exports(file: &ModelFile) {
    let model = file.model();
    let expected = solutions(file);
    let has_costs = model.options().any(|option| model.cost(option) != 0);
    let mut entries = model.options().flat_map(|option| model.entries(option));
    let has_weights = entries.any(|entry| entry.weight() != 1);
    let is_plain =
        !has_costs && !has_weights && model.items().all(|item| model.bounds(item) == Some(1..=1));
    for (target, must_work) in [
        (Target::Json, true),
        (Target::Dlx, true),
        (Target::StrictDlx, is_plain),
    ] {
        match file.export(target) {
            Ok(text) => assert_eq!(solutions(&read(text)), expected),
            Err(error) => assert!(!must_work, "{error}"),
        }
    }
    let reader = Reader::new().format(Format::Matrix);
    let csv = file.export(Target::Csv).ok();
    let of_matrix = csv.map(|text| solutions(&reader.read(text.as_bytes()).unwrap()));
    assert_eq!(of_matrix.as_ref(), is_plain.then_some(&expected));

    let cnf = file.export(Target::Cnf).ok();
    let assignments = cnf.map(|cnf| satisfying(&cnf, file.position_count()));
    let positions = expected.into_iter().map(|solution| solution.0);
    assert_eq!(assignments, (!has_costs).then(|| positions.collect()));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn an_export_keeps_the_solutions_or_is_refused_for_a_reason(seed: u64) {
        check_exports(&random_file(seed));
    }

    #[test]
    fn an_export_keeps_weights_or_is_refused_for_them(seed: u64) {
        let file = random_weighted_file(seed);
        check_exports(&file);
        check_lp(&file);
    }

    #[test]
    fn lp_text_has_one_point_for_each_solution(seed: u64) {
        check_lp(&random_file(seed));
    }
}

#[test]
fn json_has_an_option_to_a_line() {
    let file = read("a 1:2|b | x\na x:red |3\nb\n");
    let expected = r#"{
  "version": 1,
  "primary": ["a", {"name": "b", "lower": 1, "upper": 2}],
  "secondary": ["x"],
  "options": [
    {"items": ["a", {"item": "x", "color": "red"}], "cost": 3},
    ["b"]
  ]
}
"#;
    assert_eq!(file.export(Target::Json).unwrap(), expected);
}

#[test]
fn a_spreadsheet_is_given_no_formula() {
    let csv = |label: &str| {
        let option = serde_json::json!({"items": ["=A1"], "label": label});
        let text = format!(r#"{{"version": 1, "primary": ["=A1"], "options": [{option}]}}"#);
        read(text).export(Target::Csv).unwrap()
    };
    for (label, cell) in [
        ("@x", "'@x'"),
        ("＝1＋1", "'＝1＋1'"),
        ("a;=1;b; －2", "a;'=1;b;' －2"),
        ("a\t+1", "a\t'+1"),
        ("a;\"=1", "\"a;'\"\"=1\""),
        ("a\n@b", "\"a\n'@b\""),
        ("a-b;c", "a-b;c"),
    ] {
        assert_eq!(csv(label), format!("option,'=A1'\n{cell},1\n"));
    }
}

/// Strict text for items with these bounds, each alone in as many options as it needs.
fn strict(items: usize, times: usize, cost: i64) -> Result<String, String> {
    let mut builder = Model::builder();
    for _ in 0..items {
        let item = builder.bounded(times..=times);
        for _ in 0..times {
            builder.option_with_cost((), [item], cost);
        }
    }
    let file = ModelFile::from_model(&builder.build().unwrap(), |()| None);
    file.export(Target::StrictDlx)
        .map_err(|error| error.to_string())
}

#[test]
fn strict_text_keeps_to_the_depth_and_the_costs_of_knuths_programs() {
    for (within, past, cause) in [
        (strict(5000, 1, 0), strict(5001, 1, 0), "depth of 5000"),
        (strict(1, 499, 0), strict(250, 2, 0), "depth of 499"),
        (strict(2, 1, i64::MAX), strict(3, 1, i64::MAX), "overflow"),
    ] {
        assert!(within.is_ok(), "{cause}");
        assert!(past.unwrap_err().contains(cause));
    }
}
