//! The convex shapes of a boat: the proxy that floats, and the pieces that things collide with.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::physics::Shape;

use crate::model::{
    sections::{box_round, points_within, section},
    square_rays::{extend_to, way_of},
};

/// The most corners of a convex shape. Buoyancy costs by the corner.
const MOST_CORNERS: usize = 128;

/// The points round the rim, and so the pieces of the sides.
pub(super) const RIM_POINTS: usize = 16;

/// The thickness of the sides, as a share of half the beam.
const SIDE_THICKNESS: f32 = 0.08;

/// The convex shape round those points that lie furthest in some direction.
pub(super) fn wrap<S: Shape>(points: &[Vec3]) -> Option<S> {
    let [low, high] = box_round(points);
    let furthest = (0..MOST_CORNERS / 4).flat_map(|index| {
        // The golden angle spreads them evenly. They are mirrored, or a symmetric hull would turn by itself.
        let way = Quat::from_rotation_y(2.4 * index as f32)
            * Quat::from_rotation_z(ops::asin(
                (8 * index + 4) as f32 / MOST_CORNERS as f32 - 1.0,
            ))
            * Vec3::X
            / (high - low);
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| {
            let reach = |point: &Vec3| point.dot(way * vec3(x, 1.0, z));
            points
                .iter()
                .copied()
                .max_by(|a, b| reach(a).total_cmp(&reach(b)))
        })
    });
    ((high - low).min_element() > 1e-3)
        .then(|| S::convex(&furthest.flatten().collect::<Vec<_>>()))?
}

/// Points round a convex surface at one height.
pub(super) fn outline(triangles: &[[Vec3; 3]], height: f32) -> [Vec3; RIM_POINTS] {
    let cuts: Vec<_> = (triangles.iter())
        .filter_map(|&corners| section(corners, |point| point.y - height))
        .collect();
    let [low, high] = box_round(cuts.as_flattened());
    let (centre, half_size) = (low.midpoint(high).xz(), (high - low).xz() / 2.0);
    let mut reaches = [0.0; RIM_POINTS];
    for cut in &cuts {
        let [from, to] = cut.map(|point| (point.xz() - centre) / half_size);
        extend_to(&mut reaches, from, to);
    }
    std::array::from_fn(|ray| {
        let place = centre + way_of(ray, RIM_POINTS) * reaches[ray] * half_size;
        vec3(place.x, height, place.y)
    })
}

/// All under the deck, and the sides over it, so that cargo and crew can be inside.
pub(super) fn hollow<S: Shape>(
    proxy: &[[Vec3; 3]],
    deck: f32,
    rim: &[Vec3; RIM_POINTS],
) -> Option<S> {
    let under_deck = box_round(proxy.as_flattened())[0].y.lerp(deck, 0.4);
    let mut pieces = vec![wrap(&points_within(proxy, |point| point.y - under_deck))?];
    let (foot, under, [low, high]) = (
        outline(proxy, deck),
        outline(proxy, under_deck),
        box_round(rim),
    );
    // Parry makes contacts with only four corners of a face, so cargo would sink through a deck of one piece.
    let wedges = (0..RIM_POINTS).step_by(2).filter_map(|first| {
        let wedge = |ring: &[Vec3; RIM_POINTS]| {
            let [one, two, three] = [0, 1, 2].map(|step| ring[(first + step) % RIM_POINTS]);
            [
                ring.iter().sum::<Vec3>() / RIM_POINTS as f32,
                one,
                two,
                three,
            ]
        };
        S::convex(&[wedge(&foot), wedge(&under)].concat())
    });
    pieces.extend(wedges);
    let inset = SIDE_THICKNESS * (high - low).xz().min_element() / 2.0;
    let sides = (0..RIM_POINTS)
        .filter(|_| low.y - deck > inset)
        .filter_map(|one| {
            let other = (one + 1) % RIM_POINTS;
            let outside = [foot[one], foot[other], rim[one], rim[other]];
            let inward = (rim[other] - rim[one]).xz().perp().try_normalize()? * inset;
            let inside = outside.map(|point| point + vec3(inward.x, 0.0, inward.y));
            S::convex(&[outside, inside].concat())
        });
    pieces.extend(sides);
    Some(S::joined(pieces))
}
