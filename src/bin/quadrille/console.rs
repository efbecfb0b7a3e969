//! Standard output, standard error and the progress bar, kept out of each other's way.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::exit::Failure;

/// The bar's length. Its position is a fraction of this.
const STEPS: u64 = 10_000;

struct Console {
    output: BufWriter<Stdout>,
    is_terminal: bool,
    /// Once some output is lost, all later output fails too, so that no checkpoint can claim it was
    /// written.
    broken: Option<io::ErrorKind>,
    bar: Option<ProgressBar>,
}

fn console() -> MutexGuard<'static, Console> {
    static CONSOLE: LazyLock<Mutex<Console>> = LazyLock::new(|| {
        let (output, is_terminal) = (
            BufWriter::with_capacity(1 << 16, io::stdout()),
            io::stdout().is_terminal(),
        );
        Mutex::new(Console {
            output,
            is_terminal,
            broken: None,
            bar: None,
        })
    });
    CONSOLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    fn attempt(
        &mut self,
        action: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let result = self
            .broken
            .map_or_else(|| action(&mut self.output), |kind| Err(kind.into()));
        result
            .inspect_err(|error| self.broken = Some(error.kind()))
            .map_err(Failure::output)
    }

    /// The next report of progress draws it again.
    fn clear_bar(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

/// Whether standard output is a terminal.
pub fn is_terminal() -> bool {
    console().is_terminal
}

/// Whether output may be colored: it goes to a terminal, and `NO_COLOR` is unset or empty.
pub fn wants_color() -> bool {
    is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Writes to standard output.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut console = console();
    let at_once = console.is_terminal;
    if at_once {
        console.clear_bar();
    }
    console.attempt(|output| {
        output
            .write_all(text.as_bytes())
            .and_then(|()| if at_once { output.flush() } else { Ok(()) })
    })
}

pub fn print_line(line: impl Display) -> Result<(), Failure> {
    print(&format!("{line}\n"))
}

pub fn flush() -> Result<(), Failure> {
    console().attempt(Write::flush)
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn note(message: impl Display) {
    clear_bar();
    let _ = io::stderr().write_all(format!("quadrille: {message}\n").as_bytes());
}

/// Draws the bar, if standard error is a terminal.
pub fn draw_bar(fraction: f64, message: String) {
    let mut console = console();
    let bar = console.bar.get_or_insert_with(|| {
        let style =
            ProgressStyle::with_template("{bar:16} {wide_msg}").expect("the template is valid");
        ProgressBar::new(STEPS).with_style(style)
    });
    bar.set_message(message);
    bar.set_position((fraction * STEPS as f64) as u64);
}

pub fn clear_bar() {
    console().clear_bar();
}

/// Users' text on one line, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> std::borrow::Cow<'_, str> {
    let is_unsafe = |character: char| character.is_control() && character != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(|character| {
            if is_unsafe(character) {
                character.escape_default().to_string()
            } else {
                character.into()
            }
        })
        .collect()
}
