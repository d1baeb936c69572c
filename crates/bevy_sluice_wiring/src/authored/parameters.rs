//! What a game's own sensor or effect is given.

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, MAX_DEPTH};
use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error};

/// This wraps text that is no RON value which a file could hold, so that it is saved all the same and comes back as it was.
const VERBATIM: &str = "SluiceVerbatim(";

/// The brackets that parameters may add to those of the deepest formula in a save.
const MAX_NESTING: usize = 16;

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

    fn as_ron(&self) -> Option<&RawValue> {
        let [opening, closing] = ["(", ")"].map(|bracket| bracket.repeat(MAX_DEPTH - MAX_NESTING));
        Document::new("", format!("{opening}{}\n{closing}", self.0).as_bytes()).ok()?;
        let value = RawValue::from_ron(&self.0).ok()?.trim();
        (!value.get_ron().starts_with(VERBATIM)).then_some(value)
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
        if let Some(value) = self.as_ron() {
            return value.serialize(serializer);
        }
        let quoted = format!(
            "{VERBATIM}{})",
            ron::to_string(&self.0).map_err(S::Error::custom)?
        );
        RawValue::from_ron(&quoted)
            .map_err(S::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Parameters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Box::<RawValue>::deserialize(deserializer)?;
        let text = value.trim().get_ron();
        let verbatim = text
            .strip_prefix(VERBATIM)
            .and_then(|rest| ron::from_str(rest.strip_suffix(')')?).ok());
        Ok(Self(verbatim.unwrap_or_else(|| text.into())))
    }
}
