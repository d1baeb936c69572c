// Soft, lit sprites of spray.

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{body, spot_at, Point}
#import bevy_sluice::camera::{add_light, daylight_colour, fogged, ray_to, to_clip, to_view}
#import bevy_sluice::displacement::felt_shore
#import bevy_sluice::lighting::daylight_shadow
#import bevy_sluice::murk::daylight
#import bevy_sluice::noise::{gaussian, noise_sampler, noise_texture, random}
#import bevy_sluice::ripples::gust_at
#import bevy_sluice::scene::scene_at
#import bevy_sluice::sky::skylight
#import bevy_sluice::waves::{wave_gain, waves}
#import bevy_sluice::whitecaps::{fold_at, threshold_at}

const GRAVITY: f32 = 9.81;

// Crests are looked at in three lattices round the eye, of this many cells each way: for rollers, for far spray and for
// near spray. A cell has one sprite at a time.
const CELLS: u32 = 128u;
const CREST_SECONDS: f32 = 2.0;

struct Sprite {
    from_eye: vec3<f32>,
    radius: f32,
    // It is drawn out by this much each way.
    smear: vec3<f32>,
    // The share of its life that has passed.
    age: f32,
    opacity: f32,
    // From mist at 0 to drops at 1. It is -1 for a solid heap of foam.
    coarseness: f32,
    pattern: vec2<f32>,
    // The height of the water under it, from the eye.
    water: f32,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) corner: vec2<f32>,
    // Its height over the water, in radii.
    @location(2) clearance: f32,
    @location(3) @interpolate(flat) pattern_and_age: vec4<f32>,
    @location(4) @interpolate(flat) opacity_and_radius: vec2<f32>,
    // From its middle, in radii.
    @location(5) place: vec2<f32>,
}

