//! One stain at five ages, in humid air. Each panel is ticked by hand up to its age, and for a second after a click.

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Caption, scenery::*};

use super::light;

/// In ticks. Blood is dry at 1800.
const AGES: [u32; 5] = [60, 360, 780, 1380, 1920];

const SPACING: f32 = 0.46;

/// The ticks that a panel is still to run.
#[derive(Component)]
struct Behind(u32);

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, catch_up.after(SluiceSystems::Surfaces));
}

pub fn build(world: &mut World) {
    light(
        world,
        Weather::DAY.with_sun(vec3(-0.45, 0.4, 0.8)),
        vec3(0.0, 0.05, 1.62),
        Vec3::ZERO,
    );
    Kit::build(world, |kit| {
        kit.block(
            (Finish::Planks, vec3(0.3, 0.22, 0.15)),
            [-3.0, -2.0, -0.2],
            [3.0, 2.0, -0.03],
        )
    });
    for (age, place) in AGES.into_iter().zip(-2..) {
        let centre = Vec3::X * SPACING * place as f32;
        let mut canvas = WetCanvas::from_density(256.0).with_manual_tick();
        canvas.paint(
            Paint::spatter(centre + vec3(0.0, 0.27, 1.0), Vec3::NEG_Z * 6.0, 0.085).with_seed(0),
        );
        let panel = Kit::build(world, |kit| {
            kit.block(
                (Finish::Plaster, vec3(0.72, 0.71, 0.68)),
                [-0.215, -0.44, -0.03],
                [0.215, 0.52, 0.0],
            )
        });
        world.entity_mut(panel).insert((
            Name::new(format!("panel {age}")),
            Transform::from_translation(centre),
            canvas,
            Behind(age),
        ));
        world.spawn(Caption::at(
            centre - Vec3::Y * 0.52,
            format!("{} s", age / 60),
        ));
    }
}

fn catch_up(mut panels: Query<(&mut WetCanvas, &mut Behind)>, settings: Res<WetSettings>) {
    let humid = WetSettings {
        humidity: settings.humidity.max(0.8),
        ..*settings
    };
    for (mut canvas, mut behind) in &mut panels {
        // Nothing but a click changes a panel between two runs of this system.
        if canvas.is_changed() {
            behind.0 = behind.0.max(60);
            canvas.set_settings(Some(humid));
        }
        for _ in 0..std::mem::take(&mut behind.0) {
            canvas.tick(&humid);
        }
    }
}
