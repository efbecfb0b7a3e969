//! Bounds by a sequential counter (Sinz, CP 2005), which holds a sum in unary. Unit propagation on
//! it misses nothing, but its size grows with the bounds.

use super::formula::{FALSE, Formula, TRUE, Term};
use crate::format::error::ExportError;

/// Bytes of text for one cell of a counter, at least.
const CELL_BYTES: usize = 64;

/// Requires that the terms add up to at least `lower`, and to at most `upper` if there is one. The
/// counter goes as far as `height`, which is `upper`, or else all that can be had of `lower`.
pub(super) fn bound(
    formula: &mut Formula,
    terms: &[Term],
    lower: usize,
    upper: Option<usize>,
    height: usize,
) -> Result<(), ExportError> {
    formula.make_room(
        terms
            .len()
            .saturating_mul(height.saturating_mul(CELL_BYTES)),
    )?;
    // `at_least[k]` says that the terms so far add up to k or more.
    let mut at_least = vec![FALSE; height + 1];
    at_least[0] = TRUE;
    let mut reach = 0;
    for &Term { literal, weight } in terms {
        if let Some(upper) = upper {
            let no_room = at_least[(upper + 1).saturating_sub(weight)];
            formula.clause(&[-literal, -no_room]);
        }
        reach = height.min(weight.saturating_add(reach));
        for count in (1..=reach).rev() {
            let now = formula.variable();
            let before = at_least[count];
            let nearly = at_least[count.saturating_sub(weight)];
            formula.clause(&[-before, now]);
            formula.clause(&[-nearly, -literal, now]);
            formula.clause(&[-now, before, literal]);
            formula.clause(&[-now, nearly]);
            at_least[count] = now;
        }
    }
    if lower > 1 {
        formula.clause(&[*at_least.get(lower).unwrap_or(&FALSE)]);
    }
    Ok(())
}
