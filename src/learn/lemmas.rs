//! The objections of the constraints that are checked, as clauses.

use quadrille_base::{Choice, Objections, Sort};

use super::clauses::Tag;
use super::literal::Literal;
use super::trail::Trail;

/// The literals of the clauses made of one check: options ruled out at once, against memory.
const MOST_LEMMA_LITERALS: usize = 1 << 16;

/// Clauses for some of the objections, and at least one if there are any. The rest will be raised
/// again. `options` has the literal that takes each.
pub(super) fn of(
    objections: Objections,
    options: &[Literal],
    trail: &Trail,
) -> Vec<(Vec<Literal>, Tag)> {
    let against = |reason: &[Choice]| {
        let denial = |choice: &Choice| options[choice.option() as usize].signed(choice.is_skip());
        let mut clause = Vec::from_iter(reason.iter().map(denial));
        let level_of = |&literal: &Literal| trail.place(literal).level;
        clause.retain(|literal| level_of(literal) > 0);
        clause.arrange_by_key(level_of);
        let levels = clause.chunk_by(|one, other| level_of(one) == level_of(other));
        let tag = Tag::learned(levels.count());
        (clause, tag)
    };
    if let Some(reason) = objections.rejection {
        return vec![against(&reason)];
    }
    let mut lemmas = Vec::new();
    let mut literals = 0;
    for implication in &objections.implications {
        let (clause, tag) = against(&implication.reason);
        for choice in &implication.choices {
            let implied = options[choice.option() as usize].signed(!choice.is_skip());
            lemmas.push(([&clause[..], &[implied]].concat(), tag));
            literals += clause.len() + 1;
            if literals > MOST_LEMMA_LITERALS {
                return lemmas;
            }
        }
    }
    lemmas
}
