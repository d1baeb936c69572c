//! The planar mirror: for each camera that looks at water on High, a second one under the surface.

use bevy::{
    asset::RenderAssetUsages,
    camera::{CameraUpdateSystems, Exposure, Hdr, RenderTarget, visibility::RenderLayers},
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    ecs::entity::EntityHashMap,
    light::ShadowFilteringMethod,
    math::ops,
    pbr::{ScreenSpaceAmbientOcclusion, ScreenSpaceTransmission},
    prelude::*,
    render::{
        Extract,
        camera::TemporalJitter,
        render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages},
        sync_world::RenderEntity,
        view::ColorGrading,
    },
    transform::helper::TransformHelper,
};

use super::{
    super::{extract::Shown, features::Tier},
    vote,
};
use crate::{
    WaterLane,
    systems::{RefreshSystems, is_set},
};

/// The mirror sees a little more than the view, since ripples bend lookups past its border.
const FIELD_MARGIN: f32 = 1.08;

/// It keeps this much of what lies under the surface, or light would leak in under a hull.
const OVERLAP_M: f32 = 0.05;

/// Marks a camera that the water has spawned to draw its reflections.
///
/// A system that expects a single camera leaves these out with `Without<WaterMirror>`.
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
pub struct WaterMirror {
    camera: Entity,
    level: f32,
    pub(super) image: Handle<Image>,
}

impl WaterMirror {
    /// The camera whose reflections it draws.
    pub fn camera(&self) -> Entity {
        self.camera
    }

    /// The world's Y of the plane that it mirrors in.
    pub fn level(&self) -> f32 {
        self.level
    }
}

pub(super) fn extract_mirrors(
    mut commands: Commands,
    mirrors: Extract<Query<(RenderEntity, &WaterMirror)>>,
) {
    for (entity, mirror) in &mirrors {
        commands.entity(entity).insert(mirror.clone());
    }
}

pub(super) fn add_systems(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (place_mirrors, match_cameras)
            .chain()
            .after(RefreshSystems)
            .before(CameraUpdateSystems)
            .before(TransformSystems::Propagate),
    );
}

/// `SLUICE_WATER_MIRROR_LOG=1`: when the votes were last logged.
struct VoteLog(Option<std::time::Duration>);

impl Default for VoteLog {
    fn default() -> Self {
        Self(is_set("SLUICE_WATER_MIRROR_LOG", "1").then(default))
    }
}

fn place_mirrors(
    mut commands: Commands,
    cameras: Query<
        (
            Entity,
            &Camera,
            &Projection,
            Has<Hdr>,
            Option<&RenderLayers>,
        ),
        (With<Camera3d>, Without<WaterMirror>),
    >,
    mirrors: Query<(Entity, &WaterMirror)>,
    transforms: TransformHelper,
    shown: Shown,
    tier: Tier,
    mut images: ResMut<Assets<Image>>,
    time: Res<Time<Real>>,
    mut log: Local<VoteLog>,
) {
    let mut unclaimed: EntityHashMap<_> = mirrors
        .iter()
        .map(|(entity, mirror)| (mirror.camera, (entity, mirror)))
        .collect();
    let is_log_due = log
        .0
        .as_mut()
        .filter(|due| **due <= time.elapsed())
        .map(|due| *due = time.elapsed() + std::time::Duration::from_secs(1))
        .is_some();
    let is_wanted = tier.lanes().has(WaterLane::Mirror);

    for (entity, camera, projection, is_hdr, layers) in cameras
        .iter()
        .filter(|(_, camera, ..)| is_wanted && camera.is_active)
    {
        let (Projection::Perspective(lens), Some(size), Ok(pose)) = (
            projection,
            camera.physical_viewport_size(),
            transforms.compute_global_transform(entity),
        ) else {
            continue;
        };
        let pose = pose.compute_transform();
        let seen = shown.bodies().filter(|(_, surface, on)| {
            on.intersects(layers.unwrap_or_default()) && surface.profile.reflectivity > 0.0
        });
        let surfaces: Vec<_> = seen.map(|(_, surface, _)| &**surface).collect();
        let half_view = ops::tan(lens.fov / 2.0) * Vec2::new(lens.aspect_ratio, 1.0);
        let tally = vote::poll(
            pose.translation,
            |ndc| pose.rotation * (ndc * half_view).extend(-1.0),
            &surfaces,
        );
        let elected = vote::elect(
            &tally,
            unclaimed.get(&entity).map(|(_, mirror)| mirror.level),
        );
        if is_log_due {
            info!(
                "water mirror of camera {entity}: level {elected:?}, from (level, votes) {tally:?}"
            );
        }
        let Some(level) = elected else { continue };

        let old = unclaimed.remove(&entity);
        let size = (size / 2).max(UVec2::ONE);
        let format = if is_hdr {
            TextureFormat::Rgba16Float
        } else {
            TextureFormat::Rgba8UnormSrgb
        };
        let fits =
            |image: &Image| image.size() == size && image.texture_descriptor.format == format;
        let kept = old
            .map(|(_, mirror)| mirror.image.clone())
            .filter(|handle| images.get(handle).is_some_and(fits));
        let mut mirror = match old {
            Some((mirror, _)) => commands.entity(mirror),
            None => commands.spawn((Name::new("water mirror"), Camera3d::default())),
        };
        let image = kept.unwrap_or_else(|| {
            let image = images.add(target_image(size, format));
            let drawn_first = Camera {
                order: isize::MIN / 2,
                clear_color: Color::NONE.into(),
                ..default()
            };
            mirror.insert((drawn_first, RenderTarget::from(image.clone())));
            image
        });
        let (pose, lens) = mirrored(pose, lens, level);
        mirror.insert((
            WaterMirror {
                camera: entity,
                level,
                image,
            },
            pose,
            Projection::Perspective(lens),
        ));
    }
    for &(mirror, _) in unclaimed.values() {
        commands.entity(mirror).despawn();
    }
}

