use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice_core::{sluice_ready, testing::*};
use bevy_sluice_wetmap::*;

use crate::{STILL, stage::*};

/// A root with no mesh, and a function that adds a square metre of wall below it.
fn root() -> (Stage, impl Fn(&mut Stage, f32) -> Entity) {
    let mut app = app(WetmapPlugin);
    let mesh = Mesh3d(app.world_mut().add_asset(wall()));
    let entity = app
        .world_mut()
        .spawn(WetCanvas::default().with_settings(STILL))
        .id();
    let add = move |stage: &mut Stage, x: f32| {
        let branch = stage
            .world_mut()
            .spawn((Transform::from_xyz(x, 0.0, 0.0), ChildOf(entity)))
            .id();
        stage
            .world_mut()
            .spawn((mesh.clone(), ChildOf(branch)))
            .id()
    };
    (Stage { app, entity }, add)
}

fn dip(stage: &mut Stage) -> f32 {
    wait_for_files(stage);
    stage.paint(Paint::below(Vec3::Y, Dir3::Y));
    stage.wet_area()
}

#[test]
fn paint_that_comes_before_the_meshes_waits_for_them() {
    let (mut stage, add) = root();
    stage.paint(Paint::ray(at_wall(0.5, 0.0), 0.2));
    stage.run(5);
    let walls = [0.0, 1.0].map(|x| add(&mut stage, x));
    wait_for_files(&mut stage);
    stage.run(1);
    assert_eq!(
        stage.are_wet([Vec3::X * 0.35, Vec3::X * 0.65]),
        [true, true]
    );
    assert!(
        walls
            .iter()
            .all(|&wall| stage.world().get::<WetImages>(wall).is_some())
    );
    assert!(!stage.edit().contains::<WetImages>());
}

#[test]
fn the_world_is_not_ready_while_a_layout_is_being_built() {
    let (mut stage, _) = root();
    let mesh = Mesh3d(
        stage
            .world_mut()
            .add_asset(Sphere::new(5.0).mesh().uv(200, 100)),
    );
    stage.edit().insert(mesh);
    stage.canvas().paint(Paint::sphere(Vec3::Y * 5.0, 0.5));
    wait_until(&mut stage, |world| {
        let is_laid_out = world.query::<&WetLayout>().iter(world).next().is_some();
        assert_eq!(world.run_system_once(sluice_ready).unwrap(), is_laid_out);
        is_laid_out
    });
    stage.run(1);
    assert!(stage.canvas().ledger().wet > 0);
}

#[test]
fn meshes_come_and_go_under_a_root_and_the_rest_keep_their_stains() {
    let (mut stage, add) = root();
    let [first, second, nested] = [0.0, 2.0, 4.0].map(|x| add(&mut stage, x));
    stage
        .world_mut()
        .entity_mut(nested)
        .insert(WetCanvas::default());
    assert_near(dip(&mut stage), 2.0, 0.001);

    stage.world_mut().despawn(first);
    let third = add(&mut stage, 6.0);
    wait_for_files(&mut stage);
    assert_near(stage.wet_area(), 1.0, 0.001);
    let ledger = stage.canvas().ledger();
    assert_eq!(
        (ledger.cleared, ledger.accounted()),
        (ledger.wet, ledger.painted)
    );

    stage.world_mut().entity_mut(second).insert(StaysDry);
    stage.world_mut().entity_mut(nested).remove::<WetCanvas>();
    assert_near(dip(&mut stage), 2.0, 0.001);
    let has_images = |stage: &Stage| {
        [second, nested, third].map(|mesh| stage.world().get::<WetImages>(mesh).is_some())
    };
    assert_eq!(has_images(&stage), [false, true, true]);

    stage.edit().remove::<WetCanvas>();
    stage.run(1);
    assert_eq!(has_images(&stage), [false; 3]);
}

