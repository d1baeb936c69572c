//! The belts out of the lock, the chute after them, and the two crates. The dry one holds the paint.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    wetmap::{Absorbency, Tread},
    wiring::{Block, BlockGrid},
};
use sluice_examples::{Report, scenery::*};

use super::{
    QUAY,
    errands::Load,
    lock::{FLOOR, LEVELS},
    setting::TIMBER,
    trap::YARD_TOP,
};

/// The X and Z of the cut in the quay that the belt climbs out of.
pub const BAY: Rect = Rect {
    min: vec2(7.2, -2.0),
    max: vec2(8.8, 2.0),
};

/// The X that everything travels along.
const TRACK: f32 = 8.0;
const HALF_WIDTH: f32 = 0.7;

const BELT_FOOT: Vec3 = vec3(TRACK, 1.1, -1.7);
const BELT_CREST: Vec3 = vec3(TRACK, QUAY + 1.09, 3.4);

/// Each deck starts a little under the end of the last, so that no crate catches on its edge.
const STEP_DOWN: Vec3 = vec3(0.0, -0.02, 0.0);

/// The chute falls by 0.27 a metre. A crate's friction on it is 0.42 when dry, and half of that when wet.
const CHUTE_HEAD: Vec3 = vec3(TRACK, QUAY + 1.05, 4.3);
const CHUTE_FOOT: Vec3 = vec3(TRACK, YARD_TOP, 8.1);

/// Where the dry crate hangs, just clear of the wet one's way.
const HOOK: Vec3 = vec3(TRACK, QUAY + 2.45, 5.4);
const CRATES: [f32; 2] = [0.8, 0.62];

/// It drinks more than the library's wood, and so shows the wet.
const BARE_WOOD: Absorbency = Absorbency(0.5);

const SLAT_SPACING: f32 = 0.3;

/// Drawn this far along its belt.
#[derive(Component)]
struct Slats(f32);

pub fn plugin(app: &mut App) {
    // The sling is the one block: the dry crate stands on it, unseen, until the circuit opens it.
    let sling = 0.06;
    let under = HOOK - Vec3::Y * (CRATES[1] + sling) / 2.0;
    app.insert_resource(BlockGrid::new(under, sling))
        .add_systems(Update, move_slats);
}

pub fn build(world: &mut World, level: Entity) {
    let cargo = Kit::named(world, level, "cargo", Vec3::ZERO, frame);
    belt(world, cargo, "slope", BELT_FOOT, BELT_CREST);
    belt(
        world,
        cargo,
        "head",
        BELT_CREST + STEP_DOWN,
        CHUTE_HEAD - STEP_DOWN,
    );
    let planks = (Finish::Planks, vec3(0.62, 0.47, 0.28));
    let chute = deck(world, cargo, "chute", planks, CHUTE_HEAD, CHUTE_FOOT);
    let canvas = (WetCanvas::from_density(80.0), CatchesDrips, BARE_WOOD);
    let rough = PhysicsMaterial {
        friction: 0.54,
        ..default()
    };
    world.entity_mut(chute).insert((canvas, rough));

    let half = vec3(HALF_WIDTH, 0.22, 0.12);
    let place = CHUTE_FOOT + vec3(0.0, half.y + 0.01, 1.4);
    let buffer = Kit::named(world, cargo, "buffer", place, |kit| {
        kit.block(TIMBER, -half, half)
    });
    let collider = Collider::cuboid(half.x, half.y, half.z);
    world
        .entity_mut(buffer)
        .insert((collider, Surface::named("sand")));

    pen(world, cargo);
    let afloat = vec3(TRACK, LEVELS[0] - 0.2, BAY.min.y - 0.45);
    let wet = wooden_crate(world, cargo, "wet crate", afloat, CRATES[0], 800.0);
    let guided = LockedAxes::ROTATION_LOCKED_Y | LockedAxes::ROTATION_LOCKED_Z;
    // Its load lies low, which keeps it upright in the lock.
    let sodden = ColliderMassProperties::MassProperties(MassProperties {
        local_center_of_mass: Vec3::NEG_Y * 0.2,
        mass: 410.0,
        principal_inertia: Vec3::splat(44.0),
        ..default()
    });
    // The sea soaks its underside, which it then drags down the chute.
    let underside = Tread::drag(CRATES[0], CRATES[0] / 2.0 + 0.02);
    world.entity_mut(wet).insert((
        guided,
        sodden,
        WetCanvas::from_density(32.0),
        BARE_WOOD,
        underside,
    ));

    let dry = wooden_crate(world, cargo, "dry crate", HOOK, CRATES[1], 400.0);
    let band = Kit::build(world, |kit| {
        let half = vec3(0.505, 0.2, 0.505) * CRATES[1];
        kit.block((Finish::Plaster, vec3(0.02, 0.12, 0.7)), -half, half);
    });
    world.entity_mut(dry).insert(Load).add_child(band);
    world.spawn(Block::solid(IVec3::ZERO));
    Kit::named(world, cargo, "sling", HOOK, |kit| {
        let top = CRATES[1] / 2.0;
        for (x, z) in [(-top, -top), (-top, top), (top, -top), (top, top)] {
            kit.pole(TIMBER, (x, top, z), (0.0, 0.9, 0.0), [0.012; 2]);
        }
    });

    Report::add_place(world, "wet_crate_ashore", wet, |place| place.z - BAY.max.y);
    Report::add_place(world, "dry_crate_slid", dry, |place| place.z - HOOK.z);
}

