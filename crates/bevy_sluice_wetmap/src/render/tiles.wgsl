// The liquid that a level's tiles hold at a point. `key.rs` does the same sums.
#define_import_path bevy_sluice::tiles

#import bevy_sluice::store::{first_slot, is_within, level_count, level_of, next_slot, word, TILE}
#import bevy_sluice::film::{crack, is_opaque, ripple, Film, EDGE, FAR_GAIN, FILM_HEIGHT, HEAD_HEIGHT}

const DEPTH_OFFSET: f32 = 13.37;
// The pixels of one picture with its mips.
const PIXELS: u32 = 1365u;

// A pixel's piece of a surface.
struct Patch {
    point: vec3<f32>,
    // Of its triangle, on the side that is seen.
    normal: vec3<f32>,
    // In metres.
    width: f32,
}

// Liquid on a surface. All but `tilt` is premultiplied by `cover`.
struct Layer {
    albedo: vec4<f32>,
    gloss: f32,
    cover: f32,
    // How far it fills the surface's own relief.
    filling: f32,
    // What its own shape takes from the normal.
    tilt: vec3<f32>,
}

// It takes derivatives, so call it before any discard.
fn patch_at(point: vec3<f32>, smooth_normal: vec3<f32>, toward_eye: vec3<f32>) -> Patch {
    let steps = mat2x3(dpdx(point), dpdy(point));
    let spans = vec2(length(steps[0]), length(steps[1]));
    var normal = normalize(cross(steps[0] / spans.x, steps[1] / spans.y));
    normal *= select(1.0, -1.0, dot(normal, toward_eye) < 0.0);
    // Close up and far from the origin, the steps are only a few last bits long.
    let noise = 2e-7 * length(point) / min(spans.x, spans.y);
    normal = select(smooth_normal, normal, distance(normal, smooth_normal) > 0.01 + noise);
    return Patch(point, normal, max(max(min(spans.x, spans.y), 0.4 * max(spans.x, spans.y)), 1e-6));
}

fn layer_of(film: Film, place: vec2<f32>, blur: f32, along_u: vec3<f32>, along_v: vec3<f32>) -> Layer {
    if film.cover < 0.004 {
        return Layer();
    }
    let nearness = 1.0 - smoothstep(1.3, 2.6, blur);
    let roughness = 1.0 - saturate(film.gloss / film.cover);
    let wetness = 1.0 - smoothstep(0.3, 0.8, roughness);
    let opacity = saturate(film.albedo.a / film.cover);
    var kept = 1.0;
    if roughness > 0.87 && nearness > 0.0 {
        kept -= 0.3 * smoothstep(0.87, 0.97, roughness) * crack(place, blur) * nearness;
    }
    // Liquid that lies level is as flat as glass.
    let unrest = saturate(0.12 + 3.0 * (abs(along_u.y) + abs(along_v.y)));
    let slope = (film.slope * mix(0.2, 1.0, wetness) + ripple(place) * wetness * nearness * unrest) * mix(0.3, 1.0, is_opaque(opacity));
    let albedo = vec4(film.albedo.rgb * opacity * film.cover / max(film.albedo.a, 1e-4) * (1.0 - 0.45 * film.head * opacity), opacity * film.cover);
    let filling = wetness * mix(mix(0.45, 0.85, opacity), 0.97, 1.0 - unrest);
    return Layer(albedo * kept, film.gloss * kept, film.cover * kept, filling * film.cover * kept, slope.x * along_u + slope.y * along_v);
}

fn facing_of(normal: vec3<f32>) -> u32 {
    let size = abs(normal);
    let axis = select(select(2u, 0u, size.x > 1.13 * size.z), 1u, size.y >= 0.62);
    return 2u * axis + u32(normal[axis] < 0.0);
}

fn turn(facing: u32, direction: vec3<f32>) -> vec3<f32> {
    return select(select(direction, direction.xzy, facing < 4u), direction.zyx, facing < 2u);
}

// The first word of the pictures of the tile that has a column's texel at about a depth. It is 0 if its brick has no
// tile, and 1 if no tile there has such a texel.
fn tile_at(level: u32, facing: u32, column: vec2<i32>, depth: f32) -> u32 {
    let within = vec2<u32>(column & vec2(31));
    var found = 0u;
    for (var w = i32(floor((depth - 1.0) / 32.0)); w <= i32(floor((depth + 1.0) / 32.0)); w++) {
        let brick = vec3<u32>(vec3(column >> vec2(5u), w) + (1i << 18u));
        let address = vec3((brick.y << 24u) | (brick.z << 5u) | (facing << 2u), (brick.x << 11u) | (brick.y >> 8u), TILE + level);
        var best = 1.06;
        for (var slot = first_slot(address); slot != 0u; slot = next_slot(slot, address)) {
            let stored = f32((word(slot + 4u + PIXELS + within.y * 32u + within.x) >> 16u) & 255u);
            let gap = abs((stored - 0.5) / 255.0 * 32.0 + f32(w) * 32.0 - depth);
            found = max(found, 1u);
            if stored > 0.0 && gap < best {
                best = gap;
                found = slot + 4u;
            }
        }
    }
    return found;
}

fn albedo_at(pixel: u32) -> vec4<f32> {
    let stored = unpack4x8unorm(word(pixel));
    return vec4(stored.rgb * (stored.rgb * (stored.rgb * 0.305306 + 0.682171) + 0.012523), stored.a);
}

