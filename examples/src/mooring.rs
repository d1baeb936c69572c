//! A boat that rides the waves at one place.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice::{core::Interpolated, prelude::*};

use crate::{load_model, scenery::Kit};

/// The share of a model's length that lies under water.
pub(crate) const DRAUGHT: f32 = 0.081;

/// Holds its entity on the water at one place, riding the waves. Its bow is toward its own +X.
#[derive(Component, Clone, Copy)]
#[require(Interpolated, Visibility)]
pub struct Mooring {
    /// Where, at the mean level.
    pub place: Vec3,
    /// The turn about Y, in radians.
    pub heading: f32,
    /// In metres.
    pub length: f32,
}

/// Moors the model that `--model` names, or else what `build` makes.
pub fn moor(world: &mut World, mooring: Mooring, build: impl FnOnce(&mut Kit)) {
    let boat = load_model(
        world,
        mooring.length,
        Vec3::NEG_Y * DRAUGHT * mooring.length,
    )
    .unwrap_or_else(|| Kit::build(world, build));
    let pose = Transform::from_translation(mooring.place)
        .with_rotation(Quat::from_rotation_y(mooring.heading));
    world
        .spawn((Name::new("moored"), mooring, pose))
        .add_child(boat);
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        ride_waves
            .after(SluiceSystems::Forces)
            .before(SluiceSystems::Physics),
    );
}

fn ride_waves(mut moored: Query<(&Mooring, &mut Transform)>, water: WaterQuery) {
    for (mooring, mut transform) in &mut moored {
        let heading = Quat::from_rotation_y(mooring.heading);
        let offsets = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| heading * side * 0.3 * mooring.length);
        let [bow, stern, starboard, port] = offsets.map(|offset| {
            let place = mooring.place + offset;
            place
                .xz()
                .extend(water.sample(place).map_or(place.y, |sample| sample.height))
                .xzy()
        });
        let up = (starboard - port).cross(bow - stern).normalize();
        transform.translation = (bow + stern + starboard + port) / 4.0;
        transform.rotation = Quat::from_rotation_arc(Vec3::Y, up) * heading;
    }
}
