//! Reads a problem as a network, if every item has its place in one.
//!
//! The variables are the first items, as long as those are exactly-once, share no option, and have the
//! same number of options. Any other item must be one of these:
//!
//! | Its options | It is |
//! |---|---|
//! | are of one variable | a restriction |
//! | are of two variables, and at most one is taken | a link |
//! | give one value to some variables, and at most one is taken | part of a group |
//! | are of no variable, and exactly one is taken | the choice of a group's set: each covers the values that it leaves out |
//! | weigh their values, or the opposite, plus a constant | a linear constraint |

use std::collections::BTreeMap;

use quadrille_base::{Bounds, Choice, Lists, Problem};

use super::network::{
    Cells, Group, Linear, MOST_VALUES, MOST_VARIABLES, Network, Values, members, size,
};

/// No sum of these values is larger.
const FAR: u128 = 1 << 20;

/// What the items say of the values of some variables together.
#[derive(Clone, Copy, Default)]
struct Uses {
    at_most_once: Values,
    needed: Values,
}

struct Reading<'a> {
    problem: &'a Problem,
    holders: Lists<u32>,
    /// Per option: its variable and value.
    places: Vec<Option<(usize, usize)>>,
    network: Network,
    uses: BTreeMap<Cells, Uses>,
    /// The items of choices, and per item that an option of a choice holds: its variables and value.
    choices: Vec<usize>,
    covered: BTreeMap<u32, (Cells, Values)>,
    /// Per two variables, and value of the first: the values of the second that it bars.
    barred: BTreeMap<[usize; 2], [Values; MOST_VALUES]>,
    linears: BTreeMap<[Cells; 2], Linear>,
}

impl Network {
    /// The problem must have no colors or constraints.
    pub fn of(problem: &Problem, assumptions: &[Choice]) -> Option<Network> {
        let mut reading = Reading {
            problem,
            holders: problem.holders(),
            places: vec![None; problem.option_count()],
            network: Network::default(),
            uses: BTreeMap::new(),
            choices: Vec::new(),
            covered: BTreeMap::new(),
            barred: BTreeMap::new(),
            linears: BTreeMap::new(),
        };
        let count = reading.variables()?;
        (count..problem.item_count()).try_for_each(|item| reading.item(item))?;
        reading.groups()?;
        reading.links();
        for choice in assumptions {
            let (cell, value) = reading.places[choice.option() as usize]?;
            reading.network.domains[cell] &= if choice.is_skip() {
                !(1 << value)
            } else {
                1 << value
            };
        }
        reading.network.linears = reading.linears.into_values().collect();
        Some(reading.network)
    }
}

