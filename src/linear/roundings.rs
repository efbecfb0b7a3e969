//! Cuts from sums of rows: *zero-half* cuts (Caprara and Fischetti, 1996) and Gomory's (1960).
//!
//! Each tight row gets a whole multiplier, and the sum is divided and rounded as a knapsack is. For the
//! first kind the divisor is 2, and elimination finds sums in which every fraction has an even weight.
//! For the second, the multipliers are those that the basis gives a fraction. Only they are guessed
//! in floating point: the cut follows from them in integers.

use quadrille_base::task::Meter;
use quadrille_base::{Sort, common_divisor};

use super::covers::rounded;
use super::domain::State;
use super::elimination::Echelon;
use super::program::{Cut, Program, Span};
use super::relaxation::{NEARLY_WHOLE, Relaxation};
use super::sparse::Sparse;

/// The divisor of Gomory's cuts: truer multipliers, against large weights.
const GOMORY_DIVISOR: i128 = 5040;
/// The sums of each kind that are tried in a round: cuts found, against the time.
const MOST_SUMS: usize = 40;
/// The distance by which a cut must miss the values: a tighter bound, against slower pivots.
const LEAST_EFFICACY: f64 = 0.01;

pub async fn separate(relaxation: &mut Relaxation<'_>, meter: &Meter) -> Vec<Cut> {
    let program = &relaxation.program;
    let values = Vec::from_iter((0..program.column_count()).map(|it| relaxation.value(it)));
    let sides = Vec::from_iter((0..program.row_count()).map(|row| {
        let sum: f64 = program
            .rows
            .line(row)
            .map(|it| values[it.0] * it.1 as f64)
            .sum();
        let Span { lower, upper } = program.spans[row];
        let is_light = program.totals[row] < 1 << 40;
        [upper, lower]
            .into_iter()
            .find(|&side| is_light && (sum - side as f64).abs() < NEARLY_WHOLE)
    }));
    meter.spend(8 * program.size()).await;
    let mut fractions = relaxation.fractions();
    let mut sums = even_sums(program, &fractions, &values, &sides, meter)
        .await
        .unwrap_or_default();
    fractions.arrange_by_key(|it| (it.1 - 0.5).abs().to_bits());
    for &(column, _) in fractions.iter().take(MOST_SUMS) {
        let multipliers = relaxation.inverse_row(column).into_iter();
        let whole =
            multipliers.map(|it| (it.rem_euclid(1.0) * GOMORY_DIVISOR as f64).round() as i128);
        sums.push((GOMORY_DIVISOR, whole.collect()));
    }
    let (program, mut cuts) = (&relaxation.program, Vec::new());
    for (divisor, multipliers) in sums {
        let mut work = 30 * (program.column_count() + program.row_count());
        let cut = rounding(program, &values, &sides, divisor, &multipliers, &mut work);
        cuts.extend(cut.filter(|it| it.0 > LEAST_EFFICACY));
        meter.spend(work).await;
    }
    // A round may make the program only a little larger.
    cuts.arrange_by_key(|it| !it.0.to_bits());
    let mut room = 1000 + program.size() / 10;
    let fits = |cut: &Cut| {
        room.checked_sub(cut.terms.len())
            .map(|left| room = left)
            .is_some()
    };
    cuts.into_iter().map(|it| it.1).filter(fits).collect()
}

