//! Random expressions and every constraint, against a plain evaluation of each assignment.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use quadrille::constraints::Value;
use quadrille::variables::{
    Expr, Integer, Network, NetworkBuilder, Operand, Variable, all_different, automaton,
    cardinality, from_form, sum,
};
use quadrille::{Error, Model, OptionId, StopReason, Uniqueness};
use quadrille_testing::{bit, favoring_others};

fn call(name: &str, args: impl IntoIterator<Item = Value>) -> Value {
    Value::List([Value::Text(name.into())].into_iter().chain(args).collect())
}

fn numbers(numbers: impl IntoIterator<Item = i64>) -> Value {
    Value::List(numbers.into_iter().map(Value::Number).collect())
}

fn parts(form: &Value) -> &[Value] {
    match form {
        Value::List(parts) => parts,
        _ => panic!("{form} is no list"),
    }
}

/// The definition of each operation. An unknown's name is its position.
fn evaluate(form: &Value, values: &[i64]) -> Option<i128> {
    let (name, args) = match form {
        Value::Number(number) => return Some((*number).into()),
        Value::Text(name) => return Some(values[name.parse::<usize>().unwrap()].into()),
        Value::List(list) => match &list[0] {
            Value::Text(name) => (name.as_str(), &list[1..]),
            _ => panic!("{form} is no call"),
        },
    };
    let each = |forms: &[Value]| -> Option<Vec<i128>> {
        forms.iter().map(|it| evaluate(it, values)).collect()
    };
    let list = |at: usize| each(parts(&args[at]));
    let rows = |at: usize| parts(&args[at]).iter().map(|row| each(parts(row)).unwrap());
    let one = |at: usize| evaluate(&args[at], values);
    let at = |list: &[i128], place: i128| list.get(usize::try_from(place).ok()?).copied();
    let floor = |a: i128, b: i128| (a * b.signum()).checked_div_euclid(b.abs());
    let holds = match name {
        "+" => return Some(each(args)?.iter().sum()),
        "-" => return Some(one(0)? - one(1)?),
        "*" => return Some(one(0)? * one(1)?),
        "/" => return one(0)?.checked_div(one(1)?),
        "%" => return one(0)?.checked_rem(one(1)?),
        "//" => return floor(one(0)?, one(1)?),
        "mod" => return Some(one(0)? - floor(one(0)?, one(1)?)? * one(1)?),
        "pow" => return Some(one(0)?.pow(one(1)?.try_into().ok()?)),
        "abs" => return Some(one(0)?.abs()),
        "min" => return each(args)?.into_iter().min(),
        "max" => return each(args)?.into_iter().max(),
        "element" => return at(&list(0)?, one(1)?),
        "count" => {
            let value = one(1)?;
            return Some(list(0)?.iter().filter(|&&it| it == value).count() as i128);
        }
        "==" => one(0)? == one(1)?,
        "!=" => one(0)? != one(1)?,
        "<" => one(0)? < one(1)?,
        ">=" => one(0)? >= one(1)?,
        "not" => one(0)? == 0,
        "and" => !each(args)?.contains(&0),
        "or" => each(args)?.iter().any(|&it| it != 0),
        "xor" => (one(0)? == 0) != (one(1)? == 0),
        "implies" => (one(0)? == 0) | (one(1)? != 0),
        "in" => list(1)?.contains(&one(0)?),
        "within" => (one(1)?..=one(2)?).contains(&one(0)?),
        "all_different" => BTreeSet::from_iter(each(args)?).len() == args.len(),
        "table" => Vec::from_iter(rows(1)).contains(&list(0)?),
        "lex_less" => list(0)? < list(1)?,
        "lex_at_most" => list(0)? <= list(1)?,
        "inverse" => {
            let undoes = |one: &[i128], other: &[i128]| {
                (0..).zip(one).all(|(i, &j)| at(other, j) == Some(i))
            };
            undoes(&list(0)?, &list(1)?) & undoes(&list(1)?, &list(0)?)
        }
        "circuit" => {
            let next = each(args)?;
            let walk = std::iter::successors(at(&next, 0), |&here| at(&next, here));
            BTreeSet::from_iter(walk.take(next.len())) == (0..next.len() as i128).collect()
                && BTreeSet::from_iter(&next).len() == next.len()
        }
        "automaton" => {
            let step = |state, value| Some(rows(1).find(|it| it[..2] == [state, value])?[2]);
            let (end, accepting) = (list(0)?.into_iter().try_fold(0, step), list(2)?);
            end.is_some_and(|end| accepting.contains(&end))
        }
        "cumulative" => {
            let (starts, durations, demands, capacity) = (list(0)?, list(1)?, list(2)?, one(3)?);
            let load = |moment: i128| -> i128 {
                let is_on =
                    |&it: &usize| (starts[it]..starts[it] + durations[it]).contains(&moment);
                (0..starts.len()).filter(is_on).map(|it| demands[it]).sum()
            };
            durations
                .iter()
                .chain(&demands)
                .chain([&capacity])
                .all(|&it| it >= 0)
                && starts.iter().all(|&moment| load(moment) <= capacity)
        }
        _ => panic!("{name} is unknown"),
    };
    Some(holds.into())
}

