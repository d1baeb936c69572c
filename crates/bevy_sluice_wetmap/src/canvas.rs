//! The canvas component.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::spatial::SpatialIndex;

use crate::{
    Ledger, Paint, Texel, WetSettings,
    liquids::Catalogue,
    model::{
        Fall, FlowConditions, Layout, MAX_SIDE, Press, Rates, Resolution, SavedSheet, Sheet,
        Unshared, apply_paint, prepare_for_paint, press_on_sheets,
    },
};

/// Texels of 8 mm, at which a run is about as wide as a finger.
pub(crate) const DEFAULT_TEXELS_PER_KILOMETRE: u32 = 128_000;

/// The side of a canvas that has no mesh and was given no size.
const BARE_SIDE: u32 = 128;

/// The most paints that wait, and the most drips that are kept for the plugin to send.
pub(crate) const MAX_WAITING: usize = 1 << 16;

/// The most dips and showers that wait for a mesh. They are sent again and again, and each outdates the last.
const MAX_WAITING_REPEATS: usize = 8;

/// The most warnings that are kept for the plugin to report.
const MAX_WARNINGS: usize = 8;

/// Holds liquid on this entity's mesh. On an entity with none, such as the root of a glTF scene, it covers
/// every mesh below, also those that are still loading.
///
/// With no mesh at all it is a bare grid that takes [`Paint::uv`]. That stands like Bevy's `Rectangle`, so
/// liquid runs toward growing v.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// let mut canvas = WetCanvas::new(64, 64);
/// canvas.paint(Paint::uv(vec2(0.5, 0.2), 0.1));
/// canvas.tick(&WetSettings::default());
/// assert!(canvas.ledger().wet > 0);
///
/// let copy = WetCanvas::from_bytes(&canvas.to_bytes())?;
/// assert_eq!(copy.ledger(), canvas.ledger());
/// # Ok::<(), WetCanvasError>(())
/// ```
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[type_path = "bevy_sluice_wetmap"]
pub struct WetCanvas {
    pub(crate) resolution: Resolution,
    pub(crate) grain: f32,
    pub(crate) settings: Option<WetSettings>,
    pub(crate) is_manual: bool,
    pub(crate) queued: Vec<Paint>,
    /// Seeds whatever is random in the next paint.
    pub(crate) paints_taken: u64,
    /// One sheet for each mesh that can carry one, in the order of the hierarchy.
    #[reflect(ignore, clone)]
    pub(crate) sheets: Vec<Sheet>,
    /// The stains of a save, until the meshes are ready.
    #[reflect(ignore, clone)]
    pub(crate) unplaced: Vec<SavedSheet>,
    /// The account of meshes that are gone.
    #[reflect(ignore, clone)]
    pub(crate) retired: Ledger,
    #[reflect(ignore, clone)]
    pub(crate) is_bare: bool,
    #[reflect(ignore, clone)]
    pub(crate) link: Unshared<Link>,
}

impl std::fmt::Debug for WetCanvas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("WetCanvas"))
            .field("meshes", &self.sheets.len())
            .field("ledger", &self.ledger())
            .finish_non_exhaustive()
    }
}

/// What passes between a canvas and the app that it is in.
pub(crate) struct Link {
    /// The entity whose meshes the sheets lie on.
    pub owner: Option<Entity>,
    /// Whether paint waits for a mesh or a layout.
    pub is_waiting: bool,
    pub liquids: Catalogue,
    /// Whether paint of an unknown liquid waits for a file.
    pub are_liquids_loading: bool,
    pub down: Vec3,
    pub falls: Vec<Fall>,
    /// Where each sheet was when paint last landed.
    sheets: SpatialIndex<usize>,
    /// What came from code and had to be set aside, until the plugin reports it.
    pub warnings: Vec<String>,
}

impl Link {
    fn warn(&mut self, complaint: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&complaint) {
            self.warnings.push(complaint);
        }
    }
}

impl Default for Link {
    fn default() -> Self {
        Self {
            owner: None,
            is_waiting: false,
            liquids: default(),
            are_liquids_loading: false,
            down: Vec3::NEG_Y,
            falls: Vec::new(),
            sheets: default(),
            warnings: Vec::new(),
        }
    }
}

/// Keeps this entity, and all below it, out of an ancestor's [`WetCanvas`] or [`WetLevel`](crate::WetLevel).
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_wetmap"]
pub struct StaysDry;

