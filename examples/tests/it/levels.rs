//! Levels whose components are glTF extras, read by the real `bevy_skein`.

use bevy::{
    gltf::{GltfExtras, extensions::GltfExtensionHandlers},
    prelude::*,
    reflect::TypeInfo,
};
use bevy_skein::SkeinPlugin;
use bevy_sluice::{core::testing::*, prelude::*};
use serde_json::{Value, json};

use crate::{programs::*, stage::assert_in};

#[test]
fn a_level_plays_from_its_extras_wherever_it_lies() {
    let (folder, assets) = (
        tempfile::tempdir().unwrap(),
        std::path::Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../assets"),
    );
    std::fs::create_dir(folder.path().join("level")).unwrap();
    for file in [
        "level/level.gltf",
        "level/level.circuit.ron",
        "level/pool.water.ron",
        "example.liquids.ron",
    ] {
        std::fs::copy(assets.join(file), folder.path().join(file)).unwrap();
    }
    let played = capture(
        example("level")
            .args(["--ticks", "240", "--model"])
            .arg(folder.path().join("level/level.gltf")),
    );
    assert!(
        !played.log.contains("bevy_sluice") && !played.log.contains("bevy_skein"),
        "{}",
        played.log
    );

    let place = |name: &str| {
        Vec3::from_slice(
            &played.report[name]
                .split(' ')
                .map(|number| number.parse().unwrap())
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(place("door"), vec3(20.0, 4.0, -8.0));
    // Only ice lets wood slide down 15°.
    assert_in(17.0.., place("crate").x);
    // At 450 kg/m³ its middle is a twentieth of its height of 0.5 m over the level of -0.25.
    assert_in(-0.27..-0.18, place("float").y);
    let whole = Rect::new(0.0, 0.0, 1.0, 1.0);
    let is_slime = |colour: Vec3| colour.y > 1.5 * colour.x && colour.y > 3.0 * colour.z;
    assert_in(0.0005.., played.picture.share(whole, is_slime));
}

fn skein_app() -> App {
    let skein = |app: &mut App| {
        _ = app
            .init_resource::<GltfExtensionHandlers>()
            .add_plugins(SkeinPlugin { handle_brp: false })
    };
    app((SluicePlugins::default(), skein))
}

fn spawn_node(app: &mut App, component: &str, value: Value) -> Entity {
    let value = json!({"skein": [{component: value}]}).to_string();
    let node = app
        .world_mut()
        .spawn((
            Name::new("odd node"),
            GltfExtras { value },
            Transform::default(),
        ))
        .id();
    app.world_mut().flush();
    node
}

#[test]
fn every_component_with_fields_can_be_written_with_none_of_them() {
    let mut app = skein_app();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let components: Vec<_> = (registry.read().iter())
        .filter(|kind| {
            matches!(kind.type_info(), TypeInfo::Struct(_))
                && kind.data::<ReflectResource>().is_none()
        })
        .filter_map(|kind| {
            Some((
                kind.type_info().type_path(),
                kind.data::<ReflectComponent>()?.clone(),
            ))
        })
        // A modifier names an entity, which a level editor cannot.
        .filter(|(path, _)| path.starts_with("bevy_sluice") && !path.ends_with("ContactModifier"))
        .collect();
    assert!(components.len() > 15);
    let is_missing = |(path, component): &&(&str, ReflectComponent)| {
        let node = spawn_node(&mut app, path, json!({}));
        run_ticks(&mut app, 1);
        !component.contains(app.world().entity(node))
    };
    assert_eq!(
        components
            .iter()
            .filter(is_missing)
            .map(|(path, _)| *path)
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_wrong_value_gets_one_warning_that_names_the_node() {
    for (component, value, cause) in [
        ("bevy_sluice_wetmap::CanvasDensity", json!(-3.0), "above 0"),
        ("bevy_sluice_wiring::CircuitPath", json!(" "), "it is empty"),
        (
            "bevy_sluice_wetmap::LiquidsPath",
            json!("a://#"),
            "LiquidsPath",
        ),
        (
            "bevy_sluice_core::MeshCollider",
            json!("ConvexHull"),
            "no mesh",
        ),
        (
            "bevy_sluice_water::WaterBody",
            json!({"shape": {"Rectangle": [0.0, 4.0]}}),
            "WaterBody",
        ),
    ] {
        let mut app = skein_app();
        let logged = warnings(|| {
            spawn_node(&mut app, component, value);
            run_ticks(&mut app, 3);
        });
        assert!(
            matches!(&logged[..], [line] if line.contains("odd node") && line.contains(cause)),
            "{component}: {logged:?}"
        );
    }
}
