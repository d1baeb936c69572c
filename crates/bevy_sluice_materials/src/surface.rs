//! References to the library's surfaces.

use std::borrow::Cow;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use crate::LibrarySurface;

/// Gives a collider, or a body's colliders, a surface from the library. It follows the library's edits.
///
/// Serde keeps its name alone.
///
/// ```
/// # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((Collider::ball(0.2), Surface::named("steel")));
///     commands.spawn((Collider::ball(0.2), Surface::from(assets.load("game.surfaces.ron#mud"))));
/// }
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Debug, PartialEq, Eq, Hash)]
#[reflect(Component, Clone)]
#[serde(transparent)]
#[type_path = "bevy_sluice_materials"]
pub struct Surface {
    #[reflect(default)]
    name: Cow<'static, str>,
    #[serde(skip)]
    #[reflect(default)]
    pub(crate) handle: Option<Handle<LibrarySurface>>,
}

impl Surface {
    /// One of the built-in surfaces, or one from the file of a [`SurfaceSource`](crate::SurfaceSource).
    pub fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            handle: None,
        }
    }

    /// Its name in the library.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// From `assets.load("game.surfaces.ron#mud")`: that file's surface and its pairs, with no
/// [`SurfaceSource`](crate::SurfaceSource) and whatever other files say.
impl From<Handle<LibrarySurface>> for Surface {
    fn from(handle: Handle<LibrarySurface>) -> Self {
        let name = handle
            .path()
            .and_then(|path| path.label())
            .unwrap_or_default()
            .to_owned();
        Self {
            name: name.into(),
            handle: Some(handle),
        }
    }
}

impl From<&'static str> for Surface {
    fn from(name: &'static str) -> Self {
        Self::named(name)
    }
}

/// A surface for each triangle of the mesh collider on this entity, or for each cell of its height field.
///
/// Collect it from [`Surface`]s or names. Triangles come in the order of the collider's indices, and cells in
/// the order of the heights: along Z first, and then along X.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// let mut map: SurfaceMap = ["ice", "ice", "dirt", "dirt"].into_iter().collect();
/// map.set(1, "snow");
/// assert_eq!(map.get(1).map(Surface::name), Some("snow"));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_sluice_materials"]
pub struct SurfaceMap {
    pub(crate) surfaces: Vec<Surface>,
    /// Each part's place among the surfaces.
    pub(crate) parts: Vec<u32>,
}

impl SurfaceMap {
    /// The surface of one triangle or cell.
    pub fn get(&self, part: usize) -> Option<&Surface> {
        self.surfaces.get(*self.parts.get(part)? as usize)
    }

    /// Changes the surface of one triangle or cell, and says whether the map has that part.
    pub fn set(&mut self, part: usize, surface: impl Into<Surface>) -> bool {
        let (Some(number), surface) = (self.parts.get_mut(part), surface.into()) else {
            return false;
        };
        let known = self.surfaces.iter().position(|known| *known == surface);
        *number = known.unwrap_or(self.surfaces.len()) as u32;
        self.surfaces.extend(known.is_none().then_some(surface));
        true
    }
}

impl<S: Into<Surface>> FromIterator<S> for SurfaceMap {
    fn from_iter<Parts: IntoIterator<Item = S>>(parts: Parts) -> Self {
        let (mut numbers, mut surfaces) = (HashMap::new(), Vec::new());
        let mut number = |surface: Surface| {
            *numbers.entry(surface).or_insert_with_key(|surface| {
                surfaces.push(surface.clone());
                surfaces.len() as u32 - 1
            })
        };
        let parts = parts
            .into_iter()
            .map(|surface| number(surface.into()))
            .collect();
        Self { surfaces, parts }
    }
}
