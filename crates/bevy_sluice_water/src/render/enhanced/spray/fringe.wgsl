// The ragged white top of breaking crests, out to the skyline.
//
// Each cell of some nested lattices has one sprite, which stands in its own water. It rises while a crest breaks over it and
// sinks again, so it never leaves the surface.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{body, spot_at, Point}
#import bevy_sluice::camera::{ray_to, to_clip}
#import bevy_sluice::displacement::{far_spacing, felt_shore}
#import bevy_sluice::droplets::{gap_to_scene, lit_spray, may_be_seen, scattered_by_mist}
#import bevy_sluice::dry_hulls::is_kept_dry
#import bevy_sluice::gale::{cresting, lost_in_spray, whipped}
#import bevy_sluice::noise::{cycles, gaussian, noise, noise_sampler, noise_texture, random, turned_noise}
#import bevy_sluice::ripples::gust_at
#import bevy_sluice::waves::{normal_of, wave_gain, wave_sum, waves}
#import bevy_sluice::whitecaps::{fold_at, threshold_at}

// Each lattice has this many cells each way, and cells half as wide as the one before.
const CELLS: u32 = 96u;
const LATTICES: u32 = 6u;
const WIDEST_CELL: f32 = 16.0;

// A sprite reaches so many heights of its foam under its foot, and its mist so many over it.
const SKIRT: f32 = 0.45;
const TOP: f32 = 1.6;

struct Cell {
    rest: vec2<f32>,
    side: f32,
    // It falls to 0 where another lattice takes over.
    presence: f32,
    chances: vec2<f32>,
}

fn cell_of(instance: u32) -> Cell {
    let lattice = instance / (CELLS * CELLS);
    let side = WIDEST_CELL / f32(1u << lattice);
    let eye = body.noise_origin / side;
    let steps = vec2(f32(instance % CELLS), f32(instance / CELLS % CELLS)) - f32(CELLS / 2u);
    let count = u32(4096.0 / side);
    let own = random(vec2<u32>(floor(eye) + steps + f32(count)) % count, lattice);
    let rest = (steps + own.xy - fract(eye)) * side;
    let reach = length(vec3(rest, 0.5 * body.level)) / (side * f32(CELLS / 2u));
    let presence = (1.0 - smoothstep(0.76, 0.96, reach)) * select(smoothstep(0.38, 0.48, reach), 1.0, lattice + 1u == LATTICES);
    return Cell(rest, side, presence, own.zw);
}

struct Tuft {
    foot: vec3<f32>,
    // The rise of the water for each metre of X and of Z.
    slope: vec2<f32>,
    height: f32,
    // How much foam it has and how much mist, from 0 to 1. A storm has more mist still.
    white: f32,
    mist: f32,
    opacity: f32,
    // How much more light it gets than most, since a breaker has knolls and hollows.
    knoll: f32,
}

