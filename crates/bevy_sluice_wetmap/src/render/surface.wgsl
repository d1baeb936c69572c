// The surface under a coat: where it is, and how its own material is read and lit.
#define_import_path bevy_sluice::coat_surface

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_bindings::mesh,
    mesh_functions,
    mesh_view_bindings::view,
    morph,
    pbr_bindings,
    pbr_functions::{apply_normal_mapping, calculate_tbn_mikktspace, calculate_view, prepare_world_normal},
    pbr_types,
    skinning,
    view_transformations::position_world_to_clip,
}
#ifdef LIGHTMAP
#import bevy_pbr::lightmap::lightmap
#endif
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
#import bevy_pbr::mesh_view_bindings::screen_space_ambient_occlusion_texture
#import bevy_pbr::ssao_utils::ssao_multibounce
#endif

struct Reading {
    second_uvs: vec3<u32>,
    has_normal_map: u32,
    fade: vec2<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(204) var<uniform> reading: Reading;

// Two pipelines may round a vertex differently, by a few last bits of its place in the world. A coat's depth is that
// of a place this share of those numbers nearer the eye.
const ROUNDING: f32 = 5e-7;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) tangent: vec4<f32>,
    // The surface's first UVs, and then its second.
    @location(3) uvs: vec4<f32>,
    @location(4) alpha: f32,
    @location(5) canvas_uv: vec2<f32>,
    @location(6) @interpolate(flat) island: vec4<f32>,
    @location(7) @interpolate(flat) instance: u32,
    @location(8) @interpolate(flat) dither: i32,
}

fn place_vertex(vertex: Vertex, displaced: vec3<f32>) -> Varyings {
    let instance = vertex.instance_index;
    var local = vertex.position;
    var normal = vertex.normal;
    var tangent = vec4(1.0, 0.0, 0.0, 1.0);
#ifdef VERTEX_TANGENTS
    tangent = vertex.tangent;
#endif
#ifdef MORPH_TARGETS
    let index = vertex.index - mesh[instance].first_vertex_index;
    for (var shape = 0u; shape < morph::layer_count(instance); shape += 1u) {
        let weight = morph::weight_at(shape, instance);
        local += weight * morph::morph_position(index, shape, instance);
        normal += weight * morph::morph_normal(index, shape, instance);
        tangent += vec4(weight * morph::morph_tangent(index, shape, instance), 0.0);
    }
#endif
    var out: Varyings;
    let entity_to_world = mesh_functions::get_world_from_local(instance);
#ifdef SKINNED
    let to_world = skinning::skin_model(vertex.joint_indices, vertex.joint_weights, instance);
    out.normal = skinning::skin_normals(to_world, normal);
#else
    let to_world = entity_to_world;
    out.normal = mesh_functions::mesh_normal_local_to_world(normal, instance);
#endif
#ifdef VISIBILITY_RANGE_DITHER
    out.dither = mesh_functions::get_visibility_range_dither_level(instance, entity_to_world[3]);
#endif
    out.world = mesh_functions::mesh_position_local_to_world(to_world, vec4(local, 1.0)).xyz;
    out.tangent = mesh_functions::mesh_tangent_local_to_world(to_world, tangent, instance);
    out.clip = position_world_to_clip(out.world);
    out.clip.z += depth_lift(out.world, out.clip);
    out.uvs = vec4(vertex.uv, displaced.xy);
    out.alpha = displaced.z;
    out.canvas_uv = vertex.uv_b;
    out.island = vertex.color;
    out.instance = instance;
    return out;
}

// Only the depth moves, so the coat covers the very pixels that its surface does.
fn depth_lift(world: vec3<f32>, clip: vec4<f32>) -> f32 {
    let sizes = max(abs(world), abs(view.world_position));
    let metres = ROUNDING * (sizes.x + sizes.y + sizes.z);
    if view.clip_from_view[3].w == 1.0 {
        return metres * abs(view.clip_from_view[2].z) + ROUNDING;
    }
    return abs(clip.z) * (metres / max(abs(clip.w), 0.05) + ROUNDING);
}

// A place in a texture, with its steps to the next pixels. Derivatives are not defined once a neighbour is discarded.
struct Lookup {
    uv: vec2<f32>,
    per_column: vec2<f32>,
    per_row: vec2<f32>,
}

