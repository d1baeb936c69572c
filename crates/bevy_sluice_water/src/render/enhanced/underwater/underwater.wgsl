// The view from under the surface: its underside, and the water before everything else.

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_sluice::bindings::{depth_texture, extras, mirror_texture}
#import bevy_sluice::body::{body, spot_at, Point, Spot}
#import bevy_sluice::camera::{add_light, daylight_colour, is_orthographic, ray_to, to_view, unproject}
#import bevy_sluice::caustics::caustics
#import bevy_sluice::displacement::felt_shore
#import bevy_sluice::dry_hulls::is_kept_dry
#import bevy_sluice::features::{has, is_on, BOUNDED, CAUSTICS, MARCH}
#import bevy_sluice::lighting::{daylight_shadow, widened}
#import bevy_sluice::local_waves::{foam_at, waves_at}
#import bevy_sluice::murk::{abyss, daylight, daylight_left, meniscus, murk}
#import bevy_sluice::optics::{fresnel, REFRACTIVE_INDEX}
#import bevy_sluice::raster::{is_water, point_of, Varyings}
#import bevy_sluice::reflection::from_march
#import bevy_sluice::scene::{scene_at, layer_beyond}
#import bevy_sluice::sky::{sky_colour, skylight}
#import bevy_sluice::wakes::offset_with_wakes
#import bevy_sluice::waves::{normal_of, wave_gain, wave_sum}

// The cosine of the critical angle, 48.6°. Beyond it the underside is a mirror.
const WINDOW_EDGE: f32 = 0.6612;

// Metres of water that nothing shows through.
const ENDLESS: f32 = 2000.0;

fn mesh_vertex(rest: vec2<f32>) -> vec3<f32> {
    let spot = spot_at(rest);
    return vec3(rest.x, spot.level, rest.y) + offset_with_wakes(rest, spot).xyz;
}

// For a place on the lens. It goes by the mesh's own triangle, which puts the line exactly where the mesh is cut off.
fn is_under(from_eye: vec3<f32>) -> bool {
    if extras.is_lens_under != 0u {
        return true;
    }
    let gain = wave_gain(felt_shore(from_eye.xz, spot_at(from_eye.xz)));
    var rest = from_eye.xz;
    for (var attempt = 0; attempt < 4; attempt += 1) {
        rest = from_eye.xz - wave_sum(rest, gain, vec2(0.0), vec2(0.0)).offset.xz;
    }
    let within = fract((rest + body.noise_origin) / extras.mesh_spacing);
    let corner = rest - within * extras.mesh_spacing;
    let first = mesh_vertex(corner);
    let beside = mesh_vertex(corner + select(vec2(1.0, 0.0), vec2(0.0, 1.0), within.y > within.x) * extras.mesh_spacing);
    let normal = cross(beside - first, mesh_vertex(corner + extras.mesh_spacing) - first);
    return dot(first - from_eye, normal) * normal.y > 0.0;
}

// Where a pixel's ray can first be in water: on the lens, or where it leaves the dry hull that the lens is in.
fn lens_at(pixel: vec2<f32>) -> vec3<f32> {
    let lens = unproject(pixel, 1.0);
    if !is_kept_dry(lens) {
        return lens;
    }
    let ray = ray_to(lens);
    var range = vec2(0.0, 256.0);
    for (var halving = 0; halving < 15; halving += 1) {
        let middle = 0.5 * (range.x + range.y);
        range = select(vec2(range.x, middle), vec2(middle, range.y), is_kept_dry(lens + ray * middle));
    }
    return lens + ray * range.y;
}

@fragment
fn underside(in: Varyings) -> @location(0) vec4<f32> {
    let point = point_of(in);
    let spot = spot_at(point.rest);
    let lens = lens_at(point.pixel);
    // From the air it could only show along the crests, where it ties with the top.
    let is_drawn = is_water(point, spot) && is_under(lens + vec3(0.0, -0.002, 0.0));
    let colour = underside_colour(point, spot, lens);
    if !is_drawn {
        discard;
    }
    return colour;
}

