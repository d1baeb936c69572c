//! An app with one canvas, and meshes made by code that have the faults of real ones.

use bevy::{
    ecs::system::RunSystemOnce,
    mesh::{Indices, VertexAttributeValues},
    prelude::*,
};
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::STILL;

#[derive(Deref, DerefMut)]
pub struct Stage {
    #[deref]
    pub app: App,
    pub entity: Entity,
}

impl Stage {
    pub fn new(mesh: impl Into<Mesh>, bundle: impl Bundle) -> Self {
        Self::within(app(WetmapPlugin), mesh, bundle)
    }

    pub fn within(mut app: App, mesh: impl Into<Mesh>, bundle: impl Bundle) -> Self {
        let mesh = Mesh3d(app.world_mut().add_asset(mesh));
        let entity = app.world_mut().spawn((mesh, bundle)).id();
        wait_for_files(&mut app);
        Self { app, entity }
    }

    /// With a canvas on which paint stays where it lands.
    pub fn still(mesh: impl Into<Mesh>, transform: Transform) -> Self {
        Self::new(mesh, (WetCanvas::default().with_settings(STILL), transform))
    }

    pub fn edit(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.entity)
    }

    pub fn canvas(&mut self) -> Mut<'_, WetCanvas> {
        self.app.world_mut().get_mut(self.entity).unwrap()
    }

    /// Paints, and runs the tick that takes it.
    pub fn paint(&mut self, paint: Paint) {
        self.canvas().paint(paint);
        self.run(1);
    }

    pub fn run(&mut self, ticks: u32) {
        run_ticks(&mut self.app, ticks);
    }

    pub fn ask<T: 'static>(
        &mut self,
        question: impl Fn(&WetQuery, Entity) -> T + Send + Sync + 'static,
    ) -> T {
        let entity = self.entity;
        self.world_mut()
            .run_system_once(move |canvases: WetQuery| question(&canvases, entity))
            .unwrap()
    }

    /// What lies at a point that must be on the surface.
    pub fn at(&mut self, point: Vec3) -> Texel {
        self.ask(move |canvases, entity| canvases.at(entity, point, 0.02))
            .unwrap_or_else(|| panic!("{point} is off the surface"))
            .texel
    }

    pub fn are_wet<const N: usize>(&mut self, points: [Vec3; N]) -> [bool; N] {
        points.map(|point| self.at(point).wet > 0)
    }

    /// Those of the points that are wet.
    pub fn wet_among(&mut self, points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
        let points: Vec<Vec3> = points.collect();
        self.ask(move |canvases, entity| {
            points
                .iter()
                .copied()
                .filter(|&point| {
                    canvases
                        .at(entity, point, 0.02)
                        .is_some_and(|hit| hit.texel.wet > 0)
                })
                .collect()
        })
    }

    /// The box round what is wet, within a square of the plane z = 0.
    pub fn wet_box(&mut self, half_side: f32) -> Rect {
        let steps = (half_side / 0.004) as i32;
        let points = (-steps..=steps)
            .flat_map(|x| (-steps..=steps).map(move |y| ivec2(x, y).as_vec2().extend(0.0) * 0.004));
        self.wet_among(points)
            .iter()
            .fold(Rect::EMPTY, |all, point| all.union_point(point.xy()))
    }

    pub fn wet_area(&mut self) -> f32 {
        self.ask(|canvases, entity| canvases.wet_area(entity))
    }
}

/// A ray at a point of the plane z = 0, from the front.
pub fn at_wall(x: f32, y: f32) -> Ray3d {
    Ray3d::new(vec3(x, y, 5.0), Dir3::NEG_Z)
}

pub fn triangles(corners: Vec<Vec3>) -> Mesh {
    Mesh::new(default(), default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

/// A grid of `cells`, from a function of 0 to 1 along each side. It has no UVs and no normals.
pub fn sheet(cells: UVec2, point: impl Fn(Vec2) -> Vec3) -> Mesh {
    let row = cells.x + 1;
    let corners = (0..row * (cells.y + 1))
        .map(|index| point(uvec2(index % row, index / row).as_vec2() / cells.as_vec2()));
    let firsts = (0..cells.element_product()).map(|cell| cell / cells.x * row + cell % cells.x);
    triangles(corners.collect()).with_inserted_indices(Indices::U32(
        firsts
            .flat_map(|first| [0, 1, row + 1, 0, row + 1, row].map(|step| first + step))
            .collect(),
    ))
}

/// Gives each vertex UVs by its position.
pub fn with_uvs(mesh: Mesh, uv: impl Fn(Vec3) -> Vec2) -> Mesh {
    let Some(VertexAttributeValues::Float32x3(positions)) =
        mesh.attribute(Mesh::ATTRIBUTE_POSITION)
    else {
        panic!("a mesh has positions")
    };
    let uvs: Vec<Vec2> = positions
        .iter()
        .map(|&position| uv(position.into()))
        .collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}

/// One metre square, in the plane z = 0.
pub fn wall() -> Mesh {
    sheet(uvec2(4, 4), |share| (share - 0.5).extend(0.0))
}

#[track_caller]
pub fn assert_near(measured: f32, expected: f32, share: f32) {
    assert!(
        (measured - expected).abs() <= share * expected.abs(),
        "{measured} is not within {share} of {expected}"
    );
}
