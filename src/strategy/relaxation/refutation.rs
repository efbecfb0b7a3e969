//! Linear refutation: if not even fractions of options can satisfy the items, nothing can.
//!
//! That is every argument by counting or weighing. Cliques are added while the fractions violate
//! some, which is how colors come in. Where one solution is wanted, it then dives for one.

use super::heuristics;
use super::quest::Quest;
use super::root::{separate, with_cuts};
use crate::linear::domain::Domain;
use crate::linear::relaxation::{Outcome, Relaxation, Start};
use crate::search::Question;
use crate::strategy::background::{self, Link, Terms, has_waited};
use crate::strategy::{Method, Placement, Verdict};
use crate::tuning::{REFUTATION_CUT_ROUNDS, REFUTATION_PATIENCE, REFUTATION_PATIENCE_PER_ENTRY};

pub(in crate::strategy) const METHOD: Method = Method {
    placement: Placement::OneThread,
    heeds_constraints: true,
    saves_up: true,
    // Branch and bound begins with the same test.
    accepts: |context| !matches!(context.question, Question::Minimize(_)),
    is_due: |context, search| {
        has_waited(
            context,
            search,
            REFUTATION_PATIENCE,
            2 * REFUTATION_PATIENCE_PER_ENTRY,
        )
    },
    start: |context, thread| {
        background::start(context, thread, Terms::REFUTATION, |link| async move {
            refute(&link).await.err().unwrap_or(Verdict::GaveUp)
        })
    },
};

async fn refute(link: &Link) -> Result<(), Verdict> {
    let meter = &link.meter;
    let program = link.program(false).await?;
    let domain = Domain::new(&program);
    let relaxation = Relaxation::new(program, domain, &Start::default(), meter).await;
    let mut relaxation = relaxation.ok_or(Verdict::GaveUp)?;
    for round in 0..=REFUTATION_CUT_ROUNDS {
        match relaxation.bound(None).await {
            Outcome::Closed => {
                link.board().counters.refutations += 1;
                return Err(Verdict::Exhausted);
            }
            Outcome::Unsolved => return Ok(()),
            Outcome::Solved if round == REFUTATION_CUT_ROUNDS => break,
            Outcome::Solved => {}
        }
        let cuts = separate(&relaxation, link).await;
        if cuts.is_empty() {
            break;
        }
        relaxation = with_cuts(relaxation, u32::MAX, &cuts, meter)
            .await
            .ok_or(Verdict::GaveUp)?;
    }
    // A dive knows nothing of constraints of the user's own.
    if link.question == Question::Find && link.problem.constraints.is_empty() {
        relaxation.make_permanent();
        heuristics::dive(&mut relaxation, &mut Quest::whole(link), u64::MAX).await;
    }
    Ok(())
}
