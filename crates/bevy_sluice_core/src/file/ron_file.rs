//! The files that an app has loaded, for tools that edit them while it runs.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{asset::AssetPath, prelude::*};

use super::{Document, FileError, RonAsset, RonDocument, readings::Readings, watch};
use crate::settings::{SettingsFile, apply_document};

#[derive(Clone, Copy, Debug)]
struct Format {
    ending: &'static str,
    apply: fn(&mut World, &AssetPath, Document) -> Result<(), FileError>,
    written_out: fn(&World, &AssetPath) -> Option<String>,
}

#[derive(Resource, Default)]
struct Formats {
    assets_folder: Option<PathBuf>,
    formats: Vec<(Format, Readings)>,
}

pub(super) fn register<A: RonAsset>(app: &mut App, readings: Readings) {
    let format = Format {
        ending: A::EXTENSIONS.first().copied().unwrap_or("ron"),
        apply: apply::<A>,
        written_out: |world, path| {
            let handle = world.resource::<AssetServer>().get_handle::<A>(path)?;
            world.resource::<Assets<A>>().get(&handle)?.written_out()
        },
    };
    let assets_folder = watch::assets_folder(app);
    let mut formats = app.world_mut().get_resource_or_init::<Formats>();
    formats.assets_folder = assets_folder;
    formats.formats.push((format, readings));
}

fn apply<A: RonAsset>(
    world: &mut World,
    path: &AssetPath,
    document: Document,
) -> Result<(), FileError> {
    let asset = A::read(document)?;
    asset.check_in(world)?;
    if let Some(handle) = world.resource::<AssetServer>().get_handle::<A>(path) {
        // The handle keeps its place in the store alive, so this cannot fail.
        _ = world.resource_mut::<Assets<A>>().insert(&handle, asset);
    }
    Ok(())
}

/// One of the RON files that the app has read, whether or not it was accepted.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::file::*};
/// fn make_it_dusk(world: &mut World) -> Result {
///     let file = RonFile::all(world).into_iter().find(|file| file.ending() == "sluice.ron").ok_or("no file")?;
///     let mut text = RonDocument::new(file.path().to_string(), file.read()?)?;
///     text.set(&["water".into(), "hour".into()], "19")?;
///     file.apply(world, &text)?;
///     Ok(file.save(&text)?)
/// }
/// ```
#[derive(Clone, Debug)]
pub struct RonFile {
    path: AssetPath<'static>,
    on_disk: Option<PathBuf>,
    as_loaded: Option<Arc<[u8]>>,
    format: Format,
}

impl RonFile {
    /// All that are in use, in the order of their paths.
    pub fn all(world: &World) -> Vec<Self> {
        let mut files = Vec::new();
        let Some(known) = world.get_resource::<Formats>() else {
            return files;
        };
        for (format, readings) in &known.formats {
            files.extend(readings.lock().iter().map(|(path, reading)| {
                let folder = known.assets_folder.as_ref();
                let folder = folder.filter(|_| watch::is_on_disk(path));
                Self {
                    path: path.clone(),
                    on_disk: folder.map(|folder| folder.join(path.path())),
                    as_loaded: reading.bytes.clone(),
                    format: *format,
                }
            }));
        }
        files.sort_by(|a, b| a.path.path().cmp(b.path.path()));
        files
    }

    /// A settings file that need not exist yet, for an app that follows none.
    pub fn new_settings(on_disk: &Path) -> Self {
        Self {
            path: AssetPath::from_path_buf(on_disk.to_owned()),
            on_disk: Some(on_disk.to_owned()),
            as_loaded: None,
            format: Format {
                ending: SettingsFile::EXTENSIONS[0],
                apply: |world, _, document| apply_document(world, &document),
                written_out: |_, _| None,
            },
        }
    }

    /// The path that it was loaded by.
    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// The ending of its format, such as `circuit.ron`. Settings have `sluice.ron`, whatever the file is called.
    pub fn ending(&self) -> &'static str {
        self.format.ending
    }

    /// Its bytes as they are on the disk now. For a file that is not on a disk, as in a browser, they are those that were loaded.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        match &self.as_loaded {
            Some(bytes) => Ok(bytes.to_vec()),
            None => std::fs::read(self.on_disk()?),
        }
    }

    /// Puts a text in force as if the file held it. After an error nothing has changed.
    pub fn apply(&self, world: &mut World, text: &RonDocument) -> Result<(), FileError> {
        (self.format.apply)(world, &self.path, Document::new(text.name(), text.bytes())?)
    }

    /// The values in force with the inherited ones written out, for water profiles, liquids and surfaces.
    pub fn written_out(&self, world: &World) -> Option<RonDocument> {
        let text = (self.format.written_out)(world, &self.path)?;
        RonDocument::new(self.path.to_string(), text.into()).ok()
    }

    /// Writes a text to the file, whole or not at all.
    pub fn save(&self, text: &RonDocument) -> io::Result<()> {
        let path = self.on_disk()?;
        // Renaming over a link would replace the link, and not the file that it leads to.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        super::write_atomically(&target, text.bytes())
    }

    fn on_disk(&self) -> io::Result<&Path> {
        let error = || io::Error::new(io::ErrorKind::Unsupported, "the file is not on a disk");
        self.on_disk.as_deref().ok_or_else(error)
    }
}
