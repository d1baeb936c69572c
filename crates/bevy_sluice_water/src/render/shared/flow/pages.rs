//! Keeps each tile's texels in the atlas, and a table for each body that finds them.

use std::collections::BTreeMap;

use bevy::{
    camera::primitives::{Aabb, Frustum},
    ecs::entity::EntityHashMap,
    math::Affine3A,
    prelude::*,
    render::{render_resource::ShaderType, renderer::RenderQueue},
    tasks::{ComputeTaskPool, ParallelSlice},
};

use super::{
    Fall,
    sheet::{self, Outline},
};
use crate::{
    model::flow::{Field, Grid, SIDE, Window},
    render::shared::{
        atlas::{Atlas, Room},
        extract::SceneBody,
        patches::{CELLS, Patch},
    },
};

/// Beyond so many cells from every eye, and so many metres, open water is coarse.
const FAR_CELLS: f32 = 128.0;
const FAR_M: f32 = 60.0;

/// No water stands higher than this over its bed, in metres.
const TALLEST_M: f32 = 2000.0;

/// A thread builds this many sheets at a time.
const BATCH: usize = 8;

/// A body's cells as one view sees them, in the layout of `stream.wgsl`.
#[derive(ShaderType, Clone, Default)]
pub(crate) struct FieldUniform {
    cells_from_world: Vec4,
    eye_cells: Vec2,
    last_cell: Vec2,
    table: UVec2,
    datum: f32,
    cell: f32,
    sea: f32,
}

/// The revisions of a tile's water and of its marks.
type Revisions = [Option<u64>; 2];

struct Page {
    revisions: Revisions,
    outline: Outline,
    /// It has none if it has nothing to draw.
    room: Option<Room>,
}

struct Book {
    grid: Grid,
    table: Room,
    pages: BTreeMap<[i32; 2], Page>,
}

#[derive(Default)]
pub(crate) struct Pages {
    books: EntityHashMap<Book>,
    /// An atlas that grows starts afresh.
    atlas_size: UVec2,
}

/// Where a body's cells lie in the world.
#[derive(Clone, Copy)]
struct Frame(Affine3A);

impl Frame {
    fn of(body: &SceneBody, grid: &Grid) -> Self {
        let [x, z] = [0, 1].map(|axis| (grid.axes.col(axis) * grid.cell).extend(0.0).xzy());
        Self(Affine3A::from_mat3_translation(
            Mat3::from_cols(x, Vec3::Y, z),
            (grid.corner - body.surface.origin).as_vec3(),
        ))
    }

    /// Whether a tile is in view between two heights, with a margin in cells.
    fn is_seen(self, tile: IVec2, margin: f32, [low, high]: [f32; 2], frustum: &Frustum) -> bool {
        let (min, max) = (
            (tile * SIDE).as_vec2() - margin,
            ((tile + 1) * SIDE).as_vec2() + margin,
        );
        frustum.intersects_obb(
            &Aabb::from_min_max(min.extend(low).xzy(), max.extend(high).xzy()),
            &self.0,
            true,
            false,
        )
    }
}

impl Book {
    fn new(grid: Grid, atlas: &mut Atlas, queue: &RenderQueue) -> Option<Self> {
        let table = atlas.reserve(grid.tiles().as_uvec2())?;
        atlas.upload(
            table.corner,
            table.size,
            &vec![0; 16 * grid.tile_count()],
            queue,
        );
        Some(Self {
            grid,
            table,
            pages: default(),
        })
    }

    fn list(&self, tile: IVec2, entry: [u32; 4], atlas: &Atlas, queue: &RenderQueue) {
        atlas.upload(
            self.table.corner + tile.as_uvec2(),
            UVec2::ONE,
            bytemuck::cast_slice(&entry),
            queue,
        );
    }

    fn remove(&mut self, tile: IVec2, atlas: &mut Atlas, queue: &RenderQueue) {
        if let Some(room) = self
            .pages
            .remove(&tile.to_array())
            .and_then(|page| page.room)
        {
            atlas.free(room);
            self.list(tile, [0; 4], atlas, queue);
        }
    }

