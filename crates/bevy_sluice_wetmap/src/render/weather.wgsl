// Water that has no texels: rain, its puddles, and the mark of the sea or a flood.
#define_import_path bevy_sluice::weather

#import bevy_pbr::mesh_view_bindings::globals
#import bevy_sluice::store::{cell_word, is_within, level_count, level_of, number, rain_now, Rain, HOLLOW, MARK, NO_HEIGHT, SHELTER}
#import bevy_sluice::film::scatter
#import bevy_sluice::tiles::{Layer, Patch}

const FINEST_CELL: f32 = 0.125;
const CASCADES: u32 = 4u;
const HOLLOW_CELL: f32 = 0.5;

// The share of its light that a porous surface loses when it is wet.
const DARKENING: f32 = 0.62;

// From 0 to 1, with a bump about every unit.
fn mottle(place: vec2<f32>) -> f32 {
    let cell = floor(place);
    let share = smoothstep(vec2(0.0), vec2(1.0), place - cell);
    let upper = mix(scatter(cell).x, scatter(cell + vec2(1.0, 0.0)).x, share.x);
    return mix(upper, mix(scatter(cell + vec2(0.0, 1.0)).x, scatter(cell + 1.0).x, share.x), share.y);
}

// Blotches on level ground, and streaks down a wall. Detail that is finer than a pixel is left out.
fn blotches(surface: Patch) -> f32 {
    let point = surface.point;
    let flat = mat2x2(0.8, 0.6, -0.6, 0.8) * point.xz;
    let along = select(point.x, point.z, abs(surface.normal.x) > abs(surface.normal.z));
    let place = select(vec2(9.0 * along, 0.5 * point.y), flat, abs(surface.normal.y) > 0.7);
    let fine = mix(mottle(9.1 * place), 0.5, saturate(12.0 * surface.width));
    return 0.55 * mottle(0.7 * place) + 0.3 * mottle(2.3 * place.yx) + 0.15 * fine;
}

// The share of the sky's rain that no level keeps off a point.
fn openness(surface: Patch, rain: Rain) -> f32 {
    var cell = FINEST_CELL;
    for (var cascade = 0u; cascade < CASCADES; cascade++) {
        // Clear of its own wall, and of the slope of its own ground.
        let point = surface.point + surface.normal * 0.8 * cell;
        let place = (point.xz + rain.slant * point.y) / cell - 0.5;
        var open = 0.0;
        var is_mapped = true;
        for (var tap = 0; tap < 4 && is_mapped; tap++) {
            let corner = vec2(tap & 1, tap >> 1u);
            let at = cell_word(SHELTER + cascade, vec2<i32>(floor(place)) + corner, 5u, 1u);
            let shares = 1.0 - abs(vec2<f32>(corner) - fract(place));
            is_mapped = at != 0u;
            open += shares.x * shares.y * f32(point.y + 0.5 * cell * saturate(surface.normal.y) + 0.03 > number(at));
        }
        if is_mapped {
            return open;
        }
        cell *= 4.0;
    }
    return 1.0;
}

// The metres of rainwater over a point. Near the shore it is a little under 0.
fn puddle_depth(point: vec3<f32>, rain: Rain) -> f32 {
    let at = cell_word(HOLLOW, vec2<i32>(floor(point.xz / HOLLOW_CELL)), 5u, 2u);
    if at == 0u || rain.puddles == 0.0 || point.y < number(at) - 0.05 {
        return -1.0;
    }
    return max(number(at) + rain.puddles * number(at + 1u) - point.y, -1.0);
}

// The slope that raindrops give to standing water. Each square has one drop at a time.
fn rings(place: vec2<f32>, intensity: f32) -> vec2<f32> {
    const SQUARE: f32 = 0.3;
    var slope = vec2(0.0);
    for (var layer = 0; layer < 4; layer++) {
        let at = place / SQUARE + f32(layer) * vec2(17.37, 5.61);
        let time = 1.7 * globals.time + 7.0 * scatter(floor(at)).x;
        let chance = scatter(floor(at) + floor(time) * vec2(31.0, 57.0));
        let offset = fract(at) - 0.35 - 0.3 * chance;
        let gap = (length(offset) - 0.3 * fract(time)) / 0.07;
        let strength = f32(fract(13.0 * chance.x + chance.y) < sqrt(intensity / 50.0)) * (1.0 - fract(time));
        slope += strength * strength * saturate(1.0 - gap * gap) * sin(6.0 * gap) * offset / max(length(offset), 1e-3);
    }
    return 0.45 * slope;
}

