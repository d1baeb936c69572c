//! The listing of docs/wetmap.md that poses a skin on the tick, under Bevy's real animation.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animate_targets, animated_field},
    prelude::*,
};
use bevy_sluice::{
    core::{state_digest, testing::*, tick_rate},
    prelude::*,
};

const CLIP_SECONDS: f64 = 0.8;

fn seek(mut players: Query<&mut AnimationPlayer>, tick: Res<SluiceTick>, time: Res<Time<Fixed>>) {
    let seconds = tick.0 as f64 / tick_rate(&time) % CLIP_SECONDS;
    for mut player in &mut players {
        for (_, clip) in player.playing_animations_mut() {
            clip.pause().set_seek_time(seconds as f32);
        }
    }
}

/// Blood runs on a bar that its one joint tips over.
fn digest(is_on_tick: bool, ticks_a_frame: u32) -> u64 {
    let mut app = app((SluicePlugins::default(), AnimationPlugin));
    if is_on_tick {
        app.add_systems(
            FixedUpdate,
            (seek, animate_targets).chain().before(SluiceTickSystems),
        );
    }
    let (world, target) = (
        app.world_mut(),
        AnimationTargetId::from_name(&Name::new("joint")),
    );
    let turns = AnimatableKeyframeCurve::new([
        (0.0, Quat::IDENTITY),
        (CLIP_SECONDS as f32, Quat::from_rotation_z(3.0)),
    ])
    .unwrap();
    let mut clip = AnimationClip::default();
    clip.add_curve_to_target(
        target,
        AnimatableCurve::new(animated_field!(Transform::rotation), turns),
    );
    let (graph, node) = AnimationGraph::from_clip(world.add_asset(clip));
    let (graph, mut player) = (
        AnimationGraphHandle(world.add_asset(graph)),
        AnimationPlayer::default(),
    );
    player.play(node).repeat();
    let joint = world
        .spawn((Transform::default(), target, player, graph))
        .id();
    world.entity_mut(joint).insert(AnimatedBy(joint));

    let mesh = Mesh::from(Cuboid::new(0.4, 2.0, 0.4));
    let count = mesh.count_vertices();
    let mesh = mesh
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![Vec4::X; count])
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            bevy::mesh::VertexAttributeValues::Uint16x4(vec![[0; 4]; count]),
        );
    let inverse_bindposes = world.add_asset(
        bevy::mesh::skinning::SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY]),
    );
    let (mesh, mut canvas) = (Mesh3d(world.add_asset(mesh)), WetCanvas::from_density(32.0));
    canvas.paint(Paint::sphere(vec3(0.0, 0.3, 0.2), 0.25));
    world.spawn((
        mesh,
        bevy::mesh::skinning::SkinnedMesh {
            inverse_bindposes,
            joints: vec![joint],
        },
        canvas,
    ));
    wait_for_files(&mut app);
    (0..60 / ticks_a_frame).for_each(|_| run_frame(&mut app, ticks_a_frame));
    state_digest(app.world_mut())
}

#[test]
fn an_animated_canvas_repeats_at_any_frame_rate_once_it_is_posed_on_the_tick() {
    assert_eq!(digest(true, 1), digest(true, 6));
    assert_ne!(digest(false, 1), digest(false, 6));
}
