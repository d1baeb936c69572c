use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

#[test]
fn a_sensor_lights_a_lamp_in_the_same_tick() {
    let mut app = app(WiringPlugin);
    let button = element(&mut app, OutputFormula::OnInteract(0.5));
    let shine = Effect::SetLight {
        r: input("in"),
        g: input("in") * 0.5,
        b: constant(-1.0),
    };
    let lamp = actor(
        &mut app,
        Action::when(1.0).with_effect(shine),
        PointLight {
            intensity: 1000.0,
            ..default()
        },
    );
    connect(&mut app, &[(button, lamp)]);
    for _ in 0..2 {
        run_ticks(&mut app, 2);
        assert_eq!(app.world().get::<PointLight>(lamp).unwrap().intensity, 0.0);
        app.world_mut().trigger(Interact::with(button));
        run_ticks(&mut app, 1);
        let light = app.world().get::<PointLight>(lamp).unwrap();
        assert_eq!(
            (light.intensity, light.color),
            (500.0, Color::linear_rgb(1.0, 0.5, 0.0))
        );
    }
}

#[test]
fn an_action_fires_on_every_tick_at_or_above_its_threshold() {
    for (value, expected) in [(1.99, 0), (2.0, 4)] {
        let mut app = app(WiringPlugin);
        actor(
            &mut app,
            Action::when(value)
                .with_threshold(2.0)
                .with_effect(Effect::SpawnProjectile(default())),
            (),
        );
        run_ticks(&mut app, 4);
        assert_eq!(shots(&mut app).len(), expected);
    }
}

#[test]
fn a_lamp_gets_its_own_light_back_with_its_wiring_gone() {
    let mut app = app(WiringPlugin);
    let off = Effect::SetLight {
        r: constant(0.0),
        g: constant(0.0),
        b: constant(0.0),
    };
    let lamp = actor(
        &mut app,
        Action::when(1.0).with_effect(off),
        PointLight {
            intensity: 800.0,
            ..default()
        },
    );
    run_ticks(&mut app, 2);
    app.world_mut().entity_mut(lamp).remove::<Wiring>();
    let light = app.world().get::<PointLight>(lamp).unwrap();
    assert_eq!((light.intensity, light.color), (800.0, Color::WHITE));
}

#[test]
fn one_pulse_moves_and_turns_an_element_all_the_way_at_its_speed() {
    let mut app = app(WiringPlugin);
    let action = Action::when(OutputFormula::OnInteract(1.0))
        .with_effect(Effect::MoveTo {
            position: vec3(3.0, 4.0, 0.0),
            speed: 5.0,
        })
        .with_effect(Effect::TurnTo {
            degrees: vec3(0.0, 350.0, 0.0),
            speed: 10.0,
        });
    let door = actor(&mut app, action, ());
    interact(&mut app, door);
    for share in [0.5, 1.0, 1.0] {
        run_ticks(&mut app, 30);
        let transform = app.world().get::<Transform>(door).unwrap();
        assert!(
            transform
                .translation
                .abs_diff_eq(vec3(3.0, 4.0, 0.0) * share, 1e-4),
            "{transform:?}"
        );
        // The short way to 350° is backwards.
        assert!(
            (transform.rotation.to_euler(EulerRot::YXZ).0.to_degrees() + 10.0 * share).abs() < 1e-3,
            "{transform:?}"
        );
    }
}

#[test]
fn an_element_shows_while_its_formula_is_true() {
    let mut app = app(WiringPlugin);
    let sign = actor(
        &mut app,
        Action::when(1.0).with_effect(Effect::SetVisible(OutputFormula::OnInteract(0.1))),
        (),
    );
    for expected in [
        Visibility::Hidden,
        Visibility::Inherited,
        Visibility::Hidden,
    ] {
        if expected == Visibility::Inherited {
            interact(&mut app, sign);
        }
        run_ticks(&mut app, 1);
        assert_eq!(app.world().get(sign), Some(&expected));
    }
}

#[test]
fn a_door_moves_and_turns_from_where_it_was_put_when_its_mesh_is_used() {
    let mut app = app(WiringPlugin);
    let effects = [
        Effect::MoveBy {
            offset: vec3(2.0, 3.0, 0.0),
            speed: 20.0,
        },
        Effect::TurnBy {
            degrees: Vec3::X * 90.0,
            speed: 900.0,
        },
    ];
    let open = effects.into_iter().fold(
        Action::when(OutputFormula::OnInteract(1.0)),
        Action::with_effect,
    );
    let facing = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    let door = actor(
        &mut app,
        open,
        Transform::from_xyz(20.0, 1.5, -8.0).with_rotation(facing),
    );
    let mesh = app.world_mut().spawn(ChildOf(door)).id();
    // The second use sends it to the same place.
    for _ in 0..2 {
        app.world_mut().trigger(Interact::with(mesh));
        run_ticks(&mut app, 30);
        let pose = app.world().get::<Transform>(door).unwrap();
        assert!(
            pose.translation.abs_diff_eq(vec3(20.0, 4.5, -10.0), 1e-5),
            "{pose:?}"
        );
        assert!(pose.up().abs_diff_eq(Vec3::X, 1e-5), "{pose:?}");
    }
}
