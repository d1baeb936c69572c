use bevy::prelude::*;
use bevy_sluice_materials::*;

use super::*;

fn standing(ground: impl Bundle, body: impl Bundle) -> Rig {
    let mut rig = Rig::slope(0.0, ground, body);
    rig.edit(rig.body).insert((
        KINEMATIC,
        capsule(0.6, 0.3),
        character(),
        Transform::from_xyz(0.0, 0.92, 0.0),
    ));
    rig.run(2);
    rig
}

#[test]
fn a_character_knows_what_it_stands_on_and_how_that_grips() {
    let mut rig = standing(Surface::named("ice"), Surface::named("rubber"));
    let on_ice = rig.footing();
    let ground = on_ice.ground().unwrap();
    assert_eq!(
        (
            ground.collider,
            ground.properties.surface.as_ref().unwrap().name(),
            on_ice.grip().unwrap().friction
        ),
        (rig.ground, "ice", 0.05)
    );
    assert!(
        ground.point.length() < 0.02 && ground.normal.abs_diff_eq(Vec3::Y, 1e-2),
        "{ground:?}"
    );

    let target = rig.ground;
    rig.app.world_mut().spawn(
        ContactModifier::on(target)
            .with_radius(1.0)
            .with_friction_scale(2.0),
    );
    rig.run(1);
    assert_eq!(rig.footing().grip().unwrap().friction, 0.1);

    walk(rig.edit(rig.body), Vec3::Y * 0.5);
    rig.run(2);
    assert_eq!(rig.footing(), Footing::default());
}

#[test]
fn a_character_rides_a_conveyor_standing_or_walking() {
    for pace in [None, Some(vec3(-0.5, -1.0, 0.0))] {
        let mut rig = standing(SurfaceVelocity(Vec3::X * 2.0), ());
        let start = rig.place();
        for _ in 0..120 {
            pace.into_iter()
                .for_each(|pace| walk(rig.edit(rig.body), pace / 60.0));
            rig.run(1);
        }
        assert_within_3_percent(
            (rig.place() - start).x,
            2.0 * (2.0 + pace.unwrap_or_default().x),
        );
    }
}
