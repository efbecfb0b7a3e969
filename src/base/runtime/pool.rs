//! How the threads of one round get their cubes, ask each other for work, and agree to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use super::threads::lock;
use crate::{Choice, Cubes, Portion};

/// The cubes that no one has taken, and how many have been taken and are not finished.
#[derive(Debug, Default)]
pub struct Agenda {
    pub cubes: Cubes,
    in_hand: usize,
}

impl Agenda {
    pub fn of(cubes: Cubes) -> Agenda {
        Agenda { cubes, in_hand: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.cubes.is_empty() && self.in_hand == 0
    }
}

/// An agenda, shared for one round.
#[derive(Debug)]
pub struct Pool<'a> {
    agenda: Mutex<&'a mut Agenda>,
    wake: Condvar,
    /// Whether someone has asked for a cube and there was none.
    hungry: AtomicBool,
    ended: AtomicBool,
}

impl<'a> Pool<'a> {
    pub fn new(agenda: &'a mut Agenda) -> Pool<'a> {
        Pool {
            agenda: Mutex::new(agenda),
            wake: Condvar::new(),
            hungry: AtomicBool::new(false),
            ended: AtomicBool::new(false),
        }
    }

    /// Gives the next cube to `receive`. Says whether there was one.
    pub fn take(&self, receive: impl FnOnce(&[Choice], Portion)) -> bool {
        let mut agenda = lock(&self.agenda);
        let Some((choices, portion)) = agenda.cubes.pop() else {
            self.hungry.store(true, Ordering::Relaxed);
            return false;
        };
        receive(choices, portion);
        agenda.in_hand += 1;
        true
    }

    /// Says that a cube that was taken is finished. The last one ends the round.
    pub fn finish(&self) {
        let mut agenda = lock(&self.agenda);
        agenda.in_hand -= 1;
        if agenda.is_done() {
            drop(agenda);
            self.end();
        }
    }

    /// If another thread wants work, lets `donate` add some cubes. Says whether it did.
    pub fn share(&self, donate: impl FnOnce(&mut Cubes) -> bool) -> bool {
        let has_given = self.hungry.load(Ordering::Relaxed) && {
            let mut agenda = lock(&self.agenda);
            let has_given = donate(&mut agenda.cubes);
            self.hungry.fetch_and(!has_given, Ordering::Relaxed);
            has_given
        };
        if has_given {
            self.wake.notify_all();
        }
        has_given
    }

    /// The estimated part of the whole search that is in the cubes that no one has taken.
    pub fn share_left(&self) -> f64 {
        lock(&self.agenda).cubes.share()
    }

    /// Waits for a cube to be there, or for the round to end.
    pub fn wait(&self) {
        let mut agenda = lock(&self.agenda);
        while agenda.cubes.is_empty() && !self.has_ended() {
            self.hungry.store(true, Ordering::Relaxed);
            let woken = self.wake.wait(agenda);
            agenda = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Ends the round for every thread.
    pub fn end(&self) {
        let _agenda = lock(&self.agenda);
        self.ended.store(true, Ordering::Relaxed);
        // Whoever waits has been hungry since the last wake-up.
        if self.hungry.load(Ordering::Relaxed) {
            self.wake.notify_all();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Relaxed)
    }
}

/// Ends the round when dropped, so that a thread that panics does not leave the others waiting.
#[derive(Debug)]
pub struct EndOnDrop<'p, 'a>(pub &'p Pool<'a>);

impl Drop for EndOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
