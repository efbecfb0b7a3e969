//! What a puzzle's symmetries do to the options of its model.

use std::collections::HashMap;

use quadrille_base::OptionId;
use quadrille_symmetry::{Orbits, Permutation};

use super::isometry::{Isometries, Isometry, Symmetry};
use super::{Placement, Tiling};

/// Finds options by their labels.
pub(super) struct Numbering<'a> {
    tiling: &'a Tiling,
    numbers: HashMap<&'a Placement, u32, foldhash::fast::RandomState>,
}

impl<'a> Numbering<'a> {
    pub fn new(tiling: &'a Tiling) -> Numbering<'a> {
        let model = &tiling.model;
        let labels = model.options().map(|option| model.label(option));
        let numbers = labels.zip(0..).collect();
        Numbering { tiling, numbers }
    }

    pub fn permutation(&self, isometries: &Isometries, member: Isometry) -> Permutation {
        let model = &self.tiling.model;
        let pieces = isometries.pieces(member);
        let image = |option| member.placement(self.tiling, pieces, model.label(option));
        let images = model.options().map(|option| self.numbers[&image(option)]);
        Permutation::new(&Vec::from_iter(images))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    isometries: Isometries,
    /// For each of its turns.
    turns: Vec<Permutation>,
    /// For each of its slides that is needed, with how many of its multiples are.
    slides: Vec<(Permutation, usize)>,
    /// The best of pieces and required cells alone, and the best with gaps too.
    pub anchors: [Anchor; 2],
}

/// The placements of a piece or a cell that each tiling has exactly one placement of. Symmetries
/// that keep it sort them into classes that have equally many tilings. The first of a class is
/// given the size of the class, and the others zero. A listing forbids those, so the choice of
/// an anchor is part of the checkpoint format.
pub(super) type Anchor = Vec<(OptionId, u64)>;

impl Symmetries {
    pub fn of(tiling: &Tiling, symmetry: Symmetry) -> Symmetries {
        let isometries = Isometries::of(tiling, symmetry);
        let numbering = Numbering::new(tiling);
        let permutation = |member| numbering.permutation(&isometries, member);
        let turns = isometries
            .turns
            .iter()
            .map(|turn| permutation(turn.isometry));
        let slides = isometries
            .slides
            .into_iter()
            .filter(|&(_, count)| count > 1);
        let mut group = Symmetries {
            turns: turns.collect(),
            slides: slides
                .map(|(slide, count)| (permutation(slide), count))
                .collect(),
            isometries,
            anchors: Default::default(),
        };
        group.anchors = [false, true].map(|uses_gaps| group.best_anchor(tiling, uses_gaps));
        group
    }

    /// Whether `test` holds for some image of a set of options. They come in no order.
    pub fn any_image(&self, options: &[u32], mut test: impl FnMut(&mut [u32]) -> bool) -> bool {
        self.turns.iter().any(|turn| {
            let mut image = options.to_vec();
            turn.apply(&mut image);
            any_slide(&self.slides, &mut image, &mut test)
        })
    }

    /// Prefers an anchor whose classes are large and few, since the search then branches on it
    /// early. The only cell tried is the first, because branching elsewhere would spoil the sweep
    /// that feeds the memo.
    fn best_anchor(&self, tiling: &Tiling, uses_gaps: bool) -> Anchor {
        let model = &tiling.model;
        let options = Vec::from_iter(model.options());
        let turns = || self.isometries.turns.iter().zip(&self.turns);
        // No placement is of two pieces, so the pieces can share one partition.
        let mut orbits = Orbits::new(options.len());
        let mut anchors = Vec::new();
        for placements in options.chunk_by(|&a, &b| model.label(a).piece == model.label(b).piece) {
            let piece = model.label(placements[0]).piece;
            let is_allowed = uses_gaps || piece < tiling.pieces.len();
            if is_allowed && tiling.demands.copies[piece] == (1, 1) {
                let keeping = turns().filter(|(turn, _)| turn.pieces[piece] == piece);
                let slides = self.slides.iter().map(|(slide, _)| slide);
                let keeping = keeping.map(|(_, permutation)| permutation).chain(slides);
                anchors.push(classify(placements, keeping, &mut orbits));
            }
        }
        let mut cells = 0..tiling.board.cells.len();
        let is_filled = uses_gaps && tiling.demands.fills;
        if let Some(cell) = cells.find(|&cell| is_filled || tiling.demands.required[cell]) {
            let covers = |&id: &OptionId| model.label(id).cells.contains(&cell);
            let covering = Vec::from_iter(model.options().filter(covers));
            let point = tiling.board.cells[cell].point;
            let keeping =
                turns().filter(|(turn, _)| turn.isometry.cell(tiling, point) == Some(cell));
            let keeping = keeping.map(|(_, permutation)| permutation);
            anchors.push(classify(
                &covering,
                keeping,
                &mut Orbits::new(options.len()),
            ));
        }
        let classes = |anchor: &Anchor| anchor.iter().filter(|&&(_, size)| size > 0).count();
        anchors.retain(|anchor| classes(anchor) < anchor.len());
        let score = |anchor: &Anchor| 1000 * (classes(anchor) as u64).pow(2) / anchor.len() as u64;
        anchors.into_iter().min_by_key(score).unwrap_or_default()
    }
}

/// Takes the options through each sum of the slides' multiples, until `test` holds.
fn any_slide(
    slides: &[(Permutation, usize)],
    options: &mut [u32],
    test: &mut impl FnMut(&mut [u32]) -> bool,
) -> bool {
    let Some(((slide, count), others)) = slides.split_first() else {
        return test(options);
    };
    (0..*count).any(|_| {
        let holds = any_slide(others, options, test);
        slide.apply(options);
        holds
    })
}

/// Sorts an anchor's placements, which are in order, by the symmetries that keep it.
fn classify<'a>(
    placements: &[OptionId],
    keeping: impl Iterator<Item = &'a Permutation>,
    orbits: &mut Orbits,
) -> Anchor {
    let members = || placements.iter().map(|placement| placement.index());
    for permutation in keeping {
        orbits.join(members(), |member| {
            permutation.image(member as u32) as usize
        });
    }
    let mut classes = orbits.classes(members()).into_iter().peekable();
    let with_size = |&placement: &OptionId| {
        let class = classes.next_if(|&(first, _)| first == placement.index());
        (placement, class.map_or(0, |(_, size)| size))
    };
    placements.iter().map(with_size).collect()
}
