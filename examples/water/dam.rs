//! A circuit opens a dam's gate, and the flood runs down through a village. G works the gate, and the mouse digs.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{FlowBarrier, FlowEdge, FlowEdges, FlowSource},
    wetmap::WetLevel,
};
use sluice_examples::{Report, scenery::*};

use super::{
    dig::Plot,
    helm::is_played,
    streams::{MASONRY, TIMBER, flowing, hoist, woods},
};

/// The water's X and Z. It runs toward +Z.
const VALLEY: Rect = Rect {
    min: vec2(-28.0, -80.0),
    max: vec2(28.0, 64.0),
};

const DAM_Z: f32 = -26.0;
const LAKE_LEVEL: f32 = 5.0;
const GATE_HALF_WIDTH: f32 = 3.0;

/// Each house's X and Z, its heading and its colour.
const HOUSES: [(Vec2, f32, Vec3); 5] = [
    (vec2(-6.5, -8.0), 0.5, vec3(0.75, 0.68, 0.52)),
    (vec2(5.0, -2.5), -0.7, vec3(0.7, 0.42, 0.28)),
    (vec2(-4.0, 6.5), 0.2, vec3(0.78, 0.76, 0.7)),
    (vec2(10.0, -13.0), -0.3, vec3(0.6, 0.62, 0.5)),
    (vec2(-11.0, 0.5), 1.2, vec3(0.72, 0.55, 0.3)),
];

#[derive(Component)]
struct Gate;

pub fn plugin(app: &mut App) {
    let work_the_gate = |keys: Res<ButtonInput<KeyCode>>,
                         gate: Single<Entity, With<Gate>>,
                         mut commands: Commands| {
        if keys.just_pressed(KeyCode::KeyG) {
            commands.trigger(Interact::with(*gate));
        }
    };
    app.add_systems(Update, work_the_gate.run_if(is_played));
}

fn floor(z: f32) -> f32 {
    -0.02 * z
}

fn height(place: Vec2) -> f32 {
    let is_village = ease(DAM_Z + 2.0, DAM_Z + 12.0, place.y);
    let aside = (place.x - 2.5 * is_village * ops::sin(place.y / 11.0)).abs();
    let sides = 11.0 * ease(5.0, 34.0, aside + 1.5 * fractal(place / 13.0, 3))
        + ease(22.0, 120.0, aside) * (26.0 + 10.0 * fractal(place / 50.0, 4));
    let rough = 0.12 * fractal(place / 3.1, 3) + 0.3 * ease(1.0, 5.0, aside);
    floor(place.y)
        + sides
        + rough * ease(1.0, 5.0, (place.y - DAM_Z).abs())
        + 6.0 * ease(-60.0, -82.0, place.y)
        + 40.0 * ease(-80.0, -200.0, place.y)
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.55, 0.7, 0.3)).spawn(
        world,
        vec3(9.0, 13.0, 25.0),
        vec3(-0.5, 0.5, -9.0),
    );
    world.insert_resource(WaterWind::new(3.0, 60.0));
    let colour = |point: Vec3, normal| {
        let shore = if point.z < DAM_Z {
            LAKE_LEVEL + 0.3
        } else {
            floor(point.z) + 0.22
        };
        shore_colour(
            point - Vec3::Y * shore + Vec3::Y * 9.0,
            normal,
            vec3(0.36, 0.29, 0.19),
            9.0,
        )
    };
    let ground = Ground {
        centre: vec2(0.0, -6.0),
        reach: 200.0,
        cells: 260,
        finish: Finish::Soil,
        height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed)
    .id();
    Plot::spawn(world, ground, VALLEY, height);
    woods(
        world,
        Rect::new(-80.0, -150.0, 60.0, 0.0),
        700,
        height,
        |foot| foot.y > 6.5 && (foot.z - DAM_Z).abs() > 4.0,
    );

    let edges = FlowEdges::default().with_z(FlowEdge::Wall, FlowEdge::Open);
    let lake = |place: Vec2| {
        if place.y < DAM_Z {
            LAKE_LEVEL
        } else {
            f32::NEG_INFINITY
        }
    };
    let flood = flowing(
        world,
        VALLEY,
        FlowingWater::new(0.4).with_levels(lake).with_edges(edges),
    );
    let mut silty = WaterKind::River.profile();
    (silty.colour, silty.extinction) = (vec3(0.05, 0.055, 0.03), vec3(1.6, 1.6, 2.6));
    let silty = world.add_asset(silty);
    if let Some(mut body) = world.get_mut::<WaterBody>(flood) {
        body.profile = Some(silty);
    }
    world.spawn((
        Name::new("inflow"),
        FlowSource::new(8.0, 5.0),
        Transform::from_xyz(0.0, LAKE_LEVEL, -58.0),
    ));
    dam(world);
    village(world);
}

