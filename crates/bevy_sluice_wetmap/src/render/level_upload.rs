//! Shades the tiles that have changed into the store, and says which of a level's meshes need a coat.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{level_coats::WantsCoat, store::*};
use crate::{
    Liquid, WetLevel, WetSettings,
    liquids::Catalogue,
    model::{Changes, Drying, Key, Look, MarkBlock, Piece, Pixels, Rates, Revision, Soak},
    systems::Liquids,
};

/// The most tiles that go to the GPU in a frame. That is 11 MB.
const TILES_A_FRAME: usize = 1024;

/// More looks than this at once means that a game animates its absorbencies.
const MAX_CACHED_LOOKS: usize = 256;

/// What the store has of one level.
#[derive(Default)]
struct Shown {
    number: u32,
    /// The tiles that the budget of a frame has held back.
    waiting: HashSet<Key>,
    marks: BTreeMap<[i32; 2], Arc<MarkBlock>>,
    coated: EntityHashSet,
    /// The scenery that `coated` was for, and whether all of it had a coat.
    seen: (Revision, bool),
}

#[derive(Default)]
pub(super) struct Uploader {
    levels: EntityHashMap<Shown>,
    style: Option<(WetSettings, Catalogue)>,
    looks: HashMap<(Liquid, u32), Arc<Look>>,
    pixels: Pixels,
}

fn tile_address(level: u32, key: Key) -> Address {
    [key.0 as u32, (key.0 >> 32) as u32, TILE + level]
}

impl Shown {
    fn coat(&mut self, commands: &mut Commands, piece: &Piece) {
        if self.coated.insert(piece.entity) {
            commands
                .entity(piece.entity)
                .try_insert(WantsCoat::new(piece.absorbency, None));
        }
    }

    fn uncoat(&mut self, commands: &mut Commands, is_kept: impl Fn(Entity) -> bool) {
        for entity in self.coated.extract_if(|&entity| !is_kept(entity)) {
            commands.entity(entity).try_remove::<WantsCoat>();
        }
    }

    fn send_marks(&mut self, store: &mut Store, now: &BTreeMap<[i32; 2], Arc<MarkBlock>>) {
        let address = |place: [i32; 2]| block_address(MARK + self.number, place.into());
        for (place, _) in self
            .marks
            .extract_if(.., |place, _| !now.contains_key(place))
        {
            store.remove(address(place));
        }
        for (&place, block) in now {
            if self
                .marks
                .get(&place)
                .is_none_or(|old| !Arc::ptr_eq(old, block))
            {
                store.put(
                    address(place),
                    block
                        .cells
                        .iter()
                        .map(|mark| mark.map_or(NO_HEIGHT, |mark| mark.0).to_bits()),
                );
                self.marks.insert(place, block.clone());
            }
        }
    }
}

