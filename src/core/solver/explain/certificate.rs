//! An argument that there is no solution, which can be checked by adding up.

use fixedbitset::FixedBitSet;
use quadrille_base::{Choice, Declared, Item, Limits, OptionId, clock};
use quadrille_linear::certificate::{self, Refutation};
use quadrille_linear::program::{Program, Span};
use quadrille_linear::sparse::Sparse;
use quadrille_search::Settings;

/// An argument by counting or by parity that there is no solution, from
/// [`Explanation::certificate`](super::Explanation::certificate).
///
/// Some items are worth [points](Self::points), and an option *scores* the points of the items that
/// it covers, times their weights. An entry with a color scores nothing. Forbidden options are left
/// out.
///
/// - With no [modulus](Self::modulus), the items' bounds make every solution score at least what is
///   [needed](Self::needed). No option scores above zero but the [exceptions](Self::exceptions), so
///   no more is [available](Self::available) than they score, and that is less.
/// - With one, every solution scores exactly what is needed. Each option but the exceptions scores
///   a multiple of the modulus, and what is needed less what is available is no such multiple.
///
/// ```
/// let mut builder = quadrille::Model::builder();
/// let people = builder.primaries(3);
/// for (one, other) in [(0, 1), (1, 2), (0, 2)] {
///     builder.option((), [people[one], people[other]]);
/// }
/// let explanation = builder.build()?.solver().explain()?.expect("three cannot pair up");
///
/// let certificate = explanation.certificate().expect("three is odd");
/// assert_eq!(certificate.modulus(), Some(2));
/// assert_eq!(certificate.needed(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    modulus: Option<u32>,
    points: Vec<(Item, i64)>,
    needed: i128,
    exceptions: Vec<OptionId>,
    available: i128,
}

impl Certificate {
    /// The prime that scores are divided by, if the argument is about remainders.
    pub fn modulus(&self) -> Option<u32> {
        self.modulus
    }

    /// The items whose points are not zero, in the model's order.
    pub fn points(&self) -> &[(Item, i64)] {
        &self.points
    }

    /// The sum of each item's points times its lower bound, or times its upper bound if they are
    /// negative. A secondary item's bounds are 0 and 1.
    pub fn needed(&self) -> i128 {
        self.needed
    }

    /// The required options that count in the argument and, if there is no modulus, all others that
    /// score above zero.
    pub fn exceptions(&self) -> &[OptionId] {
        &self.exceptions
    }

    /// What the exceptions score together.
    pub fn available(&self) -> i128 {
        self.available
    }

    /// Looks for one among the `kept` primary items and the secondary ones, for about `work` and
    /// within the limits.
    pub(super) fn find(
        declared: &Declared,
        kept: &FixedBitSet,
        assumptions: Vec<Choice>,
        settings: &Settings,
        limits: &Limits,
        work: u64,
    ) -> Option<Certificate> {
        let mut task = certificate::search(program_of(declared, kept), assumptions, work);
        while limits.check(0).is_ok() && task.meter().spent() / 2 < work {
            clock::charge(settings.pace.slice);
            if let Some(refutation) = task.resume(settings.pace.slice, settings.memory) {
                return refutation.map(|refutation| Certificate::new(declared, refutation));
            }
        }
        None
    }

    fn new(declared: &Declared, refutation: Refutation) -> Certificate {
        let points = (0..).zip(refutation.multipliers).filter(|pair| pair.1 != 0);
        let points = points.map(|(index, points)| (declared.item(index), points));
        let exceptions = refutation.exceptions.into_iter().map(OptionId::from_index);
        Certificate {
            modulus: refutation.modulus.map(u32::from),
            points: points.collect(),
            needed: refutation.needed,
            exceptions: exceptions.collect(),
            available: refutation.available,
        }
    }
}

/// A row for each item, with the bounds that its author gave it. That of a dropped item is empty.
fn program_of(declared: &Declared, kept: &FixedBitSet) -> Program {
    let is_heeded = |item: usize| declared.bounds[item].is_none() || kept.contains(item);
    let mut columns = Sparse::default();
    let mut totals = vec![0; declared.bounds.len()];
    for option in (0..declared.ends.len()).map(OptionId::from_index) {
        for entry in declared.entries(option) {
            let item = entry.item().index();
            if is_heeded(item) && entry.color().is_none() {
                columns.push(item, entry.weight() as u64);
                totals[item] += entry.weight() as i128;
            }
        }
        columns.end_line();
    }
    let span = |(item, bounds): (usize, &Option<(usize, usize)>)| match *bounds {
        // An upper bound out of reach is brought nearer, and gets no points.
        Some((lower, upper)) if is_heeded(item) => {
            let upper = if upper == usize::MAX {
                i128::MAX
            } else {
                upper as i128
            };
            Span {
                lower: lower as i128,
                upper: upper.min((lower as i128).max(totals[item]) + 1),
            }
        }
        _ => Span::at_most(1),
    };
    let spans = declared.bounds.iter().enumerate().map(span).collect();
    Program::from_columns(&columns, spans).index()
}
