//! The `quadrille` program, run as a user runs it.

mod cases;
mod clusters;
mod puzzles;
mod queries;
#[cfg(unix)]
mod resuming;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A scratch folder to run the program in.
struct Shell(tempfile::TempDir);

#[derive(Debug)]
struct Output {
    status: i32,
    out: String,
    err: String,
}

impl Shell {
    fn new() -> Shell {
        Shell(tempfile::tempdir().unwrap())
    }

    /// With n beacons in the file `b.dlx`, each pad at some cost.
    fn with_beacons(n: usize) -> Shell {
        let names = |prefix, count| {
            (0..count)
                .map(|index| format!("{prefix}{index} "))
                .collect::<String>()
        };
        let pad = |(r, c): (usize, usize)| {
            format!(
                "r{r} c{c} a{} b{} |{}\n",
                r + c,
                r + n - c,
                (r * 7 + c * 13) * (r + c) % 23
            )
        };
        let pads: String = (0..n * n)
            .map(|index| pad((index / n, index % n)))
            .collect();
        let shell = Shell::new();
        shell.write(
            "b.dlx",
            format!(
                "{}{}| {}{}\n{pads}",
                names('r', n),
                names('c', n),
                names('a', 2 * n),
                names('b', 2 * n)
            ),
        );
        shell
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quadrille"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn feed(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        // It may refuse its arguments without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    fn run(&self, arguments: &str) -> Output {
        self.feed(arguments, "")
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Output {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output {
            status: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }
}

impl Output {
    /// Standard output, of a run that must have finished.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert!(
            self.status == status && self.err.contains(message),
            "{self:?}"
        );
    }

    fn json(&self) -> Vec<serde_json::Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}
