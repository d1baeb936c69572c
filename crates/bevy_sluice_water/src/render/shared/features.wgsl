// What this pipeline draws. Every test is on a constant, so a feature that is off compiles to nothing,
// while all of the code is still validated in every variant. `features.rs` has the same bits.
#define_import_path bevy_sluice::features

// The lanes, which a game switches.
const CAUSTICS: u32 = 1u << 0u;
const GLINTS: u32 = 1u << 1u;
const MIRROR: u32 = 1u << 2u;
const MARCH: u32 = 1u << 3u;
const WHITECAPS: u32 = 1u << 4u;
const SURF: u32 = 1u << 6u;
const SHELTERED: u32 = 1u << 7u;
const SWIMMERS: u32 = 1u << 8u;
const LAVA: u32 = 1u << 9u;
const WAKES: u32 = 1u << 10u;

const LANES: u32 = #{WATER_LANES}u;

fn is_on(lanes: u32) -> bool {
    return (LANES & lanes) != 0u;
}

// What follows from the body and the camera.
const BOUNDED: u32 = 1u << 0u;
const POLYGON: u32 = 1u << 1u;
const GRID: u32 = 1u << 2u;
const OPACITIES: u32 = 1u << 3u;
const FLOWING: u32 = 1u << 4u;
const INDOOR: u32 = 1u << 5u;
const MOLTEN: u32 = 1u << 6u;
const SKYBOX: u32 = 1u << 7u;
const SHELTER: u32 = 1u << 8u;
const INFLUENCED: u32 = 1u << 9u;
const RAIN: u32 = 1u << 10u;
const SIMULATED: u32 = 1u << 11u;
const GALE: u32 = 1u << 12u;

const BODY_FLAGS: u32 = #{WATER_BODY_FLAGS}u;

fn has(flags: u32) -> bool {
    return (BODY_FLAGS & flags) != 0u;
}
