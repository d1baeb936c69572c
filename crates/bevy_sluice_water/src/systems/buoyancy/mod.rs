//! Floats Rapier's bodies, between its taking in the game's edits and its step.

mod immersion;
mod shapes;
mod soak;

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::*,
    rapier::prelude::{ColliderBuilder, Pose, RigidBody as Body, RigidBodyHandle},
};
use bevy_sluice_core::{RapierSystems, SluiceSystems, WarnOnce, request_rapier};

use crate::{
    Buoyancy,
    model::{Floater, Moving},
};
use immersion::Reporter;
pub use immersion::{EnteredWater, Immersion, LeftWater};
use soak::{Bather, Soaker, Workspace};

/// In kg/m³. Rapier's default is 1, which is lighter than air.
const LEAST_LIKELY_DENSITY: f32 = 1.5;

/// The game's own force and torque on each body that ours were added to.
#[derive(Resource, Default)]
struct Pushed(Vec<(Entity, RigidBodyHandle, [Vec3; 2])>);

pub(super) fn plugin(app: &mut App) {
    request_rapier::<NoUserData>(app);
    app.register_type::<Buoyancy>()
        .init_resource::<Workspace>()
        .init_resource::<Pushed>()
        .add_message::<EnteredWater>()
        .add_message::<LeftWater>()
        .add_systems(
            FixedUpdate,
            (
                (soak::sweep, float_bodies, soak_characters)
                    .chain()
                    .in_set(RapierSystems::Forces),
                take_back_forces
                    .after(PhysicsSet::StepSimulation)
                    .before(PhysicsSet::Writeback)
                    .in_set(SluiceSystems::Physics),
                super::dry_hulls::place.in_set(RapierSystems::Results),
            ),
        );
}

fn float_bodies(
    mut entities: Query<(
        Entity,
        &RapierRigidBodyHandle,
        &RapierContextEntityLink,
        Option<&mut Immersion>,
    )>,
    mut contexts: Query<(
        &mut RapierRigidBodySet,
        &RapierContextColliders,
        &RapierConfiguration,
    )>,
    soaker: Soaker,
    (mut workspace, mut pushed): (ResMut<Workspace>, ResMut<Pushed>),
    mut reporter: Reporter,
) {
    let has_water = soaker.water.has_bodies();
    for (entity, handle, link, before) in entities
        .iter_mut()
        .filter(|(.., before)| has_water || before.is_some())
    {
        let Ok((mut set, colliders, configuration)) = contexts.get_mut(link.0) else {
            continue;
        };
        let Some(body) = set
            .bodies
            .get(handle.0)
            .filter(|_| configuration.physics_pipeline_active)
        else {
            continue;
        };
        let gravity = configuration.gravity * body.gravity_scale();
        let bather = Bather {
            entity,
            // A collider's own pose lags a body that the game has moved.
            colliders: body.colliders().iter().filter_map(|&collider| {
                let collider = colliders.colliders.get(collider)?;
                Some((collider, body.position() * collider.position_wrt_parent()?))
            }),
            moving: Moving {
                centre: (body.position() * body.local_center_of_mass()).into(),
                velocity: body.linvel().into(),
                spin: body.angvel().into(),
            },
            gravity: -gravity.y,
            is_dynamic: body.is_dynamic(),
        };
        let moving = bather.moving;
        let can_move = body.is_enabled() && !body.is_fixed();
        let mut soaked = can_move
            .then(|| {
                soaker.soak(
                    bather,
                    before.as_deref(),
                    &mut workspace,
                    &mut reporter.commands,
                )
            })
            .flatten();
        let was_wet = before.as_ref().is_some_and(|before| before.volume > 0.0);
        match &mut soaked {
            _ if !body.is_dynamic() || body.mass() <= 0.0 => {}
            Some((now, bath)) if now.wetting.depth > 0.0 => {
                // Rapier knows an authored mass only after the body's first step.
                if was_wet && body.mass() < LEAST_LIKELY_DENSITY * now.wetting.volume {
                    reporter.commands.warn_once(entity, "it is lighter than air, as Rapier's default density of 1 makes it: give it `ColliderMassProperties`, such as `Density(500.0)` for wood");
                }
                let floater = floater(body, moving, gravity, now.bounds.matrix3);
                let is_disturbed = now.rest.is_disturbed(&floater, &now.wetting, bath.step);
                if is_disturbed || !floater.is_asleep {
                    let [force, torque] = now.rest.push(&floater, &now.wetting, *bath);
                    let body = &mut set.bodies[handle.0];
                    pushed
                        .0
                        .push((link.0, handle.0, [body.user_force(), body.user_torque()]));
                    body.add_force(force.into(), is_disturbed);
                    body.add_torque(torque.into(), false);
                }
            }
            dry => {
                dry.iter_mut().for_each(|(now, _)| now.rest = default());
                // The water has gone from under it.
                if was_wet {
                    set.bodies[handle.0].wake_up(true);
                }
            }
        }
        reporter.report(entity, before, soaked.map(|(now, _)| now));
    }
}

