//! The facet of a small knapsack that some fractions are farthest beyond.
//!
//! Fractions are a mixture of sets that fit exactly if they can be made of such sets with shares
//! that add up to at most 1. The least such total is a small linear program, with a column for each
//! set. Its prices are the facet, and the set that is worth most by them is the next column (Boyd,
//! 1994; Kaparis and Letchford, 2010). The result only proposes scores, and is not trusted.

use quadrille_base::Sort;

/// Pivots for each term before the prices are taken as they are: true facets, against the time.
const FACET_PIVOTS_PER_TERM: usize = 6;
/// Nodes of one search for a set that fits: the dearest set, against the time.
const FACET_SEARCH_NODES: usize = 2000;
/// The most that prices are multiplied by to make them whole: exact scores, against small ones.
const LARGEST_FACET_SCALE: i128 = 30;

/// Differences below this are rounding errors.
const TOLERANCE: f64 = 1e-7;

/// Small whole scores, by which the fractions seem to beat every set that fits in `room`. A term is
/// a weight, at most the room, and a fraction. There are at most 64.
pub(super) fn scores(terms: &[(i128, f64)], room: i128, work: &mut usize) -> Option<Vec<i128>> {
    let prices = prices(terms, room, work)?;
    let miss = |scale: i128| {
        let scaled = prices.iter().map(|price| price * scale as f64);
        scaled
            .map(|score| (score - score.round()).abs())
            .fold(0.0, f64::max)
    };
    let scale = (1..LARGEST_FACET_SCALE).find(|&scale| miss(scale) < 1e-4);
    let scale = scale.unwrap_or(LARGEST_FACET_SCALE) as f64;
    Some(
        prices
            .iter()
            .map(|price| (price * scale).round() as i128)
            .collect(),
    )
}

/// The revised simplex method, from the basis of the sets of one term.
fn prices(terms: &[(i128, f64)], room: i128, work: &mut usize) -> Option<Vec<f64>> {
    let size = terms.len();
    let unit = |row: usize| Vec::from_iter((0..size).map(|column| f64::from(row == column)));
    let mut inverse = Vec::from_iter((0..size).map(unit));
    let mut shares = Vec::from_iter(terms.iter().map(|term| term.1));
    let mut prices = vec![1.0; size];
    for _ in 0..FACET_PIVOTS_PER_TERM * size {
        if shares.iter().sum::<f64>() < 1.0 + 1e-4 {
            return None;
        }
        let (set, worth) = Packer::dearest(terms, &prices, room, work);
        if worth < 1.0 + TOLERANCE {
            break;
        }
        let of_set = |row: &Vec<f64>| -> f64 {
            (0..size)
                .filter(|term| set >> term & 1 == 1)
                .map(|term| row[term])
                .sum()
        };
        let column = Vec::from_iter(inverse.iter().map(of_set));
        let ratio = |row: usize| shares[row] / column[row];
        let rows = (0..size).filter(|&row| column[row] > TOLERANCE);
        let leaving = rows.min_by(|&one, &other| ratio(one).total_cmp(&ratio(other)))?;
        let step = ratio(leaving);
        let pivot_row = Vec::from_iter(inverse[leaving].iter().map(|by| by / column[leaving]));
        let lines = inverse.iter_mut().zip(column.iter().copied());
        for (line, factor) in lines.chain([(&mut prices, worth - 1.0)]) {
            line.iter_mut()
                .zip(&pivot_row)
                .for_each(|(entry, by)| *entry -= factor * by);
        }
        shares
            .iter_mut()
            .zip(&column)
            .for_each(|(share, by)| *share -= step * by);
        inverse[leaving] = pivot_row;
        shares[leaving] = step;
        *work += 500 + 4 * size * size;
    }
    Some(prices.into_iter().map(|price| price.max(0.0)).collect())
}

/// A branch and bound for the set that fits and is worth most.
struct Packer {
    /// Each term's place, weight and price, by falling price for its weight.
    terms: Vec<(usize, f64, f64)>,
    best: (u64, f64),
    nodes: usize,
}

impl Packer {
    fn dearest(terms: &[(i128, f64)], prices: &[f64], room: i128, work: &mut usize) -> (u64, f64) {
        let priced = (0..terms.len()).filter(|&place| prices[place] > TOLERANCE);
        let priced = priced.map(|place| (place, terms[place].0 as f64, prices[place]));
        let mut packer = Packer {
            terms: priced.collect(),
            best: (0, 1.0),
            nodes: 0,
        };
        packer
            .terms
            .arrange_by(|one, other| (other.2 / other.1).total_cmp(&(one.2 / one.1)));
        packer.extend(0, (0, 0.0), room as f64);
        *work += 50 * terms.len() + 30 * packer.nodes;
        packer.best
    }

    fn extend(&mut self, first: usize, (set, worth): (u64, f64), room: f64) {
        if worth > self.best.1 {
            self.best = (set, worth);
        }
        for next in first..self.terms.len() {
            self.nodes += 1;
            let is_hopeless = worth + self.most_within(next, room) < self.best.1 + TOLERANCE;
            if is_hopeless || self.nodes > FACET_SEARCH_NODES {
                return;
            }
            let (place, weight, price) = self.terms[next];
            if weight <= room {
                self.extend(next + 1, (set | 1 << place, worth + price), room - weight);
            }
        }
    }

    /// What the terms from `first` on are worth, if the last may be cut to fit.
    fn most_within(&self, first: usize, mut room: f64) -> f64 {
        let mut worth = 0.0;
        for &(_, weight, price) in &self.terms[first..] {
            if weight > room {
                return worth + price * room / weight;
            }
            room -= weight;
            worth += price;
        }
        worth
    }
}

#[test]
fn fractions_beyond_a_facet_give_its_scores_and_a_mixture_gives_none() {
    // Either the heavy term fits, or two of the light ones.
    let terms = |values: [f64; 4]| Vec::from_iter([9, 4, 4, 4].into_iter().zip(values));
    let beyond = scores(&terms([0.5, 0.4, 0.4, 0.4]), 11, &mut 0);
    assert_eq!(beyond, Some(vec![2, 1, 1, 1]));
    assert_eq!(scores(&terms([0.4, 0.4, 0.4, 0.4]), 11, &mut 0), None);
}
