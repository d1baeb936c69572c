//! The one buffer from which shaders read every level's tiles and the rain. `store.wgsl` reads it.
//!
//! It is a header, a table of levels, a hash table, and slots of one size. Only words that change go to the GPU.

use bevy::{
    asset::uuid_handle,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Extract, RenderApp,
        render_asset::RenderAssets,
        render_resource::{BufferDescriptor, BufferInitDescriptor, BufferUsages},
        renderer::{RenderDevice, RenderQueue},
        storage::{GpuShaderBuffer, ShaderBuffer},
    },
};

use crate::model::TILE_WORDS;

pub(super) const BUFFER: Handle<ShaderBuffer> =
    uuid_handle!("7c1d6f0a-52be-4a37-9d0e-3b8f41c6a9e5");

/// The first word of each part.
pub(super) const LEVEL_COUNT: usize = 0;
pub(super) const RAIN: usize = 1;
pub(super) const LEVELS: usize = 16;
const HEADS: usize = LEVELS + MAX_LEVELS * LEVEL_WORDS;
const SLOTS: usize = HEADS + (1 << 16);

pub(super) const MAX_LEVELS: usize = 255;
pub(super) const LEVEL_WORDS: usize = 12;

/// Its address, the first word of the next slot in its chain, and what it holds.
const SLOT_WORDS: usize = 4 + TILE_WORDS;

/// The slots that are kept in hand, beside a quarter of those in use.
const SPARE_SLOTS: usize = 256;

/// More writes than this in a frame share one staging buffer. The queue would allocate one for each.
const MOST_LONE_WRITES: usize = 32;

/// Two words that name a tile or a block, and one for what kind of thing it is.
pub(super) type Address = [u32; 3];

/// The kinds. The first two have a level's number added, and the third that of a cascade.
pub(super) const TILE: u32 = 0;
pub(super) const MARK: u32 = 256;
pub(super) const SHELTER: u32 = 512;
pub(super) const HOLLOW: u32 = 768;

/// Stands for no height in a block.
pub(super) const NO_HEIGHT: f32 = -1e30;

pub(super) fn block_address(kind: u32, block: IVec2) -> Address {
    [(block.x as u32) << 2, block.y as u32, kind]
}

/// The layers of a brick share a chain, so that a shader walks one.
fn bucket_of([low, high, kind]: Address) -> u16 {
    let mixed = (low >> 2).wrapping_mul(0x9e37_79b1)
        ^ high.wrapping_mul(0x85eb_ca77)
        ^ kind.wrapping_mul(0xc2b2_ae3d);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d) >> 16) as u16
}

#[derive(Resource, Default)]
pub(super) struct Store {
    /// Each bucket's slots, in the order of its chain.
    chains: HashMap<u16, Vec<(Address, usize)>>,
    free: Vec<usize>,
    used: usize,
    capacity: usize,
    most_slots: usize,
    /// The slots that will soon be asked for.
    expected: usize,
    /// Whether it was emptied at the start of this frame, so that all has to be put in again.
    pub is_fresh: bool,
    /// Whether materials have to be bound to a new buffer.
    pub is_replaced: bool,
    /// This frame's writes: where each goes, and where it ends in `words`.
    writes: Vec<(usize, usize)>,
    words: Vec<u32>,
}

impl Store {
    pub fn write(&mut self, first: usize, words: impl IntoIterator<Item = u32>) {
        self.words.extend(words);
        self.writes.push((first, self.words.len()));
    }

    pub fn put(&mut self, address: Address, words: impl IntoIterator<Item = u32>) {
        if self.most_slots == 0 {
            return bevy_sluice_core::warn_of_webgl2();
        }
        let bucket = bucket_of(address);
        let chain = self.chains.get(&bucket).map_or(&[][..], Vec::as_slice);
        if let Some(&(_, slot)) = chain.iter().find(|known| known.0 == address) {
            return self.write(slot + 4, words);
        }
        let link = chain
            .last()
            .map_or(HEADS + usize::from(bucket), |last| last.1 + 3);
        let Some(slot) = self.free.pop().or_else(|| self.new_slot()) else {
            return warn_once!(
                "some stains are not drawn: this GPU binds only {} MB, so lower the budgets of the levels",
                self.most_slots * SLOT_WORDS / 250_000
            );
        };
        self.chains.entry(bucket).or_default().push((address, slot));
        self.write(slot, address.into_iter().chain([0]).chain(words));
        self.write(link, [slot as u32]);
    }

    fn new_slot(&mut self) -> Option<usize> {
        if self.used == self.most_slots {
            return None;
        }
        self.used += 1;
        self.make_room(self.used);
        Some(SLOTS + (self.used - 1) * SLOT_WORDS)
    }

