//! Ticks the canvases.

use bevy::{
    ecs::{batching::BatchingStrategy, entity::EntityHashSet},
    prelude::*,
    tasks::ComputeTaskPool,
};
use bevy_sluice_core::WarnOnce;

use super::{Binding, Poses, liquids::Liquids};
use crate::{Absorbency, WetCanvas, WetGravity, WetSettings};

/// The wet strips, of 32 texels, from which threads save more than they cost: about a tenth of a millisecond's work.
const STRIPS_WORTH_THREADS: usize = 1024;

pub(super) fn clamp_settings(mut settings: ResMut<WetSettings>, mut has_warned: Local<bool>) {
    let clamped = settings.clamped();
    if settings.set_if_neq(clamped) && !std::mem::replace(&mut *has_warned, true) {
        warn!(
            "WetSettings was clamped: rates, absorbency and humidity are from 0 to 1, and dry_ticks from 1 to 65535"
        );
    }
}

pub(super) fn check_values(
    mut commands: Commands,
    absorbencies: Query<(Entity, &Absorbency), Changed<Absorbency>>,
    gravity: Res<WetGravity>,
    mut has_warned: Local<bool>,
) {
    for (entity, _) in absorbencies
        .iter()
        .filter(|(_, own)| !(0.0..=1.0).contains(&own.0))
    {
        commands.warn_once(entity, "its Absorbency was clamped: it is from 0 to 1");
    }
    if !gravity.0.is_finite() && !std::mem::replace(&mut *has_warned, true) {
        warn!("WetGravity is not finite, so no liquid runs or falls");
    }
}

pub(super) fn pose_sheets(
    commands: &mut Commands,
    canvas: &mut WetCanvas,
    binding: &Binding,
    poses: &Poses,
) {
    for (mesh, sheet) in binding.meshes().zip(&mut canvas.sheets) {
        poses.update(mesh, &mut sheet.pose);
        let is_usable = sheet.bounds_in(&sheet.pose).is_some();
        if std::mem::replace(&mut sheet.is_usable, is_usable) && !is_usable {
            commands.warn_once(mesh, "it takes no paint and nothing runs on it while its scale is zero, its transform is not finite, or it is over 100,000 km across");
        }
    }
}

pub(super) fn tick_canvases(
    mut commands: Commands,
    mut canvases: Query<(Entity, &mut WetCanvas, &Binding)>,
    absorbencies: Query<&Absorbency>,
    poses: Poses,
    (settings, gravity, liquids): (Res<WetSettings>, Res<WetGravity>, Res<Liquids>),
    mut busy: Local<EntityHashSet>,
) {
    let down = gravity.0.normalize_or_zero();
    let mut wet_strips = 0;
    for (entity, mut canvas, binding) in &mut canvases {
        let canvas = canvas.bypass_change_detection();
        // A game may paint and tick a manual canvas at any time, so it always needs its pose.
        if !canvas.is_bound_to(entity) || !(canvas.is_manual || canvas.is_active()) {
            continue;
        }
        pose_sheets(&mut commands, canvas, binding, &poses);
        (canvas.link.down, canvas.link.are_liquids_loading) = (down, liquids.are_loading);
        if canvas.link.liquids != liquids.catalogue {
            canvas.link.liquids = liquids.catalogue.clone();
        }
        if !canvas.is_manual {
            busy.insert(entity);
            wet_strips += canvas
                .sheets
                .iter()
                .map(|sheet| sheet.grid.wet_strip_count())
                .sum::<usize>();
        }
    }

    let tick = |(entity, mut canvas, _): (Entity, Mut<WetCanvas>, &Binding)| {
        canvas.tick(&settings.with_own(absorbencies.get(entity).ok()))
    };
    if busy.len() > 1
        && wet_strips >= STRIPS_WORTH_THREADS
        && ComputeTaskPool::get().thread_num() > 1
    {
        canvases
            .par_iter_many_unique_mut(&*busy)
            .batching_strategy(BatchingStrategy::new().batches_per_thread(4))
            .for_each(tick);
    } else {
        canvases.iter_many_unique_mut(&*busy).for_each(tick);
    }
    busy.clear();
}
