//! What enters water is wet as far as the water reached, and its stains wash off.

use bevy::{math::Vec3Swizzles, prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{SluiceAppExt, SluiceSystems, SluiceTick, SluiceTickSystems, Timeline};
use bevy_sluice_water::{Immersion, WaterBody, WaterProfile, WaterQuery};
use bevy_sluice_wetmap::{Paint, WetCanvas};

use crate::{Bridge, Bridges};

/// A dip costs by the texel, and a tenth of a second hides no wave.
const TICKS_BETWEEN_DIPS: u64 = 6;

/// Water runs from about 62, so this leaves some to drip.
const FILM: u8 = 96;

/// Over a body of more m³ than this, one wave's slope does not hold.
const SMALL_VOLUME: f32 = 2.0;

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let is_on = |bridges: Res<Bridges>| bridges.is_on(Bridge::WaterWetmap);
    app.add_systems(
        schedule,
        dip.run_if(is_on)
            .after(SluiceSystems::Physics)
            .before(SluiceSystems::Surfaces)
            .in_set(SluiceTickSystems),
    );
}

fn dip(
    bodies: Query<(Entity, Ref<Immersion>)>,
    children: Query<&Children>,
    mut canvases: Query<&mut WetCanvas>,
    (water, waters, profiles): (WaterQuery, Query<&WaterBody>, Res<Assets<WaterProfile>>),
    transforms: TransformHelper,
    (tick, timeline): (Res<SluiceTick>, Res<Timeline>),
) {
    // After a snapshot, what counts as new in the water depends on the app's past.
    let has_entered = |immersion: &Ref<Immersion>| immersion.is_added() && !timeline.is_resuming();
    let is_molten = |body: &WaterBody| {
        let own = body
            .profile
            .as_ref()
            .and_then(|handle| profiles.get(handle));
        own.map_or_else(|| body.kind.profile().molten, |profile| profile.molten)
    };
    for (entity, immersion) in bodies.iter().filter(|(_, immersion)| {
        has_entered(immersion) || tick.0.is_multiple_of(TICKS_BETWEEN_DIPS)
    }) {
        let place = transforms
            .compute_global_transform(entity)
            .unwrap_or_default()
            .translation();
        let Some(surface) = water
            .sample_body(immersion.water, place.xz())
            .filter(|_| !waters.get(immersion.water).is_ok_and(is_molten))
        else {
            continue;
        };
        let up = Dir3::new(surface.normal)
            .ok()
            .filter(|_| immersion.volume < SMALL_VOLUME)
            .unwrap_or(Dir3::Y);
        let mut parts = canvases
            .iter_many_mut(std::iter::once(entity).chain(children.iter_descendants(entity)));
        while let Some(mut canvas) = parts.fetch_next() {
            canvas.paint(Paint::dip(place.with_y(surface.height), up).with_amount(FILM));
        }
    }
}
