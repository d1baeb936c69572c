//! The canvas component and its images.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    Paint, WetSettings,
    model::{Grid, Layout, Ledger, Texel},
};

/// A grid of texels that holds liquid, laid over this entity's mesh by the mesh's UVs.
///
/// With no mesh it lies like Bevy's `Rectangle`: upright, so that liquid runs toward growing v.
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct WetCanvas {
    size: UVec2,
    settings: Option<WetSettings>,
    is_manual: bool,
    queued: Vec<Paint>,
    #[reflect(ignore, clone)]
    grid: Option<Grid>,
    /// Something from code that had to be set aside, until the plugin reports it.
    #[reflect(ignore, clone)]
    complaint: Option<&'static str>,
}

impl Default for WetCanvas {
    fn default() -> Self {
        Self::new(128, 128)
    }
}

impl WetCanvas {
    /// The most texels along one side.
    pub const MAX_SIDE: u32 = 2048;

    /// A clean canvas. Each side is held from 1 to [`MAX_SIDE`](Self::MAX_SIDE) texels, with a warning.
    pub fn new(width: u32, height: u32) -> Self {
        let mut canvas = Self {
            size: UVec2::new(width, height),
            settings: None,
            is_manual: false,
            queued: Vec::new(),
            grid: None,
            complaint: None,
        };
        if canvas.size() != canvas.size {
            canvas.complaint = Some("its WetCanvas was clamped: a side is from 1 to 2048 texels");
        }
        canvas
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
        if self.settings != settings {
            self.complaint = Some("the WetSettings of its WetCanvas were out of range and clamped");
        }
    }

    /// This canvas's own settings, if it has any.
    pub fn settings(&self) -> Option<&WetSettings> {
        self.settings.as_ref()
    }

    /// Width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size.clamp(UVec2::ONE, UVec2::splat(Self::MAX_SIDE))
    }

    /// Adds liquid at the start of the canvas's next tick. Paint waits for a mesh that is still loading.
    pub fn paint(&mut self, paint: Paint) {
        if paint.is_valid() {
            self.queued.push(paint);
        } else {
            self.complaint = Some(
                "a Paint was skipped: its centre and radius must be finite, and the radius 0 or more",
            );
        }
    }

    /// Takes the waiting paint, then drips, spreads and dries once, by `settings` unless it has its own.
    pub fn tick(&mut self, settings: &WetSettings) {
        let rates = self.settings.as_ref().unwrap_or(settings).rates();
        let size = self.size();
        let grid = self
            .grid
            .get_or_insert_with(|| Grid::new(Arc::new(Layout::flat(size))));
        for paint in self.queued.drain(..) {
            paint.apply(grid);
        }
        grid.tick(rates);
    }

    /// Removes all liquid, wet and dry, and the paint that waits.
    pub fn clear(&mut self) {
        self.queued.clear();
        if let Some(grid) = &mut self.grid {
            grid.clear();
        }
    }

    /// What lies on the texel in column `x` and row `y`. Outside the canvas, nothing does.
    pub fn texel(&self, x: u32, y: u32) -> Texel {
        self.grid
            .as_ref()
            .map_or_else(Texel::default, |grid| grid.texel(UVec2::new(x, y)))
    }

    /// Where all that was ever painted has gone.
    pub fn ledger(&self) -> Ledger {
        self.grid
            .as_ref()
            .map_or_else(Ledger::default, Grid::ledger)
    }

    pub(crate) fn is_manual(&self) -> bool {
        self.is_manual
    }

    /// Whether a tick would change anything.
    pub(crate) fn is_active(&self) -> bool {
        !self.queued.is_empty() || self.ledger().wet > 0
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    pub(crate) fn grid_mut(&mut self) -> Option<&mut Grid> {
        self.grid.as_mut()
    }

    pub(crate) fn set_layout(&mut self, layout: &Arc<Layout>) {
        match &mut self.grid {
            Some(grid) if grid.layout().size() == layout.size() => grid.set_layout(layout),
            _ => self.grid = Some(Grid::new(layout.clone())),
        }
    }

    pub(crate) fn take_complaint(&mut self) -> Option<&'static str> {
        self.complaint.take()
    }
}

/// The pictures of the [`WetCanvas`] on this entity, for custom shaders. They appear with its first stain.
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
#[non_exhaustive]
pub struct WetImages {
    /// sRGB colour, with coverage and halo in alpha.
    pub albedo: Handle<Image>,
    /// Linear, as glTF packs it: perceptual roughness in green and metallic in blue.
    pub metallic_roughness: Handle<Image>,
}
