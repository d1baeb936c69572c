//! A bare set, whose pixels are linear light: no tonemapping, dither or multisampling, and a black sky.

use bevy::{
    app::Plugins,
    camera::{Hdr, ShadowLodOrigin},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::{RenderApp, render_resource::*},
};
use bevy_sluice::{
    prelude::*,
    water::{PaletteKey, WaterPalette},
};
use sluice_examples::{Picture, Studio};

pub const SIZE: UVec2 = uvec2(192, 128);
pub const WHOLE: Rect = Rect {
    min: Vec2::ZERO,
    max: Vec2::ONE,
};

/// With the default exposure, a white surface that faces this many lux is drawn as 1.
pub const WHITE_LUX: f32 = 3137.0;

#[derive(Deref, DerefMut)]
pub struct Stage {
    #[deref]
    studio: Studio,
    pub camera: Entity,
}

impl Stage {
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        Self::with_plugins(SluicePlugins::default(), eye, target)
    }

    pub fn with_plugins<M>(plugins: impl Plugins<M>, eye: Vec3, target: Vec3) -> Self {
        Self::within(Studio::new(SIZE, plugins), eye, target)
    }

    pub fn within(mut studio: Studio, eye: Vec3, target: Vec3) -> Self {
        studio
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(GlobalAmbientLight::NONE)
            .insert_resource(WaterWind::new(0.0, 0.0));
        let camera = studio
            .world_mut()
            .spawn((Self::linear_camera(), ShadowLodOrigin))
            .id();
        let mut stage = Self { studio, camera };
        stage.look(eye, target);
        stage.sky(0.0);
        stage
    }

    pub fn linear_camera() -> impl Bundle {
        (
            Camera3d::default(),
            Hdr,
            Tonemapping::None,
            DebandDither::Disabled,
            Msaa::Off,
        )
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn edit_camera(&mut self) -> EntityWorldMut<'_> {
        self.edit(self.camera)
    }

    pub fn look(&mut self, eye: Vec3, target: Vec3) {
        let up = if eye.with_y(0.0) == target.with_y(0.0) {
            Vec3::NEG_Z
        } else {
            Vec3::Y
        };
        self.edit_camera()
            .insert(Transform::from_translation(eye).looking_at(target, up));
    }

    pub fn field_of_view(&mut self, degrees: f32) {
        self.edit_camera()
            .insert(Projection::from(PerspectiveProjection {
                fov: degrees.to_radians(),
                ..default()
            }));
    }

    /// An even grey, for the water to reflect and be lit by.
    pub fn sky(&mut self, grey: f32) {
        let key = PaletteKey::new(0.0, Vec3::ONE, Vec3::splat(grey), Vec3::splat(grey));
        self.insert_resource(WaterPalette::new(vec![key]).unwrap());
    }

    pub fn sun(&mut self, toward: Vec3) -> Entity {
        let light = DirectionalLight {
            illuminance: WHITE_LUX,
            shadow_maps_enabled: true,
            ..default()
        };
        self.spawn((light, Transform::default().looking_to(-toward, Vec3::X)))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// Water of a kind's profile with some changes.
    pub fn water(
        &mut self,
        kind: WaterKind,
        shape: WaterShape,
        change: impl FnOnce(&mut WaterProfile),
    ) -> Entity {
        let mut profile = kind.profile();
        change(&mut profile);
        let body = WaterBody::new(kind, shape).with_profile(self.world_mut().add_asset(profile));
        self.spawn(body)
    }

    fn slab(&mut self, from: Vec3, to: Vec3, colour: Vec3, unlit: bool) -> Entity {
        let material = StandardMaterial {
            base_color: LinearRgba::from_vec3(colour).into(),
            unlit,
            reflectance: 0.0,
            perceptual_roughness: 1.0,
            ..default()
        };
        let world = self.world_mut();
        let look = (
            Mesh3d(world.add_asset(Cuboid::from_corners(from, to))),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(material)),
        );
        self.spawn((look, Transform::from_translation(from.midpoint(to))))
    }

    pub fn lit(&mut self, from: Vec3, to: Vec3, colour: Vec3) -> Entity {
        self.slab(from, to, colour, false)
    }

    pub fn unlit(&mut self, from: Vec3, to: Vec3, colour: Vec3) -> Entity {
        self.slab(from, to, colour, true)
    }

    /// A grey bed that rises toward +X by one in twenty, through level 0 at X 0.
    pub fn beach(&mut self) -> Entity {
        let bed = self.unlit(
            vec3(-150.0, -0.01, -100.0),
            vec3(150.0, 0.01, 100.0),
            Vec3::splat(0.2),
        );
        self.edit(bed)
            .insert((
                WaterBed,
                Transform::from_rotation(Quat::from_rotation_z(0.05)),
            ))
            .id()
    }

    /// Gives a mesh a canvas on which nothing runs, and this paint.
    pub fn stain(&mut self, entity: Entity, paint: Paint) {
        let mut canvas = WetCanvas::from_density(32.0).with_settings(WetSettings {
            drip_rate: 1.0,
            spread_rate: 0.0,
            ..default()
        });
        canvas.paint(paint);
        self.edit(entity).insert(canvas);
        self.load().unwrap();
        self.run_ticks(1).unwrap();
    }

    /// A texture of one colour, with so many layers.
    pub fn plain_image(&mut self, colour: [u8; 4], layers: u32) -> Handle<Image> {
        let size = Extent3d {
            depth_or_array_layers: layers,
            ..default()
        };
        let mut image = Image::new_fill(
            size,
            TextureDimension::D2,
            &colour,
            TextureFormat::Rgba8Unorm,
            default(),
        );
        image.texture_view_descriptor = (layers == 6).then(|| TextureViewDescriptor {
            dimension: Some(TextureViewDimension::Cube),
            ..default()
        });
        self.world_mut().add_asset(image)
    }

    pub fn material(&mut self, entity: Entity, change: impl FnOnce(&mut StandardMaterial)) {
        let handle = self
            .edit(entity)
            .get::<MeshMaterial3d<StandardMaterial>>()
            .unwrap()
            .clone();
        change(
            &mut self
                .world_mut()
                .resource_mut::<Assets<StandardMaterial>>()
                .get_mut(&handle)
                .unwrap(),
        );
    }

    pub fn shoot(&mut self) -> Picture {
        self.picture().unwrap()
    }

    pub fn shoot_on(&mut self, tier: WaterQuality) -> Picture {
        self.insert_resource(tier);
        self.shoot()
    }

    /// One moment with a lane on and off, on the lowest tier that draws it.
    pub fn on_and_off(&mut self, lane: WaterLane) -> [Picture; 2] {
        let pictures = [true, false].map(|is_on| {
            self.world_mut()
                .resource_mut::<WaterLanes>()
                .set(lane, is_on);
            self.shoot_on(lane.tier())
        });
        self.world_mut()
            .resource_mut::<WaterLanes>()
            .set(lane, true);
        pictures
    }

    /// Where a place was in the last picture, in shares of its size.
    pub fn project(&self, place: Vec3) -> Vec2 {
        let camera = self.world().entity(self.camera);
        let ndc = camera
            .get::<Camera>()
            .unwrap()
            .world_to_ndc(camera.get().unwrap(), place)
            .unwrap();
        ndc.truncate() * vec2(0.5, -0.5) + 0.5
    }

    /// A few pixels round a place.
    pub fn at(&self, place: Vec3) -> Rect {
        Rect::from_center_size(self.project(place), 4.0 / SIZE.as_vec2())
    }

    pub fn between(&self, one: Vec3, other: Vec3) -> Rect {
        Rect::from_corners(self.project(one), self.project(other))
    }

    /// Every render pipeline so far whose label holds `part`.
    pub fn pipelines(&self, part: &str) -> Vec<RenderPipelineDescriptor> {
        let all = self
            .sub_app(RenderApp)
            .world()
            .resource::<PipelineCache>()
            .pipelines();
        all.filter_map(|pipeline| match &pipeline.descriptor {
            PipelineDescriptor::RenderPipelineDescriptor(descriptor)
                if descriptor.label.as_ref()?.contains(part) =>
            {
                Some((**descriptor).clone())
            }
            _ => None,
        })
        .collect()
    }

    pub fn mirror_levels(&mut self) -> Vec<f32> {
        self.frame(0, true).unwrap();
        let world = self.world_mut();
        world
            .query::<&WaterMirror>()
            .iter(world)
            .map(WaterMirror::level)
            .collect()
    }
}

/// Water that shows nothing of its own or of its bed, only what it reflects.
pub fn black(profile: &mut WaterProfile) {
    (profile.colour, profile.extinction, profile.drift) = (Vec3::ZERO, Vec3::splat(100.0), 0.0);
}

pub fn is_red(colour: Vec3) -> bool {
    colour.x > colour.y + 0.03
}

#[track_caller]
pub fn assert_in(range: impl std::ops::RangeBounds<f32> + std::fmt::Debug, measured: f32) {
    assert!(range.contains(&measured), "{measured} is not in {range:?}");
}

/// An orthographic view so many metres high.
pub fn orthographic(viewport_height: f32) -> Projection {
    let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height };
    OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_3d()
    }
    .into()
}
