//! Among many things, searches go through an index. It must follow them as they come, move and go.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{core::testing::*, prelude::*};

use crate::yard::*;

const COUNT: usize = 60;

/// Plots 10 m apart. Each round deals them out anew.
fn plot(number: usize, round: usize) -> Vec3 {
    let plot = (number * [1, 7, 13][round] + round) % COUNT;
    vec3((plot % 8) as f32, 0.0, (plot / 8) as f32) * 10.0
}

/// Before each round's `check`, all things move and a third of them are replaced.
fn shuffle(
    app: &mut App,
    spawn: impl Fn(&mut App, usize) -> Entity,
    mut check: impl FnMut(&mut App, &[Entity], usize),
) {
    let mut things: Vec<_> = (0..COUNT).map(|number| spawn(app, number)).collect();
    for round in 0..3 {
        for (number, thing) in things.iter_mut().enumerate() {
            if number % 3 == round {
                app.world_mut().despawn(*thing);
                *thing = spawn(app, number);
            }
            app.world_mut()
                .entity_mut(*thing)
                .insert(Transform::from_translation(plot(number, round)));
        }
        wait_for_files(app);
        run_ticks(app, 2);
        check(app, &things, round);
    }
}

#[test]
fn each_pond_has_its_own_bed_and_dry_hull() {
    let mut app = calm_app();
    let depth = |number: usize| 1.0 + number as f32 / 16.0;
    let spawn = |app: &mut App, number| {
        let world = app.world_mut();
        let bed = Mesh3d(world.add_asset(Plane3d::default().mesh().size(8.0, 8.0).subdivisions(9)));
        let hull = DryHull::from_mesh(&Cuboid::default().into()).unwrap();
        let parts = children![
            (bed, WaterBed, Transform::from_xyz(0.0, -depth(number), 0.0)),
            (hull, Transform::from_xyz(2.0, 0.0, 0.0))
        ];
        world
            .spawn((
                WaterBody::new(WaterKind::Pool, WaterShape::Rectangle(Vec2::splat(6.0))),
                parts,
            ))
            .id()
    };
    shuffle(&mut app, spawn, |app, ponds, round| {
        // Beds are measured a little on each tick.
        run_ticks(app, 20);
        for (number, &pond) in ponds.iter().enumerate() {
            let place = plot(number, round);
            let ask = move |water: WaterQuery| {
                let sample = water.sample(place).unwrap();
                let is_wet =
                    [0.0, 2.0, 4.0].map(|x| water.immersion(place + vec3(x, -0.25, 0.0)) > 0.0);
                (sample.water, (sample.depth * 16.0).round() / 16.0, is_wet)
            };
            assert_eq!(
                app.world_mut().run_system_once(ask).unwrap(),
                (pond, depth(number), [true, false, false])
            );
        }
    });
}

#[test]
fn each_sensor_and_each_drip_finds_the_canvas_that_is_by_it() {
    let mut app = calm_app();
    let sensors: Vec<_> = (0..COUNT)
        .map(|number| {
            let sensor = app
                .world_mut()
                .spawn(Transform::from_translation(plot(number, 0) + Vec3::Y * 0.2))
                .id();
            wire(&mut app, sensor, r#"(outputs: {"out": Sensor("Wetness")})"#);
            sensor
        })
        .collect();
    let spout = paintable(&mut app, "spout", Vec3::splat(0.3), default());
    let spawn = |app: &mut App, _| {
        let tile = paintable(app, "tile", vec3(1.0, 0.1, 1.0), default());
        app.world_mut().entity_mut(tile).insert(CatchesDrips).id()
    };
    shuffle(&mut app, spawn, |app, tiles, round| {
        let place = plot(17, round);
        tiles
            .iter()
            .for_each(|&tile| app.world_mut().get_mut::<WetCanvas>(tile).unwrap().clear());
        app.world_mut()
            .entity_mut(spout)
            .insert(Transform::from_translation(place + Vec3::Y * 2.0));
        paint(
            app,
            spout,
            Paint::below(Vec3::Y * 9.0, Dir3::Y).with_liquid(Liquid::WATER),
        );
        run_ticks(app, 200);
        let is_wet = |&number: &usize| {
            app.world()
                .get::<WetCanvas>(tiles[number])
                .unwrap()
                .ledger()
                .wet
                > 0
        };
        assert_eq!((0..COUNT).filter(is_wet).collect::<Vec<_>>(), [17]);
        paint(app, tiles[17], Paint::sphere(place, 0.4));
        run_ticks(app, 2);
        let sensed = (0..COUNT).filter(|&number| output(app, sensors[number]) > 0.0);
        assert_eq!(
            sensed.map(|number| plot(number, 0)).collect::<Vec<_>>(),
            [place]
        );
    });
}

#[test]
fn under_one_canvas_paint_and_rays_find_the_mesh_that_is_there() {
    let mut app = calm_app();
    let root = app
        .world_mut()
        .spawn((WetCanvas::from_density(16.0), Transform::default()))
        .id();
    let spawn = |app: &mut App, _| {
        let mesh = Mesh3d(app.world_mut().add_asset(Cuboid::default()));
        app.world_mut().spawn((mesh, ChildOf(root))).id()
    };
    shuffle(&mut app, spawn, |app, boxes, round| {
        app.world_mut().get_mut::<WetCanvas>(root).unwrap().clear();
        for number in (0..COUNT).step_by(5) {
            paint(
                app,
                root,
                Paint::sphere(plot(number, round) + Vec3::Y * 0.6, 0.4),
            );
        }
        run_ticks(app, 1);
        for (number, &mesh) in boxes.iter().enumerate() {
            let ray = Ray3d::new(plot(number, round) + Vec3::Y * 3.0, Dir3::NEG_Y);
            let ask = move |wet: WetQuery| {
                [
                    wet.raycast(ray, 9.0),
                    wet.index().raycast(ray, 9.0),
                    wet.index().at(root, ray.origin, 9.0),
                ]
                .map(|hit| hit.map(|hit| (hit.mesh, hit.texel.wet > 0)))
            };
            assert_eq!(
                app.world_mut().run_system_once(ask).unwrap(),
                [Some((mesh, number % 5 == 0)); 3]
            );
        }
    });
}

#[test]
fn each_character_is_felt_by_the_plate_that_it_stands_on() {
    let mut app = calm_app();
    let plates: Vec<_> = (0..6)
        .map(|number| {
            let plate = app
                .world_mut()
                .spawn((
                    Collider::cuboid(1.0, 0.1, 1.0),
                    Transform::from_translation(plot(number, 0)),
                ))
                .id();
            wire(
                &mut app,
                plate,
                r#"(outputs: {"out": Sensor("Touching", "rubber")})"#,
            );
            plate
        })
        .collect();
    for number in [4, 1, 2] {
        let pose = Transform::from_translation(plot(number, 0) + Vec3::Y * 0.92);
        app.world_mut().spawn((
            KinematicCharacterController::default(),
            Collider::capsule_y(0.5, 0.3),
            Surface::named("rubber"),
            pose,
        ));
    }
    run_ticks(&mut app, 5);
    assert_eq!(
        plates
            .into_iter()
            .map(|plate| output(&mut app, plate))
            .collect::<Vec<_>>(),
        [0.0, 1.0, 1.0, 0.0, 1.0, 0.0]
    );
}
