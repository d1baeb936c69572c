//! The one texture that holds the lattices of every bed and mouth, a hash table for each bed that finds its own, and
//! the pages of flowing water.

use std::sync::Arc;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};
use guillotiere::{AllocId, AtlasAllocator, size2};

use super::textures;
use crate::model::{Bed, Lattice, WaterSurface};

const FIRST_SIDE: u32 = 256;

/// WebGPU's default limit.
const LARGEST_SIDE: u32 = 8192;

/// A rectangle of the atlas.
#[derive(Clone, Copy)]
pub(super) struct Room {
    id: AllocId,
    pub corner: UVec2,
    pub size: UVec2,
}

/// Holding what a room shows keeps that address from being used again.
struct Entry<T> {
    source: Arc<T>,
    room: Room,
}

pub(crate) struct Atlas {
    texture: Texture,
    pub view: TextureView,
    allocator: AtlasAllocator,
    lattices: HashMap<usize, Entry<Lattice>>,
    tables: HashMap<usize, Entry<Bed>>,
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

/// The first slot to try for a key, as `bed.wgsl` has it.
fn slot_of([x, y]: [u32; 2]) -> u32 {
    (x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77)) >> 10
}

impl Atlas {
    pub fn new(device: &RenderDevice) -> Self {
        Self::of_size(UVec2::splat(FIRST_SIDE), device)
    }

    fn of_size(size: UVec2, device: &RenderDevice) -> Self {
        let texture = device.create_texture(&TextureDescriptor {
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            ..textures::descriptor("water_atlas", size, TextureFormat::Rgba32Uint)
        });
        Self {
            view: texture.create_view(&default()),
            texture,
            allocator: AtlasAllocator::new(size2(size.x as i32, size.y as i32)),
            lattices: default(),
            tables: default(),
        }
    }

    /// Uploads what these surfaces have gained, and frees what nothing else holds.
    pub fn hold<'a>(
        &mut self,
        surfaces: impl Iterator<Item = &'a WaterSurface> + Clone,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) {
        for (_, entry) in self
            .tables
            .extract_if(|_, entry| Arc::strong_count(&entry.source) == 1)
        {
            self.allocator.deallocate(entry.room.id);
        }
        for (_, entry) in self
            .lattices
            .extract_if(|_, entry| Arc::strong_count(&entry.source) == 1)
        {
            self.allocator.deallocate(entry.room.id);
        }
        while surfaces
            .clone()
            .try_for_each(|surface| self.add_surface(surface, queue))
            .is_none()
        {
            if !self.grow(device) {
                return;
            }
        }
    }

    pub(super) fn size(&self) -> UVec2 {
        uvec2(self.texture.width(), self.texture.height())
    }

    /// Starts afresh at twice the size. It is false if there is no larger one.
    pub(super) fn grow(&mut self, device: &RenderDevice) -> bool {
        let UVec2 {
            x: width,
            y: height,
        } = self.size();
        if height == LARGEST_SIDE {
            warn_once!(
                "some water is not drawn as it should be, since its beds and cells take over 1 GB: unload far terrain"
            );
            return false;
        }
        *self = Self::of_size(
            if width > height {
                uvec2(width, width)
            } else {
                uvec2(2 * width, height)
            },
            device,
        );
        true
    }

    /// These are `None` once the atlas is full.
    fn add_surface(&mut self, surface: &WaterSurface, queue: &RenderQueue) -> Option<()> {
        for mouth in surface
            .influences
            .mouths
            .iter()
            .flat_map(|mouths| &mouths.list)
        {
            self.add_lattice(&mouth.field.0, queue)?;
        }
        surface
            .bed
            .in_use()
            .try_for_each(|bed| self.add_bed(bed, queue))
    }

    fn add_lattice(&mut self, lattice: &Arc<Lattice>, queue: &RenderQueue) -> Option<UVec2> {
        if !self.lattices.contains_key(&address(lattice)) {
            let entry = self.write(
                lattice,
                lattice.size,
                bytemuck::cast_slice(&lattice.values),
                queue,
            )?;
            self.lattices.insert(address(lattice), entry);
        }
        self.corner_of(lattice)
    }

    fn add_bed(&mut self, bed: &Arc<Bed>, queue: &RenderQueue) -> Option<()> {
        if bed.is_empty() || self.tables.contains_key(&address(bed)) {
            return Some(());
        }
        // A table that is three quarters empty seldom needs a second try.
        let side = ((4 * bed.lattices().count() as u32).isqrt() + 1).next_power_of_two();
        let mut table = vec![[0_u32; 4]; (side * side) as usize];
        for (square, layer, lattice) in bed.lattices() {
            let (corner, first) = (
                self.add_lattice(lattice, queue)?,
                (lattice.corner / 2.0).as_uvec2(),
            );
            let key = [square.x as u32, (square.y as u32) << 2 | layer];
            let shape = lattice.size.x
                | lattice.size.y << 7
                | first.x << 14
                | first.y << 19
                | ((2.0 * lattice.spacing) as u32) << 24;
            let mut slots = (slot_of(key)..).map(|slot| slot as usize % table.len());
            let free = slots.find(|&slot| table[slot][3] == 0)?;
            table[free] = [key[0], key[1], corner.x | corner.y << 16, shape];
        }
        let entry = self.write(bed, UVec2::splat(side), bytemuck::cast_slice(&table), queue)?;
        self.tables.insert(address(bed), entry);
        Some(())
    }

    fn write<T>(
        &mut self,
        source: &Arc<T>,
        size: UVec2,
        texels: &[u8],
        queue: &RenderQueue,
    ) -> Option<Entry<T>> {
        let room = self.reserve(size)?;
        self.upload(room.corner, size, texels, queue);
        Some(Entry {
            source: source.clone(),
            room,
        })
    }

    pub(super) fn reserve(&mut self, size: UVec2) -> Option<Room> {
        let found = self
            .allocator
            .allocate(size2(size.x as i32, size.y as i32))?;
        let corner = ivec2(found.rectangle.min.x, found.rectangle.min.y).as_uvec2();
        Some(Room {
            id: found.id,
            corner,
            size,
        })
    }

    pub(super) fn free(&mut self, room: Room) {
        self.allocator.deallocate(room.id);
    }

    pub(super) fn upload(&self, corner: UVec2, size: UVec2, texels: &[u8], queue: &RenderQueue) {
        let target = TexelCopyTextureInfo {
            origin: Origin3d {
                x: corner.x,
                y: corner.y,
                z: 0,
            },
            ..self.texture.as_image_copy()
        };
        let layout = TexelCopyBufferLayout {
            bytes_per_row: Some(16 * size.x),
            ..default()
        };
        let extent = Extent3d {
            width: size.x,
            height: size.y,
            ..default()
        };
        queue.write_texture(target, texels, layout, extent);
    }

    pub fn corner_of(&self, lattice: &Arc<Lattice>) -> Option<UVec2> {
        Some(self.lattices.get(&address(lattice))?.room.corner)
    }

    /// The corner of a bed's table, and its side. That is 0 if it has none.
    pub fn table_of(&self, bed: &Arc<Bed>) -> UVec3 {
        (self.tables.get(&address(bed))).map_or(UVec3::ZERO, |entry| {
            entry.room.corner.extend(entry.room.size.x)
        })
    }
}
