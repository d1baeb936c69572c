//! Carries canvases into the model on the tick, and the model into images once a frame.

mod binding;
mod checkpoint;
mod drips;
mod finder;
mod layouts;
mod liquids;
mod poses;
mod snapshot;
mod staleness;
mod tick;
mod upload;

use bevy::{
    asset::AssetEventSystems,
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};
use bevy_sluice_core::{Digest, OriginShifted, SluiceAppExt, SluiceSystems, while_any};

pub(crate) use binding::Binding;
pub(crate) use liquids::Liquids;
pub(crate) use poses::Poses;
#[cfg(feature = "render")]
pub(crate) use upload::Rewritten;

use crate::WetCanvas;

/// Where canvases get their layouts and images, in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UploadSystems;

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let bind = || {
        (
            crate::density::follow,
            staleness::watch_meshes,
            binding::bind_canvases,
        )
            .chain()
    };
    app.init_resource::<layouts::Layouts>()
        .init_resource::<liquids::Liquids>()
        .init_resource::<upload::Rewritten>()
        .register_required_components::<WetCanvas, Binding>()
        .add_digest("wetmap", digest_canvases)
        .add_snapshot_part::<snapshot::Canvases>()
        .add_checkpoint_part("wetmap", checkpoint::Canvases)
        .add_observer(binding::release_canvas)
        .add_observer(liquids::release_source)
        .add_observer(shift_paint)
        .add_plugins(staleness::plugin)
        .add_systems(
            schedule,
            (
                tick::clamp_settings,
                tick::check_values,
                liquids::note_loading,
                (bind(), tick::tick_canvases, drips::send_and_catch)
                    .chain()
                    .run_if(while_any::<With<WetCanvas>>),
            )
                .chain()
                .in_set(SluiceSystems::Surfaces),
        )
        .add_systems(
            PostUpdate,
            (
                (bind(), upload::upload_canvases)
                    .chain()
                    .run_if(while_any::<With<WetCanvas>>)
                    .in_set(UploadSystems)
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate),
                (
                    staleness::watch_assets,
                    (liquids::follow_sources, liquids::note_loading).chain(),
                )
                    .after(AssetEventSystems),
                staleness::watch_moves
                    .after(TransformSystems::Propagate)
                    .after(staleness::watch_assets),
            ),
        );
}

fn digest_canvases(world: &mut World, digest: &mut Digest) {
    for (entity, canvas) in world.query::<(Entity, &WetCanvas)>().iter(world) {
        digest.entity(world, entity, |digest| {
            digest.integer(canvas.ledger().painted);
            digest.integer(canvas.paints_taken);
            canvas
                .snapshots()
                .for_each(|snapshot| snapshot.digest(digest));
        });
    }
}

fn shift_paint(shift: On<OriginShifted>, mut canvases: Query<&mut WetCanvas, Allow<Disabled>>) {
    for mut canvas in canvases
        .iter_mut()
        .filter(|canvas| !canvas.queued.is_empty())
    {
        for paint in &mut canvas.queued {
            paint.shape.shift(shift.by);
        }
    }
}
