//! The signals that ask the program to stop.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::signal::*;

/// Makes each of them set `flag`.
pub fn forward_to(flag: &Arc<AtomicBool>) {
    for signal in stopping() {
        // If a handler cannot be set, the signal still ends the program, and the last checkpoint
        // stands.
        let _ = signal_hook::flag::register(signal, Arc::clone(flag));
    }
}

#[cfg(not(unix))]
fn stopping() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter()
}

#[cfg(unix)]
fn stopping() -> impl Iterator<Item = c_int> {
    // `nohup` works by ignoring SIGHUP, and a handler would undo that.
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let others = [SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU];
    others.into_iter().chain(hangup)
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads a signal's disposition")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
