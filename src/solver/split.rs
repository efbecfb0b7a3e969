//! Dividing a count into parts of about equal work.
//!
//! The cube that looks largest is divided again and again, until there are many cubes for each part
//! and none is a large share of one. Then they are dealt out, largest first, each to the part that
//! has least so far. Sizes come from random probes, which are noisy, but the errors of a part's
//! many cubes mostly cancel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroUsize;
use std::time::Instant;

use super::{Checkpoint, Error, Solver, Statistics, Stopped};
use crate::Count;
use crate::engine::Choice;
use crate::search::{Agenda, Goal, Position, Prober, Settings, StopReason, Weight};

/// Each part gets at least this many cubes, if the tree has them, and on average at most the second
/// number.
const CUBES_PER_PART: (usize, usize) = (16, 256);

/// No cube should be more than this share of a part.
const LARGEST_CUBE: f64 = 0.125;

/// Probing may take this share of the estimated count, but no more than `MOST_WORK`, about half a
/// minute.
const PROBING_SHARE: f64 = 0.01;
const MOST_WORK: f64 = 1e11;

/// Probes of each cube: at least, and at most.
const PROBES: (f64, f64) = (1.0, 500.0);

/// Rounds of probes at the root that are thrown away.
const WARM_UP_ROUNDS: usize = 3;

/// The work of the subtree that ends a probe.
const PROBE_EFFORT: u64 = 150_000;

/// Positive floats order as their bits do, so these make keys for a heap.
type Size = u64;

/// A cube, after its size and before the times that it counts.
type SizedCube = (Size, Vec<Choice>, u64);

struct Sizer {
    prober: Prober,
    probes: usize,
    /// The logarithm of the size of the whole count, which sizes are relative to.
    ln_unit: f64,
}

impl Sizer {
    /// The logarithms of some estimates of a cube's work.
    fn probe(&mut self, cube: &[Choice]) -> Result<Vec<f64>, StopReason> {
        self.prober.limit_reached().map_or(Ok(()), Err)?;
        let probes = (0..self.probes)
            .filter_map(|_| self.prober.probe(cube, PROBE_EFFORT, None).transpose());
        probes.map(|probe| Ok(probe?.ln_work)).collect()
    }

    /// Sets the unit and the number of probes for a count of about `cubes` cubes.
    fn calibrate(&mut self, cubes: usize) -> Result<(), StopReason> {
        // The first probes come before the tuner has learned anything, and make the count look far
        // longer than it is.
        (0..WARM_UP_ROUNDS).try_for_each(|_| self.probe(&[]).map(drop))?;
        let work_before = self.prober.work();
        let estimates = self.probe(&[])?;
        self.ln_unit = estimates.iter().copied().fold(0.0, f64::max);
        let budget = (PROBING_SHARE * self.mean(&estimates) * self.ln_unit.exp()).min(MOST_WORK);
        let probe_work = (self.prober.work() - work_before) as f64 / self.probes as f64;
        self.probes = (budget / probe_work / cubes as f64).clamp(PROBES.0, PROBES.1) as usize;
        Ok(())
    }

    fn mean(&self, estimates: &[f64]) -> f64 {
        // Clamped, so that sums of sizes stay finite and positive.
        estimates
            .iter()
            .map(|ln| (ln - self.ln_unit).clamp(-300.0, 300.0).exp())
            .sum::<f64>()
            / estimates.len() as f64
    }

    /// Sizes the cubes of an agenda that counts so many `times`, and puts them on the heap. Returns
    /// their total size.
    fn add(
        &mut self,
        mut agenda: Agenda,
        times: u64,
        heap: &mut BinaryHeap<SizedCube>,
    ) -> Result<f64, StopReason> {
        let mut total = 0.0;
        while let Some((cube, weight)) = agenda.pop() {
            let estimates = self.probe(cube)?;
            let size = self.mean(&estimates);
            heap.push((size.to_bits(), cube.to_vec(), times * weight.times));
            total += size;
        }
        Ok(total)
    }

