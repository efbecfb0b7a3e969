//! A 0-1 linear program with positive coefficients, and colors.
//!
//! Colors are not linear. They are kept beside the rows as *palettes*, which propagation and
//! `Program::accepts` obey, and from which cliques are drawn as they are needed.

use quadrille_base::{Problem, Sort, UNCOLORED, common_divisor};

use super::sparse::Sparse;

/// Bytes that are set aside for each entry of a program.
pub(crate) const PROGRAM_BYTES: usize = 32;

/// The least and the most that a row's sum may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub lower: i128,
    pub upper: i128,
}

impl Span {
    pub const fn at_most(upper: i128) -> Span {
        Span { lower: 0, upper }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// The end at which `multiplier` times the sum is least.
    pub(crate) fn binding(self, multiplier: i128) -> i128 {
        if multiplier > 0 {
            self.lower
        } else {
            self.upper
        }
    }
}

/// A row that every solution obeys, by its columns and their weights.
#[derive(Clone, Debug)]
pub struct Cut {
    pub terms: Vec<(usize, u64)>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub rows: Sparse<u64>,
    /// Per row: its bounds, and a name that it keeps in the programs made from this one.
    pub spans: Vec<Span>,
    pub names: Vec<u32>,
    /// The name of the next new row.
    pub next_name: u32,
    /// Per secondary item that has colors: its columns, each with its color.
    pub palettes: Sparse<u32>,
    /// Per column: its option, in increasing order, and its cost.
    pub options: Vec<u32>,
    pub costs: Vec<i64>,
    /// The options that are taken and have no column any more, and their cost.
    pub taken: Vec<u32>,
    pub base_cost: i128,

    // `index` derives the rest.
    pub columns: Sparse<u64>,
    /// Per column: its palettes, each with its color there.
    pub colors: Sparse<u32>,
    /// Per row: its largest weight, and the sum of them all.
    pub heaviest: Vec<u64>,
    pub totals: Vec<i128>,
    /// Every sum of costs is a multiple of this, which is positive.
    pub granule: i128,
    /// The sum of the costs' magnitudes.
    pub total_cost: i128,
}

impl Program {
    /// A column for each option, a row for each item, and a palette for each that has colors.
    pub(crate) fn of(problem: &Problem, has_costs: bool) -> Program {
        let mut columns = Sparse::default();
        let mut colors = Sparse::default();
        let options = Vec::from_iter(0..problem.option_count() as u32);
        for &option in &options {
            for (item, weight) in problem.weighted_primaries(option) {
                columns.push(item as usize, weight);
            }
            for (item, color) in problem.secondaries(option) {
                if color == UNCOLORED {
                    columns.push(item as usize, 1);
                }
                if problem.palette[item as usize] > 0 {
                    colors.push(item as usize, color);
                }
            }
            columns.end_line();
            colors.end_line();
        }
        let limits = (0..problem.primary_count() as u32).map(|item| problem.limits(item));
        let primary_spans = limits.map(|limits| Span {
            lower: limits.lower as i128,
            upper: limits.upper as i128,
        });
        let mut spans = Vec::from_iter(primary_spans);
        spans.resize(problem.item_count(), Span::at_most(1));
        let mut program = Program::from_columns(&columns, spans);
        program.palettes = colors.transposed(problem.item_count());
        if has_costs {
            program.costs.clone_from(&problem.costs);
        }
        program.index()
    }

    /// A program with no costs and no colors, which is not yet indexed.
    pub fn from_columns(columns: &Sparse<u64>, spans: Vec<Span>) -> Program {
        Program {
            rows: columns.transposed(spans.len()),
            names: (0..spans.len() as u32).collect(),
            next_name: spans.len() as u32,
            spans,
            options: (0..columns.len() as u32).collect(),
            costs: vec![0; columns.len()],
            ..Program::default()
        }
    }

    /// Brings the derived fields up to date.
    pub fn index(mut self) -> Program {
        self.columns = self.rows.transposed(self.column_count());
        self.colors = self.palettes.transposed(self.column_count());
        let weights = (0..self.row_count()).map(|row| self.rows.values(row).iter().copied());
        self.heaviest = weights.clone().map(|row| row.max().unwrap_or(0)).collect();
        self.totals = weights.map(|row| row.map(i128::from).sum()).collect();
        let magnitudes = self.costs.iter().map(|cost| cost.unsigned_abs());
        self.granule = common_divisor(magnitudes.clone()).into();
        self.total_cost = magnitudes.map(i128::from).sum();
        self
    }

