// The Enhanced module: what the reference shader calls, and how the parts add up to a colour.
#define_import_path bevy_sluice::enhanced

#import bevy_pbr::mesh_view_bindings::lights
#import bevy_sluice::bed::{shore_at, Shore}
#import bevy_sluice::body::{body, Point, Spot}
#import bevy_sluice::breakers::{breaker, Breaker, RUN_UP}
#import bevy_sluice::camera::{add_light, fogged, ray_to}
#import bevy_sluice::caustics::caustics
#import bevy_sluice::classic::classic_colour
#import bevy_sluice::features::{has, CAUSTICS, FLOWING, LAVA, MOLTEN, SURF, SWIMMERS, WAKES, WHITECAPS}
#import bevy_sluice::foam::{current_foam, foam_look, surf_foam, whitecaps}
#import bevy_sluice::lava::lava_colour
#import bevy_sluice::lighting::{light_surface, widened, Lighting}
#import bevy_sluice::murk::meniscus
#import bevy_sluice::optics::{fresnel, visible_normal}
#import bevy_sluice::reflection::reflected_scenery
#import bevy_sluice::ripples::{gust_at, ripples}
#import bevy_sluice::scene::{path_to, refracted, scene_at, to_veil, veil_beyond}
#import bevy_sluice::sky::{is_indoors, sky_colour, skylight}
#import bevy_sluice::wakes::{wakes, Stirring}
#import bevy_sluice::waves::{normal_of, swell, waves}

// How far over the sand the mesh is laid, to clear what the bed map misses of it.
const SAND_CLEARANCE: f32 = 0.12;

// Light bounces more often in wet sand, which darkens it and deepens its colour.
const WET_SAND: vec3<f32> = vec3(0.66, 0.6, 0.5);

const FOAM_ALBEDO: f32 = 0.8;

// The height over the mean level that the largest breakers reach.
fn wet_line(wave: Breaker) -> f32 {
    return 1.4 * RUN_UP * wave.arriving;
}

// The offset from the place of rest, and in `w` the part of its height that is no wave.
fn vertex_offset(rest: vec2<f32>) -> vec4<f32> {
    // Beyond the refined mesh, bands go as the spacing outgrows them.
    let spacing = max(length(vec3(rest, body.level)) / 28.0 - 1.6, 0.0);
    let shore = shore_at(rest);
    let wave = breaker(rest, shore);
    var offset = swell(rest, shore.depth, vec2(spacing, 0.0), vec2(0.0, spacing)).offset;
    offset.y += wave.rise * (1.0 - smoothstep(3.0, 7.0, spacing));
    var lift = 0.0;
    if has(SURF) {
        let is_beach = smoothstep(0.0, 0.1, wave.arriving) * (1.0 - smoothstep(0.05, 0.3, shore.depth));
        lift = is_beach * max(min(-shore.depth, wet_line(wave)) + SAND_CLEARANCE - offset.y, 0.0);
    }
    return vec4(offset.x, offset.y + lift, offset.z, lift);
}

// The colour of deep water: daylight that it scatters back, and sun that shines through its crests.
fn scattered(lighting: Lighting, sky: vec3<f32>, ray: vec3<f32>, normal: vec3<f32>, crest: f32) -> vec3<f32> {
    if is_indoors() {
        return body.colour;
    }
    // Light reaches a shadow from the water round it.
    let daylight = mix(lighting.unshadowed, mix(lighting.direct, lighting.on_slope, 0.5), 0.65) + sky;
    let backlit = 0.5 + 0.5 * dot(ray, lights.directional_lights[lighting.sun].direction_to_light);
    let thinness = saturate(crest) * saturate(-dot(ray.xz, normal.xz) * 3.0 + 0.25) * (0.35 + backlit * backlit);
    return daylight * (body.colour + thinness * length(body.colour) * exp(-3.5 * body.extinction) * vec3(0.8, 2.2, 1.4));
}

