//! Dividing a count into parts of about equal work.
//!
//! The cube that looks largest is divided again and again, until there are many cubes for each part
//! and none is a large share of one. Then they are dealt out, largest first, each to the part that
//! has least so far. Sizes come from random probes, which are noisy, but the errors of a part's
//! many cubes mostly cancel.
//!
//! The count itself runs first for a little while, and the probes and the parts start from what it
//! has learned. It goes on beside the probes, with half as much work. If it ends first, there is
//! nothing left to divide. So a split never costs much more than its count. If another method leads
//! it and has cubes of its own, those are dealt out instead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use quadrille_base::{Budget, Choice, Count, Cube, Cubes, Instant, Portion, Question, StopReason};
use quadrille_methods::schedule::{Position, TUNED_WORK};
use quadrille_search::{Context, Prober, Settings, TuningSummary};

use super::run::Run;
use super::{Checkpoint, Error, Solver, Statistics};

/// The fewest cubes of a part: even parts, against starting each cube.
const LEAST_CUBES_PER_PART: usize = 16;
/// The most cubes of a part on average, however uneven they are.
const MOST_CUBES_PER_PART: usize = 256;
/// The share of the expected count that learning and probing each take: good parts, against time.
const SPLITTING_SHARE: f64 = 0.01;
/// The most work of probing, however long the count is.
const MOST_PROBING_WORK: f64 = 1e11;
/// The most work of counting first to learn how, however long the count is.
const MOST_LEARNING_WORK: f64 = 1e10;
/// The most numbers in the tuning of all parts together: quicker parts, against the plan's size.
const MOST_TUNING_NUMBERS: usize = 1 << 22;
/// The most probes of one cube: even parts, against the time to split.
const MOST_PROBES: f64 = 500.0;
/// The probes of one look at the whole count: a true estimate, against the time to split.
const SURVEY_PROBES: usize = 64;
/// The work of another method before its forecast is believed.
const SWEEP_TRIAL_WORK: u64 = 400_000_000;
/// A count is left whole if that method expects to need under this part of the probes' estimate.
const SWEEP_LEAD: f64 = 0.1;
/// A method divides the count itself if it expects to need under this part of that estimate.
const DIVIDING_LEAD: f64 = 0.5;
/// The cubes that it makes for each part: even parts, against what it sets up for each cube.
const OWN_CUBES_PER_PART: usize = 2;
/// Work of a split before it tries the count itself: really dividing small counts, against time.
const SPLIT_PATIENCE: u64 = 100_000_000;

/// The checkpoints alone of this many parts take about a gigabyte.
pub(super) const MOST_PARTS: usize = 1 << 22;

/// Ordered by size. That is a positive float, and those order as their bits do.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SizedCube {
    size_bits: u64,
    choices: Vec<Choice>,
    times: u64,
}

impl SizedCube {
    fn size(&self) -> f64 {
        f64::from_bits(self.size_bits)
    }

    /// About what it takes here, and again in its part.
    fn bytes(&self) -> usize {
        2 * (size_of::<SizedCube>() + size_of_val(&self.choices[..]) + 32)
    }
}

/// Why the dividing ended early.
enum Halt {
    Stopped(StopReason),
    /// The count itself has finished.
    Counted,
    /// Another method leads the count, and would take about as long over each part as over the whole.
    Indivisible,
    /// Another method leads it, and has given its count so far and the rest in cubes of its own.
    Divided(Count, Cubes),
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Halt {
        Halt::Stopped(reason)
    }
}

struct Divider {
    prober: Prober,
    count: Run,
    parts: usize,
    /// The probes of each cube.
    probes: usize,
    /// The logarithm of the size of the whole count, which sizes are relative to.
    ln_unit: f64,
    /// The work that the whole count is expected to take, and the work at which probing has had
    /// enough.
    expected: f64,
    probing_end: u64,
    heap: BinaryHeap<SizedCube>,
    /// The size of the heap's cubes, and the bytes that are left for more.
    total: f64,
    room: usize,
}

impl Divider {
    /// Has the probes go on from what the count has learned.
    fn adopt_tuning(&mut self) {
        let tuning = self.count.schedule.tuning();
        tuning.inspect(|tuning| self.prober.adopt(tuning));
    }

