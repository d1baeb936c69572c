// Rays through even steps round a square, as `square_rays.rs` has them.
#define_import_path bevy_sluice::square_rays

// The number of the ray through a point on the square, with its fraction.
fn ray_through(on_square: vec2<f32>, count: u32) -> f32 {
    let along_x = select(5.0 - on_square.y, 1.0 + on_square.y, on_square.x > 0.0);
    let along_z = select(7.0 + on_square.x, 3.0 - on_square.x, on_square.y > 0.0);
    return select(along_z, along_x, abs(on_square.x) >= abs(on_square.y)) * f32(count / 8u);
}
