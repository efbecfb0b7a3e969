//! Hall's intervals: if as many integers that differ lie in an interval as it has values, no other does.

use super::reasons::Causes;
use super::{Bounds, NONE};
use crate::literal::Literal;
use crate::propagate::Conflict;
use crate::trail::{Reason, Trail};

/// A view plus an offset, with the range that it had when last looked at.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub view: u32,
    pub offset: i64,
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    /// Lowers upper bounds. The list of the opposite views sees to the others.
    pub(super) fn keep_apart(
        &mut self,
        members: &mut [Member],
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        for member in &mut *members {
            let (low, high) = self.range(member.view);
            (member.low, member.high) = (low + member.offset, high + member.offset);
        }
        members.sort_by_key(|member| -member.low);
        *work += (20 + members.len() as u64) * members.len() as u64;
        for last in members
            .iter()
            .filter(|it| it.low < it.high)
            .map(|it| it.high)
        {
            let (mut count, mut widest) = (0, None);
            for member in members
                .iter()
                .take_while(|it| last - it.low < members.len() as i64)
            {
                count += i64::from(member.high <= last);
                if member.high <= last && count > last - member.low + 1 {
                    let causes = self.confinement(members, (member.low, last));
                    let Some(&cause) = causes.first() else {
                        return Err((Literal::default(), Reason::None));
                    };
                    return Err((!cause, self.deduce_from(causes, trail)));
                } else if member.high <= last && count == last - member.low + 1 {
                    widest = Some(member.low);
                }
            }
            let Some(first) = widest else { continue };
            let is_barred = |it: &&Member| it.low < first && (first..=last).contains(&it.high);
            for member in members.iter().filter(is_barred) {
                let within = self
                    .inequalities
                    .reaching(member.view ^ 1, member.offset + 1 - first);
                let within = within.expect("it has a literal for each bound");
                if trail.is_open(within) {
                    let mut causes = self.confinement(members, (first, last));
                    causes.extend(self.cause_of(member.view ^ 1, member.offset - last));
                    *work += 60 + 30 * causes.len() as u64;
                    let reason = self.deduce_from(causes, trail);
                    trail.assign(within, reason);
                    self.has_forced = true;
                }
            }
        }
        Ok(())
    }

    /// The bounds that keep within an interval all those that are.
    fn confinement(&self, members: &[Member], (first, last): (i64, i64)) -> Causes {
        let inside = members
            .iter()
            .filter(|it| it.low >= first && it.high <= last);
        let ends = inside.flat_map(|it| {
            [
                (it.view, first - it.offset),
                (it.view ^ 1, it.offset - last),
            ]
        });
        ends.filter_map(|(view, value)| self.cause_of(view, value))
            .collect()
    }

    /// The literal by which a view is at least a value, unless it is at the root.
    fn cause_of(&self, view: u32, value: i64) -> Option<Literal> {
        let is_raised = value > self.roots[view as usize];
        self.inequalities
            .reaching(view, value)
            .filter(|_| is_raised)
    }

    fn deduce_from(&mut self, causes: Causes, trail: &Trail) -> Reason {
        let reason = self.deduce((NONE, NONE), 0, trail);
        self.deductions.last_mut().expect("it was just made").causes = causes.into();
        reason
    }
}