#[test]
fn a_ray_finds_the_nearest_mesh_and_commands_paint_its_canvas() {
    let (mut stage, add) = root();
    let [far, near] = [0.0; 2].map(|x| add(&mut stage, x));
    stage
        .world_mut()
        .entity_mut(near)
        .insert(Transform::from_xyz(0.0, 0.0, 1.0));
    wait_for_files(&mut stage);
    let hit = stage
        .ask(|canvases, _| canvases.raycast(at_wall(0.1, 0.2), 100.0))
        .unwrap();
    assert_eq!(
        (hit.canvas, hit.mesh, hit.normal, hit.distance),
        (stage.entity, near, Vec3::Z, 4.0)
    );

    stage
        .world_mut()
        .commands()
        .entity(far)
        .paint(Paint::hit(hit.point, hit.normal, 0.1));
    stage.world_mut().flush();
    stage.run(7);
    assert_eq!(
        (
            stage.at(hit.point).wet,
            stage.at(hit.point).age,
            stage.at(vec3(0.1, 0.2, 0.0)).wet
        ),
        (255, 7, 0)
    );
    assert_eq!(
        stage.ask(|canvases, root| canvases.at(root, Vec3::Z * 3.0, 1.9)),
        None
    );
}

#[test]
fn a_copy_of_a_model_has_the_same_stains_and_its_own_future() {
    let (mut stage, add) = root();
    for x in [0.0, 2.0] {
        add(&mut stage, x);
    }
    dip(&mut stage);
    let copy = stage
        .edit()
        .clone_and_spawn_with_opt_out(|cloner| _ = cloner.linked_cloning(true));
    wait_for_files(&mut stage);
    stage.canvas().clear();
    stage.entity = copy;
    assert_near(stage.wet_area(), 2.0, 0.001);
}

#[test]
fn a_mesh_that_joins_or_is_edited_in_play_holds_up_no_paint() {
    let (mut stage, add) = root();
    let [_, cloth] = [0.0, 2.0].map(|x| add(&mut stage, x));
    let own = stage.world_mut().add_asset(wall());
    stage
        .world_mut()
        .entity_mut(cloth)
        .insert(Mesh3d(own.clone()));
    wait_for_files(&mut stage);
    let (root, large) = (
        stage.entity,
        Mesh3d(stage.world_mut().add_asset(Sphere::new(3.0))),
    );
    stage
        .world_mut()
        .spawn((large, Transform::from_xyz(0.0, 9.0, 0.0), ChildOf(root)));
    for step in 0..5 {
        stage
            .world_mut()
            .resource_mut::<Assets<Mesh>>()
            .insert(&own, wall())
            .unwrap();
        let y = 0.15 * step as f32 - 0.3;
        stage.paint(Paint::stroke(vec3(0.0, y, 0.0), vec3(2.0, y, 0.0), 0.02));
        assert_eq!(
            stage.are_wet([vec3(0.0, y, 0.0), vec3(1.9, y, 0.0)]),
            [true, true]
        );
    }
}

#[test]
fn a_save_finds_its_meshes_by_name_whenever_they_come() {
    let named = |stage: &mut Stage, add: &dyn Fn(&mut Stage, f32) -> Entity, places: &[f32]| {
        for &x in places {
            let mesh = add(stage, x);
            stage
                .world_mut()
                .entity_mut(mesh)
                .insert(Name::new(format!("wall {x}")));
        }
        wait_for_files(stage);
    };
    let (mut saved, add) = root();
    named(&mut saved, &add, &[2.0, 4.0]);
    saved.paint(Paint::ray(at_wall(2.0, 0.0), 0.1));

    let (mut loaded, add) = root();
    loaded
        .edit()
        .insert(WetCanvas::from_bytes(&saved.canvas().to_bytes()).unwrap());
    wait_for_files(&mut loaded);
    loaded.run(3);
    named(&mut loaded, &add, &[0.0, 4.0, 2.0]);
    assert_eq!(
        loaded.are_wet([0.0, 2.0, 4.0].map(|x| Vec3::X * x)),
        [false, true, false]
    );
}
