// The surface at one place, which is the same from the air and from under water.
#define_import_path bevy_sluice::local_waves

#import bevy_sluice::bed::Shore
#import bevy_sluice::body::{footprint, Point, Spot}
#import bevy_sluice::breakers::{breaker, Breaker}
#import bevy_sluice::camera::ray_to
#import bevy_sluice::displacement::felt_shore
#import bevy_sluice::features::{has, is_on, FLOWING, SIMULATED, SURF, SWIMMERS, WAKES, WHITECAPS}
#import bevy_sluice::foam::{current_foam, foam_look, surf_foam, Foam}
#import bevy_sluice::gale::cresting
#import bevy_sluice::ripples::{gust_at, ripples, Ripples}
#import bevy_sluice::wakes::{wakes, WakeSample}
#import bevy_sluice::waves::{normal_of, wave_gain, wave_sum, WaveSum}
#import bevy_sluice::whitecaps::{whitecaps, Chop}
#import bevy_sluice::white_water::white_water

// Every kind of wave at one pixel.
struct LocalWaves {
    shore: Shore,
    surf: Breaker,
    open_sea: WaveSum,
    gust: vec2<f32>,
    // How far over the water a ray's meeting with it moves, for each metre that it is raised.
    parallax: vec2<f32>,
    fine: Ripples,
    wake: WakeSample,
}

fn waves_at(point: Point, spot: Spot) -> LocalWaves {
    var here: LocalWaves;
    here.shore = felt_shore(point.rest, spot);
    here.surf = breaker(point.rest, here.shore);
    here.surf.slope += spot.stream.slope;
    here.gust = gust_at(point);
    // From afar few bands are left, and they would cross in a grid. So their shading wanders by some pixels.
    let blur = footprint(point);
    let wander = here.gust * min(3.0 * blur, 6.0) * smoothstep(0.1, 0.6, blur);
    here.open_sea = wave_sum(point.rest + wander, wave_gain(here.shore), point.per_column, point.per_row);
    let ray = ray_to(point.from_eye);
    here.parallax = ray.xz * (-1.0 / (abs(dot(ray, normal_of(here.open_sea, vec2(0.0)))) + 0.13));
    // Ripples that moved wholly with the water would be squeezed into stripes on a sharp crest.
    var slipped = point;
    slipped.rest += 0.7 * here.open_sea.offset.xz;
    here.fine = ripples(slipped, spot, here.gust, here.shore.exposure, here.parallax);
    if is_on(SWIMMERS | WAKES) {
        here.wake = wakes(point);
    }
    return here;
}

// All the foam at one pixel. `column` is the depth of the water under it.
fn foam_at(point: Point, spot: Spot, here: LocalWaves, column: f32) -> Foam {
    var amount = here.wake.foam;
    if is_on(SURF) {
        amount = max(amount, surf_foam(point, here.surf, here.shore, column));
    }
    if has(SIMULATED) {
        amount = max(amount, spot.stream.foam * smoothstep(0.0, 0.015, column));
    } else if has(FLOWING) {
        amount = max(amount, current_foam(spot, column) * smoothstep(0.0, 0.04, column));
    }
    var foam = Foam(0.0, 1.0, 0.0);
    if amount > 0.002 && has(SIMULATED) {
        let white = white_water(point, spot, amount);
        foam = Foam(white.x, white.y, amount);
    } else if amount > 0.002 {
        foam = foam_look(point, spot, amount, here.shore.shoreward * -2.0 * here.surf.rise + 0.25 * here.gust);
    }
    if is_on(WHITECAPS) {
        let gain = wave_gain(here.shore);
        let caps = whitecaps(point, gain, here.gust, Chop(here.fine.height, here.parallax, cresting(here.open_sea, gain, here.gust)));
        let cover = foam.cover + caps.cover * (1.0 - foam.cover);
        foam = Foam(cover, mix(caps.shade, foam.shade, foam.cover / max(cover, 1e-6)), max(foam.amount, caps.amount));
    }
    return foam;
}
