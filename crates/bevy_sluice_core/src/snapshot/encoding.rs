//! The two forms that parts are written in.

use serde::{Serialize, de::DeserializeOwned};

use crate::file::Problem;

/// Named runs of bytes as one: each name and each run after its length in 8 bytes.
pub fn pack(entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut packed = Vec::new();
    for (name, bytes) in entries {
        for field in [name.as_ref().as_bytes(), bytes.as_ref()] {
            packed.extend((field.len() as u64).to_le_bytes());
            packed.extend(field);
        }
    }
    packed
}

/// Reads what [`pack`] wrote, each run by `read`, whose error is told by the run's name.
pub fn unpack_each<T>(
    packed: &[u8],
    read: impl Fn(&str, &[u8]) -> Result<T, String>,
) -> Result<Vec<(String, T)>, Problem> {
    let entry = |(name, bytes): (&str, &[u8])| match read(name, bytes) {
        Ok(value) => Ok((name.to_owned(), value)),
        Err(cause) => Err(Problem::new(format!("for `{name}`, {cause}"))),
    };
    unpack(packed)?.into_iter().map(entry).collect()
}

pub(super) fn unpack(mut packed: &[u8]) -> Result<Vec<(&str, &[u8])>, Problem> {
    let mut entries = Vec::new();
    while !packed.is_empty() {
        let entry = take_field(&mut packed)
            .and_then(|name| Some((str::from_utf8(name).ok()?, take_field(&mut packed)?)));
        entries.push(entry.ok_or_else(|| Problem::new("it is cut short"))?);
    }
    Ok(entries)
}

fn take_field<'a>(packed: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (&length, mut rest) = packed.split_first_chunk()?;
    let field = rest.split_off(..usize::try_from(u64::from_le_bytes(length)).ok()?)?;
    *packed = rest;
    Some(field)
}

/// A value as RON, which keeps every bit of a finite float.
pub fn to_text(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    ron::to_string(value)
        .map(String::into_bytes)
        .map_err(|error| Problem::new(error.to_string()))
}

/// Reads what [`to_text`] wrote.
pub fn from_text<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    ron::de::from_bytes(bytes).map_err(|error| Problem::new(error.to_string()))
}
