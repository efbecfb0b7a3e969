//! A diagram, and the symmetries that make the rest of the solutions from those in it.

use std::collections::HashMap;

use quadrille_base::{Budget, Choice, Count, Sort, StopReason, limbs};
use quadrille_symmetry::Transversal;

use super::tally::Tallier;
use super::{Diagram, NodeId, Spectrum, SpectrumSum};

/// Some solutions. It is only as deep as symmetries were nested.
#[derive(Debug)]
pub enum Subfamily {
    /// Those of a node.
    Node(NodeId),
    /// Those of each subfamily, under each permutation of its transversal.
    Images(Vec<(Transversal, Subfamily)>),
}

impl Subfamily {
    pub const EMPTY: Subfamily = Subfamily::Images(Vec::new());

    /// Appends its nodes, each with the number of its images.
    fn nodes(&self, times: &Count, nodes: &mut Vec<(NodeId, Count)>) {
        match self {
            Subfamily::Node(node) => nodes.push((*node, times.clone())),
            Subfamily::Images(classes) => {
                for (transversal, inner) in classes {
                    inner.nodes(&(Count::from(transversal.size() as u64) * times), nodes);
                }
            }
        }
    }
}

#[derive(Debug)]
pub struct Family {
    diagram: Diagram,
    root: Subfamily,
    count: Count,
}

impl Family {
    pub fn new(diagram: Diagram, root: Subfamily) -> Family {
        let mut family = Family {
            diagram,
            root,
            count: Count::ZERO,
        };
        family.count = family.count_of(&family.root);
        family
    }

    pub fn count(&self) -> &Count {
        &self.count
    }

    pub fn bytes(&self) -> usize {
        self.diagram.bytes()
    }

    fn count_of(&self, subfamily: &Subfamily) -> Count {
        let mut nodes = Vec::new();
        subfamily.nodes(&Count::from(1u64), &mut nodes);
        nodes
            .into_iter()
            .map(|(node, times)| self.diagram.count(node) * times)
            .sum()
    }

    /// The options of a uniformly random solution, unless there is none.
    pub fn draw(&self, random: &mut fastrand::Rng) -> Option<Vec<u32>> {
        let mut options = Vec::new();
        (!self.count.is_zero()).then(|| self.draw_from(&self.root, random, &mut options))?;
        Some(options)
    }

    fn draw_from(&self, subfamily: &Subfamily, random: &mut fastrand::Rng, options: &mut Vec<u32>) {
        let classes = match subfamily {
            Subfamily::Node(node) => return self.diagram.draw(*node, random, options),
            Subfamily::Images(classes) => classes,
        };
        let mut rank = limbs::random_below(random, &limbs::of_count(&self.count_of(subfamily)));
        for (transversal, inner) in classes {
            let count = self.count_of(inner) * Count::from(transversal.size() as u64);
            if !limbs::try_subtract(&mut rank, &limbs::of_count(&count)) {
                self.draw_from(inner, random, options);
                return transversal.apply(random.usize(..transversal.size()), options);
            }
        }
    }

    /// The options that occur, each with its number of solutions.
    pub fn tally(&self, budget: &mut Budget) -> Result<Vec<(u32, Count)>, StopReason> {
        tally(&self.root, &mut Tallier::new(&self.diagram), budget)
    }

    /// The number of solutions with each total of `value`, which the symmetries must keep.
    pub fn spectrum(
        &self,
        value: &dyn Fn(u32) -> i128,
        budget: &mut Budget,
    ) -> Result<Spectrum, StopReason> {
        let (roots, times) = self.roots();
        let spectra = self.diagram.spectra(&roots, value, budget)?;
        let mut whole = SpectrumSum::default();
        for (spectrum, times) in spectra.iter().zip(&times) {
            whole.add(spectrum, (0, Some(times)), 0, budget)?;
        }
        Ok(whole.finish())
    }

    /// The number of solutions that agree with `choices`, of which none is repeated. Each different
    /// way that the symmetries turn the choices takes a pass of its own.
    pub fn count_under(
        &self,
        choices: &[Choice],
        budget: &mut Budget,
    ) -> Result<Count, StopReason> {
        let mut turned = Turned::default();
        turned.gather(
            &self.root,
            HashMap::from([(choices.to_vec(), Count::from(1u64))]),
            budget,
        )?;
        let mut total = Count::ZERO;
        for (choices, uses) in turned.uses {
            let (roots, times): (Vec<_>, Vec<_>) = uses.into_iter().unzip();
            let counts = self.diagram.counts_under(&roots, &choices, budget)?;
            total += counts
                .into_iter()
                .zip(times)
                .map(|(count, times)| count * times)
                .sum::<Count>();
        }
        Ok(total)
    }

    fn roots(&self) -> (Vec<NodeId>, Vec<Count>) {
        let mut nodes = Vec::new();
        self.root.nodes(&Count::from(1u64), &mut nodes);
        nodes.into_iter().unzip()
    }
}

fn tally(
    subfamily: &Subfamily,
    tallier: &mut Tallier<'_>,
    budget: &mut Budget,
) -> Result<Vec<(u32, Count)>, StopReason> {
    let classes = match subfamily {
        Subfamily::Node(node) => return tallier.tally(*node, budget),
        Subfamily::Images(classes) => classes,
    };
    let mut whole = foldhash::HashMap::<u32, Count>::default();
    for (transversal, inner) in classes {
        let (options, counts): (Vec<_>, Vec<_>) =
            tally(inner, tallier, budget)?.into_iter().unzip();
        for images in transversal.images(options) {
            images
                .iter()
                .zip(&counts)
                .for_each(|(&image, count)| *whole.entry(image).or_default() += count);
            budget.note(16 * images.len(), 0)?;
        }
    }
    let mut whole = Vec::from_iter(whole);
    whole.arrange_by_key(|entry| entry.0);
    Ok(whole)
}

/// Assumptions as the nodes of a family see them.
#[derive(Default)]
struct Turned {
    /// For some choices: the nodes to count under them, and how many times.
    uses: HashMap<Vec<Choice>, Vec<(NodeId, Count)>>,
    bytes: usize,
}

impl Turned {
    fn gather(
        &mut self,
        subfamily: &Subfamily,
        ways: HashMap<Vec<Choice>, Count>,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let classes = match subfamily {
            Subfamily::Node(node) => {
                ways.into_iter().for_each(|(choices, times)| {
                    self.uses.entry(choices).or_default().push((*node, times))
                });
                return Ok(());
            }
            Subfamily::Images(classes) => classes,
        };
        for (transversal, inner) in classes {
            let mut inner_ways = HashMap::<Vec<Choice>, Count>::new();
            for (choices, times) in &ways {
                for member in 0..transversal.size() {
                    let turn = |choice: &Choice| {
                        choice.with_option(transversal.preimage(member, choice.option()))
                    };
                    let mut turned = Vec::from_iter(choices.iter().map(turn));
                    turned.arrange();
                    let before = inner_ways.len();
                    *inner_ways.entry(turned).or_default() += times;
                    self.bytes += (inner_ways.len() - before) * (128 + size_of_val(&choices[..]));
                    budget.note(64 * choices.len(), self.bytes)?;
                }
            }
            self.gather(inner, inner_ways, budget)?;
        }
        Ok(())
    }
}
