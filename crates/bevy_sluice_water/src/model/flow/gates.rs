//! Flow through the faces that barriers stand on: under a gate, and over a weir.

use bevy::math::IVec2;

use super::{
    FILM, Field, GRAVITY, ROUND, SIDE, STEPS_PER_M,
    barriers::Span,
    kernel::{MOST_COURANT, STRIDES, Scratch, Step, index},
    tile::{Water, cell_at},
    to_metres,
};

/// The jet under a gate is this share of its opening.
const CONTRACTION: f32 = 0.61;

/// What is left open of one face.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// The ground, and the top of the highest barrier.
    sill: i32,
    pub crest: i32,
    /// The bottom of the lowest gap, and the height of all the gaps.
    floor: i32,
    gap: i32,
    /// The cosine between the face and the barrier. A slanting one is a staircase, whose steps share its flow.
    share: f32,
}

/// How water passes an opening, in steps.
#[derive(Default)]
struct Passage {
    depth: f32,
    /// The fall that drives it.
    head: f32,
}

impl Opening {
    /// The spans are those of one face, from the lowest up. It is `None` if they do not touch water at this level.
    pub fn of(spans: &[Span], sill: i32, level: i32) -> Option<Self> {
        let mut opening = Self {
            sill,
            crest: sill,
            floor: sill,
            gap: 0,
            share: 1.0,
        };
        for span in spans {
            let gap = span.bottom - opening.crest;
            // Water is held up once by a lifted barrier, however thick that is.
            let is_clear = gap > FILM && (span.bottom >= level || !span.is_middle);
            if is_clear || span.top <= opening.crest {
                continue;
            }
            if gap > FILM {
                if opening.gap == 0 {
                    opening.floor = opening.crest;
                }
                opening.gap += gap;
            }
            opening.crest = span.top;
            opening.share = if opening.gap > 0 {
                span.facing
            } else {
                span.share
            };
        }
        (opening.crest > sill).then_some(opening)
    }

    fn passage(&self, upstream: i32, downstream: i32, velocity: f32) -> Passage {
        let mut over = Passage::default();
        if upstream > self.crest {
            let (height, tail) = (
                (upstream - self.crest) as f32,
                (downstream - self.crest) as f32,
            );
            let speed = velocity / self.share.max(0.05);
            // Falling freely, it crosses the crest at the critical depth.
            let critical =
                (speed * speed / GRAVITY * STEPS_PER_M).clamp(height * (2.0 / 3.0), height);
            over.depth = critical.max(tail).min(height);
            over.head = height - over.depth;
        }
        if self.gap == 0 || upstream <= self.floor {
            return over;
        }
        let (gap, height) = (self.gap as f32, (upstream - self.floor) as f32);
        // The contraction comes in as the water climbs the gate.
        let jet = (CONTRACTION * gap).max(2.0 * gap - height).min(height);
        let head = (height - jet.max((downstream - self.floor) as f32)).max(0.0);
        let depth = jet + over.depth * ((over.head + 1.0) / (head + 1.0)).min(1.0).sqrt();
        Passage {
            depth: depth.min((upstream - self.sill) as f32),
            head,
        }
    }

    /// The depth in steps that this velocity carries between two surfaces.
    pub fn depth(&self, [low_side, high_side]: [i32; 2], velocity: f32) -> f32 {
        let passage = match velocity > 0.0 {
            true => self.passage(low_side, high_side, velocity),
            false => self.passage(high_side, low_side, velocity),
        };
        if passage.depth > FILM as f32 {
            passage.depth
        } else {
            0.0
        }
    }
}

/// Corrects the fluxes of the faces in and round a tile.
pub(super) fn limit_fluxes(cells: &mut Scratch, field: &Field, tile: IVec2, step: &Step) {
    for offset in ROUND.into_iter().take_while(|_| !field.barriers.is_empty()) {
        for spans in field.barriers.faces(tile + offset) {
            let (axis, cell) = (spans[0].axis(), cell_at(offset, spans[0].cell()));
            if cell.min_element() < -1 || cell.max_element() > SIDE {
                continue;
            }
            let at = index(cell.x, cell.y);
            let velocity = cells.velocity[axis][at];
            if velocity == 0.0 {
                continue;
            }
            let both = [at, at + STRIDES[axis]];
            let tops = both.map(|at| cells.bed[at] + cells.depth[at]);
            let sill = cells.bed[both[0]].max(cells.bed[both[1]]);
            if let Some(opening) = Opening::of(spans, sill, tops[usize::from(velocity < 0.0)]) {
                let share = (velocity * step.courant).clamp(-MOST_COURANT, MOST_COURANT);
                let flux = share * opening.depth(tops, velocity);
                cells.flux[axis][at] = (flux + 0.999_f32.copysign(flux)) as i32;
            }
        }
    }
}

/// Sets the velocities of a tile's own faces, by Bernoulli's law.
pub(super) fn set_velocities(
    cells: &Scratch,
    field: &Field,
    tile: IVec2,
    step: &Step,
    next: &mut Water,
) {
    for spans in field.barriers.faces(tile) {
        let (axis, cell) = (spans[0].axis(), cell_at(IVec2::ZERO, spans[0].cell()));
        let (at, stride) = (index(cell.x, cell.y), STRIDES[axis]);
        let both = [at, at + stride];
        let tops = both.map(|at| cells.bed[at] + cells.next_depth[at]);
        let sill = cells.bed[both[0]].max(cells.bed[both[1]]);
        let Some(opening) = Opening::of(spans, sill, tops[0].max(tops[1])) else {
            continue;
        };
        let (velocity, [low_side, high_side]) =
            (cells.velocity[axis][at], both.map(|at| cells.level[at]));
        let head = match low_side > high_side {
            true => opening.passage(low_side, high_side, velocity).head,
            false => -opening.passage(high_side, low_side, velocity).head,
        };
        let behind = if velocity > 0.0 {
            at - stride
        } else {
            at + stride
        };
        let approach =
            (cells.velocity[axis][behind] * velocity.signum()).clamp(0.0, velocity.abs());
        let spent = 0.5 * step.courant * (velocity * velocity - approach * approach);
        let pushed =
            velocity + head * opening.share * opening.share * step.push - spent.copysign(velocity);
        let depth = to_metres(opening.depth(tops, pushed) as i32);
        let kept = (pushed.abs() - step.resting) / (1.0 + step.viscous / (depth * depth).max(1e-9));
        next.velocity[axis][spans[0].cell()] = match depth > 0.0 && kept > 0.0 {
            true => kept.min(MOST_COURANT / step.courant).copysign(pushed),
            false => 0.0,
        };
    }
}
