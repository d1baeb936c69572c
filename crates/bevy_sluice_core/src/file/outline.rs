//! Where each value lies in the text.
//!
//! Building the outline refuses what `ron` would accept or choke on: duplicate keys, numbers that are
//! not finite, and nesting or counts past the limits.

use std::{borrow::Cow, collections::HashSet, ops::Range};

use super::{
    MAX_DEPTH, MAX_VALUES, Problem, Step,
    scanner::{Fault, Scanner},
};

/// Offsets fit 32 bits because of `MAX_BYTES`.
#[derive(Clone, Default)]
pub(super) struct Node {
    key: Range<u32>,
    value: Range<u32>,
    /// The index just past this node's last descendant.
    end: u32,
}

impl Node {
    pub fn key(&self) -> Option<Range<usize>> {
        (!self.key.is_empty()).then_some(self.key.start as usize..self.key.end as usize)
    }

    pub fn value(&self) -> Range<usize> {
        self.value.start as usize..self.value.end as usize
    }
}

/// Every value of a file, each before its parts. A file with nothing but comments has none.
pub(super) struct Outline(Vec<Node>);

impl Outline {
    pub fn new(text: &str, is_lossy: bool, unchecked_fields: &[&str]) -> Result<Self, Fault> {
        let mut builder = Builder {
            scanner: Scanner { text, at: 0 },
            nodes: Vec::new(),
            is_lossy,
            unchecked_fields,
            checks_numbers: true,
        };
        builder.scanner.skip_attributes()?;
        if builder.scanner.peek().is_some() {
            // The name of the outermost struct says nothing that the file's use does not.
            builder.scanner.word();
            builder.scanner.skip_blanks()?;
            if builder.scanner.peek() != Some('(') {
                return Err(builder.scanner.unexpected("`(` to open the file"));
            }
            builder.value(0)?;
            if builder.scanner.peek().is_some() {
                return Err(builder.scanner.unexpected("the end of the file"));
            }
        }
        Ok(Self(builder.nodes))
    }

    pub fn root(&self) -> Option<&Node> {
        self.0.first()
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let end = self.0.get(parent).map_or(0, |node| node.end as usize);
        let inside = move |index: usize| (index < end).then_some(index);
        std::iter::successors(inside(parent + 1), move |&index| {
            inside(self.0[index].end as usize)
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Node> {
        self.children(0).map(|index| &self.0[index])
    }

    /// The node that `path` leads to, or the last one on the way that the file has.
    pub fn follow<'a>(&self, text: &str, path: impl Iterator<Item = &'a Step>) -> Option<&Node> {
        let mut reached = 0;
        for step in path {
            let next = match step {
                Step::Index(index) => self.children(reached).nth(*index),
                Step::Key(key) => self.children(reached).find(|&child| {
                    let span = self.0[child].key();
                    span.is_some_and(|span| unquote(&text[span]) == key.as_str())
                }),
            };
            let Some(next) = next else { break };
            reached = next;
        }
        self.0.get(reached)
    }

    /// The text of brackets and names that say nothing: `Some(…)`, and the inner pair of `Variant((a: 1))`.
    pub fn redundancies<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let spans = move |(index, node): (usize, &Node)| {
            let mut children = self.children(index);
            let only = children.next().filter(|_| children.next().is_none())?;
            let (outer, inner) = (node.value(), self.0[only].value());
            if self.0[only].key().is_some() || !text[outer.clone()].ends_with(')') {
                return None;
            }
            let opening = &text[outer.start..inner.start];
            let has_fields = self
                .children(only)
                .next()
                .is_some_and(|field| self.0[field].key().is_some());
            match opening.split('(').next()?.trim() {
                "Some" => Some([outer.start..inner.start, inner.end..outer.end]),
                name if !name.is_empty() && has_fields && text[inner.clone()].starts_with('(') => {
                    Some([
                        outer.start + opening.find('(')?..inner.start,
                        inner.end..outer.end,
                    ])
                }
                _ => None,
            }
        };
        self.0.iter().enumerate().filter_map(spans).flatten()
    }

    /// The innermost value that holds or ends at `offset`.
    pub fn around(&self, offset: usize) -> Option<&Node> {
        let holds = |node: &&Node| node.value().start <= offset && offset <= node.value().end;
        self.0.iter().rfind(holds)
    }
}

fn unquote(key: &str) -> Cow<'_, str> {
    if key.contains('\\') || (key.starts_with('r') && key.contains('"')) {
        ron::from_str::<String>(key).map_or(Cow::Borrowed(key), Cow::Owned)
    } else {
        Cow::Borrowed(key.trim_matches('"'))
    }
}

