// The Enhanced module as the reference shader calls it: the top of the surface, and how it is lit.
#define_import_path bevy_sluice::enhanced

#import bevy_pbr::mesh_view_bindings::lights
#import bevy_sluice::body::{body, Point, Spot}
#import bevy_sluice::camera::{add_light, fogged, ray_to}
#import bevy_sluice::caustics::caustics
#import bevy_sluice::classic::classic_colour
#import bevy_sluice::displacement::wet_line
#import bevy_sluice::features::{has, is_on, CAUSTICS, GALE, LAVA, MOLTEN, SIMULATED, SURF, WHITECAPS}
#import bevy_sluice::foam::Foam
#import bevy_sluice::gale::{blowing, lost_in_spray, spindrift}
#import bevy_sluice::lava::lava_colour
#import bevy_sluice::lighting::{light_surface, widened, Lighting}
#import bevy_sluice::local_waves::{foam_at, waves_at, LocalWaves}
#import bevy_sluice::murk::meniscus
#import bevy_sluice::optics::{fresnel, visible_normal}
#import bevy_sluice::reflection::reflected_scenery
#import bevy_sluice::scene::{path_to, refracted, scene_at, to_layer, layer_beyond, Seen}
#import bevy_sluice::sky::{is_indoors, sky_colour, skylight}
#import bevy_sluice::wakes::offset_with_wakes
#import bevy_sluice::waves::{normal_of, wave_gain, waves}

// Light bounces more often in wet sand, which darkens it and deepens its colour.
const WET_SAND: vec3<f32> = vec3(0.66, 0.6, 0.5);
const FOAM_ALBEDO: f32 = 0.8;

fn vertex_offset(rest: vec2<f32>, spot: Spot) -> vec4<f32> {
    return offset_with_wakes(rest, spot);
}

// A pixel that is not kept goes only as far as its neighbours' derivatives need.
fn fragment_colour(drawn: Point, spot: Spot) -> vec4<f32> {
    if has(MOLTEN) {
        if is_on(LAVA) {
            return lava_colour(drawn, spot);
        }
        return classic_colour(drawn, spot);
    }
    return vec4(light_top(top_at(drawn, spot), spot), 1.0);
}

// The surface at one pixel, before any light falls on it.
struct Top {
    point: Point,
    ray: vec3<f32>,
    // What the scene shows at this pixel, with no refraction.
    straight: Seen,
    // The metres of water over that.
    column: f32,
    here: LocalWaves,
    true_normal: vec3<f32>,
    // The mean normal of the facets that face the eye.
    normal: vec3<f32>,
    // The mean square slope of the waves that are too fine to resolve, and of all within the pixel.
    unresolved: f32,
    roughness: f32,
    // What the meniscus on the lens leaves of the light.
    waterline: f32,
    // The share of daylight that deep water sends back.
    colour: vec3<f32>,
    foam: Foam,
}

// It takes derivatives, so call it in uniform control flow.
fn top_at(drawn: Point, spot: Spot) -> Top {
    let ray = ray_to(drawn.from_eye);
    let straight = scene_at(drawn.pixel);

    // Go down from a lifted mesh to the true surface, or to the sand if that comes first.
    var point = drawn;
    if is_on(SURF) {
        let down = min(drawn.lift / max(-ray.y, 0.02), max(dot(straight.from_eye - drawn.from_eye, ray), 0.0));
        point.from_eye += ray * down;
        point.rest += ray.xz * down;
    }
    let behind = max(dot(straight.from_eye - point.from_eye, ray), 0.0);
    let column = behind * max(-ray.y, 0.05);

    let here = waves_at(point, spot);
    // A film on the sand is too thin to ripple.
    let rippling = mix(0.12, 1.0, smoothstep(0.0, select(0.25, 0.06, has(SIMULATED)), here.shore.depth + here.surf.rise));
    let true_normal = normal_of(here.open_sea, here.surf.slope * smoothstep(0.0, 0.03, column) + here.fine.slope * rippling + here.wake.slope);
    let unresolved = here.open_sea.roughness + here.fine.roughness * rippling * rippling;
    let normal = visible_normal(true_normal, -ray, unresolved);
    let roughness = widened(unresolved, true_normal);
    let waterline = meniscus(point.from_eye);
    return Top(point, ray, straight, column, here, true_normal, normal, unresolved, roughness, waterline, spot.water.colour, foam_at(point, spot, here, column));
}

