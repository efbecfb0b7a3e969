//! The files by which MiniZinc finds a solver: its configuration, and its library of constraints.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::json;

use crate::console;
use crate::exit::{Failure, Outcome, Status};

/// Each of its files follows a line of `%%` and its name.
const LIBRARY: &str = include_str!("library.mzn");

/// Where MiniZinc looks for a user's solvers.
fn usual_folder() -> Option<PathBuf> {
    match cfg!(windows) {
        true => env::var_os("APPDATA").map(|it| Path::new(&it).join("MiniZinc/solvers")),
        false => env::home_dir().map(|it| it.join(".minizinc/solvers")),
    }
}

pub fn run(folder: Option<PathBuf>) -> Outcome {
    let is_usual = folder.is_none();
    let folder = folder.or_else(usual_folder);
    let folder =
        folder.ok_or_else(|| Failure::bad_input("there is no home folder; name a folder"))?;
    let program = env::current_exe().map_err(|error| Failure::at("this program's path", error))?;
    let program = program
        .to_str()
        .ok_or_else(|| Failure::bad_input("this program's path is not Unicode"))?;
    let configuration = json!({
        "id": "org.quadrille.quadrille",
        "name": "quadrille",
        "description": "A fast exact-cover solver",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [program, "minizinc"],
        "mznlib": "./quadrille",
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-n", "-i", "-f", "-p", "-r", "-s", "-t"],
        "extraFlags": [["--memory", "Memory for the search, such as 512M or 4G", "string", "1G"]],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let library = folder.join("quadrille");
    fs::create_dir_all(&library).map_err(|error| Failure::at(library.display(), error))?;
    let write = |path: &Path, text: &str| {
        fs::write(path, text).map_err(|error| Failure::at(path.display(), error))
    };
    for (name, text) in LIBRARY
        .split("%% ")
        .filter_map(|file| file.split_once('\n'))
    {
        write(&library.join(name.trim()), text)?;
    }
    let path = folder.join("quadrille.msc");
    write(&path, &format!("{configuration:#}\n"))?;
    console::print_line(console::plain(&path.to_string_lossy()))?;
    if !is_usual {
        console::note("MiniZinc finds it if that folder is in MZN_SOLVER_PATH");
    }
    Ok(Status::Finished)
}
