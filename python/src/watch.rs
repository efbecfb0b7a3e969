//! Keeps a search in touch with Python while the GIL is released.
//!
//! The search runs on the caller's own thread, since only the main thread can handle signals and a
//! new one would cost more than a small query. Its test for canceling takes the GIL back now and
//! then, to run the signal handlers and to look at the user's event.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use quadrille::{Progress, Solver};

use crate::answers::{Int, Stop};

/// How soon Ctrl-C is noticed, against waiting for a GIL that another thread may hold for 5 ms.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// The user's functions that a search calls.
#[derive(Default, FromPyObject)]
pub struct Hooks {
    is_canceled: Option<Py<PyAny>>,
    progress: Option<Py<PyAny>>,
}

impl Hooks {
    pub fn wants_progress(&self) -> bool {
        self.progress.is_some()
    }
}

/// What the thread that called from Python has to do. The search's other threads have none.
struct Duty {
    hooks: Hooks,
    next_poll: Instant,
    /// What a signal handler or a hook raised.
    raised: Option<PyErr>,
}

thread_local! {
    static DUTY: RefCell<Option<Duty>> = const { RefCell::new(None) };
}

/// Whether one query is to stop, for all its threads.
#[derive(Clone, Default)]
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    /// Does some work without the GIL. An exception that Python raises meanwhile comes first, and
    /// any that a stop caused becomes the `__cause__` of the `Stop`.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        hooks: Hooks,
        work: impl FnOnce() -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let has_event = hooks.is_canceled.is_some();
        DUTY.set(Some(Duty {
            hooks,
            next_poll: Instant::now() + POLL_INTERVAL,
            raised: None,
        }));
        if has_event {
            self.call(poll);
        }
        let outcome = py.detach(work);
        let Some(raised) = DUTY.take().and_then(|duty| duty.raised) else {
            return outcome;
        };
        match outcome {
            Err(stop) if stop.is_instance_of::<Stop>(py) => {
                stop.set_cause(py, Some(raised));
                Err(stop)
            }
            _ => Err(raised),
        }
    }

    pub fn attend<'a>(&self, solver: Solver<'a>, wants_progress: bool) -> Solver<'a> {
        let watch = self.clone();
        let solver = solver.cancel_when(move || watch.should_stop());
        if !wants_progress {
            return solver;
        }
        let watch = self.clone();
        solver.on_progress(PROGRESS_INTERVAL, move |progress| {
            watch.call(|py, hooks| report(py, hooks, progress));
        })
    }

    pub fn should_stop(&self) -> bool {
        let is_due = |duty: &Duty| Instant::now() >= duty.next_poll;
        if DUTY.with_borrow(|duty| duty.as_ref().is_some_and(is_due)) {
            self.call(poll);
        }
        self.0.load(Ordering::Relaxed)
    }

    /// Runs Python code that says whether to stop.
    fn call(&self, code: impl FnOnce(Python<'_>, &Hooks) -> PyResult<bool>) {
        if self.0.load(Ordering::Relaxed) {
            return;
        }
        // It is taken out, because that code may ask a query of its own.
        let Some(mut duty) = DUTY.take() else {
            return;
        };
        // There is no interpreter to attach to if this is a daemon thread at shutdown.
        let verdict = Python::try_attach(|py| code(py, &duty.hooks)).unwrap_or(Ok(true));
        self.0
            .store(!matches!(verdict, Ok(false)), Ordering::Relaxed);
        duty.raised = verdict.err();
        duty.next_poll = Instant::now() + POLL_INTERVAL;
        DUTY.set(Some(duty));
    }
}

/// Does work that has no way to be stopped, on a thread that Ctrl-C leaves to finish unheeded.
pub fn in_background<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Clone + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    let copy = work.clone();
    let spawned = thread::Builder::new().spawn(move || drop(sender.send(copy())));
    py.detach(move || {
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(outcome) => return Ok(outcome),
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    Python::try_attach(|py| py.check_signals()).transpose()?;
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => match spawned.map(|it| it.join()) {
                    Ok(Err(panic)) => std::panic::resume_unwind(panic),
                    // The system refused a thread.
                    _ => return Ok(work()),
                },
            }
        }
    })
}

fn poll(py: Python<'_>, hooks: &Hooks) -> PyResult<bool> {
    py.check_signals()?;
    match &hooks.is_canceled {
        Some(is_canceled) => is_canceled.bind(py).call0()?.is_truthy(),
        None => Ok(false),
    }
}

fn report(py: Python<'_>, hooks: &Hooks, progress: &Progress) -> PyResult<bool> {
    if let Some(callback) = &hooks.progress {
        let fields = (
            progress.fraction(),
            Int(progress.found().clone()),
            progress.cost(),
            progress.bound(),
            progress.statistics().elapsed().as_secs_f64(),
            progress.time_left().map(|left| left.as_secs_f64()),
        );
        callback.call1(py, fields)?;
    }
    Ok(false)
}
