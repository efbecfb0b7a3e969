//! Counting along lines: each state carries the number of ways to reach it, and is forgotten once
//! it has passed that on.
//!
//! A state goes straight to the next step at which it has a choice, so several steps have states
//! waiting. These are divided among shards by their hashes. Threads first expand a share of the
//! present states each, and then each merges one shard's new states, so no state needs a lock.

use std::hint::black_box;
use std::ops::{BitXor, Range};

use quadrille_base::{Count, Ledger, limbs, threads};

use super::front::{Front, Stride, Swept};
use super::program::{Key, Program, common};
use super::states::{States, hash};
use super::tape::{Reader, Writer};

/// New states in a batch on one thread: setting each up, against the nearest cache.
const BATCH: usize = 2048;

/// New states whose places are fetched together: cache misses that overlap, against the nearest cache.
const OVERLAP: usize = 128;
/// The most states that are taken to be in the cache: fetching in vain, against waiting.
const CACHED: usize = 1 << 14;

/// A state on its way to the shard that is to hold it.
#[derive(Clone, Copy, Debug)]
struct Arrival<const W: usize> {
    key: Key<W>,
    hash: u64,
    /// How many steps lie between the present one and its own.
    distance: u32,
    /// The number of the state that it came from.
    source: u32,
}

/// One thread's share of a batch, and what it came to: for each shard, the arrivals.
#[derive(Debug)]
struct Share<const W: usize> {
    sources: Range<usize>,
    arrivals: Vec<Vec<Arrival<W>>>,
    work: usize,
}

#[derive(Debug)]
pub(super) struct CountingFront<const W: usize> {
    program: Program<W>,
    /// The counts of the lines that are finished.
    factors: Vec<Count>,
    step: usize,
    /// The states of the present step, by shard. Those of the last before `cursor` are done.
    present: Vec<States<W>>,
    cursor: usize,
    /// Per shard: the states of the next steps.
    later: Vec<Vec<States<W>>>,
    shares: Vec<Share<W>>,
    /// How many arrivals a state has had lately.
    fan_out: usize,
}

impl<const W: usize> CountingFront<W> {
    pub fn new(program: Program<W>, shards: usize) -> CountingFront<W> {
        let share = |_| Share {
            sources: 0..0,
            arrivals: vec![Vec::new(); shards],
            work: 0,
        };
        let mut counting = CountingFront {
            program,
            factors: Vec::new(),
            step: 0,
            present: Vec::new(),
            cursor: 0,
            later: (0..shards).map(|_| Vec::new()).collect(),
            shares: (0..shards).map(share).collect(),
            fan_out: 1,
        };
        counting.begin_line();
        counting
    }

    fn begin_line(&mut self) {
        let mut start = States::default();
        start.add(&[0; W], 0, &[1]);
        self.present = vec![start];
    }

    /// Moves on to the next step. Returns the whole count, if there is no more to do.
    fn next_step(&mut self) -> Option<Count> {
        let is_line_end = self.program.sequels(self.step).is_empty();
        self.step += 1;
        for tables in self.later.iter_mut().filter(|tables| !tables.is_empty()) {
            let mut states = tables.remove(0);
            if states.len() > 0 {
                states.close();
                self.present.push(states);
            }
        }
        if self.size() == 0 {
            return Some(Count::ZERO);
        }
        if is_line_end {
            self.factors.push(limbs::to_count(self.present[0].get(0).1));
            self.begin_line();
        }
        None
    }

    /// Expands some states of the last present shard, and merges what they lead to.
    fn run_batch(&mut self, stride: Stride, ledger: &mut Ledger) {
        let CountingFront {
            program,
            step,
            shares,
            later,
            ..
        } = self;
        let sources = self.present.last().expect("there are states to expand");
        let options = program.option_count(*step);
        // The first few states of a step show how many arrivals to expect of the others.
        let fan_out = if self.cursor == 0 {
            options + 1
        } else {
            self.fan_out
        };
        let left = (sources.len() - self.cursor).min(stride.states);
        let is_threaded = stride.threads > 1 && left * fan_out >= stride.threaded_batch / 2;
        let arrivals = if is_threaded {
            // Longer batches start threads less often, and stay small beside the states themselves.
            let least = stride.threaded_batch * shares.len();
            (4 * sources.len()).clamp(least, 4 * least)
        } else {
            BATCH
        };
        let count = (arrivals / fan_out).clamp(1, left);
        let each = if is_threaded {
            count.div_ceil(shares.len())
        } else {
            count
        };
        for (index, share) in shares.iter_mut().enumerate() {
            share.sources = self.cursor + (index * each).min(count)
                ..self.cursor + ((index + 1) * each).min(count);
        }

        threads::run_all(shares, is_threaded, |_, share| {
            share.expand(program, *step, sources)
        });
        threads::run_all(later, is_threaded, |shard, tables| {
            for share in &*shares {
                merge(tables, &share.arrivals[shard], sources);
            }
        });

        let arrived: usize = shares
            .iter()
            .flat_map(|share| &share.arrivals)
            .map(Vec::len)
            .sum();
        let work: usize = shares.iter().map(|share| share.work).sum();
        let per_arrival =
            80 + 5 * sources.get(0).1.len() + if sources.len() > 1 << 15 { 120 } else { 0 };
        ledger.work += (300 + 20 * count + work + per_arrival * arrived) as u64;
        ledger.nodes += count as u64;
        ledger.counters.threaded_batches += u64::from(is_threaded);
        self.fan_out = (arrived / count + 1).max(options / 16);
        self.cursor += count;
        if self.cursor == sources.len() {
            self.present.pop();
            self.cursor = 0;
        }
    }

