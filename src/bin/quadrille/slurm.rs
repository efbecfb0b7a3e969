//! A plan as a Slurm job array.
//!
//! Slurm limits an array's indexes, and not only its length. So task `t` counts parts `t`,
//! `t + stride` and so on, and no index reaches the stride.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use crate::exit::Failure;
use crate::text;

/// Slurm's default `MaxArraySize`. The greatest index is one less.
pub const ARRAY_SIZE: usize = 1001;

pub const SCRIPT_NAME: &str = "job.sbatch";

const SCRIPT: &str = include_str!("commands/job.sbatch");

/// Slurm takes no `--array` list of 4,096 bytes or more.
const MOST_LIST_BYTES: usize = 4000;

/// The tasks that reach some parts. A list that is too long is shortened by filling its narrowest
/// gaps, with tasks that find their parts done.
fn tasks(parts: impl IntoIterator<Item = usize>, stride: usize) -> String {
    let tasks = BTreeSet::from_iter(parts.into_iter().map(|part| part % stride));
    let tasks = Vec::from_iter(tasks);
    let list = |gap| {
        let runs = tasks.chunk_by(|before, after| after - before <= gap);
        text::ranges(runs.flat_map(|run| run[0]..=run[run.len() - 1]))
    };
    let mut lists = (1..).map(list);
    lists
        .find(|list| list.len() <= MOST_LIST_BYTES)
        .expect("a single range is short")
}

/// The job script of a plan.
pub fn script(folder: &Path, parts: usize) -> Result<Vec<u8>, Failure> {
    let word = |path: io::Result<std::path::PathBuf>| {
        let path = path.map_err(|error| Failure::at(folder.display(), error))?;
        let quoted = shlex::bytes::try_quote(path.as_os_str().as_encoded_bytes());
        let quoted = quoted.map_err(|error| Failure::at(path.display(), error))?;
        Ok::<_, Failure>(quoted.into_owned())
    };
    let values = [
        tasks(0..parts, ARRAY_SIZE).into_bytes(),
        word(std::path::absolute(folder))?,
        word(std::env::current_exe())?,
        ARRAY_SIZE.to_string().into_bytes(),
        Vec::new(),
    ];
    // Filled in one pass, so that nothing in a path is taken for a gap.
    let mut script = Vec::new();
    for (text, value) in SCRIPT.split("@@").zip(values) {
        script.extend(text.bytes());
        script.extend(value);
    }
    Ok(script)
}

/// An array that is ready to be given to `sbatch`.
pub struct Submission<'a> {
    pub folder: &'a Path,
    pub parts: Vec<usize>,
    pub stride: usize,
    pub sbatch_options: &'a [OsString],
    pub work_options: Vec<OsString>,
}

impl Submission<'_> {
    pub fn run(self) -> Result<(), Failure> {
        let fault = |error| Failure::at(self.folder.display(), error);
        let folder = std::path::absolute(self.folder).map_err(fault)?;
        let path = folder.join(SCRIPT_NAME);
        if !path.exists() {
            // The library makes plans that have none.
            let parts = self.parts.last().map_or(1, |last| last + 1);
            std::fs::write(&path, script(&folder, parts)?).map_err(fault)?;
        }
        let mut sbatch = Command::new("sbatch");
        sbatch.arg(format!("--array={}", tasks(self.parts, self.stride)));
        sbatch.args(self.sbatch_options).arg(path);
        sbatch.arg(format!("--stride={}", self.stride));
        // The script may name another copy of the plan. Only arguments are sure to reach a task.
        sbatch.arg("--plan").arg(&folder).args(self.work_options);
        sbatch.env("QUADRILLE_PLAN", folder);
        // It may also name a program that is gone, or too old for these arguments.
        if std::env::var_os("QUADRILLE").is_none() {
            sbatch.env("QUADRILLE", std::env::current_exe().map_err(fault)?);
        }
        match sbatch.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(Failure::at("sbatch", status)),
            Err(error) => Err(Failure::at("sbatch", error)),
        }
    }
}

#[test]
fn a_list_that_is_too_long_has_its_narrowest_gaps_filled() {
    assert_eq!(tasks([0, 2, 3], 9), "0,2-3");
    assert_eq!(
        tasks((0..5000).step_by(2).chain([5002]), 9000),
        "0-4998,5002"
    );
}
