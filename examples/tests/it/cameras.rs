use bevy::{camera::Viewport, prelude::*};
use bevy_sluice::prelude::*;

use crate::stage::*;

fn post_in_a_sea() -> Stage {
    let mut stage = Stage::new(vec3(-30.0, 2.0, 8.0), vec3(-30.0, 0.0, 0.0));
    stage
        .insert_resource(WaterWind::new(3.0, 0.0))
        .insert_resource(WaterQuality::High);
    stage.sky(0.4);
    stage.beach();
    stage.unlit(
        vec3(-32.0, -3.0, -1.0),
        vec3(-31.0, 3.0, 0.0),
        Vec3::X * 3.0,
    );
    stage.spawn(WaterBody::sea());
    stage
}

#[test]
fn a_resize_and_an_offset_viewport_are_right_on_the_next_frame() {
    let mut stage = post_in_a_sea();
    let whole = stage.shoot();

    stage.resize(uvec2(100, 200));
    let first = stage.next_picture().unwrap();
    assert!(first == stage.shoot());

    let offset = uvec2(60, 30);
    stage.resize(SIZE + offset + 10);
    stage.edit_camera().get_mut::<Camera>().unwrap().viewport = Some(Viewport {
        physical_position: offset,
        physical_size: SIZE,
        ..default()
    });
    let inset = stage.next_picture().unwrap();
    assert_in(
        ..0.001,
        whole.average(WHOLE, |pixel| {
            whole.at(pixel).distance(inset.at(pixel + offset))
        }),
    );
    assert_eq!(inset.mean(Rect::new(0.0, 0.0, 0.2, 1.0)), Vec3::ZERO);
}

#[test]
fn water_off_screen_has_no_copy_and_no_mirror() {
    let mut stage = post_in_a_sea();
    let look_up = |stage: &mut Stage| {
        stage.look(Vec3::Y * 5.0, vec3(0.0, 20.0, -5.0));
        stage.shoot();
    };
    look_up(&mut stage);
    assert!(stage.pipelines("water").is_empty() && stage.mirror_levels().is_empty());
    stage.look(vec3(-30.0, 2.0, 8.0), vec3(-30.0, 0.0, 0.0));
    stage.shoot();
    assert_eq!(
        (
            stage.pipelines("water_scene_copy").len(),
            stage.mirror_levels().len()
        ),
        (1, 1)
    );
    look_up(&mut stage);
    assert!(stage.mirror_levels().is_empty());
}
