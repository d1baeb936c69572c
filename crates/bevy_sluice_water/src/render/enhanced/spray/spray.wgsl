// Soft, lit sprites of flying spray.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::extras
#import bevy_sluice::camera::{ray_to, to_clip}
#import bevy_sluice::crests::{cell_of, crest_in, water_under, Cell, CELLS, GRAVITY}
#import bevy_sluice::droplets::{gap_to_scene, lit_spray, scattered_by_mist}
#import bevy_sluice::gale::{blowing, whipped}
#import bevy_sluice::noise::{gaussian, noise_sampler, noise_texture, random}
#import bevy_sluice::waves::waves

const CREST_SECONDS: f32 = 2.0;

struct Sprite {
    from_eye: vec3<f32>,
    radius: f32,
    // It is drawn out by this much each way.
    smear: vec3<f32>,
    // The share of its life that has passed.
    age: f32,
    opacity: f32,
    // From mist at 0 to drops at 1.
    coarseness: f32,
    pattern: vec2<f32>,
    // The height of the water under it, from the eye.
    water: f32,
    // How many times longer than wide its drops look, at its speed.
    streaks: f32,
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

fn downwind() -> vec3<f32> {
    return vec3(waves.heading.x, 0.0, waves.heading.y);
}

fn corner_of(sprite: Sprite, vertex: u32) -> Varyings {
    let corner = 2.0 * vec2(f32(vertex & 1u), f32(vertex >> 1u)) - 1.0;
    let ray = ray_to(sprite.from_eye);
    let smear = sprite.smear - ray * dot(sprite.smear, ray) + 1e-4 * view.world_from_view[0].xyz;
    let along = normalize(smear);
    // One that the eye is in would fill the view.
    let opacity = sprite.opacity * smoothstep(1.0, 3.0, length(sprite.from_eye) / (sprite.radius + length(smear)));
    let offset = (along * sprite.radius + smear) * corner.x + cross(along, ray) * sprite.radius * corner.y;
    let from_eye = sprite.from_eye + offset * f32(opacity > 0.0);
    let place = corner * vec2((1.0 + length(smear) / sprite.radius) / sprite.streaks, 1.0);
    let clearance = (from_eye.y - sprite.water) / sprite.radius;
    return Varyings(to_clip(from_eye), from_eye, corner, clearance, vec4(sprite.pattern, sprite.age, sprite.coarseness), vec2(opacity, sprite.radius), place);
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

fn hidden(cell: Cell) -> Sprite {
    return Sprite(vec3(cell.rest.x, 0.0, cell.rest.y), 1.0, vec3(0.0), cell.age, 0.0, 0.6, cell.pattern, 0.0, 1.0);
}

// Spray that the wind has carried off a crest. It stands for a cell of this side.
fn torn_off(cell: Cell, side: f32) -> Sprite {
    var sprite = hidden(cell);
    let seconds = cell.age * CREST_SECONDS;
    let crest = crest_in(cell, seconds);
    if crest.vigour > 0.0 {
        let velocity = downwind() * 0.33 * extras.whitecaps.wind_speed + vec3(0.0, (3.0 + 6.0 * sqrt(side) * cell.chances.x * cell.chances.x) * sqrt(crest.vigour), 0.0);
        sprite.from_eye = flight(crest.from_eye, velocity, seconds, 2.5);
        sprite.radius = sqrt(side) * (0.3 + 0.3 * cell.chances.y) * (1.0 + 1.6 * seconds);
        sprite.smear = (flight(crest.from_eye, velocity, seconds + (0.12 + 0.2 * seconds) * sqrt(side), 2.5) - sprite.from_eye) * vec3(1.0, 0.3, 1.0);
        sprite.water = water_under(sprite.from_eye, crest);
        // The wind follows the wave down. Spray that flew level would hang in the air, apart from its crest.
        sprite.from_eye.y = min(sprite.from_eye.y, sprite.water + sprite.radius);
        // A storm scatters it so widely that each sprite has less.
        let storm = blowing(24.0, 31.0, crest.gain);
        sprite.streaks = 1.0 + storm;
        // Close to the eye it would be a veil over the wave.
        sprite.opacity = min(crest.vigour, mix(0.45, 0.25, storm)) / (1.0 + 2.2 * seconds * inverseSqrt(side)) * smoothstep(8.0, 60.0, length(sprite.from_eye)) * crest.presence;
    }
    return sprite;
}

// A storm strips smoke off all the water, and drives it past the eye in sheets. Most stays low.
// It stands for a cell of this side.
fn driven(cell: Cell, side: f32) -> Sprite {
    var sprite = hidden(cell);
    let crest = crest_in(cell, 0.0);
    let storm = whipped(23.0, 31.0, crest.gain);
    if storm > 0.0 {
        sprite.from_eye = vec3(cell.rest.x, 0.0, cell.rest.y) + downwind() * 0.6 * extras.whitecaps.wind_speed * CREST_SECONDS * (cell.age - 0.3);
        sprite.water = water_under(sprite.from_eye, crest);
        let lift = cell.chances.x * cell.chances.x * cell.chances.x;
        sprite.radius = (0.35 + 0.55 * cell.chances.y) * side * sqrt(side);
        sprite.from_eye.y = sprite.water + 0.6 * sprite.radius + 7.0 * sqrt(side) * lift * cell.age;
        sprite.smear = downwind() * (1.5 + 2.5 * cell.chances.y) * side;
        sprite.coarseness = 0.3;
        sprite.streaks = 5.0;
        sprite.opacity = 0.38 * inverseSqrt(sqrt(side)) * storm * crest.presence * smoothstep(0.0, 0.25, cell.age) * smoothstep(1.0, 9.0, length(sprite.from_eye) / side);
    }
    return sprite;
}

@vertex
fn from_crest(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    if instance >= CELLS * CELLS {
        let near = cell_of(instance, 2u, 1.0, CREST_SECONDS);
        if near.pattern.x < 0.12 * blowing(22.0, 24.0, 1.0) {
            return corner_of(driven(near, 1.0), vertex);
        }
        return corner_of(torn_off(near, 1.0), vertex);
    }
    let cell = cell_of(instance, 1u, 4.0, CREST_SECONDS);
    if cell.pattern.x < 0.09 * blowing(22.0, 24.0, 1.0) {
        return corner_of(driven(cell, 4.0), vertex);
    }
    var sprite = torn_off(cell, 4.0);
    sprite.opacity *= smoothstep(0.15, 0.25, cell.reach);
    // The wind draws some of the far spray out into long, thin sheets.
    if cell.chances.y > 0.5 {
        sprite.radius *= 1.0 + 1.4 * cell.age;
        sprite.smear *= 2.0;
        sprite.opacity *= 0.4 + 0.6 * cell.age;
        sprite.coarseness = 0.45;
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
    // Two triangles.
    let corner = (0xe64u >> (2u * (index % 6u))) & 3u;
    return corner_of(Sprite(from_eye, breadth, smear, age, f32(age < 1.0), 1.0 - 0.6 * more.z, more.xy, start.y - 0.3 * breadth, 1.0), corner);
}

// A sprite's noise at three scales, and its outline.
struct Grain {
    billows: vec2<f32>,
    wisps: f32,
    drops: f32,
    shape: f32,
}

fn grain_of(in: Varyings) -> Grain {
    let billows = gaussian(textureSample(noise_texture, noise_sampler, in.pattern_and_age.xy + in.corner * vec2(0.07, 0.17)));
    // The billows bend the drops, or their pattern would show its repeat.
    let among_drops = in.pattern_and_age.yx + in.place * vec2(0.2, 0.3) * (1.0 + in.opacity_and_radius.y) + 0.03 * billows;
    let wisps = gaussian(textureSample(noise_texture, noise_sampler, among_drops)).y;
    let drops = gaussian(textureSample(noise_texture, noise_sampler, mat2x2(6.1, 4.3, -4.3, 6.1) * among_drops)).x;
    return Grain(billows, wisps, drops, saturate(1.0 - dot(in.corner, in.corner)));
}

@fragment
fn mist(in: Varyings) -> @location(0) vec4<f32> {
    let grain = grain_of(in);
    let age = in.pattern_and_age.z;
    let density = grain.shape * saturate(1.3 * grain.shape - 0.3 + 0.4 * grain.billows.x + 0.2 * grain.wisps) * (1.0 - age) * (1.0 - age) * smoothstep(0.0, 0.05, age);
    let specks = 3.5 * smoothstep(0.6, 1.6, grain.drops + 0.5 * grain.wisps);
    let cover = saturate(density * (1.0 + in.pattern_and_age.w * (0.25 * grain.wisps + specks - 0.7))) * smoothstep(-0.1, 0.5, in.clearance);
    // It fades where the sprite meets the scene.
    let alpha = cover * in.opacity_and_radius.x * saturate(gap_to_scene(in.from_eye, in.clip.xy) / in.opacity_and_radius.y);
    // Many sprites pile up behind a large breaker. The pile must keep its billows, and stay darker than foam.
    return lit_spray(in.from_eye, in.clip.xy, alpha, scattered_by_mist(in.from_eye), vec3(0.92, 0.965, 0.99) * exp(0.22 * grain.billows.y + 0.12 * grain.wisps));
}
