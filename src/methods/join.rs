//! Joining the halves of an assignment, as a method of counting.
//!
//! It has cubes of its own, and goes through the keys of each in order. The keys that are left make
//! a few cubes too. So from time to time it hands its position to the schedule, and a checkpoint has
//! its progress with nothing else to store.

use quadrille_base::{Choice, Count, Cubes, Portion, Question, Verdict, threads};
use quadrille_search::symmetry::Reducer;
use quadrille_search::{Assignment, Context, Halves, Joiner, Quarters, TooLarge};

use crate::schedule::{Answer, Entry, Method, Standing, Threads, Turn, Wait};

/// Work before it makes its plan: short counts' time, against long ones'.
const WAIT: Wait = (4_000_000, 100);
/// The most masks of one side of a key, which is counted with no look at the limits.
const MOST_SIDE: usize = 1 << 19;
/// The most masks of a quarter, and how many times the estimate it is given room for.
const MOST_QUARTER: usize = 1 << 26;
const MARGIN: f64 = 4.0;
/// Slices that each of several threads works at a time: starting them, against the limits' delay.
const THREADED_SLICES: u64 = 32;
/// Work between the times that it hands its position over: lost progress, against making cubes.
const HANDOVER_WORK: u64 = 100_000_000;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::All,
    heeds_constraints: false,
    start: |context, position, _| {
        let is_suited = context.question == Question::Count && context.problem.most_primaries > 1;
        is_suited.then(|| -> Box<dyn Method> {
            Box::new(Join {
                found: position.found.clone(),
                stage: Stage::Waiting(position.cubes.clone()),
                parts: Vec::new(),
                work_left: 0.0,
                handed_over: 0,
            })
        })
    },
};

#[derive(Debug)]
struct Join {
    found: Count,
    stage: Stage,
    /// The last is in hand.
    parts: Vec<Part>,
    work_left: f64,
    /// Its work when it last handed its position over.
    handed_over: u64,
}

#[derive(Debug)]
enum Stage {
    Waiting(Cubes),
    /// These cubes have no outlook yet.
    Planning(Assignment, Cubes),
    Counting(Assignment, Option<Box<InHand>>),
}

/// A cube with its outlook.
#[derive(Debug)]
struct Part {
    cube: Vec<Choice>,
    portion: Portion,
    work: f64,
    /// The masks that each quarter and each side has room for.
    rooms: [usize; 2],
}

#[derive(Debug)]
struct InHand {
    halves: Halves,
    quarters: Quarters,
    /// Each thread's, with what it has counted in the slice.
    joiners: Vec<(Joiner, Result<u64, TooLarge>)>,
    /// The first key that is not counted, once some are.
    next_key: Option<u32>,
    keys_left: usize,
}

fn halves_of(assignment: &Assignment, cube: &[Choice], turn: &mut Turn) -> Option<Halves> {
    turn.ledger.work += assignment.work();
    assignment.halves(&[&turn.context.assumptions, cube].concat())
}

/// Fewer cubes that stand for these, if there is just one and it has symmetry.
fn reduced(context: &Context, cubes: &Cubes) -> Option<Cubes> {
    let (cube, portion) = (cubes.only_cube()).filter(|_| context.settings.techniques.symmetry)?;
    let reducer = Reducer {
        problem: &context.problem,
        question: context.question,
        assumptions: &context.assumptions,
        limits: &context.limits,
        memory: context.free_memory(),
        is_steady: false,
        quick_size: usize::MAX,
    };
    Some(reducer.reduce(&cube, portion)?.cubes)
}

impl Part {
    fn new(cube: &[Choice], portion: Portion, halves: &Halves) -> Option<Part> {
        let outlook = halves.outlook();
        let room = |masks: f64, most: usize| {
            (masks < most as f64 / 2.0).then(|| ((MARGIN * masks) as usize + (1 << 12)).min(most))
        };
        Some(Part {
            cube: cube.to_vec(),
            portion,
            work: outlook.work,
            rooms: [
                room(outlook.quarter, MOST_QUARTER)?,
                room(MARGIN * outlook.side, 2 * MOST_SIDE)?.min(MOST_SIDE),
            ],
        })
    }

    /// Each quarter has its starts too, and one of them is there twice while it grows.
    fn bytes(&self, threads: usize) -> usize {
        (5 * 2 * self.rooms[0] + threads * (2 * self.rooms[1] + (1 << 13))) * size_of::<u64>()
    }
}

impl InHand {
    /// Counts the keys of one slice.
    fn count(&mut self, part: &Part, turn: &mut Turn) -> Result<u128, TooLarge> {
        let settings = &turn.context.settings;
        let slice = settings.pace.slice * if turn.threads > 1 { THREADED_SLICES } else { 1 };
        let each = (slice as f64 * self.halves.key_count() as f64 / part.work) as usize;
        let mut rest = self.halves.keys_from(self.next_key.unwrap_or(0));
        let keys = Vec::from_iter(rest.by_ref().take(each.max(1) * turn.threads));
        let threads = turn.threads;
        self.joiners
            .resize_with(threads, || (Joiner::default(), Ok(0)));
        let cube = (&self.halves, &self.quarters);
        threads::run_all(&mut self.joiners, true, |thread, (joiner, count)| {
            let own = keys.iter().skip(thread).step_by(threads);
            *count = (own.map(|&key| joiner.count(settings.cpu, cube, key, part.rooms[1]))).sum();
        });
        self.next_key = rest.next();
        self.keys_left -= keys.len();
        turn.ledger.nodes += keys.len() as u64;
        let mut total = 0;
        for (joiner, count) in &mut self.joiners {
            turn.ledger.work += joiner.take_work();
            total += u128::from(std::mem::replace(count, Ok(0))?);
        }
        Ok(total)
    }
}

