//! The sensors and effects that formulas and actions can name.

use std::{any::Any, sync::Arc};

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_sluice_core::file::{Problem, nearest};

use crate::{Effect, OutputFormula, Parameters, Wiring, expression::snake_case};

/// The names under which the plugin adds its own.
pub(crate) mod built_in {
    pub const ON_COLLIDE: &str = "OnCollide";
    pub const ON_INTERACT: &str = "OnInteract";
    pub const ON_DEATH: &str = "OnDeath";
    pub const SPAWN_PROJECTILE: &str = "SpawnProjectile";
    pub const SET_BLOCK: &str = "SetBlockCollidability";
    pub const SET_LIGHT: &str = "SetLight";
    pub const SEND: &str = "Send";
    pub const MOVE_TO: &str = "MoveTo";
    pub const TURN_TO: &str = "TurnTo";
    pub const SET_VISIBLE: &str = "SetVisible";

    pub const ALL: [&str; 10] = [
        ON_COLLIDE,
        ON_INTERACT,
        ON_DEATH,
        SPAWN_PROJECTILE,
        SET_BLOCK,
        SET_LIGHT,
        SEND,
        MOVE_TO,
        TURN_TO,
        SET_VISIBLE,
    ];
}

/// What a move or a turn is measured from.
#[derive(serde::Deserialize, Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Parent,
    /// The pose that the level gave the element.
    Home,
}

/// Parameters, as the type that their kind was added with.
pub(crate) type Parsed = Arc<dyn Any + Send + Sync>;

pub(crate) struct Kind {
    pub name: &'static str,
    /// What its name comes to when an expression calls it, in snake case.
    pub alias: String,
    /// The names of an effect's values, in the order that its system takes them.
    pub values: Vec<&'static str>,
    /// The fields of its parameters, if they are a struct.
    pub fields: &'static [&'static str],
    pub parse: fn(&str) -> Result<Parsed, Problem>,
}

/// One use of a sensor or an effect.
#[derive(Clone)]
pub(crate) struct Call {
    /// An index into the catalog's sensors or effects.
    pub kind: usize,
    pub parameters: Parsed,
}

#[derive(Resource, Default)]
pub(crate) struct Catalog {
    pub sensors: Vec<Kind>,
    pub effects: Vec<Kind>,
}

/// Each lookup gives `None` for a name that nothing was added under, and an error for wrong parameters.
impl Catalog {
    pub fn sensor(&self, formula: &OutputFormula) -> Result<Option<Call>, Problem> {
        let (name, parameters): (_, Parsed) = match formula {
            OutputFormula::Sensor(name, text) => return parse(&self.sensors, name, text),
            OutputFormula::OnCollide(_) => (built_in::ON_COLLIDE, Arc::new(())),
            OutputFormula::OnInteract(_) => (built_in::ON_INTERACT, Arc::new(())),
            OutputFormula::OnDeath { radius, .. } => (built_in::ON_DEATH, Arc::new(*radius)),
            _ => return Ok(None),
        };
        Ok(find(&self.sensors, name).map(|kind| Call { kind, parameters }))
    }