fn target_image(size: UVec2, format: TextureFormat) -> Image {
    let size = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        format,
        RenderAssetUsages::default(),
    );
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    image
}

/// A true reflection would turn triangles inside out, which only some materials can make up for. So this is a
/// proper rotation, whose picture is flipped left to right. The shader projects through it, and never notices.
fn mirrored(
    pose: Transform,
    lens: &PerspectiveProjection,
    level: f32,
) -> (Transform, PerspectiveProjection) {
    let flip = Vec3::new(1.0, -1.0, 1.0);
    let axes = Mat3::from_cols(
        -flip * *pose.right(),
        flip * *pose.up(),
        flip * *pose.back(),
    );
    let translation = pose.translation.with_y(2.0 * level - pose.translation.y);
    let cut = (level - OVERLAP_M).max(translation.y + 0.005);
    let mut up = axes.transpose() * Vec3::Y;
    // Bevy takes a normal of exactly -Z to mean that there is no oblique plane.
    up.x += f32::EPSILON;
    let lens = PerspectiveProjection {
        fov: 2.0 * ops::atan(ops::tan(lens.fov / 2.0) * FIELD_MARGIN),
        near_clip_plane: up.extend(translation.y - cut),
        ..lens.clone()
    };
    (
        Transform::from_translation(translation).with_rotation(Quat::from_mat3(&axes)),
        lens,
    )
}

/// Gives each mirror all of its camera that goes into a pipeline's key or the light, so nothing compiles twice.
fn match_cameras(world: &mut World, mirrors: &mut QueryState<(Entity, &WaterMirror)>) {
    let pairs: Vec<_> = mirrors
        .iter(world)
        .map(|(entity, mirror)| (mirror.camera, entity))
        .collect();
    for (camera, mirror) in pairs {
        let copies = [
            copy::<Msaa>,
            copy::<Hdr>,
            copy::<Exposure>,
            copy::<ColorGrading>,
            copy::<DistanceFog>,
            copy::<AmbientLight>,
            copy::<EnvironmentMapLight>,
            copy::<ShadowFilteringMethod>,
            copy::<RenderLayers>,
            copy::<DepthPrepass>,
            copy::<NormalPrepass>,
            copy::<MotionVectorPrepass>,
            copy::<ScreenSpaceTransmission>,
            copy::<ScreenSpaceAmbientOcclusion>,
            copy::<DebandDither>,
        ];
        copies.iter().for_each(|copy| copy(world, camera, mirror));
        // With HDR the picture must stay linear, for the main view to tonemap once.
        if world.entity(camera).contains::<Hdr>() {
            world
                .entity_mut(mirror)
                .insert((Tonemapping::None, ColorGrading::default()));
        } else {
            copy::<Tonemapping>(world, camera, mirror);
        }
        // Nothing gathers the mirror's jitter over time, so it gets the key without the shake.
        mark::<TemporalJitter>(world, camera, mirror);
        mark::<DeferredPrepass>(world, camera, mirror);
    }
}

fn copy<C: Component + Clone>(world: &mut World, camera: Entity, mirror: Entity) {
    let is_new = world
        .entity(mirror)
        .get_ref::<WaterMirror>()
        .is_some_and(|marker| marker.is_added());
    match world.entity(camera).get_ref::<C>() {
        Some(original) if is_new || original.is_changed() => {
            let value = original.into_inner().clone();
            world.entity_mut(mirror).insert(value);
        }
        Some(_) => {}
        None => _ = world.entity_mut(mirror).remove::<C>(),
    }
}

fn mark<C: Component + Default>(world: &mut World, camera: Entity, mirror: Entity) {
    if world.entity(camera).contains::<C>() {
        world.entity_mut(mirror).insert_if_new(C::default());
    } else {
        world.entity_mut(mirror).remove::<C>();
    }
}
