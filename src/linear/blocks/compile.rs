//! A block's solutions, compiled.
//!
//! The sweep takes the short rows. A long counter would multiply all its states, dead ends too, so
//! those are applied afterward, one by one, for as long as the result is small.

use std::sync::Arc;

use quadrille_base::task::Meter;
use quadrille_base::{Choice, Declared, Entry, Ledger, Limits, Problem, Sort, UNCOLORED, Verdict};
use quadrille_sweep::{Pass, Residue, Setting, Stride, Swept};

use super::Lines;
use crate::program::Program;

/// The most bytes that the sweep of one block may take, and the most edges that a counter may make:
/// stronger bounds, against slower pricing.
const MOST_BYTES: usize = 4 << 20;
const MOST_EDGES: usize = 30_000;
/// The sweep plans as if it had only so many bytes: a smaller result, against the time to plan.
const PLANNING_BYTES: usize = 1 << 17;
/// A counter is long if it has one in so many of the block's columns.
const LONG: usize = 6;

pub(crate) struct Block<'a> {
    pub columns: &'a [u32],
    pub nets: Vec<u32>,
    /// The positions of its rules in this problem.
    pub rules: Vec<usize>,
    pub problem: &'a Problem,
}

/// Takes the counters that do not fit out of its nets. Gives nothing if the rest is too large.
pub(crate) async fn compile(
    program: &Program,
    block: &mut Block<'_>,
    meter: &Meter,
) -> Result<Option<Lines>, Verdict> {
    let columns = block.columns;
    if columns.len() > Lines::MOST_COLUMNS {
        return Ok(None);
    }
    let mut counters = Vec::new();
    block.nets.retain(|&net| {
        let span = program
            .spans
            .get(net as usize)
            .filter(|span| span.upper > 1);
        let span =
            span.filter(|_| LONG * program.rows.indexes(net as usize).len() >= columns.len());
        // First come those that need anything, and then the tightest.
        counters.extend(span.map(|span| (span.lower == 0, span.upper, net)));
        span.is_none()
    });
    let Some(mut lines) = sweep(program, block, meter).await? else {
        return Ok(None);
    };
    counters.arrange();
    for (.., row) in counters {
        let mut weights = vec![0; columns.len()];
        for (column, weight) in program.rows.line(row as usize) {
            weights[columns.partition_point(|&it| (it as usize) < column)] = weight as i64;
        }
        let span = program.spans[row as usize];
        let counted = lines.counted(weights, span.lower as i64..=span.upper as i64, MOST_EDGES);
        meter
            .spend(100 * counted.as_ref().map_or(MOST_EDGES, Lines::edge_count))
            .await;
        if let Some(counted) = counted {
            lines = Some(counted)
                .filter(|it| it.edge_count() > 0)
                .ok_or(Verdict::Exhausted)?;
            block.nets.push(row);
        }
    }
    Ok(Some(lines))
}

/// The model of a block, its assumptions, and each option's place in the block. Rules name options, so
/// if it has any, the model has all of the problem's, and those outside the block are assumed.
fn problem(program: &Program, block: &Block<'_>) -> (Arc<Problem>, Vec<Choice>, Vec<Option<u32>>) {
    let (columns, nets) = (block.columns, &block.nets);
    let mut places = Vec::from_iter((0..columns.len() as u32).map(Some));
    let mut is_taken = Vec::new();
    let mut declared = Declared::default();
    if !block.rules.is_empty() {
        declared.constraints = block.problem.constraints.with_rules(&block.rules);
        places = vec![None; block.problem.option_count()];
        for (place, &column) in (0..).zip(columns) {
            places[program.options[column as usize] as usize] = Some(place);
        }
        is_taken.resize(places.len(), false);
        program
            .taken
            .iter()
            .for_each(|&it| is_taken[it as usize] = true);
    }
    for &net in nets {
        let row = net as usize;
        let span = program.spans.get(row);
        let span = span.filter(|_| !program.is_clique(row) || program.is_partition(row));
        let narrow = |bound| usize::try_from(bound).unwrap_or(usize::MAX);
        declared.add_item(span.map(|span| (narrow(span.lower), narrow(span.upper))));
    }
    let outside = declared.add_item(Some((0, usize::MAX)));
    let mut choices = Vec::new();
    for (option, place) in (0..).zip(&places) {
        let Some(column) = place.map(|place| columns[place as usize]) else {
            let choice = if is_taken[option as usize] {
                Choice::take
            } else {
                Choice::skip
            };
            choices.push(choice(option));
            declared.push_entry(outside.into());
            declared.end_option(0);
            continue;
        };
        let place = |net: usize| nets.binary_search(&(net as u32)).ok();
        let mut has_primary = false;
        for (row, weight) in program.columns.line(column as usize) {
            if let Some(place) = place(row) {
                has_primary |= declared.bounds[place].is_some();
                declared.push_entry(declared.item(place as u32).weighted(weight as usize));
            }
        }
        for (palette, color) in program.colors.line(column as usize) {
            if let Some(place) = place(program.row_count() + palette) {
                let item = declared.item(place as u32);
                declared.push_entry(match color {
                    UNCOLORED => Entry::from(item),
                    color => item.colored(color as usize),
                });
            }
        }
        if !has_primary {
            let item = declared.add_item(Some((0, 1)));
            declared.push_entry(item.into());
        }
        declared.end_option(0);
    }
    (Arc::new(Problem::new(&declared)), choices, places)
}

/// The error is that it has no solution.
async fn sweep(
    program: &Program,
    block: &Block<'_>,
    meter: &Meter,
) -> Result<Option<Lines>, Verdict> {
    let (problem, choices, places) = problem(program, block);
    meter.spend(300 * places.len()).await;
    let mut ledger = Ledger::default();
    let residue = Residue::with_rules(&problem, &choices, &mut ledger).ok_or(Verdict::Exhausted)?;
    let mut pass = Pass::new(residue, &mut ledger);
    let setting = Setting {
        is_compiling: true,
        threads: 1,
        memory: PLANNING_BYTES,
        limits: &Limits::default(),
        patience: f64::INFINITY,
    };
    let stride = Stride {
        work: 200_000,
        states: usize::MAX,
        threads: 1,
        threaded_batch: usize::MAX,
    };
    while !pass.is_too_wide() && pass.bytes() <= MOST_BYTES {
        let _memory = meter.hold(3 * pass.bytes()).ok_or(Verdict::GaveUp)?;
        let swept = pass.advance(setting, stride, &mut ledger);
        meter.spend(std::mem::take(&mut ledger.work) as usize).await;
        if let Some(Swept::Diagram(diagram, root)) = swept {
            let root = root.ok_or(Verdict::Exhausted)?;
            let lines = Lines::new(&diagram, root, &pass.residue.taken, &places);
            meter.spend(3 * diagram.bytes()).await;
            return Ok(Some(lines));
        }
    }
    Ok(None)
}
