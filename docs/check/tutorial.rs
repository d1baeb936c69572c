//! Compiles each step of the tutorial, and plays the game that they make.

#![allow(
    unused,
    clippy::all,
    reason = "each step has a `main` that no test can run"
)]

macro_rules! play_tutorial {
    () => {
        use bevy_sluice::core::testing::*;

        /// Holds Space for so many ticks. It gives the scores, and where the puck is 15 seconds later.
        fn play(ticks: u32) -> (Vec<f32>, Vec3) {
            let folder = tempfile::tempdir().unwrap();
            let (_, name, text) = crate::RON
                .iter()
                .find(|listing| listing.0 == "tutorial")
                .unwrap();
            std::fs::write(folder.path().join(name), text).unwrap();
            let game = |app: &mut App| {
                app.init_asset::<StandardMaterial>()
                    .init_resource::<ButtonInput<KeyCode>>()
                    .add_systems(Startup, (sea, jetty, rules))
                    .add_systems(Update, (throw, canvases, announce));
            };
            let mut app = app_with_assets(
                folder.path(),
                (SluicePlugins::default().with_interpolation(), game),
            );
            wait_for_files(&mut app);
            // Until the mark is dry.
            (0..2400).for_each(|_| run_frame(&mut app, 1));
            app.world_mut()
                .resource_mut::<ButtonInput<KeyCode>>()
                .press(KeyCode::Space);
            let mut scores = Vec::new();
            for tick in 0..ticks + 900 {
                if tick == ticks {
                    app.world_mut()
                        .resource_mut::<ButtonInput<KeyCode>>()
                        .release(KeyCode::Space);
                }
                run_frame(&mut app, 1);
                let mut events = app.world_mut().resource_mut::<Messages<CircuitEvent>>();
                scores.extend(events.drain().map(|event| event.value));
            }
            let mut pucks = app
                .world_mut()
                .query_filtered::<&Transform, With<Velocity>>();
            (scores, pucks.single(app.world()).unwrap().translation)
        }

        #[test]
        fn a_good_throw_scores_once_and_a_hard_one_floats() {
            // It stops after v² / 2μg metres, and the ring is 10 m away.
            let speed = (2.0 * ICE * 9.81 * 10.0_f32).sqrt();
            let (scores, at) = play(((speed - 1.4) / 0.5 * 60.0).round() as u32);
            assert!(
                scores == [1.0] && (at.z + 4.0).abs() < 1.0,
                "{scores:?} {at}"
            );
            // The ring is 2 m across for a puck, so a player has half a second to let go in.
            assert_eq!([play(112).0, play(132).0], [[1.0]; 2]);
            let (scores, at) = play(150);
            assert!(
                scores.is_empty() && at.z < -5.0,
                "one that slides through: {scores:?} {at}"
            );
            let (scores, at) = play(240);
            assert!(
                scores.is_empty() && at.z < -7.0 && (at.y + 1.0).abs() < 0.5,
                "{scores:?} {at}"
            );
        }
    };
}

/// The sliding friction of wood on ice, from the library.
const ICE: f32 = 0.03;

include!(concat!(env!("OUT_DIR"), "/tutorial.rs"));
