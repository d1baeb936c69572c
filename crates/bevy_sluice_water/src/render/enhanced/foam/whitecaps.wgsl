// Foam that is born where a crest folds, and stays on the water behind it.
//
// Nothing is kept from frame to frame. The fold is a sum of waves, so each pixel works out what it was at the taps of the
// last seconds. The foam is thus the same in every view, and after a restore or a shift of the origin.
#define_import_path bevy_sluice::whitecaps

#import bevy_sluice::bindings::{extras, Folds}
#import bevy_sluice::body::{footprint, Point}
#import bevy_sluice::features::{has, GALE}
#import bevy_sluice::foam::Foam
#import bevy_sluice::gale::{blowing, whipped}
#import bevy_sluice::noise::{detail_lost, gaussian, noise, turned_noise}
#import bevy_sluice::streaks::{streaky, threads}

const TAPS: i32 = 24;
const TAP_SECONDS: f32 = 0.3;

// The standard deviation of the ripples' height in a gale, in metres.
const CHOP_HEIGHT: f32 = 0.09;

// Four bands' parts of the fold: now, at a tap, and at the one before.
struct History {
    now: vec4<f32>,
    later: vec4<f32>,
    earlier: vec4<f32>,
    variance: f32,
}

fn phases(folds: Folds, rest: vec2<f32>) -> vec4<f32> {
    return folds.along_x * rest.x + folds.along_z * rest.y + folds.phase;
}

fn history(folds: Folds, point: Point) -> History {
    let per_pixel = abs(folds.along_x * point.per_column.x + folds.along_z * point.per_column.y)
        + abs(folds.along_x * point.per_row.x + folds.along_z * point.per_row.y);
    let weight = folds.weight * saturate(2.0 - 0.5 * per_pixel);
    let phase = phases(folds, point.rest);
    let real = weight * cos(phase);
    let imaginary = weight * sin(phase);
    let last = real * folds.cos_last - imaginary * folds.sin_last;
    let earlier = last * folds.cos_step - (imaginary * folds.cos_last + real * folds.sin_last) * folds.sin_step;
    return History(real, last, earlier, 0.5 * dot(weight, weight));
}

// One tap further back, by Chebyshev's recurrence.
fn stepped(old: History, cos_step: vec4<f32>) -> History {
    return History(old.now, old.earlier, 2.0 * cos_step * old.earlier - old.later, old.variance);
}

// The fold at a place so many seconds ago, in standard deviations.
fn fold_at(rest: vec2<f32>, ago: f32) -> f32 {
    var sum = vec4(0.0);
    for (var group = 0; group < 4; group += 1) {
        let folds = extras.whitecaps.folds[group];
        sum += folds.weight * cos(phases(folds, rest) + folds.frequency * ago);
    }
    return dot(sum, vec4(1.0));
}

// Gusts make some stretches break early, and calmed water breaks late.
fn threshold_at(gain: f32, gust: vec2<f32>) -> f32 {
    return (extras.whitecaps.threshold - 0.36 * gust.x) / max(gain, 0.01);
}

// How hard the crest here is breaking now, the foam that earlier ones have left, and the fold itself.
fn breaking(point: Point, threshold: f32) -> vec3<f32> {
    let caps = &extras.whitecaps;
    var first = history((*caps).folds[0], point);
    var second = history((*caps).folds[1], point);
    var third = history((*caps).folds[2], point);
    var fourth = history((*caps).folds[3], point);
    // What the pixel cannot resolve blurs the threshold, which keeps the mean.
    let lost = saturate(1.0 - first.variance - second.variance - third.variance - fourth.variance);
    let per_fold = 0.5 / (0.55 + 1.7 * sqrt(lost));
    let fold = dot(first.now + second.now + third.now + fourth.now, vec4(1.0));
    let fresh = saturate(0.5 + (fold - threshold) * per_fold);

    // The foam of a larger wave lasts longer.
    let kept = exp(-TAP_SECONDS / (2.6 + 0.3 * sqrt((*caps).wavelength)));
    let at_the_end = pow(max(kept, 1e-6), f32(TAPS));
    var left = pow(max(kept, 1e-6), (*caps).since_tap);
    var weight = (left - at_the_end) * (*caps).since_tap;
    var trail = 0.0;
    for (var tap = 0; tap < TAPS; tap += 1) {
        let broken = saturate(0.5 + (dot(first.later + second.later + third.later + fourth.later, vec4(1.0)) - threshold) * per_fold);
        trail += broken * weight;
        left *= kept;
        weight = left - at_the_end;
        first = stepped(first, (*caps).folds[0].cos_step);
        second = stepped(second, (*caps).folds[1].cos_step);
        third = stepped(third, (*caps).folds[2].cos_step);
        fourth = stepped(fourth, (*caps).folds[3].cos_step);
    }
    return vec3(fresh * fresh, trail, fold);
}

