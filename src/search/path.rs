//! The current path of a depth-first search, and what can be read off it: the count so far, and the
//! work that is left.
//!
//! There is a frame for each open node from the cube down. Between steps, the top frame has a move
//! left to try and no child in progress. Each other frame is in the middle of the move before its
//! `next`.

use std::ops::Range;
use std::sync::Arc;

use quadrille_base::{Choice, Count, Cubes, Portion};
use quadrille_engine::{Branch, Factor, Move, Pairs};

use super::tuner::Decision;

/// A finished component of this many options counts as progress: models of many hard parts, which
/// the search does better, against those of countless easy ones.
const TELLING_COMPONENT: usize = 32;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// The children's counts add up. The frame's moves are its alternatives.
    Sum(Branch),
    /// Two independent factors' counts multiply. The frame's moves name the options of the
    /// component, which is counted first. It holds the factor that was begun last.
    ///
    /// No cube can describe a half-counted component, so its work is never given away or saved. The
    /// rest is searched like any subtree, with its counts scaled.
    Product(Option<Factor>),
}

/// What the techniques noted on coming to a node, for when its subtree is finished.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub decision: Decision,
    /// Whether the node has a key, to store its count under.
    pub is_keyed: bool,
    pub work_before: u64,
    pub live_count: usize,
    /// The most live options of a wide leaf below it.
    pub widest_leaf: usize,
    /// Whether it is too much for a leaf of one word, though it fits in one.
    pub outgrows_leaf: bool,
    /// How many options were taken.
    pub taken: usize,
}

#[derive(Debug)]
pub(super) struct Frame {
    pub kind: Kind,
    pub visit: Visit,
    /// Whether `total` will be the node's whole count, and so may be stored: no part of the subtree
    /// was given away or left out.
    pub is_whole: bool,
    /// Whether look-ahead has removed an option here or above.
    pub is_pruned: bool,
    /// The finished children's sum, or the component's count.
    pub total: Count,
    moves: Range<usize>,
    /// The first move of a sum that has not been begun.
    next: usize,
    /// The lengths to which the lists of taken and skipped options return after each child.
    taken: usize,
    skipped: usize,
}

impl Frame {
    #[inline]
    fn is_finished(&self) -> bool {
        match self.kind {
            Kind::Sum(_) => self.next == self.moves.end,
            Kind::Product(begun) => begun == Some(Factor::Rest) || self.total.is_zero(),
        }
    }

    /// The estimated part of the frame's work that lies under one of its moves.
    fn share_of(&self, choice: Choice) -> f64 {
        match self.kind {
            Kind::Sum(branch) if choice.is_skip() => 1.0 - branch.chance(),
            Kind::Sum(branch) => branch.chance(),
            Kind::Product(_) => 1.0,
        }
    }

    /// The same of a product's component, which is taken to be work in proportion to its options.
    fn component_share(&self) -> f64 {
        match !self.is_sum() && self.moves.len() >= TELLING_COMPONENT {
            true => self.moves.len() as f64 / self.visit.live_count as f64,
            false => 0.0,
        }
    }

    fn is_sum(&self) -> bool {
        matches!(self.kind, Kind::Sum(_))
    }
}

/// The way to the next child of the top frame.
pub(super) enum Step {
    Alternative(Branch, Move),
    Factor(Factor),
}

#[derive(Debug, Default)]
pub struct Path {
    /// The cube being searched.
    pub(super) cube: Vec<Choice>,
    portion: Portion,
    frames: Vec<Frame>,
    /// The moves of all the frames, end to end. Those of a new frame are appended before it is
    /// pushed.
    pub(super) moves: Vec<Move>,
    /// The options taken on the way, forced ones too, and those skipped.
    pub(super) taken: Vec<u32>,
    pub(super) skipped: Vec<u32>,
    /// Those that the engine goes by.
    pub(super) pairs: Option<Arc<Pairs>>,
    /// The solutions of the cubes that are finished.
    finished: Count,
    /// The estimated part of the whole search that those cubes are, less what was given away.
    finished_share: f64,
}

/// A frame that cubes can describe, with the number of choices that lead to it and its share.
struct Place<'a> {
    frame: &'a Frame,
    depth: usize,
    share: f64,
}

/// The way through some frames: its choices, the frames' places, and the share of where it leads.
struct Route<'a> {
    choices: Vec<Choice>,
    places: Vec<Place<'a>>,
    share: f64,
}

impl Path {
    /// Sets the cube to be searched next, and drops the one in hand.
    pub fn set_cube(&mut self, choices: &[Choice], portion: Portion) {
        self.frames.clear();
        choices.clone_into(&mut self.cube);
        self.portion = portion;
    }

