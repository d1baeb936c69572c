//! What stands round every binary format: a magic line, a version in 4 bytes, the body, and an 8-byte [`Digest`] of all
//! that. Numbers are little-endian.

use crate::Digest;

/// The envelope of one format.
#[derive(Clone, Copy)]
pub struct Envelope {
    /// The bytes that the format begins with.
    pub magic: &'static [u8],
    /// The version that is written, which is also the newest that is read.
    pub version: u32,
}

/// Why some bytes cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvelopeError {
    /// They do not begin with the magic line.
    WrongFormat,
    /// A later release wrote them, with this version.
    FromTheFuture(u32),
    /// They are cut short or altered.
    Damaged,
}

impl Envelope {
    /// The length of the magic line and the version.
    pub const fn header_len(self) -> usize {
        self.magic.len() + size_of::<u32>()
    }

    /// Puts the envelope round a body that is given in pieces.
    pub fn seal<'a>(self, body: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
        let mut bytes = [self.magic, &self.version.to_le_bytes()].concat();
        body.into_iter().for_each(|piece| bytes.extend(piece));
        bytes.extend(Digest::of(&bytes).to_le_bytes());
        bytes
    }

    /// Checks the magic line and the version, which is enough to refuse a wrong file before reading the rest.
    pub fn check_header(self, bytes: &[u8]) -> Result<(), EnvelopeError> {
        let rest = bytes
            .strip_prefix(self.magic)
            .ok_or(EnvelopeError::WrongFormat)?;
        match rest.first_chunk().copied().map(u32::from_le_bytes) {
            None | Some(0) => Err(EnvelopeError::Damaged),
            Some(version) if version > self.version => Err(EnvelopeError::FromTheFuture(version)),
            Some(_) => Ok(()),
        }
    }

    /// Checks the whole envelope, and gives the body.
    pub fn open(self, bytes: &[u8]) -> Result<&[u8], EnvelopeError> {
        self.check_header(bytes)?;
        bytes
            .split_last_chunk()
            .filter(|&(sealed, &digest)| Digest::of(sealed) == u64::from_le_bytes(digest))
            .and_then(|_| self.body(bytes))
            .ok_or(EnvelopeError::Damaged)
    }

    /// The body of bytes that have been checked already.
    pub(crate) fn body(self, bytes: &[u8]) -> Option<&[u8]> {
        bytes.split_last_chunk::<8>()?.0.get(self.header_len()..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Envelope = Envelope {
        magic: b"test\n",
        version: 2,
    };

    #[test]
    fn a_body_comes_back_and_no_cut_or_flipped_bit_passes() {
        let sealed = FORMAT.seal([&b"wet "[..], b"paint"]);
        assert_eq!(FORMAT.open(&sealed), Ok(&b"wet paint"[..]));
        for place in 0..sealed.len() {
            let mut flipped = sealed.clone();
            flipped[place] ^= 1;
            assert!(FORMAT.open(&flipped).is_err() && FORMAT.open(&sealed[..place]).is_err());
        }
    }

    #[test]
    fn an_older_version_opens_and_a_newer_one_is_named() {
        let written_by = |version| Envelope { version, ..FORMAT }.seal([]);
        assert!(FORMAT.open(&written_by(1)).is_ok());
        assert_eq!(
            FORMAT.open(&written_by(3)),
            Err(EnvelopeError::FromTheFuture(3))
        );
    }
}
