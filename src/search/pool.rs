//! How the threads of one round get their cubes, ask each other for work, and agree to end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::agenda::Agenda;
use super::stack::Stack;

#[derive(Debug)]
struct Queue<'a> {
    agenda: &'a mut Agenda,
    /// Threads that are not waiting for a cube.
    active: usize,
    waiting: usize,
}

#[derive(Debug)]
pub(super) struct Pool<'a> {
    queue: Mutex<Queue<'a>>,
    wake: Condvar,
    /// Whether a thread is waiting and the agenda is empty.
    hungry: AtomicBool,
    ended: AtomicBool,
}

impl<'a> Pool<'a> {
    pub fn new(agenda: &'a mut Agenda, threads: usize) -> Pool<'a> {
        let queue = Mutex::new(Queue {
            agenda,
            active: threads,
            waiting: 0,
        });
        Pool {
            queue,
            wake: Condvar::new(),
            hungry: AtomicBool::new(false),
            ended: AtomicBool::new(false),
        }
    }

    /// Puts the next cube in `stack`, waiting for one while any other thread has work. Says whether
    /// there was one.
    pub fn take(&self, stack: &mut Stack) -> bool {
        let mut queue = self.lock();
        while !self.has_ended() {
            if let Some((choices, weight)) = queue.agenda.pop() {
                choices.clone_into(&mut stack.cube);
                stack.weight = weight;
                return true;
            }
            if queue.active == 1 {
                drop(queue);
                self.end();
                return false;
            }
            (queue.active, queue.waiting) = (queue.active - 1, queue.waiting + 1);
            self.hungry.store(true, Ordering::Relaxed);
            queue = self
                .wake
                .wait(queue)
                .unwrap_or_else(PoisonError::into_inner);
            (queue.active, queue.waiting) = (queue.active + 1, queue.waiting - 1);
        }
        false
    }

    /// Gives some of the stack's work away if another thread wants it. Says whether it did.
    pub fn share(&self, stack: &mut Stack) -> bool {
        if !self.hungry.load(Ordering::Relaxed) {
            return false;
        }
        let mut queue = self.lock();
        let gave = stack.donate(queue.agenda);
        if gave {
            self.hungry.store(false, Ordering::Relaxed);
            self.wake.notify_all();
        }
        gave
    }

    /// Ends the round for every thread.
    pub fn end(&self) {
        let queue = self.lock();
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
        self.lock().active -= 1;
    }

    fn lock(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the round when dropped, so that a thread that panics does not leave the others waiting.
pub(super) struct EndOnDrop<'p, 'a>(pub &'p Pool<'a>);

impl Drop for EndOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
