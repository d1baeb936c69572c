//! Maps, round each camera, where the rain lands and where it stands. So rain costs the same on a world of any size.

use bevy::{platform::collections::HashMap, prelude::*};

use super::store::*;
use crate::{
    WetLevel, WetRain, WetSettings,
    model::{Bounds, HOLLOW_CELL, HOLLOW_SIDE, Roofs, Soak},
    systems::{Puddles, SceneryWatch, roofs_of},
};

/// The metres along a cell of the finest map of shelter. Each of the others has cells four times as wide.
const FINEST_CELL: f32 = 0.125;
const CASCADES: u32 = 4;

/// The blocks on each side of a camera's own.
const SHELTER_REACH: i32 = 2;
const HOLLOW_REACH: i32 = 3;

/// The blocks that are made in a frame, which is all that a camera stands in. Each is a thousand rays or more, so those
/// that are only out of date are made one at a time.
const BLOCKS_A_FRAME: usize = CASCADES as usize + 1;

/// The most that the slant of the maps changes before they have all been made again.
const SLANT_STEP: f32 = 0.1;

#[derive(Default)]
pub(super) struct Maps {
    /// Each block in the store by its kind and place, and whether it is up to date.
    blocks: HashMap<(u32, IVec2), bool>,
    slant: Vec2,
    watch: SceneryWatch,
    /// The words about the rain that the store has.
    header: [u32; 6],
}

fn block_side(kind: u32) -> f32 {
    let cell = if kind == HOLLOW {
        HOLLOW_CELL
    } else {
        FINEST_CELL * (1 << (2 * (kind - SHELTER))) as f32
    };
    cell * HOLLOW_SIDE as f32
}

/// All that can shelter a block.
fn shelter_bounds(kind: u32, block: IVec2, slant: Vec2, roofs: &Roofs) -> Bounds {
    let heights = (roofs.0.iter()).flat_map(|(scenery, origin)| {
        [scenery.bounds().low.y, scenery.bounds().high.y].map(|y| y.clamp(-1e6, 1e6) + origin.y)
    });
    let corners = heights.flat_map(|y| {
        [block, block + 1]
            .map(|corner| corner.as_vec2() * block_side(kind) - slant * y)
            .map(|place| vec3(place.x, y, place.y))
    });
    let Bounds { low, high } = Bounds::of(corners);
    Bounds {
        low: low.with_y(-1e9),
        high: high.with_y(1e9),
    }
}

pub(super) fn upload_rain(
    levels: Query<(Entity, &WetLevel)>,
    cameras: Query<&GlobalTransform, With<Camera3d>>,
    (rain, soak, settings, puddles): (Res<WetRain>, Res<Soak>, Res<WetSettings>, Res<Puddles>),
    mut store: ResMut<Store>,
    mut maps: Local<Maps>,
) {
    let Maps {
        blocks,
        slant,
        watch,
        header: sent,
    } = &mut *maps;
    if store.is_fresh {
        blocks.clear();
    }
    let roofs = roofs_of(levels.iter().map(|(_, level)| level));
    if let Some(has_changed) = watch.look(&levels) {
        for (&(kind, block), is_current) in blocks.iter_mut() {
            *is_current &= !has_changed(if kind == HOLLOW {
                Puddles::bounds_of(block)
            } else {
                shelter_bounds(kind, block, *slant, &roofs)
            });
        }
    }
    if blocks.is_empty() {
        *slant = soak.slant;
    } else if slant.distance(soak.slant) > 0.1 * SLANT_STEP
        && blocks.values().all(|&is_current| is_current)
    {
        *slant = slant.move_towards(soak.slant, SLANT_STEP);
        blocks
            .iter_mut()
            .for_each(|(&(kind, _), is_current)| *is_current = kind == HOLLOW);
    }

    let is_wanted =
        !soak.is_dry() && !levels.is_empty() && settings.max_canvas_updates_per_tick > 0;
    let mut wanted = Vec::new();
    // A camera that is switched off counts too, so that a cut to it finds its maps made.
    for eye in cameras
        .iter()
        .filter(|_| is_wanted)
        .map(GlobalTransform::translation)
    {
        // Coarse maps come first, so that no room is wet for a moment.
        for (kind, turn) in (0..CASCADES)
            .rev()
            .map(|cascade| SHELTER + cascade)
            .chain([HOLLOW])
            .zip(0..)
        {
            let (place, reach) = if kind == HOLLOW {
                (eye.xz(), HOLLOW_REACH)
            } else {
                (eye.xz() + *slant * eye.y, SHELTER_REACH)
            };
            let own = (place / block_side(kind))
                .floor()
                .clamp(Vec2::splat(-1e8), Vec2::splat(1e8))
                .as_ivec2();
            let steps = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| ivec2(x, y)));
            wanted.extend(steps.map(|step| ((step.abs().max_element(), turn), (kind, own + step))));
        }
    }
    wanted.sort_by_key(|&(order, _)| order);
    // A ring is kept beyond what is wanted, for a camera that goes to and fro.
    let is_near = |(kind, block): (u32, IVec2)| {
        wanted
            .iter()
            .any(|&(_, other)| other.0 == kind && (other.1 - block).abs().max_element() <= 1)
    };
    for ((kind, block), _) in blocks.extract_if(|&key, _| !is_near(key)) {
        store.remove(block_address(kind, block));
    }
    let mut due: Vec<_> = wanted
        .iter()
        .map(|wanted| wanted.1)
        .filter(|key| !blocks.contains_key(key))
        .take(BLOCKS_A_FRAME)
        .collect();
    if due.is_empty() {
        let stale = wanted
            .iter()
            .map(|wanted| wanted.1)
            .chain(blocks.keys().copied());
        due.extend(stale.filter(|key| blocks.get(key) == Some(&false)).take(1));
    }
    for (kind, block) in due {
        blocks.insert((kind, block), true);
        if kind == HOLLOW {
            puddles.read(&roofs, block, |hollows| {
                let words = hollows
                    .0
                    .iter()
                    .flat_map(|hollow| hollow.unwrap_or([NO_HEIGHT, 0.0]));
                store.put(block_address(kind, block), words.map(f32::to_bits));
            });
        } else {
            let cells = (0..HOLLOW_SIDE * HOLLOW_SIDE)
                .map(|cell| ivec2(cell % HOLLOW_SIDE, cell / HOLLOW_SIDE).as_vec2() + 0.5);
            let places =
                cells.map(|cell| (block.as_vec2() + cell / HOLLOW_SIDE as f32) * block_side(kind));
            store.put(
                block_address(kind, block),
                places.map(|place| roofs.landing(place, *slant).unwrap_or(NO_HEIGHT).to_bits()),
            );
        }
    }
    let header = [
        soak.film,
        soak.puddles,
        slant.x,
        slant.y,
        rain.clamped().intensity,
        settings.clamped().absorbency,
    ];
    let header = header.map(f32::to_bits);
    if std::mem::replace(sent, header) != header || store.is_fresh {
        store.write(RAIN, header);
    }
}
