//! The steps of a sweep, in a line or a tree, and how wide its front is likely to be at each.
//!
//! A step decides some options of which at most one can be taken. They come from an order of the
//! primary items: each in turn gets those of its options that no earlier item has got.

use quadrille_base::{Sort, TermGroup};

use super::residue::Residue;

/// A step of this many options finds them by a color: a binary search, against a scan.
pub const INDEXED_STEP: usize = 16;

/// Primary items in the order of a depth-first walk of a forest, each with its parent's position.
/// Items that share an option or a secondary item must lie on one path from a root.
pub(super) type ItemForest = Vec<(u32, Option<u32>)>;

/// The forest that is one path.
pub(super) fn line(order: impl IntoIterator<Item = u32>) -> ItemForest {
    (0u32..)
        .zip(order)
        .map(|(position, item)| (item, position.checked_sub(1)))
        .collect()
}

#[derive(Debug)]
pub(super) struct Route {
    pub forest: ItemForest,
    /// The options of all steps, end to end. Per step, and one more: where its own start.
    options: Vec<u32>,
    starts: Vec<u32>,
    /// Per step.
    pub parents: Vec<Option<u32>>,
    /// Per step: about how many bits a state has on coming to it.
    pub entropies: Vec<f32>,
    /// Per primary item: whether it got any option.
    pub is_pivot: Vec<bool>,
    /// The most options of a step that a state is likely to be tried against.
    most_tried: usize,
}

impl Route {
    pub fn new(residue: &Residue, forest: ItemForest) -> Route {
        let mut route = Route {
            forest: Vec::new(),
            options: Vec::with_capacity(residue.live_count),
            starts: vec![0],
            parents: Vec::new(),
            entropies: Vec::new(),
            is_pivot: vec![false; residue.primary_count()],
            // A large step finds its options by their color, if they have many.
            most_tried: if residue
                .problem
                .palette
                .iter()
                .any(|&colors| colors as usize >= INDEXED_STEP)
            {
                4 * INDEXED_STEP
            } else {
                usize::MAX
            },
        };
        let mut is_placed = vec![false; residue.problem.option_count()];
        // Per position in the forest: the last step on the way to it and through it.
        let mut last_steps: Vec<Option<u32>> = Vec::with_capacity(forest.len());
        for &(item, parent) in &forest {
            let mut last = parent.and_then(|parent| last_steps[parent as usize]);
            let first = route.options.len();
            let holders = residue.holders[item as usize].iter();
            route.options.extend(
                holders
                    .filter(|&&option| !std::mem::replace(&mut is_placed[option as usize], true)),
            );
            route.is_pivot[item as usize] = route.options.len() > first;
            for end in divide(residue, item, &mut route.options[first..]) {
                route.starts.push((first + end) as u32);
                route.parents.push(last.replace(route.parents.len() as u32));
            }
            last_steps.push(last);
        }
        debug_assert_eq!(route.options.len(), residue.live_count);
        route.forest = forest;
        route.entropies = route.reckon_entropies(residue);
        route
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn options(&self, step: usize) -> &[u32] {
        &self.options[self.starts[step] as usize..self.starts[step + 1] as usize]
    }

    /// An item adds to the steps on the path between two that hold it. So its entropy goes on the
    /// lower and comes off the upper, and each step gets the sum over its subtree.
    fn reckon_entropies(&self, residue: &Residue) -> Vec<f32> {
        let mut sums = vec![0f64; self.len()];
        // Per item: the last step that held it, and how many of its options are decided.
        let mut seen = vec![(0, 0); residue.holders.len()];
        for step in 0..self.len() {
            for item in self
                .options(step)
                .iter()
                .flat_map(|&option| residue.items(option))
            {
                let (last, decided) = seen[item];
                if decided > 0 && last != step {
                    let entropy = f64::from(residue.entropy(item, decided));
                    sums[step] += entropy;
                    sums[last] -= entropy;
                }
                seen[item] = (step, decided + 1);
            }
        }
        for step in (0..self.len()).rev() {
            if let Some(parent) = self.parents[step] {
                sums[parent as usize] += sums[step];
            }
        }
        sums.into_iter().map(|sum| sum.max(0.0) as f32).collect()
    }

    /// The work of the steps from `first` on, if a front has `slope` bits' worth of states to each
    /// bit of its entropy.
    pub fn work_from(&self, first: usize, slope: f64) -> f64 {
        self.work_between(first, self.len(), slope)
    }

    pub fn work_between(&self, first: usize, end: usize, slope: f64) -> f64 {
        let states = |entropy: &f32| (slope * f64::from(*entropy)).min(300.0).exp2();
        let work = |step: usize| {
            let tried = self.options(step).len().min(self.most_tried);
            let expanding = states(&self.entropies[step]) * (50.0 + 8.0 * tried as f64);
            expanding + 150.0 * self.entropies.get(step + 1).map_or(0.0, states)
        };
        (first..end).map(work).sum()
    }
}

/// Puts some options of an item, which are in order, into steps. Returns where each step ends.
fn divide(residue: &Residue, item: u32, options: &mut [u32]) -> Vec<usize> {
    if options.is_empty() {
        return Vec::new();
    }
    if residue.bounds[item as usize].upper == 1 {
        return vec![options.len()];
    }
    let Some(sum) = residue.problem.sum(item) else {
        return (1..=options.len()).collect();
    };
    let step_of = |group: &TermGroup| {
        let weighty = group.terms.iter().filter(|term| term.weight > 0);
        let members = weighty.map(|term| term.option);
        Vec::from_iter(members.filter(|option| options.binary_search(option).is_ok()))
    };
    let mut steps = Vec::from_iter(
        sum.groups
            .iter()
            .map(step_of)
            .filter(|step| !step.is_empty()),
    );
    steps.arrange_by_key(|step| step.iter().copied().min());
    options.copy_from_slice(&steps.concat());
    let end = |end: &mut usize, step: &Vec<u32>| {
        *end += step.len();
        Some(*end)
    };
    steps.iter().scan(0, end).collect()
}
