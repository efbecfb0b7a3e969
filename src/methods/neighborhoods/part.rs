//! What is left of a problem when most of a solution is kept, as a problem of its own.

use std::sync::Arc;

use quadrille_base::{Choice, Declared, Problem, Sort, UNCOLORED};

use super::choice;
use super::layout::Layout;

/// The most options that may come in for each that is released, which are the cheapest for the needs
/// that they meet: a wide choice, against a large neighborhood.
const MOST_PER_RELEASED: usize = 12;

/// Per item: the weight of some options, and for a secondary item their color.
#[derive(Debug)]
pub(super) struct Loads(Vec<(u128, u32)>);

impl Loads {
    pub fn of(problem: &Problem, options: &mut dyn Iterator<Item = u32>) -> Loads {
        let mut loads = vec![(0, UNCOLORED); problem.item_count()];
        for entry in options.flat_map(|option| problem.span(option)) {
            let (load, color) = &mut loads[problem.items[entry] as usize];
            let is_new = *load == 0;
            if is_new || *color == UNCOLORED || *color != problem.colors[entry] {
                *load += u128::from(problem.weight(entry));
            }
            *color = if is_new {
                problem.colors[entry]
            } else {
                *color
            };
        }
        Loads(loads)
    }

    /// The items whose rules they break.
    pub fn broken(&self, problem: &Problem) -> Vec<u32> {
        let is_broken = |&item: &u32| {
            let (lower, upper) = limits(problem, item);
            !(lower..=upper).contains(&self.0[item as usize].0)
        };
        (0..self.0.len() as u32).filter(is_broken).collect()
    }

    /// Whether an option can be added to them.
    fn admits(&self, problem: &Problem, option: u32) -> bool {
        problem.span(option).all(|entry| {
            let item = problem.items[entry];
            let (load, color) = self.0[item as usize];
            color != UNCOLORED && color == problem.colors[entry]
                || load + u128::from(problem.weight(entry)) <= limits(problem, item).1
        })
    }
}

fn limits(problem: &Problem, item: u32) -> (u128, u128) {
    if item as usize >= problem.primary_count() {
        return (0, 1);
    }
    let limits = problem.limits(item);
    (limits.lower, limits.upper)
}

#[derive(Debug)]
pub(super) struct Part {
    /// The options of the whole that each of its solutions has.
    pub kept: Vec<u32>,
    /// Those that it may have, in order.
    pub free: Vec<u32>,
    /// Whether it has all the solutions.
    pub is_whole: bool,
}

impl Part {
    /// `settled` is per option, and says whether it is taken if that is not for the part to say.
    pub fn whole(settled: &[Option<bool>]) -> Part {
        let with = |state| {
            (0..settled.len() as u32)
                .filter(|&it| settled[it as usize] == state)
                .collect()
        };
        Part {
            kept: with(Some(true)),
            free: with(None),
            is_whole: true,
        }
    }