    /// Grows once for all that is on its way, since each new buffer has every material bound again.
    pub fn expect(&mut self, slots: usize) {
        self.expected += slots;
        self.make_room(self.wanted().min(self.most_slots));
    }

    fn wanted(&self) -> usize {
        self.used - self.free.len() + self.expected
    }

    fn make_room(&mut self, slots: usize) {
        if slots > self.capacity {
            self.capacity = (slots + slots / 4 + SPARE_SLOTS).min(self.most_slots);
            self.is_replaced = true;
        }
    }

    pub fn remove(&mut self, address: Address) {
        let bucket = bucket_of(address);
        let Some(chain) = self.chains.get_mut(&bucket) else {
            return;
        };
        let Some(place) = chain.iter().position(|known| known.0 == address) else {
            return;
        };
        self.free.push(chain.remove(place).1);
        let link = chain[..place]
            .last()
            .map_or(HEADS + usize::from(bucket), |before| before.1 + 3);
        let next = chain.get(place).map_or(0, |after| after.1 as u32);
        if chain.is_empty() {
            self.chains.remove(&bucket);
        }
        self.write(link, [next]);
    }

    pub fn remove_kind(&mut self, kind: u32) {
        let all = self.chains.values().flatten().map(|known| known.0);
        for address in all.filter(|address| address[2] == kind).collect::<Vec<_>>() {
            self.remove(address);
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Store>();
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, send);
}

pub(super) fn start_frame(mut store: ResMut<Store>, device: Res<RenderDevice>) {
    let held = store.wanted();
    let is_too_large =
        store.capacity > 0 && (held == 0 || store.capacity > 2 * (held + 2 * SPARE_SLOTS));
    // A device that takes the place of a lost one has none of its buffers.
    if is_too_large || device.is_changed() {
        *store = Store {
            is_fresh: true,
            is_replaced: true,
            ..default()
        };
    } else {
        (store.is_fresh, store.is_replaced) = (false, false);
        store.expected = 0;
        store.writes.clear();
        let last = store.words.len();
        store.words.clear();
        store.words.shrink_to(2 * last);
    }
    if store.most_slots == 0 {
        let limits = device.limits();
        let bytes = (limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size)
            .min(u32::MAX.into());
        store.most_slots = (bytes as usize / 4).saturating_sub(SLOTS) / SLOT_WORDS;
    }
}

/// It is done while extracting, so that a new buffer is there before any material is bound to it.
fn send(
    store: Extract<Res<Store>>,
    mut buffers: ResMut<RenderAssets<GpuShaderBuffer>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
) {
    if device.limits().max_storage_buffers_per_shader_stage == 0 {
        return;
    }
    if store.is_replaced || device.is_changed() || buffers.get(&BUFFER).is_none() {
        let buffer_descriptor = BufferDescriptor {
            label: Some("wet_levels"),
            size: 4 * (SLOTS + store.capacity * SLOT_WORDS) as u64,
            usage: BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        };
        let buffer = device.create_buffer(&buffer_descriptor);
        if let Some(old) = buffers
            .get(&BUFFER)
            .filter(|_| !store.is_fresh && !device.is_changed())
        {
            let mut encoder = device.create_command_encoder(&default());
            encoder.copy_buffer_to_buffer(&old.buffer, 0, &buffer, 0, old.buffer.size());
            queue.submit([encoder.finish()]);
        }
        buffers.insert(
            &BUFFER,
            GpuShaderBuffer {
                buffer,
                buffer_descriptor,
                had_data: false,
            },
        );
    }
    let Some(GpuShaderBuffer { buffer, .. }) = buffers.get(&BUFFER) else {
        return;
    };
    let starts = std::iter::once(0).chain(store.writes.iter().map(|&(_, end)| end));
    let writes = starts
        .zip(&store.writes)
        .map(|(start, &(first, end))| (4 * first as u64, start..end));
    if store.writes.len() <= MOST_LONE_WRITES {
        for (offset, words) in writes {
            queue.write_buffer(buffer, offset, bytemuck::cast_slice(&store.words[words]));
        }
        return;
    }
    let staging = device.create_buffer_with_data(&BufferInitDescriptor {
        label: Some("wet_level_writes"),
        contents: bytemuck::cast_slice(&store.words),
        usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
    });
    let mut encoder = device.create_command_encoder(&default());
    for (offset, words) in writes {
        let [start, bytes] = [words.start, words.len()].map(|words| 4 * words as u64);
        encoder.copy_buffer_to_buffer(&staging, start, buffer, offset, bytes);
    }
    queue.submit([encoder.finish()]);
}
