//! How sensors and effects are added, by a game and by this plugin alike.

mod effects;
mod listing;
mod parameters;
mod runners;
mod sensors;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::Sealed;
use serde::de::DeserializeOwned;

use crate::{
    expression::{pascal_case, snake_case},
    network::{Catalog, Kind},
};
pub(crate) use effects::dispatch;
pub use effects::{Firing, Firings};
pub use listing::Extension;
pub use sensors::Sensors;
pub(crate) use sensors::read_sensors;

/// Adds a game's own sensors and effects, which files and code then use by name.
///
/// `T` is what the [`Parameters`](crate::Parameters) of each use are read as: `()` if there are none.
/// Add them while building the app. A name that is taken logs an error and keeps its first meaning.
pub trait WiringAppExt: Sealed {
    /// `system` runs in [`SluiceSystems::Sense`](bevy_sluice_core::SluiceSystems::Sense), on every tick that
    /// some element has this sensor.
    ///
    /// ```
    /// # use {bevy::prelude::*, bevy_sluice_wiring::*};
    /// fn height(mut sensors: Sensors<f32>, places: Query<&Transform>) {
    ///     sensors.read(|element, floor| places.get(element).map_or(0.0, |at| at.translation.y - floor));
    /// }
    /// App::new().add_sensor("Height", height); // In a file: "height(2.5)"
    /// ```
    fn add_sensor<T: DeserializeOwned + Send + Sync + 'static, M>(
        &mut self,
        name: &'static str,
        system: impl IntoSystem<Sensors<'static, T>, (), M> + 'static,
    ) -> &mut Self;

    /// `system` runs in [`WiringSystems::Dispatch`](crate::WiringSystems::Dispatch), on every tick that this
    /// effect fires. `values` names the formulas that it takes; one that a use leaves out is 0.
    ///
    /// ```
    /// # use {bevy::prelude::*, bevy_sluice_wiring::*};
    /// fn grow(firings: Firings<(), 1>, mut places: Query<&mut Transform>) {
    ///     for Firing { element, values: [by], .. } in firings.iter() {
    ///         places.get_mut(element).into_iter().for_each(|mut at| at.scale += by);
    ///     }
    /// }
    /// App::new().add_effect("Grow", ["by"], grow); // In a file: Custom("Grow", (), {"by": "in"})
    /// ```
    fn add_effect<T: DeserializeOwned + Send + Sync + 'static, const N: usize, M>(
        &mut self,
        name: &'static str,
        values: [&'static str; N],
        system: impl IntoSystem<Firings<'static, T, N>, (), M> + 'static,
    ) -> &mut Self;
}

impl WiringAppExt for App {
    fn add_sensor<T: DeserializeOwned + Send + Sync + 'static, M>(
        &mut self,
        name: &'static str,
        system: impl IntoSystem<Sensors<'static, T>, (), M> + 'static,
    ) -> &mut Self {
        if add_kind::<T>(
            &mut self.world_mut().get_resource_or_init::<Catalog>().sensors,
            name,
            &[],
        ) {
            runners::add(self.world_mut(), system);
        }
        self
    }

    fn add_effect<T: DeserializeOwned + Send + Sync + 'static, const N: usize, M>(
        &mut self,
        name: &'static str,
        values: [&'static str; N],
        system: impl IntoSystem<Firings<'static, T, N>, (), M> + 'static,
    ) -> &mut Self {
        if add_kind::<T>(
            &mut self.world_mut().get_resource_or_init::<Catalog>().effects,
            name,
            &values,
        ) {
            runners::add(self.world_mut(), system);
        }
        self
    }
}

fn add_kind<T: DeserializeOwned + Send + Sync + 'static>(
    kinds: &mut Vec<Kind>,
    name: &'static str,
    values: &[&'static str],
) -> bool {
    if kinds.iter().any(|kind| kind.name == name) {
        error!("the sensor or effect `{name}` is added twice: the first stays");
        return false;
    }
    kinds.push(Kind {
        name,
        values: values.to_vec(),
        alias: pascal_case(&snake_case(name)),
        fields: parameters::fields_of::<T>(),
        parse: |text| Ok(Arc::new(parameters::parse::<T>(text)?)),
    });
    true
}
