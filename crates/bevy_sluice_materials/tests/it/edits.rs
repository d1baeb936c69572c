use bevy_rapier3d::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_materials::{CombineMode::*, PhysicsMaterial};

use crate::rig::*;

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
    rig.edit(rig.body).insert(Collider::cuboid(0.4, 0.1, 0.4));
    assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.1));
}
