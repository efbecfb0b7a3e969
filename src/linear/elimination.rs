//! Gauss-Jordan elimination modulo a small prime, over the rows whose sum is fixed.
//!
//! The matrix is never written out. What is kept is the transformation: for each row, its
//! multiplier in every equation, packed into words. A column's coefficients are then the sum of its
//! rows' vectors, so memory goes by the rows alone, however many columns there are.

use quadrille_base::task::{Hold, Meter};

use super::domain::State;
use super::program::Program;

/// The moduli that are tried, in order. Two residues of each must add up within four bits.
pub const PRIMES: [u8; 4] = [2, 3, 5, 7];
/// The most words of an elimination: large models refuted, against memory and cubic time.
const MOST_ELIMINATION_WORDS: usize = 1 << 23;

/// Arithmetic on the residues packed in a word: one bit each modulo 2, and otherwise four.
#[derive(Clone, Copy, Debug)]
struct Field {
    prime: u64,
    bits: usize,
}

impl Field {
    fn new(prime: u8) -> Field {
        debug_assert!(PRIMES.contains(&prime) && prime < 8);
        Field {
            prime: prime.into(),
            bits: if prime == 2 { 1 } else { 4 },
        }
    }

    fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline]
    fn get(self, vector: &[u64], index: usize) -> u64 {
        vector[index * self.bits / 64] >> (index * self.bits % 64) & self.mask()
    }

    fn set(self, vector: &mut [u64], index: usize, value: u64) {
        let word = &mut vector[index * self.bits / 64];
        let shift = index * self.bits % 64;
        *word = *word & !(self.mask() << shift) | value << shift;
    }

    #[inline]
    fn add(self, sum: &mut [u64], vector: &[u64], times: u64) {
        const ONES: u64 = u64::MAX / 15;
        for _ in 0..times {
            let pairs = sum.iter_mut().zip(vector);
            if self.prime == 2 {
                pairs.for_each(|(sum, word)| *sum ^= word);
                continue;
            }
            for (sum, word) in pairs {
                let plain = *sum + word;
                let high = (plain + (8 - self.prime) * ONES) & (8 * ONES);
                *sum = plain - ((high - (high >> 3)) & (self.prime * ONES));
            }
        }
    }

    /// The number that gives `product` when multiplied by `factor`, which is not zero.
    fn divide(self, product: u64, factor: u64) -> u64 {
        (0..self.prime)
            .find(|quotient| quotient * factor % self.prime == product)
            .expect("the modulus is prime")
    }
}

/// The equations of a program in reduced echelon form.
#[derive(Debug)]
pub struct Echelon<'a> {
    field: Field,
    words: usize,
    /// Per row of the program: its place among the exact ones.
    places: Vec<Option<usize>>,
    /// Per exact row: its multiplier in each equation.
    multipliers: Vec<u64>,
    /// Per equation: the column that it was solved for.
    pivots: Vec<Option<usize>>,
    /// Residues, one for each equation: all ones if it has no pivot; not zero if it has a column
    /// besides its pivot; and its right-hand side.
    unused: Vec<u64>,
    shared: Vec<u64>,
    sides: Vec<u64>,
    _memory: Hold<'a>,
}