impl Reading<'_> {
    fn bounds(&self, item: usize) -> Bounds {
        *self
            .problem
            .bounds
            .get(item)
            .unwrap_or(&Bounds::AT_MOST_ONCE)
    }

    fn is_once(&self, item: usize) -> bool {
        self.bounds(item) == Bounds::ONCE && self.problem.sum_index(item as u32).is_none()
    }

    fn variables(&mut self) -> Option<usize> {
        let width = self.holders.iter().next()?.len();
        let mut count = 0;
        while count < self.holders.len() && self.is_once(count) {
            let options = &self.holders[count];
            if options.len() != width
                || options.iter().any(|&it| self.places[it as usize].is_some())
            {
                break;
            }
            for (value, &option) in options.iter().enumerate() {
                self.places[option as usize] = Some((count, value));
            }
            self.network.options.push(options.to_vec());
            count += 1;
        }
        if !(1..=MOST_VARIABLES).contains(&count) || !(2..=MOST_VALUES).contains(&width) {
            return None;
        }
        self.network.width = width;
        self.network.domains = vec![self.network.all_values(); count];
        self.network.rivals = vec![0; count];
        self.network.links = vec![Vec::new(); count];
        Some(count)
    }

    fn item(&mut self, item: usize) -> Option<()> {
        let bounds = self.bounds(item);
        let sum = self
            .problem
            .sum_index(item as u32)
            .map(|index| &self.problem.sums[index]);
        let limits = sum.map_or(bounds.into(), |sum| sum.limits);
        let mut weights = BTreeMap::<usize, [i32; MOST_VALUES]>::new();
        let (mut cells, mut values, mut has_others): (Cells, Values, _) = (0, 0, false);
        for (at, &option) in self.holders[item].iter().enumerate() {
            let (option, weight) = sum.map_or((option, 1), |sum| {
                (sum.terms[at].option, sum.terms[at].weight)
            });
            let Some((cell, value)) = self.places[option as usize] else {
                has_others = true;
                continue;
            };
            weights.entry(cell).or_default()[value] = u16::try_from(weight).ok()?.into();
            cells |= 1 << cell;
            values |= 1 << value;
        }
        let is_exclusive = sum.is_none() && bounds.upper == 1;
        if cells == 0 && has_others {
            self.choices.push(item);
            return self.is_once(item).then_some(());
        } else if has_others {
            self.covered.insert(item as u32, (cells, values));
            return (self.is_once(item) && values.is_power_of_two()).then_some(());
        } else if is_exclusive && bounds.lower == 0 && size(cells) == 2 {
            let mut sides = weights
                .into_iter()
                .map(|(cell, weights)| (cell, passing(&weights, |it| it > 0)));
            let sides = [sides.next()?, sides.next()?];
            for [(one, ones), (other, others)] in [sides, [sides[1], sides[0]]] {
                let barred = self.barred.entry([one, other]).or_default();
                members(ones.into()).for_each(|value| barred[value] |= others);
            }
            return Some(());
        } else if is_exclusive && values.is_power_of_two() {
            let uses = self.uses.entry(cells).or_default();
            uses.at_most_once |= values;
            uses.needed |= if bounds.lower == 1 { values } else { 0 };
            if size(cells) > 1 {
                return Some(());
            }
        }
        self.linear(
            weights,
            [limits.lower, limits.upper].map(|it| it.min(FAR) as i32),
        )
    }

    fn linear(
        &mut self,
        weights: BTreeMap<usize, [i32; MOST_VALUES]>,
        [least, most]: [i32; 2],
    ) -> Option<()> {
        let is_alone = weights.len() == 1;
        let mut linear = Linear {
            plus: 0,
            minus: 0,
            least,
            most,
        };
        for (cell, weights) in weights {
            // The weight of an option that can never fit has been cut down.
            let usable = passing(&weights, |it| it <= most && (it >= least || !is_alone))
                & self.network.all_values();
            self.network.domains[cell] &= usable;
            if is_alone || usable == 0 {
                return Some(());
            }
            let first = usable.trailing_zeros() as usize;
            let fits = |&slope: &i32| {
                members(usable.into())
                    .all(|at| weights[at] - weights[first] == slope * (at - first) as i32)
            };
            let slope = [0, 1, -1].into_iter().find(fits)?;
            linear.plus |= Cells::from(slope == 1) << cell;
            linear.minus |= Cells::from(slope == -1) << cell;
            linear.least -= weights[first] - slope * first as i32;
            linear.most -= weights[first] - slope * first as i32;
        }
        let linear = linear.upright();
        if linear.plus == 0 {
            return (linear.least..=linear.most).contains(&0).then_some(());
        }
        let known = self
            .linears
            .entry([linear.plus, linear.minus])
            .or_insert(linear);
        known.least = known.least.max(linear.least);
        known.most = known.most.min(linear.most);
        Some(())
    }

    fn groups(&mut self) -> Option<()> {
        let all = self.network.all_values();
        let mut chosen = Vec::new();
        for item in std::mem::take(&mut self.choices) {
            chosen.extend(self.choice(item)?);
        }
        let placed = self.places.iter().flatten().count();
        if placed < self.places.len() {
            return None;
        }
        for (&cells, uses) in self.uses.iter().filter(|it| size(*it.0) > 1) {
            let is_house = uses.needed == all && size(cells) == size(all.into());
            let is_chosen = chosen.iter().any(|group: &Group| group.cells == cells);
            if !(is_house || is_chosen || uses.at_most_once == all && uses.needed == 0) {
                return None;
            }
            let (sets, options) = (vec![all], Vec::new());
            self.network.groups.extend(is_house.then_some(Group {
                cells,
                sets,
                options,
                is_house,
            }));
        }
        self.network.groups.extend(chosen);
        for cells in self
            .uses
            .keys()
            .copied()
            .chain(self.network.groups.iter().map(|it| it.cells))
        {
            members(cells).for_each(|cell| self.network.rivals[cell] |= cells ^ 1 << cell);
        }
        // The options of choices have no variable after all.
        self.places
            .iter_mut()
            .for_each(|place| *place = place.filter(|it| it.0 < MOST_VARIABLES));
        Some(())
    }

    /// The group whose set an item chooses, unless it has one option, which holds nothing else.
    fn choice(&mut self, item: usize) -> Option<Option<Group>> {
        let mut items = BTreeMap::new();
        let mut left_out = Vec::new();
        for &option in &self.holders[item] {
            self.places[option as usize]
                .replace((MOST_VARIABLES, 0))
                .is_none()
                .then_some(())?;
            let mut values = 0;
            for &other in self
                .problem
                .items_of(option)
                .iter()
                .filter(|&&it| it as usize != item)
            {
                let (cells, value) = *self.covered.get(&other)?;
                items.insert(other, (cells, value));
                values |= value;
            }
            left_out.push((values, option));
        }
        let Some(&(cells, _)) = items.values().next() else {
            self.network.constants.push(left_out[0].1);
            return (left_out.len() == 1).then_some(None);
        };
        // No other choice may cover these items.
        let mut linked = 0;
        for (other, (own, value)) in items {
            self.covered.remove(&other);
            (own == cells && linked & value == 0).then_some(())?;
            linked |= value;
        }
        let (all, needed) = (
            self.network.all_values(),
            self.uses.get(&cells).map_or(0, |it| it.needed),
        );
        let count = left_out.len();
        left_out.sort_unstable();
        left_out.dedup_by_key(|it| it.0);
        (left_out.len() == count && linked | needed == all).then_some(())?;
        left_out.retain(|it| it.0 & needed == 0 && size((all ^ it.0).into()) == size(cells));
        let (sets, options) = left_out.into_iter().map(|it| (all ^ it.0, it.1)).unzip();
        Some(Some(Group {
            cells,
            sets,
            options,
            is_house: false,
        }))
    }

    fn links(&mut self) {
        let width = self.network.width;
        for (&[one, other], barred) in &self.barred {
            let are_rivals = (0..width).all(|value| barred[value] >> value & 1 == 1);
            self.network.rivals[one] |= Cells::from(are_rivals) << other;
            if (0..width).any(|value| barred[value] != 1 << value) {
                self.network.links[one].push((other, barred.map(|values| !values)));
            }
        }
    }
}

fn passing(weights: &[i32; MOST_VALUES], test: impl Fn(i32) -> bool) -> Values {
    (0..MOST_VALUES)
        .map(|value| Values::from(test(weights[value])) << value)
        .sum()
}