struct Builder<'a> {
    scanner: Scanner<'a>,
    nodes: Vec<Node>,
    is_lossy: bool,
    /// Within these, a number need not be finite.
    unchecked_fields: &'a [&'a str],
    checks_numbers: bool,
}

impl Builder<'_> {
    /// Reads one value and the blanks after it.
    fn value(&mut self, depth: usize) -> Result<(), Fault> {
        let (index, start) = (self.nodes.len(), self.scanner.at);
        if index >= MAX_VALUES {
            let cause = format!("the file holds more than the limit of {MAX_VALUES} values");
            return Err((start..start, Problem::new(cause)));
        }
        self.nodes.push(Node::default());

        let end = if let Some(string) = self.scanner.string()? {
            if self.is_lossy && string.contains(char::REPLACEMENT_CHARACTER) {
                let problem = Problem::new("this text is not valid UTF-8 or UTF-16");
                return Err((
                    start..self.scanner.at,
                    problem.with_hint("save the file as UTF-8"),
                ));
            }
            self.scanner.at
        } else {
            self.word_or_group(depth)?
        };
        self.nodes[index].value = start as u32..end as u32;
        self.nodes[index].end = self.nodes.len() as u32;
        self.scanner.skip_blanks()
    }

    /// Returns where the value ends.
    fn word_or_group(&mut self, depth: usize) -> Result<usize, Fault> {
        let start = self.scanner.at;
        let word = self.scanner.word();
        let word_span = start..self.scanner.at;
        if self.checks_numbers && is_non_finite(word) {
            let cause = "this number is not finite, or too large for 32 bits";
            return Err((word_span, Problem::new(cause)));
        }
        self.scanner.skip_blanks()?;
        let closer = match self.scanner.peek() {
            Some('(') => ')',
            Some('[') if word.is_empty() => ']',
            Some('{') if word.is_empty() => '}',
            _ if word.is_empty() => return Err(self.scanner.unexpected("a value")),
            _ => return Ok(word_span.end),
        };
        self.group(closer, depth + 1)?;
        Ok(self.scanner.at)
    }

    fn group(&mut self, closer: char, depth: usize) -> Result<(), Fault> {
        let opener = self.scanner.at..self.scanner.at + 1;
        if depth > MAX_DEPTH {
            let cause = format!("brackets nest deeper than the limit of {MAX_DEPTH}");
            return Err((opener, Problem::new(cause)));
        }
        self.scanner.at += 1;
        let mut keys = HashSet::new();
        let mut may_continue = true;
        loop {
            self.scanner.skip_blanks()?;
            if self.scanner.eat(closer) {
                return Ok(());
            }
            if self.scanner.peek().is_none() {
                return Err((opener, Problem::new("this bracket is never closed")));
            }
            if !may_continue {
                return Err(self.scanner.unexpected(&format!("`,` or `{closer}`")));
            }
            let index = self.nodes.len();
            self.value(depth)?;
            if self.scanner.eat(':') {
                let key = self.nodes[index].clone();
                let name = unquote(&self.scanner.text[key.value()]);
                if keys.contains(&name) {
                    return Err((key.value(), Problem::new(format!("duplicate key `{name}`"))));
                }
                keys.insert(name);
                self.nodes.truncate(index);
                self.scanner.skip_blanks()?;
                let checked = self.checks_numbers;
                self.checks_numbers &= !self
                    .unchecked_fields
                    .contains(&&self.scanner.text[key.value()]);
                self.value(depth)?;
                self.checks_numbers = checked;
                self.nodes[index].key = key.value;
            }
            may_continue = self.scanner.eat(',');
        }
    }
}

fn is_non_finite(word: &str) -> bool {
    let number = word.trim_start_matches(['+', '-']);
    let number = number.trim_end_matches("f32").trim_end_matches("f64");
    let is_numeral = number.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let overflows = || number.replace('_', "").parse().is_ok_and(f32::is_infinite);
    matches!(number, "inf" | "NaN") || (is_numeral && overflows())
}
