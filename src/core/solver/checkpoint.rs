//! A search's position, tied to its model and its question.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use quadrille_base::{Choice, Count, Fingerprint, OptionId, Question};
use quadrille_methods::schedule::{Origin, Position};

use super::{Error, Solver};

/// Where a count, a listing or a minimization stands: what it has found, and the work that is left.
///
/// Any engine and any number of threads can [resume](Solver::resume) it.
/// That of a long search also holds what it has learned of where to branch.
/// It does not hold the memo, which a resumed count has to fill again. With the `serde` feature it
/// has a versioned, checksummed form that every later release reads.
///
/// ```
/// use quadrille::Error;
/// # let mut builder = quadrille::Model::builder();
/// # for item in builder.primaries(6) { (0..3).for_each(|_| { builder.option((), [item]); }); }
/// # let model = builder.build()?;
///
/// let Err(Error::Stopped(stopped)) = model.solver().node_limit(50).count() else {
///     panic!("it takes more")
/// };
/// let checkpoint = stopped.checkpoint().expect("counts can be resumed").clone();
/// assert_eq!(model.solver().threads(2).resume(checkpoint).count()?, 729);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub(super) model: Fingerprint,
    pub(super) question: Question,
    pub(super) assumptions: Vec<Choice>,
    #[doc(hidden)]
    pub position: Position,
}

impl Checkpoint {
    /// The solutions counted or listed before it was taken.
    pub fn found(&self) -> &Count {
        &self.position.found
    }

    /// Whether no work is left, so that resuming gives the answer at once.
    pub fn is_finished(&self) -> bool {
        self.position.cubes.is_empty()
    }

    /// The options that its query required.
    pub fn required(&self) -> Vec<OptionId> {
        self.assumed(false)
    }

    /// The options that its query forbade.
    pub fn forbidden(&self) -> Vec<OptionId> {
        self.assumed(true)
    }

    /// Saves it in place of the file at `path`, atomically. Needs the `files` feature of `quadrille`.
    ///
    /// It follows a symbolic link and keeps the file's mode. It also clears the temporary files
    /// that killed processes have left in that folder.
    ///
    /// # Errors
    ///
    /// A `StoreError` if the file cannot be written. What was there before is then unchanged.
    pub fn save<E>(&self, path: impl AsRef<Path>) -> Result<(), E>
    where
        Self: Storage<E>,
    {
        self.write(path.as_ref())
    }

    /// Loads a saved checkpoint, or gives `None` if there is no file at `path`. Needs the `files`
    /// feature of `quadrille`.
    ///
    /// # Errors
    ///
    /// A `StoreError` if the file cannot be read, is damaged, or is from a later release.
    pub fn load<E>(path: impl AsRef<Path>) -> Result<Option<Checkpoint>, E>
    where
        Self: Storage<E>,
    {
        Self::read(path.as_ref())
    }

    fn assumed(&self, skip: bool) -> Vec<OptionId> {
        self.assumptions
            .iter()
            .filter(|choice| choice.is_skip() == skip)
            .map(|choice| OptionId(choice.option()))
            .collect()
    }

    /// Its position, if that is one of this query.
    pub(super) fn position_for(
        &self,
        solver: &Solver<'_>,
        question: Question,
        assumptions: &[Choice],
    ) -> Result<Position, CheckpointMismatch> {
        let is_known =
            |choice: &Choice| (choice.option() as usize) < solver.frozen.problem.option_count();
        let origins = self
            .position
            .origin
            .iter()
            .flat_map(|origin| origin.cubes.iter());
        let mut cubes = self.position.cubes.iter().chain(origins);
        if self.model != solver.fingerprint()
            || !cubes.all(|cube| cube.added.iter().all(is_known))
            || self
                .position
                .held
                .iter()
                .any(|solution| quadrille_base::verify(&solver.frozen.declared, solution).is_err())
        {
            Err(CheckpointMismatch::Model)
        } else if self.question != question {
            Err(CheckpointMismatch::Question)
        } else if self.assumptions != assumptions {
            Err(CheckpointMismatch::Assumptions)
        } else {
            let mut position = self.position.clone();
            position.origin.take_if(|_| self.is_finished());
            Ok(position)
        }
    }
}

