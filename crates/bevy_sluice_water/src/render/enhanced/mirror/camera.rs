//! The planar mirror: for each camera that looks at water on High, a second one under the surface.

use std::time::Duration;

use bevy::{
    asset::{AssetEventSystems, RenderAssetUsages},
    camera::{
        CameraUpdateSystems, ComputedCameraValues, Hdr, RenderTarget, RenderTargetInfo,
        visibility::{RenderLayers, VisibilitySystems},
    },
    ecs::entity::EntityHashMap,
    light::SimulationLightSystems,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages},
};

use super::{
    WaterMirror, hiding, level,
    matching::match_cameras,
    projection::{mirrored, ray_through},
};
use crate::render::shared::{extract::VisibleWater, tier::Tier};
use crate::{WaterLane, systems::is_set};

pub(crate) fn add_systems(app: &mut App) {
    // After the game's cameras are up to date, so that a resize shows in the same frame. Bevy has by then
    // been over the mirrors too, so their derived values are filled in here.
    app.add_systems(First, hiding::hide).add_systems(
        PostUpdate,
        (hiding::reveal, place_mirrors, match_cameras)
            .chain()
            .after(CameraUpdateSystems)
            .after(TransformSystems::Propagate)
            .before(AssetEventSystems)
            .before(VisibilitySystems::UpdateFrusta)
            .before(SimulationLightSystems::UpdateDirectionalLightCascades),
    );
}

/// `SLUICE_WATER_MIRROR_LOG=1`: when the votes are next logged.
struct VoteLog(Option<Duration>);

impl Default for VoteLog {
    fn default() -> Self {
        Self(is_set("SLUICE_WATER_MIRROR_LOG", "1").then(default))
    }
}

impl VoteLog {
    fn is_due(&mut self, now: Duration) -> bool {
        let is_due = self.0.is_some_and(|due| due <= now);
        if is_due {
            self.0 = Some(now + Duration::from_secs(1));
        }
        is_due
    }
}

fn place_mirrors(
    mut commands: Commands,
    cameras: Query<
        (
            Entity,
            &Camera,
            &Projection,
            &GlobalTransform,
            Has<Hdr>,
            Option<&RenderLayers>,
        ),
        (With<Camera3d>, Without<WaterMirror>),
    >,
    mirrors: Query<(Entity, &WaterMirror)>,
    visible: VisibleWater,
    tier: Tier,
    mut images: ResMut<Assets<Image>>,
    time: Res<Time<Real>>,
    mut log: Local<VoteLog>,
) {
    let mut unclaimed: EntityHashMap<_> = mirrors
        .iter()
        .map(|(entity, mirror)| (mirror.camera, (entity, mirror)))
        .collect();
    let mut is_log_due = None;
    let is_wanted = tier.lanes().has(WaterLane::Mirror);

    for (entity, camera, projection, pose, is_hdr, layers) in cameras
        .iter()
        .filter(|(_, camera, ..)| is_wanted && camera.is_active)
    {
        let Some(size) = camera.physical_viewport_size() else {
            continue;
        };
        let pose = pose.compute_transform();
        let seen = visible.bodies().filter(|(_, surface, on)| {
            on.intersects(layers.unwrap_or_default()) && surface.profile.reflectivity > 0.0
        });
        let seen: Vec<_> = seen.map(|(_, surface, _)| surface).collect();
        let surfaces: Vec<_> = seen.iter().map(|surface| &**surface).collect();
        let tally = level::count_rays(|ndc| ray_through(pose, projection, ndc), &surfaces);
        let chosen = level::choose(
            &tally,
            unclaimed.get(&entity).map(|(_, mirror)| mirror.level),
        );
        if *is_log_due.get_or_insert_with(|| log.is_due(time.elapsed())) {
            info!(
                "water mirror of camera {entity}: level {chosen:?}, from (level, votes) {tally:?}"
            );
        }
        let Some((level, (pose, lens))) =
            chosen.and_then(|level| Some((level, mirrored(pose, projection, level)?)))
        else {
            continue;
        };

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
        let image = kept.unwrap_or_else(|| images.add(target_image(size, format)));
        let parts = (
            mirror_camera(size, &lens),
            lens,
            (pose, GlobalTransform::from(pose)),
            RenderTarget::from(image.clone()),
            WaterMirror {
                camera: entity,
                level,
                image,
            },
        );
        match old {
            Some((mirror, _)) => _ = commands.entity(mirror).insert(parts),
            None => {
                let depth_texture_usages =
                    (TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING).into();
                commands.spawn((
                    Name::new("water mirror"),
                    Camera3d {
                        depth_texture_usages,
                        ..default()
                    },
                    parts,
                ));
            }
        }
    }
    for &(mirror, _) in unclaimed.values() {
        commands.entity(mirror).despawn();
    }
}

/// It draws before any camera of the game's, and leaves alpha 0 where there is only sky.
fn mirror_camera(physical_size: UVec2, lens: &Projection) -> Camera {
    let computed = ComputedCameraValues {
        clip_from_view: lens.get_clip_from_view(),
        target_info: Some(RenderTargetInfo {
            physical_size,
            scale_factor: 1.0,
        }),
        ..default()
    };
    Camera {
        order: isize::MIN / 2,
        clear_color: Color::NONE.into(),
        computed,
        ..default()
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
