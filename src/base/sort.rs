//! Stable sorts that share one compiled instance.
//!
//! The standard sorts are compiled again for every element and comparison, which is dear. These sort
//! positions through a pointer to the comparison, at about half the speed. A sort that shows in a
//! profile should use the standard ones.

use std::cmp::Ordering;

/// Up to this many are sorted in place, by insertion.
const SHORT: usize = 20;

pub trait Sort<T> {
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.arrange_by(|one, other| key(one).cmp(&key(other)));
    }

    /// For a key that is dear to make.
    fn arrange_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() <= SHORT {
            for mut place in 1..self.len() {
                while place > 0 && compare(&self[place], &self[place - 1]).is_lt() {
                    self.swap(place, place - 1);
                    place -= 1;
                }
            }
            return;
        }
        let swaps = swaps(self.len(), &mut |one, other| {
            compare(&self[one], &self[other])
        });
        permute(self, swaps);
    }

    fn arrange_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        let swaps = swaps(self.len(), &mut |one, other| keys[one].cmp(&keys[other]));
        permute(self, swaps);
    }
}

fn permute<T>(elements: &mut [T], swaps: Vec<usize>) {
    for (place, other) in swaps.into_iter().enumerate() {
        elements.swap(place, other);
    }
}

/// For each place in turn, the one to swap it with.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..length);
    order.sort_by(|&one, &other| compare(one, other));
    // Where each element is now, and which element is at each place.
    let mut places = Vec::from_iter(0..length);
    let mut elements = places.clone();
    for (place, next) in order.iter_mut().enumerate() {
        *next = places[*next];
        places[elements[place]] = *next;
        elements[*next] = elements[place];
    }
    order
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..100 {
        let mut own = Vec::from_iter((0..length).map(|place| (random.u8(..9), place)));
        let mut standard = own.clone();
        let mut cached = own.clone();
        own.arrange_by_key(|pair| pair.0);
        cached.arrange_by_cached_key(|pair| pair.0);
        standard.sort_by_key(|pair| pair.0);
        assert_eq!([&own, &cached], [&standard; 2]);
    }
}
