//! Whatever dims, hides or lights a surface does the same to its stain.

use bevy::{pbr::Lightmap, prelude::*};
use bevy_sluice::prelude::*;
use sluice_examples::{Renderer, Studio};

use crate::stage::*;

fn blue_paint(centre: Vec3, radius: f32) -> Paint {
    Paint::sphere(centre, radius).with_liquid(Liquid::PAINT)
}

#[test]
fn water_takes_as_much_from_a_stain_as_from_its_wall() {
    let (stain, bare) = (vec3(-2.0, -3.0, 0.0), vec3(2.0, -3.0, 0.0));
    let mut stage = Stage::new(Vec3::ZERO, Vec3::X);
    let wall = stage.unlit(vec3(-4.0, -5.0, -0.2), vec3(4.0, -1.0, 0.0), Vec3::ONE);
    stage.stain(wall, blue_paint(stain, 1.5));
    let sea = stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, Vec3::splat(0.1));
        // Classic dims by the depth of the bed, and an ocean's would hide the wall.
        profile.depth = 6.0;
    });
    for (eye, tier) in [
        (vec3(0.0, -3.0, 20.0), WaterQuality::Enhanced),
        (vec3(0.0, 6.0, 12.0), WaterQuality::High),
        (vec3(0.0, 6.0, 12.0), WaterQuality::Classic),
    ] {
        stage.look(eye, stain.midpoint(bare));
        let [dry, wet] = [Visibility::Hidden, Visibility::Visible].map(|visibility| {
            stage.edit(sea).insert(visibility);
            stage.shoot_on(tier)
        });
        let [of_stain, of_wall] =
            [stain, bare].map(|place| wet.mean(stage.at(place)).z / dry.mean(stage.at(place)).z);
        assert_in(..0.1, dry.mean(stage.at(stain)).x);
        assert!(
            of_wall < 0.7 && (of_stain / of_wall - 1.0).abs() < 0.08,
            "on {tier:?} from {eye}: {of_stain} of the stain, {of_wall} of the wall"
        );
    }
}

#[test]
fn baked_light_and_baked_occlusion_fall_on_a_stain() {
    draw_baked_light(Renderer::Plain);
}

pub fn draw_baked_light(renderer: Renderer) {
    let mut stage = Stage::within(
        Studio::with_renderer(renderer, SIZE, SluicePlugins::default()),
        Vec3::Z * 3.0,
        Vec3::ZERO,
    );
    let wall = stage.lit(vec3(-2.0, -2.0, -0.2), vec3(2.0, 2.0, 0.0), Vec3::ONE);
    let mesh = stage.edit(wall).get::<Mesh3d>().unwrap().clone();
    let mut meshes = stage.world_mut().resource_mut::<Assets<Mesh>>();
    let uvs = meshes
        .get(&mesh)
        .unwrap()
        .attribute(Mesh::ATTRIBUTE_UV_0)
        .unwrap()
        .clone();
    meshes
        .get_mut(&mesh)
        .unwrap()
        .insert_attribute(Mesh::ATTRIBUTE_UV_1, uvs);
    stage.stain(wall, blue_paint(Vec3::ZERO, 0.5));
    let stain_over_wall = |stage: &mut Stage| {
        let picture = stage.shoot();
        let [stain, wall] = [Vec3::ZERO, Vec3::X].map(|place| picture.mean(stage.at(place)).z);
        assert_in(0.05.., wall);
        stain / wall
    };
    stage.insert_resource(GlobalAmbientLight {
        brightness: 800.0,
        ..default()
    });
    let albedo = stain_over_wall(&mut stage);

    let occlusion = stage.plain_image([64; 4], 1);
    stage.material(wall, |material| {
        material.occlusion_texture = Some(occlusion)
    });
    assert_in(0.9..1.1, stain_over_wall(&mut stage) / albedo);

    stage.insert_resource(GlobalAmbientLight::NONE);
    stage.material(wall, |material| {
        (material.occlusion_texture, material.lightmap_exposure) = (None, 1000.0)
    });
    let image = stage.plain_image([128; 4], 1);
    stage.edit(wall).insert(Lightmap { image, ..default() });
    // Ambient light also gives a wet film a sheen, which baked light does not.
    assert_in(0.75..1.1, stain_over_wall(&mut stage) / albedo);
}

