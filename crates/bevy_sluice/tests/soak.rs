//! Spawns, edits and despawns everything at random, for 50,000 ticks. With `SLUICE_EXHAUSTIVE` it takes 200,000,
//! which is nearly an hour of game time.
//!
//! It is a program of its own, since it counts the whole process's memory.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "it/suite/yard.rs"]
mod yard;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{Digest, testing::*},
    prelude::*,
};

use sluice_engines::rapier::{GROUND, cuboid, density, moving_at};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use yard::*;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const SLOTS: usize = 12;
const TICKS_BETWEEN_EDITS: u32 = 10;

const ELEMENTS: [&str; 4] = [
    r#"(outputs: {"out": Delay(value: Logic(Sum, Sensor("Depth"), Input("in")), ticks: 5)})"#,
    r#"(outputs: {"out": Sensor("Wetness")}, actions: [(when: Constant(1), cooldown: 200, effects: [Custom("Spray", (direction: (0, -1, 0))), SpawnProjectile(lifetime: 1)])])"#,
    r#"(outputs: {"out": Sensor("Touching", "hard")}, actions: [(when: Input("in"), fire: Rising, effects: [Custom("SetSurface", "ice"), Custom("SetConveyor", (), {"x": Constant(1)})])])"#,
    r#"(outputs: {"out": Counter(up: OnCollide(1))}, actions: [(when: Constant(1), effects: [Custom("SetLevel", (speed: 1), {"level": SineWave(amplitude: 1, frequency: 0.1)})])])"#,
];

struct Soak {
    app: App,
    slots: [Option<Entity>; SLOTS],
    draws: u64,
    snapshot: Option<Snapshot>,
}

#[derive(Clone, Copy, Debug)]
struct Round {
    /// Entities, meshes and images.
    left: [usize; 3],
    bytes: f64,
    archetypes: f64,
}

impl Soak {
    fn draw(&mut self, count: usize) -> usize {
        self.draws += 1;
        (Digest::of(&self.draws.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes()) >> 20) as usize
            % count
    }

    fn edit(&mut self) {
        let (slot, other, choice) = (self.draw(SLOTS), self.draw(SLOTS), self.draw(4));
        let pose = Transform::from_translation(Vec3::from(
            [(); 3].map(|()| self.draw(40) as f32 / 10.0 - 2.0),
        ));
        let (kind, app) = (self.draw(14), &mut self.app);
        let Some(entity) = self.slots[slot] else {
            let entity = paintable(app, "thing", Vec3::splat(0.5 + 0.25 * choice as f32), pose);
            app.world_mut()
                .entity_mut(entity)
                .insert((ColliderMassProperties::Density(500.0), CatchesDrips));
            self.slots[slot] = Some(entity);
            return;
        };
        let liquid = [Liquid::BLOOD, Liquid::WATER, Liquid::OIL, Liquid::PAINT][choice];
        let (place, other) = (place(app, entity), self.slots[other].unwrap_or(entity));
        let mut thing = app.world_mut().entity_mut(entity);
        match kind {
            0 | 1 => {
                thing.despawn();
                self.slots[slot] = None;
            }
            2 | 3 => {
                _ = thing
                    .remove::<WaterBody>()
                    .insert((RigidBody::Dynamic, pose))
            }
            4 => {
                _ = thing.remove::<RigidBody>().insert((
                    pose,
                    WaterBody::new(
                        [WaterKind::Ocean, WaterKind::Lake][choice % 2],
                        WaterShape::Rectangle(Vec2::splat(9.0)),
                    ),
                ))
            }
            5 => _ = thing.insert(Surface::named(["ice", "sand", "rubber", "steel"][choice])),
            6 => thing
                .get_mut::<WetCanvas>()
                .into_iter()
                .for_each(|mut canvas| {
                    canvas.paint(Paint::sphere(place + Vec3::Y * 0.7, 0.6).with_liquid(liquid))
                }),
            7 | 8 => wire(app, entity, ELEMENTS[choice]),
            9 => _ = thing.insert(Circuit::new([Wire::new(entity, "out", other, "in")])),
            10 => _ = thing.remove::<(Wiring, Circuit, Surface, WetCanvas)>(),
            11 => _ = app.insert_resource(WaterWind::new(3.0 * choice as f32, 90.0 * slot as f32)),
            12 => app
                .world_mut()
                .resource_mut::<Bridges>()
                .set(Bridge::ALL[slot % 5], choice > 0),
            _ if choice > 0 => {}
            _ => match self.snapshot.take() {
                Some(snapshot) => snapshot.restore(app.world_mut()).unwrap(),
                None => self.snapshot = Some(Snapshot::capture(app.world_mut()).unwrap()),
            },
        }
    }

    /// Runs, and then clears the stage.
    fn round(&mut self, ticks: u32) -> Round {
        for _ in 0..ticks / TICKS_BETWEEN_EDITS {
            self.edit();
            run_frame(&mut self.app, TICKS_BETWEEN_EDITS);
        }
        self.snapshot = None;
        for entity in std::mem::take(&mut self.slots).into_iter().flatten() {
            self.app.world_mut().despawn(entity);
        }
        run_ticks(&mut self.app, 300);
        let memory = ALLOCATOR.stats();
        let world = self.app.world_mut();
        Round {
            left: [
                world.query::<&Transform>().iter(world).count(),
                world.resource::<Assets<Mesh>>().len(),
                world.resource::<Assets<Image>>().len(),
            ],
            bytes: (memory.bytes_allocated - memory.bytes_deallocated) as f64,
            archetypes: world.archetypes().len() as f64,
        }
    }
}

#[test]
fn a_long_run_of_random_edits_leaves_nothing_behind() {
    let ticks_a_round = if std::env::var_os("SLUICE_EXHAUSTIVE").is_some() {
        20_000
    } else {
        5_000
    };
    let mut soak = Soak {
        app: calm_app(),
        slots: default(),
        draws: 0,
        snapshot: None,
    };
    let empty = soak.round(0);
    // Bevy keeps an archetype for each set of components that it has met, so the second half meets mostly the same again.
    let rounds = [0, 1, 2, 3, 4, 0, 1, 2, 3, 4].map(|script| {
        soak.draws = script << 32;
        soak.round(ticks_a_round)
    });
    assert!(
        rounds.iter().all(|round| round.left == empty.left),
        "{empty:?} and then {rounds:?}"
    );

    let [first, half, last] = [0, 4, 9].map(|index| rounds[index]);
    let bytes_per_archetype = (half.bytes - first.bytes) / (half.archetypes - first.archetypes);
    let unexplained =
        last.bytes - half.bytes - (last.archetypes - half.archetypes) * bytes_per_archetype;
    println!(
        "{unexplained:.0} bytes gained, beyond {bytes_per_archetype:.0} for each new archetype"
    );
    assert!(
        unexplained < 0.03 * half.bytes && last.bytes < 1.2 * half.bytes,
        "{rounds:?}"
    );
}
