//! Stylised water, by a look of the game's own. The rest of it is `assets/toon.wgsl`.

use bevy::{prelude::*, render::render_resource::AsBindGroup};
use bevy_sluice::{prelude::*, water::WaterLookPlugin};

#[derive(Component, AsBindGroup, Clone)]
struct Toon {
    #[uniform(0)]
    shallow: LinearRgba,
    #[uniform(1)]
    deep: LinearRgba,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(WaterLookPlugin::<Toon>::new("toon.wgsl"));
}

pub fn build(world: &mut World) {
    super::coast::beach(world);
    let mut seas = world.query_filtered::<Entity, With<WaterBody>>();
    let sea = seas.single(world).expect("the cove has one sea");
    world.entity_mut(sea).insert(Toon {
        shallow: LinearRgba::rgb(0.12, 0.75, 0.7),
        deep: LinearRgba::rgb(0.01, 0.17, 0.6),
    });
}
