//! Boats, with the bow toward +X and the waterline at Y 0.

use std::f32::consts::PI;

use bevy::{math::ops, prelude::*};

use super::{Finish, Kit, kit::Coat};

const SPAR: Coat = (Finish::Plaster, Vec3::new(0.25, 0.14, 0.06));
const ROPE: Coat = (Finish::Plaster, Vec3::new(0.05, 0.04, 0.03));
const DECK: Coat = (Finish::Planks, Vec3::new(0.5, 0.36, 0.2));
const CANVAS: Coat = (Finish::Cloth, Vec3::new(0.9, 0.83, 0.68));

struct Hull {
    length: f32,
    beam: f32,
    draught: f32,
    freeboard: f32,
}

impl Hull {
    /// `along` goes from stern to bow, and `round` from -1 at one gunwale, by the keel, to 1 at the other.
    fn point(&self, along: f32, round: f32) -> Vec3 {
        let fullness = ops::powf(ops::sin(PI * (0.17 + 0.83 * along)).max(0.0), 0.65);
        let sheer = self.freeboard * (1.0 + 1.9 * (along - 0.45) * (along - 0.45));
        let (out, down) = ops::sin_cos(round * PI / 2.0);
        let rake = 1.0 - 0.16 * down;
        vec3(
            (along - 0.5) * self.length * rake,
            sheer - down * (sheer + self.draught),
            out * (1.0 + 0.3 * down) * fullness * self.beam / 2.0,
        )
    }

    fn build(&self, kit: &mut Kit, paint: Vec3, floor: f32) {
        let outside = (Finish::Planks, paint);
        kit.sheet(outside, [20, 12], |share| {
            self.point(share.x, 2.0 * share.y - 1.0)
        });
        kit.sheet(DECK, [20, 12], |share| {
            self.point(share.x, 1.0 - 2.0 * share.y) * vec3(0.985, 1.0, 0.96)
        });
        let mut transom: Vec<Vec3> = (0..=12)
            .map(|step| self.point(0.0, step as f32 / 6.0 - 1.0))
            .collect();
        kit.face(outside, &transom);
        transom.reverse();
        kit.face(outside, &transom);
        kit.sheet(DECK, [20, 1], |share| {
            self.point(share.x, floor)
                .lerp(self.point(share.x, -floor), share.y)
        });
        for (step, side) in (0..20).flat_map(|step| [(step as f32, -1.0), (step as f32, 1.0)]) {
            kit.pole(
                SPAR,
                self.point(step / 20.0, side),
                self.point((step + 1.0) / 20.0, side),
                [0.008 * self.length; 2],
            );
        }
    }
}

impl Kit {
    /// A rowing boat 4 m long.
    pub fn rowing_boat(&mut self, paint: Vec3) {
        let hull = Hull {
            length: 4.0,
            beam: 1.5,
            draught: 0.12,
            freeboard: 0.45,
        };
        hull.build(self, paint, 0.68);
        for along in [0.22, 0.5, 0.75] {
            let end = hull.point(along, 0.88);
            self.block(
                DECK,
                end - vec3(0.13, 0.03, 0.0),
                end * vec3(1.0, 1.0, -1.0) + Vec3::X * 0.13,
            );
        }
    }

    /// An open motor boat 6 m long, whose floor lies under the waterline.
    pub fn launch(&mut self, paint: Vec3) {
        let hull = Hull {
            length: 6.0,
            beam: 2.1,
            draught: 0.34,
            freeboard: 0.5,
        };
        hull.build(self, paint, 0.42);
        for along in [0.12, 0.62, 0.8] {
            let end = hull.point(along, 0.84) * vec3(1.0, 1.0, 0.9);
            self.block(
                DECK,
                end - vec3(0.17, 0.04, 0.0),
                end * vec3(1.0, 1.0, -1.0) + Vec3::X * 0.17,
            );
        }
        self.block(
            (Finish::Gloss, vec3(0.03, 0.12, 0.08)),
            (-1.2, -0.15, -0.25),
            (-0.4, 0.35, 0.25),
        );
        self.pole(ROPE, (-0.6, 0.3, 0.0), (-0.6, 0.95, 0.0), [0.05; 2]);
        self.pole(SPAR, (-2.95, 0.75, 0.0), (-2.1, 0.7, 0.15), [0.04, 0.025]);
    }

