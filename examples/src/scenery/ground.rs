//! Terrain from a function of height.

use bevy::{
    asset::RenderAssetUsages,
    math::Vec3Swizzles,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{Finish, ease, fractal};

/// A square of terrain whose vertices crowd toward its centre.
pub struct Ground<Height, Colour> {
    /// In the world's X and Z.
    pub centre: Vec2,
    /// Half its side in metres.
    pub reach: f32,
    /// Along each side.
    pub cells: u32,
    /// Its pattern.
    pub finish: Finish,
    /// The world's Y at a place.
    pub height: Height,
    /// The tint at a point with a normal.
    pub colour: Colour,
}

impl<Height: Fn(Vec2) -> f32, Colour: Fn(Vec3, Vec3) -> Vec3> Ground<Height, Colour> {
    /// Spawns it.
    pub fn spawn(self, world: &mut World) -> EntityWorldMut<'_> {
        let row = self.cells + 1;
        let place = |index: u32| {
            let share =
                UVec2::new(index % row, index / row).as_vec2() / self.cells as f32 * 2.0 - 1.0;
            let place = self.centre + (0.25 * share + 0.75 * share * share * share) * self.reach;
            place.extend((self.height)(place)).xzy()
        };
        let positions: Vec<Vec3> = (0..row * row).map(place).collect();
        let cells = (0..self.cells).flat_map(|z| (0..self.cells).map(move |x| z * row + x));
        let indices = cells
            .flat_map(|first| [0, row, 1, 1, row, row + 1].map(|corner| first + corner))
            .collect();
        let uvs: Vec<Vec2> = positions
            .iter()
            .map(|point| point.xz() / self.finish.repeat())
            .collect();
        let mesh = Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U32(indices))
        .with_computed_smooth_normals();
        let normals = mesh
            .attribute(Mesh::ATTRIBUTE_NORMAL)
            .and_then(|normals| normals.as_float3())
            .unwrap_or_default();
        let tangents: Vec<Vec4> = normals
            .iter()
            .map(|&normal| Vec3::X.reject_from(normal.into()).normalize().extend(-1.0))
            .collect();
        let colours: Vec<Vec4> = positions
            .iter()
            .zip(normals)
            .map(|(&point, &normal)| (self.colour)(point, normal.into()).extend(1.0))
            .collect();
        let mesh = mesh
            .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, tangents)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours);
        let parts = (
            Mesh3d(world.add_asset(mesh)),
            MeshMaterial3d(self.finish.material(world)),
        );
        world.spawn(parts)
    }
}

/// A rough mound: 1 at its centre, and 0 beyond about `radius`.
pub fn hill(place: Vec2, centre: Vec2, radius: f32) -> f32 {
    let from_centre = place.distance(centre) / radius;
    if from_centre > 1.6 {
        return 0.0;
    }
    let rough = fractal(place / radius * 2.2 + centre, 6);
    ease(1.0, -0.15, from_centre + 0.16 * rough) * (1.0 + 0.2 * rough)
}

/// Sand with beds of weed up to `grass_line`, grass above it, and rock wherever it is steep.
pub fn shore_colour(point: Vec3, normal: Vec3, sand: Vec3, grass_line: f32) -> Vec3 {
    let (patches, mottle) = (fractal(point.xz() / 9.0, 4), fractal(point.xz() / 1.7, 2));
    let weed = ease(0.35, 0.6, patches + 0.2 * mottle) * ease(-0.9, -1.8, point.y);
    let grass = vec3(0.07, 0.12, 0.025).lerp(
        vec3(0.19, 0.2, 0.055),
        ease(-0.7, 0.9, patches + 0.4 * mottle),
    );
    let woods =
        ease(-0.1, 0.4, fractal(point.xz() / 45.0, 4)) * ease(6.0, 14.0, point.y - grass_line);
    let rock = vec3(0.24, 0.21, 0.18) * (1.0 + 0.3 * patches);
    (sand * (1.0 + 0.05 * patches))
        .lerp(vec3(0.06, 0.09, 0.04), 0.8 * weed)
        .lerp(
            grass.lerp(vec3(0.03, 0.06, 0.02), woods),
            ease(-0.2, 0.35, point.y - grass_line + 0.35 * (patches + mottle)),
        )
        .lerp(rock, ease(0.82, 0.68, normal.y + 0.05 * mottle))
}
