//! Rocks and plants.

use std::f32::consts::TAU;

use bevy::{math::Vec3Swizzles, prelude::*};

use super::{Finish, Kit, fractal, random};

const BARK: (Finish, Vec3) = (Finish::Rock, Vec3::new(0.2, 0.14, 0.09));

/// A number from 0 to 1 that belongs to a place.
fn chance(place: Vec3, which: i32) -> f32 {
    random((place.x * 37.0 + place.z * 911.0) as i32, which)
}

impl Kit {
    /// A boulder of about these radii.
    pub fn rock(&mut self, centre: Vec3, radii: Vec3, tint: Vec3) {
        // A ball with slices cut off it looks split, where noise alone looks melted.
        let cuts: [(Vec3, f32); 14] = std::array::from_fn(|cut| {
            let number = |which: i32| chance(centre, cut as i32 * 4 + which);
            (
                (vec3(number(0), number(1), number(2)) - 0.5).normalize_or(Vec3::Y),
                0.62 + 0.3 * number(3),
            )
        });
        let rings = (5.0 + 5.0 * radii.x).min(18.0) as u32;
        self.blob(
            (Finish::Rock, tint * (0.85 + 0.3 * chance(centre, 99))),
            centre,
            rings,
            |way| {
                let reach = cuts.iter().fold(1.15, |reach: f32, (normal, offset)| {
                    reach.min(offset / way.dot(*normal).max(0.01))
                });
                way * radii
                    * reach
                    * (1.0 + 0.05 * fractal(way.xz() * 3.0 + way.y * 4.1 + centre.xz(), 2))
            },
        );
    }

    /// A conifer.
    pub fn pine(&mut self, foot: Vec3, height: f32) {
        let needles = (
            Finish::Leaves,
            vec3(0.03, 0.075, 0.025).lerp(vec3(0.07, 0.11, 0.03), chance(foot, 1)),
        );
        self.pole(
            BARK,
            foot - Vec3::Y,
            foot + Vec3::Y * 0.3 * height,
            [0.018 * height; 2],
        );
        for tier in 0..9 {
            let share = tier as f32 / 9.0;
            let top = foot + Vec3::Y * height * (0.36 + 0.7 * share);
            let bough = |index: i32| {
                let length = height
                    * 0.2
                    * (1.05 - share)
                    * if index % 2 == 0 {
                        0.8 + 0.5 * chance(foot, tier * 16 + index % 14)
                    } else {
                        0.45
                    };
                let way = Quat::from_rotation_y((index as f32 / 14.0 + chance(foot, tier)) * TAU)
                    * Vec3::X;
                top + way * length - Vec3::Y * (0.11 * height + 0.45 * length)
            };
            (0..14).for_each(|index| self.face(needles, &[top, bough(index), bough(index + 1)]));
        }
    }

    /// A broad tree, or with a `height` under 3 m a bush, made of `sprays` small leafy faces.
    pub fn tree(&mut self, foot: Vec3, height: f32, sprays: i32) {
        let trunk = if height < 3.0 { 0.3 } else { 0.62 };
        let crown = foot + Vec3::Y * height * trunk;
        self.pole(BARK, foot - Vec3::Y, crown, [0.03 * height, 0.012 * height]);
        let green = vec3(0.06, 0.14, 0.025).lerp(vec3(0.17, 0.21, 0.035), chance(foot, 1));
        let scatter = |which: i32| {
            vec3(
                chance(foot, 3 * which),
                chance(foot, 3 * which + 1),
                chance(foot, 3 * which + 2),
            ) * 2.0
                - 1.0
        };
        let size = height * 1.5 / (sprays as f32).sqrt();
        for spray in 0..sprays {
            let limb = scatter(spray % 9) * vec3(0.26, 0.22, 0.26) * height;
            let outward = scatter(10 + 4 * spray).normalize_or(Vec3::Y);
            let corners = [1, 2, 3].map(|corner| {
                crown + limb + outward * 0.17 * height + scatter(10 + 4 * spray + corner) * size
            });
            // Lit as a part of the round crown, whichever way the face is turned.
            let normal = (outward + limb / height * 2.0 + Vec3::Y * 0.5).normalize();
            let is_outward = (corners[1] - corners[0])
                .cross(corners[2] - corners[0])
                .dot(normal)
                > 0.0;
            let corners = if is_outward {
                corners
            } else {
                [corners[0], corners[2], corners[1]]
            };
            self.shaded_triangle(
                (Finish::Leaves, green * (0.7 + 0.6 * chance(foot, -spray))),
                corners,
                [normal; 3],
            );
        }
    }

    /// A leaning palm.
    pub fn palm(&mut self, foot: Vec3, height: f32) {
        let lean = Quat::from_rotation_y(chance(foot, 0) * TAU) * Vec3::X * 0.3;
        let spine = |share: f32| foot + (Vec3::Y * share + lean * share * (2.0 - share)) * height;
        for joint in (0..6).map(|joint| joint as f32 / 6.0) {
            self.pole(
                (Finish::Rock, vec3(0.36, 0.28, 0.19)),
                spine(joint),
                spine(joint + 0.18),
                [0.19 - 0.08 * joint, 0.175 - 0.08 * joint],
            );
        }
        for frond in 0..18 {
            let way = Quat::from_rotation_y(frond as f32 * 2.4) * Vec3::X;
            let rise = 1.3 * chance(foot, frond) - 0.1;
            let rib = |share: f32| {
                spine(1.0)
                    + (way * share * (1.1 - 0.25 * rise) + Vec3::Y * share * (rise - 0.8 * share))
                        * 3.0
            };
            let green = (
                Finish::Leaves,
                vec3(0.08, 0.19, 0.03).lerp(vec3(0.22, 0.26, 0.05), chance(foot, 40 + frond)),
            );
            for (share, side) in
                (1..14).flat_map(|leaf| [-1.0, 1.0].map(|side| (leaf as f32 / 14.0, side)))
            {
                let tip = rib(share + 0.1)
                    + (way.cross(Vec3::Y) * side - Vec3::Y * 0.6) * 0.6 * (1.15 - share * share);
                self.face(green, &[rib(share), rib(share + 0.075), tip]);
            }
        }
    }

    /// A clump of reeds or tall grass.
    pub fn reeds(&mut self, foot: Vec3, height: f32) {
        for blade in 0..40 {
            let number = |which: i32| chance(foot, blade * 4 + which);
            let out = Quat::from_rotation_y(number(0) * TAU) * Vec3::X;
            let (root, width) = (foot + out * 0.6 * number(1), out.cross(Vec3::Y) * 0.022);
            let tip = root + (Vec3::Y + out * 0.35 * number(2)) * height * (0.6 + 0.5 * number(3));
            self.face(
                (
                    Finish::Leaves,
                    vec3(0.14, 0.24, 0.04).lerp(vec3(0.42, 0.38, 0.13), number(2)),
                ),
                &[root - width, root + width, tip],
            );
        }
    }

    /// Tries `count` places in an area, and builds at those whose ground lies within `heights`.
    ///
    /// `build` also gets a number from 0 to 1 to vary its work by.
    pub fn scatter(
        &mut self,
        area: Rect,
        count: i32,
        ground: impl Fn(Vec2) -> f32,
        heights: [f32; 2],
        build: impl Fn(&mut Self, Vec3, f32),
    ) {
        for index in 0..count {
            let place =
                area.min + area.size() * vec2(random(index, count), random(index, count + 1));
            if (heights[0]..heights[1]).contains(&ground(place)) {
                build(
                    self,
                    place.extend(ground(place)).xzy(),
                    random(index, count + 2),
                );
            }
        }
    }
}
