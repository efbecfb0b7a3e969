//! Joining the halves of an assignment, as a method of counting.
//!
//! It has cubes of its own, and goes through the keys of each in order. The keys that are left make
//! a few cubes too. So from time to time it hands its position to the schedule, and a checkpoint has
//! its progress with nothing else to store.

use std::collections::VecDeque;

use quadrille_base::{Choice, Count, Cubes, Portion, Question, Verdict, threads};
use quadrille_search::{Assignment, Context, Halves, Joiner, Outlook, Tables, TooLarge};

use crate::schedule::{Answer, Entry, Method, Standing, Threads, Turn, Wait};

/// Work before it makes its plan: short counts' time, against long ones'.
const WAIT: Wait = (6_000_000, 100);
/// Slices that each of several threads works at a time: starting them, against the limits' delay.
const THREADED_SLICES: u64 = 32;
/// Work between the times that it hands its position over: lost progress, against making cubes.
const HANDOVER_WORK: u64 = 100_000_000;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::All,
    heeds_constraints: false,
    start: |context, position, _| {
        (context.question == Question::Count).then(|| {
            Box::new(Join {
                found: position.found.clone(),
                unplanned: position.cubes.clone(),
                job: None,
            }) as _
        })
    },
};

#[derive(Debug)]
struct Join {
    found: Count,
    /// The cubes that have no outlook yet.
    unplanned: Cubes,
    /// Made in the first slice.
    job: Option<Box<Job>>,
}

#[derive(Debug)]
struct Job {
    assignment: Assignment,
    /// The most masks of one list.
    room: usize,
    parts: VecDeque<Part>,
    work_left: f64,
    /// What the first part leaves, once it is begun, and its first key that is not counted.
    halves: Option<Halves>,
    next_key: Option<u32>,
    tables: Tables,
    /// Each thread's, with what it has counted in a slice.
    joiners: Vec<(Joiner, Result<u64, TooLarge>)>,
    /// The method's work when it last handed its position over.
    handed_over: u64,
}

#[derive(Debug)]
struct Part {
    cube: Vec<Choice>,
    portion: Portion,
    outlook: Outlook,
}

/// Fewer cubes that stand for these, if there is just one and it has symmetry.
fn reduced(context: &Context, cubes: &Cubes) -> Option<Cubes> {
    let (cube, portion) = (cubes.only_cube()).filter(|_| context.settings.techniques.symmetry)?;
    let reducer = context.reducer(false, usize::MAX);
    Some(reducer.reduce(&cube, portion)?.cubes)
}

impl Job {
    fn new(context: &Context) -> Option<Box<Job>> {
        // Five tables, their starts, and two sides for each thread.
        let lists = 8 + 2 * context.settings.threads;
        Some(Box::new(Job {
            assignment: Assignment::of(&context.problem)?,
            room: (context.free_memory() / lists / size_of::<u64>()).min(i32::MAX as usize),
            parts: VecDeque::new(),
            work_left: 0.0,
            halves: None,
            next_key: None,
            tables: Tables::default(),
            joiners: Vec::new(),
            handed_over: 0,
        }))
    }

    fn halves_of(&self, cube: &[Choice], turn: &mut Turn) -> Option<Halves> {
        turn.ledger.work += self.assignment.work();
        (self.assignment).halves(&[&turn.context.assumptions, cube].concat())
    }

    /// Adds a part, unless it is too large.
    fn plan(&mut self, cube: &[Choice], portion: Portion, turn: &mut Turn) -> Option<()> {
        let outlook = Outlook::of(&self.halves_of(cube, turn)?, self.room)?;
        self.work_left += outlook.work;
        self.parts.push_back(Part {
            cube: cube.to_vec(),
            portion,
            outlook,
        });
        Some(())
    }

