//! Cliques: sets of columns of which no two can be taken together.
//!
//! A row that allows one column is a clique, and says more when it is extended by the columns that
//! conflict with all of its own. Other cliques, those of colors among them, are looked for where a
//! fractional solution gives one more than 1 in all.

use fixedbitset::FixedBitSet;
use foldhash::HashSet;
use quadrille_base::Sort;
use quadrille_base::task::Meter;

use super::domain::State;
use super::program::{Cut, Program, Span, clash};
use super::relaxation::{NEARLY_WHOLE, Relaxation};
use super::sparse::Sparse;

/// The columns among which cliques are looked for: cuts found, against quadratic memory.
const MOST_CLIQUE_VERTICES: usize = 4096;
/// The most columns that are tried in extending a clique: stronger cuts, against the time.
pub const MOST_LIFTED: usize = 256;
/// The neighbors of each column that a clique is grown from: cuts found, against the time.
const CLIQUE_TURNS: usize = 8;
/// How far above 1 a clique's values must add up to: a tighter bound, against slower pivots.
const LEAST_VIOLATION: f64 = 0.02;

/// Answers which columns conflict with one at a time.
#[derive(Debug)]
pub(super) struct Conflicts<'a> {
    program: &'a Program,
    /// Of the column in question: per row whether it is a clique that has it, and per palette its
    /// color.
    has_row: Vec<bool>,
    colors: Vec<Option<u32>>,
    is_listed: Vec<bool>,
    pub work: usize,
}

