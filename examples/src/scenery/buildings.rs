//! Houses, piers and lamps.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{Finish, Kit, kit::Coat, random};

const TIMBER: Coat = (Finish::Planks, Vec3::new(0.36, 0.25, 0.15));
const IRON: Coat = (Finish::Gloss, Vec3::splat(0.02));
const TRIM: Coat = (Finish::Plaster, Vec3::splat(0.8));
const FLAME: Vec3 = Vec3::new(1.0, 0.58, 0.24);

impl Kit {
    /// A gabled house on the origin, with its door toward +Z. With `is_lit`, some windows glow.
    pub fn house(&mut self, size: Vec3, wall: Coat, is_lit: bool) {
        let half = size / 2.0;
        let ridge = size.y + 0.8 * half.x;
        self.block(wall, (-half.x, -1.5, -half.z), (half.x, size.y, half.z));
        self.block(
            (Finish::Masonry, Vec3::splat(0.35)),
            (0.3 * half.x, size.y, -0.3),
            (0.3 * half.x + 0.6, ridge + 0.5, 0.3),
        );
        self.block(
            (Finish::Planks, vec3(0.05, 0.12, 0.1)),
            (-0.5, 0.0, half.z),
            (0.5, 2.1, half.z + 0.09),
        );
        for turn in [0.0, PI] {
            self.at(Vec3::ZERO, turn, |kit| {
                kit.face(
                    wall,
                    &[
                        vec3(-half.x, size.y, half.z),
                        vec3(half.x, size.y, half.z),
                        vec3(0.0, ridge, half.z),
                    ],
                );
                let pitch = Transform::from_xyz(0.0, ridge, 0.0)
                    .with_rotation(Quat::from_rotation_y(PI / 2.0) * Quat::from_rotation_x(0.675));
                kit.within(pitch, |kit| {
                    kit.block(
                        (Finish::Shingles, vec3(0.4, 0.14, 0.07)),
                        (-half.z - 0.3, 0.0, -0.05),
                        (half.z + 0.3, 0.14, 1.28 * half.x + 0.4),
                    )
                });
            });
        }
        for side in 0..4 {
            let (width, out) = if side % 2 == 0 {
                (size.x, half.z)
            } else {
                (size.z, half.x)
            };
            let columns = (width / 1.9) as i32;
            for (storey, column) in (0..(size.y / 2.7) as i32)
                .flat_map(|storey| (0..columns).map(move |column| (storey, column)))
            {
                let centre = vec3(
                    ((column as f32 + 0.5) / columns as f32 - 0.5) * width,
                    1.6 + 2.7 * storey as f32,
                    out,
                );
                let glows = is_lit
                    && random(side * 64 + storey * 8 + column, (size.x * 99.0) as i32) < 0.45;
                if side > 0 || storey > 0 || centre.x.abs() > 1.0 {
                    self.at(Vec3::ZERO, side as f32 * PI / 2.0, |kit| {
                        kit.at(centre, 0.0, |kit| kit.window(glows))
                    });
                }
            }
        }
    }

    fn window(&mut self, glows: bool) {
        let glass = if glows {
            (Finish::Glow, FLAME * 2.5)
        } else {
            (Finish::Gloss, vec3(0.01, 0.015, 0.025))
        };
        self.block(TRIM, (-0.5, -0.72, 0.0), (0.5, 0.72, 0.04));
        self.block(TRIM, (-0.58, -0.8, 0.0), (0.58, -0.7, 0.14));
        for corner in [
            vec3(-0.41, -0.63, 0.05),
            vec3(0.025, -0.63, 0.05),
            vec3(-0.41, 0.025, 0.05),
            vec3(0.025, 0.025, 0.05),
        ] {
            self.face(
                glass,
                &[
                    Vec3::ZERO,
                    vec3(0.385, 0.0, 0.0),
                    vec3(0.385, 0.6, 0.0),
                    vec3(0.0, 0.6, 0.0),
                ]
                .map(|offset| corner + offset),
            );
        }
    }

    /// A timber pier from the origin toward -Z, with its deck at `deck`.
    pub fn pier(&mut self, length: f32, width: f32, deck: f32) {
        let half = width / 2.0;
        self.block(
            (Finish::Planks, vec3(0.46, 0.36, 0.25)),
            (-half, deck - 0.08, -length),
            (half, deck, 0.0),
        );
        for x in [-half + 0.2, 0.0, half - 0.2] {
            self.block(
                TIMBER,
                (x - 0.08, deck - 0.3, -length),
                (x + 0.08, deck - 0.08, 0.0),
            );
        }
        for bent in 0..=(length / 3.0) as i32 {
            let z = -length + 0.2 + 3.0 * bent as f32;
            for (side, x) in [(0, -half), (1, half)] {
                self.pole(
                    (Finish::Rock, vec3(0.34, 0.25, 0.17)),
                    (x, -7.0, z),
                    (x, deck + 0.45 + 0.4 * random(bent, side), z),
                    [0.17, 0.14],
                );
            }
            self.block(
                TIMBER,
                (-half - 0.25, deck - 0.5, z + 0.14),
                (half + 0.25, deck - 0.3, z + 0.24),
            );
        }
    }

