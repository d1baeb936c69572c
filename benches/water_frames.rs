//! The frame time that each tier and lane adds to the same scene without water.
//!
//! `benches/run water_frames [WxH [ROUNDS]]`
//!
//! A frame is timed from the start of the update until the GPU is idle. The cases take turns, and each
//! is compared with the frames next to it, so that a drift in the machine's speed cancels out.

mod coast;

use std::time::Instant;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, RigidBody, Velocity};
use bevy_sluice::prelude::*;
use sluice_examples::{Renderer, Studio, scenery::*};

use coast::{EYE, SEAWARD};

const DIVED: Vec3 = vec3(0.0, -1.0, -45.0);
const UPHILL: Vec3 = vec3(0.0, 40.0, 70.0);

#[derive(Clone, Copy)]
struct Case {
    /// `None` removes all water.
    tier: Option<WaterQuality>,
    lanes: WaterLanes,
    eye: Vec3,
    target: Vec3,
}

/// The body that an entity has in the cases with water.
#[derive(Component)]
#[require(Transform)]
struct Spare(WaterBody);

/// The coast, with something for every lane: a swimmer, a circling boat, a raised basin and a lava pit.
fn build(world: &mut World) {
    coast::build(world);
    world.insert_resource(coast::WIND);
    world.spawn(Spare(WaterBody::sea()));
    world.spawn((Swimmer::default(), Transform::from_xyz(2.0, 0.0, -20.0)));
    let hull = (
        Collider::cuboid(0.8, 0.5, 2.0),
        Transform::from_xyz(8.0, 0.0, 0.0),
    );
    let circling = (
        RigidBody::KinematicVelocityBased,
        Velocity::angular(Vec3::Y * 0.35),
    );
    world
        .spawn((circling, Transform::from_xyz(8.0, 0.0, -32.0)))
        .with_child(hull);
    let tanks = [
        (WaterKind::Canal, vec3(-9.0, 2.0, -12.0)),
        (WaterKind::Lava, vec3(9.0, 2.0, -12.0)),
    ];
    for (kind, centre) in tanks {
        world.spawn((
            Spare(WaterBody::new(
                kind,
                WaterShape::Rectangle(Vec2::splat(7.0)),
            )),
            Transform::from_translation(centre),
        ));
    }
    Kit::build(world, |kit| {
        for (_, centre) in tanks {
            kit.block(
                (Finish::Masonry, Vec3::splat(0.4)),
                centre - vec3(3.5, 5.0, 3.5),
                centre + vec3(3.5, -0.3, 3.5),
            );
            kit.block(
                (Finish::Masonry, Vec3::splat(0.4)),
                centre - vec3(3.5, 5.0, 4.0),
                centre + vec3(3.5, 1.5, -3.5),
            );
        }
    });
}

/// The milliseconds of one frame with one tick, after one that is not timed.
fn time_frame(studio: &mut Studio, case: Case) -> Result<f64, String> {
    let world = studio.world_mut();
    world.insert_resource(case.lanes);
    world.insert_resource(case.tier.unwrap_or_default());
    let bodies: Vec<_> = world
        .query::<(Entity, &Spare)>()
        .iter(world)
        .map(|(entity, body)| (entity, body.0.clone()))
        .collect();
    for (entity, body) in bodies {
        match case.tier {
            Some(_) => world.entity_mut(entity).insert_if_new(body),
            None => world.entity_mut(entity).remove::<WaterBody>(),
        };
    }
    for mut camera in world
        .query_filtered::<&mut Transform, (With<Camera>, Without<WaterMirror>)>()
        .iter_mut(world)
    {
        camera.translation = case.eye;
        camera.look_at(case.target, Vec3::Y);
    }
    studio.frame(0, true)?;
    let started = Instant::now();
    studio.frame(1, true)?;
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints what `with` adds to `without`, in milliseconds and as a share of `whole`, or of `without` itself.
fn compare(
    studio: &mut Studio,
    name: &str,
    [without, with]: [Case; 2],
    rounds: usize,
    whole: Option<f64>,
) -> Result<f64, String> {
    // The first frames of a case compile its shaders.
    time_frame(studio, with)?;
    let mut bases = vec![time_frame(studio, without)?];
    let mut added = Vec::new();
    for round in 0..rounds {
        let time = time_frame(studio, with)?;
        bases.push(time_frame(studio, without)?);
        added.push(time - bases[round].midpoint(bases[round + 1]));
    }
    let (added, whole) = (median(added), whole.unwrap_or(median(bases)));
    println!(
        "{name:<18} {added:>+9.2} ms {:>+8.1} % of {whole:.2} ms",
        100.0 * added / whole
    );
    Ok(whole)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let size = arguments.next().unwrap_or("480x270".to_owned());
    let (width, height) = size
        .split_once('x')
        .ok_or("expected a size such as 1280x720")?;
    let rounds = arguments
        .next()
        .map_or(Ok(5), |rounds| rounds.parse())?
        .max(1);

    let mut studio = Studio::with_renderer(
        Renderer::Unlimited,
        uvec2(width.parse()?, height.parse()?),
        SluicePlugins::default(),
    );
    build(studio.world_mut());
    studio.load()?;
    studio.run_ticks(120)?;
    studio.settle()?;

    let dry = Case {
        tier: None,
        lanes: default(),
        eye: EYE,
        target: SEAWARD,
    };
    let on = |tier| Case {
        tier: Some(tier),
        ..dry
    };
    println!("Added to the scene without water, at {size}:");
    let whole = compare(
        &mut studio,
        "Classic",
        [dry, on(WaterQuality::Classic)],
        rounds,
        None,
    )?;
    for tier in [WaterQuality::Enhanced, WaterQuality::High] {
        compare(
            &mut studio,
            &format!("{tier:?}"),
            [dry, on(tier)],
            rounds,
            Some(whole),
        )?;
    }
    let looking_away = [dry, on(WaterQuality::High)].map(|case| Case {
        target: UPHILL,
        ..case
    });
    compare(
        &mut studio,
        "High, off screen",
        looking_away,
        5 * rounds,
        None,
    )?;

    println!("Added by each lane, on the lowest tier that draws it:");
    for &lane in WaterLane::ALL {
        // Without the mirror the march would take over its work.
        let lanes = if lane == WaterLane::Mirror {
            WaterLanes::default().without(WaterLane::March)
        } else {
            default()
        };
        let eye = if lane == WaterLane::Underwater {
            DIVED
        } else {
            EYE
        };
        let cases = [lanes.without(lane), lanes].map(|lanes| Case {
            lanes,
            eye,
            ..on(lane.tier())
        });
        compare(
            &mut studio,
            &format!("{lane:?}"),
            cases,
            rounds,
            Some(whole),
        )?;
    }
    Ok(())
}
