//! The marks that swimmers and rigid bodies leave on the water, from each of which a ring spreads.

use std::collections::VecDeque;

use bevy::{
    ecs::entity::EntityHashMap,
    math::{DVec3, Vec3Swizzles},
    prelude::*,
};
use bevy_sluice_core::{
    OriginPlaced, Poses, SluiceAppExt, TickStage, WorldOrigin, sluice_replaying,
};

use crate::render::shared::tier::Tier;
use crate::{
    Swimmer, WaterLane, WaterQuery, WaterSample,
    model::{
        smoothstep,
        wakes::{BowWave, Fence, reach_toward},
    },
};

/// The acceleration of gravity in m/s², as `wake_field.wgsl` has it.
const GRAVITY: f32 = 9.81;

/// The most marks that are kept, beyond which the oldest go early.
const MOST_MARKS: usize = 8192;

/// Slower than this through the water, in m/s, a thing leaves rings and no wake.
const WAKE_SPEED: f32 = 0.3;
const RING_INTERVAL_S: f64 = 0.9;

/// The broadest push of a wake, as a share of the half beam.
const BROADEST: f32 = 1.2;

/// A faster move is a teleport, which leaves no mark.
const FASTEST: f32 = 60.0;

/// A longer step of the clock is a restored snapshot, which leaves no mark either.
const LONGEST_STEP_S: f64 = 1.0;

/// A drifting mark takes up the current under it this often, so that it follows a bend and stops at a gate.
const DRIFT_STEP_S: f64 = 0.1;

/// A short push on the surface, as `wake_field.wgsl` takes it.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub water: Entity,
    pub lane: WaterLane,
    /// Where it was at the time `placed`, and the current there.
    place: Vec2,
    flow: Vec2,
    placed: f64,
    /// When it was made.
    seconds: f64,
    pub breadth: f32,
    pub push: f32,
    pub foam: f32,
    pub foam_radius: f32,
    /// The land round it, and the middle of that from `place`.
    fence: Option<(Vec2, Fence)>,
}

impl Mark {
    pub fn lifetime(&self) -> f32 {
        (3.5 + 12.0 * self.breadth).min(14.0)
    }

    pub fn age(&self, seconds: f64) -> f32 {
        (seconds - self.seconds) as f32
    }

    pub fn place(&self, seconds: f64) -> Vec2 {
        self.place + self.flow * (seconds - self.placed) as f32
    }

    fn drift(&mut self, water: &WaterQuery) {
        let seconds = water.seconds();
        if self.flow == Vec2::ZERO || seconds - self.placed < DRIFT_STEP_S {
            return;
        }
        let place = self.place(seconds);
        if let Some((offset, _)) = &mut self.fence {
            *offset += self.place - place;
        }
        (self.place, self.placed) = (place, seconds);
        if let Some(surface) = water.sample_body(self.water, place) {
            self.flow = surface.flow;
        }
    }

    pub fn fence(&self) -> Option<(Vec2, Fence)> {
        self.fence
            .map(|(offset, fence)| (self.place + offset, fence))
    }

    /// No ring or foam of its own is further from it.
    pub fn reach(&self, seconds: f64) -> f32 {
        ((GRAVITY * self.breadth).sqrt() * self.age(seconds))
            .max(2.5 * self.foam_radius * (0.75 + 0.2 * self.age(seconds).sqrt()))
    }
}

/// Something at the surface.
struct Source {
    entity: Entity,
    lane: WaterLane,
    /// Takes the cube from −1 to 1 to the box round it.
    half_axes: Mat3A,
    centre: Vec3,
    /// How much of a hole it makes in the water for its size, from 0 to 1.
    fullness: f32,
    /// It makes rings even at rest.
    treads: bool,
    /// Its speed in m/s, on the tick when it enters.
    falling_speed: f32,
    /// Its broadest push, for each metre of its half beam. The long waves of a simulated wake are there already.
    broadest: f32,
    /// The land round it, and the middle of that.
    fence: Option<(Vec2, Fence)>,
}

#[derive(Clone, Copy)]
struct Track {
    centre: Vec3,
    /// Its height over the surface.
    height: f32,
    seconds: f64,
    next_mark: f64,
}

