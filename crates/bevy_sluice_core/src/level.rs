//! Files that a level names by their paths, since a level editor cannot write a `Handle`.

use bevy::{
    asset::{AssetEventSystems, AssetPath},
    prelude::*,
    world_serialization::WorldAssetRoot,
};

use crate::WarnOnce;

/// Where what a level editor wrote becomes the plugins' own components, in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelSystems;

/// A component that names a file.
pub trait FileByPath: Component + TypePath {
    /// What the file holds.
    type Asset: Asset;

    /// The path as it was written.
    fn path(&self) -> &str;

    /// Puts the file to use on the component's entity.
    fn apply(entity: EntityWorldMut, file: Handle<Self::Asset>);
}

pub(crate) fn build(app: &mut App) {
    app.configure_sets(
        PostUpdate,
        LevelSystems
            .before(AssetEventSystems)
            .before(TransformSystems::Propagate),
    );
}

/// Loads the files that `P` names.
pub fn follow_paths<P: FileByPath>(app: &mut App) {
    app.add_systems(PostUpdate, load::<P>.in_set(LevelSystems));
}

fn load<P: FileByPath>(
    mut commands: Commands,
    paths: Query<(Entity, &P), Changed<P>>,
    (parents, scenes): (Query<&ChildOf>, Query<&WorldAssetRoot>),
    server: Res<AssetServer>,
) {
    for (entity, written) in &paths {
        // A level's files lie beside it, as its textures do.
        let level = scenes
            .iter_many(parents.iter_ancestors(entity))
            .find_map(|scene| scene.0.path());
        let text = written.path().trim().replace('\\', "/");
        let fault = match level
            .unwrap_or(&AssetPath::default())
            .resolve_embed_str(&text)
        {
            _ if text.is_empty() => "it is empty".to_owned(),
            Err(error) => error.to_string(),
            Ok(path) => match server.load(path) {
                file @ Handle::Strong(_) => {
                    commands
                        .entity(entity)
                        .queue_silenced(|entity: EntityWorldMut| P::apply(entity, file));
                    continue;
                }
                _ => "it leads out of the assets folder".to_owned(),
            },
        };
        commands.warn_once(
            entity,
            format!("its {} `{text}` is left out: {fault}", P::short_type_path()),
        );
    }
}
