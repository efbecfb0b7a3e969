//! The invariants of the links, checked from the model and the options taken.

use std::collections::HashSet;

use super::Links;
use super::index::{ItemIndex, LinkIndex};
use super::propagate::{Change, enough_for};
use crate::Status;
use crate::usage::Usage;

pub(super) fn check(links: &Links, taken: &[u32], status: Status) {
    check_lists(links);
    check_needs(links, taken);
    if status != Status::Dead {
        let usage = Usage::of(&links.problem, taken);
        for option in links.matrix.live.ones() {
            assert!(usage.admits(option as u32), "live option {option} fits");
        }
        assert!(
            links.needy.iter().all(|item| links.surplus(item) > 0),
            "the level is settled"
        );
        assert_eq!(status == Status::Solved, links.matrix.live_count == 0);
    }
}

/// Every list is doubly linked and has its length. That of an uncommitted item is its live options.
fn check_lists(links: &Links) {
    let Links {
        matrix, problem, ..
    } = links;
    assert_eq!(matrix.live.count_ones(..), matrix.live_count);
    assert!(matrix.shortages.forced.is_empty() && !matrix.shortages.has_starved);
    let mut expected = vec![Vec::new(); problem.item_count()];
    for entry in matrix
        .live
        .ones()
        .flat_map(|option| problem.span(option as u32))
    {
        expected[problem.items[entry] as usize].push(LinkIndex(entry as u32));
    }
    for (item, expected) in (0..).map(ItemIndex).zip(expected) {
        let list = Vec::from_iter(matrix.list(item).take(problem.items.len() + 1));
        for link in list.iter().copied().chain([matrix.head(item)]) {
            assert_eq!(matrix.links[link].item, item);
            assert_eq!(matrix.links[matrix.links[link].down].up, link);
        }
        assert_eq!(matrix.lengths[item].links as usize, list.len());
        assert!(
            links.committed[item.0 as usize] || list == expected,
            "{item:?}"
        );
    }
}

/// Each primary item has its uses and its need, and the needy ones are listed in order.
fn check_needs(links: &Links, taken: &[u32]) {
    assert_eq!(links.used, Usage::of(&links.problem, taken).uses);
    let excused = links.trail.iter().filter_map(|change| match change {
        Change::Excused(item, _) => Some(*item),
        _ => None,
    });
    let excused = HashSet::<ItemIndex>::from_iter(excused);
    let mut needy = Vec::new();
    for item in (0..links.used.len() as u32).map(ItemIndex) {
        let need = if excused.contains(&item) {
            0
        } else {
            links.bounds(item.0).lower
        };
        assert_eq!(links.matrix.lengths[item].enough, enough_for(need));
        needy.extend((need > 0).then_some(item));
    }
    assert!(links.needy.iter().eq(needy));
}