// The light that comes up through the surface.
struct Transmitted {
    colour: vec3<f32>,
    // The share of the bed's light that the water lets through.
    clearness: vec3<f32>,
    // The surface fades in over its first centimetres, so that no line shows at the shore.
    presence: f32,
}

fn transmitted(top: Top, spot: Spot, lighting: Lighting, sky: vec3<f32>) -> Transmitted {
    let bed = refracted(top.straight, top.point, top.ray, top.true_normal);
    let clearness = exp(-spot.water.extinction * path_to(bed, top.point, top.ray));
    var bed_colour = bed.colour;
    if is_on(CAUSTICS) {
        // A current breaks the web up.
        let kept = 1.0 / (1.0 + 1.5 * length(spot.stream.velocity));
        bed_colour *= mix(1.0, caustics(top.point, bed.from_eye, lighting, sky), kept);
    }

    var presence = smoothstep(0.0, 0.04, top.column);
    if is_on(SURF) && top.here.surf.arriving > 0.0 {
        let above = bed.from_eye.y - spot.level;
        let is_beach = smoothstep(0.0, 0.1, top.here.surf.arriving) * (1.0 - smoothstep(0.0, 0.9, top.here.shore.depth));
        let wetness = is_beach * (1.0 - smoothstep(0.8, 1.0, above / wet_line(top.here.surf) + 0.08 * abs(top.here.gust.y)));
        bed_colour *= mix(vec3(1.0), WET_SAND, wetness);
        presence = max(smoothstep(0.0, 0.01, top.column) * is_beach, max(presence, 0.45 * wetness * wetness));
    }

    // Transparent things lie before the bed, behind less water.
    let layer = layer_beyond(bed, top.point, top.ray);
    let layer_clearness = max(exp(-spot.water.extinction * max(to_layer(bed, top.point, top.ray), 0.0)), clearness);
    let colour = bed_colour * clearness * (1.0 - layer.a) + layer.rgb * layer_clearness;
    return Transmitted(colour, mix(clearness, layer_clearness, layer.a), presence);
}

// The colour of deep water: daylight that it scatters back, and sun that shines through its crests.
fn scattered(top: Top, spot: Spot, lighting: Lighting, sky: vec3<f32>) -> vec3<f32> {
    if is_indoors() {
        return top.colour;
    }
    let here = top.here;
    let crest = (here.open_sea.offset.y + here.surf.rise + here.wake.height) / (0.35 * waves.damping_depth + 0.3) + 0.3;
    // Light reaches a shadow from the water round it.
    let daylight = mix(lighting.unshadowed, mix(lighting.direct, lighting.on_slope, 0.5), 0.65) + sky;
    let ahead = saturate(-dot(top.ray.xz, top.true_normal.xz) * 3.0 + 0.25);
    let tint = length(top.colour) * exp(-3.5 * spot.water.extinction) * vec3(0.8, 2.2, 1.4);
    let backlit = 0.5 + 0.5 * dot(top.ray, lights.directional_lights[lighting.sun].direction_to_light);
    // The waves round a trough hide some of its sky.
    let openness = 1.0 - 0.4 * saturate(0.8 - crest) * smoothstep(3.0, 15.0, waves.damping_depth);
    // More light enters a face that leans toward the sun. Ripples focus it, so they count twice.
    let to_sun = lights.directional_lights[lighting.sun].direction_to_light.xz * smoothstep(0.0, 0.1, lighting.sun_strength);
    let relief = exp(2.1 * dot(top.true_normal.xz - here.fine.slope, to_sun) / (length(to_sun) + 0.15));
    // A steep face reflects almost nothing, so in a high sea its ripples show by the skylight that they let in.
    var rippled = 1.0;
    if has(GALE) {
        rippled += 0.75 * tanh(-4.0 * dot(top.ray.xz, here.fine.slope)) * blowing(12.0, 20.0, wave_gain(here.shore));
    }
    let own = daylight * rippled * (top.colour * openness * min(relief, 1.9) + saturate(crest) * ahead * (0.2 + backlit * backlit) * tint);

    // Where the surface gathers, a crest is thin, and a sun beyond it shines through.
    let gathered = 1.0 - (here.open_sea.along_x.x * here.open_sea.along_z.z - here.open_sea.along_x.z * here.open_sea.along_z.x);
    let thinness = saturate(0.25 + 0.45 * crest) * smoothstep(0.0, 0.7, gathered + 0.15 * crest);
    let beyond = backlit * backlit * backlit * backlit;
    let sunlight = lighting.direct / max(lights.directional_lights[lighting.sun].direction_to_light.y, 0.15);
    return own + (sunlight * beyond + 0.25 * sky) * thinness * (0.3 + 0.7 * ahead) * tint * vec3(2.6, 3.2, 2.8);
}

