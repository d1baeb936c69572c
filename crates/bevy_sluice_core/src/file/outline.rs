//! Where each value lies in the text.
//!
//! Building the outline refuses what `ron` would accept or choke on: duplicate keys, numbers that are
//! not finite, and nesting or counts past the limits.

use std::{borrow::Cow, ops::Range};

use bevy::platform::collections::HashSet;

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
    #[inline]
    pub fn key(&self) -> Option<Range<usize>> {
        (!self.key.is_empty()).then_some(self.key.start as usize..self.key.end as usize)
    }

    #[inline]
    pub fn value(&self) -> Range<usize> {
        self.value.start as usize..self.value.end as usize
    }
}

/// Every value of a file, each before its parts. A file with nothing but comments has none.
#[derive(Clone)]
pub(super) struct Outline(Vec<Node>);

impl Outline {
    pub fn new(text: &str, is_lossy: bool, unchecked_fields: &[&str]) -> Result<Self, Fault> {
        let mut builder = Builder {
            scanner: Scanner { text, at: 0 },
            nodes: Vec::new(),
            keys: Vec::new(),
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

    #[inline]
    pub fn node(&self, index: usize) -> &Node {
        &self.0[index]
    }

    #[inline]
    pub fn children(&self, parent: usize) -> Children<'_> {
        Children {
            nodes: &self.0,
            next: parent + 1,
            end: self.0.get(parent).map_or(0, |node| node.end as usize),
        }
    }

    pub fn child(&self, text: &str, parent: usize, step: &Step) -> Option<usize> {
        match step {
            Step::Index(index) => self.children(parent).nth(*index),
            Step::Key(key) => self.children(parent).find(|&child| {
                let span = self.0[child].key();
                span.is_some_and(|span| unquote(&text[span]) == key.as_str())
            }),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Node> {
        self.children(0).map(|index| &self.0[index])
    }

    /// The node that `path` leads to, or the last one on the way that the file has.
    pub fn follow<'a>(
        &self,
        text: &str,
        from: usize,
        path: impl Iterator<Item = &'a Step>,
    ) -> Option<&Node> {
        let mut reached = from;
        for step in path {
            let parent = self.holder(text, self.within_some(text, reached));
            let Some(next) = self.child(text, parent, step) else {
                break;
            };
            reached = next;
        }
        self.0.get(reached)
    }

    /// The one part, with no key, between a node's round brackets.
    #[inline(always)]
    fn only_child(&self, text: &str, index: usize) -> Option<&Node> {
        let (nodes, next) = (self.0.as_slice(), index + 1);
        let is_only = next < nodes.len()
            && nodes[next].end == nodes[index].end
            && nodes[next].key.end == 0
            && text.as_bytes()[nodes[index].value.end as usize - 1] == b')';
        if is_only { Some(&nodes[next]) } else { None }
    }

    /// The `x` of `Some(x)`, or the node itself.
    #[inline]
    pub fn within_some(&self, text: &str, mut index: usize) -> usize {
        while let Some(inner) = self.only_child(text, index)
            && text.as_bytes()[self.0[index].value.start as usize] == b'S'
            && self.name_before(text, index, inner) == "Some"
        {
            index += 1;
        }
        index
    }

    /// The inner pair of brackets of `Variant((a: 1))`, or the node itself.
    #[inline]
    pub fn holder(&self, text: &str, index: usize) -> usize {
        match self.only_child(text, index) {
            Some(inner) if text.as_bytes()[inner.value.start as usize] == b'(' => {
                let first = self.children(index + 1).next();
                let has_fields = first.is_some_and(|field| self.0[field].key().is_some());
                index + usize::from(has_fields && !self.name_before(text, index, inner).is_empty())
            }
            _ => index,
        }
    }

    fn name_before<'a>(&self, text: &'a str, index: usize, inner: &Node) -> &'a str {
        let opening = &text[self.0[index].value().start..inner.value().start];
        opening.split('(').next().unwrap_or_default().trim()
    }

    /// The text of brackets and names that say nothing: `Some(…)`, and the inner pair of `Variant((a: 1))`.
    pub fn redundancies(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        for index in 0..self.0.len() {
            let Some(inner) = self.only_child(text, index) else {
                continue;
            };
            let (outer, inner) = (self.0[index].value(), inner.value());
            let start = if self.within_some(text, index) != index {
                outer.start
            } else if self.holder(text, index) != index {
                outer.start + text[outer.clone()].find('(').unwrap_or(0)
            } else {
                continue;
            };
            spans.extend([start..inner.start, inner.end..outer.end]);
        }
        spans
    }

    /// The innermost value that holds or ends at `offset`.
    pub fn around(&self, offset: usize) -> Option<&Node> {
        let holds = |node: &&Node| node.value().start <= offset && offset <= node.value().end;
        self.0.iter().rfind(holds)
    }
}

/// The indices of a node's parts.
#[derive(Clone)]
pub(super) struct Children<'a> {
    nodes: &'a [Node],
    next: usize,
    end: usize,
}

