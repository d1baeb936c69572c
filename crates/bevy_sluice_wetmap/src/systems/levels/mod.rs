//! Carries levels, treads and rain into the model on the tick.

mod members;
mod routing;
mod state;
mod treads;
mod weather;

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    mesh::skinning::SkinnedMesh,
    prelude::*,
};
use bevy_sluice_core::{OriginShifted, SluiceAppExt, WarnOnce};

pub(super) use members::{bind_levels, watch_assets};
pub(crate) use routing::WorldPaints;
pub(super) use routing::route_paints;
pub(super) use state::digest;
pub(super) use treads::press_treads;
#[cfg(feature = "render")]
pub(crate) use weather::SceneryWatch;
pub(crate) use weather::{Puddles, roofs_of};
pub(super) use weather::{follow_scenery, let_it_rain};

use super::{Binding, Liquids, Poses};
use crate::{
    Liquid, Tread, WetBelow, WetCanvas, WetGravity, WetLevel, WetRain, WetSettings,
    model::{FlowConditions, Pose, Rates, Shields, Soak},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<WorldPaints>()
        .init_resource::<WetRain>()
        .init_resource::<Soak>()
        .init_resource::<Puddles>()
        .add_snapshot_part::<state::Part>()
        .add_checkpoint_part("wetmap", state::Levels)
        .add_checkpoint_resource::<WorldPaints>("wetmap")
        .add_checkpoint_resource::<WetRain>("wetmap")
        .add_checkpoint_resource::<Soak>("wetmap")
        .add_checkpoint_component::<Tread>("wetmap")
        .add_checkpoint_component::<WetBelow>("wetmap")
        .add_observer(shift)
        .add_plugins(members::plugin);
}

#[derive(SystemParam)]
pub(super) struct Conditions<'w> {
    settings: Res<'w, WetSettings>,
    gravity: Res<'w, WetGravity>,
    liquids: Res<'w, Liquids>,
}

impl Conditions<'_> {
    fn get(&self) -> FlowConditions<'_> {
        FlowConditions {
            rates: Rates::new(&self.settings),
            liquids: &self.liquids.catalogue,
            down: self.gravity.0.normalize_or_zero(),
            grain: 1.0,
            is_bare: false,
        }
    }

    /// The ticks that a liquid takes to dry.
    fn span_of(&self, liquid: Liquid) -> u16 {
        Rates::new(&self.settings).span_of(self.liquids.catalogue.kind(liquid))
    }
}

pub(super) fn lay_stains(mut levels: Query<&mut WetLevel>, shared: Conditions) {
    let conditions = shared.get();
    for mut level in &mut levels {
        let WetLevel { model, link, .. } = level.bypass_change_detection();
        // A restore runs this too, so an app that has yet to tick goes on as one that has.
        link.water_span = shared.span_of(Liquid::WATER).into();
        if link.liquids != *conditions.liquids {
            link.liquids = conditions.liquids.clone();
        }
        if link.is_loaded {
            model.follow_scenery(&conditions);
        }
    }
}

pub(super) fn tick_levels(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut WetLevel)>,
    (canvases, skins, poses): (
        Query<(Entity, &WetCanvas, &Binding)>,
        Query<(), With<SkinnedMesh>>,
        Poses,
    ),
    shared: Conditions,
) {
    let conditions = shared.get();
    let is_painting = levels
        .iter()
        .any(|(_, level)| !level.queued.is_empty() || level.model.state.stains.is_painting());
    let in_world = (canvases.iter().take_while(|_| is_painting))
        .filter(|(entity, canvas, _)| canvas.is_bound_to(*entity) && !canvas.is_bare);
    // A skin is left out, since posing it costs by its vertices.
    let rigid = in_world
        .flat_map(|(_, canvas, binding)| binding.meshes().zip(&canvas.sheets))
        .filter(|&(mesh, _)| !skins.contains(mesh));
    let mut posed: Vec<_> = rigid
        .map(|(mesh, sheet)| {
            let mut pose = Pose::default();
            poses.update(mesh, &mut pose);
            (sheet, pose)
        })
        .collect();
    let meshes: Vec<_> = posed
        .iter_mut()
        .filter_map(|(sheet, pose)| sheet.placed_in(pose))
        .collect();
    for (entity, mut level) in &mut levels {
        let WetLevel {
            budget_bytes,
            queued,
            model,
            link,
            ..
        } = level.bypass_change_detection();
        let mut skip = |cause: &dyn std::fmt::Display| {
            commands.warn_once(entity, format!("a Paint was skipped: {cause}"))
        };
        link.warning.take().inspect(|fault| skip(fault));
        if !link.is_loaded {
            continue;
        }
        let shields = Shields {
            meshes: &meshes,
            origin: link.origin,
        };
        let can_land = |paint: &mut crate::Paint| {
            !shared.liquids.are_loading || conditions.liquids.contains(paint.liquid)
        };
        for mut paint in queued.extract_if(.., can_land) {
            paint.shape.shift(link.origin);
            if let Err(problem) = conditions.liquids.check(paint.liquid) {
                skip(&problem);
            } else if let Some(fault) = paint.fault().or_else(|| {
                model
                    .paint(paint, *budget_bytes, shields, &conditions)
                    .err()
            }) {
                skip(&fault);
            }
        }
        model.tick(*budget_bytes, shields, &conditions);
    }
}

fn shift(
    shift: On<OriginShifted>,
    mut levels: Query<&mut WetLevel, Allow<Disabled>>,
    mut treads: Query<&mut Tread, Allow<Disabled>>,
    mut paints: ResMut<WorldPaints>,
) {
    paints
        .0
        .iter_mut()
        .for_each(|paint| paint.shape.shift(shift.by));
    for mut level in &mut levels {
        level.link.origin -= shift.by;
        level
            .queued
            .iter_mut()
            .for_each(|paint| paint.shape.shift(shift.by));
    }
    for mut tread in &mut treads {
        tread.last = tread.last.map(|last| last - shift.by);
    }
}
