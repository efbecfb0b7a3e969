//! Meeting in the middle (Horowitz and Sahni, 1974), for a few columns with exact sums.
//!
//! The columns fall into *groups*, of which a solution has at most one each. A choice's *key* is what it
//! gives the exact rows, mixed into one word, so keys add up. The choices of half of the groups go into a
//! table, in which each choice of the others looks for the key that it lacks. Every match is checked.

use quadrille_base::task::Task;
use quadrille_base::{Count, Question, Verdict};

use super::Job;
use crate::program::Program;

/// The most choices in the table, and in the other half: larger models, against the cache and against
/// taking on what will never end.
const MOST_CHOICES: (f64, f64) = (1.6e7, 1e12);
/// The most choices that one list of keys has, so that making it is a short step.
const LIST: f64 = 4096.0;
const NONE: u32 = u32::MAX;

/// A way to decide a group: a column or none, and its key.
type Way = (Option<usize>, u64);

/// Some groups, whose choices are numbered with the first group as the lowest digit.
struct Half {
    groups: Vec<Vec<Way>>,
    /// The keys of the choices of the first few groups, and how many groups those are.
    keys: Vec<u64>,
    listed: usize,
}

impl Half {
    fn new(groups: Vec<Vec<Way>>) -> Half {
        let (mut keys, mut listed) = (vec![0u64], 0);
        for group in &groups {
            if keys.len() as f64 >= LIST {
                break;
            }
            keys = Vec::from_iter(
                group
                    .iter()
                    .flat_map(|way| keys.iter().map(|it| it.wrapping_add(way.1))),
            );
            listed += 1;
        }
        Half {
            groups,
            keys,
            listed,
        }
    }

    /// How many times the listed keys come round.
    fn rounds(&self) -> u64 {
        self.groups[self.listed..]
            .iter()
            .map(|it| it.len() as u64)
            .product()
    }

    fn ways(&self, mut choice: u64) -> impl Iterator<Item = Way> {
        self.groups.iter().map(move |group| {
            let way = group[(choice % group.len() as u64) as usize];
            choice /= group.len() as u64;
            way
        })
    }

    /// Each choice of a round, with its key.
    fn round(&self, round: u64) -> impl Iterator<Item = (u64, u64)> {
        let first = round * self.keys.len() as u64;
        let key = self
            .ways(first)
            .skip(self.listed)
            .fold(0u64, |key, way| key.wrapping_add(way.1));
        (first..).zip(self.keys.iter().map(move |it| it.wrapping_add(key)))
    }
}

/// The groups, and the key of a solution.
fn groups(program: &Program) -> (Vec<Vec<Way>>, u64) {
    let mut random = fastrand::Rng::with_seed(0);
    let mixers = Vec::from_iter(
        program
            .spans
            .iter()
            .map(|it| random.u64(..) * u64::from(it.is_exact())),
    );
    let mix =
        |key: u64, (row, weight): (usize, u64)| key.wrapping_add(mixers[row].wrapping_mul(weight));
    let way = |column: usize| (Some(column), program.columns.line(column).fold(0, mix));
    let mut is_left = vec![true; program.column_count()];
    let mut groups = Vec::new();
    for row in (0..program.row_count()).filter(|&row| program.is_clique(row)) {
        let columns = program.rows.line(row).map(|term| term.0);
        if columns.clone().all(|column| is_left[column]) {
            columns.clone().for_each(|column| is_left[column] = false);
            let none = (!program.is_partition(row)).then_some((None, 0));
            groups.push(columns.map(way).chain(none).collect());
        }
    }
    let single = (0..is_left.len()).filter(|&column| is_left[column]);
    groups.extend(single.map(|column| vec![way(column), (None, 0)]));
    (
        groups,
        program
            .spans
            .iter()
            .map(|span| span.lower as u64)
            .enumerate()
            .fold(0, mix),
    )
}

pub fn meet_in_the_middle(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move { meet(&job).await })
}

async fn meet(job: &Job) -> Result<(), Verdict> {
    let (meter, program) = (&job.meter, job.program(false).await?);
    let (mut groups, goal) = groups(&program);
    let all: f64 = groups.iter().map(|group| group.len() as f64).product();
    let mut tabled = Vec::new();
    let mut size = 1.0;
    while let Some(more) = groups.last().map(|group| size * group.len() as f64)
        && more <= all.sqrt().min(MOST_CHOICES.0)
        && meter.hold(24 * more as usize).is_some()
    {
        tabled.extend(groups.pop());
        size = more;
    }
    let _memory = meter
        .hold(24 * size as usize)
        .filter(|_| all / size <= MOST_CHOICES.1)
        .ok_or(Verdict::GaveUp)?;
    job.board().work_left = Some(100.0 * (size + all / size));
    let [tabled, other] = [tabled, groups].map(Half::new);
    // Per slot: its last choice. Per choice: the one before it there, and its key.
    let mut slots = vec![NONE; (size as usize).next_power_of_two()];
    let shift = u64::BITS - slots.len().ilog2();
    let slot = |key: u64| key.checked_shr(shift).unwrap_or(0) as usize;
    let mut chain = Vec::with_capacity(size as usize);
    for round in 0..tabled.rounds() {
        for (choice, key) in tabled.round(round) {
            chain.push((std::mem::replace(&mut slots[slot(key)], choice as u32), key));
        }
        meter.spend(50 * tabled.keys.len()).await;
    }
    let (mut count, began) = (0u64, meter.spent());
    for round in 0..other.rounds() {
        for (choice, key) in other.round(round) {
            let lacking = goal.wrapping_sub(key);
            let mut next = slots[slot(lacking)];
            while let Some(&(before, key)) = chain.get(next as usize) {
                let own = std::mem::replace(&mut next, before);
                if key != lacking {
                    meter.book(20);
                    continue;
                }
                let ways = tabled.ways(own.into()).chain(other.ways(choice));
                let chosen = Vec::from_iter(ways.filter_map(|way| way.0));
                meter.spend(500 + 8 * program.size()).await;
                let done = (choice + 1) as f64 * size / all;
                job.board().work_left = Some((meter.spent() - began) as f64 * (1.0 - done) / done);
                if program.accepts(&chosen) {
                    count += 1;
                    if job.question == Question::Find {
                        job.report(program.solution(&chosen)).await;
                    }
                    if job.question == Question::Find && count == 2 {
                        return Ok(());
                    }
                }
            }
        }
        meter.spend(50 * other.keys.len()).await;
    }
    job.board().counters.meetings += 1;
    if job.question == Question::Find {
        return Err(Verdict::Exhausted);
    }
    job.board().count = Some(Count::from(count));
    Ok(())
}