impl Iterator for Children<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let index = self.next;
        if index >= self.end {
            return None;
        }
        self.next = self.nodes[index].end as usize;
        Some(index)
    }
}

/// What a name or a quoted text stands for.
#[inline]
pub(super) fn unquote(key: &str) -> Cow<'_, str> {
    match key.as_bytes() {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => {
            Cow::Borrowed(&key[1..key.len() - 1])
        }
        [b'"', ..] | [b'r', b'"' | b'#', ..] => {
            ron::from_str(key).map_or(Cow::Borrowed(key), Cow::Owned)
        }
        _ => Cow::Borrowed(key),
    }
}

struct Builder<'a> {
    scanner: Scanner<'a>,
    nodes: Vec<Node>,
    /// The first keys of each open bracket. Most have so few that a hash set would cost more than it saves.
    keys: Vec<Cow<'a, str>>,
    is_lossy: bool,
    /// Within these, a number need not be finite.
    unchecked_fields: &'a [&'a str],
    checks_numbers: bool,
}

impl<'a> Builder<'a> {
    /// Reads one value and the blanks after it.
    fn value(&mut self, depth: usize) -> Result<(), Fault> {
        let (index, start) = (self.nodes.len(), self.scanner.at);
        if index >= MAX_VALUES {
            let cause = format!("the file holds more than the limit of {MAX_VALUES} values");
            return Err((start..start, Problem::new(cause)));
        }
        self.nodes.push(Node::default());

        let end = if matches!(self.scanner.byte(), b'"' | b'r')
            && let Some(string) = self.scanner.string()?
        {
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
        let closer = match self.scanner.byte() {
            b'(' => b')',
            b'[' if word.is_empty() => b']',
            b'{' if word.is_empty() => b'}',
            _ if word.is_empty() => return Err(self.scanner.unexpected("a value")),
            _ => return Ok(word_span.end),
        };
        self.group(closer, depth + 1)?;
        Ok(self.scanner.at)
    }

    fn group(&mut self, closer: u8, depth: usize) -> Result<(), Fault> {
        let opener = self.scanner.at..self.scanner.at + 1;
        if depth > MAX_DEPTH {
            let cause = format!("brackets nest deeper than the limit of {MAX_DEPTH}");
            return Err((opener, Problem::new(cause)));
        }
        self.scanner.at += 1;
        let (first_key, mut later_keys) = (self.keys.len(), None);
        let mut may_continue = true;
        loop {
            self.scanner.skip_blanks()?;
            if self.scanner.eat(closer) {
                self.keys.truncate(first_key);
                return Ok(());
            }
            if self.scanner.at == self.scanner.text.len() {
                return Err((opener, Problem::new("this bracket is never closed")));
            }
            if !may_continue {
                return Err(self
                    .scanner
                    .unexpected(&format!("`,` or `{}`", char::from(closer))));
            }
            let index = self.nodes.len();
            self.value(depth)?;
            if self.scanner.eat(b':') {
                let key = self.nodes[index].clone();
                let name = unquote(&self.scanner.text[key.value()]);
                if !self.is_new_key(name.clone(), first_key, &mut later_keys) {
                    return Err((key.value(), Problem::new(format!("duplicate key `{name}`"))));
                }
                self.nodes.truncate(index);
                self.scanner.skip_blanks()?;
                let checked = self.checks_numbers;
                self.checks_numbers &= self.unchecked_fields.is_empty()
                    || !self
                        .unchecked_fields
                        .contains(&&self.scanner.text[key.value()]);
                self.value(depth)?;
                self.checks_numbers = checked;
                self.nodes[index].key = key.value;
            }
            may_continue = self.scanner.eat(b',');
        }
    }

    fn is_new_key(
        &mut self,
        key: Cow<'a, str>,
        first: usize,
        later: &mut Option<HashSet<Cow<'a, str>>>,
    ) -> bool {
        const MOST_LISTED: usize = 8;
        if self.keys[first..].contains(&key) {
            return false;
        }
        if self.keys.len() - first >= MOST_LISTED {
            return later.get_or_insert_default().insert(key);
        }
        self.keys.push(key);
        true
    }
}

fn is_non_finite(word: &str) -> bool {
    // Most words are names, or numbers too short to overflow.
    match word.as_bytes() {
        [b'i', b'n', b'f', ..] | [b'N', b'a', b'N', ..] => {}
        [b'a'..=b'z' | b'A'..=b'Z', ..] | [] => return false,
        short if short.len() < 38 && short.iter().all(|&byte| byte <= b'9') => return false,
        _ => {}
    }
    let number = word.trim_start_matches(['+', '-']);
    let number = number.trim_end_matches("f32").trim_end_matches("f64");
    let is_numeral = number.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let overflows = || number.replace('_', "").parse().is_ok_and(f32::is_infinite);
    matches!(number, "inf" | "NaN") || (is_numeral && overflows())
}
