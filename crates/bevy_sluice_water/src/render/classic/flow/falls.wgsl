// A waterfall: from each cell of its brink a ribbon that falls freely, and puffs of mist where that lands.

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_pbr::mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT
#import bevy_pbr::shadows::fetch_directional_shadow
#import bevy_sluice::body::body
#import bevy_sluice::camera::{add_light, daylight_colour, fogged, ray_to, to_clip, to_view}
#import bevy_sluice::features::{has, INDOOR, MOLTEN}
#import bevy_sluice::noise::{cycles, gaussian, look_up, random}

const GRAVITY: f32 = 9.81;
const PIECES: u32 = 12u;

// A ribbon starts this many seconds before the lip, on the river's own surface.
const RUN_UP: f32 = 0.08;

const RIBBON: u32 = 0u;
const SPRAY: u32 = 1u;
const MIST: u32 = 2u;

struct Fall {
    @location(0) lip: vec3<f32>,
    @location(1) velocity: vec2<f32>,
    // The drop, the discharge in m²/s, the side of a cell, and a seed.
    @location(2) size: vec4<f32>,
}

struct Piece {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    // From -1 to 1 across a ribbon, and both ways across a puff.
    @location(1) within: vec2<f32>,
    // A ribbon's metres along its brink and its seconds since the lip, or a puff's place in the noise.
    @location(2) pattern: vec2<f32>,
    // Its optical depth in the middle, and its height over the pool in its own size.
    @location(3) thickness: vec2<f32>,
    @location(4) @interpolate(flat, either) kind: u32,
}

fn nearer(from_eye: vec3<f32>, metres: f32) -> vec4<f32> {
    return to_clip(from_eye - ray_to(from_eye) * min(metres, 0.5 * length(from_eye)));
}

// Each ribbon faces the eye, and overlaps its neighbours so that their optical depths add up to an even sheet.
fn ribbon(fall: Fall, side: f32, share: f32, seconds: f32) -> Piece {
    let age = mix(-RUN_UP, seconds, share);
    let falling = max(age, 0.0);
    let ahead = vec3(fall.velocity.x, 0.0, fall.velocity.y);
    let middle = fall.lip + ahead * age - vec3(0.0, 0.5 * GRAVITY * falling * falling, 0.0);
    let along_brink = normalize(vec3(-fall.velocity.y, 0.0, fall.velocity.x));
    let facing = cross(ahead - vec3(0.0, GRAVITY * falling, 0.0), ray_to(middle));
    let across = normalize(facing + 1e-5 * along_brink);
    let squarely = dot(across, along_brink);
    // Air breaks the jet up, so it swells as it falls.
    let deep = 0.5 * fall.size.y / length(fall.velocity) + 0.03 + 0.3 * falling * falling;
    let half = length(vec2(squarely * fall.size.z, deep));
    // Each strand strays a little, so that the sheet has no straight side.
    let stray = random(vec2(u32(fall.size.w), 9u), 5u).xy - 0.5;
    let place = middle + across * (side * half) + (along_brink * stray.x + ahead * 0.15 * stray.y) * (0.7 * falling * falling);
    let on_lip = fall.lip.xz + body.noise_origin + along_brink.xz * (side * half * select(1.0, -1.0, squarely < 0.0));
    let thickness = sqrt(saturate(fall.size.y / 0.6)) * smoothstep(-RUN_UP, 0.12, age) * min(fall.size.z / half, 1.5);
    let pattern = vec2(select(on_lip.x, on_lip.y, abs(fall.velocity.x) > abs(fall.velocity.y)), age);
    return Piece(nearer(place, 0.05 + 0.3 * fall.size.z), place, vec2(side, 0.0), pattern, vec2(thickness, 1.0), RIBBON);
}

fn puff(fall: Fall, corner: vec2<f32>, nth: u32, seconds: f32) -> Piece {
    let own = random(vec2(u32(fall.size.w), nth), 5u);
    let reach = 0.25 + 0.7 * sqrt(fall.size.x) * (0.5 + 0.5 * saturate(fall.size.y));
    // The first is spray, which is small and quick. Of the rest, a long brink needs only some.
    let is_spray = nth == 0u;
    let life = fract(own.x + cycles(vec2(select(0.25, 1.0, is_spray))).x);
    let kept = min(2.5 * fall.size.z / reach, 1.0);
    let radius = reach * select(0.6 + 1.1 * life, 0.35 + 0.65 * life * (0.4 + own.y), is_spray) * f32((is_spray || own.y < kept) && !has(MOLTEN));
    let ahead = normalize(fall.velocity);
    let drift = (ahead * (0.2 + 1.2 * own.z) + vec2(-ahead.y, ahead.x) * (own.w - 0.5) * 1.6) * reach * life * select(1.0, 0.55, is_spray);
    let foot = fall.lip.xz + fall.velocity * seconds + drift;
    let pool = fall.lip.y - fall.size.x;
    let middle = vec3(foot.x, pool + radius * select(0.2 + 0.7 * life * own.w, 0.35, is_spray), foot.y);
    let place = middle + (view.world_from_view[0].xyz * corner.x + view.world_from_view[1].xyz * corner.y) * radius;
    let power = saturate(sqrt(fall.size.x * fall.size.y) / 2.2) * smoothstep(0.25, 1.2, fall.size.x);
    let thickness = power * 4.0 * life * (1.0 - life) * select(0.75 * (1.0 - life) * min(fall.size.z / (kept * reach), 1.0), 3.0 * min(3.0 * fall.size.z / reach, 1.0), is_spray);
    let pattern = corner * select(0.16, 0.4, is_spray) + 7.0 * own.zw - vec2(0.0, 0.2 * life);
    return Piece(nearer(place, 0.7 * radius), place, corner, pattern, vec2(thickness, (place.y - pool) / max(radius, 1e-3) + 0.35), select(MIST, SPRAY, is_spray));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, fall: Fall) -> Piece {
    let corner = vec2<f32>((vec2(0x32u, 0x2cu) >> vec2(index % 6u)) & vec2(1u));
    let piece = index / 6u;
    let seconds = sqrt(2.0 * fall.size.x / GRAVITY);
    if piece < PIECES {
        return ribbon(fall, 2.0 * corner.x - 1.0, (f32(piece) + corner.y) / f32(PIECES), seconds);
    }
    return puff(fall, 2.0 * corner - 1.0, piece - PIECES, seconds);
}