    pub fn effect(&self, effect: &Effect) -> Result<Option<Call>, Problem> {
        let (name, parameters): (_, Parsed) = match *effect {
            Effect::Custom(ref name, ref text, ref values) => {
                let call = parse(&self.effects, name, text)?;
                if let Some(valid) = call.as_ref().map(|call| &self.effects[call.kind].values)
                    && let Some(wrong) = values.keys().find(|name| !valid.contains(&name.as_str()))
                {
                    return Err(effect.locate(
                        wrong,
                        Problem::unknown("value", wrong, valid.iter().copied()).on_key(),
                    ));
                }
                return Ok(call);
            }
            Effect::SpawnProjectile(spec) => (built_in::SPAWN_PROJECTILE, Arc::new(spec)),
            Effect::SetBlockCollidability { coords, solid } => {
                (built_in::SET_BLOCK, Arc::new((coords, solid)))
            }
            Effect::SetLight { .. } => (built_in::SET_LIGHT, Arc::new(())),
            Effect::Send { ref name, .. } => (built_in::SEND, Arc::new(name.clone())),
            Effect::MoveTo { position, speed } => (
                built_in::MOVE_TO,
                Arc::new((position, speed, Origin::Parent)),
            ),
            Effect::MoveBy { offset, speed } => {
                (built_in::MOVE_TO, Arc::new((offset, speed, Origin::Home)))
            }
            Effect::TurnTo { degrees, speed } => (
                built_in::TURN_TO,
                Arc::new((degrees, speed, Origin::Parent)),
            ),
            Effect::TurnBy { degrees, speed } => {
                (built_in::TURN_TO, Arc::new((degrees, speed, Origin::Home)))
            }
            Effect::SetVisible(_) => (built_in::SET_VISIBLE, Arc::new(())),
        };
        Ok(find(&self.effects, name).map(|kind| Call { kind, parameters }))
    }

    /// Fails on the first sensor or effect whose parameters or values are wrong.
    pub fn check(&self, wiring: &Wiring) -> Result<(), Problem> {
        wiring.try_visit(
            |step| match step {
                OutputFormula::Sensor(..) => self.sensor(step).map(drop),
                _ => Ok(()),
            },
            |effect| match effect {
                Effect::Custom(..) => self.effect(effect).map(drop),
                _ => Ok(()),
            },
        )
    }

    /// The first sensor or effect that nothing was added for.
    pub fn find_unknown(&self, wiring: &Wiring) -> Option<Problem> {
        let known = |what, kinds: &[Kind], name: &str| match find_custom(kinds, name) {
            Some(_) => Ok(()),
            None => Err(Problem::unknown(
                what,
                name,
                kinds
                    .iter()
                    .map(|kind| kind.name)
                    .filter(|name| !built_in::ALL.contains(name)),
            )
            .on_word(&snake_case(name))
            .within(0)),
        };
        let visited = wiring.try_visit(
            |step| match step {
                OutputFormula::Sensor(name, _) => {
                    known("sensor", &self.sensors, name).map_err(|problem| {
                        let names: Vec<_> = self.sensors.iter().map(|kind| kind.name).collect();
                        match nearest(name, &names) {
                            Some(like) => problem.with_hint(format!(
                                "did you mean `{like}`? In an expression it is `{}()`",
                                snake_case(like)
                            )),
                            None => problem,
                        }
                    })
                }
                _ => Ok(()),
            },
            |effect| match effect {
                Effect::Custom(name, ..) => known("effect", &self.effects, name),
                _ => Ok(()),
            },
        );
        visited.err()
    }
}

fn find(kinds: &[Kind], name: &str) -> Option<usize> {
    kinds.iter().position(|kind| kind.name == name)
}

/// The built-in ones cannot be had by name, which would pass by their checks.
fn find_custom(kinds: &[Kind], name: &str) -> Option<usize> {
    let by_alias = || kinds.iter().position(|kind| kind.alias == name);
    find(kinds, name)
        .or_else(by_alias)
        .filter(|_| !built_in::ALL.contains(&name))
}

fn parse(kinds: &[Kind], name: &str, text: &Parameters) -> Result<Option<Call>, Problem> {
    let call = |kind: usize| {
        let parameters = (kinds[kind].parse)(text.as_str())
            .map_err(|problem| problem.on_word(&snake_case(name)).within(1))?;
        Ok(Call { kind, parameters })
    };
    find_custom(kinds, name).map(call).transpose()
}

/// The unknown sensors and effects that have been reported. Once is enough, however many elements name one.
#[derive(Resource, Default)]
pub(crate) struct UnknownNames(HashSet<String>);

impl UnknownNames {
    /// Finding each one's line takes a pass over its file.
    const MOST: usize = 20;

    pub fn is_new(&mut self, problem: &Problem) -> bool {
        self.0.len() < Self::MOST && self.0.insert(problem.to_string())
    }
}
