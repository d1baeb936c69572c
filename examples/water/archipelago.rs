//! A voyage with no end, past islands that stream in, on a tide, with the origin following.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice::{core::WorldOrigin, prelude::*};
use sluice_examples::{Directed, Mooring, Report, scenery::*};

use super::coast::ship;

/// In m/s.
const SPEED: f32 = 8.0;

/// Half the tide's range in metres, and its radians a second.
const TIDE: (f32, f32) = (1.5, 0.015);

const SHIFT_BEYOND_M: f32 = 256.0;

#[derive(Resource)]
struct Voyage {
    camera: Entity,
}

pub fn plugin(app: &mut App) {
    let is_sailing = || resource_exists::<Voyage>;
    app.add_systems(
        FixedUpdate,
        sail.before(SluiceSystems::Forces).run_if(is_sailing()),
    )
    .add_systems(
        Update,
        (recentre, |world: &mut World| _ = stream(world))
            .chain()
            .run_if(is_sailing()),
    )
    .add_systems(
        PostUpdate,
        follow
            .after(bevy_sluice::core::InterpolationSystems)
            .before(TransformSystems::Propagate)
            .run_if(is_sailing()),
    );
}

pub fn build(world: &mut World) {
    let camera = Weather::DAY
        .with_sun(vec3(-0.3, 0.8, 0.5))
        .spawn(world, Vec3::Y, Vec3::X)
        .camera;
    world.entity_mut(camera).insert(Directed);
    world.insert_resource(Voyage { camera });
    world.insert_resource(WaterWind::new(0.0, 290.0));
    Beaufort(4.5).apply(world);
    world.spawn((Name::new("sea"), WaterBody::sea()));
    ship(world, 190.0, 0.0, 0.0);
    while stream(world) {}
    Report::add(world, "origin", |world| {
        world.resource::<WorldOrigin>().offset().x.round()
    });
}

fn stream(world: &mut World) -> bool {
    let origin = world.resource::<WorldOrigin>().offset().as_vec3();
    let ship = world
        .query::<&Mooring>()
        .single(world)
        .map_or(Vec3::ZERO, |ship| ship.place);
    Islands::stream(world, (origin + ship).xz(), |world, centre| {
        let colour = |point, normal| shore_colour(point, normal, vec3(0.74, 0.64, 0.45), 2.2);
        let (reach, height) = (Islands::CHUNK / 2.0, Islands::height);
        let trees = Kit::build(world, |kit| {
            let area = Rect::from_center_half_size(centre, Vec2::splat(reach));
            kit.scatter(area, 70, height, [2.0, 3.0], |kit, foot, size| {
                kit.palm(foot, 6.0 + 4.0 * size)
            });
            kit.scatter(area, 160, height, [5.0, 60.0], |kit, foot, size| {
                kit.tree(foot, 5.0 + 5.0 * size, 40)
            });
        });
        let ground = Ground {
            centre,
            reach,
            cells: 64,
            finish: Finish::Soil,
            height,
            colour,
        }
        .spawn(world)
        .insert(WaterBed)
        .id();
        world
            .spawn((Transform::from_translation(-origin), Visibility::default()))
            .add_children(&[ground, trees])
            .id()
    })
}

fn sail(
    mut ship: Single<&mut Mooring>,
    mut sea: Single<&mut Transform, With<WaterBody>>,
    time: Res<Time>,
) {
    ship.place.x += SPEED * time.delta_secs();
    sea.translation.y = TIDE.0 * ops::sin(TIDE.1 * time.elapsed_secs());
}

fn recentre(mut commands: Commands, mut ship: Single<&mut Mooring>) {
    if ship.place.length() > SHIFT_BEYOND_M {
        commands.queue(ShiftOrigin(std::mem::take(&mut ship.place)));
    }
}

fn follow(
    ship: Single<&Transform, With<Mooring>>,
    mut cameras: Query<&mut Transform, Without<Mooring>>,
    voyage: Res<Voyage>,
) -> Result {
    let under = ship.translation.with_y(0.0);
    *cameras.get_mut(voyage.camera)? = Transform::from_translation(under + vec3(-62.0, 42.0, 58.0))
        .looking_at(under + vec3(50.0, 0.0, -70.0), Vec3::Y);
    Ok(())
}