struct Case {
    random: Rng,
    domains: Vec<Vec<i64>>,
    /// An assignment that most constraints are made to allow.
    planted: Vec<i64>,
}

impl Case {
    /// Its domains reach each width at which the compiler changes its ways.
    fn new(seed: u64) -> Case {
        let mut random = Rng::with_seed(seed);
        let sizes: &[&[i64]] = &[
            &[4, 4, 4, 4],
            &[2, 2, 2, 2, 2, 2],
            &[5, 5, 3, 2, 2],
            &[7, 6, 6],
            &[1, 3, 3, 4],
            &[40, 20, 2],
            &[70, 4, 3],
            &[300, 3, 2],
            &[1100, 2],
        ];
        let mut domains = Vec::new();
        for &size in sizes[random.usize(..sizes.len())] {
            let least = [0, 0, 0, 1, -size / 2][random.usize(..5)];
            let step = [1, 1, 1, 1, 1, 3, 977][random.usize(..7)];
            domains.push(Vec::from_iter((0..size).map(|at| least + at * step)));
        }
        random.shuffle(&mut domains);
        let planted = domains
            .iter()
            .map(|it| it[random.usize(..it.len())])
            .collect();
        Case {
            random,
            domains,
            planted,
        }
    }

    fn unknown(&mut self) -> Value {
        Value::Text(self.random.usize(..self.domains.len()).to_string())
    }

    fn several(&mut self, make: fn(&mut Case, u32) -> Value, depth: u32) -> Vec<Value> {
        (0..self.random.usize(1..5))
            .map(|_| make(self, depth))
            .collect()
    }

    fn pick(&mut self, names: &[&'static str]) -> &'static str {
        names[self.random.usize(..names.len())]
    }

    /// About the planted value of an expression.
    fn near(&mut self, form: &Value) -> i64 {
        evaluate(form, &self.planted).unwrap_or(0) as i64 + self.random.i64(-2..=2) / 2
    }

    fn number(&mut self, depth: u32) -> Value {
        let below = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 16 }) {
            0 => Value::Number(self.random.i64(-2..6)),
            1..=4 => self.unknown(),
            5..=7 => call(
                self.pick(&["+", "+", "min", "max"]),
                self.several(Case::number, below),
            ),
            8..=10 => {
                let name = self.pick(&["-", "-", "*", "*", "/", "%", "//", "mod"]);
                call(name, [self.number(below), self.number(0)])
            }
            11 => call("abs", [call("-", [self.number(below), self.number(0)])]),
            12 => {
                let list = Value::List(self.several(Case::number, below));
                call(self.pick(&["element", "count"]), [list, self.number(below)])
            }
            13 => {
                let small = |case: &mut Case| call("%", [case.number(0), Value::Number(4)]);
                call("pow", [small(self), small(self)])
            }
            _ => self.condition(below),
        }
    }