    /// Uploads the tiles that have changed and may be seen. It is `None` once the atlas is full.
    fn update(
        &mut self,
        body: &SceneBody,
        field: &Field,
        eyes: &[(Vec3, &Frustum)],
        atlas: &mut Atlas,
        queue: &RenderQueue,
    ) -> Option<()> {
        let (marks, frame) = (body.marks.as_deref(), Frame::of(body, &field.grid));
        let revisions = |tile| {
            [
                field.revision_of(tile),
                marks.and_then(|marks| Some(marks.tiles.get(&tile)?.revision)),
            ]
        };
        let gone: Vec<_> = self
            .pages
            .keys()
            .map(|&tile| IVec2::from(tile))
            .filter(|&tile| revisions(tile) == [None; 2])
            .collect();
        gone.into_iter()
            .for_each(|tile| self.remove(tile, atlas, queue));

        let only_marked = marks
            .iter()
            .flat_map(|marks| marks.tiles.keys().copied())
            .filter(|&tile| !field.has_tile(tile));
        let due = field.tiles().chain(only_marked).filter_map(|tile| {
            let page = self.pages.get(&tile.to_array());
            let level =
                page.map_or_else(|| field.lowest_round(tile), |page| page.outline.heights[1]);
            let middle = frame.0.transform_point3(
                ((tile * SIDE).as_vec2() + SIDE as f32 / 2.0)
                    .extend(level)
                    .xzy(),
            );
            // A wake needs the fine mesh.
            let is_far = eyes.iter().all(|&(eye, _)| {
                eye.distance(middle) > FAR_M.max(FAR_CELLS * field.grid.cell)
                    && body.wake_reach(eye) == 0.0
            });
            let is_fresh = page.is_some_and(
                |Page {
                     revisions: own,
                     outline,
                     ..
                 }| {
                    *own == revisions(tile) && (outline.stride > 1) == (outline.is_open && is_far)
                },
            );
            // The margin takes in a waterfall from the next tile, and the water round the lens.
            let is_seen = |&(_, frustum): &(_, &Frustum)| {
                let lowest = field.lowest_round(tile);
                frame.is_seen(
                    tile,
                    SIDE as f32,
                    [lowest - 1.0, lowest + TALLEST_M],
                    frustum,
                )
            };
            (!is_fresh && eyes.iter().any(is_seen)).then_some((tile, is_far))
        });
        let due: Vec<_> = due.collect();
        // A few at a time, since a whole level's texels would take hundreds of megabytes.
        for due in due.chunks(64 * BATCH) {
            let sheets = due.par_chunk_map(ComputeTaskPool::get(), BATCH, |_, due| {
                let mut window = Window::new();
                due.iter()
                    .map(|&(tile, is_far)| {
                        (tile, sheet::build(field, marks, tile, is_far, &mut window))
                    })
                    .collect::<Vec<_>>()
            });
            for (tile, (outline, texels)) in sheets.into_iter().flatten() {
                let size = Some(UVec2::splat(outline.side())).filter(|_| !texels.is_empty());
                let mut room = self.pages.get(&tile.to_array()).and_then(|page| page.room);
                if room.map(|room| room.size) != size {
                    self.remove(tile, atlas, queue);
                    room = None;
                    if let Some(size) = size {
                        let corner = room.insert(atlas.reserve(size)?).corner;
                        self.list(tile, [corner.x, corner.y, outline.stride, 0], atlas, queue);
                    }
                }
                room.inspect(|room| {
                    atlas.upload(room.corner, room.size, bytemuck::cast_slice(&texels), queue)
                });
                self.pages.insert(
                    tile.to_array(),
                    Page {
                        revisions: revisions(tile),
                        outline,
                        room,
                    },
                );
            }
        }
        Some(())
    }
}

impl Pages {
    /// Brings the atlas up to date for these eyes. It is `None` once the atlas is full.
    pub fn hold(
        &mut self,
        bodies: &[SceneBody],
        eyes: &[(Vec3, &Frustum)],
        atlas: &mut Atlas,
        queue: &RenderQueue,
    ) -> Option<()> {
        if std::mem::replace(&mut self.atlas_size, atlas.size()) != atlas.size() {
            self.books.clear();
        }
        let flowing: Vec<_> = bodies
            .iter()
            .filter_map(|body| Some((body, body.surface.field.as_deref()?)))
            .collect();
        let is_gone = |&entity: &Entity, book: &mut Book| {
            !flowing
                .iter()
                .any(|(body, field)| body.entity == entity && field.grid == book.grid)
        };
        for (_, book) in self.books.extract_if(is_gone) {
            book.pages
                .values()
                .filter_map(|page| page.room)
                .chain([book.table])
                .for_each(|room| atlas.free(room));
        }
        for (body, field) in flowing {
            if !self.books.contains_key(&body.entity) {
                self.books
                    .insert(body.entity, Book::new(field.grid, atlas, queue)?);
            }
            self.books
                .get_mut(&body.entity)?
                .update(body, field, eyes, atlas, queue)?;
        }
        Some(())
    }

