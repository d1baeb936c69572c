//! The bridges that read contacts, on Avian.

use bevy::prelude::*;
use bevy_sluice_core::physics::avian::Avian;

pub(crate) const JOIN_MATERIALS: fn(&mut App) = crate::contacts::join_materials::<Avian>;