// The height of a breaker's billows, which are domes with creases between them.
fn billows_at(rest: vec2<f32>, blur: f32) -> f32 {
    return 0.22 * abs(gaussian(noise(rest, 9.0, vec2(0.3, 0.2), blur)).x) + 0.13 * abs(gaussian(turned_noise(rest, 3.7, vec2(-0.2, 0.3), blur)).x) - 0.7;
}

// The short waves at a pixel.
struct Chop {
    // The ripples' height, and how far each metre of that moves the foam.
    height: f32,
    parallax: vec2<f32>,
    // As `cresting` gives it.
    cresting: f32,
}

// In a gale the chop breaks too.
fn chop_breaking(chop: Chop, gale: f32, ragged: f32) -> f32 {
    return smoothstep(0.1 - 0.9 * gale, 1.6, chop.cresting + 0.25 * chop.height / CHOP_HEIGHT + 1.1 * ragged) * smoothstep(0.05, 0.4, gale);
}

// `gain` is the share of the open sea's waves that is here.
fn whitecaps(drawn: Point, gain: f32, gust: vec2<f32>, chop: Chop) -> Foam {
    // No fold is this rare, so calmed water is spared the work.
    if threshold_at(gain, gust) > 7.0 && extras.whitecaps.wind_speed * gain < 12.0 {
        return Foam(0.0, 1.0, 0.0);
    }
    var point = drawn;
    point.rest += 0.8 * chop.parallax * chop.height;
    // Foam has height, so it keeps more detail at a grazing angle than a flat pattern would.
    let blur = 0.6 * footprint(point);
    let rest = point.rest;
    // Each pattern is bent by the next larger, so that none shows its repeat.
    let broad = streaky(rest + 0.9 * gust, 0u, 61.0, 8.0, blur);
    let swirl = gaussian(turned_noise(rest, 47.0, vec2(0.0), blur));
    let fingers = streaky(rest + 0.9 * gust + 0.5 * swirl, 1u, 29.0, 2.0, blur);
    let coarse = turned_noise(rest + 0.3 * gaussian(fingers), 13.0, vec2(0.03, 0.02), blur);
    let ragged = 0.22 * gaussian(fingers).x + 0.15 * gaussian(broad).x + 0.12 * swirl.x + 0.11 * gaussian(coarse).x;
    let state = breaking(point, threshold_at(gain, gust) - ragged);

    // The front of a breaker is thickest. Old foam gathers in rows along the wind. A wavelet makes only a thin froth.
    let grown = smoothstep(6.0, 40.0, extras.whitecaps.wavelength);
    let gale = whipped(12.0, 30.0, gain);
    let fresh = max(state.x * exp(-0.4 * state.y) * mix(0.7, 1.0, grown), chop_breaking(chop, gale, ragged));
    let old = 0.56 * (1.0 - exp(-state.y / (1.2 + 7.0 * extras.whitecaps.share))) * (1.15 - 0.55 * broad.b);
    let row = saturate(1.0 - 2.0 * broad.b);
    let storm = blowing(18.0, 30.0, gain);
    let streaked = mix(smoothstep(-2.0, 1.8, 0.9 * gaussian(broad).y + 0.65 * gust.y), 1.0, 0.42 * storm);
    let streak = gale * (2.0 - gale) * streaked * (0.24 + 0.09 * storm + 0.55 * row * row);
    let left = 1.0 - (1.0 - old) * (1.0 - streak);
    let amount = 1.0 - (1.0 - fresh) * (1.0 - left);
    if amount < 0.01 && state.x < 0.01 && gale <= 0.0 {
        return Foam(0.0, 1.0, 0.0);
    }

    let fine = noise(rest + 0.08 * gaussian(coarse), 3.7, vec2(-0.02, 0.015), blur);
    var lace = 0.45 * fingers.b + 0.33 * coarse.b + 0.22 * fine.b - 0.035 * gaussian(fine).y - 0.05 * gaussian(coarse).y;
    // A breaker is heaped. Each billow is bright on top, and dark on the side that faces the eye.
    var heaps = 0.07 * gaussian(fine).x + 0.11 * gaussian(coarse).x;
    if fresh > 0.05 {
        let bent = rest + 0.16 * gaussian(fine) + 0.3 * gaussian(coarse);
        let away = point.from_eye.xz / max(length(point.from_eye.xz), 1e-3);
        let here = billows_at(bent, blur + 0.08);
        heaps += (0.5 * (here - billows_at(bent + away * (0.25 + blur), blur + 0.08)) + 0.15 * (here + 0.45)) * smoothstep(0.05, 0.3, fresh);
    }
    var froth = 0.0;
    var web = 0.5 * (coarse.a + fine.a);
    var grain = 0.4 * coarse.b + 0.6 * fine.b;
    if blur < 0.08 {
        let clots = turned_noise(rest + 0.03 * gaussian(fine), 1.7, vec2(0.02, 0.03), blur);
        let bubbles = noise(rest + 0.01 * gaussian(clots), 0.41, vec2(0.0), blur);
        let is_near = 1.0 - smoothstep(0.04, 0.08, blur);
        lace += (0.22 * (clots.b - 0.5) + 0.14 * (bubbles.b - 0.5)) * is_near;
        froth = (0.05 * gaussian(clots).x + 0.045 * gaussian(bubbles).x) * is_near;
        grain = mix(grain, 0.55 * grain + 0.3 * clots.b + 0.15 * bubbles.b, is_near);
        web = mix(web, 0.35 * (fine.a + clots.a + bubbles.a), is_near);
    }
    // A breeze leaves its foam in patches, and a gale in threads.
    let drawn_out = smoothstep(0.12, 0.65, gale);
    let patchy = mix(amount, fresh + 0.6 * (amount - fresh) * smoothstep(0.0, 0.3, fresh), drawn_out);
    let thickness = 1.15 * patchy - lace;
    // Lace that the pixel cannot resolve softens the edge, which keeps the mean.
    let soft = 0.045 * min(detail_lost(5.0, blur), 6.5);
    let film = smoothstep(-0.1 - soft, 0.04 + soft, thickness);
    // Thin foam is a web of bubbles, through which the water shows.
    let thin = film * film * min(0.06 + 0.7 * web, 0.55);
    var cover = mix(thin, 0.95, smoothstep(-soft, 0.75 + 0.5 * soft, thickness)) * smoothstep(0.01, 0.25, patchy);
    if has(GALE) && drawn_out > 0.0 {
        let bent = rest + 0.22 * swirl + 0.12 * gaussian(coarse) + 0.025 * gaussian(fine);
        cover += (1.0 - cover) * threads(bent, sqrt(drawn_out) * (left + 0.6 * old), grain, blur);
    }
    let shade = 1.0 + 0.42 * tanh((0.1 + 4.0 * heaps) * fresh) + froth * (1.0 + fresh);
    let hollow = fresh * smoothstep(-0.05, 0.3, -heaps);
    // A storm mixes air into all of its water.
    return Foam(cover * (1.0 - 0.6 * hollow), max(shade, 0.4), max(max(amount, 0.2 * gale), grown * sqrt(state.x)));
}
