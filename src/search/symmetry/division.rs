//! Dividing a cube into parts, and sorting those into classes that its symmetries exchange.
//!
//! An item that takes one option and is kept in place has a part for each option. Any other item is
//! taken one orbit of its options at a time. The *pattern* of a solution is the options that it has
//! of that orbit, and each pattern is a part. The empty one, which keeps all the symmetry, is
//! divided by the next orbit, until the item has too few options left.

use std::sync::Arc;

use foldhash::HashSet;
use quadrille_base::{Budget, Choice, Ledger, Question, Sort, StopReason};
use quadrille_engine::{Engine, Hybrid, Move, Status};
use quadrille_symmetry::{
    DivisionPlan, Graph, Orbits, Permutation, Survey, Transversal, with_short_orbits,
};

use super::Reducer;

/// The order of group from which a simple plan comes before patterns, and the least that earns
/// patterns below a simple plan: their gain, against their cubes.
const LARGEST_PATTERN_GROUP: f64 = 4096.0;
const LEAST_DEEP_PATTERN_GROUP: f64 = 4.0;
/// A pattern's part of the work, times the symmetries that it may keep, that earns it a look of its
/// own: deeper symmetry, against a graph for each.
const PROMISING_PATTERN: f64 = 0.05;
/// Cubes examined in vain, at first and for each success: deeper symmetry, against wasted graphs.
const SYMMETRY_TRIES: u32 = 2;
/// A cube with at most this part of the first one's options is not examined if the search has been
/// finishing nodes of its size: deeper symmetry, against a graph that costs more than the cube.
const QUICK_CUBE_PART: f64 = 0.75;
/// Cubes are not divided once there are this many: deeper symmetry, against starting each cube.
pub const MOST_SYMMETRY_CUBES: usize = 1024;

/// One part that stands for several.
#[derive(Debug)]
pub(super) struct Class {
    /// What it adds to the cube. Those of no other class begin with these.
    pub choices: Vec<Choice>,
    /// How many parts it stands for, and the way to them if they are its images.
    pub size: u64,
    pub transversal: Transversal,
    /// Its estimated part of the work of all the classes.
    pub share: f64,
    /// Whether it is worth looking for more symmetry in.
    pub is_promising: bool,
    /// Whether a simple plan made it.
    pub is_simple: bool,
}

impl Class {
    fn new(choices: Vec<Choice>, transversal: Transversal, share: f64) -> Class {
        Class {
            choices,
            size: transversal.size() as u64,
            transversal,
            share,
            is_promising: true,
            is_simple: false,
        }
    }
}

/// What is asked of the classes of one cube.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// The most parts in one.
    pub most: u64,
    /// Whether the cube was made by taking one option of an item.
    pub is_below_simple: bool,
}

pub(super) struct Divider<'a> {
    reducer: Reducer<'a>,
    budget: Budget,
    /// How many more cubes may be examined in vain.
    tries: u32,
    /// The live options of the first cube.
    first_size: Option<usize>,
    engine: Hybrid,
    moves: Vec<Move>,
    taken: Vec<u32>,
}

/// The search through the patterns of one orbit.
struct Patterns<'a> {
    orbit: &'a [u32],
    generators: &'a Arc<[Permutation]>,
    chance: f64,
    /// The choices on the way, from the cube on.
    choices: Vec<Choice>,
    seen: HashSet<Vec<u32>>,
    classes: Vec<Class>,
    /// The part whose pattern is empty, unless it has no solution.
    rest: Option<Class>,
}

