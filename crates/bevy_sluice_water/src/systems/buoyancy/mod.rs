//! Floats rigid bodies, just before the physics engine steps.

#[cfg(feature = "avian")]
mod avian;
mod hulls;
mod immersion;
#[cfg(feature = "rapier")]
mod rapier;
mod sampler;

use bevy::prelude::*;
use bevy_sluice_core::{
    SluiceAppExt, WarnOnce,
    checkpoint::Components,
    physics::{
        Bodies, BodiesOf, BodyKind, BodyMotion, Engine, EngineKind, PhysicsStage, PhysicsStep,
        add_back_end, add_stage_systems,
    },
    while_any,
};

use super::boats;
use crate::{Buoyancy, model::FloatingBody};
use immersion::Reporter;
pub use immersion::{EnteredWater, Immersion, LeftWater};
use sampler::{BodyInput, HullSampler, Workspace};

/// A body under this density, in kg/m³, still has its engine's default of 1, which is lighter than air.
const LEAST_LIKELY_DENSITY: f32 = 1.5;

/// What such a body is told, in the words of its engine.
#[derive(Resource)]
struct TooLightWarning(&'static str);

pub(super) fn plugin(app: &mut App) {
    add_back_end(
        app,
        "bevy_sluice_water",
        &[
            #[cfg(feature = "avian")]
            (EngineKind::Avian, avian::plugin),
            #[cfg(feature = "rapier")]
            (EngineKind::Rapier, rapier::plugin),
        ],
    );
}

fn float_on<E: Engine>(app: &mut App, too_light_warning: &'static str) {
    app.register_type::<Buoyancy>()
        .init_resource::<Workspace<E::Shape>>()
        .insert_resource(TooLightWarning(too_light_warning))
        .add_tick_message::<EnteredWater>()
        .add_tick_message::<LeftWater>()
        .add_checkpoint_component::<Buoyancy>("bodies")
        // A restore must not look like an entry into the water.
        .add_checkpoint_part(
            "bodies",
            Components::<Immersion>::default().taken_in_at(World::read_change_tick),
        );
    boats::build_on::<E>(app);
    add_stage_systems(app, |schedule| {
        let is_stepping = |step: Res<PhysicsStep>| step.seconds > 0.0;
        let float = (
            sampler::sweep::<E::Shape>,
            float_bodies::<E>,
            immerse_characters::<E>,
        )
            .chain()
            .run_if(while_any::<Or<(With<crate::WaterBody>, With<Immersion>)>>);
        schedule.add_systems((
            (float, boats::after_floating::<E>())
                .chain()
                .run_if(is_stepping)
                .in_set(PhysicsStage::Forces),
            super::dry_hulls::place_all()
                .run_if(while_any::<With<crate::DryHull>>)
                .in_set(PhysicsStage::Results),
        ));
    });
}

fn float_bodies<E: Engine>(
    mut entities: Query<(Entity, Option<&mut Immersion>), With<E::Body>>,
    mut bodies: BodiesOf<E>,
    sampler: HullSampler,
    mut workspace: ResMut<Workspace<E::Shape>>,
    too_light: Res<TooLightWarning>,
    mut reporter: Reporter,
) {
    let has_water = sampler.water.surfaces.has_bodies();
    for (entity, before) in entities
        .iter_mut()
        .filter(|(_, before)| has_water || before.is_some())
    {
        let Some(body) = bodies.state(entity) else {
            continue;
        };
        let is_dynamic = body.kind == BodyKind::Dynamic;
        let can_move = body.is_enabled && body.kind != BodyKind::Fixed;
        let mut sampled = can_move
            .then(|| {
                let input = BodyInput {
                    entity,
                    solids: bodies.solids(entity),
                    motion: body.motion,
                    gravity: -body.gravity.y,
                    is_dynamic,
                    velocity_of: &|other| {
                        bodies
                            .state(other)
                            .map_or(Vec3A::ZERO, |other| other.motion.velocity)
                    },
                };
                sampler.sample(
                    input,
                    before.as_deref(),
                    &mut workspace,
                    &mut reporter.commands,
                )
            })
            .flatten();
        let was_wet = before.as_ref().is_some_and(|before| before.volume > 0.0);
        let held = sampler
            .water
            .dry_hulls
            .get(entity)
            .and_then(|hull| hull.water.as_ref());
        let from_centre = body.pose.translation - body.motion.centre;
        let held = held.map(|water| (water.mass, from_centre + Vec3A::from(water.centre)));
        match &mut sampled {
            _ if !is_dynamic || body.mass <= 0.0 => {}
            Some((now, context)) if now.forces.depth > 0.0 => {
                // An engine may know an authored mass only after the body's first step.
                if was_wet
                    && !sampler.boats.contains(entity)
                    && body.mass < LEAST_LIKELY_DENSITY * now.forces.volume
                {
                    reporter.commands.warn_once(entity, too_light.0);
                }
                if let Some((mass, arm)) = held {
                    now.forces.carry(mass, arm, body.gravity.into());
                }
                let floater = FloatingBody {
                    motion: body.motion,
                    mass: body.mass,
                    inverse_inertia: body.inverse_inertia,
                    weight: (body.gravity * body.mass).into(),
                    radius: (now.bounds.matrix3 * Vec3A::ONE).length(),
                    is_asleep: body.is_asleep,
                };
                let is_disturbed = now.rest.is_disturbed(&floater, &now.forces, context.step);
                if is_disturbed || !body.is_asleep {
                    let [force, torque] = now.rest.push(&floater, &now.forces, *context);
                    bodies.push(entity, force.into(), torque.into(), is_disturbed);
                }
            }
            dry => {
                dry.iter_mut().for_each(|(now, _)| now.rest = default());
                // The water has gone from under it.
                if was_wet {
                    bodies.wake(entity);
                }
            }
        }
        if let Some((now, context)) = &mut sampled {
            let last = before.as_ref().filter(|_| !sampler.timeline.is_resuming());
            let is_floating = is_dynamic && now.rest.is_floating(body.mass * body.gravity.length());
            now.displace(last.and_then(|last| last.stamp), is_floating, context);
        }
        reporter.report(entity, before, sampled.map(|(now, _)| now));
    }
}

/// Follows the characters that have no rigid body, and whatever was in water when it lost its own.
fn immerse_characters<E: Engine>(
    mut entities: Query<
        (Entity, Option<&mut Immersion>),
        (Or<(With<E::Character>, With<Immersion>)>, Without<E::Body>),
    >,
    bodies: BodiesOf<E>,
    sampler: HullSampler,
    mut workspace: ResMut<Workspace<E::Shape>>,
    mut reporter: Reporter,
) {
    for (entity, before) in &mut entities {
        let sampled = bodies.character(entity).and_then(|solid| {
            let motion = BodyMotion {
                centre: solid.pose.translation,
                ..default()
            };
            let input = BodyInput {
                entity,
                solids: std::iter::once(solid),
                motion,
                gravity: 0.0,
                is_dynamic: false,
                velocity_of: &|_| Vec3A::ZERO,
            };
            sampler.sample(
                input,
                before.as_deref(),
                &mut workspace,
                &mut reporter.commands,
            )
        });
        reporter.report(entity, before, sampled.map(|(now, _)| now));
    }
}
