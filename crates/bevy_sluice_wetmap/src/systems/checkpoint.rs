//! Canvases in a checkpoint.

use std::sync::Arc;

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};
use bevy_sluice_core::checkpoint::{CheckpointPart, Since};

use crate::{Ledger, Paint, WetCanvas, WetSettings, model::SheetCopy};

pub(super) struct Canvases;

pub(super) enum CanvasCopy {
    /// It has the stains of a save, and no meshes to lay them on yet.
    Unplaced(Box<WetCanvas>),
    Placed {
        sheets: Vec<Arc<SheetCopy>>,
        queued: Vec<Paint>,
        paints_taken: u64,
        retired: Ledger,
        settings: Option<WetSettings>,
    },
}

impl CanvasCopy {
    fn of(canvas: &mut WetCanvas) -> Self {
        if !canvas.unplaced.is_empty() {
            return Self::Unplaced(Box::new(canvas.clone()));
        }
        Self::Placed {
            sheets: canvas.sheets.iter_mut().map(|sheet| sheet.copy()).collect(),
            queued: canvas.queued.clone(),
            paints_taken: canvas.paints_taken,
            retired: canvas.retired,
            settings: canvas.settings,
        }
    }

    fn put_in(&self, canvas: &mut WetCanvas) {
        match self {
            Self::Unplaced(whole) => *canvas = WetCanvas::clone(whole),
            Self::Placed {
                sheets,
                queued,
                paints_taken,
                retired,
                settings,
            } => {
                for (number, sheet) in canvas.sheets.iter_mut().enumerate() {
                    let copy = sheets
                        .get(number)
                        .into_iter()
                        .chain(sheets)
                        .find(|copy| copy.id == sheet.id);
                    sheet.restore(copy);
                }
                canvas.unplaced.clear();
                canvas.queued.clone_from(queued);
                (canvas.paints_taken, canvas.retired, canvas.settings) =
                    (*paints_taken, *retired, *settings);
            }
        }
    }
}

impl CheckpointPart for Canvases {
    type Saved = Vec<(Entity, CanvasCopy)>;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let mut canvases = world.query_filtered::<(Entity, &mut WetCanvas), Allow<Disabled>>();
        canvases
            .iter_mut(world)
            .map(|(entity, mut canvas)| (entity, CanvasCopy::of(canvas.bypass_change_detection())))
            .collect()
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, _: Since) {
        for (entity, copy) in saved {
            if let Some(mut canvas) = world.get_mut::<WetCanvas>(*entity) {
                copy.put_in(&mut canvas);
            }
        }
    }
}
