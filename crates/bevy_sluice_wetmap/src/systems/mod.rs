//! Carries canvases into the model on the tick, and the model into images once a frame.

mod binding;
mod tick;
mod upload;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_sluice_core::{Digest, Pending, SluiceAppExt, SluiceSystems};

use crate::{WetCanvas, WetImages};

/// Where canvases get their layouts and images, in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UploadSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<binding::Layouts>()
        .register_required_components::<WetCanvas, upload::Upload>()
        .add_digest("wetmap", digest_canvases)
        .add_observer(release_canvas)
        .add_systems(
            FixedUpdate,
            (
                tick::clamp_settings,
                binding::bind_layouts,
                tick::tick_canvases,
            )
                .chain()
                .in_set(SluiceSystems::Surfaces),
        )
        .add_systems(
            PostUpdate,
            (
                (binding::bind_layouts, upload::upload_canvases)
                    .chain()
                    .in_set(UploadSystems)
                    .before(AssetEventSystems),
                binding::forget_edited_meshes.after(AssetEventSystems),
            ),
        );
}

fn release_canvas(removal: On<Remove, WetCanvas>, mut commands: Commands) {
    commands.entity(removal.entity).try_remove::<(
        WetImages,
        binding::Binding,
        upload::Upload,
        Pending<WetCanvas>,
    )>();
}

fn digest_canvases(world: &mut World, digest: &mut Digest) {
    for (entity, canvas) in world.query::<(Entity, &WetCanvas)>().iter(world) {
        if let Some(grid) = canvas.grid() {
            digest.entity(world, entity, |digest| grid.digest(digest));
        }
    }
}
