//! Reads an element, with its actions and effects.

use std::collections::BTreeMap;

use bevy_sluice_core::file::Value;
use serde::de::{
    DeserializeOwned,
    value::{Error, StrDeserializer},
};

use super::{
    Outcome,
    formula::{Formulas, tuple, whole_tuple},
    or_default, parts,
};
use crate::{Action, Effect, Wiring};

/// A variant with no fields. Only the error needs `ron`, which is slow to start.
pub(super) fn variant<T: DeserializeOwned>(value: Value) -> Outcome<T> {
    T::deserialize(StrDeserializer::<Error>::new(value.text())).or_else(|_| value.parse())
}

fn map<'a, T>(
    value: Option<Value<'a>>,
    mut read: impl FnMut(Value<'a>) -> Outcome<T>,
) -> Outcome<BTreeMap<String, T>> {
    let mut map = BTreeMap::new();
    for part in parts(value, '}')? {
        map.insert(part.quoted_key()?, read(part)?);
    }
    Ok(map)
}

fn list<'a, T>(
    value: Option<Value<'a>>,
    mut read: impl FnMut(Value<'a>) -> Outcome<T>,
) -> Outcome<Vec<T>> {
    parts(value, ']')?
        .map(|part| read(part.without_key()?))
        .collect()
}

pub(super) fn wiring<'a>(value: Value<'a>, formulas: &mut Formulas<'a>) -> Outcome<Wiring> {
    let [inputs, merge, outputs, actions] = value
        .named("Wiring")?
        .fields(&["inputs", "merge", "outputs", "actions"])?;
    Ok(Wiring {
        inputs: map(inputs, Value::number)?,
        merge: map(merge, variant)?,
        outputs: map(outputs, |part| formulas.read(part))?,
        actions: list(actions, |part| action(part, formulas))?,
    })
}

fn action<'a>(value: Value<'a>, formulas: &mut Formulas<'a>) -> Outcome<Action> {
    let [when, threshold, fire, cooldown, effects] =
        value
            .named("Action")?
            .fields(&["when", "threshold", "fire", "cooldown", "effects"])?;
    let plain = Action::when(formulas.read(when.ok_or_else(|| value.missing("when"))?)?);
    let effects = effects.ok_or_else(|| value.missing("effects"))?;
    Ok(Action {
        threshold: threshold.map_or(Ok(plain.threshold), Value::number)?,
        fire: fire.map_or(Ok(plain.fire), variant)?,
        cooldown: cooldown.map_or(Ok(plain.cooldown), |part| formulas.ticks(part))?,
        effects: list(Some(effects), |part| effect(part, formulas))?,
        ..plain
    })
}

/// Those with no formula are left to serde.
fn effect<'a>(value: Value<'a>, formulas: &mut Formulas<'a>) -> Outcome<Effect> {
    let required = |part: Option<Value<'a>>, name| part.ok_or_else(|| value.missing(name));
    let effect = match value.word() {
        "SetLight" => {
            let [r, g, b] = value.fields(&["r", "g", "b"])?;
            Effect::SetLight {
                r: formulas.read(required(r, "r")?)?,
                g: formulas.read(required(g, "g")?)?,
                b: formulas.read(required(b, "b")?)?,
            }
        }
        "Send" => {
            let [name, sent] = value.fields(&["name", "value"])?;
            Effect::Send {
                name: required(name, "name")?.string()?.into_owned(),
                value: sent
                    .map(|part| formulas.read(part))
                    .transpose()?
                    .unwrap_or_default(),
            }
        }
        "SetVisible" => {
            Effect::SetVisible(whole_tuple(value).and_then(|[part]| formulas.read(part))?)
        }
        "Custom" => {
            let [name, parameters, values] = tuple(value, 1)?;
            formulas.has_extensions = true;
            Effect::Custom(
                or_default(name)?,
                or_default(parameters)?,
                map(values, |part| formulas.read(part))?,
            )
        }
        _ => value.parse()?,
    };
    effect
        .check()
        .map_err(|problem| value.error_within(problem))?;
    Ok(effect)
}
