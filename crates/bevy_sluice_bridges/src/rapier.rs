//! The bridges that read contacts, on Rapier.

use bevy::prelude::*;
use bevy_sluice_core::physics::rapier::Rapier;

pub(crate) const JOIN_MATERIALS: fn(&mut App) = crate::contacts::join_materials::<Rapier>;