    /// Checks the limits, and lets the count catch up.
    fn keep_pace(&mut self) -> Result<(), Halt> {
        self.prober.check_limits()?;
        self.count_until(self.prober.work().saturating_sub(SPLIT_PATIENCE) / 2)
    }

    /// Lets the count go on until it has done this much work.
    fn count_until(&mut self, due: u64) -> Result<(), Halt> {
        let schedule = &mut self.count.schedule;
        while schedule.work() < due {
            schedule.context.check_limits()?;
            schedule.run_round(None, due - schedule.work());
            if schedule.is_finished() {
                return Err(Halt::Counted);
            }
            let Some(lead) = schedule.lead() else {
                continue;
            };
            // At first the count's own outlook is often far too dark, and the sweep's far too
            // bright.
            let trial = schedule.context.settings.pace.wait(SWEEP_TRIAL_WORK);
            let ratio = lead.work_left / self.expected;
            if !lead.is_divisible && lead.work_done >= trial && ratio < SWEEP_LEAD {
                return Err(Halt::Indivisible);
            }
            // A cube can skip most options, and halving makes up to twice as many as are asked for.
            let each = 4 * size_of::<Choice>() * (schedule.context.problem.option_count() + 16);
            let pieces = (OWN_CUBES_PER_PART * self.parts).min(1 + self.room / each);
            if ratio < DIVIDING_LEAD
                && let Some((found, cubes)) = schedule.divided(pieces)
            {
                return Err(Halt::Divided(found, cubes));
            }
        }
        Ok(())
    }

    /// The logarithm of an estimate of a cube's work.
    fn probe(&mut self, cube: &[Choice]) -> Result<f64, Halt> {
        loop {
            self.keep_pace()?;
            if let Some(probe) = self.prober.probe(cube, None)? {
                return Ok(probe.ln_work);
            }
        }
    }

    /// Sets the unit and the expected work by some probes of all the `cubes`, each written out in
    /// full. Returns the work of a probe.
    fn survey(&mut self, cubes: &[Cube]) -> Result<f64, Halt> {
        let work_before = self.prober.work();
        let total: f64 = cubes.iter().map(weight).sum();
        let mut estimates = Vec::new();
        let mut rest = cubes.iter();
        let (mut cube, mut reached) = (None, 0.0);
        for step in 0..SURVEY_PROBES {
            while reached <= total * (step as f64 + 0.5) / SURVEY_PROBES as f64 {
                let Some(next) = rest.next() else { break };
                reached += weight(next);
                cube = Some(next);
            }
            if let Some(cube) = cube {
                estimates.push(self.probe(&cube.added)? + (total / weight(cube)).ln());
            }
        }
        self.ln_unit = estimates.iter().copied().fold(0.0, f64::max);
        self.expected = self.mean(&estimates) * self.ln_unit.exp();
        Ok((self.prober.work() - work_before) as f64 / SURVEY_PROBES as f64)
    }

    /// Lets the count learn, and sets the number of probes for dividing it into about `pieces`.
    fn calibrate(&mut self, cubes: &Cubes, pieces: usize) -> Result<(), Halt> {
        let mut cubes = cubes.clone();
        let mut whole = Cubes::default();
        while let Some((choices, portion)) = cubes.pop() {
            whole.push(choices, portion);
        }
        let cubes = Vec::from_iter(whole.iter());
        // The first probes come before the tuner has learned anything, and overrate the count.
        self.survey(&cubes)?;
        let pace = self.count.schedule.context.settings.pace;
        let mut learned = pace.wait(TUNED_WORK).max(1);
        let probe_work = loop {
            let probe_work = self.survey(&cubes)?;
            if learned as f64 > (SPLITTING_SHARE * self.expected).min(MOST_LEARNING_WORK) {
                break probe_work;
            }
            self.count_until(learned)?;
            self.adopt_tuning();
            learned += learned / 2 + 1;
        };
        let budget = (SPLITTING_SHARE * self.expected).min(MOST_PROBING_WORK);
        self.probes = (budget / probe_work / pieces as f64).clamp(1.0, MOST_PROBES) as usize;
        self.probing_end = self.prober.work() + 2 * budget as u64;
        Ok(())
    }