// A slight tint toward the colours that the water lets through. It is white but in a gale.
fn gale_tint(top: Top, spot: Spot) -> vec3<f32> {
    if !has(GALE) {
        return vec3(1.0);
    }
    let extinction = spot.water.extinction;
    let excess = min(extinction - min(extinction.r, min(extinction.g, extinction.b)), vec3(0.5));
    return 1.0 - 0.3 * excess * blowing(12.0, 20.0, wave_gain(top.here.shore));
}

fn light_top(top: Top, spot: Spot) -> vec3<f32> {
    let point = top.point;
    let sky = skylight();
    let lighting = light_surface(point, top.true_normal, -top.ray, top.roughness);

    // From below come the bed, dimmed by the water, and the water's own colour.
    var below = transmitted(top, spot, lighting, sky);
    var own = scattered(top, spot, lighting, sky);

    // From above comes scenery, and sky where there is none.
    let reflectance = fresnel(dot(top.normal, -top.ray)) * body.reflectivity * below.presence;
    // A high sea is nowhere near the mirror's plane, and would show scenery as hard blots.
    let is_level = 1.0 - smoothstep(8.0, 20.0, waves.damping_depth * wave_gain(top.here.shore));
    var scenery = vec4(0.0);
    if is_level > 0.0 {
        scenery = is_level * reflected_scenery(point, spot, top.ray, top.normal, top.roughness);
    }
    // In a high sea much of the sky comes by way of another wave, and takes the water's hue.
    let by_other_waves = gale_tint(top, spot);
    let reflected_sky = sky_colour(reflect(top.ray, top.normal), 1.5 * sqrt(top.roughness)) * by_other_waves * (1.0 - scenery.a);

    var cover = top.foam.cover;
    // Light passes through foam, so the side away from the sun is never dark.
    let on_foam = max(mix(lighting.direct, lighting.on_slope, 0.6), mix(lighting.direct, lighting.on_slope, 0.15));
    // A heap of it catches the bright horizon too.
    var foam_colour = FOAM_ALBEDO * (on_foam + sky + sky.g * 0.6 * cover * cover * top.foam.amount) * top.foam.shade;
    // Bubbles under the foam turn the water pale.
    let milkiness = 0.3 * top.foam.amount * smoothstep(-0.2, 0.7, top.foam.amount) * select(1.0 - below.clearness.r, 2.0 * smoothstep(0.0, 0.25, top.column), has(SIMULATED));
    own = mix(own, foam_colour * exp(-2.0 * spot.water.extinction), milkiness);
    // Thin foam is half sunken.
    foam_colour *= mix(by_other_waves * by_other_waves, vec3(1.0), cover * cover);
    below.clearness *= 1.0 - milkiness;
    below.colour *= 1.0 - milkiness;
    own = own * (1.0 - below.clearness) * (1.0 - reflectance) + reflected_sky * reflectance + lighting.glint * body.reflectivity * below.presence * (1.0 - 0.8 * top.foam.amount);
    if is_on(WHITECAPS) && has(GALE) {
        let haze = spindrift(point.from_eye, top.here.shore.exposure, top.here.gust);
        cover += haze * (1.0 - cover);
        foam_colour = mix(foam_colour, FOAM_ALBEDO * (lighting.unshadowed + sky) * by_other_waves, haze / max(cover, 1e-6));
    }
    own = mix(own, foam_colour, cover);
    if is_on(WHITECAPS) && has(GALE) {
        let lost = lost_in_spray(point.from_eye, top.here.shore.exposure);
        own = mix(own, sky_colour(normalize(vec3(top.ray.x, 0.02, top.ray.z)), 0.02), lost);
        cover += lost * (1.0 - cover);
    }

    // The picture is fogged already, so fog is added only for the share that does not come from it.
    let through = (1.0 - reflectance) * (1.0 - cover);
    let from_scenery = reflectance * (1.0 - cover);
    let haze = fogged(vec3(0.0), point.from_eye) * (below.clearness * through + from_scenery * scenery.a);
    let colour = add_light(below.colour * through + scenery.rgb * from_scenery, max(fogged(own, point.from_eye) - haze, vec3(0.0))) * top.waterline;
    return select(colour, mix(top.straight.colour, colour, spot.stream.cover), has(SIMULATED));
}
