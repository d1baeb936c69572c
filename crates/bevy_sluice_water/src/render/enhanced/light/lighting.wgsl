// Sun, moon and lamps on the surface.
//
// The highlight that widens with the normal's screen derivative
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::lighting

#import bevy_pbr::clustered_forward::{get_clusterable_object_id, unpack_clusterable_object_index_ranges, view_fragment_cluster_index}
#import bevy_pbr::mesh_view_bindings::{clustered_lights, lights, view}
#import bevy_pbr::mesh_view_types
#import bevy_pbr::shadows::{fetch_directional_shadow, fetch_point_shadow, fetch_spot_shadow}
#import bevy_sluice::body::{body, footprint, Point}
#import bevy_sluice::camera::{daylight_colour, is_orthographic, to_view}
#import bevy_sluice::features::{is_on, GLINTS}
#import bevy_sluice::noise::random
#import bevy_sluice::optics::glitter

// The mean square slope that spreads a point of light to the size of the sun's disc, and a little more.
const SHARPEST: f32 = 1.5e-4;

// A glint is cut off at this many times white, or bloom would turn single pixels into blobs.
const BRIGHTEST: f32 = 24.0;

const UP: vec3<f32> = vec3(0.0, 1.0, 0.0);

struct Lighting {
    // Illuminance on the level over π, so that an albedo times it is a colour: with shadows and without.
    direct: vec3<f32>,
    unshadowed: vec3<f32>,
    // The same on the wave's own slope.
    on_slope: vec3<f32>,
    glint: vec3<f32>,
    // The brightest directional light.
    sun: u32,
    sun_strength: f32,
}

// Call it in uniform control flow.
fn widened(roughness: f32, normal: vec3<f32>) -> f32 {
    let per_column = dpdx(normal);
    let per_row = dpdy(normal);
    return roughness + SHARPEST + min(0.25 * (dot(per_column, per_column) + dot(per_row, per_row)), 0.01);
}

fn daylight_shadow(light: u32, from_eye: vec3<f32>, pixel: vec2<f32>) -> f32 {
    if (lights.directional_lights[light].flags & mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    return fetch_directional_shadow(light, vec4(view.world_position + from_eye, 1.0), UP, to_view(from_eye).z, pixel);
}

// Few of the facets in a pixel face the sun at once, so its glitter comes in flecks. Each has a cell of 2^level metres, and their mean is 1.
fn fleck(place: vec2<f32>, level: f32) -> f32 {
    let cells = fract(place / 4096.0) * exp2(12.0 - level);
    let own = random(vec2<u32>(cells), u32(level + 8.0));
    let flash = abs(2.0 * fract(own.x + body.clock * (0.25 + floor(4.0 * own.y) / 8.0)) - 1.0);
    let shape = saturate(1.0 - abs(fract(cells) - 0.35 - 0.3 * own.zw) / 0.65);
    return 14.0 * flash * flash * flash * flash * shape.x * shape.y;
}

// The sun's path is dimmed to about white, or it would clip to a slab with no flecks left in it.
fn sparkling(glint: vec3<f32>, point: Point, roughness: f32) -> vec3<f32> {
    let share = smoothstep(0.0005, 0.008, roughness);
    let level = clamp(log2(max(1.3 * footprint(point), 1e-6)), -5.0, 8.0);
    let place = mat2x2(3.0, 4.0, -4.0, 3.0) * (point.rest + body.noise_origin);
    let flecks = mix(fleck(place, floor(level) + 2.0), fleck(place, floor(level) + 3.0), fract(level));
    return glint / (1.0 + 0.8 * share * max(glint.r, glint.b)) * mix(1.0, flecks, 0.88 * share);
}

fn light_surface(point: Point, normal: vec3<f32>, to_eye: vec3<f32>, roughness: f32) -> Lighting {
    var sum = Lighting();
    for (var light = 0u; light < lights.n_directional_lights; light += 1u) {
        let to_light = lights.directional_lights[light].direction_to_light;
        let colour = daylight_colour(light) * smoothstep(-0.02, 0.01, to_light.y);
        let level = colour * max(to_light.y, 0.0) / 3.1415927;
        if level.g > sum.sun_strength {
            sum.sun = light;
            sum.sun_strength = level.g;
        }
        sum.unshadowed += level;
        var shadow = 1.0;
        if is_on(GLINTS) {
            // Light scatters below the surface, so a shadow's edge wavers with the ripples.
            shadow = daylight_shadow(light, point.from_eye + 0.6 * vec3(normal.x, 0.0, normal.z), point.pixel);
            sum.glint += colour * shadow * glitter(normal, to_eye, to_light, roughness);
        }
        sum.direct += level * shadow;
        sum.on_slope += colour * shadow * max(dot(normal, to_light), 0.0) / 3.1415927;
    }
    if is_on(GLINTS) {
        if sum.glint.r + sum.glint.b > 0.01 {
            sum.glint = sparkling(sum.glint, point, roughness);
        }
        add_lamps(&sum, point, normal, to_eye, roughness);
        sum.glint /= 1.0 + max(sum.glint.r, sum.glint.g) / BRIGHTEST;
    }
    return sum;
}

fn add_lamps(sum: ptr<function, Lighting>, point: Point, normal: vec3<f32>, to_eye: vec3<f32>, roughness: f32) {
    let cluster = view_fragment_cluster_index(point.pixel, to_view(point.from_eye).z, is_orthographic());
    let ranges = unpack_clusterable_object_index_ranges(cluster);
    let place = vec4(view.world_position + point.from_eye, 1.0);
    for (var index = ranges.first_point_light_index_offset; index < ranges.first_reflection_probe_index_offset; index += 1u) {
        let id = get_clusterable_object_id(index);
        let lamp = &clustered_lights.data[id];
        let apart = (*lamp).position_radius.xyz - place.xyz;
        let squared = max(dot(apart, apart), 1e-4);
        let to_lamp = apart * inverseSqrt(squared);
        // Bevy's own falloff, which reaches 0 at the lamp's range.
        let of_range = squared * (*lamp).color_inverse_square_range.w;
        let window = saturate(1.0 - of_range * of_range);
        var strength = window * window / squared * view.exposure;

        let has_shadows = ((*lamp).flags & mesh_view_types::POINT_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u;
        if index >= ranges.first_spot_light_index_offset {
            let cone = (*lamp).light_custom_data;
            let is_downward = ((*lamp).flags & mesh_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u;
            let axis = vec3(cone.x, sqrt(saturate(1.0 - dot(cone.xy, cone.xy))) * select(1.0, -1.0, is_downward), cone.y);
            let within = saturate(dot(-axis, to_lamp) * cone.z + cone.w);
            strength *= within * within;
            if has_shadows {
                strength *= fetch_spot_shadow(id, place, UP, (*lamp).shadow_map_near_z, point.pixel);
            }
        } else if has_shadows {
            strength *= fetch_point_shadow(id, place, UP, point.pixel);
        }

        let colour = (*lamp).color_inverse_square_range.rgb * strength;
        let breadth = 0.25 * (*lamp).position_radius.w * (*lamp).position_radius.w / squared;
        let level = colour * max(to_lamp.y, 0.0) / 3.1415927;
        (*sum).glint += colour * glitter(normal, to_eye, to_lamp, roughness + breadth);
        (*sum).direct += level;
        (*sum).unshadowed += level;
        (*sum).on_slope += level;
    }
}
