//! Puts a boat on the water, and fits it out by its size. Every bow is toward +X.

use bevy::prelude::*;
use bevy_sluice::water::{Boat, BoatHull, Foil, Propeller};

use crate::{Model, load_model, mooring::DRAUGHT, scenery::Kit};

const MODEL_LENGTH_M: f32 = 22.0;

/// Launches the model that `--model` names, or else what `build` makes, which lies `draught` metres deep.
pub fn launch(
    world: &mut World,
    pose: Transform,
    draught: f32,
    build: impl FnOnce(&mut Kit),
) -> Entity {
    let boat = world
        .spawn((Name::new("vessel"), pose, Visibility::default()))
        .id();
    let model_draught = DRAUGHT * MODEL_LENGTH_M;
    if let Some(model) = load_model(world, MODEL_LENGTH_M, Vec3::NEG_Y * model_draught) {
        // It is measured once it has been scaled.
        let float = move |_: On<Add, Model>, mut commands: Commands| {
            commands.entity(boat).insert(Boat::new(model_draught));
        };
        world.entity_mut(model).insert(ChildOf(boat)).observe(float);
    } else {
        let look = Kit::build(world, build);
        world
            .entity_mut(boat)
            .insert(Boat::new(draught))
            .add_child(look);
    }
    boat
}

/// The foil that steers. A positive angle turns the boat to starboard.
#[derive(Component)]
pub struct Rudder;

/// Where a boat's fittings go, and how large they are, by a yacht designer's rules of thumb.
#[derive(Clone, Copy)]
pub struct Fittings {
    centre: Vec3,
    length: f32,
    mass: f32,
    sail_area: f32,
}

impl Fittings {
    /// For a hull that has been measured.
    pub fn of(hull: &BoatHull) -> Self {
        Self {
            centre: hull.centre_of_mass(),
            length: hull.length(),
            mass: hull.mass(),
            sail_area: 13.0 * ops::powf(hull.mass() / 1025.0, 2.0 / 3.0),
        }
    }

    /// So many lengths ahead of the centre of mass, and so many metres over it.
    fn at(self, ahead: f32, up: f32) -> Transform {
        Transform::from_translation(self.centre + vec3(ahead * self.length, up, 0.0))
            .looking_to(Vec3::X, Vec3::Y)
    }

    /// A fin under the middle, which grips the water.
    pub fn keel(self) -> (Name, Foil, Transform) {
        let area = 0.07 * self.sail_area;
        (
            Name::new("keel"),
            Foil::fin(area),
            self.at(0.0, -0.7 * area.sqrt()),
        )
    }

    /// A smaller fin under the stern.
    pub fn rudder(self) -> (Name, Foil, Transform, Rudder) {
        let area = 0.02 * self.sail_area;
        (
            Name::new("rudder"),
            Foil::fin(area),
            self.at(-0.45, -0.8 * area.sqrt()),
            Rudder,
        )
    }

    /// One foil for the whole rig, a little ahead of the keel.
    pub fn sail(self) -> (Name, Foil, Transform) {
        (
            Name::new("sail"),
            Foil::sail(self.sail_area),
            self.at(0.01, 0.65 * self.sail_area.sqrt()),
        )
    }

    /// A propeller at full throttle, which drives the hull as fast as its own wave.
    pub fn motor(self) -> (Name, Propeller, Transform) {
        let propeller = Propeller::new(3.0 * self.mass).with_top_speed(1.7 * self.length.sqrt());
        (
            Name::new("motor"),
            propeller.with_throttle(1.0),
            self.at(-0.4, -0.04 * self.length),
        )
    }
}
