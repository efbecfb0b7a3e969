//! A search for a solution by reflections (Douglas and Rachford; Elser, 2017).
//!
//! Each row has its own copy of each of its columns. One projection rounds the copies so that their row
//! holds, and the other sets the copies of a column to their mean. Reflecting in both, again and again,
//! comes to rest only at a solution. It does well on tight packings, whose rows must all move together.
//! It knows nothing of weights or colors, and its result is checked.

use quadrille_base::task::Meter;

use super::program::Program;

#[derive(Debug)]
pub struct Reflections<'a> {
    program: &'a Program,
    /// Per entry, row by row.
    copies: Vec<f32>,
    /// Per row: the least copy that is rounded up.
    thresholds: Vec<f32>,
    /// Per column: the mean of its reflected copies.
    means: Vec<f32>,
    sorted: Vec<f32>,
}

impl<'a> Reflections<'a> {
    /// Gives nothing if there are weights.
    pub fn new(program: &'a Program, seed: u64) -> Option<Reflections<'a>> {
        let mut random = fastrand::Rng::with_seed(seed);
        let weights = (0..program.row_count()).flat_map(|row| program.rows.values(row));
        let copies = weights.map(|&weight| (weight == 1).then(|| random.f32() / 2.0));
        Some(Reflections {
            program,
            copies: copies.collect::<Option<_>>()?,
            thresholds: vec![0.5; program.row_count()],
            means: vec![0.0; program.column_count()],
            sorted: Vec::new(),
        })
    }

    /// The options of a solution, if it comes to one before the meter reads `deadline`.
    pub async fn run(&mut self, deadline: u64, meter: &Meter) -> Option<Vec<u32>> {
        while meter.spent() < deadline {
            meter
                .spend(8 * self.program.size() + 20 * self.thresholds.len())
                .await;
            self.reflect();
            if self.advance() {
                let chosen =
                    Vec::from_iter((0..self.means.len()).filter(|&it| self.means[it] > 0.5));
                return self
                    .program
                    .accepts(&chosen)
                    .then(|| self.program.solution(&chosen));
            }
        }
        None
    }

    fn reflect(&mut self) {
        self.means.fill(0.0);
        let mut rest = &self.copies[..];
        for (row, threshold) in self.thresholds.iter_mut().enumerate() {
            let (columns, span) = (self.program.rows.indexes(row), self.program.spans[row]);
            let copies = rest
                .split_off(..columns.len())
                .expect("each entry has a copy");
            let count = copies.iter().filter(|&&it| it >= 0.5).count();
            *threshold = match (count as i128).max(span.lower).min(span.upper) as usize {
                wanted if wanted == count || wanted > copies.len() => 0.5,
                0 => f32::INFINITY,
                1 => copies
                    .iter()
                    .fold(f32::MIN, |most, &it| if it > most { it } else { most }),
                wanted => {
                    copies.clone_into(&mut self.sorted);
                    *self
                        .sorted
                        .select_nth_unstable_by(wanted - 1, |one, other| other.total_cmp(one))
                        .1
                }
            };
            for (&column, &copy) in columns.iter().zip(copies) {
                self.means[column as usize] += f32::from(2 * u8::from(copy >= *threshold)) - copy;
            }
        }
        for (column, mean) in self.means.iter_mut().enumerate() {
            *mean /= self.program.columns.indexes(column).len().max(1) as f32;
        }
    }

    /// Moves each copy by the distance between its two projections. Says whether the rounded means are a solution.
    fn advance(&mut self) -> bool {
        let mut is_solution = true;
        let mut rest = &mut self.copies[..];
        for (row, &threshold) in self.thresholds.iter().enumerate() {
            let (columns, span) = (self.program.rows.indexes(row), self.program.spans[row]);
            let copies = rest
                .split_off_mut(..columns.len())
                .expect("each entry has a copy");
            let mut count = 0;
            for (&column, copy) in columns.iter().zip(copies) {
                let mean = self.means[column as usize];
                *copy += mean - f32::from(*copy >= threshold);
                count += u32::from(mean > 0.5);
            }
            is_solution &= (span.lower..=span.upper).contains(&count.into());
        }
        is_solution
    }
}
