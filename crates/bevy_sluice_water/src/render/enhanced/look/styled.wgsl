// The top of the surface with a game's look. `mod.rs` imports the game's shader as `game`.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::body::{body, spot_at}
#import bevy_sluice::enhanced::{light_top, top_at}
#import bevy_sluice::look_v1::Surface
#import bevy_sluice::optics::visible_normal
#import bevy_sluice::raster::{is_water, point_of, Varyings}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let point = point_of(in);
    let spot = spot_at(point.rest);
    var top = top_at(point, spot);
    let surface = game::before_lighting(Surface(
        top.colour,
        top.true_normal,
        top.foam.cover,
        top.roughness,
        view.world_position + top.point.from_eye,
        -top.ray,
        body.noise_origin + top.point.rest,
        body.clock,
        top.point.from_eye.y - spot.level,
        top.column,
        top.foam.amount,
    ));
    top.colour = surface.colour;
    top.true_normal = normalize(surface.normal);
    top.foam.cover = saturate(surface.foam);
    top.unresolved = max(top.unresolved + surface.roughness - top.roughness, 0.0);
    top.roughness = max(surface.roughness, 1e-4);
    top.normal = visible_normal(top.true_normal, -top.ray, top.unresolved);
    let colour = game::after_lighting(surface, light_top(top, spot));
    if !is_water(point, spot) {
        discard;
    }
    return vec4(colour, 1.0);
}
