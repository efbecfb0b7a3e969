//! The number of solutions, by each crate.

use std::ops::ControlFlow;

use quadrille::{Engine, Model};

use crate::problems::Problem;

fn model(problem: &Problem) -> Model<()> {
    let mut builder = Model::builder();
    let items = [
        builder.primaries(problem.primaries),
        builder.secondaries(problem.secondaries),
    ]
    .concat();
    for option in &problem.options {
        builder.option((), option.iter().map(|&item| items[item]));
    }
    builder.build().unwrap()
}

pub fn count(problem: &Problem, engine: Engine) -> u64 {
    model(problem)
        .solver()
        .engine(engine)
        .count()
        .unwrap()
        .to_u64()
        .unwrap()
}

pub fn visit(problem: &Problem, engine: Engine, symmetry: bool) -> u64 {
    let mut count = 0;
    model(problem)
        .solver()
        .engine(engine)
        .symmetry(symmetry)
        .for_each(|_| count += 1)
        .unwrap();
    count
}

pub fn dlx(problem: &Problem) -> u64 {
    use dlx::choose::{mrv_chooser, no_tiebreak, prefer_any};
    let number = |number: usize| number as dlx::Uint;
    let options = Vec::from_iter(
        problem
            .options
            .iter()
            .map(|option| option.iter().copied().map(number).collect()),
    );
    let mut links = dlx::x::make_problem(
        number(problem.primaries),
        number(problem.secondaries),
        &options,
        dlx::OptOrder::Seq,
    );
    let mut solver = dlx::Solver::new(&mut links);
    let mut chooser = mrv_chooser(prefer_any(), no_tiebreak());
    std::iter::from_fn(|| solver.next_solution(&mut chooser).then_some(())).count() as u64
}

pub fn exact_covers(problem: &Problem) -> u64 {
    use exact_covers::{DlSolver, Solver};
    let items = Vec::from_iter(0..problem.primaries + problem.secondaries);
    let mut solver: DlSolver<'_, usize, ()> =
        DlSolver::new(&items[..problem.primaries], &items[problem.primaries..]);
    for option in &problem.options {
        let (primary, secondary): (Vec<_>, Vec<_>) =
            option.iter().partition(|&&item| item < problem.primaries);
        solver.add_option(
            primary,
            Vec::from_iter(secondary.into_iter().map(|item| (item, None))),
        );
    }
    let mut count = 0;
    solver.solve(|_| {
        count += 1;
        ControlFlow::Continue(())
    });
    count
}

pub fn dlx_rs(problem: &Problem) -> u64 {
    let mut solver = dlx_rs::Solver::new_optional(problem.primaries, problem.secondaries);
    for (name, option) in problem.options.iter().enumerate() {
        solver.add_option(name, &Vec::from_iter(option.iter().map(|item| item + 1)));
    }
    solver.count() as u64
}
