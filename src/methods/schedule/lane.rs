//! The methods of one thread, and the rule by which they share its work.
//!
//! Each slice goes to the method with the least forecast, unless another has waited so long since
//! its last slice that it would fall below its least share. So a right forecast costs little more
//! than its method does, and a wrong one starves no one. All this goes by counted work, so one
//! thread repeats itself.

use quadrille_base::{EndOnDrop, Instant, Ledger, Pool, Verdict};
use quadrille_search::Context;
use quadrille_search::goal::Outbox;

use super::method::{Answer, Entry, Method, Standing, Threads, Turn};
use super::{Origin, Position};

/// A method that has not ended, with its accounts of work and memory.
#[derive(Debug)]
pub(crate) struct Slot {
    pub method: Box<dyn Method>,
    pub threads: Threads,
    pub work: u64,
    /// Its forecast as last asked, and the work of the lane at which it has waited long enough.
    forecast: f64,
    due: f64,
    reserved: usize,
}

/// What holds for every lane in one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    /// It ends after this much work, at this time, or once an outbox has this size.
    pub work: u64,
    pub deadline: Option<Instant>,
    pub outbox: usize,
    /// Whether other lanes are running.
    pub is_threaded: bool,
    pub can_restart: bool,
}

#[derive(Debug, Default)]
pub(super) struct Lane {
    pub slots: Vec<Slot>,
    pub ledger: Ledger,
    pub standing: Standing,
    /// The solutions that were met in cubes, and those that were found apart from them.
    pub outbox: Outbox,
    pub reported: Outbox,
    /// What a method has ended the round with.
    pub answer: Option<Answer>,
    pub is_exhausted: bool,
}

impl Lane {
    /// Adds a method, if it takes the question.
    pub fn add(&mut self, entry: &Entry, context: &Context, position: &Position, thread: usize) {
        let method = (entry.start)(context, position, thread);
        self.slots.extend(method.map(|method| Slot {
            method,
            threads: entry.threads,
            work: 0,
            forecast: f64::INFINITY,
            due: 0.0,
            reserved: 0,
        }));
    }

    fn standing_of(&self, slot: &Slot) -> Standing {
        let others = self.slots.iter().filter(|&it| !std::ptr::eq(it, slot));
        let others = others.filter(|it| it.forecast >= 0.0);
        Standing {
            own: slot.work,
            rival: others.map(|it| it.forecast).fold(f64::INFINITY, f64::min),
            ..self.standing
        }
    }

    /// The place and the forecast of each method that is ready to run.
    fn forecasts(&self, context: &Context) -> impl Iterator<Item = (usize, f64)> {
        self.slots.iter().enumerate().filter_map(|(place, slot)| {
            let forecast = slot.method.forecast(context, self.standing_of(slot))?;
            Some((place, forecast))
        })
    }

    /// The method with the least forecast, and that forecast.
    pub fn leader(&self, context: &Context) -> Option<(&Slot, f64)> {
        let forecasts = self.forecasts(context).filter(|it| it.1 >= 0.0);
        let (place, forecast) = forecasts.min_by(|one, other| one.1.total_cmp(&other.1))?;
        Some((&self.slots[place], forecast))
    }

    pub fn origin(&self, context: &Context) -> Option<Origin> {
        let mut slots = self.slots.iter();
        slots.find_map(|slot| slot.method.origin(context, self.standing_of(slot)))
    }

    /// The place of the method that has the next slice. One that is `idle` is passed over.
    fn choose(&mut self, context: &Context, idle: Option<usize>) -> Option<usize> {
        let mut leader = None;
        let mut overdue = None;
        for place in 0..self.slots.len() {
            let slot = &self.slots[place];
            let forecast = slot.method.forecast(context, self.standing_of(slot));
            let slot = &mut self.slots[place];
            slot.forecast = forecast.unwrap_or(f64::INFINITY);
            if forecast.is_none() || idle == Some(place) {
                continue;
            }
            if leader.is_none_or(|(_, least)| slot.forecast < least) {
                leader = Some((place, slot.forecast));
            }
            if slot.due < overdue.map_or(self.standing.all as f64, |(_, due)| due) {
                overdue = Some((place, slot.due));
            }
        }
        // Once a diagram has filled the memory, only a leader can be worth more of it.
        let chosen = overdue.filter(|_| !context.is_full()).or(leader);
        chosen.map(|(place, _)| place)
    }

    /// Works until this or another thread ends the round.
    pub fn work(&mut self, context: &Context, pool: &Pool<'_>, round: Round) {
        let _end = EndOnDrop(pool);
        let end = self.ledger.work.saturating_add(round.work);
        let mut idle = None;
        loop {
            match self.choose(context, idle.take()) {
                Some(place) => {
                    let (work, nodes) = (self.ledger.work, self.ledger.nodes);
                    let verdict = self.run(place, context, pool, round);
                    context.charge(self.ledger.work - work, self.ledger.nodes - nodes);
                    idle = (verdict == Verdict::Idle).then_some(place);
                }
                None if round.is_threaded => pool.wait(),
                None => return,
            }
            if pool.has_ended()
                || self.is_exhausted
                || self.answer.is_some()
                || self.ledger.work >= end
                || self.outbox.size() >= round.outbox
                || self.reported.has_more()
                || context.is_good_enough()
                || context.is_full()
                || context.check_limits().is_err()
                || round.deadline.is_some_and(|time| Instant::now() >= time)
            {
                return;
            }
        }
    }

    /// Gives a method one slice, and drops it if that was its last.
    pub fn run(&mut self, place: usize, context: &Context, pool: &Pool, round: Round) -> Verdict {
        let standing = self.standing_of(&self.slots[place]);
        let (before, rest) = self.slots.split_at_mut(place);
        let (slot, after) = rest.split_first_mut().expect("it is one of the slots");
        let mut turn = Turn {
            context,
            standing,
            ledger: Ledger::default(),
            threads: match round.is_threaded {
                true => 1,
                false => context.settings.threads,
            },
            can_restart: round.can_restart,
            answer: None,
            pool,
            outbox: &mut self.outbox,
            most_outbox: round.outbox,
            reported: &mut self.reported,
            reserved: &mut slot.reserved,
            peers: [before, after],
        };
        let verdict = slot.method.advance(&mut turn);
        self.answer = turn.answer;
        let mut ledger = turn.ledger;
        ledger.work += u64::from(verdict != Verdict::Idle);
        ledger.counters.shortages += u64::from(verdict == Verdict::OutOfMemory);
        slot.work += ledger.work;
        self.standing.all += ledger.work;
        let wait = ledger.work as f64 / context.settings.pace.least_share;
        slot.due = standing.all as f64 + wait;
        self.standing.dead_ends += ledger.dead_ends;
        if slot.threads == Threads::Cubes {
            self.standing.on_cubes += ledger.work;
        }
        self.ledger.absorb(ledger);
        self.is_exhausted = verdict == Verdict::Exhausted;
        if !matches!(verdict, Verdict::Undecided | Verdict::Idle) {
            context.reserve(&mut self.slots.remove(place).reserved, 0);
        }
        verdict
    }
}
