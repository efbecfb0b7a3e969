//! Penalties, several objectives, maximizing, caps, starts, and solutions as they improve.

use std::collections::BTreeMap;

use fastrand::Rng;
use proptest::prelude::*;
use quadrille::format::{ModelFile, Reader, Target};
use quadrille::{CostedSolution, Error, Model, OptionId, Penalty, Solution, Solver};
use quadrille_base::Counters;
use quadrille_search::Settings;
use quadrille_testing::{Instance, chain, check, settings, tiny};

/// A model with random objectives, and a random question about it.
struct Trial {
    instance: Instance,
    settings: Settings,
    is_maximizing: bool,
    max_cost: Option<i64>,
    min_value: Option<i64>,
    start: Option<Vec<OptionId>>,
    change_cost: u32,
    /// Those of brute force, within the caps.
    solutions: Vec<Solution>,
}

/// The model with other costs, and a few more items that only penalties care much about.
fn with_objectives(model: &Model<()>, random: &mut Rng) -> Model<()> {
    let mut builder = model.to_builder();
    let objectives = [1, 1, 2, 3][random.usize(..4)];
    let costs = [0..2, -5..9, 0..9, -9..1][random.usize(..4)].clone();
    for option in model.options() {
        let own = Vec::from_iter((0..objectives).map(|_| random.i64(costs.clone())));
        builder.set_costs(option, &own);
    }
    for _ in 0..random.usize(..3) {
        let heaviest = [1, 3, 90][random.usize(..3)];
        let step = random.usize(1..4);
        let upper = [usize::MAX, 3 * heaviest * step + 1][random.usize(..2)];
        let item = builder.bounded(random.usize(..2)..=upper);
        for option in model.options() {
            let entry = item.weighted(step * random.usize(1..=heaviest));
            builder.extend_option(option, random.bool().then_some(entry));
        }
        for _ in 0..random.usize(1..4) {
            let side = [Penalty::under, Penalty::over][random.usize(..2)];
            let penalty = side(random.usize(..3 * heaviest * step), random.i64(0..7));
            builder.penalize(item, penalty.in_objective(random.usize(..objectives)));
        }
    }
    builder.build().unwrap()
}

/// Per objective: `sign` times the costs of a solution, and its penalties.
fn totals(model: &Model<()>, solution: &[OptionId], sign: i64) -> Vec<i64> {
    let mut totals = vec![0; model.declared().objective_count()];
    for &option in solution {
        for (total, cost) in totals.iter_mut().zip(model.costs(option)) {
            *total += sign * cost;
        }
    }
    for &(item, penalty) in model.penalties() {
        let entries = solution.iter().flat_map(|&option| model.entries(option));
        let own = entries.filter(|entry| entry.item() == item);
        let excess = own.map(|entry| entry.weight() as i64).sum::<i64>() - penalty.target as i64;
        let units = if penalty.is_over { excess } else { -excess };
        totals[penalty.objective] += penalty.price * units.max(0);
    }
    totals
}

impl Trial {
    fn new(mut instance: Instance, settings: Settings, random: &mut Rng) -> Trial {
        instance.model = with_objectives(&instance.model, random);
        let model = &instance.model;
        let mut solutions = instance.solutions();
        let mut cap = |sign: i64| {
            let some = random.choice(&solutions).filter(|_| random.u8(..4) == 0)?;
            Some(totals(model, some, sign)[0] + random.i64(-1..2))
        };
        let caps = [(1, cap(1)), (-1, cap(-1))];
        let mut start = random
            .choice(&solutions)
            .map_or(Vec::new(), |it| it.to_vec());
        if random.bool() {
            start.retain(|_| random.u8(..4) > 0);
            start.extend(model.options().filter(|_| random.u8(..8) == 0));
        }
        for (sign, cap) in caps {
            solutions.retain(|it| cap.is_none_or(|cap| totals(model, it, sign)[0] <= cap));
        }
        Trial {
            instance,
            settings,
            is_maximizing: random.bool(),
            max_cost: caps[0].1,
            min_value: caps[1].1.map(|cap| -cap),
            start: random.bool().then_some(start),
            change_cost: [0, 0, 3][random.usize(..3)],
            solutions,
        }
    }

    fn solver(&self) -> Solver<'_> {
        let solver = self.instance.solver(self.settings);
        let solver = self.min_value.into_iter().fold(solver, Solver::min_value);
        let solver = self.max_cost.into_iter().fold(solver, Solver::max_cost);
        let solver = self.start.iter().fold(solver, Solver::start);
        solver
            .change_cost(self.change_cost)
            .maximizing(self.is_maximizing)
    }

    fn changes(&self, solution: &[OptionId]) -> i64 {
        let Some(start) = &self.start else { return 0 };
        let options = self.instance.model.options();
        options
            .filter(|it| start.contains(it) != solution.contains(it))
            .count() as i64
    }

    fn sign(&self) -> i64 {
        if self.is_maximizing { -1 } else { 1 }
    }

    /// The less, the better.
    fn rank(&self, solution: &[OptionId]) -> Vec<i64> {
        let mut rank = totals(&self.instance.model, solution, self.sign());
        *rank.last_mut().unwrap() += i64::from(self.change_cost) * self.changes(solution);
        rank
    }

    fn ranks(&self) -> Vec<Vec<i64>> {
        let mut ranks = Vec::from_iter(self.solutions.iter().map(|it| self.rank(it)));
        ranks.sort();
        ranks
    }

    /// The rank of an answer, which must be a solution with the costs that it claims.
    fn checked(&self, costed: &CostedSolution) -> Vec<i64> {
        assert!(self.solutions.contains(costed.solution()));
        let claimed = Vec::from_iter(costed.costs().iter().map(|cost| self.sign() * cost));
        assert_eq!(claimed, self.rank(costed));
        claimed
    }

    fn valid_start(&self) -> Option<&Solution> {
        self.start.as_ref()?;
        self.solutions.iter().find(|it| self.changes(it) == 0)
    }
}