    /// Drops the cube in hand, and the count so far.
    pub fn abandon(&mut self) {
        self.frames.clear();
        self.finished = Count::ZERO;
        self.finished_share = 0.0;
    }

    /// Whether it has a cube in hand.
    #[inline]
    pub fn is_busy(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The number of frames, which is the depth of a node that has none yet.
    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.frames.len()
    }

    #[inline]
    pub(super) fn top(&self) -> Option<&Frame> {
        self.frames.last()
    }

    /// How many options were taken at the top frame.
    #[inline]
    pub(super) fn taken_at_top(&self) -> usize {
        self.top().map_or(0, |frame| frame.taken)
    }

    /// The options of the top frame's component.
    pub(super) fn component(&self) -> &[Move] {
        self.top()
            .map_or(&[], |frame| &self.moves[frame.moves.clone()])
    }

    /// Pushes the frame of an open node, whose moves are those from `first_move` on.
    #[inline]
    pub(super) fn push(&mut self, kind: Kind, first_move: usize, visit: Visit, has_pruned: bool) {
        debug_assert!(first_move < self.moves.len());
        self.frames.push(Frame {
            kind,
            visit,
            is_whole: true,
            is_pruned: has_pruned || self.top().is_some_and(|parent| parent.is_pruned),
            total: Count::ZERO,
            moves: first_move..self.moves.len(),
            next: first_move,
            taken: self.taken.len(),
            skipped: self.skipped.len(),
        });
    }

    /// Begins the next child of the top frame.
    #[inline]
    pub(super) fn advance(&mut self) -> Step {
        let frame = self.frames.last_mut().expect("a busy path has a frame");
        match &mut frame.kind {
            Kind::Sum(branch) => {
                debug_assert!(frame.next < frame.moves.end);
                let next = self.moves[frame.next];
                frame.next += 1;
                if next.choice.is_skip() {
                    self.skipped.push(next.option());
                }
                Step::Alternative(*branch, next)
            }
            Kind::Product(begun) => {
                let factor = if begun.is_none() {
                    Factor::Component
                } else {
                    Factor::Rest
                };
                Step::Factor(*begun.insert(factor))
            }
        }
    }

    /// Returns to the top frame with the count of its child. Pops the frame if that was its last.
    #[inline]
    pub(super) fn retreat(&mut self, count: &Count) -> Option<Frame> {
        let frame = self.frames.last_mut().expect("a child has a parent");
        self.taken.truncate(frame.taken);
        self.skipped.truncate(frame.skipped);
        match frame.kind {
            Kind::Product(Some(Factor::Rest)) => frame.total *= count,
            _ => frame.total += count,
        }
        if !frame.is_finished() {
            return None;
        }
        self.moves.truncate(frame.moves.start);
        self.frames.pop()
    }

    /// Books the count of the whole cube.
    pub(super) fn finish_cube(&mut self, count: Count) {
        self.finished += count * Count::from(self.portion.times);
        self.finished_share += self.portion.share;
    }

    /// The estimated parts of the whole search that this path has done, and that it has in hand.
    pub fn progress(&self) -> (f64, f64) {
        let mut done = 0.0;
        let mut share = self.portion.share;
        for frame in &self.frames {
            let tried = &self.moves[frame.moves.start..frame.next];
            if let Some((last, earlier)) = tried.split_last() {
                let earlier = earlier.iter().map(|it| frame.share_of(it.choice));
                done += share * earlier.sum::<f64>();
                share *= frame.share_of(last.choice);
            }
            let component = share * frame.component_share();
            match frame.kind {
                Kind::Sum(_) => {}
                Kind::Product(Some(Factor::Rest)) => {
                    done += component;
                    share -= component;
                }
                Kind::Product(_) => share = component,
            }
        }
        match self.is_busy() {
            true => (self.finished_share + done, self.portion.share - done),
            false => (self.finished_share, 0.0),
        }
    }

    /// The solutions counted that `remaining` will not cover.
    pub fn found(&self) -> Count {
        let mut found = Count::ZERO;
        for frame in self.frames[..self.divisible_frames()].iter().rev() {
            match frame.kind {
                Kind::Sum(_) => found += &frame.total,
                Kind::Product(_) => found *= &frame.total,
            }
        }
        found * Count::from(self.portion.times) + &self.finished
    }

    /// The frames that `found` goes by, each with the options taken since the one before.
    pub(super) fn counted_frames(&self) -> impl Iterator<Item = (Kind, &[u32])> {
        let frames = &self.frames[..self.divisible_frames()];
        let starts = std::iter::once(0).chain(frames.iter().map(|frame| frame.taken));
        frames
            .iter()
            .zip(starts)
            .map(|(frame, start)| (frame.kind, &self.taken[start..frame.taken]))
    }

