//! What a game's own sensor or effect is given.

use bevy::prelude::*;
use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error};

/// One value in RON, which is read as the type that the sensor or effect was added with. The default is `()`.
///
/// A file has the value itself. In Rust it is text: `"(above: 2)".into()`.
#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(opaque, Default, Clone, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_sluice_wiring"]
pub struct Parameters(Box<str>);

impl Parameters {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Parameters {
    fn default() -> Self {
        "()".into()
    }
}

impl From<&str> for Parameters {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Parameters {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Serialize for Parameters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_ron(&self.0)
            .map_err(S::Error::custom)?
            .trim()
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Parameters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Box::<RawValue>::deserialize(deserializer)?
            .trim()
            .get_ron()
            .into())
    }
}