impl<'a> Echelon<'a> {
    /// Eliminates the free columns. Gives nothing if the program is too large.
    pub async fn new(
        program: &Program,
        states: &[State],
        prime: u8,
        meter: &'a Meter,
    ) -> Option<Echelon<'a>> {
        let mut echelon = Echelon::identity(program, Field::new(prime), meter)?;
        let field = echelon.field;
        let words = echelon.words;
        let mut rest = Vec::from_iter(program.spans.iter().map(|span| span.lower));
        let mut vector = vec![0; words];
        for (column, state) in states.iter().enumerate() {
            let terms = program.columns.line(column);
            let mut work = (terms.len() + 2) * (12 + words * field.bits.min(2));
            match state {
                State::Dead => {}
                State::Taken => terms.for_each(|(row, weight)| rest[row] -= i128::from(weight)),
                State::Free => {
                    echelon.transform(terms, &mut vector);
                    work += echelon.eliminate(column, &mut vector);
                }
            }
            meter.spend(work).await;
        }
        let residues = rest.iter().map(|rest| rest.rem_euclid(prime.into()) as u64);
        echelon.transform(residues.enumerate(), &mut vector);
        echelon.sides = vector;
        Some(echelon)
    }

    fn identity(program: &Program, field: Field, meter: &'a Meter) -> Option<Echelon<'a>> {
        let mut next = 0..;
        let places = program.spans.iter();
        let places = places.map(|span| span.is_exact().then(|| next.next()).flatten());
        let places = Vec::from_iter(places);
        let count = next.start;
        let words = (count * field.bits).div_ceil(64);
        let size = count.checked_mul(words);
        let size = size.filter(|&size| size <= MOST_ELIMINATION_WORDS)?;
        let memory = meter.hold(8 * size)?;
        meter.book(4 * size);
        let mut multipliers = vec![0; size];
        let mut unused = vec![0; words];
        for place in 0..count {
            field.set(&mut multipliers[place * words..], place, 1);
            field.set(&mut unused, place, field.mask());
        }
        Some(Echelon {
            field,
            words,
            places,
            multipliers,
            pivots: vec![None; count],
            unused,
            shared: vec![0; words],
            sides: Vec::new(),
            _memory: memory,
        })
    }

    /// Gives `vector` the coefficient in each equation of a column with these weights in the rows.
    fn transform(&self, terms: impl Iterator<Item = (usize, u64)>, vector: &mut [u64]) {
        let prime = self.field.prime;
        vector.fill(0);
        for (row, weight) in terms {
            if let Some(place) = self.places[row] {
                let times = if weight < prime {
                    weight
                } else {
                    weight % prime
                };
                let multipliers = &self.multipliers[place * self.words..];
                self.field.add(vector, multipliers, times);
            }
        }
    }

    /// Solves an unused equation for a column, if one has it. Returns the work.
    fn eliminate(&mut self, column: usize, vector: &mut [u64]) -> usize {
        let field = self.field;
        let Some(word) = (0..self.words).find(|&word| vector[word] & self.unused[word] != 0) else {
            let pairs = self.shared.iter_mut().zip(vector);
            pairs.for_each(|(shared, word)| *shared |= *word);
            return 0;
        };
        let bit = (vector[word] & self.unused[word]).trailing_zeros() as usize;
        let equation = (64 * word + bit) / field.bits;
        self.pivots[equation] = Some(column);
        field.set(&mut self.unused, equation, 0);

        // Taking this vector off once leaves a 1 in the equation and nothing elsewhere.
        let pivot = field.get(vector, equation);
        field.set(vector, equation, pivot - 1);
        let minus_inverse = field.divide(field.prime - 1, pivot);
        let mut work = 4 * self.pivots.len();
        for multipliers in self.multipliers.chunks_exact_mut(self.words) {
            let multiplier = field.get(multipliers, equation);
            if multiplier != 0 {
                let times = multiplier * minus_inverse % field.prime;
                field.add(multipliers, vector, times);
                work += 25 + times as usize * self.words * field.bits.min(2);
            }
        }
        work
    }

    /// The equations that have no columns left, each with its right-hand side.
    pub fn empty_equations(&self) -> impl Iterator<Item = (usize, u8)> {
        (0..self.pivots.len())
            .filter(|&equation| self.pivots[equation].is_none())
            .map(|equation| (equation, self.field.get(&self.sides, equation) as u8))
    }

    /// The columns that an equation has by themselves, each with the residue that it must have.
    pub fn fixed_columns(&self) -> impl Iterator<Item = (usize, u8)> {
        (0..self.pivots.len())
            .filter(|&equation| self.field.get(&self.shared, equation) == 0)
            .filter_map(|equation| {
                let side = self.field.get(&self.sides, equation);
                Some((self.pivots[equation]?, side as u8))
            })
    }

    /// Per row of the program: its multiplier in an equation.
    pub fn multipliers(&self, equation: usize) -> Vec<u8> {
        let at = |place: usize| {
            let multipliers = &self.multipliers[place * self.words..];
            self.field.get(multipliers, equation) as u8
        };
        Vec::from_iter(self.places.iter().map(|place| place.map_or(0, at)))
    }
}
