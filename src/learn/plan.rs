//! Decisions in the order that a model's author has hinted at, and on the integers that are left.

use quadrille_base::{Integers, Lists, Pick, Target};

use super::formula::Formula;
use super::literal::Literal;
use super::trail::Trail;

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// Per unknown: its values in the order to try, each with the literal that gives it that value
    /// or an earlier one.
    unknowns: Lists<(i64, Literal)>,
    /// Per unknown: whether its literals are bounds, so that the open ones stand together.
    is_ordered: Vec<bool>,
    /// Per unknown: how to pick among those of its stage, and where that ends.
    stages: Vec<(Pick, usize)>,
    /// The hinted unknowns come first, and then every integer.
    hinted: usize,
    /// In each of those two parts, the unknowns before this one have values.
    next: [usize; 2],
    pub work: u64,
}

impl Plan {
    pub fn new(integers: &Integers, formula: &Formula) -> Plan {
        let mut plan = Plan::default();
        for stage in &integers.stages {
            let end = plan.unknowns.len() + stage.targets.len();
            for target in &stage.targets {
                plan.add(formula, target, (stage.pick, end));
            }
        }
        plan.hinted = plan.unknowns.len();
        for integer in 0..integers.integers.len() as u32 {
            plan.add(formula, &Target::Integer(integer, false), (Pick::First, 0));
        }
        plan.note_retreat();
        plan
    }

    fn add(&mut self, formula: &Formula, target: &Target, stage: (Pick, usize)) {
        match *target {
            Target::Options(ref cases) => {
                let case =
                    |&(option, value): &(u32, i64)| (value, formula.options[option as usize]);
                self.unknowns.push(cases.iter().map(case))
            }
            Target::Integer(integer, is_descending) => {
                let steps =
                    &formula.inequalities.steps[2 * integer as usize + usize::from(is_descending)];
                let sign = if is_descending { -1 } else { 1 };
                self.unknowns
                    .push(steps.windows(2).map(|pair| (sign * pair[0].0, !pair[1].1)))
            }
        };
        self.is_ordered.push(matches!(target, Target::Integer(..)));
        self.stages.push(stage);
    }

    pub fn has_hints(&self) -> bool {
        self.hinted > 0
    }

    pub fn note_retreat(&mut self) {
        self.next = [0, self.hinted];
    }

    /// The next decision on the hinted unknowns, or else on the integers.
    pub fn next(&mut self, trail: &Trail, is_hinted: bool) -> Option<Literal> {
        let part = usize::from(!is_hinted);
        let end = [self.hinted, self.unknowns.len()][part];
        let first = (self.next[part]..end).find(|&it| self.open(trail, it).is_some());
        self.next[part] = first.unwrap_or(end);
        let (pick, end) = self.stages[first?];
        let rivals = first?..if pick == Pick::First { first? + 1 } else { end };
        let rank = |&(count, (value, _)): &(usize, (i64, Literal))| match pick {
            Pick::Smallest => value,
            Pick::Largest => -value,
            _ => count as i64,
        };
        Some(
            rivals
                .filter_map(|it| self.open(trail, it))
                .min_by_key(rank)?
                .1
                .1,
        )
    }

    /// How many of an unknown's literals are open, and the first.
    fn open(&mut self, trail: &Trail, unknown: usize) -> Option<(usize, (i64, Literal))> {
        let cases = &self.unknowns[unknown];
        if self.is_ordered[unknown] {
            self.work += 40;
            let start = cases.partition_point(|case| trail.fails(case.1));
            let end = cases.partition_point(|case| !trail.holds(case.1));
            return (start < end).then(|| (end - start + 1, cases[start]));
        }
        self.work += 5 + 2 * cases.len() as u64;
        let mut open = cases.iter().filter(|case| trail.is_open(case.1));
        let first = *open.next()?;
        Some((1 + open.count(), first))
    }
}
