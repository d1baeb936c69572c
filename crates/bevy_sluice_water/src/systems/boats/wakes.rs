//! Leaves the simulated wakes.

use bevy::prelude::*;
use bevy_sluice_core::WarnOnce;

use crate::{
    Immersion, SimulatedWake,
    model::wakes::{Maker, MovingHull},
    systems::{Surfaces, Trails},
};

pub(super) fn follow(
    mut commands: Commands,
    makers: Query<(Entity, &SimulatedWake, &Immersion)>,
    surfaces: Surfaces,
    mut trails: ResMut<Trails>,
) {
    let seconds = surfaces.sea.seconds;
    for (entity, wake, immersion) in &makers {
        if let Err(problem) = wake.check() {
            commands.warn_once(entity, format!("its SimulatedWake is left out: {problem}"));
        } else if let Some(surface) = surfaces
            .of(immersion.water)
            .filter(|_| immersion.within.is_none())
        {
            let point = surface.point_at(immersion.bounds.translation.xz(), seconds);
            if let Some(hull) = MovingHull::new(
                immersion.wet_part(),
                point.flow.xz(),
                point.velocity.xz(),
                wake.scale,
            ) {
                trails.follow(
                    (immersion.water, Maker::Body(entity)),
                    &hull,
                    surface,
                    seconds,
                );
            }
        }
    }
    trails.settle(seconds, |water| surfaces.state_of(water).is_some());
}
