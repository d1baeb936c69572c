//! A small grid of blocks that circuits open and close.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_sluice_core::SluiceAppExt;
use bevy_sluice_core::{OriginShifted, SluiceSystems, WarnOnce, physics::Engine};

use crate::{SetBlockCollidability, WiringSystems};

/// Where [`Block`]s lie in the world.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct BlockGrid {
    /// The centre of block (0, 0, 0), in the world.
    pub origin: Vec3,
    /// A block's edge in metres, above 0. Default 1.
    pub size: f32,
}

impl BlockGrid {
    /// A grid with block (0, 0, 0) centred on `origin`, and blocks `size` metres across.
    pub fn new(origin: Vec3, size: f32) -> Self {
        Self { origin, size }
    }
}

impl Default for BlockGrid {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 1.0)
    }
}

/// A cube of the [`BlockGrid`]. It gets its place and its collider from this; the look is the game's.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// let wall = (0..3).map(|height| Block::solid(ivec3(0, height, 0)));
/// World::new().spawn_batch(wall);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct Block {
    /// Its place in the grid.
    pub coords: IVec3,
    /// Whether things collide with it.
    pub solid: bool,
}

/// A solid block at the grid's origin.
impl Default for Block {
    fn default() -> Self {
        Self::solid(IVec3::ZERO)
    }
}

impl Block {
    /// A solid block.
    pub fn solid(coords: IVec3) -> Self {
        Self {
            coords,
            solid: true,
        }
    }

    /// A block that things pass through.
    pub fn passable(coords: IVec3) -> Self {
        Self {
            coords,
            solid: false,
        }
    }
}

/// Where each block was last seen, so that a save need not look through them all. It may be out of date.
#[derive(Resource, Default)]
pub(crate) struct BlockPlaces(HashMap<IVec3, Entity>);

impl BlockPlaces {
    pub fn find(world: &World, coords: IVec3) -> Option<&Block> {
        let block: &Block = world.get(*world.get_resource::<Self>()?.0.get(&coords)?)?;
        (block.coords == coords).then_some(block)
    }
}

pub(super) fn plugin<E: Engine>(app: &mut App) {
    let schedule = app.tick_schedule();
    app.register_type::<Block>()
        .register_type::<BlockGrid>()
        .init_resource::<BlockGrid>()
        .init_resource::<BlockPlaces>()
        .add_plugins(bevy_sluice_core::physics::add_engine_component::<Block>)
        // The blocks have moved already, so they keep their colliders.
        .add_observer(|shift: On<OriginShifted>, mut grid: ResMut<BlockGrid>| {
            grid.bypass_change_detection().origin -= shift.by;
        })
        .add_observer(|removal: On<Remove, Block>, mut commands: Commands| {
            commands.entity(removal.entity).try_remove::<E::Collider>();
        })
        .add_systems(
            schedule,
            (switch_blocks, shape_blocks::<E>)
                .chain()
                .run_if(bevy_sluice_core::while_any::<With<Block>>)
                .after(WiringSystems::Dispatch)
                .in_set(SluiceSystems::Logic),
        );
}

fn switch_blocks(
    mut requests: MessageReader<SetBlockCollidability>,
    mut blocks: Query<&mut Block>,
    mut wanted: Local<HashMap<IVec3, bool>>,
) {
    if requests.is_empty() {
        return;
    }
    wanted.clear();
    wanted.extend(
        requests
            .read()
            .map(|request| (request.coords, request.solid)),
    );
    for mut block in &mut blocks {
        if wanted
            .get(&block.coords)
            .is_some_and(|&solid| solid != block.solid)
        {
            block.solid = !block.solid;
        }
    }
}

fn shape_blocks<E: Engine>(
    mut commands: Commands,
    grid: Res<BlockGrid>,
    mut blocks: Query<(Entity, Ref<Block>, &mut Transform)>,
    mut places: ResMut<BlockPlaces>,
) {
    if places.0.len() > 2 * blocks.count() {
        places.0.retain(|&coords, &mut entity| {
            blocks
                .get(entity)
                .is_ok_and(|(_, block, _)| block.coords == coords)
        });
    }
    for (entity, block, mut transform) in &mut blocks {
        if !block.is_changed() && !grid.is_changed() {
            continue;
        }
        places.0.insert(block.coords, entity);
        if !(grid.size > 0.0 && grid.size.is_finite() && grid.origin.is_finite()) {
            commands.warn_once(
                entity,
                "it cannot be placed: BlockGrid needs a finite origin and a size above 0",
            );
            continue;
        }
        transform.translation = grid.origin + block.coords.as_vec3() * grid.size;

        // Removing the collider, unlike disabling it, wakes whatever rests on it.
        match block.solid {
            true => {
                let cube = E::cuboid(Vec3::splat(grid.size / 2.0));
                commands
                    .entity(entity)
                    .queue_silenced(|mut block: EntityWorldMut| E::make_solid(&mut block, cube));
            }
            false => _ = commands.entity(entity).try_remove::<E::Collider>(),
        }
    }
}
