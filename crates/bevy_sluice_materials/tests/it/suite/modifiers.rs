use bevy::prelude::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::*;

fn add(rig: &mut Rig, modifier: ContactModifier, place: Vec3) -> Entity {
    rig.app
        .world_mut()
        .spawn((modifier, Transform::from_translation(place)))
        .id()
}

#[test]
fn modifiers_multiply_wake_a_sleeping_box_and_leave_no_trace() {
    let mut rig = Rig::slope(20.0, grip(0.8, Max), ());
    rig.fall_asleep();
    let modifiers = [rig.ground, rig.body].map(|target| {
        add(
            &mut rig,
            ContactModifier::on(target).with_friction_scale(0.5),
            Vec3::ZERO,
        )
    });
    assert_within_3_percent(rig.acceleration(), 1.51);
    assert_eq!(rig.edit(rig.ground).get(), Some(&grip(0.8, Max)));
    modifiers
        .into_iter()
        .for_each(|modifier| rig.edit(modifier).despawn());
    rig.fall_asleep();
}

#[test]
fn a_patch_is_slippery_only_where_it_lies() {
    let mut rig = Rig::slope(0.0, (), ());
    let patch = ContactModifier::on(rig.ground)
        .with_radius(6.0)
        .with_friction_scale(0.0);
    add(&mut rig, patch, Vec3::X * 5.0);
    rig.push(5.0);
    rig.run(60);
    assert_within_3_percent(rig.velocity().x, 5.0);
    rig.fall_asleep();
    assert_within_3_percent(rig.place().x, 11.0 + 25.0 / (2.0 * 0.5 * GRAVITY));
}

#[test]
fn a_patch_wakes_only_the_bodies_that_it_comes_to() {
    let mut rig = Rig::slope(20.0, (), ());
    let patch = ContactModifier::on(rig.ground)
        .with_radius(30.0)
        .with_friction_scale(0.4);
    let patch = add(&mut rig, patch, Vec3::Z * 90.0);
    rig.fall_asleep();
    rig.edit(patch).insert(Transform::from_xyz(0.0, 0.0, 60.0));
    rig.run(2);
    assert!(is_asleep(&rig.app, rig.body));
    rig.edit(patch).insert(Transform::default());
    assert_within_3_percent(rig.acceleration(), 1.51);
}

#[test]
fn a_modifier_can_be_for_one_partner_and_for_the_bounce() {
    let rebounds = [true, false].map(|is_for_the_ball| {
        let mut rig = Rig::drop(bounce(0.8, Max), ());
        let other = if is_for_the_ball {
            rig.body
        } else {
            rig.app.world_mut().spawn_empty().id()
        };
        let modifier = ContactModifier::on(rig.ground)
            .with_against(other)
            .with_restitution_scale(0.5);
        add(&mut rig, modifier, Vec3::ZERO);
        rig.rebound(70)
    });
    assert!(
        (rebounds[0] - 0.16).abs() < 0.04 && (rebounds[1] - 0.64).abs() < 0.04,
        "{rebounds:?}"
    );
}

#[test]
fn a_bad_modifier_gets_one_warning_and_a_lost_target_none() {
    let mut rig = Rig::slope(35.0, (), ());
    let (ground, gone) = (rig.ground, rig.app.world_mut().spawn_empty().id());
    rig.edit(gone).despawn();
    add(
        &mut rig,
        ContactModifier::on(ground).with_friction_scale(f32::NAN),
        Vec3::ZERO,
    );
    add(&mut rig, ContactModifier::on(gone), Vec3::ZERO);
    let logged = warnings(|| assert_within_3_percent(rig.acceleration(), sliding(35.0, 0.5)));
    assert!(
        matches!(&logged[..], [line] if line.contains("ContactModifier")),
        "{logged:?}"
    );
}

#[test]
fn a_modifier_for_another_place_or_partner_wakes_nothing_as_it_comes_and_goes() {
    let mut rig = Rig::slope(0.0, (), ());
    rig.fall_asleep();
    let slick = ContactModifier::on(rig.ground).with_friction_scale(0.1);
    for modifier in [
        slick.with_radius(0.5),
        slick.with_against(Entity::PLACEHOLDER),
    ] {
        let modifier = add(&mut rig, modifier, Vec3::X * 30.0);
        rig.run(2);
        rig.edit(modifier).despawn();
        rig.run(3);
        assert!(is_asleep(&rig.app, rig.body));
    }
}
