// Soft, lit sprites of spray, and of the white water on breakers.

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_sluice::bindings::extras
#import bevy_sluice::camera::{add_light, daylight_colour, fogged, ray_to, to_clip, to_view}
#import bevy_sluice::crests::{cell_of, crest_in, water_under, Cell, CELLS, GRAVITY}
#import bevy_sluice::lighting::daylight_shadow
#import bevy_sluice::murk::daylight
#import bevy_sluice::noise::{gaussian, noise_sampler, noise_texture, random}
#import bevy_sluice::scene::scene_at
#import bevy_sluice::sky::skylight
#import bevy_sluice::waves::waves

const CREST_SECONDS: f32 = 2.0;
const LIP_SECONDS: f32 = 1.0;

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
    // How far the wind bends its top over.
    lean: f32,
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
    let bent = offset + downwind() * offset.y * sprite.lean;
    let from_eye = sprite.from_eye + bent * f32(opacity > 0.0);
    let place = corner * vec2(1.0 + length(smear) / sprite.radius, 1.0);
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
    return Sprite(vec3(cell.rest.x, 0.0, cell.rest.y), 1.0, vec3(0.0), cell.age, 0.0, 0.6, cell.pattern, 0.0, 0.0);
}

// A heap of foam that wells up on a breaking crest and sinks again. It gives a breaker the height that the surface may not have.
fn roller(cell: Cell) -> Sprite {
    var sprite = hidden(cell);
    let crest = crest_in(cell, 0.0);
    let swelling = sqrt(crest.vigour * crest.presence * 4.0 * cell.age * (1.0 - cell.age));
    sprite.radius = (0.55 + 0.6 * cell.chances.x * cell.chances.x) * (1.0 + swelling);
    sprite.smear = (downwind() + vec3(cell.pattern - 0.5, 0.0).xzy * 1.5) * sprite.radius * 0.9;
    sprite.water = crest.from_eye.y;
    sprite.from_eye = crest.from_eye + vec3(0.0, (0.45 * swelling - 0.35) * sprite.radius, 0.0);
    sprite.opacity = smoothstep(0.3, 0.95, swelling) * smoothstep(7.0, 18.0, length(sprite.from_eye));
    sprite.lean = 1.3;
    return sprite;
}

// A clot of white water that a near crest throws ahead of itself, and that falls on its face.
fn lip(cell: Cell) -> Sprite {
    var sprite = hidden(cell);
    let seconds = cell.age * LIP_SECONDS;
    let crest = crest_in(cell, seconds);
    if crest.vigour > 0.45 {
        let crest_speed = sqrt(GRAVITY * extras.whitecaps.wavelength / 6.2831853);
        let velocity = downwind() * crest_speed * (1.15 + 0.45 * cell.chances.y) + vec3(0.0, (2.5 + 4.5 * cell.chances.x) * crest.vigour, 0.0);
        sprite.from_eye = flight(crest.from_eye, velocity, seconds, 0.1);
        sprite.radius = (0.45 + 0.6 * cell.pattern.x) * (0.7 + cell.age) * min(extras.whitecaps.wind_speed / 30.0, 1.2);
        sprite.smear = flight(crest.from_eye, velocity, seconds + 0.06, 0.1) - sprite.from_eye;
        // It stays on the face and tumbles down it. One that flew clear would look like a small cloud.
        sprite.water = water_under(sprite.from_eye, crest);
        sprite.from_eye.y = sprite.water + clamp(sprite.from_eye.y - sprite.water, 0.2 * sprite.radius, 0.9 * sprite.radius * crest.vigour);
        sprite.opacity = smoothstep(0.45, 0.9, crest.vigour) * crest.presence * smoothstep(20.0, 28.0, extras.whitecaps.wind_speed) * sqrt(4.0 * cell.age * (1.0 - cell.age));
    }
    return sprite;
}

@vertex
fn on_crest(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    if instance < CELLS * CELLS {
        return corner_of(roller(cell_of(instance, 0u, 2.0, CREST_SECONDS)), vertex);
    }
    return corner_of(lip(cell_of(instance, 3u, 1.0, LIP_SECONDS)), vertex);
}

