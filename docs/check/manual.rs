//! The manual's listings. Its Rust compiles as part of this test, and its RON loads in a real app.

mod tutorial;

use bevy::prelude::*;
use bevy_sluice::{core::testing::*, prelude::*};

#[allow(
    unused,
    clippy::all,
    reason = "a listing shows one thing, and leaves the rest undone"
)]
mod rust {
    use bevy::{ecs::error::Result, prelude::*};
    use bevy_rapier3d::prelude::*;
    use bevy_sluice::prelude::*;
    use serde::Deserialize;

    // A listing may use these, and the names that `listing!` binds, without saying where they come from.
    #[derive(Component)]
    struct Buoy;

    type MyHooks = ();

    fn is_frozen(triangle: &[Vec3; 3]) -> bool {
        triangle[0].y > 100.0
    }

    macro_rules! listing {
        ($name:ident, |$commands:ident, $assets:ident, $world:ident, $app:ident, $level:ident, $lever:ident, $floor:ident, $points:ident, $mesh:ident, $ship:ident, $triangles:ident| { $($code:tt)* }) => {
            fn $name(
                mut $commands: Commands,
                $assets: Res<AssetServer>,
                $world: &mut World,
                $app: &mut App,
                [$level, $lever, $floor]: [Entity; 3],
                ($points, $mesh, $ship, $triangles): (Vec<Vec3>, Mesh, Handle<WorldAsset>, Vec<[Vec3; 3]>),
            ) -> Result {
                { $($code)* }
                Ok(())
            }
        };
    }

    include!(concat!(env!("OUT_DIR"), "/rust.rs"));
}

/// Each listing's page, its file name and its text.
const RON: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/ron.rs"));

#[test]
fn every_ron_listing_loads_with_no_error_or_warning() {
    assert!(RON.len() >= 10);
    for &(page, name, text) in RON {
        let folder = tempfile::tempdir().unwrap();
        // A circuit may use another on its page.
        for (_, other, text) in RON.iter().filter(|other| other.0 == page) {
            std::fs::write(folder.path().join(other), text).unwrap();
        }
        std::fs::write(folder.path().join(name), text).unwrap();

        let format = name.rsplit('.').nth(1).unwrap();
        let plugins = match format {
            "sluice" => SluicePlugins::default().with_settings(name),
            _ => SluicePlugins::default(),
        };
        let mut app = app_with_assets(folder.path(), plugins);
        let server = app.world().resource::<AssetServer>().clone();
        let mut entity = app.world_mut().spawn_empty();
        match format {
            "sluice" => &mut entity,
            "circuit" => entity.insert(CircuitSource(server.load(name))),
            "liquids" => entity.insert(LiquidSource(server.load(name))),
            "surfaces" => entity.insert(SurfaceSource(server.load(name))),
            "water" => entity.insert(WaterBody::sea().with_profile(server.load(name))),
            _ => panic!("{page}.md: `{name}` has no known ending"),
        };
        let logged = warnings(|| wait_for_files(&mut app));
        assert_eq!(app.world().resource::<FileErrors>().0, [], "{page}.md");
        assert_eq!(logged, [""; 0], "{page}.md");
    }
}
