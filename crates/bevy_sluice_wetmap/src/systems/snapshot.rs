//! Every canvas, in the family's snapshot.

use bevy::prelude::*;
use bevy_sluice_core::{
    file::Problem,
    snapshot::{SnapshotPart, StableIds, pack, unpack_each},
};

use crate::WetCanvas;

pub(super) struct Canvases(Vec<(String, WetCanvas)>);

impl SnapshotPart for Canvases {
    const NAME: &'static str = "wetmap";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let ids = StableIds::of::<With<WetCanvas>>(world);
        Ok(pack(ids.iter().filter_map(|(id, entity)| {
            Some((id, world.get::<WetCanvas>(entity)?.to_bytes()))
        })))
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        unpack_each(bytes, |_, bytes| {
            WetCanvas::from_bytes(bytes).map_err(|error| error.to_string())
        })
        .map(Self)
    }

    fn restore(self, world: &mut World) {
        for (entity, canvas) in StableIds::of::<With<WetCanvas>>(world).pair(self.0) {
            world.entity_mut(entity).insert(canvas);
        }
        // At once, since the stages before `Surfaces` ask canvases too.
        world.flush();
        _ = world.run_system_cached(super::binding::bind_canvases);
    }
}
