use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use proptest::prelude::*;
use quadrille::Model;
use quadrille::format::{Format, ModelFile, Reader, Target};

use crate::{as_saved, read, seeded};

/// Each solution as positions in the file, with its cost.
fn solutions(file: &ModelFile) -> Vec<(Vec<usize>, i64)> {
    let model = file.model();
    let cost = |solution: &[_]| solution.iter().map(|&option| model.cost(option)).sum();
    let mut all = Vec::from_iter(
        model
            .solutions()
            .map(|all| (model.labels(&all).copied().collect(), cost(&all))),
    );
    all.sort();
    all
}

/// A small model with awkward names. Each of bounds, secondary items and costs is there half the
/// time.
fn random_file(seed: u64) -> ModelFile {
    const NAMES: [&str; 12] = [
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
    ];
    let (mut random, mut builder) = (fastrand::Rng::with_seed(seed), Model::builder());
    let [has_bounds, has_secondaries, has_costs] = [(); 3].map(|()| random.bool());
    let mut primaries = builder.primaries(random.usize(1..4));
    if has_bounds {
        let lower = random.usize(0..3);
        primaries.push(builder.bounded(lower..=[lower, lower + 2, usize::MAX][random.usize(..3)]));
    }
    let secondaries = builder.secondaries(if has_secondaries { 2 } else { 0 });
    primaries
        .iter()
        .chain(&secondaries)
        .for_each(|&item| _ = builder.name(item, NAMES[random.usize(..NAMES.len())]));
    for _ in 0..random.usize(0..13) {
        let first = random.usize(..primaries.len());
        let mut entries = Vec::from_iter(
            primaries[first..random.usize(first..primaries.len()) + 1]
                .iter()
                .map(Into::into),
        );
        for &item in &secondaries {
            entries.extend(
                [item.into(), item.colored(1), item.colored(20)]
                    .get(random.usize(..6))
                    .copied(),
            );
        }
        builder.option_with_cost(
            random.choice(NAMES),
            entries as Vec<quadrille::Entry>,
            random.i64(-3..9) * i64::from(has_costs),
        );
    }
    ModelFile::from_model(&builder.build().unwrap(), |label| label.map(str::to_owned))
}

/// Every satisfying assignment that a SAT solver finds, as the positions of the options that it
/// takes.
fn satisfying(cnf: &str, options: usize) -> Vec<Vec<usize>> {
    let (mut solver, mut all) = (BasicSolver::default(), Vec::new());
    let header = cnf.lines().find(|line| line.starts_with("p cnf")).unwrap();
    let count: usize = header.split(' ').nth(2).unwrap().parse().unwrap();
    let variables = Vec::from_iter((0..count).map(|_| solver.new_var_default()));
    for clause in cnf.lines().filter(|line| !line.starts_with(['c', 'p'])) {
        let numbers = clause
            .split_whitespace()
            .map(|number| number.parse::<isize>().unwrap())
            .take_while(|&number| number != 0);
        solver.add_clause_reuse(
            &mut numbers
                .map(|number| Lit::new(variables[number.unsigned_abs() - 1], number > 0))
                .collect(),
        );
    }
    while solver.solve_limited(&[]) == lbool::TRUE {
        let values = Vec::from_iter(
            variables
                .iter()
                .map(|&variable| solver.value_var(variable) == lbool::TRUE),
        );
        all.push((0..options).filter(|&option| values[option]).collect());
        solver.add_clause_reuse(
            &mut variables
                .iter()
                .zip(values)
                .map(|(&variable, value)| Lit::new(variable, !value))
                .collect(),
        );
    }
    all.sort();
    all
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn an_export_keeps_the_solutions_or_is_refused_for_a_reason(seed: u64) {
        let file = random_file(seed);
        let (model, expected) = (file.model(), solutions(&file));
        let has_costs = model.options().any(|option| model.cost(option) != 0);
        let is_plain = !has_costs && model.items().all(|item| model.bounds(item) == Some(1..=1));
        for (target, must_work) in [(Target::Json, true), (Target::Dlx, true), (Target::StrictDlx, is_plain)] {
            match file.export(target) {
                Ok(text) => prop_assert_eq!(&solutions(&read(text)), &expected),
                Err(error) => prop_assert!(!must_work, "{error}"),
            }
        }
        let read_matrix = |text: String| Reader::new().format(Format::Matrix).read(text.as_bytes()).unwrap();
        let matrix = file.export(Target::Csv).map(read_matrix);
        prop_assert_eq!(matrix.ok().as_ref().map(solutions), is_plain.then(|| expected.clone()));
        let models = file.export(Target::Cnf).ok().map(|cnf| satisfying(&cnf, file.position_count()));
        prop_assert_eq!(models, (!has_costs).then(|| expected.into_iter().map(|solution| solution.0).collect()));
    }
}

