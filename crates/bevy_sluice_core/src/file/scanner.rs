//! RON's tokens.

use std::ops::Range;

use super::Problem;

/// A problem and the bytes of the text that it is about.
pub(super) type Fault = (Range<usize>, Problem);

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// The next byte, or 0 at the end. RON's marks are ASCII, and bytes are far quicker than characters.
    #[inline(always)]
    pub fn byte(&self) -> u8 {
        let bytes = self.text.as_bytes();
        if self.at < bytes.len() {
            bytes[self.at]
        } else {
            0
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, expected: u8) -> bool {
        let is_next = self.byte() == expected;
        self.at += is_next as usize;
        is_next
    }

    fn skip_while(&mut self, keep: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(keep).len();
    }

    /// A fault at the next character, where `expected` should have been.
    pub fn unexpected(&self, expected: &str) -> Fault {
        let found = match self.peek() {
            None => "the end of the file".to_owned(),
            Some(c) if c.is_ascii_graphic() => format!("`{c}`"),
            Some(c) => format!("the character U+{:04X}", u32::from(c)),
        };
        let problem = Problem::new(format!("expected {expected}, found {found}"));
        let problem = match self.peek() {
            Some('“' | '”' | '„' | '\'') => {
                problem.with_hint("text goes in straight double quotes")
            }
            Some('=') => problem.with_hint("a field is written `name: value`"),
            Some('#') => problem.with_hint("a comment starts with `//`"),
            _ => problem,
        };
        (
            self.at..self.at + self.peek().map_or(0, char::len_utf8),
            problem,
        )
    }

    /// Skips white space and comments.
    #[inline(always)]
    pub fn skip_blanks(&mut self) -> Result<(), Fault> {
        while matches!(self.byte(), b' ' | b'\n') {
            self.at += 1;
        }
        match self.byte() {
            b'/' | b'\t' | b'\r' | b'\x0C' => self.skip_comments(),
            _ => Ok(()),
        }
    }

    fn skip_comments(&mut self) -> Result<(), Fault> {
        loop {
            self.skip_while(|c| c.is_ascii_whitespace());
            if self.rest().starts_with("//") {
                self.skip_while(|c| c != '\n' && c != '\r');
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<(), Fault> {
        let opening = self.at..self.at + 2;
        let mut depth = 0_usize;
        loop {
            match &self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [] => return Err((opening, Problem::new("this comment is never closed"))),
                _ => self.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Skips `#![enable(...)]` lines. Each format fixes its own extensions.
    pub fn skip_attributes(&mut self) -> Result<(), Fault> {
        self.skip_blanks()?;
        while self.rest().starts_with("#![") {
            self.skip_while(|c| c != ']');
            if !self.eat(b']') {
                return Err(self.unexpected("`]`"));
            }
            self.skip_blanks()?;
        }
        Ok(())
    }

    /// A name or number, which is empty if none comes next.
    pub fn word(&mut self) -> &'a str {
        let start = self.at;
        while matches!(self.byte(), b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'+' | b'-')
        {
            self.at += 1;
        }
        if self.byte() >= 0x80 {
            self.skip_while(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '+' | '-'));
        }
        &self.text[start..self.at]
    }

    /// A quoted or raw string with its quotes, if one comes next.
    pub fn string(&mut self) -> Result<Option<&'a str>, Fault> {
        let (start, rest) = (self.at, self.rest());
        let length = if let Some(body) = rest.strip_prefix('"') {
            let mut is_escaped = false;
            let end = body.bytes().position(|byte| {
                let is_end = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            });
            end.map(|end| end + 2)
        } else if let Some(fenced) = rest.strip_prefix('r')
            && let Some(body) = fenced.trim_start_matches('#').strip_prefix('"')
        {
            let fence = &fenced[..fenced.len() - body.len() - 1];
            let end = body.find(&format!("\"{fence}"));
            end.map(|end| end + 2 * fence.len() + 3)
        } else {
            return Ok(None);
        };
        let unclosed = || (start..start + 1, Problem::new("this text is never closed"));
        self.at += length.ok_or_else(unclosed)?;
        Ok(Some(&self.text[start..self.at]))
    }
}