/// Beside a [`WetCanvas`], takes the place of the shared settings' `absorbency`: 0 to 1. In a
/// [`WetLevel`](crate::WetLevel) it holds for its entity and all below it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "bevy_sluice_wetmap"]
pub struct Absorbency(pub f32);

/// 128 texels a metre, or with no mesh 128 square.
impl Default for WetCanvas {
    fn default() -> Self {
        Self {
            resolution: Resolution::TexelsPerKilometre(DEFAULT_TEXELS_PER_KILOMETRE),
            grain: 1.0,
            settings: None,
            is_manual: false,
            queued: Vec::new(),
            paints_taken: 0,
            sheets: Vec::new(),
            unplaced: Vec::new(),
            retired: default(),
            is_bare: false,
            link: default(),
        }
    }
}

impl WetCanvas {
    /// The most texels along one side, for one mesh. A density that would need more is lowered to fit, with a warning.
    pub const MAX_SIDE: u32 = MAX_SIDE;

    /// A canvas of this many texels for each mesh. A side is from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(width: u32, height: u32) -> Self {
        let resolution = Resolution::Size(UVec2::new(width, height));
        let mut canvas = Self {
            resolution: resolution.clamped(),
            ..default()
        };
        canvas.complain_if(
            canvas.resolution != resolution,
            "its WetCanvas was clamped: a side is from 1 to 2048 texels",
        );
        canvas
    }

    /// A canvas of about this many texels to a metre of the world, which must be above 0.
    pub fn from_density(texels_per_metre: f32) -> Self {
        let mut canvas = Self::default();
        let is_valid = texels_per_metre.is_finite() && texels_per_metre > 0.0;
        if is_valid {
            canvas.resolution =
                Resolution::TexelsPerKilometre((texels_per_metre * 1000.0).round() as u32)
                    .clamped();
        }
        canvas.complain_if(
            !is_valid,
            "its WetCanvas has the default density, since a density must be finite and above 0",
        );
        canvas
    }

    /// Sets how strongly a mesh's surface gathers liquid into rivulets, from 0 to 1, which is the default.
    /// With 0 it is as smooth as glass: liquid slides straight down as a sheet, and has no beads.
    pub fn with_grain(mut self, grain: f32) -> Self {
        self.grain = grain;
        self.complain_if(
            self.grain() != grain,
            "the grain of its WetCanvas was clamped: it is from 0 to 1",
        );
        self.grain = self.grain();
        self
    }

    /// Gives this canvas its own settings. The upload budget is always the resource's.
    pub fn with_settings(mut self, settings: WetSettings) -> Self {
        self.set_settings(Some(settings));
        self
    }

    /// Leaves this canvas to the game, which calls [`tick`](Self::tick).
    pub fn with_manual_tick(mut self) -> Self {
        self.is_manual = true;
        self
    }

    /// Replaces this canvas's own settings. With `None` it follows the resource again.
    pub fn set_settings(&mut self, settings: Option<WetSettings>) {
        self.settings = settings.map(|settings| settings.clamped());
        self.complain_if(
            self.settings != settings,
            "the WetSettings of its WetCanvas were out of range and clamped",
        );
    }

    /// This canvas's own settings, if it has any.
    pub fn settings(&self) -> Option<&WetSettings> {
        self.settings.as_ref()
    }

    /// Adds liquid at the start of the canvas's next tick. Paint waits while a mesh or its liquid is loading.
    pub fn paint(&mut self, paint: Paint) {
        match paint.fault_behind(self.queued.len()) {
            None => self.queued.push(paint),
            Some(fault) => self
                .link
                .warn(format!("a Paint was skipped, because {fault}")),
        }
    }

    /// Takes the waiting paint, then drips, spreads and dries once, by `settings` unless it has its own.
    pub fn tick(&mut self, settings: &WetSettings) {
        if self.link.owner.is_none()
            && !self.link.is_waiting
            && self.sheets.is_empty()
            && self.unplaced.is_empty()
        {
            (self.sheets, self.is_bare) = (
                vec![Sheet::new(0, Arc::new(Layout::bare(self.bare_size())))],
                true,
            );
        }
        let (rates, grain) = (
            Rates::new(self.settings.as_ref().unwrap_or(settings)),
            if self.is_bare { 0.0 } else { self.grain() },
        );
        let conditions = FlowConditions {
            rates,
            liquids: &self.link.liquids.clone(),
            down: self.link.down,
            grain,
            is_bare: self.is_bare,
        };
        self.take_paint(&conditions);
        self.drop_old_repeats();
        let falls = &mut self.link.falls;
        if falls.len() > MAX_WAITING {
            falls.clear();
        }
        self.sheets
            .iter_mut()
            .for_each(|sheet| sheet.tick(&conditions, falls));
    }

    fn take_paint(&mut self, conditions: &FlowConditions) {
        let link = &mut *self.link;
        if link.is_waiting || !self.unplaced.is_empty() || self.queued.is_empty() {
            return;
        }
        prepare_for_paint(&mut self.sheets, &mut link.sheets);
        self.queued.retain(|paint| {
            // A root may be given its meshes later, and has no place in the world until then.
            if (self.is_bare && !paint.is_in_uv())
                || (link.are_liquids_loading && !link.liquids.contains(paint.liquid))
            {
                return true;
            }
            if let Err(problem) = link.liquids.check(paint.liquid) {
                link.warn(format!("a Paint was skipped: {problem}"));
            } else if let Some(fault) = paint.fault() {
                link.warn(format!("a Paint was skipped: {fault}"));
            } else if !apply_paint(
                paint,
                self.paints_taken,
                conditions,
                &mut self.sheets,
                &link.sheets,
            ) {
                link.warn(
                    "a Paint was refused: one mesh holds up to 256 liquids at once".to_owned(),
                );
            }
            self.paints_taken = self.paints_taken.wrapping_add(1);
            false
        });
    }

    pub(crate) fn press(&mut self, press: &mut Press) {
        prepare_for_paint(&mut self.sheets, &mut self.link.sheets);
        press_on_sheets(press, &mut self.sheets, &self.link.sheets);
    }

    fn drop_old_repeats(&mut self) {
        let repeats = self
            .queued
            .iter()
            .filter(|paint| paint.is_repeated())
            .count();
        let mut excess = repeats.saturating_sub(MAX_WAITING_REPEATS);
        self.queued.retain(|paint| {
            let is_dropped = excess > 0 && paint.is_repeated();
            excess -= usize::from(is_dropped);
            !is_dropped
        });
    }

    /// Removes all liquid, wet and dry, and the paint that waits.
    pub fn clear(&mut self) {
        self.queued.clear();
        self.sheets.iter_mut().for_each(|sheet| sheet.grid.clear());
        self.unplaced.iter_mut().for_each(SavedSheet::clear);
    }

    /// Where all that was ever painted has gone, on all its meshes together.
    pub fn ledger(&self) -> Ledger {
        let ledgers = self
            .sheets
            .iter()
            .map(|sheet| sheet.grid.ledger())
            .chain(self.unplaced.iter().map(|snapshot| snapshot.ledger));
        ledgers.fold(self.retired, |all, ledger| all + ledger)
    }

    /// Width and height in texels: of its first mesh, or until that is laid out, of a bare grid.
    pub fn size(&self) -> UVec2 {
        self.sheets
            .first()
            .map_or(self.bare_size(), |sheet| sheet.layout.size())
    }

    /// The texels of all its meshes, once they are laid out.
    pub fn texel_count(&self) -> u64 {
        (self.sheets.iter())
            .map(|sheet| u64::from(sheet.layout.size().element_product()))
            .sum()
    }

    /// What lies on the texel in column `x` and row `y` of its first mesh. [`WetQuery`](crate::WetQuery) asks by place.
    pub fn texel(&self, x: u32, y: u32) -> Texel {
        self.sheets
            .first()
            .map(|sheet| sheet.texel(UVec2::new(x, y)))
            .unwrap_or_default()
    }

    pub(crate) fn bare_size(&self) -> UVec2 {
        match self.resolution.clamped() {
            Resolution::Size(size) => size,
            Resolution::TexelsPerKilometre(_) => UVec2::splat(BARE_SIDE),
        }
    }

    pub(crate) fn is_bound_to(&self, entity: Entity) -> bool {
        self.link.owner == Some(entity)
    }

    /// Whether a tick would change anything.
    pub(crate) fn is_active(&self) -> bool {
        !self.queued.is_empty() || self.sheets.iter().any(|sheet| sheet.grid.ledger().wet > 0)
    }

    /// Reflection can set any value.
    fn grain(&self) -> f32 {
        if self.grain.is_nan() {
            1.0
        } else {
            self.grain.clamp(0.0, 1.0)
        }
    }

    fn complain_if(&mut self, is_wrong: bool, complaint: &str) {
        if is_wrong {
            self.link.warn(complaint.to_owned());
        }
    }
}