    /// Divides an agenda finely enough for `parts` parts. Returns the cubes, largest first, and
    /// adds the solutions that needed no cube to `found`.
    fn divide(
        &mut self,
        agenda: Agenda,
        parts: usize,
        found: &mut Count,
    ) -> Result<Vec<SizedCube>, StopReason> {
        let (least, most) = (
            parts.saturating_mul(CUBES_PER_PART.0),
            parts.saturating_mul(CUBES_PER_PART.1),
        );
        self.calibrate(least.saturating_mul(2))?;
        let mut heap = BinaryHeap::new();
        let mut total = self.add(agenda, 1, &mut heap)?;
        // A tree of dead ends never fills the heap, and splitting is not meant to search it all.
        for _ in 0..most {
            let Some(size) = heap.peek().map(|&(size, ..)| f64::from_bits(size)) else {
                break;
            };
            if heap.len() >= most
                || heap.len() >= least && size <= LARGEST_CUBE * total / parts as f64
            {
                break;
            }
            let (_, cube, times) = heap.pop().unwrap_or_default();
            total -= size;
            match self.prober.branch(&cube) {
                Ok(alternatives) => total += self.add(alternatives, times, &mut heap)?,
                Err(count) => *found += count * Count::from(times),
            }
        }
        Ok(heap.into_sorted_vec().into_iter().rev().collect())
    }
}

/// Deals cubes out to parts, and makes each part's agenda.
fn deal(cubes: Vec<SizedCube>, parts: usize) -> Vec<Agenda> {
    let mut hands = vec![Vec::new(); parts];
    let mut loads: BinaryHeap<Reverse<(Size, usize)>> =
        (0..parts).map(|part| Reverse((0, part))).collect();
    for (size, cube, times) in cubes {
        let mut lightest = loads.peek_mut().expect("there is a part");
        let Reverse((load, part)) = &mut *lightest;
        *load = (f64::from_bits(*load) + f64::from_bits(size)).to_bits();
        hands[*part].push((
            cube,
            Weight {
                share: f64::from_bits(size),
                times,
            },
        ));
    }
    let agenda_of = |hand: Vec<(Vec<Choice>, Weight)>| {
        let (mut agenda, total) = (
            Agenda::default(),
            hand.iter().map(|(_, weight)| weight.share).sum::<f64>(),
        );
        hand.iter().for_each(|(cube, weight)| {
            agenda.push(
                cube,
                Weight {
                    share: weight.share / total,
                    ..*weight
                },
            )
        });
        agenda
    };
    hands.into_iter().map(agenda_of).collect()
}

impl Solver<'_> {
    /// Divides a count into `parts` checkpoints of about equal work. Resuming each of them gives
    /// counts that add up to the total, whatever the engine, threads or machine. A small count may
    /// leave some parts with nothing to do.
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
    /// As for [`count`](Self::count).
    pub fn split(&mut self, parts: NonZeroUsize) -> Result<Vec<Checkpoint>, Error> {
        let (started, assumptions) = (Instant::now(), self.assumptions()?);
        let Position {
            mut found, agenda, ..
        } = self.starting_position(Goal::Count, &assumptions)?;
        let agenda = self.reduced_by_symmetry(agenda, &assumptions);
        // Cubes are to be counted apart, so sizes must not reflect what one cube's probes leave in
        // the memo.
        let mut settings = Settings {
            threads: 1,
            ..self.settings
        };
        settings.techniques.memo = false;
        let prober = Prober::new(
            self.problem,
            settings,
            self.limits(),
            assumptions.clone(),
            settings.seed.unwrap_or(0),
        );
        let mut sizer = Sizer {
            prober,
            probes: 32,
            ln_unit: 0.0,
        };
        let cubes = sizer.divide(agenda, parts.get(), &mut found);
        self.statistics = Statistics::new(sizer.prober.counters(), started.elapsed());
        let positions = deal(cubes.map_err(Stopped::new)?, parts.get())
            .into_iter()
            .map(|agenda| Position {
                found: std::mem::take(&mut found),
                held: Vec::new(),
                agenda,
            });
        Ok(positions
            .map(|position| self.checkpoint_at(Goal::Count, &assumptions, position))
            .collect())
    }
}
