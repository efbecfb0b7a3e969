//! The way from a reduced cube, and from each of its solutions, to all that it stands for.

use std::sync::Arc;

use quadrille_base::{Choice, Cube, Cubes, OptionId, Portion, Solution};
use quadrille_symmetry::{Permutation, Transversal};

/// For each image but the first, which is the thing itself: an earlier one, and the permutation
/// that takes that to it.
#[derive(Clone, Debug, Default)]
pub struct Steps(Option<Arc<[(usize, Permutation)]>>);

impl Steps {
    fn all(&self) -> &[(usize, Permutation)] {
        self.0.as_deref().unwrap_or(&[])
    }

    /// How many images there are.
    #[expect(clippy::len_without_is_empty, reason = "there is always one")]
    pub fn len(&self) -> usize {
        self.all().len() + 1
    }

    /// The first `most` steps to these images of each image that a transversal makes.
    pub(super) fn after(&self, inner: &Transversal, most: usize) -> Steps {
        let outer = self.all().iter().flat_map(|(parent, permutation)| {
            (0..inner.size()).map(move |member| (parent * inner.size() + member, permutation))
        });
        let steps = inner.steps().chain(outer).take(most);
        let steps = Arc::from_iter(steps.map(|(parent, step)| (parent, step.clone())));
        Steps((!steps.is_empty()).then_some(steps))
    }

    /// Appends the other images of the end of a list, from `start` on.
    #[inline]
    pub fn expand<T: Clone>(
        &self,
        list: &mut Vec<T>,
        start: usize,
        turn: impl Fn(&Permutation, &mut T),
    ) {
        let size = list.len() - start;
        for (parent, permutation) in self.all() {
            let end = list.len();
            list.extend_from_within(start + parent * size..start + (parent + 1) * size);
            list[end..].iter_mut().for_each(|it| turn(permutation, it));
        }
    }

    /// All the images of a solution, its own first.
    pub fn images_of(&self, solution: Solution) -> Vec<Solution> {
        let mut images = vec![solution];
        self.expand(&mut images, 0, |permutation, solution| {
            let turned = solution.iter().map(|it| OptionId(permutation.image(it.0)));
            *solution = Vec::from_iter(turned).into();
        });
        images
    }

    /// What a solution is this image of.
    fn original(&self, mut image: usize, solution: &[OptionId]) -> Solution {
        let mut options = Vec::from_iter(solution.iter().map(|option| option.0));
        while let Some(step) = image.checked_sub(1) {
            let (parent, permutation) = &self.all()[step];
            permutation.undo(&mut options);
            image = *parent;
        }
        Vec::from_iter(options.into_iter().map(OptionId)).into()
    }
}

fn turn_choice(permutation: &Permutation, choice: &mut Choice) {
    *choice = choice.with_option(permutation.image(choice.option()));
}

/// What the cubes of a search stand for.
#[derive(Debug, Default)]
pub struct Images {
    /// The steps of each reduced cube that has any, in order. No such cube begins with another.
    steps: Vec<(Vec<Choice>, Steps)>,
    /// Whether any is a pattern, and so skips options.
    pub has_patterns: bool,
    /// Choices that some image of every solution has.
    pub common: Vec<Choice>,
}

impl Images {
    pub(super) fn insert(&mut self, cube: Vec<Choice>, steps: Steps) {
        if steps.len() > 1 {
            let place = self.steps.partition_point(|entry| entry.0 < cube);
            self.steps.insert(place, (cube, steps));
        }
    }

    /// The reduced cube that a cube begins with.
    fn entry(&self, cube: &[Choice]) -> Option<&(Vec<Choice>, Steps)> {
        let earlier = self.steps.partition_point(|entry| *entry.0 <= *cube);
        let last = self.steps[..earlier].last();
        last.filter(|(reduced, _)| cube.starts_with(reduced))
    }

    /// The steps of the reduced cube that a cube is part of.
    #[inline]
    pub fn steps(&self, cube: &[Choice]) -> Steps {
        self.entry(cube).map(|it| it.1.clone()).unwrap_or_default()
    }

    /// A solution's class: the member that is in a reduced cube, and then the others.
    pub fn class_of(&self, solution: &[OptionId]) -> Vec<Solution> {
        let solution = Solution::from(solution);
        let agrees = |choice: &Choice| {
            solution.binary_search(&OptionId(choice.option())).is_ok() != choice.is_skip()
        };
        for (cube, steps) in &self.steps {
            let mut cubes = cube.clone();
            steps.expand(&mut cubes, 0, turn_choice);
            let mut images = cubes.chunks(cube.len());
            if let Some(image) = images.position(|image| image.iter().all(agrees)) {
                return steps.images_of(steps.original(image, &solution));
            }
        }
        vec![solution]
    }

    /// The same work as cubes that each stand only for themselves.
    pub fn unfold(&self, cubes: Cubes) -> Cubes {
        if self.steps.is_empty() {
            return cubes;
        }
        // Neighbors from one reduced cube keep what they share, and so do their images.
        let mut runs = Vec::<(_, Vec<Cube>)>::new();
        let mut path = Vec::new();
        for cube in cubes.iter() {
            path.truncate(cube.kept);
            path.extend(&cube.added);
            let entry = self.entry(&path);
            let reduced = entry.map(|entry| &entry.0);
            match runs.last_mut().filter(|run| run.0 == reduced) {
                Some((_, run)) => run.push(cube),
                None => {
                    let added = path[..].into();
                    let whole = Cube {
                        kept: 0,
                        added,
                        ..cube
                    };
                    runs.push((reduced, vec![whole]));
                }
            }
        }
        let mut unfolded = Cubes::default();
        for (reduced, mut run) in runs {
            let steps = self.steps(reduced.map_or(&[], |cube| cube));
            for cube in &mut run {
                cube.portion = Portion {
                    share: cube.portion.share / steps.len() as f64,
                    times: 1,
                };
            }
            steps.expand(&mut run, 0, |permutation, cube| {
                let choices = cube.added.iter_mut();
                choices.for_each(|choice| turn_choice(permutation, choice));
            });
            unfolded.extend(run);
        }
        unfolded
    }
}