// The height to which water has lately stood against a level. `marks.rs` does the same sum.
fn mark_at(surface: Patch) -> f32 {
    var highest = NO_HEIGHT;
    for (var index = 0u; index < level_count(); index++) {
        let level = level_of(index);
        if !is_within(level, surface.point) {
            continue;
        }
        let place = surface.point.xz - level.origin.xz + surface.normal.xz - 0.5;
        var sum = vec2(0.0);
        for (var tap = 0; tap < 4; tap++) {
            let corner = vec2(tap & 1, tap >> 1u);
            let at = cell_word(MARK + index, vec2<i32>(floor(place)) + corner, 4u, 1u);
            let shares = 1.0 - abs(vec2<f32>(corner) - fract(place));
            if at != 0u && number(at) > NO_HEIGHT {
                sum += shares.x * shares.y * vec2(number(at), 1.0);
            }
        }
        if sum.y > 0.2 {
            highest = max(highest, level.origin.y + sum.x / sum.y);
        }
    }
    return highest;
}

// `own_absorbency` is under 0 for the shared one, and `line` is the height of a hull's own water line.
fn weather_on(surface: Patch, own_absorbency: f32, line: f32) -> Layer {
    let rain = rain_now();
    let mark = max(line, mark_at(surface));
    if rain.film + rain.puddles == 0.0 && surface.point.y > mark + 0.2 {
        return Layer();
    }
    let absorbency = select(own_absorbency, rain.absorbency, own_absorbency < 0.0);
    let porosity = 1.0 - exp(-absorbency / 0.1);
    let blotch = blotches(surface);
    // Water creeps up some pores further than others.
    let softness = 0.015 + surface.width;
    var wet = smoothstep(-softness, softness, mark + 0.2 * (blotch - 0.35) - surface.point.y);
    var standing = 0.0;
    var depth = 0.0;
    if rain.film + rain.puddles > 0.0 {
        let toward_sky = normalize(vec3(-rain.slant.x, 1.0, -rain.slant.y));
        let open = openness(surface, rain);
        let soaked = rain.film * open * saturate(2.0 * dot(surface.normal, toward_sky) + 0.4);
        wet = max(wet, smoothstep(0.0, 0.45, 1.25 * soaked - 0.8 * blotch));
        if surface.normal.y > 0.7 {
            depth = puddle_depth(surface.point, rain);
            // No paving is quite flat, so a skin of water stands in patches on it.
            let skin = 0.02 * ((0.46 - 0.2 * absorbency) * rain.puddles * open * smoothstep(0.998, 0.9995, surface.normal.y) - blotch);
            let shore = max(depth + 0.004 * (0.5 - blotch), skin);
            standing = smoothstep(-0.0002, 0.0008, shore);
            wet = max(wet, smoothstep(-0.0035, 0.0, shore) * min(8.0 * rain.puddles, 1.0) * max(open, standing));
        }
    }
    let darkening = mix(DARKENING * mix(0.25, 1.0, porosity), 0.6 + 0.25 * saturate(depth / 0.06), standing);
    let roughness = mix(mix(0.16, 0.42, saturate(1.5 * absorbency)) + 0.2 * (blotch - 0.5), 0.03, standing);
    var tilt = (surface.normal - vec3(0.0, 1.0, 0.0)) * standing;
    if standing > 0.0 && rain.intensity > 0.0 && surface.width < 0.03 {
        let slope = rings(surface.point.xz, rain.intensity) * standing * (1.0 - surface.width / 0.03);
        tilt += vec3(slope.x, 0.0, slope.y);
    }
    return Layer(vec4(0.0, 0.0, 0.0, darkening * wet), (1.0 - roughness) * wet, wet, mix(0.25, 1.0, standing) * wet, tilt);
}

// A stain soaks up no water, so it darkens less than the surface round it.
fn under_water(stain: Layer, water: Layer) -> Layer {
    let bare = 1.0 - water.cover;
    return Layer(
        vec4(stain.albedo.rgb * (1.0 - 0.5 * water.albedo.a), stain.albedo.a + water.albedo.a * (1.0 - stain.albedo.a)),
        max(stain.gloss, water.gloss + stain.gloss * bare),
        water.cover + stain.cover * bare,
        max(stain.filling, water.filling),
        stain.tilt * (1.0 - water.filling) + water.tilt,
    );
}
