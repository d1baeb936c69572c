//! A file's bytes beside their text, so that an edit of the text changes only its own bytes.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::file::decode::{encoding_of, without_tail};

#[derive(Clone)]
pub(super) struct Source {
    pub bytes: Vec<u8>,
    /// With the file's own line endings. A byte that is not UTF-8 stands as one `?`, so that offsets hold.
    pub text: String,
    encoding: &'static Encoding,
    /// The bytes before the text.
    mark: usize,
}

impl Source {
    pub fn new(bytes: Vec<u8>) -> Self {
        let (encoding, mark) = encoding_of(&bytes);
        let body = &bytes[mark..];
        let whole: String = if encoding == UTF_8 {
            // A broken last character is no part of the text, as in the reader.
            let tail = body
                .utf8_chunks()
                .last()
                .map_or(0, |chunk| chunk.invalid().len());
            let chunks = body[..body.len() - tail].utf8_chunks();
            chunks
                .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
                .collect()
        } else {
            encoding.decode_without_bom_handling(body).0.into_owned()
        };
        let text = without_tail(&whole)
            .trim_start_matches('\u{FEFF}')
            .to_owned();
        let further_marks = &whole[..whole.len() - whole.trim_start_matches('\u{FEFF}').len()];
        let mark = mark + encode(encoding, further_marks).len();
        Self {
            bytes,
            text,
            encoding,
            mark,
        }
    }

    /// The bytes with some spans of the text replaced. New lines end as the file's first does.
    pub fn spliced(&self, edits: &[(Range<usize>, String)]) -> Vec<u8> {
        let ending = match self
            .text
            .find(['\r', '\n'])
            .map(|at| &self.text.as_bytes()[at..])
        {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        let place = |offset| self.mark + encode(self.encoding, &self.text[..offset]).len();
        let mut bytes = self.bytes.clone();
        for (span, text) in edits.iter().rev() {
            let text = text.replace("\r\n", "\n").replace('\n', ending);
            bytes.splice(
                place(span.start)..place(span.end),
                encode(self.encoding, &text),
            );
        }
        bytes
    }
}

/// `encoding_rs` writes no UTF-16.
fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    if encoding == UTF_8 {
        return text.into();
    }
    let order = if encoding == UTF_16LE {
        u16::to_le_bytes
    } else {
        u16::to_be_bytes
    };
    text.encode_utf16().flat_map(order).collect()
}
