//! Gathers many small parts into one mesh per finish.

use std::collections::BTreeMap;

use bevy::{asset::RenderAssetUsages, light::NotShadowCaster, mesh::PrimitiveTopology, prelude::*};

use super::{Finish, noise::ease};

/// Weed and wet darken whatever stands in the water, up to this far above its level.
const TIDE_MARK_M: [f32; 2] = [0.2, 0.55];
const WEED: Vec3 = Vec3::new(0.42, 0.5, 0.33);

#[derive(Default)]
struct Batch {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    uvs: Vec<Vec2>,
    colours: Vec<Vec4>,
}

/// A finish and its tint in linear RGB.
pub type Coat = (Finish, Vec3);

/// Scenery under construction.
#[derive(Default)]
pub struct Kit {
    batches: BTreeMap<Finish, Batch>,
    frame: Transform,
    lights: Vec<(PointLight, Vec3)>,
    /// The water's level, which leaves its mark on what is added from here on.
    pub tide: Option<f32>,
}

impl Kit {
    /// Spawns what `build` adds, under one entity.
    pub fn build(world: &mut World, build: impl FnOnce(&mut Self)) -> Entity {
        let mut kit = Self::default();
        build(&mut kit);
        let root = world
            .spawn((Transform::default(), Visibility::default()))
            .id();
        for (finish, batch) in kit.batches {
            let mesh = Mesh::new(
                PrimitiveTopology::TriangleList,
                RenderAssetUsages::default(),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, batch.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, batch.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, batch.tangents)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, batch.uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, batch.colours);
            let parts = (
                Mesh3d(world.add_asset(mesh)),
                MeshMaterial3d(finish.material(world)),
                ChildOf(root),
            );
            let mut part = world.spawn(parts);
            if finish == Finish::Glow {
                part.insert(NotShadowCaster);
            }
        }
        for (light, place) in kit.lights {
            world.spawn((light, Transform::from_translation(place), ChildOf(root)));
        }
        root
    }

    /// The same under a name, at `place` in a parent's frame.
    pub fn named(
        world: &mut World,
        parent: Entity,
        name: &str,
        place: Vec3,
        build: impl FnOnce(&mut Self),
    ) -> Entity {
        let entity = Self::build(world, build);
        let (name, place) = (
            Name::new(name.to_owned()),
            Transform::from_translation(place),
        );
        world
            .entity_mut(entity)
            .insert((name, place, ChildOf(parent)))
            .id()
    }

    /// Builds in a frame of its own, at `place` and turned by `heading` radians about Y.
    pub fn at(&mut self, place: Vec3, heading: f32, build: impl FnOnce(&mut Self)) {
        self.within(
            Transform::from_translation(place).with_rotation(Quat::from_rotation_y(heading)),
            build,
        );
    }

    /// Builds in any frame.
    pub fn within(&mut self, frame: Transform, build: impl FnOnce(&mut Self)) {
        let outer = self.frame;
        self.frame = outer * frame;
        build(self);
        self.frame = outer;
    }

    /// A triangle, counter-clockwise, with a normal at each corner. The pattern is projected on it.
    pub fn shaded_triangle(
        &mut self,
        (finish, tint): Coat,
        corners: [Vec3; 3],
        normals: [Vec3; 3],
    ) {
        let facing = (corners[1] - corners[0])
            .cross(corners[2] - corners[0])
            .abs();
        // As at the poles of a blob.
        if facing.max_element() < 1e-8 {
            return;
        }
        let (across, down) = match facing.max_position() {
            0 => (Vec3::Z, Vec3::NEG_Y),
            1 => (Vec3::X, Vec3::Z),
            _ => (Vec3::X, Vec3::NEG_Y),
        };
        let batch = self.batches.entry(finish).or_default();
        for (corner, normal) in corners.into_iter().zip(normals) {
            let (place, scaled) = (self.frame * corner, corner * self.frame.scale);
            let tangent = across.reject_from(normal).normalize_or(across);
            let weed = self.tide.map_or(0.0, |level| {
                ease(TIDE_MARK_M[1], TIDE_MARK_M[0], place.y - level)
            });
            batch.positions.push(place);
            batch.normals.push(self.frame.rotation * normal);
            batch.tangents.push(
                (self.frame.rotation * tangent).extend(normal.cross(tangent).dot(down).signum()),
            );
            batch
                .uvs
                .push(Vec2::new(scaled.dot(across), scaled.dot(down)) / finish.repeat());
            batch
                .colours
                .push((tint * Vec3::ONE.lerp(WEED, weed)).extend(1.0));
        }
    }

    /// A flat, convex face, counter-clockwise.
    pub fn face(&mut self, coat: Coat, corners: &[Vec3]) {
        for pair in corners[1..].windows(2) {
            if let Some(normal) = (pair[0] - corners[0])
                .cross(pair[1] - corners[0])
                .try_normalize()
            {
                self.shaded_triangle(coat, [corners[0], pair[0], pair[1]], [normal; 3]);
            }
        }
    }

    /// A smooth sheet of `cells`, from a function of 0 to 1 along each side. It faces `along x` cross `along y`.
    pub fn sheet(&mut self, coat: Coat, cells: [u32; 2], point: impl Fn(Vec2) -> Vec3) {
        let vertex = |x: u32, y: u32| {
            let share = UVec2::new(x, y).as_vec2() / UVec2::from(cells).as_vec2();
            let inner = share.clamp(Vec2::splat(0.011), Vec2::splat(0.989));
            let [along_x, along_y] = [Vec2::X, Vec2::Y]
                .map(|axis| point(inner + axis * 0.01) - point(inner - axis * 0.01));
            (point(share), along_x.cross(along_y).normalize_or(Vec3::Y))
        };
        let vertices: Vec<_> = (0..=cells[1])
            .flat_map(|y| (0..=cells[0]).map(move |x| (x, y)))
            .map(|(x, y)| vertex(x, y))
            .collect();
        let row = cells[0] + 1;
        for first in (0..cells[1]).flat_map(|y| (0..cells[0]).map(move |x| y * row + x)) {
            for triangle in [[0, 1, row + 1], [0, row + 1, row]] {
                let corners = triangle.map(|corner| vertices[(first + corner) as usize]);
                self.shaded_triangle(
                    coat,
                    corners.map(|corner| corner.0),
                    corners.map(|corner| corner.1),
                );
            }
        }
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, coat: Coat, from: impl Into<Vec3>, to: impl Into<Vec3>) {
        let (from, to) = (from.into(), to.into());
        let (low, high) = (from.min(to), from.max(to));
        let ring = |y: f32| {
            [
                vec3(low.x, y, low.z),
                vec3(low.x, y, high.z),
                vec3(high.x, y, high.z),
                vec3(high.x, y, low.z),
            ]
        };
        self.face(coat, &ring(high.y));
        self.face(coat, &[3, 2, 1, 0].map(|index| ring(low.y)[index]));
        for storey in self.cut_at_tide(low.y, high.y).windows(2) {
            let (under, over) = (ring(storey[0]), ring(storey[1]));
            for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                self.face(coat, &[under[side], under[next], over[next], over[side]]);
            }
        }
    }

    /// A round bar with closed ends, whose radius goes from the first of `radii` to the second.
    pub fn pole(
        &mut self,
        coat: Coat,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        radii: [f32; 2],
    ) {
        let (from, to) = (from.into(), to.into());
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        let sides = (5.0 + 22.0 * radii[0].max(radii[1]).sqrt()).min(18.0) as u32;
        let round = |share: f32| Quat::from_rotation_y(share * std::f32::consts::TAU) * Vec3::X;
        let point = |share: Vec2| {
            from.lerp(to, share.y)
                + turn * round(share.x) * (radii[0] + (radii[1] - radii[0]) * share.y)
        };
        let mut shares: Vec<f32> = self
            .cut_at_tide(from.y, to.y)
            .iter()
            .map(|y| (y - from.y) / (to.y - from.y))
            .collect();
        if shares.len() == 2 {
            shares = vec![0.0, 1.0];
        }
        for span in shares.windows(2) {
            self.sheet(coat, [sides, 1], |share| {
                point(share.with_y(span[0] + (span[1] - span[0]) * share.y))
            });
        }
        for (end, winding) in [(0.0, -1.0), (1.0, 1.0)] {
            let rim: Vec<Vec3> = (0..sides)
                .map(|side| point(Vec2::new(winding * side as f32 / sides as f32, end)))
                .collect();
            self.face(coat, &rim);
        }
    }

    /// A closed, rounded shape, from its radius in each direction.
    pub fn blob(&mut self, coat: Coat, centre: Vec3, rings: u32, reach: impl Fn(Vec3) -> Vec3) {
        self.sheet(coat, [2 * rings, rings], |share| {
            let turn = Quat::from_rotation_y(share.x * std::f32::consts::TAU)
                * Quat::from_rotation_z(share.y * std::f32::consts::PI);
            centre + reach(turn * Vec3::NEG_Y)
        });
    }

    /// A point light of `lumens` in a linear colour.
    pub fn light(&mut self, place: Vec3, colour: Vec3, lumens: f32) {
        let light = PointLight {
            color: LinearRgba::from_vec3(colour).into(),
            intensity: lumens,
            range: 45.0,
            radius: 0.12,
            ..default()
        };
        self.lights.push((light, self.frame * place));
    }

    /// The heights at which an upright needs vertices for its tide mark to show.
    fn cut_at_tide(&self, low: f32, high: f32) -> Vec<f32> {
        let marks = self
            .tide
            .into_iter()
            .flat_map(|level| TIDE_MARK_M.map(|above| level + above - self.frame.translation.y));
        [low]
            .into_iter()
            .chain(marks.filter(|mark| (low..high).contains(mark)))
            .chain([high])
            .collect()
    }
}
