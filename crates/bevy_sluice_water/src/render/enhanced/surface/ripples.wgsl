// The bands that are too short to move the mesh, and only shade.
#define_import_path bevy_sluice::ripples

#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{body, carried_by, footprint, Point, Spot}
#import bevy_sluice::features::{has, is_on, FLOWING, SHELTERED}
#import bevy_sluice::noise::{gaussian, noise, turned_noise}
#import bevy_sluice::waves::{resolved, waves}

struct Ripples {
    slope: vec2<f32>,
    // The mean square slope of what was too fine to resolve.
    roughness: f32,
}

fn ripple_sum(rest: vec2<f32>, point: Point) -> Ripples {
    var sum = Ripples();
    var jostle = 0.0;
    let blur = footprint(point);
    let broad = gaussian(turned_noise(rest, 53.0, vec2(0.2, 0.1), blur + 0.5));
    let close = gaussian(noise(rest, 9.7, vec2(-0.06, 0.09), 3.0 * blur + 0.1));
    for (var index = waves.displacing; index < waves.count; index += 1u) {
        let band = waves.bands[index];
        let kept = resolved(1.25 * band.xy, point.per_column, point.per_row);
        // Each wanders out of step in a way of its own, or the few that a far pixel resolves would form a lattice.
        let squared_wavenumber = dot(band.xy, band.xy);
        let own = fract(squared_wavenumber * vec2(0.377, 0.613)) - 0.5;
        let wander = 6.0 * dot(own, mix(broad, close, saturate(squared_wavenumber / 90.0)));
        // Each band rides on the one before, which breaks its long crests into the short ones of real water.
        let phase = dot(band.xy, rest) + band.w + wander + jostle;
        jostle = 1.3 * cos(phase);
        sum.slope -= band.xy * (band.z * kept * sin(phase) * (1.0 + 0.4 * jostle));
        sum.roughness += 0.5 * squared_wavenumber * band.z * band.z * (1.0 - kept * kept);
    }
    return sum;
}

// A slow rocking of the surface that needs no wind.
fn undulation(rest: vec2<f32>, blur: f32) -> vec2<f32> {
    let one = noise(rest - body.drifted, 11.0, vec2(0.0), blur + 0.12);
    let other = turned_noise(rest, 6.7, vec2(0.05, -0.09), blur + 0.08);
    return (gaussian(one) + gaussian(other)) * extras.undulation;
}

fn ripples_at(rest: vec2<f32>, point: Point) -> Ripples {
    var sum = ripple_sum(rest, point);
    if is_on(SHELTERED) && extras.undulation > 0.0 {
        sum.slope += undulation(rest, footprint(point));
    }
    return sum;
}

// Gusts roughen some stretches and leave others smooth: about -1 to 1.
fn gust_at(point: Point) -> vec2<f32> {
    let blur = footprint(point);
    let near = gaussian(noise(point.rest - body.gusts, 170.0, vec2(0.0), blur));
    let far = gaussian(turned_noise(point.rest - body.gusts + 9.0 * near, 819.0, vec2(0.0), blur));
    return 0.7 * (near + far);
}

fn ripples(point: Point, spot: Spot, gust: vec2<f32>) -> Ripples {
    let rest = point.rest + 0.6 * gust;
    var sum: Ripples;
    var gain = clamp(1.0 + 0.22 * gust.x, 0.4, 1.6);
    if has(FLOWING) {
        let carried = carried_by(spot.flow, gaussian(noise(point.rest, 37.0, vec2(0.0), 0.5)).x * 0.3);
        let first = ripples_at(rest + carried.first, point);
        let second = ripples_at(rest + carried.second, point);
        // Two unrelated patterns partly cancel, and this gives back what they lose.
        let slope = mix(second.slope, first.slope, carried.share) / length(vec2(carried.share, 1.0 - carried.share));
        sum = Ripples(slope, first.roughness);
        gain *= 1.0 + 0.3 * min(length(spot.flow), 3.0);
    } else {
        sum = ripples_at(rest, point);
    }
    return Ripples(sum.slope * gain, (sum.roughness + extras.capillary_roughness) * gain * gain);
}
