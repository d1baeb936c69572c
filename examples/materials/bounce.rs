//! Every pair of combine modes: a ball of restitution 0.8 on a pad of 0.6. Each bar marks the highest rebound.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{materials::Rule, prelude::*};
use sluice_examples::{Caption, Report, scenery::*};

use super::props::*;

const MODES: [(CombineMode, Vec3); 4] = [
    (CombineMode::Average, vec3(0.8, 0.55, 0.05)),
    (CombineMode::Multiply, vec3(0.1, 0.5, 0.15)),
    (CombineMode::Min, vec3(0.05, 0.25, 0.75)),
    (CombineMode::Max, vec3(0.7, 0.05, 0.04)),
];

/// In metres.
const CELL: Vec2 = vec2(4.2, 2.5);
const DROP: f32 = 1.7;
const RADIUS: f32 = 0.22;

/// On a ball.
#[derive(Component)]
struct Gauge {
    pad: Entity,
    bar: Entity,
    caption: Entity,
    has_landed: bool,
    /// As a share of the drop.
    highest: f32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, measure.after(SluiceSystems::Physics));
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.2, 0.3, 0.9)).spawn(
        world,
        vec3(-1.0, 5.3, 14.0),
        vec3(-1.0, 5.3, 0.0),
    );
    Kit::build(world, |kit| {
        kit.block(
            (Finish::Plaster, vec3(0.5, 0.5, 0.48)),
            [-30.0, -9.0, -0.9],
            [30.0, 20.0, -0.5],
        )
    });
    let material = |restitution, restitution_combine| PhysicsMaterial {
        restitution,
        restitution_combine,
        ..default()
    };
    let foot = |column: f32, row: f32| {
        vec3(
            (column - 1.5) * CELL.x - 0.8,
            (3.0 - row) * CELL.y + 0.2,
            0.0,
        )
    };
    for ((ball_mode, ball_colour), row) in MODES.into_iter().zip(0_u8..) {
        world.spawn(Caption::at(
            foot(-0.62, row.into()) + Vec3::Y * 0.8,
            format!("ball\n{ball_mode:?}"),
        ));
        world.spawn(Caption::at(
            foot(f32::from(row) + 0.15, -1.08),
            format!("pad: {ball_mode:?}"),
        ));
        for ((pad_mode, pad_colour), column) in MODES.into_iter().zip(0_u8..) {
            let foot = foot(column.into(), row.into());
            let pad = slab(
                world,
                (Finish::Gloss, pad_colour),
                vec3(1.4, 0.16, 0.9),
                Transform::from_translation(foot - Vec3::Y * 0.08),
            )
            .insert(material(0.6, pad_mode))
            .id();
            let bar = Kit::build(world, |kit| {
                kit.block(
                    (Finish::Glow, vec3(1.0, 1.0, 1.0)),
                    [0.42, 0.0, -0.05],
                    [0.6, DROP, 0.05],
                )
            });
            world
                .entity_mut(bar)
                .insert(Transform::from_translation(foot).with_scale(vec3(1.0, 0.001, 1.0)));
            let caption = world
                .spawn(Caption::at(foot + vec3(1.7, 0.55, 0.0), ""))
                .id();
            let (name, look) = (
                format!("{ball_mode:?}_on_{pad_mode:?}").to_lowercase(),
                ball(world, RADIUS, ball_colour),
            );
            let gauge = Gauge {
                pad,
                bar,
                caption,
                has_landed: false,
                highest: 0.0,
            };
            let start = Transform::from_translation(foot + Vec3::Y * (DROP + RADIUS));
            let ball = body(world, name.clone(), Collider::ball(RADIUS), start, 180)
                .insert((material(0.8, ball_mode), gauge))
                .add_child(look)
                .id();
            Report::add(world, name, move |world| {
                format!(
                    "{:.3}",
                    world.get::<Gauge>(ball).map_or(0.0, |gauge| gauge.highest)
                )
            });
        }
    }
}

fn measure(
    mut balls: Query<(Entity, &mut Gauge, &Transform, &Velocity, &Rerun)>,
    mut bars: Query<&mut Transform, Without<Gauge>>,
    mut captions: Query<&mut Text>,
    surfaces: SurfaceQuery,
    tick: Res<SluiceTick>,
) -> Result {
    for (ball, mut gauge, place, velocity, rerun) in &mut balls {
        if tick.0.is_multiple_of(rerun.ticks) {
            (gauge.has_landed, gauge.highest) = (false, 0.0);
        }
        gauge.has_landed |= velocity.linear.y > 0.0;
        if gauge.has_landed {
            gauge.highest = gauge
                .highest
                .max(1.0 - (rerun.start.translation.y - place.translation.y) / DROP);
        }
        bars.get_mut(gauge.bar)?.scale.y = gauge.highest.max(0.001);
        if let Some(Rule::Combined { mode, .. }) = surfaces
            .between(ball, gauge.pad, place.translation)
            .map(|combined| combined.restitution_rule)
        {
            captions
                .get_mut(gauge.caption)?
                .set_if_neq(Text(format!("{mode:?}\n{:.2}", gauge.highest)));
        }
    }
    Ok(())
}
