//! Reloads edited files that Bevy does not watch: those outside the assets folder, and all of them
//! in an app without the `file_watcher` feature.

use std::{
    collections::HashMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::{
    asset::{AssetLoadFailedEvent, AssetPath, io::AssetSourceId},
    platform::time::Instant,
    prelude::*,
};

use super::{MAX_BYTES, readings::Readings};
use crate::Digest;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Time and length of a file; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

struct Watched {
    path: AssetPath<'static>,
    /// `None` for a file that Bevy watches, or that is not on a disk.
    on_disk: Option<PathBuf>,
    last_seen: Stamp,
    /// The stamp at which it was last compared with what the loader read. Every load clears it.
    compared: Stamp,
    /// The digests on disk and in the loader when it was last reloaded. A reload that changes neither is not repeated.
    reloaded_for: Option<[Option<u64>; 2]>,
}

struct Watchlist<A: Asset> {
    assets_folder: Option<PathBuf>,
    files: HashMap<AssetId<A>, Watched>,
    readings: Readings,
    polled_at: Instant,
}

pub(super) fn register<A: Asset>(app: &mut App, readings: Readings) {
    let mut list = Watchlist::<A> {
        assets_folder: assets_folder(app),
        files: HashMap::new(),
        readings,
        polled_at: Instant::now(),
    };
    app.add_systems(
        Last,
        move |mut loads: MessageReader<AssetEvent<A>>,
              mut failures: MessageReader<AssetLoadFailedEvent<A>>,
              server: Res<AssetServer>| {
            for event in loads.read() {
                match *event {
                    AssetEvent::Added { id } | AssetEvent::Modified { id } => list.add(id, &server),
                    AssetEvent::Removed { id } => list.forget(id),
                    _ => {}
                }
            }
            // A file that is wrong or missing from the start loads once it is put right.
            for failure in failures.read() {
                list.add(failure.id, &server);
            }
            list.poll(&server);
        },
    );
}

pub(super) fn is_on_disk(path: &AssetPath) -> bool {
    !cfg!(any(target_arch = "wasm32", target_os = "android"))
        && *path.source() == AssetSourceId::Default
}

#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
pub(super) fn assets_folder(app: &App) -> Option<PathBuf> {
    let plugins = app.get_added_plugins::<AssetPlugin>();
    let base = bevy::asset::io::file::FileAssetReader::get_base_path();
    Some(base.join(&plugins.first()?.file_path))
}

#[cfg(any(target_arch = "wasm32", target_os = "android"))]
pub(super) fn assets_folder(_: &App) -> Option<PathBuf> {
    None
}

impl<A: Asset> Watchlist<A> {
    fn add(&mut self, id: AssetId<A>, server: &AssetServer) {
        let Some(path) = server.get_path(id) else {
            return;
        };
        let bevy_watches = server.watching_for_changes() && !path.is_unapproved();
        let is_polled = !bevy_watches && is_on_disk(&path);
        let file = self.files.entry(id).or_insert_with(|| Watched {
            on_disk: self
                .assets_folder
                .as_ref()
                .filter(|_| is_polled)
                .map(|folder| folder.join(path.path())),
            path: path.into_owned(),
            last_seen: None,
            compared: None,
            reloaded_for: None,
        });
        // The file may have been edited while it was being read.
        file.compared = None;
    }

    fn forget(&mut self, id: AssetId<A>) {
        if let Some(file) = self.files.remove(&id) {
            self.readings.lock().remove(&file.path);
        }
    }

    fn poll(&mut self, server: &AssetServer) {
        if self.files.is_empty() || self.polled_at.elapsed() < POLL_INTERVAL {
            return;
        }
        self.polled_at = Instant::now();
        let mut dropped = Vec::new();
        for (&id, file) in &mut self.files {
            if server.is_managed(id) {
                file.poll(&self.readings, server);
            } else {
                dropped.push(id);
            }
        }
        dropped.into_iter().for_each(|id| self.forget(id));
    }
}

impl Watched {
    fn poll(&mut self, readings: &Readings, server: &AssetServer) {
        let Some(on_disk) = &self.on_disk else { return };
        let now = stamp(on_disk);
        // Editors truncate and then write, so a file must hold still for one interval.
        let is_still = std::mem::replace(&mut self.last_seen, now) == now;
        if now.is_none() || !is_still || std::mem::replace(&mut self.compared, now) == now {
            return;
        }
        let digests = [digest(on_disk), readings.of(&self.path).digest];
        if digests[0] == digests[1] {
            self.reloaded_for = None;
        } else if self.reloaded_for.replace(digests) != Some(digests) {
            server.reload(&self.path);
        }
    }
}

/// The digest of as much of a file as the loader reads.
fn digest(path: &Path) -> Option<u64> {
    let mut bytes = Vec::new();
    File::open(path)
        .ok()?
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(Digest::of(&bytes))
}

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