// For the cut-out, the occlusion and the normal map. Call it before any discard.
fn lookups_of(in: Varyings) -> array<Lookup, 3> {
    let to_texture = pbr_bindings::material.uv_transform;
    let uvs = vec4((to_texture * vec3(in.uvs.xy, 1.0)).xy, (to_texture * vec3(in.uvs.zw, 1.0)).xy);
    let per_column = dpdx(uvs) * exp2(view.mip_bias);
    let per_row = dpdy(uvs) * exp2(view.mip_bias);
    let is_second = reading.second_uvs != vec3(0u);
    return array(pick(is_second.x, uvs, per_column, per_row), pick(is_second.y, uvs, per_column, per_row), pick(is_second.z, uvs, per_column, per_row));
}

fn pick(is_second: bool, uvs: vec4<f32>, per_column: vec4<f32>, per_row: vec4<f32>) -> Lookup {
    return Lookup(select(uvs.xy, uvs.zw, is_second), select(per_column.xy, per_column.zw, is_second), select(per_row.xy, per_row.zw, is_second));
}

fn has_flag(flag: u32) -> bool {
    return (pbr_bindings::material.flags & flag) != 0u;
}

// How much of a stain the surface holds here: none in a hole, or where it has faded out.
fn presence(in: Varyings, at: Lookup) -> f32 {
    var alpha = pbr_bindings::material.base_color.a * in.alpha;
    if has_flag(pbr_types::STANDARD_MATERIAL_FLAGS_BASE_COLOR_TEXTURE_BIT) {
        alpha *= textureSampleGrad(pbr_bindings::base_color_texture, pbr_bindings::base_color_sampler, at.uv, at.per_column, at.per_row).a;
    }
    if reading.fade.x < reading.fade.y {
        return smoothstep(reading.fade.x, reading.fade.y, alpha);
    }
    return f32(alpha >= reading.fade.x);
}

// All that Bevy's lighting needs of the surface. The film then gives the colour, the gloss and its own relief.
fn surface_at(in: Varyings, is_front: bool, occlusion: Lookup, relief: Lookup) -> pbr_types::PbrInput {
    let is_double_sided = has_flag(pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT);
    var pbr = pbr_types::pbr_input_new();
    pbr.material = pbr_bindings::material;
    pbr.flags = mesh[in.instance].flags;
    pbr.frag_coord = in.clip;
    pbr.world_position = vec4(in.world, 1.0);
    pbr.is_orthographic = view.clip_from_view[3].w == 1.0;
    pbr.V = calculate_view(pbr.world_position, pbr.is_orthographic);
    pbr.world_normal = prepare_world_normal(in.normal, is_double_sided, is_front);
    pbr.N = normalize(pbr.world_normal);
#ifdef VERTEX_TANGENTS
    if reading.has_normal_map != 0u {
        let texel = textureSampleGrad(pbr_bindings::normal_map_texture, pbr_bindings::normal_map_sampler, relief.uv, relief.per_column, relief.per_row);
        pbr.N = apply_normal_mapping(pbr.material.flags, calculate_tbn_mikktspace(pbr.world_normal, in.tangent), is_double_sided, is_front, texel.rgb);
    }
#endif
    if has_flag(pbr_types::STANDARD_MATERIAL_FLAGS_OCCLUSION_TEXTURE_BIT) {
        pbr.diffuse_occlusion *= textureSampleGrad(pbr_bindings::occlusion_texture, pbr_bindings::occlusion_sampler, occlusion.uv, occlusion.per_column, occlusion.per_row).r;
    }
#ifdef LIGHTMAP
    pbr.lightmap_light = lightmap(in.uvs.zw, pbr.material.lightmap_exposure, in.instance);
#endif
    return pbr;
}

// It needs the film's colour, since light bounces more often in a pale corner.
fn add_ambient_occlusion(pbr: ptr<function, pbr_types::PbrInput>) {
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    let open = textureLoad(screen_space_ambient_occlusion_texture, vec2<i32>((*pbr).frag_coord.xy), 0).r;
    (*pbr).diffuse_occlusion = min((*pbr).diffuse_occlusion, ssao_multibounce(open, (*pbr).material.base_color.rgb));
    (*pbr).specular_occlusion = open;
#endif
}
