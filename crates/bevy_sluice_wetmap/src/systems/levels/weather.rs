//! Lets rain soak the world, and has it and standing water wash stains away.

use std::sync::{Mutex, PoisonError};

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::SluiceTick;

use super::Conditions;
use crate::{
    Liquid, WetBelow, WetCanvas, WetLevel, WetRain,
    model::{Bounds, HOLLOW_CELL, HOLLOW_SIDE, Hollows, Revision, Roofs, Soak, ground_washing},
    systems::{Binding, Poses, tick::pose_sheets},
};

/// The ticks between two washes of a canvas.
const WASH_PERIOD: u32 = 32;

/// The blocks of hollows that are kept. That is a square of half a kilometre.
const KEPT_BLOCKS: usize = 1024;

pub(crate) fn roofs_of<'a>(levels: impl IntoIterator<Item = &'a WetLevel>) -> Roofs<'a> {
    Roofs(
        levels
            .into_iter()
            .map(|level| (&level.model.scenery, level.link.origin))
            .collect(),
    )
}

/// Tells where the levels have changed since it last looked.
#[derive(Default)]
pub(crate) struct SceneryWatch(EntityHashMap<(Revision, Vec3)>);

impl SceneryWatch {
    /// A function for whether anything has changed in a box of the world. It is `None` if nothing has anywhere.
    pub fn look(
        &mut self,
        levels: &Query<(Entity, &WetLevel)>,
    ) -> Option<impl Fn(Bounds) -> bool + use<>> {
        let (mut old, mut changes, mut is_all) = (std::mem::take(&mut self.0), Vec::new(), false);
        for (entity, level) in levels {
            let (scenery, origin) = (&level.model.scenery, level.link.origin);
            self.0.insert(entity, (scenery.revision(), origin));
            match old.remove(&entity) {
                Some(seen) if seen == (scenery.revision(), origin) => {}
                Some((seen, place)) if place == origin => {
                    changes.push((scenery.changed_since(seen), Vec3A::from(origin)))
                }
                _ => is_all = true,
            }
        }
        is_all |= !old.is_empty();
        (is_all || !changes.is_empty()).then_some(move |Bounds { low, high }| {
            is_all
                || changes.iter().any(|(has_changed, origin)| {
                    has_changed(Bounds {
                        low: low - *origin,
                        high: high - *origin,
                    })
                })
        })
    }
}

/// The hollows of the blocks that have been asked about.
#[derive(Resource, Default)]
pub(crate) struct Puddles {
    blocks: Mutex<HashMap<IVec2, Hollows>>,
    watch: SceneryWatch,
}

impl Puddles {
    /// All that a block's hollows depend on.
    pub fn bounds_of(block: IVec2) -> Bounds {
        let side = HOLLOW_SIDE as f32 * HOLLOW_CELL;
        let [low, high] =
            [block.as_vec2() - 0.5, block.as_vec2() + 1.5].map(|corner| corner * side);
        Bounds::of([vec3(low.x, -1e9, low.y), vec3(high.x, 1e9, high.y)])
    }

    pub fn read<T>(&self, roofs: &Roofs, block: IVec2, read: impl FnOnce(&Hollows) -> T) -> T {
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        if blocks.len() > KEPT_BLOCKS {
            blocks.clear();
        }
        read(
            blocks
                .entry(block)
                .or_insert_with(|| Hollows::survey(roofs, block)),
        )
    }
}

pub(in crate::systems) fn follow_scenery(
    levels: Query<(Entity, &WetLevel)>,
    mut puddles: ResMut<Puddles>,
) {
    let Puddles { blocks, watch } = &mut *puddles;
    if let Some(has_changed) = watch.look(&levels) {
        (blocks.get_mut().unwrap_or_else(PoisonError::into_inner))
            .retain(|&block, _| !has_changed(Puddles::bounds_of(block)));
    }
}

pub(in crate::systems) fn let_it_rain(
    mut commands: Commands,
    (mut rain, mut soak): (ResMut<WetRain>, ResMut<Soak>),
    mut levels: Query<(Entity, &mut WetLevel)>,
    mut canvases: Query<(Entity, &mut WetCanvas, &Binding, Option<&WetBelow>)>,
    (hulls, places, poses): (Query<(), With<WetBelow>>, bevy_sluice_core::Poses, Poses),
    (shared, tick): (Conditions, Res<SluiceTick>),
) {
    let clamped = rain.clamped();
    if rain.set_if_neq(clamped) {
        warn_once!(
            "WetRain was clamped: its intensity is from 0 to 200 mm an hour, and the length of its slant up to 3"
        );
    }
    let intensity = rain.intensity;
    soak.tick(intensity, rain.slant, shared.span_of(Liquid::WATER).into());

    let washes: Vec<_> = (levels
        .iter()
        .filter(|(_, level)| level.link.is_loaded && level.model.may_weather(intensity)))
    .map(|(entity, level)| {
        let roofs = roofs_of(levels.iter().map(|(_, level)| level));
        let is_open =
            |point: Vec3, normal: Vec3| roofs.is_open(&soak, point + level.link.origin, normal);
        (entity, level.model.washes(intensity, is_open))
    })
    .collect();
    for (entity, washes) in washes {
        if let Ok((_, mut level)) = levels.get_mut(entity) {
            level
                .bypass_change_detection()
                .model
                .wash(washes, &shared.get());
        }
    }

    let clock = tick.0 as u32;
    if !clock.is_multiple_of(WASH_PERIOD) || (intensity == 0.0 && hulls.is_empty()) {
        return;
    }
    let roofs = roofs_of(levels.iter().map(|(_, level)| level));
    let [by_rain, by_water] = ground_washing(intensity, clock, WASH_PERIOD);
    for (entity, mut canvas, binding, below) in &mut canvases {
        if canvas.ledger().is_clean()
            || canvas.is_bare
            || !canvas.is_bound_to(entity)
            || (by_rain == 0 && below.is_none())
        {
            continue;
        }
        let line = (below.zip(places.of(entity)))
            .map_or(f32::MIN, |(below, pose)| pose.translation().y + below.0);
        pose_sheets(&mut commands, &mut canvas, binding, &poses);
        for sheet in canvas
            .sheets
            .iter_mut()
            .filter(|sheet| !sheet.grid.ledger().is_clean())
        {
            // One ray from its top stands for the whole mesh.
            let top = sheet
                .bounds_in(&sheet.pose)
                .map(|bounds| Vec3::from(bounds.min.midpoint(bounds.max)).with_y(bounds.max.y));
            let by_rain = if top.is_some_and(|top| roofs.is_open(&soak, top, Vec3::Y)) {
                by_rain
            } else {
                0
            };
            sheet.wash(|point, normal| match point.y < line {
                true => by_water,
                false => (f32::from(by_rain) * soak.exposure(normal)).round() as u8,
            });
        }
    }
}
