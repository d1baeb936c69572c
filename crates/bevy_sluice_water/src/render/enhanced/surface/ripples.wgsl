// The bands that are too short to move the mesh, and only shade.
#define_import_path bevy_sluice::ripples

#import bevy_sluice::bindings::{extras, ripple_texture, Octave}
#import bevy_sluice::body::{body, carried_by, footprint, Carried, Point, Spot}
#import bevy_sluice::features::{has, is_on, FLOWING, RAIN, SHELTERED, SIMULATED}
#import bevy_sluice::noise::{detail_lost, gaussian, noise, noise_sampler, turned_noise, SPREAD}
#import bevy_sluice::rain::rain_rings

const WAVES_PER_TILE: f32 = 16.0;

// The deviations of a slope along the wind and across it, whose squares add up to 1.
const SLOPE_SHARES: vec2<f32> = vec2(0.82, 0.57);

struct Ripples {
    slope: vec2<f32>,
    // The mean square slope of what was too fine to resolve.
    roughness: f32,
    height: f32,
}

// An octave's slopes along its way and across it, and its height in wavelengths, for a root mean square slope of 1.
fn octave_at(octave: Octave, place: vec2<f32>, blur: f32) -> vec3<f32> {
    let axis = octave.axis_and_offset.xy;
    let uv = vec2(dot(axis, place), axis.x * place.y - axis.y * place.x) + octave.axis_and_offset.zw;
    let pair = textureSampleLevel(ripple_texture, noise_sampler, uv, detail_lost(WAVES_PER_TILE * octave.wavelength, 0.7 * blur)) - 0.5;
    let slope = (pair.xy * octave.turn.x + pair.zw * octave.turn.y) * SLOPE_SHARES;
    return vec3(slope, (pair.z * octave.turn.x - pair.x * octave.turn.y) / 6.2831853) / SPREAD;
}

// A ray meets a raised ripple sooner, by `parallax` for each metre. Without that, ripples look combed flat at a grazing angle.
fn ripple_sum(rest: vec2<f32>, point: Point, parallax: vec2<f32>) -> Ripples {
    var sum = Ripples();
    let blur = footprint(point);
    var place = rest;
    var index = 0u;
    while index < extras.octave_count && blur < 0.6 * extras.octaves[index].wavelength {
        let octave = extras.octaves[index];
        let per_wave = blur / octave.wavelength;
        let kept = 1.0 - smoothstep(0.35, 0.6, per_wave);
        let own = octave_at(octave, place, blur) * (kept * octave.slope);
        let way = octave.axis_and_offset.xy * (WAVES_PER_TILE * octave.wavelength);
        let slope = way * own.x + vec2(-way.y, way.x) * own.y;
        // Shorter ripples crowd on the crests of longer ones.
        place += (parallax * own.z - 0.3 * slope) * octave.wavelength;
        sum.height += own.z * octave.wavelength;
        sum.slope += slope;
        sum.roughness += octave.slope * octave.slope * (1.0 - kept * kept * exp(-7.0 * per_wave * per_wave));
        index += 1u;
    }
    for (; index < extras.octave_count; index += 1u) {
        sum.roughness += extras.octaves[index].slope * extras.octaves[index].slope;
    }
    return sum;
}

// A slow rocking of the surface that needs no wind.
fn undulation(rest: vec2<f32>, blur: f32) -> vec2<f32> {
    let one = noise(rest - body.drifted, 11.0, vec2(0.0), blur + 0.12);
    let other = turned_noise(rest, 6.7, vec2(0.05, -0.09), blur + 0.08);
    return (gaussian(one) + gaussian(other)) * extras.undulation;
}

fn ripples_at(rest: vec2<f32>, point: Point, parallax: vec2<f32>) -> Ripples {
    var sum = ripple_sum(rest, point, parallax);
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

fn eddies_at(rest: vec2<f32>, blur: f32) -> vec2<f32> {
    return gaussian(noise(rest, 4.9, vec2(0.0), blur + 0.04)) + 0.7 * gaussian(turned_noise(rest, 1.7, vec2(0.0), blur));
}

// What a current stirs up with no wind: eddies that it carries, and ripples that stand over the stones of a shallow bed.
fn turbulence(point: Point, spot: Spot, carried: Carried) -> Ripples {
    let blur = footprint(point);
    let speed = min(length(spot.flow), 4.0);
    let eddies = mix(eddies_at(point.rest + carried.second, blur), eddies_at(point.rest + carried.first, blur), carried.share)
        / length(vec2(carried.share, 1.0 - carried.share));
    let stirred = 0.024 * speed + 0.05 * spot.stream.foam;
    let froude = speed * inverseSqrt(9.81 * max(spot.stream.depth, 0.02));
    let standing = 0.06 * smoothstep(0.2, 1.0, froude) * min(speed, 1.5);
    let stones = gaussian(turned_noise(point.rest + 0.03 * eddies, 3.7, vec2(0.0), blur + 0.03));
    let slope = eddies * stirred + stones.x * standing * spot.flow / (length(spot.flow) + 1e-3);
    return Ripples(slope, (stirred * stirred + standing * standing) * (0.1 + smoothstep(0.03, 0.4, blur)), 0.0);
}

// `exposure` is the share of the open sea's waves that is here. The wind ruffles a lee too.
fn ripples(point: Point, spot: Spot, gust: vec2<f32>, exposure: f32, parallax: vec2<f32>) -> Ripples {
    let rest = point.rest + 1.5 * gust;
    var sum: Ripples;
    var stirred = Ripples();
    var gain = clamp(1.0 + 0.22 * gust.x, 0.4, 1.6) * (spot.water.own_ripples * mix(0.5, 1.0, saturate(exposure)) + spot.water.other_ripples);
    if has(FLOWING) {
        let carried = carried_by(spot.flow, gaussian(noise(point.rest, 37.0, vec2(0.0), 0.5)).x * 0.3);
        let first = ripples_at(rest + carried.first, point, parallax);
        let second = ripples_at(rest + carried.second, point, parallax);
        // Two unrelated patterns partly cancel, and this gives back what they lose.
        let slope = mix(second.slope, first.slope, carried.share) / length(vec2(carried.share, 1.0 - carried.share));
        sum = Ripples(slope, first.roughness, 0.0);
        if has(SIMULATED) {
            stirred = turbulence(point, spot, carried);
        } else {
            gain *= 1.0 + 0.3 * min(length(spot.flow), 3.0);
        }
    } else {
        sum = ripples_at(rest, point, parallax);
    }
    sum = Ripples(sum.slope * gain + stirred.slope, (sum.roughness + extras.capillary_roughness) * gain * gain + stirred.roughness, sum.height * gain);
    if has(RAIN) {
        let rings = rain_rings(point);
        sum = Ripples(sum.slope + rings.xy, sum.roughness + rings.z, sum.height);
    }
    return sum;
}