fn underside_colour(point: Point, spot: Spot, lens: vec3<f32>) -> vec4<f32> {
    let ray = ray_to(point.from_eye);
    let here = waves_at(point, spot);
    let normal = normal_of(here.open_sea, here.surf.slope + here.fine.slope + here.wake.slope);
    let roughness = widened(here.open_sea.roughness + here.fine.roughness, normal);
    let line = meniscus(point.from_eye);
    // Snell's window, its edge blurred by the ripples within the pixel.
    let inside = dot(ray, normal);
    let blur = 0.6 * sqrt(roughness);
    let outside = sqrt(max(1.0 - REFRACTIVE_INDEX * REFRACTIVE_INDEX * (1.0 - inside * inside), 2.0 * blur));
    let passing = smoothstep(-blur, blur, inside - WINDOW_EDGE) * (1.0 - fresnel(outside));
    let out = normalize(REFRACTIVE_INDEX * ray + (outside - REFRACTIVE_INDEX * inside) * normal);
    let mirrored = reflect(ray, normal);
    let down = vec3(mirrored.x, -abs(mirrored.y), mirrored.z);

    let day = daylight();
    var above = sky_colour(out, blur);
    if day.sun_strength > 0.0 {
        let breadth = 1e-3 + 0.3 * roughness;
        let disc = exp((dot(out, lights.directional_lights[day.sun].direction_to_light) - 1.0) / breadth) / (6.2831853 * breadth);
        above += daylight_colour(day.sun) * disc / (1.0 + disc / 8.0) * daylight_shadow(day.sun, point.from_eye, point.pixel);
    }
    var below = abyss(down, day);
    var pictured = vec3(0.0);
    if passing > 0.0 {
        let scenery = from_march(point, out);
        let layer = layer_beyond(scene_at(point.pixel), point, ray);
        pictured = (scenery.rgb * (1.0 - layer.a) + layer.rgb) * passing;
        above *= (1.0 - scenery.a) * (1.0 - layer.a);
    }
    // The bed, as far as the water lets it be seen: from the picture on High, and else as a pale guess.
    let clearness = exp(-body.extinction * max(here.shore.depth, 0.0) / max(-down.y, 0.05));
    var bed = vec4(0.0);
    if is_on(MARCH) && passing < 0.9 && clearness.b > 0.02 {
        bed = from_march(point, down);
    }
    pictured += bed.rgb * clearness * (1.0 - passing);
    below = mix(below, 0.3 * (day.unshadowed + skylight()) * (1.0 - bed.a), clearness);
    var own = mix(below, above, passing);

    let foam = foam_at(point, spot, here, here.shore.depth + here.surf.rise);
    own = mix(own, 0.4 * (day.unshadowed + skylight()) / foam.shade, foam.cover);
    pictured *= 1.0 - foam.cover;

    let path = max(dot(point.from_eye - lens, ray), 0.0);
    let left = exp(-body.extinction * path);
    return vec4(add_light(pictured * left, own * left + murk(lens, ray, path)) * line, 1.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(4.0 * vec2(f32(index & 1u), f32(index >> 1u)) - 1.0, 0.0, 1.0);
}

// Each sample has its own depth, or outlines would lose their smoothing.
struct Sample {
    @builtin(position) position: vec4<f32>,
#ifdef MULTISAMPLED
    @builtin(sample_index) index: u32,
#endif
}

struct Sight {
    lens: vec3<f32>,
    ray: vec3<f32>,
    // Metres of water, which is 0 for a ray that starts in the air.
    path: f32,
}

fn to_border(start: vec3<f32>, ray: vec3<f32>) -> f32 {
    let to_local = mat2x2(body.local_from_world.xy, body.local_from_world.zw);
    let way = to_local * ray.xz;
    let place = body.eye_local + to_local * start.xz;
    let reach = max(select(place - body.bounds.xy, body.bounds.zw - place, way > vec2(0.0)), vec2(0.0)) / max(abs(way), vec2(1e-9));
    return min(reach.x, reach.y);
}

fn sight_of(in: Sample) -> Sight {
#ifdef MULTISAMPLED
    let depth = textureLoad(depth_texture, vec2<i32>(in.position.xy), i32(in.index));
#else
    let depth = textureLoad(depth_texture, vec2<i32>(in.position.xy), 0);
#endif
    let lens = lens_at(in.position.xy);
    let ray = ray_to(lens);
    var path = clamp(dot(unproject(in.position.xy, depth) - lens, ray), 0.0, ENDLESS);
    if has(BOUNDED) {
        path = min(path, to_border(lens, ray));
    }
    return Sight(lens, ray, path * f32(is_under(lens)));
}

// What the water leaves of a thing's light, on its way down and on to the lens.
fn light_left(sight: Sight) -> vec3<f32> {
    return exp(-body.extinction * sight.path) * select(vec3(1.0), daylight_left(sight.lens + sight.ray * sight.path), sight.path > 0.0);
}

// Multiplies the picture.
@fragment
fn dimming(in: Sample) -> @location(0) vec4<f32> {
    let sight = sight_of(in);
    let seen = sight.lens + sight.ray * sight.path;
    var left = light_left(sight);
    if is_on(CAUSTICS) && sight.path > 0.0 && left.g + left.b > 0.02 {
        let breadth = select(sight.path, 1.0, is_orthographic()) * 2.0 / (view.clip_from_view[1].y * view.main_pass_viewport.w);
        let stretched = breadth / max(abs(sight.ray.y), 0.2);
        let over = Point(in.position.xy, vec3(seen.x, spot_at(seen.xz).level, seen.z), seen.xz, vec2(breadth, 0.0), vec2(0.0, stretched), 0.0);
        left *= caustics(over, seen, daylight(), skylight());
    }
    return vec4(left, 0.0);
}

// Adds to the picture.
@fragment
fn glow(in: Sample) -> @location(0) vec4<f32> {
    let sight = sight_of(in);
    if sight.path <= 0.0 {
        return vec4(0.0);
    }
    return vec4(add_light(vec3(0.0), murk(sight.lens, sight.ray, sight.path)), 1.0);
}

// The way to the transparent things at a pixel, which Bevy has drawn as if through air. For these two passes, their
// picture is bound in place of the mirror's.
fn sight_of_glass(pixel: vec2<f32>) -> Sight {
    let lens = lens_at(pixel);
    let ray = ray_to(lens);
    let path = max((scene_at(pixel).layer_distance + to_view(lens).z) / -to_view(ray).z, 0.0);
    return Sight(lens, ray, min(path, ENDLESS) * f32(is_under(lens)));
}

// Is taken from the picture.
@fragment
fn glass_dimming(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let sight = sight_of_glass(position.xy);
    return vec4(textureLoad(mirror_texture, vec2<i32>(position.xy), 0).rgb * (1.0 - light_left(sight)), 0.0);
}

// Adds to the picture.
@fragment
fn glass_glow(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let sight = sight_of_glass(position.xy);
    return vec4(add_light(vec3(0.0), murk(sight.lens, sight.ray, sight.path)) * textureLoad(mirror_texture, vec2<i32>(position.xy), 0).a, 0.0);
}