    /// What a choice releases, and the options that could come in at its open items.
    pub fn new(
        problem: &Problem,
        layout: &Layout,
        choice: choice::Choice,
        settled: &[Option<bool>],
    ) -> Part {
        let choice::Choice {
            mut is_kept,
            mut is_open,
            released,
            ..
        } = choice;
        let options = 0..problem.option_count() as u32;
        let is_follower = |option: u32| layout.is_follower[option as usize];
        let holds_any = |option, marks: &[bool]| {
            problem
                .items_of(option)
                .iter()
                .any(|&it| marks[it as usize])
        };
        for (is_kept, settled) in is_kept.iter_mut().zip(settled) {
            *is_kept = settled.unwrap_or(*is_kept);
        }
        let open = options.clone().filter(|&it| settled[it as usize].is_none());

        let mut leaders = options
            .clone()
            .filter(|&it| is_kept[it as usize] && !is_follower(it));
        let loads = Loads::of(problem, &mut leaders);
        let mut free = Vec::from_iter(open.clone().filter(|&it| {
            !is_kept[it as usize]
                && !is_follower(it)
                && holds_any(it, &is_open)
                && loads.admits(problem, it)
        }));
        let most = MOST_PER_RELEASED * (released.len() + 1);
        if free.len() > most {
            let is_needy = |&&item: &&u32| loads.0[item as usize].0 < limits(problem, item).0;
            let price = |option: u32| {
                let needs = problem.primaries(option).iter().filter(is_needy).count();
                problem.costs[option as usize] as f32 / (needs as f32 + 0.01)
            };
            let mut priced = Vec::from_iter(free.drain(..).map(|option| (price(option), option)));
            priced.arrange_by(|one, other| one.0.total_cmp(&other.0));
            free.extend(priced[..most].iter().map(|it| it.1));
            free.extend(
                released
                    .iter()
                    .filter(|&&it| settled[it as usize].is_none()),
            );
        }
        for &item in free.iter().flat_map(|&option| problem.items_of(option)) {
            is_open[item as usize] = true;
        }
        let followers = open.filter(|&it| is_follower(it));
        let near = Vec::from_iter(followers.clone().filter(|&it| holds_any(it, &is_open)));
        for home in near.into_iter().filter_map(|it| layout.homes[it as usize]) {
            is_open[home as usize] = true;
        }
        for follower in followers.filter(|&it| holds_any(it, &is_open)) {
            is_kept[follower as usize] = false;
            free.push(follower);
        }
        free.arrange();
        free.dedup();
        Part {
            kept: options.filter(|&it| is_kept[it as usize]).collect(),
            free,
            is_whole: false,
        }
    }

    /// The choices that make the whole problem the part. It then has all the options as `free`.
    pub fn take_assumptions(&mut self, problem: &Problem) -> Vec<Choice> {
        let options = 0..problem.option_count() as u32;
        let free = std::mem::replace(&mut self.free, options.clone().collect());
        let kept = std::mem::take(&mut self.kept);
        let fixed = options.filter(|option| free.binary_search(option).is_err());
        Vec::from_iter(fixed.map(|option| match kept.binary_search(&option) {
            Ok(_) => Choice::take(option),
            Err(_) => Choice::skip(option),
        }))
    }

    /// Its own problem, whose options are those that are still `free` afterward. The whole must have
    /// no constraints. Gives nothing if it plainly has no solution.
    pub fn problem(&mut self, whole: &Problem, cost: &dyn Fn(u32) -> i64) -> Option<Arc<Problem>> {
        let loads = Loads::of(whole, &mut self.kept.iter().copied());
        self.free.retain(|&option| loads.admits(whole, option));
        let reach = Loads::of(whole, &mut self.free.iter().copied());
        let mut declared = Declared::default();
        let mut items = Vec::new();
        for (item, (&(load, _), &(reach, _))) in (0..).zip(loads.0.iter().zip(&reach.0)) {
            let (lower, upper) = limits(whole, item);
            let (lower, upper) = (lower.saturating_sub(load), upper.checked_sub(load)?);
            let is_primary = (item as usize) < whole.primary_count();
            if lower > reach {
                return None;
            }
            // A secondary item that is held already admits only its own color.
            let binds = lower > 0 || upper < reach && (is_primary || load == 0);
            let bounds = (lower as usize, upper.try_into().unwrap_or(usize::MAX));
            items.push(binds.then(|| declared.add_item(is_primary.then_some(bounds))));
        }
        for &option in &self.free {
            let mut has_primary = false;
            for entry in whole.span(option) {
                let index = whole.items[entry] as usize;
                let Some(item) = items[index] else { continue };
                has_primary |= index < whole.primary_count();
                declared.push_entry(match whole.colors[entry] {
                    UNCOLORED => item.weighted(whole.weight(entry) as usize),
                    color => item.colored(color as usize),
                });
            }
            if !has_primary {
                let own = declared.add_item(Some((0, 1)));
                declared.push_entry(own.into());
            }
            declared.end_option(cost(option));
        }
        Some(Arc::new(Problem::new(&declared)))
    }
}
