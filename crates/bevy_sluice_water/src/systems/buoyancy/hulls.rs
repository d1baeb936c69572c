//! The hull of each collider's shape, made once.

use bevy::platform::collections::HashMap;
use bevy_sluice_core::physics::Shape;

use crate::model::Hull;

/// The ticks between sweeps for shapes that no collider has any more.
const SWEEP_TICKS: u64 = 64;

/// The hulls by their shapes' ids. Holding a shape keeps its id from being used again.
pub(super) struct Hulls<S>(HashMap<usize, (S, Option<Hull>)>);

impl<S: Shape> Hulls<S> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    /// It is `None` for a shape that holds no volume.
    pub fn of(&mut self, shape: &S) -> Option<&Hull> {
        let make = || {
            let hull = shape
                .solid()
                .and_then(Hull::of)
                .filter(|hull| hull.volume > 0.0 && hull.volume.is_finite());
            (shape.clone(), hull.map(Hull::refined))
        };
        self.0.entry(shape.id()).or_insert_with(make).1.as_ref()
    }

    pub fn sweep(&mut self, tick: u64) {
        if tick.is_multiple_of(SWEEP_TICKS) {
            self.0.retain(|_, (shape, _)| shape.is_shared());
        }
    }
}