/// Piles keep the wet crate before the bay while the lock fills, and then lead it onto the belt.
fn pen(world: &mut World, cargo: Entity) {
    let side = [
        (0.25, -1.05),
        (0.52, -0.7),
        (0.52, -0.25),
        (0.5, 0.2),
        (0.5, 0.65),
        (0.5, 1.1),
        (0.5, 1.55),
        (0.5, 2.0),
    ];
    let feet = side
        .into_iter()
        .flat_map(|(x, z)| [x, -x].map(|x| vec3(TRACK + x, FLOOR, BAY.min.y + z)));
    let pen = Kit::named(world, cargo, "pen", Vec3::ZERO, |kit| {
        feet.clone()
            .for_each(|foot| kit.pole(TIMBER, foot, foot.with_y(QUAY + 0.1), [0.05; 2]));
    });
    let slimy = PhysicsMaterial {
        friction: 0.05,
        friction_combine: CombineMode::Min,
        ..default()
    };
    let piles = feet.map(|foot| {
        (
            foot.with_y(FLOOR.midpoint(QUAY)),
            Quat::IDENTITY,
            Collider::capsule_y((QUAY - FLOOR) / 2.0, 0.05),
        )
    });
    world
        .entity_mut(pen)
        .insert((Collider::compound(piles.collect()), slimy));
}

/// The trestles and the derrick.
fn frame(kit: &mut Kit) {
    let rests = [0.72, 1.0].map(|share| BELT_FOOT.lerp(BELT_CREST, share));
    let rests = rests
        .into_iter()
        .chain([0.0, 0.45].map(|share| CHUTE_HEAD.lerp(CHUTE_FOOT, share)));
    for (rest, side) in rests.flat_map(|rest| [(rest, -1.0), (rest, 1.0)]) {
        let top = rest + vec3(side * (HALF_WIDTH - 0.08), -0.1, 0.0);
        kit.pole(TIMBER, top.with_y(1.0), top, [0.07; 2]);
    }
    let (mast, tip) = (vec3(TRACK + 1.7, QUAY, HOOK.z), HOOK + Vec3::Y * 1.6);
    kit.pole(TIMBER, mast, mast.with_y(tip.y + 0.3), [0.13, 0.1]);
    kit.pole(TIMBER, mast.with_y(tip.y), tip - Vec3::X * 0.2, [0.08; 2]);
    kit.pole(
        TIMBER,
        mast.with_y(tip.y - 1.1),
        tip + Vec3::X * 0.5,
        [0.05; 2],
    );
    kit.pole(TIMBER, tip, HOOK + Vec3::Y * 0.9, [0.015; 2]);
}

/// A slab whose top runs between two points, along its own Z.
fn deck(
    world: &mut World,
    parent: Entity,
    name: &str,
    coat: (Finish, Vec3),
    from: Vec3,
    to: Vec3,
) -> Entity {
    let half = vec3(HALF_WIDTH, 0.06, from.distance(to) / 2.0);
    let deck = Kit::named(world, parent, name, Vec3::ZERO, |kit| {
        kit.block(coat, -half, half)
    });
    let top = Transform::from_translation(from.midpoint(to)).looking_to(from - to, Vec3::Y);
    world.entity_mut(deck).insert((
        top * Transform::from_xyz(0.0, -half.y, 0.0),
        Collider::cuboid(half.x, half.y, half.z),
    ));
    deck
}

fn belt(world: &mut World, cargo: Entity, name: &str, from: Vec3, to: Vec3) {
    let mount = Kit::named(world, cargo, name, Vec3::ZERO, |_| {});
    let rubber = (Finish::Plaster, Vec3::splat(0.04));
    let belt = deck(world, mount, "belt", rubber, from, to);
    // Its slats grip even a wet crate.
    let slatted = PhysicsMaterial {
        friction: 2.0,
        friction_combine: CombineMode::Max,
        ..default()
    };
    world.entity_mut(belt).insert(slatted);
    let length = from.distance(to);
    let slats = Kit::named(world, belt, "slats", Vec3::ZERO, |kit| {
        for slat in 0..(length / SLAT_SPACING) as u32 {
            let z = slat as f32 * SLAT_SPACING - length / 2.0;
            let steel = (Finish::Plaster, Vec3::splat(0.3));
            kit.block(steel, (-0.66, 0.06, z), (0.66, 0.07, z + 0.04));
        }
    });
    world.entity_mut(slats).insert(Slats(0.0));
}

fn wooden_crate(
    world: &mut World,
    cargo: Entity,
    name: &str,
    place: Vec3,
    size: f32,
    density: f32,
) -> Entity {
    let body = (
        RigidBody::Dynamic,
        Collider::cuboid(size / 2.0, size / 2.0, size / 2.0),
        ColliderMassProperties::Density(density),
        Velocity::zero(),
        Surface::named("wood"),
        // It is full, and lands dead.
        BounceThreshold(10.0),
    );
    let wooden = Kit::named(world, cargo, name, place, |kit| kit.crate_box(size));
    world.entity_mut(wooden).insert(body).id()
}

fn move_slats(
    mut slats: Query<(&mut Slats, &mut Transform, &ChildOf)>,
    belts: Query<&SurfaceVelocity>,
    time: Res<Time>,
) {
    for (mut slats, mut transform, belt) in &mut slats {
        let speed = belts.get(belt.parent()).map_or(0.0, |belt| belt.0.z);
        slats.0 = (slats.0 + speed * time.delta_secs()) % SLAT_SPACING;
        transform.translation.z = slats.0;
    }
}
