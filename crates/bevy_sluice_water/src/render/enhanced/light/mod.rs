//! The light that falls on water, and how much of it a surface reflects.

use bevy::{
    ecs::entity::EntityHashMap,
    light::Skybox,
    prelude::*,
    render::{Extract, RenderApp},
    shader::load_shader_library,
};

/// A cube map that water reflects.
pub(super) struct Sky {
    pub image: AssetId<Image>,
    pub rotation: Quat,
    pub brightness: f32,
}

/// Each camera's sky, by its entity in the main world.
#[derive(Resource, Default, Deref)]
pub(super) struct Skies(EntityHashMap<Sky>);

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "lighting.wgsl");
    load_shader_library!(app, "optics.wgsl");
    load_shader_library!(app, "sky.wgsl");
    app.sub_app_mut(RenderApp)
        .init_resource::<Skies>()
        .add_systems(ExtractSchedule, extract_skies);
}

/// A skybox comes first, since it is what the player sees over the water.
fn extract_skies(
    mut skies: ResMut<Skies>,
    cameras: Extract<Query<(Entity, AnyOf<(&Skybox, &EnvironmentMapLight)>), With<Camera3d>>>,
) {
    skies.0.clear();
    for (camera, (skybox, light)) in &cameras {
        let drawn = skybox
            .and_then(|skybox| Some((skybox.image.as_ref()?, skybox.rotation, skybox.brightness)));
        if let Some((image, rotation, brightness)) =
            drawn.or(light.map(|light| (&light.specular_map, light.rotation, light.intensity)))
        {
            skies.0.insert(
                camera,
                Sky {
                    image: image.id(),
                    rotation,
                    brightness,
                },
            );
        }
    }
}
