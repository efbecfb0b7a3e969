//! Options that touch each other at points.

use std::collections::HashMap;
use std::hash::Hash;

use quadrille_base::{Form, OptionId, Sketch, Sort, Tie, Value};

use super::form::{self, Fields};

/// A *link* is an option with some points. An option may have several links.
#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// Per link, but for any at the end that are always taken.
    pub options: Vec<OptionId>,
    /// Per link.
    pub points: Vec<Vec<usize>>,
    /// Per point, in order of first mention.
    pub links: Vec<Vec<usize>>,
    /// Per point, if the rule was given as data.
    names: Vec<Value>,
}

/// What a rule asks of the links that are taken.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub name: &'static str,
    pub is_one: bool,
    pub is_acyclic: bool,
    /// Each point has two of them or none.
    pub is_loop: bool,
}

impl Graph {
    pub fn new<P: Eq + Hash>(
        links: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> Graph {
        Graph::numbered(links).0
    }

    /// Gives the points' numbers too.
    pub fn numbered<P: Eq + Hash>(
        links: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> (Graph, HashMap<P, usize>) {
        let mut graph = Graph::default();
        let mut numbers = HashMap::new();
        for (link, (option, points)) in links.into_iter().enumerate() {
            let number = |point| {
                let next = numbers.len();
                *numbers.entry(point).or_insert(next)
            };
            let points = Vec::from_iter(points.into_iter().map(number));
            graph.links.resize(numbers.len(), Vec::new());
            for &point in &points {
                graph.links[point].push(link);
            }
            graph.options.push(option);
            graph.points.push(points);
        }
        (graph, numbers)
    }

    /// Reads the links under a rule's name. If `are_edges`, each must have two points.
    pub fn read(fields: &mut Fields, are_edges: bool) -> Result<Graph, String> {
        let name = fields.name;
        let link = |(place, value): (usize, Value)| {
            let wanted = if are_edges { "two points" } else { "points" };
            let misshapen =
                || format!("entry {place} of {name:?} must list an option and its {wanted}");
            let Value::List(mut list) = value else {
                return Err(misshapen());
            };
            let is_nested = list.iter().any(|part| matches!(part, Value::List(_)));
            if is_nested || list.is_empty() || are_edges && list.len() != 3 {
                return Err(misshapen());
            }
            Ok((form::option(&list.remove(0))?, list))
        };
        let links = fields.list(name)?.into_iter().enumerate().map(link);
        let (mut graph, numbers) = Graph::numbered(links.collect::<Result<Vec<_>, _>>()?);
        graph.names = vec![Value::Number(0); numbers.len()];
        for (name, &number) in &numbers {
            graph.names[number] = name.clone();
        }
        // An item's name is the same either way, so one point may be meant.
        let has_twin = |point: &&Value| {
            matches!(point, Value::Number(_))
                && numbers.contains_key(&Value::Text(point.to_string()))
        };
        match graph.names.iter().find(has_twin) {
            Some(point) => Err(format!(
                "both {point} and \"{point}\" are points: spell them alike"
            )),
            None => Ok(graph),
        }
    }

    pub fn point_named(&self, name: &Value) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    pub fn names_of<'a>(&'a self, points: &'a [usize]) -> impl Iterator<Item = Value> {
        let number = |point| Value::Number(point as i64);
        (points.iter()).map(move |&point| self.names.get(point).cloned().unwrap_or(number(point)))
    }

    /// What [`Graph::read`] reads.
    pub fn form(&self, name: &str) -> Form {
        let link = |(option, points): (&OptionId, &Vec<usize>)| {
            let option = Value::Number(option.index() as i64);
            Value::List([option].into_iter().chain(self.names_of(points)).collect())
        };
        let links = self.options.iter().zip(&self.points).map(link);
        vec![(name.to_owned(), Value::List(links.collect()))]
    }

    /// Per point: its options, of which a rule may take any number.
    pub fn ties(&self) -> impl Iterator<Item = Tie> {
        self.links.iter().map(|links| {
            let mut options = Vec::from_iter(self.options_of(links).map(|it| it.index() as u32));
            options.arrange();
            options.dedup();
            Tie {
                least: 1,
                most: options.len() as u32,
                options,
            }
        })
    }

    /// Bytes that describe it, for the rule of this name. Checkpoints hold their hash, so they can
    /// never change.
    pub fn identity(&self, name: &str) -> Vec<u8> {
        let mut bytes = name.as_bytes().to_vec();
        for (option, points) in self.options.iter().zip(&self.points) {
            let numbers = [option.index(), points.len()].into_iter();
            let numbers = numbers.chain(points.iter().copied());
            bytes.extend(numbers.flat_map(|number| (number as u64).to_le_bytes()));
        }
        bytes
    }

    pub fn sketch(&self) -> Sketch {
        let mut sketch = Sketch::default();
        for link in 0..self.points.len() {
            sketch.add(Value::Number((link < self.options.len()).into()), []);
        }
        for links in &self.links {
            let distinct = links
                .chunk_by(|one, other| one == other)
                .map(|same| same[0]);
            sketch.add(Value::Number(2), distinct);
        }
        sketch
    }

    pub fn other_end(&self, edge: usize, point: usize) -> usize {
        let ends = &self.points[edge];
        ends[0] + ends[1] - point
    }

    pub fn options_of<'a>(
        &self,
        links: impl IntoIterator<Item = &'a usize>,
    ) -> impl Iterator<Item = OptionId> {
        links
            .into_iter()
            .filter_map(|&link| self.options.get(link).copied())
    }
}
