//! Carries canvases into the model on the tick, and the model into images once a frame.

mod background;
mod binding;
mod checkpoint;
mod drips;
mod finder;
mod layouts;
mod levels;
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
pub(crate) use levels::{Puddles, WorldPaints, roofs_of};
pub(crate) use liquids::Liquids;
pub(crate) use poses::Poses;
#[cfg(feature = "render")]
pub(crate) use {finder::StandIn, levels::SceneryWatch, upload::Rewritten};

use crate::{Tread, WetCanvas, WetLevel, WetRain, model::Soak};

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
    let bind_levels = || {
        (levels::bind_levels, levels::follow_scenery)
            .chain()
            .run_if(while_any::<With<WetLevel>>)
    };
    let is_due = |rain: Res<WetRain>, soak: Res<Soak>, paints: Res<WorldPaints>| {
        rain.intensity != 0.0 || !soak.is_dry() || !paints.0.is_empty()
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
        .add_plugins((staleness::plugin, levels::plugin))
        .add_systems(
            schedule,
            (
                tick::clamp_settings,
                tick::check_values,
                liquids::note_loading,
                (
                    bind().run_if(while_any::<With<WetCanvas>>),
                    bind_levels(),
                    levels::lay_stains.run_if(any_with_component::<WetLevel>),
                    levels::route_paints.run_if(|paints: Res<WorldPaints>| !paints.0.is_empty()),
                    levels::press_treads.run_if(any_with_component::<Tread>),
                    tick::tick_canvases,
                    levels::tick_levels.run_if(any_with_component::<WetLevel>),
                    levels::let_it_rain,
                    drips::send_and_catch,
                )
                    .chain()
                    .run_if(while_any::<Or<(With<WetCanvas>, With<WetLevel>)>>.or_eager(is_due)),
            )
                .chain()
                .in_set(SluiceSystems::Surfaces),
        )
        .add_systems(
            PostUpdate,
            (
                (
                    (bind(), upload::upload_canvases)
                        .chain()
                        .run_if(while_any::<With<WetCanvas>>),
                    bind_levels(),
                )
                    .chain()
                    .in_set(UploadSystems)
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate),
                (
                    staleness::watch_assets,
                    levels::watch_assets,
                    (liquids::follow_sources, liquids::note_loading).chain(),
                )
                    .after(AssetEventSystems),
                staleness::watch_moves
                    .after(TransformSystems::Propagate)
                    .after(staleness::watch_assets),
            ),
        );
    if background::IS_ON_MAIN_THREAD {
        app.add_systems(Last, run_background);
    }
}

fn run_background(mut layouts: ResMut<layouts::Layouts>) {
    layouts.background.run_slice();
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
    levels::digest(world, digest);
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
