//! Draws wires and their live values over the scene.

use bevy::{
    ecs::entity::EntityHashMap, gizmos::GizmoPlugin, platform::collections::HashMap, prelude::*,
};

use super::label;
use crate::{members::Members, network::Network};

/// Draws the circuit on this entity over the scene: each element's name, and each wire with its input and value.
///
/// A wire is green above 0, red below, and grey at 0. Text faces the active 3D camera of the highest order.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct WiringOverlay;

/// The gizmo group of [`WiringOverlay`], for its line width and render layers, or to turn all off.
#[derive(GizmoConfigGroup, Reflect, Default)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct WiringGizmos;

/// The height of text as a share of the view's.
const TEXT_HEIGHT: f32 = 0.014;

const SEGMENTS: u32 = 16;

/// Once every plugin is in, since an app without a renderer has no gizmos.
pub(crate) fn finish(app: &mut App) {
    app.register_type::<WiringOverlay>();
    if app.is_plugin_added::<GizmoPlugin>() {
        let config = GizmoConfig {
            depth_bias: -1.0,
            ..default()
        };
        app.insert_gizmo_config(WiringGizmos, config).add_systems(
            PostUpdate,
            draw.after(TransformSystems::Propagate)
                .after(bevy::camera::CameraUpdateSystems)
                .run_if(any_with_component::<WiringOverlay>),
        );
    }
}

struct View<'a> {
    eye: &'a GlobalTransform,
    clip_from_view: Mat4,
}

impl View<'_> {
    /// The height in metres of a line of text at a place, or `None` behind the camera.
    fn text_height(&self, place: Vec3) -> Option<f32> {
        let depth = self.eye.forward().dot(place - self.eye.translation());
        let spread =
            (self.clip_from_view * vec4(0.0, 0.0, -depth, 1.0)).w / self.clip_from_view.y_axis.y;
        (depth > 0.0).then_some(2.0 * spread * TEXT_HEIGHT)
    }

    fn write(
        &self,
        gizmos: &mut Gizmos<WiringGizmos>,
        place: Vec3,
        text: &str,
        anchor: Vec2,
        colour: Color,
    ) {
        if let Some(height) = self.text_height(place) {
            gizmos.text(
                Isometry3d::new(place, self.eye.rotation()),
                text,
                height,
                anchor,
                colour,
            );
        }
    }
}

fn draw(
    world: &World,
    roots: Query<Entity, With<WiringOverlay>>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    mut gizmos: Gizmos<WiringGizmos>,
) {
    let Some((camera, eye)) = cameras
        .iter()
        .max_by_key(|(camera, _)| (camera.is_active, camera.order))
    else {
        return;
    };
    let view = View {
        eye,
        clip_from_view: camera.clip_from_view(),
    };
    let network = world.resource::<Network>();
    for root in &roots {
        let members = Members::of(world, root);
        let places = place_nodes(world, &members, &view);
        for (&entity, &place) in &places {
            view.write(
                &mut gizmos,
                place,
                &label(world, entity),
                vec2(0.0, -0.9),
                Color::WHITE,
            );
            gizmos
                .circle(
                    Isometry3d::new(place, eye.rotation()),
                    0.25 * view.text_height(place).unwrap_or_default(),
                    Color::WHITE,
                )
                .resolution(8);
        }
        // Wires between one pair of elements bow further and further.
        let mut earlier: HashMap<(Entity, Entity), f32> = HashMap::new();
        for wire in members.wires(world) {
            if let (Some(&from), Some(&to)) = (places.get(&wire.from), places.get(&wire.to)) {
                let count = earlier
                    .entry((wire.from.min(wire.to), wire.from.max(wire.to)))
                    .or_default();
                *count += 1.0;
                draw_wire(
                    &mut gizmos,
                    &view,
                    [from, to],
                    *count,
                    &wire.input,
                    network.output(wire.from, &wire.output),
                );
            }
        }
    }
}

/// Elements that share a place, as a file's spawned ones may, are stacked so that each can be read.
fn place_nodes(world: &World, members: &Members, view: &View) -> EntityHashMap<Vec3> {
    let mut stacked: HashMap<IVec3, f32> = HashMap::new();
    let place = |entity: Entity| {
        let place = world.get::<GlobalTransform>(entity)?.translation();
        let below = stacked
            .entry((place * 100.0).round().as_ivec3())
            .and_modify(|below| *below += 1.0)
            .or_default();
        Some((
            entity,
            place + view.eye.up() * *below * 3.0 * view.text_height(place).unwrap_or_default(),
        ))
    };
    members.nodes(world).into_iter().filter_map(place).collect()
}

fn draw_wire(
    gizmos: &mut Gizmos<WiringGizmos>,
    view: &View,
    [from, to]: [Vec3; 2],
    bow: f32,
    input: &str,
    value: f32,
) {
    let colour = match value {
        0.0 => Color::srgb(0.7, 0.76, 0.85),
        0.0.. => Color::srgb(0.1, 1.0, 0.2),
        _ => Color::srgb(1.0, 0.2, 0.1),
    };
    let unit = view.text_height(from.midpoint(to)).unwrap_or_default();
    let aside = (to - from).cross(*view.eye.forward()).try_normalize();
    // A wire from an element to itself is a loop.
    let (aside, spread) = aside
        .map_or((*view.eye.down(), view.eye.right() * 5.0 * unit), |aside| {
            (aside, Vec3::ZERO)
        });
    let lift = aside * (0.08 * from.distance(to) + 2.5 * unit * bow);
    let point = |share: f32| {
        from.lerp(to, share) + (lift + spread * (1.0 - 2.0 * share)) * 3.0 * share * (1.0 - share)
    };
    gizmos.linestrip(
        (0..=SEGMENTS).map(|step| point(step as f32 / SEGMENTS as f32)),
        colour,
    );

    let (tip, along) = (
        point(0.8),
        (point(0.8) - point(0.78)).normalize_or_zero() * 0.7 * unit,
    );
    let barb = along.cross(*view.eye.forward()) * 0.5;
    gizmos.linestrip([tip - along + barb, tip, tip - along - barb], colour);
    let digits = match value.abs() {
        0.0 | 0.001..1e6 => ((value * 1000.0).round() / 1000.0).to_string(),
        _ => format!("{value:.2e}"),
    };
    // On the outside of the bow, clear of the wire.
    let anchor = -0.65
        * vec2(
            aside.dot(*view.eye.right()),
            1.6 * aside.dot(*view.eye.up()),
        );
    view.write(
        gizmos,
        point(0.5),
        &format!("{input} {digits}"),
        anchor,
        colour,
    );
}