    /// The same program with those rows that `is_kept` picks, and then the cuts.
    pub(crate) fn with_rows(mut self, is_kept: impl Fn(usize) -> bool, cuts: &[Cut]) -> Program {
        let rows = std::mem::take(&mut self.rows);
        let spans = std::mem::take(&mut self.spans);
        let names = std::mem::take(&mut self.names);
        for row in (0..rows.len()).filter(|&row| is_kept(row)) {
            self.rows.push_line(rows.line(row));
            self.spans.push(spans[row]);
            self.names.push(names[row]);
        }
        for cut in cuts {
            let mut terms = cut.terms.clone();
            terms.arrange();
            self.rows.push_line(terms);
            self.spans.push(cut.span);
            self.names.push(self.next_name);
            self.next_name += 1;
        }
        self.index()
    }

    /// Adds a row in lowest terms, unless every choice of columns obeys it.
    pub(super) fn push_simplified(
        &mut self,
        name: u32,
        terms: &[(usize, u64)],
        lower: i128,
        upper: i128,
    ) {
        let total: i128 = terms.iter().map(|term| i128::from(term.1)).sum();
        if lower <= 0 && upper >= total {
            return;
        }
        let divisor = common_divisor(terms.iter().map(|term| term.1));
        if divisor == 1 {
            self.rows.push_line(terms.iter().copied());
        } else {
            let divided = terms.iter().map(|term| (term.0, term.1 / divisor));
            self.rows.push_line(divided);
        }
        let divisor = i128::from(divisor);
        self.spans.push(Span {
            lower: (lower.max(0) + divisor - 1) / divisor,
            upper: upper.min(total) / divisor,
        });
        self.names.push(name);
    }

    pub(crate) fn row_count(&self) -> usize {
        self.spans.len()
    }

    pub(crate) fn column_count(&self) -> usize {
        self.options.len()
    }

    /// Its entries, rows and columns together, which is what a pass over it takes.
    pub(crate) fn size(&self) -> usize {
        let entries = self.rows.entry_count() + self.palettes.entry_count();
        entries + self.row_count() + self.column_count()
    }

    /// Whether a row allows at most one of its columns, each of weight 1.
    pub(crate) fn is_clique(&self, row: usize) -> bool {
        self.spans[row].upper == 1 && self.heaviest[row] == 1
    }

    /// Whether a row takes exactly one of its columns.
    pub(crate) fn is_partition(&self, row: usize) -> bool {
        self.is_clique(row) && self.spans[row].lower == 1
    }

    pub(crate) fn column_of(&self, option: u32) -> Option<usize> {
        self.options.binary_search(&option).ok()
    }

    /// The most that the columns of a solution may cost, if the whole must be under `cutoff`.
    pub(crate) fn allowance(&self, cutoff: Option<i128>) -> i128 {
        let most = cutoff.map_or(i128::MAX, |cutoff| cutoff - 1 - self.base_cost);
        let most = most.clamp(-self.total_cost - 1, self.total_cost);
        most - most.rem_euclid(self.granule)
    }

    /// Whether these columns are a solution.
    pub(crate) fn accepts(&self, chosen: &[usize]) -> bool {
        let mut sums = vec![0; self.row_count()];
        let mut painted = vec![None; self.palettes.len()];
        for &column in chosen {
            for (row, weight) in self.columns.line(column) {
                sums[row] += i128::from(weight);
            }
            for (palette, color) in self.colors.line(column) {
                let before = painted[palette].replace(color);
                if before.is_some_and(|before| clash(before, color)) {
                    return false;
                }
            }
        }
        let is_within = |(sum, span): (&i128, &Span)| (span.lower..=span.upper).contains(sum);
        sums.iter().zip(&self.spans).all(is_within)
    }

    /// The options of the solution that has these columns.
    pub(crate) fn solution(&self, chosen: &[usize]) -> Vec<u32> {
        let options = chosen.iter().map(|&column| self.options[column]);
        options.chain(self.taken.iter().copied()).collect()
    }
}

/// Whether two columns with these colors in one palette exclude each other.
pub(super) fn clash(one: u32, other: u32) -> bool {
    one != other || one == UNCOLORED
}
