//! A level's stains, rain and water lines, as they are drawn.

use bevy::{
    asset::uuid_handle,
    pbr::{ExtendedMaterial, Lightmap, MaterialExtension},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use bevy_sluice::{
    prelude::*,
    wetmap::{PaintWorld, Stained, StainedMaterialPlugin, WetBelow, WetCoat, WetLevel, WetRain},
};

use crate::stage::*;

/// Puts meshes under a new level, on which nothing runs.
fn level_of(stage: &mut Stage, meshes: &[Entity]) -> Entity {
    stage.insert_resource(WetSettings {
        drip_rate: 1.0,
        spread_rate: 0.0,
        ..default()
    });
    let level = stage.spawn((WetLevel::default(), Visibility::default()));
    stage.edit(level).add_children(meshes).id()
}

fn paint(stage: &mut Stage, paint: Paint) {
    stage.world_mut().commands().paint_world(paint);
    stage.world_mut().flush();
    stage.load().unwrap();
    stage.run_ticks(6).unwrap();
}

fn blue(centre: Vec3, radius: f32) -> Paint {
    Paint::sphere(centre, radius).with_liquid(Liquid::PAINT)
}

fn is_blue(colour: Vec3) -> bool {
    colour.z > 4.0 * colour.x
}

fn coats(stage: &mut Stage) -> usize {
    stage
        .world_mut()
        .query::<&WetCoat>()
        .iter(stage.world())
        .count()
}

#[test]
fn a_stain_has_no_seam_between_meshes_or_tiles_from_near_or_far() {
    let mut stage = Stage::new(Vec3::Z, Vec3::ZERO);
    let corners = [
        vec2(-4.0, -4.0),
        vec2(-4.0, 0.0),
        vec2(0.0, -4.0),
        vec2(0.0, 0.0),
        vec2(9.0, 0.0),
    ];
    let walls =
        corners.map(|low| stage.unlit(low.extend(-0.2), (low + 4.0).extend(0.0), Vec3::ONE));
    let level = level_of(&mut stage, &walls);
    paint(&mut stage, blue(Vec3::ZERO, 1.5));
    for eye in [
        vec3(0.1, 0.1, 0.3),
        vec3(1.0, 0.5, 2.0),
        vec3(0.0, 0.0, 20.0),
    ] {
        stage.look(eye, Vec3::ZERO);
        let picture = stage.shoot();
        let side = vec3(1.0, 1.0, 0.0) * (0.25 * eye.z).min(0.8);
        let inside = stage.between(-side, side);
        assert_eq!(picture.share(inside, is_blue), 1.0, "from {eye}");
        assert_in(..0.005, picture.contrast(inside));
    }
    let (picture, whole) = (
        stage.shoot(),
        stage.between(vec3(-3.0, -3.0, 0.0), vec3(3.0, 3.0, 0.0)),
    );
    assert_in(0.16..0.22, picture.share(whole, |colour| colour.x < 0.5));
    // The wall that has no stain is drawn only once.
    assert_eq!(coats(&mut stage), 4);

    stage.edit(level).get_mut::<WetLevel>().unwrap().clear();
    assert_eq!(
        (stage.shoot().share(WHOLE, is_blue), coats(&mut stage)),
        (0.0, 0)
    );
}

#[test]
fn a_stain_is_drawn_whole_on_a_ball_and_not_on_what_lies_just_behind_it() {
    let mut stage = Stage::new(Vec3::Z * 2.0, Vec3::ZERO);
    let [ball, shelf, wall] = [-5.0, 0.0, -0.1]
        .map(|z| stage.unlit(vec3(1.0, -1.0, z - 0.02), vec3(3.0, 1.0, z), Vec3::ONE));
    let mesh = Mesh3d(stage.world_mut().add_asset(Sphere::new(0.6)));
    stage.edit(ball).insert((mesh, Transform::default()));
    level_of(&mut stage, &[ball, shelf, wall]);
    paint(
        &mut stage,
        Paint::below(Vec3::X * 0.8, Dir3::X).with_liquid(Liquid::PAINT),
    );
    paint(
        &mut stage,
        Paint::hit(Vec3::X * 2.0, Vec3::Z, 0.5).with_liquid(Liquid::PAINT),
    );
    let picture = stage.shoot();
    assert_in(
        ..0.001,
        picture.share(
            stage.between(vec3(-0.7, -0.7, 0.0), vec3(0.7, 0.7, 0.0)),
            |colour| colour.x > 0.2,
        ),
    );

    stage.look(vec3(2.0, 0.0, 2.0), Vec3::X * 2.0);
    assert!(is_blue(stage.shoot().mean(stage.at(Vec3::X * 2.0))));
    stage.edit(shelf).insert(Visibility::Hidden);
    assert_eq!(stage.shoot().share(stage.at(Vec3::X * 2.0), is_blue), 0.0);
}

#[test]
fn old_stains_stay_drawn_as_the_buffer_grows() {
    let mut stage = Stage::new(Vec3::Z * 12.0, Vec3::ZERO);
    let wall = stage.unlit(vec3(-8.0, -4.0, -0.2), vec3(8.0, 4.0, 0.0), Vec3::ONE);
    level_of(&mut stage, &[wall]);
    let places = [-5.0, -2.0, 3.0].map(|x| Vec3::X * x);
    for (number, radius) in [0.4, 1.0, 2.5].into_iter().enumerate() {
        paint(&mut stage, blue(places[number], radius));
        let picture = stage.shoot();
        assert_eq!(
            places.map(|place| is_blue(picture.mean(stage.at(place)))),
            [0, 1, 2].map(|other| other <= number)
        );
    }
}

#[test]
fn a_mesh_whose_children_are_despawned_keeps_its_stains() {
    let mut stage = Stage::new(Vec3::Z * 3.0, Vec3::ZERO);
    let wall = stage.unlit(vec3(-2.0, -2.0, -0.2), vec3(2.0, 2.0, 0.0), Vec3::ONE);
    level_of(&mut stage, &[wall]);
    paint(&mut stage, blue(Vec3::ZERO, 0.5));
    stage.edit(wall).despawn_children();
    assert!(is_blue(stage.shoot().mean(stage.at(Vec3::ZERO))));
    assert_eq!(coats(&mut stage), 1);
}

#[test]
fn blood_on_a_lightmapped_wall_with_no_lamp_is_red_and_as_bright_as_its_light() {
    let [bright, dim] = [200, 50].map(|light| {
        let mut stage = Stage::new(Vec3::Z * 3.0, Vec3::ZERO);
        let wall = stage.lit(vec3(-2.0, -2.0, -0.2), vec3(2.0, 2.0, 0.0), Vec3::ONE);
        let mut mesh = Mesh::from(Rectangle::from_length(4.0));
        mesh.insert_attribute(
            Mesh::ATTRIBUTE_UV_1,
            mesh.attribute(Mesh::ATTRIBUTE_UV_0).unwrap().clone(),
        );
        let mesh = Mesh3d(stage.world_mut().add_asset(mesh));
        stage.edit(wall).insert((mesh, Transform::default()));
        stage.material(wall, |material| material.lightmap_exposure = 1000.0);
        level_of(&mut stage, &[wall]);
        paint(&mut stage, Paint::sphere(Vec3::ZERO, 0.5).with_amount(80));
        let image = stage.plain_image([light; 4], 1);
        stage.edit(wall).insert(Lightmap { image, ..default() });
        let picture = stage.shoot();
        [Vec3::ZERO, Vec3::X].map(|place| picture.mean(stage.at(place)))
    });
    assert!(
        bright[0].x > 5.0 * bright[0].y && bright[0].x > 0.1 * bright[1].x,
        "{bright:?}"
    );
    assert!(
        (0.9..1.1).contains(&(bright[0].x / dim[0].x / 4.0)),
        "{bright:?} and {dim:?}"
    );
}

#[test]
fn rain_darkens_open_ground_and_a_prop_but_nothing_under_a_roof() {
    let mut stage = Stage::new(vec3(0.0, 1.5, 5.0), Vec3::ZERO);
    let floor = stage.unlit(vec3(-9.0, -0.2, -9.0), vec3(9.0, 0.0, 9.0), Vec3::ONE);
    let roof = stage.unlit(vec3(-4.0, 3.0, -2.0), vec3(0.0, 3.1, 4.0), Vec3::ONE);
    for x in [-2.5, 1.5] {
        let prop = stage.unlit(vec3(x, 0.0, -1.5), vec3(x + 1.0, 0.2, 0.0), Vec3::ONE);
        stage.edit(prop).insert(WetCanvas::default());
    }
    level_of(&mut stage, &[floor, roof]);
    stage
        .insert_resource(WetSettings {
            dry_ticks: 20,
            ..default()
        })
        .insert_resource(WetRain::new(200.0));
    stage.load().unwrap();
    stage.run_ticks(30).unwrap();
    let places = [
        vec3(1.0, 0.0, 1.5),
        vec3(2.0, 0.2, -0.7),
        vec3(-1.0, 0.0, 1.5),
        vec3(-2.0, 0.2, -0.7),
    ];
    let picture = stage.shoot();
    let shades = places.map(|place| picture.mean(stage.at(place)).x);
    assert!(
        shades[..2].iter().all(|shade| (0.35..0.65).contains(shade)) && shades[2..] == [1.0; 2],
        "{shades:?}"
    );

    stage.insert_resource(WetRain::default());
    stage.run_ticks(30).unwrap();
    assert_eq!(
        (stage.shoot().mean(stage.at(places[0])).x, coats(&mut stage)),
        (1.0, 0)
    );
}

#[test]
fn a_wall_and_a_large_hull_are_dark_as_high_as_the_sea_has_reached() {
    use bevy_rapier3d::prelude::*;

    let mut stage = Stage::new(vec3(0.0, 0.5, 7.0), Vec3::Y * 0.5);
    let wall = stage.unlit(vec3(-5.0, -3.0, -1.0), vec3(-1.0, 3.0, 0.0), Vec3::ONE);
    let hull = stage.unlit(vec3(1.0, -2.0, -4.0), vec3(5.0, 2.0, 0.0), Vec3::ONE);
    let afloat = (
        RigidBody::Dynamic,
        Collider::cuboid(2.0, 2.0, 2.0),
        ColliderMassProperties::Density(500.0),
        LockedAxes::all(),
        WetCanvas::default(),
    );
    stage.edit(hull).insert(afloat);
    level_of(&mut stage, &[wall]);
    let sea = stage.water(WaterKind::Lake, WaterShape::Sea, |_| {});
    stage.edit(sea).insert(Transform::from_xyz(0.0, 0.5, 0.0));
    stage.load().unwrap();
    stage.run_ticks(40).unwrap();
    // The tide goes out.
    stage.edit(sea).insert(Transform::from_xyz(0.0, -1.5, 0.0));
    stage.run_ticks(12).unwrap();
    let picture = stage.shoot();
    for x in [-3.0, 3.0] {
        let shades = [0.1, 1.2].map(|y| picture.mean(stage.at(vec3(x, y, 0.0))).x);
        assert!(shades[0] < 0.6 && shades[1] == 1.0, "at {x}: {shades:?}");
    }
    let hull = stage.edit(hull);
    assert!(hull.contains::<WetBelow>() && hull.get::<WetCanvas>().unwrap().ledger().painted == 0);
}

const DISSOLVE: Handle<Shader> = uuid_handle!("0b6f1f0e-3c55-4d0a-8a53-6f1f6f0d7a11");

/// The manual's listing.
fn dissolve_shader() -> &'static str {
    let manual = include_str!("../../../docs/levels.md");
    manual
        .split("```wgsl\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap()
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Dissolve {
    #[uniform(100)]
    height: f32,
}

impl MaterialExtension for Dissolve {
    fn fragment_shader() -> ShaderRef {
        DISSOLVE.into()
    }
}

type Dissolving = ExtendedMaterial<StandardMaterial, Dissolve>;

#[test]
fn a_dissolve_takes_its_stains_with_it_on_a_level_and_on_a_canvas() {
    let plugins = (
        SluicePlugins::default(),
        StainedMaterialPlugin::<Dissolving>::default(),
    );
    let mut stage = Stage::with_plugins(plugins, Vec3::Z * 4.0, Vec3::ZERO);
    stage.insert_resource(GlobalAmbientLight {
        brightness: 800.0,
        ..default()
    });
    let shader = Shader::from_wgsl(dissolve_shader(), "dissolve.wgsl");
    stage
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&DISSOLVE, shader)
        .unwrap();
    let material: Handle<Stained<Dissolving>> = stage.world_mut().add_asset(Stained {
        base: Dissolving {
            base: default(),
            extension: Dissolve { height: 9.0 },
        },
        extension: default(),
    });
    let places = [-1.5, 0.0, 1.5].map(|x| Vec3::X * x);
    let walls = places.map(|place| {
        let wall = stage.lit(
            place - vec3(0.7, 1.0, 0.2),
            place + vec3(0.7, 1.0, 0.0),
            Vec3::ONE,
        );
        stage
            .edit(wall)
            .remove::<MeshMaterial3d<StandardMaterial>>()
            .insert(MeshMaterial3d(material.clone()))
            .id()
    });
    let level = level_of(&mut stage, &walls[..1]);
    paint(&mut stage, blue(places[0], 0.6));
    stage.stain(walls[1], blue(places[1], 0.6));
    let look = |stage: &mut Stage, y: f32| {
        let picture = stage.shoot();
        places
            .map(|place| picture.mean(stage.at(place.with_y(y))))
            .map(|colour| (colour != Vec3::ZERO).then(|| is_blue(colour)))
    };
    assert_eq!(look(&mut stage, 0.3), [Some(true), Some(true), Some(false)]);
    assert_eq!(look(&mut stage, 0.8), [Some(false); 3]);

    let dissolve_to = |stage: &mut Stage, height: f32| {
        let mut materials = (stage.world_mut()).resource_mut::<Assets<Stained<Dissolving>>>();
        materials.get_mut(&material).unwrap().base.extension.height = height;
    };
    dissolve_to(&mut stage, 0.0);
    assert_eq!(look(&mut stage, 0.3), [None; 3]);
    assert_eq!(
        look(&mut stage, -0.3),
        [Some(true), Some(true), Some(false)]
    );
    assert_eq!(coats(&mut stage), 0);

    // The buffer is replaced in the frame after its last tile has gone, and an edit in that frame counts too.
    stage.edit(level).get_mut::<WetLevel>().unwrap().clear();
    stage.run_ticks(1).unwrap();
    dissolve_to(&mut stage, 9.0);
    assert_eq!(
        look(&mut stage, 0.3),
        [Some(false), Some(true), Some(false)]
    );
}