// Spray that the wind has carried off a crest. It stands for a cell of this side.
fn torn_off(cell: Cell, side: f32) -> Sprite {
    var sprite = hidden(cell);
    let seconds = cell.age * CREST_SECONDS;
    let crest = crest_in(cell, seconds);
    if crest.vigour > 0.0 {
        let velocity = downwind() * 0.33 * extras.whitecaps.wind_speed + vec3(0.0, (4.0 + 10.0 * sqrt(side) * cell.chances.x * cell.chances.x) * sqrt(crest.vigour), 0.0);
        sprite.from_eye = flight(crest.from_eye, velocity, seconds, 2.5);
        sprite.radius = sqrt(side) * (0.3 + 0.3 * cell.chances.y) * (1.0 + 1.6 * seconds);
        sprite.smear = flight(crest.from_eye, velocity, seconds + (0.12 + 0.2 * seconds) * sqrt(side), 2.5) - sprite.from_eye;
        sprite.water = water_under(sprite.from_eye, crest);
        // Close to the eye it would be a veil over the wave.
        sprite.opacity = min(1.3 * crest.vigour, 0.8) / (1.0 + 2.2 * seconds * inverseSqrt(side)) * smoothstep(4.0, 24.0, length(sprite.from_eye)) * crest.presence;
    } else if crest.stripped > cell.pattern.y {
        // A low feather of spray, which roughens the skyline.
        let velocity = downwind() * 0.25 * extras.whitecaps.wind_speed + vec3(0.0, (5.0 + 9.0 * cell.chances.x) * sqrt(sqrt(side)), 0.0);
        sprite.from_eye = flight(crest.from_eye, velocity, 0.4 * seconds, 4.0);
        sprite.radius = sqrt(side) * (0.2 + 0.25 * cell.chances.y) * (1.0 + 0.8 * seconds);
        sprite.smear = flight(crest.from_eye, velocity, 0.4 * seconds + 0.1 * sqrt(side), 4.0) - sprite.from_eye;
        sprite.water = water_under(sprite.from_eye, crest);
        sprite.from_eye.y = sprite.water + sprite.radius * (0.3 + 0.7 * cell.age);
        sprite.opacity = 0.9 * crest.stripped * smoothstep(10.0, 30.0, length(sprite.from_eye)) * crest.presence;
    }
    return sprite;
}

@vertex
fn from_crest(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    if instance >= CELLS * CELLS {
        return corner_of(torn_off(cell_of(instance, 2u, 1.0, CREST_SECONDS), 1.0), vertex);
    }
    let cell = cell_of(instance, 1u, 4.0, CREST_SECONDS);
    var sprite = torn_off(cell, 4.0);
    sprite.opacity *= smoothstep(0.15, 0.25, cell.reach);
    // The wind draws some of the far spray out into long, thin sheets.
    if cell.chances.y > 0.5 {
        sprite.radius *= 1.0 + 1.4 * cell.age;
        sprite.smear *= 3.0;
        sprite.opacity *= 0.65 + 1.0 * cell.age;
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
    return corner_of(Sprite(from_eye, breadth, smear, age, f32(age < 1.0), 1.0 - 0.6 * more.z, more.xy, start.y - 0.3 * breadth, 0.0), corner);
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

// It is premultiplied, and fades where the sprite meets the scene. `sunlit` is the share of the sun that it sends on.
fn lit(in: Varyings, cover: f32, sunlit: f32, tint: vec3<f32>) -> vec4<f32> {
    let gap = to_view(in.from_eye - scene_at(in.clip.xy).from_eye).z;
    let alpha = cover * in.opacity_and_radius.x * saturate(gap / in.opacity_and_radius.y);
    let day = daylight();
    var light = skylight();
    if day.sun_strength > 0.0 {
        light += daylight_colour(day.sun) * sunlit * daylight_shadow(day.sun, in.from_eye, in.clip.xy);
    }
    // A thick cloud shades itself, and a thin one takes the sky's blue.
    light *= mix(vec3(0.98, 1.1, 1.22), vec3(1.05), sqrt(alpha)) * tint;
    return vec4(add_light(vec3(0.0), fogged(light, in.from_eye)), 1.0) * alpha;
}

@fragment
fn mist(in: Varyings) -> @location(0) vec4<f32> {
    let grain = grain_of(in);
    let age = in.pattern_and_age.z;
    let density = grain.shape * saturate(1.3 * grain.shape - 0.3 + 0.4 * grain.billows.x + 0.2 * grain.wisps) * (1.0 - age) * (1.0 - age) * smoothstep(0.0, 0.05, age);
    let specks = 3.5 * smoothstep(0.6, 1.6, grain.drops + 0.5 * grain.wisps);
    let cover = saturate(density * (1.0 + in.pattern_and_age.w * (0.25 * grain.wisps + specks - 0.7))) * smoothstep(-0.1, 0.5, in.clearance);
    // Drops scatter most light onward.
    let onward = max(dot(ray_to(in.from_eye), lights.directional_lights[daylight().sun].direction_to_light), 0.0);
    return lit(in, cover, 0.22 + 0.12 * onward * onward * onward, vec3(1.0 + 0.15 * grain.billows.y * sqrt(cover)));
}

@fragment
fn heap(in: Varyings) -> @location(0) vec4<f32> {
    let grain = grain_of(in);
    let lumps = 0.2 * grain.billows.x + 0.14 * grain.wisps + 0.13 * grain.drops;
    let cover = 0.95 * smoothstep(0.0, 0.7, grain.shape + lumps - 1.0 + 0.7 * in.opacity_and_radius.x) * smoothstep(0.0, 0.4, grain.shape) * smoothstep(-0.1, 0.25, in.clearance);
    // Close up it is a swarm of drops.
    let swarm = mix(1.0, 0.8 * smoothstep(-2.0, 1.8, grain.drops + 0.6 * grain.wisps), 1.0 - smoothstep(20.0, 60.0, length(in.from_eye)));
    // The sun reaches only its top.
    let shade = mix(vec3(0.42, 0.5, 0.48), vec3(1.36, 1.31, 1.25), saturate(0.1 + 0.6 * min(in.clearance, 1.0) + 1.1 * lumps));
    return lit(in, cover * swarm, 0.19 * saturate(in.clearance + 1.6 * lumps - 0.2), shade * (1.0 + 0.15 * grain.billows.y));
}