// Close by, a stain has a sharp edge and a rounded top. The texels round it are blended by a quadratic B-spline.
fn tiles_near(level: u32, facing: u32, place: vec3<f32>, slope: vec2<f32>, blur: f32) -> Film {
    let own = vec2<i32>(floor(place.xy));
    let offset = fract(place.xy) - 0.5;
    var weights = array(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
    var changes = array(offset - 0.5, -2.0 * offset, offset + 0.5);
    var albedo = vec4(0.0);
    var gloss = 0.0;
    // Each of these is a value, and its change along u and v.
    var there = vec3(0.0);
    var cover = vec3(0.0);
    var head = vec3(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let at = vec2(tap % 3, tap / 3);
        let column = own + at - 1;
        let tile = tile_at(level, facing, column, place.z + dot(slope, vec2<f32>(at - 1) - offset));
        let weight = vec3(weights[at.x].x * weights[at.y].y, changes[at.x].x * weights[at.y].y, weights[at.x].x * changes[at.y].y);
        there += weight * f32(tile != 1u);
        if tile > 1u {
            let pixel = tile + u32((column.y & 31) * 32 + (column.x & 31));
            let finish = unpack4x8unorm(word(pixel + PIXELS));
            albedo += weight.x * albedo_at(pixel);
            gloss += weight.x * (1.0 - finish.g);
            cover += weight * finish.r;
            head += weight * finish.a;
        }
    }
    if cover.x < 1e-3 {
        return Film();
    }
    let mean = vec3(cover.x, cover.yz - cover.x * there.yz / there.x) / there.x;
    let drop = 1.0 - exp(-30.0 * head.x);
    let joined = mean.x + drop * (1.0 - mean.x);
    let rim = saturate((joined - EDGE) / (1.0 - EDGE));
    let dome = sqrt(max(1.8 * head.x, 0.04));
    let rise = FILM_HEIGHT * 2.0 * (1.0 - rim) * f32(rim > 0.0) / (1.0 - EDGE) * mean.yz + HEAD_HEIGHT * 0.5 * head.yz / dome;
    let softness = max(0.6 * blur * length(mean.yz), 0.04);
    // A mist too thin to have an edge still shows, and a clear liquid shows by soaking in, which has none.
    let edged = max(smoothstep(EDGE - softness, EDGE + softness, joined), 0.8 * joined * joined);
    let shown = saturate(mix(joined, edged, is_opaque(albedo.a / cover.x)));
    return Film(saturate(albedo / cover.x) * shown, saturate(gloss / cover.x) * shown, shown, saturate(dome - 0.2), rise);
}

fn tiles_far(tile: u32, place: vec2<f32>, blur: f32) -> Film {
    let mip = u32(clamp(log2(max(blur, 1.0)) + 0.3, 1.0, 5.0));
    let side = 32u >> mip;
    let first = tile + (4096u - (4096u >> (2u * mip))) / 3u;
    let at = clamp(fract(place / 32.0) * f32(side) - 0.5, vec2(0.0), vec2(f32(side - 1u)));
    var albedo = vec4(0.0);
    var finish = vec4(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let corner = vec2(tap & 1u, tap >> 1u);
        let cell = min(vec2<u32>(at) + corner, vec2(side - 1u));
        let shares = 1.0 - abs(vec2<f32>(corner) - fract(at));
        albedo += shares.x * shares.y * albedo_at(first + cell.y * side + cell.x);
        finish += shares.x * shares.y * unpack4x8unorm(word(first + PIXELS + cell.y * side + cell.x));
    }
    // Close by, the sharp edge makes a thin film cover all of its texel. It must be no paler from here.
    let gain = min(mix(1.0, FAR_GAIN, is_opaque(albedo.a / max(finish.r, 1e-4))) / max(finish.b, 0.02), 1.0 / max(finish.r, 1e-4));
    return Film(saturate(albedo * gain), saturate((1.0 - finish.g) * gain), finish.r * gain, 0.0, vec2(0.0));
}

fn blend_films(near: Film, far: Film, farness: f32) -> Film {
    return Film(mix(near.albedo, far.albedo, farness), mix(near.gloss, far.gloss, farness), mix(near.cover, far.cover, farness), near.head * (1.0 - farness), near.slope * (1.0 - farness));
}

fn level_stains(surface: Patch) -> Layer {
    let facing = facing_of(surface.normal);
    let across = turn(facing, surface.normal);
    let slope = -across.xy / across.z;
    for (var index = 0u; index < level_count(); index++) {
        let level = level_of(index);
        if !is_within(level, surface.point) {
            continue;
        }
        let place = turn(facing, (surface.point - level.origin) * level.density) + vec3(0.0, 0.0, DEPTH_OFFSET);
        let tile = tile_at(index, facing, vec2<i32>(floor(place.xy)), place.z + dot(slope, 0.5 - fract(place.xy)));
        if tile == 0u {
            continue;
        }
        let blur = surface.width * level.density;
        let farness = smoothstep(1.3, 2.6, blur) * f32(tile > 1u);
        var film = Film();
        if farness < 1.0 {
            film = tiles_near(index, facing, place, slope, min(blur, 2.6));
        }
        if farness > 0.0 {
            film = blend_films(film, tiles_far(tile, place.xy, blur), farness);
        }
        if film.cover > 0.0 {
            let along_u = normalize(turn(facing, vec3(1.0, 0.0, slope.x)));
            return layer_of(film, place.xy, blur, along_u, normalize(turn(facing, vec3(0.0, 1.0, slope.y))));
        }
    }
    return Layer();
}
