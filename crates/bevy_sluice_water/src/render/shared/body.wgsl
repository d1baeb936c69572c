// One body as one view sees it. Places are measured from the eye, so they stay exact far from the origin.
#define_import_path bevy_sluice::body

#import bevy_sluice::features::{has, BOUNDED, GRID, INFLUENCED, MOLTEN, POLYGON, SIMULATED}
#import bevy_sluice::influence::{with_mouth, zone_scale, Influence, Influences, MAX_SCALE}
#import bevy_sluice::lattice::{blend, lattice_cell}
#import bevy_sluice::stream::{stream_at, Field, Stream}

struct Body {
    influences: Influences,
    field: Field,
    // Two 2x2 matrices, column by column.
    local_from_world: vec4<f32>,
    turn: vec4<f32>,
    bounds: vec4<f32>,
    colour: vec3<f32>,
    level: f32,
    extinction: vec3<f32>,
    reflectivity: f32,
    zenith: vec3<f32>,
    clock: f32,
    horizon: vec3<f32>,
    shape_spacing: f32,
    eye_local: vec2<f32>,
    shape_corner: vec2<f32>,
    noise_origin: vec2<f32>,
    gusts: vec2<f32>,
    drifted: vec2<f32>,
    flow: vec2<f32>,
    height_scale: f32,
    // From a half for a small picture to 1, and up to 2 in a storm.
    mesh_detail: f32,
    first_dry_hull: u32,
    end_dry_hull: u32,
    // 1 for the water inside a boat.
    is_within_hull: u32,
}

@group(1) @binding(0) var<uniform> body: Body;
@group(1) @binding(3) var shape_lattice: texture_2d<f32>;

// A pixel of water.
struct Point {
    pixel: vec2<f32>,
    from_eye: vec3<f32>,
    // Where this water lies when there are no waves, and how that changes from pixel to pixel.
    rest: vec2<f32>,
    per_column: vec2<f32>,
    per_row: vec2<f32>,
    // How far the mesh lies above the true surface, to reach the wet sand beyond it.
    lift: f32,
}

struct Spot {
    is_inside: bool,
    level: f32,
    opacity: f32,
    flow: vec2<f32>,
    water: Influence,
    // It is all 0 unless the water is simulated.
    stream: Stream,
}

fn influence_at(rest: vec2<f32>) -> Influence {
    var water = Influence(body.colour, body.extinction, 1.0, 0.0, vec2(0.0), 1.0, 0.0);
    if has(INFLUENCED) {
        for (var index = 0u; index < body.influences.zone_count; index += 1u) {
            water.scale *= zone_scale(body.influences.zones[index], rest);
        }
        water.scale = min(water.scale, MAX_SCALE);
        for (var index = 0u; index < body.influences.mouth_count; index += 1u) {
            water = with_mouth(water, body.influences.mouths[index], rest);
        }
    }
    return water;
}

fn spot_at(rest: vec2<f32>) -> Spot {
    let local = body.eye_local + mat2x2(body.local_from_world.xy, body.local_from_world.zw) * rest;
    var spot = Spot(true, body.level, 0.0, body.flow, influence_at(rest), Stream());
    if has(BOUNDED) {
        spot.is_inside = all(local >= body.bounds.xy) && all(local <= body.bounds.zw);
    }
    if has(POLYGON | GRID) {
        var cell = lattice_cell(shape_lattice, (local - body.shape_corner) / body.shape_spacing);
        if has(POLYGON) {
            spot.is_inside &= blend(cell).x >= 0.0;
        } else {
            // The sign of the opacity tells whether the cell is a hole.
            spot.is_inside &= cell.corners[0].y > 0.0;
            for (var corner = 0; corner < 4; corner += 1) {
                cell.corners[corner].y = abs(cell.corners[corner].y) - 1.0;
            }
            let value = blend(cell);
            spot.level += value.x * body.height_scale;
            spot.opacity = value.y;
            spot.flow += value.zw;
        }
    }
    spot.flow = mat2x2(body.turn.xy, body.turn.zw) * spot.flow + spot.water.flow;
    spot.level += spot.water.rise;
    if has(SIMULATED) {
        spot.stream = stream_at(body.field, rest);
        spot.is_inside &= spot.stream.cover > 0.0;
        spot.level = spot.stream.level;
        spot.flow = spot.stream.velocity;
    }
    return spot;
}

// The metres that a pixel covers. It leans to the longer side, so far water blurs and does not fizz.
fn footprint(point: Point) -> f32 {
    let sides = vec2(length(point.per_column), length(point.per_row));
    let longer = max(sides.x, sides.y);
    return sqrt(longer * mix(min(sides.x, sides.y), longer, 0.25));
}

// A pattern that follows a current would stretch without end, so two copies take turns to start afresh.
struct Carried {
    first: vec2<f32>,
    second: vec2<f32>,
    // The weight of the first.
    share: f32,
}

// `stagger` shifts the turns from place to place, so that the whole surface does not pulse.
fn carried_by(flow: vec2<f32>, stagger: f32) -> Carried {
    // A simulated current shears more than an authored one.
    let seconds = select(2.0, 1.0, has(SIMULATED) && !has(MOLTEN));
    let age = fract(body.clock / seconds + stagger);
    let first = flow * seconds * (0.5 + stagger - age);
    let second = flow * seconds * (0.5 + stagger - fract(age + 0.5)) + vec2(3.7, 5.3);
    return Carried(first, second, smoothstep(0.0, 1.0, 1.0 - abs(2.0 * age - 1.0)));
}
