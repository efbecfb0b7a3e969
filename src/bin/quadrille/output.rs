//! Standard output, which can be ended at any moment without cutting a line.
//!
//! Each `print` is a *record*, such as a solution. The buffer holds whole records, and for a pipe
//! no more than the system takes all at once or not at all. Only a longer record is written in
//! pieces, and those end at line ends where they can.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use crate::exit::Failure;
use crate::{lock, stop};

/// The bytes written at once to anything but a pipe.
const BLOCK: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sink {
    Terminal,
    /// Or a socket.
    Pipe,
    File,
}

static SINK: LazyLock<Sink> = LazyLock::new(|| {
    if io::stdout().is_terminal() {
        Sink::Terminal
    } else if pipe::is_output() {
        Sink::Pipe
    } else {
        Sink::File
    }
});

static OUTPUT: Mutex<Output> = Mutex::new(Output {
    buffer: Vec::new(),
    broken: None,
    keeps_room: false,
    is_full: false,
});

// What the watchdog can see and do while a write holds the lock.
static CLOSING: AtomicBool = AtomicBool::new(false);
static WRITE_COUNT: AtomicU64 = AtomicU64::new(0);
static WRITING_SINCE: Mutex<Option<Instant>> = Mutex::new(None);

struct Output {
    buffer: Vec<u8>,
    /// Once some output is lost, all later output fails too, so that no checkpoint can claim it was
    /// written.
    broken: Option<io::ErrorKind>,
    keeps_room: bool,
    /// Whether a stop came while it was waiting for room.
    is_full: bool,
}

fn capacity() -> usize {
    match *SINK {
        Sink::Pipe => pipe::ATOMIC_BYTES,
        Sink::Terminal | Sink::File => BLOCK,
    }
}

impl Output {
    fn attempt(
        &mut self,
        action: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let outcome = match self.broken {
            Some(kind) => Err(kind.into()),
            None => action(self),
        };
        outcome.map_err(|error| {
            self.broken = Some(error.kind());
            Failure::output(error)
        })
    }

    fn add(&mut self, record: &[u8]) -> io::Result<()> {
        let capacity = capacity();
        if self.buffer.len() + record.len() > capacity {
            self.flush()?;
        }
        if record.len() > capacity {
            return write_in_pieces(record);
        }
        self.buffer.extend_from_slice(record);
        // The wait for room must come before the next record, even if that is longer than this one.
        let needs_room = self.keeps_room && self.buffer.len() + 2 * record.len() > capacity;
        if needs_room || *SINK == Sink::Terminal {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        write(&self.buffer)?;
        self.buffer.clear();
        while self.keeps_room && !self.is_full && !pipe::await_room() {
            self.is_full = stop::is_due();
        }
        Ok(())
    }
}

fn write_in_pieces(mut record: &[u8]) -> io::Result<()> {
    while !record.is_empty() {
        let window = &record[..record.len().min(capacity())];
        let line_end = window.iter().rposition(|&byte| byte == b'\n');
        let (piece, rest) = record.split_at(line_end.map_or(window.len(), |end| end + 1));
        write(piece)?;
        if line_end.is_some() && CLOSING.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        record = rest;
    }
    Ok(())
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = watched(|| stdout.write_all(bytes).and_then(|()| stdout.flush()));
    WRITE_COUNT.fetch_add(1, Ordering::Relaxed);
    written
}

/// Makes a write that may block, so that [`blocked_for`] knows of it.
pub fn watched<T>(write: impl FnOnce() -> T) -> T {
    *lock(&WRITING_SINCE) = Some(Instant::now());
    let written = write();
    *lock(&WRITING_SINCE) = None;
    written
}

/// How long the present write has taken, if there is one.
pub fn blocked_for() -> Duration {
    lock(&WRITING_SINCE).map_or(Duration::ZERO, |since| since.elapsed())
}

pub fn write_count() -> u64 {
    WRITE_COUNT.load(Ordering::Relaxed)
}

/// Whether it is in a write that may be slow, but does not depend on a reader.
pub fn is_writing_to_disk() -> bool {
    cfg!(unix) && *SINK == Sink::File && OUTPUT.try_lock().is_err()
}

pub fn is_terminal() -> bool {
    *SINK == Sink::Terminal
}

pub fn print(record: &[u8]) -> Result<(), Failure> {
    let mut output = lock(&OUTPUT);
    output.attempt(|output| output.add(record))?;
    if output.is_full {
        return Err(stop::failure());
    }
    Ok(())
}

pub fn flush() -> Result<(), Failure> {
    lock(&OUTPUT).attempt(Output::flush)
}

/// From now on, waits for a slow reader after each write instead of in the next one.
///
/// A stop can then end the wait with every record written, so that a checkpoint can vouch for
/// exactly those. The `print` that was waiting fails.
pub fn keep_room() {
    lock(&OUTPUT).keeps_room = *SINK == Sink::Pipe;
}

/// Writes what is left of the present line or of the buffer, and then nothing more.
pub fn close() {
    CLOSING.store(true, Ordering::Relaxed);
    let mut output = lock(&OUTPUT);
    let _ = output.attempt(Output::flush);
    output.broken = Some(io::ErrorKind::Interrupted);
}

#[cfg(unix)]
mod pipe {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, fstat};

    pub const ATOMIC_BYTES: usize = libc::PIPE_BUF;

    const MOMENT: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 50_000_000,
    };

    pub fn is_output() -> bool {
        let kind = fstat(std::io::stdout()).map(|stat| FileType::from_raw_mode(stat.st_mode));
        matches!(kind, Ok(FileType::Fifo | FileType::Socket))
    }

    /// Waits a moment, and says whether a write would now return at once.
    pub fn await_room() -> bool {
        let stdout = std::io::stdout();
        let ready = poll(&mut [PollFd::new(&stdout, PollFlags::OUT)], Some(&MOMENT));
        !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
    }
}

#[cfg(not(unix))]
mod pipe {
    pub const ATOMIC_BYTES: usize = super::BLOCK;

    pub fn is_output() -> bool {
        false
    }

    pub fn await_room() -> bool {
        true
    }
}
