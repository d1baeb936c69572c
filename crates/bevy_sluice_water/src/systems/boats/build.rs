//! Gives each boat its body, once its model has loaded.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{
    ModelPart, Models, Pending, Poses, WarnOnce,
    file::Problem,
    physics::{Engine, Shape},
};

use crate::{Boat, DryHull, Foil, Propeller, model::Lines};

/// What was measured of a [`Boat`]. It appears once the model has loaded.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn warn(boats: Query<(&BoatHull, &Bilge)>) {
///     for (hull, bilge) in &boats {
///         info!("{:.0} % full", 100.0 * bilge.volume / hull.capacity());
///     }
/// }
/// ```
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
pub struct BoatHull(pub(crate) Arc<Lines>);

impl BoatHull {
    /// The length of its waterline, in metres.
    pub fn length(&self) -> f32 {
        2.0 * self.0.waterline.half_size.max_element()
    }

    /// The width of its waterline, in metres.
    pub fn beam(&self) -> f32 {
        2.0 * self.0.waterline.half_size.min_element()
    }

    /// Metres from the waterline up to the lowest part of the rim.
    pub fn freeboard(&self) -> f32 {
        self.0.freeboard
    }

    /// Whether a deck keeps out the water that comes over the rim.
    pub fn is_decked(&self) -> bool {
        self.0.is_decked
    }

    /// Its mass without water or cargo, in kg.
    pub fn mass(&self) -> f32 {
        self.0.mass.mass
    }

    /// Its centre of mass, in metres along its own axes.
    pub fn centre_of_mass(&self) -> Vec3 {
        self.0.mass.centre
    }

    /// The most water that it holds, in m³.
    pub fn capacity(&self) -> f32 {
        self.0.capacity
    }
}

/// The boat and the scale that were last measured, as bits, so that a NaN equals itself.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
#[component(clone_behavior = Ignore)]
pub(super) struct Measured([u32; 4], Option<u32>, Option<bool>);

impl Measured {
    fn new(boat: &Boat, scale: Vec3) -> Self {
        let numbers = scale.extend(boat.draught).to_array().map(f32::to_bits);
        Self(numbers, boat.freeboard.map(f32::to_bits), boat.is_decked)
    }
}

type DesignKey = (Measured, Vec<(AssetId<Mesh>, [u32; 12])>);
type Design<S> = (BoatHull, S, DryHull);

/// A fleet of one model is measured once.
#[derive(Resource)]
pub(super) struct Designs<S: Shape>(HashMap<DesignKey, Design<S>>);

impl<S: Shape> Default for Designs<S> {
    fn default() -> Self {
        Self(default())
    }
}

impl<S: Shape> Designs<S> {
    fn of(
        &mut self,
        boat: &Boat,
        scale: Vec3,
        parts: &[ModelPart],
        models: &Models,
    ) -> Result<Design<S>, Problem> {
        let bits = |(mesh, place): &ModelPart| (*mesh, place.to_cols_array().map(f32::to_bits));
        let key = (Measured::new(boat, scale), parts.iter().map(bits).collect());
        if let Some(design) = self.0.get(&key) {
            return Ok(design.clone());
        }
        let triangles = models.triangles(parts).map_err(Problem::new)?;
        let (lines, shape, mask) = Lines::measure(&triangles, scale, boat)?;
        let design = (BoatHull(Arc::new(lines)), shape, DryHull(Arc::new(mask)));
        self.0.insert(key, design.clone());
        Ok(design)
    }
}

/// It runs once a frame and before each step, since a replay has no frames. Both share one record of changes.
pub(super) fn build_once<E: Engine>(world: &mut World) {
    _ = world.run_system_cached(build::<E>);
}

fn build<E: Engine>(
    mut commands: Commands,
    boats: Query<(
        Entity,
        &Boat,
        &Transform,
        Option<&Measured>,
        Has<Pending<Boat>>,
    )>,
    retried: Query<(), (Without<BoatHull>, Or<(Changed<Children>, Changed<Mesh3d>)>)>,
    fittings: Query<(), Or<(With<Foil>, With<Propeller>, With<E::Body>, With<Boat>)>>,
    (models, poses): (Models, Poses),
    mut designs: ResMut<Designs<E::Shape>>,
) {
    designs
        .0
        .retain(|_, (hull, ..)| Arc::strong_count(&hull.0) > 1);
    for (entity, boat, own, measured, was_pending) in &boats {
        let wanted = Measured::new(boat, own.scale);
        if measured == Some(&wanted) && !was_pending && !retried.contains(entity) {
            continue;
        }
        let parts = models.parts(entity, |branch| fittings.contains(branch));
        if parts.is_none() != was_pending {
            Pending::<Boat>::set(&mut commands, entity, parts.is_none());
        }
        let Some(parts) = parts else {
            continue;
        };
        commands.entity(entity).try_insert(wanted);
        // The entity's own scale is exact, where one from its pose would differ with each turn.
        let whole = poses.of(entity).map_or(own.scale, |pose| pose.scale());
        let scale = if (whole / own.scale).abs_diff_eq(Vec3::ONE, 1e-4) {
            own.scale
        } else {
            whole
        };
        match designs.of(boat, scale, &parts, &models) {
            Ok((hull, shape, dry_hull)) => {
                commands
                    .entity(entity)
                    .queue_silenced(|mut entity: EntityWorldMut| {
                        E::make_body(&mut entity, shape, hull.0.mass);
                        entity.insert((hull, dry_hull));
                    });
            }
            Err(problem) => commands.warn_once(entity, format!("its Boat is left out: {problem}")),
        }
    }
}

pub(super) fn release<E: Engine>(removal: On<Remove, Boat>, mut commands: Commands) {
    commands
        .entity(removal.entity)
        .queue_silenced(|mut entity: EntityWorldMut| {
            if entity.take::<BoatHull>().is_some() {
                E::unmake_body(entity.remove::<DryHull>());
            }
            entity.remove::<(Measured, Pending<Boat>)>();
        });
}
