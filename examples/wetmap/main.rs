//! Liquid on walls, models and levels: `cargo run --example wetmap -- --scene model --model FILE.glb`.
//!
//! A click throws liquid, and F pours it.
//! B, V, O and P choose blood, water, oil or paint, G a liquid from a file, and C cleans up.

mod downpour;
mod drying;
mod footprints;
mod level;
mod model;
mod rain;
mod wall;

use std::process::ExitCode;

use bevy::{light::CascadeShadowConfigBuilder, prelude::*};
use bevy_sluice::{
    prelude::*,
    wetmap::{Ledger, PaintWorld, WetLevel},
};
use sluice_examples::{Example, Report, scenery::Weather, shared_texels};

/// From `assets/example.liquids.ron`.
const SLIME: Liquid = Liquid::named("slime");

pub(crate) const EXAMPLE: Example = Example {
    name: "wetmap",
    scenes: &[
        ("wall", wall::build),
        ("model", model::build),
        ("rain", rain::build),
        ("drying", drying::build),
        ("level", level::build),
        ("footprints", footprints::build),
        ("downpour", downpour::build),
    ],
    settings: None,
    plugin,
};

fn main() -> ExitCode {
    EXAMPLE.run()
}

fn plugin(app: &mut App) {
    app.add_plugins((wall::plugin, model::plugin, rain::plugin, drying::plugin))
        .add_plugins((level::plugin, footprints::plugin, downpour::plugin))
        .add_systems(
            Startup,
            |mut commands: Commands, assets: Res<AssetServer>| {
                commands.spawn(LiquidSource(assets.load("example.liquids.ron")));
            },
        )
        .add_systems(Update, (throw_on_click, clean_up));

    let ledger = |world: &mut World| {
        let mut owners = world.query::<AnyOf<(&WetCanvas, &WetLevel)>>();
        let ledgers = owners.iter(world).flat_map(|(canvas, level)| {
            canvas
                .map(WetCanvas::ledger)
                .or(level.map(WetLevel::ledger))
        });
        ledgers.fold(Ledger::default(), |all, ledger| all + ledger)
    };
    let world = app.world_mut();
    Report::add(world, "painted", move |world| ledger(world).painted);
    Report::add(world, "accounted", move |world| ledger(world).accounted());
    Report::add(world, "dripped", move |world| ledger(world).dripped);
    Report::add(world, "washed", move |world| ledger(world).washed);
    Report::add(world, "shared_texels", shared_texels);
}

fn throw_on_click(
    mut commands: Commands,
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    (canvases, time): (WetQuery, Res<Time>),
    mut chosen: Local<Option<Liquid>>,
) {
    let liquids = [
        (KeyCode::KeyB, Liquid::BLOOD),
        (KeyCode::KeyV, Liquid::WATER),
        (KeyCode::KeyO, Liquid::OIL),
        (KeyCode::KeyP, Liquid::PAINT),
        (KeyCode::KeyG, SLIME),
    ];
    *chosen = liquids
        .into_iter()
        .find(|&(key, _)| keys.just_pressed(key))
        .map(|(_, liquid)| liquid)
        .or(*chosen);

    let (camera, eye) = *camera;
    let Some(ray) = window
        .cursor_position()
        .and_then(|cursor| camera.viewport_to_world(eye, cursor).ok())
    else {
        return;
    };
    let liquid = chosen.unwrap_or(Liquid::BLOOD);
    if buttons.just_pressed(MouseButton::Left) {
        commands
            .paint_world(Paint::spatter(ray.origin, ray.direction * 8.0, 0.09).with_liquid(liquid));
    }
    if keys.pressed(KeyCode::KeyF)
        && let Some(hit) = canvases.raycast(ray, 100.0)
    {
        commands.paint_world(
            Paint::pour(hit.point + 0.05 * hit.normal, time.delta_secs()).with_liquid(liquid),
        );
    }
}

fn clean_up(
    keys: Res<ButtonInput<KeyCode>>,
    mut canvases: Query<&mut WetCanvas>,
    mut levels: Query<&mut WetLevel>,
) {
    if keys.just_pressed(KeyCode::KeyC) {
        canvases.iter_mut().for_each(|mut canvas| canvas.clear());
        levels.iter_mut().for_each(|mut level| level.clear());
    }
}

/// The sky and a camera, with shadows that are fine enough for a scene a few metres across.
fn light(world: &mut World, weather: Weather, eye: Vec3, target: Vec3) {
    weather.spawn(world, eye, target);
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 1,
        maximum_distance: 14.0,
        ..default()
    };
    if let Ok(sun) = world
        .query_filtered::<Entity, With<DirectionalLight>>()
        .single(world)
    {
        world.entity_mut(sun).insert(cascades.build());
    }
}