    fn condition(&mut self, depth: u32) -> Value {
        let below = depth.saturating_sub(1);
        let one = self.number(depth);
        match self.random.u32(..if depth == 0 { 8 } else { 15 }) {
            0..=2 => call(
                self.pick(&["==", "!=", "<", ">="]),
                [one, self.number(below)],
            ),
            3..=4 => {
                let near = Value::Number(self.near(&one));
                call(self.pick(&["==", "!=", "<", ">="]), [one, near])
            }
            5 => {
                let near = self.near(&one);
                let values = numbers((0..4).map(|at| near + at * self.random.i64(-3..4)));
                call("in", [one, values])
            }
            6 => {
                let ends = [-3, 3].map(|by| Value::Number(self.near(&one) + by));
                call("within", [one].into_iter().chain(ends))
            }
            7 => call("all_different", self.several(Case::number, below)),
            8..=10 => call(
                self.pick(&["and", "or", "or"]),
                self.several(Case::condition, below),
            ),
            11 => call(
                self.pick(&["xor", "implies", "=="]),
                [self.condition(below), self.condition(below)],
            ),
            12 => call("not", [one]),
            13 => {
                let lists = [(); 2].map(|()| Value::List(self.several(Case::number, 0)));
                call(self.pick(&["lex_less", "lex_at_most"]), lists)
            }
            _ => {
                let scope = self.several(Case::number, below);
                let rows = (0..8).map(|_| numbers(scope.iter().map(|it| self.near(it))));
                let rows = Value::List(rows.collect());
                call("table", [Value::List(scope), rows])
            }
        }
    }

    fn constraint(&mut self) -> Value {
        let all = Vec::from_iter((0..self.domains.len()).map(|at| Value::Text(at.to_string())));
        let wrapped = |by: usize| {
            Vec::from_iter(
                all.iter()
                    .map(|it| call("mod", [it.clone(), Value::Number(by as i64)])),
            )
        };
        match self.random.u32(..16) {
            0 => call("circuit", wrapped(all.len())),
            1 => {
                let lists = wrapped(all.len() / 2);
                call(
                    "inverse",
                    lists
                        .chunks(all.len() / 2)
                        .take(2)
                        .map(|it| Value::List(it.into())),
                )
            }
            2 => {
                let mut steps = Vec::from_iter(
                    (0..12).map(|at| numbers([at / 4, at % 4, self.random.i64(0..3)])),
                );
                steps.remove(self.random.usize(..12));
                let line = if self.random.bool() {
                    wrapped(4)
                } else {
                    self.several(Case::number, 0)
                };
                call(
                    "automaton",
                    [Value::List(line), Value::List(steps), numbers([0, 2])],
                )
            }
            3..=4 => {
                let mut amount = |most| match self.random.u32(..6) {
                    0 => self.unknown(),
                    _ => Value::Number(self.random.i64(most / 3..=most)),
                };
                let [durations, demands] =
                    [9, 3].map(|most| Value::List(all.iter().map(|_| amount(most)).collect()));
                let capacity = amount(5);
                call(
                    "cumulative",
                    [Value::List(all), durations, demands, capacity],
                )
            }
            5..=7 => call("==", [self.unknown(), self.number(2)]),
            8 => {
                let differ = |_| {
                    let shifted = call("+", [self.unknown(), Value::Number(self.random.i64(0..2))]);
                    call("!=", [self.unknown(), shifted])
                };
                let pairs = Vec::from_iter((0..12).map(differ));
                call(
                    "and",
                    pairs
                        .into_iter()
                        .filter(|it| evaluate(it, &self.planted) == Some(1)),
                )
            }
            9 => {
                let total = call("+", all[all.len().saturating_sub(3)..].to_vec());
                let near = Value::Number(self.near(&total));
                call(
                    "and",
                    [call("all_different", all), call("==", [total, near])],
                )
            }
            _ => self.condition(2),
        }
    }

