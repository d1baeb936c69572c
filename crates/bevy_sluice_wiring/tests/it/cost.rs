//! What work allocates, which shows how it grows without timing it.

use allocation_counter::{AllocationInfo, measure};
use bevy::prelude::*;
use bevy_sluice_core::{SluiceSystems, testing::*};
use bevy_sluice_wiring::*;

use crate::*;

/// Rapier's step allocates by itself.
fn without_physics(app: &mut App) {
    app.configure_sets(FixedUpdate, SluiceSystems::Physics.run_if(|| false));
}

fn tick(app: &mut App) -> AllocationInfo {
    let world = app.world_mut();
    world.resource_mut::<Messages<CircuitEvent>>().clear();
    world
        .resource_mut::<Messages<SetBlockCollidability>>()
        .clear();
    measure(|| world.run_schedule(FixedUpdate))
}

/// A blinker through a delay into a merged input, with sensors and effects. Returns the circuit and the last element.
fn spawn_busy(app: &mut App) -> (Entity, Entity) {
    let sensed = OutputFormula::OnCollide(1.0)
        + OutputFormula::OnInteract(1.0)
        + OutputFormula::OnDeath {
            value: 1.0,
            radius: 5.0,
        };
    let [blinker, delay] =
        [!input("in"), input("in").delay(5) + sensed].map(|formula| element(app, formula));
    let action = sender(input("in"))
        .with_effect(Effect::SetLight {
            r: input("in"),
            g: constant(0.0),
            b: constant(0.0),
        })
        .with_effect(Effect::SetVisible(input("in") - 1.0))
        .with_effect(Effect::MoveTo {
            position: Vec3::X,
            speed: 0.01,
        })
        .with_effect(Effect::SetBlockCollidability {
            coords: IVec3::ZERO,
            solid: true,
        });
    let lamp = Wiring::default()
        .with_merge("in", Merge::Sum)
        .with_action(action);
    let lamp = app
        .world_mut()
        .spawn((lamp, PointLight::default(), Probe::new(4)))
        .id();
    (
        connect(
            app,
            &[
                (blinker, blinker),
                (blinker, delay),
                (blinker, lamp),
                (delay, lamp),
                (delay, lamp),
            ],
        ),
        lamp,
    )
}

#[test]
fn a_steady_tick_allocates_nothing() {
    // Few elements run one by one, and many by operation.
    for count in [2, 20, 400] {
        let mut app = app((WiringPlugin, without_physics));
        let circuits: Vec<_> = (0..count).map(|_| spawn_busy(&mut app).0).collect();
        app.world_mut()
            .entity_mut(circuits[0])
            .insert(CircuitPause::default());
        let ticks = [(); 60].map(|()| tick(&mut app).count_total);
        assert!(ticks[0] > 0 && ticks[30..] == [0; 30], "{ticks:?}");
    }
}

#[test]
fn an_edit_costs_the_same_among_100_000_elements_as_among_100() {
    let [few, many] = [100, 100_000].map(|count| {
        let mut app = app((WiringPlugin, without_physics));
        for _ in 0..count / 2 {
            let [source, sink] =
                [constant(1.0), input("in")].map(|formula| element(&mut app, formula));
            connect(&mut app, &[(source, sink)]);
        }
        let (circuit, lamp) = spawn_busy(&mut app);
        let edit_and_tick = |round: usize| {
            edit(&mut app, lamp).set_input("round", round as f32);
            app.world_mut()
                .get_mut::<Circuit>(circuit)
                .unwrap()
                .wires
                .rotate_left(5);
            tick(&mut app).bytes_total
        };
        (0..40).map(edit_and_tick).skip(30).sum::<u64>()
    });
    assert!(few > 0 && few == many, "{few} and {many}");
}

#[test]
fn loading_a_file_takes_memory_in_proportion_to_it() {
    let [small, large] = [2_000, 16_000].map(|count| {
        let elements: String = (0..count)
            .map(|n| {
                format!(r#""e{n}": (outputs: {{"out": Logic(Sum, Input("in"), Constant({n}))}}),"#)
            })
            .collect();
        let wires: String = (1..count)
            .map(|n| format!(r#"(from: "e{}.out", to: "e{n}.in"),"#, n / 2))
            .collect();
        let text = format!("(elements: {{{elements}}}, wires: [{wires}])");
        let mut app = app((WiringPlugin, without_physics));
        // Read on this thread, where it is counted.
        measure(|| {
            use bevy_sluice_core::file::{Document, RonAsset};
            let file = CircuitFile::read(Document::new("large", text.as_bytes()).unwrap()).unwrap();
            let source = CircuitSource(app.world_mut().add_asset(file));
            let root = app.world_mut().spawn(source).id();
            run_ticks(&mut app, 2);
            assert_eq!(app.world().get::<Children>(root).unwrap().len(), count);
        })
    });
    assert!(
        large.bytes_total < 9 * small.bytes_total && large.bytes_max < 9 * small.bytes_max,
        "{small:?} {large:?}"
    );
}

#[test]
fn circuits_that_come_and_go_leave_no_memory_behind() {
    let mut app = app((WiringPlugin, without_physics));
    let mut churn = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            // A wave and a delay of its own each time.
            let wave = element(
                &mut app,
                OutputFormula::SineWave {
                    amplitude: 1.0,
                    frequency: round as f32,
                    phase: 0.0,
                }
                .delay(50),
            );
            let circuit = connect(&mut app, &[(wave, wave)]);
            tick(&mut app);
            assert!(app.world_mut().despawn(wave) && app.world_mut().despawn(circuit));
            app.world_mut().clear_trackers();
        }
    };
    churn(0..300);
    let left = measure(|| churn(300..1300)).bytes_current;
    assert!(left < 4096, "{left}");
}
