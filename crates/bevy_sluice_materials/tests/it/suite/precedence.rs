use bevy::prelude::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::*;

#[test]
fn the_first_source_found_gives_the_friction() {
    // The box has no grip, so its friction is half of the ground's.
    let mut rig = Rig::slope(40.0, (), grip(0.0, Average));
    let (ground, tilt) = (rig.ground, Quat::from_rotation_z(40_f32.to_radians()));
    let body = rig
        .app
        .world_mut()
        .spawn((
            FIXED,
            Transform::from_rotation(tilt),
            grip(0.9, Average),
            Surface::named("grass"),
        ))
        .id();
    let between = rig
        .app
        .world_mut()
        .spawn((Transform::default(), ChildOf(body)))
        .id();
    let plane = flat_field(2, 2, vec3(4000.0, 1.0, 10.0));
    let sources = (
        SurfaceMap::from_iter(["plastic"]),
        grip(0.1, Average),
        Surface::named("rubber"),
        Friction::new(1.1),
    );
    rig.edit(ground)
        .insert((plane, sources, Transform::default(), ChildOf(between)));

    let steps: [(f32, fn(&mut Rig, Entity)); 7] = [
        (0.25, |rig, _| {
            _ = rig.edit(rig.ground).remove::<SurfaceMap>()
        }),
        (0.1, |rig, _| {
            _ = rig.edit(rig.ground).remove::<PhysicsMaterial>()
        }),
        (0.7, |rig, _| _ = rig.edit(rig.ground).remove::<Surface>()),
        (0.9, |rig, body| {
            _ = rig.edit(body).remove::<PhysicsMaterial>()
        }),
        (0.35, |rig, body| _ = rig.edit(body).remove::<Surface>()),
        (1.1, |rig, _| _ = rig.edit(rig.ground).remove::<Friction>()),
        (0.5, |_, _| {}),
    ];
    for (friction, take_away) in steps {
        rig.push(-1.0);
        assert_within_3_percent(rig.acceleration(), sliding(40.0, friction / 2.0));
        assert_eq!(rig.combined().friction, friction / 2.0);
        take_away(&mut rig, body);
    }
}

#[test]
fn a_moving_body_s_children_take_its_properties_unless_they_have_their_own() {
    for (own, expected) in [(None, 0.1), (Some(grip(0.3, Min)), 0.3)] {
        let mut rig = Rig::slope(30.0, (), grip(0.1, Min));
        let collider = rig.edit(rig.body).take::<Collider>().unwrap();
        let body = rig.body;
        let mut child = rig
            .app
            .world_mut()
            .spawn((collider, Transform::default(), ChildOf(body)));
        own.into_iter().for_each(|own| _ = child.insert(own));
        assert_within_3_percent(rig.acceleration(), sliding(30.0, expected));
        rig.edit(body).insert(grip(0.2, Min));
        assert_within_3_percent(
            rig.acceleration(),
            sliding(30.0, own.map_or(0.2, |own| own.friction)),
        );
    }
}

#[test]
fn a_material_beside_a_surface_replaces_its_figures_and_keeps_its_name() {
    let mut rig = Rig::slope(20.0, (Surface::named("rubber"), grip(0.2, Min)), ());
    assert_within_3_percent(rig.acceleration(), 1.51);
    let ground = rig.ground;
    let properties = rig
        .ask(move |surfaces| surfaces.at(ground, Vec3::ZERO).cloned())
        .unwrap();
    assert_eq!(
        (properties.static_friction, properties.bounce_threshold),
        (0.2, 0.5)
    );
    assert!(
        properties
            .surface
            .is_some_and(|surface| surface.name() == "rubber" && surface.has_tag("soft"))
    );
}

#[test]
fn the_query_says_why() {
    let mut rig = Rig::slope(0.0, grip(0.4, Multiply), grip(0.5, Min));
    rig.run(1);
    assert!(matches!(
        rig.combined().friction_rule,
        Rule::Combined {
            mode: Min,
            values: [0.5, 0.4],
            ..
        }
    ));
    let ground = rig.ground;
    rig.app
        .world_mut()
        .spawn(ContactModifier::on(ground).with_friction_scale(0.5));
    rig.edit(rig.ground).insert(Surface::named("ice"));
    rig.edit(rig.body).insert(Surface::named("rubber"));
    rig.run(1);
    assert_eq!(
        rig.combined().to_string(),
        "friction 0.025 (the pair's 0.05, times 0.5 by modifiers), static 0.050, restitution 0.000 (Average of 0 and 0)"
    );
}
