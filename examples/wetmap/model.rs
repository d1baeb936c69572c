//! One component on any model. It is stained from several sides, and walks if it has a clip.

use std::f32::consts::{PI, TAU};

use bevy::{gltf::Gltf, math::ops, prelude::*};
use bevy_sluice::{prelude::*, wetmap::WetLayout};
use sluice_examples::{Model, load_model, scenery::*};

use super::light;

/// The model's longest side, in metres.
const LENGTH: f32 = 4.0;

const SPLASHES: u64 = 20;
const TICKS_BETWEEN_SPLASHES: u64 = 26;

/// From the model toward the camera.
const FRONT: Vec3 = vec3(0.33, 0.26, 0.91);

/// The box round the model.
#[derive(Component)]
struct Target(Vec3);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (present, aim_camera).chain())
        .add_systems(FixedUpdate, throw.before(SluiceSystems::Surfaces));
}

pub fn build(world: &mut World) {
    light(
        world,
        Weather::DAY.with_sun(vec3(-0.36, 0.38, 0.85)),
        FRONT,
        Vec3::ZERO,
    );
    let paving = (Finish::Plaster, vec3(0.42, 0.42, 0.41));
    let square = |half: f32, y: f32| {
        [
            vec3(-half, y, -half),
            vec3(-half, y, half),
            vec3(half, y, half),
            vec3(half, y, -half),
        ]
    };
    Kit::build(world, |kit| kit.face(paving, &square(400.0, -0.004)));
    let floor = Kit::build(world, |kit| kit.face(paving, &square(0.6 * LENGTH, 0.0)));
    world
        .entity_mut(floor)
        .insert((Name::new("floor"), WetCanvas::default(), CatchesDrips));

    let model = load_model(world, LENGTH, Vec3::Y * 0.002).unwrap_or_else(|| {
        let urn = Kit::build(world, urn);
        world
            .entity_mut(urn)
            .insert(Target(vec3(2.4, 3.0, 2.0)))
            .id()
    });
    world
        .entity_mut(model)
        .insert((Name::new("model"), WetCanvas::default()));
}

fn urn(kit: &mut Kit) {
    let marble = (Finish::Plaster, vec3(0.8, 0.78, 0.72));
    kit.block(
        (Finish::Masonry, vec3(0.55, 0.52, 0.47)),
        [-0.7, 0.0, -0.7],
        [0.7, 0.4, 0.7],
    );
    let radii = [
        0.0, 0.6, 0.5, 0.25, 0.55, 0.9, 1.05, 1.0, 0.7, 0.36, 0.34, 0.62, 0.62, 0.3, 0.0,
    ];
    let heights = [
        0.3, 0.35, 0.5, 0.65, 0.9, 1.3, 1.75, 2.15, 2.42, 2.55, 2.8, 2.95, 3.06, 3.0, 2.7,
    ];
    let outline = CubicBSpline::new(radii.into_iter().zip(heights).map(Vec2::from))
        .to_curve()
        .expect("there are enough points");
    kit.sheet(marble, [48, 60], |share| {
        let point = outline.position(share.y * outline.segments().len() as f32);
        Quat::from_rotation_y(share.x * TAU) * point.extend(0.0)
    });
    for heading in [0.0, PI] {
        kit.at(vec3(0.0, 2.42, 0.0), heading, |kit| {
            kit.sheet(marble, [12, 32], |share| {
                let (sine, cosine) = ops::sin_cos(share.x * TAU);
                Vec3::X * 0.78
                    + Quat::from_rotation_z(share.y * TAU)
                        * vec3(0.36 + 0.075 * cosine, 0.0, -0.075 * sine)
            });
        });
    }
}

/// Starts a loaded model's walk, or else its first clip.
fn present(
    mut commands: Commands,
    models: Query<(Entity, &Model), Added<Model>>,
    (children, mut players): (Query<&Children>, Query<&mut AnimationPlayer>),
    (files, mut graphs): (Res<Assets<Gltf>>, ResMut<Assets<AnimationGraph>>),
) {
    for (entity, model) in &models {
        commands.entity(entity).insert(Target(model.size));
        let Some(clip) = files.get(&model.file).and_then(|file| {
            file.named_animations
                .get("Walk")
                .or(file.animations.first())
        }) else {
            continue;
        };
        let (graph, node) = AnimationGraph::from_clip(clip.clone());
        let graph = AnimationGraphHandle(graphs.add(graph));
        for part in children.iter_descendants(entity) {
            if let Ok(mut player) = players.get_mut(part) {
                player.play(node).repeat();
                commands.entity(part).insert(graph.clone());
            }
        }
    }
}

