//! The mouse, and a script that stands in for it when there is no window.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;

/// On the entity of the collider that was clicked.
#[derive(EntityEvent, Clone, Copy)]
pub struct Clicked {
    pub entity: Entity,
    pub point: Vec3,
}

/// The ticks on which to click, and on which places in the world.
#[derive(Resource)]
pub struct Script(pub Vec<(u64, Vec3)>);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow_mouse)
        .add_systems(
            FixedUpdate,
            follow_script
                .before(SluiceSystems::Sense)
                .run_if(not(resource_exists::<sluice_examples::Played>)),
        )
        .add_observer(|click: On<Clicked>, mut commands: Commands| {
            commands.trigger(Interact::with(click.entity))
        });
}

fn follow_mouse(
    commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    physics: ReadRapierContext,
) {
    let (camera, eye) = *camera;
    if buttons.just_pressed(MouseButton::Left)
        && let Some(ray) = window
            .cursor_position()
            .and_then(|cursor| camera.viewport_to_world(eye, cursor).ok())
    {
        click(commands, &physics, ray.origin, *ray.direction);
    }
}

fn follow_script(
    mut commands: Commands,
    script: Res<Script>,
    tick: Res<SluiceTick>,
    eye: Single<&Transform, With<Camera3d>>,
    physics: ReadRapierContext,
) {
    for (_, place) in script.0.iter().filter(|(due, _)| *due == tick.0) {
        click(
            commands.reborrow(),
            &physics,
            eye.translation,
            (place - eye.translation).normalize(),
        );
    }
}

fn click(mut commands: Commands, physics: &ReadRapierContext, origin: Vec3, direction: Vec3) {
    if let Ok(physics) = physics.single()
        && let Some((entity, distance)) = physics.cast_ray(
            origin,
            direction,
            200.0,
            true,
            QueryFilter::new().exclude_sensors(),
        )
    {
        commands.trigger(Clicked {
            entity,
            point: origin + direction * distance,
        });
    }
}
