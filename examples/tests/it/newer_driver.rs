//! What goes another way on a current driver. `scripts/test` runs these on one.

use bevy::prelude::*;
use sluice_examples::Renderer;

use crate::{
    devices::draw_with_effects, programs::*, stage::assert_in, stain_light::draw_baked_light,
};

#[test]
#[ignore = "needs a GPU or a newer Mesa than 22: see scripts/newer-driver"]
fn the_harbour_and_its_dry_hulls_are_drawn_on_every_tier() {
    for tier in ["classic", "enhanced", "high"] {
        let picture = capture(example("harbour").args(["--tier", tier])).picture;
        let is_sea = |colour: Vec3| colour.y > 1.5 * colour.x && colour.z > 1.5 * colour.x;
        assert_in(0.8.., picture.share(Rect::new(0.0, 0.7, 0.25, 1.0), is_sea));
    }
}

#[test]
#[ignore = "needs a GPU or a newer Mesa than 22: see scripts/newer-driver"]
fn water_and_stains_are_drawn_where_bevy_binds_arrays_of_textures() {
    draw_with_effects(Renderer::Unlimited);
    draw_baked_light(Renderer::Unlimited);
}