    fn planted_constraint(&mut self) -> Value {
        loop {
            let mut form = self.constraint();
            if self.random.u32(..5) == 0 {
                form = call(self.pick(&["xor", "implies"]), [self.condition(0), form]);
            }
            if self.random.u32(..8) == 0 || evaluate(&form, &self.planted).is_some_and(|it| it != 0)
            {
                return form;
            }
        }
    }

    fn assignments(&self) -> Vec<Vec<i64>> {
        self.domains.iter().fold(vec![Vec::new()], |all, domain| {
            let longer = |start: &Vec<i64>| {
                Vec::from_iter(domain.iter().map(|&it| [&start[..], &[it]].concat()))
            };
            all.iter().flat_map(longer).collect()
        })
    }
}

#[derive(Clone, Copy)]
enum Unknown {
    Variable(Variable),
    Integer(Integer),
    Helper(Integer),
}

fn declare(case: &mut Case, builder: &mut NetworkBuilder<i64>) -> Vec<Unknown> {
    let mut unknowns = Vec::new();
    for domain in &case.domains {
        let range = domain[0]..=domain[domain.len() - 1];
        let (unknown, integer) = match case.random.u32(..8) {
            0..=3 => {
                unknowns.push(Unknown::Variable(builder.variable("x", domain.clone())));
                continue;
            }
            4..=6 => (Unknown::Integer as fn(_) -> _, builder.integer("n", range)),
            _ => (Unknown::Helper as fn(_) -> _, builder.helper("h", range)),
        };
        builder.require(integer.among(domain.clone()));
        unknowns.push(unknown(integer));
    }
    unknowns
}

/// Says how many assignments there were, and whether the model had integers for the learner.
fn check_against_brute_force(seed: u64) -> (usize, bool) {
    let mut case = Case::new(seed);
    let constraints = Vec::from_iter((0..case.random.u32(1..4)).map(|_| case.planted_constraint()));
    let objective = case.number(1);
    let mut builder = Network::builder();
    let unknowns = declare(&mut case, &mut builder);
    let resolve = |name: &str, _: Option<&[i64]>| {
        Ok(match unknowns[name.parse::<usize>().unwrap()] {
            Unknown::Variable(it) => Expr::from(it),
            Unknown::Integer(it) | Unknown::Helper(it) => it.into(),
        })
    };
    for constraint in &constraints {
        builder.require(from_form(constraint, &resolve).unwrap());
    }
    builder.minimize(from_form(&objective, &resolve).unwrap());
    let context = format!("seed {seed}: {builder:?}");
    let context = &context[context.find("statements").unwrap()..];
    let context = format!("seed {seed}: {context}");
    let network = match builder.build() {
        Err(error) if error.to_string().contains("limit") => return (0, false),
        network => network.expect(&context),
    };

    // Per assignment of what is shown: its least cost.
    let mut expected = BTreeMap::new();
    for values in case.assignments() {
        let holds = |form| evaluate(form, &values).is_some_and(|it| it != 0);
        if let Some(cost) = evaluate(&objective, &values).filter(|_| constraints.iter().all(holds))
        {
            let shown = values
                .iter()
                .zip(&unknowns)
                .filter(|it| !matches!(it.1, Unknown::Helper(_)));
            let least = expected
                .entry(Vec::from_iter(shown.map(|it| *it.0)))
                .or_insert(cost);
            *least = cost.min(*least);
        }
    }
    let read = |solution: &[OptionId]| {
        let values = network.values(solution);
        Vec::from_iter(unknowns.iter().filter_map(|unknown| match *unknown {
            Unknown::Variable(it) => Some(values[it]),
            Unknown::Integer(it) => Some(values[it]),
            Unknown::Helper(_) => None,
        }))
    };
    let model = network.model();
    let mut found = Vec::from_iter(model.solutions().map(|solution| read(&solution)));
    found.sort_unstable();
    assert!(
        found.iter().eq(expected.keys()),
        "{} for {}, {context}",
        found.len(),
        expected.len()
    );
    assert_eq!(model.count(), expected.len() as u64, "{context}");
    for methods in [u32::MAX, bit("learning")] {
        let solver = || {
            let mut solver = model.solver();
            *solver.settings() = favoring_others(*solver.settings());
            solver.settings().techniques.methods = methods;
            solver
        };
        if methods != u32::MAX && expected.len() < 100 {
            assert_eq!(
                solver().count().unwrap(),
                expected.len() as u64,
                "{context}"
            );
        }
        let best = solver().minimize().unwrap();
        let least = expected.values().min().copied();
        assert_eq!(best.as_ref().map(|it| it.cost().into()), least, "{context}");
        let firsts = match solver().unique().unwrap() {
            Uniqueness::None => vec![],
            Uniqueness::Unique(only) => vec![only],
            Uniqueness::Multiple(one, other) => vec![one, other],
        };
        firsts.iter().for_each(|it| model.verify(it).unwrap());
        assert_eq!(firsts.len(), expected.len().min(2), "{context}");
    }
    (expected.len(), model.problem().integers.is_some())
}

