use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice_core::{RapierTickPlugin, testing::*};
use bevy_sluice_materials::{CombineMode::*, *};

use super::suite::*;

/// Like most, it trusts that it is called only for the colliders that it has flagged.
#[derive(SystemParam)]
struct OneWay<'w, 's> {
    platforms: Query<'w, 's, (), With<ActiveHooks>>,
}

impl BevyPhysicsHooks for OneWay<'_, '_> {
    fn modify_solver_contacts(&self, context: ContactModificationContextView) {
        let is_first = self.platforms.contains(context.collider1());
        assert!(is_first || self.platforms.contains(context.collider2()));
        context
            .raw
            .update_as_oneway_platform(if is_first { Vec3::Y } else { Vec3::NEG_Y }, 0.1);
    }
}

#[test]
fn an_app_s_one_way_platform_and_the_materials_both_work() {
    let app = app((
        MaterialsPlugin,
        RapierTickPlugin::<MaterialHooks<OneWay>>::default(),
    ));
    let mut rig = Rig::slope_within(app, 0.0, Surface::named("stone"), grip(0.5, Min));
    let platform = (
        Collider::cuboid(90.0, 0.05, 5.0),
        Transform::from_xyz(0.0, 1.0, 0.0),
        ActiveHooks::MODIFY_SOLVER_CONTACTS,
        grip(0.4, Multiply),
    );
    rig.app.world_mut().spawn(platform);
    rig.run(5);
    rig.edit(rig.body).insert(Velocity::linear(Vec3::Y * 6.0));
    rig.run(120);
    assert!((rig.place().y - 1.15).abs() < 0.01, "{}", rig.place());
    rig.push(8.0);
    assert_within_3_percent(rig.acceleration(), 0.4 * GRAVITY);
}

#[test]
fn rapier_without_our_hooks_gets_one_error_at_start_up_that_says_the_fix() {
    let started = |add: fn(&mut App)| warnings(|| run_ticks(&mut app((MaterialsPlugin, add)), 3));
    let logged = started(|app| _ = app.add_plugins(RapierTickPlugin::<NoUserData>::default()));
    assert!(
        matches!(&logged[..], [line] if line.contains("RapierTickPlugin::<MaterialHooks>")),
        "{logged:?}"
    );
    assert_eq!(
        started(|app| _ = app.add_plugins(RapierTickPlugin::<MaterialHooks>::default())),
        [""; 0]
    );
    assert_eq!(started(|_| {}), [""; 0]);
}