impl<'a> Divider<'a> {
    pub fn new(reducer: Reducer<'a>, budget: Budget) -> Divider<'a> {
        Divider {
            engine: Hybrid::with_fixed_places(reducer.problem, reducer.memory / 4),
            reducer,
            budget,
            tries: SYMMETRY_TRIES,
            first_size: None,
            moves: Vec::new(),
            taken: Vec::new(),
        }
    }

    /// Classes that make less work of a cube, if there are any. The smallest come first, since
    /// those keep most symmetry.
    pub fn divide(&mut self, cube: &[Choice], demand: Demand) -> Option<Vec<Class>> {
        let mut classes = self.try_divide(cube, demand).ok()??;
        self.tries += 1 + SYMMETRY_TRIES;
        classes.arrange_by_key(|class| class.size);
        Some(classes)
    }

    fn try_divide(
        &mut self,
        cube: &[Choice],
        demand: Demand,
    ) -> Result<Option<Vec<Class>>, StopReason> {
        self.budget.spend(0)?;
        if self.tries == 0 || self.enter(cube)? != Status::Open {
            return Ok(None);
        }
        self.tries -= 1;
        if self.is_quicker_to_search() {
            return Ok(None);
        }
        let Reducer {
            problem, question, ..
        } = self.reducer;
        self.moves.clear();
        self.engine.live_options(&mut self.moves);
        let live = Vec::from_iter(self.moves.iter().map(|live| live.option()));
        let keeps_costs = matches!(
            question,
            Question::Compile { keeps_costs: true } | Question::Minimize(_)
        );
        let graph = Graph::of_rest(problem, &live, &self.taken, keeps_costs);
        self.budget
            .spend(20 * (graph.size() + problem.item_count()))?;
        let mut survey = Survey::new(&graph, &mut self.budget)?;
        if matches!(question, Question::Count | Question::Minimize(1))
            && let Some((spare, size)) = survey.spare_twins().filter(|twins| twins.1 <= demand.most)
        {
            let skips = spare.iter().map(|&twin| Choice::skip(live[twin as usize]));
            let class = Class::new(skips.collect(), Transversal::identity(), 1.0);
            return Ok(Some(vec![Class { size, ..class }]));
        }
        let plans = survey.plans(self.reducer.is_steady, &mut self.budget)?;
        // Patterns make many cubes. A large group needs those for its deeper levels, and a tiny one
        // is not worth them twice.
        let has_simple = plans.iter().any(|plan| plan.is_simple);
        let for_patterns = match (has_simple, demand.is_below_simple) {
            (true, true) => 0.0..0.0,
            (true, false) => 0.0..LARGEST_PATTERN_GROUP,
            (false, true) => LEAST_DEEP_PATTERN_GROUP..f64::INFINITY,
            (false, false) => 0.0..f64::INFINITY,
        };
        for mut plan in plans {
            if !plan.is_simple {
                plan.orders = for_patterns.clone();
            }
            if let Some(classes) = self.follow(plan, &survey, &live, cube, demand)? {
                return Ok(Some(classes));
            }
        }
        Ok(None)
    }

    /// Whether the cube that was entered looks like less work than its graph would be. One that is
    /// nearly as large as the first may be much harder than other nodes of its size.
    fn is_quicker_to_search(&mut self) -> bool {
        let size = self.engine.live_count();
        let first = *self.first_size.get_or_insert(size);
        size <= self.reducer.quick_size && size as f64 <= QUICK_CUBE_PART * first as f64
    }

    /// The classes that a plan gives, if they pay. The survey is of the `live` options of `cube`.
    fn follow(
        &mut self,
        mut plan: DivisionPlan,
        survey: &Survey<'_>,
        live: &[u32],
        cube: &[Choice],
        demand: Demand,
    ) -> Result<Option<Vec<Class>>, StopReason> {
        let option_count = self.reducer.problem.option_count();
        let (generators, order) = survey.generators(&plan, &mut self.budget)?;
        let longest = usize::try_from(demand.most).unwrap_or(usize::MAX);
        let found = with_short_orbits(generators, &plan.options, longest, &mut self.budget)?;
        self.budget.spend(4 * found.len() * option_count)?;
        let generators = Arc::from_iter(found.iter().map(|it| it.lifted(live, option_count)));
        for option in &mut plan.options {
            *option = live[*option as usize];
        }
        let mut classes = match plan.is_simple {
            _ if generators.is_empty() => return Ok(None),
            true => self.by_options(&plan, &generators)?,
            false => self.by_patterns(cube, &plan, &generators)?,
        };
        let total: f64 = classes.iter().map(|class| class.share).sum();
        for class in &mut classes {
            class.share /= total;
            class.is_simple = plan.is_simple;
            let order_left = order / class.size as f64;
            class.is_promising = plan.is_simple || class.share * order_left >= PROMISING_PATTERN;
        }
        let largest = classes.iter().map(|class| class.size).max();
        let pays = largest.is_some_and(|largest| (2..=demand.most).contains(&largest))
            && (!plan.is_simple || classes.len() < survey.plain_ways());
        Ok(pays.then_some(classes))
    }

    fn enter(&mut self, cube: &[Choice]) -> Result<Status, StopReason> {
        let mut ledger = Ledger::default();
        let choices = self.reducer.assumptions.iter().chain(cube).copied();
        let status = self
            .engine
            .start(choices, &mut self.moves, &mut self.taken, &mut ledger);
        self.budget.spend(ledger.work as usize)?;
        Ok(status)
    }

    fn apply(&mut self, choices: &[Choice]) -> Result<Status, StopReason> {
        let mut ledger = Ledger::default();
        self.moves.clear();
        self.moves
            .extend(choices.iter().copied().map(Move::at_root));
        let status = self.engine.apply(&self.moves, &mut self.taken, &mut ledger);
        self.budget.spend(ledger.work as usize)?;
        Ok(status)
    }

    fn by_options(
        &mut self,
        plan: &DivisionPlan,
        generators: &Arc<[Permutation]>,
    ) -> Result<Vec<Class>, StopReason> {
        let mut seen = HashSet::default();
        let mut classes = Vec::new();
        for &option in &plan.options {
            let way = Transversal::new(vec![option], generators, &mut seen, &mut self.budget)?;
            classes.extend(way.map(|way| Class::new(vec![Choice::take(option)], way, 1.0)));
        }
        Ok(classes)
    }

    /// It gives none if the orbits turn out too many to go through.
    fn by_patterns(
        &mut self,
        cube: &[Choice],
        plan: &DivisionPlan,
        generators: &Arc<[Permutation]>,
    ) -> Result<Vec<Class>, StopReason> {
        let option_count = self.reducer.problem.option_count();
        self.budget.spend(8 * generators.len() * option_count)?;
        let mut orbits = Orbits::under(option_count, generators).meeting(&plan.options);
        orbits.retain(|orbit| orbit.len() > 1);
        orbits.arrange_by_key(|orbit| std::cmp::Reverse(orbit.len()));
        self.enter(cube)?;
        let work = self.budget.work_left();
        let mut classes = Vec::new();
        let mut rest = Class::new(Vec::new(), Transversal::identity(), 1.0);
        for (done, orbit) in orbits.iter().enumerate() {
            // Later orbits have fewer patterns left, so this allows for twice the pace so far.
            let pace = orbits.len() as f64 / (2 * done.max(1)) as f64;
            let spent = work - self.budget.work_left();
            if pace * spent as f64 > work as f64
                || pace * classes.len() as f64 > MOST_SYMMETRY_CUBES as f64
            {
                return Ok(Vec::new());
            }
            let mut patterns = Patterns {
                orbit,
                generators,
                chance: plan.chance,
                choices: rest.choices.clone(),
                seen: HashSet::default(),
                classes: Vec::new(),
                rest: None,
            };
            let outcome = self.search(&mut patterns, 0, rest.share, Status::Open);
            if outcome.is_err() {
                break;
            }
            classes.append(&mut patterns.classes);
            let Some(next) = patterns.rest else {
                return Ok(classes);
            };
            let known = std::mem::replace(&mut rest, next).choices.len();
            if self.apply(&rest.choices[known..]) != Ok(Status::Open) {
                break;
            }
        }
        classes.push(rest);
        Ok(classes)
    }

    /// Decides the members of an orbit from the `next` on, in every way.
    fn search(
        &mut self,
        patterns: &mut Patterns<'_>,
        next: usize,
        share: f64,
        status: Status,
    ) -> Result<(), StopReason> {
        if status == Status::Dead {
            return Ok(());
        }
        self.budget.spend(2 * self.engine.live_count())?;
        let is_live = |&place: &usize| self.engine.is_live_place(patterns.orbit[place] as usize);
        let Some(place) = (next..patterns.orbit.len()).find(is_live) else {
            return patterns.record(&self.taken, share, &mut self.budget);
        };
        let take = Choice::take(patterns.orbit[place]);
        for (choice, chance) in [
            (take, patterns.chance),
            (take.opposite(), 1.0 - patterns.chance),
        ] {
            let taken = self.taken.len();
            self.engine.push();
            patterns.choices.push(choice);
            let status = self.apply(&[choice])?;
            self.search(patterns, place + 1, share * chance, status)?;
            patterns.choices.pop();
            self.engine.pop();
            self.taken.truncate(taken);
        }
        Ok(())
    }
}

impl Patterns<'_> {
    /// Makes a class of the pattern that some options have, if it is the first of one.
    fn record(&mut self, taken: &[u32], share: f64, budget: &mut Budget) -> Result<(), StopReason> {
        budget.spend(10 * taken.len())?;
        let is_member = |option: &u32| self.orbit.binary_search(option).is_ok();
        let pattern = Vec::from_iter(taken.iter().copied().filter(is_member));
        let is_empty = pattern.is_empty();
        if let Some(way) = Transversal::new(pattern, self.generators, &mut self.seen, budget)? {
            budget.hold(8 * self.choices.len())?;
            let class = Class::new(self.choices.clone(), way, share.max(f64::MIN_POSITIVE));
            match is_empty {
                true => self.rest = Some(class),
                false => self.classes.push(class),
            }
        }
        Ok(())
    }
}