#[test]
fn solutions_and_least_costs_are_those_of_brute_force() {
    let cases = std::env::var("PROPTEST_CASES").map_or(160, |it| it.parse().unwrap());
    let outcomes = Vec::from_iter((0..cases).map(check_against_brute_force));
    assert!(outcomes.iter().filter(|it| it.0 > 1).count() > outcomes.len() / 2);
    assert!(outcomes.iter().filter(|it| it.1).count() > outcomes.len() / 8);
}

fn size<L>(model: &Model<L>) -> (usize, usize, usize) {
    let primaries = model
        .items()
        .filter(|&it| model.bounds(it).is_some())
        .count();
    (
        primaries,
        model.items().len() - primaries,
        model.options().len(),
    )
}

#[test]
fn queens_that_differ_in_pairs_become_the_usual_exact_cover() {
    type Peace = fn(Expr, i64) -> Expr;
    let ways: [Peace; 2] = [
        |gap, by| gap.differs_from(by) & gap.differs_from(-by),
        |gap, by| gap.abs().differs_from(by),
    ];
    for peace in ways {
        let mut builder = Network::builder();
        let queens = [(); 8].map(|()| builder.variable("queen", 0..8));
        for (i, j) in (0..8).flat_map(|j| (0..j).map(move |i| (i, j))) {
            builder.require(queens[i].differs_from(queens[j]));
            builder.require(peace(queens[i] - queens[j], (j - i) as i64));
        }
        let network = builder.build().unwrap();
        assert_eq!(size(network.model()), (16, 26, 64));
        assert_eq!(network.model().count(), 92);
    }
}

#[test]
fn variables_that_others_define_are_folded_into_their_options() {
    let mut builder = Network::builder();
    let pairs = [(); 7].map(|()| ["first", "second"].map(|name| builder.variable(name, 0..14)));
    for (gap, [first, second]) in (2i64..).zip(pairs) {
        builder.require(second.equals(first + gap));
    }
    builder.all_different(pairs.as_flattened());
    let network = builder.build().unwrap();
    assert_eq!(size(network.model()), (21, 0, 63));
    assert_eq!(network.model().count(), 52);
    assert_eq!(network.given([(pairs[6][1], 7)]).count().unwrap(), 0);
}

#[test]
fn a_sum_of_variables_that_all_differ_is_a_choice_of_their_set() {
    let mut builder = Network::builder();
    let cells = [(); 5].map(|()| builder.variable("cell", 1..=9));
    builder.all_different(cells);
    builder.require(sum(&cells[..4]).equals(12));
    let network = builder.build().unwrap();
    assert!(network.model().problem().sums.is_empty());
    // The four are 1, 2, 3 and 6, or 1, 2, 4 and 5.
    assert_eq!(network.model().count(), 2 * 24 * 5);
}