    /// It is `None` for a body that does not flow.
    pub fn of(&self, body: &SceneBody) -> Option<BodyPages<'_>> {
        let field = body.surface.field.as_ref()?;
        let (grid, sea) = (
            field.grid,
            field
                .seas()
                .into_iter()
                .flatten()
                .fold(-TALLEST_M, f32::max),
        );
        Some(BodyPages {
            book: self.books.get(&body.entity),
            frame: Frame::of(body, &grid),
            grid,
            sea,
        })
    }
}

/// What there is to draw of one body.
pub(crate) struct BodyPages<'a> {
    book: Option<&'a Book>,
    frame: Frame,
    grid: Grid,
    /// The level of the sea that it runs into, in metres over the datum.
    sea: f32,
}

impl BodyPages<'_> {
    pub fn uniform(&self, eye: Vec3) -> FieldUniform {
        let (cells_from_world, from_corner) = (
            self.grid.axes.transpose() / self.grid.cell,
            eye - Vec3::from(self.frame.0.translation),
        );
        FieldUniform {
            cells_from_world: cells_from_world.to_cols_array().into(),
            eye_cells: cells_from_world * from_corner.xz() - 0.5,
            last_cell: (self.grid.cells - 1).as_vec2(),
            table: self.book.map_or(UVec2::ZERO, |book| book.table.corner),
            datum: -from_corner.y,
            sea: self.sea - from_corner.y,
            cell: self.grid.cell,
        }
    }

    fn pages(&self) -> impl Iterator<Item = (IVec2, &Page)> {
        self.book
            .iter()
            .flat_map(|book| &book.pages)
            .map(|(&tile, page)| (tile.into(), page))
    }

    fn patches(
        &self,
        frustum: &Frustum,
        wanted: fn(&Outline) -> u64,
        emit: &mut impl FnMut(Patch),
    ) {
        for (tile, Page { outline, room, .. }) in self.pages() {
            // The mesh runs on to dry cells, and wakes move it.
            let slack = 2.0 * self.grid.cell + 1.0;
            let heights = [outline.heights[0] - slack, outline.heights[1] + slack];
            let Some(room) = room.filter(|_| self.frame.is_seen(tile, 2.0, heights, frustum))
            else {
                continue;
            };
            let row = SIDE as u32 / u32::from(CELLS);
            for patch in (0..u64::BITS).filter(|patch| wanted(outline) >> patch & 1 != 0) {
                let within = uvec2(patch % row, patch / row) * u32::from(CELLS);
                emit(Patch::of_cells(
                    tile * SIDE + within.as_ivec2(),
                    outline.stride,
                    room.corner + within,
                ));
            }
        }
    }

    pub fn water(&self, frustum: &Frustum, emit: &mut impl FnMut(Patch)) {
        self.patches(frustum, |outline| outline.wet, emit);
    }

    pub fn damp(&self, frustum: &Frustum, emit: &mut impl FnMut(Patch)) {
        self.patches(frustum, |outline| outline.damp, emit);
    }

    pub fn falls(&self, eye: Vec3, frustum: &Frustum, emit: &mut impl FnMut(Fall)) {
        for brink in self.pages().flat_map(|(_, page)| &page.outline.brinks) {
            let lip = self
                .frame
                .0
                .transform_point3(brink.place.extend(brink.level).xzy());
            let round = bevy::camera::primitives::Sphere {
                center: lip.into(),
                radius: 1.5 * brink.drop + brink.velocity.length() + 2.0 * self.grid.cell,
            };
            if frustum.intersects_sphere(&round, false) {
                emit(Fall {
                    lip_from_eye: (lip - eye).into(),
                    velocity: (self.grid.axes * brink.velocity).into(),
                    drop: brink.drop,
                    discharge: brink.discharge,
                    cell: self.grid.cell,
                    seed: brink.seed.into(),
                });
            }
        }
    }
}
