//! The test level: 100 m across, with one merged floor, about a thousand instanced meshes that are sunk into it, and lightmaps.

use bevy::{
    mesh::VertexAttributeValues, pbr::Lightmap, prelude::*, render::render_resource::TextureFormat,
};

use super::{
    Finish, Kit,
    kit::Coat,
    noise::{ease, random},
    texture::{bytes, mipped, raster},
};

/// The level is a grid of square yards. The one at the origin is kept clear.
const YARD: f32 = 10.0;
const YARDS: i32 = 9;
const HALF_SIDE: f32 = 50.0;

const SUNK: f32 = 0.1;
const WALL_HEIGHT: f32 = 2.6;

/// The light that a lightmap's white stands for.
const BAKED_LIGHT: f32 = 420.0;

/// A mesh that is placed many times.
struct Prefab(Mesh3d, MeshMaterial3d<StandardMaterial>, Lightmap);

impl Prefab {
    /// `baked` is the light at a place in the lightmap, which `unwrap` finds for a vertex.
    fn new(
        world: &mut World,
        build: impl FnOnce(&mut Kit),
        unwrap: fn(Vec3) -> Vec2,
        baked: &Handle<Image>,
    ) -> Option<Self> {
        let model = Kit::build(world, build);
        let part = *world.get::<Children>(model)?.first()?;
        let (mesh, look) = world
            .entity_mut(part)
            .take::<(Mesh3d, MeshMaterial3d<StandardMaterial>)>()?;
        world.despawn(model);
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        let mut shape = meshes.get_mut(&mesh)?;
        let VertexAttributeValues::Float32x3(positions) =
            shape.attribute(Mesh::ATTRIBUTE_POSITION)?
        else {
            return None;
        };
        let uvs: Vec<Vec2> = positions
            .iter()
            .map(|&position| unwrap(position.into()))
            .collect();
        shape.insert_attribute(Mesh::ATTRIBUTE_UV_1, uvs);
        drop(shape);
        let material = StandardMaterial {
            lightmap_exposure: BAKED_LIGHT,
            ..world
                .resource::<Assets<StandardMaterial>>()
                .get(&look)?
                .clone()
        };
        let lightmap = Lightmap {
            image: baked.clone(),
            ..default()
        };
        Some(Self(
            mesh,
            MeshMaterial3d(world.add_asset(material)),
            lightmap,
        ))
    }

    fn block(world: &mut World, coat: Coat, size: Vec3, baked: &Handle<Image>) -> Option<Self> {
        let build = |kit: &mut Kit| {
            kit.block(
                coat,
                (-size / 2.0).with_y(-SUNK),
                (size / 2.0).with_y(size.y),
            )
        };
        Self::new(world, build, |point| vec2(0.5, 0.05 + 0.3 * point.y), baked)
    }

    fn place(&self, world: &mut World, root: Entity, place: Vec3, heading: f32) {
        let pose = Transform::from_translation(place).with_rotation(Quat::from_rotation_y(heading));
        self.place_at(world, root, pose);
    }

    fn place_at(&self, world: &mut World, root: Entity, pose: Transform) {
        world.spawn((
            self.0.clone(),
            self.1.clone(),
            self.2.clone(),
            pose,
            ChildOf(root),
        ));
    }
}

fn bake(world: &mut World, side: u32, light: impl Fn(Vec2) -> f32) -> Handle<Image> {
    let texels = raster(side, |uv| vec3(0.8, 0.88, 1.0) * light(uv));
    world.add_asset(mipped(vec![texels], TextureFormat::Rgba8Unorm, bytes))
}

/// Spawns the yards within `rings` of the middle one, and gives their root. With 4 that is all of them.
///
/// The middle yard has steps toward −X, and four floor tiles that meet at the origin, 2 cm over the floor.
pub fn arena(world: &mut World, rings: i32) -> Entity {
    let root = world
        .spawn((
            Name::new("arena"),
            Transform::default(),
            Visibility::default(),
        ))
        .id();
    furnish(world, root, rings.min(YARDS / 2)).expect("each prefab is one mesh");
    root
}

