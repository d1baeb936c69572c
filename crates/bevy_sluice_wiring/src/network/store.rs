//! Where elements keep their values: rows of one flat array, in chunks of one shape.

use std::{
    array,
    collections::BTreeSet,
    ops::{Index, IndexMut, Range},
    sync::Arc,
};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    gate::Gate,
    memory::Memory,
    ports::PortId,
    shape::Shape,
    simd::{ALL_LANES, Mask, Row, SIMD_WIDTH},
    worklist::Worklist,
};

pub(super) type ChunkId = u32;

/// One value in the store. The default is always 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cell(u32);

impl Cell {
    pub(super) fn new(row: usize, lane: usize) -> Self {
        Self((row * SIMD_WIDTH + lane) as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// An element's place.
#[derive(Clone, Copy)]
pub(super) struct ChunkSlot {
    pub chunk: ChunkId,
    pub lane: usize,
}

#[derive(Clone)]
pub(super) struct Chunk {
    pub shape: Arc<Shape>,
    pub first_row: usize,
    pub taken: Mask,
    /// The elements that are paused or disabled.
    pub frozen: Mask,
    pub to_compute: Mask,
    pub to_dispatch: Mask,
    /// The memory of one SIMD lane after another, as far as the last that has been taken.
    pub memory: Vec<Memory>,
    pub gates: Vec<Gate>,
    pub entities: Box<[Entity; SIMD_WIDTH]>,
}

#[derive(Default, Clone)]
struct ChunksOfShape {
    count: usize,
    with_room: BTreeSet<ChunkId>,
}

#[derive(Clone)]
pub(super) struct Store {
    pub values: Vec<Row>,
    /// The cell that each input copies in Transport. One that has no single wire names itself.
    pub sources: Vec<[Cell; SIMD_WIDTH]>,
    /// The port of each output.
    pub ports: Vec<[PortId; SIMD_WIDTH]>,
    chunk_of_row: Vec<ChunkId>,
    pub chunks: Vec<Chunk>,
    /// The rows of inputs in chunks that are in use.
    pub input_rows: usize,
    pub to_compute: Worklist,
    pub to_dispatch: Worklist,
    shapes: HashMap<Arc<Shape>, ChunksOfShape>,
    /// The chunks that are not in use, by their size class.
    empty_chunks: HashMap<u32, Vec<ChunkId>>,
}

impl Default for Store {
    /// The first row belongs to no chunk, and stays 0.
    fn default() -> Self {
        Self {
            values: vec![default()],
            sources: vec![default()],
            ports: vec![default()],
            chunk_of_row: vec![ChunkId::MAX],
            chunks: Vec::new(),
            input_rows: 0,
            to_compute: default(),
            to_dispatch: default(),
            shapes: default(),
            empty_chunks: default(),
        }
    }
}

impl Store {
    pub fn take_seat(
        &mut self,
        entity: Entity,
        shape: Shape,
        values: &[f32],
        memory: Vec<Memory>,
        gates: Vec<Gate>,
    ) -> ChunkSlot {
        let known = self.shapes.get_key_value(&shape);
        let id =
            match known.map(|(shape, chunks)| (shape.clone(), chunks.with_room.first().copied())) {
                Some((_, Some(id))) => id,
                Some((shape, None)) => self.open_chunk(shape),
                None => self.open_chunk(Arc::new(shape)),
            };
        let chunk = &mut self.chunks[id as usize];
        let lane = chunk.taken.trailing_ones() as usize;
        chunk.taken |= 1 << lane;
        chunk.entities[lane] = entity;
        put_in_lane(&mut chunk.memory, lane, memory);
        put_in_lane(&mut chunk.gates, lane, gates);
        for (row, &value) in self.values[chunk.first_row..].iter_mut().zip(values) {
            row[lane] = value;
        }
        if chunk.taken == ALL_LANES
            && let Some(chunks) = self.shapes.get_mut(&chunk.shape)
        {
            chunks.with_room.remove(&id);
        }
        self.wake(id, 1 << lane);
        ChunkSlot { chunk: id, lane }
    }

    fn open_chunk(&mut self, shape: Arc<Shape>) -> ChunkId {
        let id = self
            .empty_chunks
            .get_mut(&size_class(shape.rows))
            .and_then(Vec::pop)
            .unwrap_or_else(|| {
                let (id, first_row) = (self.chunks.len() as ChunkId, self.values.len());
                let end = first_row + size_class(shape.rows) as usize;
                self.values.resize(end, default());
                self.ports.resize(end, default());
                self.chunk_of_row.resize(end, id);
                self.sources.extend(
                    (first_row..end).map(|row| array::from_fn(|lane| Cell::new(row, lane))),
                );
                self.chunks.push(Chunk {
                    shape: shape.clone(),
                    first_row,
                    taken: 0,
                    frozen: 0,
                    to_compute: 0,
                    to_dispatch: 0,
                    memory: Vec::new(),
                    gates: Vec::new(),
                    entities: Box::new([Entity::PLACEHOLDER; SIMD_WIDTH]),
                });
                id
            });
        self.input_rows += shape.inputs as usize;
        self.chunks[id as usize].shape = shape.clone();
        let chunks = self.shapes.entry(shape).or_default();
        chunks.count += 1;
        chunks.with_room.insert(id);
        id
    }

    pub fn leave_seat(&mut self, seat: ChunkSlot) {
        let chunk = &mut self.chunks[seat.chunk as usize];
        for mask in [
            &mut chunk.taken,
            &mut chunk.frozen,
            &mut chunk.to_compute,
            &mut chunk.to_dispatch,
        ] {
            *mask &= !(1 << seat.lane);
        }
        for row in chunk.input_rows() {
            self.sources[row][seat.lane] = Cell::new(row, seat.lane);
        }
        let Some(chunks) = self.shapes.get_mut(&chunk.shape) else {
            return;
        };
        if chunk.taken != 0 {
            chunks.with_room.insert(seat.chunk);
            return;
        }
        chunks.with_room.remove(&seat.chunk);
        chunks.count -= 1;
        if chunks.count == 0 {
            self.shapes.remove(&chunk.shape);
        }
        (chunk.memory, chunk.gates) = default();
        self.input_rows -= chunk.shape.inputs as usize;
        self.empty_chunks
            .entry(size_class(chunk.shape.rows))
            .or_default()
            .push(seat.chunk);
    }

    pub fn cell(&self, seat: ChunkSlot, row: u32) -> Cell {
        Cell::new(
            self.chunks[seat.chunk as usize].first_row + row as usize,
            seat.lane,
        )
    }

    pub fn set_source(&mut self, input: Cell, source: Cell) {
        self.sources.as_flattened_mut()[input.index()] = source;
    }

    pub fn set_frozen(&mut self, seat: ChunkSlot, is_frozen: bool) {
        let frozen = &mut self.chunks[seat.chunk as usize].frozen;
        *frozen = *frozen & !(1 << seat.lane) | Mask::from(is_frozen) << seat.lane;
        self.wake(seat.chunk, 1 << seat.lane);
    }

    /// Sets an input, unless its element is frozen.
    #[inline]
    pub fn deliver(&mut self, cell: Cell, value: f32) {
        let (chunk, lane) = self.locate(cell);
        if self[cell] != value && self.chunks[chunk as usize].frozen & lane == 0 {
            self[cell] = value;
            self.wake(chunk, lane);
        }
    }

    /// Sets a reading, which a frozen element finds when it goes on.
    pub fn sense(&mut self, cell: Cell, value: f32) {
        if std::mem::replace(&mut self[cell], value) != value {
            let (chunk, lane) = self.locate(cell);
            self.wake(chunk, lane);
        }
    }

    #[inline]
    fn locate(&self, cell: Cell) -> (ChunkId, Mask) {
        (
            self.chunk_of_row[cell.index() / SIMD_WIDTH],
            1 << (cell.index() % SIMD_WIDTH),
        )
    }

    #[inline]
    pub fn wake(&mut self, id: ChunkId, lanes: Mask) {
        let chunk = &mut self.chunks[id as usize];
        chunk.to_compute |= lanes;
        self.to_compute.add(id);
        if !chunk.gates.is_empty() {
            chunk.to_dispatch |= lanes;
            self.to_dispatch.add(id);
        }
    }
}

impl Chunk {
    pub fn input_rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.shape.inputs as usize
    }
}

/// Rounds rows up by at most a quarter, so that an element which grows edit by edit leaves few chunks behind.
fn size_class(rows: u32) -> u32 {
    rows.next_multiple_of((rows.next_power_of_two() / 8).max(1))
}

/// Lanes are taken lowest first, so one that is not in `all` yet is the next.
fn put_in_lane<T>(all: &mut Vec<T>, lane: usize, own: Vec<T>) {
    let first = lane * own.len();
    all.splice(first..all.len().min(first + own.len()), own);
}

impl Index<Cell> for Store {
    type Output = f32;

    #[inline]
    fn index(&self, cell: Cell) -> &f32 {
        &self.values.as_flattened()[cell.index()]
    }
}

impl IndexMut<Cell> for Store {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut f32 {
        &mut self.values.as_flattened_mut()[cell.index()]
    }
}
