use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

#[test]
fn an_interaction_counts_once_whether_a_frame_has_no_tick_or_five() {
    let mut app = app(WiringPlugin);
    let counter = element(&mut app, input("in") + OutputFormula::OnInteract(1.0));
    connect(&mut app, &[(counter, counter)]);
    app.world_mut().trigger(Interact::with(counter));
    for ticks in [0, 0, 0, 5] {
        run_frame(&mut app, ticks);
    }
    assert_eq!(output(&mut app, counter), 1.0);
}

#[test]
fn deaths_count_within_the_radius_and_on_its_boundary() {
    let mut app = app(WiringPlugin);
    let altar = element(
        &mut app,
        OutputFormula::OnDeath {
            value: 2.0,
            radius: 5.0,
        },
    );
    app.world_mut()
        .spawn(Transform::from_xyz(10.0, 0.0, 0.0))
        .add_child(altar);
    for place in [
        vec3(10.0, 0.0, 0.0),
        vec3(13.0, 4.0, 0.0),
        vec3(15.01, 0.0, 0.0),
        Vec3::NAN,
    ] {
        app.world_mut().trigger(Death::at(place));
    }
    assert_eq!(trace(&mut app, altar, 2), [4.0, 0.0]);
}

#[test]
fn a_game_may_supply_touches_itself() {
    let mut app = app(WiringPlugin);
    let plate = element(&mut app, OutputFormula::OnCollide(1.0));
    app.world_mut().entity_mut(plate).insert(Touched);
    assert_eq!(trace(&mut app, plate, 1), [1.0]);
    app.world_mut().entity_mut(plate).remove::<Touched>();
    assert_eq!(trace(&mut app, plate, 1), [0.0]);
}
