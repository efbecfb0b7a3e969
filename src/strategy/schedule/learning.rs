//! How a search takes up what an earlier run or a rehearsal has learned, and passes on its own.

use std::sync::Arc;

use super::Schedule;
use crate::search::{Experience, Lessons, Question};
use crate::tuning::LESSON_WORK;

impl Schedule {
    pub(super) fn learn(&mut self, lessons: &Lessons) {
        self.is_taught = true;
        if lessons.emphasis.is_some() {
            self.context.end_rehearsal(None);
        }
        for worker in self.workers.iter_mut().flatten() {
            worker.searcher.learn(&self.context, lessons);
        }
    }

    pub fn experience(&self) -> Experience {
        self.first_worker().searcher.experience()
    }

    /// What a checkpoint should carry, unless it would soon be learned again.
    pub fn lessons(&self) -> Option<Arc<Lessons>> {
        let is_long = self.search_ledger().work >= self.context.settings.pace.wait(LESSON_WORK);
        let is_rehearsed = self.context.is_rehearsed();
        (is_long || self.is_taught).then(|| Arc::new(self.experience().lessons(is_rehearsed)))
    }

    /// Branches as a rehearsal has recommended, once no worker has a cube in hand.
    ///
    /// The cubes that are left were cut by the old order, and each may take as long as the whole
    /// would by the new. So it starts over, unless it is half done or has given out a solution.
    pub(super) fn follow_recommendation(&mut self) {
        if self.aside().is_some() || self.is_finished() {
            return;
        }
        let Some(experience) = self.context.take_recommended() else {
            return;
        };

        for worker in self.workers.iter_mut().flatten() {
            worker
                .searcher
                .inherit(&self.context, (*experience).clone());
        }

        let Some((cubes, found)) = self.beginning.take() else {
            return;
        };
        let is_early = 2.0 * self.cubes.share() > cubes.share();
        let has_given = !self.context.question.is_counting() && found != self.found;
        if is_early && !has_given && !self.has_solution() {
            self.found = found;
            if let Question::Compile { .. } = self.context.question {
                self.context.compiled().roots.clear();
            }
            self.start_over(cubes);
        }
    }
}
