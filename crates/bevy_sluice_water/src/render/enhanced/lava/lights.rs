//! Point lights over the lava that is nearest to a camera.

use bevy::{
    camera::{Exposure, visibility::RenderLayers},
    math::{Vec3Swizzles, ops},
    prelude::*,
};
use bevy_sluice_core::Poses;

use crate::render::{
    enhanced::mirror::WaterMirror,
    shared::{extract::VisibleWater, tier::Tier},
};
use crate::{
    LavaGlow, WaterLane,
    model::{WaterSurface, smoothstep},
    systems::RefreshSystems,
};

/// The least and the most metres between lights. A larger lake has light only round the camera.
const SPACING_M: [f32; 2] = [2.0, 16.0];

/// Lights are looked for this many plots round a camera, which holds more than the largest budget.
const SEARCH_PLOTS: i32 = 6;

/// Lumens per square metre of lava, times the camera's exposure, since the glow itself ignores exposure.
const EXPOSED_LUMENS: f32 = 7.0;

#[derive(Component)]
struct LavaLight;

struct Site<'a> {
    place: Vec3,
    spacing: f32,
    colour: Vec3,
    /// The distance from the nearest camera.
    distance: f32,
    exposure: f32,
    layers: &'a RenderLayers,
}

pub(crate) fn add_systems(app: &mut App) {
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
    poses: Poses,
    visible: VisibleWater,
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
    for (_, surface, layers) in visible
        .bodies()
        .filter(|(_, surface, _)| surface.profile.molten && budget > 0)
    {
        for (entity, _, exposure) in cameras.iter().filter(|(_, camera, _)| camera.is_active) {
            let eye = poses.of(entity).unwrap_or_default().translation();
            let (colour, exposure) = (
                surface.profile.colour,
                exposure.copied().unwrap_or_default().exposure(),
            );
            let site = |(place, spacing): (Vec3, f32)| Site {
                place,
                spacing,
                colour,
                distance: place.distance(eye),
                exposure,
                layers,
            };
            sites.extend(sites_near(&surface, eye, budget).map(site));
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
        let turns = (visible.seconds() * 0.23
            + f64::from(site.place.x * 0.37 + site.place.z * 0.61))
        .fract();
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
        let parts = (
            light,
            Transform::from_translation(site.place),
            site.layers.clone(),
        );
        match spare.next() {
            Some(entity) => _ = commands.entity(entity).insert(parts),
            None => _ = commands.spawn((Name::new("lava light"), LavaLight, parts)),
        }
    }
    spare.for_each(|entity| commands.entity(entity).despawn());
}

/// One site to a plot. Plots are fixed to the body, so the sites do not swim as the camera moves.
fn sites_near(
    surface: &WaterSurface,
    eye: Vec3,
    budget: usize,
) -> impl Iterator<Item = (Vec3, f32)> {
    let bounds = surface.world_bounds();
    let (corner, plot, last) =
        bounds.map_or((Vec2::ZERO, Vec2::splat(SPACING_M[1]), None), |bounds| {
            let plots = plots(bounds.size(), budget as f32);
            (bounds.min, bounds.size() / plots, Some(plots - 1.0))
        });
    let within = move |plot: Vec2| last.map_or(plot, |last| plot.clamp(Vec2::ZERO, last));
    let nearest = within(((eye.xz() - corner) / plot).floor());
    let steps = || -SEARCH_PLOTS..=SEARCH_PLOTS;
    let near = steps().flat_map(move |z| steps().map(move |x| nearest + ivec2(x, z).as_vec2()));
    near.filter(move |&index| within(index) == index)
        .filter_map(move |index| {
            // As near to the plot's middle as there is lava, which in a moat may be far from it.
            let is_lava = |offset: &Vec2| {
                let place = corner + (index + 0.5 + offset) * plot;
                surface.level_at(place).is_some() && surface.depth_at(place) > 0.0
            };
            let offsets = (0..81).map(|step| (ivec2(step % 9, step / 9) - 4).as_vec2() / 9.0);
            let offset = Some(Vec2::ZERO).filter(is_lava).or_else(|| {
                offsets
                    .filter(is_lava)
                    .min_by(|a, b| a.length().total_cmp(&b.length()))
            })?;
            let (place, spacing) = (
                corner + (index + 0.5 + offset) * plot,
                plot.element_product().sqrt().max(SPACING_M[0]),
            );
            Some((
                place
                    .extend(surface.nearest_level(place) + 0.2 * spacing)
                    .xzy(),
                spacing,
            ))
        })
}

/// How many plots to cut each side into: no more than the budget, unless they would be too large to light.
fn plots(size: Vec2, budget: f32) -> Vec2 {
    let across = (budget * size.x / size.y).sqrt().round().clamp(1.0, budget);
    vec2(across, (budget / across).floor())
        .min((size / SPACING_M[0]).ceil())
        .max((size / SPACING_M[1]).ceil())
}
