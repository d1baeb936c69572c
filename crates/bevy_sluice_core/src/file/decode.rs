//! Bytes to text, whichever way an editor saved them.

pub(super) struct Decoded {
    /// With `\n` as the only line ending.
    pub text: String,
    /// Some bytes were not valid and became U+FFFD, which is harmless inside a comment.
    pub is_lossy: bool,
}

pub(super) fn decode(bytes: &[u8]) -> Decoded {
    let (text, is_lossy) = match bytes {
        // A RON file starts with ASCII, so a zero byte marks UTF-16 that has no byte-order mark.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => (text.to_owned(), false),
            Err(_) => (String::from_utf8_lossy(bytes).into_owned(), true),
        },
    };
    let text = text
        .trim_start_matches('\u{FEFF}')
        .trim_end_matches(['\0', '\u{1A}'])
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    Decoded { text, is_lossy }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, _) = bytes.as_chunks::<2>();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        Ok(text) => (text, false),
        Err(_) => (String::from_utf16_lossy(&units), true),
    }
}
