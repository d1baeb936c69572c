//! With `--capture`, a page does what a capture does: it runs the ticks unseen, and then draws with time standing still.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    time::{TimeSystems, TimeUpdateStrategy},
};
use bevy_sluice::prelude::*;
use sluice_examples::{Flags, Loaded};

pub fn plugin(app: &mut App) {
    app.add_systems(First, step.before(TimeSystems));
}

fn step(
    (flags, tick, loaded): (Res<Flags>, Res<SluiceTick>, Option<Res<Loaded>>),
    mut pace: ResMut<TimeUpdateStrategy>,
    mut cameras: Query<(&mut Camera, &RenderTarget)>,
) {
    let is_over = tick.0 >= flags.ticks.into();
    *pace = TimeUpdateStrategy::FixedTimesteps((loaded.is_some() && !is_over).into());
    for (mut camera, target) in &mut cameras {
        if matches!(target, RenderTarget::Window(_)) {
            camera.is_active = is_over;
        }
    }
}
