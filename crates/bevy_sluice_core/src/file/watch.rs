//! Reloads edited files that Bevy does not watch: those outside the assets folder, and all of them
//! in an app without the `file_watcher` feature.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::{
    asset::{AssetLoadFailedEvent, io::AssetSourceId},
    platform::time::Instant,
    prelude::*,
};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Time and length of a file; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

struct Watched {
    on_disk: PathBuf,
    loaded: Stamp,
    last_seen: Stamp,
}

struct Watchlist<A: Asset> {
    assets_folder: PathBuf,
    files: HashMap<AssetId<A>, Watched>,
    polled_at: Instant,
}

pub(super) fn register<A: Asset>(app: &mut App) {
    let Some(assets_folder) = assets_folder(app) else {
        return;
    };
    let mut list = Watchlist::<A> {
        assets_folder,
        files: HashMap::new(),
        polled_at: Instant::now(),
    };
    app.add_systems(
        Last,
        move |mut loads: MessageReader<AssetEvent<A>>,
              mut failures: MessageReader<AssetLoadFailedEvent<A>>,
              server: Res<AssetServer>| {
            for event in loads.read() {
                if let AssetEvent::Added { id } = event {
                    list.add(*id, &server);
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

#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
fn assets_folder(app: &App) -> Option<PathBuf> {
    let plugins = app.get_added_plugins::<AssetPlugin>();
    let base = bevy::asset::io::file::FileAssetReader::get_base_path();
    Some(base.join(&plugins.first()?.file_path))
}

#[cfg(any(target_arch = "wasm32", target_os = "android"))]
fn assets_folder(_: &App) -> Option<PathBuf> {
    None
}

impl<A: Asset> Watchlist<A> {
    fn add(&mut self, id: AssetId<A>, server: &AssetServer) {
        let Some(path) = server.get_path(id) else {
            return;
        };
        let bevy_watches = server.watching_for_changes() && !path.is_unapproved();
        if bevy_watches || *path.source() != AssetSourceId::Default {
            return;
        }
        self.files.entry(id).or_insert_with(|| {
            let on_disk = self.assets_folder.join(path.path());
            let loaded = stamp(&on_disk);
            Watched {
                on_disk,
                loaded,
                last_seen: loaded,
            }
        });
    }

    fn poll(&mut self, server: &AssetServer) {
        if self.files.is_empty() || self.polled_at.elapsed() < POLL_INTERVAL {
            return;
        }
        self.polled_at = Instant::now();
        self.files.retain(|&id, file| {
            let Some(path) = server.get_path(id) else {
                return false;
            };
            let now = stamp(&file.on_disk);
            // Editors truncate and then write, so a file must hold still for one interval.
            if now.is_some() && now == file.last_seen && now != file.loaded {
                file.loaded = now;
                server.reload(path);
            }
            file.last_seen = now;
            true
        });
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
