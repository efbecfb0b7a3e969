//! Dividing one cube after another, within one budget.

use std::collections::{HashMap, VecDeque};

use quadrille_base::{Budget, Choice, Cubes, Portion, Problem, Question};
use quadrille_sweep::diagram::{Diagram, Edge, Subfamily};
use quadrille_symmetry::Transversal;

use super::Reducer;
use super::division::{Class, Demand, Divider};
use super::images::{Images, Steps};
use crate::symmetry::division::MOST_SYMMETRY_CUBES;

/// The most images of a cube whose solutions are listed, and the most choices in those of all
/// cubes: searching less, against the size of a checkpoint.
const MOST_IMAGES: u64 = 128;
const MOST_IMAGE_CHOICES: u64 = 1 << 20;
/// The most entries of a model that is examined: symmetry, against a graph several times its size.
const MOST_SYMMETRY_ENTRIES: usize = 1 << 22;
/// Work to spend on it, more for each entry, and at most: symmetries found, against the search
/// where there are none.
const SYMMETRY_WORK: u64 = 30_000_000;
const SYMMETRY_WORK_PER_ENTRY: u64 = 2000;
const MOST_SYMMETRY_WORK: u64 = 1 << 30;

#[derive(Debug, Default)]
pub struct Reduced {
    pub cubes: Cubes,
    /// How their solutions make all the others: for a diagram, or one by one.
    pub reduction: Reduction,
    pub images: Images,
    /// How many of the classes skip options.
    pub patterns: u64,
}

/// How the solutions of the reduced cubes make all the others. It is kept only when compiling.
#[derive(Debug, Default)]
pub struct Reduction {
    /// For each cube that was divided: what a part of each class adds to it, with the way to the
    /// other parts.
    classes: HashMap<Vec<Choice>, Vec<(Vec<Choice>, Transversal)>>,
}

impl Reduction {
    /// All the solutions that those of `roots` stand for. Each root's cube begins with `prefix`.
    pub fn expand(
        &self,
        diagram: &mut Diagram,
        prefix: &[Choice],
        roots: Vec<&(Vec<Choice>, Edge)>,
    ) -> Subfamily {
        let Some(classes) = self.classes.get(prefix) else {
            let edges = Vec::from_iter(roots.iter().map(|root| root.1));
            return diagram
                .sum(&edges)
                .map_or(Subfamily::EMPTY, Subfamily::Node);
        };
        let images = classes.iter().map(|(choices, transversal)| {
            let prefix = [prefix, choices].concat();
            let roots = roots
                .iter()
                .copied()
                .filter(|root| root.0.starts_with(&prefix))
                .collect();
            (transversal.clone(), self.expand(diagram, &prefix, roots))
        });
        Subfamily::Images(images.collect())
    }
}

/// A cube that stands for its images too.
struct Part {
    cube: Vec<Choice>,
    portion: Portion,
    /// The way to as many of its images as the question wants.
    steps: Steps,
    is_below_simple: bool,
}

impl Reducer<'_> {
    /// The most work that a reduction takes.
    pub fn most_work(problem: &Problem) -> u64 {
        let work = SYMMETRY_WORK + SYMMETRY_WORK_PER_ENTRY * problem.items.len() as u64;
        work.min(MOST_SYMMETRY_WORK)
    }

    /// Cubes that answer the question as `cube` does, if symmetry makes them less work.
    pub fn reduce(self, cube: &[Choice], portion: Portion) -> Option<Reduced> {
        if self.problem.items.len() > MOST_SYMMETRY_ENTRIES {
            return None;
        }
        let budget = Budget::new(self.limits, self.memory, Reducer::most_work(self.problem));
        let mut divider = Divider::new(self, budget);
        let mut reduced = Reduced::default();
        let mut pending = VecDeque::from([Part {
            cube: cube.to_vec(),
            portion,
            steps: Steps::default(),
            is_below_simple: false,
        }]);
        let mut settled = Vec::new();
        // How many more choices the images of the cubes may have.
        let mut room = MOST_IMAGE_CHOICES;
        while let Some(part) = pending.pop_front() {
            let has_room = pending.len() + settled.len() < MOST_SYMMETRY_CUBES;
            let most = self.most_images() / part.portion.times.max(1);
            if !has_room || most < 2 {
                settled.push(part);
                continue;
            }
            let demand = Demand {
                most,
                is_below_simple: part.is_below_simple,
            };
            let classes = divider.divide(&part.cube, demand);
            let Some(classes) = classes.filter(|all| self.fit(&part, all, &mut room)) else {
                settled.push(part);
                continue;
            };
            for class in &classes {
                reduced.patterns += u64::from(class.choices.iter().any(|choice| choice.is_skip()));
                match class.is_promising {
                    true => pending.push_back(self.child(&part, class)),
                    false => settled.push(self.child(&part, class)),
                }
            }
            if matches!(self.question, Question::Compile { .. }) {
                let ways = classes.into_iter().map(|it| (it.choices, it.transversal));
                reduced.reduction.classes.insert(part.cube, ways.collect());
            }
        }
        if settled.first().is_some_and(|part| part.cube == cube) {
            return None;
        }
        reduced.images.has_patterns = reduced.patterns > 0;
        if let Some(first) = settled.first().filter(|_| cube.is_empty()) {
            let shared = |part: &Part| {
                part.cube
                    .iter()
                    .zip(&first.cube)
                    .take_while(|it| it.0 == it.1)
                    .count()
            };
            reduced.images.common =
                first.cube[..settled.iter().map(shared).min().unwrap_or(0)].into();
        }
        for part in settled {
            reduced.cubes.push(&part.cube, part.portion);
            reduced.images.insert(part.cube, part.steps);
        }
        Some(reduced)
    }

    /// Whether each image of a solution is wanted. A checkpoint then holds each image of a cube.
    fn wants_all_images(self) -> bool {
        matches!(self.question, Question::Visit | Question::Minimize(2..))
    }

    /// The most cubes that one may stand for.
    fn most_images(self) -> u64 {
        match self.wants_all_images() {
            true => MOST_IMAGES,
            false => u64::MAX,
        }
    }

    /// Takes the choices that a checkpoint would need out of `room`, if they fit.
    fn fit(self, part: &Part, classes: &[Class], room: &mut u64) -> bool {
        if !self.wants_all_images() {
            return true;
        }
        let choices = |class: &Class| class.size * (part.cube.len() + class.choices.len()) as u64;
        let choices = part.portion.times * classes.iter().map(choices).sum::<u64>();
        room.checked_sub(choices).map(|left| *room = left).is_some()
    }

    fn child(self, parent: &Part, class: &Class) -> Part {
        let wanted = match self.question {
            _ if self.wants_all_images() => usize::MAX,
            // A second solution is all that finding can use.
            Question::Find => 1,
            _ => 0,
        };
        Part {
            cube: [&parent.cube[..], &class.choices].concat(),
            portion: Portion {
                share: parent.portion.share * class.share,
                times: parent.portion.times * class.size,
            },
            steps: parent.steps.after(&class.transversal, wanted),
            is_below_simple: parent.is_below_simple || class.is_simple,
        }
    }
}