// A pixel that is not kept goes only as far as its neighbours' derivatives need.
fn fragment_colour(drawn: Point, spot: Spot, is_kept: bool) -> vec4<f32> {
    if has(MOLTEN) {
        if has(LAVA) {
            return lava_colour(drawn, spot);
        }
        return classic_colour(drawn, spot);
    }
    let ray = ray_to(drawn.from_eye);
    let straight = scene_at(drawn.pixel);

    // Go down from a lifted mesh to the true surface, or to the sand if that comes first.
    var point = drawn;
    if has(SURF) {
        let down = min(drawn.lift / max(-ray.y, 0.02), max(dot(straight.from_eye - drawn.from_eye, ray), 0.0));
        point.from_eye += ray * down;
        point.rest += ray.xz * down;
    }
    let behind = max(dot(straight.from_eye - point.from_eye, ray), 0.0);
    let column = behind * max(-ray.y, 0.05);

    let shore = shore_at(point.rest);
    let wave = breaker(point.rest, shore);
    let swelling = swell(point.rest, shore.depth, point.per_column, point.per_row);
    let gust = gust_at(point);
    let fine = ripples(point, spot, gust);
    var stirring = Stirring();
    if has(SWIMMERS | WAKES) {
        stirring = wakes(point);
    }
    // A film on the sand is too thin to ripple.
    let rippling = mix(0.12, 1.0, smoothstep(0.0, 0.25, shore.depth + wave.rise));
    let true_normal = normal_of(swelling, wave.slope * smoothstep(0.0, 0.03, column) + fine.slope * rippling + stirring.slope);
    let unresolved = swelling.roughness + fine.roughness * rippling * rippling;
    let roughness = widened(unresolved, true_normal);
    let normal = visible_normal(true_normal, -ray, unresolved);

    let line = meniscus(point.from_eye);
    if !is_kept {
        return vec4(0.0);
    }
    let sky = skylight();
    let lighting = light_surface(point, true_normal, -ray, roughness);

    // From below: the bed, dimmed by the water, and the water's own colour.
    let bed = refracted(straight, point, ray, true_normal);
    var clearness = exp(-body.extinction * path_to(bed, point, ray));
    var bed_colour = bed.colour;
    if has(CAUSTICS) {
        bed_colour *= caustics(point, bed.from_eye, lighting, sky);
    }
    // The surface fades in over its first centimetres, so that no line shows at the shore.
    var presence = smoothstep(0.0, 0.04, column);
    var foam = stirring.foam;
    if has(SURF) && wave.arriving > 0.0 {
        let above = bed.from_eye.y - spot.level;
        let is_beach = smoothstep(0.0, 0.1, wave.arriving) * (1.0 - smoothstep(0.0, 0.9, shore.depth));
        let wetness = is_beach * (1.0 - smoothstep(0.8, 1.0, above / wet_line(wave) + 0.08 * abs(gust.y)));
        bed_colour *= mix(vec3(1.0), WET_SAND, wetness);
        presence = max(smoothstep(0.0, 0.01, column) * is_beach, max(presence, 0.45 * wetness * wetness));
        foam = max(foam, surf_foam(point, wave, shore, column));
    }
    if has(WHITECAPS) {
        foam = max(foam, whitecaps(point, shore.depth, gust));
    }
    if has(FLOWING) {
        foam = max(foam, current_foam(spot, column) * presence);
    }
    let crest = (swelling.offset.y + wave.rise + stirring.height) / (0.35 * waves.damping_depth + 0.3) + 0.3;
    var own = scattered(lighting, sky, ray, true_normal, crest);

    // Transparent things lie before the bed, behind less water.
    let veil = veil_beyond(bed, point, ray);
    let veil_clearness = max(exp(-body.extinction * max(to_veil(bed, point, ray), 0.0)), clearness);
    var from_below = bed_colour * clearness * (1.0 - veil.a) + veil.rgb * veil_clearness;
    clearness = mix(clearness, veil_clearness, veil.a);

    // From above: scenery, and sky where there is none.
    let reflectance = fresnel(dot(normal, -ray)) * body.reflectivity * presence;
    let mirrored = reflect(ray, normal);
    let scenery = reflected_scenery(point, spot, ray, normal, roughness);
    let reflected_sky = sky_colour(mirrored, sqrt(unresolved)) * (1.0 - scenery.a);

    var cover = 0.0;
    var foam_colour = FOAM_ALBEDO * (mix(lighting.direct, lighting.on_slope, 0.6) + sky);
    if foam > 0.002 {
        let look = foam_look(point, spot, foam, shore.shoreward * -2.0 * wave.rise + 0.25 * gust);
        cover = look.cover;
        foam_colour *= look.shade;
        // Bubbles under the foam turn the water pale.
        let milkiness = 0.3 * foam * (1.0 - clearness.r);
        own = mix(own, foam_colour * exp(-2.0 * body.extinction), milkiness);
        clearness *= 1.0 - milkiness;
        from_below *= 1.0 - milkiness;
    }
    own = own * (1.0 - clearness) * (1.0 - reflectance) + reflected_sky * reflectance + lighting.glint * body.reflectivity * presence;
    own = mix(own, foam_colour, cover);

    // The picture is fogged already, so fog is added only for the share that does not come from it.
    let through = (1.0 - reflectance) * (1.0 - cover);
    let from_scenery = reflectance * (1.0 - cover);
    let haze = fogged(vec3(0.0), point.from_eye) * (clearness * through + from_scenery * scenery.a);
    return vec4(add_light(from_below * through + scenery.rgb * from_scenery, max(fogged(own, point.from_eye) - haze, vec3(0.0))) * line, 1.0);
}
