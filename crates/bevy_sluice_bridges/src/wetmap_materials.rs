//! A wet patch is slippery where it lies, and a surface's porosity sets what it soaks up.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{
    Reversible, ReversibleCommands, SluiceAppExt, SluiceSystems, SluiceTickSystems, Timeline,
    file::Problem, physics::Engine, sluice_ready, while_any,
};
use bevy_sluice_materials::{ContactModifier, LibrarySurface, Surface, SurfaceQuery};
use bevy_sluice_wetmap::{Absorbency, Liquid, WetCanvas, WetLevel, WetQuery};

use crate::{Bridge, Bridges, contacts::TouchPoints};

/// How far a collider's surface may lie from its canvas's, in metres.
const REACH_M: f32 = 0.1;

/// From this amount a film is as slippery as it gets.
const FULL_FILM: f32 = 24.0;

/// Grip changes in steps, since each change wakes the bodies on it.
const GRIP_STEPS: f32 = 40.0;

type Stainable = Or<(With<WetCanvas>, With<WetLevel>)>;

/// Marks an `Absorbency` as the surface's, and not the game's own.
#[derive(Component, Clone)]
struct Porous;

/// The entity of each wet pair's modifier.
#[derive(Resource, Clone, Default)]
struct Films(BTreeMap<[Entity; 2], Entity>);

pub(crate) fn plugin<E: Engine>(app: &mut App) {
    let schedule = app.tick_schedule();
    app.init_resource::<Films>()
        .add_checkpoint_resource::<Films>("bodies")
        .add_systems(
            schedule,
            (
                check_grips.run_if(sluice_ready),
                (follow_porosity, lubricate::<E>)
                    .chain()
                    .run_if(while_any::<Stainable>),
            )
                .chain()
                .after(SluiceSystems::Forces)
                .before(SluiceSystems::Physics)
                .in_set(SluiceTickSystems),
        );
}

fn check_grips(bridges: Res<Bridges>, wet: WetQuery, mut checked: Local<BTreeSet<String>>) {
    for name in bridges.grips.keys().take_while(|_| bridges.is_changed()) {
        if checked.insert(name.clone()) && !wet.liquids().any(|liquid| liquid.name() == name) {
            let known: Vec<_> = wet.liquids().collect();
            warn!(
                "a grip of the bridges has no effect: {}",
                Problem::unknown("liquid", name, known.iter().map(Liquid::name))
            );
        }
    }
}

fn follow_porosity(
    mut commands: Commands,
    canvases: Query<
        (Entity, Option<&Surface>, Option<&Absorbency>, Has<Porous>),
        Or<(With<Surface>, With<Porous>)>,
    >,
    (owners, levels, parents): (
        Query<(), Stainable>,
        Query<(), With<WetLevel>>,
        Query<&ChildOf>,
    ),
    surfaces: SurfaceQuery,
    bridges: Res<Bridges>,
) {
    let has_levels = !levels.is_empty();
    let is_in_level = |entity| {
        has_levels
            && parents
                .iter_ancestors(entity)
                .any(|above| levels.contains(above))
    };
    for (entity, surface, present, is_ours) in canvases
        .iter()
        .filter(|&(entity, ..)| owners.contains(entity) || is_in_level(entity))
    {
        let surface = surface.filter(|_| bridges.is_on(Bridge::WetmapMaterials));
        // By its collider first, which also knows a surface that came by its handle.
        let known = surface.and_then(|surface| {
            let own = surfaces
                .at(entity, Vec3::ZERO)
                .and_then(|at| at.surface.as_ref());
            own.filter(|own| own.name() == surface.name())
                .or(surfaces.named(surface.name()))
        });
        match known.and_then(LibrarySurface::porosity).map(Absorbency) {
            wanted if wanted.as_ref() == present || (present.is_some() && !is_ours) => {}
            Some(wanted) => _ = commands.entity(entity).try_insert((wanted, Porous)),
            None => _ = commands.entity(entity).try_remove::<(Absorbency, Porous)>(),
        }
    }
}

/// A contact patch has one friction, so each wet pair gets one modifier, with the mean grip of its points.
fn lubricate<E: Engine>(
    mut commands: Commands,
    (canvases, query): (Query<Entity, Stainable>, WetQuery),
    (children, mut contacts): (Query<&Children>, TouchPoints<E>),
    mut modifiers: Query<&mut ContactModifier>,
    (bridges, timeline): (Res<Bridges>, Res<Timeline>),
    (mut films, mut grips, mut sums): (
        ResMut<Films>,
        Local<HashMap<[Entity; 2], f32>>,
        Local<EntityHashMap<Vec2>>,
    ),
) {
    // After a snapshot, the contacts are still those from before it.
    let is_on = bridges.is_on(Bridge::WetmapMaterials) && !timeline.is_resuming();
    let (films, wet) = (&mut films.0, query.index());
    contacts.gather();
    for canvas in canvases
        .iter()
        .filter(|&canvas| is_on && query.may_be_wet(canvas))
    {
        for collider in std::iter::once(canvas).chain(children.iter_descendants(canvas)) {
            contacts.visit(collider, |other, point| {
                let texel = wet
                    .at(canvas, point, REACH_M)
                    .map(|hit| hit.texel)
                    .unwrap_or_default();
                let grip = texel.liquid.map_or(1.0, |liquid| {
                    1.0.lerp(
                        bridges.grip(liquid.name()),
                        (f32::from(texel.wet) / FULL_FILM).min(1.0),
                    )
                });
                *sums.entry(other).or_default() += vec2(grip, 1.0);
            });
            for (other, sum) in sums.drain() {
                let grip = (sum.x / sum.y * GRIP_STEPS).round() / GRIP_STEPS;
                if grip != 1.0 {
                    // Two wet faces share one film.
                    let least = grips
                        .entry([collider.min(other), collider.max(other)])
                        .or_insert(grip);
                    *least = least.min(grip);
                }
            }
        }
    }

    films.retain(
        |pair, &mut film| match (grips.remove(pair), modifiers.get_mut(film)) {
            (Some(grip), Ok(mut modifier)) => {
                modifier.friction_scale = grip;
                true
            }
            _ => {
                commands.entity(film).despawn_reversibly();
                false
            }
        },
    );
    let mut new: Vec<_> = grips.drain().collect();
    new.sort_unstable_by_key(|&(pair, _)| pair);
    for (pair, grip) in new {
        let modifier = ContactModifier::on(pair[0])
            .with_against(pair[1])
            .with_friction_scale(grip);
        films.insert(
            pair,
            commands
                .spawn((Name::new("film"), modifier, Reversible))
                .id(),
        );
    }
}
