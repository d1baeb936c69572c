//! State that a copy does not inherit.

use bevy::prelude::{Deref, DerefMut};

/// Clones as the default. It holds what ties a value to one entity or one pair of images, since a copy may
/// be put anywhere.
#[derive(Default, Deref, DerefMut)]
pub(crate) struct Unshared<T>(pub T);

impl<T: Default> Clone for Unshared<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
