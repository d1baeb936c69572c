//! The scene and its checks, for either engine.
//!
//! A puck slides over ice and through a tripwire, which sprays the floor. A camera looks at the sea beside them.
//! `scripts/check-package` builds this outside the checkout, so it uses nothing else of the examples.

use std::process::ExitCode;

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::TextureFormat,
        settings::{WgpuFeatures, WgpuLimits, WgpuSettings},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};

use bevy_sluice::{prelude::*, wiring::input};

const SIZE: UVec2 = uvec2(96, 64);

/// Nothing else in the picture has no green.
const BACKDROP: Color = Color::linear_rgb(1.0, 0.0, 1.0);

#[derive(Resource)]
struct Picture(Image);

/// The three bundles are the engine's components of a floor 10 by 0.2 by 2 m, a puck at 2 m/s, and a sensor.
pub fn run(sluice: SluicePlugins, parts: (impl Bundle, impl Bundle, impl Bundle)) -> ExitCode {
    let windowless = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    // WebGPU's default limits, which every player's GPU meets. They leave no room for arrays of bindings.
    let modest = WgpuSettings {
        constrained_limits: Some(WgpuLimits::default()),
        disabled_features: Some(
            WgpuFeatures::TEXTURE_BINDING_ARRAY | WgpuFeatures::BUFFER_BINDING_ARRAY,
        ),
        ..default()
    };
    let patient = RenderPlugin {
        render_creation: modest.into(),
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let bevy = DefaultPlugins.set(windowless).set(patient);
    let mut app = App::new();
    app.add_plugins((bevy.disable::<bevy::winit::WinitPlugin>(), sluice))
        .insert_resource(ClearColor(BACKDROP))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    app.finish();
    app.cleanup();

    let [floor, puck, tripwire] = build(app.world_mut(), parts);
    let target = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().add_asset(target);
    let eye = Transform::from_xyz(0.0, 3.0, -10.0);
    app.world_mut()
        .spawn((Camera3d::default(), RenderTarget::from(target.clone()), eye));

    app.update();
    while !app
        .world_mut()
        .run_system_cached(sluice_ready)
        .unwrap_or(true)
    {
        app.update();
    }
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(4));
    (0..30).for_each(|_| app.update());
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    let keep = |shot: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(Picture(shot.image.clone()))
    };
    app.world_mut()
        .spawn(Screenshot::image(target))
        .observe(keep);
    while !app.world().contains_resource::<Picture>() {
        app.update();
    }

    let tripped = move |signals: Signals| signals.output(tripwire, "tripped");
    let tripped = bevy::ecs::system::RunSystemOnce::run_system_once(app.world_mut(), tripped);
    let world = app.world();
    let green = |y| {
        let pixel = world.resource::<Picture>().0.get_color_at(SIZE.x / 2, y);
        pixel.map_or(0.0, |colour| colour.to_srgba().green)
    };
    let slid = world
        .get(puck)
        .map_or(0.0, |puck: &Transform| puck.translation.x);
    let wet = world
        .get(floor)
        .map_or(0, |canvas: &WetCanvas| canvas.ledger().wet);
    let findings = [
        // The engine's own friction would stop it in 0.4 m.
        ("the puck slid over 3 m of ice", slid > 3.0),
        (
            "it tripped the wire",
            tripped.is_ok_and(|value| value == 1.0),
        ),
        ("the floor is wet", wet > 0),
        (
            "the sea is drawn under the horizon",
            green(SIZE.y * 7 / 8) > green(0) + 0.1,
        ),
    ];
    for (finding, holds) in findings {
        println!("{finding}: {holds}");
    }
    ExitCode::from(u8::from(findings.iter().any(|(_, holds)| !holds)))
}

fn build(
    world: &mut World,
    (floor, puck, sensor): (impl Bundle, impl Bundle, impl Bundle),
) -> [Entity; 3] {
    world.spawn((WaterBody::sea(), Transform::from_xyz(0.0, -2.0, 0.0)));
    let sun = Transform::from_xyz(1.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((DirectionalLight::default(), sun));

    let look = (
        Mesh3d(world.add_asset(Cuboid::new(10.0, 0.2, 2.0))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE)),
        WetCanvas::from_density(16.0),
    );
    let floor = world.spawn((look, floor, Surface::named("ice"))).id();
    let puck = world
        .spawn((puck, Transform::from_xyz(0.0, 0.15, 0.0)))
        .id();

    let spray = Effect::custom("Spray", "(direction: (0, -1, 0))", []);
    let on_trip = Action::when(input("tripped")).with_fire(FireMode::Rising);
    let wiring = Wiring::default()
        .with_output("tripped", OutputFormula::OnCollide(1.0).latch(0.0))
        .with_action(on_trip.with_effect(spray));
    let tripwire = world
        .spawn((wiring, sensor, Transform::from_xyz(2.0, 0.3, 0.0)))
        .id();
    let wire = Wire::new(tripwire, "tripped", tripwire, "tripped");
    world.spawn(Circuit::new([wire]));
    [floor, puck, tripwire]
}
