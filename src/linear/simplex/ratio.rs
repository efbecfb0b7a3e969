//! The ratio test with bound flipping: which variable enters the basis.
//!
//! As the dual step grows, reduced costs pass through zero one after another. Each such variable
//! can go to its other bound, which mends some of the leaving variable's infeasibility. The one
//! that would mend too much enters. Among near ties the largest pivot wins (Harris).

use super::{DUAL_TOLERANCE, PRIMAL_TOLERANCE, Point};

/// Smaller entries of the pivot row count as zero.
const LEAST_PIVOT: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Breakpoint {
    pub variable: usize,
    /// The dual step at which its reduced cost is zero.
    pub step: f64,
    /// The magnitude of its entry in the pivot row, and the infeasibility that flipping it mends.
    pub entry: f64,
    pub mends: f64,
}

#[derive(Debug, Default)]
pub(super) struct RatioTest {
    breakpoints: Vec<Breakpoint>,
    flips: usize,
}

impl RatioTest {
    /// Gives the entering variable, or nothing if flipping them all is not enough.
    pub fn run(
        &mut self,
        row: &[(u32, f64)],
        point: &Point,
        infeasibility: f64,
    ) -> Option<Breakpoint> {
        self.collect(row, point, infeasibility);
        let breakpoints = &mut self.breakpoints[..];
        let by_step = |one: &Breakpoint, other: &Breakpoint| one.step.total_cmp(&other.step);
        let mut left = infeasibility;
        let mut sorted = 0;
        let mut last = 0;
        loop {
            if last == breakpoints.len() {
                return None;
            }
            if last == sorted {
                let rest = &mut breakpoints[sorted..];
                let more = rest.len().min(8 + 3 * sorted);
                rest.select_nth_unstable_by(more - 1, by_step);
                rest[..more].sort_unstable_by(by_step);
                sorted += more;
            }
            left -= breakpoints[last].mends;
            if left <= PRIMAL_TOLERANCE {
                break;
            }
            last += 1;
        }
        let mut best = last;
        let mut reach = f64::INFINITY;
        for (index, next) in breakpoints.iter().enumerate().take(sorted).skip(last) {
            if next.step > reach {
                break;
            }
            reach = reach.min(next.step + DUAL_TOLERANCE / next.entry);
            if next.entry > breakpoints[best].entry {
                best = index;
            }
        }
        // A shorter step is better than a pivot that is far smaller than one on the way.
        let largest = breakpoints[..last].iter().map(|passed| passed.entry);
        let enough = 0.05 * largest.fold(0.0, f64::max).min(1.0);
        while breakpoints[best].entry < enough {
            last -= 1;
            best = last;
        }
        self.flips = last;
        Some(breakpoints[best])
    }

    /// Lists the breakpoints, leaving out most of those beyond one that is enough by itself.
    fn collect(&mut self, row: &[(u32, f64)], point: &Point, infeasibility: f64) {
        self.breakpoints.clear();
        let mut horizon = 1e100;
        for &(variable, entry) in row {
            let variable = variable as usize;
            let side = f64::from(point.sides[variable]);
            let entry = entry * side;
            let slack = point.reduced[variable] * side;
            if (entry > LEAST_PIVOT) & (slack <= horizon * entry) {
                let mends = entry * (point.upper[variable] - point.lower[variable]);
                let step = slack.max(0.0) / entry;
                if mends >= infeasibility {
                    horizon = f64::min(horizon, step + DUAL_TOLERANCE / entry);
                }
                self.breakpoints.push(Breakpoint {
                    variable,
                    step,
                    entry,
                    mends,
                });
            }
        }
    }

    /// The variables that the last test passed over, which go to their other bounds.
    pub fn flips(&self) -> &[Breakpoint] {
        &self.breakpoints[..self.flips]
    }

    pub fn work(&self) -> usize {
        40 * self.breakpoints.len()
    }
}
