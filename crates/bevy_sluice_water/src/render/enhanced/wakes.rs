//! Where each swimmer has been, for its wake and its rings.

use std::collections::VecDeque;

use bevy::{
    math::Vec3Swizzles, prelude::*, render::render_resource::ShaderType,
    transform::helper::TransformHelper,
};
use bevy_sluice_core::{SluiceSystems, WarnOnce};

use super::super::features::Tier;
use crate::{Swimmer, WaterLane, WaterQuery, systems::SeaState};

/// The swimmer's present place and the marks behind it, as `wakes.wgsl` has them.
const MARKS: usize = 12;
const LIFETIME_S: f32 = 4.0;
const RING_SPEED: f32 = 0.55;

/// Seconds between marks. A swimmer that treads leaves fewer, so that its rings stand apart.
const MOVING_INTERVAL_S: f64 = 0.4;
const TREADING_INTERVAL_S: f64 = 0.9;
const TREADING_SPEED: f32 = 0.25;

/// A faster move is a teleport, which leaves no wake.
const FASTEST_SWIMMER: f32 = 60.0;

#[derive(Clone, Copy, Default)]
struct Mark {
    place: Vec2,
    seconds: f64,
    speed: f32,
}

#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Trail {
    /// The body that the marks lie on.
    pub body: Option<Entity>,
    radius: f32,
    /// Where it is now, or where it left the water.
    head: Mark,
    /// Newest first.
    marks: VecDeque<Mark>,
}

#[derive(ShaderType, Clone, Default)]
pub(super) struct WakeUniform {
    swimmer: Vec4,
    marks: [Vec4; MARKS],
}

impl Trail {
    pub fn distance_to(&self, place: Vec2) -> f32 {
        self.head.place.distance(place)
    }

    pub fn uniform(&self, eye: Vec2, seconds: f64) -> WakeUniform {
        let oldest = self.marks.back().unwrap_or(&self.head);
        let mut marks = [Vec4::from((oldest.place - eye, LIFETIME_S, 0.0)); MARKS];
        for (slot, mark) in marks
            .iter_mut()
            .zip(std::iter::once(&self.head).chain(&self.marks))
        {
            *slot = (
                mark.place - eye,
                (seconds - mark.seconds).max(0.0) as f32,
                mark.speed,
            )
                .into();
        }
        let furthest = self
            .marks
            .iter()
            .map(|mark| self.distance_to(mark.place))
            .fold(0.0, f32::max);
        let reach = furthest + 3.5 * self.radius + RING_SPEED * LIFETIME_S + 0.5;
        WakeUniform {
            swimmer: (self.head.place - eye, self.radius, reach).into(),
            marks,
        }
    }

    fn swim(&mut self, body: Entity, place: Vec2, seconds: f64) {
        let step = (seconds - self.head.seconds) as f32;
        let speed = place.distance(self.head.place) / step;
        if self.body == Some(body) && (0.0..FASTEST_SWIMMER).contains(&speed) && step < 0.5 {
            self.head.speed += (speed - self.head.speed) * (6.0 * step).min(1.0);
        } else {
            *self = Self {
                body: Some(body),
                radius: self.radius,
                ..default()
            };
        }
        (self.head.place, self.head.seconds) = (place, seconds);
        let interval = if self.head.speed < TREADING_SPEED {
            TREADING_INTERVAL_S
        } else {
            MOVING_INTERVAL_S
        };
        if self
            .marks
            .front()
            .is_none_or(|newest| seconds - newest.seconds >= interval)
        {
            self.marks.truncate(MARKS - 2);
            self.marks.push_front(self.head);
        }
    }
}

pub(super) fn add_systems(app: &mut App) {
    app.add_systems(FixedUpdate, follow_swimmers.after(SluiceSystems::Surfaces))
        .add_observer(|removal: On<Remove, Swimmer>, mut commands: Commands| {
            _ = commands.entity(removal.entity).try_remove::<Trail>()
        });
}

fn follow_swimmers(
    mut commands: Commands,
    mut swimmers: Query<(Entity, &Swimmer, Option<&mut Trail>)>,
    transforms: TransformHelper,
    water: WaterQuery,
    sea: Res<SeaState>,
    tier: Tier,
) {
    let is_drawn = tier.lanes().has(WaterLane::Swimmers);
    for (entity, swimmer, trail) in &mut swimmers {
        let Some(mut trail) = trail else {
            commands.entity(entity).try_insert(Trail::default());
            continue;
        };
        if !(0.0..=100.0).contains(&swimmer.radius) {
            commands.warn_once(
                entity,
                "its Swimmer leaves no wake: the radius must be from 0 to 100 m",
            );
            continue;
        }
        trail.radius = swimmer.radius;
        let place = transforms
            .compute_global_transform(entity)
            .map(|pose| pose.translation())
            .ok()
            .filter(|_| is_drawn);
        match place.and_then(|place| Some((place, water.swimming(swimmer, place)?))) {
            Some((place, sample)) => trail.swim(sample.body, place.xz(), sea.seconds),
            None if (sea.seconds - trail.head.seconds).abs() > LIFETIME_S.into() => {
                trail.body = None
            }
            None => {}
        }
    }
}
