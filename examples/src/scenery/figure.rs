//! A person.

use bevy::prelude::*;

use super::{Finish, Kit};

impl Kit {
    /// Someone 1.8 m tall, around the origin.
    pub fn figure(&mut self, shirt: Vec3) {
        let (shirt, trousers) = (
            (Finish::Cloth, shirt),
            (Finish::Cloth, vec3(0.05, 0.08, 0.2)),
        );
        for side in [-0.11, 0.11] {
            self.pole(
                trousers,
                [side, -0.9, 0.0],
                [side, -0.05, 0.0],
                [0.08, 0.11],
            );
            self.pole(
                shirt,
                [2.9 * side, -0.1, 0.0],
                [2.2 * side, 0.5, 0.0],
                [0.05, 0.07],
            );
        }
        self.blob(shirt, Vec3::Y * 0.24, 10, |way| way * vec3(0.25, 0.4, 0.17));
        self.blob(
            (Finish::Plaster, vec3(0.6, 0.38, 0.27)),
            Vec3::Y * 0.75,
            10,
            |way| way * 0.14,
        );
    }
}
