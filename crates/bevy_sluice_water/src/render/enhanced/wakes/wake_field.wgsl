// Adds up wakes: their slope, the height that moves the mesh, and their foam. Nothing is stepped from frame to frame,
// so there is nothing to blow up.
//
// The field covers the whole plane, finest in its middle: a place d from there lies at d / (|d| + focus).

#import bevy_sluice::square_rays::ray_through

const GRAVITY: f32 = 9.81;

// As `sprites.rs` has it.
struct Sprite {
    @location(0) square_and_focus: vec4<f32>,
    @location(1) place_and_fence: vec4<f32>,
    @location(2) eye_and_detail: vec4<f32>,
    @location(3) pixel_and_own: vec4<f32>,
    @location(4) own: vec4<f32>,
    @location(5) more: vec4<f32>,
    @location(6) fence_east: vec4<f32>,
    @location(7) fence_south: vec4<f32>,
    @location(8) fence_west: vec4<f32>,
    @location(9) fence_north: vec4<f32>,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) warped: vec2<f32>,
    @location(1) @interpolate(flat) square_and_focus: vec4<f32>,
    @location(2) @interpolate(flat) place_and_fence: vec4<f32>,
    @location(3) @interpolate(flat) eye_and_detail: vec4<f32>,
    @location(4) @interpolate(flat) pixel_and_own: vec4<f32>,
    @location(5) @interpolate(flat) own: vec4<f32>,
    @location(6) @interpolate(flat) more: vec4<f32>,
    @location(7) @interpolate(flat) fence_east: vec4<f32>,
    @location(8) @interpolate(flat) fence_south: vec4<f32>,
    @location(9) @interpolate(flat) fence_west: vec4<f32>,
    @location(10) @interpolate(flat) fence_north: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, in: Sprite) -> Varyings {
    let corner = in.square_and_focus.xy + in.square_and_focus.z * (2.0 * vec2(f32(index & 1u), f32(index >> 1u)) - 1.0);
    let warped = corner / (abs(corner) + in.square_and_focus.w);
    return Varyings(vec4(warped, 0.0, 1.0), warped, in.square_and_focus, in.place_and_fence, in.eye_and_detail, in.pixel_and_own, in.own, in.more, in.fence_east, in.fence_south, in.fence_west, in.fence_north);
}

// As `fence.rs` has it.
fn openness(in: Varyings, place: vec2<f32>) -> f32 {
    if in.fence_east.x == 0.0 {
        return 1.0;
    }
    let offset = place - in.place_and_fence.zw;
    let out = max(max(abs(offset.x), abs(offset.y)), 1e-6);
    let ray = ray_through(offset / out, 16u);
    let first = abs(ray - vec4(0.0, 1.0, 2.0, 3.0));
    let nearness = dot(in.fence_east, saturate(1.0 - min(first, 16.0 - first)))
        + dot(in.fence_south, saturate(1.0 - abs(ray - vec4(4.0, 5.0, 6.0, 7.0))))
        + dot(in.fence_west, saturate(1.0 - abs(ray - vec4(8.0, 9.0, 10.0, 11.0))))
        + dot(in.fence_north, saturate(1.0 - abs(ray - vec4(12.0, 13.0, 14.0, 15.0))));
    return smoothstep(0.0, 1.0, 1.0 / nearness - out);
}

struct Texel {
    // From the sprite's own place.
    apart: vec2<f32>,
    size: vec2<f32>,
    // The metres that a pixel of the view covers here, and those between the mesh's vertices where it drops waves.
    pixel: f32,
    mesh_spacing: f32,
    openness: f32,
}

fn texel_of(in: Varyings) -> Texel {
    let place = in.square_and_focus.w * in.warped / max(1.0 - abs(in.warped), vec2(1e-6));
    let size = fwidth(place);
    let from_eye = length(vec3(place - in.eye_and_detail.xz, in.eye_and_detail.y));
    let slant = from_eye / max(abs(in.eye_and_detail.y), 0.5);
    let pixel = in.pixel_and_own.x * from_eye * sqrt(slant * (0.75 + 0.25 * slant)) + in.pixel_and_own.y;
    return Texel(place - in.place_and_fence.xy, size, pixel, max(from_eye - 45.0, 0.0) / (28.0 * in.eye_and_detail.w), openness(in, place));
}

// What is left of a wave's slope and of its height. One that a texel, a pixel or the mesh cannot show would fizz.
fn resolved(texel: Texel, wavenumber: f32, outward: vec2<f32>) -> vec2<f32> {
    let in_field = saturate((2.6 - wavenumber * dot(abs(outward), texel.size)) / 1.3) * texel.openness;
    let in_view = 1.0 - smoothstep(0.3, 1.0, texel.pixel * wavenumber / (8.0 + wavenumber));
    return in_field * vec2(in_view, saturate((2.6 - wavenumber * texel.mesh_spacing) / 1.3));
}

