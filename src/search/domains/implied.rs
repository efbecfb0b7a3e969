//! Sums that follow from the others, by what killer solvers call the rule of 45.
//!
//! An *area* of houses that share no variable has a known
//! sum. Take away the sums that lie mostly inside it, and what is left, in or out, has a known sum too.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::network::{Cells, Linear, Network, size, sum_of};

/// The most houses of an area, and how many of the best areas of each size are made larger: better
/// sums, against the set-up.
const AREAS: (usize, usize) = (4, 30);
/// The most variables of an implied sum, and the most such sums.
const MOST: (i32, usize) = (24, 150);
/// A sum is *loose* by so much for each variable and for each unit of slack, less its width. The last is
/// the loosest that is kept: few nodes, against quick ones.
const LOOSENESS: (i32, i32, i32) = (3, 2, 40);

/// Variables and their sum.
type Total = (Cells, i32);

impl Network {
    /// How far an equation is from the nearer end of what its sum can be, and how far apart those are.
    fn slack(&self, linear: &Linear) -> (i32, i32) {
        let (mut least, mut width) = (0, 0);
        for (cells, is_minus) in [(linear.plus, false), (linear.minus, true)] {
            for count in self.cliques(cells).into_iter().map(size) {
                let (low, spread) = (count * (count - 1) / 2, count * (self.width as i32 - count));
                least += if is_minus { -low - spread } else { low };
                width += spread;
            }
        }
        (
            (linear.most - least).min(least + width - linear.most),
            width,
        )
    }

    /// The houses, and the other sets of variables whose sum is known.
    fn totals(&self) -> [Vec<Total>; 2] {
        let (mut houses, mut totals) = (Vec::new(), Vec::new());
        let mut grouped = 0;
        for group in &self.groups {
            let sum = group.sets.first().map_or(0, |&set| sum_of(set));
            if group.is_house {
                houses.push((group.cells, sum));
            // A group that overlaps an earlier one is likely implied itself.
            } else if grouped & group.cells == 0 && group.sets.iter().all(|&set| sum_of(set) == sum)
            {
                totals.push((group.cells, sum));
                grouped |= group.cells;
            }
        }
        let equations = self
            .linears
            .iter()
            .filter(|it| it.minus == 0 && it.least == it.most);
        totals.extend(equations.map(|it| (it.plus, it.most)));
        [houses, totals]
    }

    /// The tightest come first.
    pub fn implied(&self) -> Vec<Linear> {
        let [houses, totals] = self.totals();
        let mut found = BTreeSet::new();
        let mut areas = vec![(0, 0)];
        for _ in (0..AREAS.0).filter(|_| !totals.is_empty()) {
            let mut larger = BTreeSet::new();
            for &(area, sum) in &areas {
                let apart = houses.iter().filter(|house| house.0 & area == 0);
                larger.extend(apart.map(|house| (area | house.0, sum + house.1)));
            }
            let mut ranked = Vec::new();
            for area in larger {
                let rests = leftovers(area, &totals);
                ranked.push((size(rests[0].plus | rests[0].minus), area));
                found.extend(
                    rests
                        .into_iter()
                        .filter(|it| (1..=MOST.0).contains(&size(it.plus | it.minus))),
                );
            }
            ranked.sort_unstable();
            areas = ranked.into_iter().take(AREAS.1).map(|it| it.1).collect();
        }
        let mut ranked = BTreeSet::new();
        for linear in found {
            let (slack, width) = self.slack(&linear);
            let looseness =
                LOOSENESS.0 * size(linear.plus | linear.minus) + LOOSENESS.1 * slack - width;
            let is_known =
                linear.minus == 0 && self.groups.iter().any(|it| it.cells == linear.plus);
            if looseness <= LOOSENESS.2 && !is_known {
                ranked.insert((looseness, linear));
            }
        }
        ranked.into_iter().take(MOST.1).map(|it| it.1).collect()
    }
}

/// What is left of an area without the totals that are mostly inside it, wholly inside it, and at all.
fn leftovers(area: Total, totals: &[Total]) -> [Linear; 3] {
    let mut touching = Vec::from_iter(totals.iter().filter(|total| total.0 & area.0 != 0));
    touching.sort_by_cached_key(|total| Reverse(2 * size(total.0 & area.0) - size(total.0)));
    let tests: [fn(i32, i32) -> bool; 3] = [
        |inside, all| 2 * inside > all,
        |inside, all| inside == all,
        |_, _| true,
    ];
    tests.map(|is_taken| {
        let (mut taken, mut sum) = (0, area.1);
        for &&(cells, own) in &touching {
            if cells & taken == 0 && is_taken(size(cells & area.0), size(cells)) {
                taken |= cells;
                sum -= own;
            }
        }
        let (plus, minus) = (area.0 & !taken, taken & !area.0);
        Linear {
            plus,
            minus,
            least: sum,
            most: sum,
        }
        .upright()
    })
}
