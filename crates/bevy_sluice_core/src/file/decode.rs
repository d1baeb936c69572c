//! Bytes to text, whichever way an editor saved them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub(super) struct Decoded {
    /// The text, with `\n` as the only line ending.
    pub text: String,
    /// Some bytes were not valid and became U+FFFD, which is harmless inside a comment.
    pub is_lossy: bool,
}

/// The encoding of a file, and the length of its byte-order mark.
pub(super) fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    // A RON file starts with ASCII, so a zero byte means UTF-16. A byte-order mark overrules this.
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=0x7F, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7F, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

/// The text without what tools leave after it.
pub(super) fn without_tail(text: &str) -> &str {
    // A shell that appends a newline to UTF-16 leaves half a character at the end.
    let whole = text.strip_suffix(char::REPLACEMENT_CHARACTER);
    whole.unwrap_or(text).trim_end_matches(['\0', '\u{1A}'])
}

pub(super) fn decode(bytes: &[u8]) -> Decoded {
    let (text, _, is_lossy) = encoding_of(bytes).0.decode(bytes);
    let text = without_tail(&text).trim_start_matches('\u{FEFF}');
    let text = match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.to_owned(),
    };
    Decoded { text, is_lossy }
}