/// All of it is kept here, since a component would make a drawn world differ from a server's.
#[derive(Resource, Default)]
pub(crate) struct Wakes {
    /// The marks, oldest first.
    pub marks: VecDeque<Mark>,
    /// The bow waves that only shade, each with its water.
    pub bows: Vec<(Entity, BowWave)>,
    tracks: EntityHashMap<Track>,
    /// What their places are measured from.
    origin: DVec3,
}

impl Wakes {
    fn follow(&mut self, source: Source, surface: WaterSample, seconds: f64) {
        let flow = surface.flow;
        let Source {
            centre,
            half_axes,
            fullness,
            ..
        } = source;
        let reach_toward = |way: Vec2| reach_toward(half_axes, way.extend(0.0).xzy());
        let radius = reach_toward(Vec2::X)
            .midpoint(reach_toward(Vec2::Y))
            .clamp(0.05, 20.0);
        let fence_from = |place: Vec2| source.fence.map(|(middle, fence)| (middle - place, fence));
        let ring = |vigour: f32, foam| {
            let breadth = (0.22 * radius).clamp(0.05, 1.0);
            let push = 26.0 * vigour * breadth * breadth * breadth * (breadth / GRAVITY).sqrt();
            Mark {
                water: surface.water,
                lane: source.lane,
                place: centre.xz(),
                flow,
                placed: seconds,
                seconds,
                breadth,
                push,
                foam,
                foam_radius: 2.4 * radius,
                fence: fence_from(centre.xz()),
            }
        };
        let now = Track {
            centre,
            height: centre.y - surface.height,
            seconds,
            next_mark: seconds,
        };
        let Some(before) = self.tracks.insert(source.entity, now).filter(|before| {
            before.seconds < seconds && seconds - before.seconds <= LONGEST_STEP_S
        }) else {
            let splash = smoothstep(0.3, 6.0, source.falling_speed);
            return self
                .marks
                .extend((splash > 0.0).then(|| ring(0.7 + 2.5 * splash, 3.0 * splash)));
        };

        let step = (seconds - before.seconds) as f32;
        let velocity = (centre - before.centre).xz() / step;
        let through = velocity - surface.velocity.xz();
        let speed = through.length();
        // Waves toss a drifting body about, and that is no wake.
        let is_under_way = speed > WAKE_SPEED + 0.7 * (surface.velocity.xz() - flow).length();
        let mut due = before.next_mark.max(before.seconds);
        if is_under_way && speed < FASTEST {
            let (ahead, half_beam) = (
                through / speed,
                reach_toward(through.perp() / speed).clamp(0.05, 20.0),
            );
            // A push as broad as this favours the waves of the wake's edge.
            let breadth = (0.75 * speed * speed / GRAVITY)
                .clamp(0.05 + 0.05 * half_beam, 0.05 + source.broadest * half_beam);
            let interval = (0.5 * breadth / speed).clamp(0.04, 0.25);
            let bow = centre.xz() + ahead * (reach_toward(ahead) - half_beam).max(0.0);
            due = due.min(before.seconds + f64::from(interval));
            // Each at its own time, so that the tick rate has no part in the wake.
            while due <= seconds {
                let place = bow - velocity * (seconds - due) as f32;
                self.marks.push_back(Mark {
                    place,
                    fence: fence_from(place),
                    placed: due,
                    seconds: due,
                    breadth,
                    push: 5.5
                        * breadth
                        * breadth
                        * breadth.min(0.6 * half_beam)
                        * fullness
                        * interval,
                    foam: 1.0
                        * smoothstep(0.4, 3.0, speed / half_beam.sqrt())
                        * fullness
                        * speed
                        * interval
                        / half_beam.max(0.5 * speed * interval),
                    foam_radius: half_beam.max(0.8 * speed * interval),
                    ..ring(0.0, 0.0)
                });
                due += f64::from(interval);
            }
        } else if due <= seconds {
            let bobbing =
                smoothstep(0.05, 0.8, (now.height - before.height).abs() / step) * fullness;
            let vigour = if source.treads { 1.0 } else { bobbing };
            if vigour > 0.02 {
                self.marks.push_back(ring(vigour, 0.0));
                due = seconds + RING_INTERVAL_S;
            }
        }
        self.tracks.insert(
            source.entity,
            Track {
                next_mark: due,
                ..now
            },
        );
    }
}

