use bevy::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

#[test]
fn a_stain_runs_down_its_own_wall_and_changes_no_other_pixel() {
    let mut stage = Stage::new(Vec3::Z * 4.0, Vec3::ZERO);
    stage.sun(vec3(0.4, 0.4, 1.0));
    let world = stage.world_mut();
    let look = (
        Mesh3d(world.add_asset(Rectangle::from_length(2.0))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.8, 0.8, 0.8))),
    );
    let [wall, _] =
        [-1.2, 1.2].map(|x| stage.spawn((look.clone(), Transform::from_xyz(x, 0.0, 0.0))));
    let bare = stage.shoot();
    stage.edit(wall).insert(WetCanvas::default());
    assert!(stage.shoot() == bare);

    stage
        .edit(wall)
        .get_mut::<WetCanvas>()
        .unwrap()
        .paint(Paint::uv(vec2(0.5, 0.25), 0.1));
    stage.run_ticks(1).unwrap();
    let (blot, below) = (
        stage.at(vec3(-1.2, 0.5, 0.0)),
        stage.at(vec3(-1.2, 0.05, 0.0)),
    );
    let fresh = stage.shoot();
    assert_eq!(
        [fresh.share(blot, is_red), fresh.share(below, is_red)],
        [1.0, 0.0]
    );
    stage.run_ticks(120).unwrap();
    let run = stage.shoot();
    assert_eq!(
        [run.share(blot, is_red), run.share(below, is_red)],
        [1.0, 1.0]
    );
    assert_eq!(run.changed(&bare, Rect::new(0.4, 0.0, 1.0, 1.0)), 0.0);

    stage.edit(wall).despawn_related::<Children>();
    assert!(
        stage.shoot() == run,
        "the stain outlives the wall's children"
    );

    let twin = stage
        .edit(wall)
        .clone_and_spawn_with_opt_out(|cloner| _ = cloner.linked_cloning(true));
    stage.edit(twin).insert(Transform::from_xyz(1.2, 0.0, 0.01));
    assert_eq!(
        stage.shoot().share(stage.at(vec3(1.2, 0.5, 0.0)), is_red),
        1.0
    );
    stage.edit(twin).remove::<WetCanvas>();
    assert_eq!(
        stage.shoot().share(Rect::new(0.5, 0.0, 1.0, 1.0), is_red),
        0.0
    );
    stage.edit(twin).despawn();

    stage.edit(wall).remove::<WetCanvas>();
    assert!(stage.shoot() == bare);
}
