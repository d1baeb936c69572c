//! RON formats as Bevy assets.

use std::marker::PhantomData;

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetPath, AssetTrackingSystems,
        AsyncReadExt, LoadContext,
        io::{AssetReaderError, Reader},
    },
    prelude::*,
};

use super::{Document, FileError, MAX_BYTES, readings::Readings, ron_file, watch};
use crate::Digest;

const EMPTIED: &str =
    "the file is empty, so its last good values stay in force: write `()` to clear them";

/// An asset that is read from a RON file.
pub trait RonAsset: Asset + Sized {
    /// File endings that mean this format, without the first dot.
    const EXTENSIONS: &'static [&'static str];

    /// Parses and checks a file.
    fn read(document: Document) -> Result<Self, FileError>;

    /// Offers parts of the file as `file#label`.
    fn add_labelled(&self, _context: &mut LoadContext<'_>) {}

    /// Finds the faults that depend on the app, for a tool that tries an edit.
    fn check_in(&self, _world: &World) -> Result<(), FileError> {
        Ok(())
    }

    /// A file that has the value of every field, inherited ones too, for a tool to show.
    fn written_out(&self) -> Option<String> {
        None
    }
}

/// Starts to load a file. Where `AssetServer::load` would give a handle that never loads, because the
/// path is outside the assets folder and the app forbids that, this gives an error.
pub fn load_file<A: Asset>(
    server: &AssetServer,
    path: impl Into<AssetPath<'static>>,
) -> Result<Handle<A>, FileError> {
    let path = path.into();
    match server.load_builder().override_unapproved().load(&path) {
        handle @ Handle::Strong(_) => Ok(handle),
        _ if path.is_unapproved() => Err(FileError::new(
            path.to_string(),
            "the file is outside the assets folder: set `AssetPlugin::unapproved_path_mode` to allow that",
        )),
        _ => Err(FileError::new(
            path.to_string(),
            "this is not the path of a file",
        )),
    }
}

pub(crate) fn register<A: RonAsset>(app: &mut App) {
    let readings = Readings::default();
    app.init_asset::<A>()
        .register_asset_loader(RonLoader::<A>(readings.clone(), PhantomData))
        .add_systems(PreUpdate, forward_errors::<A>.after(AssetTrackingSystems));
    ron_file::register::<A>(app, readings.clone());
    watch::register::<A>(app, readings);
}

#[derive(TypePath)]
#[type_path = "bevy_sluice_core::file::loader"]
struct RonLoader<A>(Readings, PhantomData<A>);

impl<A: RonAsset> AssetLoader for RonLoader<A> {
    type Asset = A;
    type Settings = ();
    type Error = FileError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<A, FileError> {
        let name = context.path().to_string();
        let mut bytes = Vec::new();
        // One byte over the limit is enough to refuse the file.
        let mut bounded = reader.take(MAX_BYTES as u64 + 1);
        if let Err(error) = bounded.read_to_end(&mut bytes).await {
            return Err(FileError::new(name, error.to_string()));
        }
        let had_value = self.0.of(context.path()).has_value;
        let outcome = Document::new(name, &bytes).and_then(|document| {
            // A tool that writes a file empties it first, and may take its time over the rest.
            if document.is_blank() && had_value {
                return Err(FileError::new(document.name(), EMPTIED));
            }
            Ok((!document.is_blank(), A::read(document)?))
        });
        if let Ok((_, asset)) = &outcome {
            asset.add_labelled(context);
        }
        let digest = Digest::of(&bytes);
        let mut readings = self.0.lock();
        let reading = readings.entry(context.path().clone()).or_default();
        reading.digest = Some(digest);
        reading.bytes = (!watch::is_on_disk(context.path())).then(|| bytes.into());
        let (has_value, asset) = outcome?;
        reading.has_value = has_value;
        Ok(asset)
    }

    fn extensions(&self) -> &[&str] {
        A::EXTENSIONS
    }
}

/// The asset server has logged these already.
fn forward_errors<A: Asset>(
    mut failures: MessageReader<AssetLoadFailedEvent<A>>,
    mut errors: MessageWriter<FileError>,
) {
    for AssetLoadFailedEvent { path, error, .. } in failures.read() {
        let whole_file = |cause: String| FileError::new(path.to_string(), cause);
        errors.write(match error {
            AssetLoadError::AssetLoaderError(failure) => {
                let ours = failure.error().downcast_ref::<FileError>().cloned();
                ours.unwrap_or_else(|| whole_file(error.to_string()))
            }
            AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                whole_file("there is no such file".to_owned())
            }
            _ => whole_file(error.to_string()),
        });
    }
}
