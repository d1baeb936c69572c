//! Marks, rings and bow waves as `wake_field.wgsl` takes them.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::ExtractedMarks;
use crate::{
    WaterLane,
    model::wakes::{BowWave, Fence, Ring},
    render::shared::extract::{SceneBody, WaterScene},
};

/// The entry point of each kind, and the most of it that one view draws on one body. A boat under way has about 100 marks and 50 rings.
pub(super) const KINDS: [(&str, usize); 3] = [("mark", 1024), ("ring", 1024), ("bow", 256)];

/// A square on the field. Places are measured from the field's middle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sprite {
    pub middle: [f32; 2],
    radius: f32,
    pub focus: f32,
    place: [f32; 2],
    fence_middle: [f32; 2],
    /// The eye, with its height over the water, and the mesh's detail.
    pub eye: [f32; 4],
    /// The metres that a pixel covers: for each metre of distance, and at any distance.
    pub pixel: [f32; 2],
    own: [f32; 10],
    fence: [f32; 16],
}

impl Sprite {
    fn new(disc: (Vec2, f32), place: Vec2, fence: Option<(Vec2, Fence)>, own: &[f32]) -> Self {
        let (fence_middle, Fence(fence)) = fence.unwrap_or((Vec2::ZERO, Fence([0.0; 16])));
        Self {
            middle: disc.0.into(),
            radius: disc.1,
            place: place.into(),
            fence_middle: fence_middle.into(),
            own: std::array::from_fn(|index| own.get(index).copied().unwrap_or_default()),
            fence,
            ..Self::zeroed()
        }
    }
}

/// Those of each of the [`KINDS`] for a field that reaches `range` metres from `middle`.
pub(super) fn gather(
    painted: &ExtractedMarks,
    body: &SceneBody,
    scene: &WaterScene,
    middle: Vec2,
    range: f32,
) -> [Vec<Sprite>; 3] {
    let (seconds, from) = (scene.seconds, body.surface.absolute(middle));
    let marks = (painted.on(body.entity).iter())
        .filter(|mark| scene.lanes.has(mark.lane) && mark.age(seconds) > 0.0)
        .map(|mark| {
            let (place, age) = (mark.place(seconds) - middle, mark.age(seconds));
            let fence = mark.fence().map(|(at, fence)| (at - middle, fence));
            let own = [
                age,
                age / mark.lifetime(),
                mark.breadth,
                mark.push,
                mark.foam,
                mark.foam_radius,
            ];
            Sprite::new((place, mark.reach(seconds)), place, fence, &own)
        });

    let is_near = |bounds: &Rect| bounds.inflate(range).contains(middle);
    let trails =
        (body.trails.iter()).filter_map(|(bounds, trail)| is_near(bounds).then_some(trail));
    let fence_of = |ring: &Ring| ring.fence_from(from);
    let rings = trails
        .clone()
        .flat_map(|trail| trail.rings.iter())
        .filter_map(|ring| {
            let now = ring.placed(from, ring.age(seconds))?;
            let own = [
                now.velocity.x,
                now.velocity.y,
                now.age,
                now.interval,
                now.breadth,
                now.push,
            ];
            Some(Sprite::new(
                ring.disc(from, now.age),
                now.centre,
                fence_of(ring),
                &own,
            ))
        });

    let foams = f32::from(scene.lanes.has(WaterLane::Wakes));
    let bow = |bow: &BowWave, fence, moves_mesh: f32| {
        let (stem, (offset, radius)) = ((bow.stem_at(seconds) - from).as_vec2(), bow.disc());
        let own = [
            bow.ahead.x,
            bow.ahead.y,
            bow.half_beam,
            bow.entrance,
            bow.run,
            bow.height,
            bow.width(),
            moves_mesh,
            foams,
        ];
        Sprite::new((stem + offset, radius), stem, fence, &own)
    };
    let simulated = trails.filter_map(|trail| {
        Some(bow(
            trail.bow.as_ref()?,
            trail.rings.last().and_then(fence_of),
            1.0,
        ))
    });
    let shaded = painted.bows_on(body.entity).filter(|_| foams > 0.0);
    let bows = simulated.chain(shaded.map(|shaded| bow(shaded, None, 0.0)));

    let is_within =
        |sprite: &Sprite| Vec2::from(sprite.middle).abs().max_element() - sprite.radius < range;
    [
        marks.filter(is_within).collect(),
        rings.filter(is_within).collect(),
        bows.filter(is_within).collect(),
    ]
}
