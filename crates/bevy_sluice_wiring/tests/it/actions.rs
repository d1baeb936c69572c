use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

#[test]
fn an_action_fires_by_level_or_edge_and_no_sooner_than_its_cooldown() {
    // High on ticks 2 to 5, 8 to 11 and 14 to 17.
    let square = || (constant(1.0).total(0.0) - 1.0) % 6.0 - 1.0;
    let cases: [(FireMode, u32, &[u32]); 5] = [
        (FireMode::Rising, 0, &[2, 8, 14]),
        (FireMode::Falling, 0, &[6, 12]),
        (FireMode::While, 3, &[2, 5, 8, 11, 14, 17]),
        (FireMode::Rising, 6, &[2, 8, 14]),
        (FireMode::Rising, 7, &[2, 14]),
    ];
    for (fire, cooldown, expected) in cases {
        let mut app = app(WiringPlugin);
        app.world_mut().spawn(
            Wiring::default().with_action(sender(square()).with_fire(fire).with_cooldown(cooldown)),
        );
        assert_eq!(firing_ticks(&mut app, 18), expected, "{fire:?} {cooldown}");
    }
}

#[test]
fn events_carry_their_name_and_value_in_an_order_that_spawning_does_not_decide() {
    let orders = [
        ["ann", "bob", "cy"],
        ["cy", "ann", "bob"],
        ["bob", "cy", "ann"],
    ]
    .map(|names| {
        let mut app = app(WiringPlugin);
        for name in names {
            let send = |value: f32| Effect::Send {
                name: name.into(),
                value: constant(value) * 2.0,
            };
            app.world_mut().spawn((
                Name::new(name),
                Wiring::default().with_action(
                    Action::when(1.0)
                        .with_effect(send(1.0))
                        .with_effect(send(2.0)),
                ),
            ));
        }
        sent(&mut app)
            .iter()
            .map(|event| format!("{}{} ", event.name, event.value))
            .collect::<String>()
    });
    assert!(
        orders[0].contains("bob2 bob4 ") && orders.iter().all(|order| *order == orders[0]),
        "{orders:?}"
    );
}

#[test]
fn a_disabled_element_fires_nothing_misses_events_and_goes_on_where_it_was() {
    let mut app = app(WiringPlugin);
    let clock = element(
        &mut app,
        (OutputFormula::OnInteract(100.0) + 1.0).total(0.0),
    );
    edit(&mut app, clock).actions.push(sender(1.0));
    run_ticks(&mut app, 2);
    app.world_mut()
        .entity_mut(clock)
        .insert(bevy::ecs::entity_disabling::Disabled);
    interact(&mut app, clock);
    assert_eq!(firing_ticks(&mut app, 3), [0; 0]);
    app.world_mut()
        .entity_mut(clock)
        .remove::<bevy::ecs::entity_disabling::Disabled>();
    assert_eq!(
        (firing_ticks(&mut app, 1), output(&mut app, clock)),
        (vec![0], 3.0)
    );
}