// A short push on the surface. Long waves outrun short ones, and so the marks of a moving body add up to Kelvin's wake.
@fragment
fn mark(in: Varyings) -> @location(0) vec4<f32> {
    let texel = texel_of(in);
    let reach = max(length(texel.apart), 1e-3);
    let outward = texel.apart / reach;
    let age = max(in.pixel_and_own.z, 1e-3);
    let spent = in.pixel_and_own.w;
    let left = 1.0 - spent * spent;
    // The standard deviation of the push in metres, and its volume times its duration.
    let breadth = in.own.x;
    let push = in.own.y;

    // Cauchy and Poisson's ring, by stationary phase: here are the waves whose group has come this far.
    let phase = GRAVITY * age * age / (4.0 * reach);
    let wavenumber = phase / reach;
    // The second term is for a hull's sharp edges, which feather the wake with shorter waves.
    let squared = wavenumber * wavenumber * breadth * breadth;
    // A push makes hardly any waves that are long enough to go further than this.
    let front = sqrt(GRAVITY * breadth) * age;
    let spectrum = (exp(-0.5 * squared) + 0.16 * exp(-0.11 * squared)) * smoothstep(0.3, 1.5, phase) * (1.0 - smoothstep(0.7, 1.0, reach / front));
    let amplitude = push * (2.0 * phase / age) * wavenumber / (4.443 * reach) * spectrum * resolved(texel, wavenumber, outward).x * left * left;

    let radius = in.own.w * (0.75 + 0.2 * sqrt(age));
    let spread = in.own.w / radius * (1.0 + 2.0 * exp(-0.4 * age * age * GRAVITY / in.own.w));
    let foam = in.own.z * spread * exp(-reach * reach / (radius * radius) - 1.5 * spent) * left * smoothstep(0.0, 0.12, age);
    return vec4(outward * (amplitude * wavenumber * cos(min(phase, 1e4))), 0.0, foam * texel.openness);
}

// As `ring.rs` has it.
@fragment
fn ring(in: Varyings) -> @location(0) vec4<f32> {
    let texel = texel_of(in);
    let velocity = in.pixel_and_own.zw;
    let interval = in.own.y;
    let breadth = in.own.z;
    let reach = sqrt(dot(texel.apart, texel.apart) + 0.25 * breadth * breadth);
    let outward = texel.apart / reach;
    let frequency = 0.5 * GRAVITY * in.own.x / reach;
    let wavenumber = frequency * frequency / GRAVITY;
    let phase = min(wavenumber * reach, 1e4);
    let pace = frequency * dot(velocity, outward) / GRAVITY;
    let slip = frequency * (pace - 1.0) * interval / 3.6;
    let in_step = max(1.0 - slip * slip, 0.0);
    let is_long = max(1.0 - wavenumber * wavenumber * breadth * breadth / 6.0, 0.0);
    let kept = smoothstep(0.6, 1.05, pace) * smoothstep(0.3, 1.5, phase) * smoothstep(0.3, 2.0, reach / (length(velocity) * interval));
    let amplitude = in.own.w * frequency * wavenumber / (reach + 2.0 * breadth) * in_step * in_step * is_long * is_long * is_long * kept * resolved(texel, wavenumber, outward);
    return vec4(outward * (amplitude.x * wavenumber * cos(phase)), -amplitude.y * sin(phase), 0.0);
}

fn bump(offset: f32) -> f32 {
    let inside = max(1.0 - offset * offset, 0.0);
    return inside * inside * inside;
}

// The height of a bow wave, as `bow.rs` has it, and its foam.
fn bow_at(in: Varyings, offset: vec2<f32>) -> vec2<f32> {
    let ahead = in.pixel_and_own.zw;
    let axes = in.own.yx;
    let run = in.own.z;
    let behind = -dot(offset, ahead);
    let within = vec2(max(axes.x - behind, 0.0), max(abs(offset.x * ahead.y - offset.y * ahead.x), 0.05 * axes.y)) / axes;
    let from_hull = (length(within) - 1.0) * length(within) / length(within / axes);
    let aft = max(behind, 0.0);
    let along = min(aft / run, 1.0);
    let from_crest = from_hull - 0.25 * in.more.x - 0.28 * aft;
    let across = from_crest / (in.more.x + 0.05 * aft);
    let ridge = bump(across) * (0.8 + 2.6 * along) * (1.0 - along) * (1.0 - along);
    let trough = bump(across + 1.0) * smoothstep(0.1, 0.5, along) * smoothstep(0.0, 0.5, 1.0 - along);
    let edge = smoothstep(0.0, 0.2, 1.0 - length(offset + ahead * 0.5 * run) / in.square_and_focus.z);

    // The crest spills outward, and leaves lace between itself and the hull. Foam does not need the mesh's least width.
    let opening = mix(0.3, 1.0, smoothstep(-0.2, 1.4, behind / axes.y));
    let spilled = (from_hull / opening - 0.35 * in.more.x - 0.28 * aft) / (0.6 * axes.y + 0.06 * aft);
    let lace = (1.0 - smoothstep(-0.6, 0.3, spilled)) * smoothstep(-0.5 * axes.y, 0.0, from_hull);
    let foam = (bump(spilled) * (0.5 + 3.0 * (1.0 - along) * (1.0 - along)) + 0.45 * lace) * (1.0 - along * along) * smoothstep(0.06, 0.35, in.own.w * inverseSqrt(axes.y));
    return vec2(in.own.w * (ridge - 0.4 * trough), foam) * edge;
}

@fragment
fn bow(in: Varyings) -> @location(0) vec4<f32> {
    let texel = texel_of(in);
    let here = bow_at(in, texel.apart);
    let slope = (vec2(bow_at(in, texel.apart + vec2(0.02, 0.0)).x, bow_at(in, texel.apart + vec2(0.0, 0.02)).x) - here.x) / 0.02;
    let shown = resolved(texel, 2.0 / in.more.x, vec2(0.7));
    return vec4(slope * shown.x, here.x * shown.y * in.more.y, here.y * in.more.z * texel.openness);
}
