//! A smaller and tighter program with the same solutions, or at least a cheapest one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use quadrille_base::task::Meter;
use quadrille_base::{Sort, UNCOLORED};

use super::cliques::{Conflicts, cut_of};
use super::domain::{Domain, State};
use super::program::{Cut, Program, Span};
use super::relaxation::Start;
use crate::cliques::MOST_LIFTED;

/// Work on extending cliques, for each entry: a tighter bound, against the time to start.
const EXTENSION_WORK_PER_ENTRY: u64 = 1000;
/// The most entries in the rows of colors, for each of the program: a tighter bound, against slower pivots.
const COLOR_ROWS_GROWTH: usize = 4;

/// Settles a domain and gives the program of its free columns, or nothing if there is no solution.
pub async fn restrict(program: &Program, mut domain: Domain, meter: &Meter) -> Option<Program> {
    let is_possible = domain.settle(program);
    meter.spend(domain.take_work()).await;
    let rest = is_possible.then(|| domain.restrict(program))?;
    meter.spend(5 * program.size() + 25 * rest.size()).await;
    Some(rest)
}

/// Of the columns that are alike and exclude each other, kills all but the cheapest. That keeps a
/// cheapest solution, and loses others.
pub async fn kill_duplicates(program: &Program, domain: &mut Domain, meter: &Meter) {
    let hasher = FixedState::default();
    let mut cheapest = HashMap::with_capacity_and_hasher(domain.free_count(), hasher.clone());
    let terms = |column| {
        (
            program.columns.indexes(column),
            program.columns.values(column),
        )
    };
    for column in 0..program.column_count() {
        let rows = program.columns.indexes(column);
        meter.spend(100 + 4 * rows.len()).await;
        let is_exclusive = rows.iter().any(|&row| program.is_clique(row as usize));
        if !is_exclusive || !domain.is_free(column) || !program.colors.indexes(column).is_empty() {
            continue;
        }
        match cheapest.entry(hasher.hash_one(rows)) {
            Entry::Vacant(vacant) => drop(vacant.insert(column)),
            Entry::Occupied(twin) if terms(*twin.get()) != terms(column) => {}
            Entry::Occupied(mut twin) => {
                let is_cheaper = program.costs[column] < program.costs[*twin.get()];
                let dearer = if is_cheaper {
                    twin.insert(column)
                } else {
                    column
                };
                domain.fix(program, dearer, State::Dead);
            }
        }
    }
}

/// Adds the rows that colors imply. If two rows each take one column, and all their columns color an
/// item, then the first gives it a color just if the second gives it no other.
pub async fn add_color_rows(program: Program, meter: &Meter) -> Program {
    let mut room = COLOR_ROWS_GROWTH * program.size();
    let mut cuts = Vec::new();
    for palette in 0..program.palettes.len() {
        let mut entries = Vec::new();
        for (column, color) in program
            .palettes
            .line(palette)
            .filter(|it| it.1 != UNCOLORED)
        {
            let rows = program
                .columns
                .line(column)
                .filter(|it| program.is_partition(it.0));
            entries.extend(rows.map(|(row, _)| (row, color, column)));
        }
        entries.arrange();
        meter.spend(100 + 100 * entries.len()).await;
        let rows = entries.chunk_by(|one, other| one.0 == other.0);
        let mut rows =
            Vec::from_iter(rows.filter(|it| it.len() == program.rows.indexes(it[0].0).len()));
        rows.arrange_by_key(|row| row.len());
        for (other, shortest) in rows.iter().skip(1).zip(rows.first().into_iter().cycle()) {
            let mut colors = Vec::from_iter(other.iter().chain(*shortest).map(|it| it.1));
            colors.arrange();
            colors.dedup();
            // The last follows from the others.
            for &color in &colors[1..] {
                let with = other.iter().filter(|it| it.1 == color);
                let without = shortest.iter().filter(|it| it.1 != color);
                let terms = Vec::from_iter(with.chain(without).map(|it| (it.2, 1)));
                meter.spend(10 * (other.len() + shortest.len())).await;
                let Some(left) = room.checked_sub(terms.len() + 1) else {
                    break;
                };
                room = left;
                cuts.push(Cut {
                    terms,
                    span: Span { lower: 1, upper: 1 },
                });
            }
        }
    }
    match cuts.is_empty() {
        true => program,
        false => program.with_rows(|_| true, &cuts),
    }
}