    /// Adds all the work that is left in this cube to `cubes`.
    pub fn remaining(&self, cubes: &mut Cubes) {
        let divisible = self.divisible_frames();
        let Route {
            choices,
            places,
            share,
        } = self.route(divisible);
        if divisible < self.frames.len() {
            // Counting the component again may well be cut short again. If that is all there is to
            // do, divide it by its first branch, so that stopping and resuming always ends.
            match self.frames[divisible..].iter().find(|frame| frame.is_sum()) {
                Some(frame) if choices.len() == self.cube.len() => {
                    let place = Place {
                        frame,
                        depth: choices.len(),
                        share,
                    };
                    cubes.push_branches(&choices, self.branches(&place, frame.moves.start));
                }
                _ => cubes.push(
                    &choices,
                    Portion {
                        share,
                        ..self.portion
                    },
                ),
            }
        }
        let untried = places
            .iter()
            .rev()
            .flat_map(|place| self.branches(place, place.frame.next));
        cubes.push_branches(&choices, untried);
    }

    /// Gives the untried moves nearest the root to `cubes`. Says whether there were any.
    pub fn donate(&mut self, cubes: &mut Cubes) -> bool {
        // The top frame keeps the move that it is about to make.
        let first_free =
            |index: usize| self.frames[index].next + usize::from(index + 1 == self.frames.len());
        let can_give = |&index: &usize| {
            self.frames[index].is_sum() && first_free(index) < self.frames[index].moves.end
        };
        let Some(index) = (0..self.divisible_frames()).find(can_give) else {
            return false;
        };
        let first = first_free(index);
        let route = self.route(index + 1);
        cubes.push_branches(&route.choices, self.branches(&route.places[index], first));
        let given = self.branches(&route.places[index], first);
        self.finished_share -= given.map(|branch| branch.2.share).sum::<f64>();
        self.frames[index].moves.end = first;
        self.frames[..=index]
            .iter_mut()
            .for_each(|frame| frame.is_whole = false);
        true
    }

    /// Drops all but one move of the top frame, a sum that has just been pushed. The move is drawn
    /// with a chance equal to its share, which is returned.
    pub(super) fn keep_random_move(&mut self, random: &mut fastrand::Rng) -> f64 {
        let frame = self.frames.last_mut().expect("a frame was just pushed");
        let mut left = random.f64();
        let is_drawn = |&position: &usize| {
            left -= frame.share_of(self.moves[position].choice);
            left < 0.0
        };
        let drawn = frame
            .moves
            .clone()
            .find(is_drawn)
            .unwrap_or(frame.moves.end - 1);
        frame.next = drawn;
        frame.moves.end = drawn + 1;
        frame.is_whole = false;
        frame.share_of(self.moves[drawn].choice)
    }

    /// Whether it is in the middle of counting a component.
    pub(super) fn is_in_component(&self) -> bool {
        self.divisible_frames() < self.frames.len()
    }

    /// How many frames there are before the first product that is still on its component.
    fn divisible_frames(&self) -> usize {
        let is_divisible =
            |frame: &&Frame| matches!(frame.kind, Kind::Sum(_) | Kind::Product(Some(Factor::Rest)));
        self.frames.iter().take_while(is_divisible).count()
    }

    fn route(&self, frame_count: usize) -> Route<'_> {
        let mut route = Route {
            choices: self.cube.clone(),
            places: Vec::new(),
            share: self.portion.share,
        };
        for frame in &self.frames[..frame_count] {
            route.places.push(Place {
                frame,
                depth: route.choices.len(),
                share: route.share,
            });
            if frame.is_sum() && frame.next > frame.moves.start {
                let choice = self.moves[frame.next - 1].choice;
                route.choices.push(choice);
                route.share *= frame.share_of(choice);
            }
            route.share *= 1.0 - frame.component_share();
        }
        route
    }

    /// The moves of a frame from position `first` on, as branches for a list of cubes.
    fn branches(
        &self,
        place: &Place<'_>,
        first: usize,
    ) -> impl Iterator<Item = (usize, Choice, Portion)> {
        let frame = place.frame;
        let moves = if frame.is_sum() {
            &self.moves[first..frame.moves.end]
        } else {
            &[]
        };
        moves.iter().map(|untried| {
            let share = place.share * frame.share_of(untried.choice);
            (
                place.depth,
                untried.choice,
                Portion {
                    share,
                    ..self.portion
                },
            )
        })
    }
}