#[test]
fn glass_lies_over_a_stain_wherever_their_centres_are() {
    // The floor's centre is nearer than the pane, and the stain is behind it.
    let stain = Vec3::NEG_Z * 4.0;
    let mut stage = Stage::new(vec3(0.0, 2.0, 1.0), stain);
    let floor = stage.unlit(vec3(-2.0, -0.2, -6.0), vec3(2.0, 0.0, 6.0), Vec3::ONE);
    stage.stain(floor, blue_paint(stain, 1.0));
    let clear = stage.shoot().mean(stage.at(stain));
    let pane = stage.unlit(vec3(-2.0, 0.0, -2.0), vec3(2.0, 3.0, -1.99), Vec3::ZERO);
    stage.material(pane, |glass| {
        (glass.base_color, glass.alpha_mode) =
            (Color::linear_rgba(1.0, 0.0, 0.0, 0.5), AlphaMode::Blend)
    });
    let seen = stage.shoot().mean(stage.at(stain));
    assert!(
        clear.z > 0.3 && seen.abs_diff_eq(clear.midpoint(Vec3::X), 0.02),
        "{seen} over {clear}"
    );
}

#[test]
fn a_stain_shows_on_a_masked_and_on_a_blended_surface_and_fades_out_with_it() {
    let mut stage = Stage::new(Vec3::Z * 3.0, Vec3::ZERO);
    let wall = stage.unlit(vec3(-2.0, -2.0, -0.2), vec3(2.0, 2.0, 0.0), Vec3::ONE);
    stage.stain(wall, blue_paint(Vec3::ZERO, 0.5));
    for (mode, alpha, is_seen) in [
        (AlphaMode::Mask(0.5), 1.0, true),
        (AlphaMode::Mask(0.5), 0.2, false),
        (AlphaMode::Blend, 0.5, true),
        (AlphaMode::Blend, 0.0, false),
    ] {
        stage.material(wall, |material| {
            (material.alpha_mode, material.base_color) = (mode, Color::WHITE.with_alpha(alpha))
        });
        let seen = stage.shoot().mean(stage.at(Vec3::ZERO));
        assert_eq!(
            (seen.z > 0.3, seen.x < 0.1),
            (is_seen, true),
            "{mode:?} at {alpha}: {seen}"
        );
    }
}

#[test]
fn a_stain_survives_depth_that_is_a_little_off_and_still_hides_behind_what_is_a_millimetre_nearer()
{
    let mut stage = Stage::new(vec3(1.0, 1.0, 3.0), Vec3::ZERO);
    let wall = stage.unlit(vec3(-2.0, -2.0, -0.2), vec3(2.0, 2.0, 0.0), Vec3::ONE);
    stage.stain(wall, blue_paint(Vec3::ZERO, 0.8));
    // A second wall stands for another pipeline's rounding: a micrometre is a few steps of depth from here.
    let [_, poster] = [1e-6, 1e-3]
        .map(|front| stage.unlit(vec3(-2.0, -2.0, -0.1), vec3(2.0, 2.0, front), Vec3::ONE));
    let area = stage
        .shoot()
        .share(WHOLE, |colour| colour.x < 0.5 && colour.z > 0.2);
    assert_eq!(area, 0.0);
    stage.edit(poster).despawn();
    let picture = stage.shoot();
    assert_eq!(
        picture.share(
            stage.between(vec3(-0.3, -0.3, 0.0), vec3(0.3, 0.3, 0.0)),
            |colour| colour.x < 0.1
        ),
        1.0
    );
}