    /// A lamp on a post. With no `lumens` it is out.
    pub fn lamp(&mut self, foot: Vec3, lumens: f32) {
        let up = |height: f32| foot + Vec3::Y * height;
        self.pole(IRON, foot, up(2.55), [0.07, 0.035]);
        self.pole(IRON, up(3.0), up(3.2), [0.25, 0.02]);
        let glass = if lumens > 0.0 {
            (Finish::Glow, FLAME * 14.0)
        } else {
            (Finish::Gloss, vec3(0.4, 0.4, 0.33))
        };
        self.pole(glass, up(2.55), up(3.0), [0.1, 0.18]);
        if lumens > 0.0 {
            self.light(up(2.8), FLAME, lumens);
        }
    }

    /// A banded lighthouse.
    pub fn lighthouse(&mut self, foot: Vec3, is_lit: bool) {
        let up = |height: f32| foot + Vec3::Y * height;
        for band in 0..5 {
            let (from, tint) = (
                3.4 * band as f32,
                if band % 2 == 0 {
                    Vec3::splat(0.85)
                } else {
                    vec3(0.55, 0.05, 0.04)
                },
            );
            self.pole(
                (Finish::Plaster, tint),
                up(from - 3.0),
                up(from + 0.4),
                [2.3 - 0.055 * from, 2.113 - 0.055 * from],
            );
        }
        self.pole(IRON, up(14.0), up(14.3), [1.9; 2]);
        let lantern = if is_lit {
            (Finish::Glow, vec3(9.0, 7.0, 4.0))
        } else {
            (Finish::Gloss, vec3(0.1, 0.15, 0.18))
        };
        self.pole(lantern, up(14.3), up(15.8), [0.95; 2]);
        self.pole(IRON, up(15.8), up(17.0), [1.4, 0.05]);
    }

    /// A barrel on its end.
    pub fn barrel(&mut self, foot: Vec3) {
        let up = |height: f32| foot + Vec3::Y * height;
        self.pole(TIMBER, foot, up(0.45), [0.28, 0.35]);
        self.pole(TIMBER, up(0.45), up(0.9), [0.35, 0.28]);
        for height in [0.2, 0.66] {
            self.pole(IRON, up(height), up(height + 0.04), [0.325; 2]);
        }
    }

    /// A framed crate of side `size`, centred on the origin.
    pub fn crate_box(&mut self, size: f32) {
        let half = size / 2.0;
        self.block(
            (Finish::Planks, vec3(0.6, 0.42, 0.22)),
            Vec3::splat(-0.94 * half),
            Vec3::splat(0.94 * half),
        );
        for (axis, [a, b]) in (0..3).flat_map(|axis| {
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|signs| (axis, signs))
        }) {
            let corner = |along: f32, inset: f32| {
                Vec3::from(
                    [0, 1, 2].map(|index| [along, a * inset, b * inset][(index + axis) % 3] * half),
                )
            };
            self.block(TIMBER, corner(-0.999, 0.76), corner(0.999, 1.0));
        }
    }

    /// A stone arch over `span` metres of X, centred on the origin, springing from Y 0.
    pub fn bridge(&mut self, span: f32, width: f32, rise: f32) {
        let stone = (Finish::Masonry, vec3(0.46, 0.33, 0.25));
        let under = |share: f32, z: f32| {
            (Vec2::from_angle(PI * (1.0 - share)) * vec2(span / 2.0, rise)).extend(z)
        };
        let over = |share: f32, z: f32| {
            under(share, z).with_y(rise * (0.75 + 0.25 * under(share, z).y / rise) + 1.3)
        };
        let (front, back) = (width / 2.0, -width / 2.0);
        for (from, to) in (0..20).map(|step| (step as f32 / 20.0, (step + 1) as f32 / 20.0)) {
            self.face(
                stone,
                &[
                    under(from, front),
                    under(to, front),
                    over(to, front),
                    over(from, front),
                ],
            );
            self.face(
                stone,
                &[
                    under(to, back),
                    under(from, back),
                    over(from, back),
                    over(to, back),
                ],
            );
            self.face(
                stone,
                &[
                    under(from, back),
                    under(to, back),
                    under(to, front),
                    under(from, front),
                ],
            );
            self.face(
                stone,
                &[
                    over(from, front),
                    over(to, front),
                    over(to, back),
                    over(from, back),
                ],
            );
            for z in [front, back] {
                self.pole(TRIM, under(from, z), under(to, z), [0.13; 2]);
                self.pole(TRIM, over(from, z), over(to, z), [0.1; 2]);
            }
        }
    }
}