    /// The hull and the mast of a decked yacht 8 m long, which lies 0.45 m deep.
    pub fn sloop(&mut self, paint: Vec3) {
        let hull = Hull {
            length: 8.0,
            beam: 2.7,
            draught: 0.45,
            freeboard: 0.75,
        };
        hull.build(self, paint, 0.93);
        self.block(
            (Finish::Planks, vec3(0.3, 0.14, 0.06)),
            (-1.0, 0.6, -0.6),
            (0.9, 1.05, 0.6),
        );
        self.block(
            (Finish::Plaster, Vec3::splat(0.75)),
            (-1.08, 1.05, -0.66),
            (0.98, 1.1, 0.66),
        );
        let top = Self::MAST_FOOT.with_y(9.6);
        self.pole(SPAR, Self::MAST_FOOT, top, [0.08, 0.04]);
        for (along, side) in [(0.62, -1.0), (0.62, 1.0), (1.0, 1.0)] {
            self.pole(ROPE, hull.point(along, side), top.with_y(8.2), [0.01; 2]);
        }
        self.pole(SPAR, (-3.9, 1.15, 0.0), (-2.9, 1.25, 0.0), [0.04, 0.025]);
        self.at(vec3(-2.6, 1.35, 0.0), -1.57, |kit| {
            kit.figure(vec3(0.8, 0.55, 0.05))
        });
    }

    /// Where the sloop's mast stands.
    pub const MAST_FOOT: Vec3 = Vec3::new(1.2, 0.6, 0.0);

    /// A sail that stands on the origin, with its belly toward +Z. Its head is at `head`, and its foot runs aft.
    pub fn fore_and_aft_sail(&mut self, head: Vec3, foot: f32, has_boom: bool) {
        if has_boom {
            self.pole(SPAR, Vec3::ZERO, Vec3::NEG_X * (foot + 0.15), [0.05, 0.04]);
        }
        self.sheet(CANVAS, [8, 10], |share| {
            let chord = foot * ops::powf(1.0 - 0.98 * share.y, 0.8);
            let belly =
                0.12 * ops::sin(PI * ops::powf(share.x, 0.75)) * (4.0 * share.y).min(1.0).sqrt();
            head * share.y + chord * vec3(-share.x, 0.0, belly + 0.3 * share.x * share.y)
        });
    }

    /// A two-masted ship under sail.
    pub fn ship(&mut self, length: f32) {
        self.within(Transform::from_scale(Vec3::splat(length / 20.0)), |kit| {
            let hull = Hull {
                length: 16.0,
                beam: 4.6,
                draught: 1.1,
                freeboard: 1.6,
            };
            hull.build(kit, vec3(0.15, 0.07, 0.035), 0.9);
            kit.block(
                (Finish::Planks, vec3(0.35, 0.07, 0.04)),
                (-7.2, 1.2, -1.35),
                (-4.4, 2.9, 1.35),
            );
            kit.block(DECK, (-7.4, 2.9, -1.5), (-4.1, 3.0, 1.5));
            let bowsprit = vec3(12.0, 3.7, 0.0);
            kit.pole(SPAR, (6.5, 2.0, 0.0), bowsprit, [0.16, 0.07]);
            for (x, height) in [(-2.0, 15.0), (3.6, 13.0)] {
                let top = vec3(x, height, 0.0);
                kit.pole(SPAR, (x, 0.0, 0.0), top, [0.2, 0.07]);
                for (shroud, side) in
                    (0..3).flat_map(|shroud| [(shroud as f32, -1.0), (shroud as f32, 1.0)])
                {
                    kit.pole(
                        ROPE,
                        hull.point(0.5 + (x - 0.6 * shroud) / 16.0, side),
                        top.with_y(0.75 * height),
                        [0.02; 2],
                    );
                }
                kit.pole(
                    ROPE,
                    top,
                    if x > 0.0 {
                        bowsprit
                    } else {
                        vec3(-7.6, 2.8, 0.0)
                    },
                    [0.02; 2],
                );
                for (foot, head, width) in [(0.25, 0.55, 7.5), (0.58, 0.78, 5.6), (0.8, 0.93, 3.8)]
                {
                    kit.at(vec3(x + 0.2, 0.0, 0.0), -0.65, |kit| {
                        kit.square_sail(foot * height, head * height, width)
                    });
                }
            }
            kit.sheet(CANVAS, [4, 6], |share| {
                let luff = vec3(11.4, 4.2, 0.0).lerp(vec3(4.6, 11.7, 0.0), share.y);
                luff.lerp(vec3(5.6, 3.4, 0.9), share.x * (1.0 - share.y).sqrt())
                    + Vec3::Z * 0.4 * ops::sin(PI * share.x) * (1.0 - share.y)
            });
        });
    }

    fn square_sail(&mut self, foot: f32, head: f32, width: f32) {
        self.pole(
            SPAR,
            (0.0, head, -0.48 * width),
            (0.0, head, 0.48 * width),
            [0.07; 2],
        );
        self.sheet(CANVAS, [6, 6], |share| {
            let (belly, arch) = (ops::sin(0.75 * PI * share.y), ops::sin(PI * share.x));
            vec3(
                0.15 * width * belly * (0.5 + 0.5 * arch),
                head + (foot - head) * share.y * (1.0 - 0.12 * arch),
                (share.x - 0.5) * width * (0.88 + 0.12 * share.y),
            )
        });
    }
}
