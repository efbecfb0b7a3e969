//! Why a bound holds. That is worked out only when a conflict asks, from the weakest bounds that will do.

use smallvec::SmallVec;

use super::{Bounds, Deduction, NONE};
use crate::literal::Literal;
use crate::trail::Trail;

pub(super) type Causes = SmallVec<[Literal; 4]>;

impl Bounds {
    #[inline(never)]
    pub fn causes(&self, trail: &Trail, deduction: u32) -> &[Literal] {
        let deduction = &self.deductions[deduction as usize];
        deduction.causes.get_or_init(|| {
            let mut causes = Causes::new();
            let Some(number) =
                (deduction.source as usize).checked_sub(self.inequalities.rows.len())
            else {
                self.explain(
                    deduction.source,
                    [deduction.place, NONE],
                    deduction,
                    &mut causes,
                );
                return causes;
            };
            for case in &self.alternatives[number] {
                match trail.fails(case.guard)
                    && trail.place(case.guard).position < deduction.position
                {
                    true => causes.push(!case.guard),
                    false => {
                        self.explain(case.row, [case.target, case.flag], deduction, &mut causes)
                    }
                }
            }
            causes
        })
    }

    /// Adds bounds that break a row, if its target has the barred value and a flag is raised.
    fn explain(
        &self,
        row: u32,
        [target, flag]: [u32; 2],
        deduction: &Deduction,
        causes: &mut Causes,
    ) {
        let terms = &self.inequalities.rows[row as usize];
        self.work
            .set(self.work.get() + 60 + 30 * terms.len() as u64);
        let mut surplus = -1 - self.inequalities.limits[row as usize];
        let mut raised = SmallVec::<[_; 8]>::new();
        for (place, &(view, factor)) in (0..).zip(terms) {
            let (mut low, mut last) = (self.lows[view as usize], self.last_rises[view as usize]);
            if place == target {
                low = deduction.barred;
            } else if place == flag {
                low = -self.inequalities.least(view ^ 1);
            } else {
                while last != NONE && last >= deduction.seen {
                    let rise = &self.rises[last as usize];
                    (low, last) = (rise.from, rise.earlier);
                }
                raised.extend((last != NONE).then_some((view, factor, low, last)));
            }
            surplus += factor * low;
        }
        // The surplus goes first to doing without a bound, and then to weakening one.
        raised.retain(|&mut (view, factor, low, _)| {
            let needed = factor * (low - self.roots[view as usize]);
            let is_spared = needed <= surplus;
            surplus -= if is_spared { needed } else { 0 };
            !is_spared
        });
        for (view, factor, low, last) in raised {
            let spared = if surplus < factor {
                0
            } else {
                surplus / factor
            };
            let (value, literal) = self.weakest(view, low - spared, low, last);
            surplus -= factor * (low - value);
            causes.push(literal);
        }
    }

    /// The weakest bound with a literal that reaches a value above the root's, up to that of a rise.
    fn weakest(&self, view: u32, wanted: i64, mut value: i64, last: u32) -> (i64, Literal) {
        let mut rise = &self.rises[last as usize];
        while rise.from >= wanted {
            (value, rise) = (rise.from, &self.rises[rise.earlier as usize]);
        }
        if value == wanted {
            return (value, rise.literal);
        }
        let step = self.inequalities.step_from(view, wanted);
        step.filter(|step| step.0 < value)
            .unwrap_or((value, rise.literal))
    }
}
