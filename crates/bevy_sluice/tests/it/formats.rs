//! Every version of every format opens whole.

use std::path::Path;

use bevy::prelude::*;
use bevy_sluice::{core::testing::*, prelude::*, water::*, wiring::*};

fn app_with_fixtures(plugins: SluicePlugins) -> App {
    app_with_assets(
        &Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("tests/fixtures"),
        plugins,
    )
}

#[test]
fn settings_version_1() {
    let mut app = app_with_fixtures(SluicePlugins::default().with_settings("settings-v1.ron"));
    wait_for_files(&mut app);
    let world = app.world();
    let wet = WetSettings {
        drip_rate: 0.5,
        spread_rate: 0.1,
        dry_ticks: 900,
        absorbency: 0.2,
        max_canvas_updates_per_tick: 8,
        humidity: 0.7,
    };
    assert_eq!(*world.resource::<WetSettings>(), wet);
    assert_eq!(*world.resource::<CombinePriority>(), CombinePriority::PHYSX);
    assert_eq!(*world.resource::<WaterQuality>(), WaterQuality::High);
    assert!(
        WaterLane::ALL[..12]
            .iter()
            .all(|&lane| !world.resource::<WaterLanes>().is_on(lane))
    );
    assert_eq!(*world.resource::<WaterWind>(), WaterWind::new(9.0, 45.0));
    assert_eq!(*world.resource::<WaterHour>(), WaterHour(18.5));
    assert_eq!(
        world.resource::<WaterPalette>().keys(),
        [PaletteKey::new(
            6.0,
            vec3(1.0, 0.9, 0.8),
            vec3(0.1, 0.2, 0.3),
            vec3(0.4, 0.5, 0.6)
        )]
    );
    assert_eq!(
        *world.resource::<LavaGlow>(),
        LavaGlow::default()
            .with_lights(3)
            .with_gain(2.0)
            .with_bloom(LavaBloom::High)
    );
    let bridges = world.resource::<Bridges>();
    assert!(
        Bridge::ALL[..5]
            .iter()
            .all(|&bridge| !bridges.is_on(bridge))
    );
    assert_eq!(bridges.grip("glue"), 3.0);
}

#[test]
fn water_profile_version_1() {
    let mut app = app_with_fixtures(SluicePlugins::default());
    let handle = app.world().resource::<AssetServer>().load("v1.water.ron");
    app.world_mut()
        .spawn(WaterBody::sea().with_profile(handle.clone()));
    wait_for_files(&mut app);
    let read = app
        .world()
        .resource::<Assets<WaterProfile>>()
        .get(&handle)
        .unwrap();
    assert_eq!(
        (read.colour, read.extinction, read.indoor, read.molten),
        (vec3(0.1, 0.2, 0.3), vec3(0.4, 0.5, 0.6), true, true)
    );
    let numbers = [
        read.reflectivity,
        read.depth,
        read.wave_energy,
        read.longest_wave,
        read.choppiness,
        read.whitecaps,
        read.surf,
        read.surf_period,
        read.drift,
    ];
    assert_eq!(read.density, 1200.0);
    assert_eq!(numbers, [0.7, 8.0, 0.9, 10.0, 1.1, 1.2, 1.3, 14.0, 1.5]);
}

#[test]
fn circuit_version_1() {
    let mut app = app_with_fixtures(SluicePlugins::default());
    let source = CircuitSource(app.world().resource::<AssetServer>().load("v1.circuit.ron"));
    let root = app.world_mut().spawn(source).id();
    wait_for_files(&mut app);
    let world = app.world();
    let elements: Vec<Entity> = world.get::<Children>(root).unwrap().to_vec();
    assert_eq!(
        world.get(root),
        Some(&Circuit::new([Wire::new(elements[0], "use", elements[1], "in")]).with_priority(2))
    );

    let sensors = Wiring::default()
        .with_output("touch", OutputFormula::OnCollide(1.0))
        .with_output("use", OutputFormula::OnInteract(2.0))
        .with_output(
            "deaths",
            OutputFormula::OnDeath {
                value: 3.0,
                radius: 4.0,
            },
        )
        .with_output(
            "wave",
            OutputFormula::SineWave {
                amplitude: 5.0,
                frequency: 6.0,
                phase: 0.5,
            },
        );
    let dart = ProjectileSpec::default()
        .with_speed(7.0)
        .with_direction(Vec3::Y)
        .with_size(0.2)
        .with_gravity(0.5)
        .with_lifetime(3.0);
    let action = Action::when(input("in"))
        .with_threshold(2.0)
        .with_effect(Effect::SpawnProjectile(dart))
        .with_effect(Effect::SetBlockCollidability {
            coords: ivec3(1, -2, 3),
            solid: false,
        })
        .with_effect(Effect::SetLight {
            r: constant(1.0),
            g: constant(0.5),
            b: constant(0.0),
        });
    let level = input("in")
        .max(1.0)
        .min(constant(9.0) - (constant(1.0) + input("gain") * 2.0));
    let trap = Wiring::default()
        .with_input("gain", 0.5)
        .with_output("level", level)
        .with_action(action);
    assert_eq!(
        [world.get(elements[0]), world.get(elements[1])],
        [Some(&sensors), Some(&trap)]
    );
}

/// Saved scenes hold these, so each must stay wherever its type moves.
#[test]
fn assets_keep_the_type_paths_that_they_were_released_with() {
    use bevy::reflect::TypePath;
    use bevy_sluice::{materials, wetmap, wiring};

    assert_eq!(
        [
            materials::SurfaceLibrary::type_path(),
            materials::LibrarySurface::type_path(),
            wetmap::LiquidLibrary::type_path(),
            wiring::CircuitFile::type_path(),
        ],
        [
            "bevy_sluice_materials::library::SurfaceLibrary",
            "bevy_sluice_materials::library::LibrarySurface",
            "bevy_sluice_wetmap::liquids::LiquidLibrary",
            "bevy_sluice_wiring::file::format::CircuitFile",
        ]
    );
}