/// Frames the bulk of the model, and lets thin parts such as masts leave the picture.
fn aim_camera(
    target: Single<(Entity, &Target)>,
    laid_out: Query<(), Changed<WetLayout>>,
    mut shared: ParamSet<(WetQuery, Single<&mut Transform, With<Camera3d>>)>,
) {
    const PROBES: i32 = 3000;
    let (model, &Target(size)) = *target;
    if laid_out.is_empty() {
        return;
    }
    let view = Transform::from_translation(Vec3::Y * size.y / 2.0)
        .looking_to(-FRONT.with_y(FRONT.y + 0.5 * flatness(size)), Vec3::Y);
    let canvases = shared.p0();
    let probe = |number: i32| {
        let start =
            view * (vec3(random(number, 0) - 0.5, random(number, 1) - 0.5, 1.0) * size.length());
        Some(
            view.rotation.inverse()
                * (canvases
                    .raycast_canvas(model, Ray3d::new(start, view.forward()), 100.0)?
                    .point
                    - view.translation),
        )
    };
    let seen: Vec<Vec3> = (0..PROBES).filter_map(probe).collect();
    let quantile = |share: f32| {
        Vec3::from([0, 1, 2].map(|axis| {
            let mut values: Vec<f32> = seen.iter().map(|point| point[axis]).collect();
            values.sort_unstable_by(f32::total_cmp);
            values
                .get((share * values.len() as f32) as usize)
                .copied()
                .unwrap_or(0.0)
        }))
    };
    let (low, high) = (quantile(0.02), quantile(0.95));
    let distance = (1.3 * (high.y - low.y)).max(0.9 * (high.x - low.x));
    let eye = view * (low.midpoint(high).with_z(high.z) + Vec3::Z * distance);
    **shared.p1() = view.with_translation(eye);
}

/// 1 for a terrain, which is seen and splashed from higher up.
fn flatness(size: Vec3) -> f32 {
    ease(0.4, 0.1, size.y / size.z)
}

/// Each splash comes from another side, at a random point that can be hit from there.
fn throw(
    mut commands: Commands,
    target: Single<(Entity, &Target)>,
    canvases: WetQuery,
    tick: Res<SluiceTick>,
) {
    let ((model, &Target(size)), splash) = (*target, tick.0 / TICKS_BETWEEN_SPLASHES);
    if !tick.0.is_multiple_of(TICKS_BETWEEN_SPLASHES) || splash >= SPLASHES {
        return;
    }
    let draw = |which: i32| random(splash as i32, which);
    let side = Quat::from_rotation_y([-0.3, -0.9, -0.2, 0.7, -0.4, PI][splash as usize % 6]);
    let toward_thrower = side
        * FRONT
            .with_y(0.15 + 0.5 * draw(0) + 1.5 * flatness(size))
            .normalize();
    let rays = (1..200).map(|attempt| {
        let aim = size
            * vec3(
                draw(3 * attempt) - 0.5,
                0.15 + 0.85 * draw(3 * attempt + 1),
                draw(3 * attempt + 2) - 0.5,
            );
        Ray3d::new(
            aim + toward_thrower * 2.0 * LENGTH,
            Dir3::new_unchecked(-toward_thrower),
        )
    });
    // A bulky model gets larger splashes.
    let radius = 0.045 * (size.x * size.z).sqrt().clamp(1.9, 3.6);
    let is_clean_and_square_on = |ray: &Ray3d| {
        canvases
            .raycast_canvas(model, *ray, 100.0)
            .is_some_and(|hit| hit.texel.wet == 0 && hit.normal.dot(toward_thrower) > 0.6)
    };
    if let Some(ray) = rays.into_iter().find(is_clean_and_square_on) {
        commands.entity(model).paint(Paint::spatter(
            ray.origin,
            ray.direction * (4.0 + 7.0 * draw(1)),
            (0.7 + 0.6 * draw(2)) * radius,
        ));
    }
}
