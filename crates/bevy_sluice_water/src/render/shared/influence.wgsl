// Zones and mouths, as `model/influence.rs` sums them.
#define_import_path bevy_sluice::influence

#import bevy_sluice::atlas::atlas_cell
#import bevy_sluice::lattice::blend

const MAX_SCALE: f32 = 2.0;
const SINK: f32 = 0.03;

struct Zone {
    centre_and_axis: vec4<f32>,
    half_size: vec2<f32>,
    radius: f32,
    fade: f32,
    scale: f32,
}

struct Mouth {
    // Two 2x2 matrices, column by column.
    cells_from_world: vec4<f32>,
    turn: vec4<f32>,
    // Its corner in the atlas, and its size.
    lattice: vec4<u32>,
    colour: vec3<f32>,
    // Its level over this body's.
    above: f32,
    extinction: vec3<f32>,
    height_scale: f32,
    eye_cells: vec2<f32>,
    flow: vec2<f32>,
    // Its ripples' height over this body's.
    rippling: f32,
    // How far this body lies under its lowest reach.
    ebb: f32,
}

struct Influences {
    zones: array<Zone, 32>,
    mouths: array<Mouth, 8>,
    zone_count: u32,
    mouth_count: u32,
}

// The water at one place.
struct Influence {
    colour: vec3<f32>,
    extinction: vec3<f32>,
    // It scales the waves that move the surface.
    scale: f32,
    rise: f32,
    flow: vec2<f32>,
    // The share of the ripples that are this body's own, and the height of the rest.
    own_ripples: f32,
    other_ripples: f32,
}

fn zone_scale(zone: Zone, rest: vec2<f32>) -> f32 {
    let apart = rest - zone.centre_and_axis.xy;
    let axis = zone.centre_and_axis.zw;
    let beyond = abs(vec2(dot(axis, apart), axis.x * apart.y - axis.y * apart.x)) - zone.half_size;
    return mix(zone.scale, 1.0, smoothstep(0.0, zone.fade, length(max(beyond, vec2(0.0))) - zone.radius));
}

fn with_mouth(before: Influence, mouth: Mouth, rest: vec2<f32>) -> Influence {
    let cells = mouth.eye_cells + mat2x2(mouth.cells_from_world.xy, mouth.cells_from_world.zw) * rest;
    let value = blend(atlas_cell(mouth.lattice.xy, mouth.lattice.zw, cells));
    let above = mouth.above + value.y * mouth.height_scale;
    let weight = (1.0 - smoothstep(0.0, 1.0, value.x)) * (1.0 - smoothstep(0.25, 0.75, above - mouth.ebb)) * (1.0 - smoothstep(3.0, 4.0, abs(above)));
    return Influence(
        mix(before.colour, mouth.colour, weight),
        mix(before.extinction, mouth.extinction, weight),
        before.scale * (1.0 - weight),
        mix(before.rise, max(above, 0.0) - SINK, weight),
        mix(before.flow, mat2x2(mouth.turn.xy, mouth.turn.zw) * (mouth.flow + value.zw), weight),
        before.own_ripples * (1.0 - weight),
        mix(before.other_ripples, mouth.rippling, weight),
    );
}