// The colour of white water, which scatters light much alike in every direction.
fn whiteness(in: Piece) -> vec3<f32> {
    if has(INDOOR) {
        return vec3(0.5);
    }
    var light = mix(body.horizon, body.zenith, 0.35);
    for (var index = 0u; index < lights.n_directional_lights; index += 1u) {
        let toward = lights.directional_lights[index].direction_to_light;
        var shadow = 1.0;
        if (lights.directional_lights[index].flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
            shadow = fetch_directional_shadow(index, vec4(view.world_position + in.from_eye, 1.0), toward, to_view(in.from_eye).z, in.clip.xy);
        }
        light += daylight_colour(index) * smoothstep(-0.02, 0.1, toward.y) * 0.2 * mix(0.2, 1.0, shadow);
    }
    return 0.8 * light;
}

@fragment
fn fragment(in: Piece) -> @location(0) vec4<f32> {
    let blur = length(fwidth(in.pattern));
    let white = whiteness(in);
    var colour = white;
    var thickness = in.thickness.x;
    if in.kind != RIBBON {
        let billows = gaussian(look_up(in.pattern, 1.0, vec2(0.0), blur)).x + 0.6 * gaussian(look_up(in.pattern, 0.37, vec2(0.0), blur)).y;
        let round = saturate(1.0 - dot(in.within, in.within));
        thickness *= round * round * smoothstep(0.0, 0.5, in.thickness.y);
        if in.kind == SPRAY {
            // It is solid low down, and breaks into drops toward its top.
            let drops = gaussian(look_up(in.pattern * vec2(1.0, 0.5) + 0.01 * billows, 0.11, vec2(0.0), 0.7 * blur)).x;
            let clots = 0.5 * billows + 0.6 * drops + 1.6 * round - 0.7 * in.thickness.y - 0.1;
            thickness *= 1.6 * smoothstep(0.0, 1.0, clots);
            colour *= clamp(0.75 + 0.12 * billows + 0.1 * drops + 0.3 * in.within.y, 0.45, 1.25);
        } else {
            thickness *= exp(0.45 * billows);
        }
    } else {
        // The pattern rides the water, so it stretches as that speeds up.
        let age = in.pattern.y;
        let rate = select(1.0, 0.2, has(MOLTEN));
        let ropes = gaussian(look_up(in.pattern * vec2(1.0, 0.5), 4.3, vec2(0.0, 0.5 * rate), blur));
        let clumps = gaussian(look_up(in.pattern * vec2(1.0, 2.0) + 0.04 * ropes, 2.0, vec2(0.0, 2.0 * rate), blur));
        let drops = gaussian(look_up(in.pattern * vec2(1.0, 2.0), 0.5, vec2(0.0, 2.0 * rate), 0.5 * blur));
        let broken = smoothstep(0.0, 0.9, age);
        let streaks = 0.5 * ropes.x + (0.25 + 0.45 * broken) * clumps.x + (0.4 + 0.3 * broken) * drops.x;
        let aerated = smoothstep(0.0, 0.55, age + 0.03 + 0.16 * streaks);
        thickness *= (1.0 - abs(in.within.x)) * mix(0.9, 1.9, aerated) * mix(exp(0.4 * streaks), 1.9 * smoothstep(-0.7, 0.9, streaks), broken);
        let clear = white * (2.0 * body.colour + 0.22 * exp(-body.extinction));
        colour = mix(clear, white * clamp(0.74 + 0.15 * (streaks + 0.8 * clumps.y), 0.45, 1.2), aerated);
        if has(MOLTEN) {
            colour = body.colour * 1.5 * exp(0.5 * streaks);
            thickness *= 12.0;
        }
    }
    return vec4(add_light(vec3(0.0), fogged(colour, in.from_eye)), 1.0) * (1.0 - exp(-thickness));
}
