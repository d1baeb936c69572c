//! Reads the parameters of a game's sensor or effect, whose fields may be given by name or in order.

use bevy_sluice_core::file::{Problem, RonDocument, Step, parse_value};
use serde::{
    Deserializer,
    de::{DeserializeOwned, Error, Visitor, value},
};

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    parse_value(text).or_else(|problem| {
        let fields = fields_of::<T>();
        let Some(first) = fields.first() else {
            return Err(problem);
        };
        let as_first_field = || parse_value(&format!("({first}: {text}\n)"));
        match with_names(text, fields) {
            // One value in brackets, such as a vector, looks like several.
            Some(Ok(named)) => {
                parse_value(&named).or_else(|problem| as_first_field().map_err(|_| problem))
            }
            Some(Err(too_many)) => as_first_field().map_err(|_| too_many),
            None if text.trim_end().ends_with(')') => as_first_field().map_err(|_| problem),
            None => as_first_field(),
        }
    })
}

/// Names the values in `(1, 2, c: 3)`. It gives `None` for a text with no such value.
fn with_names(text: &str, fields: &[&str]) -> Option<Result<String, Problem>> {
    let list = RonDocument::new("", text.into())
        .ok()
        .filter(|_| text.starts_with('('))?;
    let steps = list.parts(&[]);
    steps.iter().find(|step| matches!(step, Step::Index(_)))?;
    let item = |step: &Step| {
        let name = match step {
            Step::Key(name) => name.as_str(),
            Step::Index(place) => fields.get(*place).copied().ok_or_else(|| {
                Problem::new("there are too many values")
                    .with_hint(format!("the fields are `{}`", fields.join("`, `")))
            })?,
        };
        Ok(format!(
            "{name}: {}",
            list.get(std::slice::from_ref(step)).unwrap_or_default()
        ))
    };
    let items: Result<Vec<_>, _> = steps.iter().map(item).collect();
    Some(items.map(|items| format!("({})", items.join(", "))))
}

/// The names of a struct's fields, in order. Other types have none.
pub(super) fn fields_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut fields: &[&str] = &[];
    _ = T::deserialize(FieldNames(&mut fields));
    fields
}

/// Serde tells a format the names of the fields that it wants. This notes them and gives up.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