fn furnish(world: &mut World, root: Entity, rings: i32) -> Option<()> {
    // Less light bounces into the corners.
    let on_floor = bake(world, 256, |uv| {
        let from_middle = ((uv - 0.5) * 2.0 * HALF_SIDE / YARD + 0.5).fract_gl() - 0.5;
        0.4 + 0.6 * ease(0.5, 0.3, from_middle.abs().max_element())
    });
    let upright = bake(world, 32, |uv| 0.4 + 0.6 * ease(0.05, 0.5, uv.y));
    let paving = |kit: &mut Kit| {
        let point = |share: Vec2| (vec3(share.y, 0.5, share.x) - 0.5) * 2.0 * HALF_SIDE;
        kit.sheet((Finish::Masonry, vec3(0.55, 0.5, 0.44)), [20, 20], point);
    };
    Prefab::new(
        world,
        paving,
        |point| point.xz() / (2.0 * HALF_SIDE) + 0.5,
        &on_floor,
    )?
    .place(world, root, Vec3::ZERO, 0.0);

    let (plaster, stone) = (
        (Finish::Plaster, vec3(0.82, 0.78, 0.68)),
        (Finish::Plaster, vec3(0.55, 0.54, 0.5)),
    );
    let wall = Prefab::block(world, plaster, vec3(2.5, WALL_HEIGHT, 0.3), &upright)?;
    let pillar = Prefab::block(
        world,
        (Finish::Masonry, vec3(0.6, 0.42, 0.32)),
        vec3(0.6, WALL_HEIGHT + 0.3, 0.6),
        &upright,
    )?;
    let chest = Prefab::block(
        world,
        (Finish::Planks, vec3(0.62, 0.45, 0.26)),
        Vec3::splat(0.8),
        &upright,
    )?;
    let tile = Prefab::block(
        world,
        (Finish::Plaster, vec3(0.75, 0.73, 0.68)),
        vec3(1.0, 0.02, 1.0),
        &upright,
    )?;
    let step = Prefab::block(world, stone, vec3(2.0, 0.16, 2.4), &upright)?;

    for yard in (-rings..=rings).flat_map(|x| (-rings..=rings).map(move |z| ivec2(x, z))) {
        let (middle, seed) = (
            vec3(yard.x as f32, 0.0, yard.y as f32) * YARD,
            yard.x * YARDS + yard.y,
        );
        pillar.place(world, root, middle - vec3(0.5, 0.0, 0.5) * YARD, 0.0);
        // Each side has a gate.
        for along in [-3.75, -1.25, 3.75] {
            wall.place(world, root, middle + vec3(along, 0.0, -0.5 * YARD), 0.0);
            wall.place(
                world,
                root,
                middle + vec3(-0.5 * YARD, 0.0, along),
                std::f32::consts::FRAC_PI_2,
            );
        }
        for number in (0..5).filter(|_| yard != IVec2::ZERO) {
            let offset = vec3(
                random(seed, number) - 0.5,
                0.0,
                random(seed, number + 9) - 0.5,
            ) * 0.8
                * YARD;
            chest.place(
                world,
                root,
                middle + offset,
                6.0 * random(seed, number + 20),
            );
        }
    }
    for corner in [
        vec2(-0.5, -0.5),
        vec2(-0.5, 0.5),
        vec2(0.5, -0.5),
        vec2(0.5, 0.5),
    ] {
        tile.place(world, root, vec3(corner.x, 0.0, corner.y), 0.0);
    }
    for number in 0..3 {
        let pose = Transform::from_xyz(-3.9 - 0.2 * number as f32, 0.16 * number as f32, -1.5);
        step.place_at(
            world,
            root,
            pose.with_scale(vec3(
                1.0 - 0.2 * number as f32,
                1.0,
                1.0 - 0.01 * number as f32,
            )),
        );
    }
    chest.place(world, root, vec3(-1.4, 0.0, -3.9), 0.5);
    Some(())
}
