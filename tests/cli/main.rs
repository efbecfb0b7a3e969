//! The `quadrille` program, run as a user runs it.

mod bounds;
mod burrtools;
mod cases;
mod clusters;
mod colors;
mod counting;
mod distinct;
mod nonograms;
mod objectives;
mod pencil;
mod puzzles;
mod queries;
#[cfg(unix)]
mod resuming;
mod rules;
#[cfg(unix)]
mod scarcity;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod submitting;
mod sudoku_variants;
mod tiling;
mod variables;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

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
        let names =
            |prefix, count| String::from_iter((0..count).map(|index| format!("{prefix}{index} ")));
        let lines = names('r', n) + &names('c', n);
        let diagonals = names('a', 2 * n) + &names('b', 2 * n);
        let mut text = format!("{lines}| {diagonals}\n");
        for (r, c) in (0..n * n).map(|pad| (pad / n, pad % n)) {
            let cost = (r * 7 + c * 13) * (r + c) % 23;
            text += &format!("r{r} c{c} a{} b{} |{cost}\n", r + c, r + n - c);
        }
        let shell = Shell::new();
        shell.write("b.dlx", text);
        shell
    }

    /// Writes `cover.dlx`: the cheapest vertex cover of a large random graph. A cover is easy to
    /// find, but the graph is too wide to sweep and its linear bound is weak, so no known method
    /// proves one best.
    fn write_vertex_cover(&self) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut edges_at = vec![String::new(); 400];
        let mut items = String::from_iter((0..400).map(|vertex| format!("v{vertex} "))) + "|";
        for edge in 0..3000 {
            let one = random.usize(..400);
            let other = (one + random.usize(1..400)) % 400;
            for text in [&mut items, &mut edges_at[one]] {
                *text += &format!(" e{edge}");
            }
            edges_at[other] += &format!(" e{edge}");
        }
        let options = edges_at.iter().enumerate().map(|(vertex, edges)| {
            format!("v{vertex}{edges}\nv{vertex} |{}\n", random.usize(100..110))
        });
        self.write("cover.dlx", items + "\n" + &String::from_iter(options));
    }

    /// The names in a folder, in order.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names = Vec::from_iter(names);
        names.sort();
        names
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

    fn start(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    /// A shell script in which `"$0"` is the program.
    #[cfg(unix)]
    fn script(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(self.0.path());
        command.args(["-c", script, env!("CARGO_BIN_EXE_quadrille")]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[cfg(unix)]
    fn run_script(&self, script: &str) -> Output {
        self.script(script).output().unwrap().into()
    }

    fn feed(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.start(arguments);
        // It may refuse its arguments without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.into()
    }

    fn run(&self, arguments: &str) -> Output {
        self.feed(arguments, "")
    }
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    let status = Command::new("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

impl From<Child> for Output {
    fn from(child: Child) -> Output {
        child.wait_with_output().unwrap().into()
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
