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

use super::{Document, FileError, MAX_BYTES, watch};

/// An asset that is read from a RON file.
pub trait RonAsset: Asset + Sized {
    /// File endings that mean this format, without the first dot.
    const EXTENSIONS: &'static [&'static str];

    /// Parses and checks a file.
    fn read(document: Document) -> Result<Self, FileError>;

    /// Offers parts of the file as `file#label`.
    fn add_labelled(&self, _context: &mut LoadContext<'_>) {}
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
    app.init_asset::<A>()
        .register_asset_loader(RonLoader::<A>(PhantomData))
        .add_systems(PreUpdate, forward_errors::<A>.after(AssetTrackingSystems));
    watch::register::<A>(app);
}

#[derive(TypePath)]
struct RonLoader<A>(PhantomData<A>);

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
        let asset = A::read(Document::new(name, &bytes)?)?;
        asset.add_labelled(context);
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
