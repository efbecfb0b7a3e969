//! Local search for a first solution of a model with multiplicities or weights.
//!
//! Such items force little until they are nearly full, so a search by propagation finds its
//! mistakes late. Rosters and packings with some slack are mended far sooner than they are built.

use quadrille_base::Verdict;
use quadrille_base::task::Task;

use super::Job;
use crate::domain::State;
use crate::repair::Repair;

/// Work of its first run from nothing, for each entry: runs that get somewhere, against fresh ones.
const LOCAL_RUN_PER_ENTRY: u64 = 20_000;

pub fn search_locally(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move { search(&job).await })
}

/// Starts again and again from no options, each time for twice as long.
async fn search(job: &Job) -> Result<(), Verdict> {
    let meter = &job.meter;
    let program = job.program(false).await?;
    let _memory = job.hold(2 * program.size())?;
    let states = vec![State::Free; program.column_count()];
    let prices = vec![0.0; program.row_count()];
    let mut work = LOCAL_RUN_PER_ENTRY * (program.size() as u64 + 1);
    for seed in job.seed.wrapping_mul(64).. {
        job.board().counters.repairs += 1;
        let repair = Repair::new(&program, &states, |_| false, (&prices, 1.0), seed);
        if let Some(solution) = repair.run(meter.spent().saturating_add(work), meter).await {
            job.report(solution).await;
            break;
        }
        work = work.saturating_mul(2);
    }
    Ok(())
}
