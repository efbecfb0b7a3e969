//! What a cube will take, by Knuth's random probes, and where its sides are best parted.
//!
//! Parts of equal size have the smallest tables, but a key then has the most pairs of lists, each
//! too short to repay the look-up.

use super::halves::{Cell, Halves};
use super::table::{self, binomial};
use super::{MOST_KEY_WORK, sieve};

/// Probes of an estimate: a sure forecast, against the time to make it.
pub(super) const PROBES: usize = 16;

/// The masks of a table at which reading it takes twice the work, for want of cache.
const CACHED_MASKS: f64 = 1e6;

/// How many times its estimate a table must have room for: giving up late, against too soon.
const MARGIN: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub work: f64,
    /// The masks of both sides of a key.
    pub masks: f64,
    /// Per side: the rows of its larger part.
    pub(super) cuts: [usize; 2],
}

impl Outlook {
    /// That of the quickest way whose tables have at most `room` masks, unless it is too large.
    pub fn of(halves: &Halves, room: usize) -> Option<Outlook> {
        let keys = halves.key_count() as f64;
        let [left, right] = [0, 1].map(|side| of_side(halves, halves.side(side), room as f64));
        let (left, right) = (left?, right?);
        let (fewer, more) = (left.masks.min(right.masks), left.masks.max(right.masks));
        let sieving = sieve::work(fewer, more, sieve::chunks_for(halves.shared));
        (MARGIN * MARGIN * sieving < MOST_KEY_WORK as f64).then_some(Outlook {
            work: left.work + right.work + keys * sieving,
            masks: fewer + more,
            cuts: [left.cut, right.cut],
        })
    }
}

struct Side {
    work: f64,
    masks: f64,
    cut: usize,
}

fn of_side(halves: &Halves, rows: &[Vec<Cell>], room: f64) -> Option<Side> {
    let sets = |size: usize| binomial(halves.columns(), size) as f64;
    let (firsts, lasts) = (ways(rows.iter()), ways(rows.iter().rev()));
    let making = |ways: &[f64]| -> f64 {
        let of_size = |size| table::work(sets(size), sets(size) * size as f64, 4.0 * ways[size]);
        (1..ways.len()).map(of_size).sum()
    };
    let keys = halves.key_count() as f64;
    let side = |cut: usize| {
        let rest = rows.len() - cut;
        let lists = keys * binomial(rows.len(), cut) as f64;
        let pairs = lists * firsts[cut] / sets(cut) * lasts[rest] / sets(rest);
        let gathering = table::work(keys, lists, pairs * (1.0 + firsts[cut] / CACHED_MASKS));
        Side {
            work: making(&firsts[..=cut]) + making(&lasts[..=rest]) + gathering,
            masks: firsts[rows.len()] / sets(rows.len()),
            cut,
        }
    };
    let fits = |&cut: &usize| (0..=cut).all(|size| (MARGIN * firsts[size]).max(sets(size)) < room);
    let cuts = (rows.len().div_ceil(2)..=rows.len()).filter(fits);
    cuts.map(side).min_by(|a, b| a.work.total_cmp(&b.work))
}

/// Per number of these rows, from none: about how many ways there are to fill the first so many.
fn ways<'a>(rows: impl ExactSizeIterator<Item = &'a Vec<Cell>> + Clone) -> Vec<f64> {
    let mut random = 0u32;
    let mut means = vec![0.0; rows.len() + 1];
    means[0] = 1.0;
    let mut fitting = Vec::<&Cell>::new();
    for _ in 0..PROBES {
        let (mut columns, mut mask, mut ways) = (0u32, 0, 1.0);
        for (row, mean) in rows.clone().zip(&mut means[1..]) {
            let fits = |cell: &&Cell| (columns >> cell.column & 1 == 0) & (mask & cell.mask == 0);
            fitting.clear();
            fitting.extend(row.iter().filter(fits));
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let Some(cell) = fitting.get(((random >> 16) as usize * fitting.len()) >> 16) else {
                break;
            };
            columns |= 1 << cell.column;
            mask |= cell.mask;
            ways *= fitting.len() as f64;
            *mean += ways / PROBES as f64;
        }
    }
    means
}