pub(super) fn upload_levels(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut WetLevel)>,
    (settings, liquids, soak): (Res<WetSettings>, Res<Liquids>, Res<Soak>),
    mut store: ResMut<Store>,
    mut uploader: Local<Uploader>,
) {
    let Uploader {
        levels: shown,
        style,
        looks,
        pixels,
    } = &mut *uploader;
    if shown.is_empty() && levels.is_empty() {
        return;
    }
    let is_off = settings.max_canvas_updates_per_tick == 0;
    for (_, mut gone) in shown.extract_if(|&entity, _| is_off || !levels.contains(entity)) {
        [TILE, MARK]
            .into_iter()
            .for_each(|kind| store.remove_kind(kind + gone.number));
        gone.uncoat(&mut commands, |_| false);
    }
    let settings = settings.clamped();
    let now = Some((settings, liquids.catalogue.clone()));
    let is_restyled = std::mem::replace(style, now) != *style;
    if is_restyled || looks.len() > MAX_CACHED_LOOKS {
        looks.clear();
    }
    let rates = Rates::new(&settings);
    let mut drying = |liquid: Liquid, own: Option<f32>| {
        let (kind, absorbency) = (
            liquids.catalogue.kind(liquid),
            own.unwrap_or(settings.absorbency),
        );
        let look = looks
            .entry((liquid, absorbency.to_bits()))
            .or_insert_with(|| {
                Arc::new(Look::new(
                    kind,
                    &WetSettings {
                        absorbency,
                        ..settings
                    },
                ))
            });
        Drying::new(look.clone(), rates.span_of(kind))
    };

    let (mut allowance, mut table) = (TILES_A_FRAME, Vec::new());
    for (entity, mut level) in levels.iter_mut().filter(|_| !is_off) {
        let WetLevel { model, link, .. } = level.bypass_change_detection();
        if !shown.contains_key(&entity) {
            let is_free = |number: &u32| shown.values().all(|other| other.number != *number);
            let Some(number) = (0..MAX_LEVELS as u32).find(is_free) else {
                warn_once!(
                    "the stains of only {MAX_LEVELS} levels are drawn at once: put more of the world under one WetLevel"
                );
                continue;
            };
            shown.insert(
                entity,
                Shown {
                    number,
                    ..default()
                },
            );
            model.changes = Changes::All;
        }
        let Some(shown) = shown.get_mut(&entity) else {
            continue;
        };
        let is_all_wet = !soak.is_dry() || !model.state.marks.is_empty();
        let (seen, was_all_wet) =
            std::mem::replace(&mut shown.seen, (model.scenery.revision(), is_all_wet));
        let has_dried = was_all_wet && !is_all_wet;
        let changes = std::mem::replace(&mut model.changes, Changes::Some(default()));
        if has_dried || (!is_all_wet && model.keys().next().is_none()) {
            shown.uncoat(&mut commands, |_| false);
        }
        if store.is_fresh || is_restyled || has_dried || matches!(changes, Changes::All) {
            shown.waiting.extend(model.keys());
        }
        match changes {
            Changes::Some(keys) => shown.waiting.extend(keys),
            Changes::All => store.remove_kind(TILE + shown.number),
        }
        if store.is_fresh {
            shown.marks.clear();
        }
        if shown.seen != (seen, was_all_wet) {
            shown.uncoat(&mut commands, |entity| model.scenery.has(entity));
            model
                .scenery
                .pieces()
                .iter()
                .filter(|_| is_all_wet)
                .for_each(|piece| shown.coat(&mut commands, piece));
        }

        // Those that are gone come first, and leave their slots to the rest.
        for key in shown.waiting.extract_if(|&key| !model.has_tile(key)) {
            store.remove(tile_address(shown.number, key));
        }
        let due: Vec<Key> = shown.waiting.extract_if(|_| true).take(allowance).collect();
        allowance -= due.len();
        for key in due {
            model.shade(key, &mut drying, pixels);
            let bytes = [&pixels.albedo, &pixels.metallic_roughness]
                .map(|picture| picture.as_chunks().0.iter().copied());
            let [albedo, finish] = bytes.map(|bytes| bytes.map(u32::from_le_bytes));
            store.put(tile_address(shown.number, key), albedo.chain(finish));
            (model.scenery.surfaces()).near(key.bounds(model.scenery.density), |_, piece, _| {
                shown.coat(&mut commands, piece)
            });
        }
        store.expect(model.state.stains.tiles_to_come());
        shown.send_marks(&mut store, &model.state.marks.blocks);

        let bounds = model.scenery.bounds().grown(0.1);
        let row = [
            link.origin.extend(model.scenery.density),
            bounds.low.extend(0.0),
            bounds.high.extend(0.0),
        ];
        table.resize(table.len().max(shown.number as usize + 1), [Vec4::ZERO; 3]);
        table[shown.number as usize] = row;
    }
    store.write(LEVEL_COUNT, [table.len() as u32]);
    if !table.is_empty() {
        store.write(
            LEVELS,
            table
                .iter()
                .flatten()
                .flat_map(|row| row.to_array())
                .map(f32::to_bits),
        );
    }
}
