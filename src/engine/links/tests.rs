//! The dance, step by step, on the two small examples of Knuth's section 7.2.2.1.

use std::sync::Arc;

use quadrille_base::{Ledger, Problem};
use quadrille_testing::problem_of;

use super::Links;
use super::index::{ItemIndex, LinkIndex};
use super::matrix::{Color, Matrix};
use crate::{Audited, Engine, Order, Status};

const A: ItemIndex = ItemIndex(0);
const D: ItemIndex = ItemIndex(3);
const G: ItemIndex = ItemIndex(6);

/// Its one solution is `c e`, `a d f` and `b g`.
fn exact_cover() -> Arc<Problem> {
    problem_of(
        "a b c d e f g",
        &["c e", "a d g", "b c f", "a d f", "b g", "d e g"],
    )
}

/// Its one solution is `p r x:A y` and `q x:A`.
fn with_colors() -> Arc<Problem> {
    problem_of(
        "p q r | x y",
        &["p q x y:A", "p r x:A y", "p x:B", "q x:A", "r y:B"],
    )
}

fn lengths(matrix: &Matrix) -> Vec<u32> {
    matrix.lengths.iter().map(|length| length.links).collect()
}

fn live(matrix: &Matrix) -> Vec<usize> {
    matrix.live.ones().collect()
}

#[test]
fn covering_hides_an_items_options_from_the_other_lists_only() {
    let mut matrix = Matrix::new(&exact_cover());
    assert_eq!(lengths(&matrix), [2, 2, 2, 3, 2, 2, 3]);
    matrix.cover(A);
    assert_eq!(live(&matrix), [0, 2, 4, 5]);
    assert_eq!(lengths(&matrix), [2, 2, 2, 1, 2, 1, 2]);
    assert!(matrix.options_of(A).eq([1, 3]));
    assert!(matrix.options_of(D).eq([5]));
}

#[test]
fn undoing_in_reverse_restores_every_link() {
    let mut matrix = Matrix::new(&exact_cover());
    let untouched = Matrix::new(&exact_cover());
    matrix.cover(A);
    matrix.tweak(LinkIndex(0));
    matrix.cover(D);
    matrix.cover(G);
    assert_eq!(live(&matrix), [2]);
    matrix.uncover(G);
    matrix.uncover(D);
    matrix.untweak(LinkIndex(0));
    matrix.uncover(A);
    assert_eq!(matrix.links, untouched.links);
    assert_eq!(matrix.lengths, untouched.lengths);
    assert_eq!(matrix.live, untouched.live);
}

#[test]
fn committing_purifies_for_a_color_and_covers_for_none() {
    let x = ItemIndex(3);
    let mut matrix = Matrix::new(&with_colors());
    let untouched = Matrix::new(&with_colors());
    for (color, left) in [(1, &[1, 3, 4][..]), (2, &[2, 4]), (0, &[4])] {
        matrix.commit(x, Color::new(color));
        assert_eq!(live(&matrix), left);
        matrix.uncommit(x, Color::new(color));
        assert_eq!(matrix.links, untouched.links);
    }
}

#[test]
fn a_short_list_is_noticed_at_once() {
    let mut links = Links::new(exact_cover());
    links.matrix.cover(A);
    assert_eq!(links.matrix.shortages.forced, [D, ItemIndex(5)]);
    assert!(!links.matrix.shortages.has_starved);
    links.matrix.cover(G);
    assert!(links.matrix.shortages.has_starved);
}

/// Branches once, on the first item, and gives the sorted options of each child that is solved.
fn children(problem: Arc<Problem>) -> Vec<Option<Vec<u32>>> {
    let mut links = Audited::new(Links::new(problem));
    let mut ledger = Ledger::default();
    let mut taken = Vec::new();
    let mut moves = Vec::new();
    assert_eq!(
        links.start([].into_iter(), &mut moves, &mut taken, &mut ledger),
        Status::Open
    );
    assert_eq!(
        links.branch(Order::Earliest, &mut moves, &mut ledger).item,
        Some(0)
    );
    let visit = |next| {
        let mut taken = Vec::new();
        links.push();
        let status = links.apply(&[next], &mut taken, &mut ledger);
        links.pop();
        assert_ne!(status, Status::Open);
        taken.sort_unstable();
        (status == Status::Solved).then_some(taken)
    };
    moves.into_iter().map(visit).collect()
}

#[test]
fn one_branch_and_its_forced_moves_solve_each_example() {
    assert_eq!(children(exact_cover()), [None, Some(vec![0, 3, 4])]);
    assert_eq!(children(with_colors()), [None, Some(vec![1, 3]), None]);
}
