//! The hour and the rain, which circuits set, and the sky, the light and the falling drops that follow the weather.

use bevy::{
    asset::RenderAssetUsages, camera::visibility::NoFrustumCulling, light::NotShadowCaster,
    mesh::PrimitiveTopology, prelude::*,
};
use bevy_sluice::{core::InterpolationSystems, prelude::*, wetmap::WetRain};
use sluice_examples::{Directed, Played, Report, scenery::*};

const DAY: Weather = Weather::DAY.with_sun(vec3(-0.75, 0.65, 0.3));
const STORM: Weather = Weather::STORM.with_sun(vec3(-0.75, 0.65, 0.1));

/// The winds, in m/s, between which the sky clouds over.
const CLOUDING: [f32; 2] = [4.5, 10.0];

/// The light changes in this many steps from day to dusk, and from fair to cloudy.
const STEPS: f32 = 200.0;

const SLANT: Vec2 = vec2(0.08, 0.3);

/// The drawn drops repeat in boxes of this side, and fall at this speed.
const SHOWER: f32 = 9.0;
const FALL_SPEED: f32 = 9.0;

#[derive(Resource)]
struct Heavens {
    daylight: Daylight,
    skies: SkyMixer<3>,
    /// The cloud and the dusk that the light is for, each from 0 to 1.
    lit_for: Vec2,
}

#[derive(Component)]
struct Shower;

pub fn plugin(app: &mut App) {
    let sense = |mut sensors: Sensors<()>, hour: Res<WaterHour>| sensors.read(|_, ()| hour.0);
    let set_hour = |firings: Firings<(), 1>, mut hour: ResMut<WaterHour>| {
        firings.iter().for_each(|firing| hour.0 = firing.values[0])
    };
    let set_rain = |firings: Firings<(), 1>, mut rain: ResMut<WetRain>| {
        for firing in firings.iter() {
            rain.set_if_neq(WetRain::new(firing.values[0]).with_slant(SLANT));
        }
    };
    app.add_sensor("Hour", sense)
        .add_effect("SetHour", ["hour"], set_hour)
        .add_effect("SetRain", ["rain"], set_rain)
        .add_systems(Update, follow_weather)
        .add_systems(
            PostUpdate,
            move_shower
                .after(InterpolationSystems)
                .before(TransformSystems::Propagate),
        );
}

pub fn build(world: &mut World) {
    let daylight = DAY.spawn(world, Vec3::Y, Vec3::Z);
    world.entity_mut(daylight.camera).insert(Directed);
    world.insert_resource(Heavens {
        daylight,
        skies: SkyMixer::new([DAY, STORM, Weather::DUSK]),
        lit_for: Vec2::ZERO,
    });
    let drops = StandardMaterial {
        alpha_mode: AlphaMode::Blend,
        cull_mode: None,
        unlit: true,
        ..default()
    };
    let look = (
        Mesh3d(world.add_asset(shower())),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(drops)),
    );
    world.spawn((
        Shower,
        look,
        NotShadowCaster,
        NoFrustumCulling,
        Visibility::Hidden,
    ));

    Report::add(world, "hour", |world| world.resource::<WaterHour>().0);
    Report::add(world, "wind", |world| world.resource::<WaterWind>().speed);
    Report::add(world, "rain", |world| world.resource::<WetRain>().intensity);
}

fn follow_weather(world: &mut World) {
    world.resource_scope(|world, mut heavens: Mut<Heavens>| {
        let daylight = heavens.daylight;
        if !world
            .get::<Camera>(daylight.camera)
            .is_some_and(|camera| camera.is_active)
        {
            return;
        }
        let cloud = ease(
            CLOUDING[0],
            CLOUDING[1],
            world.resource::<WaterWind>().speed,
        );
        let daytime =
            1.0 - (((world.resource::<WaterHour>().0 - 12.0).abs() - 4.0) / 3.0).clamp(0.0, 1.0);
        // The eye goes by ratios, so most of the light is gone early.
        let shares = (vec2(cloud, 1.0 - daytime * daytime) * STEPS).round() / STEPS;
        let (cloud, dusk) = shares.into();
        // Under cloud, dusk is a dark storm with a little of the sunset in it.
        let evening = Weather::DUSK.blend(&STORM, 0.3 * cloud);
        if std::mem::replace(&mut heavens.lit_for, shares) != shares {
            daylight.light(world, &DAY.blend(&STORM, cloud).blend(&evening, dusk));
        }
        let weights = [
            (1.0 - cloud) * (1.0 - dusk),
            cloud * (1.0 - 0.72 * dusk),
            dusk * (1.0 - 0.7 * cloud),
        ];
        // A window takes one step a frame, and a picture cannot wait.
        let is_played = world.contains_resource::<Played>();
        while is_played || !heavens.skies.has_reached(weights) {
            if let Some(sky) = heavens.skies.step(weights) {
                daylight.show_sky(world, sky);
            }
            if is_played {
                break;
            }
        }
    });
}

/// Crossed slivers, alike in each of three boxes a side. A move by one box then changes nothing that is near.
fn shower() -> Mesh {
    let along = vec3(SLANT.x, -1.0, SLANT.y) * 0.35;
    let boxes = (0..27).map(|index| ivec3(index % 3, index / 3 % 3, index / 9).as_vec3() - 1.0);
    let drops = boxes.flat_map(|corner| {
        (0..450).map(move |drop| {
            (corner + vec3(random(drop, 0), random(drop, 1), random(drop, 2))) * SHOWER
        })
    });
    let slivers = drops.flat_map(|top| {
        [Vec3::X, Vec3::Z].map(|side| [top, top + along - side * 0.006, top + along + side * 0.006])
    });
    let corners: Vec<Vec3> = slivers.flatten().collect();
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

/// The plugins draw no falling drops, so the game does.
fn move_shower(
    shower: Single<
        (
            &mut Transform,
            &mut Visibility,
            &MeshMaterial3d<StandardMaterial>,
        ),
        With<Shower>,
    >,
    camera: Single<(&GlobalTransform, &DistanceFog), With<Directed>>,
    (rain, tick, time): (Res<WetRain>, Res<SluiceTick>, Res<Time<Fixed>>),
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let ((mut pose, mut visibility, material), (eye, haze)) = (shower.into_inner(), *camera);
    let is_seen = rain.intensity > 0.0 && eye.translation().y > 0.0;
    visibility.set_if_neq(if is_seen {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if !is_seen {
        return;
    }
    let seconds =
        ((tick.0 % 36_000) as f32 + time.overstep_fraction()) * time.timestep().as_secs_f32();
    let fallen = vec3(SLANT.x, -1.0, SLANT.y) * FALL_SPEED * seconds;
    pose.translation = fallen + ((eye.translation() - fallen) / SHOWER).floor() * SHOWER;
    // Drops show the light of the sky.
    let colour =
        Color::from((haze.color.to_linear() * 2.0).with_alpha((rain.intensity / 80.0).min(0.4)));
    if let Some(mut material) = materials
        .get_mut(material)
        .filter(|drops| drops.base_color != colour)
    {
        material.base_color = colour;
    }
}
