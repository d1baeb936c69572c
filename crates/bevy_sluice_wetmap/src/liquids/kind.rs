//! How one liquid looks and behaves. The manual has the table of these fields.

use bevy::math::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LiquidKind {
    /// Its colour, in sRGB.
    pub colour: Vec3,
    pub dry_colour: Vec3,
    /// The share of the surface that a thick film hides.
    pub opacity: f32,
    /// How much paler a thin film is, and darker a thick one.
    pub translucency: f32,
    /// The share of its light that a porous surface loses under it.
    pub darkening: f32,
    pub roughness: f32,
    pub dry_roughness: f32,
    /// Whether `bloodstain` gives its look as it dries, in place of the dry colour and the roughnesses.
    pub clots: bool,
    /// The share of the full speed at which it runs.
    pub speed: f32,
    /// What `drip_rate` is multiplied by.
    pub cling: f32,
    /// What `dry_ticks` is multiplied by.
    pub drying: f32,
    pub evaporates: bool,
    /// The dry amount that each unit of it removes in a tick.
    pub washes: f32,
    /// Of its puddles on level ground, in millimetres.
    pub depth: f32,
}

impl LiquidKind {
    /// What a file's fields are laid over when it names no other.
    pub const PLAIN: Self = Self {
        colour: Vec3::splat(0.5),
        dry_colour: Vec3::splat(0.5),
        opacity: 1.0,
        translucency: 0.0,
        darkening: 0.0,
        roughness: 0.15,
        dry_roughness: 0.6,
        clots: false,
        speed: 1.0,
        cling: 1.0,
        drying: 1.0,
        evaporates: false,
        washes: 0.0,
        depth: 2.0,
    };
}