fn trials(cases: u32, property: impl Fn(&Trial, &mut Rng)) {
    let inputs = (prop_oneof![tiny(), chain()], settings(), any::<u64>());
    let reached = check(cases, inputs, |(case, settings, seed)| {
        let random = &mut Rng::with_seed(seed);
        let instance = match random.u8(..5) {
            0 => Instance::constrained(&case),
            _ => Instance::new(&case),
        };
        if instance.count_up_to(200) == 200 {
            return Counters::default();
        }
        let trial = Trial::new(instance, settings, random);
        property(&trial, random);
        Counters {
            nodes: u64::from(trial.solutions.len() > 2),
            ..Counters::default()
        }
    });
    assert!(reached.nodes > u64::from(cases) / 10, "{}", reached.nodes);
}

#[test]
fn the_best_solutions_are_those_of_brute_force() {
    trials(700, |trial, random| {
        let count = random.usize(1..6);
        let best = trial.solver().cheapest(count).unwrap();
        let ranks = Vec::from_iter(best.iter().map(|it| trial.checked(it)));
        assert_eq!(ranks, trial.ranks()[..count.min(trial.solutions.len())]);
        assert!(
            best.iter()
                .all(|it| it.is_proven() && it.bound() == it.cost())
        );
        assert!((1..best.len()).all(|index| !best[..index].contains(&best[index])));
    });
}

#[test]
fn solutions_improve_until_the_best_that_is_nearest_to_the_start() {
    trials(700, |trial, _| {
        let key = |solution: &[OptionId]| (trial.rank(solution), trial.changes(solution));
        let best = trial.solutions.iter().map(|it| key(it)).min();
        let mut last = None;
        for better in trial.solver().improving().map(Result::unwrap) {
            trial.checked(&better);
            assert!(trial.sign() * better.bound() <= best.as_ref().unwrap().0[0]);
            assert!(
                last.replace(key(&better))
                    .is_none_or(|it| key(&better) < it)
            );
        }
        assert_eq!(last, best);
    });
}

#[test]
fn a_stop_loses_neither_the_start_nor_the_best() {
    trials(500, |trial, random| {
        let answer = trial.solver().node_limit(random.u64(..12)).cheapest(1);
        let Err(Error::Stopped(stopped)) = answer else {
            return;
        };
        let so_far = stopped.best().first().map(|it| trial.checked(it));
        if let Some(start) = trial.valid_start() {
            assert!(so_far.unwrap() <= trial.rank(start));
        }
        let least = trial.ranks().into_iter().next();
        let bound = trial.sign() * stopped.bound().unwrap();
        assert!(least.as_ref().is_none_or(|least| bound <= least[0]));
        let Some(checkpoint) = stopped.checkpoint() else {
            return;
        };
        let best = trial.solver().resume(checkpoint.clone()).cheapest(1);
        assert_eq!(best.unwrap().first().map(|it| trial.checked(it)), least);
        let tighter = trial
            .solver()
            .max_cost(-99)
            .resume(checkpoint.clone())
            .cheapest(1);
        assert!(matches!(tighter, Err(Error::WrongCheckpoint(_))));
    });
}

#[test]
fn other_questions_obey_the_caps_and_see_no_fillers() {
    trials(500, |trial, _| {
        let all = &trial.solutions;
        assert_eq!(trial.solver().count().unwrap(), all.len() as u64);
        let first = trial.solver().first().unwrap();
        assert!(first.iter().all(|it| all.contains(it)));
        let nearest = all.iter().map(|it| trial.changes(it)).min();
        assert_eq!(first.map(|it| trial.changes(&it)), nearest);

        let model = &trial.instance.model;
        let mut by_cost = BTreeMap::new();
        for solution in all {
            *by_cost.entry(totals(model, solution, 1)[0]).or_insert(0) += 1;
        }
        let counted = trial.solver().count_by_cost().unwrap();
        let counted = counted
            .iter()
            .map(|(cost, count)| (cost, count.to_u64().unwrap()));
        assert_eq!(BTreeMap::from_iter(counted), by_cost);

        let explanation = trial.solver().explain().unwrap();
        assert_eq!(explanation.is_some(), all.is_empty());
        let mut culprits = explanation.iter().flat_map(|it| it.items());
        assert!(culprits.all(|item| item.index() < model.items().len()));
    });
}

#[test]
fn json_keeps_penalties_and_objectives() {
    check(100, (tiny(), any::<u64>()), |(case, seed)| {
        let model = with_objectives(&case.model(), &mut Rng::with_seed(seed));
        let text = ModelFile::from_model(&model, |()| None).export(Target::Json);
        let file = Reader::new().read(text.unwrap().as_bytes()).unwrap();
        let read = file.model();
        assert!(model.options().all(|it| read.costs(it) == model.costs(it)));
        let in_file = |&(item, penalty): &(quadrille::Item, Penalty)| {
            (file.item(&format!("i{}", item.index())).unwrap(), penalty)
        };
        let penalties = Vec::from_iter(model.penalties().iter().map(in_file));
        assert_eq!(read.penalties(), penalties);
        Counters::default()
    });
}
