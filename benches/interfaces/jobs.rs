//! Does one job of `run.py` through the library: `interfaces JOB FILE`.

use std::error::Error;
use std::fmt::Debug;
use std::fs::{File, read_to_string};
use std::hash::Hash;
use std::io::{BufWriter, Write, stdout};
use std::time::{Duration, Instant};

use quadrille::format::{Reader, Target};
use quadrille::puzzles::graph::Graph;
use quadrille::puzzles::pencil::Pencil;
use quadrille::puzzles::sudoku::{self, Sudoku};
use quadrille::puzzles::tiling::TilingBuilder;
use quadrille::{Count, Model};

type Outcome = Result<(), Box<dyn Error>>;

const KINDS: [&str; 4] = ["row", "column", "rising", "falling"];

fn main() -> Outcome {
    let [_, job, path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a job and a file".into());
    };
    let out = &mut BufWriter::new(stdout().lock());
    let size = || Ok::<usize, Box<dyn Error>>(read_to_string(path)?.trim().parse()?);
    let tiling = || Ok::<_, Box<dyn Error>>(TilingBuilder::read(File::open(path)?)?.build()?);
    match &job[..] {
        "build-queens" => build_queens(size()?, |kind, at| (KINDS[kind], at))?,
        "build-numbered-queens" => build_queens(size()?, |kind, at| 4 * at + kind)?,
        "sudoku" => {
            let rules = Sudoku::new(9)?;
            for record in sudoku::Reader::new(File::open(path)?) {
                let solution = rules.solve(record?.puzzle());
                writeln!(out, "{}", solution.ok_or("no solution")?)?;
            }
        }
        "sudoku-generate" => {
            let rules = Sudoku::new(9)?;
            for seed in 0..size()? as u64 {
                writeln!(out, "{}", rules.generate(seed).ok_or("no puzzle")?)?;
            }
        }
        "tile" | "tile-list" => {
            let tiling = tiling()?;
            let first = (job == "tile").then(|| tiling.model().first()).flatten();
            let all = (job != "tile").then(|| tiling.model().solutions());
            for solution in all.into_iter().flatten().chain(first) {
                writeln!(out, "{}", tiling.draw(&solution))?;
            }
        }
        "tile-count" => writeln!(out, "{}", tiling()?.count())?,
        "tile-distinct" => writeln!(out, "{}", tiling()?.count_distinct())?,
        "puzzle" => {
            let model = Pencil::read(File::open(path)?)?.model();
            writeln!(out, "{:?}", model.solver().unique()?)?;
        }
        "spanning-tree" => {
            let side = size()?;
            let cells = (0..side).flat_map(|a| (1..side).map(move |b| (a, b)));
            let edges = cells.flat_map(|(a, b)| [[(a, b - 1), (a, b)], [(b - 1, a), (b, a)]]);
            writeln!(out, "{:?}", Graph::new(edges).spanning_trees()?.first())?;
        }
        _ => ask(job, path, out)?,
    }
    Ok(out.flush()?)
}

/// Times only the building, once the options exist.
fn build_queens<K: Clone + Debug + Eq + Hash>(side: usize, key: fn(usize, usize) -> K) -> Outcome {
    let squares = (0..side).flat_map(|r| (0..side).map(move |c| [r, c, r + c, r + side - 1 - c]));
    let options = Vec::from_iter(squares.map(|at| [0, 1, 2, 3].map(|kind| key(kind, at[kind]))));
    let started = Instant::now();
    let mut builder = Model::builder().keyed();
    for [row, column, rising, falling] in options {
        let mut option = builder.option(());
        option.primaries([row, column]);
        option.secondaries([rising, falling]);
    }
    let _model = builder.build()?;
    eprintln!("seconds {}", started.elapsed().as_secs_f64());
    Ok(())
}

/// A question of a model file.
fn ask(job: &str, path: &str, out: &mut dyn Write) -> Outcome {
    let file = Reader::new().read_path(path)?;
    let model = file.model();
    let mut solver = model.solver();
    let mut show = |answer: &dyn Debug| writeln!(out, "{answer:?}");
    match job {
        "count" => show(&solver.count()?)?,
        "count-by-option" => show(&solver.count_by_option()?)?,
        "count-by-size" => show(&solver.count_by_size()?)?,
        "count-by-cost" => show(&solver.count_by_cost()?)?,
        "count-distinct" => show(&solver.count_distinct()?)?,
        "solve" | "variables" | "flatzinc" => show(&solver.first()?)?,
        "list" => solver.solutions().try_for_each(|it| show(&it))?,
        "list-distinct" => solver.distinct_solutions().try_for_each(|it| show(&it))?,
        "unique" => show(&solver.unique()?)?,
        "forced" => show(&solver.forced()?)?,
        "minimize" => show(&solver.minimize()?)?,
        "maximize" => show(&solver.maximize()?)?,
        "cheapest" => show(&solver.cheapest(10)?)?,
        "sample" => (solver.seed(1).samples().take(1000)).try_for_each(|it| show(&it))?,
        "estimate" => show(&solver.estimate(Duration::from_millis(100))?)?,
        "explain" => show(&solver.explain()?)?,
        "generate" => show(&solver.seed(1).generate(model.options().map(|it| [it]))?)?,
        "convert" => out.write_all(file.export(Target::Json)?.as_bytes())?,
        "split" => {
            let parts = solver.split(50.try_into()?)?.into_iter();
            let counts = parts.map(|part| model.solver().resume(part).count());
            show(&counts.sum::<Result<Count, _>>()?)?;
        }
        _ => std::process::exit(4),
    }
    Ok(())
}
