//! All simulated state as one value, for saves and for rollback.
//!
//! As bytes, a snapshot is the line `sluice snapshot`, its version in 4 bytes, the tick in 8, its parts, and an 8-byte
//! [`Digest`] of all that. A part is its name and its bytes, each after its length in 8 bytes. Numbers are little-endian.

#[cfg(feature = "rapier")]
pub(crate) mod bodies;
mod census;
mod encoding;
mod ids;

use std::{
    collections::BTreeMap,
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use crate::{Digest, SluiceTick, file::Problem};
pub(crate) use census::Census;
use census::Counts;
pub use encoding::{from_text, to_text};
#[doc(hidden)]
pub use encoding::{pack, unpack_each};
pub use ids::StableIds;

const MAGIC: &[u8] = b"sluice snapshot\n";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + size_of::<u32>();

/// One plugin's share of a snapshot. Add it with [`add_snapshot_part`](crate::SluiceAppExt::add_snapshot_part).
pub trait SnapshotPart: Sized + 'static {
    /// No other part has it. The family keeps `bodies`, `water`, `wetmap`, and what begins with `wiring` or `sluice`.
    /// Parts are restored in the order of their names.
    const NAME: &'static str;

    /// Writes the state as it stands between two ticks.
    fn capture(world: &mut World) -> Result<Vec<u8>, Problem>;

    /// Makes every check, since nothing is restored until all parts have been read.
    fn read(bytes: &[u8]) -> Result<Self, Problem>;

    /// Puts the state in place.
    fn restore(self, world: &mut World);
}

type Restore = Box<dyn FnOnce(&mut World)>;

#[derive(Clone, Copy)]
struct Part {
    capture: fn(&mut World) -> Result<Vec<u8>, Problem>,
    read: fn(&[u8]) -> Result<Restore, Problem>,
}

#[derive(Resource, Default)]
pub(crate) struct Parts(BTreeMap<&'static str, Part>);

impl Parts {
    pub fn add<P: SnapshotPart>(&mut self) {
        let read = |bytes: &[u8]| {
            P::read(bytes).map(|part| Box::new(|world: &mut World| part.restore(world)) as Restore)
        };
        crate::claim(
            &mut self.0,
            "snapshot part",
            P::NAME,
            Part {
                capture: P::capture,
                read,
            },
        );
    }
}

/// Why a snapshot could not be made, read or restored. The world is then as it was.
#[derive(thiserror::Error, Debug)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not begin as a snapshot does.
    #[error("this is not a snapshot")]
    NotASnapshot,
    /// A later release wrote it.
    #[error("the snapshot has version {0}, and this release reads up to version {VERSION}")]
    FromTheFuture(u32),
    /// It is cut short or altered.
    #[error("the snapshot is damaged: it is cut short, or was altered")]
    Damaged,
    /// One part, by its name, could not be written or read.
    #[error("in the snapshot's part `{0}`: {1}")]
    Part(&'static str, Problem),
    /// The file could not be written or read.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, std::io::Error),
}

/// The tick and every plugin's simulated state. Its clones are cheap.
///
/// It holds state and no entities: restore it into a world that has the same level, found by [`StableIds`].
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::{SluiceCorePlugin, snapshot::*}};
/// # let mut app = App::new();
/// # let world = app.add_plugins(SluiceCorePlugin).world_mut();
/// let snapshot = Snapshot::capture(world)?;
/// Snapshot::from_bytes(snapshot.as_bytes())?.restore(world)?;
/// # Ok::<(), SnapshotError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    tick: u64,
    bytes: Arc<[u8]>,
}

impl Snapshot {
    /// Call it between ticks: from any schedule but the fixed ones.
    pub fn capture(world: &mut World) -> Result<Self, SnapshotError> {
        let tick = world.resource::<SluiceTick>().0;
        let parts = world.resource::<Parts>().0.clone();
        let (mut captured, mut census) = (Vec::new(), BTreeMap::new());
        for (name, part) in parts {
            let (bytes, counts) = Census::during_capture(world, part.capture);
            captured.push((
                name,
                bytes.map_err(|problem| SnapshotError::Part(name, problem))?,
            ));
            census.extend((!counts.is_empty()).then_some((name, counts)));
        }
        captured.push((census::PART, to_text(&census).map_err(census_error)?));
        let mut bytes = [
            MAGIC,
            &VERSION.to_le_bytes(),
            &tick.to_le_bytes(),
            &pack(captured),
        ]
        .concat();
        bytes.extend(Digest::of(&bytes).to_le_bytes());
        Ok(Self {
            tick,
            bytes: bytes.into(),
        })
    }