fn tuft_in(cell: Cell) -> Tuft {
    let spot = spot_at(cell.rest);
    let shore = felt_shore(cell.rest, spot);
    let gain = wave_gain(shore) * f32(spot.is_inside);
    // It stands on the mesh, which leaves out short waves far away.
    let spacing = far_spacing(cell.rest);
    let sea = wave_sum(cell.rest, gain, vec2(spacing, 0.0), vec2(0.0, spacing));
    let gust = gust_at(Point(vec2(0.0), vec3(0.0), cell.rest, vec2(0.5, 0.0), vec2(0.0, 0.5), 0.0));
    let sharp = cresting(sea, gain, gust);
    let folded = fold_at(cell.rest, 0.0) - threshold_at(gain, gust);
    let uneven = 0.5 * gaussian(turned_noise(cell.rest, 29.0, vec2(0.0), 0.4));
    let gale = whipped(16.0, 28.0, gain);
    // From a deck, a breeze's flat whitecaps would be mere lines. Their tops are what makes white horses.
    let breeze = smoothstep(10.0, 12.0, extras.whitecaps.wind_speed * min(gain, 1.0)) * saturate(extras.whitecaps.share * 60.0);

    var tuft: Tuft;
    tuft.foot = vec3(cell.rest.x, spot.level, cell.rest.y) + sea.offset;
    tuft.slope = vec2(sea.along_x.y, sea.along_z.y);
    tuft.white = max(smoothstep(-0.2, 1.6, folded + uneven.x), 0.8 * smoothstep(-0.85, 1.6, sharp + 0.5 * uneven.x));
    // Close to the eye, white on chop that does not break would be seen for what it is.
    tuft.white = max(tuft.white, (1.0 - gale) * smoothstep(-0.45, 0.5, max(folded + 0.6 * uneven.x, sharp + mix(-0.9, 0.45, smoothstep(16.0, 48.0, length(tuft.foot))) + 0.9 * uneven.x)));
    tuft.mist = smoothstep(-1.5, 0.5, max(folded, sharp));
    tuft.knoll = 0.6 * uneven.y + 0.45 * gaussian(noise(cell.rest, 13.0, vec2(0.0), 0.1)).x;
    // A wide cell stands for the tallest of many tufts.
    let tallest = sqrt(0.3 + cell.side + 0.06 * cell.side * cell.side);
    let luck = (0.6 + 1.2 * cell.chances.x * cell.chances.x * cell.chances.x) * exp(0.45 * uneven.y);
    // A lake's waves stay low in any wind, and so does their foam.
    let grown = (0.35 + 0.65 * gale) * sqrt(saturate(waves.damping_depth / 12.0));
    // A storm tears the tops off its crests.
    let storm = whipped(23.0, 31.0, gain);
    tuft.mist *= 1.0 + 1.5 * storm;
    tuft.height = (1.0 + 0.65 * storm * tuft.white * smoothstep(10.0, 35.0, length(tuft.foot))) * grown * (0.35 + 0.85 * tuft.white) * luck * tallest;
    // A thin layer shows most where the eye looks along it.
    let grazing = 1.0 - smoothstep(0.03, 0.33, abs(dot(normal_of(sea, vec2(0.0)), ray_to(tuft.foot))));
    // Close to the eye it would be a veil over the wave.
    let in_sight = smoothstep(4.0, 14.0, length(tuft.foot)) * (1.0 - lost_in_spray(tuft.foot, shore.exposure));
    tuft.opacity = cell.presence * breeze * mix(0.3 * tuft.white, 1.0, grazing) * in_sight;
    return tuft;
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    // From -1 to 1 across, and from 0 at its foot to 1 at the top of its foam.
    @location(1) corner: vec2<f32>,
    @location(2) on_noise: vec2<f32>,
    @location(3) @interpolate(flat) white_and_mist: vec2<f32>,
    @location(4) @interpolate(flat) opacity: f32,
    @location(5) @interpolate(flat) height: f32,
    @location(6) @interpolate(flat) knoll: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    var out: Varyings;
    out.clip.w = 1.0;
    let cell = cell_of(instance);
    if cell.presence <= 0.0 || !may_be_seen(vec3(cell.rest.x, body.level, cell.rest.y), 0.5 * waves.damping_depth + 3.0 * cell.side) {
        return out;
    }
    let tuft = tuft_in(cell);
    if tuft.opacity * max(tuft.mist, tuft.white) < 0.02 {
        return out;
    }

    let ray = ray_to(tuft.foot);
    let across = normalize(vec3(-ray.z, 0.0, ray.x) + 1e-3 * view.world_from_view[0].xyz);
    // It lies along the wave, but a wide one that followed steep chop would stick out like a spike.
    let steepest = 0.6 * inverseSqrt(1.0 + 0.5 * cell.side);
    let along = across + vec3(0.0, clamp(dot(tuft.slope, across.xz), -steepest, steepest), 0.0);
    let downwind_and_up = cross(across, ray) + across * 0.9 * dot(waves.heading, across.xz);
    out.corner = vec2(2.0 * f32(index & 1u) - 1.0, mix(-SKIRT, TOP, f32(index >> 1u)));
    let metres = out.corner * vec2(0.9 * cell.side + 0.8 * tuft.height, tuft.height);
    out.from_eye = tuft.foot + along * metres.x + downwind_and_up * metres.y;
    // It is drawn nearer than it is, so that it straddles its crest and is not cut off by it.
    out.clip = to_clip(out.from_eye - ray_to(out.from_eye) * min(1.2 * tuft.height + 0.5 * cell.side, 0.3 * length(tuft.foot)));
    out.on_noise = cell.chances.yx + metres / vec2(1.0 + 0.3 * sqrt(cell.side), 1.0) / (3.6 * sqrt(cell.side + 0.5));
    out.white_and_mist = vec2(tuft.white, tuft.mist);
    out.opacity = tuft.opacity;
    out.height = tuft.height;
    out.knoll = tuft.knoll;
    return out;
}

// Noise that streams up the sprite. Finer layers stream faster, so the whole boils and does not slide.
fn streaming(place: vec2<f32>, per_second: f32) -> vec2<f32> {
    return gaussian(textureSample(noise_texture, noise_sampler, place - cycles(vec2(0.0, per_second))));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let billows = streaming(in.on_noise, 0.2);
    let clots = streaming(3.1 * in.on_noise + 0.02 * billows, 0.8);
    let drops = 0.75 * streaming(7.3 * in.on_noise, 2.0).x + 0.8 * streaming(17.3 * in.on_noise, 5.4).y;
    let span = saturate(1.0 - in.corner.x * in.corner.x);
    let low = saturate(1.0 - max(in.corner.y / TOP, -in.corner.y / SKIRT));
    // From afar, drops merge into mist.
    let afar = smoothstep(25.0, 200.0, length(in.from_eye));

    let white = in.white_and_mist.x;
    let thickness = white * span - 0.2 + 0.05 * afar - 1.1 * max(in.corner.y, -in.corner.y / SKIRT) + 0.16 * billows.x + 0.12 * clots.x + 0.15 * drops;
    // Drops that the pixel cannot resolve soften its edge.
    let soft = 0.3 * smoothstep(15.0, 45.0, length(in.from_eye));
    let foam = smoothstep(-0.3 * soft, 0.3 + soft + (0.15 + 0.3 * afar) * saturate(2.0 * in.corner.y), thickness) * smoothstep(0.0, 0.55, white);
    let mist = (0.03 + 0.25 * soft * white + 0.08 * afar) * in.white_and_mist.y * span * low * low * exp(0.7 * billows.y + 0.6 * clots.y + 0.5 * drops);
    let within = smoothstep(0.0, 0.5, span) * smoothstep(0.0, 0.4, low);
    let clear_of_things = saturate(2.0 * gap_to_scene(in.from_eye, in.clip.xy) / in.height) * f32(!is_kept_dry(in.from_eye));
    let alpha = saturate(0.9 * foam + mist) * within * in.opacity * clear_of_things;

    // Light reaches the top of a heap, and the water tints its hollows.
    let open = mix(0.7, 0.5 + 0.5 * tanh(0.8 * afar + in.knoll + 1.3 * in.corner.y + 0.3 * clots.y + 0.45 * billows.y + 0.15 * drops), sqrt(foam));
    let sunlit = open * (0.04 + 0.35 * scattered_by_mist(in.from_eye));
    return lit_spray(in.from_eye, in.clip.xy, alpha, sunlit, mix(vec3(0.42, 0.55, 0.57), vec3(1.5), open));
}
