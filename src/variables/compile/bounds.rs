//! Linear forms of expressions, and the bounds that they give the unknowns before anything is built.

use quadrille_base::Budget;
use smallvec::SmallVec;

use super::Program;
use super::logic::FAR;
use super::store::Outcome;
use super::term::{MOST, clipped, divided, outside};
use crate::expr::{Expr, Op, Span};

/// Passes over the constraints: long chains of bounds, against bounds that creep for ever.
const PASSES: usize = 16;
/// Nodes that are looked at for one linear form, in which shared parts count each time.
const MOST_NODES: usize = 1 << 20;

#[derive(Default)]
pub struct Linear<'a> {
    /// In order, each once, with a coefficient that is not zero.
    pub unknowns: SmallVec<[(usize, i128); 4]>,
    /// The parts that are not linear, with their coefficients.
    pub others: Vec<(&'a Expr, i128)>,
    pub constant: i128,
}

impl<'a> Linear<'a> {
    /// The first expression less the second, if there is one. Gives nothing if that is too large.
    pub fn new(program: &Program, sides: &'a [Expr]) -> Option<Linear<'a>> {
        let mut linear = Linear::default();
        let mut pending = SmallVec::<[_; 8]>::from_iter(sides.iter().zip([1, -1i128]));
        for _ in 0..MOST_NODES {
            let Some((expr, factor)) = pending.pop() else {
                linear.unknowns.sort_unstable();
                linear.unknowns.dedup_by(|next, last| {
                    last.1 += if next.0 == last.0 { next.1 } else { 0 };
                    next.0 == last.0
                });
                linear.unknowns.retain(|it| it.1 != 0);
                let is_small = |it: &i128| it.abs() <= MOST;
                let is_small =
                    is_small(&linear.constant) && linear.unknowns.iter().all(|it| is_small(&it.1));
                return is_small.then_some(linear);
            };
            let scaled = |by: i128| Some(factor * by).filter(|it| it.abs() <= MOST);
            let args = &expr.0.args;
            let number = |at: usize| match args[at].0.op {
                Op::Number(number) => Some((&args[1 - at], number)),
                _ => None,
            };
            match &expr.0.op {
                Op::Number(number) => linear.constant += scaled(*number)?,
                Op::Sum => pending.extend(args.iter().map(|arg| (arg, factor))),
                Op::Defined(_) => pending.push((&args[0], factor)),
                Op::Product => match number(0).or_else(|| number(1)) {
                    Some((other, by)) => pending.push((other, scaled(by)?)),
                    None => linear.others.push((expr, factor)),
                },
                op @ (Op::Variable(_) | Op::Integer(_)) => {
                    let index = program
                        .index(op)
                        .filter(|&it| program.unknowns[it].is_numeric)?;
                    linear.unknowns.push((index, factor));
                }
                _ => linear.others.push((expr, factor)),
            }
        }
        None
    }
}

/// Per unknown: the values that the linear conditions leave it.
pub fn domains(
    program: &Program,
    conditions: &[&Expr],
    budget: &mut Budget,
) -> Outcome<Vec<Vec<Span>>> {
    let mut domains = Vec::from_iter(program.unknowns.iter().map(|it| it.domain.clone()));
    let mut rows = Vec::new();
    for &condition in conditions {
        budget.spend(500)?;
        let is_negated = matches!(condition.0.op, Op::Not);
        let node = if is_negated {
            &condition.0.args[0].0
        } else {
            &condition.0
        };
        let spans = match (&node.op, is_negated) {
            (Op::Equal, false) => vec![(0, 0)],
            (Op::AtMost, false) => vec![(-FAR, 0)],
            (Op::AtMost, true) => vec![(1, FAR)],
            (Op::Within(spans), false) if !spans.is_empty() => spans.clone(),
            _ => continue,
        };
        let Some(linear) = Linear::new(program, &node.args).filter(|it| it.others.is_empty())
        else {
            continue;
        };
        if let (Op::Within(_), Some(index)) = (&node.op, program.index(&node.args[0].0.op))
            && !matches!(node.args[0].0.op, Op::Lookup(..))
        {
            let mut barred = outside(&domains[index], (-FAR, FAR));
            barred.extend(outside(&spans, (-FAR, FAR)));
            domains[index] = outside(&crate::expr::merged(barred), (-FAR, FAR));
        }
        for (sign, limit) in [(1, spans[spans.len() - 1].1), (-1, -spans[0].0)] {
            let terms = linear
                .unknowns
                .iter()
                .map(|&(index, factor)| (index, sign * factor));
            if limit < MOST {
                rows.push((Vec::from_iter(terms), limit - sign * linear.constant));
            }
        }
    }
    let hull = |domain: &Vec<Span>| {
        domain
            .first()
            .zip(domain.last())
            .map_or((0, 0), |it| (it.0.0, it.1.1))
    };
    let mut bounds = Vec::from_iter(domains.iter().map(hull));
    let mut sources = vec![None; 2 * bounds.len()];
    for _ in 0..PASSES {
        let before = bounds.clone();
        for (terms, limit) in &rows {
            budget.spend(20 * terms.len())?;
            tighten(&mut bounds, &mut sources, terms, *limit);
        }
        rows.reverse();
        if bounds == before {
            break;
        }
    }
    if let Some(bound) = on_cycle(&sources) {
        bounds[bound / 2] = (1, 0);
    }
    let narrowed = |(domain, bounds): (&Vec<Span>, Span)| clipped(domain, bounds);
    Ok(domains.iter().zip(bounds).map(narrowed).collect())
}

/// Goes by a sum that is at most a limit. A term beyond [`MOST`] counts as unbounded.
///
/// Unknown `i` has the bounds numbered `2 * i` and `2 * i + 1`. The *source* of one is another that it
/// was last moved by, and follows at a fixed distance.
fn tighten(
    bounds: &mut [Span],
    sources: &mut [Option<usize>],
    terms: &[(usize, i128)],
    limit: i128,
) {
    let least = |bounds: &[Span], &(index, factor): &(usize, i128)| {
        let end = if factor > 0 {
            bounds[index].0
        } else {
            bounds[index].1
        };
        Some(end.saturating_mul(factor).min(MOST)).filter(|&least| least >= -MOST)
    };
    let leasts = SmallVec::<[_; 4]>::from_iter(terms.iter().map(|term| least(bounds, term)));
    let unbounded = leasts.iter().filter(|it| it.is_none()).count();
    let slack = limit - leasts.iter().flatten().sum::<i128>();
    let is_difference = matches!(terms, [one, other] if one.1.abs() == other.1.abs())
        && leasts.iter().all(|it| it.is_some_and(|least| least < MOST));
    for (place, (&(index, factor), least)) in terms.iter().zip(leasts).enumerate() {
        if unbounded == usize::from(least.is_none()) {
            let (low, high) = divided((-FAR, slack + least.unwrap_or(0)), factor);
            let before = bounds[index];
            match factor > 0 {
                true => bounds[index].1 = bounds[index].1.min(high),
                false => bounds[index].0 = bounds[index].0.max(low),
            }
            if bounds[index] != before {
                let other = is_difference.then(|| terms[1 - place]);
                sources[2 * index + usize::from(factor > 0)] =
                    other.map(|(index, factor)| 2 * index + usize::from(factor < 0));
            }
        }
    }
}

/// A bound that has moved itself by way of others, as in `x < y < x`. It would never stop, so its
/// unknown has no value.
fn on_cycle(sources: &[Option<usize>]) -> Option<usize> {
    let mut reached_from = vec![None; sources.len()];
    (0..sources.len()).find_map(|start| {
        let mut chain = std::iter::successors(Some(start), |&bound| sources[bound]);
        let known = chain.find(|&bound| {
            let is_known = reached_from[bound].is_some();
            reached_from[bound].get_or_insert(start);
            is_known
        })?;
        (reached_from[known] == Some(start)).then_some(known)
    })
}
