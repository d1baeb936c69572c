use bevy::prelude::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::*;

#[test]
fn a_sleeping_box_wakes_and_slides_when_either_material_changes() {
    for edits_ground in [false, true] {
        let mut rig = Rig::slope(20.0, grip(0.6, Min), grip(0.6, Min));
        rig.fall_asleep();
        let edited = if edits_ground { rig.ground } else { rig.body };
        rig.edit(edited)
            .get_mut::<PhysicsMaterial>()
            .unwrap()
            .friction = 0.2;
        assert_within_3_percent(rig.acceleration(), 1.51);
    }
}

#[test]
fn removing_the_material_brings_back_the_default() {
    let mut rig = Rig::slope(35.0, (), grip(2.0, Max));
    rig.fall_asleep();
    rig.edit(rig.body).remove::<PhysicsMaterial>();
    assert_within_3_percent(rig.acceleration(), sliding(35.0, 0.5));

    let mut rig = Rig::drop((), bounce(0.9, Max));
    run_ticks(&mut rig.app, 2);
    rig.edit(rig.body).remove::<PhysicsMaterial>();
    assert!(rig.rebound(60) < 0.01);
}

#[test]
fn the_material_outlives_its_collider() {
    let mut rig = Rig::slope(30.0, (), grip(0.1, Min));
    run_ticks(&mut rig.app, 5);
    rig.edit(rig.body).remove::<Collider>();
    run_ticks(&mut rig.app, 1);
    rig.edit(rig.body).insert(cuboid(0.4, 0.1, 0.4));
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.1));
}

#[test]
fn a_sleeping_box_feels_each_property_come_and_go() {
    let mut rig = Rig::slope(30.0, (), (grip(0.3, Max), StaticFriction(0.8)));
    rig.edit(rig.ground).insert(grip(0.1, Average));
    rig.fall_asleep();
    rig.edit(rig.body).remove::<StaticFriction>();
    assert_within_3_percent(rig.acceleration(), 2.36);

    let mut rig = Rig::slope(0.0, (), ());
    rig.fall_asleep();
    rig.edit(rig.ground).insert(SurfaceVelocity(Vec3::X));
    rig.run(60);
    assert_within_3_percent(rig.velocity().x, 1.0);
    rig.edit(rig.ground).remove::<SurfaceVelocity>();
    rig.fall_asleep();

    let mut rig = Rig::slope(20.0, Surface::named("concrete"), Surface::named("rubber"));
    rig.fall_asleep();
    rig.edit(rig.ground).insert(Surface::named("ice"));
    assert_within_3_percent(rig.acceleration(), sliding(20.0, 0.05));
}

#[test]
fn the_engine_s_own_friction_is_followed_on_a_sleeping_box() {
    let mut rig = Rig::slope(20.0, (), Friction::new(0.6));
    rig.fall_asleep();
    rig.edit(rig.body).insert(least_friction(0.2));
    assert_within_3_percent(rig.acceleration(), 1.51);
}

#[test]
fn an_edit_that_changes_nothing_wakes_nothing() {
    let mut rig = Rig::slope(10.0, Surface::named("wood"), grip(0.6, Min));
    rig.fall_asleep();
    rig.edit(rig.ground).insert(Surface::named("wood"));
    rig.edit(rig.body).insert(grip(0.6, Min));
    rig.run(2);
    assert!(is_asleep(&rig.app, rig.body));
}

#[test]
fn a_clone_has_the_material_and_owns_its_copy() {
    let mut rig = Rig::slope(30.0, (), grip(0.1, Min));
    rig.run(2);
    let (original, clone) = (rig.body, rig.edit(rig.body).clone_and_spawn());
    rig.edit(clone)
        .get_mut::<Transform>()
        .unwrap()
        .translation
        .z = 2.0;
    rig.edit(original).insert(grip(0.3, Min));
    rig.body = clone;
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.1));
    rig.body = original;
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.3));
}

#[test]
fn the_material_outlives_a_new_parent_and_a_child_follows_its_new_body() {
    let mut rig = Rig::slope(30.0, grip(0.1, Min), ());
    rig.run(2);
    let [icy, rough] = [0.2, 0.4].map(|friction| {
        rig.app
            .world_mut()
            .spawn((FIXED, Transform::default(), grip(friction, Min)))
            .id()
    });
    rig.edit(rig.ground).insert(ChildOf(icy));
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.1));
    rig.edit(rig.ground).remove::<PhysicsMaterial>();
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.2));
    rig.edit(rig.ground).insert(ChildOf(rough));
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.4));
    let level = part_of_level(rig.app.world_mut());
    rig.edit(rig.ground).remove::<ChildOf>().insert(level);
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.5));
}
