//! Draws what moves on the tick between its last two poses.
//!
//! The drawn pose is in `Transform` only while Bevy propagates it for the renderer. At the start of the next frame the
//! true one is propagated again, so neither the game nor the simulation meets it.

use bevy::prelude::*;

use crate::{
    FrameLag, OriginShifted, Shifted, SluiceCorePlugin,
    hierarchy::propagate,
    tick::{TickStage, end_schedule},
};

/// A longer move in one tick, in metres, is a teleport, unless the physics engine made it.
const LONGEST_MOVE: f32 = 1.5;

/// Draws bodies, characters and whatever circuits move between their last two ticks, at the same instant as the sea.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InterpolationPlugin;

impl Plugin for InterpolationPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin);
        let end = end_schedule(app.world());
        let was_drawn = |drawn: Res<IsAnyMoved>| drawn.0;
        app.init_resource::<IsAnyMoved>()
            .add_observer(shift_tracks)
            .add_systems(end, record.in_set(TickStage::End))
            .add_systems(First, propagate().in_set(TruePoseSystems))
            .configure_sets(First, TruePoseSystems.run_if(was_drawn))
            .add_systems(
                PostUpdate,
                (
                    put_in
                        .in_set(InterpolationSystems)
                        .before(TransformSystems::Propagate),
                    take_out
                        .run_if(was_drawn)
                        .after(TransformSystems::Propagate),
                ),
            );
        for require in std::mem::take(&mut app.world_mut().get_resource_or_init::<Movers>().0) {
            require(app);
        }
    }
}

/// In `PostUpdate`, between this set and `TransformSystems::Propagate`, a `Transform` is the pose that is drawn.
/// A camera that follows something goes there, unless it is a child of it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn follow_player() {}
///
/// App::new().add_systems(PostUpdate, follow_player.after(InterpolationSystems).before(TransformSystems::Propagate));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InterpolationSystems;

/// Where every `GlobalTransform` is the true one again, in `First`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TruePoseSystems;

/// With [`InterpolationPlugin`], has this entity drawn between its last two ticks.
///
/// Bodies, characters and whatever circuits move have it already. Add it to what your own systems move on the tick.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn blink((mut pose, mut drawn): (Mut<Transform>, Mut<Interpolated>)) {
///     pose.translation.x += 1.0;
///     drawn.snap();
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[type_path = "bevy_sluice_core"]
pub struct Interpolated {
    #[reflect(ignore, clone)]
    track: Option<Track>,
}

impl Interpolated {
    /// Draws this tick's move as a jump. Only a move of under 1.5 m that a tick makes to something other than a
    /// dynamic body needs it, since any other teleport is noticed.
    pub fn snap(&mut self) {
        self.track = None;
    }

    /// Has this tick's move start here, however long it turns out.
    pub(crate) fn start_at(&mut self, pose: &Transform) {
        self.track = Some(Track {
            is_simulated: true,
            ..Track::at(pose)
        });
    }
}

#[derive(Clone, Copy, Debug)]
struct Track {
    places: [Vec3; 2],
    rotations: [Quat; 2],
    /// Whether the physics engine makes this tick's move.
    is_simulated: bool,
    /// Whether the `Transform` holds a pose between the two.
    is_drawn: bool,
}

impl Track {
    fn at(pose: &Transform) -> Self {
        Self {
            places: [pose.translation; 2],
            rotations: [pose.rotation; 2],
            is_simulated: false,
            is_drawn: false,
        }
    }
}

#[derive(Resource, Default)]
struct IsAnyMoved(bool);

/// What is to be done once the plugin is added, which may be never.
#[derive(Resource, Default)]
struct Movers(Vec<fn(&mut App)>);

/// Runs `add` if the app interpolates, wherever the plugin stands in its list.
pub(crate) fn when_added(app: &mut App, add: fn(&mut App)) {
    match app.world().contains_resource::<IsAnyMoved>() {
        true => add(app),
        false => app.world_mut().get_resource_or_init::<Movers>().0.push(add),
    }
}

/// Has every entity with `C` interpolated, if the app does that.
pub fn interpolate_with<C: Component>(app: &mut App) {
    when_added(app, |app| {
        if app
            .try_register_required_components::<C, Interpolated>()
            .is_err()
        {
            warn!(
                "what was spawned before the plugins were added keeps the rest of its kind from being interpolated"
            );
        }
    });
}

fn shift_tracks(shift: On<OriginShifted>, mut movers: Query<&mut Interpolated, Shifted>) {
    for mut drawn in &mut movers {
        if let Some(track) = &mut drawn.bypass_change_detection().track {
            track.places = track.places.map(|place| place - shift.by);
        }
    }
}

fn record(mut movers: Query<(&Transform, &mut Interpolated)>) {
    for (pose, mut drawn) in &mut movers {
        let (track, mut next) = (&mut drawn.bypass_change_detection().track, Track::at(pose));
        if let Some(last) = track
            && (last.is_simulated
                || last.places[1].distance_squared(pose.translation) < LONGEST_MOVE * LONGEST_MOVE)
        {
            (next.places[0], next.rotations[0]) = (last.places[1], last.rotations[1]);
        }
        *track = Some(next);
    }
}

fn put_in(
    mut movers: Query<(&mut Transform, &mut Interpolated)>,
    lag: Res<FrameLag>,
    mut is_any_moved: ResMut<IsAnyMoved>,
) {
    let (fraction, mut is_any) = (lag.fraction(), false);
    for (mut pose, mut drawn) in &mut movers {
        let Some(track) = &mut drawn.bypass_change_detection().track else {
            continue;
        };
        // What the game has set since the tick is drawn as it is. A mouse may turn what the tick moves, so each goes alone.
        if track.places[1] != pose.translation {
            track.places = [pose.translation; 2];
        }
        if track.rotations[1] != pose.rotation {
            track.rotations = [pose.rotation; 2];
        }
        let ([from, to], [turned_from, turned_to]) = (track.places, track.rotations);
        track.is_drawn = fraction < 1.0 && (from != to || turned_from != turned_to);
        if track.is_drawn {
            (pose.translation, pose.rotation) = (
                from + (to - from) * fraction,
                turned_from.lerp(turned_to, fraction),
            );
            is_any = true;
        }
    }
    is_any_moved.0 = is_any;
}

fn take_out(mut movers: Query<(&mut Transform, &Interpolated)>) {
    for (mut pose, drawn) in &mut movers {
        if let Some(track) = drawn.track.as_ref().filter(|track| track.is_drawn) {
            (pose.translation, pose.rotation) = (track.places[1], track.rotations[1]);
        }
    }
}
