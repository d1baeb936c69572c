//! Point lights over the lava that is nearest to a camera.

use bevy::{
    camera::Exposure,
    math::{Vec3Swizzles, ops},
    prelude::*,
    transform::helper::TransformHelper,
};

use super::{
    super::{extract::Shown, features::Tier},
    WaterMirror,
};
use crate::{
    LavaGlow, WaterLane,
    model::{Surface, smoothstep},
    systems::RefreshSystems,
};

/// The least and the most metres between lights. A larger lake has light only round the camera.
const SPACING_M: [f32; 2] = [2.0, 16.0];

/// Lights are looked for this many spacings round a camera, which holds more than the largest budget.
const SEARCH_SPACINGS: i32 = 6;

/// Lumens per square metre of lava, times the camera's exposure, since the glow itself ignores exposure.
const EXPOSED_LUMENS: f32 = 7.0;

#[derive(Component)]
struct LavaLight;

struct Site {
    place: Vec3,
    spacing: f32,
    colour: Vec3,
    /// From the nearest camera.
    distance: f32,
    exposure: f32,
}

pub(super) fn add_systems(app: &mut App) {
    app.add_systems(
        PostUpdate,
        light_lava
            .after(RefreshSystems)
            .before(TransformSystems::Propagate),
    );
}

fn light_lava(
    mut commands: Commands,
    lights: Query<Entity, With<LavaLight>>,
    cameras: Query<(Entity, &Camera, Option<&Exposure>), (With<Camera3d>, Without<WaterMirror>)>,
    transforms: TransformHelper,
    shown: Shown,
    tier: Tier,
    glow: Res<LavaGlow>,
) {
    let is_lit = tier.lanes().has(WaterLane::Lava) && glow.gain > 0.0;
    let budget = if is_lit {
        glow.lights.min(LavaGlow::MAX_LIGHTS) as usize
    } else {
        0
    };
    let mut sites = Vec::new();
    for (_, surface, _) in shown
        .bodies()
        .filter(|(_, surface, _)| surface.profile.molten && budget > 0)
    {
        for (entity, _, exposure) in cameras.iter().filter(|(_, camera, _)| camera.is_active) {
            let eye = transforms
                .compute_global_transform(entity)
                .unwrap_or_default()
                .translation();
            sites.extend(sites_near(
                surface,
                eye,
                budget,
                exposure.copied().unwrap_or_default().exposure(),
            ));
        }
    }
    // Two cameras may have found the same site, and the nearer one keeps it.
    let order = |site: &Site| [site.place.x, site.place.y, site.place.z, site.distance];
    sites.sort_by(|a, b| {
        order(a)
            .partial_cmp(&order(b))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    sites.dedup_by_key(|site| site.place);
    sites.sort_by(|a, b| a.distance.total_cmp(&b.distance));

    // A light has faded out by the time that another takes its place in the budget.
    let cut_off = sites.get(budget).map_or(f32::MAX, |site| site.distance);
    let mut spare = lights.iter();
    for site in sites.iter().take(budget) {
        let turns =
            (shown.seconds() * 0.23 + f64::from(site.place.x * 0.37 + site.place.z * 0.61)).fract();
        let pulse = 1.0 + 0.15 * ops::sin(turns as f32 * std::f32::consts::TAU);
        let kept = smoothstep(0.0, 0.3 * site.spacing, cut_off - site.distance);
        let light = PointLight {
            color: Color::linear_rgb(site.colour.x, site.colour.y * 1.4, site.colour.z * 2.0),
            intensity: EXPOSED_LUMENS / site.exposure
                * site.spacing
                * site.spacing
                * glow.gain.min(LavaGlow::MAX_GAIN)
                * pulse
                * kept,
            range: 3.0 * site.spacing,
            radius: 0.25 * site.spacing,
            ..default()
        };
        let parts = (light, Transform::from_translation(site.place));
        match spare.next() {
            Some(entity) => _ = commands.entity(entity).insert(parts),
            None => _ = commands.spawn((Name::new("lava light"), LavaLight, parts)),
        }
    }
    spare.for_each(|entity| commands.entity(entity).despawn());
}

/// Sites lie on a lattice that is fixed to the body, so they do not swim as the camera moves.
fn sites_near(
    surface: &Surface,
    eye: Vec3,
    budget: usize,
    exposure: f32,
) -> impl Iterator<Item = Site> {
    let bounds = surface.world_bounds();
    let spacing = bounds
        .map_or(f32::MAX, |bounds| {
            (bounds.size().element_product() / budget as f32).sqrt()
        })
        .clamp(SPACING_M[0], SPACING_M[1]);
    let anchor = bounds.map_or(Vec2::ZERO, |bounds| bounds.center());
    let nearest = bounds.map_or(eye.xz(), |bounds| eye.xz().clamp(bounds.min, bounds.max));
    let centre = ((nearest - anchor) / spacing).round();
    let steps = || -SEARCH_SPACINGS..=SEARCH_SPACINGS;
    steps()
        .flat_map(move |z| steps().map(move |x| IVec2::new(x, z)))
        .filter_map(move |step| {
            let place = anchor + (centre + step.as_vec2()) * spacing;
            let level = surface
                .level_at(place)
                .filter(|_| surface.depth_at(place) > 0.0)?;
            let place = place.extend(level + 0.2 * spacing).xzy();
            Some(Site {
                place,
                spacing,
                colour: surface.profile.colour,
                distance: place.distance(eye),
                exposure,
            })
        })
}