fn corner_of(sprite: Sprite, vertex: u32) -> Varyings {
    // Two triangles.
    let corner = 2.0 * vec2(f32((0x32u >> vertex) & 1u), f32((0x2cu >> vertex) & 1u)) - 1.0;
    let ray = ray_to(sprite.from_eye);
    let smear = sprite.smear - ray * dot(sprite.smear, ray) + 1e-4 * view.world_from_view[0].xyz;
    let along = normalize(smear);
    // One that the eye is in would fill the view.
    let opacity = sprite.opacity * smoothstep(1.0, 3.0, length(sprite.from_eye) / (sprite.radius + length(smear)));
    let offset = (along * sprite.radius + smear) * corner.x + cross(along, ray) * sprite.radius * corner.y;
    // The wind bends the top of a heap over.
    let bent = offset + vec3(waves.heading.x, 0.0, waves.heading.y) * offset.y * 1.3 * f32(sprite.coarseness < 0.0);
    let from_eye = sprite.from_eye + bent * f32(opacity > 0.0);
    let place = corner * vec2(1.0 + length(smear) / sprite.radius, 1.0);
    let clearance = (from_eye.y - sprite.water) / sprite.radius;
    return Varyings(to_clip(from_eye), from_eye, corner, clearance, vec4(sprite.pattern, sprite.age, sprite.coarseness), vec2(opacity, sprite.radius), place);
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

// How far drag lets a sprite go in this time, for each m/s that it starts with.
fn coasted(seconds: f32, drag: f32) -> f32 {
    return (1.0 - exp(-drag * seconds)) / drag;
}

fn flight(start: vec3<f32>, velocity: vec3<f32>, seconds: f32, drag: f32) -> vec3<f32> {
    let wind = 0.5 * extras.whitecaps.wind_speed * waves.heading * f32(extras.whitecaps.share > 0.0);
    let terminal = vec3(wind.x, -GRAVITY / drag, wind.y);
    return start + terminal * seconds + (velocity - terminal) * coasted(seconds, drag);
}

// A heap of foam that wells up on a breaking crest and sinks again. It gives a breaker the height that the surface may not have.
fn roller(on_crest: Sprite, vigour: f32, chance: f32) -> Sprite {
    var sprite = on_crest;
    let swelling = sqrt(vigour * 4.0 * sprite.age * (1.0 - sprite.age));
    sprite.radius = (0.55 + 0.6 * chance * chance) * (1.0 + swelling);
    sprite.smear = (vec3(waves.heading.x, 0.0, waves.heading.y) + vec3(sprite.pattern - 0.5, 0.0).xzy * 1.5) * sprite.radius * 0.9;
    sprite.water = sprite.from_eye.y;
    sprite.from_eye.y += (0.45 * swelling - 0.35) * sprite.radius;
    sprite.opacity = smoothstep(0.3, 0.95, swelling) * smoothstep(7.0, 18.0, length(sprite.from_eye));
    sprite.coarseness = -1.0;
    return sprite;
}

// Spray that the wind has carried off a crest. It stands for a cell of this side.
fn torn_off(on_crest: Sprite, vigour: f32, side: f32, chances: vec2<f32>) -> Sprite {
    var sprite = on_crest;
    let seconds = sprite.age * CREST_SECONDS;
    let ahead = waves.heading * 0.33 * extras.whitecaps.wind_speed;
    let velocity = vec3(ahead.x, (4.0 + 10.0 * chances.x * chances.x) * sqrt(vigour), ahead.y);
    sprite.from_eye = flight(on_crest.from_eye, velocity, seconds, 2.5);
    sprite.radius = sqrt(side) * (0.3 + 0.3 * chances.y) * (1.0 + 1.6 * seconds);
    sprite.smear = flight(on_crest.from_eye, velocity, seconds + (0.12 + 0.2 * seconds) * sqrt(side), 2.5) - sprite.from_eye;
    // Close to the eye it would be a veil over the wave.
    sprite.opacity = min(1.3 * vigour, 0.8) / (1.0 + 2.2 * seconds * inverseSqrt(side)) * smoothstep(4.0, 24.0, length(sprite.from_eye));
    // The wind draws some of the far spray out into long, thin sheets.
    if side > 2.0 && chances.y > 0.5 {
        sprite.radius *= 1.0 + 0.7 * seconds;
        sprite.smear *= 3.0;
        sprite.opacity *= 0.8 + 0.7 * seconds;
        sprite.coarseness = 0.1;
    }
    return sprite;
}

@vertex
fn from_crest(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let lattice = instance / (CELLS * CELLS);
    let is_roller = lattice == 0u;
    let is_far = lattice == 1u;
    let side = vec3(2.0, 4.0, 1.0)[lattice];
    let eye = body.noise_origin / side;
    let steps = vec2(f32(instance % CELLS), f32(instance / CELLS % CELLS)) - f32(CELLS / 2u);
    let count = u32(4096.0 / side);
    let cell = vec2<u32>(floor(eye) + steps + f32(count)) % count;
    let life = body.clock / CREST_SECONDS + random(cell, lattice).x;
    let seed = 3u + lattice + 6u * (u32(life) % 512u);
    let own = random(cell, seed);
    let rest = (steps + own.xy - fract(eye)) * side;
    // A roller rides on the crest as it is now.
    let seconds = select(fract(life) * CREST_SECONDS, 0.0, is_roller);

    let spot = spot_at(rest);
    let gain = wave_gain(felt_shore(rest, spot));
    let gust = gust_at(Point(vec2(0.0), vec3(0.0), rest, vec2(0.5, 0.0), vec2(0.0, 0.5), 0.0));
    let vigour = saturate(fold_at(rest, seconds) - threshold_at(gain, gust) + 0.1) * smoothstep(11.0, 24.0, extras.whitecaps.wind_speed);
    let reach = length(rest) / (side * f32(CELLS / 2u));
    let presence = (1.0 - smoothstep(0.7, 0.95, reach)) * select(1.0, smoothstep(0.15, 0.25, reach), is_far) * f32(spot.is_inside);

    var sprite = Sprite(vec3(rest.x, spot.level, rest.y), 1.0, vec3(0.0), fract(life), 0.0, 0.6, random(cell, seed + 3u).xy, spot.level);
    if vigour * presence > 0.0 {
        sprite.from_eye += offset_ago(rest, gain, seconds);
        if is_roller {
            sprite = roller(sprite, vigour * presence, own.z);
        } else {
            sprite = torn_off(sprite, vigour, side, own.zw);
            sprite.opacity *= presence;
            sprite.water += offset_ago(sprite.from_eye.xz - offset_ago(sprite.from_eye.xz, gain, 0.0).xz, gain, 0.0).y;
        }
    }
    return corner_of(sprite, vertex);
}

struct Splash {
    @location(0) from_eye_and_seconds: vec4<f32>,
    @location(1) velocity_and_radius: vec4<f32>,
    @location(2) seed: f32,
}

@vertex
fn from_splash(@builtin(vertex_index) index: u32, splash: Splash) -> Varyings {
    let own = random(vec2(index / 6u, u32(splash.seed)), 0u);
    let more = random(vec2(index / 6u, u32(splash.seed)), 1u);
    let seconds = splash.from_eye_and_seconds.w;
    let radius = splash.velocity_and_radius.w;
    let speed = splash.velocity_and_radius.y;
    let outward = vec3(cos(6.2831853 * own.x), 0.0, sin(6.2831853 * own.x));
    let start = splash.from_eye_and_seconds.xyz + outward * radius * (0.4 + 0.6 * own.y);
    let velocity = splash.velocity_and_radius.xyz * vec3(1.0, 0.45 + 0.75 * own.z, 1.0) + outward * speed * (0.1 + 0.3 * own.y);
    let drag = 0.25 + 0.5 * more.z;
    let from_eye = flight(start, velocity, seconds, drag);
    let age = saturate(seconds / (0.25 + 2.0 * velocity.y / GRAVITY));
    let breadth = (0.3 * radius + 0.04 * speed) * (0.6 + 0.6 * own.w) + 0.08 * speed * seconds;
    let smear = flight(start, velocity, seconds + 0.06, drag) - from_eye;
    return corner_of(Sprite(from_eye, breadth, smear, age, f32(age < 1.0), 1.0 - 0.6 * more.z, more.xy, start.y - 0.3 * breadth), index % 6u);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let age = in.pattern_and_age.z;
    let radius = in.opacity_and_radius.y;
    let billows = gaussian(textureSample(noise_texture, noise_sampler, in.pattern_and_age.xy + in.corner * vec2(0.07, 0.17)));
    // The billows bend the drops, or their pattern would show its repeat.
    let among_drops = in.pattern_and_age.yx + in.place * vec2(0.2, 0.3) * (1.0 + radius) + 0.03 * billows;
    let wisps = gaussian(textureSample(noise_texture, noise_sampler, among_drops)).y;
    let drops = gaussian(textureSample(noise_texture, noise_sampler, mat2x2(6.1, 4.3, -4.3, 6.1) * among_drops)).x;
    let shape = saturate(1.0 - dot(in.corner, in.corner));
    let density = shape * saturate(1.3 * shape - 0.3 + 0.4 * billows.x + 0.2 * wisps) * (1.0 - age) * (1.0 - age) * smoothstep(0.0, 0.05, age);
    let specks = 3.5 * smoothstep(0.6, 1.6, drops + 0.5 * wisps);
    let mist = saturate(density * (1.0 + in.pattern_and_age.w * (0.25 * wisps + specks - 0.7)));
    let is_solid = in.pattern_and_age.w < 0.0;
    let lumps = 0.2 * billows.x + 0.14 * wisps + 0.13 * drops;
    let heap = smoothstep(0.0, 0.7, shape + lumps - 1.0 + 0.7 * in.opacity_and_radius.x) * smoothstep(0.0, 0.4, shape);
    let cover = select(mist, 0.95 * heap, is_solid);
    let gap = to_view(in.from_eye - scene_at(in.clip.xy).from_eye).z;
    let alpha = cover * in.opacity_and_radius.x * saturate(gap / radius) * smoothstep(-0.1, select(0.5, 0.25, is_solid), in.clearance);

    // Drops scatter most light onward. The sun reaches only the top of a heap.
    let day = daylight();
    var light = skylight();
    if day.sun_strength > 0.0 {
        let onward = max(dot(ray_to(in.from_eye), lights.directional_lights[day.sun].direction_to_light), 0.0);
        let scattered = select(0.3 + 0.15 * onward * onward * onward, 0.2 * saturate(in.clearance + lumps - 0.1), is_solid);
        light += daylight_colour(day.sun) * scattered * daylight_shadow(day.sun, in.from_eye, in.clip.xy);
    }
    // A thick cloud shades itself, and a thin one takes the sky's blue.
    light *= mix(vec3(0.98, 1.1, 1.22), vec3(1.05 + 0.16 * billows.y), sqrt(alpha));
    if is_solid {
        light *= mix(vec3(0.5, 0.58, 0.55), vec3(1.25, 1.2, 1.12), saturate(0.05 + 0.7 * in.clearance + 0.9 * lumps));
    }
    return vec4(add_light(vec3(0.0), fogged(light, in.from_eye)), 1.0) * alpha;
}