impl<'a> Conflicts<'a> {
    pub fn new(program: &'a Program) -> Conflicts<'a> {
        Conflicts {
            program,
            has_row: vec![false; program.row_count()],
            colors: vec![None; program.palettes.len()],
            is_listed: vec![false; program.column_count()],
            work: 0,
        }
    }

    /// The work of listing a column's neighbors.
    fn degree(&self, column: usize) -> usize {
        let program = self.program;
        let rows = program.columns.line(column).map(|term| term.0);
        let cliques = rows.filter(|&row| program.is_clique(row));
        let in_rows = cliques.map(|row| program.rows.indexes(row).len());
        let palettes = program.colors.line(column);
        let in_palettes = palettes.map(|(palette, _)| program.palettes.indexes(palette).len());
        in_rows.chain(in_palettes).sum()
    }

    /// The columns that conflict with this one, other than those `excluded`, which include it.
    fn neighbors(&mut self, column: usize, excluded: &[usize]) -> Vec<usize> {
        let program = self.program;
        self.work += 5 * self.degree(column);
        let mut neighbors = Vec::new();
        excluded
            .iter()
            .for_each(|&other| self.is_listed[other] = true);
        let mut list = |other: usize| {
            if !std::mem::replace(&mut self.is_listed[other], true) {
                neighbors.push(other);
            }
        };
        for (row, _) in program.columns.line(column) {
            if program.is_clique(row) {
                program.rows.line(row).for_each(|term| list(term.0));
            }
        }
        for (palette, color) in program.colors.line(column) {
            let others = program.palettes.line(palette);
            others
                .filter(|other| clash(color, other.1))
                .for_each(|other| list(other.0));
        }
        for &other in excluded.iter().chain(&neighbors) {
            self.is_listed[other] = false;
        }
        neighbors
    }

    /// Keeps the candidates that conflict with this column, which is not among them.
    fn keep_neighbors(&mut self, column: usize, candidates: &mut Vec<usize>) {
        let program = self.program;
        for (row, _) in program.columns.line(column) {
            self.has_row[row] = program.is_clique(row);
        }
        for (palette, color) in program.colors.line(column) {
            self.colors[palette] = Some(color);
        }
        self.work += 30 + 8 * program.columns.indexes(column).len();
        candidates.retain(|&other| {
            let rows = program.columns.indexes(other);
            self.work += 20 + rows.len() + 2 * program.colors.indexes(other).len();
            let differs = |(palette, color): (usize, u32)| {
                self.colors[palette].is_some_and(|own| clash(own, color))
            };
            rows.iter().any(|&row| self.has_row[row as usize])
                || program.colors.line(other).any(differs)
        });
        for (row, _) in program.columns.line(column) {
            self.has_row[row] = false;
        }
        for (palette, _) in program.colors.line(column) {
            self.colors[palette] = None;
        }
    }

    /// The columns outside a clique that conflict with all of it.
    pub fn common_neighbors(&mut self, clique: &[usize]) -> Vec<usize> {
        // Columns with few neighbors rule out the most, so some of those go first.
        let sample = clique
            .iter()
            .copied()
            .step_by(clique.len().div_ceil(16).max(1));
        let mut sample = Vec::from_iter(sample.map(|column| (self.degree(column), column)));
        self.work += 100 * sample.len() + 4 * clique.len();
        sample.arrange();
        let Some(&(_, first)) = sample.first() else {
            return Vec::new();
        };
        let mut candidates = self.neighbors(first, clique);
        let sampled = sample[1..].iter().map(|pair| pair.1);
        for column in sampled.chain(clique.iter().copied()) {
            if candidates.is_empty() {
                break;
            }
            self.keep_neighbors(column, &mut candidates);
        }
        candidates
    }

    /// Adds common neighbors to a clique, the last first, for as long as it stays one.
    pub fn extend(&mut self, clique: &mut Vec<usize>, mut candidates: Vec<usize>) {
        while let Some(column) = candidates.pop() {
            clique.push(column);
            self.keep_neighbors(column, &mut candidates);
        }
    }
}

pub(super) fn cut_of(clique: &[usize]) -> Cut {
    Cut {
        terms: clique.iter().map(|&column| (column, 1)).collect(),
        span: Span::at_most(1),
    }
}

/// At most `most` cliques that the relaxation's values violate, the most violated first.
pub async fn separate(relaxation: &Relaxation<'_>, most: usize, meter: &Meter) -> Vec<Cut> {
    let program = &relaxation.program;
    let free = relaxation.domain.columns(State::Free);
    let valued = free.map(|column| (column, relaxation.value(column)));
    // But for colors, a column at 1 has no neighbor above 0.
    let mut vertices = Vec::from_iter(valued.filter(|&(column, value)| {
        let has_colors = !program.colors.indexes(column).is_empty();
        value > NEARLY_WHOLE && (value < 1.0 - NEARLY_WHOLE || has_colors)
    }));
    vertices.arrange_by(|one, other| other.1.total_cmp(&one.1));
    vertices.truncate(MOST_CLIQUE_VERTICES);
    let edges = edges(program, &vertices, meter).await;

    let mut violated = Vec::new();
    let mut seen = HashSet::default();
    // The heaviest neighbor often leads only to a row that is there already, so others get a turn.
    let starts = (0..vertices.len()).flat_map(|seed| {
        edges[seed]
            .ones()
            .take(CLIQUE_TURNS)
            .map(move |second| (seed, second))
    });
    for (seed, second) in Vec::from_iter(starts) {
        let mut clique = vec![seed, second];
        let mut candidates = &edges[seed] & &edges[second];
        while let Some(next) = candidates.minimum() {
            clique.push(next);
            candidates.intersect_with(&edges[next]);
        }
        clique.arrange();
        meter
            .spend(200 + clique.len() * (30 + vertices.len() / 32))
            .await;
        let sum: f64 = clique.iter().map(|&vertex| vertices[vertex].1).sum();
        if sum > 1.0 + LEAST_VIOLATION && seen.insert(clique.clone()) {
            violated.push((sum, clique));
        }
    }
    violated.arrange_by(|one, other| other.0.total_cmp(&one.0));

    let mut conflicts = Conflicts::new(program);
    let mut cuts = Vec::new();
    for (_, clique) in violated.into_iter().take(most) {
        let mut clique = Vec::from_iter(clique.into_iter().map(|vertex| vertices[vertex].0));
        let mut candidates = conflicts.common_neighbors(&clique);
        candidates.retain(|&column| relaxation.domain.is_free(column));
        candidates.arrange_by_key(|&column| -relaxation.proof.reduced_cost(column));
        candidates.drain(..candidates.len().saturating_sub(MOST_LIFTED));
        conflicts.extend(&mut clique, candidates);
        cuts.push(cut_of(&clique));
        meter.spend(std::mem::take(&mut conflicts.work)).await;
    }
    cuts
}

/// Per vertex: those that it conflicts with.
async fn edges(program: &Program, vertices: &[(usize, f64)], meter: &Meter) -> Vec<FixedBitSet> {
    let columns = vertices.iter().map(|vertex| vertex.0);
    let mut rows = Sparse::default();
    let mut colors = Sparse::default();
    for column in columns {
        rows.push_line(
            program
                .columns
                .line(column)
                .filter(|term| program.is_clique(term.0)),
        );
        colors.push_line(program.colors.line(column));
    }
    let in_row = rows.transposed(program.row_count());
    let in_palette = colors.transposed(program.palettes.len());
    let mut edges = Vec::new();
    for vertex in 0..vertices.len() {
        let mut neighbors = FixedBitSet::with_capacity(vertices.len());
        let mut work = 200;
        for (row, _) in rows.line(vertex) {
            work += 30 + 4 * in_row.indexes(row).len();
            in_row.line(row).for_each(|other| neighbors.insert(other.0));
        }
        for (palette, color) in colors.line(vertex) {
            work += 30 + 4 * in_palette.indexes(palette).len();
            let others = in_palette
                .line(palette)
                .filter(|other| clash(color, other.1));
            others.for_each(|other| neighbors.insert(other.0));
        }
        neighbors.remove(vertex);
        edges.push(neighbors);
        meter.spend(work).await;
    }
    edges
}