    /// Call it between ticks, once [`sluice_ready`](crate::sluice_ready) holds. The next tick goes on from the snapshot.
    ///
    /// A part that this app lacks the plugin for is skipped, and so is the state of an entity that it lacks, with a warning.
    pub fn restore(&self, world: &mut World) -> Result<(), SnapshotError> {
        let (mut restores, mut census) = (Vec::new(), None::<BTreeMap<String, Counts>>);
        for (name, bytes) in parts_of(&self.bytes).ok_or(SnapshotError::Damaged)?.1 {
            match world.resource::<Parts>().0.get_key_value(name) {
                _ if name == census::PART => census = Some(from_text(bytes).map_err(census_error)?),
                Some((&name, part)) => restores.push((
                    name,
                    (part.read)(bytes).map_err(|problem| SnapshotError::Part(name, problem))?,
                )),
                None => warn!(
                    "a snapshot's part `{name}` is skipped, since its plugin is not in this app"
                ),
            }
        }
        world.insert_resource(SluiceTick(self.tick));
        for (name, restore) in restores {
            let counts = census
                .as_mut()
                .map(|census| census.remove(name).unwrap_or_default());
            Census::during_restore(world, counts, restore);
        }
        world.flush();
        Ok(())
    }

    /// The number of the tick that comes next.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// For a file or a network.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        check_header(bytes)?;
        let is_whole = bytes
            .split_last_chunk()
            .is_some_and(|(body, &digest)| Digest::of(body) == u64::from_le_bytes(digest));
        let (tick, _) = parts_of(bytes)
            .filter(|_| is_whole)
            .ok_or(SnapshotError::Damaged)?;
        Ok(Self {
            tick,
            bytes: bytes.into(),
        })
    }

    /// Writes a file beside `path` and then renames it, so that `path` is always a whole snapshot, old or new.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SnapshotError> {
        let path = path.as_ref();
        let draft = path.with_added_extension(format!("{}.part", std::process::id()));
        let write = || {
            let mut file = fs::File::create(&draft)?;
            file.write_all(&self.bytes)?;
            file.sync_all()?;
            drop(file);
            fs::rename(&draft, path)
        };
        write()
            .inspect_err(|_| _ = fs::remove_file(&draft))
            .map_err(|error| SnapshotError::File(path.into(), error))
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SnapshotError> {
        let failed = |error| SnapshotError::File(path.as_ref().into(), error);
        let (mut file, mut bytes) = (fs::File::open(&path).map_err(failed)?, Vec::new());
        // The wrong file may be huge, and its first bytes are enough to refuse it.
        (&file)
            .take(HEADER_BYTES as u64)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        check_header(&bytes)?;
        file.read_to_end(&mut bytes).map_err(failed)?;
        Self::from_bytes(&bytes)
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "Snapshot(tick {}, {} bytes)",
            self.tick,
            self.bytes.len()
        )
    }
}

fn census_error(problem: Problem) -> SnapshotError {
    SnapshotError::Part(census::PART, problem)
}

fn check_header(bytes: &[u8]) -> Result<(), SnapshotError> {
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or(SnapshotError::NotASnapshot)?;
    match rest.first_chunk().copied().map(u32::from_le_bytes) {
        None | Some(0) => Err(SnapshotError::Damaged),
        Some(1..=VERSION) => Ok(()),
        Some(version) => Err(SnapshotError::FromTheFuture(version)),
    }
}

fn parts_of(bytes: &[u8]) -> Option<(u64, Vec<(&str, &[u8])>)> {
    let (&tick, rest) = bytes.get(HEADER_BYTES..)?.split_first_chunk()?;
    // No game has run so long, and a count that stays below it cannot overflow.
    let tick = Some(u64::from_le_bytes(tick)).filter(|&tick| tick < 1 << 60)?;
    Some((
        tick,
        encoding::unpack(rest.split_last_chunk::<8>()?.0).ok()?,
    ))
}
