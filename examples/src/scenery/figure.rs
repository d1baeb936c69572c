//! A person, whole or limb by limb.

use bevy::prelude::*;

use super::{Finish, Kit, kit::Coat};

const SKIN: Coat = (Finish::Plaster, vec3(0.6, 0.38, 0.27));
const TROUSERS: Coat = (Finish::Cloth, vec3(0.05, 0.08, 0.2));
const LEATHER: Coat = (Finish::Plaster, vec3(0.07, 0.04, 0.02));

impl Kit {
    /// Someone 1.8 m tall, around the origin and facing -Z.
    pub fn figure(&mut self, shirt: Vec3) {
        self.trunk(shirt);
        for side in [-1.0, 1.0] {
            let [hip, shoulder] = Self::joints(side);
            self.at(hip, 0.0, Self::leg);
            self.at(shoulder, 0.0, |kit| kit.arm(side, shirt));
        }
    }

    /// The hip and the shoulder on the side of -1 or 1.
    pub fn joints(side: f32) -> [Vec3; 2] {
        [vec3(0.11 * side, -0.05, 0.0), vec3(0.24 * side, 0.5, 0.0)]
    }

    /// The body and the head.
    pub fn trunk(&mut self, shirt: Vec3) {
        let chest = vec3(0.25, 0.4, 0.17);
        self.blob((Finish::Cloth, shirt), Vec3::Y * 0.24, 10, |way| {
            way * chest
        });
        self.blob(SKIN, Vec3::Y * 0.75, 10, |way| way * 0.14);
        let hair = vec3(0.145, 0.115, 0.14);
        self.blob(LEATHER, vec3(0.0, 0.8, 0.025), 8, |way| way * hair);
    }

    /// From the hip.
    pub fn leg(&mut self) {
        self.pole(TROUSERS, Vec3::Y * -0.8, Vec3::ZERO, [0.075, 0.11]);
        let shoe = vec3(0.08, 0.06, 0.15);
        self.blob(LEATHER, vec3(0.0, -0.8, -0.05), 5, |way| way * shoe);
    }

    /// From the shoulder.
    pub fn arm(&mut self, side: f32, shirt: Vec3) {
        let wrist = vec3(0.08 * side, -0.55, 0.0);
        self.pole((Finish::Cloth, shirt), wrist, Vec3::ZERO, [0.05, 0.07]);
        self.blob(SKIN, wrist * 1.08, 4, |way| way * 0.055);
    }
}