/// How checkpoints get to and from files, of which this crate knows nothing. The one implementation
/// is with the formats, so the compiler infers its error type.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "checkpoint files need the `files` feature of `quadrille`"
)]
pub trait Storage<E>: Sized {
    fn write(&self, path: &Path) -> Result<(), E>;

    fn read(path: &Path) -> Result<Option<Self>, E>;
}

/// What a plan needs to know of a checkpoint, to tell whether it belongs there.
#[doc(hidden)]
impl Checkpoint {
    pub fn model_fingerprint(&self) -> Fingerprint {
        self.model
    }

    /// The same position, in a model that has the same options and its items in another order.
    pub fn for_model(self, model: Fingerprint) -> Checkpoint {
        Checkpoint { model, ..self }
    }

    pub fn is_of_count(&self) -> bool {
        self.question == Question::Count
    }

    /// Each cube of the work left: how many choices it keeps of the one before, and those it adds.
    pub fn cubes(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = Choice>)> {
        let cubes = self.position.cubes.iter();
        cubes.map(|cube| (cube.kept, cube.added.into_iter()))
    }
}

impl Solver<'_> {
    pub(super) fn checkpoint_at(
        &self,
        question: Question,
        assumptions: &[Choice],
        position: Position,
    ) -> Checkpoint {
        Checkpoint {
            model: self.fingerprint(),
            question,
            assumptions: assumptions.to_vec(),
            position,
        }
    }

    /// Where its count began. A finished checkpoint keeps that, to show which part it is of.
    pub(super) fn origin(&self) -> Option<Box<Origin>> {
        let start = match &self.resume {
            Some(resumed) if resumed.is_finished() => return resumed.position.origin.clone(),
            Some(resumed) => &resumed.position,
            None => &Position::start(),
        };
        Some(Box::new(Origin {
            found: start.found.clone(),
            cubes: start.cubes.clone(),
            ..Origin::default()
        }))
    }

    /// Takes the model's predecessor in its place, if a checkpoint is of that.
    pub(super) fn turn_to_model_of(&mut self, checkpoint: &Checkpoint) {
        if self.frozen.predecessor.is_some()
            && checkpoint.model != self.fingerprint()
            && let Some(other) = self.frozen.make_predecessor()
            && checkpoint.model == Fingerprint::of_model(&other.declared)
        {
            self.frozen = Cow::Owned(other);
            self.fingerprint = checkpoint.model.into();
        }
    }

    /// Fails if no checkpoint could tell the model's constraints from others.
    pub(super) fn check_identity(&self) -> Result<(), Error> {
        let mut identities = self.frozen.declared.constraints.identities();
        identities.try_for_each(|identity| identity.map(drop).ok_or(Error::NoIdentity))
    }

    fn fingerprint(&self) -> Fingerprint {
        *self
            .fingerprint
            .get_or_init(|| Fingerprint::of_model(&self.frozen.declared))
    }
}

/// How a [`Checkpoint`] differs from the query that tried to resume it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CheckpointMismatch {
    /// It is of a model with other items, options, costs or constraints, or with them in another
    /// order.
    Model,
    /// It is of another kind of query, or of one for another number of cheapest solutions.
    Question,
    /// Its query required or forbade other options.
    Assumptions,
}

impl fmt::Display for CheckpointMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            CheckpointMismatch::Model => "the checkpoint is of another model",
            CheckpointMismatch::Question => {
                "the checkpoint is of another question about this model"
            }
            CheckpointMismatch::Assumptions => {
                "the checkpoint was made with other required or forbidden options"
            }
        })
    }
}
