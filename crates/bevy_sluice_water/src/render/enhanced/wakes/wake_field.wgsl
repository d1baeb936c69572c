// Adds up the rings that spread from each mark. Long waves outrun short ones, and so the rings of a moving body
// add up to Kelvin's wake. Nothing is stepped from frame to frame, so there is nothing to blow up.
//
// The field covers the whole plane, finest in its middle: a place d from there lies at d / (|d| + focus).

const GRAVITY: f32 = 9.81;

struct Mark {
    // The place from the field's middle, the age in seconds, and the share of its life that has passed.
    @location(0) place_and_age: vec4<f32>,
    // The standard deviation of the push in metres, its volume times its duration, and the foam's amount and radius.
    @location(1) push_and_foam: vec4<f32>,
    @location(2) focus: f32,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) warped: vec2<f32>,
    @location(1) @interpolate(flat) place_and_age: vec4<f32>,
    @location(2) @interpolate(flat) push_and_foam: vec4<f32>,
    @location(3) @interpolate(flat) focus: f32,
}

// A push makes hardly any waves that are long enough to go further.
fn front(breadth: f32, age: f32) -> f32 {
    return sqrt(GRAVITY * breadth) * age;
}

fn foam_radius(first: f32, age: f32) -> f32 {
    return first * (0.75 + 0.2 * sqrt(age));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, mark: Mark) -> Varyings {
    let age = mark.place_and_age.z;
    let reach = max(front(mark.push_and_foam.x, age), 2.5 * foam_radius(mark.push_and_foam.w, age));
    let corner = mark.place_and_age.xy + reach * (2.0 * vec2(f32(index & 1u), f32(index >> 1u)) - 1.0);
    let warped = corner / (abs(corner) + mark.focus);
    return Varyings(vec4(warped, 0.0, 1.0), warped, mark.place_and_age, mark.push_and_foam, mark.focus);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let apart = in.focus * in.warped / max(1.0 - abs(in.warped), vec2(1e-6)) - in.place_and_age.xy;
    let texel = fwidth(apart);
    let reach = max(length(apart), 1e-3);
    let outward = apart / reach;
    let age = max(in.place_and_age.z, 1e-3);
    let left = 1.0 - in.place_and_age.w * in.place_and_age.w;
    let breadth = in.push_and_foam.x;

    // Cauchy and Poisson's ring, by stationary phase: here are the waves whose group has come this far.
    let phase = GRAVITY * age * age / (4.0 * reach);
    let wavenumber = phase / reach;
    // The second term is for a hull's sharp edges, which feather the wake with shorter waves.
    let squared = wavenumber * wavenumber * breadth * breadth;
    let spectrum = (exp(-0.5 * squared) + 0.16 * exp(-0.11 * squared)) * smoothstep(0.3, 1.5, phase)
        * (1.0 - smoothstep(0.7, 1.0, reach / front(breadth, age)));
    let is_resolved = saturate((2.6 - wavenumber * dot(abs(outward), texel)) / 1.3);
    let amplitude = in.push_and_foam.y * (2.0 * phase / age) * wavenumber / (4.443 * reach) * spectrum * is_resolved * left * left;
    let turned = min(phase, 1e4);

    let radius = foam_radius(in.push_and_foam.w, age);
    let spread = in.push_and_foam.w / radius * (1.0 + 2.0 * exp(-0.4 * age * age * GRAVITY / in.push_and_foam.w));
    let foam = in.push_and_foam.z * spread * exp(-reach * reach / (radius * radius) - 1.5 * in.place_and_age.w) * left * smoothstep(0.0, 0.12, age);
    return vec4(outward * (amplitude * wavenumber * cos(turned)), -amplitude * sin(turned), foam);
}
