//! What a query for distinct solutions is about: a model, assumptions, and a group that keeps both.
//!
//! The group is that of the model as it was declared, so it does not depend on how the engines
//! simplify that.

use std::sync::Arc;

use quadrille_base::{Budget, Choice, Count, Declared, OptionId, Problem, Solution, StopReason};
use quadrille_symmetry::{Graph, Group, Holder, Permutation, VertexKind};

use super::twins::{Merged, Twins};
use crate::model::Frozen;
use crate::solver::error::{BadGenerator, Error, Flaw, Stopped};

#[derive(Debug)]
pub(super) struct Subject {
    pub problem: Arc<Problem>,
    pub assumptions: Vec<Choice>,
    pub group: Group,
    /// If equal options were merged: how, and the model that the rest is about.
    merged: Option<(Twins, Frozen)>,
}

impl Subject {
    /// With the group that some generators give, or else the whole.
    pub fn new(
        frozen: &Frozen,
        assumptions: Vec<Choice>,
        generators: Option<&[Vec<u32>]>,
        may_merge: bool,
        budget: &mut Budget,
    ) -> Result<Subject, Error> {
        let rules = &frozen.declared.constraints;
        if !rules.are_built_in() || !frozen.declared.has_plain_costs() {
            return Err(Error::UnknownSymmetry);
        }
        let traits = traits(&frozen.declared, &assumptions);
        if generators.is_none()
            && may_merge
            && rules.is_empty()
            && let Some(merged) = Twins::merge(&frozen.declared, &assumptions, &traits, budget)
                .map_err(Stopped::without_group)?
        {
            return Ok(Subject::of_merged(merged, &traits, budget).map_err(Stopped::without_group)?);
        }
        let graph = graph(&frozen.declared, traits.iter().copied());
        budget.hold(graph.bytes()).map_err(Stopped::without_group)?;
        let group = match generators {
            Some(generators) => {
                let generators = checked(generators, &graph, &traits, !rules.is_empty(), budget)?;
                Group::generated_by(&graph, &generators, budget)
            }
            None => Group::of_graph(&graph, budget),
        };
        budget.bytes -= graph.bytes();
        Ok(Subject {
            problem: Arc::clone(&frozen.problem),
            assumptions,
            group: group.map_err(Stopped::without_group)?,
            merged: None,
        })
    }

    fn of_merged(
        merged: Merged,
        traits: &[i128],
        budget: &mut Budget,
    ) -> Result<Subject, StopReason> {
        let mut numbers = foldhash::HashMap::default();
        let number = |(option, counts): (OptionId, _)| {
            let next = numbers.len() as i128;
            let key = (traits[option.index()], counts);
            *numbers.entry(key).or_insert(next)
        };
        let graph = graph(&merged.declared, merged.twins.origins().map(number));
        budget.hold(graph.bytes())?;
        let group = Group::of_graph(&graph, budget)?;
        let frozen = Frozen::new(merged.declared);
        Ok(Subject {
            problem: Arc::clone(&frozen.problem),
            assumptions: merged.assumptions,
            group,
            merged: Some((merged.twins, frozen)),
        })
    }

    pub fn group_order(&self) -> Count {
        let twins = self.merged.iter().map(|(twins, _)| twins.order());
        twins.fold(self.group.order(), |order, twins| order * twins)
    }

    /// A solution of the problem, as one of the user's model.
    pub fn solution(&self, options: &[u32]) -> Solution {
        let options = options.iter().copied();
        Solution::from(match &self.merged {
            Some((twins, _)) => {
                let taken = options.flat_map(|option| twins.options_of(option));
                Vec::from_iter(taken.copied())
            }
            None => Vec::from_iter(options.map(OptionId)),
        })
    }
}

/// The low bits of an option's traits, which say whether it is required and forbidden.
const ASSUMED_BITS: u32 = 2;

/// Per option: its cost and what is assumed of it, as one number.
fn traits(declared: &Declared, assumptions: &[Choice]) -> Vec<i128> {
    let costs = declared.costs.iter();
    let mut traits = Vec::from_iter(costs.map(|&cost| i128::from(cost) << ASSUMED_BITS));
    for choice in assumptions {
        traits[choice.option() as usize] |= 1 << u32::from(choice.is_skip());
    }
    traits
}

fn graph(declared: &Declared, traits: impl Iterator<Item = i128>) -> Graph {
    let mut holders = vec![Vec::new(); declared.bounds.len()];
    for option in 0..declared.ends.len() as u32 {
        for entry in declared.entries(OptionId(option)) {
            let color = entry.color().map(|color| color as u64);
            holders[entry.item().index()].push(Holder::new(option, color, entry.weight() as u64));
        }
    }
    let kinds = declared.bounds.iter().map(|bounds| match *bounds {
        Some((lower, upper)) => VertexKind::Primary(lower as u128, upper as u128),
        None => VertexKind::Secondary,
    });
    let items = Vec::from_iter(kinds.zip(holders.iter().map(Vec::as_slice)));
    Graph::new(traits, items, &declared.constraints, &Ok)
}

/// The user's generators, if each is a symmetry.
fn checked(
    generators: &[Vec<u32>],
    graph: &Graph,
    traits: &[i128],
    has_rules: bool,
    budget: &mut Budget,
) -> Result<Vec<Permutation>, Error> {
    let whole = has_rules.then(|| Group::of_graph(graph, budget));
    let whole = whole.transpose().map_err(Stopped::without_group)?;
    let mut permutations = Vec::new();
    for (index, images) in generators.iter().enumerate() {
        let booked = budget.hold(Permutation::bytes(images.len()));
        let booked = booked.and_then(|()| budget.spend(100 * graph.size()));
        booked.map_err(Stopped::without_group)?;
        let refuse = |flaw| {
            Error::BadGenerator(BadGenerator {
                index,
                count: generators.len(),
                flaw,
            })
        };
        let permutation = Permutation::checked(images).filter(|_| images.len() == traits.len());
        let permutation = permutation.ok_or_else(|| refuse(Flaw::NoPermutation))?;
        let pairs = traits.iter().zip(images);
        let changed = pairs.fold(0, |bits, (own, &image)| bits | own ^ traits[image as usize]);
        let is_in_whole = whole.as_ref().map(|it| it.contains(&permutation, budget));
        let is_in_whole = is_in_whole.transpose().map_err(Stopped::without_group)?;
        match changed {
            0 if !graph.allows(&permutation) => return Err(refuse(Flaw::Items)),
            0 if is_in_whole == Some(false) => return Err(refuse(Flaw::Rules)),
            0 => permutations.push(permutation),
            _ if changed >> ASSUMED_BITS != 0 => return Err(refuse(Flaw::Costs)),
            _ => return Err(refuse(Flaw::Assumptions)),
        }
    }
    Ok(permutations)
}
