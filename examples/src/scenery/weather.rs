//! The light of a scene, and a camera to see it by.

use bevy::{
    camera::{Exposure, Hdr, ShadowLodOrigin},
    core_pipeline::tonemapping::Tonemapping,
    light::{CascadeShadowConfigBuilder, Skybox},
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_sluice::prelude::WaterHour;

/// A sky and its light. Colours are linear RGB, as they are after exposure.
#[derive(Clone, Copy)]
pub struct Weather {
    /// Toward the sun or the moon.
    pub to_sun: Vec3,
    /// The colour of a white wall that faces it.
    pub(super) sunlight: Vec3,
    pub(super) zenith: Vec3,
    pub(super) horizon: Vec3,
    /// Round the sun.
    pub(super) glow: Vec3,
    pub(super) disc: f32,
    pub(super) stars: f32,
    /// 0 to 1.
    pub(super) cloud_cover: f32,
    pub(super) cloud_light: Vec3,
    pub(super) cloud_shade: Vec3,
    /// The distance in metres at which haze has hidden two thirds.
    pub(super) visibility: f32,
    pub(super) hour: f32,
}

impl Weather {
    /// Fair, with small clouds.
    pub const DAY: Self = Self {
        to_sun: vec3(-0.55, 0.72, -0.42),
        sunlight: vec3(1.3, 1.2, 1.04),
        zenith: vec3(0.11, 0.25, 0.58),
        horizon: vec3(0.55, 0.7, 0.87),
        glow: vec3(0.3, 0.27, 0.2),
        disc: 40.0,
        stars: 0.0,
        cloud_cover: 0.4,
        cloud_light: vec3(1.15, 1.12, 1.08),
        cloud_shade: vec3(0.42, 0.48, 0.6),
        visibility: 9000.0,
        hour: 12.0,
    };

    /// The sun low over -Z.
    pub const SUNSET: Self = Self {
        to_sun: vec3(0.05, 0.085, -1.0),
        sunlight: vec3(1.3, 0.5, 0.14),
        zenith: vec3(0.06, 0.13, 0.28),
        horizon: vec3(0.42, 0.27, 0.24),
        glow: vec3(1.1, 0.48, 0.1),
        cloud_light: vec3(0.62, 0.24, 0.16),
        cloud_shade: vec3(0.07, 0.06, 0.12),
        cloud_cover: 0.47,
        hour: 18.0,
        ..Self::DAY
    };

    /// A full moon over -Z.
    pub const NIGHT: Self = Self {
        to_sun: vec3(-0.2, 0.22, -1.0),
        sunlight: vec3(0.06, 0.07, 0.09),
        zenith: vec3(0.006, 0.011, 0.024),
        horizon: vec3(0.028, 0.04, 0.065),
        glow: vec3(0.028, 0.042, 0.07),
        disc: 7.0,
        stars: 0.07,
        cloud_light: vec3(0.025, 0.035, 0.058),
        cloud_shade: vec3(0.004, 0.006, 0.013),
        hour: 23.0,
        ..Self::DAY
    };

    /// Low, dark cloud.
    pub const STORM: Self = Self {
        to_sun: vec3(-0.5, 0.7, -0.5),
        sunlight: vec3(0.42, 0.43, 0.42),
        zenith: vec3(0.2, 0.25, 0.3),
        horizon: vec3(0.52, 0.57, 0.6),
        glow: vec3(0.1, 0.1, 0.08),
        disc: 0.0,
        cloud_cover: 0.95,
        cloud_light: vec3(0.62, 0.66, 0.7),
        cloud_shade: vec3(0.12, 0.14, 0.17),
        visibility: 1800.0,
        ..Self::DAY
    };

    /// The same with the sun elsewhere.
    pub const fn with_sun(self, to_sun: Vec3) -> Self {
        Self { to_sun, ..self }
    }

    /// Spawns the sun, and a camera under this sky.
    pub fn spawn(self, world: &mut World, eye: Vec3, target: Vec3) {
        let unexposed = Exposure::default().exposure().recip();
        let colour = |rgb: Vec3| Color::from(LinearRgba::from_vec3(rgb));
        world.insert_resource(WaterHour(self.hour));
        world.insert_resource(GlobalAmbientLight::NONE);
        world.spawn((
            Name::new("sun"),
            DirectionalLight {
                color: colour(self.sunlight),
                illuminance: std::f32::consts::PI * unexposed,
                shadow_maps_enabled: true,
                ..default()
            },
            CascadeShadowConfigBuilder {
                num_cascades: 2,
                first_cascade_far_bound: 32.0,
                maximum_distance: 160.0,
                ..default()
            }
            .build(),
            Transform::default().looking_to(-self.to_sun, Vec3::Y),
        ));

        let overhead = self.zenith.lerp(self.horizon, 0.15).lerp(
            self.cloud_light.midpoint(self.cloud_shade),
            0.4 * self.cloud_cover,
        );
        let bounced =
            vec3(0.14, 0.14, 0.12) * (overhead + self.sunlight * self.to_sun.normalize().y);
        let around = overhead.lerp(self.horizon, 0.3).midpoint(bounced) * 1.2;
        let ambience = EnvironmentMapLight::hemispherical_gradient(
            &mut world.resource_mut(),
            colour(overhead),
            colour(around),
            colour(bounced),
        );
        let sky = world.add_asset(self.cube_map());
        Self::camera(world, eye, target).insert((
            Skybox {
                image: Some(sky),
                brightness: unexposed,
                ..default()
            },
            EnvironmentMapLight {
                intensity: unexposed,
                ..ambience
            },
            DistanceFog {
                color: colour(self.horizon * 0.9),
                directional_light_color: colour(
                    0.6 * self.glow / self.sunlight / std::f32::consts::PI,
                ),
                directional_light_exponent: 7.0,
                falloff: FogFalloff::Exponential {
                    density: self.visibility.recip(),
                },
            },
        ));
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
