//! Names that are numbered as they come. Finding one is most of the time that reading takes.
//!
//! The table's keys are single words. A short name is its own key, so finding it compares no text.
//! A long one has the first free key from its hash on.

use std::hash::BuildHasher;

use foldhash::HashMap;
use quadrille_base::Texts;

/// The bit that marks the key of a long name.
const LONG: u64 = 1 << 63;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub texts: Texts,
    numbers: HashMap<u64, u32>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn get(&self, number: u32) -> &str {
        self.texts.get(number as usize).expect("it was added")
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|number| self.get(number))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.search(name).ok()
    }

    /// The name's number, which is the next one if it is new.
    pub fn add(&mut self, name: &str) -> u32 {
        self.search(name).unwrap_or_else(|key| {
            let number = self.len();
            self.texts.set(number, name);
            self.numbers.insert(key, number as u32);
            number as u32
        })
    }

    /// Its number, or else the key that it would have.
    #[inline]
    fn search(&self, name: &str) -> Result<u32, u64> {
        let is_short = name.len() < size_of::<u64>();
        let mut key = match is_short {
            true => name.bytes().fold(1, |key, byte| key << 8 | u64::from(byte)),
            false => self.numbers.hasher().hash_one(name) | LONG,
        };
        loop {
            let &number = self.numbers.get(&key).ok_or(key)?;
            if is_short || self.get(number) == name {
                return Ok(number);
            }
            key = key.wrapping_add(1) | LONG;
        }
    }
}

#[test]
fn names_are_numbered_as_in_a_plain_list() {
    let mut names = Names::default();
    let mut list = Vec::new();
    let stems = ["", "\0", "\u{1}", "é", "abcdef", "abcdefg", "a long name"];
    for (stem, other) in stems.repeat(2).iter().flat_map(|a| stems.map(|b| (a, b))) {
        let name = format!("{stem}{other}");
        let known = list.iter().position(|it| *it == name);
        assert_eq!(names.find(&name), known.map(|number| number as u32));
        assert_eq!(names.add(&name) as usize, known.unwrap_or(list.len()));
        list.extend(known.is_none().then_some(name));
    }
    assert!(names.iter().eq(&list));
}
