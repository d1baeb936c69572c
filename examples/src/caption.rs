//! Text that stands at a place in the scene.

use bevy::prelude::*;
use bevy_sluice::prelude::WaterMirror;

/// Centres this entity's `Text` on a place in the world.
#[derive(Component)]
pub struct Caption(pub Vec3);

impl Caption {
    /// A line of white text.
    pub fn at(place: Vec3, text: impl Into<String>) -> impl Bundle {
        (
            Self(place),
            Text::new(text),
            TextLayout::no_wrap().with_justify(Justify::Center),
            BackgroundColor(Color::BLACK.with_alpha(0.55)),
            Node {
                position_type: PositionType::Absolute,
                padding: UiRect::axes(vh(0.8), vh(0.2)),
                border_radius: BorderRadius::all(vh(0.6)),
                ..default()
            },
            UiTransform::from_translation(Val2::percent(-50.0, -50.0)),
        )
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, follow_places);
}

fn follow_places(
    mut commands: Commands,
    mut captions: Query<(
        Entity,
        &Caption,
        &mut Node,
        &mut TextFont,
        Has<UiTargetCamera>,
    )>,
    camera: Single<(Entity, &Camera, &GlobalTransform), Without<WaterMirror>>,
) {
    let (viewer, camera, eye) = *camera;
    for (entity, caption, mut node, mut font, has_camera) in &mut captions {
        // Bevy looks for a window's camera by itself, and a capture has no window.
        if !has_camera {
            commands.entity(entity).insert(UiTargetCamera(viewer));
        }
        let size = FontSize::Px(
            camera
                .logical_viewport_size()
                .map_or(16.0, |size| (size.y / 42.0).ceil()),
        );
        font.reborrow()
            .map_unchanged(|font| &mut font.font_size)
            .set_if_neq(size);
        let ndc = camera
            .world_to_ndc(eye, caption.0)
            .filter(|ndc| ndc.z > 0.0)
            .unwrap_or(Vec3::splat(9.0));
        (node.left, node.top) = (percent(50.0 + 50.0 * ndc.x), percent(50.0 - 50.0 * ndc.y));
    }
}