    fn mean(&self, estimates: &[f64]) -> f64 {
        // Clamped, so that sums of sizes stay finite and positive.
        let sizes = estimates
            .iter()
            .map(|ln| (ln - self.ln_unit).clamp(-300.0, 300.0).exp());
        sizes.sum::<f64>() / estimates.len() as f64
    }

    /// Sizes some cubes that count so many `times`, and puts them on the heap.
    fn add(&mut self, mut cubes: Cubes, times: u64) -> Result<(), Halt> {
        while let Some((choices, portion)) = cubes.pop() {
            let probes = if self.prober.work() < self.probing_end {
                self.probes
            } else {
                1
            };
            let estimates = (0..probes)
                .map(|_| self.probe(choices))
                .collect::<Result<Vec<_>, _>>()?;
            let cube = SizedCube {
                size_bits: self.mean(&estimates).to_bits(),
                choices: choices.to_vec(),
                times: times * portion.times,
            };
            self.total += cube.size();
            self.room = self.room.saturating_sub(cube.bytes());
            self.heap.push(cube);
        }
        Ok(())
    }

    /// Divides some cubes finely enough for its parts, and adds the solutions that need no cube to
    /// `found`.
    fn divide(&mut self, cubes: Cubes, found: &mut Count) -> Result<(), Halt> {
        let least = self.parts * LEAST_CUBES_PER_PART;
        let most = self.parts * MOST_CUBES_PER_PART;
        self.calibrate(&cubes, 2 * least)?;
        self.add(cubes, 1)?;
        // A tree of dead ends never fills the heap, and splitting is not meant to search it all.
        for _ in 0..most {
            let is_fine = |largest: &SizedCube| {
                // None is more than twice as large as if there were `least` equal ones.
                let is_even =
                    self.heap.len() >= least && largest.size() <= 2.0 * self.total / least as f64;
                is_even || self.heap.len() >= most || self.room == 0
            };
            if self.heap.peek().is_none_or(is_fine) {
                break;
            }
            let largest = self.heap.pop().expect("it was just looked at");
            self.total -= largest.size();
            self.room = self.room.saturating_add(largest.bytes());
            self.keep_pace()?;
            match self.prober.branch(&largest.choices) {
                Ok(alternatives) => self.add(alternatives, largest.times)?,
                Err(count) => *found += count * Count::from(largest.times),
            }
        }
        Ok(())
    }
}

/// How likely a survey is to probe a cube. Shares are rough, so none is far less likely than
/// others.
fn weight(cube: &Cube) -> f64 {
    cube.portion.share.max(1e-18).sqrt()
}

/// Deals cubes out to parts, largest first.
fn deal(cubes: BinaryHeap<SizedCube>, parts: usize) -> Vec<Cubes> {
    let mut hands = Vec::from_iter((0..parts).map(|_| Vec::new()));
    let mut loads = BinaryHeap::from_iter((0..parts).map(|part| Reverse((0, part))));
    for cube in cubes.into_sorted_vec().into_iter().rev() {
        let mut lightest = loads.peek_mut().expect("there is a part");
        let Reverse((load_bits, part)) = &mut *lightest;
        *load_bits = (f64::from_bits(*load_bits) + cube.size()).to_bits();
        hands[*part].push(cube);
    }
    let cubes_of = |hand: Vec<SizedCube>| {
        let total: f64 = hand.iter().map(SizedCube::size).sum();
        let mut cubes = Cubes::default();
        for cube in hand {
            cubes.push(
                &cube.choices,
                Portion {
                    share: cube.size() / total,
                    times: cube.times,
                },
            );
        }
        cubes
    };
    hands.into_iter().map(cubes_of).collect()
}

/// Where each part starts. The first has the count so far.
fn positions(
    cubes: BinaryHeap<SizedCube>,
    parts: usize,
    mut found: Count,
    tuning: Option<Arc<TuningSummary>>,
) -> Vec<Position> {
    let position = |cubes: Cubes| Position {
        found: std::mem::take(&mut found),
        tuning: tuning.clone().filter(|_| !cubes.is_empty()),
        cubes,
        ..Position::default()
    };
    deal(cubes, parts).into_iter().map(position).collect()
}

