//! The two ways that the process ends: the command concludes, or it overstays a stop.
//!
//! A watchdog thread sees to the second. It is why a time limit and Ctrl-C hold in every phase,
//! even in a read or a write that never returns.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{MutexGuard, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use crate::exit::{Outcome, Status};
use crate::{console, output, stop};

/// How often the watchdog looks.
const GLANCE: Duration = Duration::from_millis(50);

/// How long a command has to stop by itself, with its own last words. More is later for the rest.
const GRACE: Duration = Duration::from_millis(500);

/// How long the watchdog waits for a reader to take more of the last line.
const PATIENCE: Duration = Duration::from_millis(200);

/// Whoever sets it has the last word.
static STATUS: OnceLock<Status> = OnceLock::new();

pub fn conclude(outcome: Outcome) -> ! {
    let flushed = output::flush();
    let (status, message) = match outcome.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => (status, String::new()),
        Err(failure) => (failure.status, failure.message),
    };
    if STATUS.set(status).is_err() {
        loop {
            thread::park();
        }
    }
    console::clear_bar();
    if !message.is_empty() {
        console::note(message);
    }
    process::exit(status as i32)
}

pub fn start_watchdog() {
    // If the system refuses a thread, searches still stop by themselves.
    let _ = thread::Builder::new().spawn(|| {
        while !stop::is_due() {
            thread::sleep(GLANCE);
        }
        let is_protected = wait_out_grace();
        if let Some(answer) = stop::answer().filter(|_| !*is_protected) {
            conclude(console::print(answer).map(|()| Status::Finished));
        }
        if STATUS.set(Status::Stopped).is_ok() {
            let mut message = stop::failure().message;
            if *is_protected {
                message += "; the output is blocked, so the last save stands";
            }
            wind_up(message);
        }
        process::exit(*STATUS.wait() as i32)
    });
}

/// Returns holding the protection, so that no save can begin after.
fn wait_out_grace() -> MutexGuard<'static, bool> {
    let mut since = Instant::now();
    loop {
        thread::sleep(GLANCE);
        let is_protected = stop::protection();
        // A command whose write is blocked cannot stop by itself, protected or not.
        if *is_protected && output::blocked_for() < GRACE {
            since = Instant::now();
        } else if *is_protected || since.elapsed() >= GRACE {
            return is_protected;
        }
    }
}

/// Ends the output at the end of a line, and says why. Either may block, so each has a thread.
fn wind_up(message: String) {
    let (sender, finished) = mpsc::channel::<()>();
    let spawn = |task: Box<dyn FnOnce() + Send>| {
        let sender = sender.clone();
        let _ = thread::Builder::new().spawn(move || {
            task();
            drop(sender);
        });
    };
    spawn(Box::new(output::close));
    spawn(Box::new(|| console::note(message)));
    drop(sender);
    let mut writes = output::write_count();
    while finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        let before = std::mem::replace(&mut writes, output::write_count());
        if writes == before && !output::is_writing_to_disk() {
            break;
        }
    }
}
