//! Fleets of boats under way, against the same boats merely afloat.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use bevy_sluice::{
    core::testing,
    prelude::*,
    water::{Boat, Foil, Propeller, SimulatedWake, WaterPlugin},
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Frames, Side, in_turn};

/// At this many metres apart, each boat lies in the wakes of several others.
const SPACING_M: f32 = 30.0;

/// By then the oldest waves have died away, so the wakes are at their full length.
const SETTLING_TICKS: u32 = 1900;

struct Fleet(Frames);

impl Side for Fleet {
    fn tick(&mut self) -> std::time::Duration {
        self.0.tick()
    }

    fn remark(&mut self) -> Option<String> {
        let world = self.0.0.world_mut();
        let speeds: Vec<_> = world
            .query::<&Velocity>()
            .iter(world)
            .map(|velocity| velocity.linear.xz().length())
            .collect();
        Some(format!(
            "Mean speed {:.1} m/s.",
            speeds.iter().sum::<f32>() / speeds.len() as f32
        ))
    }
}

fn fleet(count: u32, is_under_way: bool) -> Fleet {
    let mut app = testing::app(WaterPlugin);
    app.insert_resource(WaterWind::new(6.0, 0.0));
    let world = app.world_mut();
    world.spawn(WaterBody::sea());
    let hull = world.add_asset(
        Sphere::new(1.0)
            .mesh()
            .uv(24, 12)
            .scaled_by(vec3(1.3, 1.3, 4.0)),
    );
    let row = count.isqrt();
    for index in 0..count {
        let place = vec3((index % row) as f32, 0.0, (index / row) as f32) * SPACING_M;
        let boat = Boat::new(0.55).with_freeboard(0.75);
        let mut boat = world.spawn((
            boat,
            Mesh3d(hull.clone()),
            Transform::from_translation(place + Vec3::Y * 0.75),
        ));
        if is_under_way {
            let motor = Propeller::new(8000.0)
                .with_top_speed(4.5)
                .with_throttle(1.0);
            boat.insert(children![
                (Foil::fin(2.0), Transform::from_xyz(0.0, -2.0, 0.3)),
                (Foil::fin(0.6), Transform::from_xyz(0.0, -1.6, 3.2)),
                (Foil::sail(10.0), Transform::from_xyz(0.0, 2.0, 0.0)),
                (motor, Transform::from_xyz(0.0, -1.3, 2.5)),
            ]);
        } else {
            boat.remove::<SimulatedWake>();
        }
    }
    testing::run_ticks(&mut app, if is_under_way { SETTLING_TICKS } else { 120 });
    Fleet(Frames(app))
}

fn fleets(criterion: &mut Criterion) {
    let names = ["100 afloat", "100 under way", "1000 under way"];
    let start = |side: usize| Box::new(fleet([100, 100, 1000][side], side > 0)) as Box<dyn Side>;
    if let Some(means) = in_turn(criterion, "fleet", &names, 10, start) {
        println!(
            "fleet: 1,000 boats cost {:.1} times what 100 do",
            means[2].div_duration_f64(means[1])
        );
    }
}

criterion_group!(benches, fleets);
criterion_main!(benches);
