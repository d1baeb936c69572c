//! All simulated state as one value, for saves and for joining a game late.
//!
//! As bytes, a snapshot is the line `sluice snapshot`, its version in 4 bytes, the tick in 8, its parts, and an 8-byte
//! [`Digest`](crate::Digest) of all that. A part is its name and its bytes, each after its length in 8 bytes. Numbers are little-endian.

mod encoding;
mod ids;
mod name_counts;

use std::{
    collections::BTreeMap,
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{math::DVec3, prelude::*};

use crate::{
    SluiceTick, WorldOrigin,
    file::{Envelope, EnvelopeError, Problem, write_atomically},
    origin,
};
pub use encoding::{from_text, to_text};
#[doc(hidden)]
pub use encoding::{pack, unpack_each};
pub use ids::StableIds;
use name_counts::Counts;
pub(crate) use name_counts::NameCounts;

/// Written only once the origin has moved. It is restored before the other parts, whose places are measured from it.
const ORIGIN_PART: &str = "sluice-origin";

const VERSION: u32 = 1;
const ENVELOPE: Envelope = Envelope {
    magic: b"sluice snapshot\n",
    version: VERSION,
};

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

impl SnapshotError {
    fn of_envelope(error: EnvelopeError) -> Self {
        match error {
            EnvelopeError::WrongFormat => Self::NotASnapshot,
            EnvelopeError::FromTheFuture(version) => Self::FromTheFuture(version),
            EnvelopeError::Damaged => Self::Damaged,
        }
    }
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
        crate::physics::with_true_poses(world, Self::of)
    }

    fn of(world: &mut World) -> Result<Self, SnapshotError> {
        let tick = world.resource::<SluiceTick>().0;
        let parts = world.resource::<Parts>().0.clone();
        let (mut captured, mut name_counts) = (Vec::new(), BTreeMap::new());
        for (name, part) in parts {
            let (bytes, counts) = NameCounts::during_capture(world, part.capture);
            captured.push((
                name,
                bytes.map_err(|problem| SnapshotError::Part(name, problem))?,
            ));
            name_counts.extend((!counts.is_empty()).then_some((name, counts)));
        }
        captured.push((
            name_counts::PART,
            to_text(&name_counts).map_err(counts_error)?,
        ));
        let origin = world.resource::<WorldOrigin>().offset();
        if origin != DVec3::ZERO {
            captured.push((ORIGIN_PART, to_text(&origin).map_err(origin_error)?));
        }
        let bytes = ENVELOPE.seal([&tick.to_le_bytes()[..], &pack(captured)]);
        Ok(Self {
            tick,
            bytes: bytes.into(),
        })
    }

    /// Call it between ticks, once [`sluice_ready`](crate::sluice_ready) holds. The next tick goes on from the snapshot.
    ///
    /// A part that this app lacks the plugin for is skipped, and so is the state of an entity that it lacks, with a warning.
    pub fn restore(&self, world: &mut World) -> Result<(), SnapshotError> {
        let (mut restores, mut name_counts) = (Vec::new(), None::<BTreeMap<String, Counts>>);
        let mut origin = DVec3::ZERO;
        let (_, parts) = ENVELOPE
            .body(&self.bytes)
            .and_then(parts_of)
            .ok_or(SnapshotError::Damaged)?;
        for (name, bytes) in parts {
            match world.resource::<Parts>().0.get_key_value(name) {
                _ if name == name_counts::PART => {
                    name_counts = Some(from_text(bytes).map_err(counts_error)?)
                }
                _ if name == ORIGIN_PART => origin = read_origin(bytes).map_err(origin_error)?,
                Some((&name, part)) => restores.push((
                    name,
                    (part.read)(bytes).map_err(|problem| SnapshotError::Part(name, problem))?,
                )),
                None => warn!(
                    "a snapshot's part `{name}` is skipped, since its plugin is not in this app"
                ),
            }
        }
        crate::physics::end_easing(world);
        origin::shift_to(world, origin);
        world.insert_resource(SluiceTick(self.tick));
        world.resource_mut::<crate::Timeline>().resume();
        for (name, restore) in restores {
            let counts = name_counts
                .as_mut()
                .map(|name_counts| name_counts.remove(name).unwrap_or_default());
            NameCounts::during_restore(world, counts, restore);
        }
        world.flush();
        Ok(())
    }

    /// The number of the tick that comes next.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The snapshot as bytes, for a file or a network.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let body = ENVELOPE.open(bytes).map_err(SnapshotError::of_envelope)?;
        let (tick, _) = parts_of(body).ok_or(SnapshotError::Damaged)?;
        Ok(Self {
            tick,
            bytes: bytes.into(),
        })
    }

    /// Writes a file beside `path` and then renames it, so that `path` is always a whole snapshot, old or new.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SnapshotError> {
        let path = path.as_ref();
        write_atomically(path, &self.bytes).map_err(|error| SnapshotError::File(path.into(), error))
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SnapshotError> {
        let failed = |error| SnapshotError::File(path.as_ref().into(), error);
        let (mut file, mut bytes) = (fs::File::open(&path).map_err(failed)?, Vec::new());
        // The wrong file may be huge, and its first bytes are enough to refuse it.
        (&file)
            .take(ENVELOPE.header_len() as u64)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        ENVELOPE
            .check_header(&bytes)
            .map_err(SnapshotError::of_envelope)?;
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

fn counts_error(problem: Problem) -> SnapshotError {
    SnapshotError::Part(name_counts::PART, problem)
}

fn origin_error(problem: Problem) -> SnapshotError {
    SnapshotError::Part(ORIGIN_PART, problem)
}

fn read_origin(bytes: &[u8]) -> Result<DVec3, Problem> {
    Some(from_text::<DVec3>(bytes)?)
        .filter(|origin| origin.as_vec3().is_finite())
        .ok_or_else(|| Problem::new("the origin is not finite"))
}

/// Splits a snapshot's body into its tick and its named parts.
fn parts_of(body: &[u8]) -> Option<(u64, Vec<(&str, &[u8])>)> {
    let (&tick, rest) = body.split_first_chunk()?;
    // No game has run so long, and a count that stays below it cannot overflow.
    let tick = Some(u64::from_le_bytes(tick)).filter(|&tick| tick < 1 << 60)?;
    Some((tick, encoding::unpack(rest).ok()?))
}
