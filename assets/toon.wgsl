#import bevy_sluice::look_v1::Surface

@group(3) @binding(0) var<uniform> shallow: vec4<f32>;
@group(3) @binding(1) var<uniform> deep: vec4<f32>;

// A step with one pixel of smoothing. The limit is for the outlines of things, where the depth jumps.
fn edge(value: f32) -> f32 {
    return saturate(0.5 + value / clamp(fwidth(value), 1e-5, 0.1));
}

fn before_lighting(surface: Surface) -> Surface {
    var flat = surface;
    let wobble = sin(surface.place * 1.5708 + 1.5 * sin(surface.place.yx * 0.7854 + surface.seconds));
    let outline = edge(0.05 + 0.015 * wobble.y - surface.depth);
    flat.foam = max(edge(surface.churn - 0.3 + 0.1 * wobble.x * wobble.y), outline);
    return flat;
}

fn after_lighting(surface: Surface, colour: vec3<f32>) -> vec3<f32> {
    let bands = (edge(surface.depth - 0.5) + edge(surface.depth - 1.2) + edge(surface.depth - 2.5)) / 3.0;
    let water = mix(shallow.rgb, deep.rgb, bands) * (1.0 + 0.35 * edge(surface.height - 0.2));
    return mix(colour, mix(water, vec3(1.0), surface.foam), edge(surface.depth - 0.004));
}
