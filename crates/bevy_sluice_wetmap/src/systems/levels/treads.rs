//! Presses treads on the ground under them.

use bevy::prelude::*;
use bevy_sluice_core::WarnOnce;

use super::Conditions;
use crate::{
    Liquid, Tread, WetCanvas, WetLevel, WetQuery,
    model::{Load, Press, Print, Search},
    systems::{Binding, Poses, tick::pose_sheets},
};

pub(in crate::systems) fn press_treads(
    mut commands: Commands,
    mut treads: Query<(Entity, &mut Tread)>,
    mut surfaces: ParamSet<(
        WetQuery,
        Query<(&mut WetCanvas, &Binding)>,
        Query<&mut WetLevel>,
    )>,
    (parents, places, poses): (Query<&ChildOf>, bevy_sluice_core::Poses, Poses),
    shared: Conditions,
) {
    let conditions = shared.get();
    let down = conditions.down.normalize_or(Vec3::NEG_Y);
    let mut steps: Vec<(Entity, Entity, Print)> = Vec::new();
    let query = surfaces.p0();
    let index = query.index();
    for (entity, mut tread) in &mut treads {
        let Some(pose) = places
            .of(entity)
            .filter(|pose| tread.is_usable() && pose.affine().is_finite())
        else {
            commands.warn_once(entity, "its Tread leaves no prints: its transform must be finite, and its width from 5 mm to 10 m");
            continue;
        };
        tread.load = (tread.load)
            .map(|load| Load {
                age: load.age.saturating_add(1),
                ..load
            })
            .filter(|load| load.age < shared.span_of(load.liquid));
        let (headroom, reach) = tread.reach();
        let is_other = |other: Entity| {
            index.is_level(other)
                || (other != entity && parents.iter_ancestors(entity).all(|own| own != other))
        };
        let Some(hit) = index.nearest(
            Search::Fall(pose.translation() - down * headroom, down),
            reach,
            is_other,
        ) else {
            tread.last = None;
            continue;
        };
        let prints = tread.step_to(
            hit.point,
            hit.normal,
            pose.affine().transform_vector3(Vec3::NEG_Z),
        );
        // Rain and the sea have no texels to trade with. They wet a tread that carries little else.
        if query.weather_at(hit.canvas, hit.point, hit.normal) >= WetQuery::RAIN_FILM / 2
            && hit.texel.liquid == Some(Liquid::WATER)
            && tread
                .load
                .is_none_or(|load| load.liquid == Liquid::WATER || load.area < 0.1 * tread.area())
        {
            tread.soak(Liquid::WATER);
            continue;
        }
        steps.extend(prints.into_iter().map(|print| (entity, hit.canvas, print)));
    }
    // The order of spawning must not decide which of two treads comes first.
    steps.sort_by_key(|(_, _, print)| {
        (
            print.travelled.to_bits(),
            print.centre.to_array().map(f32::to_bits),
        )
    });

    for (entity, ground, print) in steps {
        let Ok((_, mut tread)) = treads.get_mut(entity) else {
            continue;
        };
        let mut press = Press::new(
            print,
            tread.load.unwrap_or(Load::full(Liquid::WATER, 0.0)),
            tread.area(),
        );
        if let Ok(mut level) = surfaces.p2().get_mut(ground) {
            let level = level.bypass_change_detection();
            if tread.load.is_some() || level.ledger().wet > 0 {
                press.print.centre -= level.link.origin;
                level.model.press(&mut press, &conditions);
            }
        } else if let Ok((mut canvas, binding)) = surfaces.p1().get_mut(ground)
            && (tread.load.is_some() || canvas.ledger().wet > 0)
        {
            pose_sheets(&mut commands, &mut canvas, binding, &poses);
            canvas.press(&mut press);
        }
        tread.load = Some(press.lift()).filter(|load| load.area > 0.0);
    }
}
