//! The sun and the camera, lit by a weather.

use bevy::{
    camera::{Exposure, Hdr, ShadowLodOrigin},
    core_pipeline::tonemapping::Tonemapping,
    light::{CascadeShadowConfigBuilder, Skybox},
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_sluice::prelude::WaterHour;

use super::Weather;

/// What [`Weather::spawn`] has spawned.
#[derive(Clone, Copy)]
pub struct Daylight {
    sun: Entity,
    /// The camera.
    pub camera: Entity,
}

impl Daylight {
    /// Changes the sky's cube map.
    pub fn show_sky(self, world: &mut World, sky: Image) {
        let sky = Skybox {
            image: Some(world.add_asset(sky)),
            brightness: Exposure::default().exposure().recip(),
            ..default()
        };
        world.entity_mut(self.camera).insert(sky);
    }

    /// Changes the sunlight, the light from the sky and the haze.
    pub fn light(self, world: &mut World, weather: &Weather) {
        let unexposed = Exposure::default().exposure().recip();
        let colour = |rgb: Vec3| Color::from(LinearRgba::from_vec3(rgb));
        world.entity_mut(self.sun).insert((
            DirectionalLight {
                color: colour(weather.sunlight),
                illuminance: std::f32::consts::PI * unexposed,
                shadow_maps_enabled: true,
                ..default()
            },
            Transform::default().looking_to(-weather.to_sun, Vec3::Y),
        ));

        let overhead = weather.zenith.lerp(weather.horizon, 0.15).lerp(
            weather.cloud_light.midpoint(weather.cloud_shade),
            0.4 * weather.cloud_cover,
        );
        let bounced =
            vec3(0.14, 0.14, 0.12) * (overhead + weather.sunlight * weather.to_sun.normalize().y);
        let around = overhead.lerp(weather.horizon, 0.3).midpoint(bounced) * 1.2;
        let ambience = EnvironmentMapLight::hemispherical_gradient(
            &mut world.resource_mut(),
            colour(overhead),
            colour(around),
            colour(bounced),
        );
        world.entity_mut(self.camera).insert((
            EnvironmentMapLight {
                intensity: unexposed,
                ..ambience
            },
            DistanceFog {
                color: colour(weather.horizon * 0.9),
                directional_light_color: colour(
                    0.6 * weather.glow / weather.sunlight / std::f32::consts::PI,
                ),
                directional_light_exponent: 7.0,
                falloff: FogFalloff::Exponential {
                    density: weather.visibility.recip(),
                },
            },
        ));
    }
}

impl Weather {
    /// Spawns the sun, and a camera under this sky.
    pub fn spawn(self, world: &mut World, eye: Vec3, target: Vec3) -> Daylight {
        world.insert_resource(WaterHour(self.hour));
        world.insert_resource(GlobalAmbientLight::NONE);
        let cascades = CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 32.0,
            maximum_distance: 160.0,
            ..default()
        };
        let daylight = Daylight {
            sun: world.spawn((Name::new("sun"), cascades.build())).id(),
            camera: Self::camera(world, eye, target).id(),
        };
        daylight.light(world, &self);
        daylight.show_sky(world, self.sky());
        daylight
    }

    /// Spawns the examples' camera with no sky, as for a room.
    pub fn camera(world: &mut World, eye: Vec3, target: Vec3) -> EntityWorldMut<'_> {
        let lens = PerspectiveProjection {
            far: 20_000.0,
            ..default()
        };
        let bloom = Bloom {
            intensity: 0.05,
            max_mip_dimension: 256,
            ..Bloom::NATURAL
        };
        world.spawn((
            Camera3d::default(),
            Projection::from(lens),
            Hdr,
            Tonemapping::KhronosPbrNeutral,
            ShadowLodOrigin,
            bloom,
            Transform::from_translation(eye).looking_at(target, Vec3::Y),
        ))
    }
}