    /// Works on the first part for a slice. Gives the solutions that it has counted, if it has come
    /// to the keys.
    fn advance(&mut self, turn: &mut Turn) -> Result<Option<Count>, TooLarge> {
        let settings = &turn.context.settings;
        let part = &self.parts[0];
        let Some(halves) = &self.halves else {
            let halves = self.halves_of(&part.cube, turn).ok_or(TooLarge)?;
            self.tables.restart(&halves);
            self.halves = Some(halves);
            return Ok(None);
        };
        let slice = settings.pace.slice;
        if !self.tables.are_ready() {
            let cube = (halves, &part.outlook);
            turn.ledger.work += self.tables.grow(settings.cpu, cube, self.room, slice)?;
            return Ok(None);
        }

        let threads = turn.threads;
        let slice = slice * if threads > 1 { THREADED_SLICES } else { 1 };
        let key_work = part.outlook.work / halves.key_count().max(1) as f64;
        let allowed = turn.context.nodes_left() as f64 / (1.0 + part.outlook.masks);
        let each = ((slice as f64 / key_work).min(allowed / threads as f64) as usize).max(1);
        let mut rest = halves.keys_from(self.next_key);
        let keys = Vec::from_iter(rest.by_ref().take(each.saturating_mul(threads)));
        let room = self.room;
        let cube = (halves, &self.tables);
        (self.joiners).resize_with(threads, || (Joiner::default(), Ok(0)));
        threads::run_all(&mut self.joiners, true, |thread, (joiner, count)| {
            let own = keys.iter().skip(thread).step_by(threads);
            *count = (own.map(|&key| joiner.count(settings.cpu, cube, key, room))).sum();
        });
        let mut total = 0;
        for (joiner, count) in &mut self.joiners {
            turn.ledger.work += std::mem::take(&mut joiner.work);
            turn.ledger.nodes += std::mem::take(&mut joiner.listed);
            total += u128::from(std::mem::replace(count, Ok(0))?);
        }
        turn.ledger.nodes += keys.len() as u64;
        let total = Count::from(total) * Count::from(part.portion.times);
        self.work_left -= key_work * keys.len().max(1) as f64;
        self.next_key = rest.next();
        if self.next_key.is_none() {
            self.parts.pop_front();
            self.halves = None;
        }
        Ok(Some(total))
    }

    fn bytes(&self) -> usize {
        self.tables.bytes() + self.joiners.iter().map(|it| it.0.bytes()).sum::<usize>()
    }

    /// The work that is left.
    fn cubes(&self) -> Cubes {
        let mut cubes = Cubes::default();
        let mut parts = self.parts.iter();
        if let (Some(halves), Some(first)) = (&self.halves, self.next_key)
            && let Some(part) = parts.next()
        {
            for (skips, keys) in halves.cubes_from(first, usize::MAX) {
                let mut portion = part.portion;
                portion.share *= keys as f64 / halves.key_count() as f64;
                cubes.push(&[&part.cube[..], &skips].concat(), portion);
            }
        }
        parts.for_each(|part| cubes.push(&part.cube, part.portion));
        cubes
    }
}

impl Join {
    /// Gives nothing if it must give up.
    fn step(&mut self, turn: &mut Turn) -> Option<Verdict> {
        let context = turn.context;
        let Some(job) = &mut self.job else {
            // Symmetry is not worth looking for if the minor items are too many.
            self.job.insert(Job::new(context)?).halves_of(&[], turn)?;
            if let Some(fewer) = reduced(context, &self.unplanned) {
                self.unplanned = fewer;
            }
            return Some(Verdict::Undecided);
        };
        if let Some((cube, portion)) = self.unplanned.pop() {
            job.plan(cube, portion, turn)?;
            return Some(Verdict::Undecided);
        }
        if job.parts.is_empty() {
            turn.ledger.counters.joins += 1;
            turn.answer = Some(Answer::Count(std::mem::take(&mut self.found)));
            return Some(Verdict::GaveUp);
        }
        let counted = job.advance(turn).ok()?;
        if !turn.reserve(job.bytes()) {
            return Some(Verdict::OutOfMemory);
        }
        let own = turn.standing.own + turn.ledger.work;
        if let Some(counted) = counted {
            self.found += counted;
            let is_due = own - job.handed_over >= context.settings.pace.wait(HANDOVER_WORK);
            if is_due && !job.parts.is_empty() {
                job.handed_over = own;
                turn.answer = Some(Answer::Position(self.found.clone(), job.cubes()));
            }
        }
        Some(Verdict::Undecided)
    }
}

impl Method for Join {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let work_left = self.job.as_ref().map_or(0.0, |job| job.work_left.max(0.0));
        let work_left = work_left / context.settings.threads as f64;
        // A share of the work would be of no use to it, and its position would undo the leader's.
        (standing.has_waited(context, WAIT) && work_left <= standing.rival).then_some(work_left)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        if !self.found.is_zero() {
            turn.context.note_solvable();
        }
        self.step(turn).unwrap_or(Verdict::GaveUp)
    }

    fn is_divisible(&self) -> bool {
        true
    }

    fn divided(&self, context: &Context, pieces: usize) -> Option<(Count, Cubes)> {
        let job = self.job.as_ref().filter(|_| self.unplanned.is_empty())?;
        let mut cubes = Cubes::default();
        let mut first = job.next_key;
        for part in &job.parts {
            let halves =
                (job.assignment).halves(&[&context.assumptions[..], &part.cube].concat())?;
            let key_work = part.outlook.work / halves.key_count().max(1) as f64;
            let most = job.work_left / pieces as f64 / key_work;
            for (skips, keys) in halves.cubes_from(first.take().unwrap_or(0), most as usize) {
                let (share, times) = (1.0 + key_work * keys as f64, part.portion.times);
                cubes.push(&[&part.cube[..], &skips].concat(), Portion { share, times });
            }
        }
        Some((self.found.clone(), cubes))
    }
}
