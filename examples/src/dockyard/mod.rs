//! A scene for rollback, with no picture: 50 boxes piled and afloat, a jointed chain, 10 canvases, and a circuit that shoots.

mod avian;
mod rapier;

use bevy::{app::Plugins, prelude::*, time::TimeUpdateStrategy};
use bevy_sluice::{
    core::physics::{EngineKind, chosen_engine},
    prelude::*,
    wiring::{ProjectileSpec, input},
};

/// The scene's parts, in one engine's components. Boxes go by their half sizes.
trait Parts {
    fn ground(half_size: Vec3) -> impl Bundle;
    fn cargo(half_size: Vec3) -> impl Bundle;
    /// What a game may add to read a body's state.
    fn readouts() -> impl Bundle;
    fn hook() -> impl Bundle;
    /// Makes a ball of an entity, and hangs it from another.
    fn link(world: &mut World, link: Entity, above: Entity);
    fn ram(half_size: Vec3) -> impl Bundle;
    fn sensor(half_size: Vec3) -> impl Bundle;
}

const DENSITY: f32 = 450.0;
const LINK_RADIUS: f32 = 0.15;
/// From a link's centre to its joint with the next.
const LINK_END: Vec3 = vec3(-0.2, 0.0, 0.0);

/// The element that fires a heavy shot at the pile on each `Interact`.
#[derive(Resource)]
pub struct Cannon(pub Entity);

/// An app with no renderer that has the scene loaded. Each of its frames is one tick long.
pub fn app<M>(plugins: impl Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin {
            watch_for_changes_override: Some(false),
            ..default()
        },
    ))
    .add_plugins(plugins)
    .insert_resource(WaterWind::new(5.0, 30.0))
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    app.finish();
    app.cleanup();
    match chosen_engine(&app) {
        Some(EngineKind::Avian) => build::<avian::Avian>(app.world_mut()),
        _ => build::<rapier::Rapier>(app.world_mut()),
    }
    app.update();
    while !app
        .world_mut()
        .run_system_cached(sluice_ready)
        .unwrap_or(true)
    {
        app.update();
    }
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

fn build<P: Parts>(world: &mut World) {
    world.spawn((
        Name::new("sea"),
        WaterBody::sea(),
        Transform::from_xyz(0.0, -1.5, 0.0),
    ));
    let quay = world
        .spawn((
            Name::new("quay"),
            P::ground(vec3(5.0, 0.5, 5.0)),
            Surface::named("stone"),
            CatchesDrips,
            Transform::from_xyz(0.0, -0.5, 0.0),
        ))
        .id();
    add_canvas(
        world,
        quay,
        vec3(10.0, 1.0, 10.0),
        8.0,
        Paint::sphere(vec3(1.5, 0.0, 0.0), 1.5).with_liquid(Liquid::OIL),
    );

    for number in 0..50_u8 {
        let [column, row] = [number % 5, number % 25 / 5].map(f32::from);
        let place = match number < 25 {
            true => vec3(0.62 * column + 0.05 * row, 0.32 + 0.62 * row, 0.04 * row),
            false => vec3(9.0 + 0.9 * column, -1.0 + 0.1 * row, 0.9 * row),
        };
        let mut body = world.spawn((
            Name::new(format!("box {number}")),
            P::cargo(Vec3::splat(0.3)),
            Transform::from_translation(place),
        ));
        match number % 3 {
            0 => body.insert((Surface::named("wood"), ReportsImpacts::default())),
            1 => body.insert(P::readouts()),
            _ => &mut body,
        };
        if number % 6 == 0 {
            let body = body.id();
            add_canvas(
                world,
                body,
                Vec3::splat(0.6),
                16.0,
                Paint::sphere(place + Vec3::splat(0.3), 0.4),
            );
        }
    }

    let mut above = world
        .spawn((
            Name::new("hook"),
            P::hook(),
            Transform::from_xyz(-2.0, 4.0, 2.0),
        ))
        .id();
    for number in 1..=8_u8 {
        let place = Transform::from_xyz(-2.0 - 0.4 * f32::from(number), 4.0, 2.0);
        let link = world
            .spawn((Name::new(format!("link {number}")), place))
            .id();
        P::link(world, link, std::mem::replace(&mut above, link));
    }
    wire::<P>(world);
}

fn add_canvas(world: &mut World, entity: Entity, size: Vec3, density: f32, paint: Paint) {
    let (mesh, mut canvas) = (
        Mesh3d(world.add_asset(Cuboid::from_size(size))),
        WetCanvas::from_density(density),
    );
    canvas.paint(paint);
    world.entity_mut(entity).insert((mesh, canvas));
}

/// A clock works a gun, a hose and a ram, and a plate counts what passes through it.
fn wire<P: Parts>(world: &mut World) {
    let shot = |size| {
        Effect::SpawnProjectile(
            ProjectileSpec::default()
                .with_size(size)
                .with_speed(14.0)
                .with_lifetime(1.5),
        )
    };
    let on = |fire, effect| {
        Action::when(input("in"))
            .with_threshold(0.5)
            .with_fire(fire)
            .with_effect(effect)
    };
    let ram = |x| Effect::MoveBy {
        offset: Vec3::X * x,
        speed: 1.0,
    };
    let mut element = |name: &'static str, wiring: Wiring, place: Vec3| {
        world
            .spawn((Name::new(name), wiring, Transform::from_translation(place)))
            .id()
    };

    let beat = OutputFormula::SineWave {
        amplitude: 1.0,
        frequency: 1.3,
        phase: 0.0,
    };
    let clock = element(
        "clock",
        Wiring::default().with_output("out", beat),
        Vec3::ZERO,
    );
    let gun = element(
        "gun",
        Wiring::default().with_action(on(FireMode::Rising, shot(0.2))),
        vec3(1.3, 1.5, 4.0),
    );
    let spray = Effect::custom("Spray", "(direction: (0, -1, 0), radius: 0.4)", []);
    let hose = element(
        "hose",
        Wiring::default().with_action(on(FireMode::Falling, spray)),
        vec3(0.2, 4.0, -0.1),
    );
    let pusher = Wiring::default()
        .with_action(on(FireMode::Rising, ram(1.0)))
        .with_action(on(FireMode::Falling, ram(0.0)));
    let pusher = element("ram", pusher, vec3(-0.7, 0.35, 0.0));
    let plate = element(
        "plate",
        Wiring::default().with_output("out", OutputFormula::OnCollide(1.0)),
        vec3(1.3, 1.4, 2.0),
    );
    let heavy = Action::when(OutputFormula::OnInteract(1.0)).with_effect(shot(0.4));
    let cannon = element(
        "cannon",
        Wiring::default().with_action(heavy),
        vec3(2.0, 0.9, 4.5),
    );

    world.entity_mut(pusher).insert(P::ram(vec3(0.2, 0.3, 0.5)));
    world
        .entity_mut(plate)
        .insert(P::sensor(vec3(0.5, 0.5, 0.3)));
    world.spawn((
        Name::new("circuit"),
        Circuit::new([gun, hose, pusher].map(|to| Wire::new(clock, "out", to, "in"))),
    ));
    world.insert_resource(Cannon(cannon));
}