fn floater(body: &Body, moving: Moving, gravity: Vec3, half_axes: Mat3A) -> Floater {
    let inverse = body.mass_properties().effective_world_inv_inertia;
    Floater {
        moving,
        mass: body.mass(),
        inverse_inertia: Mat3A::from_cols_array(&[
            inverse.m11,
            inverse.m12,
            inverse.m13,
            inverse.m12,
            inverse.m22,
            inverse.m23,
            inverse.m13,
            inverse.m23,
            inverse.m33,
        ]),
        weight: (gravity * body.mass()).into(),
        radius: (half_axes * Vec3A::ONE).length(),
        is_asleep: body.is_sleeping(),
    }
}

/// Rapier keeps a force until it is reset. An impulse would do without this, but leaves a resting body with a speed.
fn take_back_forces(mut pushed: ResMut<Pushed>, mut contexts: Query<&mut RapierRigidBodySet>) {
    for (context, handle, [force, torque]) in pushed.0.drain(..) {
        if let Ok(mut set) = contexts.get_mut(context)
            && let Some(body) = set.bodies.get_mut(handle)
        {
            body.reset_forces(false);
            body.reset_torques(false);
            body.add_force(force, false);
            body.add_torque(torque, false);
        }
    }
}

/// Those with no rigid body, and whatever was in water when it lost its own.
fn soak_characters(
    mut entities: Query<
        (
            Entity,
            Option<(
                &KinematicCharacterController,
                &GlobalTransform,
                Option<&Collider>,
            )>,
            Option<&mut Immersion>,
        ),
        (
            Or<(With<KinematicCharacterController>, With<Immersion>)>,
            Without<RapierRigidBodyHandle>,
        ),
    >,
    soaker: Soaker,
    mut workspace: ResMut<Workspace>,
    mut reporter: Reporter,
) {
    for (entity, character, before) in &mut entities {
        let soaked = character.and_then(|(controller, place, own)| {
            let (shape, offset) = match &controller.custom_shape {
                Some((shape, translation, rotation)) => {
                    (shape, Pose::from_parts(*translation, *rotation))
                }
                None => (own?, Pose::IDENTITY),
            };
            let pose = Pose::from_parts(place.translation(), place.rotation()) * offset;
            let collider = ColliderBuilder::new(shape.raw.clone())
                .user_data(entity.to_bits().into())
                .build();
            let bather = Bather {
                entity,
                colliders: std::iter::once((&collider, pose)),
                moving: Moving {
                    centre: pose.translation.into(),
                    ..default()
                },
                gravity: 0.0,
                is_dynamic: false,
            };
            soaker.soak(
                bather,
                before.as_deref(),
                &mut workspace,
                &mut reporter.commands,
            )
        });
        reporter.report(entity, before, soaked.map(|(now, _)| now));
    }
}
