//! Ground that the left mouse button digs. With Shift it heaps.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::WaterMirror;
use sluice_examples::scenery::ease;

use super::helm::is_played;

const SPACING_M: f32 = 0.5;
const SPADE_RADIUS_M: f32 = 1.8;
const METRES_A_SECOND: f32 = 1.5;

/// The seconds between two strokes. Each has the mesh uploaded and measured anew.
const STROKE_SECONDS: f32 = 0.1;

const EARTH: Vec4 = vec4(0.17, 0.12, 0.07, 1.0);

/// The part of a ground's mesh that is solid and can be dug.
#[derive(Component)]
pub struct Plot {
    ground: Entity,
    area: Rect,
    /// Column by column, as Rapier has them.
    heights: Vec<f32>,
}

impl Plot {
    pub fn spawn(world: &mut World, ground: Entity, area: Rect, height: fn(Vec2) -> f32) {
        let mut plot = Self {
            ground,
            area,
            heights: Vec::new(),
        };
        plot.heights = plot.places().map(height).collect();
        world.spawn((
            Name::new("plot"),
            plot.collider(),
            plot,
            Transform::from_xyz(area.center().x, 0.0, area.center().y),
        ));
    }

    fn points(&self) -> UVec2 {
        (self.area.size() / SPACING_M).as_uvec2() + 1
    }

    fn places(&self) -> impl Iterator<Item = Vec2> + use<> {
        let (points, corner) = (self.points(), self.area.min);
        (0..points.element_product()).map(move |index| {
            corner + SPACING_M * uvec2(index / points.y, index % points.y).as_vec2()
        })
    }

    fn collider(&self) -> Collider {
        let (points, size) = (self.points(), self.area.size());
        Collider::heightfield(
            self.heights.clone(),
            points.y as usize,
            points.x as usize,
            vec3(size.x, 1.0, size.y),
        )
    }

    /// The water follows the mesh by itself, since that is marked as its bed.
    fn dig(&mut self, mesh: &mut Mesh, centre: Vec2, depth: f32) {
        let share =
            |place: Vec2| ease(SPADE_RADIUS_M, 0.3 * SPADE_RADIUS_M, place.distance(centre));
        for (place, height) in self.places().zip(&mut self.heights) {
            *height -= depth * share(place);
        }
        let mut shares = Vec::new();
        if let Some(VertexAttributeValues::Float32x3(positions)) =
            mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
        {
            shares.extend(positions.iter().map(|&[x, _, z]| share(vec2(x, z))));
            positions
                .iter_mut()
                .zip(&shares)
                .for_each(|(position, share)| position[1] -= depth * share);
        }
        if let Some(VertexAttributeValues::Float32x4(colours)) =
            mesh.attribute_mut(Mesh::ATTRIBUTE_COLOR)
        {
            colours.iter_mut().zip(shares).for_each(|(colour, share)| {
                *colour = Vec4::from(*colour).lerp(EARTH, share).into()
            });
        }
        mesh.compute_smooth_normals();
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow_mouse.run_if(is_played));
}

fn follow_mouse(
    (buttons, keys, time): (
        Res<ButtonInput<MouseButton>>,
        Res<ButtonInput<KeyCode>>,
        Res<Time>,
    ),
    (window, camera): (
        Single<&Window>,
        Single<(&Camera, &GlobalTransform), Without<WaterMirror>>,
    ),
    plot: Single<(&mut Plot, &mut Collider, &Transform)>,
    (grounds, mut meshes): (Query<&Mesh3d>, ResMut<Assets<Mesh>>),
    mut resting: Local<f32>,
) {
    let ((mut plot, mut collider, pose), (camera, eye)) = (plot.into_inner(), *camera);
    *resting -= time.delta_secs();
    if *resting <= 0.0
        && buttons.pressed(MouseButton::Left)
        && let Some(ray) = window
            .cursor_position()
            .and_then(|cursor| camera.viewport_to_world(eye, cursor).ok())
        && let Some(distance) = collider.cast_ray(
            pose.translation,
            pose.rotation,
            ray.origin,
            *ray.direction,
            500.0,
            true,
        )
        && let Some(mut mesh) = grounds
            .get(plot.ground)
            .ok()
            .and_then(|mesh| meshes.get_mut(mesh))
    {
        let way = if keys.pressed(KeyCode::ShiftLeft) {
            -1.0
        } else {
            1.0
        };
        plot.dig(
            &mut mesh,
            ray.get_point(distance).xz(),
            way * METRES_A_SECOND * STROKE_SECONDS.max(time.delta_secs()),
        );
        (*collider, *resting) = (plot.collider(), STROKE_SECONDS);
    }
}