/// Sets of tight rows whose sum is even at each fraction and odd at its side, the smallest first.
async fn even_sums(
    program: &Program,
    fractions: &[(usize, f64)],
    values: &[f64],
    sides: &[Option<i128>],
    meter: &Meter,
) -> Option<Vec<(i128, Vec<i128>)>> {
    let mut spans = vec![Span::at_most(1); program.row_count()];
    let mut columns = Sparse::default();
    for &(column, _) in fractions {
        columns.push_line(program.columns.line(column));
        for (row, _) in program.columns.line(column) {
            if let (Some(side), false) = (sides[row], spans[row].is_exact()) {
                let whole = program
                    .rows
                    .line(row)
                    .filter(|it| values[it.0] >= 1.0 - NEARLY_WHOLE);
                let rest = side - whole.map(|it| i128::from(it.1)).sum::<i128>();
                spans[row] = Span {
                    lower: rest,
                    upper: rest,
                };
            }
        }
    }
    let system = Program::from_columns(&columns, spans).index();
    let echelon = Echelon::new(&system, &vec![State::Free; fractions.len()], 2, meter).await?;
    let odd = echelon
        .empty_equations()
        .filter(|it| it.1 == 1)
        .take(4 * MOST_SUMS);
    let mut sums = Vec::from_iter(odd.map(|it| echelon.multipliers(it.0)));
    meter.spend(10 * sums.len() * program.row_count()).await;
    sums.arrange_by_cached_key(|sum| sum.iter().filter(|&&it| it > 0).count());
    let widened = |sum: Vec<u8>| (2, sum.into_iter().map(i128::from).collect());
    Some(sums.into_iter().take(MOST_SUMS).map(widened).collect())
}

/// The mixed-integer rounding of a sum of tight rows, and how far the values are from obeying it.
/// Only the multipliers' residues count. Gives nothing if it cannot be said with weights of one sign.
fn rounding(
    program: &Program,
    values: &[f64],
    sides: &[Option<i128>],
    divisor: i128,
    multipliers: &[i128],
    work: &mut usize,
) -> Option<(f64, Cut)> {
    let mut weights = vec![0; values.len()];
    let mut room = 0;
    for (row, (multiplier, side)) in multipliers.iter().zip(sides).enumerate() {
        if let (Some(side), residue @ 1..) = (*side, multiplier.rem_euclid(divisor)) {
            let times = residue
                - if side == program.spans[row].upper {
                    0
                } else {
                    divisor
                };
            room += times * side;
            program
                .rows
                .line(row)
                .for_each(|it| weights[it.0] += times * i128::from(it.1));
            *work += 8 * program.rows.indexes(row).len();
        }
    }
    // A column that is nearly taken is counted from 1 downward.
    let is_in = |column: usize| values[column] > 0.5;
    room -= (0..values.len())
        .filter(|&it| is_in(it))
        .map(|it| weights[it])
        .sum::<i128>();
    let remainder = room.rem_euclid(divisor);
    let round = |weight| rounded(weight, divisor, remainder);
    let mut most = round(room);
    let mut terms = Vec::new();
    for (column, &weight) in weights.iter().enumerate().filter(|it| *it.1 != 0) {
        let score = if is_in(column) {
            -round(-weight)
        } else {
            round(weight)
        };
        most += if is_in(column) { score } else { 0 };
        terms.extend((score != 0).then_some((column, score)));
        *work += 60;
    }
    let sign = terms.first()?.1.signum();
    let weight = |&(column, score): &(usize, i128)| {
        Some((column, u64::from(u32::try_from(sign * score).ok()?)))
    };
    let mut cut = terms.iter().map(weight).collect::<Option<Vec<_>>>()?;
    let reached: f64 = terms.iter().map(|it| it.1 as f64 * values[it.0]).sum();
    let length = terms
        .iter()
        .map(|it| (it.1 as f64).powi(2))
        .sum::<f64>()
        .sqrt();
    let common = common_divisor(cut.iter().map(|it| it.1));
    cut.iter_mut().for_each(|it| it.1 /= common);
    let side = most.div_euclid(common.into());
    let total = cut.iter().map(|it| i128::from(it.1)).sum();
    let span = if sign > 0 {
        Span::at_most(side)
    } else {
        Span {
            lower: -side,
            upper: total,
        }
    };
    let is_sane = (0..=total).contains(&(sign * side));
    is_sane.then_some(((reached - most as f64) / length, Cut { terms: cut, span }))
}
