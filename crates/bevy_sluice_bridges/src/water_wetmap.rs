//! What enters water is wet as far as the water reached, and its stains wash off.

use bevy::{math::Vec3Swizzles, prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{
    SluiceAppExt, SluiceSystems, SluiceTick, SluiceTickSystems, Timeline,
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, to_text},
};
use bevy_sluice_water::{Immersion, WaterBody, WaterProfile, WaterQuery};
use bevy_sluice_wetmap::{Liquid, Paint, Tread, WetBelow, WetCanvas};
use serde::{Deserialize, Serialize};

use crate::{
    Bridge, Bridges,
    water_levels::{MarkSystems, is_molten},
};

/// A dip costs by the texel, and a tenth of a second hides no wave.
const TICKS_BETWEEN_DIPS: u64 = 6;

/// Water runs from about 62, so this leaves some to drip.
const FILM: u8 = 96;

/// Over a body of more m³ than this, one wave's slope does not hold.
const SMALL_VOLUME: f32 = 2.0;

/// A canvas of more texels gets a water line in place of dips. That is a cube of 3 m at the default density.
const MOST_DIPPED_TEXELS: u64 = 1 << 20;

/// The metres that water splashes up a hull, over the highest wave beside it.
const SPLASH: f32 = 0.3;

/// The metres that a water line sinks from one dip to the next.
const SINKING: f32 = 0.004;

/// A line that has sunk this many metres under its canvas's origin is taken off.
const DRIED: f32 = -15.0;

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let is_on = |bridges: Res<Bridges>| bridges.is_on(Bridge::WaterWetmap);
    app.add_systems(
        schedule,
        (sink_lines, dip.run_if(is_on))
            .chain()
            .after(MarkSystems)
            .after(SluiceSystems::Physics)
            .before(SluiceSystems::Surfaces)
            .in_set(SluiceTickSystems),
    )
    .add_checkpoint_component::<Line>("wetmap")
    .add_snapshot_part::<Lines>();
}

/// Beside a `WetBelow` that the water has set or raised. One without it is the game's, and stays as it is.
#[derive(Component, Serialize, Deserialize, Clone, Copy)]
struct Line {
    reached: f32,
    /// What the game had set, which comes back as the water's line sinks.
    own: Option<f32>,
}

impl Line {
    fn shown(self) -> WetBelow {
        WetBelow(self.own.map_or(self.reached, |own| own.max(self.reached)))
    }
}

struct Lines(Vec<(String, Line)>);

impl SnapshotPart for Lines {
    const NAME: &'static str = "sluice-water-lines";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let canvases = StableIds::of::<With<WetCanvas>>(world);
        let lines: Vec<(&str, &Line)> = (canvases.iter())
            .filter_map(|(id, entity)| Some((id, world.get(entity)?)))
            .collect();
        to_text(&lines)
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        from_text(bytes).map(Self)
    }

    fn restore(self, world: &mut World) {
        let canvases = StableIds::of::<With<WetCanvas>>(world);
        for (_, entity) in canvases.iter() {
            world.entity_mut(entity).remove::<Line>();
        }
        for (entity, line) in canvases.pair(self.0) {
            world.entity_mut(entity).insert(line);
        }
    }
}

fn sink_lines(
    mut commands: Commands,
    mut lines: Query<(Entity, &mut Line, Option<&mut WetBelow>)>,
    (tick, bridges): (Res<SluiceTick>, Res<Bridges>),
) {
    if bridges.is_on(Bridge::WaterWetmap) && tick.0.is_multiple_of(TICKS_BETWEEN_DIPS) {
        for (entity, mut line, below) in &mut lines {
            let Some(mut below) = below else {
                commands.entity(entity).try_remove::<Line>();
                continue;
            };
            if *below != line.shown() {
                line.own = Some(below.0);
            }
            line.reached -= SINKING;
            *below = line.shown();
            match line.own {
                Some(own) if line.reached <= own => {
                    _ = commands.entity(entity).try_remove::<Line>()
                }
                None if line.reached < DRIED => {
                    commands.entity(entity).try_remove::<(Line, WetBelow)>();
                }
                _ => {}
            }
        }
    }
}

fn dip(
    mut commands: Commands,
    bodies: Query<(Entity, Ref<Immersion>)>,
    children: Query<&Children>,
    mut canvases: Query<(Entity, &mut WetCanvas, Option<&WetBelow>, Option<&Line>)>,
    mut treads: Query<&mut Tread>,
    (water, waters, profiles): (WaterQuery, Query<&WaterBody>, Res<Assets<WaterProfile>>),
    transforms: TransformHelper,
    (tick, timeline): (Res<SluiceTick>, Res<Timeline>),
) {
    // After a snapshot, what counts as new in the water depends on the app's past.
    let has_entered = |immersion: &Ref<Immersion>| immersion.is_added() && !timeline.is_resuming();
    let pose_of = |entity| {
        transforms
            .compute_global_transform(entity)
            .unwrap_or_default()
    };
    for (entity, immersion) in bodies.iter().filter(|(_, immersion)| {
        has_entered(immersion) || tick.0.is_multiple_of(TICKS_BETWEEN_DIPS)
    }) {
        let pose = pose_of(entity);
        let place = pose.translation();
        let Some(surface) = water.sample_body(immersion.water, place.xz()).filter(|_| {
            !waters
                .get(immersion.water)
                .is_ok_and(|body| is_molten(body, &profiles))
        }) else {
            continue;
        };
        let up = Dir3::new(surface.normal)
            .ok()
            .filter(|_| immersion.volume < SMALL_VOLUME)
            .unwrap_or(Dir3::Y);
        let family = || std::iter::once(entity).chain(children.iter_descendants(entity));
        let mut parts = canvases.iter_many_mut(family());
        while let Some((part, mut canvas, below, line)) = parts.fetch_next() {
            if canvas.texel_count() <= MOST_DIPPED_TEXELS {
                canvas.paint(Paint::dip(place.with_y(surface.height), up).with_amount(FILM));
                continue;
            }
            let round = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
                .map(|way| (place + pose.rotation() * way * ops::cbrt(immersion.volume)).xz());
            let highest = (water.sample_many(immersion.water, round).flatten())
                .fold(surface.height, |highest, wave| highest.max(wave.height));
            let height = highest + SPLASH - pose_of(part).translation().y;
            if below.is_none_or(|below| below.0 < height) {
                let own = match line {
                    Some(line) if below == Some(&line.shown()) => line.own,
                    _ => below.map(|below| below.0),
                };
                let line = Line {
                    reached: height,
                    own,
                };
                commands.entity(part).try_insert((line, line.shown()));
            }
        }
        let mut parts = treads.iter_many_mut(family());
        while let Some(mut tread) = parts.fetch_next() {
            tread.soak(Liquid::WATER);
        }
    }
}