pub(crate) fn add_systems(app: &mut App) {
    let schedule = app.tick_schedule();
    let follow = (
        follow_swimmers,
        #[cfg(feature = "_physics")]
        follow_bodies,
        forget,
        drift,
    );
    app.init_resource::<Wakes>()
        .add_observer(follow_origin)
        .add_systems(
            schedule,
            follow
                .chain()
                .run_if(not(sluice_replaying))
                .in_set(TickStage::After),
        );
}

fn follow_origin(_: On<OriginPlaced>, mut wakes: ResMut<Wakes>, origin: Res<WorldOrigin>) {
    let by = (origin.offset() - std::mem::replace(&mut wakes.origin, origin.offset())).as_vec3();
    if by != Vec3::ZERO {
        wakes
            .marks
            .iter_mut()
            .for_each(|mark| mark.place -= by.xz());
        wakes
            .tracks
            .values_mut()
            .for_each(|track| track.centre -= by);
    }
}

fn follow_swimmers(
    swimmers: Query<(Entity, &Swimmer)>,
    poses: Poses,
    water: WaterQuery,
    mut wakes: ResMut<Wakes>,
    tier: Tier,
) {
    let lane = WaterLane::Swimmers;
    for (entity, swimmer) in swimmers.iter().take_while(|_| tier.lanes().has(lane)) {
        if swimmer.has_sound_radius()
            && let Some(centre) = poses.of(entity).map(|pose| pose.translation())
        {
            let source = Source {
                entity,
                lane,
                half_axes: Mat3A::IDENTITY * swimmer.radius,
                centre,
                fullness: 1.0,
                treads: true,
                falling_speed: 0.0,
                broadest: BROADEST,
                fence: None,
            };
            if let Some(surface) = water.swimming(swimmer, centre) {
                wakes.follow(source, surface, water.seconds());
            }
        }
    }
}

#[cfg(feature = "_physics")]
fn follow_bodies(
    bodies: Query<(Entity, &crate::Immersion), Without<Swimmer>>,
    water: WaterQuery,
    mut wakes: ResMut<Wakes>,
    tier: Tier,
) {
    use crate::model::wakes::{Maker, MovingHull};

    let lane = WaterLane::Wakes;
    wakes.bows.clear();
    let at_sea = bodies
        .iter()
        .filter(|(_, immersion)| immersion.within.is_none());
    for (entity, immersion) in at_sea.take_while(|_| tier.lanes().has(lane)) {
        let origin = wakes.origin.xz();
        let trail = water.trails.trail((immersion.water, Maker::Body(entity)));
        let ring = trail
            .filter(|trail| trail.bow.is_some())
            .and_then(|trail| trail.rings.last());
        let (centre, half_axes) = (
            Vec3::from(immersion.bounds.translation),
            immersion.bounds.matrix3,
        );
        let fullness = (12.0 * immersion.share).min(1.0);
        let source = Source {
            entity,
            lane,
            half_axes,
            centre,
            fullness,
            treads: false,
            falling_speed: immersion.plunge,
            broadest: ring.map_or(BROADEST, |_| 0.25 * BROADEST),
            fence: ring.and_then(|ring| ring.fence_from(origin)),
        };
        if (immersion.share < 1.0 || immersion.plunge > 0.0)
            && let Some(surface) = water.sample_body(immersion.water, centre.xz())
        {
            wakes.follow(source, surface, water.seconds());
            let orbit = surface.velocity.xz() - surface.flow;
            let hull = MovingHull::new(immersion.wet_part(), surface.flow, orbit, 1.0)
                .filter(|_| ring.is_none());
            let bow = hull.map(|hull| BowWave::of(&hull, origin, water.seconds()));
            wakes.bows.extend(bow.map(|bow| (immersion.water, bow)));
        }
    }
}

fn forget(mut wakes: ResMut<Wakes>, water: WaterQuery) {
    let Wakes { marks, tracks, .. } = &mut *wakes;
    tracks.retain(|_, track| track.seconds == water.seconds());
    marks.retain(|mark| (0.0..mark.lifetime()).contains(&mark.age(water.seconds())));
    marks.drain(..marks.len().saturating_sub(MOST_MARKS));
}

fn drift(mut wakes: ResMut<Wakes>, water: WaterQuery) {
    wakes.marks.iter_mut().for_each(|mark| mark.drift(&water));
}