/// Extends the cliques that may stay empty to maximal ones, as far as a budget goes.
pub async fn extend_cliques(program: Program, meter: &Meter) -> Program {
    let deadline = meter.spent() + EXTENSION_WORK_PER_ENTRY * program.size() as u64;
    let mut conflicts = Conflicts::new(&program);
    let mut is_kept = vec![true; program.row_count()];
    let mut cuts = Vec::new();
    for (row, is_kept) in is_kept.iter_mut().enumerate() {
        if !program.is_clique(row) || program.is_partition(row) || meter.spent() > deadline {
            continue;
        }
        let mut clique = Vec::from_iter(program.rows.line(row).map(|term| term.0));
        let mut candidates = conflicts.common_neighbors(&clique);
        if !candidates.is_empty() {
            candidates.truncate(MOST_LIFTED);
            conflicts.extend(&mut clique, candidates);
            cuts.push(cut_of(&clique));
            *is_kept = false;
        }
        meter.spend(std::mem::take(&mut conflicts.work)).await;
    }
    if cuts.is_empty() {
        return program;
    }
    meter.book(25 * program.size());
    program.with_rows(|row| is_kept[row], &cuts)
}

/// Deals with each clique that lies within another. If it must have a column, the other's further
/// columns are dead. Either way one of the two is then needless. Gives nothing if there is no
/// solution.
pub async fn merge_cliques(
    mut program: Program,
    start: &mut Start,
    meter: &Meter,
) -> Option<Program> {
    let mut domain = Domain::new(&program);
    let mut is_needless = vec![false; program.row_count()];
    for row in (0..program.row_count()).filter(|&row| program.is_clique(row)) {
        if is_needless[row] {
            continue;
        }
        let (supersets, work) = supersets(&program, row);
        meter.spend(work).await;
        for other in supersets {
            if is_needless[other] {
                continue;
            }
            if !program.is_partition(row) {
                is_needless[row] = true;
                start.merge(program.names[other], program.names[row]);
                break;
            }
            is_needless[other] = true;
            start.merge(program.names[row], program.names[other]);
            let own = program.rows.indexes(row);
            meter.book(20 * program.rows.indexes(other).len());
            for column in program.rows.indexes(other) {
                if own.binary_search(column).is_err() {
                    domain.fix(&program, *column as usize, State::Dead);
                }
            }
        }
    }
    if !is_needless.contains(&true) {
        return Some(program);
    }
    // A row that every choice obeys is dropped with the dead columns.
    let dead = Vec::from_iter(domain.columns(State::Dead));
    for row in (0..program.row_count()).filter(|&row| is_needless[row]) {
        program.spans[row] = Span::at_most(program.totals[row]);
    }
    let mut domain = Domain::new(&program);
    dead.into_iter()
        .for_each(|column| domain.fix(&program, column, State::Dead));
    restrict(&program, domain, meter).await
}

/// The other cliques that have all the columns of a row, and the work of finding them.
fn supersets(program: &Program, row: usize) -> (Vec<usize>, usize) {
    let columns = program.rows.indexes(row);
    let Some(&last) = columns.last() else {
        return (Vec::new(), 0);
    };
    let others = program.columns.line(last as usize).map(|term| term.0);
    let mut work = 50 + 5 * others.len();
    let mut supersets = Vec::from_iter(others.filter(|&other| {
        let is_as_long = program.rows.indexes(other).len() >= columns.len();
        other != row && program.is_clique(other) && is_as_long
    }));
    for &column in columns {
        if supersets.is_empty() {
            break;
        }
        let rows = program.columns.indexes(column as usize);
        work += 25 * supersets.len();
        supersets.retain(|&other| rows.binary_search(&(other as u32)).is_ok());
    }
    (supersets, work)
}