fn dam(world: &mut World) {
    let (top, sill) = (LAKE_LEVEL + 0.7, floor(DAM_Z));
    let wall = Kit::build(world, |kit| {
        for side in [-1.0, 1.0] {
            kit.block(
                MASONRY,
                (side * GATE_HALF_WIDTH, -1.0, DAM_Z - 1.2),
                (side * 27.0, top, DAM_Z + 1.2),
            );
            for buttress in [3.0, 8.0, 13.0] {
                kit.block(
                    MASONRY,
                    (side * buttress, -1.0, DAM_Z),
                    (side * (buttress + 1.2), top - 0.6, DAM_Z + 2.4),
                );
            }
        }
    });
    world.entity_mut(wall).insert(WaterBed);
    let file = world
        .resource::<AssetServer>()
        .load("water/dam.circuit.ron");
    let works = Kit::build(world, |kit| {
        hoist(kit, vec3(0.0, top, DAM_Z), GATE_HALF_WIDTH + 0.4, 2.6)
    });
    world
        .entity_mut(works)
        .insert((Name::new("dam"), CircuitSource(file)));
    let [from, to] = [
        vec3(-GATE_HALF_WIDTH - 0.3, -0.2, -0.15),
        vec3(GATE_HALF_WIDTH + 0.3, top - sill - 0.3, 0.15),
    ];
    let gate = Kit::named(world, works, "gate", vec3(0.0, sill, DAM_Z), |kit| {
        kit.block(TIMBER, from, to);
        (0..5).for_each(|rib| {
            kit.block(
                TIMBER,
                (from.x, 0.3 + rib as f32, 0.0),
                (to.x, 0.55 + rib as f32, 0.35),
            )
        });
    });
    world
        .entity_mut(gate)
        .insert((Gate, FlowBarrier::between(from, to)));
}

fn village(world: &mut World) {
    // This is all that the flood needs to leave its mark.
    let village = world
        .spawn((
            Name::new("village"),
            WetLevel::default(),
            Visibility::default(),
        ))
        .id();
    for (place, heading, tint) in HOUSES {
        let size = vec3(4.2, 2.9, 5.4);
        let house = Kit::build(world, |kit| kit.house(size, (Finish::Plaster, tint), false));
        let pose = Transform::from_xyz(place.x, height(place) + 0.1, place.y)
            .with_rotation(Quat::from_rotation_y(heading));
        // Its eaves would count as ground if it were marked as a bed.
        world.entity_mut(house).insert((
            pose,
            ChildOf(village),
            FlowBarrier::new(size.with_y(2.0 * size.y)),
            Collider::cuboid(size.x / 2.0, size.y, size.z / 2.0),
        ));
    }
    Report::add(world, "houses_marked", move |world| {
        let count = move |wet: WetQuery| {
            let is_marked = |&(place, ..): &(Vec2, f32, Vec3)| {
                // From upstream, at the height of a doorstep.
                let ray = Ray3d::new(vec3(place.x, height(place) + 0.4, place.y - 4.0), Dir3::Z);
                (wet.raycast_canvas(village, ray, 4.0)).is_some_and(|hit| hit.texel.wet > 0)
            };
            HOUSES.into_iter().filter(is_marked).count()
        };
        world.run_system_once(count).unwrap_or(0)
    });
    let starts = (0..14).map(|nth| vec2(9.0 * random(nth, 1) - 4.5, -20.0 + 0.75 * nth as f32));
    let crates: Vec<_> = starts
        .enumerate()
        .map(|(nth, place)| {
            let wooden = Kit::build(world, |kit| kit.crate_box(0.9));
            let pose = Transform::from_xyz(place.x, height(place) + 0.55, place.y)
                .with_rotation(Quat::from_rotation_y(nth as f32));
            let body = (
                RigidBody::Dynamic,
                Collider::cuboid(0.45, 0.45, 0.45),
                ColliderMassProperties::Density(250.0),
            );
            (
                world
                    .entity_mut(wooden)
                    .insert((Name::new(format!("crate {nth}")), body, pose))
                    .id(),
                place.y,
            )
        })
        .collect();
    Report::add(world, "crates_carried", move |world| {
        let is_carried = |&&(entity, start): &&(Entity, f32)| {
            world
                .get::<Transform>(entity)
                .is_some_and(|pose| pose.translation.z > start + 5.0)
        };
        crates.iter().filter(is_carried).count()
    });
}