impl Solver<'_> {
    /// Divides a count into `parts` checkpoints of about equal work. Resuming each of them gives
    /// counts that add up to the total, whatever the engine, threads or machine.
    ///
    /// Where counting is quicker than dividing, the first part carries the whole count, and no part
    /// has anything to do. A count that the frontier sweep leads would get no shorter by being
    /// divided, so all of it goes to the first part.
    ///
    /// If the solver [resumes](Self::resume) a count, it divides the work that is left, and the
    /// first part carries the count so far. Parts share no memo, so a count that leans on the memo
    /// gains little from being split.
    ///
    /// ```
    /// # let mut builder = quadrille::Model::builder();
    /// # for item in builder.primaries(9) { (0..3).for_each(|_| { builder.option((), [item]); }); }
    /// # let model = builder.build()?;
    /// let mut total = quadrille::Count::ZERO;
    /// for part in model.solver().split(4.try_into()?)? {
    ///     total += model.solver().resume(part).count()?; // each could run elsewhere
    /// }
    /// assert_eq!(total, model.count());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count), or [`Error::TooManyParts`], or [`Error::NoIdentity`].
    pub fn split(&mut self, parts: NonZeroUsize) -> Result<Vec<Checkpoint>, Error> {
        let parts = parts.get();
        if parts > MOST_PARTS {
            return Err(Error::TooManyParts(parts));
        }
        self.check_identity()?;
        let started = Instant::now();
        self.refuse_chosen("splitting")?;
        let assumptions = self.assumptions()?;
        let position = self.starting_position(Question::Count, &assumptions)?;
        let mut found = position.found.clone();
        let cubes = position.cubes.clone();
        let mut divider = self.divider(&assumptions, position, parts);
        let cubes = self.reduced_by_symmetry(cubes, &assumptions);
        divider.adopt_tuning();
        let outcome = divider.divide(cubes, &mut found);

        let mut counters = divider.prober.counters();
        counters += divider.count.schedule.counters();
        self.statistics = Statistics::new(counters, started.elapsed());
        let positions = match outcome {
            Ok(()) => {
                let is_small = |tuning: &Arc<TuningSummary>| {
                    parts * (tuning.rates.len() + 3 * tuning.bands.len()) <= MOST_TUNING_NUMBERS
                };
                let tuning = divider.count.schedule.tuning_summary().filter(is_small);
                positions(divider.heap, parts, found, tuning)
            }
            Err(Halt::Divided(found, mut cubes)) => {
                let mut sized = BinaryHeap::new();
                while let Some((choices, portion)) = cubes.pop() {
                    sized.push(SizedCube {
                        size_bits: portion.share.to_bits(),
                        choices: choices.to_vec(),
                        times: portion.times,
                    });
                }
                positions(sized, parts, found, None)
            }
            Err(Halt::Stopped(reason)) => return Err(reason.into()),
            Err(Halt::Counted | Halt::Indivisible) => {
                let mut positions = vec![divider.count.schedule.position()];
                positions.resize(parts, Position::default());
                positions
            }
        };
        let checkpoint = |position| self.checkpoint_at(Question::Count, &assumptions, position);
        Ok(positions.into_iter().map(checkpoint).collect())
    }

    /// The count gets half of the memory, and the probes and the cubes a quarter each.
    fn divider(&mut self, assumptions: &[Choice], position: Position, parts: usize) -> Divider {
        let problem = &self.frozen.problem;
        let quarter = self.settings.memory / 4;
        let counting = Settings {
            threads: 1,
            memory: 2 * quarter,
            ..self.settings
        };
        let context = Context::new(
            problem,
            Question::Count,
            counting,
            self.limits(),
            assumptions.to_vec(),
        );
        let mut probing = Settings {
            memory: quarter,
            ..counting
        };
        // Cubes are to be counted apart, so sizes must not reflect what probes leave in the memo.
        probing.techniques.memo = quadrille_search::Policy::Never;
        let seed = self.settings.seed.unwrap_or(0);
        Divider {
            prober: Prober::new(problem, probing, self.limits(), assumptions.to_vec(), seed),
            count: Run::part_of_query(self, context, position),
            parts,
            probes: 1,
            ln_unit: 0.0,
            expected: f64::INFINITY,
            probing_end: u64::MAX,
            heap: BinaryHeap::new(),
            total: 0.0,
            room: quarter.max(Budget::LEAST_BYTES),
        }
    }
}
