// Reads the buffer that `store.rs` writes.
#define_import_path bevy_sluice::store

@group(#{MATERIAL_BIND_GROUP}) @binding(205) var<storage, read> words: array<u32>;

const LEVELS: u32 = 16u;
const LEVEL_WORDS: u32 = 12u;
const HEADS: u32 = 3076u;

const TILE: u32 = 0u;
const MARK: u32 = 256u;
const SHELTER: u32 = 512u;
const HOLLOW: u32 = 768u;

// A height under this stands for none.
const NO_HEIGHT: f32 = -1e29;

struct Level {
    origin: vec3<f32>,
    density: f32,
    low: vec3<f32>,
    high: vec3<f32>,
}

struct Rain {
    film: f32,
    puddles: f32,
    slant: vec2<f32>,
    intensity: f32,
    absorbency: f32,
}

fn word(at: u32) -> u32 {
    return words[at];
}

fn number(at: u32) -> f32 {
    return bitcast<f32>(words[at]);
}

fn vector(at: u32) -> vec3<f32> {
    return vec3(number(at), number(at + 1u), number(at + 2u));
}

fn level_count() -> u32 {
    return words[0];
}

fn level_of(index: u32) -> Level {
    let at = LEVELS + index * LEVEL_WORDS;
    return Level(vector(at), number(at + 3u), vector(at + 4u), vector(at + 8u));
}

fn is_within(level: Level, point: vec3<f32>) -> bool {
    return all(point - level.origin > level.low) && all(point - level.origin < level.high);
}

fn rain_now() -> Rain {
    return Rain(number(1u), number(2u), vec2(number(3u), number(4u)), number(5u), number(6u));
}

// The first slot of an address, in any layer, from `start` on in its chain. It is 0 if there is none.
fn match_from(start: u32, address: vec3<u32>) -> u32 {
    var slot = start;
    while slot != 0u && ((words[slot] & ~3u) != address.x || words[slot + 1u] != address.y || words[slot + 2u] != address.z) {
        slot = words[slot + 3u];
    }
    return slot;
}

fn first_slot(address: vec3<u32>) -> u32 {
    let mixed = ((address.x >> 2u) * 0x9e3779b1u) ^ (address.y * 0x85ebca77u) ^ (address.z * 0xc2b2ae3du);
    return match_from(words[HEADS + (((mixed ^ (mixed >> 15u)) * 0x2c1b3c6du) >> 16u)], address);
}

fn next_slot(slot: u32, address: vec3<u32>) -> u32 {
    return match_from(words[slot + 3u], address);
}

// The first word of a cell in a map of blocks, or 0 if its block is not there. A block is `1 << bits` cells wide.
fn cell_word(kind: u32, cell: vec2<i32>, bits: u32, cell_words: u32) -> u32 {
    let block = bitcast<vec2<u32>>(cell >> vec2(bits));
    let within = vec2<u32>(cell & vec2((1i << bits) - 1));
    let slot = first_slot(vec3(block.x << 2u, block.y, kind));
    return select(slot + 4u + ((within.y << bits) + within.x) * cell_words, 0u, slot == 0u);
}
