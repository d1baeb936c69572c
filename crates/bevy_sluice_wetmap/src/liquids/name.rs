//! The name of a liquid.

use std::{fmt, str::FromStr};

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// A liquid, by the name that it has in its file. It means the same on every machine and in every save.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// const SLIME: Liquid = Liquid::named("slime");
/// assert_eq!(SLIME.name(), "slime");
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(opaque, Clone, PartialEq, Hash, Serialize, Deserialize)]
#[type_path = "bevy_sluice_wetmap"]
#[serde(try_from = "String", into = "String")]
pub struct Liquid {
    bytes: [u8; Self::MAX_NAME_BYTES],
    length: u8,
}

impl Liquid {
    /// The longest name, in bytes of UTF-8.
    pub const MAX_NAME_BYTES: usize = 31;

    /// Darkens, dulls and cracks as it dries.
    pub const BLOOD: Self = Self::named("blood");
    /// Darkens what is porous, washes dry stains out, and evaporates without trace.
    pub const WATER: Self = Self::named("water");
    /// Creeps, and stays wet twenty times as long.
    pub const OIL: Self = Self::named("oil");
    /// Blue, opaque and thick.
    pub const PAINT: Self = Self::named("paint");

    /// The liquid of a name that is written in code. One that comes at run time is better read with `parse`.
    ///
    /// # Panics
    ///
    /// If the name is empty or longer than [`MAX_NAME_BYTES`](Self::MAX_NAME_BYTES).
    pub const fn named(name: &'static str) -> Self {
        Self::checked(name).expect("a liquid's name has from 1 to 31 bytes")
    }

    const fn checked(name: &str) -> Option<Self> {
        if name.is_empty() || name.len() > Self::MAX_NAME_BYTES {
            return None;
        }
        let mut bytes = [0; _];
        bytes
            .split_at_mut(name.len())
            .0
            .copy_from_slice(name.as_bytes());
        Some(Self {
            bytes,
            length: name.len() as u8,
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).expect("the bytes were copied from a str")
    }
}

impl FromStr for Liquid {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        Self::checked(name).ok_or_else(|| {
            Problem::new(format!(
                "a liquid's name has from 1 to {} bytes, and this one has {}",
                Self::MAX_NAME_BYTES,
                name.len()
            ))
        })
    }
}

impl TryFrom<String> for Liquid {
    type Error = Problem;

    fn try_from(name: String) -> Result<Self, Problem> {
        name.parse()
    }
}

impl From<Liquid> for String {
    fn from(liquid: Liquid) -> Self {
        liquid.name().to_owned()
    }
}

impl fmt::Display for Liquid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Liquid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Liquid({:?})", self.name())
    }
}
