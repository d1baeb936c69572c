//! The beacon on the reef, and the balls of paint that are shot at it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    wetmap::PaintWorld,
    wiring::{Projectile, ProjectileHit},
};
use sluice_examples::{Report, scenery::*};

pub const BEACON: Vec3 = vec3(-125.0, 0.0, -90.0);

const RADIUS: f32 = 2.0;
const TOP: f32 = 7.5;
const TEXELS_PER_METRE: f32 = 24.0;

const SPLAT_RADIUS: f32 = 0.9;

#[derive(Resource)]
struct Ball(Mesh3d, MeshMaterial3d<StandardMaterial>);

pub fn plugin(app: &mut App) {
    let sense = |mut sensors: Sensors<()>, canvases: Query<&WetCanvas>| {
        sensors.read(|element, ()| canvases.get(element).map_or(0.0, painted_area))
    };
    app.add_sensor("Painted", sense)
        .add_observer(
            |fired: On<Add, Projectile>, ball: Res<Ball>, mut commands: Commands| {
                commands
                    .entity(fired.entity)
                    .insert((ball.0.clone(), ball.1.clone()));
            },
        )
        .add_systems(FixedUpdate, burst.after(SluiceTickSystems));
}

/// The m² that the paint on a canvas would cover in one full coat.
fn painted_area(canvas: &WetCanvas) -> f32 {
    canvas.ledger().painted as f32 / 255.0 / (TEXELS_PER_METRE * TEXELS_PER_METRE)
}

pub fn build(world: &mut World, level: Entity) {
    let reef = Kit::named(world, level, "reef", BEACON, |kit| {
        kit.tide = Some(0.0);
        let stone = vec3(0.2, 0.19, 0.17);
        kit.rock(Vec3::NEG_Y * 6.5, vec3(5.0, 6.0, 5.0), stone);
        kit.pole(
            (Finish::Masonry, stone),
            Vec3::NEG_Y * 3.0,
            Vec3::Y * 0.9,
            [2.5, RADIUS + 0.1],
        );
        let iron = (Finish::Gloss, Vec3::splat(0.03));
        kit.pole(iron, Vec3::Y * TOP, Vec3::Y * (TOP + 2.0), [0.12; 2]);
        kit.blob(
            (Finish::Glow, vec3(12.0, 1.2, 0.4)),
            Vec3::Y * (TOP + 2.3),
            8,
            |way| way * 0.55,
        );
    });
    let beacon = Kit::named(world, reef, "beacon", Vec3::ZERO, |kit| {
        let whitewash = (Finish::Plaster, Vec3::splat(0.9));
        kit.pole(
            whitewash,
            Vec3::Y * 0.9,
            Vec3::Y * TOP,
            [RADIUS, RADIUS - 0.2],
        );
    });
    let canvas = WetCanvas::from_density(TEXELS_PER_METRE);
    world.entity_mut(beacon).insert((
        canvas,
        Collider::cylinder(TOP, RADIUS),
        Surface::named("stone"),
    ));

    let blue = StandardMaterial::from_color(LinearRgba::rgb(0.02, 0.12, 0.7));
    let ball = Ball(
        Mesh3d(world.add_asset(Sphere::new(0.14))),
        MeshMaterial3d(world.add_asset(blue)),
    );
    world.insert_resource(ball);
    Report::add(world, "beacon_painted", move |world| {
        format!("{:.2}", world.get(beacon).map_or(0.0, painted_area))
    });
}

fn burst(
    mut commands: Commands,
    mut hits: MessageReader<ProjectileHit>,
    transforms: TransformHelper,
) {
    for hit in hits.read() {
        let gun = transforms
            .compute_global_transform(hit.element)
            .unwrap_or_default();
        let way = (hit.position - gun.translation()).normalize_or_zero();
        let splat = Paint::spatter(hit.position - way, 10.0 * way, SPLAT_RADIUS);
        commands.paint_world(splat.with_liquid(Liquid::PAINT));
        commands.entity(hit.projectile).try_despawn();
    }
}
