//! How many solutions have each total, where each option has a value: 1 for sizes, or its cost.

use std::collections::VecDeque;

use quadrille_base::{Budget, Count, StopReason};

use super::{Diagram, Edge, NodeId};

/// The totals that occur, increasing, each with its number of solutions.
#[derive(Clone, Debug, Default)]
pub struct Spectrum(pub Vec<(i128, Count)>);

impl Spectrum {
    fn add(&mut self, other: &Spectrum, shift: i128, times: Option<&Count>) {
        let mut own = std::mem::take(&mut self.0).into_iter().peekable();
        self.0.reserve(own.len().max(other.0.len()) + 1);
        for (total, count) in &other.0 {
            let total = total + shift;
            self.0
                .extend(std::iter::from_fn(|| own.next_if(|term| term.0 < total)));
            let mut sum = own
                .next_if(|term| term.0 == total)
                .map_or(Count::ZERO, |term| term.1);
            match times {
                Some(times) => sum += count.clone() * times,
                None => sum += count,
            }
            self.0.push((total, sum));
        }
        self.0.extend(own);
    }

    /// Reckoned from the middle term, which is seldom far from the largest.
    fn bytes(&self) -> usize {
        let digits = self
            .0
            .get(self.0.len() / 2)
            .map_or(0, |term| term.1.heap_bytes());
        self.0.capacity() * size_of::<(i128, Count)>() + self.0.len() * digits
    }
}

/// A sum of many spectra. Only those of like size are merged, so that no term is moved often.
#[derive(Debug, Default)]
pub struct SpectrumSum {
    /// Each has more than twice the terms of the next.
    parts: Vec<Spectrum>,
}

impl SpectrumSum {
    /// Adds a spectrum, with its totals shifted and its numbers multiplied. The pass holds `bytes`
    /// besides.
    pub fn add(
        &mut self,
        other: &Spectrum,
        (shift, times): (i128, Option<&Count>),
        bytes: usize,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let is_near = |part: &Spectrum, next: &Spectrum| part.0.len() <= 2 * next.0.len();
        let last = self.parts.pop_if(|part| is_near(part, other));
        let mut last = last.unwrap_or_default();
        last.add(other, shift, times);
        while let Some(mut part) = self.parts.pop_if(|part| is_near(part, &last)) {
            part.add(&last, 0, None);
            last = part;
        }
        let work = last.bytes();
        self.parts.push(last);
        let held: usize = self.parts.iter().map(Spectrum::bytes).sum();
        budget.note(work, bytes + held)
    }

    pub fn finish(self) -> Spectrum {
        let merge = |smaller: Spectrum, mut part: Spectrum| {
            part.add(&smaller, 0, None);
            part
        };
        let parts = self.parts.into_iter().rev();
        parts.reduce(merge).unwrap_or_default()
    }
}

impl Diagram {
    /// The spectrum of each root. Those of other nodes are kept only until their last parent's.
    pub(super) fn spectra(
        &self,
        roots: &[NodeId],
        value: &dyn Fn(u32) -> i128,
        budget: &mut Budget,
    ) -> Result<Vec<Spectrum>, StopReason> {
        let mut parents = vec![0u32; self.node_count()];
        let children = self.edges.elements.iter().map(|edge| edge.child);
        children
            .chain(roots.iter().copied())
            .for_each(|node| parents[node.index()] += 1);
        let mut spectra = foldhash::HashMap::<u32, Spectrum>::default();
        let mut bytes = 0;
        let shift = |edge: &Edge| {
            self.options(edge.label)
                .iter()
                .map(|&option| value(option))
                .sum()
        };
        for node in 0..self.node_count() {
            let edges = &self.edges[node];
            let spectrum = if self.is_product[node] {
                let factors = edges.iter().map(|edge| spectra[&edge.child.0].clone());
                let start = Spectrum(vec![(edges.iter().map(shift).sum(), Count::from(1u64))]);
                multiply(factors.chain([start]).collect(), bytes, budget)?
            } else {
                let mut sum = SpectrumSum::default();
                for edge in edges {
                    sum.add(&spectra[&edge.child.0], (shift(edge), None), bytes, budget)?;
                }
                sum.finish()
            };
            for edge in edges {
                parents[edge.child.index()] -= 1;
                if parents[edge.child.index()] == 0 {
                    bytes -= spectra
                        .remove(&edge.child.0)
                        .map_or(0, |spectrum| spectrum.bytes());
                }
            }
            if parents[node] > 0 {
                bytes += spectrum.bytes();
                spectra.insert(node as u32, spectrum);
            }
        }
        Ok(roots.iter().map(|root| spectra[&root.0].clone()).collect())
    }
}

/// Multiplies in pairs. The pass holds `bytes` besides.
fn multiply(
    mut factors: VecDeque<Spectrum>,
    bytes: usize,
    budget: &mut Budget,
) -> Result<Spectrum, StopReason> {
    loop {
        let one = factors.pop_front().expect("there is a factor");
        let Some(other) = factors.pop_front() else {
            return Ok(one);
        };
        let mut product = SpectrumSum::default();
        for (shift, times) in &other.0 {
            product.add(&one, (*shift, Some(times)), bytes, budget)?;
        }
        factors.push_back(product.finish());
    }
}