    fn tables(&self) -> impl Iterator<Item = &States<W>> {
        self.present.iter().chain(self.later.iter().flatten())
    }
}

/// Adds the counts of their sources to the states that have arrived.
fn merge<const W: usize>(tables: &mut Vec<States<W>>, all: &[Arrival<W>], sources: &States<W>) {
    for arrivals in all.chunks(OVERLAP) {
        // Adding branches on what it reads, so by itself it waits for one cache miss after another.
        if sources.len() > CACHED {
            let places = arrivals.iter();
            let places = places.filter_map(|it| Some((tables.get(it.distance as usize)?, it.hash)));
            let slots = places.clone().map(|(states, hash)| states.touch_slot(hash));
            black_box(slots.fold(0, BitXor::bitxor));
            let rows = places.map(|(states, hash)| states.touch_row(hash));
            black_box(rows.fold(0, BitXor::bitxor));
        }
        for arrival in arrivals {
            let count = sources.get(arrival.source as usize).1;
            table_at(tables, arrival.distance as usize).add(&arrival.key, arrival.hash, count);
        }
    }
}

#[inline(always)]
fn table_at<const W: usize>(tables: &mut Vec<States<W>>, distance: usize) -> &mut States<W> {
    if distance >= tables.len() {
        tables.resize_with(distance + 1, States::default);
    }
    &mut tables[distance]
}

/// The index takes the low bits of a hash, so this takes the high ones.
#[inline(always)]
fn shard_of(hash: u64, shards: usize) -> usize {
    (((hash >> 32) * shards as u64) >> 32) as usize
}

impl<const W: usize> Share<W> {
    fn expand(&mut self, program: &Program<W>, step: usize, sources: &States<W>) {
        let shards = self.arrivals.len();
        self.arrivals.iter_mut().for_each(Vec::clear);
        // The lists' own headers would share a cache line with another thread's.
        let mut arrivals = Vec::from_iter(self.arrivals.drain(..));
        let mut work = 0;
        for source in self.sources.clone() {
            work += program.expand(step, sources.get(source).0, |_, after| {
                let Some((last, after)) = program.skip(step, after, true) else {
                    return;
                };
                let key = program
                    .sequels(last)
                    .first()
                    .map_or([0; W], |sequel| common(&after, &sequel.kept));
                let hash = hash(&key);
                arrivals[shard_of(hash, shards)].push(Arrival {
                    key,
                    hash,
                    distance: (last - step) as u32,
                    source: source as u32,
                });
            });
        }
        self.arrivals.append(&mut arrivals);
        self.work = work;
    }
}

impl<const W: usize> Front for CountingFront<W> {
    fn advance(&mut self, stride: Stride, ledger: &mut Ledger) -> Option<Swept> {
        if self.step == self.program.len() {
            return Some(Swept::Count(limbs::product(&mut self.factors.drain(..))));
        }
        if self.present.is_empty() {
            ledger.work += 500;
            return self.next_step().map(Swept::Count);
        }
        self.run_batch(stride, ledger);
        None
    }

    fn step(&self) -> usize {
        self.step
    }

    fn size(&self) -> usize {
        self.tables().map(States::len).sum()
    }

    fn bytes(&self) -> usize {
        self.tables().map(States::bytes).sum()
    }

    fn accumulates(&self) -> bool {
        false
    }

    fn save(&self, tape: &mut Writer) {
        tape.numbers([
            self.program.checksum(),
            self.step as u64,
            self.factors.len() as u64,
        ]);
        self.factors.iter().for_each(|factor| tape.count(factor));
        for (index, states) in self.present.iter().rev().enumerate() {
            states.save(self.step, if index == 0 { self.cursor } else { 0 }, tape);
        }
        for (distance, states) in self
            .later
            .iter()
            .flat_map(|tables| tables.iter().enumerate())
        {
            states.save(self.step + 1 + distance, 0, tape);
        }
        tape.number(0);
    }

    fn load(&mut self, tape: &mut Reader<'_>) -> Option<()> {
        (tape.number()? == self.program.checksum()).then_some(())?;
        self.step = tape.size().filter(|&step| step <= self.program.len())?;
        self.factors = (0..tape.size()?)
            .map(|_| tape.count())
            .collect::<Option<_>>()?;
        let mut present = States::default();
        States::<W>::load(tape, |step, key, count| {
            let hash = hash(&key);
            let shard = shard_of(hash, self.later.len());
            match step
                .checked_sub(self.step)
                .filter(|_| step <= self.program.len())?
            {
                0 => present.add(&key, hash, count),
                ahead => table_at(&mut self.later[shard], ahead - 1).add(&key, hash, count),
            }
            Some(())
        })?;
        self.present = Vec::from_iter(Some(present).filter(|present| present.len() > 0));
        Some(())
    }
}
