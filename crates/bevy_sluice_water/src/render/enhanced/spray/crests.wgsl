// Finds the crests that break, in lattices round the eye. A cell has one sprite at a time.
#define_import_path bevy_sluice::crests

#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{body, spot_at, Point}
#import bevy_sluice::displacement::felt_shore
#import bevy_sluice::droplets::may_be_seen
#import bevy_sluice::noise::random
#import bevy_sluice::ripples::gust_at
#import bevy_sluice::waves::{wave_gain, waves}
#import bevy_sluice::whitecaps::{fold_at, threshold_at}

const GRAVITY: f32 = 9.81;

// A lattice has this many cells each way, and a pass has two lattices.
const CELLS: u32 = 128u;

struct Cell {
    rest: vec2<f32>,
    // The share of its sprite's life that has passed.
    age: f32,
    // Its distance from the eye, as a share of the lattice's reach.
    reach: f32,
    chances: vec2<f32>,
    pattern: vec2<f32>,
}

// `lattice` tells the lattices apart. `seconds` is a sprite's life, and divides the clock's period.
fn cell_of(instance: u32, lattice: u32, side: f32, seconds: f32) -> Cell {
    let eye = body.noise_origin / side;
    let steps = vec2(f32(instance % CELLS), f32(instance / CELLS % CELLS)) - f32(CELLS / 2u);
    let count = u32(4096.0 / side);
    let cell = vec2<u32>(floor(eye) + steps + f32(count)) % count;
    let life = body.clock / seconds + random(cell, lattice).x;
    let seed = 4u + lattice + 8u * (u32(life) % 512u);
    let own = random(cell, seed);
    let rest = (steps + own.xy - fract(eye)) * side;
    return Cell(rest, fract(life), length(rest) / (side * f32(CELLS / 2u)), own.zw, random(cell, seed + 4u).xy);
}

// The offset of the open sea's surface from a place of rest, so many seconds ago.
fn offset_ago(rest: vec2<f32>, gain: f32, ago: f32) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var index = 0u; index < waves.displacing; index += 1u) {
        let band = waves.bands[index];
        let wavenumber = length(band.xy);
        let phase = dot(band.xy, rest) + band.w + sqrt(GRAVITY * wavenumber) * ago;
        let sideways = band.xy * (-waves.choppiness * sin(phase) / wavenumber);
        sum += band.z * vec3(sideways.x, cos(phase), sideways.y);
    }
    return gain * sum + vec3(0.0, waves.lift * gain * gain, 0.0);
}

struct Crest {
    from_eye: vec3<f32>,
    // From 0 where it does not break to 1.
    vigour: f32,
    // It falls to 0 toward the lattice's edge.
    presence: f32,
    gain: f32,
    level: f32,
}

// The water of a cell, so many seconds ago.
fn crest_in(cell: Cell, ago: f32) -> Crest {
    let spot = spot_at(cell.rest);
    var crest = Crest(vec3(cell.rest.x, spot.level, cell.rest.y), 0.0, (1.0 - smoothstep(0.7, 0.95, cell.reach)) * f32(spot.is_inside), 0.0, spot.level);
    // Waves carry the water, and the wind carries its spray for two seconds at half its own speed.
    if crest.presence > 0.0 && may_be_seen(crest.from_eye, 0.5 * waves.damping_depth + extras.whitecaps.wind_speed) {
        crest.gain = wave_gain(felt_shore(cell.rest, spot));
        let gust = gust_at(Point(vec2(0.0), vec3(0.0), cell.rest, vec2(0.5, 0.0), vec2(0.0, 0.5), 0.0));
        let beyond = fold_at(cell.rest, ago) - threshold_at(crest.gain, gust);
        crest.vigour = saturate(beyond + 0.1) * smoothstep(11.0, 24.0, extras.whitecaps.wind_speed);
    }
    if crest.vigour > 0.0 {
        crest.from_eye += offset_ago(cell.rest, crest.gain, ago);
    }
    return crest;
}

// The height of the surface now, from the eye, near a crest.
fn water_under(place: vec3<f32>, crest: Crest) -> f32 {
    // A sharp crest has carried its water far, so its place of rest takes some finding.
    var offset = vec3(0.0);
    for (var attempt = 0; attempt < 4; attempt += 1) {
        offset = offset_ago(place.xz - offset.xz, crest.gain, 0.0);
    }
    return crest.level + offset.y;
}
