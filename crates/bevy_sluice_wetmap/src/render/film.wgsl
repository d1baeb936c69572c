// The shape and the colour of the liquid, from a canvas's images.
#define_import_path bevy_sluice::film

@group(#{MATERIAL_BIND_GROUP}) @binding(200) var albedo_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(201) var stain_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(202) var finish_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(203) var mask_texture: texture_2d<f32>;

// The side of a texel of the coarsest mip that any canvas has, as in `mips.rs`.
const MIP_ALIGNMENT: u32 = 32u;
// The cover at which a film ends.
const EDGE: f32 = 0.42;
// Brings the cover of a trail, which is about 0.8, to 1.
const FAR_GAIN: f32 = 1.3;
// The height of a wet film and of a run's head, in texels.
const FILM_HEIGHT: f32 = 0.8;
const HEAD_HEIGHT: f32 = 1.7;
// Brings the blur of one marked texel, on the second mip, to 1 at its middle.
const HEAD_GAIN: f32 = 9.0;
// The side of a flake of cracked blood, in texels.
const FLAKE: f32 = 3.4;
// The length of a ripple on a wet film, in texels.
const RIPPLE: f32 = 6.0;

// Where a fragment may read: its island's box in texels, and the coarsest mip that holds no other island.
struct Island {
    low: vec2<f32>,
    high: vec2<f32>,
    top_level: f32,
}

// All but `slope` and `head` are premultiplied by `cover`.
struct Film {
    albedo: vec4<f32>,
    gloss: f32,
    cover: f32,
    head: f32,
    // Of its top, along u and v.
    slope: vec2<f32>,
}

// 0 for a liquid that only darkens its surface, and 1 for one that hides it.
fn is_opaque(alpha: f32) -> f32 {
    return smoothstep(0.55, 0.8, alpha);
}

fn island_of(bounds: vec4<f32>) -> Island {
    let sides = vec4<u32>(round(bounds));
    let size = textureDimensions(albedo_texture);
    let bits = sides.x | sides.y | sides.z | sides.w | size.x | size.y | MIP_ALIGNMENT;
    // WebGL2 cannot count trailing zeros, so this reads the exponent of the lowest bit that is set.
    let level = (bitcast<u32>(f32(bits & (~bits + 1u))) >> 23u) - 127u;
    return Island(vec2<f32>(sides.xy), vec2<f32>(sides.zw), f32(level));
}

fn level_for(island: Island, blur: f32) -> f32 {
    return clamp(log2(max(blur, 1.0)), 0.0, island.top_level);
}

fn read(picture: texture_2d<f32>, island: Island, place: vec2<f32>, level: f32) -> vec4<f32> {
    let margin = 0.5 * exp2(ceil(level));
    let uv = clamp(place, island.low + margin, island.high - margin) / vec2<f32>(textureDimensions(picture));
    return textureSampleLevel(picture, stain_sampler, uv, level);
}

// A cubic B-spline, from four bilinear reads. It has no corners where the texels do.
fn read_smooth(picture: texture_2d<f32>, island: Island, place: vec2<f32>, level: f32) -> vec4<f32> {
    let scale = exp2(level);
    let cell = floor(place / scale - 0.5);
    let t = place / scale - 0.5 - cell;
    let s = 1.0 - t;
    let second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    let last = t * t * t / 6.0;
    let low_weight = s * s * s / 6.0 + second;
    let low = (cell - 0.5 + second / low_weight) * scale;
    let high = (cell + 1.5 + last / (1.0 - low_weight)) * scale;
    let upper = mix(read(picture, island, vec2(high.x, low.y), level), read(picture, island, low, level), low_weight.x);
    let lower = mix(read(picture, island, high, level), read(picture, island, vec2(low.x, high.y), level), low_weight.x);
    return mix(lower, upper, low_weight.y);
}

// The film's cover with a drop round each head, its height, and that drop's dome.
fn profile(cover: f32, mark: f32) -> vec3<f32> {
    let drop = 1.0 - exp(-14.0 * HEAD_GAIN * mark);
    let dome = sqrt(max(HEAD_GAIN * mark, 0.04)) - sqrt(0.04);
    let joined = cover + drop * (1.0 - cover);
    let rim = saturate((joined - EDGE) / (1.0 - EDGE));
    return vec3(joined, FILM_HEIGHT * rim * (2.0 - rim) + HEAD_HEIGHT * dome, dome);
}

fn profile_at(island: Island, place: vec2<f32>) -> vec3<f32> {
    return profile(read_smooth(finish_texture, island, place, 0.0).r, read_smooth(finish_texture, island, place, min(1.0, island.top_level)).a);
}

// Close by, a stain has a sharp edge and a rounded top. `blur` is a pixel's width in texels.
fn film_near(island: Island, place: vec2<f32>, blur: f32) -> Film {
    const STEP: f32 = 0.3;
    let coarse_level = min(1.0, island.top_level);
    let fine = read_smooth(finish_texture, island, place, 0.0);
    let coarse = read_smooth(finish_texture, island, place, coarse_level);
    let here = profile(fine.r, coarse.a);
    let along_u = (profile_at(island, place + vec2(STEP, 0.0)) - here) / STEP;
    let along_v = (profile_at(island, place + vec2(0.0, STEP)) - here) / STEP;

    // A drop reaches past the texels that hold it, and takes its colour from further round.
    const BORROWED: f32 = 0.1;
    let weight = max(fine.r + BORROWED * coarse.r, 1e-4);
    let albedo = (read_smooth(albedo_texture, island, place, 0.0) + BORROWED * read_smooth(albedo_texture, island, place, coarse_level)) / weight;
    let gloss = (1.0 - fine.g + BORROWED * (1.0 - coarse.g)) / weight;

    let softness = max(0.6 * blur * length(vec2(along_u.x, along_v.x)), 0.04);
    // A mist too thin to have an edge still shows.
    let edged = max(smoothstep(EDGE - softness, EDGE + softness, here.x), 0.8 * here.x * here.x);
    // A clear liquid shows by soaking in, which has no sharp edge.
    let cover = mix(here.x, edged, is_opaque(albedo.a));
    return Film(saturate(albedo) * saturate(cover), saturate(gloss) * saturate(cover), saturate(cover), saturate(here.z), vec2(along_u.y, along_v.y));
}

fn film_far(island: Island, place: vec2<f32>, blur: f32) -> Film {
    let level = level_for(island, blur);
    let written = max(read(mask_texture, island, place, level).r, 0.02);
    let finish = read(finish_texture, island, place, level);
    let albedo = read(albedo_texture, island, place, level);
    // Close by, the sharp edge makes a thin film cover all of its texel. It must be no paler from here.
    let gain = min(mix(1.0, FAR_GAIN, is_opaque(albedo.a / max(finish.r, 1e-4))) / written, 1.0 / max(finish.r, 1e-4));
    return Film(saturate(albedo * gain), saturate((1.0 - finish.g) * gain), finish.r * gain, 0.0, vec2(0.0));
}

fn scatter(cell: vec2<f32>) -> vec2<f32> {
    let whole = vec2<u32>(vec2<i32>(cell));
    var bits = (whole.x * 0x9e3779b1u) ^ (whole.y * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0xc2b2ae3du;
    return vec2(f32(bits >> 24u), f32((bits >> 16u) & 255u)) / 255.0;
}

// 1 on the border between two flakes, and 0 within one.
fn crack(place: vec2<f32>, blur: f32) -> f32 {
    let point = place / FLAKE;
    var nearest = vec2(9.0);
    for (var around = 0; around < 9; around++) {
        let cell = floor(point) + vec2(f32(around % 3 - 1), f32(around / 3 - 1));
        let gap = distance(point, cell + scatter(cell));
        nearest = vec2(min(nearest.x, gap), min(nearest.y, max(nearest.x, gap)));
    }
    const WIDTH: f32 = 0.07;
    let width = max(WIDTH, 1.5 * blur / FLAKE);
    return saturate(1.0 - (nearest.y - nearest.x) / width) * WIDTH / width;
}

// No film is quite flat, and its long low ripples are what catch the light.
fn ripple(place: vec2<f32>) -> vec2<f32> {
    let point = mat2x2(0.8, 0.6, -0.6, 0.8) * place / RIPPLE + 4096.0;
    let cell = floor(point);
    let share = smoothstep(vec2(0.0), vec2(1.0), point - cell);
    let upper = mix(scatter(cell), scatter(cell + vec2(1.0, 0.0)), share.x);
    let lower = mix(scatter(cell + vec2(0.0, 1.0)), scatter(cell + 1.0), share.x);
    return 0.34 * (mix(upper, lower, share.y) - 0.5);
}

fn canvas_size() -> vec2<f32> {
    return vec2<f32>(textureDimensions(albedo_texture));
}

// Whether the images are ever written at a place, as a pixel of this width sees it.
fn is_written(island: Island, place: vec2<f32>, blur: f32) -> bool {
    return read(mask_texture, island, place, level_for(island, blur)).r >= 0.1;
}

// It looks wide, since the head of a run is drawn beyond its texels.
fn is_bare(island: Island, place: vec2<f32>, blur: f32) -> bool {
    return read(finish_texture, island, place, min(max(ceil(log2(max(blur, 1.0))) + 1.0, 2.0), island.top_level)).r == 0.0;
}