impl Join {
    /// Does one step, or gives nothing if the method must give up.
    fn step(&mut self, turn: &mut Turn) -> Option<()> {
        let context = turn.context;
        let stage = std::mem::replace(&mut self.stage, Stage::Waiting(Cubes::default()));
        self.stage = match stage {
            Stage::Waiting(cubes) => {
                let assignment = Assignment::of(&context.problem)?;
                Part::new(&[], Portion::default(), &halves_of(&assignment, &[], turn)?)?;
                Stage::Planning(assignment, reduced(context, &cubes).unwrap_or(cubes))
            }
            Stage::Planning(assignment, mut cubes) => match cubes.pop() {
                Some((cube, portion)) => {
                    let part = Part::new(cube, portion, &halves_of(&assignment, cube, turn)?)?;
                    self.work_left += part.work;
                    self.parts.push(part);
                    Stage::Planning(assignment, cubes)
                }
                None => {
                    self.parts.reverse();
                    Stage::Counting(assignment, None)
                }
            },
            Stage::Counting(assignment, None) => {
                let part = self.parts.last()?;
                let bytes = part.bytes(context.settings.threads);
                let halves = halves_of(&assignment, &part.cube, turn)?;
                let in_hand = turn.reserve(bytes).then(|| InHand {
                    keys_left: halves.key_count(),
                    halves,
                    quarters: Quarters::default(),
                    joiners: Vec::new(),
                    next_key: None,
                })?;
                Stage::Counting(assignment, Some(Box::new(in_hand)))
            }
            Stage::Counting(assignment, Some(mut in_hand)) => {
                self.work_on(&mut in_hand, turn).ok()?;
                Stage::Counting(assignment, Some(in_hand).filter(|it| it.keys_left > 0))
            }
        };
        Some(())
    }

    fn work_on(&mut self, in_hand: &mut InHand, turn: &mut Turn) -> Result<(), TooLarge> {
        let part = self.parts.last().expect("one is in hand");
        let settings = &turn.context.settings;
        let keys_left = in_hand.keys_left;
        if keys_left > 0 && !in_hand.quarters.is_ready() {
            let InHand {
                halves, quarters, ..
            } = in_hand;
            let room = part.rooms[0];
            turn.ledger.work += quarters.grow(settings.cpu, halves, room, settings.pace.slice)?;
            return Ok(());
        }
        let count = in_hand.count(part, turn)?;
        self.found += Count::from(count) * &Count::from(part.portion.times);
        let key_work = part.work / in_hand.halves.key_count().max(1) as f64;
        self.work_left -= key_work * (keys_left - in_hand.keys_left).max(1) as f64;
        if in_hand.keys_left == 0 {
            self.parts.pop();
        }
        let own = turn.standing.own + turn.ledger.work;
        if own - self.handed_over >= settings.pace.wait(HANDOVER_WORK) {
            self.handed_over = own;
            turn.answer = Some(Answer::Position(self.found.clone(), self.cubes(in_hand)));
        }
        Ok(())
    }

    /// The work that is left, just after some keys were counted.
    fn cubes(&self, in_hand: &InHand) -> Cubes {
        let mut cubes = Cubes::default();
        let mut parts = self.parts.iter().rev();
        if let Some(first) = in_hand.next_key
            && let Some(part) = parts.next()
        {
            for (skips, keys) in in_hand.halves.cubes_from(first) {
                let mut portion = part.portion;
                portion.share *= keys as f64 / in_hand.halves.key_count() as f64;
                cubes.push(&[&part.cube[..], &skips].concat(), portion);
            }
        }
        parts.for_each(|part| cubes.push(&part.cube, part.portion));
        cubes
    }
}

impl Method for Join {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let work_left = self.work_left.max(0.0) / context.settings.threads as f64;
        // A share of the work would be of no use to it, and its position would undo the leader's.
        (standing.has_waited(context, WAIT) && work_left <= standing.rival).then_some(work_left)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        if self.step(turn).is_none() {
            return Verdict::GaveUp;
        }
        if !self.found.is_zero() {
            turn.context.note_solvable();
        }
        if matches!(self.stage, Stage::Counting(..)) && self.parts.is_empty() {
            turn.ledger.counters.joins += 1;
            turn.answer = Some(Answer::Count(std::mem::take(&mut self.found)));
            return Verdict::GaveUp;
        }
        Verdict::Undecided
    }

    fn is_divisible(&self) -> bool {
        true
    }
}
