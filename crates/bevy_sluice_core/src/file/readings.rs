//! What the loader last found in each file of one format.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::{asset::AssetPath, platform::collections::HashMap};

#[derive(Clone, Default)]
pub(super) struct Reading {
    /// The digest of the bytes, whether or not they were accepted.
    pub digest: Option<u64>,
    /// Whether the asset that is in force came from a file with a value in it.
    pub has_value: bool,
    /// The bytes of a file that is not on a disk, such as one that a browser fetched, for a tool that edits it.
    pub bytes: Option<Arc<[u8]>>,
}

/// The loader's threads write it, and the watcher reads it. A file is forgotten when its asset is dropped.
#[derive(Clone, Default)]
pub(super) struct Readings(Arc<Mutex<HashMap<AssetPath<'static>, Reading>>>);

impl Readings {
    pub fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, Reading>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn of(&self, path: &AssetPath<'static>) -> Reading {
        self.lock().get(path).cloned().unwrap_or_default()
    }
}
