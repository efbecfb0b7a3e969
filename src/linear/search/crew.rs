//! The threads of one branch and bound. One that has nothing to do is given the best waiting node of
//! another, as a *piece*: a program of its own, with a basis to start from.

use quadrille_base::Forecast;

use crate::program::Program;
use crate::relaxation::Start;

#[derive(Debug)]
pub(super) struct Piece {
    pub program: Program,
    pub start: Start,
    pub floor: i128,
    /// Its part of the whole tree.
    pub share: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// While it has a piece. One that fails keeps it, so that the search is never taken to be done.
    floor: Option<i128>,
    is_waiting: bool,
    /// The parts of the tree that it has done in earlier pieces and in this one, and its work.
    done: [f64; 2],
    work: u64,
}

#[derive(Debug, Default)]
pub struct Crew {
    members: Vec<Member>,
    pieces: Vec<Piece>,
    pub forecast: Forecast,
}

impl Crew {
    /// Gives a new member's number. The first has the whole tree.
    pub(super) fn join(&mut self) -> usize {
        self.members.push(Member {
            floor: self.members.is_empty().then_some(i128::MIN),
            ..Member::default()
        });
        self.members.len() - 1
    }

    /// Whether a thread waits, and there is nothing for it.
    pub fn is_idle(&self, number: usize) -> bool {
        self.pieces.is_empty() && self.members[number].is_waiting
    }

    pub(super) fn wants_piece(&self) -> bool {
        self.members.iter().filter(|it| it.is_waiting).count() > self.pieces.len()
    }

    pub(super) fn give(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    /// For a thread that has finished what it had.
    pub(super) fn take(&mut self, number: usize) -> Option<Piece> {
        let piece = self.pieces.pop();
        let member = &mut self.members[number];
        member.floor = piece.as_ref().map(|piece| piece.floor);
        member.is_waiting = piece.is_none();
        member.done = [member.done[0] + member.done[1], 0.0];
        piece
    }

    /// The least floor of all that is left, if anything is.
    pub(super) fn floor(&self) -> Option<i128> {
        let held = self.members.iter().filter_map(|member| member.floor);
        held.chain(self.pieces.iter().map(|piece| piece.floor))
            .min()
    }

    /// Takes in how far a thread is with its piece, and all its work.
    pub(super) fn advance(&mut self, number: usize, floor: i128, done: f64, work: u64) {
        let member = &mut self.members[number];
        member.floor = member.floor.max(Some(floor));
        (member.done[1], member.work) = (done, work);
        let done: f64 = self.members.iter().flat_map(|member| member.done).sum();
        let work = self.members.iter().map(|member| member.work).sum();
        self.forecast.update(work, done, 1.0 - done);
    }
}
