//! How the threads of one round get their cubes, ask each other for work, and agree to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use super::threads::lock;
use super::{Cubes, Portion};
use crate::model::Choice;

#[derive(Debug)]
struct Queue<'a> {
    cubes: &'a mut Cubes,
    /// Threads that are not waiting for a cube.
    active: usize,
    waiting: usize,
}

#[derive(Debug)]
pub(crate) struct Pool<'a> {
    queue: Mutex<Queue<'a>>,
    wake: Condvar,
    /// Whether a thread is waiting and there is no cube.
    hungry: AtomicBool,
    ended: AtomicBool,
}

impl<'a> Pool<'a> {
    pub fn new(cubes: &'a mut Cubes, threads: usize) -> Pool<'a> {
        Pool {
            queue: Mutex::new(Queue {
                cubes,
                active: threads,
                waiting: 0,
            }),
            wake: Condvar::new(),
            hungry: AtomicBool::new(false),
            ended: AtomicBool::new(false),
        }
    }

    /// Gives the next cube to `receive`, waiting for one while any other thread has work. Says
    /// whether there was one.
    pub fn take(&self, receive: impl FnOnce(&[Choice], Portion)) -> bool {
        let mut queue = lock(&self.queue);
        while !self.has_ended() {
            if let Some((choices, portion)) = queue.cubes.pop() {
                receive(choices, portion);
                return true;
            }
            if queue.active == 1 {
                drop(queue);
                self.end();
                return false;
            }
            queue.active -= 1;
            queue.waiting += 1;
            self.hungry.store(true, Ordering::Relaxed);
            queue = self
                .wake
                .wait(queue)
                .unwrap_or_else(PoisonError::into_inner);
            queue.active += 1;
            queue.waiting -= 1;
        }
        false
    }

    /// If another thread wants work, lets `donate` add some cubes. Says whether it did.
    pub fn share(&self, donate: impl FnOnce(&mut Cubes) -> bool) -> bool {
        let has_given = self.hungry.load(Ordering::Relaxed) && {
            let mut queue = lock(&self.queue);
            let has_given = donate(queue.cubes);
            self.hungry.fetch_and(!has_given, Ordering::Relaxed);
            has_given
        };
        if has_given {
            self.wake.notify_all();
        }
        has_given
    }

    /// Ends the round for every thread.
    pub fn end(&self) {
        let queue = lock(&self.queue);
        self.ended.store(true, Ordering::Relaxed);
        if queue.waiting > 0 {
            self.wake.notify_all();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Relaxed)
    }

    /// Stops counting on a thread that could not be started.
    pub fn withdraw(&self) {
        lock(&self.queue).active -= 1;
    }
}

/// Ends the round when dropped, so that a thread that panics does not leave the others waiting.
pub(crate) struct EndOnDrop<'p, 'a>(pub &'p Pool<'a>);

impl Drop for EndOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
