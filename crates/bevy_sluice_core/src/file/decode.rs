//! Bytes to text, whichever way an editor saved them.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

pub(super) struct Decoded {
    /// The text, with `\n` as the only line ending.
    pub text: String,
    /// Some bytes were not valid and became U+FFFD, which is harmless inside a comment.
    pub is_lossy: bool,
}

pub(super) fn decode(bytes: &[u8]) -> Decoded {
    // A RON file starts with ASCII, so a zero byte means UTF-16. A byte-order mark overrules this.
    let unmarked = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, _, is_lossy) = unmarked.decode(bytes);
    // A shell that appends a newline to UTF-16 leaves half a character at the end.
    let text = (text
        .strip_suffix(char::REPLACEMENT_CHARACTER)
        .unwrap_or(&text))
    .trim_start_matches('\u{FEFF}')
    .trim_end_matches(['\0', '\u{1A}'])
    .replace("\r\n", "\n")
    .replace('\r', "\n");
    Decoded { text, is_lossy }
}
