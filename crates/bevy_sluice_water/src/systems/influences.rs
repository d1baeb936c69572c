//! Lays each zone, and each body that blends, over the bodies that it reaches.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{Poses, WarnOnce, spatial::box_over};

use super::{BodyPlaces, BodyState};
use crate::{
    FlowEdge, FlowingWater, WaterBlend, WaveZone,
    model::{
        Bounded, Footprint, Influences, Lattice, Mouth, Scattered, Shared, WaterSurface, Zone,
    },
};

/// Flowing water with an open edge calms the sea this far round it, unless it has a blend of its own.
const FLOWING_BLEND: WaterBlend = WaterBlend(30.0);

fn is_same<T>(one: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
    one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
}

/// The zones as they were last placed, which all bodies share.
#[derive(Resource, Default)]
pub(super) struct Zones(Option<Arc<Scattered<Zone>>>);

pub(super) fn place_zones(
    mut commands: Commands,
    authored: Query<(Entity, &WaveZone)>,
    mut bodies: Query<&mut BodyState>,
    poses: Poses,
    mut zones: ResMut<Zones>,
) {
    let placed = authored.iter().filter_map(|(entity, zone)| {
        let pose = poses.of(entity)?.affine();
        let problem = zone.check().err().map(|problem| problem.to_string());
        if let Some(cause) = problem
            .or_else(|| (!pose.is_finite()).then(|| "its transform is not finite".to_owned()))
        {
            commands.warn_once(entity, format!("its WaveZone is left out: {cause}"));
            return None;
        }
        Some(Zone {
            centre: pose.translation.xz(),
            axis: pose.x_axis.xz().normalize_or(Vec2::X),
            half_size: zone.size / 2.0,
            radius: zone.radius,
            fade: zone.fade,
            scale: zone.scale,
        })
    });
    zones.0 = Scattered::new(placed.collect(), zones.0.as_ref());
    let growths = zones
        .0
        .iter()
        .flat_map(|zones| &zones.list)
        .map(|zone| zone.scale.max(1.0));
    let most_growth = growths.product::<f32>().min(Influences::MAX_SCALE) - 1.0;
    for mut state in &mut bodies {
        if state
            .surface()
            .is_some_and(|surface| !is_same(&surface.influences.zones, &zones.0))
        {
            state.edit_surface(|surface| {
                (surface.influences.zones, surface.influences.most_growth) =
                    (zones.0.clone(), most_growth);
            });
        }
    }
}

/// What a mouth's lattice is made from.
#[derive(PartialEq)]
struct FieldKey {
    bounds: Option<Rect>,
    shape: Option<Shared<Lattice>>,
    distance: f32,
}

#[derive(Resource, Default)]
pub(super) struct MouthFields(EntityHashMap<(FieldKey, Shared<Lattice>)>);

impl MouthFields {
    fn of(
        &mut self,
        body: Entity,
        footprint: &Footprint,
        distance: f32,
    ) -> Option<Shared<Lattice>> {
        let key = FieldKey {
            bounds: footprint.bounds(),
            shape: footprint.lattice().cloned().map(Shared),
            distance,
        };
        if self.0.get(&body).is_none_or(|(old, _)| *old != key) {
            self.0.insert(
                body,
                (key, Shared(Arc::new(Mouth::field(footprint, distance)?))),
            );
        }
        Some(self.0[&body].1.clone())
    }
}

fn square_metres(surface: &WaterSurface) -> f32 {
    surface
        .world_bounds()
        .map_or(f32::INFINITY, |bounds| bounds.size().element_product())
}

pub(super) fn place_mouths(
    mut commands: Commands,
    blends: Query<(Entity, AnyOf<(&WaterBlend, &FlowingWater)>)>,
    mut bodies: Query<(Entity, &mut BodyState)>,
    places: Res<BodyPlaces>,
    mut fields: ResMut<MouthFields>,
) {
    fields.0.retain(|&body, _| blends.contains(body));
    let surface_of = |body| bodies.get(body).ok()?.1.surface();
    let mut mouths = EntityHashMap::<Vec<Mouth>>::new();
    for (body, (blend, flowing)) in &blends {
        let is_open = |water: &FlowingWater| water.edges.to_array().contains(&FlowEdge::Open);
        let Some(blend) = blend.or(flowing.is_some_and(is_open).then_some(&FLOWING_BLEND)) else {
            continue;
        };
        if let Err(problem) = blend.check() {
            commands.warn_once(body, format!("its WaterBlend is left out: {problem}"));
            continue;
        }
        let Some(surface) = surface_of(body) else {
            continue;
        };
        // It is rounded, so that a body which only turns keeps its lattice.
        let scale = surface
            .placement
            .world_from_local
            .determinant()
            .abs()
            .sqrt();
        let distance = f32::from_bits(((blend.0 / scale).to_bits() + 0x800) & !0xfff);
        let Some(field) = fields.of(body, &surface.footprint, distance) else {
            commands.warn_once(
                body,
                "its WaterBlend is left out: put it on the smaller body, and not on a sea",
            );
            continue;
        };
        let mouth = Mouth {
            field,
            lowest: surface.level_range()[0],
            placement: surface.placement,
            flow: surface.flow,
            colour: surface.profile.colour,
            extinction: surface.profile.extinction,
            wave_energy: surface.profile.wave_energy,
        };
        let takes_it = |other: &Arc<WaterSurface>| {
            square_metres(other) > square_metres(surface)
                && other.profile.molten == surface.profile.molten
                && other.field.is_none()
                && (flowing.is_none() || matches!(other.footprint, Footprint::Sea))
        };
        places.0.touching(box_over(mouth.bounds()), |other| {
            if let Some(larger) = surface_of(other).filter(|larger| takes_it(larger)) {
                let mut mouth = mouth.clone();
                // Flowing water comes down to the sea by itself.
                if flowing.is_some() {
                    let level = larger.placement.origin.y;
                    (mouth.placement.origin.y, mouth.placement.height_scale) = (level, 0.0);
                    (mouth.lowest, mouth.flow) = (level, Vec2::ZERO);
                }
                mouths.entry(other).or_default().push(mouth);
            }
        });
    }
    for (body, mut state) in &mut bodies {
        let old = state
            .surface()
            .and_then(|surface| surface.influences.mouths.clone());
        let new = Scattered::new(mouths.remove(&body).unwrap_or_default(), old.as_ref());
        if !is_same(&old, &new) {
            state.edit_surface(|surface| surface.influences.mouths = new);
        }
    }
}
