//! Standard output, standard error and the progress bar, kept out of each other's way.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::exit::Failure;
use crate::{lock, output};

pub use crate::output::is_terminal;
pub use crate::text::plain;

/// The bar's length. Its position is a fraction of this.
const STEPS: u64 = 10_000;

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
    lock(&BAR)
}

/// Whether output may be colored: it goes to a terminal, and `NO_COLOR` is unset or empty.
pub fn wants_color() -> bool {
    is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Writes whole lines to standard output.
pub fn print(lines: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    if is_terminal() {
        clear_bar();
    }
    output::print(lines.as_ref())
}

pub fn print_line(line: impl Display) -> Result<(), Failure> {
    print(&format!("{line}\n"))
}

pub fn print_json(object: &impl Serialize) -> Result<(), Failure> {
    print(&json_line(object))
}

pub fn json_line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("the program's objects have string keys") + "\n"
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn note(message: impl Display) {
    let line = format!("quadrille: {message}\n");
    clear_bar();
    let _ = output::watched(|| io::stderr().write_all(line.as_bytes()));
}

/// Draws the bar, if standard error is a terminal.
pub fn draw_bar(fraction: f64, message: String) {
    let mut bar = bar();
    let bar = bar.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{bar:16} {wide_msg}");
        ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
    });
    output::watched(|| {
        bar.set_message(message);
        bar.set_position((fraction * STEPS as f64) as u64);
    });
}

/// The next report of progress draws it again.
pub fn clear_bar() {
    if let Some(bar) = bar().take() {
        output::watched(|| bar.finish_and_clear());
    }
}