/// One model, whose solutions are options 0 and 1, or 2 and 3.
pub const SAMPLES: [&str; 9] = [
    "| a remark\na b c\na b\nc\na\nb c\n",
    "{\"version\": 1,\n\"primary\": [\"a\", 2, \"c\"],\n\"options\": [[\"a\", 2], [\"c\"], [\"a\"], {\"items\": [2, \"c\"]}]}\n",
    "1,1,0\n0,0,1\n1,0,0\n0,1,1\n",
    "1 1 0\n0 0 1\n1 0 0\n0 1 1\n",
    ",0,1,2\n0,1,1,0\n1,0,0,1\n2,1,0,0\n3,0,1,1\n",
    "a,b,c\nTrue,True,False\nFalse,False,True\nTrue,False,False\nFalse,True,True\n",
    "piece\ta\tb\tc\np\t1.0\t1.0\t0.0\nq\t0.0\t0.0\t1.0\nr\t1.0\t0.0\t0.0\ns\t0.0\t1.0\t1.0\n",
    "\"\",\"a\",\"b\",\"c\"\n\"1\",1,1,0\n\"2\",0,0,1\n\"3\",1,0,0\n\"4\",0,1,1\n",
    "# a,b,c\n1,1,0\n0,0,1\n1,0,0\n0,1,1\n",
];

#[test]
fn every_form_is_told_by_its_content_however_it_was_saved() {
    for bytes in SAMPLES.into_iter().flat_map(as_saved) {
        assert_eq!(
            solutions(&read(&bytes)),
            [(vec![0, 1], 0), (vec![2, 3], 0)],
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn a_wrong_cell_is_blamed_even_where_the_format_must_be_told() {
    assert_eq!(
        Reader::new()
            .read("a,b\n1,0\n0,2\n".as_bytes())
            .unwrap_err()
            .line(),
        Some(3)
    );
    assert!(
        read("[[1,0],[0,1]]").warnings()[0]
            .to_string()
            .contains("no options")
    );
}

#[test]
fn named_columns_are_secondary() {
    let count = |name| {
        Reader::new()
            .secondary([name])
            .read("a,b,c\n1,0,1\n0,1,1\n1,0,0\n0,1,0\n".as_bytes())
            .map(|file| file.model().count())
    };
    assert_eq!(count("c").unwrap(), 3);
    assert!(
        count("d")
            .unwrap_err()
            .to_string()
            .contains("no column \"d\"")
    );
}

#[test]
fn json_faults_name_their_line_and_cause() {
    let deep = format!("{{\"version\": 1,\n\"options\": {}", "[".repeat(100_000));
    for (text, cause) in [
        (
            "{\"version\": 1, \"primary\": [],\n\"option\": []}",
            "unknown field `option`",
        ),
        (
            "{\"version\": 1, \"primary\": [\"a\"], \"options\":\n[{\"items\": [\"a\"], \"price\": 1}]}",
            "unknown field `price`",
        ),
        (
            "{\"version\": 1, \"primary\": [\"a\"], \"options\":\n[[\"b\"]]}",
            "unknown item \"b\"",
        ),
        ("\n{\"version\": 2, \"new\": 0}", "version 2"),
        (
            "{\"version\": 1, \"variables\": [], \"constraints\":\n[{\"all_different\": [\"x\"]}]}",
            "unknown variable \"x\"",
        ),
        (
            "{\"version\": 1, \"variables\":\n[{\"name\": \"x\", \"values\": [1], \"costs\": []}]}",
            "one cost for each value",
        ),
        (&deep, "nested deeper"),
    ] {
        let error = Reader::new().read(text.as_bytes()).unwrap_err();
        assert!(
            error.line() == Some(2) && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(quadrille::format::MAX_FILE_BYTES as u64 + 1)
        .unwrap();
    assert!(
        Reader::new()
            .read_path(file.path())
            .unwrap_err()
            .to_string()
            .contains("limit of 512 MiB")
    );
}

#[test]
fn a_spreadsheet_is_given_no_formula() {
    let csv = read(
        r#"{"version": 1, "primary": ["=A1"], "options": [{"items": ["=A1"], "label": "@x"}]}"#,
    )
    .export(Target::Csv);
    assert_eq!(csv.unwrap(), "option,'=A1'\n'@x',1\n");
}
