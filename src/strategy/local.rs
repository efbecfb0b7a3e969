//! Local search for a first solution of a model with multiplicities or weights.
//!
//! Such items force little until they are nearly full, so a search by propagation finds its
//! mistakes late. Rosters and packings with some slack are mended far sooner than they are built.

use super::background::{self, Link, Terms, has_waited};

use super::{Method, Placement, Verdict};
use crate::linear::domain::State;
use crate::linear::repair::Repair;
use crate::search::Question;
use crate::tuning::{
    LOCAL_EQUAL_WORK, LOCAL_RUN_PER_ENTRY, LOCAL_SHARES, PROGRAM_BYTES, REFUTATION_PATIENCE,
    REFUTATION_PATIENCE_PER_ENTRY,
};

pub(super) const METHOD: Method = Method {
    placement: Placement::EachThread,
    heeds_constraints: false,
    saves_up: true,
    accepts: |context| {
        let problem = &context.problem;
        matches!(context.question, Question::Find | Question::Minimize(_))
            && !problem.all_once
            && problem.palette.iter().all(|&colors| colors == 0)
            && problem.bounds.iter().any(|bounds| bounds.upper > 1)
    },
    is_due: |context, search| {
        has_waited(
            context,
            search,
            REFUTATION_PATIENCE,
            REFUTATION_PATIENCE_PER_ENTRY,
        ) && !context.is_solvable()
    },
    start: |context, thread| {
        let terms = Terms {
            ends_with_solution: true,
            share: |_, work, _| {
                let (least, most) = LOCAL_SHARES;
                (LOCAL_EQUAL_WORK as f64 / work.max(1) as f64).clamp(least, most)
            },
        };
        background::start(context, thread, terms, |link| async move {
            search(&link).await.err().unwrap_or(Verdict::GaveUp)
        })
    },
};

/// Starts again and again from no options, each time for twice as long.
async fn search(link: &Link) -> Result<(), Verdict> {
    let meter = &link.meter;
    let program = link.program(false).await?;
    let _memory = meter
        .hold(2 * PROGRAM_BYTES * program.size())
        .ok_or(Verdict::GaveUp)?;
    let states = vec![State::Free; program.column_count()];
    let prices = vec![0.0; program.row_count()];
    let mut work = LOCAL_RUN_PER_ENTRY * (program.size() as u64 + 1);
    for seed in link.seed.wrapping_mul(64).. {
        link.board().counters.repairs += 1;
        let repair = Repair::new(&program, &states, |_| false, (&prices, 1.0), seed);
        if let Some(solution) = repair.run(meter.spent().saturating_add(work), meter).await {
            link.report(solution).await;
            break;
        }
        work = work.saturating_mul(2);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::runtime::Counters;
    use crate::search::Question;
    use crate::strategy::testing::alone;
    use crate::testing::{Instance, check, settings, weighted};

    #[test]
    fn local_search_alone_finds_a_solution_of_brute_force() {
        let reached = check(1500, (weighted(), settings()), |(case, settings)| {
            let instance = Instance::new(&case);
            let all = instance.solutions();
            if all.is_empty() {
                return Counters::default();
            }
            let run = alone(
                &super::METHOD,
                &instance,
                Question::Find,
                settings,
                usize::MAX,
            );
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            Counters {
                repairs: run.solutions.len() as u64,
                ..Counters::default()
            }
        });
        assert!(reached.repairs > 30, "{reached:?}");
    }
}
