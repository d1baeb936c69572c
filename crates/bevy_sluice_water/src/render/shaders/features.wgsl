// What this pipeline draws. Every test is on a constant, so a feature that is off compiles to nothing,
// while all of the code is still validated in every variant. `features.rs` has the same bits.
#define_import_path bevy_sluice::features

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

const BOUNDED: u32 = 1u << 16u;
const POLYGON: u32 = 1u << 17u;
const GRID: u32 = 1u << 18u;
const OPACITIES: u32 = 1u << 19u;
const FLOWING: u32 = 1u << 20u;
const INDOOR: u32 = 1u << 21u;
const MOLTEN: u32 = 1u << 22u;
const SKYBOX: u32 = 1u << 23u;

const FEATURES: u32 = #{WATER_FEATURES}u;

fn has(feature: u32) -> bool {
    return (FEATURES & feature) != 0u;
}