#[test]
fn a_defined_sum_takes_no_options_however_wide() {
    let mut builder = Network::builder();
    let digits = [(); 3].map(|()| builder.variable("digit", 0..10));
    let total = builder.integer("total", ..);
    builder.require(total.equals(sum(
        (0..3).map(|at| digits[at] * 1_000_000i64.pow(at as u32)),
    )));
    builder.require(total.less_than(2_000_003_000_004i64));
    builder.maximize(total);
    let network = builder.build().unwrap();
    assert_eq!(network.model().options().len(), 23);
    let best = network.model().solver().minimize().unwrap().unwrap();
    assert_eq!(network.values(&best)[total], 2_000_003_000_003);
}

#[test]
fn values_that_are_no_numbers_can_be_compared_and_mixed_with_tables_and_costs() {
    let mut builder = Network::builder();
    let a = builder.variable_with_costs("a", [("red", 3), ("green", 1), ("blue", 2)]);
    let [b, c] = ["b", "c"].map(|name| builder.variable(name, ["blue", "red", "pink"]));
    builder.require(a.equals(b) | builder.is(c, "pink"));
    builder.all_different([b, c]);
    builder.predicate([a, c], |[a, c]| a.len() >= c.len());
    let network = builder.build().unwrap();
    assert_eq!(network.model().count(), 5);
    assert_eq!(
        network.model().solver().minimize().unwrap().unwrap().cost(),
        1
    );
    let mut builder = network.to_builder();
    builder.require(a.less_than(b));
    let message = builder.build().unwrap_err().to_string();
    assert!(
        message.contains(r#"variable "b" is used as a number"#),
        "{message}"
    );
}

#[test]
fn long_automata_are_rules_and_a_network_takes_more_items() {
    let mut builder = Network::builder();
    let digits = Vec::from_iter(
        (0..400).map(|at| builder.variable("digit", 0..if at < 3 { 10 } else { 1 })),
    );
    let remainders = (0..90).map(|at| (at / 10, at as i64 % 10, at % 9));
    builder.require(automaton(&digits, remainders, [0]));
    builder.require(cardinality(&digits, [(9, 1..=2)]));
    let network = builder.build().unwrap();
    assert_eq!(network.model().rule_name(0), Some("sequence"));
    assert_eq!(network.model().count(), 30);

    let mut builder = network.model().to_builder();
    let either = builder.secondary();
    let evens = network.options_where(digits[0], |digit| digit % 2 == 0);
    for option in [evens, network.options_where(digits[2], |&digit| digit < 5)].concat() {
        builder.extend_option(option, [either]);
    }
    let extended = builder.build().unwrap();
    assert_eq!(extended.count(), 27);
    let values = network.values(&extended.first().unwrap());
    assert!(values.as_slice().contains(&&9));
}

#[test]
fn the_deepest_expression_and_one_with_shared_parts_are_compiled() {
    let mut builder = Network::builder();
    let x = builder.variable("x", 0..4);
    builder.require((0..250).fold(Expr::from(x), |it, _| it.abs()).at_least(1));
    builder.require(
        (0..60)
            .fold(Expr::from(x), |it, _| &it * 2 - &it)
            .at_most(2),
    );
    assert_eq!(builder.build().unwrap().model().count(), 2);
}

#[test]
fn compiling_keeps_to_the_memory_and_stops_when_asked() {
    let mut direct = Network::builder();
    let variables = [(); 2].map(|()| direct.variable("wide", 0..200_000));
    let mut stated = direct.clone();
    stated.require(variables[0].less_than(variables[1]));
    for builder in [direct, stated] {
        let reason = |memory, is_due| {
            let built = builder.clone().build_within(memory, move || is_due);
            built.unwrap_err().stop_reason()
        };
        assert_eq!(reason(20 << 20, false), Some(StopReason::MemoryLimit));
        assert_eq!(reason(usize::MAX, true), Some(StopReason::Canceled));
    }
}

#[test]
fn what_cannot_be_compiled_is_refused_by_name() {
    let refusal = |make: fn(Integer, Integer) -> Expr| {
        let mut builder = Network::<i64>::builder();
        let (wide, open) = (
            builder.integer("wide", 0..1 << 40),
            builder.integer("open", 0..),
        );
        builder.require_named("the rule", make(wide, open));
        builder.build().unwrap_err().to_string()
    };
    for (message, cause) in [
        (
            refusal(|wide, open| open.equals(wide * wide)),
            "the rule: a value may be larger",
        ),
        (
            refusal(|wide, open| open.at_least(wide)),
            r#"variable "open" needs bounds"#,
        ),
        (
            refusal(|wide, open| open.equals(wide.pow(wide))),
            "the rule: the operands of pow",
        ),
        (
            refusal(|wide, _| (0..300).fold(wide.into(), |it: Expr, _| it.abs())),
            "nested deeper",
        ),
        (
            refusal(|wide, _| wide.equals(u64::MAX)),
            "not a signed 64-bit integer",
        ),
        (
            refusal(|_, _| all_different([Network::<i64>::builder().integer("other", 0..1)])),
            "did not make",
        ),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn chosen_options_tell_solutions_apart_however_many_each_stands_for() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let mut builder = Model::builder();
        let items =
            Vec::from_iter((0..4).map(|_| builder.bounded(random.usize(..2)..=random.usize(1..5))));
        let mut option = || {
            let held = [random.usize(..4), random.usize(..4)];
            builder.option((), BTreeSet::from(held).into_iter().map(|at| items[at]))
        };
        let options = [(); 14].map(|()| option());
        let chosen = Vec::from_iter(options.into_iter().filter(|_| random.u64(..8) < seed % 8));
        let model = builder.build().unwrap();
        let project =
            |solution: &[OptionId]| Vec::from_iter(chosen.iter().map(|it| solution.contains(it)));
        let whole = || model.solver().forbid([options[0]]);
        let expected = BTreeSet::from_iter(whole().solutions().map(|it| project(&it.unwrap())));
        let solver = || {
            whole()
                .over(&chosen)
                .memory_limit(seed as usize % 2 * (1 << 30))
        };
        let mut found = Vec::from_iter(solver().solutions().map(|it| project(&it.unwrap())));
        found.sort();
        assert!(found.iter().eq(&expected));
        assert_eq!(solver().count().unwrap(), expected.len() as u64);
        let distinct = match solver().unique().unwrap() {
            Uniqueness::None => 0,
            Uniqueness::Unique(_) => 1,
            Uniqueness::Multiple(one, other) => 1 + usize::from(project(&one) != project(&other)),
        };
        assert_eq!(distinct, expected.len().min(2));
    }
}

#[test]
fn samples_over_chosen_variables_are_even_and_other_queries_are_refused() {
    let mut builder = Network::builder();
    let x = builder.variable("x", 0..2);
    for _ in 0..60 {
        let helper = builder.helper("helper", 0..2);
        builder.require(helper.at_most(x));
    }
    let network = builder.build().unwrap();
    let solver = || network.model().solver();
    assert_eq!(network.model().count(), 2);
    let ones: i32 = solver()
        .samples()
        .take(400)
        .map(|it| network.values(&it.unwrap())[x])
        .sum();
    assert!((160..240).contains(&ones));
    assert!(matches!(
        solver().count_by_option(),
        Err(Error::NotOverChosen(_))
    ));
    assert!(matches!(
        solver().split(2.try_into().unwrap()),
        Err(Error::NotOverChosen(_))
    ));
    assert!(matches!(
        solver().node_limit(0).count(),
        Err(Error::Stopped(_))
    ));
}
